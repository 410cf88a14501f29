//! The plainest way to write a formula. Nothing here changes its values.

use std::cmp::Ordering;
use std::f64::consts::{FRAC_PI_2, PI};

use super::{Base, Constant, Factor, Function, Number, Prices, Sum, Term};

impl Sum {
    /// Merges like parts, drops idle ones, and opens needless brackets.
    pub fn flatten(&mut self) {
        let mut terms: Vec<Term> = Vec::with_capacity(self.terms.len());
        for mut term in std::mem::take(&mut self.terms).into_iter().map(flattened) {
            let opened = match &mut term.factors[..] {
                // A fitted coefficient that several terms share stays outside their bracket.
                [factor @ Factor { base: Base::Bracket(_), .. }]
                    if is_bare(factor) && shares_nothing(term.coefficient, factor) =>
                {
                    let mut inner = factor.base.inner_mut().map(std::mem::take).unwrap_or_default();
                    inner.scale(term.coefficient);
                    inner.terms
                }
                _ => vec![term],
            };
            for term in opened {
                match terms.iter_mut().find(|other| other.factors == term.factors) {
                    Some(other) => other.coefficient = other.coefficient.plus(term.coefficient),
                    None => terms.push(term),
                }
            }
        }
        terms.retain(|term| !term.coefficient.is(0.0));
        terms.sort_by(|a, b| b.factors.len().min(1).cmp(&a.factors.len().min(1)).then_with(|| order_terms(a, b)));
        self.terms = terms;
    }

    /// Flattens, and then moves factors and scales across brackets to wherever they cost the fewest bits.
    pub fn tidy(&mut self, prices: &Prices) {
        self.flatten();
        self.gather(prices, true);
        self.flatten();
    }

    /// Takes common factors out of every bracket and, if `may_bracket`, out of this sum too.
    fn gather(&mut self, prices: &Prices, may_bracket: bool) {
        for term in &mut self.terms {
            for factor in &mut term.factors {
                let is_call = matches!(factor.base, Base::Call(..));
                if let Some(inner) = factor.base.inner_mut() {
                    inner.gather(prices, is_call);
                }
            }
            balance(term, prices);
        }
        if may_bracket && self.terms.len() > 1 {
            let mut whole = self.clone().into_term();
            balance(&mut whole, prices);
            let whole = Self::from(whole);
            if prices.size(&whole) < prices.size(self) {
                *self = whole;
            }
        }
    }
}

/// Whether the factor is just its base.
fn is_bare(factor: &Factor) -> bool {
    factor.exponent.is(1.0) && !factor.needs_abs()
}

fn shares_nothing(coefficient: Number, bracket: &Factor) -> bool {
    let exact = bracket.base.inner().map_or(0, |sum| sum.terms.iter().filter(|term| !term.coefficient.free).count());
    coefficient.is(1.0) || coefficient.is(-1.0) || exact < 2
}

fn flattened(term: Term) -> Term {
    let mut flat = Term::constant(term.coefficient);
    let mut exponential = Sum::default();
    let mut waiting = term.factors;
    while let Some(mut factor) = waiting.pop() {
        if let Some(inner) = factor.base.inner_mut() {
            inner.flatten();
        }
        let (exponent, odd) = (factor.exponent, factor.odd);
        let mut absorb = |part: Term| {
            let part = part.raised(exponent, odd);
            flat.coefficient = flat.coefficient.times(part.coefficient);
            waiting.extend(part.factors);
        };
        match &mut factor.base {
            Base::Bracket(sum) if sum.terms.is_empty() => absorb(Term::constant(Number::exact(0.0))),
            // One fitted exponent on a product is fewer numbers than one on each of its factors.
            Base::Bracket(sum) if sum.terms.len() == 1 && !(exponent.free && shares_exponent(&sum.terms[0])) => {
                absorb(sum.terms.remove(0));
            }
            Base::Call(function, sum) if sum.terms.iter().all(|term| term.factors.is_empty()) => {
                let argument = sum.terms.first().map_or(Number::exact(0.0), |term| term.coefficient);
                absorb(Term::constant(Number { value: function.plain(argument.value), ..argument }));
            }
            Base::Call(Function::Exp, sum) => {
                sum.scale(exponent);
                for term in std::mem::take(&mut sum.terms) {
                    match out_of_exponential(&term) {
                        Some(part) => {
                            flat.coefficient = flat.coefficient.times(part.coefficient);
                            waiting.extend(part.factors);
                        }
                        None => exponential.terms.push(term),
                    }
                }
            }
            Base::Call(function, sum) => {
                let sign = Number::exact(normalise_argument(function, sum));
                flat.coefficient = flat.coefficient.times(if odd { sign } else { Number::ONE });
                factor.negative |= sign.value < 0.0;
                flat.push(factor);
            }
            // Constants that go by one label column are one constant, and any power of it is just other values.
            Base::Constant(Constant { name: None, by, values }) => {
                values.iter_mut().for_each(|value| {
                    *value = value.abs().powf(exponent.value).copysign(if odd { *value } else { 1.0 })
                });
                let same = flat.factors.iter_mut().find_map(|own| match &mut own.base {
                    Base::Constant(own) if own.name.is_none() && own.by == *by => Some(own),
                    _ => None,
                });
                match same {
                    Some(same) => same.values.iter_mut().zip(values).for_each(|(own, value)| *own *= *value),
                    None => flat.factors.push(Factor { exponent: Number::ONE, odd: true, ..factor }),
                }
            }
            _ => flat.push(factor),
        }
    }
    exponential.flatten();
    if !exponential.terms.is_empty() {
        flat.factors.push(Factor::new(Base::Call(Function::Exp, exponential), 1.0));
    }
    for factor in &mut flat.factors {
        if !factor.exponent.free {
            factor.exponent.value = rounded_twelfth(factor.exponent.value);
            factor.odd = if factor.negative { factor.odd } else { factor.exponent.value.rem_euclid(2.0) == 1.0 };
        }
    }
    flat.factors.retain(|factor| !factor.exponent.is(0.0) || factor.odd);
    flat.factors.sort_by(order_factors);
    flat
}

/// Clears the rounding error from a sum or product of simple fractions.
fn rounded_twelfth(value: f64) -> f64 {
    let twelfths = (value * 12.0).round() / 12.0;
    if (twelfths - value).abs() < 1e-12 { twelfths } else { value }
}

fn shares_exponent(term: &Term) -> bool {
    term.factors.len() > 1 && term.factors.iter().all(|factor| !factor.exponent.free)
}

/// The exponential of a term that needs no exponential: a constant, or a multiple of a logarithm.
fn out_of_exponential(term: &Term) -> Option<Term> {
    let Number { value, free } = term.coefficient;
    match &term.factors[..] {
        [] if value.abs() < 300.0 => Some(Term::constant(Number { value: value.exp(), free })),
        [factor @ Factor { base: Base::Call(Function::Log, sum), .. }] if is_bare(factor) => {
            Some(Term::of(Base::Bracket(sum.clone())).raised(term.coefficient, false))
        }
        _ => None,
    }
}

/// Makes the argument start with a plus, and turns whole quarters of a phase into a change of function. Returns the
/// sign by which the value has changed.
fn normalise_argument(function: &mut Function, argument: &mut Sum) -> f64 {
    let mut sign = 1.0;
    if let Some(parity) = function.parity().filter(|_| argument.terms[0].coefficient.value < 0.0) {
        argument.scale(Number::exact(-1.0));
        sign = parity;
    }
    let phase = argument.terms.last_mut().filter(|term| term.factors.is_empty());
    if let (Function::Sin | Function::Cos, Some(phase)) = (*function, phase) {
        let turned = phase.coefficient.value + if *function == Function::Cos { FRAC_PI_2 } else { 0.0 };
        let quarters = (turned / FRAC_PI_2).round();
        phase.coefficient.value = turned - quarters * FRAC_PI_2;
        *function = if quarters.rem_euclid(2.0) == 0.0 { Function::Sin } else { Function::Cos };
        sign *= if quarters.rem_euclid(4.0) < 2.0 { 1.0 } else { -1.0 };
        if !phase.coefficient.free && phase.coefficient.value.abs() < 1e-12 * PI {
            argument.terms.pop();
        }
    }
    sign
}

/// Shares factors and scale between a term and each of its brackets in the cheapest way.
fn balance(term: &mut Term, prices: &Prices) {
    let mut place = 0;
    while place < term.factors.len() {
        if matches!(&term.factors[place].base, Base::Bracket(sum) if sum.terms.len() > 1) {
            take_out_factors(term, place, prices);
            take_out_scale(term, place, prices);
        }
        place += 1;
    }
    // Two brackets may each be cheapest with a denominator that both could lose together.
    if term.factors.iter().filter(|factor| matches!(factor.base, Base::Bracket(_))).count() > 1 {
        let cleared = without_denominators(term);
        if prices.term_size(&cleared) < prices.term_size(term) {
            *term = cleared;
        }
    }
}

/// The term with no column under a line inside any bracket that has a whole exponent.
pub fn without_denominators(term: &Term) -> Term {
    let mut cleared = term.clone();
    for place in 0..term.factors.len() {
        while let (Base::Bracket(sum), Some(_)) =
            (&cleared.factors[place].base, cleared.factors[place].exponent.whole())
        {
            let below = sum
                .terms
                .iter()
                .flat_map(|inner| &inner.factors)
                .find(|own| own.base.inner().is_none() && own.exponent.whole().is_some_and(|whole| whole < 0));
            let Some(below) = below.cloned() else { break };
            take_out(&mut cleared, place, &Term::product([below]));
        }
    }
    flattened(cleared)
}

/// Divides the bracket at `place` by `part`, and multiplies the term to make up for it.
fn take_out(term: &mut Term, place: usize, part: &Term) {
    let Factor { exponent, odd, .. } = term.factors[place];
    let (divisor, outside) = (part.clone().pow(-1.0), part.clone().raised(exponent, odd));
    let bracket = &mut term.factors[place];
    bracket.negative |= part.coefficient.value < 0.0 || part.factors.iter().any(|factor| factor.negative && factor.odd);
    for inner in bracket.base.inner_mut().into_iter().flat_map(|sum| &mut sum.terms) {
        *inner = inner.clone().times(&divisor);
        inner.factors.retain(|factor| !factor.exponent.is(0.0) || (factor.odd && factor.negative));
    }
    *term = term.clone().times(&outside);
}

fn take_out_factors(term: &mut Term, place: usize, prices: &Prices) {
    let inner_terms = |term: &Term| term.factors[place].base.inner().map_or(Vec::new(), |sum| sum.terms.clone());
    let mut bases: Vec<Base> = Vec::new();
    for factor in inner_terms(term).into_iter().flat_map(|inner| inner.factors) {
        if !bases.contains(&factor.base) && !matches!(factor.base, Base::Constant(_)) {
            bases.push(factor.base);
        }
    }
    for base in bases {
        let Some(sum) = term.factors[place].base.inner() else { return };
        let power_in =
            |term: &Term| term.factors.iter().find(|f| f.base == base).map_or(Number::exact(0.0), |f| f.exponent);
        let base_bits = prices.base_size(&base);
        let bits = |exponent: Number| if exponent.is(0.0) { 0.0 } else { base_bits + Prices::exponent_size(exponent) };
        let bits_after = |shift: f64| {
            let inside: f64 = sum.terms.iter().map(|inner| bits(power_in(inner).plus(Number::exact(-shift)))).sum();
            let moved = if shift == 0.0 {
                Number::exact(0.0)
            } else {
                term.factors[place].exponent.times(Number::exact(shift))
            };
            inside + bits(power_in(term).plus(moved))
        };
        let held = sum.terms.iter().flat_map(|inner| &inner.factors).filter(|f| f.base == base && !f.exponent.free);
        let can_move = |factor: &&Factor| {
            !(factor.negative && (factor.odd || factor.needs_abs()) && term.factors[place].exponent.whole().is_none())
        };
        let cheapest =
            held.filter(can_move).min_by(|a, b| bits_after(a.exponent.value).total_cmp(&bits_after(b.exponent.value)));
        if let Some(factor) = cheapest.filter(|factor| bits_after(factor.exponent.value) < bits_after(0.0) - 0.1) {
            let part = Term::product([factor.clone()]);
            take_out(term, place, &part);
        }
    }
}

/// Leaves one coefficient of the bracket at ±1: that of a bare column beside an offset, or else that of the constant.
fn take_out_scale(term: &mut Term, place: usize, prices: &Prices) {
    let Some(sum) = term.factors[place].base.inner() else { return };
    let is_offset = sum.terms.len() == 2 && sum.terms.iter().map(|inner| inner.factors.len()).sum::<usize>() == 1;
    let liking = |inner: &Term| match &inner.factors[..] {
        [Factor { base: Base::Column(_), exponent, .. }] if is_offset && exponent.value > 0.0 => 0.02,
        [] => 0.01,
        _ => 0.0,
    };
    let exact = sum.terms.iter().filter(|inner| !inner.coefficient.free).count();
    let anchored = |(at, inner): (usize, &Term)| {
        // Dividing by a fitted coefficient would set free the ratios that are exact.
        if inner.coefficient.value == 0.0 || (inner.coefficient.free && exact > 1) {
            return None;
        }
        let mut copy = term.clone();
        take_out(
            &mut copy,
            place,
            &Term::constant(Number { value: inner.coefficient.value.abs(), ..inner.coefficient }),
        );
        let anchor = &mut copy.factors[place].base.inner_mut()?.terms[at].coefficient;
        *anchor = Number::exact(anchor.value.signum());
        // A coefficient that comes out near 1 may then become exact.
        let is_near_one = (copy.coefficient.value.abs() - 1.0).abs() < 0.03;
        Some((prices.term_size(&copy) - liking(inner) - if is_near_one { 0.05 } else { 0.0 }, copy))
    };
    let cheapest = sum.terms.iter().enumerate().filter_map(anchored).min_by(|a, b| a.0.total_cmp(&b.0));
    if let Some((_, cheapest)) = cheapest.filter(|(bits, _)| *bits <= prices.term_size(term) + 1e-9) {
        *term = cheapest;
    }
}

fn order_factors(a: &Factor, b: &Factor) -> Ordering {
    let rank = |factor: &Factor| match &factor.base {
        Base::Constant(constant) => (0, constant.by.unwrap_or(0)),
        Base::Column(column) => (1, *column),
        Base::Bracket(_) => (2, 0),
        Base::Call(function, _) => (3, *function as usize),
    };
    rank(a)
        .cmp(&rank(b))
        .then_with(|| a.base.shape().cmp(&b.base.shape()))
        .then(b.exponent.value.total_cmp(&a.exponent.value))
}

fn order_terms(a: &Term, b: &Term) -> Ordering {
    let pairs = a.factors.iter().zip(&b.factors).map(|(a, b)| order_factors(a, b));
    pairs.fold(Ordering::Equal, Ordering::then).then(a.factors.len().cmp(&b.factors.len()))
}
