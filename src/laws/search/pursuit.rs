//! Sparse linear regression by a beam of greedy choices (orthogonal least squares; Chen, Billings and Luo 1989).

use nalgebra::{DMatrix, DVector};

use super::bank::Bank;
use super::screen::{Projection, best_of};
use crate::laws::fit::{Meter, inner_products, normalise};

/// A vector of the bank times one of the multipliers, by their places.
pub type Pick = (usize, usize);

/// One regression to be made sparse.
pub struct Pursuit<'a> {
    /// What is to be explained, weighted.
    pub goal: Vec<f64>,
    /// Weighted vectors that are always in.
    pub fixed: Vec<Vec<f64>>,
    /// Any vector of the bank may be picked, times any of these. They carry the weights.
    pub multipliers: Vec<Vec<f64>>,
    pub bank: &'a Bank,
    pub meter: &'a Meter<'a>,
}

impl Pursuit<'_> {
    /// Sets of up to `depth` picks, shortest description first. `trust` is what the rows count as.
    pub fn run(&self, width: usize, depth: usize, trust: f64) -> Vec<Vec<Pick>> {
        let start = Projection::new(self.goal.clone(), self.fixed.iter().map(Vec::as_slice), self.meter);
        let floor = start.error * 1e-22 + 1e-300;
        let length = |picks: &[Pick], error: f64| {
            0.5 * trust * error.max(floor).log2()
                + picks.iter().map(|pick| 4.0 + 0.7 * self.bank.bits[pick.1]).sum::<f64>()
        };
        let mut all = vec![(length(&[], start.error), Vec::new())];
        let mut beam = vec![(Vec::new(), start)];
        let mut idle_steps = 0;
        for _ in 0..depth.min(self.goal.len().saturating_sub(self.fixed.len() + 2)) {
            let mut options: Vec<(f64, Vec<Pick>, &Projection, Pick)> = Vec::new();
            for (picks, projection) in beam.iter().filter(|(_, projection)| projection.error > floor) {
                for (by, multiplier) in self.multipliers.iter().enumerate() {
                    let shares = projection.shares(multiplier, self.bank, self.meter);
                    for (_, at) in best_of(&shares, self.bank, trust, width) {
                        let mut more = [&picks[..], &[(by, at)]].concat();
                        more.sort_unstable();
                        options.push((
                            length(&more, projection.error * (1.0 - shares[at])),
                            more,
                            projection,
                            (by, at),
                        ));
                    }
                }
            }
            options.sort_by(|a, b| a.0.total_cmp(&b.0));
            options.dedup_by(|a, b| a.1 == b.1 || (a.0 - b.0).abs() < 1e-7);
            let grown = |(_, picks, projection, (by, at)): (f64, Vec<Pick>, &Projection, Pick)| {
                let mut projection = projection.clone();
                let mut picked = vec![0.0; self.goal.len()];
                self.bank.weighted(at, &self.multipliers[by], &mut picked);
                projection.push(picked, self.meter);
                (picks, projection)
            };
            beam = options.into_iter().take(width).map(grown).collect();
            let before = all.iter().map(|own| own.0).fold(f64::INFINITY, f64::min);
            all.extend(beam.iter().map(|(picks, projection)| (length(picks, projection.error), picks.clone())));
            idle_steps = if all.iter().any(|own| own.0 < before) { 0 } else { idle_steps + 1 };
            if idle_steps == 2 || beam.iter().any(|(_, projection)| projection.error <= floor) {
                break;
            }
        }
        all.sort_by(|a, b| a.0.total_cmp(&b.0));
        all.into_iter().map(|(_, picks)| picks).collect()
    }
}

/// The coefficients with which `vectors` come nearest to `goal`.
pub fn least_squares(mut vectors: Vec<Vec<f64>>, goal: &[f64]) -> Option<Vec<f64>> {
    let scales: Vec<f64> = vectors.iter_mut().map(|vector| normalise(vector)).collect::<Option<_>>()?;
    let vectors: Vec<&[f64]> = vectors.iter().map(Vec::as_slice).collect();
    let (mut normal, mut along) = (DMatrix::zeros(scales.len(), scales.len()), DVector::zeros(scales.len()));
    inner_products(&vectors, &vectors, true, |i, j, sum| normal[(i, j)] = if i == j { 1.0 + 1e-13 } else { sum });
    inner_products(&vectors, &[goal], false, |i, _, sum| along[i] = sum);
    let solution = normal.cholesky()?.solve(&along);
    Some(solution.iter().zip(scales).map(|(value, scale)| value * scale).collect())
}
