//! The flags that every command takes, and what they become.

use std::io::{self, BufWriter, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use clap::ValueHint;
use serde::Serialize;

use super::folder::{CHECKPOINT, Call, Folder, RESULT};
use super::is_closed_pipe;
use super::pool::Pool;
use super::watch::{Audience, Recorder};
use crate::agenda::Control;
use crate::heuristics::Heuristics;
use crate::text::printable;
use crate::{Error, Result, store};

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Every command")]
pub struct Common {
    /// Print one JSON object, and nothing else, on standard output
    #[arg(long, global = true)]
    pub json: bool,
    /// Write the run's files in this folder
    #[arg(long, global = true, value_name = "DIR", value_hint = ValueHint::DirPath)]
    pub out: Option<PathBuf>,
    /// Stop after this long with the best result so far, in place of the default budget of work
    #[arg(long, global = true, value_name = "SECONDS", value_parser = seconds)]
    pub time_limit: Option<Duration>,
    /// Decides every random choice
    #[arg(long, global = true, value_name = "N", default_value_t = 0)]
    pub seed: u64,
    /// Threads to use; the result does not depend on it [default: all cores]
    #[arg(long, global = true, value_name = "N")]
    pub threads: Option<NonZeroUsize>,
    /// Use the YAML rules of this folder in place of the built-in ones
    #[arg(long, global = true, value_name = "DIR", value_hint = ValueHint::DirPath)]
    pub heuristics: Option<PathBuf>,
    /// Print only the result and any error: no progress, and no notes
    #[arg(long, short, global = true)]
    pub quiet: bool,
    /// Follow the search in a live view: the agenda, the task in hand and the best findings
    #[arg(long, global = true)]
    pub watch: bool,
    #[arg(skip)]
    pub call: Call,
    /// Where searches report under `--watch`.
    #[arg(skip)]
    pub recorder: Option<Recorder>,
}

fn seconds(text: &str) -> std::result::Result<Duration, &'static str> {
    let number = text.parse().ok().filter(|seconds| *seconds > 0.0 && *seconds < 1e9);
    number.map(Duration::from_secs_f64).ok_or("give a number of seconds above 0")
}

/// The checked settings of one call.
#[derive(Clone)]
pub struct Session {
    /// Within [`Session::drafting`], `out` is the draft folder.
    pub flags: Common,
    pub control: Control,
    pub heuristics: Heuristics,
    /// The folder that the user named.
    home: Option<PathBuf>,
    /// Whether it is a job of a batch, which prints nothing.
    is_job: bool,
    held: Arc<Mutex<Held>>,
}

/// Output that waits until the files are in place and the live view is closed.
#[derive(Default)]
struct Held {
    captured: Captured,
    /// For standard output, and for standard error.
    ending: Vec<u8>,
    notes: String,
}

/// What a command would have printed, with and without `--json`.
#[derive(Default)]
pub struct Captured {
    pub text: String,
    pub result: serde_json::Value,
}

impl Common {
    /// Starts the clock.
    fn control(&self, interrupt: Arc<AtomicBool>) -> Control {
        // The limit bounds the whole process, so the search leaves a little time for showing its result.
        let ending = |limit: Duration| Instant::now() + limit - (limit / 20).min(Duration::from_millis(100));
        Control { seed: self.seed, deadline: self.time_limit.map(ending), interrupt }
    }

    /// Has this job's search shown in the live view of its `batch`, if there is one.
    pub fn share_view(&mut self, batch: &Self, job: &str) {
        self.recorder = batch.recorder.as_ref().map(|recorder| recorder.of(job));
    }

    pub fn load_heuristics(&self) -> Result<Heuristics> {
        self.heuristics.as_deref().map_or_else(|| Ok(Heuristics::default()), Heuristics::from_folder)
    }
}

impl Session {
    fn new(flags: Common, control: Control, heuristics: Heuristics, is_job: bool) -> Self {
        Self { home: flags.out.clone(), flags, control, heuristics, is_job, held: Arc::default() }
    }

    /// Runs the `command` of this `name` under these flags, on a thread pool of its own, and prints its result.
    pub fn run<T: Send>(
        name: &str,
        mut flags: Common,
        interrupt: Arc<AtomicBool>,
        command: impl FnOnce(&Self) -> Result<T> + Send,
    ) -> Result<T> {
        let (control, heuristics) = (flags.control(interrupt), flags.load_heuristics()?);
        let pool = Pool::take(flags.threads)?;
        let view = flags.watch.then(|| Audience::gather(format!("abduce {name}"), control.clone()));
        let (is_quiet, audience) = (
            flags.quiet,
            view.transpose()?.map(|(audience, recorder)| {
                (flags.recorder, flags.quiet) = (Some(recorder), true);
                audience
            }),
        );
        let session = Self::new(flags, control, heuristics, false);
        let outcome = pool.run(|| command(&session));
        let Held { ending, notes, .. } = std::mem::take(&mut *session.held());
        drop(session);
        let watched = audience.map_or(Ok(()), |audience| audience.close(outcome.is_err()));
        let printed = print(|out| out.write_all(&ending))
            .or_else(|error| if is_closed_pipe(&error) { Ok(()) } else { Err(error) });
        if !is_quiet {
            write!(io::stderr(), "{}", printable(&notes)).ok();
        }
        outcome.and_then(|value| printed.and(watched).map(|()| value))
    }

    /// The session of a job in a batch. It shows no progress, and keeps what it would print.
    pub fn capturing(flags: Common, heuristics: Heuristics, interrupt: Arc<AtomicBool>) -> Self {
        let control = flags.control(interrupt);
        Self::new(Common { json: false, quiet: true, ..flags }, control, heuristics, true)
    }

    pub fn take_captured(&self) -> Captured {
        std::mem::take(&mut self.held().captured)
    }

    fn held(&self) -> MutexGuard<'_, Held> {
        self.held.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Runs the `command` of this `name` with `--out` turned to a draft folder, and then puts all its files in place, or
    /// none if one could not be written. `files` are those that it is known to write.
    pub fn drafting<T>(&self, name: &str, files: &[&str], command: impl FnOnce(&Self) -> Result<T>) -> Result<T> {
        let Some(out) = &self.home else { return command(self) };
        let folder = Folder::check(out, name, files, &self.flags.call)?;
        let draft = folder.draft()?;
        let mut drafter = self.clone();
        drafter.flags.out = Some(draft.path.clone());
        let is_interrupted = || self.control.interrupt.load(Ordering::Relaxed);
        let outcome = match command(&drafter) {
            Err(error @ Error::Write { .. }) => Err(error),
            // Nobody may read a job's error, so its last result must not pass for this one.
            Err(error) if self.is_job && !is_interrupted() => folder.retire().and(Err(error)),
            outcome => {
                let kept = folder.publish(&draft, is_interrupted());
                kept.map(|kept| self.note_move(kept.as_deref())).and(outcome)
            }
        };
        outcome.map_err(|error| folder.renamed(error, &draft))
    }

    /// Like [`Session::drafting`], for a command that writes in `--out` as it goes, and itself looks after the file `own`.
    pub fn in_place<T>(&self, name: &str, files: &[&str], own: &str, command: impl FnOnce() -> Result<T>) -> Result<T> {
        let Some(out) = &self.home else { return command() };
        let folder = Folder::check(out, name, files, &self.flags.call)?;
        self.note_move(folder.make_way(files)?.as_deref());
        match command() {
            Err(refusal @ (Error::Input { .. } | Error::Usage(_))) => Err(refusal),
            outcome => {
                let recorded = folder.record(out, files.iter().copied().chain([own]), false);
                outcome.and_then(|value| recorded.map(|()| value))
            }
        }
    }

    fn note_move(&self, kept: Option<&Path>) {
        self.held().notes.extend(kept.map(|to| format!("The earlier results are now in {}.\n", to.display())));
    }

    /// Where a search keeps its checkpoint: in the folder that the user named, and not in the draft.
    pub fn checkpoint(&self) -> Option<PathBuf> {
        self.home.as_ref().map(|out| out.join(CHECKPOINT))
    }

    /// Prints text for people now, unless `--json` has claimed standard output.
    pub fn say(&self, text: &str) -> Result<()> {
        if self.is_job || self.flags.watch {
            self.hold(text);
        } else if !self.flags.json {
            print(|out| writeln!(out, "{}", printable(text.trim_end())))?;
        }
        Ok(())
    }

    fn hold(&self, text: &str) {
        let line = printable(text.trim_end()) + "\n";
        if self.is_job {
            self.held().captured.text += &line;
        } else if !self.flags.json {
            self.held().ending.extend(line.bytes());
        }
    }

    /// Prints the result as JSON or as text, once the command has ended.
    pub fn show(&self, result: &impl Serialize, text: impl FnOnce() -> String) -> Result<()> {
        if self.is_job {
            self.held().captured.result = serde_json::to_value(result).unwrap_or_default();
        }
        if self.flags.json {
            let ending = &mut self.held().ending;
            serde_json::to_writer(&mut *ending, result).map_err(|cause| unprinted(cause.into()))?;
            ending.push(b'\n');
        } else {
            self.hold(&text());
        }
        Ok(())
    }

    /// Ends a command: prints the result as JSON or as text, and under `--out` saves it as `result.json`.
    pub fn finish(&self, result: &impl Serialize, text: impl FnOnce() -> String) -> Result<()> {
        // A full disk must not cost the user the printed copy.
        let saved = self.flags.out.iter().try_for_each(|out| store::write_json(&out.join(RESULT), result));
        saved.and(self.show(result, text))
    }
}

/// Writes to standard output.
pub fn print(fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    fill(&mut out).and_then(|()| out.flush()).map_err(unprinted)
}

pub fn unprinted(source: io::Error) -> Error {
    Error::Write { path: "standard output".into(), source }
}
