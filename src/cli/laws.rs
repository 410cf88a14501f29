//! `abduce laws`.

use std::path::PathBuf;

use super::Session;
use crate::Result;
use crate::laws::{self, Settings};
use crate::table::{ReadOptions, Table};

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
    let found = laws::find(&table, &arguments.settings, &session.heuristics, &session.control, &mut session.progress("formula"))?;
    session.finish(&found, || found.to_string())
}
