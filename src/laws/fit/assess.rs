//! The one score: the bits of the form, of its numbers, and of the residuals.

use std::f64::consts::TAU;

use nalgebra::{DMatrix, DVector};

use super::tape::Parameter;
use super::{Effort, Fit, Fitter, Meter, Outcome, Residuals, Role, Sample};
use crate::laws::formula::{Base, DEGREE, Factor, Function, Number, Prices, Sum, Term};

/// The charge for calling a function outside its domain. Such a formula may lead to a law, but is never one.
const IMPROPER_BITS: f64 = 10.0;
const MISPLACED_WAVE_BITS: f64 = 12.0;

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
            let is_proper = fit.tape.is_proper(&fit.weights) && !is_disguised(&formula);
            let own_bits = self.prices.form(&formula) - self.prices.balance(&formula, self.outcome.column)
                + digit_bits(&fit, &fitter)?
                + MISPLACED_WAVE_BITS * misplaced_waves(&formula, &fit) as f64
                + if is_proper { 0.0 } else { IMPROPER_BITS };
            let bits = own_bits + residuals.bits;
            let is_settled = residuals.noise == noise && residuals.aside == aside;
            (noise, aside) = (residuals.noise, residuals.aside.clone());
            let gained = best.as_ref().map_or(f64::INFINITY, |best| best.bits - bits);
            if gained > 0.0 && bits.is_finite() {
                let (target, size, used) = (self.outcome.column, self.prices.size(&formula), fit.used);
                best = Some(Scored { target, formula: formula.clone(), residuals, bits, size, used, is_proper });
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

/// Whether some part is a simpler thing in disguise: the angle of a bare sine or cosine, which is a straight line, or a
/// function of nothing but constants by group, which is another such constant.
fn is_disguised(formula: &Sum) -> bool {
    let is_wave = |term: &Term| {
        let is_whole = (term.coefficient.value.abs() - 1.0).abs() < 1e-6;
        is_whole
            && matches!(&term.factors[..], [only] if matches!(only.base, Base::Call(Function::Sin | Function::Cos, _)))
    };
    formula.all_factors().any(|factor| match &factor.base {
        Base::Call(Function::Asin | Function::Acos, inner) if inner.terms.iter().all(is_wave) => true,
        base => base.inner().is_some_and(|inner| inner.columns().is_empty() && inner.labels().len() == 1),
    })
}

/// The bits for the digits that the fitted numbers need, each given those before it.
fn digit_bits(fit: &Fit, fitter: &Fitter) -> Option<f64> {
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
    // Each number's range, in standard errors of it alone.
    let ranges = fit.tape.parameters.iter().enumerate().map(|(at, parameter)| {
        let value = fit.tape.numbers[parameter.number];
        let range = match parameter.role {
            Role::Exponent(_) => 2.0,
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
    Some(ranges.iter().enumerate().map(|(at, range)| (range * factors.l_dirty()[(at, at)]).log2().max(1.0)).sum())
}

/// How many waves are only bumps: they show about a period or less, and have a chosen frequency. Either luck has put one
/// in the right place, far from its origin, or a high power has given it the shape of a bell.
fn misplaced_waves(formula: &Sum, fit: &Fit) -> usize {
    let sums = formula.sums();
    let is_misplaced = |factor: &&Factor| {
        let Base::Call(Function::Sin | Function::Cos | Function::Tan, inner) = &factor.base else { return false };
        let Some(place) = sums.iter().position(|&sum| std::ptr::eq(sum, inner)) else { return false };
        let sizes = fit.tape.sum_values(place).iter().map(|phase| phase.abs());
        let (least, most) =
            sizes.fold((f64::INFINITY, 0.0_f64), |(least, most), size| (least.min(size), most.max(size)));
        let has_rate =
            |term: &Term, rates: &[f64]| !term.coefficient.free && rates.contains(&term.coefficient.value.abs());
        let is_plain = |term: &Term| has_rate(term, &[0.5, 1.0, 2.0]);
        let holds_it = |outer: &Sum| outer.sums().iter().any(|&sum| std::ptr::eq(sum, inner));
        let is_exponent = |own: &Factor| matches!(&own.base, Base::Call(Function::Exp, outer) if holds_it(outer));
        let is_far = matches!(&inner.terms[..], [only] if !is_plain(only) || formula.all_factors().any(is_exponent))
            && least > 1.0;
        let is_angle = |term: &Term| !term.factors.is_empty() && (is_plain(term) || has_rate(term, &[DEGREE]));
        let is_bell = factor.exponent.value > 2.0 && !inner.terms.iter().all(is_angle);
        (is_far || is_bell) && most - least < 1.5 * TAU
    };
    formula.all_factors().filter(is_misplaced).count()
}
