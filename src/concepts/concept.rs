//! The frame of a concept.

use serde::{Deserialize, Serialize};

use super::lab::Machine;
use super::language::{Signature, Type};
use super::term::{Sort, Term};
use crate::frames::{Body, FrameId, Frames, Slot};

/// A definition, with what has been measured of it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Concept {
    /// Its own frame.
    pub id: FrameId,
    pub term: Term,
    pub sort: Sort,
    /// The name that a starting concept was given, or that the user has chosen.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// The action that made it. Empty for a starting concept.
    pub action: String,
    /// The fast operation that it has earned by agreeing with it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub machine: Option<Machine>,
    /// A class's first members, a function's first values, or the start of any other concept's table.
    pub examples: Vec<Option<u64>>,
    /// Hashes of its values over ever wider probes, as far as they are known.
    pub prints: Vec<u64>,
    /// A hash that its shifted and scaled copies share.
    pub shape: u64,
    /// A hash that it shares with the concepts that differ from it at small numbers only.
    pub tail: u64,
    pub traits: Traits,
}

/// Measured facts, on which rules set their conditions.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Traits {
    /// Every value up to this argument is known.
    pub known: u32,
    /// The share of probes that are members, are related, or have a value.
    pub share: f32,
    /// How many different values it takes, or how many members it has on average, or in all.
    pub variety: f32,
    /// The share of its values that tell nothing new: they are those of a part, the argument, or its least value.
    /// For a collection, the share of its bags with one member or none.
    pub likeness: f32,
    /// It is periodic, or a polynomial on each residue class.
    pub regular: bool,
    /// It is built from operations alone, with no search or count over the numbers.
    pub formula: bool,
    /// It is its part moved along by a constant.
    pub shifted: bool,
    /// The number of steps in its definition, written out in full.
    pub size: u32,
    pub increasing: bool,
    /// The values that it has never fall.
    pub rising: bool,
    /// Its result is never below its arguments, and for an operation never falls as they rise.
    pub growing: bool,
    pub commutative: bool,
    pub associative: bool,
    pub idempotent: bool,
    /// Its result is always one of its arguments.
    pub selective: bool,
    /// Whether 0 is a member of a class, if its definition settles that.
    pub has_zero: Option<bool>,
    /// The e with a ∘ e = a.
    pub identity: Option<u64>,
    pub order: bool,
    pub equivalence: bool,
    /// It is a map of bags whose values are the tallies.
    pub tallies: bool,
}

impl Concept {
    /// The concept in frame `id`.
    ///
    /// # Panics
    /// If that frame holds something else. Terms and claims name concepts only.
    pub fn at(frames: &Frames, id: FrameId) -> &Self {
        frames[id].get().expect("terms and claims name concepts only")
    }

    /// What it takes and gives. A collection gives a bag.
    pub fn signature(&self) -> Signature {
        let (takes, gives): (&[Type], Type) = match (&self.term, self.sort) {
            (Term::Written(program), _) => return program.signature.clone(),
            (_, Sort::Class) => (&[Type::Number], Type::Truth),
            (_, Sort::Function) => (&[Type::Number], Type::Number),
            (_, Sort::Operation) => (&[Type::Number; 2], Type::Number),
            (_, Sort::Relation) => (&[Type::Number; 2], Type::Truth),
            (_, Sort::Collection) => (&[Type::Number], Type::Bag),
            _ => (&[Type::Bag], if self.traits.tallies { Type::Number } else { Type::Bag }),
        };
        Signature { takes: takes.to_vec(), gives }
    }

    /// Whether it is the class of all numbers.
    pub fn is_universe(&self) -> bool {
        self.sort == Sort::Class && self.traits.share == 1.0
    }
}

/// How a frame is referred to in sentences and in JSON.
pub fn label(id: FrameId) -> String {
    format!("c{}", id.0)
}

impl Body for Concept {
    fn kind(&self) -> &'static str {
        self.sort.name()
    }

    fn slot(&self, name: &str) -> Option<Slot> {
        let traits = &self.traits;
        Some(match name {
            "name" => label(self.id).into(),
            "given" => self.action.is_empty().into(),
            "known" => f64::from(traits.known).into(),
            "share" => f64::from(traits.share).into(),
            "percent" => crate::text::significant(f64::from(traits.share) * 100.0, 2).into(),
            "variety" => f64::from(traits.variety).into(),
            "size" => f64::from(traits.size).into(),
            "regular" => traits.regular.into(),
            "formula" => traits.formula.into(),
            "increasing" => traits.increasing.into(),
            "rising" => traits.rising.into(),
            "stepwise" => self.term.is_stepwise().into(),
            "growing" => traits.growing.into(),
            "commutative" => traits.commutative.into(),
            "associative" => traits.associative.into(),
            "idempotent" => traits.idempotent.into(),
            "selective" => traits.selective.into(),
            "identity" => traits.identity.is_some().into(),
            "order" => traits.order.into(),
            "equivalence" => traits.equivalence.into(),
            "tallies" => traits.tallies.into(),
            _ => (name.strip_prefix("after-")? == self.action).into(),
        })
    }

    fn title(&self) -> String {
        label(self.id)
    }
}
