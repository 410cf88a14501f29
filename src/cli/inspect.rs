//! `abduce inspect`: how a table is read.

use std::path::PathBuf;

use super::Session;
use crate::Result;
use crate::table::{ReadOptions, Table};

#[derive(clap::Args)]
pub struct Arguments {
    /// The table, or - for standard input
    table: PathBuf,
    #[command(flatten)]
    reading: ReadOptions,
}

pub fn run(arguments: &Arguments, session: &Session) -> Result<()> {
    let summary = Table::read(&arguments.table, &arguments.reading, &session.control)?.summary();
    session.finish(&summary, || summary.clone())
}
