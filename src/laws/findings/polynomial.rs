//! Polynomials, multiplied out.

use crate::laws::fit::Scored;
use crate::laws::formula::{Base, Nice, Sum, Term};

/// A polynomial in one column, or a number times a sum, multiplied out. Of its many ways to be bracketed, one will by
/// luck save a constant. `None` for any other formula, and for a power of one bracket.
pub fn as_polynomial(scored: &Scored) -> Option<Sum> {
    fn expanded(sum: &Sum) -> Option<Sum> {
        let mut all = Sum::default();
        for term in &sum.terms {
            let mut product = Sum::from(Term::constant(term.coefficient));
            for factor in &term.factors {
                let (part, times) = match (&factor.base, factor.exponent.whole().filter(|_| !factor.needs_abs())?) {
                    (Base::Column(_), _) => (Term::product([factor.clone()]).into(), 1),
                    (Base::Bracket(inner), times @ 1..=4) => (expanded(inner)?, times),
                    _ => return None,
                };
                (0..times).for_each(|_| product = product.multiplied_out(&part));
            }
            all.terms.extend(product.terms);
        }
        all.flatten();
        Some(all)
    }
    let formula = &scored.formula;
    let is_one_power =
        formula.terms.len() == 1 && formula.mentions() == 1 && !formula.terms[0].factors[0].exponent.is(1.0);
    // A bracket with nothing but a number outside it is worth keeping only if its terms share that number.
    let is_unshared = |inner: &Sum| inner.terms.iter().any(|term| term.coefficient.value.abs() != 1.0);
    let is_lone = matches!(&formula.terms[..], [term] if matches!(&term.factors[..], [only] if only.exponent.is(1.0) && only.base.inner().is_some_and(is_unshared)));
    let is_bracketed = formula.columns().len() == 1 && formula.sums().len() > 1 && !is_one_power;
    let mut polynomial = (is_bracketed || (is_lone && formula.sums().len() == 2))
        .then(|| expanded(formula))?
        .filter(|own| is_lone || own.terms.len() <= 5)?;
    polynomial.each_term_mut(|term| {
        term.coefficient.free = !scored.residuals.is_exact || Nice::of(term.coefficient.value).is_none()
    });
    Some(polynomial)
}
