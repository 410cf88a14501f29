//! The view's pace and its keys.

use std::sync::mpsc::RecvTimeoutError;
use std::time::{Duration, Instant};

use ratatui::Frame;
use ratatui::crossterm::event::{Event as Input, KeyCode, KeyEvent, KeyEventKind, KeyModifiers};
use ratatui::layout::Rect;

use super::draw;
use super::scene::Scene;
use super::screen::Screen;
use crate::agenda::Stop;

/// The paces, in tasks a second.
const SPEEDS: [f64; 9] = [0.5, 1.0, 2.0, 4.0, 10.0, 30.0, 100.0, 1000.0, f64::INFINITY];
/// The longest that the view goes without drawing, or without looking for a signal.
pub const TICK: Duration = Duration::from_millis(50);

/// Keys, each with what it does, and whether they replace the view's own for now.
pub type Hints = (&'static [(&'static str, &'static str)], bool);

/// What the view shows.
pub trait Source {
    /// Moves on by one step.
    fn advance(&mut self) -> Beat;
    fn scene(&mut self) -> Scene;
    /// Draws its own panes in `area`.
    fn draw(&mut self, frame: &mut Frame<'_>, area: Rect);
    /// Offers it a key, before the view's own keys are tried. Returns whether it took it.
    fn key(&mut self, key: KeyEvent) -> bool;
    fn hints(&self) -> Hints;
}

/// What came of a step.
pub enum Beat {
    /// Something new, which takes as long to read as this many tasks.
    Shown(f64),
    /// Nothing yet: the search is still at work.
    Busy,
    Ended(Stop),
}

/// A task that found nothing needs less time to take in.
pub fn attention<T>(made: &[T]) -> f64 {
    if made.is_empty() { 0.4 } else { 1.0 }
}

/// Why the view closed.
#[derive(PartialEq)]
pub enum Exit {
    Left,
    /// By Ctrl-C, or because the terminal has gone.
    Interrupted,
    Dismissed,
}

pub struct View {
    pub speed: f64,
    pub is_paused: bool,
    /// Why there is no more to show. The view stays open, so that the results can be looked at.
    pub ended: Option<Stop>,
    /// When the next step is due.
    due: Instant,
}

impl View {
    pub fn new(speed: f64) -> Self {
        Self { speed, is_paused: false, ended: None, due: Instant::now() }
    }

    fn is_running(&self) -> bool {
        !self.is_paused && self.ended.is_none()
    }

    pub fn run(&mut self, source: &mut impl Source, screen: &mut Screen, is_dismissed: &dyn Fn() -> bool) -> Exit {
        let mut is_stale = true;
        while !is_dismissed() {
            let began = Instant::now();
            while self.is_running() && self.due <= Instant::now() && began.elapsed() < TICK {
                self.step(source);
                is_stale = true;
            }
            if std::mem::take(&mut is_stale) {
                let scene = source.scene();
                if screen.terminal.draw(|frame| draw::all(frame, self, &scene, source)).is_err() {
                    return Exit::Interrupted;
                }
            }
            let wait =
                if self.is_running() { self.due.saturating_duration_since(Instant::now()).min(TICK) } else { TICK };
            let first = match screen.inputs.recv_timeout(wait) {
                Err(RecvTimeoutError::Disconnected) => return Exit::Interrupted,
                received => received.ok(),
            };
            for input in first.into_iter().chain(screen.inputs.try_iter()) {
                is_stale = true;
                if let Input::Key(key) = input
                    && key.kind == KeyEventKind::Press
                    && let Some(exit) = self.press(key, source)
                {
                    return exit;
                }
            }
        }
        Exit::Dismissed
    }

    fn step(&mut self, source: &mut impl Source) {
        let began = Instant::now();
        match source.advance() {
            Beat::Shown(attention) => self.due = began + Duration::from_secs_f64(attention / self.speed),
            Beat::Busy => self.due = began + 2 * TICK,
            Beat::Ended(stop) => self.ended = Some(stop),
        }
    }

    fn press(&mut self, key: KeyEvent, source: &mut impl Source) -> Option<Exit> {
        let mut speeds = SPEEDS.into_iter();
        match key.code {
            KeyCode::Char('c') if key.modifiers.contains(KeyModifiers::CONTROL) => return Some(Exit::Interrupted),
            _ if source.key(key) => return None,
            KeyCode::Char('q') => return Some(Exit::Left),
            KeyCode::Char(' ') => self.is_paused = !self.is_paused,
            KeyCode::Char('s') => {
                self.is_paused = true;
                self.step(source);
            }
            KeyCode::Char('+' | '=') => self.speed = speeds.find(|&speed| speed > self.speed).unwrap_or(self.speed),
            KeyCode::Char('-') => self.speed = speeds.rfind(|&speed| speed < self.speed).unwrap_or(self.speed),
            _ => return None,
        }
        self.due = Instant::now();
        None
    }
}
