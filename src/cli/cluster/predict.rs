//! `abduce predict` for a model of classes.

use std::io::Write;
use std::path::Path;

use serde::Serialize;

use super::MEMBERSHIPS;
use super::memberships::Writer;
use crate::Result;
use crate::agenda::Stop;
use crate::classes::Classifier;
use crate::cli::Session;
use crate::cli::predict::Seen;
use crate::table::{ReadOptions, Table};
use crate::text::{counted, listed};

#[derive(Serialize)]
struct Summary {
    rows: usize,
    classes: usize,
    /// The rows of each class.
    sizes: Vec<usize>,
    outliers: usize,
    /// The model's columns that held no value in any row.
    absent: Vec<String>,
    stop: Stop,
}

/// Streams the memberships to `--out`, or else to standard output. With `--json` alone, only the summary is given.
pub fn predict(
    classifier: &Classifier,
    table: &Path,
    reading: &ReadOptions,
    session: &Session,
    seen: Seen<'_>,
) -> Result<()> {
    session.stream(
        MEMBERSHIPS,
        |out, name| stream(classifier, table, reading, session, (out, name), seen),
        Summary::text,
    )
}

fn stream(
    classifier: &Classifier,
    table: &Path,
    reading: &ReadOptions,
    session: &Session,
    (out, name): (&mut dyn Write, &Path),
    seen: Seen<'_>,
) -> Result<Summary> {
    let mut writer = Writer::new(classifier, out, name);
    let mut absent: Vec<String> = classifier.columns().into_iter().map(str::to_owned).collect();
    let mut stop = None;
    Table::read_blocks(table, reading, &session.control, |block| {
        let lacking = writer.write(&block)?;
        absent.retain(|column| lacking.contains(column));
        stop = block.cut_short;
        seen(&block);
        Ok(())
    })?;
    let (sizes, outliers, stop) =
        (writer.sheet.sizes, writer.sheet.outliers, stop.or(session.control.halted()).unwrap_or(Stop::Finished));
    Ok(Summary { rows: sizes.iter().sum(), classes: sizes.len(), sizes, outliers, absent, stop })
}

impl Summary {
    fn text(&self) -> String {
        let sizes = self.sizes.iter().enumerate().map(|(class, size)| format!("{size} in class {}", class + 1));
        let outliers =
            if self.outliers > 0 { format!("; {}", counted(self.outliers, "outlier")) } else { String::new() };
        let mut text = format!("{}: {}{outliers}.\n", counted(self.rows, "row"), listed(sizes));
        if !self.absent.is_empty() {
            text += &format!(
                "The table has no values that the model knows for {}, so the classes rest on the other columns.\n",
                listed(&self.absent)
            );
        }
        if self.stop != Stop::Finished {
            text += &format!("The run was cut short after {}.\n", counted(self.rows, "row"));
        }
        text
    }
}
