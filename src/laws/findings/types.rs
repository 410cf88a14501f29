//! The law finder's result. As JSON, it is what `abduce laws --json` prints.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::agenda::Stop;
use crate::frames::Step;
use crate::laws::{Candidates, NoiseKind};

/// Everything that a search found.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Findings {
    /// The laws, best first. Empty means that no law was found.
    pub laws: Vec<Law>,
    /// Trends that beat chance and are no laws: too loose, or a patchwork of corrections.
    pub approximations: Vec<Law>,
    /// The user's own forms, in the order given.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub forms: Vec<OwnForm>,
    /// The header that each symbol stands for.
    pub columns: BTreeMap<String, String>,
    /// One line on what was read.
    pub table: String,
    /// Sentences about columns that took no part.
    pub notes: Vec<String>,
    /// Why the search ended.
    pub stopped: Stop,
    /// The tasks that it did.
    pub tasks: u64,
    /// Their work, in rough microseconds of one core.
    pub work: u64,
    /// How many candidates it looked at.
    pub candidates: Candidates,
}

/// A law or an approximation.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Law {
    /// The left side, for SymPy.
    pub lhs: String,
    /// The right side, for SymPy.
    pub rhs: String,
    /// The target's symbol, if one was named.
    pub target: Option<String>,
    /// The constants that differ between groups of rows.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub constants: BTreeMap<String, ByGroup>,
    /// For a common divisor: the name in `rhs` that stands for a whole number, with its least and greatest value.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub whole_numbers: BTreeMap<String, [i64; 2]>,
    /// The equation for people.
    pub text: String,
    /// The equation in LaTeX.
    pub latex: String,
    /// The symbol of the column whose scatter was measured, and which `formula` gives.
    pub solved_for: String,
    /// The law solved for that column, for SymPy. Its constants by group are `formula_constants`.
    pub formula: Option<String>,
    /// The constants by group of `formula`.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub formula_constants: BTreeMap<String, ByGroup>,
    /// `formula` as a Python function, with NumPy as `np`.
    pub python: Option<String>,
    /// The numbers of the equation that were fitted.
    pub fitted: Vec<Fitted>,
    /// How far the rows lie from it.
    pub scatter: Scatter,
    /// The same on rows that the search did not see, where there were enough rows to hold some back.
    pub unseen: Option<Scatter>,
    /// Whether it holds to the precision of arithmetic.
    pub exact: bool,
    /// Whether neighbouring rows have like residuals, so that something is still missing.
    pub patterned: bool,
    /// The bits by which it beats "these columns are unrelated".
    pub evidence: f64,
    /// The stretch of each of its columns that the rows cover.
    pub ranges: Vec<Range>,
    /// The rows that do not follow it.
    pub set_aside: SetAside,
    /// The best formula at each size, shortest first.
    pub by_size: Vec<Alternative>,
    /// Other formulas that the rows cannot rule out.
    pub rivals: Vec<Rival>,
    /// The tasks that led to it.
    pub derivation: Vec<Step>,
}

/// A constant with a value for each group of a label column.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ByGroup {
    /// The label column's symbol.
    pub by: String,
    /// The value for each label.
    pub values: BTreeMap<String, f64>,
}

/// A fitted number.
#[derive(Clone, Debug, Serialize)]
pub struct Fitted {
    /// Its name, where the formula shows a name in place of the number.
    pub name: Option<String>,
    /// The label that it is for, if it differs by group.
    pub group: Option<String>,
    /// Whether it is an exponent.
    pub is_exponent: bool,
    /// Its value.
    pub value: f64,
    /// Its standard error.
    pub standard_error: f64,
    /// Its unit, where the headers give units.
    pub unit: Option<String>,
}

/// The standard deviation of residuals.
#[derive(Clone, Debug, Serialize)]
pub struct Scatter {
    /// How errors grow with the value.
    pub noise: NoiseKind,
    /// The part that is in the column's own unit.
    pub absolute: Option<f64>,
    /// The part that is a share of the value: the standard deviation of its logarithm.
    pub relative: Option<f64>,
    /// As a share of the column's own spread.
    pub share: f64,
    /// The rows that it was measured on.
    pub rows: usize,
}

/// The least and the greatest value of a column.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Range {
    /// The column's symbol.
    pub symbol: String,
    /// Its name.
    pub name: String,
    /// Its unit.
    pub unit: Option<String>,
    /// The least value.
    pub least: f64,
    /// The greatest value.
    pub most: f64,
}

/// Rows that were left out of a fit because they do not follow the formula.
#[derive(Clone, Debug, Default, Serialize)]
pub struct SetAside {
    /// How many there are.
    pub count: usize,
    /// The first hundred of them, by their lines in the file.
    pub lines: Vec<usize>,
    /// The same rows as the user knows them.
    pub names: Vec<String>,
}

/// A formula other than the chosen one.
#[derive(Clone, Debug, Serialize)]
pub struct Alternative {
    /// Its right side for people.
    pub text: String,
    /// Its right side for SymPy.
    pub rhs: String,
    /// Its constants by group.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub constants: BTreeMap<String, ByGroup>,
    /// Its mentions of columns, functions and constants by group.
    pub size: usize,
    /// Its scatter as a share of the column's own spread.
    pub scatter: f64,
    /// By how many bits its description is longer than the chosen formula's.
    pub bits_behind: f64,
}

/// A formula that fits about as well as the law.
#[derive(Clone, Debug, Serialize)]
pub struct Rival {
    /// The formula.
    #[serde(flatten)]
    pub formula: Alternative,
    /// The measurement that would best tell it from the law.
    pub experiment: Experiment,
}

/// A measurement, and what two formulas predict of it.
#[derive(Clone, Debug, Serialize)]
pub struct Experiment {
    /// The setting of each column, by name. A label column's is a label.
    pub at: BTreeMap<String, String>,
    /// The law's prediction.
    pub law: f64,
    /// The rival's.
    pub rival: f64,
    /// How many standard deviations of one measurement lie between them.
    pub separation: f64,
}

/// A form that the user gave, fitted.
#[derive(Clone, Debug, Serialize)]
pub struct OwnForm {
    /// As it was given.
    pub form: String,
    /// Its constants. Empty if no fit was found.
    pub fitted: Vec<Fitted>,
    /// How far the rows lie from it.
    pub scatter: Option<Scatter>,
    /// By how many bits its description is longer than that of the best formula found, or of no formula if none beats
    /// chance. Below zero, it is the better one.
    pub bits_behind: Option<f64>,
}
