//! Choosing which fitted numbers become exact, from the linearised fit alone.
//!
//! Fixing one number moves the best values of the others, by their covariance. So the numbers are taken in turn, the
//! surest first, in a beam, as in integer least squares (Teunissen 1995).

use std::rc::Rc;

use nalgebra::{DMatrix, DVector};

use super::{Fit, Tape};

const BEAM: usize = 4;

/// The fit's squared error as a quadratic in its parameters, with some of them pinned.
#[derive(Clone)]
pub struct Bowl {
    /// The parameters' values where the slopes were taken, and the units in which they are scaled.
    start: Rc<(Vec<f64>, DVector<f64>)>,
    /// The inverse curvature, in those units.
    spread: Rc<DMatrix<f64>>,
    /// Where the lowest point now lies, in the same units.
    shift: DVector<f64>,
    /// What the pinning has added to the squared error.
    pub loss: f64,
    /// The pinned parameters, with their values.
    pub pinned: Vec<(usize, f64)>,
}

impl Bowl {
    /// `drag` keeps the spread of an exponent that the rows say nothing about within reason.
    pub fn new(fit: &Fit, drag: f64) -> Option<Self> {
        let spread = fit.factorised(1e-14, drag)?.inverse();
        Some(Self::around(&fit.tape, fit.scales.clone(), DVector::zeros(spread.nrows()), spread))
    }

    /// The bowl whose lowest point is `shift` away from the tape's parameters, in units of `scales`.
    pub fn around(tape: &Tape, scales: DVector<f64>, shift: DVector<f64>, spread: DMatrix<f64>) -> Self {
        let values = tape.parameters.iter().map(|own| tape.numbers[own.number]).collect();
        Self { start: Rc::new((values, scales)), spread: Rc::new(spread), shift, loss: 0.0, pinned: Vec::new() }
    }

    fn scales(&self) -> &DVector<f64> {
        &self.start.1
    }

    /// Whether the other parameters can do all that this one does.
    pub fn is_redundant(&self, at: usize) -> bool {
        self.scales()[at] == 0.0 || self.spread[(at, at)] > 1e10
    }

    /// The best value of a parameter, given the pinned ones.
    pub fn estimate(&self, at: usize) -> f64 {
        self.start.0[at] + self.shift[at] * self.scales()[at]
    }

    /// How far the parameter can move for a loss of 1.
    pub fn slack(&self, at: usize) -> f64 {
        if self.scales()[at] == 0.0 {
            f64::INFINITY
        } else {
            self.spread[(at, at)].max(1e-30).sqrt() * self.scales()[at]
        }
    }

    /// The loss after pinning one more parameter.
    pub fn loss_at(&self, at: usize, value: f64) -> f64 {
        self.loss + ((value - self.estimate(at)) / self.slack(at)).powi(2)
    }

    pub fn pin(&self, at: usize, value: f64) -> Self {
        let mut pinned = Self { loss: self.loss_at(at, value), ..self.clone() };
        pinned.pinned.push((at, value));
        if self.scales()[at] > 0.0 {
            let (column, own) = (self.spread.column(at).into_owned(), self.spread[(at, at)].max(1e-30));
            pinned.shift.axpy((value - self.estimate(at)) / self.scales()[at] / own, &column, 1.0);
            Rc::make_mut(&mut pinned.spread).ger(-1.0 / own, &column, &column, 1.0);
        }
        pinned
    }

    /// The step from the fit to the lowest point, in the parameters' own units.
    pub fn step(&self) -> DVector<f64> {
        self.shift.component_mul(self.scales())
    }

    /// The cheapest way to settle the parameters `order`. For one of them, given its estimate and slack, `choices` lists
    /// values with their bits, `None` for leaving it fitted. `loss_bits` prices a loss.
    pub fn settle(
        self,
        order: &[usize],
        choices: impl Fn(usize, f64, f64) -> Vec<(Option<f64>, f64)>,
        loss_bits: impl Fn(f64) -> f64,
    ) -> Self {
        let mut beam = vec![(self, 0.0)];
        for &at in order {
            let mut options = Vec::new();
            for (bowl, bits) in &beam {
                for (value, more) in choices(at, bowl.estimate(at), bowl.slack(at)) {
                    let loss = value.map_or(bowl.loss, |value| bowl.loss_at(at, value));
                    options.push((bits + more + loss_bits(loss), bits + more, bowl, value));
                }
            }
            options.sort_by(|a, b| a.0.abs().total_cmp(&b.0.abs()));
            let best = options[0].0;
            let kept =
                options.iter().enumerate().take(BEAM).filter(|(place, option)| *place == 0 || option.0 < best + 8.0);
            beam = kept
                .map(|(_, &(_, bits, bowl, value))| {
                    (value.map_or_else(|| bowl.clone(), |value| bowl.pin(at, value)), bits)
                })
                .collect();
        }
        beam.swap_remove(0).0
    }
}
