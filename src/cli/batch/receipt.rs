//! The record of a finished job: what it read and what it wrote. It is written last, so a job that was killed has none.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_128;

use super::job::Job;
use crate::Result;
use crate::cli::folder::{files_of, in_the_way, is_a, is_taken};
use crate::store::{self, Saved, Stored};
use crate::table::Table;

pub const FILE: &str = "receipt.json";

#[derive(Serialize, Deserialize)]
pub struct Receipt {
    /// Of the release, the job's settings and rules, and the content of its input.
    pub fingerprint: String,
    pub found: String,
    /// The name and the digest of each file that it wrote.
    files: BTreeMap<String, String>,
}

impl Stored for Receipt {
    const FORMAT: &'static str = "abduce-receipt";
    const VERSION: u32 = 1;
}

/// The files of a folder, in order of name.
fn listing(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut files = Vec::from_iter(paths.filter(|path| path.is_file()));
    files.sort();
    files
}

impl Receipt {
    /// The receipt in a job's folder, if there is one that this release can read.
    pub fn open(folder: &Path) -> Option<Self> {
        Saved::open(&folder.join(FILE)).and_then(|saved| saved.parse()).ok()
    }

    /// Whether the job's files are all as it left them.
    pub fn is_intact(&self, folder: &Path, halt: &AtomicBool) -> bool {
        self.files.iter().all(|(name, then)| digest(&folder.join(name), halt).as_ref() == Some(then))
    }

    /// Records a finished job, whose files are in place.
    pub fn issue(folder: &Path, fingerprint: String, found: &str) -> Result<()> {
        Self { fingerprint, found: found.to_owned(), files: files_of(folder) }.save(&folder.join(FILE))
    }
}

/// Fails if a file of the user's has the receipt's name. Removes any receipt that a killed job had half written.
pub fn prepare(folder: &Path) -> Result<()> {
    let is_draft =
        |path: &PathBuf| path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b".abduce-"));
    listing(folder).into_iter().filter(is_draft).try_for_each(fs::remove_file).ok();
    let file = folder.join(FILE);
    if is_taken(&file) && !is_a::<Receipt>(&file) { Err(in_the_way(&file)) } else { Ok(()) }
}

/// Removes the receipt, if the files that it is for have made way.
pub fn withdraw(folder: &Path) {
    if Receipt::open(folder).is_some_and(|receipt| receipt.files != files_of(folder)) {
        fs::remove_file(folder.join(FILE)).ok();
    }
}

/// The files that a job reads.
pub fn input_files(job: &Job) -> Vec<PathBuf> {
    let files = |path: &PathBuf| match Table::files(path) {
        // A folder of rules, or of an earlier job's results.
        none if none.is_empty() => listing(path),
        files => files,
    };
    job.inputs.iter().flat_map(files).collect()
}

/// `None` if an input has no digest.
pub fn fingerprint(job: &Job, halt: &AtomicBool) -> Option<String> {
    let inputs: Vec<String> = input_files(job).iter().map(|path| digest(path, halt)).collect::<Option<_>>()?;
    let all = (env!("CARGO_PKG_VERSION"), &job.settings, job.flags.seed, job.rules.fingerprint, inputs);
    Some(format!("{:032x}", xxh3_128(&serde_json::to_vec(&all).ok()?)))
}

fn digest(path: &Path, halt: &AtomicBool) -> Option<String> {
    store::digest(path, || halt.load(Ordering::Relaxed))
}
