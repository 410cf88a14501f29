//! Some rows of a table, held where they were read.

use std::path::PathBuf;

use abduce::classes::shards;
use abduce::cli::embedded::Call;
use abduce::table::Blocks;
use abduce::wire;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyType};

use crate::running::{checked, interruptible};
use crate::source::Source;

#[pyclass(module = "abduce._core")]
pub struct Shard {
    pub blocks: Blocks,
    memory: Option<usize>,
}

#[pymethods]
impl Shard {
    /// A shard that keeps within `memory` bytes. `blocks` are those of a pickle.
    #[new]
    #[pyo3(signature = (memory, blocks = Vec::new()))]
    fn new(memory: Option<usize>, blocks: Vec<Bound<'_, PyBytes>>) -> PyResult<Self> {
        let mut shard = Self { blocks: Blocks::new(memory), memory };
        checked(blocks.iter().try_for_each(|block| shard.blocks.push(wire::decode(block.as_bytes())?)))?;
        Ok(shard)
    }

    /// Adds the rows of a frame.
    fn add(&mut self, py: Python<'_>, options: &str, source: Source<'_>) -> PyResult<()> {
        let (view, blocks) = (source.view(), &mut self.blocks);
        interruptible(py, None, |interrupt| Call::parse("cluster", options, interrupt)?.add(blocks, || view.into()))
    }

    /// Adds the rows of some of the files of `folder`.
    fn read(&mut self, py: Python<'_>, options: &str, folder: &str, files: Vec<PathBuf>) -> PyResult<()> {
        let blocks = &mut self.blocks;
        interruptible(py, None, |interrupt| Call::parse("cluster", options, interrupt)?.read(blocks, folder, &files))
    }

    fn reply<'py>(&self, py: Python<'py>, message: &[u8], threads: usize) -> PyResult<Bound<'py, PyBytes>> {
        let work = |interrupt| Call::plain(Some(threads), interrupt).within(|_| shards::reply(&self.blocks, message));
        interruptible(py, None, work).map(|reply| PyBytes::new(py, &reply))
    }

    fn __len__(&self) -> usize {
        self.blocks.rows()
    }

    /// Dask goes by this in deciding to move a task to its data.
    fn __sizeof__(&self) -> usize {
        self.blocks.memory().0
    }

    #[allow(clippy::type_complexity, reason = "it is the shape that pickle asks for")]
    fn __reduce__<'py>(
        &self,
        py: Python<'py>,
    ) -> PyResult<(Bound<'py, PyType>, (Option<usize>, Vec<Bound<'py, PyBytes>>))> {
        let blocks = self.blocks.iter().map(|block| Ok(PyBytes::new(py, &wire::encode(&block?))));
        Ok((py.get_type::<Self>(), (self.memory, checked(blocks.collect())?)))
    }
}
