//! Long formulas that do little better than a short one.
//!
//! Columns that grow together, as the parts of an animal do, each know a little of the others' errors. So some long
//! formula in many of them always gains a few bits a row, and so do many others.

use super::rivals::RIVAL_BITS;
use crate::frames::FrameId;
use crate::laws::fit::{Rows, Scored};
use crate::laws::search::Search;
use crate::laws::verdict::is_tight;

/// The most mentions in a short formula.
pub const SHORT: usize = 3;
/// A long formula in columns that grow together must scatter this many times less than a short one.
const LEAST_IMPROVEMENT: f64 = 2.0;
/// The same for a mere trend, against any shorter one.
pub const LEAST_TREND_IMPROVEMENT: f64 = 1.3;
/// Columns grow together if their ranks correlate by more than this.
const TOGETHER: f64 = 0.85;

fn grow_together(rows: &Rows, a: usize, b: usize) -> bool {
    let product = |a: usize, b: usize| -> f64 {
        rows.series[a].ranks().iter().zip(rows.series[b].ranks()).map(|(a, b)| a * b).sum()
    };
    product(a, b).abs() > TOGETHER * (product(a, a) * product(b, b)).sqrt()
}

/// How many times as widely `own` scatters as `other` does, whatever their noise models.
pub fn scatter_ratio(search: &Search, own: &Scored, other: &Scored) -> f64 {
    ((own.residuals.bits - other.residuals.bits) / search.targets[&own.target].unexplained.used as f64).exp2()
}

/// If `chosen` is padded, the mentions that would do. Each row counts as `trust` of one.
pub fn unpadded_size(search: &Search, chosen: &Scored, formulas: &[(FrameId, &Scored)], trust: f64) -> Option<usize> {
    let rows = &search.data.sample.rows;
    let (size, columns) = (chosen.formula.mentions(), chosen.formula.columns());
    let others = || formulas.iter().map(|own| own.1).filter(|_| !chosen.residuals.is_exact);
    let shorter = |factor: f64| {
        others().filter(move |own| own.formula.mentions() < size && scatter_ratio(search, own, chosen) < factor)
    };
    if !is_tight(search, chosen) {
        return shorter(LEAST_TREND_IMPROVEMENT).map(|own| own.formula.mentions()).min();
    }
    let form = |own: &Scored| own.formula.loosened().shape();
    let has_rival = || others().any(|own| trust * (own.bits - chosen.bits) < RIVAL_BITS && form(own) != form(chosen));
    // The long formula's columns that only follow those of a short one.
    let echoes = |short: &Scored| {
        let kept = short.formula.columns();
        let is_echo =
            |column: &&usize| !kept.contains(column) && kept.iter().any(|&own| grow_together(rows, own, **column));
        if kept.len() < columns.len() { columns.iter().filter(is_echo).count() } else { 0 }
    };
    // One such column may be a part of the law, unless there are other signs of padding.
    let least_echoes = if size > 2 * SHORT || (size > SHORT && has_rival()) { 1 } else { 2 };
    let is_enough = |short: &&Scored| short.formula.mentions() <= SHORT && echoes(short) >= least_echoes;
    shorter(LEAST_IMPROVEMENT).filter(is_enough).map(|own| own.formula.mentions()).min().filter(|_| size > SHORT)
}
