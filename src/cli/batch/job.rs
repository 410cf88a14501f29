//! One job: running it, and what came of it.

use std::ffi::OsString;
use std::panic::{self, AssertUnwindSafe};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::receipt::{self, Receipt};
use crate::cli::folder::Call;
use crate::cli::session::{Captured, Common};
use crate::cli::{Command, Session};
use crate::heuristics::Heuristics;
use crate::text::counted;
use crate::{Result, store};

/// What the job would have printed.
const TEXT_FILE: &str = "report.txt";

/// The rules that a job runs under, and their fingerprint.
pub struct Rules {
    heuristics: Heuristics,
    pub fingerprint: u128,
}

impl Rules {
    pub fn new(heuristics: Heuristics) -> Arc<Self> {
        let texts = crate::wire::encode(&Vec::from_iter(heuristics.texts()));
        Arc::new(Self { fingerprint: xxhash_rust::xxh3::xxh3_128(&texts), heuristics })
    }
}

pub struct Job {
    pub name: String,
    /// Its command, and then each `key=value` that bears on its result, as the file gives them.
    pub settings: Vec<String>,
    /// Its command line, and what that was read as.
    pub line: Vec<OsString>,
    pub command: Command,
    pub flags: Common,
    pub rules: Arc<Rules>,
    /// The files and folders that it reads.
    pub inputs: Vec<PathBuf>,
    /// The places of the earlier jobs that write some of them.
    pub needs: Vec<usize>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    #[default]
    NotRun,
    Done,
    /// Its last result stands.
    Skipped,
    Failed,
    /// The batch was halted while it ran. Its folder holds its best result so far.
    Stopped,
}

impl Status {
    pub fn word(self) -> &'static str {
        match self {
            Self::NotRun => "not-run",
            Self::Done => "done",
            Self::Skipped => "skipped",
            Self::Failed => "failed",
            Self::Stopped => "stopped",
        }
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Outcome {
    pub status: Status,
    pub seconds: f64,
    /// Its result in a few words.
    pub found: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    /// Its whole result, as JSON and as text, if it has no folder to keep it in.
    #[serde(skip_serializing_if = "Value::is_null")]
    pub result: Value,
    #[serde(skip)]
    pub text: String,
}

impl Outcome {
    pub fn failed(cause: impl ToString) -> Self {
        Self { status: Status::Failed, error: Some(cause.to_string()), ..Self::default() }
    }
}

impl Job {
    /// Does what a rule asks. `None` says that a job which was compared has changed.
    pub fn perform(&self, action: &str, halt: &Arc<AtomicBool>) -> Option<Outcome> {
        if action == "compare" { self.compare(halt) } else { Some(self.run(halt)) }
    }

    /// The outcome of its last run, if that still stands.
    fn compare(&self, halt: &AtomicBool) -> Option<Outcome> {
        let folder = self.flags.out.as_deref()?;
        let receipt = Receipt::open(folder).filter(|receipt| receipt.is_intact(folder, halt))?;
        let is_unchanged = receipt.fingerprint == receipt::fingerprint(self, halt)?;
        is_unchanged.then(|| Outcome { status: Status::Skipped, found: receipt.found, ..Outcome::default() })
    }

    /// Runs it on the present thread pool. Whatever goes wrong is its own failure, and no other job's.
    fn run(&self, halt: &Arc<AtomicBool>) -> Outcome {
        let start = Instant::now();
        // Small jobs would spend most of their time waiting for the disk, and the receipt vouches for their files.
        let outcome = match store::unsynced(|| panic::catch_unwind(AssertUnwindSafe(|| self.attempt(halt)))) {
            Ok(Ok(outcome)) => outcome,
            Ok(Err(_)) if halt.load(Ordering::Relaxed) => Outcome { status: Status::Stopped, ..Outcome::default() },
            Ok(Err(error)) => Outcome::failed(error),
            Err(_) => Outcome::failed("abduce met a fault of its own; please report it, with this job's table"),
        };
        Outcome { seconds: start.elapsed().as_secs_f64(), ..outcome }
    }

    fn attempt(&self, halt: &Arc<AtomicBool>) -> Result<Outcome> {
        let folder = self.flags.out.as_deref();
        let fingerprint = folder.and_then(|_| receipt::fingerprint(self, halt));
        folder.into_iter().try_for_each(receipt::prepare)?;
        // An exploration may go on from the run in its own folder.
        let inputs = if matches!(self.command, Command::Explore(_)) { Vec::new() } else { self.inputs.clone() };
        let flags = Common { call: Call::new(Some((&self.settings, self.flags.seed)), inputs), ..self.flags.clone() };
        let session = Session::capturing(flags, self.rules.heuristics.clone(), halt.clone());
        let files = [self.command.files(), vec![TEXT_FILE]].concat();
        let outcome = session.drafting(self.command.name(), &files, |session| {
            self.command.run(session)?;
            let status = if halt.load(Ordering::Relaxed) { Status::Stopped } else { Status::Done };
            let Captured { text, result } = session.take_captured();
            let outcome = Outcome { status, found: found(&result), ..Outcome::default() };
            let Some(draft) = &session.flags.out else { return Ok(Outcome { result, text, ..outcome }) };
            store::write(&draft.join(TEXT_FILE), |out| out.write_all(text.as_bytes())).map(|()| outcome)
        });
        match (folder, fingerprint, &outcome) {
            (Some(folder), Some(fingerprint), Ok(Outcome { status: Status::Done, found, .. })) => {
                Receipt::issue(folder, fingerprint, found)?
            }
            _ => folder.into_iter().for_each(receipt::withdraw),
        }
        outcome
    }
}

/// "2 laws", "3 classes": what a result holds, by the fields that every command's JSON shares.
fn found(result: &Value) -> String {
    let count = |(field, noun): (&str, &str)| {
        let value = result.get(field)?;
        Some(counted(value.as_array().map(Vec::len).or(value.as_u64().map(|count| count as usize))?, noun))
    };
    let fields = [("laws", "law"), ("classes", "class"), ("concepts", "concept"), ("conjectures", "conjecture")];
    let counts: Vec<String> = fields.into_iter().filter_map(count).collect();
    if counts.is_empty() { count(("rows", "row")).unwrap_or_default() } else { counts.join(", ") }
}
