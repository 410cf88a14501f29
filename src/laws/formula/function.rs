//! The functions that a formula may call, with their slopes.

use std::f64::consts::FRAC_PI_2;

use crate::simd::{cos, exp, ln, sin, vectorised};

/// A function of one argument. Roots and absolute values are powers, and are not here.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Function {
    Exp,
    Log,
    Sin,
    Cos,
    Tan,
    Tanh,
    Sinh,
    Cosh,
    Asin,
    Acos,
    Atan,
}

use Function::*;

/// How steeply the inverse sine goes on outside its domain, so that a fit that strays there is led back.
const STRAY_SLOPE: f64 = 4.0;

impl Function {
    pub const ALL: [Self; 11] = [Exp, Log, Sin, Cos, Tan, Tanh, Sinh, Cosh, Asin, Acos, Atan];

    pub fn name(self) -> &'static str {
        ["exp", "log", "sin", "cos", "tan", "tanh", "sinh", "cosh", "asin", "acos", "atan"][self as usize]
    }

    /// What it costs to name it. The common ones are cheap.
    pub fn bits(self) -> f64 {
        match self {
            Exp => 2.0,
            Log | Sin | Cos => 2.7,
            Asin => 4.0,
            Tan | Tanh => 5.0,
            Cosh | Acos | Atan | Sinh => 6.0,
        }
    }

    /// What the value is multiplied by when the argument changes sign, if the function has such a symmetry.
    pub fn parity(self) -> Option<f64> {
        match self {
            Sin | Tan | Tanh | Sinh | Asin | Atan => Some(-1.0),
            Cos | Cosh => Some(1.0),
            Exp | Log | Acos => None,
        }
    }

    /// Whether it repeats.
    pub fn is_wave(self) -> bool {
        matches!(self, Sin | Cos | Tan)
    }

    /// The function that undoes it.
    pub fn inverse(self) -> Option<Self> {
        let pairs = [(Exp, Log), (Sin, Asin), (Cos, Acos), (Tan, Atan)];
        pairs.into_iter().flat_map(|(a, b)| [(a, b), (b, a)]).find(|pair| pair.0 == self).map(|pair| pair.1)
    }

    /// The standard library's value.
    pub fn plain(self, x: f64) -> f64 {
        let all = [
            f64::exp,
            f64::ln,
            f64::sin,
            f64::cos,
            f64::tan,
            f64::tanh,
            f64::sinh,
            f64::cosh,
            f64::asin,
            f64::acos,
            f64::atan,
        ];
        all[self as usize](x)
    }

    /// Whether `x` is in its domain.
    pub fn accepts(self, x: f64) -> bool {
        match self {
            Log => x > 0.0,
            Asin | Acos => x.abs() <= 1.0 + 1e-12,
            _ => true,
        }
    }

    /// Replaces each argument by its value. Outside the domain the function goes on in a way that a fit can follow.
    pub fn apply(self, values: &mut [f64]) {
        macro_rules! each {
            (|$x:ident| $value:expr) => {
                vectorised(
                    #[inline(always)]
                    || {
                        for slot in values.iter_mut() {
                            let $x = *slot;
                            *slot = $value;
                        }
                    },
                )
            };
        }
        match self {
            Exp => each!(|x| exp(x)),
            Log => each!(|x| ln(x.abs())),
            Sin => each!(|x| sin(x)),
            Cos => each!(|x| cos(x)),
            Tan => each!(|x| sin(x) / cos(x)),
            Tanh => each!(|x| tanh(x)),
            Sinh => each!(|x| sinh(x)),
            Cosh => each!(|x| cosh(x)),
            Asin => each!(|x| asin(x)),
            Acos => each!(|x| FRAC_PI_2 - asin(x)),
            Atan => each!(|x| atan(x)),
        }
    }

    /// Multiplies `adjoints` by the slope at each argument.
    pub fn chain(self, arguments: &[f64], values: &[f64], adjoints: &mut [f64]) {
        macro_rules! each {
            (|$x:pat_param, $y:pat_param| $slope:expr) => {
                vectorised(
                    #[inline(always)]
                    || {
                        for ((adjoint, &$x), &$y) in adjoints.iter_mut().zip(arguments).zip(values) {
                            *adjoint *= $slope;
                        }
                    },
                )
            };
        }
        match self {
            Exp => each!(|_, y| y),
            Log => each!(|x, _| 1.0 / x),
            Sin => each!(|x, _| cos(x)),
            Cos => each!(|x, _| -sin(x)),
            Tan => each!(|_, y| y.mul_add(y, 1.0)),
            Tanh => each!(|_, y| y.mul_add(-y, 1.0)),
            Sinh => each!(|x, _| cosh(x)),
            Cosh => each!(|x, _| sinh(x)),
            Asin => each!(|x, _| asin_slope(x)),
            Acos => each!(|x, _| -asin_slope(x)),
            Atan => each!(|x, _| 1.0 / x.mul_add(x, 1.0)),
        }
    }
}

#[inline(always)]
fn cosh(x: f64) -> f64 {
    let rising = exp(x.abs());
    0.5 * (rising + 1.0 / rising)
}

#[inline(always)]
fn sinh(x: f64) -> f64 {
    let (rising, square) = (exp(x), x * x);
    let series = x * square.mul_add(square.mul_add(square.mul_add(1.0 / 5040.0, 1.0 / 120.0), 1.0 / 6.0), 1.0);
    if x.abs() < 0.05 { series } else { 0.5 * (rising - 1.0 / rising) }
}

#[inline(always)]
fn tanh(x: f64) -> f64 {
    if x.abs() > 30.0 { 1.0_f64.copysign(x) } else { sinh(x) / cosh(x) }
}

/// Halves the angle three times, after which the Taylor series is short.
#[inline(always)]
fn atan(x: f64) -> f64 {
    let mut tangent = x.clamp(-1e100, 1e100);
    for _ in 0..3 {
        tangent /= 1.0 + tangent.mul_add(tangent, 1.0).sqrt();
    }
    let mut sum = 0.0_f64;
    for odd in [21.0, 19.0, 17.0, 15.0, 13.0, 11.0, 9.0, 7.0, 5.0, 3.0, 1.0] {
        sum = sum.mul_add(-tangent * tangent, 1.0 / odd);
    }
    8.0 * tangent * sum
}

#[inline(always)]
fn asin(x: f64) -> f64 {
    let inside = x.clamp(-1.0, 1.0);
    2.0 * atan(inside / (1.0 + inside.mul_add(-inside, 1.0).sqrt())) + STRAY_SLOPE * (x - inside)
}

#[inline(always)]
fn asin_slope(x: f64) -> f64 {
    if x.abs() < 1.0 { 1.0 / x.mul_add(-x, 1.0).sqrt() } else { STRAY_SLOPE }
}

#[cfg(test)]
mod tests {
    use approx::assert_relative_eq;

    use super::*;

    #[test]
    fn vector_values_and_slopes_match_the_plain_ones() {
        for function in Function::ALL {
            let grid = (-400..400).map(|step| f64::from(step) * 0.0123 + 1e-4);
            let arguments: Vec<f64> = grid.filter(|&x| function.accepts(x * 1.01) && x.abs() > 0.01).collect();
            let (mut values, mut slopes) = (arguments.clone(), vec![1.0; arguments.len()]);
            function.apply(&mut values);
            function.chain(&arguments, &values, &mut slopes);
            for ((&x, value), slope) in arguments.iter().zip(values).zip(slopes) {
                assert_relative_eq!(value, function.plain(x), max_relative = 1e-13);
                let difference = (function.plain(x + 1e-7) - function.plain(x - 1e-7)) / 2e-7;
                assert_relative_eq!(slope, difference, max_relative = 1e-5, epsilon = 1e-7);
            }
        }
    }
}
