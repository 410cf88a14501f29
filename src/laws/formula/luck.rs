//! The prior on exact coefficients: how likely each is to be a simple number, given the units that it must have.
//!
//! A pure number in a law is often 1, 2 or π. One with a dimension is simple only by the luck of the units. The score
//! and the last test of a law's numbers (`findings/exactness.rs`) both go by this.

use super::{Base, Factor, Function, Prices, Sum, Term, constant_units};

/// What a formula gets back for each of up to three columns with a dimension, if its units balance unaided.
const BALANCE_BITS: f64 = 3.0;
/// What an exact coefficient costs beyond its digits, if it needs luck. With more, it would cost more than a fitted one.
const LUCK_BITS: f64 = 4.0;
/// What it costs to say that some columns are angles in radians.
const RADIANS_BITS: f64 = 2.0;

/// The claim that a coefficient has to be exact.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Standing {
    /// It has no unit.
    Pure,
    /// Its unit is not known, and may well be none: it sets like beside like, or the law has no fitted number at all.
    Plausible,
    /// It is 1, or nearly as simple, if its columns are angles in radians.
    Angular,
    /// Its unit is not known, and it is an offset or a rate, or stands in a law that needs fitted numbers.
    Doubtful,
    /// It has a dimension, or converts one unit to another.
    Dimensioned,
}

impl Standing {
    /// What it adds to the bits of an exact coefficient, when that is weighed against an arbitrary one.
    pub fn bits(self) -> f64 {
        match self {
            Self::Pure | Self::Angular => -3.0,
            Self::Plausible => -1.5,
            Self::Doubtful => 4.5,
            Self::Dimensioned => 9.0,
        }
    }
}

impl Prices {
    /// The standing of each coefficient of a formula for `target`, in the order of [`Sum::all_terms`].
    pub fn standings(&self, formula: &Sum, target: usize) -> Vec<Standing> {
        self.judged(formula, &self.units(formula, target))
    }

    /// What the units add to the bits of a formula for `target`: less if they balance with no help from its constants,
    /// since they have then fixed some of its exponents, and more for each exact coefficient that needs luck.
    pub fn luck(&self, formula: &Sum, target: usize) -> f64 {
        let units = self.units(formula, target);
        let (standings, columns) = (self.judged(formula, &units), formula.columns());
        let lucky = standings.iter().filter(|own| matches!(own, Standing::Doubtful | Standing::Dimensioned)).count();
        let is_balanced = lucky == 0
            && columns.iter().chain([&target]).all(|&column| self.dimensions[column].is_some())
            && units.iter().all(|own| self.has_dimension(own) == Some(false));
        let dimensioned = columns.iter().filter(|&&column| self.dimensions[column] != Some([0.0; 8])).count();
        let radians = RADIANS_BITS * f64::from(standings.contains(&Standing::Angular));
        if is_balanced { -BALANCE_BITS * dimensioned.min(3) as f64 } else { LUCK_BITS * lucky as f64 + radians }
    }

    fn units(&self, formula: &Sum, target: usize) -> Vec<Vec<f64>> {
        let wanted = (0..self.dimensions.len()).map(|column| f64::from(column == target)).collect();
        constant_units(formula, Some(wanted), self.dimensions.len()).1
    }

    /// Whether these powers of the columns' units have a dimension, if that is known.
    fn has_dimension(&self, units: &[f64]) -> Option<bool> {
        let mut exponents = [0.0; 8];
        for (power, own) in units.iter().zip(&self.dimensions).filter(|(power, _)| power.abs() > 1e-9) {
            exponents.iter_mut().zip((*own)?).for_each(|(sum, own)| *sum += power * own);
        }
        Some(exponents.iter().any(|exponent| exponent.abs() > 1e-9))
    }

    fn judged(&self, formula: &Sum, units: &[Vec<f64>]) -> Vec<Standing> {
        // Beside a constant by group, or an exponential with a constant inside, a coefficient only fixes a scale.
        let has_scale = |own: &Factor| match &own.base {
            Base::Call(Function::Exp, inner) => inner.terms.iter().any(|term| term.factors.is_empty()),
            base => matches!(base, Base::Constant(_)),
        };
        let is_arc = |term: &Term| {
            matches!(
                term.factors[..],
                [Factor { base: Base::Call(Function::Asin | Function::Acos | Function::Atan, _), .. }]
            )
        };
        let is_empirical = formula.fitted_numbers() > 0;
        // Two exact coefficients of one unit are one piece of luck.
        let mut lucky: Vec<&[f64]> = Vec::new();
        let mut standings = Vec::with_capacity(units.len());
        for ((place, _, term), units) in formula.all_terms().zip(units) {
            let (value, powers) = (term.coefficient.value.abs(), || units.iter().filter(|power| power.abs() > 1e-9));
            // Grams do not balance kilograms without a number to convert them.
            let converts =
                || units.iter().zip(&self.scales).map(|(power, scale)| power * scale).sum::<f64>().abs() > 1e-6;
            let function = || match formula.holder(place)?.base {
                Base::Call(function, _) => Some(function),
                _ => None,
            };
            let is_homogeneous = powers().sum::<f64>().abs() < 1e-9;
            let standing = match self.has_dimension(units) {
                _ if term.coefficient.free || term.factors.iter().any(has_scale) || self.foretold(value).is_some() => {
                    Standing::Pure
                }
                Some(false) if value != 1.0 || !converts() => Standing::Pure,
                Some(_) => Standing::Dimensioned,
                None if lucky.contains(&&units[..]) => Standing::Plausible,
                None if place == 0 && term.factors.is_empty() && value != 1.0 => Standing::Doubtful,
                None if is_homogeneous && value == 1.0 && powers().count() == 2 => Standing::Plausible,
                None => match function() {
                    Some(Function::Exp) if !is_homogeneous => Standing::Doubtful,
                    _ if !is_empirical => Standing::Plausible,
                    Some(function) if function.is_wave() && [0.5, 1.0, 2.0].contains(&value) => Standing::Angular,
                    _ if value == 1.0 && is_arc(term) => Standing::Angular,
                    _ => Standing::Doubtful,
                },
            };
            lucky.extend((standing == Standing::Doubtful).then_some(&units[..]));
            standings.push(standing);
        }
        standings
    }
}
