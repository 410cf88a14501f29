//! Columns that are sums or products of others. They say nothing new, and would make every covariance singular.

use std::borrow::Cow;

use nalgebra::DMatrix;

use super::Attribute;
use crate::classes::Family;
use crate::table::{Column, Table};
use crate::text::listed;

const MOST_REALS: usize = 200;
/// A relation that leaves more than this share of a column's variance is a finding, whatever the rounding.
const LOOSEST: f64 = 1e-3;

/// The places of the redundant attributes, last first, each with the reason. On the log-normal `scale`, sums are
/// products of powers.
pub fn find(
    table: &Table,
    attributes: &[Attribute],
    values: &[Cow<'_, [f64]>],
    sample: &[usize],
    scale: Family,
) -> Vec<(usize, String)> {
    let gaps = |place: usize| sample.iter().filter(|&&row| values[place][row].is_nan()).count();
    let has_scale = |place: usize| {
        attributes[place].allows(scale) && attributes[place].coding(scale).shift.is_none_or(|shift| shift == 0.0)
    };
    let is_usable = |place: &usize| has_scale(*place) && 4 * gaps(*place) <= sample.len();
    let mut reals: Vec<usize> = (0..attributes.len()).filter(is_usable).collect();
    let is_complete = |row: &usize| reals.iter().all(|&place| !values[place][*row].is_nan());
    let rows: Vec<usize> = sample.iter().copied().filter(is_complete).collect();
    if !(2..=MOST_REALS).contains(&reals.len()) || rows.len() < 2 * reals.len() + 10 {
        return Vec::new();
    }
    let mut coded = DMatrix::zeros(rows.len(), reals.len());
    let mut spreads = Vec::new();
    for (j, &place) in reals.iter().enumerate() {
        let (coding, mut column) = (attributes[place].coding(scale), coded.column_mut(j));
        column.iter_mut().zip(&rows).for_each(|(cell, &row)| *cell = coding.code(values[place][row]));
        // The spread leaves wild values out, or one row that has them in several columns would make those look alike.
        let spread = column.iter().map(|cell| cell.clamp(-10.0, 10.0).powi(2)).sum::<f64>().sqrt().max(1e-300);
        column.add_scalar_mut(-column.mean());
        column /= spread;
        spreads.push(spread);
    }
    // The share of a column's variance that rounding makes, whether to a step or to some significant digits.
    let rounding = |place: usize, spread: f64| {
        let (attribute, coding) = (&attributes[place], attributes[place].coding(scale));
        let column = table.columns.iter().find(|column| column.name == attribute.column);
        let digits = column.and_then(Column::numbers).map_or(17.0, |numbers| f64::from(numbers.digits));
        let error = |&row: &usize| {
            let value = values[place][row];
            let step = coding.step.max(10_f64.powf(value.abs().log10().floor() + 1.0 - digits));
            (step / coding.width / coding.shift.map_or(1.0, |_| value) / spread).powi(2) / 12.0
        };
        rows.iter().map(error).sum::<f64>()
    };
    let mut products = coded.transpose() * &coded;
    let mut found = Vec::new();
    // The factorisation is far cheaper than the eigenvectors, and on most tables it is all that is needed.
    while (&products - DMatrix::identity(reals.len(), reals.len()) * LOOSEST).cholesky().is_none() {
        let Some(eigen) = products.clone().try_symmetric_eigen(1e-15, 10_000) else { break };
        let (least, residual) = eigen.eigenvalues.argmin();
        let relation = eigen.eigenvectors.column(least).abs();
        let (largest, size) = relation.argmax();
        let partners = (0..reals.len()).filter(|&j| j != largest && relation[j] > 0.02 * size);
        let mut partners: Vec<&str> = partners.map(|j| &*attributes[reals[j]].column).collect();
        let noise: f64 = (0..reals.len()).map(|j| relation[j].powi(2) * rounding(reals[j], spreads[j])).sum();
        if partners.is_empty() || residual > 1e-12 + 1.5 * noise {
            break;
        }
        partners.sort_unstable();
        found.push((reals.remove(largest), format!("it is redundant: it follows from {}", listed(partners))));
        products = products.remove_row(largest).remove_column(largest);
        spreads.remove(largest);
    }
    found.sort_unstable_by(|a, b| b.cmp(a));
    found
}
