//! The pass itself, in chunks of a fixed size that are merged in a fixed order, so that threads change nothing.

use std::ops::Range;

use super::block::{Block, Sources};
use super::gaps::Gaps;
use super::products::Features;
use super::{BLOCK, Pair, Statistics, Strip};
use crate::agenda::Control;
use crate::classes::data::Rows;
use crate::classes::model::Mixture;
use crate::simd::{dot, exp, ln, vectorised};

/// The rows that one thread takes at a time.
pub const CHUNK: usize = 16 * BLOCK;
/// A component this far below a row's best, in log density, gets no weight.
const NEGLIGIBLE: f64 = -50.0;

/// Each row's weight in each component.
#[derive(Clone, Debug, Default)]
pub struct Memberships {
    /// By component and then by row. A row's weights sum to 1: they assume that it is no outlier.
    pub weights: Vec<Vec<f64>>,
    /// The probability that each row belongs to the background.
    pub outlier: Vec<f64>,
}

/// What a mixture says of each row.
#[derive(Clone, Debug, Default)]
pub struct Scores {
    /// Its weights.
    pub memberships: Memberships,
    /// Its log density, in the table's units.
    pub density: Vec<f64>,
    /// Its log density if there were no background.
    pub class_density: Vec<f64>,
    /// Its squared Mahalanobis distance, averaged over the components by its weights.
    pub distance: Vec<f64>,
    /// How many reals it has.
    pub dimensions: Vec<f64>,
}

/// A mixture, made ready to pass over some rows.
pub struct Pass<'a> {
    mixture: &'a Mixture,
    rows: usize,
    sources: Sources<'a>,
    real_pairs: Vec<Pair>,
    real_coefficients: Vec<f64>,
    discrete_pairs: Vec<Pair>,
    discrete_coefficients: Vec<f64>,
}

/// One thread's working space.
struct Scratch {
    block: Block,
    gaps: Option<Gaps>,
    has_gaps: bool,
    distances: Vec<Strip>,
    weights: Vec<Strip>,
    class_density: Strip,
    density: Strip,
    outlier: Strip,
}

impl<'a> Pass<'a> {
    /// Lays out the mixture's coefficients.
    pub fn new(mixture: &'a Mixture, rows: &'a Rows<'a>) -> Self {
        let (packing, count) = (mixture.form.packing(), mixture.components.len());
        let sources = Sources::new(&mixture.form, rows);
        let linear = |strip| [0, strip];
        let real_pairs: Vec<Pair> =
            (0..=packing.size).map(linear).chain(packing.pairs().map(|(i, j)| [1 + i, 1 + j])).collect();
        let discrete_pairs: Vec<Pair> = [0].into_iter().chain(1 + packing.size..sources.strips).map(linear).collect();
        let mut real_coefficients = vec![0.0; real_pairs.len() * count];
        let mut discrete_coefficients = vec![0.0; discrete_pairs.len() * count];
        for (k, component) in mixture.components.iter().enumerate() {
            let precision = &component.spread.precision;
            let pull = packing.times(precision, &component.mean);
            real_coefficients[k] = pull.iter().zip(&component.mean).map(|(pull, mean)| pull * mean).sum();
            for (j, pull) in pull.iter().enumerate() {
                real_coefficients[(1 + j) * count + k] = -2.0 * pull;
            }
            let squares = real_pairs.iter().enumerate().skip(1 + packing.size);
            for ((place, [i, j]), entry) in squares.zip(precision) {
                real_coefficients[place * count + k] = if i == j { *entry } else { 2.0 * entry };
            }
            discrete_coefficients[k] =
                component.weight.ln() - 0.5 * component.spread.log_determinant - component.lattice;
            for (place, coefficient) in component.discrete.iter().enumerate() {
                discrete_coefficients[(1 + place) * count + k] = *coefficient;
            }
        }
        Self { mixture, rows: rows.len, sources, real_pairs, real_coefficients, discrete_pairs, discrete_coefficients }
    }

    /// The statistics of all rows, under the `given` weights or else the mixture's own. `None` if the run is halted.
    pub fn statistics(&self, given: Option<&Memberships>, control: &Control) -> Option<Statistics> {
        self.halves(0..self.rows, given, control)
    }

    /// Halves `range` down to chunks. The threads share the merging too, and hold few statistics at once.
    fn halves(&self, range: Range<usize>, given: Option<&Memberships>, control: &Control) -> Option<Statistics> {
        if control.halted().is_some() {
            return None;
        }
        if range.len() <= CHUNK {
            return Some(self.sum(range, given));
        }
        let middle = range.start + range.len().div_ceil(CHUNK) / 2 * CHUNK;
        let half = |range| self.halves(range, given, control);
        let (first, second) = rayon::join(|| half(range.start..middle), || half(middle..range.end));
        let mut total = first?;
        total.merge(&second?);
        Some(total)
    }

    /// The scores of the rows in `range`.
    pub fn scores(&self, range: Range<usize>) -> Scores {
        let mut scratch = self.scratch();
        let mut scores = Scores::default();
        scores.memberships.weights = self.mixture.components.iter().map(|_| Vec::with_capacity(range.len())).collect();
        for first in range.clone().step_by(BLOCK) {
            self.expect(first..range.end.min(first + BLOCK), &mut scratch);
            let rows = scratch.block.rows;
            let mut distance = Strip::ZERO;
            for (k, (weights, distances)) in scratch.weights.iter().zip(&scratch.distances).enumerate() {
                scores.memberships.weights[k].extend(&weights.0[..rows]);
                (0..BLOCK).for_each(|row| distance.0[row] += weights.0[row] * distances.0[row].max(0.0));
            }
            scores.memberships.outlier.extend(&scratch.outlier.0[..rows]);
            scores.density.extend(&scratch.density.0[..rows]);
            scores.class_density.extend(&scratch.class_density.0[..rows]);
            scores.distance.extend(&distance.0[..rows]);
            scores.dimensions.extend(&scratch.block.dimensions.0[..rows]);
        }
        scores
    }

    fn scratch(&self) -> Scratch {
        let strips = || vec![Strip::ZERO; self.mixture.components.len()];
        Scratch {
            block: self.sources.block(),
            gaps: None,
            has_gaps: false,
            distances: strips(),
            weights: strips(),
            class_density: Strip::ZERO,
            density: Strip::ZERO,
            outlier: Strip::ZERO,
        }
    }

    fn sum(&self, range: Range<usize>, given: Option<&Memberships>) -> Statistics {
        let mut statistics = Statistics {
            components: self.mixture.components.len(),
            discrete: vec![0.0; self.discrete_coefficients.len()],
            reals: vec![0.0; self.real_coefficients.len()],
            ..Statistics::default()
        };
        let mut scratch = self.scratch();
        for first in range.clone().step_by(BLOCK) {
            let range = first..range.end.min(first + BLOCK);
            self.expect(range.clone(), &mut scratch);
            if let Some(given) = given {
                for (strip, weights) in scratch.weights.iter_mut().zip(&given.weights) {
                    strip.0[..range.len()].copy_from_slice(&weights[range.clone()]);
                }
                scratch.outlier.0[..range.len()].copy_from_slice(&given.outlier[range]);
            }
            vectorised(
                #[inline(always)]
                || self.rescale(&mut scratch, given.is_some(), &mut statistics),
            );
            let Scratch { block, weights, distances, gaps, has_gaps, .. } = &mut scratch;
            let (block, weights, distances) = (&*block, &*weights, &*distances);
            let rescaled = if self.mixture.form.tails.is_some() { distances } else { weights };
            let features = |pairs| Features { strips: &block.strips, pairs, rows: block.rows };
            features(&self.real_pairs).accumulate(rescaled, &mut statistics.reals);
            features(&self.discrete_pairs).accumulate(weights, &mut statistics.discrete);
            if let Some(gaps) = gaps.as_mut().filter(|_| *has_gaps) {
                gaps.complete(block, weights, rescaled);
            }
        }
        scratch.gaps.iter().for_each(|gaps| gaps.add_to(&mut statistics));
        statistics
    }

    /// The E step on one block.
    fn expect(&self, range: Range<usize>, scratch: &mut Scratch) {
        scratch.has_gaps = self.sources.load(range.clone(), &mut scratch.block);
        let block = &scratch.block;
        let features = |pairs| Features { strips: &block.strips, pairs, rows: block.rows };
        features(&self.real_pairs).project(&self.real_coefficients, &mut scratch.distances);
        features(&self.discrete_pairs).project(&self.discrete_coefficients, &mut scratch.weights);
        if scratch.has_gaps {
            let gaps = scratch.gaps.get_or_insert_with(|| Gaps::new(self.mixture));
            gaps.find(&self.sources, range.start, block);
            gaps.marginalise(block, &mut scratch.distances, &mut scratch.weights);
        }
        vectorised(
            #[inline(always)]
            || self.normalise(scratch),
        );
    }

    /// Turns distances and discrete log densities into weights.
    #[inline(always)]
    fn normalise(&self, scratch: &mut Scratch) {
        let Scratch { block, distances, weights, class_density, density, outlier, .. } = scratch;
        let rows = block.rows.next_multiple_of(super::LANES).min(BLOCK);
        let (mut top, mut total) = (Strip([f64::MIN; BLOCK]), Strip::ZERO);
        for (weights, distances) in weights.iter_mut().zip(&*distances) {
            if let Some(nu) = self.mixture.form.tails {
                for row in 0..rows {
                    let growth = ln(1.0 + distances.0[row].max(0.0) * nu.recip());
                    weights.0[row] -= 0.5 * (nu + block.dimensions.0[row]) * growth;
                    top.0[row] = if weights.0[row] > top.0[row] { weights.0[row] } else { top.0[row] };
                }
            } else {
                for row in 0..rows {
                    weights.0[row] -= 0.5 * distances.0[row];
                    top.0[row] = if weights.0[row] > top.0[row] { weights.0[row] } else { top.0[row] };
                }
            }
        }
        for weights in &mut *weights {
            for row in 0..rows {
                let behind = weights.0[row] - top.0[row];
                weights.0[row] = if behind > NEGLIGIBLE { exp(behind) } else { 0.0 };
                total.0[row] += weights.0[row];
            }
        }
        for row in 0..rows {
            class_density.0[row] = top.0[row] + ln(total.0[row]) + block.common.0[row];
            total.0[row] = total.0[row].recip();
        }
        for weights in weights {
            (0..rows).for_each(|row| weights.0[row] *= total.0[row]);
        }
        if self.mixture.background <= 0.0 {
            *density = *class_density;
            return;
        }
        let prior = self.mixture.background.ln();
        for row in 0..rows {
            let background = prior + block.background.0[row] + block.common.0[row];
            let lead = background - class_density.0[row];
            let lesser = if lead.abs() < -NEGLIGIBLE { exp(-lead.abs()) } else { 0.0 };
            density.0[row] = if lead > 0.0 { background } else { class_density.0[row] } + ln(1.0 + lesser);
            outlier.0[row] = if lead > 0.0 { 1.0 } else { lesser } / (1.0 + lesser);
        }
    }

    /// Takes the background's share out of the weights. With heavy tails, replaces the distances by the weights that
    /// the reals get, which are lower for far rows (Peel and McLachlan 2000).
    #[inline(always)]
    fn rescale(&self, scratch: &mut Scratch, given: bool, statistics: &mut Statistics) {
        let Scratch { block, distances, weights, density, outlier, .. } = scratch;
        let ones = &block.strips[0].0[..block.rows];
        statistics.log_likelihood += dot(ones, &density.0);
        if given || self.mixture.background > 0.0 {
            statistics.outliers += dot(ones, &outlier.0);
            for weights in &mut *weights {
                (0..BLOCK).for_each(|row| weights.0[row] *= 1.0 - outlier.0[row]);
            }
        }
        let Some(nu) = self.mixture.form.tails else { return };
        for (distances, weights) in distances.iter_mut().zip(&*weights) {
            for row in 0..BLOCK {
                distances.0[row] = weights.0[row] * (nu + block.dimensions.0[row]) / (nu + distances.0[row].max(0.0));
            }
        }
    }
}
