//! The one error type. Every message names the place, the cause and, where there is one, the remedy.

use std::io;
use std::path::PathBuf;

/// The result of anything here that can fail.
pub type Result<T> = std::result::Result<T, Error>;

/// Why a run could not start, or could not save its result. "No law" and "one class" are results, not errors.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A table, a rule file or a saved result cannot be used.
    #[error("{place}: {cause}")]
    Input {
        /// The file, with the row, line or column where that is known.
        place: String,
        /// What is wrong, and what to do about it.
        cause: String,
    },
    /// The settings contradict each other or the table.
    #[error("{0}")]
    Usage(String),
    /// A result could not be written.
    #[error("cannot write {}: {source}{}", path.display(), remedy(source))]
    Write {
        /// The file or folder.
        path: PathBuf,
        /// The system's reason.
        source: io::Error,
    },
}

fn remedy(cause: &io::Error) -> &'static str {
    use io::ErrorKind::{FileTooLarge, PermissionDenied, QuotaExceeded, ReadOnlyFilesystem, StorageFull};
    match cause.kind() {
        StorageFull | QuotaExceeded => "; free some space, or write to another disk",
        FileTooLarge => "; raise the limit on a file's size (ulimit -f), or write to another disk",
        PermissionDenied | ReadOnlyFilesystem => "; choose a place that you may write to",
        _ => "",
    }
}

impl Error {
    /// An [`Error::Input`].
    pub fn input(place: impl ToString, cause: impl ToString) -> Self {
        Self::Input { place: place.to_string(), cause: cause.to_string() }
    }
}
