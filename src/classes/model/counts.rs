//! Poisson, negative binomial and binomial counts as one law, with variance `mean + dispersion·mean²`.

use libm::lgamma;

use super::Family;
use crate::classes::data::Attribute;

/// The log probability of a count is `base(count) + slope·count + intercept`, and only the last two depend on the mean.
#[derive(Clone, Debug)]
pub struct CountLaw {
    dispersion: f64,
    origin: f64,
    step: f64,
    /// The largest count in the table.
    pub most: f64,
    bases: Vec<f64>,
}

impl CountLaw {
    /// The law of an attribute whose family is `Count` or `Ordered`.
    pub fn new(attribute: &Attribute, family: Family) -> Self {
        let (least, most, step) = attribute.measure.as_ref().map_or((0.0, 1.0, 1.0), |m| (m.least, m.most, m.step));
        match family {
            Family::Count { dispersion } => Self { dispersion, origin: 0.0, step: 1.0, most, bases: Vec::new() },
            _ => {
                let most = ((most - least) / step).round().max(1.0);
                Self { dispersion: -most.recip(), origin: least, step, most, bases: Vec::new() }
            }
        }
    }

    /// Works out [`CountLaw::base`] ahead for small counts.
    pub fn tabulated(mut self) -> Self {
        let next = |base: &mut f64, count: usize| {
            let present = *base;
            *base += ((1.0 + self.dispersion * count as f64) / (count + 1) as f64).ln();
            Some(present)
        };
        self.bases = (0..=self.most.min(255.0) as usize).scan(0.0, next).collect();
        self
    }

    /// The count that `value` stands for, or the nearest that the law allows. `None` for a gap.
    #[inline(always)]
    pub fn count(&self, value: f64) -> Option<f64> {
        let most = if self.dispersion < 0.0 { self.most } else { 1e15 };
        (!value.is_nan()).then(|| ((value - self.origin) / self.step).round_ties_even().clamp(0.0, most))
    }

    /// The part of the log probability that does not depend on the mean.
    #[inline(always)]
    pub fn base(&self, count: f64) -> f64 {
        self.bases.get(count as usize).copied().unwrap_or_else(|| {
            let size = self.dispersion.abs().recip();
            let rising = match self.dispersion {
                0.0 => 0.0,
                ..0.0 => lgamma(size + 1.0) - lgamma(size - count + 1.0) - count * size.ln(),
                _ => lgamma(size + count) - lgamma(size) - count * size.ln(),
            };
            rising - lgamma(count + 1.0)
        })
    }

    /// The intercept that goes with `slope`.
    pub fn intercept(&self, slope: f64) -> f64 {
        if self.dispersion == 0.0 { -slope.exp() } else { (-self.dispersion * slope.exp()).ln_1p() / self.dispersion }
    }

    /// The slope, the intercept and the log Occam factor of a component in which `rows` counts add up to `total`.
    /// The mean is drawn towards `overall` as by half a row.
    pub fn fit(&self, total: f64, rows: f64, overall: f64) -> (f64, f64, f64) {
        let ceiling = if self.dispersion < 0.0 { self.most * (1.0 - 1e-6) } else { f64::MAX };
        let mean = ((total + 0.5 * overall.min(rows.max(1.0))) / (rows + 0.5)).clamp(1e-6, ceiling);
        let slope = mean.ln() - (self.dispersion * mean).ln_1p();
        let information = (mean / (1.0 + self.dispersion.max(0.0) * mean)).max(1.0);
        (slope, self.intercept(slope), 0.5 * (rows * information).ln_1p() + 0.5)
    }
}
