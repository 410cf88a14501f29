//! The live view of any agenda: the task in hand and those that wait, at a pace that a person can follow.
//!
//! A command supplies its own panes through [`Subject`]. The view draws on standard error, which leaves standard output
//! to the result.

mod draw;
mod screen;

use std::sync::mpsc::RecvTimeoutError;
use std::time::{Duration, Instant};

use ratatui::Frame;
use ratatui::crossterm::event::{Event as Input, KeyCode, KeyEvent, KeyEventKind, KeyModifiers};
use ratatui::layout::Rect;

pub use draw::{pane, safe};

use crate::agenda::{Agenda, Control, Event, Listener, Stop, Task};
use crate::frames::FrameId;
use crate::{Error, Result};
use screen::Screen;

/// The paces, in tasks a second.
const SPEEDS: [f64; 9] = [0.5, 1.0, 2.0, 4.0, 10.0, 30.0, 100.0, 1000.0, f64::INFINITY];
const FIRST_SPEED: usize = 2;
/// The longest that the view goes without drawing, or without looking for a signal.
const TICK: Duration = Duration::from_millis(80);

/// A run that can be watched.
pub trait Subject {
    fn agenda(&self) -> &Agenda;
    /// Does one round, or says why there is none.
    fn round(&mut self, listener: &mut Listener<'_>) -> Option<Stop>;
    /// Catches up with the frames, before they are drawn.
    fn refresh(&mut self);
    /// A few words for a frame, and a line for it.
    fn words(&self, id: FrameId) -> (String, String);
    /// A rule's sentence, as people should read it.
    fn reason(&self, sentence: &str) -> String;
    /// Draws the command's own panes in `area`. It may also draw over the rest.
    fn draw(&mut self, frame: &mut Frame<'_>, area: Rect);
    /// Offers it a key, before the view's own keys are tried. Returns whether it took it.
    fn key(&mut self, key: KeyEvent) -> bool;
    /// Its keys, each with what it does, and whether they replace the view's own for now.
    fn hints(&self) -> (&'static [(&'static str, &'static str)], bool);
}

/// What the view shows beside the subject.
struct View {
    title: &'static str,
    speed: usize,
    is_paused: bool,
    /// The latest task that made something, or failing that the latest of its round, and the frames that it made.
    in_hand: Option<(Task, Vec<FrameId>)>,
    /// Why there is no more to do. The view stays open, so that the results can be looked at.
    ended: Option<Stop>,
    /// When the next round is due.
    due: Instant,
}

/// Runs the subject under the view, until the user leaves or the run is stopped from outside.
pub fn run(subject: &mut impl Subject, title: &'static str, control: &Control) -> Result<Stop> {
    let mut screen = Screen::open().map_err(|cause| Error::Usage(format!("--watch needs a terminal: {cause}")))?;
    let mut view =
        View { title, speed: FIRST_SPEED, is_paused: false, in_hand: None, ended: None, due: Instant::now() };
    // A terminal that goes away ends the run as an interrupt does, so that the result can still be saved.
    Ok(view.run(subject, &mut screen, control).unwrap_or(Stop::Interrupted))
}

impl View {
    fn is_running(&self) -> bool {
        !self.is_paused && self.ended.is_none()
    }

    fn run(&mut self, subject: &mut impl Subject, screen: &mut Screen, control: &Control) -> std::io::Result<Stop> {
        let mut is_stale = true;
        loop {
            if let Some(stop) = control.halted() {
                return Ok(stop);
            }
            let began = Instant::now();
            while self.is_running() && self.due <= Instant::now() && began.elapsed() < TICK {
                self.step(subject);
                is_stale = true;
            }
            if std::mem::take(&mut is_stale) {
                subject.refresh();
                screen.terminal.draw(|frame| draw::all(frame, self, subject))?;
            }
            let wait =
                if self.is_running() { self.due.saturating_duration_since(Instant::now()).min(TICK) } else { TICK };
            let first = match screen.inputs.recv_timeout(wait) {
                Err(RecvTimeoutError::Disconnected) => return Ok(Stop::Interrupted),
                received => received.ok(),
            };
            for input in first.into_iter().chain(screen.inputs.try_iter()) {
                is_stale = true;
                if let Input::Key(key) = input
                    && key.kind == KeyEventKind::Press
                    && !self.press(key, subject)
                {
                    return Ok(self.ended.unwrap_or(Stop::Interrupted));
                }
            }
        }
    }

    fn step(&mut self, subject: &mut impl Subject) {
        let (began, mut done): (_, Vec<(Task, Vec<FrameId>)>) = (Instant::now(), Vec::new());
        self.ended = subject.round(&mut |event, _| match (event, done.last_mut()) {
            (Event::TaskDone(task), _) => done.push((task.clone(), Vec::new())),
            (Event::FrameAdded(id), Some((_, made))) => made.push(id),
            _ => {}
        });
        // A task that found nothing needs less time to take in.
        let attention: f64 = done.iter().map(|(_, made)| if made.is_empty() { 0.4 } else { 1.0 }).sum();
        self.due = began + Duration::from_secs_f64(attention / SPEEDS[self.speed]);
        self.in_hand = done.into_iter().max_by_key(|(_, made)| !made.is_empty()).or(self.in_hand.take());
    }

    /// Acts on a key. Returns whether the view stays open.
    fn press(&mut self, key: KeyEvent, subject: &mut impl Subject) -> bool {
        match key.code {
            KeyCode::Char('c') if key.modifiers.contains(KeyModifiers::CONTROL) => return false,
            _ if subject.key(key) => return true,
            KeyCode::Char('q') => return false,
            KeyCode::Char(' ') => self.is_paused = !self.is_paused,
            KeyCode::Char('s') => {
                self.is_paused = true;
                self.step(subject);
            }
            KeyCode::Char('+' | '=') => self.speed = (self.speed + 1).min(SPEEDS.len() - 1),
            KeyCode::Char('-') => self.speed = self.speed.saturating_sub(1),
            _ => return true,
        }
        self.due = Instant::now();
        true
    }
}
