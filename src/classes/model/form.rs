//! What a mixture assumes of the columns, apart from any fitted number.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::Packing;
use crate::classes::data::Attribute;

/// The background begins with room for stray rows only, so that it cannot stand in for classes not yet found.
pub const FEW_OUTLIERS: f64 = 0.02;

/// The law of one column within a component.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Family {
    /// A real.
    Normal,
    /// A real whose logarithm is normal.
    LogNormal,
    /// A count with variance `mean + dispersion·mean²`: Poisson at 0, and otherwise negative binomial.
    Count {
        /// The same in all components.
        dispersion: f64,
    },
    /// A grade on a short scale: binomial.
    Ordered,
    /// One of several levels.
    Category,
    /// The same in all components, and independent of the other columns.
    Irrelevant,
}

impl Family {
    /// Whether it joins the block of reals.
    pub fn is_real(self) -> bool {
        matches!(self, Self::Normal | Self::LogNormal)
    }
}

impl fmt::Display for Family {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::Normal => "normal",
            Self::LogNormal => "log-normal",
            Self::Count { dispersion } if *dispersion > 0.0 => "overdispersed count",
            Self::Count { .. } => "count",
            Self::Ordered => "ordered",
            Self::Category => "category",
            Self::Irrelevant => "irrelevant",
        })
    }
}

/// How far each component's covariance may stray from the pooled one.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Shape {
    /// Not at all.
    Shared,
    /// Under an inverse Wishart prior that is worth this many rows beyond the least possible.
    Shrunk(f64),
    /// Freely: the maximum-likelihood fit that other tools make.
    Free,
}

/// The correlations that the pooled covariance has.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Pool {
    /// None.
    Diagonal,
    /// Those of this many common factors.
    Factors(usize),
    /// All.
    Full,
}

/// The constraints on the covariances.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Structure {
    /// Whether reals may be correlated within a component.
    pub correlated: bool,
    /// What the components' covariances are drawn towards.
    pub pool: Pool,
    /// How strongly.
    pub shape: Shape,
    /// Whether each component scales the pooled covariance by a factor of its own.
    pub volumes: bool,
}

impl Structure {
    /// A structure that suits `rows` rows of `reals` reals when nothing else is known.
    pub fn first(correlated: bool, reals: usize, rows: usize) -> Self {
        let pool = if correlated && rows > 3 * reals { Pool::Full } else { Pool::Diagonal };
        Self { correlated, pool, shape: Shape::Shrunk(16.0), volumes: false }
    }
}

impl fmt::Display for Structure {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.pool {
            _ if !self.correlated => out.write_str("diagonal")?,
            Pool::Factors(rank) => write!(out, "rank {rank} plus diagonal")?,
            _ => out.write_str("full")?,
        }
        out.write_str(match (self.shape, self.volumes) {
            (Shape::Shared, false) => ", shared",
            (Shape::Shared, true) => ", proportional",
            (Shape::Free, _) => ", free",
            _ if self.correlated && self.pool == Pool::Diagonal => ", shrunk towards a diagonal one",
            (_, false) => ", shrunk towards the pooled one",
            (_, true) => ", shrunk towards proportional",
        })
    }
}

/// The assumptions of a mixture.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Form {
    /// One for each attribute.
    pub families: Vec<Family>,
    /// The covariances of the reals.
    pub structure: Structure,
    /// The degrees of freedom, if the reals follow Student's t.
    pub tails: Option<f64>,
    /// The most weight that the background may have.
    pub most_background: f64,
    /// The block of each attribute, if the user declared any. Reals are correlated only within a block.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub blocks: Vec<usize>,
}

impl Form {
    /// The attributes that are reals.
    pub fn reals(&self) -> impl Iterator<Item = usize> {
        (0..self.families.len()).filter(|&place| self.families[place].is_real())
    }

    /// The attributes that have a term of their own.
    pub fn discrete(&self) -> impl Iterator<Item = usize> {
        let is_discrete = |family: Family| !family.is_real() && family != Family::Irrelevant;
        (0..self.families.len()).filter(move |&place| is_discrete(self.families[place]))
    }

    /// The attributes that play a part in the memberships: the reals, and then the rest.
    pub fn used(&self) -> impl Iterator<Item = usize> {
        self.reals().chain(self.discrete())
    }

    /// The attributes that play no part in the memberships.
    pub fn irrelevant(&self) -> impl Iterator<Item = usize> {
        (0..self.families.len()).filter(|&place| self.families[place] == Family::Irrelevant)
    }

    /// How many sums the discrete terms keep for each component.
    pub fn tallies(&self, attributes: &[Attribute]) -> usize {
        let tallies = |place: usize| match self.families[place] {
            Family::Category => attributes[place].levels.len(),
            _ => 2,
        };
        self.discrete().map(tallies).sum()
    }

    /// The block of each real, or nothing if any two may be correlated, or none.
    pub fn real_blocks(&self) -> Vec<usize> {
        self.reals().filter(|_| self.structure.correlated).filter_map(|place| self.blocks.get(place).copied()).collect()
    }

    /// Its covariances, in words.
    pub fn covariance(&self) -> String {
        let words = self.structure.to_string();
        if self.real_blocks().is_empty() { words } else { words.replacen("full", "in blocks", 1) }
    }

    /// The layout of its covariances.
    pub fn packing(&self) -> Packing {
        Packing { size: self.reals().count(), full: self.structure.correlated }
    }
}
