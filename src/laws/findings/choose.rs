//! The one formula to report for a column.

use super::aliases::{is_aliased, misses_its_cycle};
use super::doubts::{only_drifts, orders_rows, originals};
use crate::frames::{FrameId, Frames};
use crate::laws::fit::{Meter, Scored};
use crate::laws::formula::{Base, Nice, Sum, Term};
use crate::laws::search::{FormulaFrame, Search, Target};
use crate::laws::verdict::{MOST_SYMMETRIC_TRUST, beats_chance};

/// Formulas within this many bits of the best are scored again with the rows that were held back.
const CLOSE_BITS: f64 = 14.0;
const MOST_FINALISTS: usize = 12;
/// Below this share of a column's spread, a closer fit may be a closer fit to the instrument.
const FINE_SCATTER: f64 = 3e-3;
/// However alike their residuals, rows count as no fewer than this.
const LEAST_TRUST: f64 = 8.0;
/// A formula with a pattern left is a law only up to this searched size, and no inexact one is past twice this.
const PLAIN_BITS: f64 = 45.0;
/// What freeing a number saves if it then moves by two standard errors.
const TWO_ERRORS_BITS: f64 = 2.0 / std::f64::consts::LN_2;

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

    /// A product of powers with its numbers fitted, if that is clearly closer. A trend has no claim to simple numbers.
    pub fn into_trend(self, search: &Search, meter: &Meter) -> Self {
        let (data, Scored { formula, residuals, target, .. }) = (search.data, &self.scored);
        let problem = data.problem(&search.targets[target].outcome, data.sample.rows.count(), meter);
        let is_product = formula.terms.len() == 1 && formula.sums().len() == 1;
        let loose = is_product.then(|| problem.assess(formula.loosened(), residuals.noise, &residuals.aside)).flatten();
        let least_gain = TWO_ERRORS_BITS * formula.columns().len() as f64;
        match loose.filter(|loose| loose.is_proper && loose.residuals.bits < residuals.bits - least_gain) {
            Some(scored) => Self { scored, ..self },
            None => self,
        }
    }
}

/// A polynomial in one column, or a number times a sum, multiplied out. Of its many ways to be bracketed, one will by luck save a constant.
/// `None` for any other formula, and for a power of one bracket.
fn as_polynomial(scored: &Scored) -> Option<Sum> {
    fn expanded(sum: &Sum) -> Option<Sum> {
        let mut all = Sum::default();
        for term in &sum.terms {
            let mut product = Sum::from(Term::constant(term.coefficient));
            for factor in &term.factors {
                let (part, times) = match (&factor.base, factor.exponent.whole().filter(|_| !factor.needs_abs())?) {
                    (Base::Column(_), _) => (Term::product([factor.clone()]).into(), 1),
                    (Base::Bracket(inner), times @ 1..=4) => (expanded(inner)?, times),
                    _ => return None,
                };
                (0..times).for_each(|_| product = product.multiplied_out(&part));
            }
            all.terms.extend(product.terms);
        }
        all.flatten();
        Some(all)
    }
    let formula = &scored.formula;
    let is_one_power =
        formula.terms.len() == 1 && formula.mentions() == 1 && !formula.terms[0].factors[0].exponent.is(1.0);
    // A bracket with nothing but a number outside it is worth keeping only if its terms share that number.
    let is_unshared = |inner: &Sum| inner.terms.iter().any(|term| term.coefficient.value.abs() != 1.0);
    let is_lone = matches!(&formula.terms[..], [term] if matches!(&term.factors[..], [only] if only.exponent.is(1.0) && only.base.inner().is_some_and(is_unshared)));
    let is_bracketed = formula.columns().len() == 1 && formula.sums().len() > 1 && !is_one_power;
    let mut polynomial = (is_bracketed || (is_lone && formula.sums().len() == 2))
        .then(|| expanded(formula))?
        .filter(|own| is_lone || own.terms.len() <= 5)?;
    polynomial.each_term_mut(|term| {
        term.coefficient.free = !scored.residuals.is_exact || Nice::of(term.coefficient.value).is_none()
    });
    Some(polynomial)
}

/// The formulas of a target that could be reported, in order of size.
pub fn reportable<'a>(search: &Search, target: &Target, frames: &'a Frames) -> Vec<(FrameId, &'a Scored)> {
    let scored = target.formulas().filter_map(|id| Some((id, &frames[id].get::<FormulaFrame>()?.scored)));
    let (grammar, rows) = (&search.data.grammar, &search.data.sample.rows);
    scored
        .filter(|(_, own)| {
            own.is_proper && grammar.allows(&own.formula) && !is_aliased(&own.formula, rows, &target.outcome.values)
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
    let has_copies = originals(&data.sample.rows, &[target.outcome.column]).is_some();
    let originals = |own: &Scored| {
        has_copies.then(|| originals(&data.sample.rows, &[own.formula.columns(), vec![own.target]].concat()))?
    };
    // Copies test nothing, so they must not let a formula pass through every point that there is.
    let numbers = |own: &Sum| {
        own.all_terms().filter(|(.., term)| term.coefficient.free).count()
            + own.all_factors().filter(|own| own.exponent.free).count()
    };
    formulas.retain(|(_, own)| originals(own).is_none_or(|count| 2 * numbers(&own.formula) <= count));
    let best = formulas.iter().map(|own| own.1).min_by(|a, b| a.bits.total_cmp(&b.bits))?;
    let searched_size = |scored: &Scored| data.prices.searched_size(&scored.formula);
    let is_overgrown = |scored: &Scored| !scored.residuals.is_exact && searched_size(scored) > 2.0 * PLAIN_BITS;

    // Residuals that are systematic can always be patched a little further. They are far fewer pieces of evidence than
    // there are rows, so the choice falls on the formula after which patching gains little.
    let is_systematic = !best.residuals.is_exact && (is_overgrown(best) || bench.pattern(best) > 0.0);
    let rows = data.sample.seen as f64;
    // Errors in an explaining column bend a trend at its ends by a fraction of the noise, and enough rows would always
    // pay for a term that follows the bend.
    let is_symmetric = data.target.is_none() || target.inputs.len() == 1;
    let most_trust = if is_symmetric && !best.residuals.is_exact { MOST_SYMMETRIC_TRUST } else { rows };
    let distinct = originals(best).filter(|_| !best.residuals.is_exact).map_or(rows, |count| count as f64);
    let most_trust = if is_systematic { rows.sqrt().max(LEAST_TRUST) } else { most_trust };
    let trust = (most_trust.min(distinct) / rows).min(1.0);
    // Real measurements have small systematic errors, which a short table cannot tell from a further term of the law.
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
    let problem = data.problem(&target.outcome, data.sample.rows.count(), meter);
    if !orders_rows(problem, &choice.scored) {
        return None;
    }
    let is_spurious = only_drifts(problem, &choice.scored)
        || (!searched.residuals.is_exact
            && misses_its_cycle(&searched.formula, &data.sample.rows, &target.outcome.values));
    let is_patterned = is_spurious || bench.pattern(searched) > 0.0;
    // Where patching gets far closer, the rows are precise enough to show that this is not their form.
    let is_outdone = is_systematic && target.scatter(best) < 0.01 * target.scatter(searched);
    let is_patchwork =
        is_spurious || is_overgrown(searched) || (is_patterned && (is_outdone || searched_size(searched) > PLAIN_BITS));
    Some(Choice { is_patterned, is_patchwork, ..choice })
}
