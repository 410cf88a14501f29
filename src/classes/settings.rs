//! What a user may fix. Everything else is chosen by the evidence.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Family;
use super::model::LATTICE_FLOOR;
use crate::table::Table;
use crate::{Error, Result};

/// The most components that a mixture may have.
pub const MOST_CLASSES: usize = 200;

/// The most reals that a user may ask to have correlated.
const MOST_CORRELATED: usize = 500;

/// The overrides of one run. The default leaves everything to the search.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    /// The number of classes.
    pub classes: Option<usize>,
    /// The covariances.
    pub covariance: Covariance,
    /// With `classes`, this many independent starts take the place of the search. Without, the starts of each retry.
    pub restarts: Option<usize>,
    /// The most iterations of one fit. They are then plain EM, with no acceleration.
    pub iterations: Option<u64>,
    /// A fit ends when an iteration changes the log likelihood per row by less than this.
    pub tolerance: Option<f64>,
    /// The families of some columns, by name.
    pub families: Vec<(String, Family)>,
    /// What some columns were rounded to, by name.
    pub steps: Vec<(String, f64)>,
    /// The degrees of freedom of the reals. Infinity makes them normal.
    pub tails: Option<f64>,
    /// Keeps the reals independent within a class, whatever else is chosen.
    pub independent: bool,
    /// Sets of columns, by name. If there are any, reals are correlated within each set, and nowhere else.
    pub blocks: Vec<Vec<String>>,
    /// Gives every row to a class, with no background for outliers.
    pub no_outliers: bool,
    /// Makes each component a class, even where several patch one shape.
    pub no_joining: bool,
    /// The most work, in rough seconds of one core.
    pub effort: Option<f64>,
}

/// The covariances that a user may ask for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Covariance {
    /// Chosen by the evidence, with each column's family
    #[default]
    Auto,
    /// Plain normals, independent within a class
    Diagonal,
    /// Plain normals, each class with a full covariance of its own
    Full,
    /// Plain normals, all classes with one full covariance
    Shared,
}

impl Covariance {
    /// Whether it fixes the whole model.
    pub fn is_fixed(self) -> bool {
        self != Self::Auto
    }
}

impl Settings {
    /// The number of starts that replace the search, if they do.
    pub(super) fn starts(&self) -> Option<usize> {
        self.classes.and(self.restarts)
    }

    /// These settings over what AutoClass C's side files declare of the columns, if the table came with any.
    pub(super) fn over_declared(&self, table: &Table) -> Self {
        let mut merged = Self { families: Vec::new(), steps: Vec::new(), ..self.clone() };
        let declared = || table.columns.iter().filter_map(|column| Some((column, column.numbers()?, column.declared?)));
        for (column, numbers, declared) in declared() {
            let (mean, ..) = super::data::moments(numbers.values.iter().map(|&value| (value, 1.0)));
            let error = declared.error.or(declared.relative_error.map(|share| share * mean.abs()));
            let step = error.map(|error| error / LATTICE_FLOOR.sqrt()).filter(|step| *step > numbers.step);
            merged.steps.extend(step.map(|step| (column.name.clone(), step)));
            let family = match declared.zero_point {
                None => Some(Family::Normal),
                Some(_) => {
                    numbers.values.iter().all(|value| value.is_nan() || *value >= 0.0).then_some(Family::LogNormal)
                }
            };
            merged
                .families
                .extend(family.filter(|_| !self.covariance.is_fixed()).map(|family| (column.name.clone(), family)));
        }
        if self.blocks.is_empty() && !self.independent && !self.covariance.is_fixed() {
            let mut terms: BTreeMap<usize, Vec<String>> = BTreeMap::new();
            for (term, column) in declared().filter_map(|(column, _, one)| Some((one.correlated?, column))) {
                terms.entry(term).or_default().push(column.name.clone());
            }
            merged.blocks = terms.into_values().collect();
            merged.independent = declared().next().is_some() && merged.blocks.is_empty();
        }
        let spelled = |name: &String| table.find(name).map_or(name.clone(), |place| table.columns[place].name.clone());
        merged.blocks.iter_mut().flatten().for_each(|name| *name = spelled(name));
        merged.families.extend_from_slice(&self.families);
        merged.steps.extend_from_slice(&self.steps);
        merged
    }

    /// Fails if a setting is out of range for this table.
    pub fn check(&self, table: &Table) -> Result<()> {
        let most = table.rows.min(MOST_CLASSES);
        let reals = table.columns.iter().filter(|column| column.numbers().is_some()).count();
        let is_correlated = matches!(self.covariance, Covariance::Full | Covariance::Shared);
        let is_positive = |number: &f64| *number > 0.0 && number.is_finite();
        let mut blocked = Vec::new();
        for name in self.blocks.iter().flatten() {
            let place = table.find(name)?;
            if table.columns[place].numbers().is_none() || blocked.contains(&place) {
                return Err(Error::Usage(format!("`{name}` must hold numbers to be in a --block, and be in only one")));
            }
            blocked.push(place);
        }
        let fault = if self.classes.is_some_and(|classes| !(1..=most).contains(&classes)) {
            format!("--classes must be from 1 to {most} for this table")
        } else if self.restarts.is_some_and(|restarts| !(1..=10_000).contains(&restarts)) {
            "--restarts must be from 1 to 10000".to_owned()
        } else if !blocked.is_empty() && (self.independent || self.covariance == Covariance::Diagonal) {
            "--block correlates columns, which --independent and a diagonal --covariance forbid".to_owned()
        } else if (is_correlated || !blocked.is_empty()) && reals > MOST_CORRELATED {
            format!("a full covariance takes at most {MOST_CORRELATED} columns of numbers; use --covariance diagonal")
        } else if is_correlated && self.independent {
            "--independent contradicts --covariance; leave one out".to_owned()
        } else if self.iterations == Some(0) {
            "--iterations must be at least 1".to_owned()
        } else if self.tolerance.is_some_and(|tolerance| tolerance != 0.0 && !is_positive(&tolerance)) {
            "--tolerance must be 0 or more".to_owned()
        } else if self.tolerance == Some(0.0) && self.iterations.is_none() {
            "--tolerance 0 would never end a fit; give --iterations too".to_owned()
        } else if self.tails.is_some_and(|tails| tails.is_nan() || tails < 1.0) {
            "--tails must be at least 1, or inf for normal tails".to_owned()
        } else if let Some((name, _)) = self.steps.iter().find(|(_, step)| !is_positive(step)) {
            format!("the --step of `{name}` must be above 0")
        } else {
            return Ok(());
        };
        Err(Error::Usage(fault))
    }
}
