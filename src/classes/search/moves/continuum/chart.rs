//! One population whose coordinates in some chart are independent, each with one hump: a box or a skewed factor on its
//! own axes, a ball by its radius, shares of a whole by what each takes of the rest (Connor and Mosimann 1969), and
//! readings at a few set ages or doses by what each has beyond a trend.

use std::f64::consts::{FRAC_PI_2, PI};

use nalgebra::DMatrix;

use super::{centred, plain, price, settle};
use crate::classes::data::{Attribute, Hump, Rows, moments, pairs, quantiles};
use crate::classes::em::Fit;
use crate::classes::join;
use crate::classes::model::{Family, Form};
use crate::classes::search::moves::Move;

/// The widest axes, which are turned to where they are least normal. No ball has more.
const TURNED: usize = 6;
/// The most values to which a hump is fitted.
const MOST_VALUES: usize = 600;
/// A real is set, as an age or a dose is, if its step is this share of its width, and at most so many reals are.
const SET: (f64, usize) = (0.15, 2);
/// The highest degree of a trend.
const DEGREE: usize = 6;
/// The most classes that are sought in a chart.
const MOST_CLASSES: usize = 6;
/// Two classes on one axis pay for more parameters than a hump does, and have this much benefit of the doubt.
const BENEFIT: f64 = 2.0;
/// A class with less than this share of the rows may be a tail.
const LEAST_SHARE: f64 = 0.15;

/// The rows in other coordinates.
pub struct Chart {
    axes: DMatrix<f64>,
    /// The log of what it does to all the rows' volumes, less the price of its parameters.
    gain: f64,
}

impl Move<'_> {
    /// The charts that suit the reals of `form`. None suits rows with gaps.
    pub(super) fn charts(&mut self, form: &Form) -> Vec<Chart> {
        let (rows, reals) = (self.blurred(0.0), Vec::from_iter(form.reals()));
        let values = DMatrix::from_fn(rows.len, reals.len(), |row, j| rows.column(reals[j])[row]);
        if values.iter().any(|value| value.is_nan()) {
            return Vec::new();
        }
        self.fitter.charge(reals.len() * (600_000 + rows.len * (300 + reals.len())));
        let (mut points, mut stretch) = (values.clone(), 0.0);
        for (mut column, &place) in points.column_iter_mut().zip(&reals) {
            let coding = rows.attributes[place].coding(form.families[place]);
            column.apply(|value| *value = coding.code(*value));
            stretch += coding.width.ln() + coding.shift.map_or(0.0, |_| coding.centre + column.mean() * coding.width);
        }
        let mut charts = rigid(points.clone());
        let coding = |j: usize| rows.attributes[reals[j]].coding(Family::Normal);
        let set = Vec::from_iter((0..reals.len()).filter(|&j| coding(j).step > SET.0 * coding(j).width));
        for &j in set.iter().filter(|_| set.len() <= SET.1 && reals.len() > 1) {
            let levels = Vec::from_iter(self.fitter.rows.column(reals[j]).iter().map(|&value| coding(j).code(value)));
            let (residuals, terms) = beyond_trends(points.clone().remove_column(j), &levels);
            for Chart { axes, gain } in rigid(residuals) {
                let mut axes = axes.insert_column(0, 0.0);
                axes.set_column(0, &points.column(j));
                charts.push(Chart { axes, gain: gain - price(rows.len) * (terms + 1) as f64 });
            }
        }
        charts.iter_mut().for_each(|chart| chart.gain -= rows.len as f64 * stretch);
        if reals.len() > 1 && !form.families.contains(&Family::LogNormal) {
            charts.extend(shares(&values));
        }
        charts
    }

    /// The log evidence for one population, whose coordinates in the `chart` are independent humps.
    pub(super) fn as_one(&self, chart: &Chart) -> Option<f64> {
        let own = |axis: &[f64]| self.fitter.control.halted().is_none().then(|| hump(axis));
        let humps: f64 = chart.axes.as_slice().chunks(chart.axes.nrows()).map(own).sum::<Option<f64>>()?;
        Some(chart.gain + humps).filter(|evidence| evidence.is_finite())
    }

    /// The best log evidence for classes in the `chart`: up to `most` that are normal on all axes, or two on any one.
    /// `as_one` is that for no classes.
    pub(super) fn as_classes(&mut self, chart: &Chart, most: usize, as_one: f64) -> Option<f64> {
        let axes = Vec::from_iter(chart.axes.as_slice().chunks(chart.axes.nrows()));
        let fit = |count: usize| Some(chart.gain + self.normal_classes(&axes, count)?.0);
        let mut best = (2..=most.min(MOST_CLASSES)).filter_map(fit).reduce(f64::max)?;
        for axis in axes {
            // Two normals with no dip between them only patch a skewed hump.
            if let (evidence, true) = self.normal_classes(&[axis], 2)? {
                best = best.max(as_one - hump(axis) + evidence + BENEFIT);
            }
        }
        Some(best)
    }

    /// The log evidence for `count` classes in which the `axes` are independent normals, and whether they stand apart.
    fn normal_classes(&mut self, axes: &[&[f64]], count: usize) -> Option<(f64, bool)> {
        let attributes = Vec::from_iter(axes.iter().copied().map(Attribute::unrounded));
        let rows = Rows::new(&attributes, axes[0].len(), axes.iter().copied().map(Into::into).collect());
        let form = plain(vec![Family::Normal; attributes.len()], false);
        let mut step = self.on(&rows);
        let start = step.seeded(&form, count, false)?;
        let Fit { mixture, evidence, .. } = settle(step.fitter, &start)?;
        let is_apart = join::classes(&mixture, &attributes, true).len() == count;
        Some((evidence, is_apart && mixture.components.iter().all(|one| one.weight > LEAST_SHARE)))
    }
}

/// The charts that only stretch and turn the `points`, and the ball about them.
fn rigid(points: DMatrix<f64>) -> Vec<Chart> {
    let ((rows, size), price) = (points.shape(), price(points.nrows()));
    let Some((mut white, squeeze)) = whitened(points) else { return Vec::new() };
    let gain = rows as f64 * squeeze - price * (size * (size - 1) / 2) as f64;
    let mut charts = vec![Chart { axes: white.clone(), gain }];
    if (2..=TURNED).contains(&size) {
        charts.push(Chart { axes: ball(&white), gain: gain - price * (2 * size - 1) as f64 });
    }
    let turns = turn(&mut white, price);
    charts.extend((turns > 0).then_some(Chart { axes: white, gain: gain - price * turns as f64 }));
    charts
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

/// The volume of the ball that reaches each of the `white` points. If they favour no direction, that is all their law.
fn ball(white: &DMatrix<f64>) -> DMatrix<f64> {
    let half = 0.5 * white.ncols() as f64;
    let unit = libm::tgamma(half + 1.0).recip();
    DMatrix::from_fn(white.nrows(), 1, |row, _| unit * (PI * white.row(row).norm_squared()).powf(half))
}

/// Each column less the polynomial in the `levels` that has the most evidence, and the number of their terms.
fn beyond_trends(mut points: DMatrix<f64>, levels: &[f64]) -> (DMatrix<f64>, usize) {
    let (rows, mut terms) = (levels.len(), 0);
    let powers = DMatrix::from_fn(rows, DEGREE + 1, |row, power| levels[row].powi(power as i32)).qr().q();
    for mut column in points.column_iter_mut() {
        let (weights, squares) = (powers.tr_mul(&column), column.norm_squared());
        let cost = |degree: &usize| {
            let left = (squares - weights.rows(0, degree + 1).norm_squared()).max(1e-12 * squares);
            0.5 * rows as f64 * left.ln() + price(rows) * *degree as f64
        };
        let degree = (0..weights.len()).min_by(|a, b| cost(a).total_cmp(&cost(b))).unwrap_or(0);
        column -= powers.columns(0, degree + 1) * weights.rows(0, degree + 1);
        terms += degree;
    }
    (points, terms)
}

/// The logit of what each column takes of the rest of a whole, which is just over the largest sum, or the next power
/// of ten.
fn shares(values: &DMatrix<f64>) -> Vec<Chart> {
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
        Chart { axes: logits, gain }
    };
    let round = 10_f64.powf(tight.log10().ceil());
    [tight, round].into_iter().filter(|whole| *whole < 2.0 * tight).map(broken).collect()
}
