//! A law of the law finder's, made ready to say how far each row lies from it.

use serde::{Deserialize, Serialize};

use super::groups::{Misfit, price};
use super::marginal::Marginal;
use super::sample::Sample;
use crate::laws::formula::{Base, Factor, Function, Sum, parse};
use crate::laws::{ByGroup, Law};

/// What the classes are called in a table that is handed to the law finder.
pub const HANDED_CLASSES: &str = "discovered_class";
/// The nats that it takes to mention a column or a function.
const MENTION: f64 = 3.0;
/// The same for a power other than the first.
const POWER: f64 = 2.0;
/// The same for a bracket.
const BRACKET: f64 = 4.0;
/// The same, beside its digits, for an exponent that is no simple number. It lets a formula bend almost any way.
const ODD_EXPONENT: f64 = 8.0;
/// A power as steep as this is a switch.
const STEEP: f64 = 8.0;
/// So is a function of a power as steep as this.
const STEEP_ARGUMENT: f64 = 2.5;
/// A switch or an absolute value hides a boundary, which is better stated as one.
const HIDDEN_BOUNDARY: f64 = 20.0;

/// Where one of a formula's names gets its value.
#[derive(Clone)]
enum Source {
    Column(usize),
    /// A constant for each class.
    Class(Vec<f64>),
    /// A constant for each label of one of the table's own columns.
    Label(usize, Vec<f64>),
}

/// How errors grow with the value.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Noise {
    Additive,
    Relative,
    /// They grow with it only above this value.
    RelativeAbove(f64),
}

impl Noise {
    /// A row's residual and its slope, as [`Misfit`] holds them. `spread` is that of the whole column.
    pub fn miss(self, value: f64, expected: f64, spread: f64, has_gap: impl Fn() -> bool) -> (f64, f64) {
        let (residual, width) = match self {
            Self::Additive => ((value - expected) / spread, spread),
            Self::Relative => ((value / expected).ln(), value.abs()),
            Self::RelativeAbove(knee) => ((value - expected) / knee.hypot(expected), knee.hypot(expected)),
        };
        match residual.is_finite() && width > 0.0 {
            true => (residual, 1.0 / width),
            false => (if has_gap() { f64::NAN } else { f64::INFINITY }, 0.0),
        }
    }
}

/// How ordinary a formula's form is, from the most to the least.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Plainness {
    /// A straight line, or a product of whole and half powers.
    Line,
    /// A product of any powers and exponentials.
    Product,
    Other,
}

/// A law solved for one column.
#[derive(Clone)]
pub struct Curve {
    pub outcome: usize,
    formula: Sum,
    sources: Vec<Source>,
    pub noise: Noise,
    /// The nats that it takes to state.
    pub price: f64,
}

/// The nats that it takes to state a law, to the precision that `rows` rows can check.
fn length(law: &Law, formula: &Sum, rows: usize) -> f64 {
    let digits = price(law.scatter.share, law.scatter.rows.min(rows) as f64);
    let numbers: f64 = law.fitted.iter().map(|own| digits + ODD_EXPONENT * f64::from(own.is_exponent)).sum();
    let brackets = formula.all_factors().filter_map(|own| own.base.inner()).filter(|own| own.terms.len() > 1).count();
    let is_steep = |formula: &Sum, power: f64| formula.all_factors().any(|own| own.exponent.value.abs() >= power);
    let is_switch = |own: &Factor| matches!(&own.base, Base::Call(_, argument) if is_steep(argument, STEEP_ARGUMENT));
    let has_switch = is_steep(formula, STEEP) || formula.all_factors().any(|own| own.needs_abs() || is_switch(own));
    let powers = formula.all_factors().filter(|own| own.exponent.value.abs() != 1.0).count();
    MENTION * formula.mentions() as f64
        + POWER * powers as f64
        + BRACKET * brackets as f64
        + numbers
        + HIDDEN_BOUNDARY * f64::from(has_switch)
}

impl Curve {
    /// `None` for a law that gives no column, such as a common divisor.
    pub fn new(law: &Law, sample: &Sample) -> Option<Self> {
        let columns = &sample.table.columns;
        let find = |symbol: &str| columns.iter().position(|column| column.symbol == symbol);
        let constant = |own: &ByGroup| {
            let value = |label: &String| own.values.get(label).copied().unwrap_or(f64::NAN);
            if own.by == HANDED_CLASSES {
                return Some(Source::Class((1..=own.values.len()).map(|class| value(&class.to_string())).collect()));
            }
            let place = find(&own.by)?;
            Some(Source::Label(place, columns[place].labels()?.names.iter().map(value).collect()))
        };
        let inputs = law.ranges.iter().skip(1).map(|own| Some((&own.symbol, Source::Column(find(&own.symbol)?))));
        let constants = law.formula_constants.iter().map(|(name, own)| Some((name, constant(own)?)));
        let (names, sources): (Vec<&String>, Vec<Source>) = inputs.chain(constants).collect::<Option<_>>()?;
        let formula = parse(law.formula.as_ref()?, &|name| names.iter().position(|own| *own == name)).ok()?;
        let noise = match (law.scatter.absolute, law.scatter.relative) {
            (Some(absolute), Some(relative)) if absolute > 0.0 && relative > 0.0 => {
                Noise::RelativeAbove(absolute / relative)
            }
            (absolute, Some(relative)) if absolute.is_none() || relative > 0.0 => Noise::Relative,
            _ => Noise::Additive,
        };
        let price = length(law, &formula, sample.rows.len());
        let outcome = find(&law.solved_for).filter(|place| sample.numeric.contains(place))?;
        Some(Self { outcome, formula, sources, noise, price })
    }

    pub fn plainness(&self) -> Plainness {
        let is_simple = |own: &Factor| (2.0 * own.exponent.value).fract() == 0.0;
        let is_bare = |own: &Factor| match &own.base {
            Base::Call(function, argument) => *function == Function::Exp && argument.terms.len() == 1,
            base => base.inner().is_none(),
        };
        if self.is_flat() && self.formula.all_factors().all(is_simple) {
            Plainness::Line
        } else if self.formula.terms.len() == 1 && self.formula.all_factors().all(is_bare) {
            Plainness::Product
        } else {
            Plainness::Other
        }
    }

    pub fn is_linear(&self) -> bool {
        let is_simple = |own: &Factor| matches!(own.base, Base::Column(_)) && own.exponent.value == 1.0;
        self.formula.terms.iter().all(|term| term.factors.len() <= 1 && term.factors.iter().all(is_simple))
    }

    /// Whether it is a straight line or a product of powers, either of which is flat on some scale.
    pub fn is_flat(&self) -> bool {
        let is_product =
            self.formula.terms.len() == 1 && self.formula.all_factors().all(|own| own.base.inner().is_none());
        is_product || self.is_linear()
    }

    pub fn mentions(&self) -> usize {
        self.formula.mentions()
    }

    /// How many of its constants differ by class.
    pub fn class_constants(&self) -> usize {
        self.sources.iter().filter(|source| matches!(source, Source::Class(_))).count()
    }

    /// The columns that it needs, after the one that it gives.
    pub fn columns(&self) -> impl Iterator<Item = usize> {
        let column = |source: &Source| match source {
            Source::Column(place) | Source::Label(place, _) => Some(*place),
            Source::Class(_) => None,
        };
        [self.outcome].into_iter().chain(self.sources.iter().filter_map(column))
    }

    /// Its value at a row, where `constant` picks among the values of a constant that differs by class.
    fn at(&self, sample: &Sample, row: usize, constant: impl Fn(&[f64]) -> f64) -> f64 {
        let value = |name: usize| match &self.sources[name] {
            Source::Column(place) => sample.values(*place)[row],
            Source::Class(values) => constant(values),
            Source::Label(place, values) => {
                let code = sample.table.columns[*place].labels().map(|labels| labels.codes[row] as usize);
                code.and_then(|code| values.get(code).copied()).unwrap_or(f64::NAN)
            }
        };
        self.formula.at(&value, &|_| None)
    }

    pub fn predict(&self, sample: &Sample, class: usize, row: usize) -> f64 {
        self.at(sample, row, |values| values.get(class).copied().unwrap_or(f64::NAN))
    }

    /// How far these rows lie from it, if they are of `class`.
    pub fn misfit(&self, sample: &Sample, marginal: &Marginal, class: usize, rows: &[usize]) -> Misfit {
        let miss = |&row: &usize| {
            let has_gap = || self.columns().any(|own| sample.values(own).get(row).is_some_and(|own| own.is_nan()));
            self.noise.miss(
                sample.values(self.outcome)[row],
                self.predict(sample, class, row),
                marginal.spread,
                has_gap,
            )
        };
        rows.iter().map(miss).collect()
    }

    /// The value of its one constant by class that would put a row of `class` exactly on it, by Newton's method.
    pub fn implied_constant(&self, sample: &Sample, class: usize, row: usize) -> Option<f64> {
        let own = |source: &Source| if let Source::Class(values) = source { values.get(class).copied() } else { None };
        let mut constant = self.sources.iter().find_map(own)?;
        let miss = |constant: f64| self.at(sample, row, |_| constant) - sample.values(self.outcome)[row];
        for _ in 0..6 {
            let nudge = 1e-6 * constant;
            constant -= miss(constant) * nudge / (miss(constant + nudge) - miss(constant));
        }
        Some(constant)
    }
}
