//! The last fit of a formula's numbers: to every row of the table, a block at a time.

use nalgebra::{DMatrix, DVector};
use rayon::prelude::*;

use crate::agenda::Control;
use crate::laws::data::Data;
use crate::laws::fit::{Effort, Fitter, Meter, Noise, Outcome, Problem, Rows, Scored, Tape};
use crate::laws::formula::{Base, Sum};

const BLOCK: usize = 4096;
const MOST_STEPS: usize = 4;

/// A formula at its final numbers.
pub struct Refit {
    pub formula: Sum,
    /// Of its parameters, in the order of its tape.
    pub covariance: DMatrix<f64>,
    pub deviation: f64,
    pub used: usize,
    /// The table's rows that were set aside, in order.
    pub aside: Vec<usize>,
    /// The residual beyond which a row is set aside.
    pub cutoff: f64,
}

/// What some rows add to the normal equations.
struct Share {
    normal: DMatrix<f64>,
    gradient: DVector<f64>,
    error: f64,
    used: usize,
    aside: Vec<usize>,
}

/// `scored` is the formula's fit to all of `problem`, which is the sample.
pub fn refit(data: &Data, problem: Problem, scored: &Scored, control: &Control) -> Option<Refit> {
    let (residuals, mut formula) = (&scored.residuals, scored.formula.clone());
    let fit = problem.fitter(residuals.noise, &residuals.aside, problem.count).fit(&mut formula, Effort::FINAL)?;
    let (deviation, largest_kept) =
        ((fit.error / fit.used as f64).sqrt(), fit.residuals.iter().fold(0.0, |most: f64, own| most.max(own.abs())));
    let scales = fit.scales.map(|scale| if scale > 0.0 { scale } else { 1.0 });
    let cutoff = (1.02 * largest_kept).max(if residuals.aside.is_empty() { 5.5 } else { 4.0 } * deviation).max(1e-9);
    let known_aside: Vec<usize> = residuals.aside.iter().map(|&row| data.sample.rows.origins[row]).collect();

    let pass = Pass {
        data,
        outcome: problem.outcome,
        noise: &problem.outcome.noises[residuals.noise],
        cutoff,
        known_aside,
        scales,
    };
    let is_sampled = data.table.rows > problem.count;
    let mut last = None;
    for step in 1..=MOST_STEPS {
        let whole = is_sampled.then(|| pass.over_table(&formula, control)).flatten();
        let is_whole = whole.is_some();
        let Some(sums) =
            whole.or_else(|| last.is_none().then(|| pass.over(&formula, data.sample.rows.origins.clone()))?)
        else {
            break;
        };
        let size = sums.gradient.len();
        let ridge = DMatrix::from_diagonal(&sums.normal.diagonal().map(|own| own * 1e-14 + 1e-300));
        let inverse = (&sums.normal + ridge).cholesky()?.inverse();
        let (variance, shift) = (sums.error / sums.used.saturating_sub(size).max(1) as f64, &inverse * &sums.gradient);
        let scales = DMatrix::from_diagonal(&pass.scales);
        let gain = shift.dot(&sums.gradient);
        let before = formula.clone();
        if is_whole {
            formula = moved(&formula, &data.sample.rows, (&scales * shift).as_slice());
        }
        // A step that is small beside the scatter is exact enough, and needs no pass to confirm it.
        let is_done = !is_whole || gain < 0.02 * sums.error || residuals.is_exact;
        let formula = if is_done || step < MOST_STEPS { formula.clone() } else { before };
        last = Some(Refit {
            formula,
            covariance: &scales * inverse * &scales * variance,
            deviation: variance.sqrt(),
            used: sums.used,
            aside: sums.aside,
            cutoff,
        });
        if is_done {
            break;
        }
    }
    last
}

/// The formula with each of its parameters moved by its step.
pub fn moved(formula: &Sum, rows: &Rows, step: &[f64]) -> Sum {
    let (mut tape, mut moved) = (Tape::new(formula, rows, rows.count()), formula.clone());
    tape.step(&tape.numbers.clone(), step, false);
    tape.forward();
    tape.store(&mut moved);
    moved
}

struct Pass<'a> {
    data: &'a Data<'a>,
    outcome: &'a Outcome,
    noise: &'a Noise,
    cutoff: f64,
    known_aside: Vec<usize>,
    /// The units in which the parameters are summed, so that no square overflows.
    scales: DVector<f64>,
}

impl Pass<'_> {
    /// `None` if the run is cut short meanwhile.
    fn over_table(&self, formula: &Sum, control: &Control) -> Option<Share> {
        let rows = self.data.table.rows;
        let block = |at: usize| {
            control.halted().is_none().then(|| self.over(formula, (at * BLOCK..rows.min((at + 1) * BLOCK)).collect()))
        };
        let shares: Vec<Option<Share>> = (0..rows.div_ceil(BLOCK)).into_par_iter().map(block).collect::<Option<_>>()?;
        shares.into_iter().flatten().reduce(|mut sum, share| {
            (sum.error, sum.used) = (sum.error + share.error, sum.used + share.used);
            sum.normal += share.normal;
            sum.gradient += share.gradient;
            sum.aside.extend(share.aside);
            sum
        })
    }

    fn over(&self, formula: &Sum, origins: Vec<usize>) -> Option<Share> {
        // Only the formula's own columns are laid out.
        let (columns, mut formula) = (formula.columns(), formula.clone());
        formula.each_term_mut(|term| {
            for factor in &mut term.factors {
                if let Base::Column(column) = &mut factor.base {
                    *column = columns.partition_point(|other| other < column);
                }
            }
        });
        let sample = &self.data.sample;
        let places: Vec<(usize, f64)> =
            columns.iter().map(|&column| (sample.numbers[column], sample.starts[column])).collect();
        let rows = Rows::new(self.data.table, &places, &sample.labels, origins);
        let recorded = &self.data.numbers(self.outcome.column).values;
        let values: Vec<f64> = rows.origins.iter().map(|&row| recorded[row]).collect();
        let weights = rows
            .origins
            .iter()
            .map(|&row| self.outcome.weight(recorded[row], self.data.bars.as_ref().map(|bars| bars[row])))
            .collect();

        let (control, noise) = (Control::default(), self.noise.over(&values));
        let meter = Meter::new(&control);
        let fitter = Fitter { rows: &rows, noise: &noise, weights, meter: &meter };
        let mut fit = fitter.measured(&formula);
        let mut aside = Vec::new();
        for ((residual, weight), row) in fit.residuals.iter_mut().zip(&mut fit.weights).zip(&rows.origins) {
            let is_known = residual.abs() > 0.2 * self.cutoff && self.known_aside.contains(row);
            if *weight > 0.0 && (residual.is_nan() || residual.abs() > self.cutoff || is_known) {
                (*residual, *weight) = (0.0, 0.0);
                aside.push(*row);
            }
        }
        fit.used -= aside.len();
        aside.sort_unstable();
        fitter.linearise(&mut fit, false)?;
        let lengths = self.scales.zip_map(&fit.scales, |unit, own| if own > 0.0 { unit / own } else { 0.0 });
        let (diagonal, error) = (DMatrix::from_diagonal(&lengths), fit.residuals.iter().map(|own| own * own).sum());
        Some(Share {
            normal: &diagonal * &fit.normal * &diagonal,
            gradient: fit.gradient().component_mul(&lengths),
            error,
            used: fit.used,
            aside,
        })
    }
}
