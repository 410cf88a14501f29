//! Tables as people save them, read into typed columns with units and recorded precision.
//!
//! `read` tells the format. `text` reads delimited text, and `sheet` and `autoclass` hand their files to it; `parquet`
//! stands alone. All of them fill a `draft`, which becomes a [`Table`], whole or in blocks.
//! `frame` takes columns from memory, and `blocks` keeps a table that is too large for it.

mod autoclass;
mod blocks;
mod cell;
mod date;
mod draft;
mod excerpt;
mod frame;
mod heading;
mod labels;
mod number;
mod options;
mod parquet;
mod patience;
mod pile;
mod read;
mod sheet;
mod summary;
mod text;
mod write;

use serde::{Deserialize, Serialize};

use crate::agenda::Stop;
use crate::text::suggestion;
use crate::units::Unit;
use crate::{Error, Result};

pub use autoclass::Declared;
pub use blocks::Blocks;
pub use date::{plain as plain_date, written as written_date};
pub use frame::{Given, names};
pub use labels::truth;
pub use options::{DateOrder, Decimal, ReadOptions};
pub use text::Separator;
pub use write::csv_cell;

/// The most columns in a table.
pub const MOST_COLUMNS: usize = 100_000;
/// The most bytes in a cell of text.
pub const MOST_CELL_BYTES: usize = 1 << 16;
/// The cells of a block, about. They fit in a core's cache.
const BLOCK_CELLS: usize = 1 << 18;

/// Typed columns of equal length.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Table {
    /// The file's name, for messages.
    pub source: String,
    /// The number of rows.
    pub rows: usize,
    /// The columns, in the file's order, less those that were ignored or empty.
    pub columns: Vec<Column>,
    /// Why reading stopped before the end of the file, if it did.
    pub cut_short: Option<Stop>,
    /// How many rows came before these, in the earlier blocks of [`Table::read_blocks`].
    pub first_row: usize,
    /// The rows of the whole table, if these are a sample that stands for one that is not at hand.
    pub sample_of: Option<usize>,
    /// What the reader took the file to be, where that is not plain: "decimal commas", "no header".
    pub guesses: Vec<String>,
    /// What the file holds and the table does not: "2 lines above the table", "notes (empty)".
    pub left_out: Vec<String>,
    /// In order, the rows above which a row of bare separators was dropped, once for each.
    pub spacers: Vec<usize>,
    lines: draft::Lines,
    /// The column that the user chose to name the rows.
    named_by: Option<String>,
}

/// One column.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Column {
    /// The header as written.
    pub header: String,
    /// The header less its unit. No two columns share one.
    pub name: String,
    /// The name as an ASCII identifier that Python and SymPy accept. No two columns share one.
    pub symbol: String,
    /// The unit, if the header or the row under it gave one.
    pub unit: Option<Unit>,
    /// Whether it only tells rows apart: unique names, or row numbers.
    pub identifies: bool,
    /// Whether it is the unnamed index of a frame, as pandas, Dask or R stores one.
    pub is_index: bool,
    /// Whether its numbers are dates, as days since 1970-01-01.
    pub is_dates: bool,
    /// What AutoClass C's header and model files declare of it.
    pub declared: Option<Declared>,
    /// The cells.
    pub cells: Cells,
}

/// The cells of a column.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Cells {
    /// Measurements.
    Numbers(Numbers),
    /// Text.
    Labels(Labels),
}

/// A column of measurements.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Numbers {
    /// The values. A gap is NaN, and every other value is finite.
    #[serde(with = "crate::wire::raw")]
    pub values: Vec<f64>,
    /// The place value of the finest digit recorded in any cell: 0.01 for `3.25`, 1 for `1200`, 1e22 for `4.87e24`.
    pub step: f64,
    /// The most significant digits recorded in any cell, up to 17.
    pub digits: u8,
}

/// A column of text.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Labels {
    /// Each row's place in `names`, or [`Labels::GAP`].
    #[serde(with = "crate::wire::raw")]
    pub codes: Vec<u32>,
    /// The distinct labels, in order of first appearance.
    pub names: Vec<String>,
}

impl Labels {
    /// The code of an empty cell.
    pub const GAP: u32 = u32::MAX;
}

impl Column {
    /// The measurements, if it holds any.
    pub fn numbers(&self) -> Option<&Numbers> {
        match &self.cells {
            Cells::Numbers(numbers) => Some(numbers),
            Cells::Labels(_) => None,
        }
    }

    /// The labels, if it holds any.
    pub fn labels(&self) -> Option<&Labels> {
        match &self.cells {
            Cells::Numbers(_) => None,
            Cells::Labels(labels) => Some(labels),
        }
    }

    /// How many of its cells are gaps.
    pub fn gaps(&self) -> usize {
        match &self.cells {
            Cells::Numbers(numbers) => numbers.values.iter().filter(|value| value.is_nan()).count(),
            Cells::Labels(labels) => labels.codes.iter().filter(|&&code| code == Labels::GAP).count(),
        }
    }

    /// The cell of `row` as text. A gap is empty.
    pub fn cell(&self, row: usize) -> String {
        match &self.cells {
            Cells::Numbers(numbers) if numbers.values[row].is_nan() => String::new(),
            Cells::Numbers(numbers) if self.is_dates => date::written(numbers.values[row]),
            Cells::Numbers(numbers) => numbers.values[row].to_string(),
            Cells::Labels(labels) => labels.names.get(labels.codes[row] as usize).cloned().unwrap_or_default(),
        }
    }
}

impl Table {
    /// The place of the column that a user calls `name`: its header, its name or its symbol.
    pub fn find(&self, name: &str) -> Result<usize> {
        let by = |key: fn(&Column) -> &str| self.columns.iter().position(|column| key(column) == name.trim());
        by(|of| &of.name).or_else(|| by(|of| &of.header)).or_else(|| by(|of| &of.symbol)).ok_or_else(|| {
            let names = self.columns.iter().map(|column| &*column.name);
            Error::input(&self.source, format!("no column `{name}`; {}", suggestion(name, names)))
        })
    }

    /// The column that identifies rows, if there is one. Names come before row numbers.
    pub fn identifier(&self) -> Option<&Column> {
        let rank = |column: &&Column| (self.named_by.as_ref() != Some(&column.name), column.numbers().is_some());
        self.columns.iter().filter(|column| column.identifies).min_by_key(rank)
    }

    /// The line of the file that holds `row`, from 1, as an editor or a spreadsheet numbers it.
    pub fn line(&self, row: usize) -> usize {
        self.lines.of(row)
    }

    /// `row` as a user knows it: by its name if rows have names, and otherwise by its line.
    pub fn row_name(&self, row: usize) -> String {
        let named = self.identifier().filter(|column| column.labels().is_some());
        named.map_or_else(|| format!("row {}", self.line(row)), |column| column.cell(row))
    }
}
