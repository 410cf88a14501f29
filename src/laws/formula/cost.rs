//! The length of a formula in bits: the model's half of the description length (Rissanen 1978).

use super::{Base, Constant, Factor, Function, Nice, Number, Sum, Term, exponent_bits};

/// What a fitted coefficient costs before its digits are paid for.
pub const FREE_COEFFICIENT_BITS: f64 = 3.5;
/// The same for a fitted exponent.
pub const FREE_EXPONENT_BITS: f64 = 6.0;
/// The digits of a fitted number, where formulas are compared by size alone.
const USUAL_DIGIT_BITS: f64 = 6.0;
const TERM_BITS: f64 = 2.0;
const BRACKET_BITS: f64 = 1.5;
const CALL_BITS: f64 = 2.0;
const UNUSUAL_POWER_BITS: f64 = 3.0;
const ABS_BITS: f64 = 7.0;
/// What it costs to point at a part that the formula already has.
const REPEAT_BITS: f64 = 4.0;

/// What the parts of a formula cost in one table.
#[derive(Clone, Debug)]
pub struct Prices {
    /// Naming one column.
    pub column: f64,
    /// Offsets that the units make natural, such as 273.15 for a column in °C.
    pub zeros: Vec<f64>,
}

impl Prices {
    pub fn new(columns: usize, zeros: Vec<f64>) -> Self {
        Self { column: 1.0 + 0.75 * (columns.max(1) as f64).log2(), zeros }
    }

    /// The bits of the form: everything but the digits of its fitted numbers.
    pub fn form(&self, formula: &Sum) -> f64 {
        self.sum(formula, 0.0, 0, &mut Vec::new())
    }

    /// The bits of the form, with each fitted number at a usual precision.
    pub fn size(&self, formula: &Sum) -> f64 {
        self.sum(formula, USUAL_DIGIT_BITS, 0, &mut Vec::new())
    }

    /// The size less that of the largest product of powers that multiplies a term, which one linear solve finds.
    pub fn searched_size(&self, formula: &Sum) -> f64 {
        let solved = |term: &Term| Term { factors: term.factors.iter().filter(|own| own.base.inner().is_none()).cloned().collect(), ..*term };
        self.size(formula) - formula.terms.iter().map(|term| self.term_size(&solved(term))).fold(0.0, f64::max)
    }

    /// The size of one term.
    pub fn term_size(&self, term: &Term) -> f64 {
        self.term(term, USUAL_DIGIT_BITS, 0, &mut Vec::new())
    }

    /// The size of a factor, less that of its exponent.
    pub fn base_size(&self, base: &Base) -> f64 {
        self.base(base, USUAL_DIGIT_BITS, 0, &mut Vec::new())
    }

    /// The size of an exponent.
    pub fn exponent_size(exponent: Number) -> f64 {
        exponent_cost(exponent, USUAL_DIGIT_BITS)
    }

    /// What an exact coefficient costs. `None` if it is neither nice nor a natural offset.
    pub fn exact_coefficient(&self, value: f64) -> Option<f64> {
        match value.abs() {
            1.0 => Some(0.0),
            size if self.zeros.iter().any(|zero| approx::relative_eq!(*zero, size, max_relative = 1e-12)) => Some(2.0),
            size => Nice::of(size).map(|nice| nice.bits),
        }
    }

    fn sum(&self, sum: &Sum, digits: f64, depth: usize, seen: &mut Vec<u64>) -> f64 {
        let terms: f64 = sum.terms.iter().map(|term| self.term(term, digits, depth, seen)).sum();
        terms - 0.5 * order_bits(sum.terms.len())
    }

    fn term(&self, term: &Term, digits: f64, depth: usize, seen: &mut Vec<u64>) -> f64 {
        let coefficient = match term.coefficient {
            Number { free: true, .. } => FREE_COEFFICIENT_BITS + digits,
            Number { value, .. } => self.exact_coefficient(value).unwrap_or(FREE_COEFFICIENT_BITS + USUAL_DIGIT_BITS),
        };
        let factor = |factor: &Factor| {
            let abs = if factor.needs_abs() { ABS_BITS } else { 0.0 };
            let is_plain = matches!(factor.base, Base::Constant(_) | Base::Call(Function::Exp, _));
            // Brackets and calls mostly stand as they are, squared, or under a root.
            let is_unusual = factor.base.inner().is_some() && ![0.5, 1.0, 2.0].contains(&factor.exponent.value.abs());
            let exponent = if is_plain { 1.0 } else { exponent_cost(factor.exponent, digits) + if is_unusual { UNUSUAL_POWER_BITS } else { 0.0 } };
            self.base(&factor.base, digits, depth, seen) + exponent + abs
        };
        TERM_BITS + coefficient + term.factors.iter().map(factor).sum::<f64>() - 0.5 * order_bits(term.factors.len())
    }

    fn base(&self, base: &Base, digits: f64, depth: usize, seen: &mut Vec<u64>) -> f64 {
        let (inner, own) = match base {
            Base::Column(_) => return self.column,
            Base::Constant(Constant { name, values, .. }) => {
                let repeated = name.is_some() && repeats(base, seen);
                let fitted = if repeated { 0 } else { values.len() - usize::from(name.is_none()) };
                // The values of one constant are alike, so each costs less than a constant of its own.
                return FREE_COEFFICIENT_BITS + fitted as f64 * (1.0 + digits);
            }
            Base::Bracket(sum) => (sum, BRACKET_BITS),
            Base::Call(function, sum) => {
                // A law that has one trigonometric function is likely to have it, or its inverse, again.
                let family = function.inverse().filter(|_| *function > Function::Log).map(|inverse| inverse.min(*function) as u64);
                let is_again = family.is_some_and(|family| seen.contains(&family));
                seen.extend(family);
                (sum, if is_again { CALL_BITS } else { CALL_BITS + function.bits() })
            }
        };
        let is_fitted = |(_, _, term): (_, _, &Term)| term.coefficient.free || term.factors.iter().any(|f| f.exponent.free);
        if repeats(base, seen) && !inner.all_terms().any(is_fitted) {
            return REPEAT_BITS;
        }
        // An argument of one term has no sign or further terms to spell out. Deep nests are rare in laws.
        let lone = if inner.terms.len() == 1 { TERM_BITS / 2.0 } else { 0.0 };
        own - lone + depth as f64 + self.sum(inner, digits, depth + 1, seen)
    }
}

fn repeats(base: &Base, seen: &mut Vec<u64>) -> bool {
    let shape = base.shape();
    let repeated = seen.contains(&shape);
    seen.push(shape);
    repeated
}

fn exponent_cost(exponent: Number, digits: f64) -> f64 {
    match exponent {
        Number { free: true, .. } => FREE_EXPONENT_BITS + digits,
        Number { value, .. } => exponent_bits(value).unwrap_or(FREE_EXPONENT_BITS + USUAL_DIGIT_BITS),
    }
}

/// The bits wasted by writing `count` parts in some order when any order would do.
fn order_bits(count: usize) -> f64 {
    (2..=count).map(|place| (place as f64).log2()).sum()
}
