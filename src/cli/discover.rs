//! `abduce discover`.

use std::path::PathBuf;

use super::cluster::{MEMBERSHIPS, Sheet};
use super::model::{Content, MODEL, Model};
use super::{Session, laws};
use crate::discover::{self, Class, Conjecture, Discovery, Settings, Trend};
use crate::table::{ReadOptions, Table};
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
        Model::new(Content::Discovery(found.model.clone()), &table, &arguments.reading).save(&out.join(MODEL))?;
        let (path, memberships) = (out.join(MEMBERSHIPS), found.memberships_in(&table)?);
        store::write_with(&path, |file| {
            let mut sheet = Sheet::new(found.model.shares(), true, file, &path);
            sheet.write(&table, table.identifier(), |rows| memberships.of(rows), (&[], |_, _| Ok(())))
        })
    });
    let shown = session.finish(&found, || report(&found));
    let drawn = session.flags.out.iter().try_for_each(|out| crate::report::discovery(&table, &found).save(out));
    saved.and(drawn).and(shown)
}

/// Runs the engines with a progress bar.
pub fn find(table: &Table, settings: &Settings, session: &Session) -> Result<Discovery> {
    discover::find_with(table, settings, &session.heuristics, &session.control, &mut session.progress("account"))
}

/// Everything that was found, for a terminal.
pub fn report(found: &Discovery) -> String {
    // The law finder's report opens with the table, which belongs above the classes. Its own steps are left to --json.
    let mut findings = found.findings.clone();
    findings.laws.iter_mut().for_each(|law| law.derivation.clear());
    findings.laws.iter_mut().chain(&mut findings.approximations).for_each(|law| law.by_size.clear());
    let table = std::mem::take(&mut findings.table);
    let laws = match findings.laws.is_empty() && findings.approximations.is_empty() {
        true => {
            let notes: String = findings.notes.iter().map(|note| format!("{note}\n\n")).collect();
            let why =
                if found.trends.is_empty() { "no formula fits these rows closely" } else { "there are only trends" };
            format!("{notes}No law: {why}.\n{}", laws::ending(findings.stopped))
        }
        false => laws::report(&findings),
    };
    let mut parts = vec![table, classes(found), laws.trim().to_owned()];
    if !found.trends.is_empty() {
        parts.push(format!("Trends (by rank correlation){}", found.trends.iter().map(trend).collect::<String>()));
    }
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
    let (count, mut lines) = (found.classes, vec![found.headline()]);
    if count > 1 {
        lines.extend(found.profiles.iter().take(MOST_LISTED).map(|class| profile(class, found)));
        lines.extend((count > MOST_LISTED).then(|| format!("  and {} more, which --json lists", count - MOST_LISTED)));
    }
    lines.extend(found.remarks().iter().map(|remark| format!("  {remark}")));
    lines.join("\n")
}

fn profile(class: &Class, found: &Discovery) -> String {
    let mut text = format!("  Class {:<2} {:>9}", class.class, counted(class.rows, "row"));
    let is_ruled = class.rule.is_some() || found.accuracy.is_none();
    let indent = format!("\n{:22}", "");
    let law = class.law.map(|place| found.findings.laws[place].text.clone());
    let rule = class.rule.as_ref().map(|rule| format!("where {}", rule.replace(", or ", &format!(",{indent}or "))));
    let rule = rule.or((!is_ruled).then(|| "which no short rule picks out".to_owned()));
    let examples = (!class.examples.is_empty()).then(|| format!("such as {}", listed(&class.examples)));
    let label = found.matches.as_ref().map(|own| own.labels[class.class - 1].clone());
    let aside = (class.set_aside > 0).then(|| format!("of which {} set aside", class.set_aside));
    for (place, line) in label.into_iter().chain(law).chain(rule).chain(examples).chain(aside).enumerate() {
        text += &format!("{}{line}", if place == 0 { "  " } else { &indent });
    }
    text
}

fn trend(own: &Trend) -> String {
    let within = own.within_classes.map_or(String::new(), |within| format!("{within:+.2} within the classes, "));
    format!("\n  {}\n      {within}{:+.2} over {}", own.statement, own.correlation, counted(own.rows, "row"))
}

fn conjecture(own: &Conjecture) -> String {
    let risk = significant(100.0 * own.risk, 2);
    format!(
        "\n  {}\n      holds on {}; under {risk}% of new ones will break it",
        own.statement,
        counted(own.rows, "row")
    )
}
