//! A mixture: its form, its parameters, and their estimation from sufficient statistics.

mod counts;
mod covariance;
mod estimate;
mod form;
mod packing;

use serde::{Deserialize, Serialize};

pub use counts::CountLaw;
pub use estimate::{LATTICE_FLOOR, category_term};
pub use form::{FEW_OUTLIERS, Family, Form, Pool, Shape, Structure};
pub use packing::{Packing, triangle};

/// A weighted sum of components, with a flat background for outliers.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mixture {
    /// What is assumed of the columns.
    pub form: Form,
    /// At least one.
    pub components: Vec<Component>,
    /// The weight of the background.
    pub background: f64,
    /// The log of the Occam factor: what the evidence loses by having these parameters to fit.
    pub occam: f64,
    /// The part of that which one component costs, on average.
    pub price: f64,
}

impl Mixture {
    /// The weight of some of its components.
    pub fn weight(&self, components: &[usize]) -> f64 {
        components.iter().map(|&k| self.components[k].weight).sum()
    }

    /// Some of its components, with the weights that they had.
    pub fn part(&self, components: &[usize]) -> Self {
        Self { components: components.iter().map(|&k| self.components[k].clone()).collect(), ..self.clone() }
    }
}

/// One component. Its reals are in coded units.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Component {
    /// Its share of the rows.
    pub weight: f64,
    /// The centre of its reals.
    pub mean: Vec<f64>,
    /// Their spread.
    pub spread: Spread,
    /// The log of the most that its density can sum to over rounded values. Dividing by it keeps ties from paying.
    pub lattice: f64,
    /// What each tally of the discrete terms adds to the log density.
    pub discrete: Vec<f64>,
}

/// A packed covariance with its inverse.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Spread {
    /// The covariance, before any floor is applied.
    pub covariance: Vec<f64>,
    /// The inverse, with the floors applied.
    pub precision: Vec<f64>,
    /// The log determinant, with the floors applied.
    pub log_determinant: f64,
}
