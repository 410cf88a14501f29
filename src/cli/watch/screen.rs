//! The terminal while the view has it. It is put back however the view ends.

use std::io::{self, BufWriter, IsTerminal, Stderr, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver};

use ratatui::Terminal;
use ratatui::backend::CrosstermBackend;
use ratatui::crossterm::event::{self, Event};
use ratatui::crossterm::{cursor, execute, terminal};

use crate::{Error, Result};

/// Standard error, with its failures ignored. Ratatui would report them there, and panic, if the terminal had gone.
pub struct Lenient(BufWriter<Stderr>);

impl Write for Lenient {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes).or(Ok(bytes.len()))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush().or(Ok(()))
    }
}

pub struct Screen {
    pub terminal: Terminal<CrosstermBackend<Lenient>>,
    /// Keys and changes of size.
    pub inputs: Receiver<Event>,
    is_open: Arc<AtomicBool>,
}

fn refusal(cause: impl std::fmt::Display) -> Error {
    Error::Usage(format!("--watch needs a terminal: {cause}; run it in one, or leave out --watch"))
}

impl Screen {
    /// Fails if there is no terminal to draw on.
    pub fn check() -> Result<()> {
        match std::env::var_os("TERM") {
            _ if !io::stderr().is_terminal() => Err(refusal("standard error is not one")),
            Some(kind) if kind == "dumb" => Err(refusal("this one cannot move its cursor")),
            _ => Ok(()),
        }
    }

    pub fn open() -> Result<Self> {
        Self::check().and_then(|()| Self::take().map_err(refusal))
    }

    fn take() -> io::Result<Self> {
        let ((sender, inputs), is_open) = (mpsc::channel(), Arc::new(AtomicBool::new(true)));
        let terminal = Terminal::new(CrosstermBackend::new(Lenient(BufWriter::new(io::stderr()))))?;
        let screen = Self { terminal, inputs, is_open: is_open.clone() };
        // A panic's message would be lost with the view's own screen, so that is left first.
        let report = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            restore_terminal();
            report(panic);
        }));
        terminal::enable_raw_mode()?;
        execute!(io::stderr(), terminal::EnterAlternateScreen)?;
        // Polling a terminal that has been closed never returns, so it is left to a thread that nobody waits for.
        std::thread::Builder::new().spawn(move || -> io::Result<()> {
            while is_open.load(Ordering::Relaxed) {
                if event::poll(super::view::TICK)? {
                    sender.send(event::read()?).ok();
                }
            }
            Ok(())
        })?;
        Ok(screen)
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        self.is_open.store(false, Ordering::Relaxed);
        self.terminal.show_cursor().ok();
        restore_terminal();
    }
}

/// Puts the terminal back, if a view has it.
pub fn restore_terminal() {
    if terminal::is_raw_mode_enabled().unwrap_or(false) {
        terminal::disable_raw_mode().ok();
        execute!(io::stderr(), terminal::LeaveAlternateScreen, cursor::Show).ok();
    }
}
