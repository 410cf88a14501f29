//! Building, walking and evaluating a whole formula.

use super::{Base, Constant, Factor, Number, Sum, Term};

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

    /// Changes the sum at `place` of [`Sum::sums`].
    pub fn edit(&mut self, place: usize, change: impl FnOnce(&mut Self)) {
        let (mut seen, mut change) = (0, Some(change));
        self.each_sum_mut(&mut |sum| {
            if let Some(change) = change.take_if(|_| seen == place) {
                change(sum);
            }
            seen += 1;
        });
    }

    /// A copy after [`Sum::edit`].
    pub fn edited(&self, place: usize, change: impl FnOnce(&mut Self)) -> Self {
        let mut copy = self.clone();
        copy.edit(place, change);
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

    /// How many of its coefficients and exponents are fitted.
    pub fn fitted_numbers(&self) -> usize {
        self.all_terms().filter(|(.., term)| term.coefficient.free).count()
            + self.all_factors().filter(|own| own.exponent.free).count()
    }

    /// How often it mentions one column.
    pub fn mentions_of(&self, column: usize) -> usize {
        self.all_factors().filter(|factor| factor.base == Base::Column(column)).count()
    }

    /// The factor whose base holds the sum at `place` of [`Sum::sums`]. The outermost sum has none.
    pub fn holder(&self, place: usize) -> Option<&Factor> {
        let sum = self.sums()[place];
        self.all_factors().find(|factor| factor.base.inner().is_some_and(|inner| std::ptr::eq(inner, sum)))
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

fn distinct(items: impl Iterator<Item = usize>) -> Vec<usize> {
    let mut items: Vec<usize> = items.collect();
    items.sort_unstable();
    items.dedup();
    items
}
