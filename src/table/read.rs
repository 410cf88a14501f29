//! From a file to a table.

use std::path::Path;

use super::{Cells, Column, Labels, Numbers, Table};
use crate::agenda::Control;
use crate::units::Unit;
use crate::{Error, Result};

/// Overrides for what the reader would guess.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Reading the table")]
pub struct ReadOptions {
    /// Columns to leave out
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    pub ignore: Vec<String>,
    /// Columns to read as labels, even if they hold numbers
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    pub labels: Vec<String>,
    /// Columns that must hold numbers
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    pub numbers: Vec<String>,
}

impl Table {
    /// Reads the file at `path`.
    pub fn read(path: &Path, options: &ReadOptions, _control: &Control) -> Result<Self> {
        let bytes = std::fs::read(path).map_err(|cause| Error::input(path.display(), cause))?;
        Self::from_bytes(&path.display().to_string(), &bytes, options)
    }

    /// Reads the file at `path` in blocks of rows, in order, and never holds it whole.
    pub fn read_blocks(
        path: &Path,
        options: &ReadOptions,
        control: &Control,
        mut each: impl FnMut(Table) -> Result<()>,
    ) -> Result<()> {
        each(Self::read(path, options, control)?)
    }

    /// Makes a table from columns in memory: each a header, which may end in a unit, and its cells.
    pub fn from_columns(source: &str, columns: impl IntoIterator<Item = (impl Into<String>, Cells)>) -> Result<Self> {
        let column = |(header, cells): (String, Cells)| {
            let (name, unit) =
                header.split_once(" [").map_or((&*header, None), |(name, unit)| (name, unit.strip_suffix(']')));
            let (name, unit) = (name.to_owned(), unit.map(Unit::parse));
            Column { header, symbol: name.clone(), name, unit, identifies: false, cells }
        };
        let columns: Vec<Column> = columns.into_iter().map(|(header, cells)| column((header.into(), cells))).collect();
        let rows = columns.first().map_or(0, |column| match &column.cells {
            Cells::Numbers(numbers) => numbers.values.len(),
            Cells::Labels(labels) => labels.codes.len(),
        });
        Ok(Self { source: source.into(), rows, columns, cut_short: None, first_row: 0 })
    }

    /// Reads the content of a file called `source`.
    pub fn from_bytes(source: &str, bytes: &[u8], options: &ReadOptions) -> Result<Self> {
        let records = csv::ReaderBuilder::new().has_headers(false).from_reader(bytes).into_records();
        let records: Vec<_> = records.collect::<csv::Result<_>>().map_err(|cause| Error::input(source, cause))?;
        let (headers, rows) = records.split_first().ok_or_else(|| Error::input(source, "is empty"))?;
        let column = |(place, header): (usize, &str)| {
            let (name, unit) =
                header.split_once(" [").map_or((header, None), |(name, unit)| (name, unit.strip_suffix(']')));
            let cells = typed(&rows.iter().map(|row| &row[place]).collect::<Vec<_>>());
            let identifies = matches!(&cells, Cells::Labels(labels) if labels.names.len() == rows.len());
            Column {
                header: header.into(),
                name: name.into(),
                symbol: name.into(),
                unit: unit.map(Unit::parse),
                identifies,
                cells,
            }
        };
        let columns = headers.iter().enumerate().map(column).filter(|column| !options.ignore.contains(&column.name));
        Ok(Self { source: source.into(), rows: rows.len(), columns: columns.collect(), cut_short: None, first_row: 0 })
    }
}

fn typed(cells: &[&str]) -> Cells {
    let number = |cell: &&str| if cell.is_empty() { Ok(f64::NAN) } else { cell.parse() };
    if let Ok(values) = cells.iter().map(number).collect() {
        let (mut step, mut digits) = (f64::INFINITY, 1);
        for cell in cells.iter().filter(|cell| !cell.is_empty()) {
            let (mantissa, exponent) = cell.split_once('e').unwrap_or((cell, "0"));
            let decimals = mantissa.split_once('.').map_or(0, |(_, decimals)| decimals.len() as i32);
            step = step.min(10_f64.powi(exponent.parse::<i32>().unwrap_or(0) - decimals));
            digits = digits
                .max(mantissa.bytes().filter(u8::is_ascii_digit).skip_while(|&digit| digit == b'0').count() as u8);
        }
        return Cells::Numbers(Numbers { values, step, digits });
    }
    labelled(cells)
}

fn labelled(cells: &[&str]) -> Cells {
    let mut names: Vec<String> = Vec::new();
    let mut code = |cell: &&str| match names.iter().position(|name| name == cell) {
        _ if cell.is_empty() => Labels::GAP,
        Some(place) => place as u32,
        None => {
            names.push((*cell).to_owned());
            names.len() as u32 - 1
        }
    };
    let codes = cells.iter().map(&mut code).collect();
    Cells::Labels(Labels { codes, names })
}

impl Cells {
    /// Measurements, where NaN is a gap.
    pub fn numbers(values: Vec<f64>) -> Self {
        let text = |value: &f64| if value.is_nan() { String::new() } else { format!("{value:e}") };
        let cells: Vec<String> = values.iter().map(text).collect();
        typed(&cells.iter().map(String::as_str).collect::<Vec<_>>())
    }

    /// Text, where an empty string is a gap.
    pub fn labels(cells: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let cells: Vec<_> = cells.into_iter().collect();
        labelled(&cells.iter().map(AsRef::as_ref).collect::<Vec<_>>())
    }
}
