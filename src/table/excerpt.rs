//! Some rows of a table as a table of their own, and tables joined end to end.

use std::iter::repeat_n;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::draft::Lines;
use super::pile::Pile;
use super::{Cells, Column, Labels, Numbers, Table};
use crate::simd::{extremes, vectorised};
use crate::{Error, Result};

/// The distinct values of a column that have a witness: one more than any category has levels.
const MOST_WITNESSED: usize = 101;
const STRETCH: usize = 4096;

impl Column {
    /// The same column with other cells.
    pub fn with_cells(&self, cells: Cells) -> Self {
        let (header, name, symbol) = (self.header.clone(), self.name.clone(), self.symbol.clone());
        Self { header, name, symbol, unit: self.unit.clone(), cells, ..*self }
    }

    /// The rows in which each of its first distinct values, its extremes and a fraction first appear.
    fn witnesses(&self) -> Vec<usize> {
        let values = match &self.cells {
            Cells::Numbers(numbers) => &numbers.values,
            Cells::Labels(labels) => {
                let codes = labels.codes.iter().map(|&code| (code != Labels::GAP).then_some(code.into()));
                return first_appearances(codes, labels.names.len());
            }
        };
        let bits = values.iter().map(|value| (!value.is_nan()).then(|| (value + 0.0).to_bits()));
        let mut rows = first_appearances(bits, MOST_WITNESSED);
        if rows.len() == MOST_WITNESSED {
            // Only the stretch that holds an extreme is read twice.
            let stretches: Vec<(f64, f64)> = values.chunks(STRETCH).map(extremes).collect();
            let least = stretches.iter().map(|own| own.0).enumerate().min_by(|a, b| a.1.total_cmp(&b.1));
            let most = stretches.iter().map(|own| own.1).enumerate().rev().max_by(|a, b| a.1.total_cmp(&b.1));
            for (stretch, extreme) in least.into_iter().chain(most) {
                let start = stretch * STRETCH;
                rows.extend(first(&values[start..], |value| value == extreme).map(|row| start + row));
            }
            rows.extend(first(values, |value| (value - value.trunc()).abs() > 0.0));
        }
        rows
    }
}

fn first_appearances(keys: impl Iterator<Item = Option<u64>>, most: usize) -> Vec<usize> {
    let mut seen = FxHashSet::default();
    let is_new = |(_, key): &(usize, Option<u64>)| key.is_some_and(|key| seen.insert(key));
    keys.enumerate().filter(is_new).map(|(row, _)| row).take(most.min(MOST_WITNESSED)).collect()
}

/// `Iterator::position`, many values at a time.
pub(super) fn first(values: &[f64], holds: impl Fn(f64) -> bool) -> Option<usize> {
    let start = vectorised(
        #[inline(always)]
        || values.chunks(STRETCH).position(|chunk| chunk.iter().fold(false, |any, &value| any | holds(value))),
    )? * STRETCH;
    Some(start + values[start..].iter().position(|&value| holds(value))?)
}

impl Table {
    /// A copy of these rows, which keep their lines.
    pub fn select(&self, rows: &[usize]) -> Self {
        let cut = |column: &Column| {
            column.with_cells(match &column.cells {
                Cells::Numbers(own) => {
                    Cells::Numbers(Numbers { values: rows.iter().map(|&row| own.values[row]).collect(), ..*own })
                }
                Cells::Labels(own) => Cells::coded(rows.iter().map(|&row| own.codes[row]), &own.names),
            })
        };
        let mut lines = Lines::default();
        rows.iter().enumerate().for_each(|(place, &row)| lines.note(place, self.line(row)));
        Self {
            source: self.source.clone(),
            rows: rows.len(),
            columns: self.columns.iter().map(cut).collect(),
            guesses: self.guesses.clone(),
            left_out: self.left_out.clone(),
            spacers: rows
                .iter()
                .enumerate()
                .flat_map(|(place, &row)| repeat_n(place, self.spacers_above(row)))
                .collect(),
            lines,
            named_by: self.named_by.clone(),
            ..*self
        }
    }

    /// The rows, in order, that show what each column can hold: its levels, its extremes, and whether it has fractions.
    /// The witnesses of a table are among those of its parts.
    pub fn witnesses(&self) -> Vec<usize> {
        let mut rows: Vec<usize> = self.columns.par_iter().flat_map_iter(Column::witnesses).collect();
        rows.sort_unstable();
        rows.dedup();
        rows
    }

    /// Adds the rows of `later`. Fails unless it has the same columns in the same units; their order may differ.
    pub fn append(&mut self, mut later: Self) -> Result<()> {
        let refusal = |column: &Column| {
            let other = if self.source == later.source {
                "its parts differ".into()
            } else {
                format!("differs from {}", self.source)
            };
            let cause = format!("{other} in the column `{}`", column.header);
            Error::input(&later.source, format!("{cause}; every part of a table needs the same columns and units"))
        };
        later.columns.reverse();
        for column in &mut self.columns {
            let twin = later.columns.iter().rposition(|twin| twin.name == column.name && twin.unit == column.unit);
            let twin = later.columns.remove(twin.ok_or_else(|| refusal(column))?);
            let mut pile = Pile::from(std::mem::replace(&mut column.cells, Cells::numbers(Vec::new())));
            pile.append(Pile::from(twin.cells), 0);
            column.cells = pile.into_cells();
        }
        if let Some(extra) = later.columns.first() {
            return Err(refusal(extra));
        }
        self.lines.append(&later.lines, self.rows, 0);
        self.spacers.extend(later.spacers.iter().map(|row| self.rows + row));
        self.rows += later.rows;
        let is_guessed =
            |own: &&mut Column| own.identifies && !own.is_index && self.named_by.as_ref() != Some(&own.name);
        // What tells the rows of a part apart may recur in the next.
        for column in self.columns.iter_mut().filter(is_guessed) {
            column.identifies = match &column.cells {
                Cells::Labels(labels) => labels.names.len() == self.rows,
                Cells::Numbers(numbers) => numbers.values.is_sorted_by(|a, b| a < b),
            };
        }
        self.cut_short = self.cut_short.or(later.cut_short);
        if self.source == later.source {
            // A later block of one file knows all that was guessed and left out so far.
            (self.guesses, self.left_out) = (later.guesses, later.left_out);
        }
        Ok(())
    }

    /// Numbers its rows `places`, from 0, in a whole that is made of several files or frames.
    pub fn renumber(&mut self, places: impl Iterator<Item = usize>) {
        self.lines = Lines::default();
        places.enumerate().for_each(|(row, place)| self.lines.note(row, place + 1));
    }

    /// How many rows of bare separators were dropped just above `row`.
    pub fn spacers_above(&self, row: usize) -> usize {
        self.spacers.partition_point(|own| *own <= row) - self.spacers.partition_point(|own| *own < row)
    }

    /// The rows of the whole table, of which these may be a sample.
    pub fn all_rows(&self) -> usize {
        self.sample_of.unwrap_or(self.rows)
    }
}
