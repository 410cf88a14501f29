//! Formulas as nested sums of products, the shape in which a linear solve finds coefficients and exponents alike.

mod cost;
mod dimension;
mod function;
mod nice;
mod parse;
mod print;
mod solve;
mod tidy;

use std::hash::{Hash, Hasher};

pub use cost::{DEGREE, FREE_COEFFICIENT_BITS, FREE_EXPONENT_BITS, Prices};
pub use dimension::constant_units;
pub use function::Function;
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

    /// Equal for bases that differ only in their fitted numbers.
    pub fn shape(&self) -> u64 {
        let inner = self.inner().map(Sum::shape);
        match self {
            Self::Constant(constant) => hashed((0, &constant.name, constant.by)),
            Self::Column(column) => hashed((1, column)),
            Self::Bracket(_) => hashed((2, inner)),
            Self::Call(function, _) => hashed((3, function, inner)),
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

    /// Equal for terms that differ only in their coefficient and their fitted numbers.
    pub fn shape(&self) -> u64 {
        let factor = |factor: &Factor| hashed((factor.base.shape(), exact_part(factor.exponent), factor.needs_abs()));
        self.factors.iter().map(factor).fold(0, u64::wrapping_add)
    }
}

impl From<Term> for Sum {
    fn from(term: Term) -> Self {
        Self { terms: vec![term] }
    }
}

impl Sum {
    pub fn of(terms: impl IntoIterator<Item = Term>) -> Self {
        Self { terms: terms.into_iter().collect() }
    }

    /// The sum as one term, in brackets if need be.
    pub fn into_term(mut self) -> Term {
        if self.terms.len() == 1 { self.terms.remove(0) } else { Term::of(Base::Bracket(self)) }
    }

    /// The product of two sums, with no brackets round either.
    pub fn multiplied_out(&self, other: &Self) -> Self {
        let mut product = Self::of(self.terms.iter().flat_map(|a| other.terms.iter().map(|b| a.clone().times(b))));
        product.flatten();
        product
    }

    pub fn scale(&mut self, by: Number) {
        self.terms.iter_mut().for_each(|term| term.coefficient = term.coefficient.times(by));
    }

    /// Equal for formulas that differ only in their fitted numbers and in the order of their parts.
    pub fn shape(&self) -> u64 {
        self.terms.iter().map(|term| hashed((term.shape(), exact_part(term.coefficient)))).fold(0, u64::wrapping_add)
    }

    /// This sum and every sum inside it, outermost first. Places in this list are how a sum is addressed.
    pub fn sums(&self) -> Vec<&Self> {
        let mut sums = vec![self];
        for inner in self.terms.iter().flat_map(|term| &term.factors).filter_map(|factor| factor.base.inner()) {
            sums.extend(inner.sums());
        }
        sums
    }

    /// Visits the sums in the order of [`Sum::sums`].
    pub fn each_sum_mut(&mut self, visit: &mut impl FnMut(&mut Self)) {
        visit(self);
        for factor in self.terms.iter_mut().flat_map(|term| &mut term.factors) {
            if let Some(inner) = factor.base.inner_mut() {
                inner.each_sum_mut(visit);
            }
        }
    }

    pub fn each_term_mut(&mut self, mut visit: impl FnMut(&mut Term)) {
        self.each_sum_mut(&mut |sum| sum.terms.iter_mut().for_each(&mut visit));
    }

    /// A copy in which the sum at `place` of [`Sum::sums`] has been changed.
    pub fn edited(&self, place: usize, change: impl FnOnce(&mut Self)) -> Self {
        let (mut copy, mut seen, mut change) = (self.clone(), 0, Some(change));
        copy.each_sum_mut(&mut |sum| {
            if let Some(change) = change.take_if(|_| seen == place) {
                change(sum);
            }
            seen += 1;
        });
        copy
    }

    /// Every term, with the place of its sum and its place in that sum.
    pub fn all_terms(&self) -> impl Iterator<Item = (usize, usize, &Term)> {
        let sums = self.sums().into_iter().enumerate();
        sums.flat_map(|(place, sum)| sum.terms.iter().enumerate().map(move |(at, term)| (place, at, term)))
    }

    pub fn all_factors(&self) -> impl Iterator<Item = &Factor> {
        self.all_terms().flat_map(|(_, _, term)| &term.factors)
    }

    /// The numeric columns that it mentions, in order.
    pub fn columns(&self) -> Vec<usize> {
        distinct(
            self.all_factors()
                .filter_map(|factor| if let Base::Column(column) = factor.base { Some(column) } else { None }),
        )
    }

    /// The label columns that its constants go by, in order.
    pub fn labels(&self) -> Vec<usize> {
        distinct(
            self.all_factors().filter_map(|factor| if let Base::Constant(own) = &factor.base { own.by } else { None }),
        )
    }

    /// Mentions of columns, named constants and functions: the size that users see and can limit.
    pub fn mentions(&self) -> usize {
        self.all_factors().filter(|factor| !matches!(factor.base, Base::Bracket(_))).count()
    }

    /// Visits every term whose exponents may move. The plainest term of each bracket is passed over, since a change in
    /// its exponents is the same as a change outside the bracket.
    pub fn each_movable_term(&mut self, visit: &mut impl FnMut(&mut Term)) {
        fn walk(sum: &mut Sum, is_bracket: bool, visit: &mut impl FnMut(&mut Term)) {
            let plainness = |&at: &usize| {
                (sum.terms[at].factors.iter().filter(|f| f.exponent.free).count(), sum.terms[at].factors.len())
            };
            let anchor = (0..sum.terms.len()).min_by_key(plainness).filter(|_| is_bracket);
            for (at, term) in sum.terms.iter_mut().enumerate() {
                if anchor != Some(at) {
                    visit(term);
                }
                for factor in &mut term.factors {
                    let is_bracket = matches!(factor.base, Base::Bracket(_));
                    factor.base.inner_mut().into_iter().for_each(|inner| walk(inner, is_bracket, visit));
                }
            }
        }
        walk(self, false, visit);
    }

    /// The formula with the user's named constants folded into fitted coefficients.
    pub fn unnamed(&self) -> Self {
        let mut formula = self.clone();
        formula.each_term_mut(|term| {
            for factor in &mut term.factors {
                if let Base::Constant(Constant { by: None, values, .. }) = &factor.base {
                    factor.base = Base::Bracket(Term::constant(Number::fitted(values[0])).into());
                }
            }
        });
        formula.flatten();
        formula
    }

    /// A copy in which every coefficient is fitted.
    pub fn with_free_coefficients(&self) -> Self {
        let mut free = self.clone();
        free.each_term_mut(|term| term.coefficient.free = true);
        free
    }

    /// A copy in which every coefficient and exponent is fitted.
    pub fn loosened(&self) -> Self {
        let mut loose = self.with_free_coefficients();
        loose.each_movable_term(&mut Term::loosen);
        loose
    }

    /// The value at one row, by the standard library's functions. Outside the formula's domain it is NaN.
    pub fn at(&self, column: &impl Fn(usize) -> f64, group: &impl Fn(usize) -> Option<usize>) -> f64 {
        let factor = |factor: &Factor| {
            let base = match &factor.base {
                Base::Constant(Constant { by: None, values, .. }) => values[0],
                Base::Constant(Constant { by: Some(label), values, .. }) => {
                    group(*label).map_or(f64::NAN, |at| values[at])
                }
                Base::Column(place) => column(*place),
                Base::Bracket(sum) => sum.at(column, group),
                Base::Call(function, sum) => function.plain(sum.at(column, group)),
            };
            let power = if factor.needs_abs() { base.abs() } else { base }.powf(factor.exponent.value);
            if factor.needs_abs() && factor.odd { power.copysign(base) } else { power }
        };
        self.terms.iter().map(|term| term.coefficient.value * term.factors.iter().map(factor).product::<f64>()).sum()
    }
}

/// What a number adds to a shape: its leading digits if it is exact, and nothing if it is fitted.
fn exact_part(number: Number) -> Option<(u32, i32)> {
    let (mantissa, exponent) = libm::frexp(number.value);
    (!number.free).then_some(((mantissa as f32).to_bits(), exponent))
}

fn hashed(value: impl Hash) -> u64 {
    let mut hasher = rustc_hash::FxHasher::default();
    value.hash(&mut hasher);
    // Shapes are added together, so the bits must be well mixed.
    xxhash_rust::xxh3::xxh3_64(&hasher.finish().to_le_bytes())
}

fn distinct(items: impl Iterator<Item = usize>) -> Vec<usize> {
    let mut items: Vec<usize> = items.collect();
    items.sort_unstable();
    items.dedup();
    items
}

#[cfg(test)]
mod tests;
