//! Which of a law's simple numbers the rows vouch for.
//!
//! The search takes the cheapest number that fits, and some simple number is near any rough one. So before a law is
//! stated, each exact number is weighed against an arbitrary real one by the posterior odds (Jeffreys 1939), on every row
//! of the table. One that loses is fitted, and the errors of the others then allow for it.

use std::f64::consts::TAU;

use super::choose::{FINE_SCATTER, fine_trust};
use super::refit::{Refit, Refitter};
use crate::laws::fit::{Bowl, Effort, Parameter, Role, Scored, Tape};
use crate::laws::formula::{Base, Factor, Nice, Standing, Sum, exponent_bits};
use crate::laws::verdict::MOST_SCATTER;

/// No plain coefficient costs more than this.
const PLAIN_BITS: f64 = 6.0;
/// What any other costs beyond its digits. It must win clearly, since a false 6/π misleads and a fitted one does not.
const ORNATE_BITS: f64 = 6.0;
/// The prior density of an arbitrary coefficient, for each unit of its natural logarithm, near the simple numbers.
const COEFFICIENT_DENSITY: f64 = 0.15;
/// The same for each unit of an arbitrary exponent.
const EXPONENT_DENSITY: f64 = 0.25;

/// Halves, thirds and small whole numbers are what geometry gives, and most exponents near one of them are that one.
fn exact_exponent_bits(exponent: f64) -> Option<f64> {
    let is_multiple_of = |part: f64| ((exponent / part).round() - exponent / part).abs() < 1e-9;
    match exponent.abs() {
        ..=4.0 if is_multiple_of(0.5) => Some(0.5),
        ..=6.0 if is_multiple_of(1.0) => Some(2.0),
        ..1.0 if is_multiple_of(1.0 / 3.0) => Some(2.5),
        _ => exponent_bits(exponent),
    }
}

impl Refitter<'_> {
    /// The last fit of a formula, in which each doubtful number is fitted. `scatter` is a share of its column's spread.
    /// In a mere trend that is a product of powers, even small whole exponents are in doubt.
    pub fn vouched(&self, scored: &Scored, scatter: f64, is_trend: bool) -> Option<Refit> {
        let fit = self.refit(scored)?;
        let released = || {
            let formula = self.released(scored, &fit, scatter, is_trend).filter(|own| *own != fit.formula)?;
            self.refit(&Scored { formula, ..scored.clone() }).filter(|own| own.is_proper)
        };
        Some(if scored.residuals.is_exact { None } else { released() }.unwrap_or(fit))
    }

    /// The fitted formula, with the numbers set free that the rows do not vouch for.
    fn released(&self, scored: &Scored, fit: &Refit, scatter: f64, is_trend: bool) -> Option<Sum> {
        let (prices, mut formula) = (self.problem.prices, fit.formula.clone());
        let (loose, doubted) = self.opened(scored, &formula, is_trend);
        if doubted.is_empty() {
            return None;
        }
        let tape = Tape::new(&loose, &self.data.sample.rows, 0);
        let bowl = self.bowl(&Scored { formula: loose, ..scored.clone() })?;
        let is_doubted = |own: &Parameter| doubted.iter().any(|other| other.number == own.number);
        let mut order = Vec::from_iter((0..tape.parameters.len()).filter(|&at| is_doubted(&tape.parameters[at])));
        let value = |at: usize| tape.numbers[tape.parameters[at].number];
        let is_exponent = |at: usize| tape.parameters[at].role != Role::Coefficient;
        // The prior's chance of lying within this many of a number's own units.
        let density =
            |at: usize| if is_exponent(at) { EXPONENT_DENSITY } else { COEFFICIENT_DENSITY / value(at).abs() };
        order.sort_by(|&a, &b| (bowl.slack(a) * density(a)).total_cmp(&(bowl.slack(b) * density(b))));
        // Student's likelihood, since the scatter is estimated too.
        let spare = (fit.used as f64 / self.copies - tape.parameters.len() as f64).max(1.0);
        let trust = if scatter < FINE_SCATTER { fine_trust(fit.used as f64) } else { 1.0 };
        let loss_bits = |loss: f64| 0.5 * (spare + 1.0) * trust * (1.0 + loss / spare).log2();

        let is_loose = scatter > MOST_SCATTER;
        // Once one number is fitted, the law is an empirical one, and the others have less claim to be exact.
        loop {
            let mut standings = prices.standings(&formula, scored.target);
            // A textbook law has one numerical factor. A loose relation has none.
            let factors = formula.all_terms().zip(&mut standings).filter(|((.., term), standing)| {
                **standing == Standing::Plausible && term.coefficient.value.abs() != 1.0
            });
            factors.skip(usize::from(!is_loose)).for_each(|(_, standing)| *standing = Standing::Doubtful);
            let choices = |at: usize, _: f64, error: f64| {
                let own = &tape.parameters[at];
                let exact = if is_exponent(at) {
                    if is_loose { exponent_bits(value(at)) } else { exact_exponent_bits(value(at)) }
                } else {
                    let place = formula.all_terms().position(|(sum, term, _)| (sum, term) == (own.sum, own.term));
                    let digits =
                        |nice: Nice| if nice.is_plain() { nice.bits.min(PLAIN_BITS) } else { nice.bits + ORNATE_BITS };
                    place
                        .zip(Nice::of(value(at)))
                        .map(|(place, nice)| (digits(nice) + standings[place].bits()).max(0.0))
                };
                let arbitrary = -(density(at) * error * TAU.sqrt()).min(1.0).log2();
                exact.map(|bits| (Some(value(at)), bits)).into_iter().chain([(None, arbitrary)]).collect()
            };
            let pinned = bowl.clone().settle(&order, choices, loss_bits).pinned;
            let lost = Vec::from_iter(order.extract_if(.., |at| pinned.iter().all(|pin| pin.0 != *at)));
            if lost.is_empty() {
                return Some(formula);
            }
            lost.into_iter().for_each(|at| tape.parameters[at].set_free(&mut formula, true));
        }
    }

    /// The formula with each exact number that is open to doubt set free, and those numbers. One that only fixes a scale,
    /// as the 1 of `c/(1 + k·x)` does, is not.
    fn opened(&self, scored: &Scored, formula: &Sum, is_trend: bool) -> (Sum, Vec<Parameter>) {
        let (sums, rows) = (formula.sums(), &self.data.sample.rows);
        let is_power_law = is_trend && sums.len() == 1 && formula.terms.len() == 1;
        let is_odd_power = |factor: &Factor| {
            let size = factor.exponent.value.abs();
            match factor.base {
                _ if factor.negative || factor.exponent.free => false,
                Base::Column(column) => {
                    size.fract() != 0.0 || is_power_law || (size >= 4.0 && formula.mentions_of(column) == 1)
                }
                _ => (2.0 * size).fract() != 0.0,
            }
        };
        let term = |own: &Parameter| &sums[own.sum].terms[own.term];
        let mut everything = formula.with_free_coefficients();
        everything.each_term_mut(|term| term.loosen());
        let mut candidates = Tape::new(&everything, rows, 0).parameters;
        candidates.retain(|own| match (own.role, term(own).coefficient) {
            (Role::Coefficient, number) => {
                !number.free && Nice::of(number.value).is_some() && self.problem.prices.foretold(number.value).is_none()
            }
            (Role::Exponent(factor), _) => is_odd_power(&term(own).factors[factor]),
            _ => false,
        });
        // Those come last that are best left to fix a scale: a 1 in a bracket, beside a bare column above all.
        candidates.sort_by_key(|own| {
            let is_unit = own.role == Role::Coefficient && term(own).coefficient.value.abs() == 1.0;
            let is_bare = matches!(&term(own).factors[..], [only] if matches!(only.base, Base::Column(_)) && only.exponent.is(1.0));
            (is_unit, own.sum, is_bare, term(own).factors.is_empty())
        });
        let fitter = self.problem.fitter(scored.residuals.noise, &scored.residuals.aside, self.problem.count);
        let mut loose = formula.clone();
        candidates.retain(|own| {
            let mut looser = loose.clone();
            own.set_free(&mut looser, true);
            let is_open = self.data.grammar.allows(&looser)
                && fitter.fit(&mut looser, Effort::NONE).is_some_and(|fit| {
                    let at = fit.tape.parameters.iter().position(|other| other.number == own.number);
                    at.zip(Bowl::new(&fit, 0.0)).is_some_and(|(at, bowl)| !bowl.is_redundant(at))
                });
            if is_open {
                loose = looser;
            }
            is_open
        });
        (loose, candidates)
    }
}
