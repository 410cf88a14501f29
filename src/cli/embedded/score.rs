//! What a model says of rows, as plain numbers.

use rayon::prelude::*;

use super::{Content, Model};
use crate::classes::Classifier;
use crate::laws::{self, Prediction, SavedFormula};
use crate::table::Table;
use crate::{Error, Result};

/// The rows that one thread scores at a time.
const PIECE: usize = 4096;

/// What a model can say of a row.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wanted<'a> {
    /// Its most probable class, from 0.
    Labels,
    /// Its weight in each class.
    Weights,
    /// The probability that it belongs to no class.
    Outliers,
    /// Its log density.
    Densities,
    /// The value of this column, or of the one that the first formula gives.
    Values(Option<&'a str>),
}

/// What a model said of some rows.
#[derive(Default)]
pub struct Scored {
    /// Row after row.
    pub values: Vec<f64>,
    /// The values of one row.
    pub width: usize,
    /// The model's columns that the rows lack.
    pub(super) absent: Vec<String>,
    /// A sentence for each thing that the caller may not expect.
    pub remarks: Vec<String>,
}

impl Model {
    /// The approximation that gives every row of the same table the same value.
    pub fn constant(&self, value: f64) -> Self {
        let output = laws::Range { symbol: "y".into(), name: "y".into(), unit: None, least: value, most: value };
        let (formula, inputs, constants) = (format!("{value:e}"), Vec::new(), Default::default());
        let formulas = vec![SavedFormula { is_law: false, output, formula, inputs, constants }];
        Self { content: Content::Laws(laws::Model { formulas }), table: self.table.clone() }
    }

    /// Each class's weight. A model of laws has none.
    pub fn shares(&self) -> Vec<f64> {
        match &self.content {
            Content::Classes(model) => model.shares(),
            Content::Laws(_) => Vec::new(),
            Content::Discovery(model) => model.shares(),
        }
    }

    pub(super) fn classifier(&self) -> Result<&Classifier> {
        let Content::Classes(model) = &self.content else {
            return Err(Error::Usage("the model has no classes".into()));
        };
        Ok(model)
    }

    /// Adds what it says of the rows of `table`.
    pub(super) fn score(&self, table: &Table, wanted: Wanted, scored: &mut Scored) -> Result<()> {
        scored.width = if wanted == Wanted::Weights { self.shares().len() } else { 1 };
        match (&self.content, wanted) {
            (Content::Discovery(model), Wanted::Weights) => {
                let weights = model.predict(table)?.memberships.weights;
                scored.values.extend((0..table.rows).flat_map(|row| weights.iter().map(move |own| own[row])));
            }
            (_, Wanted::Values(column)) => {
                scored.values.extend(self.values(table, column)?.iter().map(|row| row.value))
            }
            _ => scored.add_classes(self.classifier()?, table, wanted)?,
        }
        Ok(())
    }

    /// The name of the column that its first formula gives.
    pub fn output(&self) -> Option<&str> {
        match &self.content {
            Content::Discovery(model) => model.output(),
            _ => self.formula().map(|formula| &*formula.output.name),
        }
    }

    /// Bare numbers do not say which column they are, so a law is solved for another only if that one is asked for.
    fn values(&self, table: &Table, column: Option<&str>) -> Result<Vec<Prediction>> {
        let Some(column) = column.or(self.output()) else {
            return Err(Error::Usage("no formula was found that gives one column from others".into()));
        };
        let gives = |formula: &SavedFormula| formula.output.name == column || formula.output.symbol == column;
        let values = match &self.content {
            Content::Laws(laws::Model { formulas }) => {
                let turned = formulas.iter().filter_map(|formula| formula.turned_for(table));
                formulas.iter().cloned().chain(turned).find(gives).map(|formula| formula.predict(table)).transpose()?
            }
            Content::Discovery(model) => {
                model.predict(table)?.outputs.into_iter().find(|own| gives(&own.formula)).map(|own| own.values)
            }
            Content::Classes(_) => None,
        };
        values.ok_or_else(|| {
            let remedy = "give every other column of a law, and leave out the one to solve for";
            Error::input(&table.source, format!("no law gives `{column}` from these columns; {remedy}"))
        })
    }
}

impl Scored {
    pub(super) fn add_classes(&mut self, classifier: &Classifier, table: &Table, wanted: Wanted) -> Result<()> {
        let predictor = classifier.on(table)?;
        match self.values.is_empty() {
            true => self.absent.clone_from(&predictor.absent),
            false => self.absent.retain(|column| predictor.absent.contains(column)),
        }
        if wanted == Wanted::Densities {
            self.values.extend(classifier.densities(table)?);
            return Ok(());
        }
        let (start, width) = (self.values.len(), self.width);
        if start == 0 {
            self.values = crate::memory::zeros(table.rows * width);
        }
        self.values.resize(start + table.rows * width, 0.0);
        self.values[start..].par_chunks_mut(PIECE * width).enumerate().for_each(|(piece, values)| {
            let prediction = predictor.predict(piece * PIECE..piece * PIECE + values.len() / width);
            for (row, values) in values.chunks_mut(width).enumerate() {
                match wanted {
                    Wanted::Labels => values[0] = prediction.class(row) as f64,
                    Wanted::Outliers => values[0] = prediction.outlier[row],
                    _ => values.iter_mut().zip(&prediction.weights).for_each(|(value, own)| *value = own[row]),
                }
            }
        });
        Ok(())
    }
}
