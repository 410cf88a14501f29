//! The record of a finished job: what it read and what it wrote. It is written last, so a job that was killed has none.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3;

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
    /// The name and the size of each file that it wrote.
    files: BTreeMap<String, u64>,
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

    /// Whether the job's files are all still there.
    pub fn is_intact(&self, folder: &Path) -> bool {
        let present = listing(folder);
        self.files.iter().all(|(name, size)| present.get(name).is_some_and(|file| file.0 == *size))
    }

    /// Records a finished job. Its files are those that are not as they were `before`.
    pub fn issue(folder: &Path, fingerprint: String, found: &str, before: &Listing) -> Result<()> {
        let written = listing(folder).into_iter().filter(|(name, file)| before.get(name) != Some(file));
        let files = written.map(|(name, (size, _))| (name, size)).collect();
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
    let files = |path: &PathBuf| match path.is_dir() {
        true => listing(path).into_keys().map(|name| path.join(name)).collect(),
        false => Table::files(path),
    };
    job.inputs.iter().flat_map(files).collect()
}

/// `None` if an input is no plain file that can be read, or the batch was halted.
pub fn fingerprint(job: &Job, halt: &AtomicBool) -> Option<String> {
    let mut hasher = Xxh3::new();
    let settings = (env!("CARGO_PKG_VERSION"), &job.settings, job.flags.seed, job.rules.fingerprint);
    hasher.update(&serde_json::to_vec(&settings).ok()?);
    let mut buffer = vec![0; 1 << 16];
    for path in input_files(job) {
        hasher.update(&fs::metadata(&path).ok().filter(fs::Metadata::is_file)?.len().to_le_bytes());
        let mut file = File::open(path).ok()?;
        loop {
            match file.read(&mut buffer) {
                Ok(0) => break,
                Ok(count) if !halt.load(Ordering::Relaxed) => hasher.update(&buffer[..count]),
                Err(cause) if cause.kind() == io::ErrorKind::Interrupted => {}
                _ => return None,
            }
        }
    }
    Some(format!("{:032x}", hasher.digest128()))
}
