//! A new component for the rows that are explained worst. This finds classes too small to show in a cut or a sample.

use rand::RngExt;

use super::Move;
use crate::classes::data::Rows;
use crate::classes::em::Fitter;
use crate::classes::kernel::Memberships;
use crate::classes::model::{Component, Mixture};

/// The rows that are examined: this share of all, within these bounds.
const WORST: (usize, usize, usize) = (10, 20, 1000);

impl Move<'_> {
    /// Grows a component from each of `seeds` badly explained rows, and pursues the one that gains most.
    pub(super) fn adopt(&mut self, parent: &Mixture, seeds: usize) -> Option<()> {
        let all = self.fitter.rows;
        let count = (all.len / WORST.0).clamp(WORST.1, WORST.2);
        if self.room(parent) == 0 || count >= all.len {
            return None;
        }
        let worst = self.fitter.worst(parent, count)?;
        let fitter = Fitter { rows: &worst, ..self.fitter };
        let scores = fitter.scores(parent)?;
        let mut best: Option<(f64, Component)> = None;
        for _ in 0..seeds {
            let seed = (self.random.random::<f64>().powi(2) * count as f64) as usize;
            let weight = |k: &usize| scores.memberships.weights[*k][seed];
            let host = (0..parent.components.len()).max_by(|a, b| weight(a).total_cmp(&weight(b)))?;
            let grown = self.grow(parent, host, &worst, seed, &scores.density)?;
            best = best.filter(|best| best.0 >= grown.0).or(Some(grown));
        }
        // A clump that cannot pay for a third of its parameters before EM will not pay for all of them after.
        let (_, component) = best.filter(|(gain, _)| *gain > parent.price / 3.0)?;
        let mut mixture = parent.clone();
        mixture.components.iter_mut().for_each(|old| old.weight *= 1.0 - component.weight);
        mixture.components.push(component);
        self.pursue(mixture)
    }

    /// Moves a copy of `host` from one row to the clump about it, and says what it adds to the log likelihood.
    fn grow(
        &self,
        parent: &Mixture,
        host: usize,
        worst: &Rows<'_>,
        seed: usize,
        before: &[f64],
    ) -> Option<(f64, Component)> {
        let (fitter, host) = (Fitter { rows: worst, ..self.fitter }, &parent.components[host]);
        let mut mixture = Mixture { components: vec![host.clone()], background: 0.0, ..parent.clone() };
        let weights = (0..worst.len).map(|row| if row == seed { 3.0 } else { 0.0 }).collect();
        let mut memberships = Memberships { weights: vec![weights], outlier: vec![0.0; worst.len] };
        let mut gain = 0.0;
        for _ in 0..3 {
            let size = memberships.weights[0].iter().sum::<f64>().max(1e-3);
            let Component { mean, discrete, .. } = fitter.refit(&mixture, &memberships)?.components.pop()?;
            let weight = (size / self.fitter.rows.len as f64).min(0.5);
            mixture.components[0] = Component { weight, mean, discrete, ..host.clone() };
            gain = -size;
            for (row, density) in fitter.scores(&mixture)?.density.iter().enumerate() {
                let odds = (density - before[row]).min(300.0).exp();
                memberships.weights[0][row] = odds / (1.0 + odds);
                gain += if row == seed { 0.0 } else { odds.ln_1p() };
            }
        }
        Some((gain, mixture.components.pop()?))
    }
}
