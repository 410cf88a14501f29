//! One thing that is known of each row, and how it is read from a column.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::moments;
use crate::classes::model::Family;
use crate::simd::{extremes, ln};
use crate::table::{Cells, Column, Labels, Table, plain_date, truth};
use crate::{Error, Result};

/// A column, one aspect of a column, or some columns that encode one category.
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
    /// As the place of the one among these 0/1 columns that is set. If none is, that is one more level.
    Indicators(Vec<String>),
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
    /// A nameless real for these worked-out `values`.
    pub fn unrounded(values: &[f64]) -> Self {
        let ((centre, variance, _), (least, most)) =
            (moments(values.iter().map(|&value| (value, 1.0))), extremes(values));
        let (width, step) = (variance.sqrt(), 1e-6 * variance.sqrt());
        let linear = Coding { shift: None, least, centre, width, range: (most - least) / width, step };
        let measure = Some(Measure { step, least, most, counts: false, linear, logarithmic: None });
        Self {
            column: String::new(),
            unit: None,
            reading: Reading::Numbers,
            levels: Vec::new(),
            shares: Vec::new(),
            measure,
        }
    }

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
            Reading::Indicators(names) => names.get(level).map_or("none", String::as_str).to_owned(),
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

    /// The names of the columns from which it is read.
    pub fn columns(&self) -> &[String] {
        match &self.reading {
            Reading::Indicators(names) => names,
            _ => std::slice::from_ref(&self.column),
        }
    }

    /// Its values in `table`, if that has any of its columns. Fails if they should be numbers and one is not, or if they
    /// are in another unit.
    pub fn read<'a>(&self, table: &'a Table) -> Result<Option<Cow<'a, [f64]>>> {
        let named = |name: &String| table.columns.iter().find(|column| column.name == *name);
        let columns: Vec<Option<&Column>> = self.columns().iter().map(named).collect();
        let Some(column) = columns.iter().find_map(|column| *column) else { return Ok(None) };
        let units = self.unit.as_deref().zip(column.unit.as_ref().map(ToString::to_string));
        if let Some((fitted, given)) = units.filter(|(fitted, given)| fitted != given) {
            let cause = format!("`{}` is in {given}, and the model was fitted in {fitted}; convert it", column.name);
            return Err(Error::input(&table.source, cause));
        }
        let numbers: Cow<'a, [f64]> = match (&self.reading, &column.cells) {
            (Reading::Labels(names), cells) => return Ok(Some(places(names, cells).into())),
            (Reading::Indicators(_), _) => return Ok(Some(self.indicated(table.rows, &columns).into())),
            (_, Cells::Numbers(numbers)) => Cow::Borrowed(&numbers.values),
            (_, Cells::Labels(_)) => {
                let number = |row: usize| match column.cell(row) {
                    cell if cell.is_empty() => Ok(f64::NAN),
                    cell if let Some(days) = plain_date(&cell).filter(|_| self.unit.as_deref() == Some("day")) => {
                        Ok(days)
                    }
                    cell => cell.parse().ok().filter(|number: &f64| number.is_finite()).ok_or_else(|| {
                        let place = format!("{}, line {}, column `{}`", table.source, table.line(row), column.name);
                        Error::input(place, format!("`{cell}` is no number; correct it, or leave the cell empty"))
                    }),
                };
                (0..table.rows).map(number).collect::<Result<Vec<f64>>>()?.into()
            }
        };
        Ok(Some(self.reading.apply(numbers)))
    }

    /// The place of the first column that is set in each row. Where none is, one that is unknown leaves a gap.
    fn indicated(&self, rows: usize, columns: &[Option<&Column>]) -> Vec<f64> {
        let none = columns.len() as f64;
        let mut levels = vec![if self.levels.contains(&none) { none } else { f64::NAN }; rows];
        for (place, column) in columns.iter().enumerate().rev() {
            let cells = column.map(|column| &column.cells);
            let names = column.and_then(|column| column.labels()).map_or(&[][..], |labels| &labels.names);
            let named: Vec<Option<bool>> = names.iter().map(|name| truth(name)).collect();
            for (row, level) in levels.iter_mut().enumerate() {
                let state = cells.and_then(|cells| match cells {
                    Cells::Numbers(numbers) => Some(numbers.values[row]).filter(|v| !v.is_nan()).map(|v| v != 0.0),
                    Cells::Labels(labels) => *named.get(labels.codes[row] as usize)?,
                });
                match state {
                    Some(true) => *level = place as f64,
                    None if *level == none => *level = f64::NAN,
                    _ => {}
                }
            }
        }
        levels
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

/// Each cell's place in `names`, as a value.
pub(super) fn places(names: &[String], cells: &Cells) -> Vec<f64> {
    cells.places(names).into_iter().map(|place| if place == Labels::GAP { f64::NAN } else { place.into() }).collect()
}
