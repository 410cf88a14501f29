//! Writing a formula for one column as the equation that a scientist would write.

use crate::laws::data::Data;
use crate::laws::formula::{Base, Factor, Function, Number, Sum, Term, without_denominators};

/// The largest power of the column that is taken to clear fractions from the exponents.
const MOST_POWER: i32 = 4;

/// The formula as it is shown: with each constant by group named, and with its term's coefficient folded into it.
pub fn named(formula: &Sum, data: &Data) -> Sum {
    let mut names = ["c", "k", "b", "a"].into_iter().map(str::to_owned).chain((1..).map(|number| format!("c{number}")));
    let mut formula = formula.clone();
    // c·x/(x + k) is how people write a saturating ratio, though c/(1 + k/x) is shorter.
    for term in &mut formula.terms {
        let brackets = Vec::from_iter(term.factors.iter().filter_map(|own| Some((own.exponent, own.base.inner()?))));
        if matches!(brackets[..], [(exponent, inner)] if exponent.is(-1.0) && inner.mentions() == 1) {
            *term = without_denominators(term);
        }
    }
    formula.each_term_mut(|term| {
        for factor in &mut term.factors {
            if let Base::Constant(constant) = &mut factor.base
                && constant.name.is_none()
            {
                constant.name = names.find(|name| data.table.find(name).is_err());
                constant.values.iter_mut().for_each(|value| *value *= term.coefficient.value.abs());
                term.coefficient = Number::exact(term.coefficient.value.signum());
            }
        }
    });
    formula
}

/// The two sides of `column = formula`. If no target was named, what varies goes left and what is constant goes right.
pub fn sides(column: usize, formula: &Sum, data: &Data) -> [Sum; 2] {
    let mut left = Term::of(Base::Column(column));
    let mut right = formula.clone();
    if data.target.is_none() {
        if let [Term { coefficient, factors }] = &formula.terms[..]
            && let [
                Factor {
                    base: Base::Call(function @ (Function::Asin | Function::Acos | Function::Atan), inner),
                    exponent,
                    ..
                },
            ] = &factors[..]
            && let Some(inverse) = function.inverse().filter(|_| exponent.is(1.0))
        {
            let angle = left.with(Number { value: 1.0 / coefficient.value, ..*coefficient });
            (left, right) = (Term::of(Base::Call(inverse, angle.into())), inner.clone());
        }
        if let Some(sides) = invariant(&left, &right, data) {
            return sides;
        }
    }
    [left.into(), named(&right, data)]
}

fn invariant(left: &Term, right: &Sum, data: &Data) -> Option<[Sum; 2]> {
    let [term] = &right.terms[..] else { return None };
    let (constants, varying): (Vec<Factor>, Vec<Factor>) =
        term.factors.iter().cloned().partition(|own| matches!(own.base, Base::Constant(_)));
    let is_plain = |factor: &Factor| {
        let is_small = factor.base.inner().is_none_or(|inner| inner.mentions() == 1 && inner.labels().is_empty());
        is_small && !factor.needs_abs() && !matches!(factor.base, Base::Call(Function::Exp, _))
    };
    let clears =
        |power: &i32| varying.iter().all(|own| own.exponent.times(Number::exact(f64::from(*power))).whole().is_some());
    let power =
        f64::from((1..=MOST_POWER).find(clears).filter(|_| !varying.is_empty() && varying.iter().all(is_plain))?);
    let mut level = Sum::from(Term { coefficient: term.coefficient, factors: constants }.pow(power));
    level.flatten();
    let (left, varying) = (left.clone().pow(power), Term::product(varying).pow(power));

    // With no constant to show, or where dividing would mean dividing by zero, the columns stay on their own sides.
    let can_vanish = |factor: &Factor| {
        let has_zero = |column: usize| data.sample.rows.series[column].has_zero;
        let is_offset = matches!(&factor.base, Base::Bracket(_)) && !factor.negative;
        factor.exponent.value > 0.0
            && (factor.negative
                || (!is_offset && Sum::from(Term::of(factor.base.clone())).columns().into_iter().any(has_zero)))
    };
    let has_constant = term.coefficient.free || !level.labels().is_empty();
    let [mut left, mut right] = if has_constant && !varying.factors.iter().any(can_vanish) {
        [left.times(&varying.pow(-1.0)).into(), level]
    } else {
        [left.into(), Sum::from(level.into_term().times(&varying))]
    };
    left.flatten();
    right.flatten();
    Some([left, named(&right, data)])
}
