//! The sufficient statistics of a mixture. They merge by addition, so rows may come in any number of parts.

use serde::{Deserialize, Serialize};

/// What a pass has summed over some rows. Parts give the same whole only if they are merged in the same order.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Statistics {
    /// The number of components.
    pub components: usize,
    /// The log likelihood of the rows under the mixture that weighed them.
    pub log_likelihood: f64,
    /// The weight that went to the background.
    pub outliers: f64,
    /// By feature and then by component: the weight, and then the tallies of each discrete term.
    pub discrete: Vec<f64>,
    /// Likewise for the coded reals: their weight, which heavy tails rescale, their sums, and their packed products.
    pub reals: Vec<f64>,
}

impl Statistics {
    /// Adds the statistics of further rows.
    pub fn merge(&mut self, other: &Self) {
        self.log_likelihood += other.log_likelihood;
        self.sums_mut().zip(other.sums()).for_each(|(sum, part)| *sum += part);
    }

    /// Every sum but the log likelihood.
    pub(crate) fn sums(&self) -> impl Iterator<Item = f64> {
        self.discrete.iter().chain(&self.reals).copied().chain([self.outliers])
    }

    pub(crate) fn sums_mut(&mut self) -> impl Iterator<Item = &mut f64> {
        self.discrete.iter_mut().chain(&mut self.reals).chain([&mut self.outliers])
    }

    /// Each component's weight, in rows.
    pub fn sizes(&self) -> &[f64] {
        &self.discrete[..self.components]
    }

    /// The same without component `gone`.
    pub(crate) fn without(&self, gone: usize) -> Self {
        let keep = |sums: &[f64]| {
            sums.iter().enumerate().filter(|(place, _)| place % self.components != gone).map(|(_, sum)| *sum).collect()
        };
        Self { components: self.components - 1, discrete: keep(&self.discrete), reals: keep(&self.reals), ..*self }
    }
}
