//! What the view shows of any agenda, in words alone.

use crate::agenda::Task;
use crate::frames::FrameId;

/// The most waiting tasks, and the most results of one task, that a scene holds.
pub const MOST_WAITING: usize = 24;
pub const MOST_MADE: usize = 10;

/// One moment of a run.
#[derive(Default)]
pub struct Scene {
    pub title: String,
    /// How far the run has come.
    pub count: String,
    pub in_hand: Option<Card>,
    /// Best first.
    pub waiting: Vec<Card>,
}

/// A task.
#[derive(Clone)]
pub struct Card {
    pub number: u64,
    pub priority: f64,
    pub action: &'static str,
    /// The frame that it works on, and a few words for it.
    pub frame: FrameId,
    pub words: String,
    pub reasons: Vec<String>,
    /// A line for each frame that it made.
    pub made: Vec<String>,
}

impl Card {
    pub fn new(task: &Task, words: String, reasons: Vec<String>) -> Self {
        let Task { number, priority, frame, .. } = *task;
        Self { number, priority, action: task.rule.action(), frame, words, reasons, made: Vec::new() }
    }
}
