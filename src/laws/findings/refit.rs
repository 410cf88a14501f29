//! The last fit of a formula's numbers: to every row of the table, a block at a time.

use nalgebra::{DMatrix, DVector};
use rayon::prelude::*;

use crate::agenda::Control;
use crate::laws::data::Data;
use crate::laws::fit::{Bowl, Effort, Fitter, Meter, Noise, Outcome, Problem, Rows, Scored, Tape};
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
    /// Whether every function is within its domain on the sample.
    pub is_proper: bool,
}

/// What some rows add to the normal equations.
struct Share {
    normal: DMatrix<f64>,
    gradient: DVector<f64>,
    error: f64,
    used: usize,
    aside: Vec<usize>,
}

/// The least squares of a linearised formula, in the units of its pass.
struct Solution {
    shift: DVector<f64>,
    inverse: DMatrix<f64>,
    /// The fall in the squared error that the shift promises.
    gain: f64,
}

impl Share {
    fn solved(&self) -> Option<Solution> {
        let ridge = DMatrix::from_diagonal(&self.normal.diagonal().map(|own| own * 1e-14 + 1e-300));
        let inverse = (&self.normal + ridge).cholesky()?.inverse();
        let shift = &inverse * &self.gradient;
        Some(Solution { gain: shift.dot(&self.gradient), shift, inverse })
    }

    /// The variance of one residual, if the squared error falls by `gain`.
    fn variance(&self, gain: f64) -> f64 {
        (self.error - gain).max(1e-12 * self.error) / self.used.saturating_sub(self.gradient.len()).max(1) as f64
    }
}

/// Fits formulas for one column to the whole table.
pub struct Refitter<'a> {
    pub data: &'a Data<'a>,
    /// The whole sample, on which the formulas were scored.
    pub problem: Problem<'a>,
    pub control: &'a Control,
    /// How many times each measurement was written down.
    pub copies: f64,
}

impl Refitter<'_> {
    /// Fits the formula to the sample, and makes ready for passes over the table.
    fn begin(&self, scored: &Scored, effort: Effort) -> Option<(Sum, Pass<'_>, bool)> {
        let (data, problem) = (self.data, self.problem);
        let (residuals, mut formula) = (&scored.residuals, scored.formula.clone());
        let fit = problem.fitter(residuals.noise, &residuals.aside, problem.count).fit(&mut formula, effort)?;
        let deviation = (fit.error / fit.used as f64).sqrt();
        let largest_kept = fit.residuals.iter().fold(0.0, |most: f64, own| most.max(own.abs()));
        let pass = Pass {
            data,
            outcome: problem.outcome,
            noise: &problem.outcome.noises[residuals.noise],
            cutoff: (1.02 * largest_kept).max(if residuals.aside.is_empty() { 5.5 } else { 4.0 } * deviation).max(1e-9),
            known_aside: residuals.aside.iter().map(|&row| data.sample.rows.origins[row]).collect(),
            scales: fit.scales.map(|scale| if scale > 0.0 { scale } else { 1.0 }),
        };
        Some((formula, pass, fit.tape.is_proper(&fit.weights)))
    }

    /// What the copies multiply the variances of `size` parameters by.
    fn inflation(&self, used: usize, size: usize) -> f64 {
        (used as f64 - size as f64).max(1.0) / (used as f64 / self.copies - size as f64).max(1.0)
    }

    /// The sums over the table, if that is more than the sample and there is time.
    fn whole(&self, pass: &Pass, formula: &Sum) -> Option<Share> {
        (self.data.table.rows > self.problem.count).then(|| pass.over_table(formula, self.control))?
    }

    pub fn refit(&self, scored: &Scored) -> Option<Refit> {
        let ((mut formula, pass, is_proper), rows) = (self.begin(scored, Effort::FINAL)?, &self.data.sample.rows);
        let mut last = None;
        for step in 1..=MOST_STEPS {
            let whole = self.whole(&pass, &formula);
            let is_whole = whole.is_some();
            let Some(sums) = whole.or_else(|| last.is_none().then(|| pass.over(&formula, rows.origins.clone()))?)
            else {
                break;
            };
            let (Solution { shift, inverse, gain }, variance) = (sums.solved()?, sums.variance(0.0));
            let (scales, inflation) = (DMatrix::from_diagonal(&pass.scales), self.inflation(sums.used, shift.len()));
            // A step that is small beside the scatter is exact enough, and needs no pass to confirm it.
            let is_done = !is_whole || gain < 0.02 * sums.error || scored.residuals.is_exact;
            if is_whole && (is_done || step < MOST_STEPS) {
                formula = moved(&formula, rows, (&scales * shift).as_slice());
            }
            last = Some(Refit {
                formula: formula.clone(),
                covariance: &scales * inverse * &scales * (variance * inflation),
                deviation: variance.sqrt(),
                used: sums.used,
                aside: sums.aside,
                cutoff: pass.cutoff,
                is_proper,
            });
            if is_done {
                break;
            }
        }
        last
    }

    /// The table's χ² as a quadratic in the formula's parameters, going by its slopes as it stands.
    pub fn bowl(&self, scored: &Scored) -> Option<Bowl> {
        let ((formula, pass, _), rows) = (self.begin(scored, Effort::NONE)?, &self.data.sample.rows);
        let sums = self.whole(&pass, &formula).or_else(|| pass.over(&formula, rows.origins.clone()))?;
        let Solution { shift, inverse, gain } = sums.solved()?;
        let spread = inverse * (sums.variance(gain) * self.inflation(sums.used, shift.len()));
        Some(Bowl::around(&Tape::new(&formula, rows, 0), pass.scales, shift, spread))
    }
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
