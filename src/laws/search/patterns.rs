//! Whether residuals are noise: if they are, a row's residual says nothing about its nearest neighbour's.

use super::bench::Bench;
use crate::laws::fit::{Scored, combine};

const MOST_ROWS: usize = 400;
/// In standard deviations of the statistic under pure noise.
const TELLING: f64 = 4.0;

/// Each value's place in their order, scaled to run from -1 to 1.
pub fn ranks(values: &[f64]) -> Vec<f64> {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    let rank = |value: &f64| sorted.partition_point(|other| other < value) + sorted.partition_point(|other| other <= value);
    values.iter().map(|value| rank(value) as f64 / values.len() as f64 - 1.0).collect()
}

impl Bench<'_> {
    /// Whether the formula's residuals still have a pattern in the columns that matter.
    pub fn is_patterned(&self, scored: &Scored) -> bool {
        let count = self.problem.count.min(MOST_ROWS);
        let fitter = self.problem.fitter(scored.residuals.noise, &[], count);
        let Some(fit) = fitter.begin(&scored.formula).filter(|_| count >= 16) else { return false };
        let residuals = ranks(&fit.residuals);
        let (own, all) = (scored.formula.columns(), self.columns(&[], false));
        [&own, &all].into_iter().take(1 + usize::from(own != all)).filter(|columns| !columns.is_empty()).any(|columns| {
            self.problem.meter.charge(count * count, 0.5 + 0.1 * columns.len() as f64);
            let places: Vec<Vec<f64>> = columns.iter().map(|&column| ranks(&self.rows().series[column].values[..count])).collect();
            let mut distances = vec![0.0; count];
            let with_neighbour = |row: usize| {
                distances.fill(0.0);
                places.iter().for_each(|own| combine(&mut distances, own, |sum, place| sum + (place - own[row]).powi(2)));
                // A repeated measurement shares its errors of recording, so it is no witness.
                let nearest = distances.iter().zip(&residuals).fold((f64::INFINITY, 0.0), |best, (&distance, &residual)| {
                    if distance < best.0 && distance > 0.0 { (distance, residual) } else { best }
                });
                residuals[row] * nearest.1
            };
            // A scaled rank has a variance of 1/3, and most pairs are counted from both ends.
            (0..count).map(with_neighbour).sum::<f64>() * 3.0 / (1.6 * count as f64).sqrt() > TELLING
        })
    }
}
