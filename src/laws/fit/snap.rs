//! Choosing which fitted numbers become exact, from the linearised fit alone.
//!
//! Fixing one number moves the best values of the others, by their covariance. So the numbers are taken in turn, the
//! surest first, in a beam, as in integer least squares (Teunissen 1995).

use std::rc::Rc;

use nalgebra::{DMatrix, DVector};

use super::Fit;

const BEAM: usize = 4;

/// The fit's squared error as a quadratic in its parameters, with some of them pinned.
#[derive(Clone)]
pub struct Bowl {
    /// The inverse curvature, in the fit's scaled units.
    pub(super) spread: Rc<DMatrix<f64>>,
    /// Where the lowest point now lies, in the same units.
    pub(super) shift: DVector<f64>,
    /// What the pinning has added to the squared error.
    pub loss: f64,
    /// The pinned parameters, with their values.
    pub pinned: Vec<(usize, f64)>,
}

impl Bowl {
    /// `drag` keeps the spread of an exponent that the rows say nothing about within reason.
    pub fn new(fit: &Fit, drag: f64) -> Option<Self> {
        let spread = fit.factorised(1e-14, drag)?.inverse();
        Some(Self { shift: DVector::zeros(spread.nrows()), spread: Rc::new(spread), loss: 0.0, pinned: Vec::new() })
    }

    /// The best value of a parameter, given the pinned ones.
    pub fn estimate(&self, fit: &Fit, at: usize) -> f64 {
        fit.tape.numbers[fit.tape.parameters[at].number] + self.shift[at] * fit.scales[at]
    }

    /// How far the parameter can move for a loss of 1.
    pub fn slack(&self, fit: &Fit, at: usize) -> f64 {
        if fit.scales[at] == 0.0 { f64::INFINITY } else { self.spread[(at, at)].max(1e-30).sqrt() * fit.scales[at] }
    }

    /// The loss after pinning one more parameter.
    pub fn loss_at(&self, fit: &Fit, at: usize, value: f64) -> f64 {
        self.loss + ((value - self.estimate(fit, at)) / self.slack(fit, at)).powi(2)
    }

    pub fn pin(&self, fit: &Fit, at: usize, value: f64) -> Self {
        let mut pinned = Self { loss: self.loss_at(fit, at, value), ..self.clone() };
        pinned.pinned.push((at, value));
        if fit.scales[at] > 0.0 {
            let (column, own) = (self.spread.column(at).into_owned(), self.spread[(at, at)].max(1e-30));
            pinned.shift.axpy((value - self.estimate(fit, at)) / fit.scales[at] / own, &column, 1.0);
            Rc::make_mut(&mut pinned.spread).ger(-1.0 / own, &column, &column, 1.0);
        }
        pinned
    }

    /// The step from the fit to the lowest point, in the parameters' own units.
    pub fn step(&self, fit: &Fit) -> DVector<f64> {
        self.shift.component_mul(&fit.scales)
    }

    /// The cheapest way to settle the parameters `order`. For one of them, given its estimate and slack, `choices` lists
    /// values with their bits, `None` for leaving it fitted. `loss_bits` prices a loss.
    pub fn settle(
        self,
        fit: &Fit,
        order: &[usize],
        choices: impl Fn(usize, f64, f64) -> Vec<(Option<f64>, f64)>,
        loss_bits: impl Fn(f64) -> f64,
    ) -> Self {
        let mut beam = vec![(self, 0.0)];
        for &at in order {
            let mut options = Vec::new();
            for (bowl, bits) in &beam {
                for (value, more) in choices(at, bowl.estimate(fit, at), bowl.slack(fit, at)) {
                    let loss = value.map_or(bowl.loss, |value| bowl.loss_at(fit, at, value));
                    options.push((bits + more + loss_bits(loss), bits + more, bowl, value));
                }
            }
            options.sort_by(|a, b| a.0.abs().total_cmp(&b.0.abs()));
            let best = options[0].0;
            let kept =
                options.iter().enumerate().take(BEAM).filter(|(place, option)| *place == 0 || option.0 < best + 8.0);
            beam = kept
                .map(|(_, &(_, bits, bowl, value))| {
                    (value.map_or_else(|| bowl.clone(), |value| bowl.pin(fit, at, value)), bits)
                })
                .collect();
        }
        beam.swap_remove(0).0
    }
}
