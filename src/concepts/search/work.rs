//! What one task does. It reads the frames and changes nothing, so the tasks of a round can run side by side.

use super::handover::consult;
use super::law_finder::{Aim, Lead};
use super::ledger::{Entry, bits};
use super::survey::{Flaw, offer_machine, survey};
use super::{Search, invent};
use crate::concepts::concept::Concept;
use crate::concepts::conjectures::{ATTACKS, Claim, Conjecture, notice};
use crate::concepts::hash::hash_of;
use crate::concepts::lab::Lab;
use crate::concepts::language::Value;
use crate::concepts::term::{Sort, Term};
use crate::frames::FrameId;
use crate::heuristics::Rule;

/// How many of the best operations or relations may join two functions.
const LINKS: usize = 5;
/// The renown that one brief law or second definition does not yet give.
const WELL_KNOWN: f64 = 0.5;

/// One use of a rule.
#[derive(Clone, Copy)]
pub struct Move<'a> {
    pub rule: &'a Rule,
    /// What it adds to the length of a definition or a statement.
    pub bits: f64,
}

impl<'a> From<&'a Rule> for Move<'a> {
    fn from(rule: &'a Rule) -> Self {
        Self { rule, bits: bits(rule.text().worth) }
    }
}

/// What one task found.
#[derive(Default)]
pub struct Finding {
    pub(super) concepts: Vec<Concept>,
    pub(super) conjectures: Vec<Conjecture>,
    /// The known concepts that it has come to again.
    pub(super) reached: Vec<FrameId>,
    /// Known concepts, each with a definition that may be shorter.
    pub(super) shortcuts: Vec<(FrameId, Term)>,
    /// The task's conjecture, after the attack.
    pub(super) attacked: Option<Conjecture>,
    /// The sort of the partners, and how many have now been met.
    pub(super) partners: Option<(Sort, u64)>,
    /// The run was halted, so the task must be done again.
    pub(super) is_cut_short: bool,
}

impl Search {
    fn affords_concept(&self, cost: f64) -> bool {
        self.memory.bars[0].is_none_or(|bar| cost < bar)
    }

    fn affords_conjecture(&self, cost: f64) -> bool {
        self.memory.bars[1].is_none_or(|bar| cost < bar)
    }

    /// Measures a term. It may be a new concept, or show something about the known ones.
    fn examine(&self, lab: &Lab<'_>, by: Move<'_>, term: Term, finding: &mut Finding) {
        if !lab.is_sound(&term) {
            return;
        }
        let (mut concept, flaw) = survey(lab, term, by.rule.action(), self.memory.machines);
        let is_new = concept.prints.last().is_some_and(|print| !self.prints.contains_key(print));
        if self.memory.machines && flaw.is_none() && is_new {
            offer_machine(lab, &mut concept);
        }
        let claim = match (flaw, &concept.term) {
            (None, _) | (_, Term::Tallies(_)) => return self.sort_out(lab, by, concept, finding),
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
        self.propose(lab, by, claim, None, finding);
    }

    /// Keeps a concept if it is new. If it is not, its definition and the known one are conjectured to agree.
    pub(super) fn sort_out(&self, lab: &Lab<'_>, by: Move<'_>, concept: Concept, finding: &mut Finding) {
        let (ledger, step) = (&self.memory.ledger, by.bits);
        // Fingerprints leave out the number 1. The shorter definition decides what holds there.
        let is_outdone = |known: &Concept| {
            known.sort == Sort::Class
                && known.examples.first() != concept.examples.first()
                && known.prints == concept.prints
                && ledger.length(step, &concept.term.parts()) + 0.5 < ledger.own_cost(ledger.entry(known.id), known)
        };
        let known = concept.prints.last().and_then(|print| self.prints.get(print)).map(|&id| lab.concept(id));
        let Some(known) = known.filter(|known| !is_outdone(known)) else {
            if self.affords_concept(ledger.own_cost(&Entry { step, ..Entry::default() }, &concept)) {
                finding.concepts.push(concept);
            }
            return;
        };
        finding.reached.push(known.id);
        if known.term == concept.term {
            return;
        }
        if matches!(concept.sort, Sort::Class | Sort::Function) {
            self.propose(lab, by, Claim::Same(concept.term.clone(), Some(known.id)), None, finding);
        }
        if concept.prints.len() == known.prints.len()
            && !concept.term.parts().iter().any(|&part| lab.descends(part, known.id))
        {
            finding.shortcuts.push((known.id, concept.term));
        }
    }

    fn propose(&self, lab: &Lab<'_>, by: Move<'_>, claim: Claim, lead: Option<Lead>, finding: &mut Finding) {
        let ledger = &self.memory.ledger;
        // A claim that would make its subject's name need not pay for that subject.
        let unknown = claim.subject().filter(|&subject| ledger.entry(subject).renown < WELL_KNOWN);
        let length = ledger.stated_length(by.bits, &claim) - unknown.map_or(0.0, |subject| ledger.price(subject));
        if self.affords_conjecture(length) && !self.claims.contains(&hash_of(&claim)) {
            let stated = claim.state(lab).filter(|it| self.affords_conjecture(length + f64::from(it.surcharge)));
            finding.conjectures.extend(stated.map(|it| Conjecture { lead: lead.map(Box::new), ..it }));
        }
    }

    /// An action that needs no partner.
    pub(super) fn work_alone(&self, lab: &Lab<'_>, by: Move<'_>, concept: &Concept, finding: &mut Finding) {
        let aim = match by.rule.action() {
            "closed-form" => Aim::ClosedForm,
            "growth-rate" => Aim::GrowthRate,
            "laws" => return notice::laws(concept).into_iter().for_each(|it| self.propose(lab, by, it, None, finding)),
            _ => {
                let terms = invent::alone(lab, by.rule, concept);
                return terms.into_iter().for_each(|term| self.examine(lab, by, term, finding));
            }
        };
        if let Some((claim, lead)) = consult(&self.law_finder, lab, concept, aim, by.rule.setting("effort")) {
            self.propose(lab, by, claim, Some(lead), finding);
        }
    }

    /// An action on a concept and one partner.
    pub(super) fn meet(&self, lab: &Lab<'_>, by: Move<'_>, concept: &Concept, partner: FrameId, finding: &mut Finding) {
        let (action, peers, partner) = (by.rule.action(), &self.memory.peers, lab.concept(partner));
        let links = &peers[if action == "compare" { Sort::Relation } else { Sort::Operation } as usize];
        let terms = invent::with_partner(lab, by.rule, concept, partner, &links[..links.len().min(LINKS)]);
        terms.into_iter().for_each(|term| self.examine(lab, by, term, finding));
        let claims = notice::between(lab, action, concept, partner, peers);
        claims.into_iter().for_each(|claim| self.propose(lab, by, claim, None, finding));
    }

    /// One slice of a plain rule's work. With partners, it goes on from the first `met` building blocks.
    pub(super) fn work_on_concept(&self, lab: &Lab<'_>, by: Move<'_>, concept: &Concept, met: u64) -> Finding {
        let mut finding = Finding::default();
        let Some(sort) = invent::partner_sort(by.rule.action(), concept.sort) else {
            self.work_alone(lab, by, concept, &mut finding);
            return finding;
        };
        let blocks = &self.memory.blocks[sort as usize];
        let mut met = (met as usize).min(blocks.len());
        let (start, most_work) = (met, lab.work() + 200 + 100 * met.min(20) as u64);
        // A slice ends when it has done enough work, or made enough for the agenda to choose from.
        while met < blocks.len() && (met == start || (lab.work() < most_work && finding.concepts.len() < 2 + start)) {
            self.meet(lab, by, concept, blocks[met], &mut finding);
            met += 1;
        }
        Finding { partners: Some((sort, met as u64)), ..finding }
    }

    pub(super) fn work_on_conjecture(&self, lab: &Lab<'_>, by: Move<'_>, conjecture: &Conjecture) -> Finding {
        let mut finding = Finding::default();
        match (by.rule.action(), &conjecture.claim) {
            ("attack", _) => finding.attacked = attack(lab, conjecture),
            ("exceptions", &Claim::Subset(inner, outer)) => {
                self.examine(lab, by, Term::Except(inner, outer), &mut finding)
            }
            ("name-the-parts", &Claim::Always(Term::Ways(operation, class, repeats), 1)) => {
                self.examine(lab, by, Term::Parts(operation, class, repeats), &mut finding);
            }
            _ => {}
        }
        finding
    }
}

/// The conjecture after its next attack, unless it has had them all.
fn attack(lab: &Lab<'_>, conjecture: &Conjecture) -> Option<Conjecture> {
    let evidence = conjecture.claim.check(lab, *ATTACKS.get(usize::from(conjecture.attacks))?);
    let is_excused = |case: &Vec<Value>| matches!(case[..], [Value::Number(n)] if conjecture.exceptions.contains(&n));
    Some(Conjecture {
        checked: evidence.checked.max(conjecture.checked),
        instances: evidence.instances.max(conjecture.instances),
        attacks: conjecture.attacks + 1,
        witness: evidence.failures.into_iter().find(|case| !is_excused(case)),
        ..conjecture.clone()
    })
}
