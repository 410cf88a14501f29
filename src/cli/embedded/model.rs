//! A model of any kind, and what it says of rows as plain numbers.

use std::path::Path;

use rayon::prelude::*;

use crate::classes::Classifier;
use crate::cli::cluster::MODEL;
use crate::laws::{self, SavedFormula};
use crate::store::{Saved, Stored};
use crate::table::{ReadOptions, Table};
use crate::{Error, Result};

/// The rows that one thread scores at a time.
const PIECE: usize = 4096;

/// Whatever `--out` saves as `model.json`.
#[expect(clippy::large_enum_variant, reason = "a call has one model")]
pub enum Model {
    /// From `cluster`.
    Classes(Classifier),
    /// From `laws`.
    Laws(laws::Model),
}

/// What a model can say of a row.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wanted {
    /// Its most probable class, from 0.
    Labels,
    /// Its weight in each class.
    Weights,
    /// The probability that it belongs to no class.
    Outliers,
    /// Its log density.
    Densities,
    /// The value of the first formula.
    Values,
}

/// What a model said of some rows.
#[derive(Default)]
pub struct Scored {
    /// Row after row.
    pub values: Vec<f64>,
    /// The values of one row.
    pub width: usize,
    /// The model's columns that the rows lack.
    pub absent: Vec<String>,
}

impl Model {
    /// Reads a saved model, or the one in an `--out` folder.
    pub fn open(path: &Path) -> Result<Self> {
        let path = if path.is_dir() { path.join(MODEL) } else { path.to_owned() };
        Self::parse(&Saved::open(&path)?, &path.display().to_string())
    }

    /// Reads what [`Model::json`] gave.
    pub fn from_json(json: &str) -> Result<Self> {
        Self::parse(&Saved::from_bytes("the model".into(), json.into())?, "the model")
    }

    fn parse(saved: &Saved, place: &str) -> Result<Self> {
        if saved.holds::<Classifier>() {
            saved.parse().map(Self::Classes)
        } else if saved.holds::<laws::Model>() {
            saved.parse().map(Self::Laws)
        } else {
            Err(Error::input(place, format!("holds no model; give the {MODEL} that --out wrote")))
        }
    }

    /// The approximation that gives every row the same value.
    pub fn constant(value: f64) -> Self {
        let output = laws::Range { symbol: "y".into(), name: "y".into(), unit: None, least: value, most: value };
        let (formula, inputs, constants) = (format!("{value:e}"), Vec::new(), Default::default());
        Self::Laws(laws::Model { formulas: vec![SavedFormula { is_law: false, output, formula, inputs, constants }] })
    }

    /// Its stored form.
    pub fn json(&self) -> String {
        match self {
            Self::Classes(model) => model.to_json(),
            Self::Laws(model) => model.to_json(),
        }
    }

    /// Writes it to `path`.
    pub fn save(&self, path: &Path) -> Result<()> {
        match self {
            Self::Classes(model) => model.save(path),
            Self::Laws(model) => model.save(path),
        }
    }

    /// Its best formula, if it has any.
    pub fn formula(&self) -> Option<&SavedFormula> {
        if let Self::Laws(model) = self { model.formulas.first() } else { None }
    }

    pub(super) fn classifier(&self) -> Result<&Classifier> {
        if let Self::Classes(model) = self { Ok(model) } else { Err(Error::Usage("the model has no classes".into())) }
    }

    /// `reading`, with each column read as the model needs it. Labels such as `007` must stay labels.
    pub fn reading(&self, mut reading: ReadOptions) -> ReadOptions {
        match self {
            Self::Classes(model) => reading.labels.extend(model.label_columns().map(str::to_owned)),
            Self::Laws(laws::Model { formulas }) => {
                reading.labels.extend(formulas.iter().flat_map(SavedFormula::labels).cloned());
                reading.numbers.extend(formulas.iter().flat_map(|own| &own.inputs).map(|input| input.name.clone()));
            }
        }
        reading
    }

    /// Adds what it says of the rows of `table`.
    pub(super) fn score(&self, table: &Table, wanted: Wanted, scored: &mut Scored) -> Result<()> {
        scored.width = 1;
        if wanted == Wanted::Values {
            let none = || Error::Usage("no formula was found that gives one column from others".into());
            let formula = self.formula().ok_or_else(none)?;
            let predictions = formula.turned_for(table).as_ref().unwrap_or(formula).predict(table)?;
            scored.values.extend(predictions.iter().map(|row| row.value));
            return Ok(());
        }
        let classifier = self.classifier()?;
        let predictor = classifier.on(table)?;
        scored.absent.clone_from(&predictor.absent);
        if wanted == Wanted::Densities {
            scored.values.extend(classifier.densities(table)?);
            return Ok(());
        }
        let (start, width) = (scored.values.len(), if wanted == Wanted::Weights { classifier.classes() } else { 1 });
        if start == 0 {
            scored.values = crate::memory::column(table.rows * width);
        }
        scored.values.resize(start + table.rows * width, 0.0);
        scored.width = width;
        scored.values[start..].par_chunks_mut(PIECE * width).enumerate().for_each(|(piece, values)| {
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
