//! Ways of looking at the target under which a law may be a plain sum or product.

use super::dictionary::one_plus;
use crate::laws::formula::{Base, Factor, Function, Number, Sum, Term};

/// What is fitted in place of the target.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum View {
    /// The target to this power.
    Power(f64),
    /// The value of which the target is this function.
    Inside(Function),
    /// The logarithm of what the target lacks of 1.
    Shortfall,
    /// The logarithm of the odds against, for a target that is a probability.
    Odds,
}

impl View {
    pub const PLAIN: Self = Self::Power(1.0);

    /// The target `y` in this view, and how fast `y` changes with that. NaN where it has no value.
    pub fn of(self, y: f64) -> (f64, f64) {
        match self {
            Self::Power(exponent) => (y.powf(exponent), (y.powf(1.0 - exponent) / exponent).abs()),
            Self::Shortfall => ((-y).ln_1p(), 1.0 - y),
            Self::Odds => ((1.0 / y - 1.0).ln(), y * (1.0 - y)),
            Self::Inside(Function::Exp) => (y.abs().ln(), y.abs()),
            Self::Inside(function) => {
                let inside = function.inverse().map_or(f64::NAN, |inverse| inverse.plain(y));
                let mut slope = [1.0];
                function.chain(&[inside], &[y], &mut slope);
                // A row that the function cannot give back is outside its range.
                let is_reached = (function.plain(inside) - y).abs() < 1e-6 * (1.0 + y.abs());
                (if is_reached { inside } else { f64::NAN }, slope[0].abs().min(30.0))
            }
        }
    }

    /// The formula for the target, given the one for this view. `sign` is the target's usual sign.
    pub fn undo(self, formula: Sum, sign: f64) -> Sum {
        let (factor, coefficient) = match self {
            Self::PLAIN => return formula,
            Self::Shortfall | Self::Odds => {
                let exponential = Term::of(Base::Call(Function::Exp, formula));
                let (sign, exponent) = if self == Self::Odds { (1.0, -1.0) } else { (-1.0, 1.0) };
                (Factor::new(one_plus(exponential.with(Number::fitted(sign))), exponent), 1.0)
            }
            Self::Power(exponent) => {
                (Factor::new(Base::Bracket(formula), 1.0 / exponent), if exponent % 2.0 == 0.0 { sign } else { 1.0 })
            }
            Self::Inside(function) => {
                (Factor::new(Base::Call(function, formula), 1.0), if function == Function::Exp { sign } else { 1.0 })
            }
        };
        Term::product([factor]).with(Number::fitted(coefficient)).into()
    }

    /// The view of the target called `name`, in words.
    pub fn title(self, name: &str) -> String {
        match self {
            Self::PLAIN => name.to_owned(),
            Self::Shortfall => format!("log(1 - {name})"),
            Self::Odds => format!("log(1/{name} - 1)"),
            Self::Power(-1.0) => format!("1/{name}"),
            Self::Power(2.0) => format!("{name}²"),
            Self::Power(exponent) => format!("{name}^({exponent})"),
            Self::Inside(function) => format!("{}({name})", function.inverse().unwrap_or(function).name()),
        }
    }
}
