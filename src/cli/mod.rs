//! The command line: flags become checked settings, results become text or JSON, and errors become exit statuses.

mod cluster;
mod demo;
mod explore;
mod inspect;
mod laws;
mod predict;
mod progress;
mod session;

use std::ffi::OsString;
use std::io::{self, Write};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use clap::{Parser, Subcommand};

use crate::text::printable;
use crate::{Error, Result};
use session::{Common, Session};

/// Finds laws and classes in tables, and concepts in mathematics.
#[derive(Parser)]
#[command(name = "abduce", version, max_term_width = 110)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    common: Common,
}

#[derive(Subcommand)]
enum Command {
    /// Find the laws in a table of measurements
    Laws(laws::Arguments),
    /// Find the classes in a table
    Cluster(cluster::Arguments),
    /// Invent concepts and conjectures in mathematics
    Explore(explore::Arguments),
    /// Apply a saved model to new rows
    Predict(predict::Arguments),
    /// Watch laws being found in the built-in tables
    Demo(demo::Arguments),
    /// Show how a table is read
    Inspect(inspect::Arguments),
}

/// Runs one command line, and returns its exit status: 0 for a finished run, 1 for a result that could not be written,
/// and 2 for a wrong call or unreadable input. Setting `interrupt` ends the run with its best result so far.
pub fn run(arguments: impl IntoIterator<Item = OsString>, interrupt: Arc<AtomicBool>) -> u8 {
    let arguments = match Arguments::try_parse_from(arguments) {
        Ok(arguments) => arguments,
        Err(error) => {
            error.print().ok();
            return error.exit_code() as u8;
        }
    };
    match Session::run(arguments.common, interrupt, |session| dispatch(arguments.command, session)) {
        Ok(()) => 0,
        Err(Error::Write { source, .. }) if source.kind() == io::ErrorKind::BrokenPipe => 0,
        Err(error) => {
            writeln!(io::stderr(), "abduce: {}", printable(&error.to_string())).ok();
            if matches!(error, Error::Input { .. } | Error::Usage(_)) { 2 } else { 1 }
        }
    }
}

fn dispatch(command: Command, session: &Session) -> Result<()> {
    match command {
        Command::Laws(arguments) => laws::run(&arguments, session),
        Command::Cluster(arguments) => cluster::run(&arguments, session),
        Command::Explore(arguments) => explore::run(&arguments, session),
        Command::Predict(arguments) => predict::run(&arguments, session),
        Command::Demo(arguments) => demo::run(&arguments, session),
        Command::Inspect(arguments) => inspect::run(&arguments, session),
    }
}
