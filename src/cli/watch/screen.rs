//! The terminal while the view has it. It is put back however the view ends.

use std::io::{self, BufWriter, IsTerminal, Stderr};

use ratatui::Terminal;
use ratatui::backend::CrosstermBackend;
use ratatui::crossterm::{cursor, execute, terminal};

pub struct Screen {
    pub terminal: Terminal<CrosstermBackend<BufWriter<Stderr>>>,
}

impl Screen {
    pub fn open() -> io::Result<Self> {
        if !io::stderr().is_terminal() {
            return Err(io::Error::other("standard error is not one"));
        }
        let screen = Self { terminal: Terminal::new(CrosstermBackend::new(BufWriter::new(io::stderr())))? };
        // A panic's message would be lost with the view's own screen, so that is left first.
        let report = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            restore();
            report(panic);
        }));
        terminal::enable_raw_mode()?;
        execute!(io::stderr(), terminal::EnterAlternateScreen)?;
        Ok(screen)
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        self.terminal.show_cursor().ok();
        restore();
    }
}

fn restore() {
    if terminal::is_raw_mode_enabled().unwrap_or(false) {
        terminal::disable_raw_mode().ok();
        execute!(io::stderr(), terminal::LeaveAlternateScreen, cursor::Show).ok();
    }
}
