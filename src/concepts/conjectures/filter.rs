//! What a claim must pass to be stated: it holds so far, and it is no restatement of its definitions.

use std::mem::discriminant;

use super::{Claim, Conjecture, SLIGHT};
use crate::concepts::lab::{Horizon, Lab, Scramble};
use crate::concepts::language::Value;
use crate::concepts::search::survey::print;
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
        let least = if self.arity() == 1 { 30 } else { 2 };
        if excused > MOST_EXCEPTIONS || evidence.checked < least || self.is_trivial(lab, exceptions.len()) {
            return None;
        }
        // What holds whichever members a collection has, between its first and its last, is true but shallow.
        let is_shallow = self.survives(lab, Scramble::Thin, exceptions.len());
        if is_shallow && matches!(self, Self::Always(..) | Self::Same(_, None)) {
            return None;
        }
        let roots = self.roots(lab);
        let is_slight = is_shallow || (self.arity() == 1 && self.is_routine(lab));
        let surcharge = 0.2 * excused as f32 + if is_slight { SLIGHT } else { 0.0 };
        let topic = if roots.is_empty() { print(self.parts()) } else { print((self.arity(), roots)) };
        let (checked, witness) = (evidence.checked, None);
        Some(Conjecture { claim: self, exceptions, checked, attacks: 0, witness, surcharge, topic, after_concepts: 0 })
    }

    /// A claim is trivial if it still holds when a concept that it rests on is given meaningless values: it then
    /// follows from how its sides were built, whatever they were built from.
    fn is_trivial(&self, lab: &Lab<'_>, exceptions: usize) -> bool {
        let is_rewritten = matches!(*self, Self::Same(ref term, Some(other)) if unfolds(lab, term, other));
        is_rewritten || self.survives(lab, Scramble::Shift, exceptions)
    }

    /// Whether it holds with a stand-in for any one of the concepts that tie its sides together.
    fn survives(&self, lab: &Lab<'_>, how: Scramble, exceptions: usize) -> bool {
        let suspects = match *self {
            Self::Subset(a, b) | Self::AtMost(Some(a), Some(b)) => {
                let theirs = ancestors(lab, &[b]);
                ancestors(lab, &[a]).into_iter().filter(|id| theirs.contains(id)).collect()
            }
            Self::Within(..) | Self::Separates(..) => Vec::new(),
            _ => ancestors(lab, &self.parts()),
        };
        let is_spoilable = |id: &FrameId| match how {
            Scramble::Shift => !lab.concept(*id).is_universe(),
            Scramble::Thin => lab.concept(*id).sort == Sort::Collection,
        };
        suspects.into_iter().filter(is_spoilable).any(|id| {
            let evidence = lab.scrambling(id, how, |lab| self.check(lab, Horizon::Near));
            evidence.failures.len() <= exceptions && evidence.checked >= 8
        })
    }

    /// Whether school algebra settles it: it is about polynomials and periodic classes only.
    fn is_routine(&self, lab: &Lab<'_>) -> bool {
        let is_plain = |id| {
            let concept = lab.concept(id);
            !concept.sort.is_tabled() || concept.traits.formula || concept.traits.regular
        };
        let searches =
            matches!(self, Self::Same(Term::Accumulate(..) | Term::Fold(..), _) | Self::Always(Term::Ways(..), _));
        let sums = |id| matches!(lab.concept(id).term, Term::Accumulate(..));
        !searches && ancestors(lab, &self.parts()).into_iter().all(|id| is_plain(id) && !sums(id))
    }

    /// The nearest concepts under it that are no mere formulas of others.
    fn roots(&self, lab: &Lab<'_>) -> Vec<u64> {
        let (mut roots, mut open) = (Vec::new(), self.parts());
        if let Self::Same(term, _) | Self::Always(term, _) = self {
            roots.extend((!term.is_pointwise()).then(|| print(discriminant(term))));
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
fn ancestors(lab: &Lab<'_>, parts: &[FrameId]) -> Vec<FrameId> {
    let tabled = parts.iter().copied().filter(|&id| lab.concept(id).sort.is_tabled());
    distinct(tabled.flat_map(|id| std::iter::once(id).chain(ancestors(lab, &lab.concept(id).term.parts()))))
}

/// Whether one definition is the other with an operation written out: a repetition done twice, or a relation tested
/// through the operation that defines it.
fn unfolds(lab: &Lab<'_>, term: &Term, other: FrameId) -> bool {
    let one_way = |short: &Term, long: &Term| match (short, long) {
        (&Term::Fix(repeated, ..), &Term::Coalesce(inner)) => {
            lab.concept(repeated).term == Term::Repeat(inner) && !lab.concept(repeated).traits.commutative
        }
        (&Term::Fix(undone, ..), Term::Inverse(_)) => matches!(lab.concept(undone).term, Term::Undo(..)),
        _ => false,
    };
    let known = lab.concept(other);
    // That a class is its own intersection with another is an inclusion, and is stated as one.
    let is_inclusion = matches!(*term, Term::Both(s, t) | Term::Stays(s, t) if other == s || other == t);
    is_inclusion || one_way(term, &known.term) || one_way(&known.term, term)
}
