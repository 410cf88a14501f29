//! Whether residuals are noise: if they are, a row's residual says nothing about its nearest neighbour's.

use super::bench::Bench;
use crate::laws::fit::{Scored, combine, ranks};
use crate::simd::vectorised;

/// The most rows whose neighbours are looked up.
const MOST_ROWS: usize = 256;
/// In standard deviations of the statistic under pure noise.
const TELLING: f64 = 4.0;

impl Bench<'_> {
    /// The row that is nearest to each of `rows` in `columns`. A repeated measurement is no witness, and is passed over.
    fn neighbours(&self, rows: impl Iterator<Item = usize>, columns: &[usize]) -> Vec<usize> {
        let mut distances = vec![0.0; self.problem.count];
        let nearest = |row: usize| {
            self.problem.meter.charge(distances.len(), 0.4 + 0.1 * columns.len() as f64);
            distances.fill(0.0);
            for places in columns.iter().map(|&column| self.rows().series[column].ranks()) {
                let own = places[row];
                combine(&mut distances, places, |sum, place| sum + (place - own).powi(2));
            }
            // Positive floats order as their bits do, and taking 1 sends zero to the far end.
            let key = |distance: &f64| distance.to_bits().wrapping_sub(1);
            let least = vectorised(
                #[inline(always)]
                || distances.iter().map(key).fold(u64::MAX, u64::min),
            );
            distances.iter().position(|distance| key(distance) == least).unwrap_or(row)
        };
        rows.map(nearest).collect()
    }

    /// How alike the residuals of neighbouring rows are, as a correlation of ranks. 0 unless that is beyond chance.
    pub fn pattern(&self, scored: &Scored) -> f64 {
        let fitter = self.problem.fitter(scored.residuals.noise, &[], self.problem.count);
        let count = self.problem.count.min(MOST_ROWS);
        let Some(fit) = fitter.begin(&scored.formula).filter(|_| count >= 16 && !scored.residuals.is_exact) else {
            return 0.0;
        };
        let residuals = ranks(&fit.residuals);
        let (own, all) = (scored.formula.columns(), self.columns(&[], false));
        let correlation = |columns: &Vec<usize>| {
            let pairs = self.neighbours(0..count, columns).into_iter().zip(&residuals);
            // A scaled rank has a variance of 1/3.
            3.0 * pairs.map(|(neighbour, own)| own * residuals[neighbour]).sum::<f64>() / count as f64
        };
        let sets = [&own, &all].into_iter().take(1 + usize::from(own != all)).filter(|columns| !columns.is_empty());
        // Where every row is looked up, most pairs are counted from both ends.
        let least = TELLING * ((1.0 + 0.6 * count as f64 / self.problem.count as f64) / count as f64).sqrt();
        sets.map(correlation).find(|&correlation| correlation > least.min(0.7)).unwrap_or(0.0)
    }

    /// Whether the rows set aside lie together. Then they are no strays, but where the formula's missing part shows.
    pub fn has_misfit_region(&self, scored: &Scored) -> bool {
        let aside = &scored.residuals.aside;
        let asked = aside.len().min(24);
        let together = || {
            let neighbours =
                self.neighbours(aside[..asked].iter().copied(), &self.columns(&scored.formula.columns(), false));
            neighbours.iter().filter(|row| aside.binary_search(row).is_ok()).count() as f64
        };
        asked >= 5 && together() > 1.5 + asked as f64 * (0.1 + 1.3 * aside.len() as f64 / self.problem.count as f64)
    }
}
