//! `abduce predict` for saved laws.

use std::io::{self, Write};
use std::path::Path;

use serde::Serialize;

use crate::agenda::Stop;
use crate::cli::Session;
use crate::cli::predict::{Seen, push_value};
use crate::laws::{Model, Prediction, SavedFormula};
use crate::table::{ReadOptions, Table, csv_cell};
use crate::text::counted;
use crate::{Error, Result};

#[derive(Serialize)]
struct Summary {
    rows: usize,
    /// The columns that were predicted.
    predicted: Vec<String>,
    /// Whether the formulas are laws, and not just approximations.
    are_laws: bool,
    /// The rows with some value outside the fitted range.
    outside: usize,
    /// The rows for which some formula has no value.
    undefined: usize,
    stopped: Stop,
}

/// Writes a line for each row: its identifier, and for each formula its prediction and whether the row is out of range.
pub fn predict(model: &Model, table: &Path, reading: &ReadOptions, session: &Session, seen: Seen<'_>) -> Result<()> {
    if model.formulas.is_empty() {
        return Err(Error::Usage(
            "the model holds no formula, since its run found none that gives one column from others".into(),
        ));
    }
    let stream = |out: &mut dyn Write, name: &Path| {
        let are_laws = model.formulas[0].is_law;
        let mut summary =
            Summary { rows: 0, predicted: Vec::new(), are_laws, outside: 0, undefined: 0, stopped: Stop::Finished };
        Table::read_blocks(table, reading, &session.control, |block| {
            seen(&block);
            // A table may hold the columns of only some of the laws.
            let formulas: Vec<SavedFormula> =
                model.formulas.iter().map(|own| own.turned_for(&block).unwrap_or_else(|| own.clone())).collect();
            let attempts = formulas.iter().map(|formula| Ok((formula, formula.predict(&block)?)));
            let (usable, mut failures): (Vec<Result<_>>, Vec<_>) = attempts.partition(Result::is_ok);
            let usable: Vec<_> =
                if usable.is_empty() { vec![failures.swap_remove(0)?] } else { usable.into_iter().flatten().collect() };
            write(out, &block, &usable, &mut summary).map_err(|source| Error::Write { path: name.into(), source })
        })?;
        Ok(summary)
    };
    session.stream(super::PREDICTIONS, stream, Summary::text)
}

fn write(
    out: &mut dyn Write,
    block: &Table,
    formulas: &[(&SavedFormula, Vec<Prediction>)],
    summary: &mut Summary,
) -> io::Result<()> {
    let (identifier, mut text) = (block.identifier(), Vec::new());
    if summary.predicted.is_empty() {
        summary.predicted = formulas.iter().map(|(formula, _)| formula.output.name.clone()).collect();
        write!(text, "{}", identifier.map_or("row".into(), |column| csv_cell(&column.name)))?;
        for (formula, _) in formulas {
            let unit = formula.output.unit.as_ref().map_or(String::new(), |unit| format!(" [{unit}]"));
            let outside = if formulas.len() > 1 {
                format!("{}_outside_range", formula.output.symbol)
            } else {
                "outside_range".to_owned()
            };
            write!(text, ",{},{outside}", csv_cell(&format!("{}{unit}", formula.output.name)))?;
        }
        writeln!(text)?;
    }
    for row in 0..block.rows {
        match identifier {
            Some(column) => write!(text, "{}", csv_cell(&column.cell(row)))?,
            None => write!(text, "{}", block.first_row + row + 1)?,
        }
        let predictions = || formulas.iter().map(|(_, predictions)| predictions[row]);
        for Prediction { value, is_outside } in predictions() {
            push_value(&mut text, value)?;
            text.extend(if is_outside { &b",yes"[..] } else { b",no" });
        }
        text.push(b'\n');
        summary.outside += usize::from(predictions().any(|own| own.is_outside));
        summary.undefined += usize::from(predictions().any(|own| own.value.is_nan()));
    }
    (summary.rows, summary.stopped) = (summary.rows + block.rows, block.cut_short.unwrap_or(Stop::Finished));
    out.write_all(&text)
}

impl Summary {
    fn text(&self) -> String {
        let mut text = format!(
            "{}: {} outside the fitted range, {} with no prediction.\n",
            counted(self.rows, "row"),
            self.outside,
            self.undefined
        );
        text += if self.are_laws { "" } else { "The formula is an approximation, not a law.\n" };
        text + if self.stopped == Stop::Finished { "" } else { "The run was cut short.\n" }
    }
}
