//! Which formulas are laws.

use super::fit::{EXACTNESS_BITS, Scored};
use super::search::{Search, Target};

/// By how many bits a law must beat "these columns are unrelated". The formula's own length has paid for the size of
/// the search already, so this is the margin for luck. `docs/laws-figures.md` has its calibration on tables of noise.
pub const LEAST_EVIDENCE: f64 = 10.0;
/// The most scatter that a law may have, as a share of its column's own spread, unless it has a target and leaves
/// only noise.
pub const MOST_SCATTER: f64 = 0.2;
/// The odds, in bits, against the errors lying in a column that seems to have been set and not measured.
const SETTING_BITS: f64 = 12.0;

/// Where either column might be the noisy one, rows count as no more than this in the choice of a form.
pub const MOST_SYMMETRIC_TRUST: f64 = 150.0;

/// The bits by which a formula beats chance, allowing for the choice of its column.
pub fn evidence(search: &Search, scored: &Scored) -> f64 {
    search.targets[&scored.target].gain(scored)
        - (search.targets.len() as f64).log2()
        - if scored.residuals.is_exact { EXACTNESS_BITS } else { 0.0 }
}

pub fn beats_chance(search: &Search, scored: &Scored) -> bool {
    evidence(search, scored) > LEAST_EVIDENCE && scored.formula.mentions() > 0
}

/// Whether a formula's scatter is small enough for a law. With a target, any is.
pub fn is_tight(search: &Search, scored: &Scored) -> bool {
    search.data.target.is_some() || search.targets[&scored.target].scatter(scored) < MOST_SCATTER
}

/// The column, and every column that these formulas explain by it, directly or not.
pub fn dependants<T: AsRef<Scored>>(formulas: &[T], column: usize) -> Vec<usize> {
    let (mut dependants, mut next) = (vec![column], 0);
    while let Some(&column) = dependants.get(next) {
        let users =
            formulas.iter().map(T::as_ref).filter(|own| own.formula.columns().contains(&column)).map(|own| own.target);
        dependants.extend(users.filter(|user| !dependants.contains(user)).collect::<Vec<_>>());
        next += 1;
    }
    dependants
}

/// The best formulas that beat chance and do not follow from each other. `best` gives a target's best formula among
/// those that have none of some columns.
///
/// Each formula explains a column of its own, and no column is explained in a circle. So none restates the others, and
/// together they are one description of the table.
pub fn independent<T: AsRef<Scored>>(search: &Search, mut best: impl FnMut(&Target, &[usize]) -> Option<T>) -> Vec<T> {
    // Among exact laws the bits saved say only how a column is spread, so the shortest goes first.
    let merit = |scored: &Scored| match scored.residuals.is_exact {
        true => 1e9 - scored.size,
        false => evidence(search, scored) - SETTING_BITS * f64::from(search.data.are_settings[scored.target]),
    };
    let counts_rows =
        |scored: &Scored| scored.formula.columns().iter().any(|&column| search.data.column(column).identifies);
    let mut waiting: Vec<T> = search.targets.values().filter_map(|target| best(target, &[])).collect();
    let mut chosen: Vec<T> = Vec::new();
    loop {
        waiting.retain(|candidate| beats_chance(search, candidate.as_ref()));
        waiting.sort_by(|a, b| merit(a.as_ref()).total_cmp(&merit(b.as_ref())));
        let Some(candidate) = waiting.pop() else { return chosen };
        let scored = candidate.as_ref();
        let dependants = dependants(&chosen, scored.target);
        if scored.formula.columns().iter().any(|column| dependants.contains(column)) {
            waiting.extend(best(&search.targets[&scored.target], &dependants));
        // A sorted table follows its row numbers, which is a law only if there is no other.
        } else if chosen.is_empty() || scored.residuals.is_exact || !counts_rows(scored) {
            chosen.push(candidate);
        }
    }
}
