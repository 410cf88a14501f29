//! Formulas that fit, and yet say nothing new. The law finder is asked far more here than a user would ask of it, and
//! about groups that were drawn from the same columns, so its answers get these further tests.

use std::collections::{BTreeMap, BTreeSet};

use super::curve::{Curve, Noise, Plainness};
use super::sample::{Sample, median};
use crate::laws::{LEAST_TREND_IMPROVEMENT, Law, SHORT};

/// A law with constants by group must leave no more than this share of the spread within its groups.
const MOST_LEFT_BY_LAW: f64 = 0.4;
/// The same for an approximation, within classes that it knows nothing of.
const MOST_LEFT_BY_TREND: f64 = 0.9;
/// Classes lie beside a law if a shift for each would cut its scatter by this factor.
const LEAST_PARTING: f64 = 1.3;
/// The same for a formula that crosses the gaps between a few clumps.
const MOST_LEFT_BY_STEPS: f64 = 0.7;
/// A gap of this many typical misses parts two clumps, each of which has some rows.
const GAP: f64 = 5.0;
const LEAST_CLUMP: usize = 4;
/// An approximation that leaves more of its column's spread is better told as a trend.
const MOST_TREND_SCATTER: f64 = 0.7;
/// The bits that an approximation needs for each column that it combines, if it has several.
const BITS_FOR_AN_INPUT: f64 = 25.0;

/// For each group, its rows' values with what the formula expects. Groups go by class and by the formula's own labels.
struct Grouped {
    noise: Noise,
    groups: Vec<Vec<[f64; 2]>>,
    /// The formula's typical miss.
    miss: f64,
}

impl Grouped {
    fn new(law: &Law, sample: &Sample, members: &[Vec<usize>]) -> Option<Self> {
        let curve = Curve::new(law, sample).filter(|_| law.ranges.len() > 1)?;
        let mut groups = BTreeMap::<(usize, Vec<u32>), Vec<[f64; 2]>>::new();
        for (class, rows) in members.iter().enumerate() {
            for row in thinned(rows, sample) {
                let labels = curve.columns().filter_map(|own| Some(sample.table.columns[own].labels()?.codes[row]));
                let pair = [sample.values(curve.outcome)[row], curve.predict(sample, class, row)];
                groups.entry((class, labels.collect())).or_default().push(pair);
            }
        }
        let own = Self { noise: curve.noise, groups: groups.into_values().collect(), miss: 0.0 };
        Some(Self { miss: median(own.groups.iter().flatten().map(|&pair| own.residual(pair).abs()))?, ..own })
    }

    fn residual(&self, [value, expected]: [f64; 2]) -> f64 {
        self.noise.miss(value, expected, 1.0, || true).0
    }

    /// The typical miss of the formula, over that of the rival which `misses` tries on each group.
    fn against(&self, misses: impl Fn(&[[f64; 2]]) -> Vec<f64>) -> Option<f64> {
        Some(self.miss / median(self.groups.iter().flat_map(|pairs| misses(pairs)).map(f64::abs))?)
    }

    /// The same against a constant for each group.
    fn against_levels(&self) -> Option<f64> {
        self.against(|pairs| {
            let level = median(pairs.iter().map(|pair| pair[0])).unwrap_or(f64::NAN);
            pairs.iter().map(|pair| self.residual([pair[0], level])).collect()
        })
    }

    /// The same against the formula, shifted to suit each group.
    fn against_shifts(&self) -> Option<f64> {
        self.against(|pairs| {
            let shift = median(pairs.iter().map(|&pair| self.residual(pair))).unwrap_or(f64::NAN);
            pairs.iter().map(|&pair| self.residual(pair) - shift).collect()
        })
    }
}

/// Whether a law owes its fit to the differences between groups, and says little of the rows within them.
pub fn rests_on_groups(law: &Law, sample: &Sample, members: &[Vec<usize>]) -> bool {
    let left = || Grouped::new(law, sample, members)?.against_levels();
    !law.formula_constants.is_empty() && left() > Some(MOST_LEFT_BY_LAW)
}

/// Whether a formula for all the rows only runs from one of these classes to the next. That it passes through more
/// of them than its form can be bent to is a finding in itself.
pub fn only_joins_classes(law: &Law, sample: &Sample, members: &[Vec<usize>]) -> bool {
    let left = || Grouped::new(law, sample, members)?.against_levels();
    Curve::new(law, sample).is_some_and(|curve| members.len() <= freedom(law, &curve))
        && left() > Some(MOST_LEFT_BY_TREND)
}

/// Whether the column that a law gives falls into a few clumps, and the law only tells which clump a row is in.
pub fn only_steps(law: &Law, sample: &Sample, rows: &[usize]) -> bool {
    let test = || {
        let curve = Curve::new(law, sample).filter(|_| !law.exact && law.formula_constants.is_empty())?;
        let values = sample.values(curve.outcome);
        let mut rows: Vec<usize> = thinned(rows, sample).filter(|&row| !values[row].is_nan()).collect();
        rows.sort_by(|&a, &b| values[a].total_cmp(&values[b]));
        let whole = Grouped::new(law, sample, std::slice::from_ref(&rows))?;
        let is_near = |a: &usize, b: &usize| whole.residual([values[*b], values[*a]]).abs() <= GAP * whole.miss;
        let clumps: Vec<Vec<usize>> = rows.chunk_by(is_near).map(<[usize]>::to_vec).collect();
        let count = clumps.iter().filter(|own| own.len() >= LEAST_CLUMP).count();
        let is_clumped = (2..=freedom(law, &curve)).contains(&count) && 4 * clumps.len() <= rows.len();
        Some(is_clumped && Grouped::new(law, sample, &clumps)?.against_levels()? > MOST_LEFT_BY_STEPS)
    };
    test() == Some(true)
}

/// Whether the law of some rows is too doubtful a thing to divide a table for: it is long, has a constant that the rows
/// do not fix, bends a count of batches to fit them, or runs through too few settings of its one input.
pub fn is_makeshift(law: &Law, sample: &Sample, rows: &[usize]) -> bool {
    let Some(curve) = Curve::new(law, sample).filter(|own| !law.exact && own.plainness() == Plainness::Other) else {
        return false;
    };
    let inputs: Vec<usize> = curve.columns().skip(1).filter(|own| sample.numeric.contains(own)).collect();
    let setting = |row: usize| Vec::from_iter(inputs.iter().map(|&own| sample.values(own)[row].to_bits()));
    curve.mentions() > 2 * inputs.len() + SHORT
        || law.fitted.iter().any(|own| own.standard_error > 10.0 * own.value.abs())
        || sample.codes().any(|code| inputs.contains(&code))
        || thinned(rows, sample).map(setting).collect::<BTreeSet<_>>().len() <= freedom(law, &curve) + 1
}

/// The number of points that a formula of this form could be made to pass through.
fn freedom(law: &Law, curve: &Curve) -> usize {
    law.fitted.len().max(curve.mentions()).max(2)
}

/// No more of some rows than the sample has.
fn thinned(rows: &[usize], sample: &Sample) -> impl Iterator<Item = usize> {
    rows.iter().copied().step_by(rows.len().div_ceil(sample.rows.len()).max(1))
}

/// Whether some of these classes lie to one side of a law, and do not just follow each other along it.
pub fn parts_classes(law: &Law, sample: &Sample, members: &[Vec<usize>]) -> bool {
    Grouped::new(law, sample, members).and_then(|own| own.against_shifts()) > Some(LEAST_PARTING)
}

/// Whether the law finder chose a short law over a long one that is closer, as it does where all the columns grow together.
pub fn is_abridged(law: &Law) -> bool {
    let is_short = law.by_size.iter().any(|own| own.bits_behind == 0.0 && own.size <= SHORT);
    !law.exact && is_short && law.by_size.iter().any(|own| own.bits_behind < 0.0 && own.size > SHORT)
}

/// Whether an approximation says little, or has more parts than its rows can vouch for.
pub fn is_contrived(trend: &Law, sample: &Sample) -> bool {
    let inputs = trend.ranges.len().saturating_sub(1);
    // There is one sum of some columns, where there are many products of their powers.
    let is_linear = Curve::new(trend, sample).is_some_and(|own| own.is_linear());
    let has_idle_parts = trend.by_size.iter().find(|own| own.bits_behind == 0.0).is_some_and(|own| {
        trend.by_size.iter().any(|other| other.size < own.size && other.scatter < LEAST_TREND_IMPROVEMENT * own.scatter)
    });
    (inputs > 0 && (has_idle_parts || trend.scatter.share > MOST_TREND_SCATTER))
        || (inputs > 1 && !is_linear && trend.evidence < BITS_FOR_AN_INPUT * inputs as f64)
}
