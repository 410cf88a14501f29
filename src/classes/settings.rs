//! What a user may fix. Everything else is chosen by the evidence.

use serde::{Deserialize, Serialize};

use super::Family;
use crate::{Error, Result};

/// The most components that a mixture may have.
pub const MOST_CLASSES: usize = 200;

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
    /// Gives every row to a class, with no background for outliers.
    pub no_outliers: bool,
    /// Makes each component a class, even where several patch one shape.
    pub no_joining: bool,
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

    /// Fails if a setting is out of range for a table of `rows` rows.
    pub fn check(&self, rows: usize) -> Result<()> {
        let most = rows.min(MOST_CLASSES);
        let is_positive = |number: &f64| *number > 0.0 && number.is_finite();
        let fault = if self.classes.is_some_and(|classes| !(1..=most).contains(&classes)) {
            format!("--classes must be from 1 to {most} for this table")
        } else if self.restarts.is_some_and(|restarts| !(1..=10_000).contains(&restarts)) {
            "--restarts must be from 1 to 10000".to_owned()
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
