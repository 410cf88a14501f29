//! Waiting on things that may never answer, without outstaying a time limit or an interrupt.

use std::io::{self, Cursor, Read};
use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
use std::thread;
use std::time::{Duration, Instant};

use crate::agenda::Control;

const GLANCE: Duration = Duration::from_millis(20);
/// How long a halted read still takes what keeps arriving.
const GRACE: Duration = Duration::from_millis(40);

/// The error of a wait that the control has ended.
pub(super) fn is_halt(error: &io::Error) -> bool {
    error.get_ref().is_some_and(|cause| cause.is::<Halted>())
}

#[derive(Debug, thiserror::Error)]
#[error("the run was stopped before any row had been read; allow more time")]
pub(super) struct Halted;

/// The next message, or `None` when the sender is done.
fn wait<T>(receiver: &Receiver<T>, control: &Control) -> io::Result<Option<T>> {
    loop {
        match receiver.recv_timeout(GLANCE) {
            Ok(message) => return Ok(Some(message)),
            Err(RecvTimeoutError::Disconnected) => return Ok(None),
            Err(RecvTimeoutError::Timeout) if control.halted().is_some() => return Err(io::Error::other(Halted)),
            Err(RecvTimeoutError::Timeout) => {}
        }
    }
}

/// Does work that cannot itself be stopped on a thread of its own, which is abandoned if the run is halted.
pub(super) fn abandonable<T: Send + 'static>(
    control: &Control,
    work: impl FnOnce() -> T + Send + 'static,
) -> io::Result<T> {
    let (sender, receiver) = sync_channel(1);
    thread::Builder::new().spawn(move || sender.send(work()).ok())?;
    wait(&receiver, control)?.ok_or_else(|| io::Error::other("the file is damaged"))
}

/// A pipe or a terminal, read by a thread of its own.
pub(super) struct Stream {
    receiver: Receiver<io::Result<Vec<u8>>>,
    piece: Cursor<Vec<u8>>,
    control: Control,
    halted_at: Option<Instant>,
}

impl Stream {
    pub fn new<R: Read>(control: &Control, open: impl FnOnce() -> io::Result<R> + Send + 'static) -> io::Result<Self> {
        let (sender, receiver) = sync_channel(16);
        thread::Builder::new().spawn(move || {
            let (mut source, mut buffer) = (open().map_err(|cause| sender.send(Err(cause))).ok()?, vec![0; 1 << 16]);
            loop {
                match source.read(&mut buffer) {
                    Ok(0) => return Some(()),
                    Ok(count) => sender.send(Ok(buffer[..count].to_vec())).ok()?,
                    Err(cause) if cause.kind() == io::ErrorKind::Interrupted => {}
                    Err(cause) => return sender.send(Err(cause)).ok(),
                }
            }
        })?;
        Ok(Self { receiver, piece: Cursor::default(), control: control.clone(), halted_at: None })
    }
}

impl Read for Stream {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.piece.position() == self.piece.get_ref().len() as u64 {
            if self.control.halted().is_some() && self.halted_at.get_or_insert_with(Instant::now).elapsed() > GRACE {
                return Err(io::Error::other(Halted));
            }
            self.piece = Cursor::new(wait(&self.receiver, &self.control)?.transpose()?.unwrap_or_default());
        }
        self.piece.read(buffer)
    }
}
