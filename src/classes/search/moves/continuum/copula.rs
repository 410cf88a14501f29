//! Shuffles each column so that of the ties between columns only a Gaussian copula is left (Iman and Conover 1982).

use nalgebra::DMatrix;
use rand::RngExt;
use rand_distr::StandardNormal;
use statrs::distribution::{ContinuousCDF, Normal};

use super::centred;
use crate::agenda::Control;
use crate::random::Random;

/// The rounds in which the hidden correlations are fitted to the ones that ties and gaps leave visible.
pub const ROUNDS: usize = 5;

/// The ranks of some columns, and their correlations.
pub struct Copula {
    /// Each column's rows that have a value, in its order.
    orders: Vec<Vec<usize>>,
    /// The normal scores of the values, shared among ties, with 0 for a gap. Each column has length 1.
    scores: DMatrix<f64>,
}

impl Copula {
    /// Takes columns of one length, in which a gap is NaN.
    pub fn new<'a>(columns: impl ExactSizeIterator<Item = &'a [f64]>, rows: usize) -> Self {
        let mut scores = DMatrix::zeros(rows, columns.len());
        let mut orders = Vec::new();
        for (column, mut scores) in columns.zip(scores.column_iter_mut()) {
            let order = ordered((0..column.len()).filter(|&row| !column[row].is_nan()), column);
            // The mean of a normal between two quantiles is the fall of its density there, over their distance.
            let height =
                |rank: usize| (-0.5 * Normal::standard().inverse_cdf(rank as f64 / order.len() as f64).powi(2)).exp();
            let (mut rank, mut before) = (0, 0.0);
            for run in order.chunk_by(|&a, &b| column[a] == column[b]) {
                rank += run.len();
                let after = height(rank);
                run.iter().for_each(|&row| scores[row] = (before - after) / run.len() as f64);
                before = after;
            }
            scores.try_normalize_mut(0.0);
            orders.push(order);
        }
        Self { orders, scores }
    }

    /// For each column, the row whose value each row takes. Gaps stay where they are. Needs more rows than columns.
    pub fn shuffle(&self, random: &mut Random, control: &Control) -> Option<Vec<Vec<usize>>> {
        let (rows, size) = self.scores.shape();
        let noise = centred(DMatrix::from_fn(rows, size, |_, _| random.sample(StandardNormal)));
        let whitener = (noise.transpose() * &noise).cholesky()?.l().try_inverse()?.transpose();
        let wanted = self.scores.transpose() * &self.scores;
        let (mut hidden, mut donors) = (wanted.clone(), Vec::new());
        for _ in 0..ROUNDS {
            control.halted().is_none().then_some(())?;
            let eigen = hidden.try_symmetric_eigen(1e-9, 10_000)?;
            let roots = DMatrix::from_diagonal(&eigen.eigenvalues.map(|value| value.max(1e-9).sqrt()));
            let mut root = &eigen.eigenvectors * roots * eigen.eigenvectors.transpose();
            root.column_iter_mut().for_each(|mut column| _ = column.normalize_mut());
            let latent = &noise * (&whitener * &root);
            let deal = |(order, latent): (&Vec<usize>, &[f64])| {
                let mut donors: Vec<usize> = (0..rows).collect();
                ordered(order.iter().copied(), latent)
                    .into_iter()
                    .zip(order)
                    .for_each(|(row, &donor)| donors[row] = donor);
                donors
            };
            donors = self.orders.iter().zip(latent.as_slice().chunks(rows)).map(deal).collect();
            let dealt = DMatrix::from_fn(rows, size, |row, j| self.scores[(donors[j][row], j)]);
            hidden = root.transpose() * &root + &wanted - dealt.transpose() * &dealt;
        }
        Some(donors)
    }
}

fn ordered(rows: impl Iterator<Item = usize>, values: &[f64]) -> Vec<usize> {
    let mut keyed: Vec<(f64, usize)> = rows.map(|row| (values[row], row)).collect();
    keyed.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    keyed.into_iter().map(|(_, row)| row).collect()
}
