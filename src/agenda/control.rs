//! What bounds a run, and what it tells those who listen.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use serde::{Deserialize, Serialize};

use super::{Agenda, Task};
use crate::frames::{FrameId, Frames};
use crate::{Error, Result};

/// The seed of a run, and the two things from outside that can cut it short.
#[derive(Clone, Debug, Default)]
pub struct Control {
    /// Decides every random choice.
    pub seed: u64,
    /// When to stop, whatever is left to do. It replaces an engine's default budget of work.
    pub deadline: Option<Instant>,
    /// Set from any thread, or a signal handler, to stop at once with the best result so far.
    pub interrupt: Arc<AtomicBool>,
}

impl Control {
    /// Why work must stop now, if it must. Long loops ask every few milliseconds.
    pub fn halted(&self) -> Option<Stop> {
        if self.interrupt.load(Ordering::Relaxed) {
            return Some(Stop::Interrupted);
        }
        self.deadline.filter(|deadline| Instant::now() >= *deadline).map(|_| Stop::TimeLimit)
    }
}

/// Why a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Stop {
    /// The engine had its answer, or no task was left.
    Finished,
    /// The budget of work or of tasks was spent.
    Budget,
    /// The deadline passed. Another run may get further or less far.
    TimeLimit,
    /// The interrupt was set.
    Interrupted,
}

/// How much a run may do. It counts work and not seconds, so that a run repeats exactly.
#[derive(Clone, Copy, Debug, Default)]
pub struct Budget {
    /// The most tasks.
    pub tasks: Option<u64>,
    /// The most work, in the units of [`super::Done::work`].
    pub work: Option<u64>,
}

impl Budget {
    /// A budget of `effort` rough seconds of one core. If none is given it is `usual`, unless a deadline replaces it.
    pub fn of_effort(effort: Option<f64>, usual: f64, control: &Control) -> Result<Self> {
        if effort.is_some_and(|effort| !(effort > 0.0 && effort.is_finite())) {
            return Err(Error::Usage("--effort must be a number of seconds above 0".into()));
        }
        let effort = effort.or(control.deadline.is_none().then_some(usual));
        Ok(Self { work: effort.map(|seconds| (seconds * 1e6) as u64), tasks: None })
    }
}

/// How far a run has come.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Progress {
    /// Tasks done.
    pub tasks: u64,
    /// Their work.
    pub work: u64,
    /// Tasks that are waiting.
    pub waiting: usize,
    /// The share of the budget that is spent, if there is a budget.
    pub spent: Option<f64>,
}

/// Something that has just happened.
pub enum Event<'a> {
    /// A task's result has been merged.
    TaskDone(&'a Task),
    /// A frame has been made.
    FrameAdded(FrameId),
    /// A round is over.
    RoundDone(Progress),
    /// The agenda as that round left it, with the tasks that wait.
    Standing(&'a Agenda),
}

/// Hears every event, with the frames as they then stand. Engines never print: bars and views listen here.
pub type Listener<'a> = dyn FnMut(Event<'_>, &Frames) + 'a;
