//! `abduce inspect`: how a table is read.

use std::path::PathBuf;

use rayon::prelude::*;
use serde::Serialize;

use super::Session;
use super::layout::aligned;
use crate::Result;
use crate::agenda::Stop;
use crate::simd::{extremes, sum_over};
use crate::table::{Cells, Column, Declared, ReadOptions, Table, written_date};
use crate::text::{counted, significant};

const MOST_EXAMPLES: usize = 4;

#[derive(clap::Args)]
pub struct Arguments {
    /// The table, or - for standard input
    table: PathBuf,
    #[command(flatten)]
    reading: ReadOptions,
}

#[derive(Serialize)]
struct Report<'a> {
    summary: String,
    rows: usize,
    cut_short: Option<Stop>,
    guesses: &'a [String],
    left_out: &'a [String],
    columns: Vec<ColumnReport<'a>>,
}

#[derive(Serialize)]
struct ColumnReport<'a> {
    header: &'a str,
    name: &'a str,
    symbol: &'a str,
    #[serde(rename = "type")]
    kind: &'static str,
    unit: Option<String>,
    identifies: bool,
    gaps: usize,
    #[serde(flatten)]
    content: Content<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    declared: Option<Declared>,
    #[serde(skip)]
    range: String,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Content<'a> {
    Numbers { min: f64, max: f64, mean: f64, step: f64, digits: u8 },
    Labels { distinct: usize, examples: &'a [String] },
}

impl<'a> ColumnReport<'a> {
    fn of(column: &'a Column) -> Self {
        let gaps = column.gaps();
        let (kind, content, range) = match &column.cells {
            Cells::Numbers(numbers) => {
                let (values, share) = (&numbers.values, 1.0 / (numbers.values.len() - gaps) as f64);
                let (min, max) = extremes(values);
                let mean =
                    sum_over(values, values, |sum, value, _| sum + if value.is_nan() { 0.0 } else { value * share });
                let shown = |value| if column.is_dates { written_date(value) } else { significant(value, 7) };
                let content = Content::Numbers { min, max, mean, step: numbers.step, digits: numbers.digits };
                (
                    if column.is_dates { "dates" } else { "numbers" },
                    content,
                    format!("{} to {}", shown(min), shown(max)),
                )
            }
            Cells::Labels(labels) => {
                let (distinct, examples) = (labels.names.len(), &labels.names[..labels.names.len().min(MOST_EXAMPLES)]);
                let more = if distinct > examples.len() { ", …" } else { "" };
                (
                    "labels",
                    Content::Labels { distinct, examples },
                    format!("{}: {}{more}", counted(distinct, "label"), examples.join(", ")),
                )
            }
        };
        let Column { header, name, symbol, identifies, declared, .. } = column;
        let unit = column.unit.as_ref().map(ToString::to_string);
        Self { header, name, symbol, kind, unit, identifies: *identifies, gaps, content, declared: *declared, range }
    }

    fn line(&self) -> Vec<String> {
        let kind = match (self.identifies, self.kind) {
            (true, "labels") => "row names",
            (true, _) => "row numbers",
            (false, kind) => kind,
        };
        let (unit, gaps) = (self.unit.as_deref().unwrap_or(""), self.gaps.to_string());
        [self.name, self.symbol, kind, unit, &gaps, &self.range].map(str::to_owned).into()
    }
}

pub fn run(arguments: &Arguments, session: &Session) -> Result<()> {
    let table = Table::read(&arguments.table, &arguments.reading, &session.control)?;
    let report = Report {
        summary: table.summary(),
        rows: table.rows,
        cut_short: table.cut_short,
        guesses: &table.guesses,
        left_out: &table.left_out,
        columns: table.columns.par_iter().map(ColumnReport::of).collect(),
    };
    session.flags.out.iter().try_for_each(|out| crate::report::inspection(&table).save(out))?;
    session.finish(&report, || {
        let titles = ["column", "symbol", "type", "unit", "gaps", "range"].map(str::to_owned).into();
        let lines = std::iter::once(titles).chain(report.columns.iter().map(ColumnReport::line));
        format!("{}\n\n{}", report.summary, aligned(lines))
    })
}
