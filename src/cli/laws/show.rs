//! Laws in plain words.

use std::fmt::Write;

use crate::agenda::Stop;
use crate::laws::{Findings, Fitted, Law, OwnForm, Range, Scatter};
use crate::text::{counted, listed, significant};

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
    let heading =
        |word: &str, place: usize, of: usize| if of > 1 { format!("{word} {}", place + 1) } else { word.to_owned() };
    for (place, law) in findings.laws.iter().enumerate() {
        text += &described(&heading("Law", place, findings.laws.len()), law, true);
    }
    for (place, trend) in findings.approximations.iter().enumerate() {
        text += &described(&heading("Approximation", place, findings.approximations.len()), trend, false);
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
    section(
        &mut text,
        "Range",
        law.ranges.iter().map(|range| {
            format!(
                "{} from {} to {}",
                range.name,
                significant(range.least, digits(range)),
                with_unit(significant(range.most, digits(range)), &range.unit)
            )
        }),
    );
    let more = law.set_aside.count.checked_sub(MOST_LISTED).filter(|&more| more > 0).map(|more| format!("{more} more"));
    section(
        &mut text,
        "Set aside",
        (law.set_aside.count > 0).then(|| listed(law.set_aside.names.iter().take(MOST_LISTED).cloned().chain(more))),
    );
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
        let number = if is_exact { significant(own.value, 10) } else { with_error(own.value, own.standard_error) };
        let name = own.name.as_ref().map_or(String::new(), |name| format!("{name} = "));
        let role = own
            .group
            .as_ref()
            .map(|group| format!("  for {group}"))
            .or(own.is_exponent.then(|| "  (an exponent)".to_owned()));
        format!("{name}{}{}", with_unit(number, &own.unit), role.unwrap_or_default())
    };
    let more = fitted
        .len()
        .checked_sub(2 * MOST_LISTED)
        .filter(|&more| more > 0)
        .map(|more| format!("and {more} more, which --json lists"));
    fitted.iter().take(2 * MOST_LISTED).map(line).chain(more)
}

/// The value to the place of its error's second digit.
fn with_error(value: f64, error: f64) -> String {
    if value == 1.0 && error == 0.0 {
        return "1 (the reference)".to_owned();
    }
    let digits = value.abs().log10().floor() - error.log10().floor() + 2.0;
    format!("{} ± {}", significant(value, digits.clamp(2.0, 12.0) as usize), significant(error, 2))
}

/// Enough digits to tell the ends of a range apart.
fn digits(range: &Range) -> usize {
    4 + (range.most.abs() / (range.most - range.least)).log10().clamp(0.0, 11.0) as usize
}

fn with_unit(number: String, unit: &Option<String>) -> String {
    unit.iter().filter(|unit| *unit != "1").fold(number, |number, unit| format!("{number} {unit}"))
}

fn percent(share: f64) -> String {
    if share < 1e-10 { "0".to_owned() } else { format!("{}%", significant(100.0 * share, 2)) }
}

fn spread(scatter: &Scatter, column: &Range) -> String {
    let absolute = scatter.absolute.map(|size| with_unit(significant(size, 2), &column.unit));
    let relative = scatter.relative.map(|share| {
        if share > 0.35 { format!("a factor of {}", significant(share.exp(), 2)) } else { percent(share) }
    });
    match (absolute, relative) {
        (Some(absolute), Some(relative)) => format!("{absolute} or {relative}, whichever is more,"),
        (absolute, relative) => absolute.or(relative).unwrap_or_default(),
    }
}

fn scatter(scatter: &Scatter, column: &Range) -> String {
    let large = if scatter.share > 0.2 {
        format!(": large, at {} of its own spread", percent(scatter.share))
    } else {
        String::new()
    };
    format!("{} in {}, on {}{large}", spread(scatter, column), column.name, counted(scatter.rows, "row"))
}
