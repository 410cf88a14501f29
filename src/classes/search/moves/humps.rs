//! Whether the values on one axis make one hump, however skewed, heavy-tailed, bounded or clipped.

use std::f64::consts::PI;

use super::valley::dips;
use crate::classes::data::{Hump, moments, quantiles};

/// With no more distinct values than this, and three rows to each, their counts are compared directly.
const COARSE: usize = 25;
/// The most values on which densities are compared.
const MOST_VALUES: usize = 1000;

/// By how much the log likelihood of a normal for each component beats that of the best hump. `weights` are by
/// component and then by row. Gaps are left out, and so are heaps at either end.
pub fn excess(axis: &[f64], weights: &[Vec<f64>]) -> f64 {
    let mut rows: Vec<usize> = (0..axis.len()).filter(|&row| !axis[row].is_nan()).collect();
    rows.sort_by(|&a, &b| axis[a].total_cmp(&axis[b]));
    let rows_in_all = rows.len();
    let runs: Vec<&[usize]> = rows.chunk_by(|&a, &b| axis[a] == axis[b]).collect();
    let is_inner = |&(place, run): &(usize, &&[usize])| run.len() < 3 || (1..runs.len() - 1).contains(&place);
    let rows: Vec<usize> = runs.iter().enumerate().filter(is_inner).flat_map(|(_, run)| *run).copied().collect();
    let ranked: Vec<f64> = rows.iter().map(|&row| axis[row]).collect();
    let tenths = quantiles(&ranked, 5);
    if runs.len() <= COARSE.min(rows_in_all / 3) || tenths.len() < 5 || tenths[0] == tenths[4] {
        return dip(&runs.iter().map(|run| (axis[run[0]], run.len() as f64)).collect::<Vec<_>>());
    }
    let standard: Vec<f64> = ranked.iter().map(|value| (value - tenths[2]) * 2.56 / (tenths[4] - tenths[0])).collect();
    let step = standard.windows(2).map(|pair| pair[1] - pair[0]).filter(|gap| *gap > 0.0).fold(f64::MAX, f64::min);

    let normal = |weights: &Vec<f64>| moments(standard.iter().zip(&rows).map(|(&value, &row)| (value, weights[row])));
    let normals: Vec<(f64, f64, f64)> = weights.iter().map(normal).collect();
    let density = |value: &f64| {
        let part = |&(mean, variance, size): &(f64, f64, f64)| {
            let variance = (variance + 0.05 / (size + 1.0)).max(0.25 * step * step);
            size * (-0.5 * (value - mean).powi(2) / variance).exp() / (2.0 * PI * variance).sqrt()
        };
        (normals.iter().map(part).sum::<f64>() / rows.len() as f64).max(1e-9).ln()
    };
    let values = quantiles(&standard, MOST_VALUES);
    (values.iter().map(density).sum::<f64>() / values.len() as f64 - Hump::best_density(&values, step))
        * rows.len() as f64
}

/// The log likelihood ratio of the clearest dip among some values, each with its count. A value that is skipped has no
/// rows, and a heap at either end counts only if it stands apart.
fn dip(tallies: &[(f64, f64)]) -> f64 {
    let gaps: Vec<f64> = tallies.windows(2).map(|pair| pair[1].0 - pair[0].0).collect();
    let mut counts = Vec::new();
    for (place, &(_, count)) in tallies.iter().enumerate() {
        counts.push(count);
        let beside = |other: usize| gaps.get(other).filter(|_| other != place).copied();
        let usual = beside(place.saturating_sub(1)).into_iter().chain(beside(place + 1)).reduce(f64::max);
        counts.extend(gaps.get(place).zip(usual).filter(|(gap, usual)| **gap > 1.9 * usual).map(|_| 0.0));
    }
    if let [first, second, .., last_but_one, last] = &mut counts[..] {
        for (end, next) in [(first, *second), (last, *last_but_one)] {
            *end = if next > 0.0 { end.min(next) } else { *end };
        }
    }
    dips(&counts).map(|(low, rim)| 0.5 * (rim - low).powi(2) / (rim + low)).fold(0.0, f64::max)
}
