//! The sweep operator (Beaton 1964) on eight symmetric matrices at once, one in each lane of a vector.

use fearless_simd::{Level, dispatch, f64x8, prelude::*};

use super::{LANES, Lanes};
use crate::classes::model::{Packing, Spread, triangle};

impl Lanes {
    #[inline(always)]
    pub fn get<S: Simd>(&self, simd: S) -> f64x8<S> {
        f64x8::load_array_ref(simd, &self.0)
    }

    /// Adds `a` times `b`.
    #[inline(always)]
    pub fn add<S: Simd>(&mut self, simd: S, a: f64x8<S>, b: f64x8<S>) {
        self.0 = *a.mul_add(b, self.get(simd));
    }
}

/// Sweeps a packed lower triangle on its first `pivots.len()` rows, which leaves minus their inverse in their place.
/// `pivots` brings the least that each pivot may be, and takes the pivots. `column` is scratch, one for each row.
#[inline(always)]
pub(super) fn sweep<S: Simd>(simd: S, matrix: &mut [Lanes], pivots: &mut [Lanes], column: &mut [Lanes]) {
    for (p, pivot) in pivots.iter_mut().enumerate() {
        for (i, entry) in column.iter_mut().enumerate() {
            *entry = matrix[triangle(i, p)];
        }
        pivot.0 = *column[p].get(simd).max(pivot.get(simd));
        let reciprocal = f64x8::splat(simd, 1.0) / pivot.get(simd);
        for i in 0..column.len() {
            let factor = column[i].get(simd) * reciprocal;
            for (entry, other) in matrix[triangle(i, 0)..][..=i].iter_mut().zip(&*column) {
                entry.add(simd, -factor, other.get(simd));
            }
        }
        for (i, entry) in column.iter().enumerate() {
            matrix[triangle(i, p)].0 = *(entry.get(simd) * reciprocal);
        }
        matrix[triangle(p, p)].0 = *-reciprocal;
    }
}

/// Inverts each covariance, with each column's variance given the earlier ones held at or above its floor.
/// Each result comes with those variances.
pub fn invert(packing: Packing, covariances: Vec<Vec<f64>>, floors: &[&[f64]]) -> Vec<(Spread, Vec<f64>)> {
    /// Below this share of a column's variance, what is left of it is rounding error.
    const LEAST_SHARE: f64 = 1e-9;
    let size = packing.size;
    let mut inverses: Vec<(Vec<f64>, Vec<f64>)> = Vec::with_capacity(covariances.len());
    for (group, floors) in covariances.chunks(LANES).zip(floors.chunks(LANES)) {
        if !packing.full {
            for (variances, floors) in group.iter().zip(floors) {
                let pivots: Vec<f64> = variances.iter().zip(*floors).map(|(v, floor)| v.max(*floor)).collect();
                inverses.push((pivots.iter().map(|pivot| pivot.recip()).collect(), pivots));
            }
            continue;
        }
        let mut matrix = vec![Lanes::default(); packing.entries()];
        let (mut pivots, mut column) = (vec![Lanes([1.0; LANES]); size], vec![Lanes::default(); size]);
        for (lane, (covariance, floors)) in group.iter().zip(floors).enumerate() {
            matrix.iter_mut().zip(covariance).for_each(|(entry, value)| entry.0[lane] = *value);
            for (j, pivot) in pivots.iter_mut().enumerate() {
                pivot.0[lane] = floors[j].max(LEAST_SHARE * covariance[triangle(j, j)]);
            }
        }
        dispatch!(Level::new(), simd => sweep(simd, &mut matrix, &mut pivots, &mut column));
        inverses.extend((0..group.len()).map(|lane| {
            (matrix.iter().map(|entry| -entry.0[lane]).collect(), pivots.iter().map(|pivot| pivot.0[lane]).collect())
        }));
    }
    let finish = |(covariance, (precision, pivots)): (Vec<f64>, (Vec<f64>, Vec<f64>))| {
        let log_determinant = pivots.chunks(4).map(|few| few.iter().product::<f64>().ln()).sum();
        (Spread { covariance, precision, log_determinant }, pivots)
    };
    covariances.into_iter().zip(inverses).map(finish).collect()
}
