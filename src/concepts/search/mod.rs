//! The engine: what it remembers, and how the findings of its tasks join the frames.

mod handover;
pub mod invent;
pub mod law_finder;
mod learn;
pub mod ledger;
mod review;
pub mod sequence;
pub mod survey;
mod work;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::concept::Concept;
use super::conjectures::{ATTACKS, Conjecture, notice};
use super::hash::hash_of;
use super::lab::{Cache, Lab};
use super::term::Sort;
use crate::agenda::{Board, Context, Control, Done, Engine, Progress, Task};
use crate::frames::{FrameId, Frames};
use crate::heuristics::{Rule, RuleText};
use law_finder::LawFinder;
use ledger::{Ledger, worth};
use work::Finding;

/// How many of the best concepts of a sort serve as links, and as rivals in the tests of subsumption.
const PEERS: usize = 40;

/// All that the engine knows beside the frames. A saved run keeps it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Memory {
    pub ledger: Ledger,
    /// Whether concepts may earn machine operations.
    pub machines: bool,
    /// Whether worths are ignored.
    pub blind: bool,
    /// For each sort, the building blocks that serve as partners, in the order of their promotion.
    pub blocks: [Vec<FrameId>; Sort::COUNT],
    /// For each sort, the best concepts at the last review.
    pub peers: notice::Peers,
    /// The tasks that have met every block so far: their frame, their rule, the blocks' sort and their number.
    parked: Vec<(FrameId, String, Sort, u64)>,
    /// The sequences that are under way: their frame, their rule, and the concepts that their next step works on.
    pub in_hand: Vec<(FrameId, String, Vec<FrameId>)>,
    /// The greatest own cost at which a concept, and a conjecture, is still kept.
    bars: [Option<f64>; 2],
    /// The rules that the run has learned.
    pub learned: Vec<RuleText>,
    pub concepts_made: u32,
    pub tasks: u64,
    next_review: u64,
}

/// The explorer's engine.
pub struct Search {
    pub memory: Memory,
    pub cache: Cache,
    /// The rules, written and learned.
    rules: Vec<Rule>,
    law_finder: LawFinder,
    /// The concept that each fingerprint stands for.
    prints: FxHashMap<u64, FrameId>,
    /// The hashes of the claims that have been stated.
    claims: FxHashSet<u64>,
}

impl Search {
    /// The engine of a run that has these frames.
    pub fn new(mut memory: Memory, rules: Vec<Rule>, law_finder: LawFinder, frames: &Frames) -> Self {
        memory.ledger.recount(frames);
        let (cache, prints, claims) = <_>::default();
        let mut search = Self { memory, cache, rules, law_finder, prints, claims };
        frames.all::<Concept>().for_each(|(_, concept)| search.index(concept));
        search.claims.extend(frames.all::<Conjecture>().map(|(_, conjecture)| hash_of(&conjecture.claim)));
        search
    }

    fn index(&mut self, concept: &Concept) {
        for &print in &concept.prints {
            self.prints.entry(print).or_insert(concept.id);
        }
        self.prints.extend(concept.prints.last().map(|&print| (print, concept.id)));
    }

    /// Gives a concept its frame. `step` is what its last step cost, and `parent` the frame of the task that made it.
    pub fn admit(
        &mut self,
        mut concept: Concept,
        step: f64,
        parent: Option<FrameId>,
        board: &mut Board<'_>,
    ) -> FrameId {
        concept.id = board.frames().next_id();
        self.index(&concept);
        let worth = self.memory.ledger.open(&concept, step, parent);
        let others = Vec::from_iter(
            concept.term.parts().into_iter().filter(|&part| parent.is_some_and(|parent| part != parent)),
        );
        board.add(concept, worth, &others)
    }

    fn rule(&self, name: &str) -> Option<&Rule> {
        self.rules.iter().find(|rule| rule.text().name == name)
    }

    /// How keen a task should be to go on from block `met`: less so, the dearer the next blocks are beside the best.
    fn zeal(&self, sort: Sort, met: u64) -> f64 {
        let cheapest =
            |blocks: &[FrameId]| blocks.iter().take(4).map(|&id| self.memory.ledger.price(id)).fold(99.0, f64::min);
        let (next, best) = (&self.memory.blocks[sort as usize][met as usize..], &self.memory.peers[sort as usize]);
        worth(cheapest(next) - cheapest(best)) / 1000.0
    }
}

impl Engine for Search {
    type Finding = Finding;

    fn perform(&self, task: &Task, context: Context<'_>) -> Done<Finding> {
        let (lab, frame) = (Lab::new(context.frames, &self.cache, context.control), &context.frames[task.frame]);
        let finding = match (frame.get(), frame.get()) {
            (Some(_), _) if !task.rule.text().then.is_empty() => self.follow(&lab, task),
            (Some(concept), _) => self.work_on_concept(&lab, self.move_of(task), concept, task.step),
            (_, Some(conjecture)) => self.work_on_conjecture(&lab, self.move_of(task), conjecture),
            _ => Finding::default(),
        };
        Done { finding: Finding { is_cut_short: lab.halted(), ..finding }, work: lab.work() }
    }

    fn absorb(&mut self, task: &Task, mut finding: Finding, board: &mut Board<'_>) {
        if finding.is_cut_short {
            return board.carry_on(task.step, 1.0);
        }
        self.memory.tasks += 1;
        let step = self.move_of(task).bits;

        for concept in std::mem::take(&mut finding.concepts) {
            // Another task of this round may have found the same.
            let control = Control::default();
            self.sort_out(&Lab::new(board.frames(), &self.cache, &control), self.move_of(task), concept, &mut finding);
            if let Some(concept) = finding.concepts.pop() {
                let id = self.admit(concept, step, Some(task.frame), board);
                self.memory.concepts_made += 1;
                board.reward(id, board.frames()[id].worth);
                finding.reached.push(id);
            }
        }
        if !task.rule.text().then.is_empty() {
            self.hand_on(task, finding.reached, board);
        }
        let ledger = &mut self.memory.ledger;
        for (id, term) in finding.shortcuts {
            if ledger.length(step, &term.parts()) < ledger.shortest(ledger.entry(id), Concept::at(board.frames(), id)) {
                ledger.entry_mut(id).shortcut = Some((term, step));
            }
        }
        for conjecture in finding.conjectures.into_iter().filter(|it| self.claims.insert(hash_of(&it.claim))) {
            let worth = ledger.open_conjecture(&conjecture, step, board.frames());
            let parents = Vec::from_iter(conjecture.claim.parts().into_iter().filter(|&part| part != task.frame));
            let id = board.add(
                Conjecture { id: board.frames().next_id(), after_concepts: self.memory.concepts_made, ..conjecture },
                worth,
                &parents,
            );
            board.reward(id, worth);
        }
        if let Some(attacked) = finding.attacked {
            if attacked.witness.is_none() && usize::from(attacked.attacks) < ATTACKS.len() {
                board.carry_on(attacked.attacks.into(), 0.9);
            }
            // An attack pays whichever way it goes.
            board.reward(task.frame, board.frames()[task.frame].worth);
            board.update(task.frame, |conjecture| *conjecture = attacked);
        }
        match finding.partners {
            Some((sort, met)) if met < self.memory.blocks[sort as usize].len() as u64 => {
                board.carry_on(met, self.zeal(sort, met))
            }
            Some((sort, met)) => self.memory.parked.push((task.frame, task.rule.text().name.clone(), sort, met)),
            None => {}
        }
    }

    fn review(&mut self, progress: Progress, board: &mut Board<'_>) {
        if self.memory.tasks >= self.memory.next_review || progress.waiting == 0 {
            self.take_stock(board);
        }
    }

    /// One task at a time at first, when each finding changes what is best to do next.
    fn round_size(&self) -> usize {
        (1 + self.memory.tasks / 150).min(64) as usize
    }
}

impl Memory {
    /// The memory of a run that has not begun.
    pub fn new(machines: bool, blind: bool) -> Self {
        Self { machines, blind, ..Self::default() }
    }
}
