//! Shrinking the problem by the slopes of a smooth fit (after Udrescu and Tegmark 2020).
//!
//! The smooth fit is a Gaussian kernel regression whose metric is learned from its own slopes (Radhakrishnan and others
//! 2024). Columns with no slope do not matter, and two whose slopes keep one ratio enter only together.

use nalgebra::{DMatrix, DVector};

use super::bench::Bench;
use super::dictionary::power;
use crate::laws::fit::{quantiles, ranks};
use crate::laws::formula::{Base, Function, Number, Sum, Term};

const MOST_ROWS: usize = 320;
const MOST_COLUMNS: usize = 60;
const ROUNDS: usize = 4;
/// A column matters if its slope is at least this share of the steepest.
const LEAST_SLOPE: f64 = 0.04;
/// Two slopes keep one ratio if their correlation is above this.
const TOGETHER: f64 = 0.97;

/// What has been learned about the columns.
#[derive(Default)]
pub struct Clues {
    /// Those that matter, most first. Empty if nothing was learned of that.
    pub relevant: Vec<usize>,
    /// Terms in which columns seem to enter.
    pub terms: Vec<Term>,
}

impl Bench<'_> {
    pub fn study_slopes(&self) -> Option<Clues> {
        let outcome = self.problem.outcome;
        let used: Vec<usize> =
            (0..self.problem.count).filter(|&row| outcome.weights[row] > 0.0).take(MOST_ROWS).collect();
        let pick = |values: &[f64]| used.iter().map(|&row| values[row]).collect::<Vec<f64>>();
        // Any rising function of the target leaves the ratios of slopes as they are, so its tails can be drawn in.
        let goal = pick(&outcome.noises.get(2).unwrap_or(&outcome.noises[0]).goal);
        let [low, middle, high] = quantiles(goal.iter().copied(), [0.02, 0.5, 0.98]);
        let goal = DVector::from_iterator(
            used.len(),
            goal.iter().map(|value| ((value - middle) / (high - low)).asinh().asinh()),
        );
        let goal = goal.add_scalar(-goal.mean());
        let columns = self.likeliest(&goal, &pick);
        let is_logged = |column: usize| !self.rows().series[column].negative && !self.rows().series[column].has_zero;
        let mut widths = Vec::new();
        let mut points = DMatrix::zeros(used.len(), columns.len());
        for (at, &column) in columns.iter().enumerate() {
            let series = &self.rows().series[column];
            let values = pick(if is_logged(column) { &series.logs } else { &series.values });
            let [low, middle, high] = quantiles(values.iter().copied(), [0.05, 0.5, 0.95]);
            widths.push(if high > low { (high - low) / 3.0 } else { 1.0 });
            points.set_column(
                at,
                &DVector::from_iterator(used.len(), values.iter().map(|value| (value - middle) / widths[at])),
            );
        }
        let slopes = self.slopes(&points, &goal)?;

        let steepness: Vec<f64> = slopes.column_iter().map(|own| own.norm()).collect();
        let steepest = steepness.iter().copied().fold(0.0, f64::max);
        let mut order: Vec<usize> = (0..columns.len()).filter(|&at| steepness[at] > LEAST_SLOPE * steepest).collect();
        order.sort_by(|&a, &b| steepness[b].total_cmp(&steepness[a]));
        order.truncate(super::bench::MOST_COMBINED);

        // The slopes along a column itself, or along its logarithm.
        let along = |at: usize, in_logs: bool| {
            let values = DVector::from_vec(pick(&self.rows().series[columns[at]].values));
            let own = slopes.column(at) / widths[at];
            match (is_logged(columns[at]), in_logs) {
                (true, false) => own.component_div(&values),
                (false, true) => own.component_mul(&values),
                _ => own,
            }
        };
        let x = |at: usize, exponent: f64| Term::product([power(self.rows(), columns[at], exponent)]);
        let mut terms = Vec::new();
        let mut products: Vec<(usize, Term)> = Vec::new();
        for (place, &b) in order.iter().enumerate() {
            let ratio = |a: usize, in_logs: bool| {
                let (first, second) = (along(a, in_logs), along(b, in_logs));
                let correlation = first.dot(&second) / (first.norm() * second.norm());
                (correlation.abs() > TOGETHER).then(|| (second.norm() / first.norm()).copysign(correlation))
            };
            let partners = order[..place].iter().filter_map(|&a| Some((a, ratio(a, false)?)));
            for (a, ratio) in partners.filter(|(_, ratio)| (ratio.abs() - 1.0).abs() < 0.15).take(1) {
                terms
                    .push(Term::of(Base::Bracket(Sum::of([x(a, 1.0), x(b, 1.0).with(Number::exact(ratio.signum()))]))));
            }
            match products.iter_mut().find_map(|(a, product)| Some((ratio(*a, true)?, product))) {
                Some((ratio, product)) if (2.0 * ratio).round() != 0.0 => {
                    *product = product.clone().times(&x(b, (2.0 * ratio).round() / 2.0))
                }
                _ => products.push((b, x(b, 1.0))),
            }
        }
        let products = products.into_iter().map(|(_, product)| product);
        terms.extend(
            products.filter(|product| {
                product.factors.len() > 1 && product.factors.iter().all(|factor| !factor.needs_abs())
            }),
        );
        Some(Clues { relevant: order.into_iter().map(|at| columns[at]).collect(), terms })
    }

    /// The inputs, or in a wide table those whose ranks or whose distances from the middle go most with the goal.
    fn likeliest(&self, goal: &DVector<f64>, pick: &impl Fn(&[f64]) -> Vec<f64>) -> Vec<usize> {
        let likeness = |column: usize| {
            let own = DVector::from_vec(ranks(&pick(&self.rows().series[column].values)));
            own.dot(goal).abs().max(2.0 * own.abs().dot(goal).abs())
        };
        let mut columns: Vec<(f64, usize)> = self.inputs.iter().map(|&column| (likeness(column), column)).collect();
        columns.sort_by(|a, b| b.0.total_cmp(&a.0));
        columns.into_iter().take(MOST_COLUMNS).map(|(_, column)| column).collect()
    }

    /// The slope of the smooth fit along each column, at each point. `None` if it explains too little to be believed.
    fn slopes(&self, points: &DMatrix<f64>, goal: &DVector<f64>) -> Option<DMatrix<f64>> {
        let (count, columns) = points.shape();
        let mut metric = DVector::from_element(columns, 1.0 / columns as f64);
        let (mut slopes, mut unexplained) = (DMatrix::zeros(count, columns), 1.0);
        for round in 0..ROUNDS {
            self.problem.meter.charge(count * count, 6.0 + count as f64 / 25.0);
            if self.problem.meter.halted() {
                return None;
            }
            let scaled = points * DMatrix::from_diagonal(&metric.map(f64::sqrt));
            let (mut kernel, lengths) = (&scaled * scaled.transpose(), scaled.map(|value| value * value).column_sum());
            for (column, length) in kernel.column_iter_mut().zip(&lengths) {
                let column = column.data.into_slice_mut();
                column.iter_mut().zip(&lengths).for_each(|(slot, other)| *slot -= 0.5 * (length + other));
                Function::Exp.apply(column);
            }
            let ridge = [0.1, 0.03, 0.01, 0.01][round];
            let weights = (&kernel + DMatrix::identity(count, count) * ridge).cholesky()?.solve(goal);
            unexplained = (ridge * weights.norm() / goal.norm()).powi(2);
            let (fitted, pulls) = (
                &kernel * &weights,
                &kernel * DMatrix::from_fn(count, columns, |row, at| weights[row] * points[(row, at)]),
            );
            slopes = DMatrix::from_fn(count, columns, |row, at| {
                metric[at] * (pulls[(row, at)] - fitted[row] * points[(row, at)])
            });
            metric = DVector::from_iterator(columns, slopes.column_iter().map(|own| own.norm().powf(1.3)));
            metric /= metric.sum();
        }
        (unexplained < 0.4 && slopes.iter().all(|slope| slope.is_finite())).then_some(slopes)
    }
}
