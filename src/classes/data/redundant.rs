//! Columns that are worked out from others. They say nothing new. A sum or a product would make every covariance
//! singular, and any other formula bends the rows into a thin sheet that components gain much evidence by slicing.

use std::borrow::Cow;

use nalgebra::{DMatrix, DVector};

use super::Attribute;
use crate::classes::Family;
use crate::table::{Column, Table};
use crate::text::listed;

const MOST_REALS: usize = 200;
/// A relation that leaves more than this share of a column's variance is a finding, whatever the rounding.
const LOOSEST: f64 = 1e-3;
/// A formula is looked for in a column of which a plane leaves less than this share, among this many partners...
const NEARLY_FLAT: (f64, usize) = (0.03, 4);
/// ...and is taken for one if their squares and products leave this many times less.
const CURVED: f64 = 8.0;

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
    let reason = |partners: &[usize], reals: &[usize]| {
        let mut names: Vec<&str> = partners.iter().map(|&j| &*attributes[reals[j]].column).collect();
        names.sort_unstable();
        format!("it is redundant: it follows from {}", listed(names))
    };
    // The factorisation is far cheaper than the eigenvectors, and on most tables it is all that is needed.
    while (&products - DMatrix::identity(reals.len(), reals.len()) * LOOSEST).cholesky().is_none() {
        let Some(eigen) = products.clone().try_symmetric_eigen(1e-15, 10_000) else { break };
        let (least, residual) = eigen.eigenvalues.argmin();
        let relation = eigen.eigenvectors.column(least).abs();
        let (largest, size) = relation.argmax();
        let partners = (0..reals.len()).filter(|&j| j != largest && relation[j] > 0.02 * size);
        let partners: Vec<usize> = partners.collect();
        let noise: f64 = (0..reals.len()).map(|j| relation[j].powi(2) * rounding(reals[j], spreads[j])).sum();
        if partners.is_empty() || residual > 1e-12 + 1.5 * noise {
            break;
        }
        found.push((reals[largest], reason(&partners, &reals)));
        (products, coded) = (products.remove_row(largest).remove_column(largest), coded.remove_column(largest));
        reals.remove(largest);
        spreads.remove(largest);
    }
    while let Some((derived, partners)) = curved(&coded, &products) {
        found.push((reals[derived], reason(&partners, &reals)));
        (products, coded) = (products.remove_row(derived).remove_column(derived), coded.remove_column(derived));
        reals.remove(derived);
    }
    found.sort_unstable_by(|a, b| b.cmp(a));
    found
}

/// The column that a quadratic in a few others explains best, with those others, if it does far better than a plane.
/// The `coded` columns are centred and of about unit length, and have these `products`.
fn curved(coded: &DMatrix<f64>, products: &DMatrix<f64>) -> Option<(usize, Vec<usize>)> {
    let (rows, inverse) = (coded.nrows(), products.clone().cholesky()?.inverse());
    let bend = |derived: usize| {
        let pull = |j: usize| inverse[(derived, j)].abs();
        let mut partners: Vec<usize> = (0..coded.ncols()).filter(|&j| j != derived).collect();
        partners.sort_by(|&a, &b| pull(b).total_cmp(&pull(a)));
        partners.truncate(NEARLY_FLAT.1);
        partners.retain(|&j| pull(j) > 0.05 * pull(derived));
        let mut terms = vec![DVector::from_element(rows, (rows as f64).sqrt().recip())];
        for (at, &j) in partners.iter().enumerate() {
            terms.push(coded.column(j).into());
            terms.extend(partners[..=at].iter().map(|&i| coded.column(i).component_mul(&coded.column(j)).normalize()));
        }
        let design = DMatrix::from_columns(&terms);
        let fitted = &design * design.tr_mul(&design).cholesky()?.solve(&design.tr_mul(&coded.column(derived)));
        let freedom = rows.checked_sub(terms.len()).filter(|freedom| *freedom >= 3 * terms.len())?;
        let left = (fitted - coded.column(derived)).norm_squared() * rows as f64 / freedom as f64;
        (left < LOOSEST && CURVED * left < pull(derived).recip()).then_some((left, derived, partners))
    };
    let suspects = (0..coded.ncols()).filter(|&j| inverse[(j, j)].recip() < NEARLY_FLAT.0);
    suspects.filter_map(bend).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, derived, partners)| (derived, partners))
}
