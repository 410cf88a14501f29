//! The rows that plots show.

use std::collections::HashSet;

use xxhash_rust::xxh3::xxh3_64;

use super::wording::titled;
use crate::random::spread_over;
use crate::table::{Cells, Column, Labels, Numbers, Table};

/// The most points in a plot.
pub const MOST_POINTS: usize = 2000;
/// The most cells that are scored for a plot of classes.
const MOST_CELLS: usize = 200_000;

/// The most points in a plot, when so many columns must be kept for each.
pub fn most_points(columns: usize) -> usize {
    (MOST_CELLS / columns.max(1)).clamp(100, MOST_POINTS)
}

/// As many of so many rows as any plot shows.
pub fn drawn_rows(rows: usize) -> Vec<usize> {
    spread_over(rows, MOST_POINTS)
}

/// A number from 0 up to 1 that looks random, and is the same in every run.
pub fn jitter(seed: usize) -> f64 {
    (xxh3_64(&(seed as u64).to_le_bytes()) >> 32) as f64 / 2_f64.powi(32)
}

/// Ends the caption of a plot of `shown` points, if they come from a sample of the table's `rows`.
pub fn caption(shown: usize, rows: usize) -> String {
    if shown < rows { format!(" Drawn from a sample of {shown} rows.") } else { String::new() }
}

/// A table of these rows, with the columns that have these names or symbols.
pub fn select(table: &Table, rows: &[usize], names: &HashSet<&str>) -> Table {
    let cut = |column: &Column| {
        column.with_cells(match &column.cells {
            Cells::Numbers(own) => {
                Cells::Numbers(Numbers { values: rows.iter().map(|&row| own.values[row]).collect(), ..*own })
            }
            // The codes stay as they are, so that a label has one colour in every plot.
            Cells::Labels(own) => Cells::Labels(Labels {
                codes: rows.iter().map(|&row| own.codes[row]).collect(),
                names: own.names.clone(),
            }),
        })
    };
    let mut part = table.select(&[]);
    let is_wanted = |column: &&Column| names.contains(&*column.name) || names.contains(&*column.symbol);
    (part.rows, part.columns) = (rows.len(), table.columns.iter().filter(is_wanted).map(cut).collect());
    part
}

/// A column's name and unit, for an axis.
pub fn title(column: &Column) -> String {
    let unit = column.unit.as_ref().map(ToString::to_string);
    titled(&column.name, if column.is_dates { Some("days since 1970") } else { unit.as_deref() })
}
