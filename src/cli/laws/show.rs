//! Laws in plain words.

use std::fmt::Write;

use crate::agenda::Stop;
use crate::laws::{Findings, Fitted, Law, OwnForm, Range, Scatter, SetAside};
use crate::report::wording::{self, spread};
use crate::text::{counted, first_few, listed, percent, significant, with_unit};

const MOST_LISTED: usize = 12;

/// Everything that was found, for a terminal.
pub fn report(findings: &Findings) -> String {
    let mut text = format!("{}\n", findings.table);
    findings.notes.iter().for_each(|note| text += &format!("{note}\n"));
    if findings.laws.is_empty() {
        let why = if findings.approximations.is_empty() {
            "nothing fits these rows better than chance would allow"
        } else {
            "there is only a trend"
        };
        text += &format!("\nNo law: {why}.\n");
    }
    for (place, (heading, law)) in wording::headed(findings).enumerate() {
        text += &described(&heading, law, place < findings.laws.len());
    }
    let found = findings.laws.iter().chain(&findings.approximations).next();
    findings.forms.iter().for_each(|form| text += &own_form(form, found));
    text + ending(findings.stopped)
}

/// A line on a search that did not run to its end.
pub fn ending(stopped: Stop) -> &'static str {
    match stopped {
        Stop::Finished => "",
        Stop::Budget => "\nThe search used its whole budget. A larger --effort may find more.\n",
        Stop::TimeLimit => "\nThe time limit cut the search short. This is the best so far.\n",
        Stop::Interrupted => "\nThe search was interrupted. This is the best so far.\n",
    }
}

/// Lines with a label in the margin of the first.
fn section(text: &mut String, label: &str, lines: impl IntoIterator<Item = String>) {
    for (place, line) in lines.into_iter().enumerate() {
        writeln!(text, "  {:<11} {line}", if place == 0 { label } else { "" }).ok();
    }
}

fn described(heading: &str, law: &Law, is_law: bool) -> String {
    let mut text = format!("\n{heading}: {}\n", law.text);
    let own = &law.ranges[0];
    let whole = law
        .whole_numbers
        .iter()
        .map(|(name, [least, most])| format!("{name} is a whole number, from {least} to {most}"));
    section(&mut text, "Constants", whole.chain(constants(&law.fitted, law.exact)));
    let fit = if law.exact {
        format!("none: exact on {}", counted(law.scatter.rows, "row"))
    } else {
        scatter(&law.scatter, own)
    };
    let unseen = law.unseen.iter().filter(|_| !law.exact).map(|unseen| {
        format!("{} on {} that the search did not see", spread(unseen, own), counted(unseen.rows, "row"))
    });
    let pattern = law.patterned.then(|| "the residuals follow a pattern, so something is still missing".to_owned());
    section(&mut text, "Scatter", [fit].into_iter().chain(unseen).chain(pattern));
    let range = |range: &Range| {
        let [least, most] = wording::ends(range);
        format!("{} from {least} to {}", range.name, with_unit(most, range.unit.as_deref()))
    };
    section(&mut text, "Range", law.ranges.iter().map(range));
    let SetAside { count, names, .. } = &law.set_aside;
    section(&mut text, "Set aside", (*count > 0).then(|| first_few(names, MOST_LISTED, *count)));
    section(&mut text, "Evidence", [format!("{:.0} bits over chance", law.evidence)]);
    if is_law {
        section(
            &mut text,
            "Rivals",
            law.rivals.iter().flat_map(|rival| {
                let (settings, test) =
                    (rival.experiment.at.iter().map(|(name, value)| format!("{name} = {value}")), &rival.experiment);
                let [ours, theirs] = [test.law, test.rival].map(|value| significant(value, 4));
                [
                    format!("{} = {}", own.name, rival.formula.text),
                    format!("  to tell, measure at {}: it gives {theirs}, and the law {ours}", listed(settings)),
                ]
            }),
        );
    }
    if law.target.is_some() && law.by_size.len() > 1 {
        let rows = law.by_size.iter().take(MOST_LISTED).map(|own| {
            let mark = if own.bits_behind == 0.0 { "  ← chosen" } else { "" };
            format!("{:>4}  {:>8}  {}{mark}", own.size, percent(own.scatter), own.text)
        });
        section(&mut text, "By size", ["size   scatter  formula".to_owned()].into_iter().chain(rows));
    }
    if is_law {
        let steps = (1..)
            .zip(&law.derivation)
            .flat_map(|(number, step)| [format!("{number}. {}", step.reason), format!("     → {}", step.result)]);
        section(&mut text, "Derivation", steps);
    }
    text
}

fn own_form(form: &OwnForm, found: Option<&Law>) -> String {
    let mut text = format!("\nYour form: {}\n", form.form);
    let Some((fit, behind)) = form.scatter.as_ref().zip(form.bits_behind) else {
        return text
            + "  It could not be fitted: it has no value on some rows, or too many constants for so few rows.\n";
    };
    section(&mut text, "Constants", constants(&form.fitted, fit.share < 1e-10));
    let relative = || format!("{} of the target's own spread", percent(fit.share));
    section(&mut text, "Scatter", [found.map_or_else(relative, |law| scatter(fit, &law.ranges[0]))]);
    let other = if found.is_some() { "the formula above" } else { "a constant" };
    section(
        &mut text,
        "Rank",
        [match behind {
            ..-3.0 => format!("better than {other}, by {:.0} bits", -behind),
            ..=3.0 => format!("as good as {other}"),
            _ if found.is_some_and(|law| fit.share < 1.02 * law.scatter.share + 1e-10) => {
                format!("fits as closely as {other}, but takes {behind:.0} bits more to state")
            }
            _ => format!("worse than {other}, by {behind:.0} bits"),
        }],
    );
    text
}

fn constants(fitted: &[Fitted], is_exact: bool) -> impl Iterator<Item = String> {
    let line = move |own: &Fitted| {
        let (value, error) = wording::value_and_error(own, is_exact);
        let number = error.iter().fold(value, |value, error| format!("{value} ± {error}"));
        let name = own.name.as_ref().map_or(String::new(), |name| format!("{name} = "));
        let role = own
            .group
            .as_ref()
            .map(|group| format!("  for {group}"))
            .or(own.is_exponent.then(|| "  (an exponent)".to_owned()));
        format!("{name}{}{}", with_unit(number, own.unit.as_deref()), role.unwrap_or_default())
    };
    let more = fitted
        .len()
        .checked_sub(2 * MOST_LISTED)
        .filter(|&more| more > 0)
        .map(|more| format!("and {more} more, which --json lists"));
    fitted.iter().take(2 * MOST_LISTED).map(line).chain(more)
}

fn scatter(scatter: &Scatter, column: &Range) -> String {
    let large = if scatter.share > 0.2 {
        format!(": large, at {} of its own spread", percent(scatter.share))
    } else {
        String::new()
    };
    format!("{} in {}, on {}{large}", spread(scatter, column), column.name, counted(scatter.rows, "row"))
}
