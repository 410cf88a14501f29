//! `abduce predict`: applies whatever kind of model was saved.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::cluster::{self, Sheet};
use super::model::Content;
use super::{Session, laws};
use crate::Result;
use crate::agenda::Stop;
use crate::discover::{Model, Output};
use crate::report::Predictions;
use crate::table::{ReadOptions, Table};
use crate::text::{counted, listed};

/// Is shown each block of the new rows, for the report.
pub type Seen<'a> = &'a mut dyn FnMut(&Table);

#[derive(clap::Args)]
pub struct Arguments {
    /// A saved model.json, or the --out folder that holds it
    model: PathBuf,
    /// The table of new rows, or - for standard input
    table: PathBuf,
    #[command(flatten)]
    reading: ReadOptions,
}

pub fn run(arguments: &Arguments, session: &Session) -> Result<()> {
    let Arguments { model, table, reading } = arguments;
    let saved = super::model::Model::open(model)?;
    let reading = &saved.reading(reading);
    // Every kind of model is a case of `discover`'s, which the report is written for.
    let reported = |model: Model, apply: &dyn Fn(&Model, Seen<'_>) -> Result<()>| {
        let (out, mut sample) = (&session.flags.out, Predictions::new(&model));
        apply(&model, &mut |block| out.iter().for_each(|_| sample.add(block)))?;
        out.iter().try_for_each(|out| sample.page().save(out))
    };
    match &saved.content {
        Content::Classes(own) => {
            reported(own.clone().into(), &|_, seen| cluster::predict(own, table, reading, session, seen))
        }
        Content::Laws(own) => {
            reported(own.clone().into(), &|_, seen| laws::predict(own, table, reading, session, seen))
        }
        Content::Discovery(own) => {
            reported(own.clone(), &|own, seen| classes_and_laws(own, table, reading, session, seen))
        }
    }
}

#[derive(Serialize)]
struct Summary {
    rows: usize,
    classes: usize,
    /// The rows of each class, less those that are unclassed.
    sizes: Vec<usize>,
    /// The rows that lack a value that is needed to tell their class.
    unclassed: usize,
    outliers: usize,
    /// The columns that were predicted.
    predicted: Vec<String>,
    /// Whether the formulas are laws, and not just approximations.
    are_laws: bool,
    /// The rows with some value outside the fitted range.
    outside: usize,
    stopped: Stop,
}

/// Writes a line for each row: its memberships, and what each law gives for it.
fn classes_and_laws(
    model: &Model,
    table: &Path,
    reading: &ReadOptions,
    session: &Session,
    seen: Seen<'_>,
) -> Result<()> {
    let stream = |out: &mut dyn Write, place: &Path| {
        let (mut sheet, classes) = (Sheet::new(model.shares(), true, out, place), model.classes());
        let (sizes, predicted, stopped) = (vec![0; classes], Vec::new(), Stop::Finished);
        let mut summary = Summary {
            rows: 0,
            classes,
            sizes,
            unclassed: 0,
            outliers: 0,
            predicted,
            are_laws: true,
            outside: 0,
            stopped,
        };
        Table::read_blocks(table, reading, &session.control, |block| {
            let found = model.predict(&block)?;
            let (outputs, memberships) = (&found.outputs, &found.memberships);
            let is_outside = |row: usize| outputs.iter().any(|own| own.values[row].is_outside);
            let cells = |row: usize, text: &mut Vec<u8>| {
                let columns = outputs.iter().flat_map(|own| std::iter::once(&own.values).chain(&own.by_class));
                columns.map(|own| own[row].value).try_for_each(|value| push_value(text, value))?;
                outputs.first().map_or(Ok(()), |_| write!(text, ",{}", if is_outside(row) { "yes" } else { "no" }))
            };
            sheet.write(&block, block.identifier(), |rows| memberships.of(rows), (&headers(outputs), cells))?;
            for row in 0..block.rows {
                let class = &mut summary.sizes[memberships.class[row] - 1];
                *(if found.is_classed[row] { class } else { &mut summary.unclassed }) += 1;
                summary.outside += usize::from(is_outside(row));
            }
            summary.predicted = outputs.iter().map(|own| own.formula.output.name.clone()).collect();
            summary.are_laws = outputs.iter().all(|own| own.formula.is_law);
            (summary.rows, summary.stopped) = (summary.rows + block.rows, block.cut_short.unwrap_or(Stop::Finished));
            seen(&block);
            Ok(())
        })?;
        Ok(Summary { outliers: sheet.outliers, ..summary })
    };
    session.stream(laws::PREDICTIONS, stream, Summary::text)
}

fn headers(outputs: &[Output]) -> Vec<String> {
    let own = |output: &Output| {
        let (name, unit) = (&output.formula.output.name, &output.formula.output.unit);
        let unit = unit.as_ref().map_or(String::new(), |unit| format!(" [{unit}]"));
        let by_class = (1..=output.by_class.len()).map(|class| format!("{name} in class {class}{unit}"));
        std::iter::once(format!("{name}{unit}")).chain(by_class).collect::<Vec<String>>()
    };
    outputs.iter().flat_map(own).chain(outputs.first().map(|_| "outside_range".to_owned())).collect()
}

/// Appends a comma and a value, or nothing for a gap.
pub fn push_value(text: &mut Vec<u8>, value: f64) -> io::Result<()> {
    text.push(b',');
    if value.is_nan() { Ok(()) } else { Ok(serde_json::to_writer(text, &value)?) }
}

impl Summary {
    fn text(&self) -> String {
        let sizes = (1..).zip(&self.sizes).map(|(class, size)| format!("{size} in class {class}"));
        let mut lines = vec![match self.classes > 1 && self.unclassed < self.rows {
            true => format!("{}: {}.", counted(self.rows, "row"), listed(sizes)),
            false => format!("{}.", counted(self.rows, "row")),
        }];
        let counts = [
            (self.unclassed, "Without a value that is needed to tell the class, so weighted by the classes' shares"),
            (self.outliers, "Set aside, as far from even the nearest class"),
            (self.outside, "Outside the fitted range"),
        ];
        lines.extend(
            counts.iter().filter(|own| own.0 > 0).map(|(count, what)| format!("{what}: {}.", counted(*count, "row"))),
        );
        lines.extend((!self.are_laws).then(|| "The formula is an approximation, not a law.".to_owned()));
        lines.extend((self.stopped != Stop::Finished).then(|| "The run was cut short.".to_owned()));
        lines.join("\n") + "\n"
    }
}
