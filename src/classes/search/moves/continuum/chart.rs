//! One population whose coordinates in some chart are independent, each with one hump: a box or a skewed factor on its
//! own axes, a ball by its radius, and shares of a whole by what each takes of the rest (Connor and Mosimann 1969).

use std::f64::consts::{FRAC_PI_2, PI};

use nalgebra::DMatrix;

use super::{centred, price};
use crate::classes::data::{Hump, moments, pairs, quantiles};
use crate::classes::model::{Family, Form};
use crate::classes::search::moves::Move;

/// The widest axes, which are turned to where they are least normal. No ball has more.
const TURNED: usize = 6;
/// The most values to which a hump is fitted.
const MOST_VALUES: usize = 600;

impl Move<'_> {
    /// The log evidence for the reals of `form` in the chart that suits them best. None suits rows with gaps.
    pub(super) fn chart_evidence(&mut self, form: &Form) -> f64 {
        let (rows, reals) = (self.blurred(0.0), Vec::from_iter(form.reals()));
        let values = DMatrix::from_fn(rows.len, reals.len(), |row, j| rows.column(reals[j])[row]);
        if values.iter().any(|value| value.is_nan()) {
            return f64::MIN;
        }
        self.fitter.charge(reals.len() * (600_000 + rows.len * (300 + reals.len())));
        let (mut points, mut stretch) = (values.clone(), 0.0);
        for (mut column, &place) in points.column_iter_mut().zip(&reals) {
            let coding = rows.attributes[place].coding(form.families[place]);
            column.apply(|value| *value = coding.code(*value));
            stretch += coding.width.ln() + coding.shift.map_or(0.0, |_| coding.centre + column.mean() * coding.width);
        }
        let mut evidences = Vec::new();
        if let Some((mut white, squeeze)) = whitened(points) {
            let (size, price) = (reals.len(), price(rows.len));
            let common = rows.len as f64 * (squeeze - stretch) - price * (size * (size - 1) / 2) as f64;
            if (2..=TURNED).contains(&size) {
                evidences.push(common + ball(&white) - price * (2 * size - 1) as f64);
            }
            evidences.push(common + self.humps(&white));
            let turns = turn(&mut white, price);
            if turns > 0 {
                evidences.push(common + self.humps(&white) - price * turns as f64);
            }
        }
        if reals.len() > 1 && !form.families.contains(&Family::LogNormal) {
            evidences.extend(shares(&values).iter().map(|(broken, gain)| gain + self.humps(broken)));
        }
        evidences.into_iter().filter(|evidence| evidence.is_finite()).fold(f64::MIN, f64::max)
    }

    /// The log evidence for the axes, if they are independent.
    fn humps(&self, axes: &DMatrix<f64>) -> f64 {
        let own = |axis: &[f64]| if self.fitter.control.halted().is_some() { f64::NEG_INFINITY } else { hump(axis) };
        axes.as_slice().chunks(axes.nrows()).map(own).sum()
    }
}

/// The log evidence for the values on one axis, under a normal or else the best hump.
fn hump(axis: &[f64]) -> f64 {
    let (mean, variance, count) = moments(axis.iter().map(|&value| (value, 1.0)));
    let mut standard: Vec<f64> = axis.iter().map(|value| (value - mean) / variance.sqrt()).collect();
    let moment = |power: i32| standard.iter().map(|value| value.powi(power)).sum::<f64>() / count;
    let mut evidence = -0.5 * count * ((2.0 * PI).ln() + 1.0);
    if count * oddness(moment(3), moment(4)) > 2.0 {
        standard.sort_unstable_by(f64::total_cmp);
        // A law with bounds must hold the extremes too.
        let mut values = quantiles(&standard, MOST_VALUES);
        let last = values.len() - 1;
        (values[0], values[last]) = (standard[0], standard[axis.len() - 1]);
        evidence = evidence.max(count * Hump::best_density(&values, 0.0) - 2.0 * price(axis.len()));
    }
    evidence - 0.5 * count * variance.ln() - 2.0 * price(axis.len())
}

/// About what a standard variable with these third and fourth moments gains over a normal, in nats (Jones and Sibson 1987).
fn oddness(third: f64, fourth: f64) -> f64 {
    third * third / 12.0 + (fourth - 3.0).powi(2) / 48.0
}

/// The points on their principal axes, widest first and each with unit variance, and the log of what that does to
/// volumes. Each column is first scaled by what the others leave unexplained, so that a common factor is one axis.
fn whitened(points: DMatrix<f64>) -> Option<(DMatrix<f64>, f64)> {
    let points = centred(points);
    let covariance = points.tr_mul(&points) / points.nrows() as f64;
    let factors = covariance.clone().cholesky()?;
    let scale = DMatrix::from_diagonal(&factors.inverse().diagonal().map(f64::sqrt));
    let eigen = (&scale * covariance * &scale).try_symmetric_eigen(1e-9, 10_000)?;
    let mut order: Vec<usize> = (0..points.ncols()).collect();
    order.sort_by(|&a, &b| eigen.eigenvalues[b].total_cmp(&eigen.eigenvalues[a]));
    let axes = eigen.eigenvectors * DMatrix::from_diagonal(&eigen.eigenvalues.map(|value| value.sqrt().recip()));
    Some((points * (scale * axes.select_columns(&order)), -0.5 * factors.ln_determinant()))
}

/// Turns pairs of the `white` axes to where they are least normal (Comon 1994), and counts the pairs that moved.
fn turn(white: &mut DMatrix<f64>, price: f64) -> usize {
    let (rows, size) = (white.nrows() as f64, white.ncols().min(TURNED));
    let pairs: Vec<(usize, usize)> = pairs(size).collect();
    let mut moved = vec![false; pairs.len()];
    for (place, &(a, b)) in pairs.iter().enumerate().cycle().take(4 * pairs.len()) {
        let (mut first, mut second) = white.columns_range_pair_mut(a, b);
        let (mut cubes, mut fourths) = ([0.0; 4], [0.0; 5]);
        for (x, y) in first.iter().zip(second.iter()) {
            let terms = [x * x * x, x * x * y, x * y * y, y * y * y];
            (0..4).for_each(|power| cubes[power] += terms[power] / rows);
            (0..4).for_each(|power| fourths[power] += x * terms[power] / rows);
            fourths[4] += y * terms[3] / rows;
        }
        let along = |angle: f64| {
            let (s, c) = angle.sin_cos();
            let third = c * c * (c * cubes[0] + 3.0 * s * cubes[1]) + s * s * (3.0 * c * cubes[2] + s * cubes[3]);
            let even = c.powi(4) * fourths[0] + 6.0 * (c * s).powi(2) * fourths[2] + s.powi(4) * fourths[4];
            oddness(third, even + 4.0 * c * s * (c * c * fourths[1] + s * s * fourths[3]))
        };
        let both = |angle: f64| along(angle) + along(angle + FRAC_PI_2);
        let angles = (-64..64).map(|step| f64::from(step) * FRAC_PI_2 / 128.0);
        let (best, angle) =
            angles.map(|angle| (both(angle), angle)).fold((0.0, 0.0), |a, b| if b.0 > a.0 { b } else { a });
        if moved[place] || rows * (best - both(0.0)) > 0.1 * price {
            let (s, c) = angle.sin_cos();
            first.iter_mut().zip(second.iter_mut()).for_each(|(x, y)| (*x, *y) = (c * *x + s * *y, c * *y - s * *x));
            moved[place] = true;
        }
    }
    moved.into_iter().filter(|moved| *moved).count()
}

/// The log evidence for `white` points that favour no direction, by the volume of the ball that reaches each.
fn ball(white: &DMatrix<f64>) -> f64 {
    let half = 0.5 * white.ncols() as f64;
    let unit = libm::tgamma(half + 1.0).recip();
    hump(&Vec::from_iter(white.row_iter().map(|point| unit * (PI * point.norm_squared()).powf(half))))
}

/// The logit of what each column takes of the rest of a whole, with the log of what that does to all the rows' volumes.
/// The whole is just over the largest sum, or the next power of ten.
fn shares(values: &DMatrix<f64>) -> Vec<(DMatrix<f64>, f64)> {
    let (sums, rows) = (values.column_sum(), values.nrows());
    let least = 1e-3 * values.mean() / rows as f64;
    let tight = sums.max() * (1.0 + 0.2 / rows as f64) + least * values.ncols() as f64;
    if values.min() < 0.0 || sums.min() > 0.8 * tight {
        return Vec::new();
    }
    let broken = |whole: f64| {
        let (mut logits, mut rest, mut gain) = (values.clone(), vec![whole; rows], -price(rows));
        for mut column in logits.column_iter_mut() {
            for (value, rest) in column.iter_mut().zip(&mut rest) {
                let part = value.max(least);
                let left = (*rest - part).max(least);
                gain += (*rest / (part * left)).ln();
                (*value, *rest) = ((part / left).ln(), left);
            }
        }
        (logits, gain)
    };
    let round = 10_f64.powf(tight.log10().ceil());
    [tight, round].into_iter().filter(|whole| *whole < 2.0 * tight).map(broken).collect()
}
