//! Columns that are sums of others. They say nothing new, and would make every covariance singular.

use std::borrow::Cow;

use nalgebra::{DMatrix, DVector};

use super::Attribute;
use crate::text::listed;

const MOST_REALS: usize = 200;
/// A relation that leaves more than this share of a column's variance is a finding, whatever the rounding.
const LOOSEST: f64 = 1e-3;

/// The places of the redundant attributes, last first, each with the reason.
pub fn find(attributes: &[Attribute], values: &[Cow<'_, [f64]>], sample: &[usize]) -> Vec<(usize, String)> {
    let gaps = |place: usize| sample.iter().filter(|&&row| values[place][row].is_nan()).count();
    let is_usable = |place: &usize| attributes[*place].measure.is_some() && 4 * gaps(*place) <= sample.len();
    let mut reals: Vec<usize> = (0..attributes.len()).filter(is_usable).collect();
    let is_complete = |row: &usize| reals.iter().all(|&place| !values[place][*row].is_nan());
    let rows: Vec<usize> = sample.iter().copied().filter(is_complete).collect();
    if !(2..=MOST_REALS).contains(&reals.len()) || rows.len() < 2 * reals.len() + 10 {
        return Vec::new();
    }
    let coding = |place: usize| attributes[place].coding(crate::classes::Family::Normal);
    let mut coded = DMatrix::zeros(rows.len(), reals.len());
    let mut rounding = DVector::zeros(reals.len());
    for (j, &place) in reals.iter().enumerate() {
        let (coding, mut column) = (coding(place), coded.column_mut(j));

        column.iter_mut().zip(&rows).for_each(|(cell, &row)| *cell = coding.code(values[place][row]));
        // The spread leaves wild values out, or one row that has them in several columns would make those look alike.
        let spread = column.iter().map(|cell| cell.clamp(-10.0, 10.0).powi(2)).sum::<f64>().sqrt().max(1e-300);
        column.add_scalar_mut(-column.mean());
        column /= spread;
        rounding[j] = (coding.step_at(0.0) / spread).powi(2) * rows.len() as f64 / 12.0;
    }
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
        if partners.is_empty() || residual > 1e-12 + 1.5 * relation.component_mul(&relation).dot(&rounding) {
            break;
        }
        partners.sort_unstable();
        found.push((reals.remove(largest), format!("it is redundant: it follows from {}", listed(partners))));
        products = products.remove_row(largest).remove_column(largest);
        rounding = rounding.remove_row(largest);
    }
    found.sort_unstable_by(|a, b| b.cmp(a));
    found
}
