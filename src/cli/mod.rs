//! The command line: flags become checked settings, results become text or JSON, and errors become exit statuses.

mod batch;
mod cluster;
mod demo;
mod discover;
pub mod embedded;
mod explore;
mod inspect;
mod keys;
mod laws;
mod predict;
mod progress;
mod session;
mod stream;

use std::ffi::OsString;
use std::io::{self, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use clap::{CommandFactory, Parser, Subcommand};

use crate::text::printable;
use crate::{Error, Result};
use session::{Common, Session};

/// Finds laws and classes in tables, and concepts in mathematics.
#[derive(Parser)]
#[command(name = "abduce", version, max_term_width = 110)]
#[command(before_help = "Examples:
  abduce demo                                  Watch Kepler's law being found
  abduce laws planets.csv                      Find the laws in a table
  abduce cluster penguins.csv --out output     Find its classes, and save them
  abduce explore --from numbers                Invent concepts in arithmetic
  abduce batch jobs.yaml --out output          Run many jobs")]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    common: Common,
}

#[derive(Subcommand)]
enum Command {
    /// Find the laws in a table of measurements
    #[command(before_help = "Examples:
  abduce laws planets.csv                      Find every law
  abduce laws gas.xlsx --target pressure       Find a formula for one column
  abduce laws lab.csv --ignore notes --json    Leave out a column, and print JSON")]
    Laws(laws::Arguments),
    /// Find the classes in a table
    #[command(before_help = "Examples:
  abduce cluster penguins.csv --ignore species     Find the classes, and how many there are
  abduce cluster stars.parquet --out output        Save the memberships and the model
  abduce cluster iris.csv --classes 3              Ask for three classes")]
    Cluster(cluster::Arguments),
    /// Find the classes and the laws of a table together
    #[command(before_help = "Examples:
  abduce discover orbits.csv --ignore primary      Find families of rows, and the law that they obey
  abduce discover spring.csv --target force        Find where one law gives way to another
  abduce discover samples.csv --out output         Save each row's memberships")]
    Discover(discover::Arguments),
    /// Invent concepts and conjectures in mathematics
    #[command(before_help = "Examples:
  abduce explore                               Start from sets
  abduce explore --from numbers --tasks 2000   Start from arithmetic, and do 2,000 tasks")]
    Explore(explore::Arguments),
    /// Apply a saved model to new rows
    #[command(before_help = "Example:
  abduce predict output/model.json new.csv --out scored")]
    Predict(predict::Arguments),
    /// Watch laws being found in the built-in tables
    Demo(demo::Arguments),
    /// Show how a table is read
    #[command(before_help = "Examples:
  abduce inspect lab.csv                       Show each column's type, unit, gaps and range
  abduce inspect lab.csv --decimal comma       Override a guess (--help lists them all)")]
    Inspect(inspect::Arguments),
    /// Run the jobs of a YAML file, and skip those that are unchanged
    #[command(before_help = "Example:
  abduce batch jobs.yaml --out output

  defaults: {seed: 1}
  jobs:
    - {name: kepler, run: laws, table: planets.csv}
    - {name: site, run: cluster, table: sites/*.csv, ignore: [notes]}")]
    Batch(batch::Arguments),
    /// Print a script that completes commands and flags in a shell
    #[command(before_help = "Example:
  abduce completions bash > ~/.local/share/bash-completion/completions/abduce")]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

/// [`run`], as a whole program: the first Ctrl-C or SIGTERM ends the run with its best result, and a second the process.
pub fn main(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    crate::memory::share_one_heap_if_capped();
    let interrupt = Arc::new(AtomicBool::new(false));
    let flag = interrupt.clone();
    let handler = move || {
        if flag.swap(true, Ordering::Relaxed) {
            std::process::exit(130);
        }
    };
    // Without a handler the signals keep their usual effect, which is no reason to refuse the run.
    ctrlc::set_handler(handler).ok();
    run(arguments, interrupt)
}

/// Runs one command line, and returns its exit status: 0 for a finished run, 1 for a failed job of a batch or a result
/// that could not be written, and 2 for a wrong call or unreadable input. Setting `interrupt` ends the run with its
/// best result so far.
pub fn run(arguments: impl IntoIterator<Item = OsString>, interrupt: Arc<AtomicBool>) -> u8 {
    let arguments = match Arguments::try_parse_from(arguments) {
        Ok(arguments) => arguments,
        Err(error) => {
            error.print().ok();
            return error.exit_code() as u8;
        }
    };
    match Session::run(arguments.common, interrupt, |session| dispatch(&arguments.command, session)) {
        Ok(is_success) => u8::from(!is_success),
        Err(error) if is_closed_pipe(&error) => 0,
        Err(error) => {
            writeln!(io::stderr(), "abduce: {}", printable(&error.to_string())).ok();
            if matches!(error, Error::Input { .. } | Error::Usage(_)) { 2 } else { 1 }
        }
    }
}

/// Whether the reader of standard output has left, as `head` does. That is no failure.
fn is_closed_pipe(error: &Error) -> bool {
    matches!(error, Error::Write { source, .. } if source.kind() == io::ErrorKind::BrokenPipe)
}

/// Runs a command, and says whether every part of it succeeded.
fn dispatch(command: &Command, session: &Session) -> Result<bool> {
    match command {
        Command::Batch(arguments) => return batch::run(arguments, session, None),
        Command::Laws(arguments) => laws::run(arguments, session),
        Command::Cluster(arguments) => cluster::run(arguments, session),
        Command::Discover(arguments) => discover::run(arguments, session),
        Command::Explore(arguments) => explore::run(arguments, session),
        Command::Predict(arguments) => predict::run(arguments, session),
        Command::Demo(arguments) => demo::run(arguments, session),
        Command::Inspect(arguments) => inspect::run(arguments, session),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(*shell, &mut Arguments::command(), "abduce", &mut script);
            session::print(|out| out.write_all(&script))
        }
    }?;
    Ok(true)
}
