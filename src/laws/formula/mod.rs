//! Formulas as nested sums of products, the shape in which a linear solve finds coefficients and exponents alike.

mod cost;
mod dimension;
mod function;
mod luck;
mod nice;
mod parse;
mod print;
mod shape;
mod solve;
mod sum;
mod tidy;

pub use cost::{DEGREE, FREE_COEFFICIENT_BITS, FREE_EXPONENT_BITS, Prices};
pub use dimension::constant_units;
pub use function::Function;
pub use luck::Standing;
pub use nice::{Nice, exponent_bits, nice_coefficient, nice_exponents};
pub use parse::parse;
pub use print::{Names, Style};
pub use solve::solved_for;
pub use tidy::without_denominators;

/// A coefficient or an exponent.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Number {
    pub value: f64,
    /// Whether it is fitted to the rows. One that is not is part of the form.
    pub free: bool,
}

impl Number {
    pub const ONE: Self = Self::exact(1.0);

    pub const fn exact(value: f64) -> Self {
        Self { value, free: false }
    }

    pub const fn fitted(value: f64) -> Self {
        Self { value, free: true }
    }

    pub fn is(self, value: f64) -> bool {
        !self.free && self.value == value
    }

    pub fn whole(self) -> Option<i32> {
        (!self.free && self.value.fract() == 0.0 && self.value.abs() < 1e6).then_some(self.value as i32)
    }

    pub fn times(self, other: Self) -> Self {
        Self { value: self.value * other.value, free: self.free || other.free }
    }

    pub fn plus(self, other: Self) -> Self {
        Self { value: self.value + other.value, free: self.free || other.free }
    }
}

/// A sum of terms: a whole formula, a bracket, or a function's argument.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sum {
    pub terms: Vec<Term>,
}

/// A coefficient times a product of powers.
#[derive(Clone, Debug, PartialEq)]
pub struct Term {
    pub coefficient: Number,
    pub factors: Vec<Factor>,
}

/// The size of a base raised to an exponent, with the base's sign if `odd`. So an exponent can move freely even where
/// the base is negative.
#[derive(Clone, Debug, PartialEq)]
pub struct Factor {
    pub base: Base,
    pub exponent: Number,
    pub odd: bool,
    /// Whether the base is negative on some row.
    pub negative: bool,
}

/// What a factor raises to a power.
#[derive(Clone, Debug, PartialEq)]
pub enum Base {
    Constant(Constant),
    Column(usize),
    Bracket(Sum),
    Call(Function, Sum),
}

/// A fitted constant that is more than a coefficient: it differs by group, or the user has named it.
#[derive(Clone, Debug, PartialEq)]
pub struct Constant {
    /// The user's name for it. Constants of one name share their values.
    pub name: Option<String>,
    /// The label column whose groups each have a value. Unless it is named, the first value stays as it is, and the
    /// term's coefficient carries the scale.
    pub by: Option<usize>,
    pub values: Vec<f64>,
}

impl Factor {
    /// An ordinary power.
    pub fn new(base: Base, exponent: f64) -> Self {
        Self { base, exponent: Number::exact(exponent), odd: exponent.rem_euclid(2.0) == 1.0, negative: false }
    }

    pub fn column(column: usize, exponent: f64) -> Self {
        Self::new(Base::Column(column), exponent)
    }

    /// A factor that does nothing until its exponent is fitted.
    pub fn dormant(base: Base) -> Self {
        Self { base, exponent: Number::fitted(0.0), odd: false, negative: false }
    }

    /// A constant for each of the `groups` groups of a label column, all equal for now.
    pub fn by_group(label: usize, groups: usize) -> Self {
        Self::new(Base::Constant(Constant { name: None, by: Some(label), values: vec![1.0; groups] }), 1.0)
    }

    /// Whether it takes an absolute value to write it.
    pub fn needs_abs(&self) -> bool {
        self.negative && self.exponent.whole().is_none_or(|whole| (whole % 2 != 0) != self.odd)
    }

    /// Whether it is the sign of one column less a constant.
    pub fn is_step(&self) -> bool {
        let is_shifted = |inner: &Sum| inner.sums().len() == 1 && inner.mentions() == 1;
        self.odd && self.exponent.is(0.0) && matches!(&self.base, Base::Bracket(inner) if is_shifted(inner))
    }

    /// The factor to the power `exponent`, with its sign only if `odd`.
    pub fn raised(mut self, exponent: Number, odd: bool) -> Self {
        self.exponent = self.exponent.times(exponent);
        self.odd &= odd;
        self
    }
}

impl Base {
    pub fn inner(&self) -> Option<&Sum> {
        match self {
            Self::Bracket(sum) | Self::Call(_, sum) => Some(sum),
            Self::Constant(_) | Self::Column(_) => None,
        }
    }

    pub fn inner_mut(&mut self) -> Option<&mut Sum> {
        match self {
            Self::Bracket(sum) | Self::Call(_, sum) => Some(sum),
            Self::Constant(_) | Self::Column(_) => None,
        }
    }
}

impl Term {
    pub fn constant(coefficient: Number) -> Self {
        Self { coefficient, factors: Vec::new() }
    }

    pub fn product(factors: impl IntoIterator<Item = Factor>) -> Self {
        Self { coefficient: Number::ONE, factors: factors.into_iter().collect() }
    }

    pub fn of(base: Base) -> Self {
        Self::product([Factor::new(base, 1.0)])
    }

    pub fn with(self, coefficient: Number) -> Self {
        Self { coefficient, ..self }
    }

    pub fn scaled(self, by: Number) -> Self {
        Self { coefficient: self.coefficient.times(by), ..self }
    }

    /// Multiplies a factor in. Powers of one base merge.
    pub fn push(&mut self, factor: Factor) {
        match self.factors.iter_mut().find(|own| own.base == factor.base) {
            Some(own) if !matches!(own.base, Base::Constant(Constant { name: None, .. })) => {
                own.exponent = own.exponent.plus(factor.exponent);
                own.odd ^= factor.odd;
                own.negative |= factor.negative;
            }
            _ => self.factors.push(factor),
        }
    }

    pub fn times(mut self, other: &Self) -> Self {
        other.factors.iter().for_each(|factor| self.push(factor.clone()));
        self.scaled(other.coefficient)
    }

    /// The term's size to the power `exponent`, with its sign only if `odd`.
    pub fn raised(self, exponent: Number, odd: bool) -> Self {
        let Number { value, free } = self.coefficient;
        let size = value.abs().powf(exponent.value);
        let free = free || (exponent.free && value.abs() != 1.0);
        let coefficient = Number { value: if odd { size.copysign(value) } else { size }, free };
        Self { coefficient, factors: self.factors.into_iter().map(|factor| factor.raised(exponent, odd)).collect() }
    }

    /// The ordinary power.
    pub fn pow(self, exponent: f64) -> Self {
        self.raised(Number::exact(exponent), exponent.rem_euclid(2.0) == 1.0)
    }

    /// The term less its factors at the places `gone`.
    pub fn without(&self, gone: &[usize]) -> Self {
        let kept = self.factors.iter().enumerate().filter(|(at, _)| !gone.contains(at));
        Self { coefficient: self.coefficient, factors: kept.map(|(_, factor)| factor.clone()).collect() }
    }

    /// Lets its own exponents be fitted.
    pub fn loosen(&mut self) {
        for factor in &mut self.factors {
            factor.exponent.free |= !matches!(factor.base, Base::Constant(_) | Base::Call(Function::Exp, _));
        }
    }

    /// Lets it take a power of each of `columns` that it lacks.
    pub fn widen(&mut self, columns: &[usize]) {
        for &column in columns {
            if self.factors.iter().all(|factor| factor.base != Base::Column(column)) {
                self.factors.push(Factor::dormant(Base::Column(column)));
            }
        }
    }

    /// The factors that are powers of columns.
    pub fn monomial(&self) -> Self {
        Self::product(self.factors.iter().filter(|factor| matches!(factor.base, Base::Column(_))).cloned())
    }
}

#[cfg(test)]
mod tests;
