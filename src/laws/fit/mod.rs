//! From a form to a scored formula: least squares, snapping to simple numbers, and description length.

mod assess;
mod kernels;
mod least_squares;
mod noise;
mod polish;
mod rows;
mod snap;
mod stand_ins;
mod tape;

use std::cell::Cell;

pub use assess::{Problem, Scored};
pub use kernels::{combine, inner_products, multiply, normalise, product};
pub use least_squares::{Effort, Fit, Fitter};
pub use noise::{ARITHMETIC_FLOOR, EXACTNESS_BITS, Noise, NoiseKind, Outcome, Residuals};
pub use polish::Polisher;
pub use rows::{Grouping, Rows, Sample, quantiles, ranks};
pub use snap::Bowl;
pub use tape::{Parameter, Role, Tape};

use crate::agenda::Control;

/// How many candidates a search has looked at.
#[derive(Clone, Copy, Debug, Default, serde::Serialize)]
pub struct Candidates {
    /// Blocks ranked at some place in a formula, each by what it would gain with every number fitted again.
    pub screened: u64,
    /// Formulas fitted by nonlinear least squares.
    pub fitted: u64,
}

impl Candidates {
    pub(crate) fn plus(self, more: Self) -> Self {
        Self { screened: self.screened + more.screened, fitted: self.fitted + more.fitted }
    }
}

/// Counts the work of one task, and says when the run has been cut short.
pub struct Meter<'a> {
    control: &'a Control,
    nanoseconds: Cell<f64>,
    pub candidates: Cell<Candidates>,
}

impl<'a> Meter<'a> {
    pub fn new(control: &'a Control) -> Self {
        Self { control, nanoseconds: Cell::new(0.0), candidates: Cell::default() }
    }

    pub fn count(&self, more: Candidates) {
        self.candidates.set(self.candidates.get().plus(more));
    }

    /// Adds `count` steps that each take about `nanoseconds` on one core.
    pub fn charge(&self, count: usize, nanoseconds: f64) {
        self.nanoseconds.set(self.nanoseconds.get() + count as f64 * nanoseconds);
    }

    /// The work so far, in the agenda's units.
    pub fn work(&self) -> u64 {
        (self.nanoseconds.get() / 1000.0) as u64 + 1
    }

    pub fn halted(&self) -> bool {
        self.control.halted().is_some()
    }
}
