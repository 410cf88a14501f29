//! Fewer components: two that share their rows become one, or the one that is least needed goes.

use super::Move;
use crate::classes::data::pairs;
use crate::classes::model::Mixture;
use crate::simd::{dot, vectorised};

impl Move<'_> {
    /// Pursues the `tries` merges of the pairs that overlap most, and the loss of the smallest component.
    pub(super) fn merge(&mut self, parent: &Mixture, tries: usize) -> Option<()> {
        let count = parent.components.len();
        if count < 2 {
            return None;
        }
        let memberships = self.fitter.scores(parent)?.memberships;
        let shared = |a: usize, b: usize| {
            vectorised(
                #[inline(always)]
                || dot(&memberships.weights[a], &memberships.weights[b]),
            )
        };
        let lengths: Vec<f64> = (0..count).map(|k| shared(k, k).sqrt().max(1e-9)).collect();
        let mut pairs: Vec<_> = pairs(count).map(|(a, b)| (shared(a, b) / (lengths[a] * lengths[b]), a, b)).collect();
        pairs.sort_by(|a, b| b.0.total_cmp(&a.0));
        self.fitter.charge(pairs.len() * self.fitter.rows.len / 8);
        for &(_, kept, gone) in pairs.iter().take(tries) {
            let (mut guide, mut memberships) = (parent.clone(), memberships.clone());
            guide.components.remove(gone);
            let given = memberships.weights.remove(gone);
            memberships.weights[kept].iter_mut().zip(given).for_each(|(weight, given)| *weight += given);
            self.pursue(self.fitter.refit(&guide, &memberships)?)?;
        }
        if count > 2 {
            let mut fewer = parent.clone();
            fewer.components.remove((0..count).min_by(|&a, &b| lengths[a].total_cmp(&lengths[b]))?);
            self.pursue(fewer)?;
        }
        Some(())
    }
}
