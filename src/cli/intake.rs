//! What became of a table's rows on their way to a model. A user who joins the results back must hear of any that were lost.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::agenda::Stop;
use crate::discover::Model;
use crate::table::{Labels, Table};
use crate::text::{counted, listed};

#[derive(Serialize)]
pub struct Intake {
    pub rows: usize,
    /// The lines below the header that were taken for comments, totals or notes.
    left_out: Vec<String>,
    /// For each column, the rows whose label the model does not know.
    unknown_labels: BTreeMap<String, usize>,
    stopped: Stop,
    #[serde(skip)]
    known: BTreeMap<String, Vec<String>>,
}

impl Intake {
    pub fn new(model: &Model) -> Self {
        let mut known: BTreeMap<String, Vec<String>> = BTreeMap::new();
        for (column, labels) in model.labels() {
            known.entry(column.to_owned()).or_insert_with(|| labels.into_iter().cloned().collect());
        }
        Self { rows: 0, left_out: Vec::new(), unknown_labels: BTreeMap::new(), stopped: Stop::Finished, known }
    }

    /// Takes note of the next block of rows.
    pub fn add(&mut self, block: &Table) {
        self.rows += block.rows;
        (self.left_out, self.stopped) = (block.lines_left_out(), block.cut_short.unwrap_or(Stop::Finished));
        for (name, labels) in &self.known {
            let Ok(column) = block.find(name).map(|place| &block.columns[place]) else { continue };
            let unplaced = column.cells.places(labels).into_iter().filter(|place| *place == Labels::GAP).count();
            if unplaced > column.gaps() {
                *self.unknown_labels.entry(column.name.clone()).or_default() += unplaced - column.gaps();
            }
        }
    }

    /// A sentence for each thing that the user may not expect.
    pub fn remarks(&self) -> Vec<String> {
        let unknown = self.unknown_labels.iter().map(|(column, rows)| {
            format!(
                "The model does not know the label of {} in {column}, and takes it for a gap.",
                counted(*rows, "row")
            )
        });
        let left_out = (!self.left_out.is_empty()).then(|| {
            format!("Left out {}. To read such lines as rows, see --comment and --keep-footer.", listed(&self.left_out))
        });
        let cut = (self.stopped != Stop::Finished)
            .then(|| format!("The run was cut short after {}.", counted(self.rows, "row")));
        unknown.chain(left_out).chain(cut).collect()
    }

    /// The remarks, below a summary's own `lines`.
    pub fn below(&self, lines: impl IntoIterator<Item = String>) -> String {
        lines.into_iter().chain(self.remarks()).map(|line| line + "\n").collect()
    }
}

/// The remark on columns that a model of classes had to do without.
pub fn absence(columns: &[String]) -> Option<String> {
    (!columns.is_empty()).then(|| {
        format!(
            "The table has no values that the model knows for {}, so the classes rest on the other columns.",
            listed(columns)
        )
    })
}
