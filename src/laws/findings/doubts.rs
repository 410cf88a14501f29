//! Tests that description length does not make. It takes the rows as independent, and their values as continuous.

use rustc_hash::FxHashSet;

use crate::laws::fit::{Problem, Rows, Scored, ranks};

/// The least evidence that the order of the values must give by itself, in bits.
const LEAST_ORDER_BITS: f64 = 7.0;
/// Residuals that are more alike than this from one row to the next wander.
const WANDERING: f64 = 0.6;

/// How many of the rows differ in these columns, if most are copies of others. A subject's weight and dose, copied to
/// each of its visits, were measured once.
pub fn originals(rows: &Rows, columns: &[usize]) -> Option<usize> {
    let cells = |row: usize| Vec::from_iter(columns.iter().map(|&column| rows.series[column].values[row].to_bits()));
    Some(FxHashSet::from_iter((0..rows.count()).map(cells)).len()).filter(|distinct| 3 * distinct < rows.count())
}

/// Whether the formula puts the rows in the right order, those set aside too. One that earns its bits from many equal
/// values, such as the zeros of sparse counts, does not.
pub fn orders_rows(problem: Problem, scored: &Scored) -> bool {
    let fit = problem.fitter(0, &[], problem.count).measured(&scored.formula);
    let used = || (0..problem.count).filter(|&row| fit.weights[row] > 0.0);
    let [predicted, recorded] =
        [fit.tape.values(), &problem.outcome.values].map(|own| ranks(&used().map(|row| own[row]).collect::<Vec<_>>()));
    let product = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    let correlation =
        product(&predicted, &recorded) / (product(&predicted, &predicted) * product(&recorded, &recorded)).sqrt();
    // Where one value fills much of the column, the order must pay for the formula too.
    let mut sorted = recorded.clone();
    sorted.sort_unstable_by(f64::total_cmp);
    let is_tied = sorted.chunk_by(|a, b| a == b).any(|run| 2 * run.len() > sorted.len());
    let least = LEAST_ORDER_BITS + if is_tied { scored.size } else { 0.0 };
    correlation > 0.0 && -0.5 * fit.used as f64 * (1.0 - correlation.powi(2)).max(1e-9).log2() > least
}

/// Whether the columns merely drift together, as any two random walks do (Yule 1926): the residuals wander in the order
/// of the table, and the formula does not foretell the changes over a few rows.
pub fn only_drifts(problem: Problem, scored: &Scored) -> bool {
    let fitter = problem.fitter(scored.residuals.noise, &scored.residuals.aside, problem.count);
    let fit = fitter.measured(&scored.formula);
    let mut order: Vec<usize> = (0..problem.count).filter(|&row| fit.weights[row] > 0.0).collect();
    order.sort_unstable_by_key(|&row| problem.sample.rows.origins[row]);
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
