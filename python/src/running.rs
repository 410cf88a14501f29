//! Work that runs without the GIL, and the errors and signals that cross between it and Python.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, OnceLock};
use std::thread;
use std::time::Duration;

use abduce::Error;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::PyBytes;

const GLANCE: Duration = Duration::from_millis(20);

/// A failure to write becomes `OSError`, and any other `ValueError`, with the command line's message.
pub fn checked<T>(result: abduce::Result<T>) -> PyResult<T> {
    result.map_err(|error| match &error {
        Error::Write { source, .. } => io::Error::new(source.kind(), error.to_string()).into(),
        _ => PyValueError::new_err(error.to_string()),
    })
}

/// Does `work` on another thread, while this one looks out for signals. Ctrl-C sets the flag that `work` is given,
/// cancels what `carrier` is waiting for, and is raised once the work has ended.
pub fn interruptible<T: Send>(
    py: Python<'_>,
    carrier: Option<&Carrier>,
    work: impl FnOnce(Arc<AtomicBool>) -> abduce::Result<T> + Send,
) -> PyResult<T> {
    let interrupt = Arc::new(AtomicBool::new(false));
    py.detach(|| {
        thread::scope(|scope| {
            let ((until_the_end, is_over), flag) = (mpsc::channel::<()>(), interrupt.clone());
            let worker = thread::Builder::new().spawn_scoped(scope, move || (work(flag), drop(until_the_end)).0)?;
            let mut signal = Ok(());
            while signal.is_ok() && is_over.recv_timeout(GLANCE) == Err(RecvTimeoutError::Timeout) {
                signal = Python::attach(|py| py.check_signals());
            }
            if signal.is_err() {
                interrupt.store(true, Ordering::Relaxed);
                carrier.into_iter().for_each(Carrier::cancel);
            }
            let result = worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            signal.and_then(|()| checked(result))
        })
    })
}

/// A Python object whose `carry` takes messages to other processes and returns their replies.
pub struct Carrier {
    object: Py<PyAny>,
    /// The first exception that it raised.
    raised: OnceLock<PyErr>,
}

impl Carrier {
    pub fn new(object: Py<PyAny>) -> Self {
        Self { object, raised: OnceLock::new() }
    }

    pub fn carry(&self, messages: Vec<Vec<u8>>) -> abduce::Result<Vec<Vec<u8>>> {
        Python::attach(|py| {
            let messages: Vec<_> = messages.iter().map(|message| PyBytes::new(py, message)).collect();
            let replies = self.object.call_method1(py, "carry", (messages,));
            match replies.and_then(|replies| replies.extract::<Vec<PyBackedBytes>>(py)) {
                Ok(replies) => Ok(replies.iter().map(|reply| reply.to_vec()).collect()),
                Err(raised) => {
                    let error = Error::Usage(raised.to_string());
                    self.raised.set(raised).ok();
                    Err(error)
                }
            }
        })
    }

    fn cancel(&self) {
        // The signal is what the caller must hear of, whatever else goes wrong.
        Python::attach(|py| self.object.call_method0(py, "cancel").map(drop).ok());
    }

    /// Puts the carrier's own exception in place of the `ValueError` that it led to.
    pub fn explain<T>(&self, result: PyResult<T>) -> PyResult<T> {
        Python::attach(|py| {
            let cause = |error: &PyErr| self.raised.get().filter(|_| error.is_instance_of::<PyValueError>(py));
            result.map_err(|error| cause(&error).map_or(error, |raised| raised.clone_ref(py)))
        })
    }
}
