//! Which formulas are laws.

use super::fit::{EXACTNESS_BITS, Scored};
use super::search::Search;

/// By how many bits a law must beat "these columns are unrelated". The formula's own length has paid for the size of
/// the search already, so this is the margin for luck. `docs/figures.md` has its calibration on tables of noise.
const LEAST_EVIDENCE: f64 = 10.0;
/// With no target, the most scatter that a law may have, as a share of its column's own spread.
pub const MOST_SCATTER: f64 = 0.2;

/// The bits by which a formula beats chance, allowing for the choice of its column.
pub fn evidence(search: &Search, scored: &Scored) -> f64 {
    search.targets[&scored.target].gain(scored) - (search.targets.len() as f64).log2() - if scored.residuals.is_exact { EXACTNESS_BITS } else { 0.0 }
}

pub fn beats_chance(search: &Search, scored: &Scored) -> bool {
    evidence(search, scored) > LEAST_EVIDENCE && scored.formula.mentions() > 0
}

/// The best of `candidates` that beat chance and do not follow from each other. With `only_tight`, and no target, they
/// must have little scatter too.
///
/// Each law explains a column of its own, and no column is explained in a circle. So no law restates the others, and
/// together they are one description of the table.
pub fn independent_laws<'a>(search: &Search, candidates: impl Iterator<Item = &'a Scored>, only_tight: bool) -> Vec<&'a Scored> {
    let is_tight = |scored: &Scored| search.data.target.is_some() || search.targets[&scored.target].scatter(scored) < MOST_SCATTER;
    let mut candidates: Vec<&Scored> = candidates.filter(|scored| beats_chance(search, scored) && (!only_tight || is_tight(scored))).collect();
    // Among exact laws the bits saved say only how a column is spread, so the shortest goes first.
    let merit = |scored: &Scored| if scored.residuals.is_exact { 1e9 - scored.size } else { evidence(search, scored) };
    let counts_rows = |scored: &Scored| scored.formula.columns().iter().any(|&column| search.data.column(column).identifies);
    candidates.sort_by(|a, b| merit(b).total_cmp(&merit(a)));

    let mut laws: Vec<&Scored> = Vec::new();
    for candidate in candidates {
        let (mut sources, mut next) = (candidate.formula.columns(), 0);
        while let Some(&column) = sources.get(next) {
            let further = laws.iter().filter(|law| law.target == column).flat_map(|law| law.formula.columns());
            sources.extend(further.filter(|column| !sources.contains(column)).collect::<Vec<_>>());
            next += 1;
        }
        // A sorted table follows its row numbers, which is a law only if there is no other.
        let is_idle_count = counts_rows(candidate) && !laws.is_empty() && !candidate.residuals.is_exact;
        if !sources.contains(&candidate.target) && laws.iter().all(|law| law.target != candidate.target) && !is_idle_count {
            laws.push(candidate);
        }
    }
    laws
}
