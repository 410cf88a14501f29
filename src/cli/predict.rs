//! `abduce predict`: applies whatever kind of model was saved.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::cluster::{self, Sheet};
use super::intake::Intake;
use super::model::Content;
use super::{Session, laws};
use crate::Result;
use crate::agenda::Control;
use crate::discover::{Model, Output};
use crate::report::Predictions;
use crate::table::{ReadOptions, Table};
use crate::text::{counted, listed};

pub const NOT_A_LAW: &str = "The formula is an approximation, not a law.";

#[derive(clap::Args)]
pub struct Arguments {
    /// A saved model.json, or the --out folder that holds it
    model: PathBuf,
    /// The table of new rows, or - for standard input
    table: PathBuf,
    #[command(flatten)]
    reading: ReadOptions,
}

/// The table that a model is applied to.
pub struct NewRows<'a> {
    path: &'a Path,
    reading: ReadOptions,
    control: &'a Control,
    model: &'a Model,
    /// Some of its rows, if there is to be a report.
    sample: Option<Predictions<'a>>,
}

impl NewRows<'_> {
    /// Hands each block of rows to `apply`.
    pub fn each(&mut self, mut apply: impl FnMut(&Table) -> Result<()>) -> Result<Intake> {
        let mut intake = Intake::new(self.model);
        Table::read_blocks(self.path, &self.reading, self.control, |block| {
            apply(&block)?;
            intake.add(&block);
            self.sample.iter_mut().for_each(|sample| sample.add(&block));
            Ok(())
        })?;
        Ok(intake)
    }
}

pub fn run(arguments: &Arguments, session: &Session) -> Result<()> {
    let saved = super::model::Model::open(&arguments.model)?;
    let (model, out) = (&saved.general(), &session.flags.out);
    let (reading, sample) = (saved.reading(&arguments.reading), out.as_ref().map(|_| Predictions::new(model)));
    let mut rows = NewRows { path: &arguments.table, reading, control: &session.control, model, sample };
    match &saved.content {
        Content::Classes(own) => cluster::predict(own, &mut rows, session),
        Content::Laws(own) => laws::predict(own, &mut rows, session),
        Content::Discovery(own) => classes_and_laws(own, &mut rows, session),
    }?;
    rows.sample.iter().zip(out).try_for_each(|(sample, out)| sample.page().save(out))
}

/// What was read, and what a kind of model counted in it.
#[derive(Serialize)]
pub struct Summary<T> {
    #[serde(flatten)]
    pub intake: Intake,
    #[serde(flatten)]
    pub tally: T,
}

#[derive(Default, Serialize)]
struct Tally {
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
}

/// Writes a line for each row: its memberships, and what each law gives for it.
fn classes_and_laws(model: &Model, rows: &mut NewRows<'_>, session: &Session) -> Result<()> {
    let stream = |out: &mut dyn Write, place: &Path| {
        let (mut sheet, classes) = (Sheet::new(model.shares(), true, out, place), model.classes());
        let mut tally = Tally { classes, sizes: vec![0; classes], ..Tally::default() };
        let intake = rows.each(|block| {
            let found = model.predict(block)?;
            let (outputs, memberships) = (&found.outputs, &found.memberships);
            let is_outside = |row: usize| outputs.iter().any(|own| own.values[row].is_outside);
            let cells = |row: usize, text: &mut Vec<u8>| {
                let columns = outputs.iter().flat_map(|own| std::iter::once(&own.values).chain(&own.by_class));
                columns.map(|own| own[row].value).try_for_each(|value| push_value(text, value))?;
                outputs.first().map_or(Ok(()), |_| write!(text, ",{}", if is_outside(row) { "yes" } else { "no" }))
            };
            sheet.write(block, block.identifier(), |rows| memberships.of(rows), (&headers(outputs), cells))?;
            for row in 0..block.rows {
                let class = &mut tally.sizes[memberships.class[row] - 1];
                *(if found.is_classed[row] { class } else { &mut tally.unclassed }) += 1;
                tally.outside += usize::from(is_outside(row));
            }
            tally.predicted = outputs.iter().map(|own| own.formula.output.name.clone()).collect();
            tally.are_laws = outputs.iter().all(|own| own.formula.is_law);
            Ok(())
        })?;
        Ok(Summary { intake, tally: Tally { outliers: sheet.outliers, ..tally } })
    };
    session.stream(laws::PREDICTIONS, stream, Summary::<Tally>::text)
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

impl Summary<Tally> {
    fn text(&self) -> String {
        let (rows, tally) = (counted(self.intake.rows, "row"), &self.tally);
        let sizes = (1..).zip(&tally.sizes).map(|(class, size)| format!("{size} in class {class}"));
        let is_divided = tally.classes > 1 && tally.unclassed < self.intake.rows;
        let mut lines = vec![if is_divided { format!("{rows}: {}.", listed(sizes)) } else { format!("{rows}.") }];
        let counts = [
            (tally.unclassed, "Without a value that is needed to tell the class, so weighted by the classes' shares"),
            (tally.outliers, "Set aside, as far from even the nearest class"),
            (tally.outside, "Outside the fitted range"),
        ];
        lines.extend(
            counts.iter().filter(|own| own.0 > 0).map(|(count, what)| format!("{what}: {}.", counted(*count, "row"))),
        );
        lines.extend((!tally.are_laws).then(|| NOT_A_LAW.to_owned()));
        self.intake.below(lines)
    }
}
