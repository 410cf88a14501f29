//! From a loose fit to a formula with no idle part, and with exact numbers where the rows allow.

use super::noise::EXACT_SCATTER;
use super::snap::Bowl;
use super::tape::Parameter;
use super::{ARITHMETIC_FLOOR, Effort, Fit, Fitter, Role};
use crate::laws::formula::{
    Base, FREE_COEFFICIENT_BITS, FREE_EXPONENT_BITS, Factor, Function, Nice, Number, Prices, Sum, Term, exponent_bits,
    nice_coefficient, nice_exponents,
};

const MOST_PASSES: usize = 8;
/// By how many bits a real refit may fall short of what the linearised fit promised.
const SURPRISE_BITS: f64 = 5.0;

/// Trades fit for simplicity.
#[derive(Clone, Copy)]
pub struct Polisher<'a> {
    pub fitter: &'a Fitter<'a>,
    pub prices: &'a Prices,
    /// How many independent rows the residuals count as. While a formula still misses some of the law, its residuals
    /// are no noise, and to count every row would keep each exponent fitted to make up for what is missing.
    pub trust: f64,
}

impl<'a> Polisher<'a> {
    /// `None` if the formula cannot be fitted.
    pub fn polish(&self, mut formula: Sum) -> Option<Sum> {
        let mut fit = self.fitter.fit(&mut formula, Effort::FINE)?;
        for _ in 0..MOST_PASSES {
            let bowl = self.anchored(&formula, &fit)?;
            let simpler = self
                .without_idle_part(&formula, &fit, &bowl)
                .or_else(|| self.without_idle_function(&formula, &fit))
                .or_else(|| self.with_exact_exponents(&formula, &mut fit, bowl));
            let Some(simpler) = simpler else { break };
            (formula, fit) = simpler;
        }
        turn_negative_brackets(&mut formula, &fit);
        formula.tidy(self.prices);
        let mut fit = self.fitter.fit(&mut formula, Effort::NONE)?;
        if let Some((exact, _)) = self.with_exact_coefficients(&formula, &mut fit) {
            formula = exact;
            formula.tidy(self.prices);
        }
        Some(formula)
    }

    /// The squared error, or the rounding of arithmetic if that is more.
    fn error(&self, fit: &Fit, loss: f64) -> f64 {
        (fit.error + loss).max(fit.used as f64 * ARITHMETIC_FLOOR.powi(2))
    }

    fn trusted_rows(&self, fit: &Fit) -> f64 {
        self.trust.min(fit.used as f64)
    }

    fn loss_bits(&self, fit: &Fit, loss: f64) -> f64 {
        0.5 * self.trusted_rows(fit) * (self.error(fit, loss) / self.error(fit, 0.0)).log2()
    }

    /// The variance of one residual. A loose fit to few rows hides some of it.
    fn variance(&self, fit: &Fit) -> f64 {
        self.error(fit, 0.0) / self.trusted_rows(fit)
    }

    /// The fit's bowl, with the largest term of each bracket pinned, since a bracket's scale can always move outside it.
    fn anchored(&self, formula: &Sum, fit: &Fit) -> Option<Bowl> {
        let size = fit.scales.len();
        self.fitter.meter.charge(size * size * size + 1000, 1.0);
        let mut bowl = Bowl::new(fit, self.variance(fit) / 16.0)?;
        let sums = formula.sums();
        for bracket in formula.all_factors().filter(|factor| matches!(factor.base, Base::Bracket(_))) {
            let place =
                sums.iter().position(|&sum| bracket.base.inner().is_some_and(|inner| std::ptr::eq(sum, inner)))?;
            let coefficients = parameters(fit, |own| own.sum == place && own.role == Role::Coefficient);
            let weight = |at: &usize| (bowl.estimate(*at) / fit.scales[*at].max(1e-300)).abs();
            if coefficients.len() == sums[place].terms.len() {
                let largest = coefficients.into_iter().max_by(|a, b| weight(a).total_cmp(&weight(b)))?;
                bowl = bowl.pin(largest, bowl.estimate(largest));
            }
        }
        Some(bowl)
    }

    /// Drops the term or the difference between groups that the rows miss least, if that saves bits.
    fn without_idle_part(&self, formula: &Sum, fit: &Fit, bowl: &Bowl) -> Option<(Sum, Fit<'a>)> {
        let sums = formula.sums();
        // The saving, the bits allowed for it, and the parameter that goes.
        let mut options: Vec<(f64, f64, Parameter)> = Vec::new();
        for (at, &parameter) in fit.tape.parameters.iter().enumerate() {
            let term = &sums[parameter.sum].terms[parameter.term];
            let (bits, loss) = match parameter.role {
                Role::Coefficient
                    if sums[parameter.sum].terms.len() > 1 && bowl.pinned.iter().all(|pin| pin.0 != at) =>
                {
                    (self.likely_bits(term), bowl.loss_at(at, 0.0))
                }
                Role::Value(factor, 1) => {
                    let Base::Constant(constant) = &term.factors[factor].base else { continue };
                    let others = at..at + constant.values.len() - 1;
                    let alike = others.clone().fold(bowl.clone(), |bowl, at| bowl.pin(at, constant.values[0]));
                    (FREE_COEFFICIENT_BITS + 2.5 * others.len() as f64, alike.loss)
                }
                _ => continue,
            };
            options.push((bits - self.loss_bits(fit, loss), bits, parameter));
        }
        options.retain(|option| option.0 > 0.0);
        options.sort_by(|a, b| b.0.total_cmp(&a.0));
        options.iter().take(2).find_map(|&(_, bits, Parameter { sum, term, role, .. })| {
            let mut smaller = formula.edited(sum, |sum| match role {
                Role::Value(factor, _) => drop(sum.terms[term].factors.remove(factor)),
                _ => drop(sum.terms.remove(term)),
            });
            smaller.flatten();
            let refit = self.fitter.fit(&mut smaller, Effort::FINE)?;
            (self.loss_bits(fit, refit.error - fit.error) < bits).then_some((smaller, refit))
        })
    }

    /// Drops a function that is 1 on every row of an exact fit, as `exp(1e-18·x)` is. On noisy rows its cost tells.
    fn without_idle_function(&self, formula: &Sum, fit: &Fit) -> Option<(Sum, Fit<'a>)> {
        let is_exact = |fit: &Fit| fit.error < fit.used as f64 * EXACT_SCATTER.powi(2);
        let is_idle = |&(own, &scale): &(&Parameter, &f64)| {
            own.role == Role::Coefficient && fit.tape.numbers[own.number].abs() < 1e-9 * scale
        };
        let idle = fit.tape.parameters.iter().zip(&fit.scales).filter(|_| is_exact(fit)).filter(is_idle);
        let is_one_at_zero =
            |factor: &&Factor| matches!(factor.base, Base::Call(Function::Exp | Function::Cos | Function::Cosh, _));
        idle.filter_map(|(own, _)| formula.holder(own.sum)).filter(is_one_at_zero).find_map(|function| {
            let mut smaller = formula.clone();
            smaller.each_term_mut(|term| term.factors.retain(|factor| factor != function));
            smaller.flatten();
            let refit = self.fitter.fit(&mut smaller, Effort::FINE).filter(is_exact)?;
            Some((smaller, refit))
        })
    }

    /// What a term will cost once its exponents are exact.
    fn likely_bits(&self, term: &Term) -> f64 {
        let bits = |factor: &Factor| match factor.base {
            _ if factor.exponent.value.abs() < 0.2 => 0.0,
            Base::Column(_) => self.prices.column + 1.5,
            _ => 10.0,
        };
        FREE_COEFFICIENT_BITS + 3.0 + term.factors.iter().map(bits).sum::<f64>()
    }

    fn with_exact_exponents(&self, formula: &Sum, fit: &mut Fit, mut bowl: Bowl) -> Option<(Sum, Fit<'a>)> {
        // The anchors hold still, and do not become exact.
        bowl.pinned.clear();
        let sums = formula.sums();
        let factor_of = |at: usize| match fit.tape.parameters[at] {
            Parameter { sum, term, role: Role::Exponent(factor), .. } => Some(&sums[sum].terms[term].factors[factor]),
            _ => None,
        };
        let mut order = parameters(fit, |own| matches!(own.role, Role::Exponent(_)));
        order.sort_by(|&a, &b| bowl.slack(a).total_cmp(&bowl.slack(b)));
        self.fitter.meter.charge(order.len() * (fit.scales.len().pow(2) + 600), 2.0);
        let deviation = self.variance(fit).sqrt();
        // A second try takes only the exponents that are nearly exact already, where the bowl is a sure guide.
        let bowls = [f64::INFINITY, 0.12].map(|reach| {
            let choices = |at: usize, estimate: f64, slack: f64| {
                let factor = factor_of(at).expect("only exponents are settled");
                let base = if matches!(factor.base, Base::Column(_)) { self.prices.column } else { 12.0 };
                let abs = |value: f64| {
                    let probe = Factor { base: Base::Column(0), exponent: Number::exact(value), ..*factor };
                    if probe.needs_abs() { 7.0 } else { 0.0 }
                };
                let is_near = |value: &f64| (value - fit.tape.numbers[fit.tape.parameters[at].number]).abs() < reach;
                let bits = |value: f64| {
                    abs(value) + if value == 0.0 { 0.0 } else { base + exponent_bits(value).unwrap_or(99.0) }
                };
                let fitted = base + abs(0.5) + FREE_EXPONENT_BITS + (2.0 / (slack * deviation)).log2().max(1.0);
                let exact =
                    nice_exponents(estimate).into_iter().filter(is_near).map(|value| (Some(value), bits(value)));
                exact.chain([(None, fitted)]).collect()
            };
            bowl.clone().settle(&order, choices, |loss| self.loss_bits(fit, loss))
        });
        let [bold, careful] = bowls;
        let differs = bold.pinned != careful.pinned;
        self.try_pinning(formula, fit, &bold).or_else(|| differs.then(|| self.try_pinning(formula, fit, &careful))?)
    }

    fn with_exact_coefficients(&self, formula: &Sum, fit: &mut Fit) -> Option<(Sum, Fit<'a>)> {
        self.fitter.linearise(fit, false)?;
        let bowl = Bowl::new(fit, self.variance(fit) / 16.0)?;
        // Beside a constant by group, a coefficient is only the first group's value.
        let sums = formula.sums();
        let is_grouped = |own: &Parameter| {
            sums[own.sum].terms[own.term].factors.iter().any(|factor| matches!(factor.base, Base::Constant(_)))
        };
        let mut order = parameters(fit, |own| own.role == Role::Coefficient && !is_grouped(own));
        let doubt = |at: usize| bowl.slack(at) / bowl.estimate(at).abs();
        order.sort_by(|&a, &b| doubt(a).total_cmp(&doubt(b)));
        self.fitter.meter.charge(order.len() + 1, 2000.0);
        let deviation = self.variance(fit).sqrt();
        let choices = |_: usize, estimate: f64, slack: f64| {
            let (size, error) = (estimate.abs(), slack * deviation);
            let reach = (5.0 * error).min(0.6 * size);
            // Among rough numbers some fraction is always near, and among less rough ones some multiple of π or some root.
            let least_precision = |nice: &Nice| if nice.pi == 0 && !nice.root { 12.0 } else { 128.0 };
            let is_credible = |nice: &Nice| {
                size > least_precision(nice) * error || self.prices.exact_coefficient(nice.value) == Some(0.0)
            };
            let zeros = self.prices.zeros.iter().filter(|zero| (zero.1 - size).abs() < reach).map(|zero| (zero.1, 2.0));
            let mut near: Vec<(f64, f64)> = nice_coefficient(size, reach)
                .filter(is_credible)
                .map(|nice| (nice.value, self.prices.exact_coefficient(nice.value).unwrap_or(nice.bits)))
                .chain(zeros)
                .collect();
            let total = |&(value, bits): &(f64, f64)| bits + 0.72 * ((value - size) / error).powi(2);
            near.sort_by(|a, b| total(a).total_cmp(&total(b)));
            let exact = near.into_iter().take(2).map(|(value, bits)| (Some(value.copysign(estimate)), bits));
            exact.chain([(None, FREE_COEFFICIENT_BITS + (size / error).log2().max(1.0))]).collect()
        };
        let settled = bowl.clone().settle(&order, choices, |loss| self.loss_bits(fit, loss));
        self.try_pinning(formula, fit, &settled)
    }

    /// Makes the bowl's pinned numbers exact and fits the rest again. `None` if that is much worse than the bowl promised.
    fn try_pinning(&self, formula: &Sum, fit: &mut Fit, bowl: &Bowl) -> Option<(Sum, Fit<'a>)> {
        if bowl.pinned.is_empty() {
            return None;
        }
        let (start, error) = (fit.tape.numbers.clone(), fit.error);
        // The other numbers start where the bowl puts them or where they were, whichever fits better.
        let mut alone = vec![0.0; fit.scales.len()];
        bowl.pinned.iter().for_each(|&(at, value)| alone[at] = value - start[fit.tape.parameters[at].number]);
        let starts = [bowl.step().as_slice(), &alone].map(|step| {
            fit.tape.step(&start, step, false);
            bowl.pinned.iter().for_each(|&(at, value)| fit.tape.numbers[fit.tape.parameters[at].number] = value);
            let (error, mut moved) = (self.fitter.measure(fit), formula.clone());
            fit.tape.store(&mut moved);
            (error, moved)
        });
        fit.tape.numbers = start;
        self.fitter.measure(fit);
        let (_, mut exact) = starts.into_iter().min_by(|a, b| a.0.total_cmp(&b.0))?;
        bowl.pinned.iter().for_each(|pin| fit.tape.parameters[pin.0].set_free(&mut exact, false));
        exact.flatten();
        let refit = self.fitter.fit(&mut exact, Effort::FINE)?;
        let allowed = self.loss_bits(fit, bowl.loss) + SURPRISE_BITS + bowl.pinned.len() as f64;
        (self.loss_bits(fit, refit.error - error) < allowed).then_some((exact, refit))
    }
}

fn parameters(fit: &Fit, wanted: impl Fn(&Parameter) -> bool) -> Vec<usize> {
    (0..fit.tape.parameters.len()).filter(|&at| wanted(&fit.tape.parameters[at])).collect()
}

/// Changes the sign inside each bracket or logarithm that is negative throughout.
fn turn_negative_brackets(formula: &mut Sum, fit: &Fit) {
    fn visit(sum: &mut Sum, place: &mut usize, fit: &Fit) {
        *place += 1;
        for term in &mut sum.terms {
            for factor in &mut term.factors {
                let (is_bracket, is_log) =
                    (matches!(factor.base, Base::Bracket(_)), matches!(factor.base, Base::Call(Function::Log, _)));
                let Some(inner) = factor.base.inner_mut() else { continue };
                if (is_bracket || is_log) && fit.tape.sum_values(*place).iter().all(|&value| value < 0.0) {
                    inner.scale(Number::exact(-1.0));
                    factor.negative &= !is_bracket;
                    term.coefficient.value *= if is_bracket && factor.odd { -1.0 } else { 1.0 };
                }
                visit(inner, place, fit);
            }
        }
    }
    visit(formula, &mut 0, fit);
}
