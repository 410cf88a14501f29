//! The only way to change the frames during a run.

use super::Task;
use super::queue::Queue;
use crate::frames::{Body, FrameId, Frames, Provenance};
use crate::heuristics::Rule;

/// The share of a reward that passes from the rule that made a frame to the rule that made its parent.
const INHERITED: f64 = 0.4;
const GENERATIONS: usize = 3;

/// Write access to the frames and the queue. It records each new frame's provenance and shows the frame to the rules.
pub struct Board<'a> {
    pub(super) frames: &'a mut Frames,
    pub(super) queue: &'a mut Queue,
    /// The task whose finding is being merged. `None` between rounds, when frames are given.
    pub(super) task: Option<&'a Task>,
}

impl Board<'_> {
    /// The frames, with those that earlier tasks of this round have made.
    pub fn frames(&self) -> &Frames {
        self.frames
    }

    /// Adds a frame whose parents are the task's frame and `other_parents`.
    pub fn add(&mut self, body: impl Body, worth: f64, other_parents: &[FrameId]) -> FrameId {
        let mut provenance = self.task.map_or_else(Provenance::default, |task| Provenance {
            parents: vec![task.frame],
            heuristic: Some(task.rule.text().name.clone()),
            task: task.number,
            reason: task.rule.reason(self.frames[task.frame].body()),
        });
        provenance.parents.extend(other_parents);
        let id = self.frames.push(body, worth, provenance);
        self.queue.consider(id, self.frames);
        id
    }

    /// Changes the content of frame `id`, if it is a `B`, and shows it to the rules again.
    pub fn update<B: Body, R>(&mut self, id: FrameId, change: impl FnOnce(&mut B) -> R) -> Option<R> {
        let result = change(self.frames.get_mut(id)?);
        self.queue.consider(id, self.frames);
        Some(result)
    }

    /// Changes a frame's worth, and with it the priority of its waiting tasks.
    pub fn set_worth(&mut self, id: FrameId, worth: f64) {
        self.frames.set_worth(id, worth);
        self.queue.reprice(id, self.frames);
    }

    /// Puts the task back as slice `step` of a long job, at `zeal` times its first priority.
    pub fn carry_on(&mut self, step: u64, zeal: f64) {
        if let Some(task) = self.task {
            self.reopen(task.frame, &task.rule.text().name, step, zeal);
        }
    }

    /// Like [`Board::carry_on`], for a task of the named rule that was done earlier and now has more to do.
    pub fn reopen(&mut self, id: FrameId, rule: &str, step: u64, zeal: f64) {
        self.queue.reopen(id, rule, step, zeal, self.frames);
    }

    /// Says that frame `id` has turned out well. Its rule gains standing, and so, by less, do the rules of its forebears.
    pub fn reward(&mut self, id: FrameId, amount: f64) {
        let mut heirs = vec![(id, amount)];
        for _ in 0..GENERATIONS {
            for (id, share) in std::mem::take(&mut heirs) {
                let Provenance { heuristic: Some(rule), parents, .. } = &self.frames[id].provenance else { continue };
                self.queue.credit(rule, share);
                heirs.extend(parents.iter().map(|&parent| (parent, share * INHERITED / parents.len() as f64)));
            }
        }
    }

    /// Adds a rule that the run has learned. It sees the frames made from now on.
    pub fn add_rule(&mut self, rule: Rule) {
        self.queue.add_rule(rule);
    }
}
