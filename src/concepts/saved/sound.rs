//! Whether a saved frame is one that a search could have made. The evaluator trusts all that is checked here.

use crate::concepts::concept::Concept;
use crate::concepts::conjectures::{Claim, Conjecture};
use crate::concepts::lab::NONE;
use crate::concepts::language::Value;
use crate::concepts::search::Memory;
use crate::concepts::search::invent::sort_of;
use crate::concepts::search::survey::{EXAMPLES, steps_in};
use crate::concepts::term::{MOST_WRITTEN_STEPS, Side, Sort, Term};
use crate::frames::{FrameId, Frames};

/// Laws are tried on far smaller bags than this.
const LARGEST_WITNESS: usize = 100;

/// The frames that have been found sound.
#[derive(Clone, Copy)]
pub struct Earlier<'a>(pub &'a Frames);

impl<'a> Earlier<'a> {
    fn concept(self, id: FrameId) -> Option<&'a Concept> {
        (id < self.0.next_id()).then(|| self.0[id].get())?
    }

    /// Whether each of these parts that is there is of its sort.
    fn are(self, parts: &[(Side, Sort)]) -> bool {
        parts.iter().all(|&(part, sort)| part.is_none_or(|id| self.concept(id).is_some_and(|own| own.sort == sort)))
    }

    fn allow_term(self, term: &Term) -> bool {
        use Sort::*;
        use Term::*;
        let one = |a, sort| self.are(&[(Some(a), sort)]);
        match *term {
            Written(ref program) => program.is_sound(&|id| self.concept(id).map(|own| own.signature().takes.len())),
            Canonical(a) => one(a, BagRelation),
            Tallies(a) => one(a, BagOperation),
            Restricted(a, b) => (one(a, BagRelation) || one(a, BagOperation)) && one(b, Class),
            Repeat(a) | Residue(a) | Rounds(a) | Undo(a, _) | Reaches(a) | Level(a, _) => one(a, Operation),
            Sources(a) | Coalesce(a) | Fix(a, ..) | Recur(a, _) => one(a, Operation),
            Meet(a) | Join(a) | Unrelated(a) | Related(a) => one(a, Relation),
            Proper(a) | Count(a) => one(a, Collection),
            Inverse(a) | Where(a, _) | Records(a) => one(a, Function),
            Census(a) | Nth(a) | Next(a) | Gap(a) | Not(a) => one(a, Class),
            Sift(a, b) => one(a, Collection) && one(b, Class),
            Parts(a, b, _) | Amass(a, b) | Splits(a, b) | Ways(a, b, _) | Pairs(a, b) => {
                one(a, Operation) && one(b, Class)
            }
            Compose(a, b) => one(a, Function) && one(b, Function),
            Both(a, b) | Except(a, b) => one(a, Class) && one(b, Class),
            Preimage(a, b) | Stays(a, b) => one(a, Function) && one(b, Class),
            Accumulate(a, b) => self.are(&[(Some(a), Operation), (b, Function)]),
            Range(a, b) => self.are(&[(Some(a), Function), (b, Class)]),
            Fold(a, b, c) => self.are(&[(Some(a), Operation), (Some(b), Collection), (c, Function)]),
            Combine(a, b, c) => self.are(&[(Some(a), Operation), (b, Function), (c, Function)]),
            Compare(a, b, c) => self.are(&[(Some(a), Relation), (b, Function), (c, Function)]),
        }
    }

    /// Whether this concept may be the next frame.
    pub fn allow_concept(self, concept: &Concept) -> bool {
        let Concept { id, term, sort, machine, examples, traits, .. } = concept;
        *id == self.0.next_id()
            && self.allow_term(term)
            && *sort == sort_of(self.0, term)
            && traits.size == steps_in(self.0, term)
            && traits.size <= MOST_WRITTEN_STEPS
            && (machine.is_none() || matches!(sort, Sort::Class | Sort::Function | Sort::Operation | Sort::Relation))
            && (*sort != Sort::Function || examples.len() == EXAMPLES)
            && examples.iter().flatten().all(|&value| value < NONE)
    }

    fn allow_claim(self, claim: &Claim) -> bool {
        use Sort::*;
        let one = |a, sort| self.are(&[(Some(a), sort)]);
        let has_values = |term: &Term| self.allow_term(term) && matches!(sort_of(self.0, term), Class | Function);
        let is_operation = |a| one(a, Operation) || one(a, BagOperation);
        match *claim {
            _ if claim.parts().is_empty() => false,
            Claim::Same(ref term, known) => has_values(term) && self.are(&[(known, sort_of(self.0, term))]),
            Claim::Always(ref term, _) => has_values(term),
            Claim::Subset(a, b) | Claim::Separates(a, b) => one(a, Class) && one(b, Class),
            Claim::AtMost(a, b) => self.are(&[(a, Function), (b, Function)]),
            Claim::Within(a, b) => one(a, Class) && one(b, Function),
            Claim::Closed(a, _) | Claim::Grows(a, _) => one(a, Function),
            Claim::Commutes(_) | Claim::Associates(_) | Claim::Distributes(..) | Claim::Balances(..) => {
                claim.parts().into_iter().all(is_operation)
            }
            Claim::Carries(f, from, to, when) => {
                (one(f, Function) || one(f, BagOperation))
                    && is_operation(from)
                    && self.are(&[(Some(to), Operation), (when, Relation)])
            }
        }
    }

    pub fn allow_conjecture(self, conjecture: &Conjecture) -> bool {
        let is_huge = |value: &Value| matches!(value, Value::Bag(bag) if bag.members().nth(LARGEST_WITNESS).is_some());
        self.allow_claim(&conjecture.claim) && !conjecture.witness.iter().flatten().any(is_huge)
    }

    /// Whether it is the memory of a run that has these frames and no others.
    pub fn allow_memory(self, memory: &Memory) -> bool {
        let (entries, frames) = (&memory.ledger.entries, self.0.next_id().0);
        let is_of_its_sort = |(sort, ids): (usize, &Vec<FrameId>)| {
            ids.iter().all(|&id| self.concept(id).is_some_and(|own| own.sort as usize == sort))
        };
        entries.len() == frames as usize
            && memory.concepts_made <= frames
            && entries.iter().flat_map(|entry| &entry.shortcut).all(|(term, _)| self.allow_term(term))
            && memory.blocks.iter().enumerate().chain(memory.peers.iter().enumerate()).all(is_of_its_sort)
            && memory.in_hand.iter().flat_map(|(.., concepts)| concepts).all(|&id| self.concept(id).is_some())
    }
}
