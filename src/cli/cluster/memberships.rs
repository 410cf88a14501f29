//! `memberships.csv`: each row's identifier, class and weights.

use std::io::{self, Write};
use std::ops::Range;
use std::path::Path;

use rayon::prelude::*;

use crate::classes::{Classifier, Prediction};
use crate::table::{Column, Table, csv_cell};
use crate::{Error, Result};

/// The rows that one thread formats at a time, and how many such pieces are held at once.
const PIECE: usize = 4096;
const WAVE: usize = 32;

/// Writes a classifier's memberships of one table, or of each block of one in turn.
pub struct Writer<'a> {
    classifier: &'a Classifier,
    pub sheet: Sheet<'a>,
}

impl<'a> Writer<'a> {
    pub fn new(classifier: &'a Classifier, out: &'a mut dyn Write, place: &'a Path) -> Self {
        Self { classifier, sheet: Sheet::new(classifier.shares(), classifier.has_background(), out, place) }
    }

    /// Writes the next rows, and returns the classifier's columns that they lack.
    pub fn write(&mut self, table: &Table) -> Result<Vec<String>> {
        let predictor = self.classifier.on(table)?;
        let identifier = table.identifier().filter(|column| !self.classifier.columns().contains(&&*column.name));
        self.sheet.write(table, identifier, |rows| predictor.predict(rows), (&[], |_, _| Ok(())))?;
        Ok(predictor.absent)
    }
}

/// The file itself, whatever gave the rows their classes.
pub struct Sheet<'a> {
    /// Each class's share of the rows.
    shares: Vec<f64>,
    has_background: bool,
    out: &'a mut dyn Write,
    /// What `out` is called, for messages.
    place: &'a Path,
    /// Set with the header: the name of the column that identifies rows, if there is one.
    identifier: Option<Option<String>>,
    /// The rows of each class so far.
    pub sizes: Vec<usize>,
    /// The rows so far that more likely belong to no class.
    pub outliers: usize,
}

impl<'a> Sheet<'a> {
    pub fn new(shares: Vec<f64>, has_background: bool, out: &'a mut dyn Write, place: &'a Path) -> Self {
        Self { sizes: vec![0; shares.len()], shares, has_background, out, place, identifier: None, outliers: 0 }
    }

    /// Writes the next rows. `more` holds the headers of any further columns, and appends a row's cells of them.
    pub fn write(
        &mut self,
        table: &Table,
        identifier: Option<&Column>,
        predict: impl Fn(Range<usize>) -> Prediction + Sync,
        more: (&[String], impl Fn(usize, &mut Vec<u8>) -> io::Result<()> + Sync),
    ) -> Result<()> {
        let place = self.place;
        let failure = |source| Error::Write { path: place.into(), source };
        if self.identifier.is_none() {
            self.write_header(identifier, more.0).map_err(failure)?;
        }
        let identifier = self.identifier.iter().flatten().next();
        let identifier = identifier.map(|name| table.columns.iter().find(|column| column.name == *name));
        let pieces: Vec<Range<usize>> =
            (0..table.rows).step_by(PIECE).map(|row| row..table.rows.min(row + PIECE)).collect();
        let has_background = self.has_background;
        // An empty row of the file has a line too, so that the two can be laid side by side.
        let mut empty = Vec::from(if identifier.is_some() { ",1" } else { "1" });
        self.shares.iter().chain(has_background.then_some(&0.0)).for_each(|&share| push_weight(&mut empty, share));
        empty.extend(more.0.iter().map(|_| b',').chain([b'\n']));
        let format = |rows: &Range<usize>| {
            let (prediction, mut text) = (predict(rows.clone()), Vec::with_capacity(16 * PIECE));
            let classes: Vec<usize> = (0..rows.len()).map(|row| prediction.class(row)).collect();
            for (row, class) in classes.iter().enumerate() {
                (0..table.spacers_above(rows.start + row)).for_each(|_| text.extend(&empty));
                if let Some(column) = identifier {
                    text.extend(
                        csv_cell(&column.map(|column| column.cell(rows.start + row)).unwrap_or_default()).bytes(),
                    );
                    text.push(b',');
                }
                write!(text, "{}", class + 1)?;
                prediction.weights.iter().for_each(|weights| push_weight(&mut text, weights[row]));
                if has_background {
                    push_weight(&mut text, prediction.outlier[row]);
                }
                more.1(rows.start + row, &mut text)?;
                text.push(b'\n');
            }
            Ok((text, classes, prediction.outlier.iter().filter(|outlier| **outlier > 0.5).count()))
        };
        for wave in pieces.chunks(WAVE) {
            let formatted = wave.par_iter().map(format).collect::<io::Result<Vec<_>>>();
            for (text, classes, outliers) in formatted.map_err(failure)? {
                self.out.write_all(&text).map_err(failure)?;
                classes.into_iter().for_each(|class| self.sizes[class] += 1);
                self.outliers += outliers;
            }
        }
        Ok(())
    }

    fn write_header(&mut self, identifier: Option<&Column>, more: &[String]) -> io::Result<()> {
        let mut headers = vec!["class".to_owned()];
        headers.extend((1..=self.shares.len()).map(|class| format!("p_{class}")));
        headers.extend(self.has_background.then(|| "outlier".to_owned()));
        headers.extend(more.iter().map(|header| csv_cell(header).into_owned()));
        if let Some(Column { name, .. }) = identifier {
            let header = if headers.contains(name) || name.is_empty() { format!("id{name}") } else { name.clone() };
            headers.insert(0, csv_cell(&header).into_owned());
        }
        self.identifier = Some(identifier.map(|column| column.name.clone()));
        writeln!(self.out, "{}", headers.join(","))
    }
}

/// Appends a comma and `weight` to six decimals, less trailing zeros. It is ten times as fast as `write!`.
fn push_weight(text: &mut Vec<u8>, weight: f64) {
    match (weight * 1e6 + 0.5) as u32 {
        // With no point, polars and DuckDB would take a column whose first rows are sure for whole numbers.
        0 => text.extend(b",0.0"),
        1_000_000.. => text.extend(b",1.0"),
        millionths => {
            let digits = [100_000, 10_000, 1_000, 100, 10, 1].map(|place| b'0' + (millionths / place % 10) as u8);
            text.extend(b",0.");
            text.extend(&digits[..=digits.iter().rposition(|digit| *digit != b'0').unwrap_or(0)]);
        }
    }
}
