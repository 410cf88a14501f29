//! `model.json`: a model of any kind, with what is needed to read new rows as its own were read.

use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::classes::Classifier;
use crate::laws::{self, SavedFormula};
use crate::store::{Saved, Stored};
use crate::table::{ReadOptions, Table};
use crate::{Error, Result, discover};

/// The name of the saved model under `--out`.
pub const MODEL: &str = "model.json";

/// A model, and the table that it came from.
#[derive(Clone)]
pub struct Model {
    /// The model itself.
    pub content: Content,
    /// How its table was read.
    pub table: Origin,
}

/// Each kind is a stored format of its own.
#[derive(Clone)]
pub enum Content {
    /// From `cluster`.
    Classes(Classifier),
    /// From `laws`.
    Laws(laws::Model),
    /// From `discover`.
    Discovery(discover::Model),
}

/// What a model keeps of its table.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Origin {
    /// The headers in order, less that of a column that the model predicts.
    pub features: Vec<String>,
    /// The user's own words and numbers for a gap.
    pub missing: Vec<String>,
    /// The column that named the rows.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
}

/// A model that the library saved has no `table`.
#[derive(Serialize, Deserialize)]
struct Annotated<T> {
    #[serde(flatten)]
    content: T,
    #[serde(default)]
    table: Origin,
}

impl<T: Stored> Stored for Annotated<T> {
    const FORMAT: &'static str = T::FORMAT;
    const VERSION: u32 = T::VERSION;
}

impl Model {
    /// The model of `table`, which was read under these options.
    pub fn new(content: Content, table: &Table, reading: &ReadOptions) -> Self {
        let id = table.identifier().filter(|column| !column.is_index).map(|column| column.name.clone());
        let mut model = Self { content, table: Origin { features: Vec::new(), missing: reading.missing.clone(), id } };
        let output = model.formula().map(|formula| &formula.output.name);
        let features = table.columns.iter().filter(|column| !column.is_index && Some(&column.name) != output);
        model.table.features = features.map(|column| column.header.clone()).collect();
        model
    }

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
        fn attempt<T: Stored>(saved: &Saved, kind: fn(T) -> Content) -> Option<Result<Model>> {
            let model = |Annotated { content, table }| Model { content: kind(content), table };
            saved.holds::<T>().then(|| saved.parse().map(model))
        }
        attempt(saved, Content::Classes)
            .or_else(|| attempt(saved, Content::Laws))
            .or_else(|| attempt(saved, Content::Discovery))
            .unwrap_or_else(|| Err(Error::input(place, format!("holds no model; give the {MODEL} that --out wrote"))))
    }

    fn annotated<T: Clone>(&self, content: &T) -> Annotated<T> {
        Annotated { content: content.clone(), table: self.table.clone() }
    }

    /// Its stored form.
    pub fn json(&self) -> String {
        match &self.content {
            Content::Classes(own) => self.annotated(own).to_json(),
            Content::Laws(own) => self.annotated(own).to_json(),
            Content::Discovery(own) => self.annotated(own).to_json(),
        }
    }

    /// Writes it to `path`.
    pub fn save(&self, path: &Path) -> Result<()> {
        match &self.content {
            Content::Classes(own) => self.annotated(own).save(path),
            Content::Laws(own) => self.annotated(own).save(path),
            Content::Discovery(own) => self.annotated(own).save(path),
        }
    }

    /// The best formula of a model of laws, if it has any.
    pub fn formula(&self) -> Option<&SavedFormula> {
        if let Content::Laws(model) = &self.content { model.formulas.first() } else { None }
    }

    /// Every kind of model is a case of `discover`'s.
    pub fn general(&self) -> discover::Model {
        match self.content.clone() {
            Content::Classes(own) => own.into(),
            Content::Laws(own) => own.into(),
            Content::Discovery(own) => own,
        }
    }

    /// `reading`, with each column read as the model needs it. Labels such as `007` must stay labels.
    pub fn reading(&self, reading: &ReadOptions) -> ReadOptions {
        let (labels, numbers, others): (Vec<&str>, Vec<&str>, Vec<&str>) = match &self.content {
            Content::Classes(model) => {
                (model.labels().map(|own| own.0).collect(), Vec::new(), model.all_columns().collect())
            }
            Content::Laws(laws::Model { formulas }) => {
                let inputs = || formulas.iter().flat_map(|own| &own.inputs);
                let ranges = inputs().chain(formulas.iter().map(|own| &own.output));
                (
                    formulas.iter().flat_map(SavedFormula::labels).map(String::as_str).collect(),
                    inputs().map(|input| &*input.name).collect(),
                    ranges.flat_map(|range| [&*range.name, &*range.symbol]).collect(),
                )
            }
            Content::Discovery(model) => (model.label_columns(), model.law_columns(), model.class_columns()),
        };
        let mut reading = reading.clone();
        reading.expected = labels.iter().chain(&numbers).chain(&others).map(|&name| name.to_owned()).collect();
        reading.labels.extend(labels.into_iter().map(str::to_owned));
        reading.numbers.extend(numbers.into_iter().map(str::to_owned));
        reading.usual_id = self.table.id.clone().filter(|id| reading.id.is_none() && !reading.expected.contains(id));
        reading.missing.extend_from_slice(&self.table.missing);
        reading
    }
}
