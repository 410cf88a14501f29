//! The one formula to report for a column.

use std::collections::BTreeMap;

use super::aliases::{hops_between_batches, is_aliased, misses_its_cycle};
use super::dependence::{Repeats, design_effect, evidence_of_settings, is_plain_trend, only_drifts};
use super::doubts::{has_switch, orders_rows, rests_on_groups, rows_of_groups_aside};
use super::padding::{scatter_ratio, unpadded_size};
use super::polynomial::as_polynomial;
use crate::frames::{FrameId, Frames};
use crate::laws::fit::{Meter, Scored};
use crate::laws::formula::Sum;
use crate::laws::search::{FormulaFrame, Search, Target};
use crate::laws::verdict::{LEAST_EVIDENCE, MOST_SCATTER, MOST_SYMMETRIC_TRUST, beats_chance, evidence};

/// Formulas within this many bits of the best are scored again with the rows that were held back.
const CLOSE_BITS: f64 = 14.0;
const MOST_FINALISTS: usize = 12;
/// Below this share of a column's spread, a closer fit may be a closer fit to the instrument.
pub const FINE_SCATTER: f64 = 3e-3;
const LEAST_TRUST: f64 = 8.0;
/// A formula that scatters this many times less is closer, however the rows depend on each other.
const CLEARLY_CLOSER: f64 = 1.5;
/// A formula with a pattern left is a law only up to this searched size, and no inexact one is past twice this.
const PLAIN_BITS: f64 = 45.0;
/// About what it costs to set a row aside. Where a whole group is, that is no fine point, and counts in full.
const STRAY_BITS: f64 = 12.0;
/// What counts against a formula that has a switch in it.
const SWITCH_BITS: f64 = 8.0;
/// The search makes a fitted exponent dear, so that exponents settle. In an empirical sum they are more common than that.
const POWER_IN_SUM_BITS: f64 = 2.5;

/// A formula, and how it stands.
#[derive(Clone)]
pub struct Choice<'a> {
    pub frame: FrameId,
    /// As the search scored it.
    pub searched: &'a Scored,
    /// Scored on all the rows of the sample.
    pub scored: Scored,
    pub is_patterned: bool,
    /// Whether it owes its fit to corrections, drift or a cycle, and not to having the right form.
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
        let formula = as_polynomial(searched).unwrap_or_else(|| searched.formula.clone());
        let scored = problem.assess(formula, searched.residuals.noise, &searched.residuals.aside)?;
        Some(Self { frame, searched, scored, is_patterned: false, is_patchwork: false })
    }
}

/// The formulas of a target that could be reported, in order of size.
pub fn reportable<'a>(search: &Search, target: &Target, frames: &'a Frames) -> Vec<(FrameId, &'a Scored)> {
    let scored = target.formulas().filter_map(|id| Some((id, &frames[id].get::<FormulaFrame>()?.scored)));
    let (grammar, rows) = (&search.data.grammar, &search.data.sample.rows);
    scored
        .filter(|(_, own)| {
            own.is_proper
                && grammar.allows(&own.formula)
                && !is_aliased(&own.formula, rows, &target.outcome.values)
                && (own.residuals.is_exact || !hops_between_batches(&own.formula, rows))
        })
        .collect()
}

/// Whether the target's best formula beats chance, and cannot be reported because of its wave.
pub fn is_led_by_an_alias(search: &Search, target: &Target, frames: &Frames) -> bool {
    let scored = target.formulas().filter_map(|id| Some(&frames[id].get::<FormulaFrame>()?.scored));
    let best = scored.min_by(|a, b| a.bits.total_cmp(&b.bits));
    best.is_some_and(|best| {
        beats_chance(search, best) && is_aliased(&best.formula, &search.data.sample.rows, &target.outcome.values)
    })
}

/// The bits by which a formula beats chance, with copies of a row counted once.
pub fn own_evidence(search: &Search, scored: &Scored, repeats: Option<Repeats>) -> f64 {
    let share = 1.0 / Repeats::copies(repeats, scored);
    let length = scored.size - search.targets[&scored.target].unexplained.size;
    share * evidence(search, scored) - (1.0 - share) * length
}

/// What a fit counts for, as a share, in so far as it is finer than [`FINE_SCATTER`]. Real measurements have small
/// systematic errors, which a short table cannot tell from a further term of the law.
pub fn fine_trust(rows: f64) -> f64 {
    (rows / (rows + 60.0)).max(3.0 / rows).min(1.0)
}

fn has_fitted_power_in_sum(formula: &Sum) -> bool {
    formula.sums().iter().any(|sum| sum.terms.len() > 1)
        && formula.all_factors().any(|own| own.exponent.free && own.base.inner().is_none())
}

/// Picks one column's formula.
pub struct Chooser<'a> {
    pub search: &'a Search<'a>,
    pub frames: &'a Frames,
    pub meter: &'a Meter<'a>,
    /// Whether the run has been cut short, so that there is no time to compare finalists.
    pub is_hurried: bool,
}

impl<'a> Chooser<'a> {
    /// Chooses among the formulas that beat chance and have none of the columns `barred`.
    pub fn choose(&self, target: &Target, barred: &[usize]) -> Option<Choice<'a>> {
        let (search, rows) = (self.search, &self.search.data.sample.rows);
        let mut formulas = reportable(search, target, self.frames);
        // Copies test nothing, so they must not let a formula pass through every point that there is.
        let (may_repeat, mut known) = (Repeats::are_possible(rows, target.outcome.column), BTreeMap::new());
        let mut survives_copies = |own: &Scored| {
            let (columns, labels) = (own.formula.columns(), own.formula.labels());
            let groups = labels.iter().map(|&label| rows.groupings[label].groups - 1).sum::<usize>();
            let numbers = 2 * own.formula.fitted_numbers() + if columns.is_empty() { 0 } else { groups };
            let repeats = *known.entry((columns, labels)).or_insert_with(|| Repeats::of(rows, own));
            repeats.is_none_or(|found| numbers <= found.distinct && own_evidence(search, own, repeats) > LEAST_EVIDENCE)
        };
        formulas.retain(|(_, own)| {
            beats_chance(search, own)
                && own.formula.columns().iter().all(|column| !barred.contains(column))
                && (!may_repeat || survives_copies(own))
        });
        let best = formulas.iter().map(|own| own.1).min_by(|a, b| a.bits.total_cmp(&b.bits))?;
        let is_systematic = !best.residuals.is_exact && (self.is_overgrown(best) || self.is_patterned(best));
        let trust = self.trusted_rows(target, best, is_systematic) / search.data.sample.seen as f64;

        let mut choice = self.shortest(target, &formulas, trust, best)?;
        // Rows that are alike vouch for less than their number suggests, but a far closer fit speaks for itself.
        let problem = search.data.problem(&target.outcome, search.data.sample.seen, self.meter);
        let effect = if best.residuals.is_exact { 1.0 } else { design_effect(problem, best) };
        let trust = trust.min((1.0 / effect).max(self.least_rows() / problem.count as f64));
        if effect > 1.0 {
            formulas.retain(|(_, own)| scatter_ratio(search, own, choice.searched) < CLEARLY_CLOSER);
            choice = self.shortest(target, &formulas, trust, best)?;
        }
        if let Some(size) = unpadded_size(search, choice.searched, &formulas, trust) {
            formulas.retain(|(_, own)| own.formula.mentions() <= size);
            choice = self.shortest(target, &formulas, trust, best)?;
        }
        let of_settings =
            |own: &Scored| evidence_of_settings(problem, own, &target.unexplained, search.data.target.is_some());
        if let Some((settings, _)) = of_settings(choice.searched).filter(|own| own.1 < 0.0) {
            let is_vouched =
                |own: &Scored| own.size < choice.searched.size && of_settings(own).is_none_or(|own| own.1 >= 0.0);
            let (vouched, mut others): (Vec<_>, Vec<_>) = formulas.into_iter().partition(|own| is_vouched(own.1));
            others.retain(|(_, own)| is_plain_trend(&own.formula));
            let trust = trust.min(settings as f64 / problem.count as f64);
            choice = self.shortest(target, if vouched.is_empty() { &others } else { &vouched }, trust, best)?;
            choice.is_patchwork = vouched.is_empty();
        }
        // Where patching gets far closer, the rows are precise enough to show that this is not their form.
        let is_outdone = is_systematic && target.scatter(best) < 0.01 * target.scatter(choice.searched);
        self.judged(target, choice, is_outdone)
    }

    fn is_overgrown(&self, scored: &Scored) -> bool {
        !scored.residuals.is_exact && self.search.data.prices.searched_size(&scored.formula) > 2.0 * PLAIN_BITS
    }

    fn is_patterned(&self, scored: &Scored) -> bool {
        self.search.bench(&self.search.targets[&scored.target], self.meter).pattern(scored) > 0.0
    }

    /// However alike their residuals, the rows count as no fewer than this.
    fn least_rows(&self) -> f64 {
        (self.search.data.sample.seen as f64).sqrt().max(LEAST_TRUST)
    }

    /// How many independent pieces of evidence the rows are, going by what the `best` formula leaves.
    fn trusted_rows(&self, target: &Target, best: &Scored, is_systematic: bool) -> f64 {
        let data = self.search.data;
        let rows = data.sample.seen as f64;
        if best.residuals.is_exact {
            return rows;
        }
        // Residuals that are systematic can always be patched a little further, so the choice falls on the formula after
        // which patching gains little.
        let independent = if is_systematic { self.least_rows() } else { rows };
        // Errors in an explaining column bend a trend at its ends by a fraction of the noise, and enough rows would always
        // pay for a term that follows the bend.
        let most = if data.target.is_none() || target.inputs.len() == 1 { MOST_SYMMETRIC_TRUST } else { rows };
        let distinct = Repeats::of(&data.sample.rows, best).map_or(rows, |own| own.distinct as f64);
        independent.min(most).min(distinct).min(rows)
    }

    /// The formula with the shortest description, if each row counts as `trust` of one.
    fn shortest(
        &self,
        target: &Target,
        formulas: &[(FrameId, &'a Scored)],
        trust: f64,
        best: &Scored,
    ) -> Option<Choice<'a>> {
        let (sample, rows) = (&self.search.data.sample, self.search.data.sample.seen as f64);
        let surcharge = |scored: &Scored| {
            let saved_per_row = (target.unexplained.residuals.bits - scored.residuals.bits) / rows;
            let finesse = if best.residuals.is_exact { 0.0 } else { (saved_per_row + FINE_SCATTER.log2()).max(0.0) };
            (1.0 - trust) * (scored.size + scored.prior + STRAY_BITS * rows_of_groups_aside(sample, scored) as f64)
                + trust * rows * (1.0 - fine_trust(rows)) * finesse
                + SWITCH_BITS * f64::from(has_switch(scored))
                - POWER_IN_SUM_BITS * f64::from(has_fitted_power_in_sum(&scored.formula))
        };
        let mut lengths = Vec::from_iter(formulas.iter().map(|&own| (trust * own.1.bits + surcharge(own.1), own)));
        lengths.sort_by(|a, b| a.0.total_cmp(&b.0));
        let least = lengths.first()?.0;
        let finalists = lengths
            .into_iter()
            .take(if self.is_hurried { 1 } else { MOST_FINALISTS })
            .take_while(|own| own.0 < least + CLOSE_BITS)
            .filter_map(|(_, (frame, searched))| Choice::settled(self.search, frame, searched, self.meter));
        let length = |choice: &Choice| trust * choice.scored.bits + surcharge(choice.searched);
        finalists.min_by(|a, b| length(a).total_cmp(&length(b)))
    }

    /// The choice with its faults noted. `None` if it says nothing at all.
    fn judged(&self, target: &Target, choice: Choice<'a>, is_outdone: bool) -> Option<Choice<'a>> {
        let (data, Choice { searched, scored, .. }) = (self.search.data, &choice);
        let (formula, rows) = (&searched.formula, &data.sample.rows);
        let problem = data.problem(&target.outcome, rows.count(), self.meter);
        if !orders_rows(problem, scored) {
            return None;
        }
        let is_spurious = only_drifts(problem, scored)
            || (!searched.residuals.is_exact && misses_its_cycle(formula, rows, &target.outcome.values));
        let is_patterned = is_spurious || self.is_patterned(searched);
        let is_long = data.prices.searched_size(formula) > PLAIN_BITS
            || formula.columns().into_iter().any(|column| formula.mentions_of(column) > 2);
        // With a pattern left, wide scatter and many strays are misfit, and not noise.
        let is_loose = target.scatter(searched) > MOST_SCATTER || 10 * scored.residuals.aside.len() > problem.count;
        let is_patchwork = choice.is_patchwork
            || is_spurious
            || self.is_overgrown(searched)
            || has_switch(searched)
            || (is_patterned && (is_outdone || is_long || is_loose))
            || (data.target.is_none() && rests_on_groups(problem, scored));
        Some(Choice { is_patterned, is_patchwork, ..choice })
    }
}
