//! A recorded search, a task at a time, with its best frames and how the picked one was reached.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, TryRecvError};

use ratatui::Frame;
use ratatui::crossterm::event::{KeyCode, KeyEvent};
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Margin, Rect};
use ratatui::style::{Style, Stylize};
use ratatui::text::Line;
use ratatui::widgets::{Clear, List, ListState, Paragraph, Wrap};

use super::draw::{pane, safe};
use super::record::{Entry, Reel, Round};
use super::scene::Scene;
use super::view::{Beat, Hints, Source, attention};
use crate::agenda::Stop;
use crate::frames::{FrameId, Step};

/// How long the end of a search stays before the next one, in tasks.
const LINGER: f64 = 4.0;

pub struct Replay {
    reel: Arc<Reel>,
    /// The next search, while the end of this one lingers, and those after it.
    next: Option<Arc<Reel>>,
    later: Receiver<Arc<Reel>>,
    round: Round,
    /// How many of the round's tasks have been shown.
    shown: usize,
    /// The frame that the user has moved to. Until then it is the best.
    chosen: Option<FrameId>,
    list: ListState,
    /// How far the derivation is scrolled, while it fills the screen.
    opened: Option<u16>,
}

impl Replay {
    pub fn new(reel: Arc<Reel>, later: Receiver<Arc<Reel>>) -> Self {
        let (round, list) = <_>::default();
        Self { reel, next: None, later, round, shown: 0, chosen: None, list, opened: None }
    }

    /// Whether the frame had been made when the task in hand ended.
    fn is_known(&self, id: FrameId) -> bool {
        self.shown == self.round.tasks.len() || self.round.tasks[..self.shown].last().is_some_and(|task| id < task.1)
    }

    /// The frames to list, and the place of the picked one.
    fn listed(&self) -> (Vec<&Entry>, usize) {
        let entries = Vec::from_iter(self.round.best.iter().filter(|entry| self.is_known(entry.id)));
        let place = entries.iter().position(|entry| Some(entry.id) == self.chosen).unwrap_or(0);
        (entries, place)
    }

    fn next_search(&mut self) -> Beat {
        if let Some(reel) = self.next.take() {
            (self.reel, self.chosen, self.opened) = (reel, None, None);
            return self.advance();
        }
        match self.later.try_recv() {
            Ok(reel) => {
                self.next = Some(reel);
                Beat::Shown(LINGER)
            }
            Err(TryRecvError::Empty) => Beat::Busy,
            Err(TryRecvError::Disconnected) => Beat::Ended(Stop::Finished),
        }
    }

    /// Goes to the latest task of this search or, from its end, to the next search.
    fn skip(&mut self) {
        let is_over = self.reel.is_over();
        let latest = std::mem::take(&mut *self.reel.rounds()).pop_back();
        if latest.is_none() && is_over && self.shown == self.round.tasks.len() {
            self.next = self.next.take().or_else(|| self.later.try_recv().ok());
            self.next_search();
            return;
        }
        self.round = latest.unwrap_or_else(|| std::mem::take(&mut self.round));
        self.shown = self.round.tasks.len();
    }

    fn shift(&mut self, by: i16) {
        let (entries, place) = self.listed();
        let place = place.saturating_add_signed(by.into()).min(entries.len().saturating_sub(1));
        let most = entries.get(place).map_or(0, |entry| 4 * entry.derivation.len()).min(u16::MAX.into()) as u16;
        match self.opened {
            Some(at) => self.opened = Some(at.saturating_add_signed(by).min(most)),
            None => self.chosen = entries.get(place).map(|entry| entry.id),
        }
    }
}

/// The steps, newest first, since a pane may have room for only a few.
fn derivation(steps: &[Step]) -> Vec<Line<'static>> {
    let lines = |step: &Step| {
        let result = Line::from_iter([format!("task {} ", step.task).cyan(), safe(&step.result)]);
        [result, Line::from(safe(format!("← {}", step.reason)).dim())]
    };
    steps.iter().rev().flat_map(lines).collect()
}

impl Source for Replay {
    fn advance(&mut self) -> Beat {
        if self.shown == self.round.tasks.len() {
            // Asked first, or a last round could come in between.
            let is_over = self.reel.is_over();
            let next = self.reel.rounds().pop_front();
            match next {
                Some(round) => (self.round, self.shown) = (round, 0),
                None if !is_over => return Beat::Busy,
                None => return self.next_search(),
            }
        }
        self.shown += 1;
        Beat::Shown(attention(&self.round.tasks[self.shown - 1].0.made))
    }

    fn scene(&mut self) -> Scene {
        let (done, coming) = self.round.tasks.split_at(self.shown);
        let Some((in_hand, _)) = done.last() else { return Scene::default() };
        let last_of = |round: &Round| round.tasks.last().map_or(0, |(card, _)| card.number);
        let latest = last_of(self.reel.rounds().back().unwrap_or(&self.round));
        let (waiting, count) = &self.round.waiting;
        let waiting = waiting.iter().filter(|card| self.is_known(card.frame));
        let so_far = if self.reel.is_over() { "" } else { " so far" };
        Scene {
            title: self.reel.title.clone(),
            count: format!("task {} of {latest}{so_far}, {} waiting", in_hand.number, count + coming.len()),
            in_hand: Some(in_hand.clone()),
            waiting: coming.iter().map(|(card, _)| card).chain(waiting).cloned().collect(),
        }
    }

    fn draw(&mut self, frame: &mut Frame<'_>, area: Rect) {
        let (entries, place) = self.listed();
        let row = |entry: &&Entry| Line::from_iter([format!("{:4.0} ", entry.worth).cyan(), safe(&entry.title)]);
        let list = List::new(entries.iter().map(row)).block(pane("Best so far", true));
        let steps = entries.get(place).map(|entry| derivation(&entry.derivation)).unwrap_or_default();
        let steps = Paragraph::new(steps).wrap(Wrap { trim: true }).block(pane("How it was found", false));
        let [above, below] =
            Layout::vertical([Fill(1), if area.height >= 10 { Fill(1) } else { Length(0) }]).areas(area);
        self.list.select(Some(place));
        frame.render_stateful_widget(list.highlight_style(Style::new().reversed()), above, &mut self.list);
        let area = if self.opened.is_some() { frame.area().inner(Margin::new(0, 1)) } else { below };
        frame.render_widget(Clear, area);
        frame.render_widget(steps.scroll((self.opened.unwrap_or(0), 0)), area);
    }

    fn key(&mut self, key: KeyEvent) -> bool {
        match (key.code, self.opened) {
            (KeyCode::Up | KeyCode::Char('k'), _) => self.shift(-1),
            (KeyCode::Down | KeyCode::Char('j'), _) => self.shift(1),
            (KeyCode::PageUp, _) => self.shift(-10),
            (KeyCode::PageDown, _) => self.shift(10),
            (KeyCode::Esc | KeyCode::Enter, Some(_)) => self.opened = None,
            (KeyCode::Esc, None) => self.chosen = None,
            (KeyCode::Enter, None) => {
                self.shift(0);
                self.opened = Some(0);
            }
            (KeyCode::Char('e') | KeyCode::End, _) => self.skip(),
            _ => return false,
        }
        true
    }

    fn hints(&self) -> Hints {
        match self.opened {
            None => (&[("e", "end"), ("↑↓", "pick"), ("enter", "open"), ("esc", "follow")], false),
            Some(_) => (&[("esc", "close"), ("↑↓", "scroll")], false),
        }
    }
}
