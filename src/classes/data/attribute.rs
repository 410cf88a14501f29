//! One thing that is known of each row, and how it is read from a column.

use std::borrow::Cow;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::classes::model::Family;
use crate::simd::ln;
use crate::table::{Cells, Column, Table};
use crate::{Error, Result};

/// A column, or one aspect of a column.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Attribute {
    /// The column's name.
    pub column: String,
    /// The column's unit.
    pub unit: Option<String>,
    /// How its cells become values.
    pub reading: Reading,
    /// The values that it takes, if they are few enough for a category.
    pub levels: Vec<f64>,
    /// The share of the rows at each level.
    pub shares: Vec<f64>,
    /// Its scale, if it can be a real or a count.
    pub measure: Option<Measure>,
}

/// How cells become values.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Reading {
    /// As they are.
    Numbers,
    /// As places in this list. Any other label is a gap.
    Labels(Vec<String>),
    /// As 1 where they hold this value, which is far commoner than its neighbours, and otherwise 0.
    Is(f64),
    /// As they are, with a gap for that value.
    Except(f64),
}

/// The scale of a column of numbers.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Measure {
    /// What its values were rounded to.
    pub step: f64,
    /// Its smallest value.
    pub least: f64,
    /// Its largest value.
    pub most: f64,
    /// Whether it could be a count.
    pub counts: bool,
    /// Its coding as a normal.
    pub linear: Coding,
    /// Its coding as a log-normal, unless it has a negative value.
    pub logarithmic: Option<Coding>,
}

/// How a real is brought near 0 and to a width near 1, so that nothing depends on its units.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Coding {
    /// What is added before the logarithm is taken, if it is.
    pub shift: Option<f64>,
    /// The least number whose logarithm is taken.
    pub least: f64,
    /// What is then taken off.
    pub centre: f64,
    /// What the rest is divided by.
    pub width: f64,
    /// The span of the table's coded values.
    pub range: f64,
    /// The rounding step, in the table's units.
    pub step: f64,
}

impl Coding {
    /// The coded value. It is bounded, so that no product of two overflows.
    #[inline(always)]
    pub fn code(self, value: f64) -> f64 {
        let value = match self.shift {
            Some(shift) => ln(if value + shift < self.least { self.least } else { value + shift }),
            None => value,
        };
        ((value - self.centre) * self.width.recip()).clamp(-1e12, 1e12)
    }

    /// The rounding step in coded units, near the coded value `at`.
    pub fn step_at(self, at: f64) -> f64 {
        match self.shift {
            Some(_) => (self.step * (-self.centre - at * self.width).exp()).min(2.0) / self.width,
            None => self.step / self.width,
        }
    }
}

impl Attribute {
    /// What people call it.
    pub fn name(&self) -> String {
        match self.reading {
            Reading::Is(value) => format!("{} = {value}", self.column),
            Reading::Except(value) => format!("{} ≠ {value}", self.column),
            _ => self.column.clone(),
        }
    }

    /// What people call one of its levels.
    pub fn level_name(&self, level: usize) -> String {
        match &self.reading {
            Reading::Labels(names) => names[level].clone(),
            Reading::Is(_) => if self.levels[level] > 0.0 { "yes" } else { "no" }.to_owned(),
            _ => self.levels[level].to_string(),
        }
    }

    /// Whether it can follow that law.
    pub fn allows(&self, family: Family) -> bool {
        match (family, &self.measure) {
            (Family::Irrelevant, _) | (Family::Normal, Some(_)) => true,
            (Family::Category, _) => !self.levels.is_empty(),
            (Family::LogNormal, Some(measure)) => measure.logarithmic.is_some(),
            (Family::Count { .. }, Some(measure)) => measure.counts,
            (Family::Ordered, Some(measure)) => {
                let on_scale = |level: &f64| ((level - measure.least) / measure.step + 0.01).fract() < 0.02;
                !self.levels.is_empty()
                    && self.levels.iter().all(on_scale)
                    && measure.most - measure.least < 30.0 * measure.step
            }
            (_, None) => false,
        }
    }

    /// Its coding as a real.
    ///
    /// # Panics
    /// If it cannot be a real.
    pub fn coding(&self, family: Family) -> Coding {
        let measure = self.measure.as_ref().expect("only a measure is given a real family");
        measure.logarithmic.filter(|_| family == Family::LogNormal).unwrap_or(measure.linear)
    }

    /// What turns the log probability of a value into a log density, so that all its families can be compared.
    pub fn per_unit(&self) -> f64 {
        self.measure.as_ref().map_or(0.0, |measure| -measure.step.ln())
    }

    /// Its values in `column`. Fails if they should be numbers and one is not.
    pub fn read<'a>(&self, table: &Table, column: &'a Column) -> Result<Cow<'a, [f64]>> {
        let numbers: Cow<'a, [f64]> = match (&self.reading, &column.cells) {
            (Reading::Labels(names), cells) => return Ok(places(names, cells).into()),
            (_, Cells::Numbers(numbers)) => Cow::Borrowed(&numbers.values),
            (_, Cells::Labels(_)) => {
                let number = |row: usize| match column.cell(row) {
                    cell if cell.is_empty() => Ok(f64::NAN),
                    cell => cell.parse().ok().filter(|number: &f64| number.is_finite()).ok_or_else(|| {
                        let place = format!("{}, line {}, column `{}`", table.source, table.line(row), column.name);
                        Error::input(place, format!("`{cell}` is no number; correct it, or leave the cell empty"))
                    }),
                };
                (0..table.rows).map(number).collect::<Result<Vec<f64>>>()?.into()
            }
        };
        Ok(self.reading.apply(numbers))
    }
}

impl Reading {
    pub(super) fn apply<'a>(&self, numbers: Cow<'a, [f64]>) -> Cow<'a, [f64]> {
        match *self {
            Self::Is(tie) => numbers.iter().map(|&v| if v.is_nan() { v } else { f64::from(v == tie) }).collect(),
            Self::Except(tie) => numbers.iter().map(|&v| if v == tie { f64::NAN } else { v }).collect(),
            _ => numbers,
        }
    }
}

/// Each cell's place in `names`. New rows may hold only those labels that look like numbers, and be read as such.
pub(super) fn places(names: &[String], cells: &Cells) -> Vec<f64> {
    let numbered = names.iter().enumerate().map(|(place, name)| (name.as_str(), place as f64));
    match cells {
        Cells::Labels(labels) => {
            let known: FxHashMap<&str, f64> = numbered.collect();
            let places: Vec<f64> = labels.names.iter().map(|name| *known.get(&**name).unwrap_or(&f64::NAN)).collect();
            labels.codes.iter().map(|&code| *places.get(code as usize).unwrap_or(&f64::NAN)).collect()
        }
        Cells::Numbers(numbers) => {
            let known: Vec<(f64, f64)> = numbered.filter_map(|(name, at)| Some((name.parse().ok()?, at))).collect();
            let place = |value: &f64| known.iter().find(|known| known.0 == *value).map_or(f64::NAN, |known| known.1);
            numbers.values.iter().map(place).collect()
        }
    }
}
