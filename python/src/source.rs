//! Tables as Python gives them: a path, or headers with NumPy arrays.

use std::path::PathBuf;

use abduce::cli::embedded::Input;
use abduce::table::Given;
use numpy::ndarray::{ArrayView1, ArrayView2, Axis, s};
use numpy::{PyReadonlyArray1, PyReadonlyArray2};
use pyo3::prelude::*;
use rayon::prelude::*;

/// The rows that are moved from an array at a time, and the most columns: one line of the cache.
const TILE: (usize, usize) = (1024, 8);

#[derive(FromPyObject)]
pub enum Source<'py> {
    /// What it is called, its headers, and pieces that hold as many columns between them.
    Frame(String, Vec<String>, Vec<Piece<'py>>),
    Path(PathBuf),
}

#[derive(FromPyObject)]
pub enum Piece<'py> {
    /// Columns of `doubles`, `singles` or `dates`.
    Numbers(String, PyReadonlyArray2<'py, f64>),
    /// Some labels, and each row's place among them, or -1.
    Labels(Vec<String>, PyReadonlyArray1<'py, i64>),
}

/// A source that needs no GIL.
pub enum View<'a> {
    Frame(&'a str, &'a [String], Vec<PieceView<'a>>),
    Path(PathBuf),
}

pub enum PieceView<'a> {
    Numbers(&'a str, ArrayView2<'a, f64>),
    Labels(&'a [String], ArrayView1<'a, i64>),
}

impl Source<'_> {
    pub fn view(&self) -> View<'_> {
        match self {
            Self::Path(path) => View::Path(path.clone()),
            Self::Frame(name, headers, pieces) => View::Frame(name, headers, pieces.iter().map(Piece::view).collect()),
        }
    }
}

impl Piece<'_> {
    fn view(&self) -> PieceView<'_> {
        match self {
            Self::Numbers(kind, values) => PieceView::Numbers(kind, values.as_array()),
            Self::Labels(names, codes) => PieceView::Labels(names, codes.as_array()),
        }
    }
}

impl View<'_> {
    /// The threads that are worth starting for one pass over it. `None` is all of them.
    pub fn threads(&self) -> Option<usize> {
        let Self::Frame(_, _, pieces) = self else { return None };
        let cells = pieces.iter().map(|piece| match piece {
            PieceView::Numbers(_, values) => values.len(),
            PieceView::Labels(_, codes) => codes.len(),
        });
        (cells.sum::<usize>() < 50_000).then_some(1)
    }
}

impl From<View<'_>> for Input<'_> {
    fn from(view: View<'_>) -> Self {
        match view {
            View::Path(path) => Self::Path(path),
            View::Frame(name, headers, pieces) => {
                let columns: Vec<Given> = pieces.par_iter().flat_map_iter(PieceView::columns).collect();
                Self::Frame(name.to_owned(), headers.iter().cloned().zip(columns).collect())
            }
        }
    }
}

impl PieceView<'_> {
    fn columns(&self) -> Vec<Given> {
        match *self {
            Self::Labels(names, codes) => {
                vec![Given::Coded(codes.iter().map(|&code| code as u32).collect(), names.to_vec())]
            }
            Self::Numbers(kind, values) => {
                let given = match kind {
                    "singles" => Given::Singles,
                    "dates" => Given::Dates,
                    _ => Given::Doubles,
                };
                let width = values.ncols().div_ceil(rayon::current_num_threads()).clamp(1, TILE.1);
                let bands: Vec<_> = values.axis_chunks_iter(Axis(1), width).collect();
                bands.into_par_iter().flat_map_iter(copied).map(given).collect()
            }
        }
    }
}

/// Each column of `band`. It goes tile by tile, so that an array that is stored by rows is read only once.
fn copied(band: ArrayView2<'_, f64>) -> Vec<Vec<f64>> {
    let mut columns: Vec<Vec<f64>> = (0..band.ncols()).map(|_| abduce::memory::column(band.nrows())).collect();
    for tile in band.axis_chunks_iter(Axis(0), TILE.0) {
        for (place, column) in columns.iter_mut().enumerate() {
            let values = tile.slice(s![.., place]);
            match values.as_slice() {
                Some(values) => column.extend_from_slice(values),
                None => column.extend((0..values.len()).map(|row| values[row])),
            }
        }
    }
    columns
}
