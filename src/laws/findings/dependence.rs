//! Rows that are not independent, as description length takes them to be: copies, replicates, batches and drift.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::laws::fit::{Problem, Rows, Scored, ranks};
use crate::laws::formula::Sum;
use crate::laws::search::MOST_COMBINED;

/// Residuals that are more alike than this from one row to the next wander.
const WANDERING: f64 = 0.6;
/// More settings than this vouch for any formula that is short enough to be a law.
const MOST_SETTINGS: usize = 30;
/// In standard deviations of a statistic under pure noise.
const TELLING: f64 = 3.3;

fn distinct_values(rows: &Rows, column: usize) -> usize {
    FxHashSet::from_iter(rows.series[column].values.iter().map(|value| value.to_bits())).len()
}

/// Rows of which at least half are the same as others in a formula's columns.
#[derive(Clone, Copy)]
pub struct Repeats {
    /// How many of the rows differ.
    pub distinct: usize,
    /// How many times each measurement has been written down. A subject's weight and dose, copied to each of its visits,
    /// were measured once. It is 1 for coarse values such as ratings, which coincide by chance, and so in far more
    /// combinations than any one column has values.
    copies: f64,
}

impl Repeats {
    /// Whether any formula for this column can have them.
    pub fn are_possible(rows: &Rows, column: usize) -> bool {
        2 * distinct_values(rows, column) <= rows.count()
    }

    pub fn of(rows: &Rows, scored: &Scored) -> Option<Self> {
        let (columns, labels) = ([scored.formula.columns(), vec![scored.target]].concat(), scored.formula.labels());
        let cells = |row: usize| {
            let groups = labels.iter().map(|&label| rows.groupings[label].codes[row] as u64);
            Vec::from_iter(columns.iter().map(|&column| rows.series[column].values[row].to_bits()).chain(groups))
        };
        let distinct = FxHashSet::from_iter((0..rows.count()).map(cells)).len();
        (2 * distinct <= rows.count()).then(|| {
            let finest = columns.iter().map(|&column| distinct_values(rows, column)).max().unwrap_or(0);
            Self {
                distinct,
                copies: if 2 * distinct <= 3 * finest { rows.count() as f64 / distinct as f64 } else { 1.0 },
            }
        })
    }

    /// How many rows make one measurement. An exact formula holds on each of them, however they came about.
    pub fn copies(repeats: Option<Self>, scored: &Scored) -> f64 {
        repeats.filter(|_| !scored.residuals.is_exact).map_or(1.0, |own| own.copies)
    }
}

/// Whether a formula is one power of one column, with or without an offset.
pub fn is_plain_trend(formula: &Sum) -> bool {
    formula.mentions() == 1 && formula.sums().len() == 1
}

/// If the rows repeat a few settings, their number, and the bits by which a formula beats an unrelated level for each.
/// Replicates show that the levels differ, but only the settings can show that they lie on a curve.
pub fn evidence_of_settings(
    problem: Problem,
    scored: &Scored,
    unexplained: &Scored,
    has_target: bool,
) -> Option<(usize, f64)> {
    let (rows, columns) = (&problem.sample.rows, scored.formula.columns());
    if scored.residuals.is_exact || !scored.formula.labels().is_empty() {
        return None;
    }
    let are_few = |count: usize| count <= MOST_SETTINGS && 2 * count <= problem.count;
    // With no target, the column that was set may be the one that is explained.
    let is_turned = !has_target && columns.len() == 1 && are_few(distinct_values(rows, scored.target));
    let set = if is_turned { vec![scored.target] } else { columns };
    if !set.iter().all(|&column| are_few(distinct_values(rows, column))) {
        return None;
    }
    let fitter = problem.fitter(scored.residuals.noise, &[], problem.count);
    let fit = fitter.measured(&scored.formula);
    // For each setting: its rows, and the sums of their values, their residuals and the squares of those.
    let mut settings = BTreeMap::<Vec<u64>, [f64; 4]>::new();
    for row in (0..problem.count).filter(|&row| fit.weights[row] > 0.0) {
        let sums =
            settings.entry(set.iter().map(|&column| rows.series[column].values[row].to_bits()).collect()).or_default();
        let residual = fit.residuals[row] / fit.weights[row];
        sums.iter_mut()
            .zip([1.0, fitter.noise.goal[row], residual, residual * residual])
            .for_each(|(sum, own)| *sum += own);
    }
    let count = Some(settings.len()).filter(|&count| are_few(count))? as f64;
    let mean = |part: &dyn Fn(&[f64; 4]) -> f64| settings.values().map(part).sum::<f64>() / count;
    let level = mean(&|own| own[1] / own[0]);
    let spread = mean(&|own| (own[1] / own[0] - level).powi(2));
    let within = mean(&|own| own[3] - own[2] * own[2] / own[0]) * count / (fit.used as f64 - count).max(1.0);
    let blur = within.max(fitter.noise.floor.powi(2)) * mean(&|own| 1.0 / own[0]);
    let misfit = mean(&|own| (own[2] / own[0]).powi(2)).max(blur);
    // One power of a column has no freedom to pass through unrelated levels as closely as the replicates agree.
    if is_plain_trend(&scored.formula) && scored.formula.fitted_numbers() < settings.len() && misfit < 3.0 * blur {
        return None;
    }
    let length = |own: &Scored| own.bits - own.residuals.bits;
    Some((settings.len(), 0.5 * count * (spread / misfit).log2() - (length(scored) - length(unexplained))))
}

/// How many rows make one independent piece of evidence (Kish 1965). It is over 1 if a formula's residuals are alike from
/// one row of the table to the next, or among the rows that share a label or the value of some column.
pub fn design_effect(problem: Problem, scored: &Scored) -> f64 {
    let fit = problem.fitter(scored.residuals.noise, &scored.residuals.aside, problem.count).measured(&scored.formula);
    let (rows, order) = (&problem.sample.rows, in_table_order(problem, &fit.weights));
    let residuals = ranks(&Vec::from_iter(order.iter().map(|&row| fit.residuals[row])));
    let (count, total) = (order.len() as f64, residuals.iter().map(|own| own * own).sum::<f64>());

    let likeness = residuals.windows(2).map(|pair| pair[0] * pair[1]).sum::<f64>() / total;
    let serial = if likeness * count.sqrt() > TELLING { (1.0 + likeness) / (1.0 - likeness) } else { 1.0 };
    // Fisher's ratio of variances, whose cube root is nearly normal.
    let by_batches = |batch: &dyn Fn(usize) -> u64| {
        let mut sums = FxHashMap::<u64, (f64, f64)>::default();
        for (&row, residual) in order.iter().zip(&residuals) {
            let own = sums.entry(batch(row)).or_default();
            *own = (own.0 + residual, own.1 + 1.0);
        }
        let (between, batches) = (sums.values().map(|(sum, size)| sum * sum / size).sum::<f64>(), sums.len() as f64);
        let ratio = between / (batches - 1.0) / ((total - between) / (count - batches));
        let error = (2.0 / 9.0 * (1.0 / (batches - 1.0) + ratio.cbrt().powi(2) / (count - batches))).sqrt();
        if batches >= 4.0 && 2.0 * batches <= count && ratio.cbrt() - 1.0 > TELLING * error { ratio } else { 1.0 }
    };
    let columns = (0..rows.series.len()).filter(|&column| column != scored.target).take(3 * MOST_COMBINED);
    let by_columns = columns.map(|column| by_batches(&|row| rows.series[column].values[row].to_bits()));
    let by_labels = rows.groupings.iter().map(|own| by_batches(&|row| own.codes[row] as u64));
    by_columns.chain(by_labels).fold(serial, f64::max)
}

/// The rows that have weight, in the order of the table.
fn in_table_order(problem: Problem, weights: &[f64]) -> Vec<usize> {
    let mut order = Vec::from_iter((0..problem.count).filter(|&row| weights[row] > 0.0));
    order.sort_unstable_by_key(|&row| problem.sample.rows.origins[row]);
    order
}

/// Whether the columns merely drift together, as any two random walks do (Yule 1926): the residuals wander in the order
/// of the table, and the formula does not foretell the changes over a few rows.
pub fn only_drifts(problem: Problem, scored: &Scored) -> bool {
    let fitter = problem.fitter(scored.residuals.noise, &scored.residuals.aside, problem.count);
    let fit = fitter.measured(&scored.formula);
    let order = in_table_order(problem, &fit.weights);
    let residuals: Vec<f64> = order.iter().map(|&row| fit.residuals[row] / fit.weights[row]).collect();
    let values: Vec<f64> = order.iter().map(|&row| fitter.noise.goal[row]).collect();
    let changes = |own: &[f64], lag: usize| own.windows(lag + 1).map(|pair| (pair[lag] - pair[0]).powi(2)).sum::<f64>();
    let likeness = 1.0 - changes(&residuals, 1) / (2.0 * residuals.iter().map(|own| own * own).sum::<f64>());
    let lag = 1 + order.len() / 50;
    order.len() >= 20
        && !scored.residuals.is_exact
        && likeness > WANDERING
        && changes(&residuals, lag) > 0.4 * changes(&values, lag)
}
