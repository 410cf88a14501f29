//! The flags that every command takes, and what they become.

use std::io::{self, BufWriter, Write};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use serde::Serialize;

use crate::agenda::Control;
use crate::heuristics::Heuristics;
use crate::text::printable;
use crate::{Error, Result, store};

const MOST_THREADS: usize = 1024;

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Every command")]
pub struct Common {
    /// Print one JSON object, and nothing else, on standard output
    #[arg(long, global = true)]
    pub json: bool,
    /// Write the run's files in this folder
    #[arg(long, global = true, value_name = "DIR")]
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
    #[arg(long, global = true, value_name = "DIR")]
    pub heuristics: Option<PathBuf>,
    /// Show no progress
    #[arg(long, short, global = true)]
    pub quiet: bool,
}

fn seconds(text: &str) -> std::result::Result<Duration, &'static str> {
    let number = text.parse().ok().filter(|seconds| *seconds > 0.0 && *seconds < 1e9);
    number.map(Duration::from_secs_f64).ok_or("give a number of seconds above 0")
}

/// The checked settings of one call.
pub struct Session {
    pub flags: Common,
    pub control: Control,
    pub heuristics: Heuristics,
    /// Stands in for standard output, in a job of a batch.
    captured: Option<Mutex<Captured>>,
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

    pub fn load_heuristics(&self) -> Result<Heuristics> {
        self.heuristics.as_deref().map_or_else(|| Ok(Heuristics::default()), Heuristics::from_folder)
    }
}

impl Session {
    /// Runs `command` under these flags, on a thread pool of its own.
    pub fn run<T: Send>(
        flags: Common,
        interrupt: Arc<AtomicBool>,
        command: impl FnOnce(&Self) -> Result<T> + Send,
    ) -> Result<T> {
        let (control, heuristics) = (flags.control(interrupt), flags.load_heuristics()?);
        let threads = flags.threads.map_or(0, NonZeroUsize::get);
        if threads > MOST_THREADS {
            return Err(Error::Usage(format!("--threads {threads} is past the limit of {MOST_THREADS}")));
        }
        // Better to say so now than after a long search.
        let nearest = flags.out.iter().flat_map(|out| out.ancestors()).find(|path| path.exists());
        if let Some(file) = nearest.filter(|path| !path.is_dir()) {
            let source = io::Error::new(io::ErrorKind::NotADirectory, "it is a file, and --out needs a folder");
            return Err(Error::Write { path: file.to_owned(), source });
        }
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(8 << 20).build();
        let pool = pool.map_err(|cause| Error::Usage(format!("cannot start the threads: {cause}; lower --threads")))?;
        pool.install(|| command(&Self { flags, control, heuristics, captured: None }))
    }

    /// The session of a job in a batch. It shows no progress, and keeps what it would print.
    pub fn capturing(flags: Common, heuristics: Heuristics, interrupt: Arc<AtomicBool>) -> Self {
        let (control, flags) = (flags.control(interrupt), Common { json: false, quiet: true, ..flags });
        Self { flags, control, heuristics, captured: Some(Mutex::default()) }
    }

    pub fn into_captured(self) -> Captured {
        self.captured.unwrap_or_default().into_inner().unwrap_or_else(PoisonError::into_inner)
    }

    /// Changes what has been captured, and says whether this session captures.
    fn capture(&self, change: impl FnOnce(&mut Captured)) -> bool {
        self.captured.as_ref().map(|kept| change(&mut kept.lock().unwrap_or_else(PoisonError::into_inner))).is_some()
    }

    /// Prints text for people, unless `--json` has claimed standard output.
    pub fn say(&self, text: &str) -> Result<()> {
        let line = || printable(text.trim_end()) + "\n";
        let is_taken = self.flags.json || self.capture(|kept| kept.text += &line());
        if is_taken { Ok(()) } else { print(|out| out.write_all(line().as_bytes())) }
    }

    /// Prints the result as JSON or as text.
    pub fn show(&self, result: &impl Serialize, text: impl FnOnce() -> String) -> Result<()> {
        self.capture(|kept| kept.result = serde_json::to_value(result).unwrap_or_default());
        if self.flags.json {
            print(|out| serde_json::to_writer(&mut *out, result).map_err(io::Error::from).and_then(|()| writeln!(out)))
        } else {
            self.say(&text())
        }
    }

    /// Ends a command: prints the result as JSON or as text, and under `--out` saves it as `result.json`.
    pub fn finish(&self, result: &impl Serialize, text: impl FnOnce() -> String) -> Result<()> {
        // Neither a full disk nor a closed pipe may cost the user the other copy.
        let saved = self.flags.out.iter().try_for_each(|out| store::write_json(&out.join("result.json"), result));
        saved.and(self.show(result, text))
    }
}

/// Writes to standard output.
pub fn print(fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    fill(&mut out).and_then(|()| out.flush()).map_err(|source| Error::Write { path: "standard output".into(), source })
}
