//! A table as the mixtures see it: attributes, and rows of numbers in which a gap is NaN.

mod alone;
mod attribute;
mod column;
mod copies;
mod families;
mod hump;
mod marginal;
mod profile;
mod redundant;
mod restated;
mod rounding;

use std::borrow::Cow;
use std::sync::OnceLock;

pub use alone::{Term, best_term, terms};
pub use attribute::{Attribute, Coding, Measure, Reading};
pub use copies::without_copies;
pub use families::without_repeats;
pub use hump::{Hump, quantiles};
pub use marginal::Marginal;
pub use profile::{LeftOut, Profile};

use super::shards::Away;
use crate::Result;
pub use crate::random::spread_over;
use crate::table::Table;

/// Some rows, by attribute. Columns of numbers are borrowed from the table where that is possible.
pub struct Rows<'a> {
    /// What each column is.
    pub attributes: &'a [Attribute],
    /// The number of rows.
    pub len: usize,
    columns: Vec<Cow<'a, [f64]>>,
    alone: Vec<OnceLock<(Term, Marginal)>>,
    gaps: Vec<OnceLock<usize>>,
    /// For a long table: the sample that stands for it wherever a column is judged alone.
    pub digest: Option<&'a Rows<'a>>,
    /// The shards that hold the rows, if they are not at hand. There is then no [`Rows::column`].
    pub away: Option<&'a Away<'a>>,
}

impl<'a> Rows<'a> {
    /// Takes one column of `len` values for each attribute.
    pub fn new(attributes: &'a [Attribute], len: usize, columns: Vec<Cow<'a, [f64]>>) -> Self {
        let (alone, gaps) = attributes.iter().map(|_| (OnceLock::new(), OnceLock::new())).collect();
        Self { attributes, len, columns, alone, gaps, digest: None, away: None }
    }

    /// The rows of a long table, of which `digest` is a sample. They are in `table`, or else `away`.
    pub fn long(digest: &'a Self, table: Option<&'a Table>, away: &'a Away<'a>) -> Result<Self> {
        let rows = match table {
            Some(table) => Self::read(digest.attributes, table)?,
            None => Self { away: Some(away), ..Self::new(digest.attributes, away.shard.rows(), Vec::new()) },
        };
        Ok(Self { digest: Some(digest), ..rows })
    }

    /// Every row of `table`, which has a column for each attribute.
    pub fn read(attributes: &'a [Attribute], table: &'a Table) -> Result<Self> {
        let read = |attribute: &Attribute| {
            attribute.columns().iter().try_for_each(|name| table.find(name).map(drop))?;
            Ok(attribute.read(table)?.unwrap_or_default())
        };
        Ok(Self::new(attributes, table.rows, attributes.iter().map(read).collect::<Result<_>>()?))
    }

    /// The values of one attribute.
    pub fn column(&self, place: usize) -> &[f64] {
        &self.columns[place]
    }

    /// About how many gaps one attribute has: a long column is judged by its first part.
    pub fn gaps(&self, place: usize) -> usize {
        if let Some(digest) = self.digest {
            return digest.gaps(place) * self.len / digest.len;
        }
        let head = &self.column(place)[..self.len.min(1 << 15)];
        *self.gaps[place]
            .get_or_init(|| head.iter().filter(|value| value.is_nan()).count() * self.len / head.len().max(1))
    }

    /// A copy of these rows. If they are away and the run is halted, rows of the digest stand in for them.
    pub fn select(&self, rows: &[usize]) -> Rows<'a> {
        let Some((away, digest)) = self.away.zip(self.digest) else { return self.copy(self.attributes, rows) };
        let mut wanted = rows.to_vec();
        wanted.sort_unstable();
        wanted.dedup();
        let order: Vec<usize> = rows.iter().map(|row| wanted.partition_point(|other| other < row)).collect();
        let fetched = away.rows(&wanted).and_then(|found| self.take(&found.table, &order));
        fetched.unwrap_or_else(|| digest.select(&Vec::from_iter(rows.iter().map(|row| row * digest.len / self.len))))
    }

    /// These rows of a `table` that was fetched from the shards.
    pub fn take(&self, table: &Table, rows: &[usize]) -> Option<Rows<'a>> {
        let read = Rows::read(self.attributes, table).map_err(|cause| self.away.map(|away| away.fail(cause)));
        Some(read.ok()?.copy(self.attributes, rows))
    }

    fn copy<'b>(&self, attributes: &'b [Attribute], rows: &[usize]) -> Rows<'b> {
        let gather = |column: &Cow<'_, [f64]>| rows.iter().map(|&row| column[row]).collect();
        Rows::new(attributes, rows.len(), self.columns.iter().map(gather).collect())
    }

    /// The same rows, in whose evidence these attributes count for nothing.
    pub fn ignoring(self, places: impl Iterator<Item = usize>) -> Self {
        places.for_each(|place| _ = self.alone[place].set((Term::NOTHING, Marginal::Levels)));
        self
    }

    /// The best account of one attribute by a single law.
    pub fn alone(&self, place: usize) -> Term {
        let (judge, term) = (self.digest.unwrap_or(self), self.judged(place).0);
        Term { log_likelihood: term.log_likelihood * (self.len as f64 / judge.len as f64), ..term }
    }

    /// That law.
    pub fn marginal(&self, place: usize) -> Marginal {
        self.judged(place).1
    }

    fn judged(&self, place: usize) -> &(Term, Marginal) {
        let judge = self.digest.unwrap_or(self);
        judge.alone[place].get_or_init(|| alone::alone(&judge.attributes[place], judge.column(place)))
    }

    /// Fails if a shard has.
    pub fn check(&self) -> Result<()> {
        self.away.map_or(Ok(()), Away::check)
    }
}

/// Each two of `count` places, the lower first.
pub fn pairs(count: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..count).flat_map(|b| (0..b).map(move |a| (a, b)))
}

/// The places of the `count` lowest values, lowest first.
pub fn lowest(values: &[f64], count: usize) -> Vec<usize> {
    let (mut places, mut bar) = (Vec::new(), f64::INFINITY);
    let prune = |places: &mut Vec<usize>| {
        places.sort_by(|&a, &b| values[a].total_cmp(&values[b]));
        places.truncate(count);
    };
    for (place, value) in values.iter().enumerate() {
        if *value < bar {
            places.push(place);
        }
        if places.len() == 4 * count {
            prune(&mut places);
            bar = values[places[count - 1]];
        }
    }
    prune(&mut places);
    places
}

/// The mean and the variance of the values that are there, with their weight.
pub fn moments(weighted: impl Iterator<Item = (f64, f64)> + Clone) -> (f64, f64, f64) {
    let present = weighted.filter(|(value, _)| !value.is_nan());
    let (total, sum) = present.clone().fold((0.0, 0.0), |(total, sum), (value, w)| (total + w, sum + w * value));
    let mean = sum / f64::max(total, f64::MIN_POSITIVE);
    let squares: f64 = present.map(|(value, weight)| weight * (value - mean).powi(2)).sum();
    (mean, squares / f64::max(total, f64::MIN_POSITIVE), total)
}
