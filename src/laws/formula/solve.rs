//! Turning an equation around.

use super::{Base, Factor, Number, Sum, Term};

/// `target = formula` solved for `column`, if that is mentioned once and each step on the way to it can be undone.
pub fn solved_for(formula: &Sum, target: usize, column: usize) -> Option<Sum> {
    let is_column = |factor: &Factor| factor.base == Base::Column(column);
    let holds = |factor: &Factor| {
        is_column(factor) || factor.base.inner().is_some_and(|inner| inner.all_factors().any(is_column))
    };
    let (mut side, mut sum) = (Sum::from(Term::of(Base::Column(target))), formula);
    while formula.mentions_of(column) == 1 {
        let at = sum.terms.iter().position(|term| term.factors.iter().any(holds))?;
        let others = sum.terms.iter().enumerate().filter(|(other, _)| *other != at);
        side.terms.extend(others.map(|(_, term)| term.clone().scaled(Number::exact(-1.0))));
        let which = sum.terms[at].factors.iter().position(holds)?;
        let Factor { base, exponent, odd, .. } = &sum.terms[at].factors[which];
        let alone = side.into_term().times(&sum.terms[at].without(&[which]).pow(-1.0));
        side = alone.raised(Number { value: 1.0 / exponent.value, ..*exponent }, *odd).into();
        match base {
            Base::Bracket(inner) => sum = inner,
            Base::Call(function, inner) => {
                (side, sum) = (Term::of(Base::Call(function.inverse()?, side)).into(), inner)
            }
            _ => return Some(side),
        }
    }
    None
}
