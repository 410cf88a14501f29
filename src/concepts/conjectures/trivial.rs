//! Claims that only restate their definitions. They are never stated.

use std::collections::BTreeSet;

use super::Claim;
use super::filter::ancestors;
use crate::concepts::lab::{Horizon, Lab, Scramble};
use crate::concepts::term::{Sort, Term};
use crate::frames::FrameId;

impl Claim {
    /// A claim is trivial if it still holds when a concept that it rests on is given meaningless values: it then
    /// follows from how its sides were built, whatever they were built from.
    pub(super) fn is_trivial(&self, lab: &Lab<'_>, exceptions: usize) -> bool {
        let are_twins = |a, b| lab.concept(a).sort == Sort::Class && lab.concept(a).tail == lab.concept(b).tail;
        let is_rewritten = match *self {
            // To distribute over the choice of the greater is only to keep order.
            Self::Distributes(_, over) => lab.concept(over).traits.selective,
            // Putting two numbers in order changes nothing for an operation that ignores their order.
            Self::Balances(_, one, other) => [one, other].iter().all(|&id| lab.concept(id).traits.selective),
            // A closest bound is defined alike in both its arguments.
            Self::Commutes(op) => matches!(lab.concept(op).term, Term::Meet(_) | Term::Join(_)),
            // That the greater of two functions is one of them is a bound, and is stated as one.
            Self::Same(Term::Combine(op, f, g), known)
                if lab.concept(op).traits.idempotent && [f, g].contains(&known) =>
            {
                true
            }
            Self::Same(ref term, Some(other)) => {
                unfolds(lab, term, other)
                    || refolds(lab, term, other)
                    || restores(lab, term, other)
                    || term.parts().into_iter().any(|part| are_twins(part, other))
            }
            Self::Subset(inner, outer) => are_twins(inner, outer),
            _ => false,
        };
        is_rewritten || self.survives(lab, Scramble::Shift, exceptions)
    }

    /// Whether it holds with a stand-in for any one of the concepts that tie its sides together.
    pub(super) fn survives(&self, lab: &Lab<'_>, how: Scramble, exceptions: usize) -> bool {
        let suspects = match *self {
            Self::Subset(..) | Self::Same(_, Some(_)) => {
                let [mut one, other] = self.ancestries(lab).unwrap_or_default();
                // An equivalence that does not need some irregular part of its new side is only padded with it.
                let may_pad = |id: &FrameId| matches!(self, Self::Same(..)) && !lab.concept(*id).traits.regular;
                one.retain(|id| other.contains(id) || may_pad(id));
                one
            }
            Self::Within(..) | Self::Separates(..) | Self::Closed(..) | Self::Grows(..) => Vec::new(),
            _ => ancestors(lab, &self.parts()),
        };
        let is_spoilable = |id: &FrameId| how == Scramble::Shift || lab.concept(*id).sort == Sort::Collection;
        suspects.into_iter().filter(is_spoilable).any(|id| {
            let evidence = lab.scrambling(id, how, |lab| self.check(lab, Horizon::Near));
            evidence.failures.len() <= exceptions && evidence.checked >= 8
        })
    }
}

/// Whether both definitions combine the same members, and differ only in how they pass over the repeats.
fn refolds(lab: &Lab<'_>, term: &Term, other: FrameId) -> bool {
    let (&Term::Fold(op, bags, f), &Term::Fold(other_op, other_bags, g)) = (term, &lab.concept(other).term) else {
        return false;
    };
    let members = |id: FrameId| {
        let table = lab.table(id, Horizon::Near);
        Vec::from_iter((2..=table.top().min(100)).map(|n| BTreeSet::from_iter(table.bag(n).iter().copied())))
    };
    f == g && [op, other_op].iter().any(|&op| lab.concept(op).traits.idempotent) && members(bags) == members(other_bags)
}

/// Whether one definition only puts back what the other has left out: n itself, in a total over a collection.
fn restores(lab: &Lab<'_>, term: &Term, other: FrameId) -> bool {
    let bags = |id: FrameId| match lab.concept(id).term {
        Term::Fold(_, bags, _) | Term::Count(bags) => Some(bags),
        _ => None,
    };
    let is_pair =
        |a: FrameId, b: FrameId| lab.concept(a).term == Term::Proper(b) || lab.concept(b).term == Term::Proper(a);
    term.is_pointwise()
        && term.parts().into_iter().filter_map(bags).any(|own| bags(other).is_some_and(|it| is_pair(own, it)))
}

/// Whether one definition is the other with an operation written out: a repetition done twice, or a relation tested
/// through the operation that defines it.
fn unfolds(lab: &Lab<'_>, term: &Term, other: FrameId) -> bool {
    let one_way = |short: &Term, long: &Term| match (short, long) {
        (&Term::Fix(repeated, ..), &Term::Coalesce(inner)) => {
            lab.concept(repeated).term == Term::Repeat(inner) && !lab.concept(repeated).traits.commutative
        }
        (Term::Restricted(..), &Term::Inverse(f)) => matches!(lab.concept(f).term, Term::Restricted(..)),
        (&Term::Fix(undone, ..), Term::Inverse(_)) => matches!(lab.concept(undone).term, Term::Undo(..)),
        _ => false,
    };
    let known = lab.concept(other);
    // That a class is its own intersection with another is an inclusion, and is stated as one.
    let is_inclusion = matches!(*term, Term::Both(s, t) | Term::Stays(s, t) if other == s || other == t);
    is_inclusion || one_way(term, &known.term) || one_way(&known.term, term)
}
