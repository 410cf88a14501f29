//! A table as the mixtures see it: attributes, and rows of numbers in which a gap is NaN.

mod alone;
mod attribute;
mod copies;
mod profile;
mod redundant;

use std::borrow::Cow;
use std::sync::OnceLock;

pub use alone::{Term, best_term, terms};
pub use attribute::{Attribute, Coding, Measure, Reading};
pub use copies::without_copies;
pub use profile::{LeftOut, Profile};

use crate::Result;
use crate::table::Table;

/// Some rows, by attribute. Columns of numbers are borrowed from the table where that is possible.
pub struct Rows<'a> {
    /// What each column is.
    pub attributes: &'a [Attribute],
    /// The number of rows.
    pub len: usize,
    columns: Vec<Cow<'a, [f64]>>,
    alone: Vec<OnceLock<Term>>,
    gaps: Vec<OnceLock<usize>>,
}

impl<'a> Rows<'a> {
    /// Takes one column of `len` values for each attribute.
    pub fn new(attributes: &'a [Attribute], len: usize, columns: Vec<Cow<'a, [f64]>>) -> Self {
        let (alone, gaps) = attributes.iter().map(|_| (OnceLock::new(), OnceLock::new())).collect();
        Self { attributes, len, columns, alone, gaps }
    }

    /// Every row of `table`, which has a column for each attribute.
    pub fn read(attributes: &'a [Attribute], table: &'a Table) -> Result<Self> {
        let read = |attribute: &Attribute| attribute.read(table, &table.columns[table.find(&attribute.column)?]);
        Ok(Self::new(attributes, table.rows, attributes.iter().map(read).collect::<Result<_>>()?))
    }

    /// The values of one attribute.
    pub fn column(&self, place: usize) -> &[f64] {
        &self.columns[place]
    }

    /// About how many gaps one attribute has: a long column is judged by its first part.
    pub fn gaps(&self, place: usize) -> usize {
        let head = &self.column(place)[..self.len.min(1 << 15)];
        *self.gaps[place]
            .get_or_init(|| head.iter().filter(|value| value.is_nan()).count() * self.len / head.len().max(1))
    }

    /// A copy of these rows.
    pub fn select(&self, rows: &[usize]) -> Rows<'a> {
        let gather = |column: &Cow<'_, [f64]>| rows.iter().map(|&row| column[row]).collect();
        Rows::new(self.attributes, rows.len(), self.columns.iter().map(gather).collect())
    }

    /// The best account of one attribute by a single law.
    pub fn alone(&self, place: usize) -> Term {
        *self.alone[place].get_or_init(|| alone::alone(&self.attributes[place], self.column(place)))
    }
}

/// At most `most` of `rows` rows, in order: one from each of that many equal stretches, at a place that has no period.
pub fn spread_over(rows: usize, most: usize) -> Vec<usize> {
    if rows <= most {
        return (0..rows).collect();
    }
    let pick = |part: usize| {
        let (first, end) = (part * rows / most, (part + 1) * rows / most);
        first + xxhash_rust::xxh3::xxh3_64(&(part as u64).to_le_bytes()) as u32 as usize % (end - first)
    };
    (0..most).map(pick).collect()
}

/// The mean and the variance of the values that are there, with their weight.
pub fn moments(weighted: impl Iterator<Item = (f64, f64)> + Clone) -> (f64, f64, f64) {
    let present = weighted.filter(|(value, _)| !value.is_nan());
    let (total, sum) = present.clone().fold((0.0, 0.0), |(total, sum), (value, w)| (total + w, sum + w * value));
    let mean = sum / f64::max(total, f64::MIN_POSITIVE);
    let squares: f64 = present.map(|(value, weight)| weight * (value - mean).powi(2)).sum();
    (mean, squares / f64::max(total, f64::MIN_POSITIVE), total)
}
