//! The record of a finished job: what it read and what it wrote. It is written last, so a job that was killed has none.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{Xxh3, xxh3_128};

use super::job::Job;
use crate::store::{Saved, Stored};
use crate::table::Table;
use crate::{Error, Result};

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

/// The files of a folder, with their sizes and the times when they were written.
type Listing = BTreeMap<String, (u64, Option<SystemTime>)>;

fn listing(folder: &Path) -> Listing {
    let file = |entry: fs::DirEntry| {
        let about = entry.metadata().ok().filter(fs::Metadata::is_file)?;
        Some((entry.file_name().into_string().ok()?, (about.len(), about.modified().ok())))
    };
    fs::read_dir(folder).into_iter().flatten().flatten().filter_map(file).collect()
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

    /// Records a finished job, unless the batch is halted first. Its files are those that are not as they were `before`.
    pub fn issue(folder: &Path, fingerprint: String, found: &str, before: &Listing, halt: &AtomicBool) -> Result<()> {
        let written = listing(folder).into_iter().filter(|(name, file)| before.get(name) != Some(file));
        let files = written.map(|(name, _)| digest(&folder.join(&name), halt).map(|digest| (name, digest))).collect();
        let Some(files) = files else { return Ok(()) };
        Self { fingerprint, found: found.to_owned(), files }.save(&folder.join(FILE))
    }
}

/// Removes what an earlier run of a job wrote, so that no stale result stays beside a new one or a failure. Other
/// files stay, and it lists them.
pub fn clear(folder: &Path) -> Result<Listing> {
    let mut files = listing(folder);
    let receipt = files.contains_key(FILE).then(|| Receipt::open(folder)).flatten();
    let is_ours = |name: &str| {
        let is_listed = receipt.as_ref().is_some_and(|receipt| name == FILE || receipt.files.contains_key(name));
        is_listed || name == "result.json" || name.starts_with(".abduce-")
    };
    for (name, _) in files.extract_if(.., |name, _| is_ours(name)) {
        let path = folder.join(name);
        fs::remove_file(&path).map_err(|source| Error::Write { path, source })?;
    }
    Ok(files)
}

/// The files that a job reads.
pub fn input_files(job: &Job) -> Vec<PathBuf> {
    let files = |path: &PathBuf| match Table::files(path) {
        // A folder of rules, or of an earlier job's results.
        none if none.is_empty() => listing(path).into_keys().map(|name| path.join(name)).collect(),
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

/// A hash of the file's content. `None` if it is no plain file that can be read, or the batch was halted.
fn digest(path: &Path, halt: &AtomicBool) -> Option<String> {
    let mut file = BufReader::with_capacity(1 << 16, path.is_file().then(|| File::open(path))?.ok()?);
    let mut hasher = Xxh3::new();
    while !halt.load(Ordering::Relaxed) {
        let bytes = file.fill_buf().ok()?;
        let count = bytes.len();
        if count == 0 {
            return Some(format!("{:032x}", hasher.digest128()));
        }
        hasher.update(bytes);
        file.consume(count);
    }
    None
}
