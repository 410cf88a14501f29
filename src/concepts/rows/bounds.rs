//! Bounds on a column by another, or by a sum or a product of two, after Fajtlowicz's Graffiti (1988).

use super::domain::{Domain, Quantity};
use super::{Claim, Held};
use crate::concepts::criteria::is_subsumed;
use crate::laws::fit::quantiles;

/// A row is near a bound if its slack is within this share of a typical row's.
const NEAR: f64 = 0.15;
const LEAST_NEAR_ROWS: usize = 4;

/// A column, 1 for an upper bound or -1 for a lower one, and the bound.
type Bound = (usize, f64, Quantity);

/// How far a row is from breaking the claim that `low` is at most `high`. NaN if it has a gap.
fn slack(domain: &Domain<'_>, [low, high]: [Quantity; 2], row: usize) -> f64 {
    let (low, high) = (low.at(domain, row), high.at(domain, row));
    // A sum or a product may miss the value that it equals by a rounding error.
    if (high - low).abs() <= 1e-12 * low.abs() { 0.0 } else { high - low }
}

fn sides((column, sign, side): Bound) -> [Quantity; 2] {
    if sign > 0.0 { [Quantity::Column(column), side] } else { [side, Quantity::Column(column)] }
}

/// The bound, if none of these rows breaks it.
pub fn held(domain: &Domain<'_>, bound: Bound, rows: impl Iterator<Item = usize>, bits: f64) -> Option<Held> {
    let mut known = rows.map(|row| slack(domain, sides(bound), row)).filter(|slack| !slack.is_nan());
    let rows = known.try_fold(0, |count, slack| (slack >= 0.0).then_some(count + 1))?;
    let (column, sign, side) = bound;
    let relation = if sign > 0.0 { "≤" } else { "≥" };
    let statement = format!("{} {relation} {}", Quantity::Column(column).text(domain), side.text(domain));
    Some(Held { claim: Claim::Bound { column, sign, side }, statement, rows, bits })
}

/// The bounds that `side` puts on the columns. At least the share `tight` of the rows must lie near each.
pub fn noticed(domain: &Domain<'_>, side: Quantity, tight: f64) -> Vec<Held> {
    let rows = || domain.sample.iter().copied();
    let precedes = |low, high| !rows().any(|row| slack(domain, [low, high], row) < 0.0);
    let notice = |bound: Bound| {
        let (column, [low, high]) = (bound.0, sides(bound));
        let columns = [column, side.columns()[0], side.columns()[1]];
        let is_known = || domain.laws.iter().any(|law| columns.iter().all(|own| law.contains(own)));
        // A column that is the same as one of the sides does not lie between them.
        let rivals = domain.columns().filter(|&own| !precedes(own, low) && !precedes(high, own));
        let is_news = precedes(low, high)
            && side.compares_with(domain, column)
            && !precedes(high, low)
            && !is_known()
            && is_tight(domain, bound, tight)
            && !is_subsumed([low, high], rivals, precedes);
        is_news.then(|| held(domain, bound, rows(), bits(domain, bound)))?
    };
    // That a column is at least another is noticed from the other's side.
    let signs: &[f64] = if matches!(side, Quantity::Column(_)) { &[1.0] } else { &[1.0, -1.0] };
    let bounds = domain.numeric.iter().flat_map(|&column| signs.iter().map(move |&sign| (column, sign, side)));
    bounds.filter_map(notice).collect()
}

/// Whether the rows press against a bound. A cloud of rows whose thin tail happens to end there does not.
fn is_tight(domain: &Domain<'_>, bound: Bound, share: f64) -> bool {
    let slacks = domain.sample.iter().map(|&row| (row, slack(domain, sides(bound), row)));
    let slacks: Vec<(usize, f64)> = slacks.filter(|own| !own.1.is_nan()).collect();
    let [typical] = quantiles(slacks.iter().map(|own| own.1), [0.5]);
    // A product that is near zero leaves little slack, however loose a bound it is.
    let is_filled = |row: usize, slack: f64| {
        !matches!(bound.2, Quantity::Product(..)) || slack < NEAR * bound.2.at(domain, row).abs()
    };
    let near = slacks.iter().filter(|&&(row, slack)| slack <= NEAR * typical && is_filled(row, slack)).count();
    near >= LEAST_NEAR_ROWS && near as f64 >= share * slacks.len() as f64
}

/// The bits against the bound holding with a column of its side shuffled. If it would hold nearly as well with either,
/// it is not about that column.
fn bits(domain: &Domain<'_>, bound: Bound) -> f64 {
    let (column, sign, side) = bound;
    let known = || domain.sample.iter().copied().filter(|&row| !slack(domain, sides(bound), row).is_nan());
    let [first, second] = side.columns();
    let is_positive = known().all(|row| domain.values(first)[row].min(domain.values(second)[row]) > 0.0);
    let shuffling = |[part, other]: [usize; 2]| {
        let pair = |row: usize| {
            let [left, part, other] = [column, part, other].map(|own| domain.values(own)[row]);
            match side {
                Quantity::Sum(..) => [left - other, part],
                Quantity::Product(..) if is_positive => [left / other, part],
                _ => [left, side.at(domain, row)],
            }
        };
        order_bits(known().map(|row| pair(row).map(|own| sign * own)).collect())
    };
    shuffling([first, second]).min(shuffling([second, first]))
}

/// The bits against a random pairing of these values keeping their order in every pair, counted exactly.
fn order_bits(pairs: Vec<[f64; 2]>) -> f64 {
    let [lows, highs] = [0, 1].map(|side| {
        let mut values: Vec<f64> = pairs.iter().map(|pair| pair[side]).collect();
        values.sort_unstable_by(f64::total_cmp);
        values
    });
    let choices = |(used, &high): (usize, &f64)| {
        let fitting = lows.partition_point(|&low| low <= high + 1e-9 * high.abs()).saturating_sub(used).max(1);
        ((lows.len() - used) as f64 / fitting as f64).log2()
    };
    highs.iter().enumerate().map(choices).sum()
}
