//! Parts of a formula that stand in for something else. They cost few bits, on the assumption that they are used for what
//! they are.

use std::f64::consts::TAU;

use super::{Fit, Role, Tape};
use crate::laws::formula::{Base, DEGREE, Function, Sum, Term};

const BUMP_BITS: f64 = 12.0;
const BEND_BITS: f64 = 6.0;

/// Whether some part is a simpler thing in disguise: the angle of a bare sine or cosine, which is a straight line, or a
/// function of nothing but constants by group, which is another such constant.
pub fn is_disguised(formula: &Sum) -> bool {
    let is_wave = |term: &Term| {
        let is_whole = (term.coefficient.value.abs() - 1.0).abs() < 1e-6;
        is_whole
            && matches!(&term.factors[..], [only] if matches!(only.base, Base::Call(Function::Sin | Function::Cos, _)))
    };
    formula.all_factors().any(|factor| match &factor.base {
        Base::Call(Function::Asin | Function::Acos, inner) if inner.terms.iter().all(is_wave) => true,
        base => base.inner().is_some_and(|inner| inner.columns().is_empty() && inner.labels().len() == 1),
    })
}

/// Whether some function is so far into its flat ends that a coefficient inside it could be any size at all.
pub fn is_saturated(formula: &Sum, fit: &Fit) -> bool {
    let deviation = (fit.error / fit.used as f64).sqrt();
    fit.tape.parameters.iter().zip(&fit.scales).any(|(own, &scale)| {
        let is_idle = scale == 0.0 || fit.tape.numbers[own.number].abs() < 0.1 * deviation * scale;
        is_idle
            && own.role == Role::Coefficient
            && formula.holder(own.sum).is_some_and(|holder| matches!(holder.base, Base::Call(..)))
    })
}

/// What a formula costs for its stand-ins. `tape` holds its values.
pub fn stand_in_bits(formula: &Sum, tape: &Tape) -> f64 {
    wave_bits(formula, tape) + BEND_BITS * f64::from(formula.sums().into_iter().any(has_opposed_powers))
}

/// Whether one power of a column is taken from a fractional one, as in `a·√x − b·x`. That imitates a curve that
/// levels off, and then falls away beyond the rows.
fn has_opposed_powers(sum: &Sum) -> bool {
    let power = |term: &Term| {
        let mut varying = term.factors.iter().filter(|own| !matches!(own.base, Base::Constant(_)));
        let (Base::Column(column), exponent) = varying.next().map(|own| (&own.base, own.exponent.value))? else {
            return None;
        };
        varying.next().is_none().then_some((*column, exponent, term.coefficient.value))
    };
    let powers = || sum.terms.iter().filter_map(power);
    powers().any(|(column, exponent, coefficient)| {
        exponent.fract() != 0.0
            && powers().any(|other| other.0 == column && other.1 * exponent > 0.0 && other.2 * coefficient < 0.0)
    })
}

/// The charge for waves that do not repeat within the rows, and whose arguments are no angles. Such a wave is only a bump
/// if luck has put it far from its origin or a high power has made a bell of it, and only a bend if it never turns.
fn wave_bits(formula: &Sum, tape: &Tape) -> f64 {
    let bits = |(place, inner): (usize, &Sum)| {
        let factor = formula.holder(place)?;
        let Base::Call(function @ (Function::Sin | Function::Cos | Function::Tan), _) = factor.base else {
            return None;
        };
        let sizes = tape.sum_values(place).iter().map(|phase| phase.abs());
        let (least, most) =
            sizes.fold((f64::INFINITY, 0.0_f64), |(least, most), size| (least.min(size), most.max(size)));
        let has_rate =
            |term: &Term, rates: &[f64]| !term.coefficient.free && rates.contains(&term.coefficient.value.abs());
        let is_plain = |term: &Term| has_rate(term, &[0.5, 1.0, 2.0]);
        let holds_it = |outer: &Sum| outer.sums().iter().any(|&sum| std::ptr::eq(sum, inner));
        let is_exponent = || {
            formula.all_factors().any(|own| matches!(&own.base, Base::Call(Function::Exp, outer) if holds_it(outer)))
        };
        let is_far = matches!(&inner.terms[..], [only] if !is_plain(only) || is_exponent()) && least > 1.0;
        let is_angle = |term: &Term| !term.factors.is_empty() && (is_plain(term) || has_rate(term, &[DEGREE]));
        let is_bell = factor.exponent.value > 2.0 && !inner.terms.iter().all(is_angle);
        let has_free_rate = |term: &Term| {
            term.coefficient.free
                && !term.factors.is_empty()
                && (term.coefficient.value.abs() / DEGREE - 1.0).abs() > 0.2
        };
        let is_bend = function != Function::Tan && most < TAU / 4.0 && inner.terms.iter().any(has_free_rate);
        let bits = if is_far || is_bell { BUMP_BITS } else { BEND_BITS * f64::from(is_bend) };
        (most - least < 1.5 * TAU).then_some(bits)
    };
    formula.sums().into_iter().enumerate().skip(1).filter_map(bits).sum()
}
