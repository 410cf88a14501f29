//! First formulas for a target, by linear algebra alone: products in logarithms, sparse sums, and ratios of sums.

use super::bank::Bank;
use super::bench::{Bench, FEW_ROWS, Trial, WARY_TRUST};
use super::dictionary::{log_sizes, power};
use super::pursuit::{Pick, Pursuit, least_squares};
use super::view::View;
use crate::laws::fit::{NoiseKind, Scored, product};
use crate::laws::formula::{Base, Constant, Factor, Function, Number, Sum, Term};

/// The size of one attempt.
#[derive(Clone, Copy)]
pub struct Scope {
    pub width: usize,
    pub depth: usize,
    /// About how many products of powers the dictionary lists.
    pub products: usize,
    /// Whether rows weigh by their relative error.
    pub relative: bool,
    pub kept: usize,
}

/// The target in one view, on the first rows.
struct Goal {
    view: View,
    values: Vec<f64>,
    /// Turn an error in this view into one under the noise model. A row with no value has 0.
    weights: Vec<f64>,
    noise: usize,
    sign: f64,
}

impl Bench<'_> {
    fn goal(&self, view: View, relative: bool, count: usize) -> Goal {
        let outcome = self.problem.outcome;
        let noise = outcome.noises.iter().position(|noise| relative && noise.kind == NoiseKind::Relative).unwrap_or(0);
        let mut weights = outcome.weights[..count.min(self.problem.count)].to_vec();
        outcome.noises[noise].chain(&outcome.values, &mut weights);
        let (mut values, radians) = (Vec::new(), self.radians(view));
        for (weight, &y) in weights.iter_mut().zip(&outcome.values) {
            let (value, slope) = view.of(y * radians);
            let is_defined = (value * slope * *weight).is_finite();
            values.push(if is_defined { value } else { 1.0 });
            *weight = if is_defined { *weight * slope } else { 0.0 };
        }
        self.problem.meter.charge(values.len(), 60.0);
        let sign = outcome.values.iter().map(|y| y.signum()).sum::<f64>().signum();
        Goal { view, values, weights, noise, sign }
    }

    /// What the target is multiplied by before the view is taken: a view of an angle wants radians.
    fn radians(&self, view: View) -> f64 {
        let is_angular = matches!(view, View::Inside(Function::Asin | Function::Acos | Function::Atan));
        if is_angular { self.rows().series[self.problem.outcome.column].radians } else { 1.0 }
    }

    fn start(&self, goal: &Goal, ideas: Vec<Sum>, kept: usize) -> Vec<Scored> {
        let ideas = ideas.into_iter().map(|idea| {
            let mut idea = goal.view.undo(idea, goal.sign);
            idea.scale(Number::exact(1.0 / self.radians(goal.view)));
            idea
        });
        self.try_all(ideas, Trial { noise: goal.noise, aside: &[], count: goal.values.len(), relaxed: 0, kept })
    }

    /// The logarithms of the goal's sizes, and their weights.
    fn in_logs(&self, goal: &Goal) -> (Vec<f64>, Vec<f64>) {
        let (mut logs, weights) = (goal.values.clone(), product(&goal.weights, &goal.values));
        log_sizes(&goal.values, &mut logs);
        (logs, weights.into_iter().map(f64::abs).collect())
    }

    /// The columns whose logarithms can be regressed on: those that are not zero where a row has weight.
    fn loggable(&self, columns: &[usize], weights: &[f64]) -> Vec<usize> {
        let is_sound = |&column: &usize| {
            self.rows().series[column].logs.iter().zip(weights).all(|(log, weight)| *log > -230.0 || *weight == 0.0)
        };
        columns.iter().copied().filter(is_sound).collect()
    }

    /// For each group but the first of each label column, the rows' weights in that group.
    fn group_vectors(&self, labels: &[usize], weights: &[f64]) -> Vec<Vec<f64>> {
        let groups = labels
            .iter()
            .map(|&label| &self.rows().groupings[label])
            .flat_map(|own| (1..own.groups).map(move |group| (own, group)));
        groups
            .map(|(own, group)| {
                weights
                    .iter()
                    .zip(&own.codes)
                    .map(|(&weight, &code)| if code == group { weight } else { 0.0 })
                    .collect()
            })
            .collect()
    }

    /// The product of powers of `bases` that is nearest to the goal, with a constant for each group of `labels`.
    fn fitted_product(&self, goal: &Goal, bases: Vec<Base>, labels: &[usize]) -> Option<Term> {
        let (logs, weights) = self.in_logs(goal);
        let values: Vec<Vec<f64>> =
            bases.iter().map(|base| self.term_values(&Term::of(base.clone()), logs.len())).collect();
        let weighted_logs = values.iter().map(|values| {
            let mut logs = values.clone();
            log_sizes(values, &mut logs);
            product(&logs, &weights)
        });
        let vectors =
            [weights.clone()].into_iter().chain(weighted_logs).chain(self.group_vectors(labels, &weights)).collect();
        let mut solution = least_squares(vectors, &product(&logs, &weights))?.into_iter();
        let mut term = Term::constant(Number::fitted(solution.next()?.exp()));
        for (base, exponent) in bases.into_iter().zip(solution.by_ref()) {
            let odd = exponent.round().rem_euclid(2.0) == 1.0;
            term.factors.push(Factor { exponent: Number::fitted(exponent), odd, ..Factor::dormant(base) });
        }
        for &label in labels {
            let values = [1.0]
                .into_iter()
                .chain(solution.by_ref().take(self.rows().groupings[label].groups - 1).map(f64::exp))
                .collect();
            term.factors.push(Factor::new(Base::Constant(Constant { name: None, by: Some(label), values }), 1.0));
        }
        match_signs(&mut term, &values, &goal.values);
        Some(term)
    }

    /// The product of whole powers that comes nearest to the size of the target.
    pub fn envelope(&self) -> Option<Term> {
        self.envelope_of(&self.goal(View::PLAIN, true, 2 * FEW_ROWS), 0.5)
    }

    /// Leaves out each column whose exponent is further than `slack` from a whole number.
    fn envelope_of(&self, goal: &Goal, slack: f64) -> Option<Term> {
        let columns = self.loggable(&self.columns(&[], false), &self.in_logs(goal).1);
        let fitted = self.fitted_product(goal, columns.iter().map(|&column| Base::Column(column)).collect(), &[])?;
        let is_whole =
            |(_, factor): &(_, &Factor)| (factor.exponent.value - factor.exponent.value.round()).abs() <= slack;
        let powers = columns
            .iter()
            .zip(&fitted.factors)
            .filter(is_whole)
            .map(|(&column, factor)| power(self.rows(), column, factor.exponent.value.round()));
        let envelope = Term::product(powers.filter(|factor| !factor.exponent.is(0.0)));
        (columns.len() * 3 < goal.values.len() && !envelope.factors.is_empty()).then_some(envelope)
    }

    /// In logarithms a product of powers is a hyperplane. Finds the sparsest, with a constant for each group of `labels`.
    pub fn power_laws(&self, view: View, scope: Scope, labels: &[usize]) -> Vec<Scored> {
        let goal = self.goal(view, scope.relative, usize::MAX);
        let (logs, weights) = self.in_logs(&goal);
        let (mut bank, mut columns) = (Bank::new(logs.len()), self.loggable(self.inputs, &weights));
        columns.retain(|&column| {
            bank.push(self.problem.prices.column, |out| {
                out.copy_from_slice(&self.rows().series[column].logs[..out.len()])
            })
        });
        let fixed = [weights.clone()].into_iter().chain(self.group_vectors(labels, &weights)).collect();
        let pursuit = Pursuit {
            goal: product(&logs, &weights),
            fixed,
            multipliers: vec![weights],
            bank: &bank,
            meter: self.problem.meter,
        };
        // On many rows the best set is plain. On few, several may fit, and they differ in how simple their exponents are.
        let (width, kept) = if logs.len() > 5 * columns.len() { (1, 1) } else { (scope.width, scope.kept) };
        let sets = pursuit
            .run(width, scope.depth, logs.len() as f64)
            .into_iter()
            .filter(|picks| !picks.is_empty() || !labels.is_empty());
        let idea = |picks: Vec<Pick>| {
            self.fitted_product(&goal, picks.iter().map(|pick| Base::Column(columns[pick.1])).collect(), labels)
        };
        self.start(&goal, sets.take(kept).filter_map(idea).map(Sum::from).collect(), kept)
    }

    /// Products of powers of columns, brackets and calls. The powers of the columns are projected out, and cost nothing.
    pub fn products(&self, view: View, scope: Scope, labels: &[usize]) -> Vec<Scored> {
        let goal = self.goal(view, scope.relative, FEW_ROWS);
        let (logs, weights) = self.in_logs(&goal);
        let dictionary = self.dictionary(self.columns(&[], false), scope.products, FEW_ROWS);
        let mut columns = self.loggable(&self.columns(&[], false), &weights);
        columns.truncate(if 3 * columns.len() < logs.len() { usize::MAX } else { 0 });
        let own_logs = columns.iter().map(|&column| product(&weights, &self.rows().series[column].logs));
        let fixed = [weights.clone()].into_iter().chain(own_logs).chain(self.group_vectors(labels, &weights)).collect();
        let pursuit = Pursuit {
            goal: product(&logs, &weights),
            fixed,
            multipliers: vec![weights],
            bank: &dictionary.logs,
            meter: self.problem.meter,
        };
        let idea = |picks: Vec<Pick>| {
            let bases = columns
                .iter()
                .map(|&column| Base::Column(column))
                .chain(picks.iter().map(|pick| dictionary.factors[pick.1].clone()));
            Some(Sum::from(self.fitted_product(&goal, bases.collect(), labels)?).with_free_coefficients())
        };
        let sets = varied(pursuit.run(scope.width, scope.depth, WARY_TRUST.min(logs.len() as f64)), 2 * scope.kept);
        self.start(&goal, sets.into_iter().filter_map(idea).collect(), scope.kept)
    }

    /// Sparse sums of blocks. With `as_ratio`, the goal times a block may be picked too, which makes a denominator.
    pub fn sums(&self, view: View, scope: Scope, as_ratio: bool) -> Vec<Scored> {
        let goal = self.goal(view, scope.relative, FEW_ROWS);
        let count = goal.values.len();
        let dictionary = self.dictionary(self.columns(&[], false), scope.products, FEW_ROWS);
        let mut bases = vec![Term::constant(Number::ONE)];
        bases.extend([0.5, 0.08].into_iter().filter_map(|slack| self.envelope_of(&goal, slack)));
        bases.dedup();
        let weighted = product(&goal.values, &goal.weights);
        let mut multipliers: Vec<Vec<f64>> =
            bases.iter().map(|base| product(&self.term_values(base, count), &goal.weights)).collect();
        let mut bank = &dictionary.terms;
        // The goal explains itself, so a denominator's blocks must leave the constant out.
        let without_constant;
        if as_ratio {
            without_constant = dictionary.terms.without_first();
            bank = &without_constant;
            multipliers.push(weighted.clone());
        }
        let block = |at: usize| dictionary.term(at + usize::from(as_ratio));
        let fixed = if as_ratio { multipliers[..bases.len()].to_vec() } else { Vec::new() };
        let pursuit = Pursuit { goal: weighted.clone(), fixed, multipliers, bank, meter: self.problem.meter };
        let idea = |picks: Vec<Pick>| {
            let picked = picks.iter().map(|&(by, at)| (by, block(at)));
            let always = (0..pursuit.fixed.len()).map(|by| (by, bases[0].clone()));
            let picked: Vec<(usize, Term)> = picked.chain(always).collect();
            let vectors = picked
                .iter()
                .map(|(by, block)| product(&self.term_values(block, count), &pursuit.multipliers[*by]))
                .collect();
            let (mut above, mut below) = (Sum::default(), Sum::from(Term::constant(Number::fitted(1.0))));
            for ((by, block), coefficient) in picked.into_iter().zip(least_squares(vectors, &weighted)?) {
                match bases.get(by) {
                    Some(base) => above.terms.push(base.clone().times(&block).with(Number::fitted(coefficient))),
                    None => below.terms.push(block.with(Number::fitted(-coefficient))),
                }
            }
            let mut idea = if below.terms.len() > 1 {
                above.into_term().times(&below.into_term().pow(-1.0)).into()
            } else {
                above
            };
            idea.flatten();
            Some(idea.with_free_coefficients())
        };
        let sets = varied(pursuit.run(scope.width, scope.depth, WARY_TRUST.min(count as f64)), scope.kept);
        self.start(&goal, sets.into_iter().filter_map(idea).collect(), scope.kept)
    }
}

/// The best `most` sets, with no more than two of any size, since a short set may be the start of a better one.
fn varied(sets: Vec<Vec<Pick>>, most: usize) -> Vec<Vec<Pick>> {
    let mut kept: Vec<Vec<Pick>> = Vec::new();
    for set in sets.into_iter().filter(|set| !set.is_empty()) {
        if kept.len() < most && kept.iter().filter(|other| other.len() == set.len()).count() < 2 {
            kept.push(set);
        }
    }
    kept
}

/// Chooses which factors keep their signs, so that the term has the goal's sign on as many rows as can be.
fn match_signs(term: &mut Term, values: &[Vec<f64>], goal: &[f64]) {
    let negatives =
        |values: &[f64]| values.iter().take(128).fold(0_u128, |mask, &value| mask << 1 | u128::from(value < 0.0));
    let signed: Vec<(usize, u128)> =
        values.iter().map(|own| negatives(own)).enumerate().filter(|own| own.1 != 0).take(10).collect();
    let chosen = |set: u32| signed.iter().enumerate().filter(move |(bit, _)| set >> bit & 1 == 1).map(|(_, own)| own);
    let agreement = |set: u32| {
        goal.len().min(128) as i32 - 2 * chosen(set).fold(negatives(goal), |mask, own| mask ^ own.1).count_ones() as i32
    };
    // Between choices that agree alike, the one that suits the exponents wins.
    let natural = signed.iter().enumerate().fold(0, |set, (bit, own)| set | u32::from(term.factors[own.0].odd) << bit);
    let best = (0..1 << signed.len())
        .max_by_key(|&set: &u32| agreement(set).abs() - 12 * (set ^ natural).count_ones() as i32)
        .unwrap_or(0);
    signed.iter().enumerate().for_each(|(bit, own)| term.factors[own.0].odd = best >> bit & 1 == 1);
    term.coefficient.value *= f64::from(agreement(best)).signum();
}
