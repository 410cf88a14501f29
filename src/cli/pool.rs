//! The threads of one call. A host makes many calls, and starting threads would cost more than a small one.

use std::num::NonZeroUsize;
use std::process;
use std::sync::Mutex;

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::{Error, Result};

const MOST_THREADS: usize = 1024;
const MOST_IDLE: usize = 2;

/// The pools that no call is using, each with its process and the threads that were asked for. Nothing waits for
/// this lock, since a fork may copy it locked.
static IDLE: Mutex<Vec<((u32, usize), ThreadPool)>> = Mutex::new(Vec::new());

/// Threads that no other call is using.
pub struct Pool {
    key: (u32, usize),
    threads: ThreadPool,
}

impl Pool {
    /// So many threads, or one for each core.
    pub fn take(threads: Option<NonZeroUsize>) -> Result<Self> {
        let key @ (_, count) = (process::id(), threads.map_or(0, NonZeroUsize::get));
        if count > MOST_THREADS {
            return Err(Error::Usage(format!("--threads {count} is past the limit of {MOST_THREADS}")));
        }
        let idle = IDLE.try_lock().ok().and_then(|mut idle| {
            // A fork copies a pool and not its threads.
            idle.extract_if(.., |own| own.0.0 != key.0).for_each(std::mem::forget);
            idle.extract_if(.., |own| own.0 == key).next()
        });
        let start = || ThreadPoolBuilder::new().num_threads(count).stack_size(8 << 20).build();
        let threads = idle.map_or_else(start, |own| Ok(own.1));
        let threads =
            threads.map_err(|cause| Error::Usage(format!("cannot start the threads: {cause}; lower --threads")))?;
        Ok(Self { key, threads })
    }

    /// Does `work` on the threads, and leaves them for the next call.
    pub fn run<T: Send>(self, work: impl FnOnce() -> T + Send) -> T {
        let outcome = self.threads.install(work);
        if let Ok(mut idle) = IDLE.try_lock() {
            idle.insert(0, (self.key, self.threads));
            idle.truncate(MOST_IDLE);
        }
        outcome
    }
}
