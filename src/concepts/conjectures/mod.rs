//! Conjectures: what they claim, how they are noticed, filtered and attacked.
//!
//! The filters follow Colton's HR (2002), and for bounds the Dalmatian test of Fajtlowicz's Graffiti (1995).

mod check;
mod filter;
mod formula;
pub mod notice;
mod slight;
mod trivial;

use serde::{Deserialize, Serialize};

pub use formula::{ClosedForm, Order, Rate};

use super::lab::Horizon;
use super::language::Value;
use super::search::law_finder::Lead;
use super::term::{Side, Term, distinct};
use crate::frames::{Body, FrameId as Id, Slot};

/// A statement about all numbers, or all bags. The letters are those of [`Term`], with • a second operation.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Claim {
    /// A second definition of a class or a function.
    Same(Term, Side),
    /// The term always has this value. For a class that is 1, and every number is a member.
    Always(Term, u64),
    /// Every member of S is in T.
    Subset(Id, Id),
    /// f(n) ≤ g(n).
    AtMost(Side, Side),
    /// S has a member above n and at most f(n).
    Within(Id, Id),
    /// S has a member between any two successive members of T.
    Separates(Id, Id),
    /// f(n) is given by this formula.
    Closed(Id, ClosedForm),
    /// f(n) keeps near to this formula.
    Grows(Id, Rate),
    /// a ∘ b = b ∘ a.
    Commutes(Id),
    /// (a ∘ b) ∘ c = a ∘ (b ∘ c).
    Associates(Id),
    /// (a • b) ∘ c = (a ∘ c) • (b ∘ c), with ∘ first.
    Distributes(Id, Id),
    /// For ∘ and two more operations: ∘ of their results on a and b is a ∘ b.
    Balances(Id, Id, Id),
    /// f(a ∘ b) = f(a) • f(b), wherever a R b if there is an R.
    Carries(Id, Id, Id, Option<Id>),
}

impl Claim {
    /// The concepts that it is about, each once.
    pub fn parts(&self) -> Vec<Id> {
        match *self {
            Self::Same(ref term, other) => distinct(other.into_iter().chain(term.parts())),
            Self::Always(ref term, _) => term.parts(),
            Self::AtMost(f, g) => distinct(f.into_iter().chain(g)),
            Self::Commutes(a) | Self::Associates(a) | Self::Closed(a, _) | Self::Grows(a, _) => vec![a],
            Self::Subset(a, b) | Self::Within(a, b) | Self::Separates(a, b) | Self::Distributes(a, b) => {
                distinct([a, b])
            }
            Self::Balances(a, b, c) => distinct([a, b, c]),
            Self::Carries(a, b, c, when) => distinct([a, b, c].into_iter().chain(when)),
        }
    }

    /// The concept of which it gives a second definition or a law.
    pub fn subject(&self) -> Option<Id> {
        match *self {
            Self::Same(_, known) => known,
            Self::Carries(function, ..) => Some(function),
            _ => None,
        }
    }

    /// Whether it only says what a function keeps near to.
    pub fn is_approximate(&self) -> bool {
        matches!(self, Self::Grows(..))
    }

    /// How many variables it has.
    pub fn arity(&self) -> usize {
        match self {
            Self::Associates(_) | Self::Distributes(..) => 3,
            Self::Commutes(_) | Self::Balances(..) | Self::Carries(..) => 2,
            _ => 1,
        }
    }
}

/// A claim that has survived the filters, and how it has fared since.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Conjecture {
    /// Its own frame.
    pub id: Id,
    pub claim: Claim,
    /// The few small numbers for which it is known to fail, and is not claimed.
    pub exceptions: Vec<u64>,
    /// It holds for all arguments up to this number, or for all bags of up to this many members.
    pub checked: u64,
    /// For a claim about the members of a class, how many of them have put it to the test.
    pub instances: Option<u64>,
    /// How many attacks it has had.
    pub attacks: u8,
    /// The arguments that refute it.
    pub witness: Option<Vec<Value>>,
    /// The bits that it costs beside its concepts and its rule, for being routine or having exceptions.
    pub surcharge: f32,
    /// A hash that statements about the same underlying concepts share.
    pub topic: u64,
    /// How many concepts had been made when it was stated.
    pub after_concepts: u32,
    /// What the law finder had offered, if the claim came from there.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub lead: Option<Box<Lead>>,
}

/// The surcharge on a statement that is routine or shallow. Such a statement is no proof of its concepts' worth.
const SLIGHT: f32 = 4.0;

/// A claim that fewer members than this have put to the test says so, and is worth less.
const ENOUGH_INSTANCES: u64 = 100;

/// The horizons of the attacks, in order.
pub const ATTACKS: [Horizon; 2] = [Horizon::Wide, Horizon::Far];

impl Conjecture {
    /// Whether it speaks for the concepts that it is about: it stands, it is exact, and it is not slight.
    pub fn is_telling(&self) -> bool {
        self.witness.is_none() && self.surcharge < SLIGHT && !self.claim.is_approximate()
    }

    /// How many cases have put it to the test, if they are few.
    pub fn few_instances(&self) -> Option<u64> {
        self.instances.filter(|&instances| instances < ENOUGH_INSTANCES)
    }

    /// How far those cases fall short of enough, in powers of ten.
    pub fn scarcity(&self) -> f64 {
        self.few_instances().map_or(0.0, |few| (ENOUGH_INSTANCES as f64 / few.max(1) as f64).log10())
    }

    /// How far its check falls short of the last horizon, in powers of ten of the number of cases.
    pub fn shortfall(&self) -> f64 {
        let cases = (self.checked.max(1) as f64).log10() * self.claim.arity() as f64;
        ((Horizon::Far.top() as f64).log10() - cases).max(0.0)
    }
}

impl Body for Conjecture {
    fn kind(&self) -> &'static str {
        "conjecture"
    }

    fn slot(&self, name: &str) -> Option<Slot> {
        Some(match name {
            "checked" => (self.checked as f64).into(),
            "refuted" => self.witness.is_some().into(),
            "inclusion" => matches!(self.claim, Claim::Subset(..)).into(),
            "unique" => matches!(self.claim, Claim::Always(Term::Ways(..), 1)).into(),
            _ => return None,
        })
    }

    fn title(&self) -> String {
        super::concept::label(self.id)
    }
}
