//! The length of a formula in bits: the model's half of the description length (Rissanen 1978).

use super::{Base, Constant, Factor, Function, Nice, Number, Sum, Term, exponent_bits};

/// What a fitted coefficient costs before its digits are paid for.
pub const FREE_COEFFICIENT_BITS: f64 = 3.5;
/// The same for a fitted exponent.
pub const FREE_EXPONENT_BITS: f64 = 6.0;
/// The digits of a fitted number, where formulas are compared by size alone.
const USUAL_DIGIT_BITS: f64 = 6.0;
/// One degree, in radians.
pub const DEGREE: f64 = std::f64::consts::PI / 180.0;
const TERM_BITS: f64 = 2.0;
const BRACKET_BITS: f64 = 1.5;
const CALL_BITS: f64 = 2.0;
const UNUSUAL_POWER_BITS: f64 = 4.5;
const SENSELESS_POWER_BITS: f64 = 4.0;
const ABS_BITS: f64 = 7.0;
/// What it costs to point at a part that the formula already has.
const REPEAT_BITS: f64 = 4.0;

/// What the parts of a formula cost in one table.
#[derive(Clone, Debug)]
pub struct Prices {
    /// Naming one column.
    pub column: f64,
    /// The columns whose units start from an arbitrary point, each with its offset: 273.15 for °C.
    pub zeros: Vec<(usize, f64)>,
    /// Whether some column is an angle in degrees, so that π/180 comes free.
    pub has_degrees: bool,
    /// The exponents of the base units in each column's unit, where that is known.
    pub dimensions: Vec<Option<[f64; 8]>>,
    /// The logarithm of the size of each column's unit in SI, or 0 where that is not known.
    pub scales: Vec<f64>,
}

impl Prices {
    pub fn new(dimensions: Vec<Option<[f64; 8]>>, zeros: Vec<(usize, f64)>) -> Self {
        Self {
            column: 1.0 + 0.75 * ((dimensions.len().max(2) - 1) as f64).log2(),
            zeros,
            has_degrees: false,
            scales: vec![0.0; dimensions.len()],
            dimensions,
        }
    }

    /// The bits of the form: everything but the digits of its fitted numbers.
    pub fn form(&self, formula: &Sum) -> f64 {
        self.sum(formula, 0.0, 0, &mut Vec::new())
    }

    /// The bits of the form, with each fitted number at a usual precision.
    pub fn size(&self, formula: &Sum) -> f64 {
        self.sum(formula, USUAL_DIGIT_BITS, 0, &mut Vec::new())
    }

    /// The size less what needs no search: constants by group, and the largest product of powers that multiplies a term.
    pub fn searched_size(&self, formula: &Sum) -> f64 {
        let mut formula = formula.clone();
        formula.each_term_mut(|term| term.factors.retain(|own| !matches!(own.base, Base::Constant(_))));
        let solved = |term: &Term| Term {
            factors: term.factors.iter().filter(|own| own.base.inner().is_none()).cloned().collect(),
            ..*term
        };
        self.size(&formula) - formula.terms.iter().map(|term| self.term_size(&solved(term))).fold(0.0, f64::max)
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
        self.foretold(value).or_else(|| Nice::of(value).map(|nice| nice.bits))
    }

    /// What a number costs that the units foretell: a degree in radians, or the zero of a scale of temperature.
    pub fn foretold(&self, value: f64) -> Option<f64> {
        let is_it = |own: f64| approx::relative_eq!(own, value.abs(), max_relative = 1e-12);
        if self.has_degrees && (is_it(DEGREE) || is_it(1.0 / DEGREE)) {
            return Some(0.0);
        }
        self.zeros.iter().any(|zero| is_it(zero.1)).then_some(2.0)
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
            let abs = if factor.needs_abs() && !factor.is_step() { ABS_BITS } else { 0.0 };
            let is_plain = factor.is_step() || matches!(factor.base, Base::Constant(_) | Base::Call(Function::Exp, _));
            let exponent = if is_plain {
                1.0
            } else {
                exponent_cost(factor.exponent, digits) + oddity(factor, depth) + steepness(factor)
            };
            // A power of a temperature in °C means nothing.
            let is_senseless =
                !factor.exponent.is(1.0) && self.zeros.iter().any(|zero| factor.base == Base::Column(zero.0));
            self.base(&factor.base, digits, depth, seen)
                + exponent
                + abs
                + if is_senseless { SENSELESS_POWER_BITS } else { 0.0 }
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
                let family = function
                    .inverse()
                    .filter(|_| *function > Function::Log)
                    .map(|inverse| inverse.min(*function) as u64);
                let is_again = family.is_some_and(|family| seen.contains(&family));
                seen.extend(family);
                (sum, if is_again { CALL_BITS } else { CALL_BITS + function.bits() })
            }
        };
        let is_fitted =
            |(_, _, term): (_, _, &Term)| term.coefficient.free || term.factors.iter().any(|f| f.exponent.free);
        if repeats(base, seen) && !inner.all_terms().any(is_fitted) {
            return REPEAT_BITS;
        }
        // An argument of one term has no sign or further terms to spell out. Deep nests are rare in laws.
        let lone = if inner.terms.len() == 1 { TERM_BITS / 2.0 } else { 0.0 };
        own - lone + depth as f64 + self.sum(inner, digits, depth + 1, seen)
    }
}

/// A very high power is mostly a device for fitting a few rows at one end.
fn steepness(factor: &Factor) -> f64 {
    let usual = if factor.base.inner().is_none() && !factor.exponent.free { 12.0 } else { 5.0 };
    2.0 * (factor.exponent.value.abs() - usual).max(0.0)
}

/// What a power costs beyond its exponent, for standing where laws seldom or often have one.
fn oddity(factor: &Factor, depth: usize) -> f64 {
    let has_square =
        |inner: &Sum| inner.all_factors().any(|own| own.exponent.whole().is_some_and(|whole| whole % 2 == 0));
    match (&factor.base, factor.exponent.value.abs()) {
        // The saturating ratio.
        (Base::Bracket(_), _) if factor.exponent.is(-1.0) => -1.5,
        (Base::Call(Function::Log, _), 2.0) => UNUSUAL_POWER_BITS,
        (_, 1.0 | 2.0) => 0.0,
        // The norm.
        (Base::Bracket(inner), 0.5) if has_square(inner) => 0.0,
        (Base::Column(_), _) if depth == 0 || factor.exponent.free || factor.exponent.whole().is_some() => 0.0,
        _ => UNUSUAL_POWER_BITS,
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
