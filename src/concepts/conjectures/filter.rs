//! What a claim must pass to be stated: it holds so far, and is not `trivial`. One that is `slight` pays extra.

use std::mem::discriminant;

use super::{Claim, Conjecture, SLIGHT};
use crate::concepts::hash::hash_of;
use crate::concepts::lab::{Horizon, Lab, Scramble};
use crate::concepts::language::{Type, Value};
use crate::concepts::term::{Sort, Term, distinct};
use crate::frames::FrameId;

/// A claim may fail at 1, and at this many numbers more.
const MOST_EXCEPTIONS: usize = 3;
const LARGEST_EXCEPTION: u64 = 12;

impl Claim {
    /// The conjecture, unless the claim is false or trivial.
    pub fn state(self, lab: &Lab<'_>) -> Option<Conjecture> {
        let evidence = self.check(lab, Horizon::Usual);
        let small = |case: &Vec<Value>| match case[..] {
            [Value::Number(n)] if n <= LARGEST_EXCEPTION => Some(n),
            _ => None,
        };
        let exceptions: Vec<u64> = evidence.failures.iter().map(small).collect::<Option<_>>()?;
        let excused = exceptions.iter().filter(|&&n| n > 1).count();
        let least = match self.arity() {
            1 => 30,
            _ if lab.concept(self.parts()[0]).signature().takes[0] == Type::Number => 5,
            _ => 2,
        };
        if excused > MOST_EXCEPTIONS || evidence.checked < least || self.is_trivial(lab, exceptions.len()) {
            return None;
        }
        // What holds whichever members a collection has, between its first and its last, is true but shallow.
        let is_shallow = self.survives(lab, Scramble::Thin, exceptions.len());
        let is_undoing = matches!(self, Self::Same(_, None)) && self.is_routine(lab);
        if is_undoing || (is_shallow && matches!(self, Self::Always(..) | Self::Same(_, None))) {
            return None;
        }
        let roots = self.roots(lab);
        let is_slight = (is_shallow && !self.mixes_operations(lab) && !matches!(self, Self::AtMost(..)))
            || self.is_routine(lab)
            || self.is_inherited(lab)
            || self.is_circular(lab)
            || self.is_understated(lab);
        let surcharge =
            0.2 * excused as f32 + if is_slight { SLIGHT } else { 1.5 * f32::from(is_shallow) - self.surprise(lab) };
        let topic = match &self {
            // One sum of a formula is much like another of its degree, and so is one sum of sums.
            Self::Closed(f, form) => {
                let depth = ancestors(lab, &[*f]).into_iter().filter(|&id| !lab.concept(id).traits.formula).count();
                hash_of((form.terms.first().map(|&(_, power, base)| (power, base)), depth > 1))
            }
            _ if roots.is_empty() => hash_of(self.parts()),
            _ => hash_of((self.arity(), roots)),
        };
        let (checked, witness) = (evidence.checked, None);
        Some(Conjecture {
            id: lab.frames.next_id(),
            claim: self,
            exceptions,
            checked,
            instances: evidence.instances,
            attacks: 0,
            witness,
            surcharge,
            topic,
            after_concepts: 0,
            lead: None,
        })
    }

    /// The concepts of one number under each of its two sides.
    pub(super) fn ancestries(&self, lab: &Lab<'_>) -> Option<[Vec<FrameId>; 2]> {
        let sides = match *self {
            Self::Same(ref term, other) => [term.parts(), Vec::from_iter(other)],
            Self::AtMost(low, high) => [Vec::from_iter(low), Vec::from_iter(high)],
            Self::Subset(a, b) | Self::Within(a, b) | Self::Separates(a, b) => [vec![a], vec![b]],
            _ => return None,
        };
        Some(sides.map(|side| ancestors(lab, &side)))
    }

    /// Whether its concepts rest on more than one operation.
    pub(super) fn mixes_operations(&self, lab: &Lab<'_>) -> bool {
        let below = ancestors(lab, &self.parts()).into_iter().flat_map(|id| lab.concept(id).term.parts());
        let is_operation =
            |id: &FrameId| lab.concept(*id).sort == Sort::Operation && !lab.concept(*id).traits.selective;
        distinct(below.chain(self.parts()).filter(is_operation)).len() > 1
    }

    /// The bits that it earns for tying together sides that were built from different things.
    fn surprise(&self, lab: &Lab<'_>) -> f32 {
        let is_apart = self
            .ancestries(lab)
            .is_some_and(|[one, other]| !other.is_empty() && one.iter().all(|id| !other.contains(id)));
        let bridge = f32::from(is_apart) + if self.mixes_operations(lab) { 1.0 } else { -1.0 };
        match *self {
            Self::Always(Term::Ways(..), _) => 2.0,
            Self::Closed(..) | Self::Grows(..) => 1.0,
            // To agree on values that never repeat is far more evidence than to agree on yes and no.
            Self::Same(_, Some(known)) if lab.concept(known).traits.increasing => 2.5 + bridge,
            Self::Same(..) => 1.0 + bridge,
            Self::Subset(..) => bridge,
            Self::AtMost(Some(low), Some(high)) => {
                // Where both sides are 0 or 1, they meet for want of room.
                let (low, high) = (lab.table(low, Horizon::Usual), lab.table(high, Horizon::Usual));
                let known = 1..=low.known().min(high.known()).max(1) as u64;
                4.0 * known.clone().filter(|&n| low.get(n) > 1 && low.get(n) == high.get(n)).count() as f32
                    / *known.end() as f32
            }
            _ => 0.0,
        }
    }

    /// The nearest concepts under it that are no mere formulas of others.
    fn roots(&self, lab: &Lab<'_>) -> Vec<u64> {
        let (mut roots, mut open) = (Vec::new(), self.parts());
        if let Self::Same(term, _) | Self::Always(term, _) = self {
            roots.extend((!term.is_pointwise()).then(|| hash_of(discriminant(term))));
        }
        while let Some(id) = open.pop() {
            let concept = lab.concept(id);
            if concept.sort.is_tabled() && !concept.traits.formula {
                if concept.term.is_pointwise() { open.extend(concept.term.parts()) } else { roots.push(id.0.into()) }
            }
        }
        roots.sort_unstable();
        roots.dedup();
        roots
    }
}

/// The concepts of one number among these and in their definitions.
pub(super) fn ancestors(lab: &Lab<'_>, parts: &[FrameId]) -> Vec<FrameId> {
    let tabled = parts.iter().copied().filter(|&id| lab.concept(id).sort.is_tabled() && !lab.concept(id).is_universe());
    distinct(tabled.flat_map(|id| std::iter::once(id).chain(ancestors(lab, &lab.concept(id).term.parts()))))
}
