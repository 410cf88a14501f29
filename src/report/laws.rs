//! The report of `abduce laws`.

use super::axis::Kind;
use super::fit::{Shown, fit};
use super::markup::Figure;
use super::page::Page;
use super::plot::{Mark, Plot, Series};
use super::sample::{self, MOST_POINTS};
use super::wording::{self, spread, titled};
use crate::laws::{Findings, Fitted, Law, Range};
use crate::table::Table;
use crate::text::{counted, first_few, listed, percent, significant};

/// The most formulas that get plots, and that are stated at all.
const MOST_PLOTTED: usize = 6;
const MOST_STATED: usize = 30;
/// The most rows that are named as set aside.
const MOST_NAMED: usize = 20;

/// The page for the laws that were found in `table`.
pub fn laws(table: &Table, findings: &Findings) -> Page {
    let mut page = Page::about("Laws", table, &findings.table);
    let named = named(findings);
    state(&mut page, findings, &named);
    let rows = sample::drawn_rows(table.rows);
    for (place, (name, law)) in named.iter().enumerate() {
        detail(
            &mut page,
            place,
            name,
            law,
            Shown { table, rows: &rows, classes: None, names: &[], strays: None, across: None },
        );
    }
    own_forms(&mut page, findings);
    page
}

/// The formulas that the page states, each with its heading.
pub(super) fn named(findings: &Findings) -> Vec<(String, &Law)> {
    wording::headed(findings).take(MOST_STATED).collect()
}

/// What was found, in a few lines.
pub(super) fn state(page: &mut Page, findings: &Findings, named: &[(String, &Law)]) {
    match (findings.laws.len(), findings.approximations.len()) {
        (0, 0) => page.finding("No law", None, "No formula that was tried fits these rows closely."),
        (0, _) => page.finding("No law", None, "There is only a trend, which is too loose or too patched to be a law."),
        _ => {}
    }
    named.iter().for_each(|(name, law)| page.finding(name, Some(&law.latex), &verdict(law)));
    findings.notes.iter().take(MOST_STATED).for_each(|note| page.aside(note));
    page.ending(findings.stopped);
}

fn verdict(law: &Law) -> String {
    let rows = counted(law.scatter.rows, "row");
    let mut sentences = vec![match law.ranges.first() {
        Some(own) if !law.exact => {
            format!("It gives {} with a scatter of {} on {rows}.", own.name, spread(&law.scatter, own))
        }
        _ => format!("It is exact on {rows}."),
    }];
    sentences.extend(law.unseen.iter().zip(law.ranges.first()).filter(|_| !law.exact).map(|(unseen, own)| {
        format!("On {} that the search did not see, it is {}.", counted(unseen.rows, "row"), spread(unseen, own))
    }));
    sentences.extend(law.constants.iter().map(|(name, own)| format!("{name} has one value for each {}.", own.by)));
    sentences.extend(
        law.whole_numbers
            .iter()
            .map(|(name, [least, most])| format!("{name} is a whole number from {least} to {most}.")),
    );
    sentences
        .extend((law.set_aside.count > 0).then(|| format!("It sets aside {}.", counted(law.set_aside.count, "row"))));
    sentences.extend(law.patterned.then(|| "The residuals have a pattern, so it is not the whole story.".to_owned()));
    sentences.extend(
        (!law.rivals.is_empty()).then(|| format!("The rows cannot rule out {}.", counted(law.rivals.len(), "rival"))),
    );
    sentences.join(" ")
}

/// The section on one formula, which is at `place` among them.
pub(super) fn detail(page: &mut Page, place: usize, name: &str, law: &Law, shown: Shown<'_>) {
    page.heading(&format!("{name}: {}", law.text));
    if place < MOST_PLOTTED {
        page.figures(figures(&format!("formula-{}", place + 1), law, shown));
    }
    constants(page, &law.fitted, law.exact);
    let range = |own: &Range| [titled(&own.name, own.unit.as_deref())].into_iter().chain(wording::ends(own));
    page.table("Where it was tested", &["Column", "From", "To"], law.ranges.iter().map(range));
    page.paragraph(&format!("The evidence for it is {:.0} bits over chance.", law.evidence));
    if law.set_aside.count > 0 {
        page.paragraph(&format!("Set aside: {}.", first_few(&law.set_aside.names, MOST_NAMED, law.set_aside.count)));
    }
    let rivals = law.rivals.iter().map(|rival| {
        let test = &rival.experiment;
        let settings = listed(test.at.iter().map(|(name, value)| format!("{name} = {value}")));
        [
            format!("{} = {}", law.solved_for, rival.formula.text),
            settings,
            significant(test.rival, 4),
            significant(test.law, 4),
        ]
    });
    page.table("Rivals", &["Formula", "To tell them apart, measure at", "Rival gives", "Law gives"], rivals);
    if law.by_size.len() > 1 {
        let sizes = law.by_size.iter().map(|own| {
            let behind = if own.bits_behind == 0.0 { "chosen".to_owned() } else { format!("{:.0}", own.bits_behind) };
            [own.size.to_string(), format!("{} = {}", law.solved_for, own.text), percent(own.scatter), behind]
        });
        page.table("The best formula of each size", &["Size", "Formula", "Error", "Bits behind"], sizes);
    }
    page.steps("How it was found", law.derivation.iter().map(|step| (None, step)));
}

fn figures(stem: &str, law: &Law, shown: Shown<'_>) -> Vec<Figure> {
    let mut figures = Vec::new();
    if let Some(fit) = fit(law, shown) {
        let mut note = if shown.table.all_rows() > MOST_POINTS {
            sample::caption(shown.rows.len(), shown.table.all_rows())
        } else {
            String::new()
        };
        if law.set_aside.count > law.set_aside.lines.len() {
            note += &format!(" Only the first {} rows that were set aside are marked.", law.set_aside.lines.len());
        }
        let line = if fit.has_curves { "drawn as a line" } else { "with a line where the two agree" };
        figures.push(fit.rows.figure(format!("{stem}-rows"), format!("The rows against the formula, {line}.{note}")));
        let caption = "Residuals. A formula that misses nothing leaves no pattern here.".to_owned();
        figures.extend((!law.exact).then(|| fit.residuals.figure(format!("{stem}-residuals"), caption)));
    }
    if law.by_size.len() > 1 {
        // An exact formula's error is that of arithmetic, which a log scale needs a place for.
        let point = |own: &crate::laws::Alternative| [own.size as f64, 100.0 * own.scatter.max(1e-16)];
        let dots = |name, style, is_chosen: bool| {
            let those = law.by_size.iter().filter(|own| (own.bits_behind == 0.0) == is_chosen);
            Series::new(name, Mark::Dots(style), those.map(point))
        };
        let plot = Plot {
            axes: [("size of the formula".into(), Kind::Count), ("error (% of the spread)".into(), Kind::Ratio)],
            series: vec![
                Series::new("", Mark::Curve(None), law.by_size.iter().map(point)),
                dots("best of its size", 0, false),
                dots("chosen", 1, true),
            ],
        };
        let caption = "Error against size. A longer formula is chosen only if it saves more than it costs to state.";
        figures.push(plot.figure(format!("{stem}-sizes"), caption.to_owned()));
    }
    figures
}

fn constants(page: &mut Page, fitted: &[Fitted], is_exact: bool) {
    let row = |own: &Fitted| {
        let (value, error) = wording::value_and_error(own, is_exact);
        [
            own.name.clone().unwrap_or_else(|| if own.is_exponent { "exponent" } else { "coefficient" }.to_owned()),
            own.group.clone().unwrap_or_default(),
            value,
            error.unwrap_or_default(),
            own.unit.clone().unwrap_or_default(),
        ]
    };
    page.table("Constants", &["Constant", "For", "Value", "Standard error", "Unit"], fitted.iter().map(row));
}

fn own_forms(page: &mut Page, findings: &Findings) {
    for form in &findings.forms {
        page.heading(&format!("Your form: {}", form.form));
        page.paragraph(&match form.scatter.as_ref().zip(form.bits_behind) {
            None => "It could not be fitted.".to_owned(),
            Some((scatter, behind)) => format!(
                "Its error is {} of the target's spread. It describes the rows in {:.0} bits {} than the best account that was found.",
                percent(scatter.share),
                behind.abs(),
                if behind < 0.0 { "fewer" } else { "more" }
            ),
        });
        constants(page, &form.fitted, form.scatter.as_ref().is_some_and(|scatter| scatter.share < 1e-10));
    }
}
