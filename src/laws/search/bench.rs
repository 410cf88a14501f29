//! What every task on a formula shares: the problem, the dictionaries, and the way from rough ideas to scored formulas.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::dictionary::{Dictionary, Request, Shelf};
use crate::laws::Grammar;
use crate::laws::fit::{ARITHMETIC_FLOOR, Effort, Fitter, Polisher, Problem, Rows, Scored, Tape};
use crate::laws::formula::{Sum, Term};

/// Enough rows to see structure by. Noise calls for more.
pub const FEW_ROWS: usize = 128;
/// What rows count as while their residuals are mostly structure. See [`Polisher::trust`].
pub const WARY_TRUST: f64 = 36.0;
/// No law is longer than this many bits.
const MOST_SIZE: f64 = 260.0;
const MOST_PARAMETERS: usize = 48;
/// More columns than this are not combined with each other.
pub const MOST_COMBINED: usize = 10;

/// One task's view of the search for one target.
pub struct Bench<'a> {
    pub problem: Problem<'a>,
    pub grammar: &'a Grammar,
    pub shelf: &'a Shelf,
    /// The columns that may explain the target.
    pub inputs: &'a [usize],
    /// Those of them that seem to matter, most first.
    pub relevant: &'a [usize],
    pub clues: &'a [Term],
    /// The shapes that have been scored, with their bits.
    pub known: &'a FxHashMap<u64, f64>,
}

/// How a batch of ideas is tried.
#[derive(Clone, Copy)]
pub struct Trial<'a> {
    pub noise: usize,
    pub aside: &'a [usize],
    /// The rows to fit on.
    pub count: usize,
    /// How many of the best get a second fit, with their new exponents fitted too.
    pub relaxed: usize,
    /// How many of the best are polished and scored.
    pub kept: usize,
}

impl<'a> Bench<'a> {
    pub fn rows(&self) -> &'a Rows {
        &self.problem.sample.rows
    }

    pub fn fitter(&self, trial: &Trial) -> Fitter<'a> {
        self.problem.fitter(trial.noise, trial.aside, trial.count)
    }

    pub fn term_values(&self, term: &Term, count: usize) -> Vec<f64> {
        self.problem.meter.charge(count + 300, 2.0);
        Tape::evaluate(&term.clone().into(), self.rows(), count)
    }

    /// The columns to combine when working on a formula that has the columns `own`. With `all`, as many as can be.
    pub fn columns(&self, own: &[usize], all: bool) -> Vec<usize> {
        let mut columns = own.to_vec();
        for &column in self.relevant.iter().chain(if all { self.inputs } else { &[] }) {
            if columns.len() < MOST_COMBINED && !columns.contains(&column) {
                columns.push(column);
            }
        }
        columns.sort_unstable();
        columns
    }

    /// Those of `columns` that any power may be taken of.
    pub fn powerable(&self, columns: &[usize]) -> Vec<usize> {
        let is_sound = |&column: &usize| {
            let series = &self.rows().series[column];
            !series.has_zero && series.gaps.len() * 5 < self.rows().count()
        };
        columns.iter().copied().filter(is_sound).collect()
    }

    pub fn dictionary(&self, columns: Vec<usize>, reach: usize, count: usize) -> Arc<Dictionary> {
        let others = self.inputs.iter().copied().filter(|column| !columns.contains(column)).collect();
        let count = if count <= FEW_ROWS { FEW_ROWS.min(self.problem.count) } else { self.problem.count };
        // The charge is the same whether or not it is on the shelf, since that depends on which task came first.
        self.problem.meter.charge(self.inputs.len() * (count + 1000), 4.0);
        self.shelf.get(self.rows(), self.grammar, Request { columns, others, clues: self.clues.to_vec(), reach, count })
    }

    /// Gives many ideas a few steps each on a few rows, and tries the best of them in full.
    pub fn race(&self, ideas: Vec<Sum>, trial: Trial) -> Vec<Scored> {
        const MOST_IDEAS: usize = 400;
        let mut ideas: Vec<(f64, Sum)> = ideas.into_iter().take(MOST_IDEAS).map(|idea| (0.0, idea)).collect();
        for (count, steps, left) in [(FEW_ROWS / 2, 3, 12 * trial.kept), (FEW_ROWS, 6, 3 * trial.kept)] {
            let fitter = self.fitter(&Trial { count, ..trial });
            // Under noise many curves fit alike, and then the plainer ones should go on.
            let merit =
                |idea: &Sum, error: f64| 0.5 * WARY_TRUST * error.log2() + 0.15 * self.problem.prices.form(idea);
            let fitted = |(_, mut idea): (f64, Sum)| {
                let error = fitter.fit(&mut idea, Effort { steps, ..Effort::ROUGH })?.error;
                Some((merit(&idea, error), idea))
            };
            ideas = ideas.into_iter().take_while(|_| !fitter.meter.halted()).filter_map(fitted).collect();
            ideas.sort_by(|a, b| a.0.total_cmp(&b.0));
            ideas.truncate(left);
        }
        self.try_all(ideas.into_iter().map(|(_, idea)| idea), trial)
    }

    /// Fits each idea roughly, and polishes and scores the best.
    pub fn try_all(&self, ideas: impl IntoIterator<Item = Sum>, trial: Trial) -> Vec<Scored> {
        let fitter = self.fitter(&trial);
        let rows = self.trust(trial.count).min(trial.count as f64);
        let floor = trial.count as f64 * ARITHMETIC_FLOOR.powi(2);
        let rough = |mut idea: Sum, effort: Effort| {
            if fitter.meter.halted() || !self.grammar.allows_functions(&idea) {
                return None;
            }
            let fit = fitter.fit(&mut idea, effort)?;
            let parameters = fit.scales.len();
            let merit =
                0.5 * rows * (fit.error.max(floor) / fit.used as f64).log2() + 0.3 * self.problem.prices.form(&idea);
            Some((merit, fit.error, parameters, idea))
        };
        let mut fitted: Vec<(f64, f64, usize, Sum)> =
            ideas.into_iter().filter_map(|idea| rough(idea, Effort::ROUGH)).collect();
        let rank = |fitted: &mut Vec<(f64, f64, usize, Sum)>| {
            fitted.sort_by(|a, b| a.0.total_cmp(&b.0));
            // Different starts often end as one formula.
            fitted.dedup_by(|a, b| (a.1 - b.1).abs() < 1e-4 * a.1 && (a.0 - b.0).abs() < 0.1);
        };
        rank(&mut fitted);
        for own in fitted.iter_mut().take(trial.relaxed) {
            let columns = self.powerable(&self.columns(&own.3.columns(), false));
            let mut loose = own.3.clone();
            loose.each_movable_term(&mut |term| {
                if term.factors.iter().any(|factor| !factor.exponent.free && factor.base.inner().is_none()) {
                    term.widen(&columns);
                }
                term.loosen();
            });
            let has_room = loose.all_factors().count() <= MOST_PARAMETERS.min(trial.count / 3);
            if let Some((_, error, parameters, loose)) =
                has_room.then(|| rough(loose, Effort::FINE)).flatten().filter(|_| own.1 > floor)
            {
                let gain =
                    0.5 * rows * (own.1 / error.max(floor)).log2() - 1.0 * parameters.saturating_sub(own.2) as f64;
                if gain > 2.0 {
                    *own = (own.0 - gain, error, parameters, loose);
                }
            }
        }
        rank(&mut fitted);
        // Once an idea leaves only rounding, the ones that do not are of no interest.
        let is_solved = fitted.first().is_some_and(|best| best.1 <= floor);
        fitted.retain(|own| !is_solved || own.1 <= floor * 1e6);
        let mut found = Vec::new();
        for (place, (.., idea)) in fitted.into_iter().take(trial.kept).enumerate() {
            self.finish(idea, &trial, place == 0, &mut found);
        }
        found
    }

    /// What `count` rows count as: all of them, if so many were needed because of noise.
    fn trust(&self, count: usize) -> f64 {
        if count <= FEW_ROWS && count < self.problem.count { WARY_TRUST } else { count as f64 }
    }

    /// Polishes and scores an idea. If `thorough`, a version that trusts the rows less is scored too.
    pub fn finish(&self, idea: Sum, trial: &Trial, thorough: bool, found: &mut Vec<Scored>) {
        let fitter = self.fitter(trial);
        let trust = self.trust(fitter.count());
        let polisher = Polisher { fitter: &fitter, prices: self.problem.prices, trust };
        let Some(polished) = (!fitter.meter.halted()).then(|| polisher.polish(idea)).flatten() else { return };
        let wary = (thorough && trust != WARY_TRUST)
            .then(|| Polisher { trust: WARY_TRUST.min(trust / 3.0), ..polisher }.polish(polished.clone()));
        for formula in [polished].into_iter().chain(wary.flatten()) {
            self.score(formula, trial, found);
        }
    }

    /// Scores a formula as it is written, unless its shape is known or out of bounds.
    pub fn score(&self, formula: Sum, trial: &Trial, found: &mut Vec<Scored>) {
        let shape = formula.shape();
        let is_fit = !formula.terms.is_empty() && self.problem.prices.size(&formula) < MOST_SIZE;
        if is_fit && self.grammar.allows_functions(&formula) && found.iter().all(|other| other.formula.shape() != shape)
        {
            let scored = self.problem.assess(formula, trial.noise, trial.aside);
            found.extend(scored.filter(|scored| self.known.get(&shape).is_none_or(|&bits| scored.bits < bits - 1.0)));
        }
    }
}
