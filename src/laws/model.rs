//! Laws as they are saved, and applied to new rows.

use std::collections::BTreeMap;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::formula::{Base, Function, Names, Style, Sum, parse, solved_for};
use super::{ByGroup, Findings, Range};
use crate::store::Stored;
use crate::table::{Column, Labels, Table};
use crate::units::Unit;
use crate::{Error, Result};

/// The formulas of one search. They are kept as text, so that the file can be read without abduce.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Model {
    /// One for each law, or for each approximation if there was no law.
    pub formulas: Vec<SavedFormula>,
}

impl Stored for Model {
    const FORMAT: &'static str = "abduce-laws";
    const VERSION: u32 = 1;
}

/// A formula for one column.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SavedFormula {
    /// Whether it is a law, and not just an approximation.
    pub is_law: bool,
    /// The column that it gives.
    pub output: Range,
    /// The right side, in SymPy's notation.
    pub formula: String,
    /// Its numeric columns, with the ranges that it was fitted on.
    pub inputs: Vec<Range>,
    /// Its constants by group.
    pub constants: BTreeMap<String, ByGroup>,
}

/// What a formula says of one row.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Prediction {
    /// NaN where the row has a gap, an unknown label, or a value outside the formula's domain.
    pub value: f64,
    /// Whether some value or label of the row lies outside what the formula was fitted on.
    pub is_outside: bool,
}

impl Findings {
    /// The model to save. It has no formula if nothing was found.
    pub fn model(&self) -> Model {
        let is_law = self.laws.iter().any(|law| law.formula.is_some());
        let saved = |law: &super::Law| {
            let (output, inputs) = law.ranges.split_first()?;
            let (formula, constants) = (law.formula.clone()?, law.formula_constants.clone());
            Some(SavedFormula { is_law, output: output.clone(), formula, inputs: inputs.to_vec(), constants })
        };
        Model { formulas: if is_law { &self.laws } else { &self.approximations }.iter().filter_map(saved).collect() }
    }
}

impl SavedFormula {
    /// The symbols of the label columns that it needs.
    pub fn labels(&self) -> impl Iterator<Item = &String> {
        self.constants.values().map(|constant| &constant.by)
    }

    /// The same law solved for the one input that the table lacks, if the table has its output and that can be done.
    pub fn turned_for(&self, table: &Table) -> Option<Self> {
        let lacks = |range: &Range| table.find(&range.name).is_err() && table.find(&range.symbol).is_err();
        let missing: Vec<usize> = (0..self.inputs.len()).filter(|&at| lacks(&self.inputs[at])).collect();
        let (&[at], formula) = (&missing[..], self.parsed().ok()?) else { return None };
        // A wave, an absolute value or an even power of a signed column gives the same output for several inputs.
        let is_one_to_one = self.inputs[at].least >= 0.0
            && formula.all_factors().all(|own| match &own.base {
                Base::Call(function, _) => matches!(function, Function::Exp | Function::Log),
                base => base.inner().is_none() || (!own.needs_abs() && own.exponent.value % 2.0 != 0.0),
            });
        let mut solved =
            solved_for(&formula, self.inputs.len(), at).filter(|_| is_one_to_one && !lacks(&self.output))?;
        solved.flatten();
        let mut inputs = [&self.inputs[..], std::slice::from_ref(&self.output)].concat();
        let symbols: Vec<String> = inputs.iter().map(|range| range.symbol.clone()).collect();
        let formula = Names { columns: &symbols, style: Style::Sympy }.sum(&solved);
        Some(Self { output: inputs.remove(at), formula, inputs, ..self.clone() })
    }

    /// Its prediction for each row. Columns are found by name, in any order, and converted if their unit is another.
    pub fn predict(&self, table: &Table) -> Result<Vec<Prediction>> {
        let formula = self.parsed().map_err(|cause| Error::input("the model", format!("damaged formula: {cause}")))?;
        let inputs: Vec<Input> = self.inputs.iter().map(|range| Input::find(table, range)).collect::<Result<_>>()?;
        let groups = |constant: &ByGroup| {
            let column = &table.columns[table.find(&constant.by)?];
            let places = column.cells.places(&Vec::from_iter(constant.values.keys()));
            Ok(places.into_iter().map(|place| (place != Labels::GAP).then_some(place as usize)).collect())
        };
        let groups: Vec<Vec<Option<usize>>> = self.constants.values().map(groups).collect::<Result<_>>()?;
        let predict = |row: usize| {
            let value = formula.at(&|column| inputs[column].at(row), &|constant| groups[constant][row]);
            let is_outside =
                inputs.iter().any(|input| input.is_outside(row)) || groups.iter().any(|own| own[row].is_none());
            Prediction { value: if value.is_finite() { value } else { f64::NAN }, is_outside }
        };
        Ok((0..table.rows).into_par_iter().with_min_len(1024).map(predict).collect())
    }

    /// The formula, in which column `i` is input `i`, and constant `i` goes by a label column `i` of its own.
    fn parsed(&self) -> std::result::Result<Sum, String> {
        let mut formula = parse(&self.formula, &|name| self.inputs.iter().position(|range| range.symbol == name))?;
        let mut stranger = None;
        formula.each_term_mut(|term| {
            for factor in &mut term.factors {
                let Base::Constant(constant) = &mut factor.base else { continue };
                match self.constants.iter().enumerate().find(|(_, (name, _))| Some(*name) == constant.name.as_ref()) {
                    Some((place, (_, own))) => {
                        (constant.by, constant.values) = (Some(place), own.values.values().copied().collect())
                    }
                    None => stranger = constant.name.clone(),
                }
            }
        });
        stranger.map_or(Ok(formula), |name| Err(format!("`{name}` is neither a column nor a constant")))
    }
}

/// A column of new rows, in the unit that the formula was fitted in.
struct Input<'a> {
    values: &'a [f64],
    scale: f64,
    shift: f64,
    range: &'a Range,
}

impl<'a> Input<'a> {
    fn find(table: &'a Table, range: &'a Range) -> Result<Self> {
        let column: &Column = &table.columns
            [table.find(&range.name).or_else(|missing| table.find(&range.symbol).map_err(|_| missing))?];
        let refusal = |cause: String| Error::input(format!("{}, column `{}`", table.source, column.name), cause);
        let values =
            &column.numbers().ok_or_else(|| refusal("holds text, where the formula needs numbers".into()))?.values;
        let (mut scale, mut shift) = (1.0, 0.0);
        if let Some((given, fitted)) =
            column.unit.as_ref().zip(range.unit.as_deref().map(Unit::parse)).filter(|(given, fitted)| *given != fitted)
        {
            let ratio = given
                .scale()
                .zip(fitted.scale())
                .filter(|_| given.dimension() == fitted.dimension())
                .map(|(given, fitted)| given / fitted);
            scale = ratio.ok_or_else(|| {
                refusal(format!(
                    "is in {given}, and the formula was fitted in {fitted}; convert it, or correct its header"
                ))
            })?;
            shift = given.zero() * scale - fitted.zero();
        }
        Ok(Self { values, scale, shift, range })
    }

    fn at(&self, row: usize) -> f64 {
        self.values[row] * self.scale + self.shift
    }

    fn is_outside(&self, row: usize) -> bool {
        let margin = 1e-9 * (self.range.most - self.range.least);
        self.at(row) < self.range.least - margin || self.at(row) > self.range.most + margin
    }
}
