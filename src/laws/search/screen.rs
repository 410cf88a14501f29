//! Ranking thousands of blocks in one matrix product.
//!
//! Whatever a formula can already do by moving its numbers is projected out of the residuals and out of each block.
//! What is left of a block says, to first order, how much it would gain with everything else fitted again.

use super::bank::Bank;
use crate::laws::fit::{Candidates, Meter, combine, inner_products, normalise};
use crate::simd::{dot, vectorised};

/// A block of which less than this share is new is lost in rounding.
const LEAST_NEW: f64 = 1e-12;

/// Residuals, less their part in some orthonormal directions.
#[derive(Clone)]
pub struct Projection {
    directions: Vec<Vec<f64>>,
    residuals: Vec<f64>,
    /// The sum of their squares.
    pub error: f64,
}

impl Projection {
    pub fn new<'a>(residuals: Vec<f64>, directions: impl Iterator<Item = &'a [f64]>, meter: &Meter) -> Self {
        let mut projection = Self {
            directions: Vec::new(),
            error: vectorised(
                #[inline(always)]
                || dot(&residuals, &residuals),
            ),
            residuals,
        };
        directions.for_each(|direction| projection.push(direction.to_vec(), meter));
        projection
    }

    /// Projects one more direction out, unless it is nothing new.
    pub fn push(&mut self, mut direction: Vec<f64>, meter: &Meter) {
        meter.charge((direction.len() + 60) * (self.directions.len() + 2), 0.35);
        normalise(&mut direction);
        // A second pass takes out what rounding left in the first.
        for _ in 0..2 {
            self.directions.iter().for_each(|known| remove(&mut direction, known));
            if normalise(&mut direction).is_none_or(|scale| scale == 0.0 || scale > 1e9) {
                return;
            }
        }
        remove(&mut self.residuals, &direction);
        self.error = vectorised(
            #[inline(always)]
            || dot(&self.residuals, &self.residuals),
        );
        self.directions.push(direction);
    }

    /// For each vector of the bank, times `slope`, the share of the error that it would remove.
    pub fn shares(&self, slope: &[f64], bank: &Bank, meter: &Meter) -> Vec<f64> {
        const BLOCK: usize = 4;
        let (mut slope, mut shares) = (slope.to_vec(), vec![0.0; bank.bits.len()]);
        if normalise(&mut slope).is_none() || meter.halted() {
            return shares;
        }
        let (count, sides) = (slope.len(), self.directions.len() + 1);
        meter.charge(shares.len() * (count + 50), 0.17 + 0.04 * sides.next_multiple_of(4) as f64);
        meter.count(Candidates { screened: shares.len() as u64, fitted: 0 });

        // Each vector starts on a cache line and is padded with zeros, so that every load is one whole line.
        let stride = count.next_multiple_of(8);
        let mut space = vec![0.0; (sides + BLOCK) * stride + 8];
        let start = space.as_ptr().align_offset(64).min(8);
        let (against, block) = space[start..].split_at_mut(sides * stride);
        for (out, side) in
            against.chunks_exact_mut(stride).zip(std::iter::once(&self.residuals).chain(&self.directions))
        {
            out[..count].copy_from_slice(side);
        }
        let against: Vec<&[f64]> = against.chunks_exact(stride).collect();
        for (first, shares) in (0..).step_by(BLOCK).zip(shares.chunks_mut(BLOCK)) {
            for (at, out) in block.chunks_exact_mut(stride).take(shares.len()).enumerate() {
                bank.weighted(first + at, &slope, &mut out[..count]);
            }
            let vectors: [&[f64]; BLOCK] = std::array::from_fn(|at| &block[at * stride..][..stride]);
            let (mut along, mut known) = ([0.0; BLOCK], [0.0; BLOCK]);
            inner_products(&vectors, &against, false, |at, side, sum| match side {
                0 => along[at] = sum,
                _ => known[at] += sum * sum,
            });
            for (at, share) in shares.iter_mut().enumerate() {
                let whole = vectorised(
                    #[inline(always)]
                    || dot(vectors[at], vectors[at]),
                );
                let new = whole - known[at];
                *share =
                    if new > LEAST_NEW * whole { (along[at] * along[at] / (new * self.error)).min(1.0) } else { 0.0 };
            }
        }
        shares
    }
}

fn remove(vector: &mut [f64], direction: &[f64]) {
    let along = vectorised(
        #[inline(always)]
        || dot(vector, direction),
    );
    combine(vector, direction, |value, direction| direction.mul_add(-along, value));
}

/// The bits that `rows` rows save when a `share` of their squared error goes.
pub fn saved_bits(share: f64, rows: f64) -> f64 {
    if share.is_nan() { 0.0 } else { -0.5 * rows * (1.0 - share).max(1e-12).log2() }
}

/// The `most` best vectors of a bank, each with its saving less part of its cost.
pub fn best_of(shares: &[f64], bank: &Bank, rows: f64, most: usize) -> Vec<(f64, usize)> {
    let mut best: Vec<(f64, usize)> = Vec::with_capacity(most + 1);
    // No vector with less than this share can still get in.
    let mut least = 0.0;
    for (at, (&share, bits)) in shares.iter().zip(&bank.bits).enumerate() {
        if share > least {
            let merit = saved_bits(share, rows) - 0.7 * bits;
            best.insert(best.partition_point(|known| known.0 >= merit), (merit, at));
            best.truncate(most);
            if let Some(&(last, _)) = best.get(most - 1) {
                least = (1.0 - (-2.0 * last / rows).exp2()).max(0.0);
            }
        }
    }
    best
}
