//! The noise model, which is part of every hypothesis, and the bits that it needs for the residuals.
//!
//! Both sides go through `asinh(y/knee)` (Carroll and Ruppert 1988). Below the knee errors count by their size, and
//! above it by their share of the value. A few rows may be set aside, at a price.

use std::f64::consts::{E, PI, TAU};

use serde::Serialize;

use super::{Tape, combine, product, quantiles};
use crate::laws::formula::Function;
use crate::simd::ln;
use crate::table::Numbers;

/// Residuals below this are the rounding of arithmetic.
pub const ARITHMETIC_FLOOR: f64 = 1e-13;
/// A formula with less scatter than this is exact.
pub const EXACT_SCATTER: f64 = 20.0 * ARITHMETIC_FLOOR;
/// What a fit gains by leaving no residual at all in a rounded column, whose digits are then exact and not rounded.
pub const EXACTNESS_BITS: f64 = 12.0;
/// What it costs to say that the other columns have errors too.
const EVERYWHERE_BITS: f64 = 4.0;
/// The largest share of the rows that may be set aside.
const MOST_ASIDE: f64 = 0.15;
/// The standard deviation of a rounding error, in steps.
const ROUNDING: f64 = 0.288_675;

/// How errors grow with the value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum NoiseKind {
    /// Errors are of one size, or as the error bars give them.
    Additive,
    /// Errors are a share of the value.
    Relative,
    /// Additive for the smaller half of the values, and relative for the larger.
    Mixed,
    /// Every column has errors of the same share of its values, and the formula carries them to the outcome.
    Everywhere,
}

/// One way to measure residuals.
#[derive(Clone)]
pub struct Noise {
    pub kind: NoiseKind,
    /// Where relative errors take over. Under additive noise it is only the unit of the residuals.
    pub knee: f64,
    /// The least standard deviation that the recorded digits can vouch for.
    pub floor: f64,
    /// The outcome, transformed.
    pub goal: Vec<f64>,
    /// The bits by which each row's code grows when the transform and the weight are undone.
    stretch: Vec<f64>,
}

impl Noise {
    /// Writes the transformed `values`.
    pub fn transform(&self, values: &[f64], out: &mut [f64]) {
        let scale = 1.0 / self.knee;
        match self.kind {
            NoiseKind::Additive => combine(out, values, |_, value| value * scale),
            _ => combine(
                out,
                values,
                #[inline(always)]
                |_, value| asinh(value * scale),
            ),
        }
    }

    /// Multiplies `out` by the transform's slope at `values`.
    pub fn chain(&self, values: &[f64], out: &mut [f64]) {
        let scale = 1.0 / self.knee;
        match self.kind {
            NoiseKind::Additive => combine(out, values, |weight, _| weight * scale),
            _ => combine(
                out,
                values,
                #[inline(always)]
                |weight, value| weight * scale / hypotenuse(value * scale),
            ),
        }
    }

    /// Weights for the errors that a tape's columns pass on to it (Orear's effective variance, 1982). Their geometric mean
    /// is 1, so that the squared errors of two formulas compare as their likelihoods do.
    pub fn inherited_weights(&self, tape: &mut Tape) -> Vec<f64> {
        let mut slopes = vec![1.0; tape.values().len()];
        self.chain(tape.values(), &mut slopes);
        let (variances, mut logs) = (tape.inherited_variances(&slopes), slopes);
        combine(
            &mut logs,
            &variances,
            #[inline(always)]
            |_, variance| -0.5 * ln(1.0 + variance.min(1e6)),
        );
        let mean = logs.iter().sum::<f64>() / logs.len() as f64;
        logs.iter_mut().for_each(|log| *log -= mean);
        Function::Exp.apply(&mut logs);
        logs
    }

    /// The same noise, for other rows of the outcome.
    pub fn over(&self, values: &[f64]) -> Self {
        let mut goal = vec![0.0; values.len()];
        self.transform(values, &mut goal);
        Self { goal, stretch: Vec::new(), ..*self }
    }
}

#[inline(always)]
fn hypotenuse(x: f64) -> f64 {
    if x.abs() > 1e100 { x.abs() } else { x.mul_add(x, 1.0).sqrt() }
}

#[inline(always)]
fn asinh(x: f64) -> f64 {
    ln(x.abs() + hypotenuse(x)).copysign(x)
}

/// The column that a formula explains, with the noise models that it might have.
pub struct Outcome {
    pub column: usize,
    /// Its values, zeros as they are.
    pub values: Vec<f64>,
    /// 1, or less for a row with a wide error bar, or 0 for a gap.
    pub weights: Vec<f64>,
    pub noises: Vec<Noise>,
    /// The bits of each row's value when no formula helps, under a code with heavy tails.
    unaided: Vec<f64>,
    usual_bar: f64,
    keeps_sign: bool,
}

/// The shortest code for one formula's residuals.
#[derive(Clone, Debug)]
pub struct Residuals {
    pub bits: f64,
    /// The place of its noise model.
    pub noise: usize,
    /// The standard deviation of the kept residuals.
    pub deviation: f64,
    /// The rows set aside, in order.
    pub aside: Vec<usize>,
    /// Whether nothing is left but the rounding of arithmetic.
    pub is_exact: bool,
}

impl Outcome {
    /// `bars` are the standard errors of the rows, if the table has them.
    pub fn new(column: usize, numbers: &Numbers, origins: &[usize], bars: Option<&[f64]>) -> Self {
        let recorded = || origins.iter().map(|&row| numbers.values[row]);
        let sizes = || recorded().map(f64::abs).filter(|size| *size > 0.0);
        let [least, low, middle, most] = quantiles(sizes(), [0.0, 0.05, 0.5, 1.0]);
        let values: Vec<f64> = recorded().map(|value| if value.is_nan() { middle } else { value }).collect();
        let usual_bar = bars.map_or(1.0, |bars| quantiles(origins.iter().map(|&row| bars[row]), [0.5])[0]);
        let weights: Vec<f64> =
            origins.iter().map(|&row| weight(usual_bar, numbers.values[row], bars.map(|bars| bars[row]))).collect();

        let keeps_sign = values.iter().all(|value| value * values[0].signum() > 0.0);
        let knees = [
            (NoiseKind::Additive, most),
            (NoiseKind::Relative, if keeps_sign { least * 1e-3 } else { low }.max(most * 1e-200)),
            (NoiseKind::Mixed, middle.max(most * 1e-200)),
        ];
        let noise = |&(kind, knee): &(NoiseKind, f64)| {
            let mut noise = Noise { kind, knee, floor: 0.0, goal: Vec::new(), stretch: Vec::new() }.over(&values);
            let mut slopes: Vec<f64> = weights.iter().map(|&weight| if weight > 0.0 { weight } else { 1.0 }).collect();
            noise.chain(&values, &mut slopes);
            noise.stretch = slopes.iter().map(|slope| -slope.log2()).collect();
            let usual_slope = (-noise.stretch.iter().sum::<f64>() / values.len() as f64).exp2();
            let by_digits = if kind == NoiseKind::Relative { 0.1_f64.powi(numbers.digits.into()) } else { 0.0 };
            noise.floor = (ROUNDING * by_digits.max(numbers.step * usual_slope)).max(ARITHMETIC_FLOOR);
            noise
        };
        let mut noises: Vec<Noise> = knees[..if bars.is_some() { 1 } else { 3 }].iter().map(noise).collect();
        let unaided = noises.iter().map(cauchy_bits).reduce(|a, b| a.iter().zip(b).map(|(a, b)| a.min(b)).collect());
        let unaided = unaided.unwrap_or_default().iter().map(|bits| bits + 1.0).collect();
        noises.extend(noises.get(1).map(|relative| Noise { kind: NoiseKind::Everywhere, ..relative.clone() }));
        Self { column, values, weights, noises, unaided, usual_bar, keeps_sign }
    }

    /// The weight of any row of the table, given its value and its error bar.
    pub fn weight(&self, value: f64, bar: Option<f64>) -> f64 {
        weight(self.usual_bar, value, bar)
    }

    /// The shortest code for the first rows, given an evaluated formula. A row whose `weights` is 0 gets no help from the
    /// formula. `most_aside` is the number of rows that may be set aside beyond that.
    pub fn residuals(&self, tape: &mut Tape, weights: &[f64], most_aside: usize) -> Residuals {
        let predictions = &tape.values().to_vec();
        let is_skipped = |row: &usize| weights[*row] == 0.0 && self.weights[*row] > 0.0;
        let skipped_bits: f64 = (0..predictions.len()).filter(is_skipped).map(|row| self.unaided[row]).sum();
        let code = |(place, noise): (usize, &Noise)| match noise.kind {
            // A product of powers passes on the same relative error to every row.
            NoiseKind::Everywhere if tape.is_monomial() && self.keeps_sign => None,
            NoiseKind::Everywhere => {
                let code = self.code(place, predictions, &product(weights, &noise.inherited_weights(tape)), most_aside);
                Some(Residuals { bits: code.bits + EVERYWHERE_BITS, is_exact: false, ..code })
            }
            _ => Some(self.code(place, predictions, weights, most_aside)),
        };
        let codes: Vec<Residuals> = self.noises.iter().enumerate().filter_map(code).collect();
        // Additive noise can hide, among the large values, a formula that is wrong about the small ones.
        let is_exact = codes.iter().any(|code| code.is_exact && (code.noise > 0 || codes.len() == 1));
        let best = codes.into_iter().min_by(|a, b| a.bits.total_cmp(&b.bits)).expect("there is a noise model");
        Residuals { bits: best.bits + skipped_bits - if is_exact { EXACTNESS_BITS } else { 0.0 }, is_exact, ..best }
    }

    /// How many of `rows` rows may be set aside.
    pub fn most_aside(rows: usize) -> usize {
        (rows as f64 * MOST_ASIDE) as usize
    }

    fn code(&self, place: usize, predictions: &[f64], weights: &[f64], most_aside: usize) -> Residuals {
        let noise = &self.noises[place];
        let mut squares = vec![0.0; predictions.len()];
        noise.transform(predictions, &mut squares);
        combine(&mut squares, &noise.goal, |fitted, goal| goal - fitted);
        combine(
            &mut squares,
            weights,
            |residual, weight| if weight > 0.0 { (residual * weight).powi(2).min(1e250) } else { 0.0 },
        );
        let used = || (0..squares.len()).filter(|&row| weights[row] > 0.0);
        let (rows, mut stretch) = used().fold((0, 0.0), |(rows, sum), row| (rows + 1, sum + noise.stretch[row]));
        let gaussian = |sum: f64, rows: usize| {
            let variance = (sum / rows.max(1) as f64).max(noise.floor.powi(2));
            0.5 * rows as f64 * (TAU * E * variance).log2()
        };
        let (total, largest) =
            squares.iter().fold((0.0, 0.0_f64), |(sum, most), &square| (sum + square, most.max(square)));
        let mut best = (gaussian(total, rows) + stretch, 0, total);

        // In a long table, the tail of a Gaussian is no reason to sort.
        let most_aside = if rows > 60 && largest * (rows as f64) < 9.0 * total { 0 } else { most_aside.min(rows / 2) };
        let mut worst: Vec<(f64, usize)> = Vec::new();
        if most_aside > 0 {
            worst = used().map(|row| (squares[row], row)).collect();
            worst.select_nth_unstable_by(most_aside, |a, b| b.0.total_cmp(&a.0));
            // Sums run from the small end, since taking a huge square from a total leaves nothing of the rest.
            let mut kept_sums = vec![worst.drain(most_aside..).map(|(square, _)| square).sum::<f64>(); most_aside];
            worst.sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
            (1..most_aside).rev().for_each(|at| kept_sums[at - 1] = kept_sums[at] + worst[at].0);
            let mut aside_bits = 1.0;
            for (aside, (&(_, row), kept_sum)) in (1..).zip(worst.iter().zip(kept_sums)) {
                stretch -= noise.stretch[row] - (weights[row] / self.weights[row]).log2();
                aside_bits += self.unaided[row] + ((rows + 1 - aside) as f64 / aside as f64).log2();
                let bits = gaussian(kept_sum, rows - aside) + stretch + aside_bits + (aside as f64).log2();
                best = if bits < best.0 { (bits, aside, kept_sum) } else { best };
            }
        }
        let (bits, aside, sum) = best;
        let mut aside: Vec<usize> = worst[..aside].iter().map(|&(_, row)| row).collect();
        aside.sort_unstable();
        let deviation = (sum / (rows - aside.len()).max(1) as f64).sqrt();
        let is_exact = aside.is_empty() && deviation < EXACT_SCATTER;
        Residuals { bits, noise: place, deviation, aside, is_exact }
    }
}

fn weight(usual_bar: f64, value: f64, bar: Option<f64>) -> f64 {
    Some(bar.map_or(1.0, |bar| usual_bar / bar)).filter(|weight| weight.is_finite() && !value.is_nan()).unwrap_or(0.0)
}

fn cauchy_bits(noise: &Noise) -> Vec<f64> {
    let [low, middle, high] = quantiles(noise.goal.iter().copied(), [0.25, 0.5, 0.75]);
    let width = ((high - low) / 2.0).max(noise.floor);
    let bits =
        |(goal, stretch): (&f64, &f64)| (PI * width * (1.0 + ((goal - middle) / width).powi(2))).log2() + stretch;
    noise.goal.iter().zip(&noise.stretch).map(bits).collect()
}
