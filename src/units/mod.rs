//! Units of measurement: what a header's unit means, and the unit of a product of columns.
//!
//! Symbols, prefixes and dimensions follow the SI Brochure (BIPM, 9th edition).

mod known;
mod parse;

use std::fmt;

/// The exponents of metre, kilogram, second, ampere, kelvin, mole, candela and bit.
pub type Dimension = [f64; 8];

/// A unit as a header gave it: a product of powers of symbols, some of which may be mere labels.
///
/// ```
/// use abduce::units::Unit;
///
/// let (period, distance) = (Unit::parse("day"), Unit::parse("au"));
/// assert_eq!(Unit::product(&[(&period, 2.0), (&distance, -3.0)]).to_string(), "day^2/au^3");
/// assert_eq!(period.scale(), Some(86_400.0));
/// assert_eq!(Unit::parse("furlongs of string").dimension(), None);
/// ```
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Unit {
    text: String,
    factors: Vec<Factor>,
}

/// A symbol as the user wrote it, and its exponent.
type Factor = (String, f64);

impl Unit {
    /// Reads `m/s^2`, `kg m s-2`, `J/(mol·K)`, `10^24 kg` and the like. Anything else is kept as a label.
    pub fn parse(text: &str) -> Self {
        let text = text.trim();
        Self { text: text.to_owned(), factors: parse::factors(text).unwrap_or_else(|| vec![(text.to_owned(), 1.0)]) }
    }

    /// Its dimension, unless some part of it is not understood. Angles and `1` are pure numbers.
    pub fn dimension(&self) -> Option<Dimension> {
        self.factors.iter().try_fold([0.0; 8], |sum: Dimension, (symbol, power)| {
            let part = known::meaning(symbol)?.dimension;
            Some(std::array::from_fn(|base| sum[base] + power * f64::from(part[base])))
        })
    }

    /// Its size in SI units, unless some part of it is not understood.
    pub fn scale(&self) -> Option<f64> {
        self.factors.iter().map(|(symbol, power)| Some(known::meaning(symbol)?.scale.powf(*power))).product()
    }

    /// What to add to a value in this unit to count from true zero: 273.15 for °C, 459.67 for °F, and otherwise 0.
    pub fn zero(&self) -> f64 {
        self.sole_symbol().and_then(known::temperature_scale).map_or(0.0, |(zero, _)| zero)
    }

    /// Whether it is the degree of angle.
    pub fn is_degrees(&self) -> bool {
        self.sole_symbol().is_some_and(|symbol| known::meaning(symbol) == known::meaning("deg"))
    }

    /// The product of powers of units, in the same symbols. Like symbols cancel, and °C and °F become K and °R.
    pub fn product(powers: &[(&Self, f64)]) -> Self {
        let powers: Vec<_> = powers.iter().filter(|(unit, power)| *power != 0.0 && !unit.factors.is_empty()).collect();
        if let [(unit, 1.0)] = powers[..] {
            return (*unit).clone();
        }
        let mut factors: Vec<Factor> = Vec::new();
        for (unit, power) in powers {
            for (symbol, own) in &unit.factors {
                let symbol = known::temperature_scale(symbol).map_or(&**symbol, |(_, absolute)| absolute);
                match factors.iter_mut().find(|(seen, _)| known::same(seen, symbol)) {
                    Some((_, sum)) => *sum += own * power,
                    None => factors.push((symbol.to_owned(), own * power)),
                }
            }
        }
        factors.retain(|(_, power)| power.abs() > 1e-9);
        Self { text: written(&factors), factors }
    }

    fn sole_symbol(&self) -> Option<&str> {
        if let [(symbol, 1.0)] = &self.factors[..] { Some(symbol) } else { None }
    }
}

fn written(factors: &[Factor]) -> String {
    let side = |sign: f64| -> Vec<String> {
        let on_side = factors.iter().filter(|(_, power)| power * sign > 0.0);
        on_side.map(|(symbol, power)| raised(symbol, power.abs())).collect()
    };
    let (above, below) = (side(1.0), side(-1.0));
    let above = if above.is_empty() { "1".to_owned() } else { above.join("*") };
    match &below[..] {
        [] => above,
        [only] => format!("{above}/{only}"),
        _ => format!("{above}/({})", below.join("*")),
    }
}

fn raised(symbol: &str, power: f64) -> String {
    let base = if symbol.contains([' ', '*', '/', '^']) { format!("({symbol})") } else { symbol.to_owned() };
    let is_whole = |value: f64| (value - value.round()).abs() < 1e-9;
    match (1..=12).map(f64::from).find(|below| is_whole(power * below)) {
        Some(1.0) if power.round() == 1.0 => base,
        Some(1.0) => format!("{base}^{}", power.round()),
        Some(below) => format!("{base}^({}/{below})", (power * below).round()),
        None => format!("{base}^{}", crate::text::significant(power, 4)),
    }
}

impl fmt::Display for Unit {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(&self.text)
    }
}
