//! The classes, for people.

use crate::agenda::Stop;
use crate::classes::{Class, ColumnModel, Grounds, Influence, Report, Values};
use crate::cli::layout::aligned_right;
use crate::report::wording;
use crate::table::Table;
use crate::text::{counted, first_few, listed, percent, significant};

/// The most lines of each kind. `--json` has them all.
const CLASSES: usize = 12;
const INFLUENCES: usize = 3;
const COLUMNS: usize = 15;
const COUNTS: usize = 12;
const UNUSUAL: usize = 5;
/// A column with less influence than this does not set a class apart.
const LEAST_INFLUENCE: f64 = 0.005;
/// A mixture whose log evidence is within this of the best is not ruled out.
const CLOSE: f64 = 5.0;

pub fn report(table: &Table, report: &Report, explain: bool) -> String {
    let mut parts = vec![table.summary(), headline(table, report)];
    if report.classes > 1 {
        parts.extend(report.profiles.iter().take(CLASSES).map(|class| profile(table, class, report)));
        if let Some(rest) = report.profiles.get(CLASSES..).filter(|rest| !rest.is_empty()) {
            parts.push(format!("The other classes have {} rows.", listed(rest.iter().map(|class| class.rows))));
        }
    }
    parts.extend([columns(table, report), evidence(report), unusual(report)]);
    if explain {
        let steps = report
            .derivation
            .iter()
            .map(|step| format!("  {}: {}\n    → {}", step.heuristic, step.reason, step.result));
        parts.push(format!("How it was found\n{}", steps.collect::<Vec<_>>().join("\n")));
    }
    parts.retain(|part| !part.is_empty());
    parts.join("\n\n")
}

fn headline(table: &Table, report: &Report) -> String {
    let mut text = match report.classes {
        1 if report.grounds == Grounds::Continuum => {
            "One class: these rows form a continuum, with no break.".to_owned()
        }
        1 if report.grounds == Grounds::Asked => "One class.".to_owned(),
        1 => "One class: the evidence supports no division of these rows.".to_owned(),
        count => format!("{count} classes. Of the rows, {} are at least 90% sure of theirs.", percent(report.sure)),
    };
    if report.outliers > 0 {
        text += &format!(" Outliers, which fit no class: {}.", report.outliers);
    }
    if report.copies > 0 {
        text += &format!("\nThe fit passed over {} that only repeat others.", counted(report.copies, "row"));
    }
    if !report.repeated.is_empty() {
        text += &format!("\nFamilies of rows share their {}, which the fit counted once.", listed(&report.repeated));
    }
    if report.stop != Stop::Finished {
        let cause = if report.stop == Stop::TimeLimit { "reached its time limit" } else { "was interrupted" };
        text += &format!("\nThe run {cause}, so this is the best so far");
        text += &if report.rows < table.all_rows() {
            format!(", described from {} rows.", report.rows)
        } else {
            ".".to_owned()
        };
    }
    if report.resumed {
        text += "\nThe run went on from its checkpoint.";
    }
    text
}

fn profile(table: &Table, class: &Class, report: &Report) -> String {
    let parts = if class.components > 1 { format!(", made of {} components", class.components) } else { String::new() };
    let heading = format!(
        "Class {}: {} ({}), {} sure on average, strength {}{parts}",
        class.class,
        counted(class.rows, "row"),
        percent(class.rows as f64 / report.rows as f64),
        percent(class.certainty),
        if class.strength < 0.001 { "below 0.001".to_owned() } else { significant(class.strength, 2) }
    );
    let line = |influence: &Influence| {
        let column = report.columns.iter().find(|column| column.column == influence.column)?;
        let (within, overall) = contrast(table, &influence.within, column);
        Some(vec![
            influence.column.clone(),
            within,
            format!("all rows: {overall}"),
            format!("influence {:.2}", influence.influence),
        ])
    };
    let telling = class.influences.iter().take_while(|one| one.influence >= LEAST_INFLUENCE).count();
    let telling = class.influences.iter().take(telling.clamp(1, INFLUENCES));
    section(&heading, telling.filter_map(line).collect(), &[])
}

/// A column within a class and in the whole table. Of a category it shows the level that the class favours most.
fn contrast(table: &Table, within: &Values, column: &ColumnModel) -> (String, String) {
    let numbers =
        |mean: f64, deviation: f64| wording::mean_and_deviation(table, column, mean, deviation, column.unit.as_deref());
    match (within, &column.overall) {
        (Values::Numbers { mean, deviation }, Values::Numbers { mean: centre, deviation: spread }) => {
            (numbers(*mean, *deviation), numbers(*centre, *spread))
        }
        (Values::Levels { levels }, Values::Levels { levels: all }) => {
            let favoured = levels.iter().zip(all).max_by(|a, b| (a.0.1 - a.1.1).total_cmp(&(b.0.1 - b.1.1)));
            favoured
                .map(|((name, share), all)| (format!("{} {name}", percent(*share)), percent(all.1)))
                .unwrap_or_default()
        }
        _ => Default::default(),
    }
}

fn columns(table: &Table, report: &Report) -> String {
    let (irrelevant, relevant): (Vec<_>, Vec<_>) =
        report.columns.iter().partition(|column| column.family == "irrelevant");
    let line = |column: &&ColumnModel| {
        let is_coarse =
            |step: &f64| matches!(column.overall, Values::Numbers { deviation, .. } if 100.0 * step > deviation);
        let step = column.step.filter(is_coarse).map(|step| format!("resolution {}", significant(step, 3)));
        let notes: Vec<String> =
            step.into_iter().chain((column.gaps > 0).then(|| counted(column.gaps, "gap"))).collect();
        let summary = match &column.overall {
            _ if report.classes > 1 => format!("{:.2}", column.influence),
            Values::Levels { levels } => counted(levels.len(), "level"),
            numbers => contrast(table, numbers, column).0,
        };
        vec![column.column.clone(), summary, column.family.clone(), notes.join(", ")]
    };
    let heading = if report.classes > 1 { "Columns, by influence" } else { "Columns" };
    let mut text = section(heading, relevant.iter().take(COLUMNS).map(line).collect(), &[1]);
    if relevant.len() > COLUMNS {
        text += &format!("\n  and {} more", relevant.len() - COLUMNS);
    }
    if !irrelevant.is_empty() {
        let names = first_few(irrelevant.iter().map(|column| &column.column), COLUMNS, irrelevant.len());
        text += &format!("\n  The same in every class: {names}.");
    }
    for column in report.left_out.iter().take(COLUMNS) {
        text += &format!("\n  Left out {}: {}.", column.column, column.reason);
    }
    text.extend(wording::covariance(report).map(|sentence| format!("\n  {sentence}")));
    text
}

fn evidence(report: &Report) -> String {
    let mut tried: Vec<_> = report.tried.iter().collect();
    tried.sort_by_key(|tried| tried.components.abs_diff(report.components));
    tried.truncate(COUNTS);
    tried.sort_by_key(|tried| tried.components);
    let line = |tried: &&crate::classes::Tried| {
        let note = match tried.components == report.components {
            true if report.classes < report.components => {
                format!("← chosen, and joined into {}", counted(report.classes, "class"))
            }
            true => "← chosen".to_owned(),
            false if tried.rows < report.rows => format!("on {} rows", tried.rows),
            false => String::new(),
        };
        vec![counted(tried.components, "component"), format!("{:.1}", 0.0 - tried.behind), note]
    };
    let heading = format!("Log evidence, against the best (log likelihood {:.1})", report.log_likelihood);
    let reason = grounds(report).map(|reason| format!("\n  {reason}"));
    section(&heading, tried.iter().map(line).collect(), &[1]) + &reason.unwrap_or_default()
}

/// Why the classes are not simply the components with the most evidence, or what came close to one class.
fn grounds(report: &Report) -> Option<&'static str> {
    let is_close = |tried: &crate::classes::Tried| tried.components == 2 && tried.behind < CLOSE;
    Some(match report.grounds {
        Grounds::Patches => "The evidence has no sharp peak: further components only patch the classes' shapes.",
        Grounds::Valleys => "The evidence leaves the number open, and the rows thin out between these classes.",
        Grounds::Sizes => "Along the axis on which the columns vary together, the rows form two humps.",
        Grounds::Continuum => "The components only patch one shape. --no-joining shows each as a class.",
        Grounds::Evidence if report.classes == 1 && report.tried.iter().any(is_close) => {
            "Two classes that overlap much cannot be ruled out. --classes 2 shows the best such division."
        }
        _ => return None,
    })
}

fn unusual(report: &Report) -> String {
    let line = |row: &crate::classes::Unusual| {
        let outlier = if row.outlier > 0.5 { "outlier" } else { "" };
        vec![
            row.name.clone(),
            format!("class {}", row.class),
            format!("surprise {}", significant(row.surprise, 3)),
            outlier.into(),
        ]
    };
    let lines: Vec<_> = report.unusual.iter().take(UNUSUAL).filter(|row| row.surprise >= 0.0).map(line).collect();
    if lines.is_empty() { String::new() } else { section("Most unusual rows", lines, &[]) }
}

/// A heading over indented lines of cells in columns. Those in `right` are set flush right.
fn section(heading: &str, lines: Vec<Vec<String>>, right: &[usize]) -> String {
    let lines = aligned_right(lines, right);
    lines.lines().fold(heading.to_owned(), |text, line| format!("{text}\n  {line}"))
}
