//! Many vectors over the same rows, kept for screening.

use std::sync::Arc;

use crate::laws::fit::normalise;
use crate::simd::vectorised;

/// A list of vectors, each of them stored or the product of two that are.
#[derive(Clone)]
pub struct Bank {
    /// One after another, each of length 1.
    stored: Arc<Vec<f64>>,
    count: usize,
    entries: Vec<(usize, Option<usize>)>,
    /// What each entry would add to a formula's length, roughly.
    pub bits: Vec<f64>,
}

impl Bank {
    pub fn new(count: usize) -> Self {
        Self { stored: Arc::default(), count, entries: Vec::new(), bits: Vec::new() }
    }

    /// Adds the vector that `fill` writes, unless it is not finite or all zeros.
    pub fn push(&mut self, bits: f64, fill: impl FnOnce(&mut [f64])) -> bool {
        let stored = Arc::make_mut(&mut self.stored);
        let start = stored.len();
        stored.resize(start + self.count, 0.0);
        fill(&mut stored[start..]);
        let is_usable = normalise(&mut stored[start..]).is_some_and(|scale| scale > 0.0);
        if is_usable {
            self.entries.push((start, None));
            self.bits.push(bits);
        } else {
            stored.truncate(start);
        }
        is_usable
    }

    /// Adds the product of the stored entries `a` and `b`.
    pub fn push_product(&mut self, bits: f64, a: usize, b: usize) {
        self.entries.push((self.entries[a].0, Some(self.entries[b].0)));
        self.bits.push(bits);
    }

    pub fn without_first(&self) -> Self {
        let mut rest = self.clone();
        rest.entries.drain(..1.min(rest.entries.len()));
        rest.bits.drain(..1.min(rest.bits.len()));
        rest
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.stored[..])
    }

    /// Writes the first rows of entry `at`, each times its `weight`.
    pub fn weighted(&self, at: usize, weights: &[f64], out: &mut [f64]) {
        let (first, second) = self.entries[at];
        let (first, second) =
            (&self.stored[first..][..out.len()], second.map(|start| &self.stored[start..][..out.len()]));
        vectorised(
            #[inline(always)]
            || {
                let slots = out.iter_mut().zip(weights).zip(first);
                match second {
                    Some(second) => slots.zip(second).for_each(|(((slot, weight), a), b)| *slot = weight * a * b),
                    None => slots.for_each(|((slot, weight), a)| *slot = weight * a),
                }
            },
        );
    }
}
