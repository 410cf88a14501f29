//! The rows that the search weighs its ideas on, and what chance alone would say of each column.

use serde::{Deserialize, Serialize};

use crate::Result;
use crate::laws::Range;
use crate::random;
use crate::table::{Cells, Column, Labels, Table};

/// More rows than this add little to the choice of classes. The laws are still fitted to every row.
const MOST_SAMPLED: usize = 600;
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
        let counts_up = |values: &[f64]| {
            [0.0, 1.0].contains(&values[0])
                && values.windows(2).all(|pair| [0.0, 1.0].contains(&(pair[1] - pair[0])))
                && values[values.len() - 1] - values[0] >= 2.0
        };
        sample.measured = sample.numeric.iter().copied().filter(|&own| !counts_up(sample.values(own))).collect();
        sample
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

/// The finite ones of some values, in order.
pub fn sorted(values: impl IntoIterator<Item = f64>) -> Vec<f64> {
    let mut values: Vec<f64> = values.into_iter().filter(|value| value.is_finite()).collect();
    values.sort_unstable_by(f64::total_cmp);
    values
}

/// The middle of the values that are not NaN.
pub fn median(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    let mut values: Vec<f64> = values.into_iter().filter(|value| !value.is_nan()).collect();
    let middle = values.len() / 2;
    (!values.is_empty()).then(|| *values.select_nth_unstable_by(middle, f64::total_cmp).1)
}

/// A label column that holds class numbers, given from 0.
pub fn class_column(name: &str, classes: usize, codes: impl Iterator<Item = usize>) -> Result<Column> {
    let names = (1..=classes).map(|class| class.to_string()).collect();
    let cells = Cells::Labels(Labels { codes: codes.map(|class| class as u32).collect(), names });
    let model = Table::from_columns(name, [(name, Cells::labels(["1", "1"]))])?.columns.remove(0);
    Ok(Column { cells, ..model })
}

/// A column's density when the others are unknown, from the spacing of its values (Vasicek 1976). It follows any
/// shape, so a column's own humps, tails and ties earn a law nothing.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Marginal {
    values: Vec<f64>,
    /// The finest difference that the column can show.
    pub step: f64,
    /// Its mean distance from its median.
    pub spread: f64,
}

impl Marginal {
    /// The column must vary within the sample.
    pub fn new(sample: &Sample, column: usize) -> Self {
        let values = sample.sorted(column);
        let gaps: Vec<f64> = values.windows(2).map(|pair| pair[1] - pair[0]).filter(|&gap| gap > 0.0).collect();
        let recorded = sample.table.columns[column].numbers().map_or(0.0, |numbers| numbers.step);
        let levels = (2 * gaps.len() < values.len()).then(|| median(gaps)).flatten();
        let middle = values[values.len() / 2];
        let spread = values.iter().map(|value| (value - middle).abs()).sum::<f64>() / values.len() as f64;
        Self { values, step: recorded.max(levels.unwrap_or(0.0)).max(f64::MIN_POSITIVE), spread }
    }

    /// Whether it is as [`Marginal::new`] makes it.
    pub fn is_sound(&self) -> bool {
        self.values.len() > 1 && self.values.is_sorted()
    }

    pub fn density(&self, value: f64) -> f64 {
        let values = &self.values;
        let (reach, place) = (values.len().isqrt().max(2), values.partition_point(|&own| own < value));
        let low = values[place.saturating_sub(reach)].min(value);
        let high = values[(place + reach).min(values.len() - 1)].max(value);
        let between = values.partition_point(|&own| own <= high) - values.partition_point(|&own| own < low);
        // Positive values may span many magnitudes, so their spacing is taken in logarithms.
        let width = if low > 0.0 && values[0] > 0.0 { (high / low).ln() * value } else { high - low };
        (between - 1) as f64 / (values.len() as f64 * (width + self.step))
    }
}
