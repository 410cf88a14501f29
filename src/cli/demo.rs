//! `abduce demo`: laws and classes from tables that are built into the binary.

use std::collections::BTreeMap;

use super::{Session, discover, laws};
use crate::laws::Settings;
use crate::table::{ReadOptions, Table};
use crate::{Result, report};

/// Each table's file name, its content, and a line that introduces it.
const TABLES: [(&str, &str, &str); 2] = [
    ("planets.csv", include_str!("../../datasets/planets.csv"), "The eight planets, as measured by JPL"),
    (
        "ideal_gas_simulated.csv",
        include_str!("../../datasets/ideal_gas_simulated.csv"),
        "A gas in a cylinder (simulated, with noise)",
    ),
];

const FAMILIES: (&str, &str, &str) = (
    "orbits.csv",
    include_str!("../../datasets/orbits.csv"),
    "Planets and moons, with no word of what each one orbits",
);

#[derive(serde::Serialize)]
#[serde(untagged)]
enum Shown {
    Laws(Box<crate::laws::Findings>),
    Discovery(Box<crate::discover::Discovery>),
}

#[derive(clap::Args)]
pub struct Arguments {}

pub fn run(_: &Arguments, session: &Session) -> Result<()> {
    let (mut results, mut text, mut pages) = (BTreeMap::new(), String::new(), Vec::new());
    let has_out = session.flags.out.is_some();
    for (name, content, title) in TABLES {
        let table = Table::from_bytes(name, content.as_bytes(), &ReadOptions::default())?;
        let findings = laws::find(&table, &Settings::default(), session)?;
        text += &format!("{title}\n{}\n{}\n", "─".repeat(title.len()), laws::report(&findings));
        pages.extend(has_out.then(|| report::laws(&table, &findings)));
        results.insert(name, Shown::Laws(Box::new(findings)));
    }
    let (name, content, title) = FAMILIES;
    let unlabelled = ReadOptions { ignore: vec!["primary".to_owned()], ..ReadOptions::default() };
    let table = Table::from_bytes(name, content.as_bytes(), &unlabelled)?;
    let found = discover::find(&table, &Default::default(), session)?;
    pages.extend(has_out.then(|| report::discovery(&table, &found)));
    text += &format!("{title}\n{}\n{}\n", "─".repeat(title.len()), discover::report(&found));
    results.insert(name, Shown::Discovery(Box::new(found)));
    let shown = session.finish(&results, || text + "Now try a table of your own: abduce discover TABLE");
    let page = report::Page::joined("Three tables, and what abduce finds in them", pages);
    session.flags.out.iter().try_for_each(|out| page.save(out)).and(shown)
}
