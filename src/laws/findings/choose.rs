//! The one formula to report for a column.

use crate::frames::{FrameId, Frames};
use crate::laws::fit::{Meter, Scored};
use crate::laws::search::{FormulaFrame, Search, Target};

/// Formulas within this many bits of the best are scored again with the rows that were held back.
const CLOSE_BITS: f64 = 14.0;
const MOST_FINALISTS: usize = 12;
/// However alike their residuals, rows count as no fewer than this.
const LEAST_TRUST: f64 = 8.0;
/// A formula with a pattern left is a law only up to this searched size, and no inexact one is past twice this.
const PLAIN_BITS: f64 = 45.0;

/// A formula, and how it stands.
pub struct Choice<'a> {
    pub frame: FrameId,
    /// As the search scored it.
    pub searched: &'a Scored,
    /// Scored on all the rows of the sample.
    pub scored: Scored,
    pub is_patterned: bool,
    /// Whether it owes its fit to corrections, and not to having the right form.
    pub is_patchwork: bool,
}

/// The formulas of a target that could be reported, in order of size.
pub fn reportable<'a>(search: &Search, target: &Target, frames: &'a Frames) -> Vec<(FrameId, &'a Scored)> {
    let scored = target.formulas().filter_map(|id| Some((id, &frames[id].get::<FormulaFrame>()?.scored)));
    scored.filter(|(_, own)| own.is_proper && search.data.grammar.allows(&own.formula)).collect()
}

pub fn choose<'a>(search: &Search, target: &Target, frames: &'a Frames, is_hurried: bool, meter: &Meter) -> Option<Choice<'a>> {
    let (data, bench) = (search.data, search.bench(target, meter));
    let mut formulas = reportable(search, target, frames);
    let best = formulas.iter().map(|own| own.1).min_by(|a, b| a.bits.total_cmp(&b.bits))?;
    let searched_size = |scored: &Scored| data.prices.searched_size(&scored.formula);
    let is_overgrown = |scored: &Scored| !scored.residuals.is_exact && searched_size(scored) > 2.0 * PLAIN_BITS;

    // Residuals that are systematic can always be patched a little further. They are far fewer pieces of evidence than
    // there are rows, so the choice falls on the formula after which patching gains little.
    let is_systematic = !best.residuals.is_exact && (is_overgrown(best) || bench.pattern(best) > 0.0);
    let trust = if is_systematic { (data.sample.seen as f64).sqrt().max(LEAST_TRUST) / data.sample.seen as f64 } else { 1.0 }.min(1.0);
    let length = |scored: &Scored| trust * scored.bits + (1.0 - trust) * scored.size;
    formulas.sort_by(|a, b| length(a.1).total_cmp(&length(b.1)));
    let least = length(formulas[0].1);
    let finalists = formulas.iter().take(if is_hurried { 1 } else { MOST_FINALISTS }).take_while(|own| length(own.1) < least + CLOSE_BITS);

    let problem = data.problem(&target.outcome, data.sample.rows.count(), meter);
    let rescored = |&(frame, searched): &(FrameId, &'a Scored)| {
        let scored = problem.assess(searched.formula.clone(), searched.residuals.noise, &searched.residuals.aside)?;
        Some((frame, searched, scored))
    };
    let (frame, searched, scored) = finalists.filter_map(rescored).min_by(|a, b| length(&a.2).total_cmp(&length(&b.2)))?;
    let is_patterned = bench.pattern(searched) > 0.0;
    // Where patching gets far closer, the rows are precise enough to show that this is not their form.
    let is_outdone = is_systematic && target.scatter(best) < 0.01 * target.scatter(searched);
    let is_patchwork = is_overgrown(searched) || (is_patterned && (is_outdone || searched_size(searched) > PLAIN_BITS));
    Some(Choice { frame, searched, scored, is_patterned, is_patchwork })
}
