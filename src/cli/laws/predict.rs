//! `abduce predict` for saved laws.

use std::io::{self, Write};
use std::path::Path;

use serde::Serialize;

use crate::cli::Session;
use crate::cli::predict::{NOT_A_LAW, NewRows, Summary, push_value};
use crate::laws::{Model, Prediction, SavedFormula};
use crate::table::{Table, csv_cell};
use crate::text::counted;
use crate::{Error, Result};

#[derive(Default, Serialize)]
struct Tally {
    /// The columns that were predicted.
    predicted: Vec<String>,
    /// Whether the formulas are laws, and not just approximations.
    are_laws: bool,
    /// The rows with some value outside the fitted range.
    outside: usize,
    /// The rows for which some formula has no value.
    undefined: usize,
    /// The lines written below the header.
    #[serde(skip)]
    lines: usize,
}

/// Writes a line for each row: its identifier, and for each formula its prediction and whether the row is out of range.
pub fn predict(model: &Model, rows: &mut NewRows<'_>, session: &Session) -> Result<()> {
    let Some(best) = model.formulas.first() else {
        return Err(Error::Usage(
            "the model holds no formula, since its run found none that gives one column from others".into(),
        ));
    };
    let stream = |out: &mut dyn Write, name: &Path| {
        let mut tally = Tally { are_laws: best.is_law, ..Tally::default() };
        let intake = rows.each(|block| {
            // A table may hold the columns of only some of the laws.
            let formulas: Vec<SavedFormula> =
                model.formulas.iter().map(|own| own.turned_for(block).unwrap_or_else(|| own.clone())).collect();
            let attempts = formulas.iter().map(|formula| Ok((formula, formula.predict(block)?)));
            let (usable, mut failures): (Vec<Result<_>>, Vec<_>) = attempts.partition(Result::is_ok);
            let usable: Vec<_> =
                if usable.is_empty() { vec![failures.swap_remove(0)?] } else { usable.into_iter().flatten().collect() };
            write(out, block, &usable, &mut tally).map_err(|source| Error::Write { path: name.into(), source })
        })?;
        Ok(Summary { intake, tally })
    };
    session.stream(super::PREDICTIONS, stream, Summary::<Tally>::text)
}

fn write(
    out: &mut dyn Write,
    block: &Table,
    formulas: &[(&SavedFormula, Vec<Prediction>)],
    tally: &mut Tally,
) -> io::Result<()> {
    let (identifier, mut text) = (block.identifier(), Vec::new());
    if tally.predicted.is_empty() {
        tally.predicted = formulas.iter().map(|(formula, _)| formula.output.name.clone()).collect();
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
        // An empty row of the file has a line too, so that the two can be laid side by side.
        for _ in 0..block.spacers_above(row) {
            tally.lines += 1;
            let number = if identifier.is_some() { String::new() } else { tally.lines.to_string() };
            writeln!(text, "{number}{}", ",,no".repeat(formulas.len()))?;
        }
        tally.lines += 1;
        match identifier {
            Some(column) => write!(text, "{}", csv_cell(&column.cell(row)))?,
            None => write!(text, "{}", tally.lines)?,
        }
        let predictions = || formulas.iter().map(|(_, predictions)| predictions[row]);
        for Prediction { value, is_outside } in predictions() {
            push_value(&mut text, value)?;
            text.extend(if is_outside { &b",yes"[..] } else { b",no" });
        }
        text.push(b'\n');
        tally.outside += usize::from(predictions().any(|own| own.is_outside));
        tally.undefined += usize::from(predictions().any(|own| own.value.is_nan()));
    }
    out.write_all(&text)
}

impl Summary<Tally> {
    fn text(&self) -> String {
        let (rows, Tally { outside, undefined, are_laws, .. }) = (counted(self.intake.rows, "row"), &self.tally);
        let counts = format!("{rows}: {outside} outside the fitted range, {undefined} with no prediction.");
        self.intake.below([counts].into_iter().chain((!are_laws).then(|| NOT_A_LAW.to_owned())))
    }
}
