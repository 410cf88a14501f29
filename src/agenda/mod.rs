//! The scheduler that drives every engine, after the agenda of Lenat's AM (1976).
//!
//! It takes a round of the best tasks, runs them in parallel against an unchanging view of the frames, and merges
//! their findings in a fixed order. So a seed gives the same result on any number of threads.

mod board;
mod control;
mod queue;
mod task;

use rayon::prelude::*;

pub use board::Board;
pub use control::{Budget, Control, Event, Listener, Progress, Stop};
use queue::Queue;
pub use queue::{Account, QueueState};
pub use task::{Context, Done, Engine, Task};

use crate::frames::{FrameId, Frames};
use crate::heuristics::Rule;

/// The frames of one run, and the tasks that the rules have proposed on them.
pub struct Agenda {
    frames: Frames,
    queue: Queue,
    control: Control,
    budget: Budget,
    progress: Progress,
}

impl Agenda {
    /// An agenda with no frames yet. Give it some through [`Agenda::board`].
    pub fn new(rules: Vec<Rule>, control: Control, budget: Budget) -> Self {
        let mut queue = Queue::default();
        rules.into_iter().for_each(|rule| queue.add_rule(rule));
        Self { frames: Frames::default(), queue, control, budget, progress: Progress::default() }
    }

    /// Takes up the frames, the queue and the progress of a saved run. The budget counts the saved work too.
    pub fn resume(mut self, frames: Frames, state: &QueueState, progress: Progress) -> Self {
        self.queue.restore(state, &frames);
        frames.iter().for_each(|(id, _)| self.queue.consider(id, &frames));
        Self { frames, progress, ..self }
    }

    /// Makes tasks run in the order in which they are proposed, to measure what worths are good for.
    pub fn ignore_worths(&mut self) {
        self.queue.blind = true;
    }

    /// Write access between rounds: to give the first frames, or to steer.
    pub fn board(&mut self) -> Board<'_> {
        Board { frames: &mut self.frames, queue: &mut self.queue, task: None }
    }

    /// Everything found so far.
    pub fn frames(&self) -> &Frames {
        &self.frames
    }

    /// How far the run has come.
    pub fn progress(&self) -> Progress {
        let share = |used: u64, most: Option<u64>| most.map(|most| used as f64 / most.max(1) as f64);
        let shares = [share(self.progress.tasks, self.budget.tasks), share(self.progress.work, self.budget.work)];
        Progress {
            waiting: self.queue.waiting(),
            spent: shares.into_iter().flatten().reduce(f64::max),
            ..self.progress
        }
    }

    /// The `count` best waiting tasks.
    pub fn waiting(&self, count: usize) -> Vec<Task> {
        self.queue.best(count)
    }

    /// Each rule with its account and its present worth: the written one, scaled by what the rule has lately yielded.
    pub fn rules(&self) -> Vec<(&Rule, Account, f64)> {
        let standings = self.queue.standings();
        self.queue
            .accounts()
            .zip(standings)
            .map(|((rule, account), by)| (rule, account, rule.text().worth * by))
            .collect()
    }

    /// What [`Agenda::resume`] needs beside the frames.
    pub fn queue_state(&self) -> QueueState {
        self.queue.state()
    }

    /// Runs rounds until there is a reason to stop.
    pub fn run(&mut self, engine: &mut impl Engine, listener: &mut Listener<'_>) -> Stop {
        loop {
            if let Some(stop) = self.round(engine, listener) {
                return stop;
            }
        }
    }

    /// Runs one round, or says why there is none to run.
    pub fn round<E: Engine>(&mut self, engine: &mut E, listener: &mut Listener<'_>) -> Option<Stop> {
        if let Some(stop) = self.control.halted() {
            return Some(stop);
        }
        if self.queue.waiting() == 0 {
            engine.review(self.progress(), &mut self.board());
        }
        if engine.satisfied(&self.frames) || self.queue.waiting() == 0 {
            return Some(Stop::Finished);
        }
        if self.progress().spent.is_some_and(|spent| spent >= 1.0) || self.budget.tasks == Some(0) {
            return Some(Stop::Budget);
        }
        let tasks = self.pick(engine);
        let context = Context { frames: &self.frames, control: &self.control };
        let performer = &*engine;
        let results: Vec<Done<E::Finding>> =
            tasks.par_iter().with_max_len(1).map(|task| performer.perform(task, context)).collect();

        for (task, Done { finding, work }) in tasks.iter().zip(results) {
            let first_new = self.frames.next_id().0;
            self.progress.work += work;
            self.queue.charge(&task.rule.text().name, work);
            engine.absorb(
                task,
                finding,
                &mut Board { frames: &mut self.frames, queue: &mut self.queue, task: Some(task) },
            );
            listener(Event::TaskDone(task), &self.frames);
            (first_new..self.frames.next_id().0).for_each(|id| listener(Event::FrameAdded(FrameId(id)), &self.frames));
        }
        engine.review(self.progress(), &mut self.board());
        listener(Event::RoundDone(self.progress()), &self.frames);
        listener(Event::Standing(self), &self.frames);
        None
    }

    fn pick(&mut self, engine: &impl Engine) -> Vec<Task> {
        let left = self.budget.tasks.map_or(u64::MAX, |most| most - self.progress.tasks);
        let size = left.min(engine.round_size() as u64) as usize;
        let standings = self.queue.standings();
        let best = std::iter::from_fn(|| self.queue.pop(&standings));
        let mut tasks: Vec<Task> = best.filter(|task| engine.wanted(task, &self.frames)).take(size).collect();
        for task in &mut tasks {
            self.progress.tasks += 1;
            task.number = self.progress.tasks;
        }
        tasks
    }
}
