//! The rows that the search works on: a shuffled sample of the table, with its logarithms ready.

use std::collections::BTreeSet;
use std::sync::OnceLock;

use rand::seq::SliceRandom;

use super::combine;
use crate::laws::formula::DEGREE;
use crate::random;
use crate::simd::ln;
use crate::table::{Column, Labels, Table};
use crate::units::Unit;

/// Stands in for zero, so that a logarithm and a quotient stay finite.
pub const TINY: f64 = 1e-100;
/// More rows than this add little to the choice of a form. The constants are still fitted to every row.
const MOST_SAMPLED: usize = 1280;
/// A tenth of the sample is kept from the search when it has at least this many rows.
const LEAST_FOR_HOLDING_OUT: usize = 100;
const LEAST_PER_GROUP: usize = 4;

/// One numeric column.
pub struct Series {
    /// A gap holds some other row's value, and weighs nothing in a fit that uses the column.
    pub values: Vec<f64>,
    /// The logarithms of their sizes.
    pub logs: Vec<f64>,
    /// Their places in order, made when first asked for.
    ranks: OnceLock<Vec<f64>>,
    /// What makes radians of the values: 1, unless they are degrees.
    pub radians: f64,
    pub negative: bool,
    pub has_zero: bool,
    pub gaps: Vec<usize>,
}

/// One label column.
pub struct Grouping {
    pub codes: Vec<usize>,
    pub groups: usize,
    pub gaps: Vec<usize>,
}

/// Some rows of the table.
pub struct Rows {
    /// Each row's place in the table.
    pub origins: Vec<usize>,
    pub series: Vec<Series>,
    pub groupings: Vec<Grouping>,
}

impl Series {
    fn new(all: &[f64], origins: &[usize], start: f64, radians: f64) -> Self {
        let mut values: Vec<f64> = origins.iter().map(|&row| all[row] - start).collect();
        let gaps: Vec<usize> = (0..values.len()).filter(|&row| values[row].is_nan()).collect();
        if !gaps.is_empty() {
            let [middle] = quantiles(values.iter().copied(), [0.5]);
            gaps.iter().for_each(|&row| values[row] = if middle.is_nan() { 1.0 } else { middle });
        }
        let (negative, has_zero) = (values.iter().any(|&value| value < 0.0), values.contains(&0.0));
        values.iter_mut().filter(|value| value.abs() < f64::MIN_POSITIVE).for_each(|value| *value = TINY);
        let mut logs = vec![0.0; values.len()];
        combine(
            &mut logs,
            &values,
            #[inline(always)]
            |_, value| ln(value.abs()),
        );
        Self { values, logs, ranks: OnceLock::new(), radians, negative, has_zero, gaps }
    }

    pub fn ranks(&self) -> &[f64] {
        self.ranks.get_or_init(|| ranks(&self.values))
    }
}

impl Rows {
    /// The rows `origins` of the table's label columns `labels`, and of its numeric columns `numbers`, each counted from
    /// the value beside it.
    pub fn new(table: &Table, numbers: &[(usize, f64)], labels: &[usize], origins: Vec<usize>) -> Self {
        let series = |&(column, start): &(usize, f64)| {
            let column = &table.columns[column];
            let radians = if column.unit.as_ref().is_some_and(Unit::is_degrees) { DEGREE } else { 1.0 };
            Some(Series::new(&column.numbers()?.values, &origins, start, radians))
        };
        let grouping = |labels: &Labels| {
            let gaps = (0..origins.len()).filter(|&row| labels.codes[origins[row]] == Labels::GAP).collect();
            let code = |&row: &usize| Some(labels.codes[row]).filter(|&code| code != Labels::GAP).unwrap_or(0) as usize;
            Grouping { codes: origins.iter().map(code).collect(), groups: labels.names.len(), gaps }
        };
        Self {
            series: numbers.iter().filter_map(series).collect(),
            groupings: labels.iter().filter_map(|&column| table.columns[column].labels()).map(grouping).collect(),
            origins,
        }
    }

    pub fn count(&self) -> usize {
        self.origins.len()
    }

    pub fn has_gaps(&self) -> bool {
        self.series
            .iter()
            .map(|series| &series.gaps)
            .chain(self.groupings.iter().map(|own| &own.gaps))
            .any(|gaps| !gaps.is_empty())
    }

    /// The rows that have a gap in any of these columns.
    pub fn gaps<'a>(&'a self, columns: &'a [usize], labels: &'a [usize]) -> impl Iterator<Item = usize> + 'a {
        let numeric = columns.iter().flat_map(|&column| &self.series[column].gaps);
        numeric.chain(labels.iter().flat_map(|&label| &self.groupings[label].gaps)).copied()
    }
}

/// The rows of a search. Any first few of them are a fair sample, and hold every group.
pub struct Sample {
    pub rows: Rows,
    /// The table's places of the numeric columns.
    pub numbers: Vec<usize>,
    /// The value that each is counted from: 0, or the first moment of a column of times.
    pub starts: Vec<f64>,
    /// The table's places of the label columns.
    pub labels: Vec<usize>,
    /// How many of the rows the search may see. The rest test its result.
    pub seen: usize,
}

impl Sample {
    /// Draws from the rows that have a value in each of the columns `needed`.
    pub fn draw(table: &Table, numbers: Vec<usize>, labels: Vec<usize>, needed: &[usize], seed: u64) -> Self {
        let mut random = random::stream(seed, 0);
        let has =
            |column: usize, row: usize| table.columns[column].numbers().is_some_and(|own| !own.values[row].is_nan());
        let usable = |&row: &usize| needed.iter().all(|&column| has(column, row));
        let mut origins: Vec<usize> = if needed.is_empty() {
            rand::seq::index::sample(&mut random, table.rows, table.rows.min(MOST_SAMPLED)).into_vec()
        } else {
            let usable: Vec<u32> = (0..table.rows).filter(usable).map(|row| row as u32).collect();
            let picks = rand::seq::index::sample(&mut random, usable.len(), usable.len().min(MOST_SAMPLED));
            picks.iter().map(|pick| usable[pick] as usize).collect()
        };
        origins.shuffle(&mut random);

        // A few rows of every group go first, however rare the group is.
        let mut leaders = BTreeSet::new();
        for column in labels.iter().filter_map(|&column| table.columns[column].labels()) {
            let mut members = vec![BTreeSet::new(); column.names.len()];
            for row in origins.iter().copied().chain((0..table.rows).filter(usable)) {
                if let Some(members) =
                    members.get_mut(column.codes[row] as usize).filter(|own| own.len() < LEAST_PER_GROUP)
                {
                    members.insert(row);
                }
            }
            leaders.extend(members.into_iter().flatten());
        }
        origins.retain(|row| !leaders.contains(row));
        let led = leaders.len();
        let origins: Vec<usize> = leaders.into_iter().chain(origins).collect();
        let held_out = if origins.len() >= LEAST_FOR_HOLDING_OUT { origins.len() / 10 } else { 0 };
        let seen = (origins.len() - held_out).max(led);
        // Vector code is fastest on whole vectors.
        let seen = if held_out > 0 && seen > 256 { seen.next_multiple_of(8) } else { seen }.min(origins.len());
        let start = |&column: &usize| if needed.contains(&column) { 0.0 } else { first_moment(&table.columns[column]) };
        let counted: Vec<(usize, f64)> = numbers.iter().map(|column| (*column, start(column))).collect();
        let starts = counted.iter().map(|own| own.1).collect();
        Self { rows: Rows::new(table, &counted, &labels, origins), numbers, starts, labels, seen }
    }
}

/// The least value of a column of dates or time stamps, whose zero is arbitrary and far away. 0 for any other column.
fn first_moment(column: &Column) -> f64 {
    let Some(numbers) = column.numbers().filter(|own| column.is_dates || own.step >= 1.0) else { return 0.0 };
    let (least, most) = numbers
        .values
        .iter()
        .fold((f64::INFINITY, 0.0_f64), |(least, most), &value| (least.min(value), most.max(value)));
    let is_stamp = (1e9..1e15).contains(&least) && most < 1.05 * least && numbers.step <= 1.0;
    if column.is_dates || is_stamp { least.floor() } else { 0.0 }
}

/// Each value's place in their order, scaled to run from -1 to 1.
pub fn ranks(values: &[f64]) -> Vec<f64> {
    let mut sorted = values.to_vec();
    sorted.sort_unstable_by(f64::total_cmp);
    let rank =
        |value: &f64| sorted.partition_point(|other| other < value) + sorted.partition_point(|other| other <= value);
    values.iter().map(|value| rank(value) as f64 / values.len() as f64 - 1.0).collect()
}

/// The values at these shares of the way through the sorted numbers. NaNs are left out, and give NaN if they are all.
pub fn quantiles<const N: usize>(values: impl Iterator<Item = f64>, shares: [f64; N]) -> [f64; N] {
    let mut values: Vec<f64> = values.filter(|value| !value.is_nan()).collect();
    let Some(last) = values.len().checked_sub(1) else { return [f64::NAN; N] };
    shares.map(|share| *values.select_nth_unstable_by((share * last as f64).round() as usize, f64::total_cmp).1)
}
