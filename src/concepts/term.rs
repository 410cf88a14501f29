//! Definitions. A term is one step of construction from earlier concepts, so a run's terms form one shared graph.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::language::{Program, Type};
use crate::frames::FrameId as Id;

/// The most steps in a starting concept, with those that it calls written out. Some tests walk through them all.
pub const MOST_WRITTEN_STEPS: u32 = 10_000;

/// A function of n, or with `None` n itself.
pub type Side = Option<Id>;

/// What sort of thing a concept is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Sort {
    /// A set of numbers.
    Class,
    /// From a number to a number.
    Function,
    /// From two numbers to a number.
    Operation,
    /// True or false of two numbers.
    Relation,
    /// From a number to a bag of numbers.
    Collection,
    /// True or false of bags and atoms.
    BagRelation,
    /// Any other map of bags and atoms.
    BagOperation,
}

impl Sort {
    /// How many sorts there are.
    pub const COUNT: usize = 7;

    /// The word that a rule's `on` uses.
    pub fn name(self) -> &'static str {
        match self {
            Self::Class => "class",
            Self::Function => "function",
            Self::Operation => "operation",
            Self::Relation => "relation",
            Self::Collection => "collection",
            Self::BagRelation => "bag-relation",
            Self::BagOperation => "bag-operation",
        }
    }

    /// Whether its concepts take one number, so that their values make a table.
    pub fn is_tabled(self) -> bool {
        matches!(self, Self::Class | Self::Function | Self::Collection)
    }

    /// The sort of a concept with these types.
    pub fn of(takes: &[Type], gives: Type) -> Self {
        match (takes, gives) {
            ([Type::Number], Type::Truth) => Self::Class,
            ([Type::Number], Type::Number) => Self::Function,
            ([Type::Number, Type::Number], Type::Truth) => Self::Relation,
            ([Type::Number, Type::Number], Type::Number) => Self::Operation,
            (_, Type::Truth) => Self::BagRelation,
            _ => Self::BagOperation,
        }
    }
}

/// Which argument of an operation is meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Place {
    Left,
    Right,
}

impl Place {
    /// The two arguments, with `this` in this place.
    pub fn arrange<T>(self, this: T, other: T) -> (T, T) {
        if self == Self::Left { (this, other) } else { (other, this) }
    }
}

/// Whether a bag of parts may hold a member twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Repeats {
    Allowed,
    Barred,
}

/// A definition. Below, ∘ is an operation, R a relation, f and g functions, S and T classes and C a collection.
/// The fields come in the order in which the comment names them.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Term {
    /// An equation: given, or weakened from one that was.
    Written(Arc<Program>),
    /// The first bag that an equivalence relates to the argument.
    Canonical(Id),
    /// The bags that a canonical map gives, when they are the tallies. They are written 0, 1, 2, …
    Tallies(Id),
    /// A concept of bags, restricted to that class of tallies.
    Restricted(Id, Id),

    /// a ∘ a ∘ … ∘ a, b times.
    Repeat(Id),
    /// What is left of a when "∘ b" has been applied until it has no value.
    Residue(Id),
    /// How often "∘ b" can be applied to a.
    Rounds(Id),
    /// The least x that, in this place of ∘ and with b in the other, gives a.
    Undo(Id, Place),
    /// The greatest lower bound under R.
    Meet(Id),
    /// The least upper bound under R.
    Join(Id),

    /// a ∘ x = b for some x.
    Reaches(Id),
    /// a ∘ b has this value.
    Level(Id, u64),
    /// R does not hold.
    Unrelated(Id),

    /// The a with a ∘ b = n for some b.
    Sources(Id),
    /// The a up to n with a R n.
    Related(Id),
    /// The members of C(n) other than n.
    Proper(Id),
    /// The members of C(n) that are in S.
    Sift(Id, Id),
    /// The one bag that ∘ combines to n, from members of S.
    Parts(Id, Id, Repeats),

    /// n ∘ n.
    Coalesce(Id),
    /// ∘ with a constant in one place.
    Fix(Id, Place, u64),
    /// f(g(n)).
    Compose(Id, Id),
    /// ∘ of f(n) and g(n).
    Combine(Id, Side, Side),
    /// The x with f(x) = n.
    Inverse(Id),
    /// Each value is ∘ of the last two, starting from 1 and this number.
    Recur(Id, u64),
    /// The size of C(n).
    Count(Id),
    /// ∘ over C(n), of f of each member.
    Fold(Id, Id, Side),
    /// ∘ over f(1), …, f(n).
    Accumulate(Id, Side),
    /// ∘ over the first n members of S.
    Amass(Id, Id),
    /// How many members of S are at most n.
    Census(Id),
    /// The nth member of S.
    Nth(Id),
    /// The least member of S above n.
    Next(Id),
    /// How far the nth member of S is from the next.
    Gap(Id),
    /// The number of unordered pairs that ∘ combines to n, from members of S.
    Splits(Id, Id),
    /// The number of bags that ∘ combines to n, from members of S.
    Ways(Id, Id, Repeats),

    /// The values of f, on S if there is one.
    Range(Id, Option<Id>),
    /// The n at which f has this value.
    Where(Id, u64),
    /// The n at which f is greater than ever before.
    Records(Id),
    /// The n that are not in S.
    Not(Id),
    /// The n in both S and T.
    Both(Id, Id),
    /// The n in S but not in T.
    Except(Id, Id),
    /// The n for which R holds of f(n) and g(n).
    Compare(Id, Side, Side),
    /// The n with f(n) in S.
    Preimage(Id, Id),
    /// The n with f(n) in S that are themselves in S.
    Stays(Id, Id),
    /// The values of ∘ on two members of S.
    Pairs(Id, Id),
}

impl Term {
    /// The concepts that it is built from, each once.
    pub fn parts(&self) -> Vec<Id> {
        use Term::*;
        let named = match *self {
            Written(ref program) => return distinct(program.body.callees()),
            Canonical(a)
            | Tallies(a)
            | Repeat(a)
            | Residue(a)
            | Rounds(a)
            | Undo(a, _)
            | Meet(a)
            | Join(a)
            | Reaches(a)
            | Level(a, _)
            | Unrelated(a)
            | Sources(a)
            | Related(a)
            | Proper(a)
            | Coalesce(a)
            | Fix(a, ..)
            | Inverse(a)
            | Recur(a, _)
            | Count(a)
            | Census(a)
            | Nth(a)
            | Next(a)
            | Gap(a)
            | Where(a, _)
            | Records(a)
            | Not(a) => [Some(a), None, None],
            Restricted(a, b)
            | Sift(a, b)
            | Parts(a, b, _)
            | Compose(a, b)
            | Amass(a, b)
            | Splits(a, b)
            | Ways(a, b, _)
            | Both(a, b)
            | Except(a, b)
            | Preimage(a, b)
            | Stays(a, b)
            | Pairs(a, b) => [Some(a), Some(b), None],
            Accumulate(a, b) | Range(a, b) => [Some(a), b, None],
            Fold(a, b, c) => [Some(a), Some(b), c],
            Combine(a, b, c) | Compare(a, b, c) => [Some(a), b, c],
        };
        distinct(named.into_iter().flatten())
    }

    /// Whether its own step goes through other numbers, by a total, a search or a call of itself.
    pub fn is_stepwise(&self) -> bool {
        if let Self::Written(program) = self { program.body.recurs() } else { !self.is_pointwise() }
    }

    /// Whether its value at n needs its parts at single points only, so that it can be had for any n without a table.
    pub fn is_pointwise(&self) -> bool {
        use Term::*;
        matches!(
            self,
            Written(_)
                | Tallies(_)
                | Restricted(..)
                | Coalesce(_)
                | Fix(..)
                | Compose(..)
                | Combine(..)
                | Where(..)
                | Not(_)
                | Both(..)
                | Except(..)
                | Compare(..)
                | Preimage(..)
                | Stays(..)
        )
    }
}

/// The ids in their order, without repeats.
pub fn distinct(ids: impl IntoIterator<Item = Id>) -> Vec<Id> {
    let mut kept = Vec::new();
    for id in ids {
        if !kept.contains(&id) {
            kept.push(id);
        }
    }
    kept
}
