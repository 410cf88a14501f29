//! `abduce predict` for a model of classes.

use std::io::Write;
use std::path::Path;

use serde::Serialize;

use super::MEMBERSHIPS;
use super::memberships::Writer;
use crate::Result;
use crate::classes::Classifier;
use crate::cli::Session;
use crate::cli::intake::{Intake, absence};
use crate::cli::predict::NewRows;
use crate::text::{counted, listed};

#[derive(Serialize)]
struct Summary {
    #[serde(flatten)]
    intake: Intake,
    classes: usize,
    /// The rows of each class.
    sizes: Vec<usize>,
    outliers: usize,
    /// The model's columns that held no value in any row.
    absent: Vec<String>,
}

/// Writes each row's memberships.
pub fn predict(classifier: &Classifier, rows: &mut NewRows<'_>, session: &Session) -> Result<()> {
    let stream = |out: &mut dyn Write, name: &Path| {
        let mut writer = Writer::new(classifier, out, name);
        let mut absent: Vec<String> = classifier.columns().into_iter().map(str::to_owned).collect();
        let intake =
            rows.each(|block| writer.write(block).map(|lacking| absent.retain(|own| lacking.contains(own))))?;
        let (sizes, outliers) = (writer.sheet.sizes, writer.sheet.outliers);
        Ok(Summary { intake, classes: sizes.len(), sizes, outliers, absent })
    };
    session.stream(MEMBERSHIPS, stream, Summary::text)
}

impl Summary {
    fn text(&self) -> String {
        let sizes = self.sizes.iter().enumerate().map(|(class, size)| format!("{size} in class {}", class + 1));
        let outliers =
            if self.outliers > 0 { format!("; {}", counted(self.outliers, "outlier")) } else { String::new() };
        let counts = format!("{}: {}{outliers}.", counted(self.intake.rows, "row"), listed(sizes));
        self.intake.below([counts].into_iter().chain(absence(&self.absent)))
    }
}
