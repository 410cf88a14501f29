//! Gaps among the reals, integrated out exactly (Ghahramani and Jordan 1994).
//!
//! The dense products treat a gap as 0. This module corrects each such row, for eight components at a time: in the E
//! step to the density of the values that it has, and in the M step by the expected moments of those that it lacks.

use std::ops::Range;

use fearless_simd::{Level, dispatch, f64x8, prelude::*};

use super::block::{Block, Sources};
use super::sweep::sweep;
use super::{BLOCK, LANES, Lanes, Statistics, Strip};
use crate::classes::model::{Mixture, Packing, triangle};
use crate::simd::ln;

/// Eight components' parameters, and what the gaps add to their statistics.
struct Group {
    precision: Vec<Lanes>,
    /// The precision times the mean.
    pull: Vec<Lanes>,
    sums: Vec<Lanes>,
    products: Vec<Lanes>,
    /// For each hole in turn: minus the covariance of its values, then minus their means, then one spare.
    swept: Vec<Lanes>,
}

/// The gaps of one block.
pub(super) struct Gaps {
    packing: Packing,
    groups: Vec<Group>,
    /// Sets of gaps that depend on each other: the row, and its stretch of `columns`.
    holes: Vec<(usize, Range<usize>)>,
    columns: Vec<usize>,
}

impl Gaps {
    pub fn new(mixture: &Mixture) -> Self {
        let packing = mixture.form.packing();
        let group = |components: &[crate::classes::model::Component]| {
            let (entries, pull) = (vec![Lanes::default(); packing.entries()], vec![Lanes::default(); packing.size]);
            let mut group =
                Group { precision: entries.clone(), sums: pull.clone(), pull, products: entries, swept: Vec::new() };
            for (lane, component) in components.iter().cycle().take(LANES).enumerate() {
                let precision = &component.spread.precision;
                group.precision.iter_mut().zip(precision).for_each(|(entry, value)| entry.0[lane] = *value);
                let pull = packing.times(precision, &component.mean);
                group.pull.iter_mut().zip(pull).for_each(|(entry, value)| entry.0[lane] = value);
            }
            group
        };
        let groups = mixture.components.chunks(LANES).map(group).collect();
        Self { packing, groups, holes: Vec::new(), columns: Vec::new() }
    }

    /// Lists the gaps of the block that begins at row `first`.
    pub fn find(&mut self, sources: &Sources<'_>, first: usize, block: &Block) {
        self.holes.clear();
        self.columns.clear();
        for row in (0..block.rows).filter(|&row| block.dimensions.0[row] < self.packing.size as f64) {
            let start = self.columns.len();
            let lacking = sources.reals().enumerate().filter(|(_, values)| values[first + row].is_nan());
            self.columns.extend(lacking.map(|(column, _)| column));
            if self.packing.full {
                self.holes.push((row, start..self.columns.len()));
            } else {
                self.holes.extend((start..self.columns.len()).map(|gap| (row, gap..gap + 1)));
            }
        }
    }

    /// Corrects each component's squared distances and log densities.
    pub fn marginalise(&mut self, block: &Block, distances: &mut [Strip], densities: &mut [Strip]) {
        dispatch!(Level::new(), simd => self.marginalise_with(simd, block, distances, densities));
    }

    #[inline(always)]
    fn marginalise_with<S: Simd>(&mut self, simd: S, block: &Block, distances: &mut [Strip], densities: &mut [Strip]) {
        let packing = self.packing;
        let (mut pivots, mut scratch) =
            (vec![Lanes::default(); packing.size], vec![Lanes::default(); packing.size + 1]);
        let strips = distances.chunks_mut(LANES).zip(densities.chunks_mut(LANES));
        for (group, (distances, densities)) in self.groups.iter_mut().zip(strips) {
            let needed = self.holes.iter().map(|(_, gaps)| triangle(gaps.len() + 1, 0)).sum();
            group.swept.resize(group.swept.len().max(needed), Lanes::default());
            let mut swept = &mut group.swept[..];
            for (row, gaps) in &self.holes {
                let (row, gaps) = (*row % BLOCK, &self.columns[gaps.clone()]);
                let matrix;
                (matrix, swept) = swept.split_at_mut(triangle(gaps.len() + 1, 0));
                let edge = triangle(gaps.len(), 0);
                for (a, &i) in gaps.iter().enumerate() {
                    for (b, &j) in gaps[..=a].iter().enumerate() {
                        matrix[triangle(a, b)] = group.precision[packing.place(i, j)];
                    }
                    let mut slope = -group.pull[i].get(simd);
                    for j in 0..if packing.full { packing.size } else { 0 } {
                        slope = group.precision[triangle(i, j)].get(simd).mul_add(block.strips[1 + j].0[row], slope);
                    }
                    matrix[edge + a].0 = *slope;
                    pivots[a] = Lanes([f64::MIN_POSITIVE; LANES]);
                }
                matrix[edge + gaps.len()] = Lanes::default();
                sweep(simd, matrix, &mut pivots[..gaps.len()], &mut scratch[..=gaps.len()]);
                let mut log_determinant = [0.0; LANES];
                for few in pivots[..gaps.len()].chunks(8) {
                    let mut product = f64x8::splat(simd, 1.0);
                    for pivot in few {
                        product *= pivot.get(simd);
                    }
                    for (sum, product) in log_determinant.iter_mut().zip(*product) {
                        *sum += ln(product);
                    }
                }
                let nearer = matrix[edge + gaps.len()].0;
                for (lane, (distances, densities)) in distances.iter_mut().zip(&mut *densities).enumerate() {
                    distances.0[row] += nearer[lane % LANES];
                    densities.0[row] -= 0.5 * log_determinant[lane % LANES];
                }
            }
        }
    }

    /// Sums the gaps' expected moments under the rows' `weights`, and the same as rescaled by heavy tails.
    pub fn complete(&mut self, block: &Block, weights: &[Strip], rescaled: &[Strip]) {
        dispatch!(Level::new(), simd => self.complete_with(simd, block, weights, rescaled));
    }

    #[inline(always)]
    fn complete_with<S: Simd>(&mut self, simd: S, block: &Block, weights: &[Strip], rescaled: &[Strip]) {
        let packing = self.packing;
        for (group, (weights, rescaled)) in
            self.groups.iter_mut().zip(weights.chunks(LANES).zip(rescaled.chunks(LANES)))
        {
            let mut swept = &group.swept[..];
            for (row, gaps) in &self.holes {
                let (row, gaps) = (*row % BLOCK, &self.columns[gaps.clone()]);
                let matrix;
                (matrix, swept) = swept.split_at(triangle(gaps.len() + 1, 0));
                let means = &matrix[triangle(gaps.len(), 0)..];
                let (mut weight, mut scale) = (Lanes::default(), Lanes::default());
                for (lane, (weights, rescaled)) in weights.iter().zip(rescaled).enumerate() {
                    (weight.0[lane % LANES], scale.0[lane % LANES]) = (weights.0[row], rescaled.0[row]);
                }
                let (weight, scale) = (-weight.get(simd), -scale.get(simd));
                for (a, &i) in gaps.iter().enumerate() {
                    let weighted_mean = means[a].get(simd) * scale;
                    group.sums[i].0 = *(group.sums[i].get(simd) + weighted_mean);
                    for j in 0..if packing.full { packing.size } else { 0 } {
                        let value = f64x8::splat(simd, block.strips[1 + j].0[row]);
                        group.products[triangle(i, j)].add(simd, weighted_mean, value);
                    }
                    for (b, &j) in gaps[..=a].iter().enumerate() {
                        let product = &mut group.products[packing.place(i, j)];
                        product.add(simd, weighted_mean, -means[b].get(simd));
                        product.add(simd, weight, matrix[triangle(a, b)].get(simd));
                    }
                }
            }
        }
    }

    /// Adds all that [`Gaps::complete`] has summed.
    pub fn add_to(&self, statistics: &mut Statistics) {
        for (place, group) in self.groups.iter().enumerate() {
            let features = statistics.reals.chunks_exact_mut(statistics.components).skip(1);
            for (sums, parts) in features.zip(group.sums.iter().chain(&group.products)) {
                sums[place * LANES..].iter_mut().zip(parts.0).for_each(|(sum, part)| *sum += part);
            }
        }
    }
}
