//! `abduce discover`.

use std::io::{self, Write};
use std::path::PathBuf;

use super::cluster::{MEMBERSHIPS, push_weight};
use super::{Session, laws};
use crate::discover::{self, Boundary, Class, Conjecture, Difference, Discovery, Memberships, Settings};
use crate::table::{ReadOptions, Table, csv_cell};
use crate::text::{counted, listed, significant};
use crate::{Result, store};

const MOST_LISTED: usize = 20;

#[derive(clap::Args)]
pub struct Arguments {
    /// The table, or - for standard input
    table: PathBuf,
    #[command(flatten)]
    settings: Settings,
    #[command(flatten)]
    reading: ReadOptions,
}

pub fn run(arguments: &Arguments, session: &Session) -> Result<()> {
    let table = Table::read(&arguments.table, &arguments.reading, &session.control)?;
    let found = find(&table, &arguments.settings, session)?;
    let saved = session.flags.out.iter().try_for_each(|out| {
        store::write(&out.join(MEMBERSHIPS), |file| write_memberships(&table, &found.memberships, file))
    });
    let shown = session.finish(&found, || report(&found));
    let drawn = session.flags.out.iter().try_for_each(|out| crate::report::discovery(&table, &found).save(out));
    saved.and(drawn).and(shown)
}

/// Runs the engines with a progress bar.
pub fn find(table: &Table, settings: &Settings, session: &Session) -> Result<Discovery> {
    discover::find_with(table, settings, &session.heuristics, &session.control, &mut session.progress("account"))
}

fn write_memberships(table: &Table, memberships: &Memberships, file: &mut dyn Write) -> io::Result<()> {
    let weights = (1..=memberships.weights.len()).map(|class| format!("p_{class}"));
    let mut headers: Vec<String> =
        ["class".to_owned()].into_iter().chain(weights).chain(["outlier".to_owned()]).collect();
    let identifier = table.identifier();
    if let Some(name) = identifier.map(|column| &column.name) {
        let header = if headers.contains(name) || name.is_empty() { format!("id{name}") } else { name.clone() };
        headers.insert(0, csv_cell(&header).into_owned());
    }
    writeln!(file, "{}", headers.join(","))?;
    let mut line = Vec::new();
    for (row, class) in memberships.class.iter().enumerate() {
        line.clear();
        identifier.iter().try_for_each(|column| write!(line, "{},", csv_cell(&column.cell(row))))?;
        write!(line, "{class}")?;
        memberships.weights.iter().chain([&memberships.outlier]).for_each(|own| push_weight(&mut line, own[row]));
        line.push(b'\n');
        file.write_all(&line)?;
    }
    Ok(())
}

/// Everything that was found, for a terminal.
pub fn report(found: &Discovery) -> String {
    // The law finder's report opens with the table, which belongs above the classes. Its own steps are left to --json.
    let mut findings = found.findings.clone();
    findings.laws.iter_mut().for_each(|law| law.derivation.clear());
    findings.laws.iter_mut().chain(&mut findings.approximations).for_each(|law| law.by_size.clear());
    let table = std::mem::take(&mut findings.table);
    let mut parts = vec![table, classes(found), laws::report(&findings).trim().to_owned()];
    if !found.conjectures.is_empty() {
        let lines: String = found.conjectures.iter().map(conjecture).collect();
        parts.push(format!("Conjectures (with 95% confidence, allowing for every statement tried){lines}"));
    }
    let turns = (1..).zip(&found.derivation).map(|(number, turn)| {
        format!("\n  {number}. [{}] {}\n       → {}", turn.engine, turn.step.reason, turn.step.result)
    });
    parts.extend((!found.derivation.is_empty()).then(|| format!("How it was found{}", turns.collect::<String>())));
    parts.join("\n\n") + "\n"
}

fn classes(found: &Discovery) -> String {
    let count = found.classes;
    let mut lines = vec![match found.differ_in {
        Difference::Nothing => "One class: the evidence supports no division of these rows.".to_owned(),
        Difference::Constants => format!("{count} classes obey one law, each with its own constant."),
        Difference::Laws => format!("{count} classes, each with its own law."),
        Difference::Ranges => format!("{count} ranges, each with its own law."),
        Difference::Columns => format!("{count} classes, which are clumps in the columns."),
    }];
    if count > 1 {
        lines.extend(found.profiles.iter().take(MOST_LISTED).map(|class| profile(class, found)));
        lines.extend((count > MOST_LISTED).then(|| format!("  and {} more, which --json lists", count - MOST_LISTED)));
    }
    lines.extend(found.boundaries.iter().map(boundary));
    lines.extend(
        found.accuracy.map(|share| format!("  These rules are right on {:.0}% of unseen rows.", 100.0 * share)),
    );
    if found.outliers.count > 0 {
        let more = found.outliers.count.checked_sub(MOST_LISTED).filter(|&more| more > 0);
        let names =
            found.outliers.names.iter().take(MOST_LISTED).cloned().chain(more.map(|more| format!("{more} more")));
        lines.push(format!("  In no class: {}.", listed(names)));
    }
    lines.join("\n")
}

fn profile(class: &Class, found: &Discovery) -> String {
    let mut text = format!("  Class {:<2} {:>9}", class.class, counted(class.rows, "row"));
    let indent = format!("\n{:22}", "");
    let law = class.law.map(|place| found.findings.laws[place].text.clone());
    let rule = class.rule.as_ref().map(|rule| format!("where {}", rule.replace(", or ", &format!(",{indent}or "))));
    let examples = (!class.examples.is_empty()).then(|| format!("such as {}", listed(&class.examples)));
    for (place, line) in law.into_iter().chain(rule).chain(examples).enumerate() {
        text += &format!("{}{line}", if place == 0 { "  " } else { &indent });
    }
    text
}

fn boundary(boundary: &Boundary) -> String {
    let [at, least, most] = [boundary.at, boundary.interval[0], boundary.interval[1]].map(|own| significant(own, 4));
    let unit = boundary.unit.as_ref().map_or(String::new(), |unit| format!(" {unit}"));
    format!("  Boundary at {} = {at}{unit} (95% between {least} and {most})", boundary.text)
}

fn conjecture(own: &Conjecture) -> String {
    let risk = significant(100.0 * own.risk, 2);
    format!(
        "\n  {}\n      holds on {}; under {risk}% of new ones will break it",
        own.statement,
        counted(own.rows, "row")
    )
}
