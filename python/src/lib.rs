//! `abduce._core`: carries Python's values to [`abduce::cli::embedded`] and back. It decides nothing.

mod model;
mod running;
mod shard;
mod source;

use std::ffi::OsString;

use abduce::classes::shards::Remote;
use abduce::cli::embedded::{self, Call, Input};
use numpy::{IntoPyArray, PyArray1, PyArray2};
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use model::{Model, matrix};
use running::{Carrier, checked, interruptible};
use source::Source;

#[global_allocator]
static HEAP: abduce::Heap = abduce::Heap;

/// What a command found.
#[pyclass(frozen, module = "abduce._core")]
struct Outcome(embedded::Outcome);

#[pymethods]
impl Outcome {
    fn json(&self) -> String {
        self.0.json()
    }

    fn text(&self) -> String {
        self.0.text()
    }

    fn html(&self, py: Python<'_>) -> PyResult<Option<String>> {
        interruptible(py, None, |interrupt| Call::plain(None, interrupt).within(|_| Ok(self.0.html())))
    }

    fn model(&self) -> Option<Model> {
        self.0.model().cloned().map(Model)
    }

    fn mean_target(&self) -> Option<f64> {
        self.0.mean_target()
    }

    fn labels<'py>(&self, py: Python<'py>) -> Option<Bound<'py, PyArray1<u8>>> {
        self.0.labels().map(|labels| labels.into_pyarray(py))
    }

    fn weights<'py>(&self, py: Python<'py>) -> Option<Bound<'py, PyArray2<f64>>> {
        self.0.weights().map(|weights| matrix(weights).into_pyarray(py))
    }
}

/// Runs `command` on a table, or on none. `options` are its flags, as a JSON object.
#[pyfunction]
fn run(py: Python<'_>, command: &str, options: &str, source: Option<Source<'_>>) -> PyResult<Outcome> {
    let view = source.as_ref().map(Source::view);
    let work = |interrupt| Call::parse(command, options, interrupt)?.run(|| view.map_or(Input::Nothing, Into::into));
    interruptible(py, None, work).map(Outcome)
}

/// Finds the classes of a shard in this process.
#[pyfunction]
fn cluster_shard(py: Python<'_>, options: &str, shard: &shard::Shard) -> PyResult<Outcome> {
    let work = |interrupt| Call::parse("cluster", options, interrupt)?.run(|| Input::Shards(&shard.blocks));
    interruptible(py, None, work).map(Outcome)
}

/// Finds the classes of shards elsewhere, which have these `sizes`.
#[pyfunction]
fn cluster_remote(py: Python<'_>, options: &str, sizes: Vec<usize>, carrier: Py<PyAny>) -> PyResult<Outcome> {
    let carrier = Carrier::new(carrier);
    let remote = Remote { sizes, carry: |messages| carrier.carry(messages) };
    let work = |interrupt| Call::parse("cluster", options, interrupt)?.run(|| Input::Shards(&remote));
    carrier.explain(interruptible(py, Some(&carrier), work)).map(Outcome)
}

/// Runs a batch: here, or with a `carrier`, so many jobs at a time elsewhere.
#[pyfunction]
fn batch(py: Python<'_>, options: &str, carrier: Option<Py<PyAny>>) -> PyResult<Outcome> {
    let carrier = carrier.map(Carrier::new);
    let courier = carrier.as_ref().map(|carrier| |order| Ok(carrier.carry(vec![order])?.pop().unwrap_or_default()));
    let input = || courier.as_ref().map_or(Input::Nothing, |courier| Input::Courier(courier));
    interruptible(py, carrier.as_ref(), |interrupt| Call::parse("batch", options, interrupt)?.run(input)).map(Outcome)
}

/// Does one job of a batch that runs elsewhere.
#[pyfunction]
fn carry_out<'py>(py: Python<'py>, order: &[u8], threads: usize) -> PyResult<Bound<'py, PyBytes>> {
    let work = |interrupt| Call::plain(Some(threads), interrupt).carry_out(order);
    interruptible(py, None, work).map(|reply| PyBytes::new(py, &reply))
}

/// The name that each header gives its column.
#[pyfunction]
fn names(headers: Vec<String>) -> PyResult<Vec<String>> {
    checked(abduce::table::names(headers))
}

/// The Parquet files of a folder, in the order of their rows.
#[pyfunction]
fn parts(folder: std::path::PathBuf) -> PyResult<Vec<std::path::PathBuf>> {
    checked(abduce::table::Table::parts(&folder))
}

/// Runs a command line as the `abduce` program does, and returns its exit status.
#[pyfunction]
fn command_line(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
    py.detach(|| abduce::cli::main(arguments))
}

#[pymodule]
mod _core {
    #[pymodule_export]
    use super::{
        Model, Outcome, batch, carry_out, cluster_remote, cluster_shard, command_line, names, parts, run, shard::Shard,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
