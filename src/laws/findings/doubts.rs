//! Formulas that shorten the description of the rows, and yet are no laws.

use std::collections::BTreeMap;

use crate::laws::fit::{Grouping, Problem, Sample, Scored, ranks};
use crate::laws::formula::{Base, Factor, Function};

/// The least evidence that the order of the values must give by itself, in bits.
const LEAST_ORDER_BITS: f64 = 7.0;
/// A law with constants by group must leave no more than this share of the spread within its groups.
const MOST_LEFT_WITHIN_GROUPS: f64 = 0.4;
/// Inside a function, a power this high does little but switch it on.
const STEEP: f64 = 6.0;
/// The same for a power that stands anywhere.
const SHEER: f64 = 30.0;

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

/// Whether a formula owes its fit to the differences between groups, and its columns say little of the rows within them.
pub fn rests_on_groups(problem: Problem, scored: &Scored) -> bool {
    let (labels, rows) = (scored.formula.labels(), &problem.sample.rows);
    if labels.is_empty() || scored.formula.columns().is_empty() || scored.residuals.is_exact {
        return false;
    }
    let fitter = problem.fitter(scored.residuals.noise, &scored.residuals.aside, problem.count);
    let fit = fitter.measured(&scored.formula);
    let mut groups = BTreeMap::<Vec<usize>, Vec<f64>>::new();
    for row in (0..problem.count).filter(|&row| fit.weights[row] > 0.0) {
        let group = labels.iter().map(|&label| rows.groupings[label].codes[row]).collect();
        groups.entry(group).or_default().push(fitter.noise.goal[row]);
    }
    let squares = |values: &Vec<f64>| {
        let mean = values.iter().sum::<f64>() / values.len() as f64;
        values.iter().map(|value| (value - mean).powi(2)).sum::<f64>()
    };
    let within = groups.values().map(squares).sum::<f64>() / (fit.used - groups.len()) as f64;
    scored.residuals.deviation > MOST_LEFT_WITHIN_GROUPS * within.sqrt()
}

/// How many rows a formula sets aside whose whole group it sets aside. Such a group may only lack a constant of its own.
pub fn rows_of_groups_aside(sample: &Sample, scored: &Scored) -> usize {
    let aside = &scored.residuals.aside;
    let count = |own: &Grouping| {
        let mut kept = own.codes[..sample.seen].iter().fold(vec![0_usize; own.groups], |mut sizes, &group| {
            sizes[group] += 1;
            sizes
        });
        let groups = || aside.iter().filter(|&&row| row < sample.seen).map(|&row| own.codes[row]);
        groups().for_each(|group| kept[group] -= 1);
        groups().filter(|&group| kept[group] == 0).count()
    };
    sample.rows.groupings.iter().filter(|_| aside.len() > 1).map(count).max().unwrap_or(0)
}

/// Whether some part switches on or off, as `exp(-c/x⁷)`, `x⁴⁰` and `cos(x)/|cos(x)|` do. That is how one formula imitates a kink
/// or a jump between two laws. The exponential of a lone rising power is Weibull's curve, and the sign of `x − c` is a
/// step. They are no imitations.
pub fn has_switch(scored: &Scored) -> bool {
    let formula = &scored.formula;
    let switches = |own: &Factor| {
        let Base::Call(function, inner) = &own.base else { return false };
        inner.all_terms().any(|(.., term)| match term.factors[..] {
            [Factor { base: Base::Column(column), exponent, .. }] if exponent.value.abs() >= STEEP => {
                exponent.value < 0.0 || *function != Function::Exp || formula.mentions_of(column) > 1
            }
            _ => false,
        })
    };
    let jumps = |own: &Factor| {
        let size = own.exponent.value.abs();
        (own.odd && own.needs_abs() && size < 1.0 && !own.is_step())
            || (size > SHEER && matches!(own.base, Base::Column(_)))
    };
    !scored.residuals.is_exact && formula.all_factors().any(|own| switches(own) || jumps(own))
}
