//! The things that concepts are about.

use serde::{Deserialize, Serialize};

/// How many different atoms there are.
pub const ATOMS: usize = 3;

/// The type of an argument or a result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Type {
    Truth,
    Atom,
    Bag,
    Number,
}

/// The result of an evaluation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Value {
    /// The definition gives no value here.
    None,
    /// The evaluation overflowed or ran too long. This is never evidence.
    Unknown,
    Truth(bool),
    Atom(u8),
    Bag(Bag),
    Number(u64),
}

/// A bag of atoms, stored as how often it holds each. Definitions see only its first member and the rest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Bag([u32; ATOMS]);

impl Bag {
    /// Every bag of at most `most` members, the smaller first.
    pub fn all(most: u32) -> impl Iterator<Item = Self> {
        (0..=most)
            .flat_map(|size| (0..=size).flat_map(move |c| (0..=size - c).map(move |b| Self([size - b - c, b, c]))))
    }

    /// The bag of `count` copies of the first atom.
    pub fn tally(count: u64) -> Option<Self> {
        Some(Self([count.try_into().ok()?, 0, 0]))
    }

    /// Which tally it is, if it is one.
    pub fn as_tally(self) -> Option<u64> {
        (self.0[1..] == [0; ATOMS - 1]).then_some(self.0[0].into())
    }

    pub fn first(self) -> Option<u8> {
        self.0.iter().position(|&count| count > 0).map(|atom| atom as u8)
    }

    pub fn rest(mut self) -> Option<Self> {
        self.0[usize::from(self.first()?)] -= 1;
        Some(self)
    }

    pub fn with(mut self, atom: u8) -> Option<Self> {
        let count = self.0.get_mut(usize::from(atom))?;
        *count = count.checked_add(1)?;
        Some(self)
    }

    /// Its members in order, with repeats.
    pub fn members(self) -> impl Iterator<Item = u8> {
        (0..ATOMS).flat_map(move |atom| std::iter::repeat_n(atom as u8, self.0[atom] as usize))
    }
}

impl Type {
    /// Its smallest values: bags of up to `most` members, and numbers from 1 to `most`.
    pub fn samples(self, most: u32) -> Vec<Value> {
        match self {
            Self::Truth => vec![Value::Truth(false), Value::Truth(true)],
            Self::Atom => (0..ATOMS as u8).map(Value::Atom).collect(),
            Self::Bag => Bag::all(most).map(Value::Bag).collect(),
            Self::Number => (1..=most.into()).map(Value::Number).collect(),
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Truth => "truth",
            Self::Atom => "atom",
            Self::Bag => "bag",
            Self::Number => "number",
        }
    }
}
