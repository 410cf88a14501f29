//! Rows as points in a plain Euclidean space, where k-means and principal axes can suggest where EM should start.

use nalgebra::{DMatrix, DVector};
use rand::RngExt;

use crate::classes::data::{Rows, moments};
use crate::classes::model::{Family, Form};
use crate::random::Random;
use crate::simd::{dot, vectorised};

/// How many spreads from the centre a value may count as being, so that outliers attract no seed.
const FARTHEST: f64 = 5.0;

/// Centred points, one to a row of the matrix. The reals come first.
pub struct Embedding {
    pub points: DMatrix<f64>,
    pub reals: usize,
}

impl Embedding {
    /// Reals and the roots of counts have unit variance, each level has an axis, and a gap lies at the centre.
    pub fn new(rows: &Rows<'_>, form: &Form) -> Self {
        Self::with_gaps_at(0.0, rows, form)
    }

    /// The same with `gap` for each gap.
    pub fn with_gaps_at(gap: f64, rows: &Rows<'_>, form: &Form) -> Self {
        let mut cells = Vec::new();
        let mut add = |values: Vec<f64>, scaled: bool| {
            let (mean, variance, _) = moments(values.iter().map(|&value| (value, 1.0)));
            let scale = if scaled { variance.sqrt().max(1e-12).recip() } else { 1.0 };
            let centred = |value: &f64| if value.is_nan() { gap } else { (value - mean) * scale };
            cells.extend(values.iter().map(|value| centred(value).clamp(-FARTHEST, FARTHEST)));
        };
        for place in form.used() {
            let (attribute, values) = (&rows.attributes[place], rows.column(place).iter());
            match form.families[place] {
                Family::Category => {
                    for level in &attribute.levels {
                        add(
                            values.clone().map(|v| if v.is_nan() { *v } else { f64::from(v == level) }).collect(),
                            false,
                        );
                    }
                }
                Family::Count { .. } => add(values.map(|value| value.sqrt()).collect(), true),
                family => {
                    let coding = attribute.coding(family);
                    add(values.map(|&value| coding.code(value)).collect(), true);
                }
            }
        }
        Self { points: DMatrix::from_vec(rows.len, cells.len() / rows.len.max(1), cells), reals: form.reals().count() }
    }

    /// The reals on their principal axes, widest first, each with unit variance. Axes with no spread are left out.
    pub fn whitened(&self) -> Self {
        let reals = self.points.columns(0, self.reals).into_owned();
        let covariance = reals.transpose() * &reals / self.points.nrows() as f64;
        let Some(eigen) = Some(covariance).filter(|_| self.reals > 0).and_then(|c| c.try_symmetric_eigen(1e-6, 10_000))
        else {
            return Self { points: self.points.clone(), reals: self.reals };
        };
        let mut order: Vec<usize> = (0..self.reals).filter(|&axis| eigen.eigenvalues[axis] > 1e-9).collect();
        order.sort_by(|&a, &b| eigen.eigenvalues[b].total_cmp(&eigen.eigenvalues[a]));
        let axes = DMatrix::from_fn(self.reals, order.len(), |j, axis| {
            eigen.eigenvectors[(j, order[axis])] / eigen.eigenvalues[order[axis]].sqrt()
        });
        Self { points: reals * axes, reals: order.len() }
    }

    fn axes(&self) -> impl Iterator<Item = &[f64]> {
        self.points.as_slice().chunks_exact(self.points.nrows().max(1))
    }

    /// Each point's position along `direction`.
    fn along(&self, direction: &[f64]) -> Vec<f64> {
        let mut positions = vec![0.0; self.points.nrows()];
        vectorised(
            #[inline(always)]
            || {
                for (axis, factor) in self.axes().zip(direction) {
                    positions.iter_mut().zip(axis).for_each(|(position, value)| *position += factor * value);
                }
            },
        );
        positions
    }

    /// The sum of the points, each times its weight.
    fn weighted(&self, weights: &[f64]) -> Vec<f64> {
        let mut sums = vec![0.0; self.points.ncols()];
        vectorised(
            #[inline(always)]
            || {
                for (sum, axis) in sums.iter_mut().zip(self.axes()) {
                    *sum = dot(axis, weights);
                }
            },
        );
        sums
    }

    /// Each point's position along the axis of greatest spread.
    pub fn principal(&self, random: &mut Random) -> Vec<f64> {
        let mut positions: Vec<f64> = (0..self.points.nrows()).map(|_| random.random::<f64>() - 0.5).collect();
        for _ in 0..10 {
            let direction = DVector::from_vec(self.weighted(&positions));
            positions = self.along(direction.try_normalize(0.0).unwrap_or(direction).as_slice());
        }
        positions
    }

    /// The positions along the real axis that looks most like two heaps: the least kurtosis beyond what skew explains.
    pub fn most_divided(&self) -> Option<Vec<f64>> {
        let oneness = |axis: &[f64]| {
            let moment = |power| axis.iter().map(|value| value.powi(power)).sum::<f64>() / axis.len() as f64;
            let variance = moment(2);
            if variance > 1e-6 { moment(4) / variance.powi(2) - moment(3).powi(2) / variance.powi(3) } else { f64::MAX }
        };
        let scored = self.axes().take(self.reals).map(|axis| (oneness(axis), axis));
        scored.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, axis)| axis.to_vec())
    }

    /// Each point's label after greedy k-means++ (Arthur and Vassilvitskii 2007) and `rounds` of Lloyd's method.
    pub fn k_means(&self, count: usize, rounds: usize, random: &mut Random) -> Vec<usize> {
        let rows = self.points.nrows();
        let mut norms = vec![0.0; rows];
        self.axes().for_each(|axis| norms.iter_mut().zip(axis).for_each(|(norm, value)| *norm += value * value));
        let distances = |centre: &[f64]| -> Vec<f64> {
            let length: f64 = centre.iter().map(|value| value * value).sum();
            self.along(centre).iter().zip(&norms).map(|(along, norm)| (norm - 2.0 * along + length).max(0.0)).collect()
        };
        let (mut labels, mut nearest) = (vec![0; rows], vec![1e30; rows]);
        let claim = |k: usize, distances: &[f64], labels: &mut [usize], nearest: &mut [f64]| {
            for ((label, nearest), &distance) in labels.iter_mut().zip(nearest).zip(distances) {
                (*label, *nearest) = if distance < *nearest { (k, distance) } else { (*label, *nearest) };
            }
        };
        for k in 0..count {
            let total: f64 = nearest.iter().sum();
            let trial = |_| {
                let mut left = total * random.random::<f64>();
                let row = nearest.iter().position(|distance| {
                    left -= distance;
                    left <= 0.0
                });
                let distances = distances(&self.axes().map(|axis| axis[row.unwrap_or(0)]).collect::<Vec<f64>>());
                (distances.iter().zip(&nearest).map(|(a, b)| a.min(*b)).sum::<f64>(), distances)
            };
            let best = (0..if k == 0 { 1 } else { count.min(4) }).map(trial).min_by(|a, b| a.0.total_cmp(&b.0));
            best.iter().for_each(|(_, distances)| claim(k, distances, &mut labels, &mut nearest));
        }
        for _ in 0..rounds {
            let before = labels.clone();
            nearest.fill(f64::MAX);
            for k in 0..count {
                let share = (before.iter().filter(|label| **label == k).count() as f64).recip();
                let weights: Vec<f64> = before.iter().map(|&label| if label == k { share } else { 0.0 }).collect();
                if share.is_finite() {
                    claim(k, &distances(&self.weighted(&weights)), &mut labels, &mut nearest);
                }
            }
        }
        labels
    }
}

/// Labels the positions 0 and 1, at the cut that leaves the least variance within them (Otsu 1979).
pub fn cut(positions: &[f64]) -> Vec<usize> {
    let mut sorted = positions.to_vec();
    sorted.sort_unstable_by(f64::total_cmp);
    let (rows, total) = (sorted.len() as f64, sorted.iter().sum::<f64>());
    let (mut below, mut best) = (0.0, (0.0, f64::MAX));
    for (place, pair) in sorted.windows(2).enumerate() {
        below += pair[0];
        let count = (place + 1) as f64;
        let between = (below - total * count / rows).powi(2) / (count * (rows - count));
        if between > best.0 && pair[0] < pair[1] {
            best = (between, pair[0]);
        }
    }
    positions.iter().map(|position| usize::from(*position > best.1)).collect()
}
