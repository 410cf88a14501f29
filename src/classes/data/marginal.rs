//! The one law that a column follows in every class, if it has no bearing on them.

use std::f64::consts::PI;

use serde::{Deserialize, Serialize};

use super::{Attribute, Hump, moments, quantiles, spread_over};
use crate::classes::model::{CountLaw, Family};
use crate::simd::ln;

/// A fitted law of one attribute.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Marginal {
    /// Even over the table's range. Beyond it, the density falls as a normal's does.
    Flat,
    /// Student's t with 3 degrees of freedom, whose first and last deciles are those of the coding.
    Heavy,
    /// A gamma law of the values that the logarithmic coding has shifted.
    Gamma { shape: f64, mean: f64 },
    /// A law of the coded values that may be skewed either way, and have tails of any weight.
    Hump(Hump),
    /// A normal law of the coded values.
    Real { family: Family, mean: f64, variance: f64 },
    /// A law of counts.
    Count { family: Family, slope: f64 },
    /// The attribute's own shares.
    Levels,
}

impl Marginal {
    /// The law of that family which fits `values` best. They hold no gaps.
    pub fn fitted(attribute: &Attribute, family: Family, values: &[f64]) -> Self {
        match family {
            Family::Normal | Family::LogNormal => {
                let coding = attribute.coding(family);
                let (mean, variance, _) = moments(values.iter().map(|&value| (coding.code(value), 1.0)));
                Self::Real { family, mean, variance: variance.max(0.25 * coding.step_at(mean).powi(2)).max(1e-20) }
            }
            Family::Count { .. } | Family::Ordered => {
                let (law, rows) = (CountLaw::new(attribute, family), values.len() as f64);
                let total: f64 = values.iter().filter_map(|&value| law.count(value)).sum();
                Self::Count { family, slope: law.fit(total, rows, total / rows.max(1.0)).0 }
            }
            _ => Self::Levels,
        }
    }

    /// The best gamma law, by Minka's (2002) approximation of its shape. `None` if it is all but normal.
    pub fn gamma(attribute: &Attribute, values: &[f64]) -> Option<Self> {
        let (shift, rows) = (attribute.coding(Family::LogNormal).shift?, values.len() as f64);
        let mean = values.iter().sum::<f64>() / rows + shift;
        let spread = -values.iter().map(|value| ln((value + shift) / mean)).sum::<f64>() / rows;
        let shape = (3.0 - spread + ((spread - 3.0).powi(2) + 24.0 * spread).sqrt()) / (12.0 * spread);
        (shape < 1e4).then_some(Self::Gamma { shape, mean })
    }

    /// The best hump. `None` unless the values reach further out than a normal's would.
    pub fn hump(attribute: &Attribute, values: &[f64]) -> Option<Self> {
        let coding = attribute.coding(Family::Normal);
        let mut coded: Vec<f64> =
            spread_over(values.len(), 3000).into_iter().map(|row| coding.code(values[row])).collect();
        let far = coded.iter().filter(|value| value.abs() > 3.0).count();
        (far >= 3 + coded.len() / 100).then(|| {
            coded.sort_unstable_by(f64::total_cmp);
            Self::Hump(Hump::fitted(&quantiles(&coded, 300), coding.step_at(0.0)))
        })
    }

    /// The family that an attribute must allow, to follow this law.
    pub fn needs(self) -> Family {
        match self {
            Self::Flat | Self::Heavy | Self::Hump(_) => Family::Normal,
            Self::Gamma { .. } => Family::LogNormal,
            Self::Real { family, .. } | Self::Count { family, .. } => family,
            Self::Levels => Family::Irrelevant,
        }
    }

    /// The log likelihood of `values`.
    pub fn total(self, attribute: &Attribute, values: &[f64]) -> f64 {
        let mut densities = vec![0.0; values.len()];
        self.add(attribute, values, &mut densities);
        densities.iter().sum()
    }

    /// Adds the log density of each value, in the table's units. A gap adds nothing.
    pub fn add(self, attribute: &Attribute, values: &[f64], densities: &mut [f64]) {
        fn each(values: &[f64], densities: &mut [f64], density: impl Fn(f64) -> f64) {
            for (sum, &value) in densities.iter_mut().zip(values) {
                *sum += if value.is_nan() { 0.0 } else { density(value) };
            }
        }
        match (self, &attribute.measure) {
            (Self::Flat, Some(measure)) => {
                let (width, level) = (measure.linear.width, -(measure.linear.range * measure.linear.width).ln());
                let beyond = |value: f64| (value - measure.most).max(measure.least - value).max(0.0) / width;
                each(values, densities, |value| level - 0.5 * beyond(value).powi(2));
            }
            (Self::Heavy, Some(measure)) => {
                let (coding, scale) = (measure.linear, 2.56 / 3.275);
                let peak = (2.0 / (PI * 3_f64.sqrt() * scale * coding.width)).ln();
                each(values, densities, |value| peak - 2.0 * ln(1.0 + (coding.code(value) / scale).powi(2) / 3.0));
            }
            (Self::Hump(hump), Some(measure)) => {
                let (coding, stretch) = (measure.linear, measure.linear.width.ln());
                each(values, densities, |value| hump.density(coding.code(value)) - stretch);
            }
            (Self::Gamma { shape, mean }, Some(_)) => {
                let coding = attribute.coding(Family::LogNormal);
                let constant = shape * shape.ln() - mean.ln() - libm::lgamma(shape);
                each(values, densities, |value| {
                    let ratio = (value + coding.shift.unwrap_or(0.0)).max(coding.least) / mean;
                    constant + (shape - 1.0) * ln(ratio) - shape * ratio
                });
            }
            (Self::Real { family, mean, variance }, Some(_)) => {
                let coding = attribute.coding(family);
                let peak = -0.5 * (2.0 * PI * variance).ln() - coding.width.ln();
                each(values, densities, |value| {
                    let coded = coding.code(value);
                    let stretch = coding.shift.map_or(0.0, |_| coding.centre + coded * coding.width);
                    peak - stretch - 0.5 * (coded - mean).powi(2) / variance
                });
            }
            (Self::Count { family, slope }, _) => {
                let law = CountLaw::new(attribute, family).tabulated();
                let constant = law.intercept(slope) + attribute.per_unit();
                let density = |count: f64| law.base(count) + slope * count + constant;
                each(values, densities, |value| law.count(value).map_or(0.0, density));
            }
            _ => {
                let logs: Vec<f64> = attribute.shares.iter().map(|share| share.ln() + attribute.per_unit()).collect();
                let known = |value: f64| attribute.levels.iter().zip(&logs).find(|(level, _)| **level == value);
                each(values, densities, |value| known(value).map_or(0.0, |(_, log)| *log));
            }
        }
    }
}
