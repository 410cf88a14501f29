//! The one formula to report for a column.

use crate::frames::{FrameId, Frames};
use crate::laws::fit::{Meter, Scored};
use crate::laws::search::{FormulaFrame, Search, Target};
use crate::laws::verdict::beats_chance;

/// Formulas within this many bits of the best are scored again with the rows that were held back.
const CLOSE_BITS: f64 = 14.0;
const MOST_FINALISTS: usize = 12;
/// Below this share of a column's spread, a closer fit may be a closer fit to the instrument.
const FINE_SCATTER: f64 = 3e-3;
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

impl AsRef<Scored> for Choice<'_> {
    fn as_ref(&self) -> &Scored {
        self.searched
    }
}

impl<'a> Choice<'a> {
    /// The formula, scored on the whole sample and taken to have no fault.
    pub fn settled(search: &Search, frame: FrameId, searched: &'a Scored, meter: &Meter) -> Option<Self> {
        let problem =
            search.data.problem(&search.targets[&searched.target].outcome, search.data.sample.rows.count(), meter);
        let scored = problem.assess(searched.formula.clone(), searched.residuals.noise, &searched.residuals.aside)?;
        Some(Self { frame, searched, scored, is_patterned: false, is_patchwork: false })
    }
}

/// The formulas of a target that could be reported, in order of size.
pub fn reportable<'a>(search: &Search, target: &Target, frames: &'a Frames) -> Vec<(FrameId, &'a Scored)> {
    let scored = target.formulas().filter_map(|id| Some((id, &frames[id].get::<FormulaFrame>()?.scored)));
    scored.filter(|(_, own)| own.is_proper && search.data.grammar.allows(&own.formula)).collect()
}

/// Chooses among the formulas that beat chance and have none of the columns `barred`.
pub fn choose<'a>(
    search: &Search,
    target: &Target,
    frames: &'a Frames,
    barred: &[usize],
    is_hurried: bool,
    meter: &Meter,
) -> Option<Choice<'a>> {
    let (data, bench) = (search.data, search.bench(target, meter));
    let mut formulas = reportable(search, target, frames);
    formulas.retain(|(_, own)| {
        beats_chance(search, own) && own.formula.columns().iter().all(|column| !barred.contains(column))
    });
    let best = formulas.iter().map(|own| own.1).min_by(|a, b| a.bits.total_cmp(&b.bits))?;
    let searched_size = |scored: &Scored| data.prices.searched_size(&scored.formula);
    let is_overgrown = |scored: &Scored| !scored.residuals.is_exact && searched_size(scored) > 2.0 * PLAIN_BITS;

    // Residuals that are systematic can always be patched a little further. They are far fewer pieces of evidence than
    // there are rows, so the choice falls on the formula after which patching gains little.
    let is_systematic = !best.residuals.is_exact && (is_overgrown(best) || bench.pattern(best) > 0.0);
    let trust =
        if is_systematic { (data.sample.seen as f64).sqrt().max(LEAST_TRUST) / data.sample.seen as f64 } else { 1.0 }
            .min(1.0);
    // Real measurements have small systematic errors, which a short table cannot tell from a further term of the law.
    let rows = data.sample.seen as f64;
    let doubted_rows = rows - (rows * rows / (rows + 60.0)).max(3.0).min(rows);
    let surcharge = |scored: &Scored| {
        let saved_per_row = (target.unexplained.residuals.bits - scored.residuals.bits) / rows;
        let finesse = if best.residuals.is_exact { 0.0 } else { (saved_per_row + FINE_SCATTER.log2()).max(0.0) };
        (1.0 - trust) * scored.size + trust * doubted_rows * finesse
    };
    let length = |scored: &Scored| trust * scored.bits + surcharge(scored);
    formulas.sort_by(|a, b| length(a.1).total_cmp(&length(b.1)));
    let least = length(formulas[0].1);
    let finalists = formulas
        .iter()
        .take(if is_hurried { 1 } else { MOST_FINALISTS })
        .take_while(|own| length(own.1) < least + CLOSE_BITS);

    let finalists = finalists.filter_map(|&(frame, searched)| Choice::settled(search, frame, searched, meter));
    let final_length = |choice: &Choice| trust * choice.scored.bits + surcharge(choice.searched);
    let choice = finalists.min_by(|a, b| final_length(a).total_cmp(&final_length(b)))?;
    let searched = choice.searched;
    let is_patterned = bench.pattern(searched) > 0.0;
    // Where patching gets far closer, the rows are precise enough to show that this is not their form.
    let is_outdone = is_systematic && target.scatter(best) < 0.01 * target.scatter(searched);
    let is_patchwork = is_overgrown(searched) || (is_patterned && (is_outdone || searched_size(searched) > PLAIN_BITS));
    Some(Choice { is_patterned, is_patchwork, ..choice })
}
