//! The ever larger samples on which a search runs.

use std::sync::OnceLock;

use super::Problem;
use crate::classes::data::{Rows, spread_over};

const FIRST_SAMPLE: usize = 3_000;
const GROWTH: usize = 8;
/// The most rows on which every move is tried.
pub const LARGEST_SAMPLE: usize = 200_000;
/// The bytes that a search needs for each cell of a sample.
pub const BYTES_A_CELL: usize = 48;

/// The samples, each drawn when it is first needed.
pub struct Stages<'a> {
    all: &'a Rows<'a>,
    samples: Vec<(usize, OnceLock<Rows<'a>>)>,
}

impl<'a> Stages<'a> {
    /// The samples that are worth having, and for which there is room.
    pub fn new(problem: &Problem<'a>) -> Self {
        let first = FIRST_SAMPLE.max(50 * problem.settings.classes.unwrap_or(0));
        let sizes = std::iter::successors(Some(first), |size| Some(size * GROWTH));
        let Rows { len, away, attributes, .. } = *problem.rows;
        let most = away.map_or(usize::MAX, |away| away.room / BYTES_A_CELL / attributes.len()).min(LARGEST_SAMPLE);
        let is_useful = |size: &usize| (*size <= most && 2 * size <= len) || (*size == first && away.is_some());
        let sizes = sizes.take_while(|size| is_useful(size) && problem.settings.starts().is_none());
        Self { all: problem.rows, samples: sizes.map(|size| (size, OnceLock::new())).collect() }
    }

    /// The last stage, which is on every row.
    pub fn last(&self) -> usize {
        self.samples.len() + 1
    }

    /// The rows of a `stage`, from 1.
    pub fn rows(&self, stage: usize) -> &Rows<'a> {
        match self.samples.get(stage - 1) {
            Some((size, sample)) => sample.get_or_init(|| self.all.select(&spread_over(self.all.len, *size))),
            None => self.all,
        }
    }
}
