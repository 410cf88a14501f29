//! `abduce demo`: laws and classes from tables that are built into the binary.

use std::collections::BTreeMap;

use super::{Session, discover, laws};
use crate::Result;
use crate::laws::Settings;
use crate::table::{ReadOptions, Table};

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
    let (mut results, mut text) = (BTreeMap::new(), String::new());
    for (name, content, title) in TABLES {
        let findings = laws::find(
            &Table::from_bytes(name, content.as_bytes(), &ReadOptions::default())?,
            &Settings::default(),
            session,
        )?;
        text += &format!("{title}\n{}\n{}\n", "─".repeat(title.len()), laws::report(&findings));
        results.insert(name, Shown::Laws(Box::new(findings)));
    }
    let (name, content, title) = FAMILIES;
    let unlabelled = ReadOptions { ignore: vec!["primary".to_owned()], ..ReadOptions::default() };
    let found =
        discover::find(&Table::from_bytes(name, content.as_bytes(), &unlabelled)?, &Default::default(), session)?;
    text += &format!("{title}\n{}\n{}\n", "─".repeat(title.len()), discover::report(&found));
    results.insert(name, Shown::Discovery(Box::new(found)));
    session.finish(&results, || text + "Now try a table of your own: abduce discover TABLE")
}
