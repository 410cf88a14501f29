//! Rows that are not independent, as description length takes them to be: copies, batches, and drift down the table.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::laws::fit::{Problem, Rows, Scored, ranks};
use crate::laws::search::MOST_COMBINED;

/// Residuals that are more alike than this from one row to the next wander.
const WANDERING: f64 = 0.6;
/// In standard deviations of a statistic under pure noise.
const TELLING: f64 = 3.3;

fn distinct_values(rows: &Rows, column: usize) -> usize {
    FxHashSet::from_iter(rows.series[column].values.iter().map(|value| value.to_bits())).len()
}

/// How many of the rows differ in a formula's columns, if at least half are copies of others. A subject's weight and
/// dose, copied to each of its visits, were measured once.
pub fn distinct_rows(rows: &Rows, scored: &Scored) -> Option<usize> {
    let are_few = |distinct: &usize| 2 * distinct <= rows.count();
    Some(distinct_values(rows, scored.target)).filter(are_few)?;
    let (columns, labels) = ([scored.formula.columns(), vec![scored.target]].concat(), scored.formula.labels());
    let cells = |row: usize| {
        let groups = labels.iter().map(|&label| rows.groupings[label].codes[row] as u64);
        Vec::from_iter(columns.iter().map(|&column| rows.series[column].values[row].to_bits()).chain(groups))
    };
    Some(FxHashSet::from_iter((0..rows.count()).map(cells)).len()).filter(are_few)
}

/// How many times each measurement in an inexact formula's columns has been written down. Coarse values, such as ratings,
/// also coincide by chance, but then in far more combinations than any one column has values.
pub fn copies(rows: &Rows, scored: &Scored) -> f64 {
    let are_copied = |&count: &usize| {
        let finest = scored.formula.columns().into_iter().chain([scored.target]).map(|own| distinct_values(rows, own));
        !scored.residuals.is_exact && 2 * count <= 3 * finest.max().unwrap_or(0)
    };
    distinct_rows(rows, scored).filter(are_copied).map_or(1.0, |count| rows.count() as f64 / count as f64)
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
