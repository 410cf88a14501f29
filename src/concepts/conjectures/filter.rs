//! What a claim must pass to be stated: it holds so far, and it is no restatement of its definitions.

use std::collections::BTreeSet;
use std::mem::discriminant;

use super::notice::lies_in;
use super::{Claim, Conjecture, SLIGHT};
use crate::concepts::lab::{Horizon, Lab, Scramble};
use crate::concepts::language::{Type, Value};
use crate::concepts::search::survey::print;
use crate::concepts::term::{Side, Sort, Term, distinct};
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
                print((form.terms.first().map(|&(_, power, base)| (power, base)), depth > 1))
            }
            _ if roots.is_empty() => print(self.parts()),
            _ => print((self.arity(), roots)),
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

    /// A claim is trivial if it still holds when a concept that it rests on is given meaningless values: it then
    /// follows from how its sides were built, whatever they were built from.
    fn is_trivial(&self, lab: &Lab<'_>, exceptions: usize) -> bool {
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
    fn survives(&self, lab: &Lab<'_>, how: Scramble, exceptions: usize) -> bool {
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

    /// The concepts of one number under each of its two sides.
    fn ancestries(&self, lab: &Lab<'_>) -> Option<[Vec<FrameId>; 2]> {
        let sides = match *self {
            Self::Same(ref term, other) => [term.parts(), Vec::from_iter(other)],
            Self::AtMost(low, high) => [Vec::from_iter(low), Vec::from_iter(high)],
            Self::Subset(a, b) | Self::Within(a, b) | Self::Separates(a, b) => [vec![a], vec![b]],
            _ => return None,
        };
        Some(sides.map(|side| ancestors(lab, &side)))
    }

    /// Whether its concepts rest on more than one operation.
    fn mixes_operations(&self, lab: &Lab<'_>) -> bool {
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

    /// Whether it only carries over an inclusion: a function of a part of n is smaller, so is a count or a total over
    /// less, and what two members of a closed class make is in that class.
    fn is_inherited(&self, lab: &Lab<'_>) -> bool {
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
    fn is_circular(&self, lab: &Lab<'_>) -> bool {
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

    /// Whether it compares two functions loosely where they are in fact equal, or where one is constant, so that a plainer claim says as much.
    fn is_understated(&self, lab: &Lab<'_>) -> bool {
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
    fn is_routine(&self, lab: &Lab<'_>) -> bool {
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
        let is_arithmetic = matches!(*self, Self::Same(ref term, known) if is_derived(term) || known.is_some_and(|it| is_derived(&lab.concept(it).term)));
        let sums = |id| !is_arithmetic && matches!(lab.concept(id).term, Term::Accumulate(..));
        (!searches || is_arithmetic) && ancestors(lab, &self.parts()).into_iter().all(|id| is_plain(id) && !sums(id))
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
    let tabled = parts.iter().copied().filter(|&id| lab.concept(id).sort.is_tabled() && !lab.concept(id).is_universe());
    distinct(tabled.flat_map(|id| std::iter::once(id).chain(ancestors(lab, &lab.concept(id).term.parts()))))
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
