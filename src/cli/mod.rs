//! The command line: flags become checked settings, results become text or JSON, and errors become exit statuses.

mod batch;
mod cluster;
mod demo;
mod discover;
pub mod embedded;
mod explore;
mod folder;
mod inspect;
mod intake;
mod keys;
mod laws;
mod layout;
mod model;
mod pool;
mod predict;
mod progress;
mod session;
mod stream;
mod watch;

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use clap::{Arg, ArgMatches, CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::text::printable;
use crate::{Error, Result};
use folder::{CHECKPOINT, Call, RESULT};
use session::{Common, Session};

/// Signals this close together are one request. `timeout` sends one to its child and one to the child's group.
const ONE_SIGNAL: Duration = Duration::from_millis(300);
/// What any command may write under `--out`.
const SHARED_FILES: [&str; 2] = [RESULT, crate::report::FILE];

/// Finds laws and classes in tables, and concepts in mathematics.
#[derive(Parser)]
#[command(name = "abduce", version, max_term_width = 110)]
#[command(before_help = "Examples:
  abduce demo --watch                          See Kepler's law being found
  abduce laws planets.csv                      Find the laws in a table
  abduce cluster penguins.csv --out output     Find its classes, and save them
  abduce discover samples.csv                  Find classes and laws together
  abduce predict output new.csv                Apply what was saved to new rows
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
  abduce explore --from numbers --tasks 2000   Start from arithmetic, and do 2,000 tasks
  abduce explore --watch                       Follow the search, and steer it
  abduce explore --resume run --out run        Go on with a run that --out saved")]
    Explore(explore::Arguments),
    /// Apply a saved model to new rows
    #[command(before_help = "Examples:
  abduce predict output new.csv                Print a line of CSV for each row, by the model in output/
  abduce predict output new.csv --out scored   Save those lines, and print a summary
  abduce predict output new.csv --json         Print only the summary")]
    Predict(predict::Arguments),
    /// Find the laws and classes of three built-in tables
    #[command(before_help = "Examples:
  abduce demo                                  Print what is found, and how
  abduce demo --watch                          Follow each search, a task at a time")]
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
    #[command(before_help = "Examples:
  abduce completions bash > ~/.local/share/bash-completion/completions/abduce
  abduce completions zsh > ~/.zfunc/_abduce
  abduce completions fish > ~/.config/fish/completions/abduce.fish")]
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
    let mut first = None;
    let handler = move || {
        flag.store(true, Ordering::Relaxed);
        if first.get_or_insert_with(Instant::now).elapsed() > ONE_SIGNAL {
            watch::restore_terminal();
            std::process::exit(130);
        }
    };
    // Without a handler the signals keep their usual effect, which is no reason to refuse the run.
    ctrlc::set_handler(handler).ok();
    // A limit on the size of files then gives an error that can be reported, where it would kill the process.
    #[cfg(unix)]
    signal_hook::flag::register(signal_hook::consts::SIGXFSZ, Arc::default()).ok();
    run(arguments, interrupt)
}

/// Runs one command line, and returns its exit status: 0 for a finished run, 1 for a failed job of a batch or a result
/// that could not be written, and 2 for a wrong call or unreadable input. Setting `interrupt` ends the run with its
/// best result so far.
pub fn run(arguments: impl IntoIterator<Item = OsString>, interrupt: Arc<AtomicBool>) -> u8 {
    let Arguments { command, mut common } = match parse(arguments) {
        Ok(arguments) => arguments,
        Err(error) => {
            return match error.print() {
                Err(source) if !error.use_stderr() => status(Err(session::unprinted(source))),
                _ => error.exit_code() as u8,
            };
        }
    };
    if common.watch && matches!(command, Command::Predict(_) | Command::Inspect(_) | Command::Completions { .. }) {
        common.watch = false;
        writeln!(io::stderr(), "`{}` makes no search, so there is nothing to watch.", command.name()).ok();
    }
    status(Session::run(command.name(), common, interrupt, |session| dispatch(&command, session)))
}

/// The exit status, once any error has been reported.
fn status(outcome: Result<bool>) -> u8 {
    match outcome {
        Ok(is_success) => u8::from(!is_success),
        Err(error) if is_closed_pipe(&error) => 0,
        Err(error) => {
            writeln!(io::stderr(), "abduce: {}", printable(&error.to_string())).ok();
            if matches!(error, Error::Input { .. } | Error::Usage(_)) { 2 } else { 1 }
        }
    }
}

fn parse(arguments: impl IntoIterator<Item = OsString>) -> std::result::Result<Arguments, clap::Error> {
    let mut parser = Arguments::command();
    let matches = parser.try_get_matches_from_mut(arguments)?;
    let mut arguments = Arguments::from_arg_matches(&matches)?;
    if let Some((name, matches)) = matches.subcommand() {
        arguments.common.call = parser.find_subcommand(name).map(|command| call(command, matches)).unwrap_or_default();
    }
    Ok(arguments)
}

fn call(command: &clap::Command, matches: &ArgMatches) -> Call {
    /// The flags that change how a run is done or shown, and not what it finds.
    const MANNERS: [&str; 9] = ["json", "out", "threads", "memory", "quiet", "watch", "log", "export", "explain"];
    let values =
        |flag: &Arg| Vec::from_iter(matches.try_get_raw(flag.get_id().as_str()).into_iter().flatten().flatten());
    let flags =
        command.get_arguments().filter(|flag| !flag.is_positional() && !MANNERS.contains(&flag.get_id().as_str()));
    let inputs: Vec<PathBuf> = command.get_positionals().flat_map(values).map(Into::into).collect();
    let place =
        |input: &PathBuf| input.canonicalize().ok().filter(|path| input != "-" && (path.is_file() || path.is_dir()));
    let places: Option<Vec<PathBuf>> = inputs.iter().map(place).collect();
    Call::new(places.map(|places| (places, Vec::from_iter(flags.map(values)))), inputs)
}

/// Whether the reader of standard output has left, as `head` does. That is no failure.
fn is_closed_pipe(error: &Error) -> bool {
    matches!(error, Error::Write { source, .. } if source.kind() == io::ErrorKind::BrokenPipe)
}

impl Command {
    fn name(&self) -> &'static str {
        match self {
            Self::Laws(_) => "laws",
            Self::Cluster(_) => "cluster",
            Self::Discover(_) => "discover",
            Self::Explore(_) => "explore",
            Self::Predict(_) => "predict",
            Self::Demo(_) => "demo",
            Self::Inspect(_) => "inspect",
            Self::Batch(_) => "batch",
            Self::Completions { .. } => "completions",
        }
    }

    /// What it may write under `--out`. A file of the user's that is in the way is thus noticed before a long search.
    fn files(&self) -> Vec<&'static str> {
        use cluster::MEMBERSHIPS;
        use model::MODEL;
        let own: &[&str] = match self {
            Self::Laws(_) => &[MODEL, laws::LATEX, laws::PYTHON],
            Self::Cluster(_) => &[MODEL, MEMBERSHIPS, CHECKPOINT],
            Self::Discover(_) => &[MODEL, MEMBERSHIPS],
            Self::Explore(_) => &[explore::RUN_FILE, explore::LEARNED_FILE],
            Self::Predict(_) => &[MEMBERSHIPS, laws::PREDICTIONS],
            Self::Demo(_) | Self::Inspect(_) | Self::Batch(_) | Self::Completions { .. } => &[],
        };
        [&SHARED_FILES, own].concat()
    }

    fn run(&self, session: &Session) -> Result<bool> {
        match self {
            Self::Batch(arguments) => return run_batch(arguments, session, None),
            Self::Laws(arguments) => laws::run(arguments, session),
            Self::Cluster(arguments) => cluster::run(arguments, session),
            Self::Discover(arguments) => discover::run(arguments, session),
            Self::Explore(arguments) => explore::run(arguments, session),
            Self::Predict(arguments) => predict::run(arguments, session),
            Self::Demo(arguments) => demo::run(arguments, session),
            Self::Inspect(arguments) => inspect::run(arguments, session),
            Self::Completions { .. } if session.flags.json || session.flags.out.is_some() => {
                Err(Error::Usage("`completions` only prints a script; leave out --json and --out, and use >".into()))
            }
            Self::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(*shell, &mut Arguments::command(), "abduce", &mut script);
                session::print(|out| out.write_all(&script))
            }
        }?;
        Ok(true)
    }
}

fn run_batch(arguments: &batch::Arguments, session: &Session, courier: Option<&batch::Courier<'_>>) -> Result<bool> {
    let run = || batch::run(arguments, session, courier);
    if arguments.check { run() } else { session.in_place("batch", &SHARED_FILES, batch::SUMMARY_FILE, run) }
}

/// Runs a command, and says whether every part of it succeeded.
fn dispatch(command: &Command, session: &Session) -> Result<bool> {
    match command {
        Command::Batch(_) | Command::Completions { .. } => command.run(session),
        _ => session.drafting(command.name(), &command.files(), |session| command.run(session)),
    }
}
