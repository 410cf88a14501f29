//! Tasks, and what an engine must provide to perform them.

use std::sync::Arc;

use super::{Board, Control, Progress};
use crate::frames::{FrameId, Frames};
use crate::heuristics::Rule;
use crate::random::{self, Random};

/// An action on a frame, with its reasons.
#[derive(Clone, Debug)]
pub struct Task {
    /// Its place among the tasks of the run, from 1. A task that is still waiting has 0.
    pub number: u64,
    /// The frame that it works on.
    pub frame: FrameId,
    /// Which slice of a long job it is: 0, until the engine asks for another with [`Board::carry_on`].
    pub step: u64,
    /// The strongest of the rules that proposed it. It holds the action and its settings.
    pub rule: Arc<Rule>,
    /// The other rules that proposed the same work.
    pub seconded: Vec<Arc<Rule>>,
    /// Its priority when it was picked.
    pub priority: f64,
}

impl Task {
    /// The sentence of each rule that proposed it, strongest first.
    pub fn reasons(&self, frames: &Frames) -> Vec<String> {
        std::iter::once(&self.rule).chain(&self.seconded).map(|rule| rule.reason(frames[self.frame].body())).collect()
    }
}

/// What a task may look at while it runs. Nothing here changes during a round.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    /// The frames as they stood when the round began.
    pub frames: &'a Frames,
    /// The seed, the deadline and the interrupt.
    pub control: &'a Control,
}

impl Context<'_> {
    /// The task's own random stream.
    pub fn random(&self, task: &Task) -> Random {
        random::stream(self.control.seed, task.number)
    }
}

/// The result of a task.
pub struct Done<F> {
    /// What it found.
    pub finding: F,
    /// What it cost, counted from its loops and never from a clock. One unit is about a microsecond of one core.
    pub work: u64,
}

/// A source of findings. The agenda decides what it does next, and knows nothing of how.
pub trait Engine: Sync {
    /// What a task hands from [`Engine::perform`] to [`Engine::absorb`].
    type Finding: Send;

    /// Does one bounded task. The tasks of a round run in parallel.
    fn perform(&self, task: &Task, context: Context<'_>) -> Done<Self::Finding>;

    /// Turns a finding into frames. The findings of a round come one at a time, in the order of their tasks.
    fn absorb(&mut self, task: &Task, finding: Self::Finding, board: &mut Board<'_>);

    /// Takes stock after each round, when all its findings are in, and once more before a run ends for lack of tasks.
    fn review(&mut self, _progress: Progress, _board: &mut Board<'_>) {}

    /// Whether a waiting task is still worth doing. One that is not is dropped, uncounted.
    fn wanted(&self, _task: &Task, _frames: &Frames) -> bool {
        true
    }

    /// Whether the engine has its answer, whatever tasks are left. Asked before each round.
    fn satisfied(&self, _frames: &Frames) -> bool {
        false
    }

    /// How many tasks the next round takes. It must not depend on the number of threads.
    fn round_size(&self) -> usize {
        8
    }
}
