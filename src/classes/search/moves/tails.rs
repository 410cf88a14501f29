//! Another account of far rows: heavier or lighter tails, or more room for outliers.

use argmin::core::{CostFunction, Executor, State};
use argmin::solver::brent::BrentOpt;
use libm::lgamma;

use super::Move;
use crate::classes::data::spread_over;
use crate::classes::model::{FEW_OUTLIERS, Form, Mixture};
use crate::simd::{ln, sum_over, vectorised};

/// With more degrees of freedom than this, tails count as normal.
const NORMAL_FREEDOM: f64 = 40.0;
const MANY_OUTLIERS: f64 = 0.6;

impl Move<'_> {
    /// Pursues the tails that the rows' distances suggest, and a larger background if the present one is full.
    pub(super) fn weigh_tails(&mut self, parent: &Mixture) -> Option<()> {
        let with = |form: Form| Mixture { form, ..parent.clone() };
        if parent.background >= FEW_OUTLIERS
            && parent.form.most_background == FEW_OUTLIERS
            && parent.components.len() > 1
        {
            let tails = self.problem.settings.tails.filter(|tails| tails.is_finite());
            let roomy = with(Form { most_background: MANY_OUTLIERS, tails, ..parent.form.clone() });
            self.pursue(self.fitter.estimate(&roomy.form, &self.fitter.statistics(&roomy, None)?).0)?;
        }
        if self.problem.settings.tails.is_some() {
            return Some(());
        }
        let scores = self.fitter.scores(parent)?;
        let mut rows = spread_over(self.fitter.rows.len, 2000);
        rows.retain(|&row| scores.dimensions[row] > 0.0 && scores.distance[row] < 1e3 * scores.dimensions[row]);
        let distances = Distances {
            squares: rows.iter().map(|&row| scores.distance[row]).collect(),
            dimensions: rows.iter().map(|&row| scores.dimensions[row]).collect(),
        };
        self.fitter.charge(100 * rows.len());
        let search =
            Executor::new(distances, BrentOpt::new(2_f64.ln(), (2.0 * NORMAL_FREEDOM).ln()).set_tolerance(1e-3, 0.03));
        let freedom = search.configure(|state| state.max_iters(20)).run().ok()?.state().get_best_param()?.exp();
        let tails = Some(freedom).filter(|freedom| *freedom < NORMAL_FREEDOM);
        let weight = |tails: Option<f64>| tails.map_or(0.0, f64::recip);
        if (weight(tails) - weight(parent.form.tails)).abs() < 0.02 {
            return Some(());
        }
        let other = with(Form { tails, ..parent.form.clone() });
        self.pursue(self.fitter.estimate(&other.form, &self.fitter.statistics(&other, None)?).0)
    }
}

/// Each row's squared distance from its component, and the number of reals that it has.
struct Distances {
    squares: Vec<f64>,
    dimensions: Vec<f64>,
}

impl CostFunction for Distances {
    type Param = f64;
    type Output = f64;

    /// Minus the log likelihood of Student's t with this log of its degrees of freedom, at its best scale.
    fn cost(&self, log_freedom: &f64) -> Result<f64, argmin::core::Error> {
        let (nu, rows, values) = (log_freedom.exp(), self.squares.len() as f64, self.dimensions.iter().sum::<f64>());
        let (scale, growth) = vectorised(
            #[inline(always)]
            || {
                let mut scale = 1.0;
                for _ in 0..8 {
                    let weight = |sum, square: f64, count: f64| sum + (nu + count) / (nu + square / scale);
                    let weighted = |sum, square: f64, count: f64| sum + square * weight(0.0, square, count);
                    let (squares, dimensions) = (&self.squares, &self.dimensions);
                    scale =
                        sum_over(squares, dimensions, weighted) / sum_over(squares, dimensions, weight) * rows / values;
                }
                let growth = sum_over(
                    &self.squares,
                    &self.dimensions,
                    #[inline(always)]
                    |sum, square, count| sum + (nu + count) * ln(1.0 + square / (nu * scale)),
                );
                (scale, growth)
            },
        );
        let constants = rows * (lgamma(0.5 * (nu + values / rows)) - lgamma(0.5 * nu));
        Ok(0.5 * (growth + values * (nu * scale).ln()) - constants)
    }
}
