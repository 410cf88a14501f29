//! The rows that the search weighs its ideas on.

use crate::laws::Range;
use crate::laws::data::counts_batches;
use crate::laws::fit::quantiles;
use crate::random;
use crate::table::{Cells, Column, Labels, Table};

/// More rows than this add little to the choice of classes. The laws are still fitted to every row.
const MOST_SAMPLED: usize = 600;
/// The rows of one class that are enough to weigh it and to describe it.
const ENOUGH_OF_A_CLASS: usize = 20;
/// The most numeric columns that are combined with each other.
const MOST_COLUMNS: usize = 30;

/// A table, with a random sample of its rows.
pub struct Sample<'a> {
    pub table: &'a Table,
    /// In the table's order.
    pub rows: Vec<usize>,
    /// The places of the columns that hold measurements that vary.
    pub numeric: Vec<usize>,
    /// The same, less those that only count up in runs, as numbers given to subjects or batches do.
    pub measured: Vec<usize>,
}

impl<'a> Sample<'a> {
    pub fn draw(table: &'a Table, seed: u64) -> Self {
        let count = table.rows.min(MOST_SAMPLED);
        let mut rows = rand::seq::index::sample(&mut random::stream(seed, 0), table.rows, count).into_vec();
        rows.sort_unstable();
        let mut sample = Self { table, rows, numeric: Vec::new(), measured: Vec::new() };
        let varies = |&place: &usize| {
            let known = sample.sorted(place);
            !table.columns[place].identifies && known.first() < known.last()
        };
        sample.numeric = (0..table.columns.len()).filter(varies).take(MOST_COLUMNS).collect();
        sample.measured = sample.numeric.iter().copied().filter(|&own| !counts_batches(sample.values(own))).collect();
        sample
    }

    /// The same columns on other rows.
    pub fn of_rows(&self, mut rows: Vec<usize>) -> Self {
        rows.sort_unstable();
        rows.dedup();
        Self { table: self.table, rows, numeric: self.numeric.clone(), measured: self.measured.clone() }
    }

    /// The sample with more rows of each class that is too rare to show in it.
    pub fn with_rare(&self, members: &[Vec<usize>]) -> Self {
        let is_rare = |rows: &&Vec<usize>| rows.len() * self.rows.len() < ENOUGH_OF_A_CLASS * self.table.rows;
        let more = members.iter().filter(is_rare).flat_map(|rows| some_of(rows, ENOUGH_OF_A_CLASS));
        self.of_rows(self.rows.iter().copied().chain(more).collect())
    }

    /// The numeric columns that are not among the measured ones.
    pub fn codes(&self) -> impl Iterator<Item = usize> {
        self.numeric.iter().copied().filter(|own| !self.measured.contains(own))
    }

    /// All the values of a column. One of labels has none.
    pub fn values(&self, column: usize) -> &'a [f64] {
        self.table.columns[column].numbers().map_or(&[], |numbers| &numbers.values)
    }

    pub fn name(&self, column: usize) -> &'a str {
        &self.table.columns[column].name
    }

    /// The sample's values of a column, in order and without gaps.
    pub fn sorted(&self, column: usize) -> Vec<f64> {
        sorted(self.rows.iter().filter_map(|&row| self.values(column).get(row).copied()))
    }

    /// A column, with the stretch of it that the sample covers.
    pub fn range(&self, column: usize) -> Range {
        let (own, values) = (&self.table.columns[column], self.sorted(column));
        let (unit, least, most) = (own.unit.as_ref().map(ToString::to_string), values[0], values[values.len() - 1]);
        Range { symbol: own.symbol.clone(), name: own.name.clone(), unit, least, most }
    }

    pub fn is_positive(&self, column: usize) -> bool {
        self.rows.iter().all(|&row| self.values(column)[row] > 0.0 || self.values(column)[row].is_nan())
    }
}

/// At most so many of these rows, spread over them.
pub fn some_of(rows: &[usize], most: usize) -> Vec<usize> {
    random::spread_over(rows.len(), most).into_iter().map(|at| rows[at]).collect()
}

/// The finite ones of some values, in order.
pub fn sorted(values: impl IntoIterator<Item = f64>) -> Vec<f64> {
    let mut values: Vec<f64> = values.into_iter().filter(|value| value.is_finite()).collect();
    values.sort_unstable_by(f64::total_cmp);
    values
}

/// The middle of the values that are not NaN.
pub fn median(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    let [middle] = quantiles(values.into_iter(), [0.5]);
    (!middle.is_nan()).then_some(middle)
}

/// The values with mean 0 and deviation 1, and the deviation that they had. A gap goes to the mean.
pub fn standardised(values: &[f64]) -> (Vec<f64>, f64) {
    let known = || values.iter().filter(|value| value.is_finite());
    let count = known().count() as f64;
    let mean = known().sum::<f64>() / count;
    let deviation = (known().map(|value| (value - mean).powi(2)).sum::<f64>() / count).sqrt();
    let score = |value: &f64| if value.is_finite() { (value - mean) / deviation } else { 0.0 };
    (values.iter().map(score).collect(), deviation)
}

/// A label column that holds class numbers, given from 0.
pub fn class_column(name: &str, classes: usize, codes: impl Iterator<Item = usize>) -> Column {
    let names = (1..=classes).map(|class| class.to_string()).collect();
    let cells = Cells::Labels(Labels { codes: codes.map(|class| class as u32).collect(), names });
    let [header, name, symbol] = [name; 3].map(str::to_owned);
    Column {
        header,
        name,
        symbol,
        unit: None,
        identifies: false,
        is_index: false,
        is_dates: false,
        declared: None,
        cells,
    }
}
