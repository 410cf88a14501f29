//! Curves of one argument, each at the scales where it bends within the argument's range.

use std::f64::consts::PI;

use super::dictionary::one_plus;
use crate::laws::Grammar;
use crate::laws::fit::{combine, quantiles};
use crate::laws::formula::{Base, Factor, Function, Number, Sum, Term};

/// `outside + function(inside + scale·core)`. With no function and something outside, the function is a power.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shape {
    pub function: Option<Function>,
    pub inside: f64,
    pub outside: f64,
    pub scale: Number,
}

impl Shape {
    pub fn values(&self, core: &[f64], out: &mut [f64]) {
        combine(out, core, |_, value| value.mul_add(self.scale.value, self.inside));
        match self.function {
            Some(function) => function.apply(out),
            None if self.outside != 0.0 => combine(out, core, |value, _| value.abs().sqrt()),
            None => {}
        }
        combine(out, core, |value, _| value + self.outside);
    }

    /// The shape of `core`, with every coefficient fitted.
    pub fn of(&self, core: &Term) -> Base {
        let scaled = core.clone().with(Number::fitted(self.scale.value));
        let plus = |term: Term, constant: f64| {
            Sum::of([term].into_iter().chain((constant != 0.0).then(|| Term::constant(Number::fitted(constant)))))
        };
        let inner = match self.function {
            None => one_plus(scaled),
            Some(function) => Base::Call(function, plus(scaled, self.inside)),
        };
        if self.outside == 0.0 {
            return inner;
        }
        let exponent = if self.function.is_none() { Number::fitted(0.5) } else { Number::ONE };
        let curve = Term::product([Factor { exponent, ..Factor::new(inner, exponent.value) }]);
        Base::Bracket(plus(curve, self.outside).with_free_coefficients())
    }

    /// What it adds to a formula's length, beyond its core.
    pub fn bits(&self) -> f64 {
        let constants = [self.inside, self.outside].iter().filter(|&&constant| constant != 0.0).count() as f64;
        self.function.map_or(0.0, |function| 2.0 + function.bits())
            + 3.0 * constants
            + if self.scale.free { 7.0 } else { 0.0 }
    }

    /// Shapes of one family differ only in scale, and a fit takes them to the same place.
    pub fn family(&self) -> (Option<Function>, i8, i8, bool) {
        (self.function, self.inside as i8, self.outside as i8, self.scale.value > 0.0)
    }
}

/// The shapes worth trying on a core with these values.
pub fn shapes(core: &[f64], grammar: &Grammar) -> Vec<Shape> {
    use Function::*;
    let sizes = core.iter().take(192).map(|value| value.abs()).filter(|size| *size > 1e-90);
    let [least, low, middle, high] = quantiles(sizes, [0.0, 0.2, 0.5, 0.8]);
    let most = core.iter().fold(0.0_f64, |most, value| most.max(value.abs()));
    if !(middle > 0.0 && most.is_finite()) {
        return Vec::new();
    }
    let (rises, falls) = (core.iter().any(|&value| value > 0.0), core.iter().any(|&value| value < 0.0));
    let signs: &[f64] = if !falls {
        &[1.0]
    } else if rises {
        &[1.0, -1.0]
    } else {
        &[-1.0]
    };

    let mut shapes = Vec::new();
    let mut add = |function: Option<Function>, inside: f64, outside: f64, scales: &[f64], plain: &[f64]| {
        let signs = &signs[..if function.and_then(Function::parity).is_some() { 1 } else { signs.len() }];
        // A plain scale such as 1 is cheap, but only where the curve then bends in range.
        let plain = plain
            .iter()
            .filter(|scale| scale.abs() * most > 0.02 && scale.abs() * low < 50.0)
            .map(|&scale| Number::exact(scale));
        for scale in scales.iter().map(|&scale| Number::fitted(scale)).chain(plain) {
            shapes.extend(signs.iter().map(|&sign| Shape {
                function,
                inside,
                outside,
                scale: scale.times(Number::exact(sign)),
            }));
        }
    };
    add(None, 1.0, 0.0, &[0.4 / most, 1.0 / high, 1.0 / middle, 1.5 / low, 3.0 / least], &[1.0, -1.0]);
    add(
        None,
        1.0,
        0.0,
        &[-0.4 / most, -0.8 / most, -0.97 / most, -1.1 / least, -2.0 / least, -1.0 / low, -1.0 / middle, -1.0 / high],
        &[],
    );
    add(None, 1.0, -1.0, &[1.0 / middle, 6.0 / middle], &[]);
    add(Some(Exp), 0.0, 0.0, &[1.5 / most, -1.0 / most, -1.0 / middle, -2.0 / low], &[]);
    add(
        Some(Exp),
        0.0,
        -1.0,
        &[1.0 / high, 0.3 / high, 3.0 / high, -0.6 / middle, -1.5 / middle, -2.0 / low],
        &[1.0, -1.0],
    );
    add(Some(Exp), 0.0, 1.0, &[2.0 / middle, -2.0 / middle], &[]);
    add(Some(Cosh), 0.0, 0.0, &[0.7 / middle, 2.0 / middle], &[1.0]);
    add(Some(Sinh), 0.0, 0.0, &[2.0 / high], &[]);
    if signs.len() == 1 {
        add(Some(Log), 0.0, 0.0, &[2.0 / least, 50.0 / least, 0.5 / most], &[1.0]);
    }
    add(Some(Log), 1.0, 0.0, &[0.6 / middle, 4.0 / middle, -0.6 / most, -0.95 / most], &[1.0, -1.0]);
    for function in [Sin, Cos] {
        add(
            Some(function),
            0.0,
            0.0,
            &[0.9 / most, 1.5 / most, 2.2 / most, 3.0 / most],
            &[0.5, 1.0, 2.0, PI, 2.0 * PI],
        );
    }
    add(Some(Tan), 0.0, 0.0, &[0.9 / most, 1.4 / most], &[1.0]);
    add(Some(Tanh), 0.0, 0.0, &[0.7 / middle, 1.5 / low], &[1.0]);
    add(Some(Atan), 0.0, 0.0, &[1.5 / middle], &[1.0]);
    for function in [Asin, Acos] {
        add(Some(function), 0.0, 0.0, &[0.7 / most, 0.97 / most], if most <= 1.0 { &[1.0] } else { &[] });
    }
    shapes.retain(|shape| shape.function.is_none_or(|function| grammar.allows_function(function)));
    shapes
}
