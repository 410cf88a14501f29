//! The one score: the bits of the form, of its numbers, and of the residuals.

use nalgebra::{DMatrix, DVector};

use super::stand_ins::{is_disguised, is_saturated, stand_in_bits};
use super::tape::Parameter;
use super::{Effort, Fit, Fitter, Meter, Outcome, Residuals, Role, Sample};
use crate::laws::formula::{Base, Function, Number, Prices, Sum, Term};

/// The charge for calling a function outside its domain. Such a formula may lead to a law, but is never one.
const IMPROPER_BITS: f64 = 10.0;
/// The digits of a number that the rows give no slope for, and so no error, such as the place of a step.
const SLOPELESS_BITS: f64 = 16.0;

/// A formula with its description length.
#[derive(Clone, Debug)]
pub struct Scored {
    /// The column that it explains.
    pub target: usize,
    pub formula: Sum,
    pub residuals: Residuals,
    /// The whole description length.
    pub bits: f64,
    /// The formula's own length, with its numbers at a usual precision.
    pub size: f64,
    /// The part of its bits that is neither its length nor its fit: for lucky numbers, and for parts that are stand-ins.
    pub prior: f64,
    /// The rows that it was fitted to.
    pub used: usize,
    pub is_proper: bool,
}

/// One column to be explained from a sample.
#[derive(Clone, Copy)]
pub struct Problem<'a> {
    pub sample: &'a Sample,
    pub outcome: &'a Outcome,
    pub prices: &'a Prices,
    /// The rows that count.
    pub count: usize,
    pub meter: &'a Meter<'a>,
}

impl<'a> Problem<'a> {
    /// A fitter for the first `count` rows, less those of `aside`.
    pub fn fitter(&self, noise: usize, aside: &[usize], count: usize) -> Fitter<'a> {
        let mut weights = self.outcome.weights[..count.min(self.count)].to_vec();
        aside.iter().filter(|&&row| row < count.min(self.count)).for_each(|&row| weights[row] = 0.0);
        Fitter { rows: &self.sample.rows, noise: &self.outcome.noises[noise], weights, meter: self.meter }
    }

    /// Fits the formula to all the rows and scores it. The noise model and the rows set aside start as given, and
    /// change if that shortens the code.
    pub fn assess(&self, mut formula: Sum, mut noise: usize, aside: &[usize]) -> Option<Scored> {
        let mut aside = aside.to_vec();
        let mut best: Option<Scored> = None;
        for _ in 0..3 {
            let fitter = self.fitter(noise, &aside, self.count);
            let Some(mut fit) = fitter.fit(&mut formula, Effort { steps: 8, tolerance: 0.1 / self.count as f64 })
            else {
                break;
            };
            // A formula must leave some rows over to be tested by.
            let Some(spare) = fit.used.checked_sub(fit.scales.len() + 2) else { break };
            let mut weights = self.outcome.weights[..self.count].to_vec();
            let gaps: Vec<usize> = self.sample.rows.gaps(&formula.columns(), &formula.labels()).collect();
            gaps.into_iter().filter(|&row| row < self.count).for_each(|row| weights[row] = 0.0);
            self.meter.charge(self.count, 40.0);
            let residuals =
                self.outcome.residuals(&mut fit.tape, &weights, Outcome::most_aside(spare + aside.len() + 3));
            let is_proper = fit.tape.is_proper(&fit.weights)
                && !is_disguised(&formula)
                && (residuals.is_exact || !is_saturated(&formula, &fit));
            let prior = self.prices.luck(&formula, self.outcome.column) + stand_in_bits(&formula, &fit.tape);
            let own_bits = self.prices.form(&formula)
                + prior
                + digit_bits(&formula, &fit, &fitter)?
                + IMPROPER_BITS * f64::from(!is_proper);
            let bits = own_bits + residuals.bits;
            let is_settled = residuals.noise == noise && residuals.aside == aside;
            (noise, aside) = (residuals.noise, residuals.aside.clone());
            let gained = best.as_ref().map_or(f64::INFINITY, |best| best.bits - bits);
            if gained > 0.0 && bits.is_finite() {
                let (target, size, used) = (self.outcome.column, self.prices.size(&formula), fit.used);
                best = Some(Scored { target, formula: formula.clone(), residuals, bits, size, prior, used, is_proper });
            }
            if is_settled || gained < 2.0 + 0.02 * self.count as f64 {
                break;
            }
        }
        best
    }

    /// The best that can be said with no other column: the outcome is a constant, and the rest is noise.
    pub fn unexplained(&self) -> Option<Scored> {
        let known = (0..self.count).filter(|&row| self.outcome.weights[row] > 0.0).map(|row| self.outcome.values[row]);
        let constant = Sum::from(Term::constant(Number::fitted(super::quantiles(known, [0.5])[0])));
        let scored =
            (0..self.outcome.noises.len().min(3)).filter_map(|noise| self.assess(constant.clone(), noise, &[]));
        scored.min_by(|a, b| a.bits.total_cmp(&b.bits))
    }
}

/// The bits for the digits that the fitted numbers need, each given those before it.
fn digit_bits(formula: &Sum, fit: &Fit, fitter: &Fitter) -> Option<f64> {
    let deviation = (fit.error / fit.used as f64).sqrt().max(fitter.noise.floor);
    let spread = |at: usize, group: usize| {
        let first = fit.tape.parameters[at].number - group;
        let is_sibling = |own: &&Parameter| matches!(own.role, Role::Value(_, group) if own.number - group == first);
        fit.tape
            .parameters
            .iter()
            .filter(is_sibling)
            .map(|own| (fit.tape.numbers[own.number] - fit.tape.numbers[first]).abs())
            .fold(0.0, f64::max)
    };
    let is_exponential_offset = |own: &Parameter| {
        formula.sums()[own.sum].terms[own.term].factors.is_empty()
            && formula.holder(own.sum).is_some_and(|own| matches!(own.base, Base::Call(Function::Exp, _)))
    };
    // Each number's range, in standard errors of it alone.
    let ranges = fit.tape.parameters.iter().enumerate().map(|(at, parameter)| {
        let value = fit.tape.numbers[parameter.number];
        let range = match parameter.role {
            Role::Exponent(_) => 2.0,
            // A constant stays in an exponential only if it is the logarithm of a coefficient too large for a float.
            Role::Coefficient if value.abs() > 100.0 && is_exponential_offset(parameter) => 1.0,
            // The groups' values may lie close together, and then only their differences need digits.
            Role::Value(_, group @ 1..) => value.abs().min(8.0 * spread(at, group)),
            _ => value.abs(),
        };
        if fit.scales[at] > 0.0 { (range / (deviation * fit.scales[at])).clamp(1e-6, 1e30) } else { 1e-6 }
    });
    let ranges = DVector::from_iterator(fit.scales.len(), ranges);
    // A number can make up for others only within its own range, so the ranges stiffen the curvature.
    let stiffness = DMatrix::from_diagonal(&ranges.map(|range| range.powi(-2) + 1e-13));
    let factors = (&fit.normal + stiffness).cholesky()?;
    let bits = |(at, range): (usize, &f64)| match fit.scales[at] {
        0.0 => SLOPELESS_BITS,
        _ => (range * factors.l_dirty()[(at, at)]).log2().max(1.0),
    };
    Some(ranges.iter().enumerate().map(bits).sum())
}
