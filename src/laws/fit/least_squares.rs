//! Levenberg-Marquardt, with a second-order correction that carries it along curved valleys (Transtrum and Sethna 2012).

use nalgebra::{Cholesky, DMatrix, DVector, Dyn};

use super::{Candidates, Meter, Noise, NoiseKind, Role, Rows, Tape, combine, inner_products, multiply};
use crate::laws::formula::Sum;
use crate::simd::{dot, vectorised};

/// A step of 1 in an exponent must gain this share of the squared error, so that idle exponents do not run away.
const EXPONENT_DRAG: f64 = 1e-3;
const MOST_EXPONENT: f64 = 60.0;
/// Below this mean square a fit is as good as arithmetic allows.
const PERFECT: f64 = 1e-31;

/// How long to go on.
#[derive(Clone, Copy)]
pub struct Effort {
    pub steps: usize,
    /// Stop when a step promises less than this share of the squared error.
    pub tolerance: f64,
}

impl Effort {
    pub const NONE: Self = Self { steps: 0, tolerance: 0.0 };
    pub const ROUGH: Self = Self { steps: 10, tolerance: 3e-3 };
    pub const FINE: Self = Self { steps: 25, tolerance: 1e-4 };
    pub const FINAL: Self = Self { steps: 100, tolerance: 1e-12 };
}

/// Fits formulas to the first rows of a sample under one noise model.
#[derive(Clone)]
pub struct Fitter<'a> {
    pub rows: &'a Rows,
    pub noise: &'a Noise,
    /// One for each row in use. A row set aside has 0.
    pub weights: Vec<f64>,
    pub meter: &'a Meter<'a>,
}

/// A formula at its best numbers, with the slopes there.
pub struct Fit<'a> {
    pub tape: Tape<'a>,
    /// The fitter's weights, less the rows where the formula has a gap.
    pub weights: Vec<f64>,
    pub residuals: Vec<f64>,
    /// The sum of their squares.
    pub error: f64,
    /// The rows that have weight.
    pub used: usize,
    /// One column after another.
    pub jacobian: Vec<f64>,
    /// The Jacobian's own products, each column scaled to length 1.
    pub normal: DMatrix<f64>,
    /// One over the length of each column.
    pub scales: DVector<f64>,
}

impl<'a> Fitter<'a> {
    pub fn count(&self) -> usize {
        self.weights.len()
    }

    /// Moves the formula's fitted numbers to the nearest least squares. `None` if it has no finite value on some row.
    pub fn fit(&self, formula: &mut Sum, effort: Effort) -> Option<Fit<'a>> {
        let mut fit = self.begin(formula)?;
        let by_ratio = matches!(self.noise.kind, NoiseKind::Relative | NoiseKind::Everywhere);
        let mut damping = 1e-9;
        self.linearise(&mut fit, true)?;
        for _ in 0..effort.steps {
            let (start, before) = (fit.tape.numbers.clone(), fit.error);
            let gradient = fit.gradient();
            let mut trials = 0;
            let improved = loop {
                let Some(factors) = fit.factorised(damping, EXPONENT_DRAG * before) else { break false };
                let mut step = factors.solve(&gradient);
                let promised = step.dot(&gradient);
                if !(promised > effort.tolerance * before && before > PERFECT * fit.used as f64) || trials > 7 {
                    break false;
                }
                trials += 1;
                fit.tape.step(&start, step.component_mul(&fit.scales).as_slice(), by_ratio);
                if self.measure(&mut fit) > before - 0.5 * promised && fit.error.is_finite() {
                    // The same slopes, asked again from where the step landed, correct for the valley's bend.
                    let (plain, plain_error) = (fit.tape.numbers.clone(), fit.error);
                    step += factors.solve(&fit.gradient());
                    fit.tape.step(&start, step.component_mul(&fit.scales).as_slice(), by_ratio);
                    if self.measure(&mut fit) > plain_error && plain_error < before {
                        fit.tape.numbers = plain;
                        self.measure(&mut fit);
                    }
                }
                if fit.error < before {
                    damping = (damping * if trials == 1 { 0.03 } else { 0.3 }).max(1e-15);
                    break true;
                }
                damping = (damping * 30.0).max(1e-7);
            };
            if !improved {
                if trials > 0 {
                    fit.tape.numbers = start;
                    self.measure(&mut fit);
                }
                break;
            }
            self.linearise(&mut fit, true)?;
            if before - fit.error < effort.tolerance * before || self.meter.halted() {
                break;
            }
        }
        fit.tape.store(formula);
        Some(fit)
    }

    /// [`Fitter::measured`], if the formula has a finite value on every row.
    pub fn begin(&self, formula: &Sum) -> Option<Fit<'a>> {
        self.meter.count(Candidates { screened: 0, fitted: 1 });
        Some(self.measured(formula)).filter(|fit| fit.error.is_finite() && fit.used > 0)
    }

    /// The formula's residuals as it stands, with no slopes yet.
    pub fn measured(&self, formula: &Sum) -> Fit<'a> {
        let mut weights = self.weights.clone();
        if self.rows.has_gaps() {
            let gaps: Vec<usize> = self.rows.gaps(&formula.columns(), &formula.labels()).collect();
            gaps.into_iter().filter(|&row| row < self.count()).for_each(|row| weights[row] = 0.0);
        }
        let mut tape = Tape::new(formula, self.rows, self.count());
        if self.noise.kind == NoiseKind::Everywhere {
            self.meter.charge(self.count() + 60, 3.0 + 2.0 * tape.cost);
            tape.forward();
            multiply(&mut weights, &self.noise.inherited_weights(&mut tape));
        }
        self.meter.charge(tape.numbers.len(), 300.0);
        let used = weights.iter().filter(|&&weight| weight > 0.0).count();
        let (normal, scales) = (DMatrix::zeros(0, 0), DVector::zeros(0));
        let mut fit =
            Fit { tape, residuals: weights.clone(), weights, error: 0.0, used, jacobian: Vec::new(), normal, scales };
        self.measure(&mut fit);
        fit
    }

    /// Evaluates the tape, and returns the squared error, which is infinite where a value is not finite.
    pub fn measure(&self, fit: &mut Fit) -> f64 {
        self.meter.charge(self.count() + 40, fit.tape.cost + 1.0);
        self.noise.transform(fit.tape.forward(), &mut fit.residuals);
        combine(&mut fit.residuals, &self.noise.goal, |fitted, goal| goal - fitted);
        combine(
            &mut fit.residuals,
            &fit.weights,
            |residual, weight| if weight > 0.0 { residual * weight } else { 0.0 },
        );
        let error = vectorised(
            #[inline(always)]
            || dot(&fit.residuals, &fit.residuals),
        );
        let is_tame = |number: usize| fit.tape.numbers[number].abs() <= MOST_EXPONENT;
        let is_sound =
            fit.tape.parameters.iter().all(|own| !matches!(own.role, Role::Exponent(_)) || is_tame(own.number));
        fit.error = if error.is_finite() && is_sound { error } else { f64::INFINITY };
        fit.error
    }

    /// Takes the slopes at the numbers last measured. `None` if they are not finite.
    pub fn linearise(&self, fit: &mut Fit, centred: bool) -> Option<()> {
        let (count, size) = (self.count(), fit.tape.parameters.len());
        self.meter.charge(count + 60, 0.6 + 0.5 * fit.tape.cost + size as f64 * (0.45 + 0.022 * size as f64));
        let mut slopes = fit.weights.clone();
        self.noise.chain(fit.tape.values(), &mut slopes);
        fit.tape.backward(&slopes, centred, &mut fit.jacobian);
        // A row with no weight may hold anything, and a column of extreme size would overflow when squared.
        let mut sizes = DVector::zeros(size);
        for (column, size) in fit.jacobian.chunks_exact_mut(count).zip(sizes.iter_mut()) {
            if fit.used < count {
                combine(column, &fit.weights, |slope, weight| if weight > 0.0 { slope } else { 0.0 });
            }
            *size = super::normalise(column)?;
        }
        let columns: Vec<&[f64]> = fit.columns().collect();
        let mut normal = DMatrix::zeros(size, size);
        inner_products(&columns, &columns, true, |i, j, sum| (normal[(i, j)], normal[(j, i)]) = (sum, sum));
        (fit.normal, fit.scales) = (normal, sizes);
        Some(())
    }
}

impl Fit<'_> {
    /// The Jacobian's columns, each of length 1 or 0.
    pub fn columns(&self) -> impl Iterator<Item = &[f64]> {
        self.jacobian.chunks_exact(self.weights.len())
    }

    /// The scaled columns' products with the residuals.
    pub fn gradient(&self) -> DVector<f64> {
        let mut gradient = DVector::zeros(self.scales.len());
        vectorised(
            #[inline(always)]
            || {
                for (slot, column) in gradient.iter_mut().zip(self.columns()) {
                    *slot = dot(column, &self.residuals);
                }
            },
        );
        gradient
    }

    /// The Cholesky factors of the normal matrix with `damping` on its diagonal, and `drag` on each exponent in its
    /// own units. The damping grows if rounding calls for it.
    pub fn factorised(&self, damping: f64, drag: f64) -> Option<Cholesky<f64, Dyn>> {
        [1.0, 1e2, 1e5].into_iter().find_map(|more| {
            let mut matrix = self.normal.clone();
            for (at, parameter) in self.tape.parameters.iter().enumerate() {
                let drag =
                    if matches!(parameter.role, Role::Exponent(_)) { drag * self.scales[at].powi(2) } else { 0.0 };
                matrix[(at, at)] = 1.0 + damping * more + drag.min(1e100);
            }
            matrix.cholesky()
        })
    }
}
