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
}

impl Table {
    /// Reads the file at `path`.
    pub fn read(path: &Path, options: &ReadOptions, _control: &Control) -> Result<Self> {
        let bytes = std::fs::read(path).map_err(|cause| Error::input(path.display(), cause))?;
        Self::from_bytes(&path.display().to_string(), &bytes, options)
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
        Ok(Self { source: source.into(), rows: rows.len(), columns: columns.collect() })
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
