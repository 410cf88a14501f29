//! Laws with one hump of any skewness and kurtosis: those that an inverse hyperbolic sine or a logit makes normal
//! (Johnson 1949).

use std::f64::consts::PI;

use serde::{Deserialize, Serialize};

use super::moments;
use crate::simd::{ln, vectorised};

/// A logit that is spread wider than this has a hump at each end.
const WIDEST_LOGIT: f64 = 1.8;

/// A law with no bounds. `asinh((x − centre) / scale)` is normal.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Hump {
    centre: f64,
    scale: f64,
    mean: f64,
    variance: f64,
}

impl Hump {
    /// The best one for values that lie about 0, have a width near 1, and are rounded to `step`.
    pub fn fitted(values: &[f64], step: f64) -> Self {
        let fit = |[centre, log_scale]: [f64; 2]| {
            let scale = margin(values, step) + log_scale.exp();
            let (density, mean, variance) = warped(values, f64::MAX, |value| arc(value - centre, scale));
            (density, Self { centre, scale, mean, variance })
        };
        climb(fit).1
    }

    /// The log density of `value`.
    pub fn density(self, value: f64) -> f64 {
        let (image, run) = arc(value - self.centre, self.scale);
        -0.5 * (ln(2.0 * PI * self.variance * run * run) + (image - self.mean).powi(2) / self.variance)
    }

    /// The mean log density of the best hump for such values, with bounds or without. They are in order.
    pub fn best_density(values: &[f64], step: f64) -> f64 {
        let (least, most) = (values[0] - margin(values, step), values[values.len() - 1] + margin(values, step));
        let bounded = |[below, above]: [f64; 2]| {
            let (low, high) = (least - below.exp(), most + above.exp());
            let logit =
                |value: f64| (ln((value - low) / (high - value)), (value - low) * (high - value) / (high - low));
            (warped(values, WIDEST_LOGIT, logit).0, ())
        };
        let unbounded = Self::fitted(values, step);
        climb(bounded).0.max(values.iter().map(|&value| unbounded.density(value)).sum::<f64>() / values.len() as f64)
    }
}

/// The finest detail that a law may have, or it would close in on one value.
fn margin(values: &[f64], step: f64) -> f64 {
    0.5 * step + 1.0 / values.len() as f64
}

/// The inverse hyperbolic sine of `offset / scale`, and the inverse of its slope.
#[inline(always)]
fn arc(offset: f64, scale: f64) -> (f64, f64) {
    let radius = (offset * offset + scale * scale).sqrt();
    (ln((offset.abs() + radius) / scale).copysign(offset), radius)
}

/// The mean log density of the values if `warp` makes them normal, with that normal's mean and variance. `warp` also
/// gives the inverse of its slope.
fn warped(values: &[f64], widest: f64, warp: impl Fn(f64) -> (f64, f64)) -> (f64, f64, f64) {
    let mut terms = vec![(0.0, 0.0); values.len()];
    vectorised(
        #[inline(always)]
        || {
            for (term, &value) in terms.iter_mut().zip(values) {
                let (image, run) = warp(value);
                *term = (image, ln(run));
            }
        },
    );
    let (mean, spread, count) = moments(terms.iter().map(|term| (term.0, 1.0)));
    let variance = spread.min(widest * widest);
    let stretch = terms.iter().map(|term| term.1).sum::<f64>() / count;
    (-0.5 * ((2.0 * PI * variance).ln() + spread / variance) - stretch, mean, variance)
}

/// The highest result that a compass search finds near the origin.
fn climb<T>(fit: impl Fn([f64; 2]) -> (f64, T)) -> (f64, T) {
    let (mut at, mut best, mut stride) = ([0.0; 2], fit([0.0; 2]), 1.0);
    for _ in 0..30 {
        let around =
            [[stride, 0.0], [-stride, 0.0], [0.0, stride], [0.0, -stride]].map(|[x, y]| [at[0] + x, at[1] + y]);
        match around.into_iter().map(|point| (fit(point), point)).max_by(|a, b| a.0.0.total_cmp(&b.0.0)) {
            Some((higher, point)) if higher.0 > best.0 + 1e-4 => (best, at) = (higher, point),
            _ if stride < 0.1 => break,
            _ => stride *= 0.5,
        }
    }
    best
}

/// At most `most` of these values, which are in order, evenly spaced by rank.
pub fn quantiles(sorted: &[f64], most: usize) -> Vec<f64> {
    let count = sorted.len().min(most);
    (0..count).map(|rank| sorted[(2 * rank + 1) * sorted.len() / (2 * count)]).collect()
}
