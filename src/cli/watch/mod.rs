//! The live view of any agenda: the task in hand and those that wait, at a pace that a person can follow.
//!
//! `view` keeps the pace and reads the keys, and `draw` lays out a `scene`. It has two sources. A [`Subject`] runs a
//! round only when the view asks, so the user can steer it. Any other search is heard by a [`Recorder`] and runs at full
//! speed, so that watching cannot change its result, and `replay` shows what it did.
//!
//! The view draws on standard error, which leaves standard output to the result.

mod draw;
mod record;
mod replay;
mod scene;
mod screen;
mod view;

use ratatui::Frame;
use ratatui::crossterm::event::KeyEvent;
use ratatui::layout::Rect;

pub use draw::{pane, safe};
pub use record::{Audience, Recorder};
pub use screen::restore_terminal;

use crate::Result;
use crate::agenda::{Agenda, Control, Event, Listener, Stop, Task};
use crate::frames::FrameId;
use scene::{Card, MOST_WAITING, Scene};
use screen::Screen;
use view::{Beat, Hints, Source, View};

/// A run that can be steered while it is watched.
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
    fn hints(&self) -> Hints;
}

/// Runs the subject under the view, until the user leaves or the run is stopped from outside.
pub fn run(subject: &mut impl Subject, title: &'static str, control: &Control) -> Result<Stop> {
    let (mut screen, mut view) = (Screen::open()?, View::new(2.0));
    let mut steered = Steered { subject, title, in_hand: None };
    view.run(&mut steered, &mut screen, &|| control.halted().is_some());
    Ok(view.ended.or(control.halted()).unwrap_or(Stop::Interrupted))
}

struct Steered<'a, S> {
    subject: &'a mut S,
    title: &'static str,
    /// The latest task that made something, or failing that the latest of its round, and the frames that it made.
    in_hand: Option<(Task, Vec<FrameId>)>,
}

impl<S: Subject> Source for Steered<'_, S> {
    fn advance(&mut self) -> Beat {
        let mut done: Vec<(Task, Vec<FrameId>)> = Vec::new();
        let ended = self.subject.round(&mut |event, _| match (event, done.last_mut()) {
            (Event::TaskDone(task), _) => done.push((task.clone(), Vec::new())),
            (Event::FrameAdded(id), Some((_, made))) => made.push(id),
            _ => {}
        });
        let attention = done.iter().map(|(_, made)| view::attention(made)).sum();
        self.in_hand = done.into_iter().max_by_key(|(_, made)| !made.is_empty()).or(self.in_hand.take());
        ended.map_or(Beat::Shown(attention), Beat::Ended)
    }

    fn scene(&mut self) -> Scene {
        self.subject.refresh();
        let (subject, agenda) = (&*self.subject, self.subject.agenda());
        let card = |task: &Task| {
            let reasons = task.reasons(agenda.frames()).iter().map(|reason| subject.reason(reason)).collect();
            Card::new(task, subject.words(task.frame).0, reasons)
        };
        let in_hand = |(task, made): &(Task, Vec<FrameId>)| Card {
            made: made.iter().take(scene::MOST_MADE).map(|&id| subject.words(id).1).collect(),
            ..card(task)
        };
        Scene {
            title: self.title.to_owned(),
            count: format!("{} tasks done, {} waiting", agenda.progress().tasks, agenda.progress().waiting),
            in_hand: self.in_hand.as_ref().map(in_hand),
            waiting: agenda.waiting(MOST_WAITING).iter().map(card).collect(),
        }
    }

    fn draw(&mut self, frame: &mut Frame<'_>, area: Rect) {
        self.subject.draw(frame, area);
    }

    fn key(&mut self, key: KeyEvent) -> bool {
        self.subject.key(key)
    }

    fn hints(&self) -> Hints {
        self.subject.hints()
    }
}
