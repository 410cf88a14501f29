//! Claims that are true but say little. They rank low, and prove nothing of their concepts' worth.

use super::Claim;
use super::filter::ancestors;
use super::notice::lies_in;
use crate::concepts::lab::{Horizon, Lab};
use crate::concepts::term::{Side, Sort, Term};
use crate::frames::FrameId;

impl Claim {
    /// Whether it only carries over an inclusion: a function of a part of n is smaller, so is a count or a total over
    /// less, and what two members of a closed class make is in that class.
    pub(super) fn is_inherited(&self, lab: &Lab<'_>) -> bool {
        let table = |id: FrameId| lab.table(id, Horizon::Usual);
        let is_inside = |inner: FrameId, outer: FrameId| {
            let (inner, outer, sort) = (table(inner), table(outer), lab.concept(inner).sort);
            let is_part = |n: usize| inner.bag(n).iter().all(|member| outer.bag(n).contains(member));
            if sort == Sort::Class {
                lies_in(&inner, &outer)
            } else {
                (2..=inner.top().min(outer.top()).min(60)).all(is_part)
            }
        };
        let outer_of = |f: Side| match lab.concept(f?).term {
            Term::Compose(outer, inner) if lab.concept(inner).traits.formula => Some(outer),
            _ => None,
        };
        let is_moved = |f: Side, g: Side| f.and(g).is_some() && (outer_of(f) == g || outer_of(g) == f);
        match *self {
            Self::AtMost(f, g) | Self::Same(Term::Compare(_, f, g), _) | Self::Always(Term::Compare(_, f, g), _)
                if is_moved(f, g) =>
            {
                true
            }
            Self::AtMost(Some(low), Some(high)) => match (&lab.concept(low).term, &lab.concept(high).term) {
                (&Term::Count(less), &Term::Count(more)) | (&Term::Census(less), &Term::Census(more)) => {
                    is_inside(less, more)
                }
                (&Term::Fold(_, less, f), &Term::Fold(_, more, g)) => f == g && is_inside(less, more),
                (&Term::Ways(op, less, _), &Term::Ways(other, more, _))
                | (&Term::Splits(op, less), &Term::Splits(other, more)) => op == other && is_inside(less, more),
                _ => false,
            },
            Self::Subset(inner, outer) => match (&lab.concept(inner).term, &lab.concept(outer).term) {
                (&Term::Pairs(op, less), &Term::Pairs(other, more)) => op == other && is_inside(less, more),
                (&Term::Pairs(_, class), _) => lab.concept(outer).traits.regular && is_inside(class, outer),
                _ => false,
            },
            _ => false,
        }
    }

    /// Whether one side is defined by way of the class that the other is, or is directly made from.
    pub(super) fn is_circular(&self, lab: &Lab<'_>) -> bool {
        let Some([one, other]) = self.ancestries(lab) else { return false };
        let underlies = |side: FrameId, opposite: &[FrameId]| {
            let mut bases = lab.concept(side).term.parts().into_iter().chain([side]);
            bases.any(|id| lab.concept(id).sort == Sort::Class && opposite.contains(&id))
        };
        match *self {
            Self::Same(_, Some(known)) => underlies(known, &one),
            Self::Subset(inner, outer) => underlies(inner, &other) || underlies(outer, &one),
            _ => false,
        }
    }

    /// Whether it compares two functions loosely where they are in fact equal, or where one is constant, so that a
    /// plainer claim says as much.
    pub(super) fn is_understated(&self, lab: &Lab<'_>) -> bool {
        let Self::Same(Term::Compare(relation, f, g), Some(class)) = *self else { return false };
        let members: Vec<u64> = lab.concept(class).examples.iter().skip(1).flatten().copied().collect();
        let at = |side| lab.at(side, &members, Horizon::Usual, &mut Horizon::Usual.fuel());
        let (left, right) = (at(f), at(g));
        let is_fixed = |values: &Option<Vec<u64>>| {
            values.as_ref().is_some_and(|values| values.iter().all(|&value| value == values[0]))
        };
        (!lab.concept(relation).traits.equivalence && left == right) || is_fixed(&left) || is_fixed(&right)
    }

    /// Whether school algebra settles it: it only sorts two numbers, or is about polynomials and periodic
    /// classes alone.
    pub(super) fn is_routine(&self, lab: &Lab<'_>) -> bool {
        let selects = |id: FrameId| lab.concept(id).traits.selective;
        let is_written = |id: FrameId| matches!(lab.concept(id).term, Term::Written(_));
        match *self {
            // Listing a function's values only gives the function back.
            Self::Same(Term::Nth(class) | Term::Gap(class), _)
                if matches!(lab.concept(class).term, Term::Range(_, None)) =>
            {
                return true;
            }
            // That f cannot tell g(n) from n is plain from what both are made of, and so is that g leaves f alone.
            // A written function was not made from the others, so of it that is news.
            Self::Same(Term::Compose(f, g), Some(known))
                if [f, g].contains(&known) && !is_written(f) && !is_written(g) =>
            {
                return true;
            }
            // The closest bound of some of the numbers under n is n as soon as there are enough of them.
            Self::Same(Term::Fold(op, ..), None) if lab.concept(op).traits.idempotent => return true,
            // Most numbers lie outside an irregular class, and what is built to lie outside it does so plainly.
            Self::Subset(_, outer) | Self::Always(Term::Preimage(_, outer), _)
                if matches!(lab.concept(outer).term, Term::Not(_)) && !lab.concept(outer).traits.regular =>
            {
                return true;
            }
            // Two ways of counting what one operation can do to n.
            Self::Same(Term::Where(..), Some(known))
                if matches!(lab.concept(known).term, Term::Where(..) | Term::Pairs(..))
                    && !self.mixes_operations(lab) =>
            {
                return true;
            }
            Self::Balances(_, one, other) if selects(one) || selects(other) => return true,
            Self::Commutes(op) | Self::Associates(op) if selects(op) => return true,
            // The next member of any common class is near.
            Self::Closed(f, _) | Self::Grows(f, _) => return matches!(lab.concept(f).term, Term::Next(_)),
            // A law of a composite function follows from the laws of its parts.
            Self::Carries(f, ..) => return matches!(lab.concept(f).term, Term::Compose(..) | Term::Combine(..)),
            _ if self.arity() > 1 => return false,
            _ => {}
        }
        let is_plain = |id| {
            let concept = lab.concept(id);
            !concept.sort.is_tabled() || concept.traits.formula || concept.traits.regular
        };
        let searches = matches!(
            self,
            Self::Same(Term::Accumulate(..) | Term::Amass(..) | Term::Fold(..), _) | Self::Always(Term::Ways(..), _)
        );
        // A total is news, but arithmetic on totals is algebra on their closed forms.
        let scales = |id: FrameId| {
            let values = Vec::from_iter(lab.concept(id).examples.iter().flatten());
            values.windows(3).all(|three| three[0].abs_diff(*three[1]) == three[1].abs_diff(*three[2]))
        };
        let is_derived = |term: &Term| {
            matches!(*term, Term::Combine(..)) || matches!(*term, Term::Compose(outer, _) if scales(outer))
        };
        let is_arithmetic = match *self {
            Self::Same(ref term, known) => {
                is_derived(term) || known.is_some_and(|it| is_derived(&lab.concept(it).term))
            }
            _ => false,
        };
        let sums = |id| !is_arithmetic && matches!(lab.concept(id).term, Term::Accumulate(..));
        (!searches || is_arithmetic) && ancestors(lab, &self.parts()).into_iter().all(|id| is_plain(id) && !sums(id))
    }
}
