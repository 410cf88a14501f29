//! `abduce predict` for a model of classes.

use std::io::{self, Write};
use std::path::Path;

use serde::Serialize;

use super::MEMBERSHIPS;
use super::memberships::Writer;
use crate::agenda::Stop;
use crate::classes::Classifier;
use crate::cli::Session;
use crate::table::{ReadOptions, Table};
use crate::text::{counted, listed, printable};
use crate::{Error, Result, store};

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
pub fn predict(classifier: &Classifier, table: &Path, reading: &ReadOptions, session: &Session) -> Result<()> {
    let stream = |out: &mut dyn Write, name: &Path| stream(classifier, table, reading, session, (out, name));
    let summary = match &session.flags.out {
        Some(folder) => {
            let (path, mut outcome) = (folder.join(MEMBERSHIPS), None);
            let written = store::write(&path, |file| match outcome.insert(stream(file, &path)) {
                Ok(_) => Ok(()),
                Err(_) => Err(io::ErrorKind::InvalidInput.into()),
            });
            match (outcome, written) {
                (Some(Err(error)), _) | (_, Err(error)) => return Err(error),
                (outcome, Ok(())) => outcome.expect("a file that was written was filled")?,
            }
        }
        None if session.flags.json => stream(&mut io::sink(), Path::new(""))?,
        None => {
            let summary = stream(&mut io::stdout(), Path::new("standard output"))?;
            write!(io::stderr(), "{}", printable(&summary.warnings())).ok();
            return Ok(());
        }
    };
    session.finish(&summary, || {
        let sizes = summary.sizes.iter().enumerate().map(|(class, size)| format!("{size} in class {}", class + 1));
        let outliers =
            if summary.outliers > 0 { format!("; {}", counted(summary.outliers, "outlier")) } else { String::new() };
        format!("{}: {}{outliers}\n{}", counted(summary.rows, "row"), listed(sizes), summary.warnings())
    })
}

fn stream(
    classifier: &Classifier,
    table: &Path,
    reading: &ReadOptions,
    session: &Session,
    (out, name): (&mut dyn Write, &Path),
) -> Result<Summary> {
    let mut writer = Writer::new(classifier, out);
    let mut absent: Vec<String> = classifier.columns().into_iter().map(str::to_owned).collect();
    let mut stop = None;
    Table::read_blocks(table, reading, &session.control, |block| {
        let predictor = classifier.on(&block)?;
        absent.retain(|column| predictor.absent.contains(column));
        stop = block.cut_short;
        writer.write(&block, &predictor).map_err(|source| Error::Write { path: name.into(), source })
    })?;
    let (sizes, outliers, stop) =
        (writer.sizes, writer.outliers, stop.or(session.control.halted()).unwrap_or(Stop::Finished));
    Ok(Summary { rows: sizes.iter().sum(), classes: sizes.len(), sizes, outliers, absent, stop })
}

impl Summary {
    fn warnings(&self) -> String {
        let mut text = String::new();
        if !self.absent.is_empty() {
            text += &format!(
                "The table has no values for {}, so the classes rest on the other columns.\n",
                listed(&self.absent)
            );
        }
        if self.stop != Stop::Finished {
            text += &format!("The run was cut short after {}.\n", counted(self.rows, "row"));
        }
        text
    }
}
