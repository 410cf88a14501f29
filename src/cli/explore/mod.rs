//! `abduce explore`.

mod narrate;
mod panes;

use std::path::{Path, PathBuf};

use serde::Serialize;

pub use narrate::summary;

use super::{Session, watch};
use crate::concepts::{Exploration, SavedRun, Settings, Start, VOCABULARY};
use crate::heuristics::RuleText;
use crate::store::{self, Saved, Stored};
use crate::{Error, Result};

pub const RUN_FILE: &str = "run.json.gz";
pub const LEARNED_FILE: &str = "learned.yaml";

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    flags: Flags,
    /// Open a live view of the search
    #[arg(long, conflicts_with = "show")]
    watch: bool,
    /// In place of the narration, write a line of progress on standard error each second
    #[arg(long, conflicts_with = "watch")]
    log: bool,
    /// Go on from the run that --out saved in this folder
    #[arg(long, value_name = "DIR", conflicts_with_all = ["from", "no_machine", "ignore_worths"])]
    resume: Option<PathBuf>,
    /// Print one concept or conjecture, by its id or name, with the chain that led to it. With --resume alone, nothing more is searched
    #[arg(long, value_name = "NAME")]
    show: Option<String>,
}

/// The flags that concern the search.
#[derive(clap::Args)]
pub struct Flags {
    /// What to start from
    #[arg(long, value_enum, default_value_t)]
    from: Start,
    /// Do this many tasks, in place of the default budget of work
    #[arg(long, value_name = "N")]
    tasks: Option<u64>,
    /// Evaluate every concept by its definition, with no machine operations
    #[arg(long)]
    no_machine: bool,
    /// Do the tasks in the order in which they arise, whatever their worth
    #[arg(long)]
    ignore_worths: bool,
}

impl Flags {
    pub fn settings(&self) -> Settings {
        let &Self { from, tasks, no_machine, ignore_worths } = self;
        Settings { start: from, tasks, no_machine, ignore_worths, endless: false }
    }
}

pub fn run(arguments: &Arguments, session: &Session) -> Result<()> {
    let only_looks = arguments.show.is_some() && arguments.resume.is_some() && session.flags.time_limit.is_none();
    let tasks = arguments.flags.tasks.or(only_looks.then_some(0));
    let settings = Settings { tasks, endless: arguments.watch, ..arguments.flags.settings() };
    let (heuristics, control) = (&session.heuristics, session.control.clone());
    let mut exploration = match &arguments.resume {
        Some(path) => {
            let file = if path.is_dir() { path.join(RUN_FILE) } else { path.clone() };
            Exploration::resume(Saved::open(&file)?.parse::<SavedRun>()?, &settings, heuristics, control)?
        }
        None => Exploration::new(&settings, heuristics, control)?,
    };
    let stop = if arguments.watch {
        watch::run(&mut panes::Panes::new(&mut exploration), "abduce explore", &session.control)?
    } else if arguments.log {
        narrate::log(&mut exploration)
    } else {
        narrate::run(&mut exploration, session, arguments.show.is_none())
    };
    let report = exploration.report(stop);
    let saved = session
        .flags
        .out
        .iter()
        .try_for_each(|out| save(&exploration, out).and(crate::report::concepts(&report).save(out)));
    let Some(wanted) = &arguments.show else {
        return session.finish(&report, || narrate::summary(&report)).and(saved);
    };
    saved?;
    let found = exploration.names().writer(exploration.agenda().frames()).find(wanted);
    let sheet = exploration.sheet(found.map_err(|hint| Error::Usage(format!("the run has no `{wanted}`; {hint}")))?);
    session.finish(&sheet, || sheet.to_string())
}

/// Writes the run, and the rules that it learned as a file that `--heuristics` can load.
fn save(exploration: &Exploration, folder: &Path) -> Result<()> {
    #[derive(Serialize)]
    struct Learned<'a> {
        engine: &'a str,
        rules: &'a [RuleText],
    }
    exploration.save().save(&folder.join(RUN_FILE))?;
    let learned = Learned { engine: VOCABULARY.engine, rules: exploration.learned() };
    store::write(&folder.join(LEARNED_FILE), |out| serde_yaml::to_writer(out, &learned).map_err(std::io::Error::other))
}
