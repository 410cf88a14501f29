//! A saved model, and what it says of new rows.

use std::path::PathBuf;

use abduce::cli::embedded::{self, Call, Content, Scored, Wanted};
use numpy::IntoPyArray;
use numpy::ndarray::{Array2, ShapeBuilder};
use pyo3::prelude::*;
use pyo3::types::PyType;

use crate::running::{checked, interruptible};
use crate::source::Source;

#[pyclass(frozen, module = "abduce._core")]
pub struct Model(pub embedded::Model);

/// These columns side by side.
pub fn matrix(columns: &[Vec<f64>]) -> Array2<f64> {
    let shape = (columns.first().map_or(0, Vec::len), columns.len());
    let mut values = abduce::memory::column(shape.0 * shape.1);
    columns.iter().for_each(|column| values.extend(column));
    Array2::from_shape_vec(shape.f(), values).expect("the columns are equally long")
}

#[pymethods]
impl Model {
    #[new]
    fn new(json: &str) -> PyResult<Self> {
        checked(embedded::Model::from_json(json)).map(Self)
    }

    #[staticmethod]
    fn open(path: PathBuf) -> PyResult<Self> {
        checked(embedded::Model::open(&path)).map(Self)
    }

    fn constant(&self, value: f64) -> Self {
        Self(self.0.constant(value))
    }

    fn with_features(&self, headers: Vec<String>) -> Self {
        let mut model = self.0.clone();
        model.table.features = headers;
        Self(model)
    }

    fn features(&self) -> Vec<String> {
        self.0.table.features.clone()
    }

    fn shares(&self) -> Vec<f64> {
        self.0.shares()
    }

    fn command(&self) -> &'static str {
        match self.0.content {
            Content::Classes(_) => "cluster",
            Content::Laws(_) => "laws",
            Content::Discovery(_) => "discover",
        }
    }

    fn output(&self) -> Option<&str> {
        self.0.output()
    }

    fn formula(&self) -> Option<&str> {
        self.0.formula().map(|formula| &*formula.formula)
    }

    fn is_law(&self) -> bool {
        self.0.formula().is_some_and(|formula| formula.is_law)
    }

    fn json(&self) -> String {
        self.0.json()
    }

    fn save(&self, path: PathBuf) -> PyResult<()> {
        checked(self.0.save(&path))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyType>, (String,)) {
        (py.get_type::<Self>(), (self.json(),))
    }

    /// The `labels`, `weights`, `outliers`, `densities` or `values` of the rows, and any remarks on them.
    fn score<'py>(
        &self,
        py: Python<'py>,
        wanted: &str,
        options: &str,
        source: Source<'_>,
        column: Option<&str>,
    ) -> PyResult<(Bound<'py, PyAny>, Vec<String>)> {
        let wanted = match wanted {
            "labels" => Wanted::Labels,
            "weights" => Wanted::Weights,
            "outliers" => Wanted::Outliers,
            "densities" => Wanted::Densities,
            _ => Wanted::Values(column),
        };
        let view = source.view();
        let work = |interrupt| {
            Call::parse("predict", options, interrupt)?.at_most(view.threads()).score(&self.0, wanted, || view.into())
        };
        let Scored { values, width, remarks, .. } = interruptible(py, None, work)?;
        let values = Array2::from_shape_vec((values.len() / width, width), values).expect("every row is as wide");
        Ok((values.into_pyarray(py).into_any(), remarks))
    }

    /// Writes the rows' memberships to `path`, as `abduce predict` does.
    fn write_memberships(&self, py: Python<'_>, options: &str, source: Source<'_>, path: PathBuf) -> PyResult<()> {
        let view = source.view();
        let work =
            |interrupt| Call::parse("predict", options, interrupt)?.write_memberships(&self.0, &path, || view.into());
        interruptible(py, None, work)
    }
}
