//! The engine: what one task does, and how its findings join the frames.

mod invent;
mod learn;
pub mod ledger;
mod review;
pub mod survey;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::concept::Concept;
use super::conjectures::{ATTACKS, Claim, Conjecture, notice};
use super::lab::{Cache, Lab};
use super::language::Value;
use super::term::{Sort, Term};
use crate::agenda::{Board, Context, Control, Done, Engine, Progress, Task};
use crate::frames::{FrameId, Frames};
use crate::heuristics::RuleText;
use ledger::{Entry, Ledger, bits, worth};
use survey::{Flaw, offer_machine, print, survey};

/// How many of the best concepts of a sort serve as links, and as rivals in the tests of subsumption.
const PEERS: usize = 40;
const LINKS: usize = 5;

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
    peers: notice::Peers,
    /// The tasks that have met every block so far: their frame, their rule, the blocks' sort and their number.
    parked: Vec<(FrameId, String, Sort, u64)>,
    /// The greatest own cost at which a concept, and a conjecture, is still kept.
    bars: [Option<f64>; 2],
    /// The rules that the run has learned.
    pub learned: Vec<RuleText>,
    pub concepts_made: u32,
    tasks: u64,
    next_review: u64,
}

/// The explorer's engine.
#[derive(Default)]
pub struct Search {
    pub memory: Memory,
    pub cache: Cache,
    /// The written rules, from which new ones are learned.
    rules: Vec<RuleText>,
    /// The concept that each fingerprint stands for.
    prints: FxHashMap<u64, FrameId>,
    /// The hashes of the claims that have been stated.
    claims: FxHashSet<u64>,
}

/// What one task found.
#[derive(Default)]
pub struct Finding {
    concepts: Vec<Concept>,
    conjectures: Vec<Conjecture>,
    /// Known concepts, each with a definition that may be shorter.
    shortcuts: Vec<(FrameId, Term)>,
    /// The task's conjecture, after the attack.
    attacked: Option<Conjecture>,
    /// The sort of the partners, and how many have now been met.
    partners: Option<(Sort, u64)>,
    /// The run was halted, so the task must be done again.
    is_cut_short: bool,
}

impl Search {
    /// The engine of a run that has these frames.
    pub fn new(memory: Memory, rules: Vec<RuleText>, frames: &Frames) -> Self {
        let mut search = Self { memory, rules, ..Self::default() };
        frames.all::<Concept>().for_each(|(_, concept)| search.index(concept));
        search.claims.extend(frames.all::<Conjecture>().map(|(_, conjecture)| print(&conjecture.claim)));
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

    fn is_affordable(&self, which: usize, cost: f64) -> bool {
        self.memory.bars[which].is_none_or(|bar| cost < bar)
    }

    /// Measures a term. It may be a new concept, or show something about the known ones.
    fn examine(&self, lab: &Lab<'_>, task: &Task, term: Term, finding: &mut Finding) {
        if !lab.is_sound(&term) {
            return;
        }
        let (mut concept, flaw) = survey(lab, term, task.rule.action(), self.memory.machines);
        let is_new = concept.prints.last().is_some_and(|print| !self.prints.contains_key(print));
        if self.memory.machines && flaw.is_none() && is_new {
            offer_machine(lab, &mut concept);
        }
        let claim = match (flaw, &concept.term) {
            (None, _) | (_, Term::Tallies(_)) => return self.sort_out(lab, task, concept, finding),
            (Some(Flaw::Identity), term) => Claim::Same(term.clone(), None),
            // That a comparison always holds is a bound, and bounds have a test of their own.
            (Some(Flaw::Constant(_)), Term::Compare(relation, ..)) if lab.concept(*relation).traits.share > 0.4 => {
                return;
            }
            (Some(Flaw::Constant(value)), term @ (Term::Compare(..) | Term::Preimage(..) | Term::Ways(..))) => {
                Claim::Always(term.clone(), value)
            }
            _ => return,
        };
        self.propose(lab, task, claim, finding);
    }

    /// Keeps a concept if it is new. If it is not, its definition and the known one are conjectured to agree.
    fn sort_out(&self, lab: &Lab<'_>, task: &Task, concept: Concept, finding: &mut Finding) {
        let (ledger, step) = (&self.memory.ledger, bits(task.rule.text().worth));
        // Fingerprints leave out the number 1. The shorter definition decides what holds there.
        let is_outdone = |known: &Concept| {
            known.sort == Sort::Class
                && known.examples.first() != concept.examples.first()
                && known.prints == concept.prints
                && ledger.length(step, &concept.term.parts()) + 0.5 < ledger.own_cost(ledger.entry(known.id), known)
        };
        let known = concept.prints.last().and_then(|print| self.prints.get(print)).map(|&id| lab.concept(id));
        let Some(known) = known.filter(|known| !is_outdone(known)) else {
            if self.is_affordable(0, ledger.own_cost(&Entry { step, ..Entry::default() }, &concept)) {
                finding.concepts.push(concept);
            }
            return;
        };
        if known.term == concept.term {
            return;
        }
        if matches!(concept.sort, Sort::Class | Sort::Function) {
            self.propose(lab, task, Claim::Same(concept.term.clone(), Some(known.id)), finding);
        }
        if concept.prints.len() == known.prints.len()
            && !concept.term.parts().iter().any(|&part| lab.descends(part, known.id))
        {
            finding.shortcuts.push((known.id, concept.term));
        }
    }

    fn propose(&self, lab: &Lab<'_>, task: &Task, claim: Claim, finding: &mut Finding) {
        let length = self.memory.ledger.stated_length(bits(task.rule.text().worth), &claim);
        if self.is_affordable(1, length) && !self.claims.contains(&print(&claim)) {
            let stated = claim.state(lab);
            finding.conjectures.extend(stated.filter(|it| self.is_affordable(1, length + f64::from(it.surcharge))));
        }
    }

    fn work_on_concept(&self, lab: &Lab<'_>, task: &Task, concept: &Concept, finding: &mut Finding) {
        let (action, peers) = (task.rule.action(), &self.memory.peers);
        let Some(sort) = invent::partner_sort(action, concept.sort) else {
            let claims = if action == "laws" { notice::laws(concept) } else { Vec::new() };
            claims.into_iter().for_each(|claim| self.propose(lab, task, claim, finding));
            return invent::alone(lab, &task.rule, concept)
                .into_iter()
                .for_each(|term| self.examine(lab, task, term, finding));
        };
        let blocks = &self.memory.blocks[sort as usize];
        let links = &peers[if action == "compare" { Sort::Relation } else { Sort::Operation } as usize];
        let mut met = (task.step as usize).min(blocks.len());
        let (start, most_work) = (met, lab.work() + 200 + 100 * met.min(30) as u64);
        // A slice ends when it has done enough work, or made enough for the agenda to choose from.
        while met < blocks.len() && (met == start || (lab.work() < most_work && finding.concepts.len() < 2 + start)) {
            let partner = lab.concept(blocks[met]);
            met += 1;
            let terms = invent::with_partner(lab, &task.rule, concept, partner, &links[..links.len().min(LINKS)]);
            terms.into_iter().for_each(|term| self.examine(lab, task, term, finding));
            let claims = notice::between(lab, action, concept, partner, peers);
            claims.into_iter().for_each(|claim| self.propose(lab, task, claim, finding));
        }
        finding.partners = Some((sort, met as u64));
    }

    fn work_on_conjecture(&self, lab: &Lab<'_>, task: &Task, conjecture: &Conjecture, finding: &mut Finding) {
        match (task.rule.action(), &conjecture.claim) {
            ("attack", claim) => {
                let Some(&horizon) = ATTACKS.get(usize::from(conjecture.attacks)) else { return };
                let evidence = claim.check(lab, horizon);
                let is_excused =
                    |case: &Vec<Value>| matches!(case[..], [Value::Number(n)] if conjecture.exceptions.contains(&n));
                finding.attacked = Some(Conjecture {
                    checked: evidence.checked.max(conjecture.checked),
                    instances: evidence.instances.max(conjecture.instances),
                    attacks: conjecture.attacks + 1,
                    witness: evidence.failures.into_iter().find(|case| !is_excused(case)),
                    ..conjecture.clone()
                });
            }
            ("exceptions", &Claim::Subset(inner, outer)) => {
                self.examine(lab, task, Term::Except(inner, outer), finding)
            }
            ("name-the-parts", &Claim::Always(Term::Ways(operation, class, repeats), 1)) => {
                self.examine(lab, task, Term::Parts(operation, class, repeats), finding);
            }
            _ => {}
        }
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
        let mut finding = Finding::default();
        if let Some(concept) = frame.get() {
            self.work_on_concept(&lab, task, concept, &mut finding);
        } else if let Some(conjecture) = frame.get() {
            self.work_on_conjecture(&lab, task, conjecture, &mut finding);
        }
        finding.is_cut_short = lab.halted();
        Done { finding, work: lab.work() }
    }

    fn absorb(&mut self, task: &Task, mut finding: Finding, board: &mut Board<'_>) {
        if finding.is_cut_short {
            return board.carry_on(task.step, 1.0);
        }
        self.memory.tasks += 1;
        let step = bits(task.rule.text().worth);

        for concept in std::mem::take(&mut finding.concepts) {
            // Another task of this round may have found the same.
            self.sort_out(&Lab::new(board.frames(), &self.cache, &Control::default()), task, concept, &mut finding);
            if let Some(concept) = finding.concepts.pop() {
                let id = self.admit(concept, step, Some(task.frame), board);
                self.memory.concepts_made += 1;
                board.reward(id, board.frames()[id].worth);
            }
        }
        let ledger = &mut self.memory.ledger;
        for (id, term) in finding.shortcuts {
            if ledger.length(step, &term.parts()) < ledger.shortest(ledger.entry(id), Concept::at(board.frames(), id)) {
                ledger.entry_mut(id).shortcut = Some((term, step));
            }
        }
        for conjecture in finding.conjectures.into_iter().filter(|it| self.claims.insert(print(&it.claim))) {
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

    /// Whether it refers only to what these frames hold.
    pub fn fits(&self, frames: &Frames) -> bool {
        let shortcuts = self.ledger.entries.iter().flat_map(|entry| &entry.shortcut).flat_map(|(term, _)| term.parts());
        let mut concepts = self.blocks.iter().chain(&self.peers).flatten().copied().chain(shortcuts);
        self.ledger.entries.len() == frames.next_id().0 as usize
            && concepts.all(|id| id < frames.next_id() && frames[id].get::<Concept>().is_some())
    }
}
