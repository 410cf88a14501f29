//! An account of a column: classes, their laws, and how well they explain it. The law finder is the M-step of its EM.

use rayon::prelude::*;

use super::curve::Curve;
use super::groups::{Chance, Gate, Misfit, Mixture, Weights};
use super::marginal::Marginal;
use super::sample::{Sample, median};
use crate::agenda::Control;

/// Residuals below this share of the value are the rounding of arithmetic.
const FINEST: f64 = 1e-12;
/// The nats that it takes to say that errors have heavy tails.
const HEAVY_TAILS: f64 = 3.0;
const ITERATIONS: usize = 12;
const LEAST_ROWS: usize = 3;
/// The rows that one thread weighs at a time.
const PIECE: usize = 4096;
/// More rows than this take too long to weigh once a run is halted.
const LONG: usize = 50_000;

/// Laws for classes of rows.
#[derive(Clone)]
pub struct Account {
    /// One for each class, or one that they share.
    pub curves: Vec<Curve>,
    pub gate: Option<Gate>,
    pub mixture: Mixture,
    pub marginal: Marginal,
    /// The nats that it saves on the sample.
    pub fit: f64,
    /// The same, less what it takes to state.
    pub gain: f64,
    /// A class that cannot be told from another, or has next to no rows.
    pub needless: Option<usize>,
}

impl Account {
    /// One law for all the rows. Its errors may be Cauchy's, or parallel classes would gain by slicing their tails.
    pub fn whole(sample: &Sample, curve: Curve) -> Self {
        let own = Self::weigh(sample, vec![curve], std::slice::from_ref(&sample.rows), None);
        let (misfits, chance) = own.misfits(sample, &sample.rows);
        let saved = (own.mixture.fit_with_heavy_tails(&misfits[0], &chance) - HEAVY_TAILS - own.fit).max(0.0);
        Self { fit: own.fit + saved, gain: own.gain + saved, ..own }
    }

    /// EM over the residuals of laws that were fitted to `members`. They all give the same column.
    pub fn weigh(sample: &Sample, curves: Vec<Curve>, members: &[Vec<usize>], gate: Option<Gate>) -> Self {
        let marginal = Marginal::new(sample, curves[0].outcome);
        let deviation = |(class, rows): (usize, &Vec<usize>)| {
            let rows = &rows[..rows.len().min(sample.rows.len())];
            let misfit = curves[class % curves.len()].misfit(sample, &marginal, class, rows);
            median(misfit.residuals.iter().map(|residual| residual.abs())).unwrap_or(1.0).clamp(FINEST, 10.0)
        };
        let mixture = Mixture::new(members.iter().enumerate().map(deviation).collect());
        let mut account = Self { curves, gate, mixture, marginal, fit: 0.0, gain: 0.0, needless: None };

        let (misfits, chance) = account.misfits(sample, &sample.rows);
        let Self { curves, gate, mixture, marginal, .. } = &mut account;
        let mut weights = Weights::default();
        for _ in 0..ITERATIONS {
            let homes = gate.as_ref().map(|gate| gate.homes(sample, &sample.rows));
            weights = mixture.expect(&misfits, &chance, homes.as_deref());
            mixture.maximise(&misfits, &weights, curves.len() == 1, 1.0, FINEST);
            if let Some(gate) = gate {
                gate.place(sample, &sample.rows, |range, row| mixture.fit_of(range, &misfits[range], &chance, row));
            }
        }
        if let Some(gate) = gate {
            gate.join(sample, &sample.rows, |cut, row| {
                let [below, above] = [cut, cut + 1].map(|range| curves[range].predict(sample, range, row));
                curves[cut].noise.miss(below, above, marginal.spread, || true).0 / mixture.deviations[cut]
            });
        }
        let rows = sample.rows.len();
        // Each curve has a deviation, and each class a share unless a boundary decides it.
        let numbers = curves.len() + if gate.is_some() { 0 } else { members.len() - 1 };
        let price = curves.iter().map(|curve| curve.price).sum::<f64>()
            + 0.5 * numbers as f64 * (rows as f64).ln()
            + gate.as_ref().map_or(0.0, |gate| gate.price(rows));
        account.needless = mixture.needless(&misfits, &weights, LEAST_ROWS);
        account.fit = weights.fit();
        account.gain = account.fit - price;
        account
    }

    pub fn outcome(&self) -> usize {
        self.curves[0].outcome
    }

    pub fn classes(&self) -> usize {
        self.mixture.shares.len()
    }

    /// The law of a class.
    pub fn curve(&self, class: usize) -> &Curve {
        &self.curves[class % self.curves.len()]
    }

    fn misfits(&self, sample: &Sample, rows: &[usize]) -> (Vec<Misfit>, Chance) {
        let misfit = |class: usize| self.curve(class).misfit(sample, &self.marginal, class, rows);
        let values = rows.iter().map(|&row| sample.values(self.outcome())[row]);
        ((0..self.classes()).map(misfit).collect(), Chance::new(&self.marginal, values))
    }

    /// The memberships of these rows.
    pub fn weights(&self, sample: &Sample, rows: &[usize]) -> Weights {
        let ((misfits, chance), homes) =
            (self.misfits(sample, rows), self.gate.as_ref().map(|own| own.homes(sample, rows)));
        self.mixture.expect(&misfits, &chance, homes.as_deref())
    }

    /// The memberships of every row of the table, unless it is long and the run is halted first.
    pub fn all_weights(&self, sample: &Sample, control: &Control) -> Option<Weights> {
        let rows: Vec<usize> = (0..sample.table.rows).collect();
        let weigh =
            |piece: &[usize]| (rows.len() <= LONG || control.halted().is_none()).then(|| self.weights(sample, piece));
        let mut all = Weights { classes: vec![Vec::new(); self.classes()], ..Weights::default() };
        for piece in rows.par_chunks(PIECE).map(weigh).collect::<Option<Vec<_>>>()? {
            all.classes.iter_mut().zip(piece.classes).for_each(|(all, own)| all.extend(own));
            all.strays.extend(piece.strays);
            all.ratios.extend(piece.ratios);
        }
        Some(all)
    }

    /// The rows of each class by its law, for the next fit. A needless class gives its rows to the others.
    pub fn members(&self, sample: &Sample, control: &Control) -> Option<Vec<Vec<usize>>> {
        let mut fewer = self.clone();
        self.needless.iter().for_each(|&class| fewer.mixture.shares[class] = 0.0);
        let mut members = fewer.all_weights(sample, control)?.members(&Vec::from_iter(0..sample.table.rows));
        self.needless.map(|class| members.remove(class));
        Some(members)
    }
}
