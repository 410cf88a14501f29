//! Waves that evenly spaced rows cannot vouch for (Nyquist 1928).
//!
//! Seen at only a few points of its cycle, a wave fits any pattern that repeats, such as two kinds of row that take
//! turns. Past half a cycle a step, it is one of many waves that pass through the same points.

use std::f64::consts::{PI, TAU};

use crate::laws::fit::{Rows, Tape};
use crate::laws::formula::{Base, Factor, Function, Sum};

/// The longest cycle whose shape is compared with the wave's.
const LONGEST_CYCLE: usize = 12;
/// The span of phases over which a wave is seen to repeat.
const REPEATING: f64 = 1.5 * TAU;

/// One wave of a formula.
struct Wave {
    /// At each row. It is doubled for a wave that repeats every half turn, such as a tangent or a squared sine.
    phases: Vec<f64>,
    /// The phases that occur, in order.
    distinct: Vec<f64>,
    has_fitted_frequency: bool,
}

/// Those that the rows follow for more than `least_span`.
fn waves(formula: &Sum, rows: &Rows, least_span: f64) -> impl Iterator<Item = Wave> {
    let wave = move |factor: &Factor| {
        let Base::Call(function @ (Function::Sin | Function::Cos | Function::Tan), inner) = &factor.base else {
            return None;
        };
        let is_even = factor.exponent.whole().map_or(!factor.odd, |whole| whole % 2 == 0) || factor.needs_abs();
        let turns = if is_even || *function == Function::Tan { 2.0 } else { 1.0 };
        let phases = Vec::from_iter(Tape::evaluate(inner, rows, rows.count()).into_iter().map(|phase| turns * phase));
        let mut distinct = Vec::from_iter(phases.iter().copied().filter(|phase| phase.is_finite()));
        distinct.sort_unstable_by(f64::total_cmp);
        distinct.dedup_by(|a, b| *a - *b < 1e-6);
        let has_fitted_frequency = inner.terms.iter().any(|term| term.coefficient.free && !term.factors.is_empty());
        let span = distinct.last()? - distinct[0];
        (span > least_span).then_some(Wave { phases, distinct, has_fitted_frequency })
    };
    formula.all_factors().filter_map(wave)
}

impl Wave {
    /// Whether the phases bunch at multiples of `step`, by Rayleigh's test.
    fn keeps_to(&self, step: f64) -> bool {
        let count = self.distinct.len() as f64;
        let mean = |part: fn(f64) -> f64| self.distinct.iter().map(|at| part(TAU * at / step)).sum::<f64>() / count;
        let length = mean(f64::sin).hypot(mean(f64::cos));
        length > 0.8 && count * length * length > 5.0
    }

    /// The number of points of its cycle at which the rows see it, if that is small.
    fn cycle(&self) -> Option<usize> {
        (1..=LONGEST_CYCLE).find(|&points| self.keeps_to(TAU / points as f64))
    }

    /// Whether the `recorded` values, in order of phase, repeat every `longest` steps or fewer, but for a smooth trend,
    /// and that leaves less than `share` of the variance that the `fitted` values leave.
    fn has_cycle_behind(&self, recorded: &[f64], fitted: &[f64], longest: usize, share: f64) -> bool {
        let phases = &self.phases;
        let mut rows =
            Vec::from_iter((0..phases.len()).filter(|&row| (phases[row] + recorded[row] + fitted[row]).is_finite()));
        rows.sort_by(|&a, &b| phases[a].total_cmp(&phases[b]));
        rows.dedup_by(|a, b| phases[*a] - phases[*b] < 1e-6);
        let left = rows.iter().map(|&row| (recorded[row] - fitted[row]).powi(2)).sum::<f64>() / rows.len() as f64;
        // The variance that is left when each row is foretold by those `lag` steps before and after it.
        let left_by = |lag: usize| {
            let bend = |run: &[usize]| recorded[run[0]] - 2.0 * recorded[run[lag]] + recorded[run[2 * lag]];
            rows.windows(2 * lag + 1).map(|run| bend(run).powi(2)).sum::<f64>() / (6 * (rows.len() - 2 * lag)) as f64
        };
        let repeats = |lag| left_by(lag) < (share * (left + 1e-4 * left_by(1))).min(0.1 * left_by(1));
        (2..=longest.min(rows.len() / 4)).any(repeats)
    }

    fn outruns_the_rows(&self) -> bool {
        let step = self.distinct.windows(2).map(|pair| pair[1] - pair[0]).fold(f64::INFINITY, f64::min);
        self.has_fitted_frequency && step > 0.9 * PI && self.keeps_to(step)
    }
}

/// The longest cycle that the formula could fit whatever its shape. Each wave brings a height, a phase and a frequency,
/// and one that is bent by a function or a power brings more.
fn longest_blind_cycle(formula: &Sum) -> usize {
    let is_wave = |own: &&Factor| matches!(own.base, Base::Call(function, _) if function.is_wave());
    let holds_wave = |own: &Factor| own.base.inner().is_some_and(|inner| inner.all_factors().any(|own| is_wave(&own)));
    let is_raised = |own: &Factor| own.needs_abs() || !(own.exponent.is(1.0) || own.exponent.is(2.0));
    let bends = |own: &Factor| {
        holds_wave(own) && (is_raised(own) || matches!(own.base, Base::Call(..))) || is_wave(&own) && is_raised(own)
    };
    let count = formula.all_factors().filter(is_wave).count();
    if formula.all_factors().any(bends) { LONGEST_CYCLE } else { LONGEST_CYCLE.min(1 + 3 * count) }
}

/// Whether the formula for the `recorded` values has a wave that the rows are too few in each cycle to show.
pub fn is_aliased(formula: &Sum, rows: &Rows, recorded: &[f64]) -> bool {
    let longest = longest_blind_cycle(formula);
    waves(formula, rows, REPEATING).any(|wave| {
        wave.outruns_the_rows()
            || wave.cycle().is_some_and(|points| points <= longest)
            // The functions around a wave can make a short cycle out of a slower or an uneven one.
            || wave.has_cycle_behind(recorded, &Tape::evaluate(formula, rows, rows.count()), longest, 3.0)
    })
}

/// Whether a wave stands in for a cycle of another shape, such as a week's: most of what it leaves depends on the row's
/// place in the cycle.
pub fn misses_its_cycle(formula: &Sum, rows: &Rows, recorded: &[f64]) -> bool {
    let fitted = || Tape::evaluate(formula, rows, rows.count());
    waves(formula, rows, REPEATING).any(|wave| wave.has_cycle_behind(recorded, &fitted(), LONGEST_CYCLE, 0.2))
}

/// Whether a wave only hands an offset to each of a few batches: it is seen at a few phases, far apart, that are no even
/// division of its cycle, and each has several rows that the formula's other columns tell apart.
pub fn hops_between_batches(formula: &Sum, rows: &Rows) -> bool {
    let hops = |wave: Wave| {
        let count = wave.distinct.len();
        let step = (wave.distinct[count - 1] - wave.distinct[0]) / (count - 1) as f64;
        let divides = |points: usize| (step * points as f64 / TAU - 1.0).abs() < 0.02;
        count <= LONGEST_CYCLE && 3 * count <= rows.count() && step > TAU / 8.0 && !(3..=8).any(divides)
    };
    formula.columns().len() > 1 && waves(formula, rows, PI).any(hops)
}
