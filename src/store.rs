//! Writing results so that no reader ever sees half a file, and reading saved ones back by format and version.

use std::cell::Cell;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};
use std::path::Path;

use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3;

use crate::{Error, Result};

/// The largest saved result that is read.
const MOST_BYTES: u64 = 1 << 30;

thread_local! {
    static WAITS_FOR_DISK: Cell<bool> = const { Cell::new(true) };
}

/// Does `work`, whose writes on this thread do not wait for the disk. A killed process still leaves no half-written
/// file, but a power cut may, so the caller must check the files before it trusts them again.
pub fn unsynced<T>(work: impl FnOnce() -> T) -> T {
    let before = WAITS_FOR_DISK.replace(false);
    let result = work();
    WAITS_FOR_DISK.set(before);
    result
}

/// Writes `path` whole or not at all, and makes its folder if need be.
pub fn write(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let attempt = || {
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        fs::create_dir_all(folder)?;
        // Made by `File::create_new`, so that it gets the user's usual permissions.
        let mut draft = tempfile::Builder::new().prefix(".abduce-").make_in(folder, |path| File::create_new(path))?;
        let mut writer = BufWriter::with_capacity(1 << 16, draft.as_file_mut());
        fill(&mut writer)?;
        let file = writer.into_inner()?;
        if WAITS_FOR_DISK.get() {
            file.sync_all()?;
        }
        draft.persist(path)?;
        Ok(())
    };
    attempt().map_err(|source| Error::Write { path: path.to_owned(), source })
}

/// [`write`], for a `fill` that may also fail for other reasons than the file's. That too leaves no file.
pub fn write_with<T>(path: &Path, fill: impl FnOnce(&mut dyn Write) -> Result<T>) -> Result<T> {
    let mut outcome = None;
    let written = write(path, |file| {
        outcome.insert(fill(file)).as_ref().map(drop).map_err(|_| io::ErrorKind::InvalidInput.into())
    });
    match (outcome, written) {
        (Some(Err(error)), _) | (_, Err(error)) => Err(error),
        (outcome, Ok(())) => outcome.expect("a file that was written was filled"),
    }
}

fn is_packed(path: &Path) -> bool {
    path.extension().is_some_and(|end| end == "gz")
}

/// Writes `value` as indented JSON, or if the name ends in `.gz`, as JSON with no spaces, compressed.
pub fn write_json(path: &Path, value: &impl Serialize) -> Result<()> {
    write(path, |out| {
        if is_packed(path) {
            let mut packer = GzEncoder::new(out, Compression::fast());
            packer.write_all(&serde_json::to_vec(value)?)?;
            return packer.try_finish();
        }
        serde_json::to_writer_pretty(&mut *out, value)?;
        writeln!(out)
    })
}

/// A hash of the file's content. `None` if it is no plain file that can be read, or if `is_halted` first.
pub fn digest(path: &Path, is_halted: impl Fn() -> bool) -> Option<String> {
    let mut file = BufReader::with_capacity(1 << 16, path.is_file().then(|| File::open(path))?.ok()?);
    let mut hasher = Xxh3::new();
    while !is_halted() {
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

/// Something that users keep on disk. Its JSON object carries `format` and `version` beside its own fields.
pub trait Stored: Serialize + DeserializeOwned {
    /// The value of the `format` field.
    const FORMAT: &'static str;
    /// The version that this release writes.
    const VERSION: u32;

    /// Writes it to `path`.
    fn save(&self, path: &Path) -> Result<()> {
        write_json(path, &stamped(self))
    }

    /// What [`Stored::save`] would write, on one line.
    fn to_json(&self) -> String {
        serde_json::to_string(&stamped(self)).expect("its keys are text")
    }
}

fn stamped<T: Stored>(content: &T) -> impl Serialize {
    #[derive(Serialize)]
    struct Stamped<'a, T> {
        format: &'static str,
        version: u32,
        #[serde(flatten)]
        content: &'a T,
    }
    Stamped { format: T::FORMAT, version: T::VERSION, content }
}

/// A saved file whose format is known, and whose content is not yet parsed.
pub struct Saved {
    place: String,
    stamp: Stamp,
    bytes: Vec<u8>,
}

#[derive(Deserialize)]
struct Stamp {
    format: String,
    version: u32,
}

impl Saved {
    /// Reads the file. Fails if it is not one that abduce saved.
    pub fn open(path: &Path) -> Result<Self> {
        let place = path.display().to_string();
        let mut bytes = Vec::new();
        File::open(path)
            .map(|file| if is_packed(path) { Box::new(GzDecoder::new(file)) as Box<dyn Read> } else { Box::new(file) })
            .and_then(|file| file.take(MOST_BYTES + 1).read_to_end(&mut bytes))
            .map_err(|cause| Error::input(&place, format!("{cause}; give a file that a run saved with --out")))?;
        if bytes.len() as u64 > MOST_BYTES {
            return Err(Error::input(place, "larger than the limit of 1 GiB for a saved result"));
        }
        Self::from_bytes(place, bytes)
    }

    /// The same for the content of a file that is called `place`.
    pub fn from_bytes(place: String, bytes: Vec<u8>) -> Result<Self> {
        let stamp = serde_json::from_slice(&bytes)
            .map_err(|cause| Error::input(&place, format!("not a file that abduce saved with --out ({cause})")))?;
        Ok(Self { place, stamp, bytes })
    }

    /// Whether the file holds a `T`.
    pub fn holds<T: Stored>(&self) -> bool {
        self.stamp.format == T::FORMAT
    }

    /// The content. Fails if it is of another format, of a later version, or damaged.
    pub fn parse<T: Stored>(&self) -> Result<T> {
        let Stamp { format, version } = &self.stamp;
        let content = if !self.holds::<T>() {
            Err(format!("its format is `{format}`, where `{}` is needed", T::FORMAT))
        } else if *version > T::VERSION {
            Err(format!("its version is {version} and this release reads up to {}; upgrade abduce", T::VERSION))
        } else {
            serde_json::from_slice(&self.bytes).map_err(|cause| format!("damaged: {cause}"))
        };
        content.map_err(|cause| Error::input(&self.place, cause))
    }
}
