//! The `--out` folder. It holds the files of one run, beside whatever the user keeps there.
//!
//! A command writes in a draft folder, and its files take the place of the last run's only when all are written. A
//! manifest says which files are that run's. They are deleted only if the same call has made them again, and otherwise
//! move to `earlier/`.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fmt::Debug;
use std::fs::{self, File, TryLockError};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::classes::Checkpoint;
use crate::store::{self, Saved, Stored};
use crate::{Error, Result};

/// What `--json` prints.
pub const RESULT: &str = "result.json";
/// The one file that is written in the folder itself while a search runs, since it must outlive a kill.
pub const CHECKPOINT: &str = "checkpoint.json";
const MANIFEST: &str = ".abduce.json";
const DRAFT: &str = ".abduce-draft";
const LOCK: &str = ".lock";
const EARLIER: &str = "earlier";

/// What tells one call of a command from another.
#[derive(Clone, Default)]
pub struct Call {
    /// A hash of the flags that bear on the result. A call that reads a stream has none, and is like no other.
    settings: Option<String>,
    /// The tables and models that it reads.
    inputs: Vec<PathBuf>,
}

impl Call {
    pub fn new(settings: Option<impl Debug>, inputs: Vec<PathBuf>) -> Self {
        Self { settings: settings.map(|all| format!("{:016x}", xxh3_64(format!("{all:?}").as_bytes()))), inputs }
    }
}

#[derive(Default, Serialize, Deserialize)]
struct Manifest {
    command: String,
    settings: Option<String>,
    interrupted: bool,
    /// The name and the digest of each file.
    files: BTreeMap<String, String>,
}

impl Stored for Manifest {
    const FORMAT: &'static str = "abduce-manifest";
    const VERSION: u32 = 1;
}

impl Manifest {
    fn of(folder: &Path) -> Self {
        let mut own: Self = Saved::open(&folder.join(MANIFEST)).and_then(|saved| saved.parse()).unwrap_or_default();
        // These belong to the folder and to no run, whatever an edited manifest says.
        own.files.retain(|name, _| ![MANIFEST, DRAFT, EARLIER].contains(&&**name));
        own
    }
}

/// The name and the digest of each file of the run that `folder` holds, as they were written.
pub fn files_of(folder: &Path) -> BTreeMap<String, String> {
    Manifest::of(folder).files
}

/// An `--out` folder in which a command's files will replace nothing of the user's.
pub struct Folder<'a> {
    path: &'a Path,
    command: &'a str,
    call: &'a Call,
}

/// Where a command writes. It goes when it is dropped, and so do the folders that were made for it if they are empty.
pub struct Draft {
    pub path: PathBuf,
    made: Vec<PathBuf>,
    _lock: File,
}

fn failed(path: &Path) -> impl FnOnce(io::Error) -> Error {
    move |source| Error::Write { path: path.to_owned(), source }
}

/// Whether anything has this name, even a broken link. An empty file, such as a shell's `>` makes, does not count.
pub fn is_taken(path: &Path) -> bool {
    path.symlink_metadata().is_ok_and(|about| !about.is_file() || about.len() > 0)
}

fn names_in(folder: &Path) -> impl Iterator<Item = OsString> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.file_name())
}

fn digest(path: &Path) -> Option<String> {
    store::digest(path, || false)
}

/// Whether the file opens as a `T` does, whatever has become of the rest.
pub fn is_a<T: Stored>(path: &Path) -> bool {
    let mut start = String::new();
    path.is_file()
        && File::open(path).and_then(|file| file.take(80).read_to_string(&mut start)).is_ok()
        && start.contains(T::FORMAT)
}

/// The refusal to replace a file of the user's.
pub fn in_the_way(file: &Path) -> Error {
    let cause =
        format!("would be replaced, and {MANIFEST} beside it lists it as no run's; move it, or choose another --out");
    Error::input(file.display(), cause)
}

impl<'a> Folder<'a> {
    /// Changes nothing. Fails if one of the `names` that the command writes is a file of the user's, or if an input would
    /// have to make way.
    pub fn check(path: &'a Path, command: &'a str, names: &[&str], call: &'a Call) -> Result<Self> {
        if let Some(file) = path.ancestors().find(|path| path.exists()).filter(|path| !path.is_dir()) {
            return Err(failed(file)(io::Error::other("it is a file, and --out needs a folder")));
        }
        let last = Manifest::of(path);
        let is_same = |a: &Path, b: &Path| a.canonicalize().is_ok_and(|a| b.canonicalize().is_ok_and(|b| a == b));
        for input in &call.inputs {
            let mut touched = names.iter().copied().chain(last.files.keys().map(String::as_str));
            if is_same(input, path) && !last.files.is_empty() || touched.any(|name| is_same(input, &path.join(name))) {
                let other = path.join(command);
                let cause =
                    format!("is read by this run, whose results would replace it; try --out {}", other.display());
                return Err(Error::input(input.display(), cause));
            }
        }
        // A power cut may have emptied the manifest. What it listed is then moved aside, and need not be refused.
        let is_lost = last.files.is_empty() && path.join(MANIFEST).exists();
        let is_foreign = |name: &&str| match *name {
            CHECKPOINT => !is_a::<Checkpoint>(&path.join(name)),
            name => !is_lost && !last.files.contains_key(name),
        };
        if let Some(file) =
            names.iter().copied().filter(is_foreign).map(|name| path.join(name)).find(|file| is_taken(file))
        {
            return Err(in_the_way(&file));
        }
        let needed = [DRAFT].into_iter().chain((!last.files.is_empty()).then_some(EARLIER));
        if let Some(file) = needed.map(|name| path.join(name)).find(|file| file.is_file()) {
            return Err(Error::input(
                file.display(),
                "abduce needs this name for a folder; move the file, or choose another --out",
            ));
        }
        Ok(Self { path, command, call })
    }

    /// Makes an empty draft. Fails if the folder cannot be written, or another run is writing there.
    pub fn draft(&self) -> Result<Draft> {
        let made = self.path.ancestors().take_while(|folder| !is_taken(folder)).map(Path::to_owned).collect();
        let path = self.path.join(DRAFT);
        if path.is_symlink() {
            fs::remove_file(&path).map_err(failed(&path))?;
        }
        let lock = fs::create_dir_all(&path)
            .and_then(|()| File::options().append(true).create(true).open(path.join(LOCK)))
            .map_err(failed(self.path))?;
        // A file system that has no locks is no reason to refuse.
        if let Err(TryLockError::WouldBlock) = lock.try_lock() {
            let cause = "another run of abduce is writing there; wait for it, or choose another --out";
            return Err(failed(self.path)(io::Error::other(cause)));
        }
        // What a killed run left.
        for file in names_in(&path).filter(|name| name != LOCK).map(|name| path.join(name)) {
            fs::remove_file(&file).or_else(|_| fs::remove_dir_all(&file)).map_err(failed(&file))?;
        }
        Ok(Draft { path, made, _lock: lock })
    }

    /// Moves the draft's files into the folder, and returns where earlier ones went, if any did. At every moment the
    /// folder holds files of one run only, and it holds `result.json` only once it holds all the rest.
    pub fn publish(&self, draft: &Draft, interrupted: bool) -> Result<Option<PathBuf>> {
        let mut names = Vec::from_iter(names_in(&draft.path).filter(|name| name != LOCK));
        if names.is_empty() {
            return Ok(None);
        }
        names.sort_by_key(|name| name == RESULT);
        self.record(&draft.path, names.iter().filter_map(|name| name.to_str()), interrupted)?;
        let last = Manifest::of(self.path);
        let is_again =
            last.settings.is_some() && last.settings == self.call.settings && (last.interrupted || !interrupted);
        let kept = self.set_aside(&last, is_again, &names)?;
        for file in self.present(&last).into_iter().map(|name| self.path.join(name)) {
            fs::remove_file(&file).map_err(failed(&file))?;
        }
        for name in [MANIFEST.into()].into_iter().chain(names) {
            let file = self.path.join(&name);
            fs::rename(draft.path.join(name), &file).map_err(failed(&file))?;
        }
        Ok(kept)
    }

    /// For a command that writes in the folder itself: moves away the last run's files, unless it may replace them,
    /// and whatever else has one of the `names` that it writes.
    pub fn make_way(&self, names: &[&str]) -> Result<Option<PathBuf>> {
        self.set_aside(&Manifest::of(self.path), true, &Vec::from_iter(names.iter().map(OsString::from)))
    }

    /// Moves away the last run's files, which no longer answer the call.
    pub fn retire(&self) -> Result<Option<PathBuf>> {
        self.set_aside(&Manifest::of(self.path), false, &[])
    }

    /// Writes the manifest of these files of `folder`, if it holds any of them.
    pub fn record<'n>(&self, folder: &Path, names: impl Iterator<Item = &'n str>, interrupted: bool) -> Result<()> {
        let files = BTreeMap::from_iter(names.filter_map(|name| Some((name.to_owned(), digest(&folder.join(name))?))));
        if files.is_empty() {
            return Ok(());
        }
        Manifest { command: self.command.to_owned(), settings: self.call.settings.clone(), interrupted, files }
            .save(&folder.join(MANIFEST))
    }

    /// The files of that run that are still here, its result first.
    fn present(&self, run: &Manifest) -> Vec<String> {
        let names = names_in(self.path).filter_map(|name| name.into_string().ok());
        let mut names = Vec::from_iter(names.filter(|name| run.files.contains_key(name)));
        names.sort_by_key(|name| name != RESULT);
        names
    }

    /// Moves to a new folder under `earlier/` the `last` run, unless it is being done again and none of its files has
    /// been changed, and whatever else has one of the `wanted` names.
    fn set_aside(&self, last: &Manifest, is_again: bool, wanted: &[OsString]) -> Result<Option<PathBuf>> {
        let present = self.present(last);
        let is_intact = |name: &String| {
            let file = self.path.join(name);
            !is_taken(&file) || digest(&file).as_ref() == last.files.get(name)
        };
        let is_strange =
            |name: &&OsString| is_taken(&self.path.join(name)) && present.iter().all(|own| **name != **own);
        let mut moved = Vec::from_iter(wanted.iter().filter(is_strange).cloned());
        if !(present.is_empty() || is_again && last.command == self.command && present.iter().all(is_intact)) {
            moved.extend(present.into_iter().chain([MANIFEST.to_owned()]).map(OsString::from));
        }
        if self.command != "cluster" && is_a::<Checkpoint>(&self.path.join(CHECKPOINT)) {
            moved.push(CHECKPOINT.into());
        }
        if moved.is_empty() {
            return Ok(None);
        }
        let earlier = self.path.join(EARLIER);
        let numbers = names_in(&earlier).filter_map(|name| name.to_str()?.split('-').next()?.parse::<u32>().ok());
        let command = Some(&*last.command).filter(|word| !word.is_empty() && word.chars().all(char::is_alphabetic));
        let to = earlier.join(format!("{}-{}", numbers.max().map_or(0, u64::from) + 1, command.unwrap_or("files")));
        fs::create_dir_all(&earlier).and_then(|()| fs::create_dir(&to)).map_err(failed(&earlier))?;
        moved.iter().try_for_each(|name| fs::rename(self.path.join(name), to.join(name))).map_err(failed(&to))?;
        Ok(Some(to))
    }

    /// The error, with a file of the draft called by the name that the user expects.
    pub fn renamed(&self, error: Error, draft: &Draft) -> Error {
        match error {
            Error::Write { path, source } => Error::Write {
                path: path.strip_prefix(&draft.path).map(|name| self.path.join(name)).unwrap_or(path),
                source,
            },
            other => other,
        }
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        fs::remove_dir_all(&self.path).ok();
        self.made.iter().try_for_each(fs::remove_dir).ok();
    }
}
