//! Groups of rows that lie on different curves, found before anyone knows the curves' formulas.
//!
//! A `design` stands in for the unknown laws with a regression. `sheets` finds groups that may overlap, `ranges` finds
//! groups that a boundary divides, and both are scored as a `mixture`, as the laws are later.

mod design;
mod mixture;
mod ranges;
mod sheets;

pub use design::{Design, Shape};
pub use mixture::{Chance, Misfit, Mixture, Weights, most_probable, price};
pub use ranges::{Gate, find_ranges};
pub use sheets::{densest_sheet, find_sheets, one_sheet};

/// A division of the rows.
#[derive(Clone)]
pub struct Groups {
    /// The rows of each group. A row may be in none.
    pub members: Vec<Vec<usize>>,
    /// What divides them, if they are ranges.
    pub gate: Option<Gate>,
    /// The nats that the groups and their curves save on the column that they explain, less what they take to state.
    pub gain: f64,
}
