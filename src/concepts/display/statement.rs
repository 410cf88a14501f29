//! Conjectures as sentences.

use std::mem::discriminant;

use super::notation::{Text, letter};
use super::{Writer, formula, glossary};
use crate::concepts::conjectures::{Claim, Conjecture, Rate};
use crate::concepts::language::Type;
use crate::concepts::term::{Sort, Term};
use crate::frames::FrameId;
use crate::text::listed;

impl Writer<'_> {
    /// The claim with its exceptions.
    pub(super) fn statement(self, conjecture: &Conjecture) -> String {
        let claim = self.claim(&conjecture.claim);
        let is_partial = |id: FrameId| self.concept(id).sort == Sort::Operation && self.concept(id).traits.share < 1.0;
        match conjecture.exceptions[..] {
            [] if conjecture.claim.arity() > 1 && conjecture.claim.parts().into_iter().any(is_partial) => {
                format!("{claim}, wherever every part has a value")
            }
            [] => claim,
            _ => format!("{claim}, except at {}", listed(&conjecture.exceptions)),
        }
    }

    /// The familiar name of the conjecture in frame `id`.
    pub fn theorem(self, id: FrameId) -> Option<&'static str> {
        glossary::theorem(&self.claim(&self.frames[id].get::<Conjecture>()?.claim))
    }

    /// How far the conjecture in frame `id` has been checked, or what refutes it.
    pub fn standing(self, id: FrameId) -> Option<String> {
        let conjecture: &Conjecture = self.frames[id].get()?;
        let subject = self.concept(conjecture.claim.parts()[0]).signature().takes[0];
        let checked = grouped(conjecture.checked);
        if let Claim::Grows(_, Rate { percent, .. }) = conjecture.claim {
            let from = grouped(Rate::FROM);
            return Some(match conjecture.witness.as_deref() {
                Some(&[at]) => format!("within {percent}% from {from} on, but refuted at {}", self.value(at)),
                _ => format!("an approximation, within {percent}% from {from} to {checked}"),
            });
        }
        Some(match &conjecture.witness {
            Some(witness) => format!("refuted at {}", listed(witness.iter().map(|&value| self.value(value)))),
            None if conjecture.claim.arity() == 1 => match conjecture.few_instances() {
                Some(few) if matches!(conjecture.claim, Claim::Same(..)) => {
                    format!("checked to {checked}, where only {few} numbers are of that kind")
                }
                Some(few) => format!("checked to {checked}, which is only {few} cases"),
                None => format!("checked to {checked}"),
            },
            None if subject == Type::Number => format!("checked to {checked} in each variable"),
            None => format!("checked on bags of up to {checked}"),
        })
    }

    fn claim(self, claim: &Claim) -> String {
        let [n, a, b, c] = ["n", "a", "b", "c"].map(letter);
        let one = |id: FrameId, x: &Text| self.apply(id, std::slice::from_ref(x), 0);
        let two = |id: FrameId, x: &Text, y: &Text| self.apply(id, &[x.clone(), y.clone()], 0);
        let written = |term: &Term| self.term(term, std::slice::from_ref(&n), 0);
        match *claim {
            Claim::Same(ref term, Some(known)) => {
                let concept = self.concept(known);
                // A familiar name or notation may stand for the very definition that it is compared with.
                let is_alike = concept.sort == Sort::Function
                    && !concept.traits.formula
                    && discriminant(term) == discriminant(&concept.term);
                let is_echo = is_alike || one(known, &n).0 == written(term).0;
                let other = if is_echo { written(&concept.term) } else { one(known, &n) };
                match concept.sort {
                    Sort::Class => format!("{other} exactly when {}", written(term)),
                    _ => format!("{} = {}", other.closed(), written(term)),
                }
            }
            Claim::Same(ref term, None) => format!("{} = n", written(term).closed()),
            Claim::Always(Term::Ways(operation, class, repeats), 1) => {
                format!("every number is {} in exactly one way", self.assembly(operation, class, repeats, 0))
            }
            Claim::Always(ref term @ Term::Ways(..), value) => format!("{} is always {value}", written(term)),
            Claim::Always(ref term, _) => format!("{}, for every n", written(term)),
            Claim::Subset(inner, outer) => format!("if {}, then {}", one(inner, &n), one(outer, &n)),
            Claim::AtMost(low, high) => format!("{} ≤ {}", self.side(low, &n, 0).closed(), self.side(high, &n, 0)),
            Claim::Within(class, reach) => {
                format!("at least one of the {} lies above n and at most {}", self.members(class, 0), one(reach, &n))
            }
            Claim::Separates(class, posts) => {
                format!(
                    "at least one of the {} lies between any two successive {}",
                    self.members(class, 0),
                    self.members(posts, 0)
                )
            }
            Claim::Closed(f, ref form) => format!("{} = {}", one(f, &n).closed(), formula::closed(form)),
            Claim::Grows(f, rate) => format!("{} ≈ {}", one(f, &n).closed(), formula::rate(rate)),
            Claim::Commutes(op) => format!("{} = {}", two(op, &a, &b), two(op, &b, &a)),
            Claim::Associates(op) => {
                let (first, second) = (two(op, &a, &b), two(op, &b, &c));
                format!("{} = {}", two(op, &first.bracketed(), &c), two(op, &a, &second))
            }
            Claim::Distributes(op, over) => {
                format!("{} = {}", two(op, &two(over, &a, &b), &c), two(over, &two(op, &a, &c), &two(op, &b, &c)))
            }
            Claim::Balances(op, left, right) => {
                format!("{} = {}", two(op, &two(left, &a, &b), &two(right, &a, &b)), two(op, &a, &b))
            }
            Claim::Carries(f, from, to, when) => {
                let condition = when.map(|when| format!(" when {}", two(when, &a, &b))).unwrap_or_default();
                let part = |x: &Text| one(f, x);
                format!("{} = {}{condition}", one(f, &two(from, &a, &b)).closed(), two(to, &part(&a), &part(&b)))
            }
        }
    }
}

/// A number with its thousands marked.
pub fn grouped(number: u64) -> String {
    if number < 1000 { number.to_string() } else { format!("{},{:03}", grouped(number / 1000), number % 1000) }
}
