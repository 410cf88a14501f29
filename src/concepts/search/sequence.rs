//! Rules with `then`: a sequence of steps that is carried through as one piece of work.
//!
//! Each step is a slice of the same task, and works on what the last one made or came to again. So a sequence does not
//! wait for a dull middle concept to rise on the agenda, and its later steps, being expected, cost less.

use super::work::{Finding, Move};
use super::{Search, invent};
use crate::agenda::{Board, Task};
use crate::concepts::concept::Concept;
use crate::concepts::lab::Lab;
use crate::concepts::term::distinct;
use crate::frames::FrameId;
use crate::heuristics::{Rule, RuleText};
use crate::text::suggestion;

/// The most rules under `then`.
const MOST_STEPS: usize = 4;
/// How many of the best partners each step meets, and how many of its results the next takes up.
const PARTNERS: usize = 4;
const IN_HAND: usize = 3;
/// The share of its usual cost that a later step has.
const EXPECTED: f64 = 0.75;
/// How much keener a sequence is to go on than it was to begin.
const ZEAL: f64 = 2.0;

/// What is wrong with a rule's `then`, given all the rules.
pub fn fault(text: &RuleText, rules: &[Rule]) -> Option<String> {
    let is_step = |rule: &&RuleText| rule.then.is_empty() && rule.on != "conjecture";
    let steps = || rules.iter().map(Rule::text).filter(is_step).map(|rule| &*rule.name);
    if text.then.len() > MOST_STEPS || (text.on == "conjecture" && !text.then.is_empty()) {
        return Some(format!("`then` takes up to {MOST_STEPS} rules, and only after a rule on a concept"));
    }
    let stranger = text.then.iter().find(|name| steps().all(|known| known != *name))?;
    Some(format!("`{stranger}` is no rule of one step on a concept; {}", suggestion(stranger, steps())))
}

impl Search {
    /// The rule that a task's slice follows, and what its step costs.
    pub(super) fn move_of<'a>(&'a self, task: &'a Task) -> Move<'a> {
        let later = (task.step as usize).checked_sub(1).and_then(|at| task.rule.text().then.get(at));
        let Some(rule) = later.and_then(|name| self.rule(name)) else { return Move::from(&*task.rule) };
        Move { rule, bits: EXPECTED * Move::from(rule).bits }
    }

    fn place_in_hand(&self, task: &Task) -> Option<usize> {
        self.memory.in_hand.iter().position(|(frame, rule, _)| *frame == task.frame && *rule == task.rule.text().name)
    }

    /// One step of a sequence.
    pub(super) fn follow(&self, lab: &Lab<'_>, task: &Task) -> Finding {
        let (by, mut finding) = (self.move_of(task), Finding::default());
        let in_hand =
            self.place_in_hand(task).map_or(std::slice::from_ref(&task.frame), |at| &self.memory.in_hand[at].2);
        for concept in in_hand.iter().map(|&id| lab.concept(id)).filter(|concept| by.rule.applies(*concept)) {
            match invent::partner_sort(by.rule.action(), concept.sort) {
                None => self.work_alone(lab, by, concept, &mut finding),
                Some(sort) => {
                    let partners = self.memory.peers[sort as usize].iter().take(PARTNERS);
                    partners.for_each(|&partner| self.meet(lab, by, concept, partner, &mut finding));
                }
            }
        }
        finding
    }

    /// Hands the best results of a step that suit the next rule to the next slice.
    pub(super) fn hand_on(&mut self, task: &Task, results: Vec<FrameId>, board: &mut Board<'_>) {
        if let Some(at) = self.place_in_hand(task) {
            self.memory.in_hand.remove(at);
        }
        let Some(next) = task.rule.text().then.get(task.step as usize).and_then(|name| self.rule(name)) else { return };
        let mut results = distinct(results.into_iter().filter(|&id| next.applies(Concept::at(board.frames(), id))));
        results.sort_by(|&a, &b| self.memory.ledger.price(a).total_cmp(&self.memory.ledger.price(b)));
        results.truncate(IN_HAND);
        if !results.is_empty() {
            self.memory.in_hand.push((task.frame, task.rule.text().name.clone(), results));
            board.carry_on(task.step + 1, ZEAL);
        }
    }
}
