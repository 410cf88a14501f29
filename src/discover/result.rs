//! The result. As JSON, it is what `abduce discover --json` prints.

use std::borrow::Cow;

use serde::Serialize;

use super::{Conjecture, Model};
use crate::frames::Step;
use crate::laws::{Findings, SetAside};
use crate::table::Table;
use crate::{Result, classes};

/// Everything that the engines found together.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Discovery {
    /// The number of classes.
    pub classes: usize,
    /// What sets them apart.
    pub differ_in: Difference,
    /// The laws. A constant that differs between the classes goes by `class`. Why the run ended, its tasks and its work
    /// count for all the engines.
    #[serde(flatten)]
    pub findings: Findings,
    /// Each class.
    pub profiles: Vec<Class>,
    /// Where one law gives way to the next, in order, if the classes are ranges.
    pub boundaries: Vec<Boundary>,
    /// The share of unseen rows that the classes' rules put in the right class.
    pub accuracy: Option<f64>,
    /// The label column that the classes repeat, if there is one.
    pub matches: Option<Match>,
    /// The rows that are set aside, as far from every class. Each still counts in its nearest class, but in no law.
    pub outliers: SetAside,
    /// Columns that rise or fall together, and obey no law.
    pub trends: Vec<Trend>,
    /// What holds of every row, most surprising first.
    pub conjectures: Vec<Conjecture>,
    /// The clusterer's own report, if the classes are its.
    pub clustering: Option<classes::Report>,
    /// The tasks that led here. Each law has its own derivation too.
    pub derivation: Vec<Turn>,
    /// If a long run was halted before it could weigh every row, the rows from which the classes' sizes are estimated.
    pub sampled: Option<usize>,
    /// Each row's memberships. They are empty if only a sample was weighed: see [`Discovery::memberships_in`].
    #[serde(skip)]
    pub memberships: Memberships,
    /// The classes and the laws, for new rows.
    #[serde(skip)]
    pub model: Model,
}

impl Discovery {
    /// The memberships of the table that it was found in. If the run had no time for them, its model works them out,
    /// and the table may be any part of that one.
    pub fn memberships_in(&self, table: &Table) -> Result<Cow<'_, Memberships>> {
        Ok(match self.sampled {
            None => Cow::Borrowed(&self.memberships),
            Some(_) => Cow::Owned(self.model.predict(table)?.memberships),
        })
    }
}

/// What sets the classes apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Difference {
    /// There is one class.
    Nothing,
    /// They obey one law, each with its own constants.
    Constants,
    /// Each obeys a law of its own.
    Laws,
    /// Each obeys a law of its own, and boundaries divide them.
    Ranges,
    /// They are clumps in the columns themselves.
    Columns,
}

/// One class.
#[derive(Clone, Debug, Serialize)]
pub struct Class {
    /// Its number, from 1.
    pub class: usize,
    /// The rows whose most probable class it is.
    pub rows: usize,
    /// How many of them are set aside.
    pub set_aside: usize,
    /// The mean weight that those rows give it.
    pub certainty: f64,
    /// The names of its first few rows, if rows have names.
    pub examples: Vec<String>,
    /// The place in `laws`, from 0, of the law that holds in this class alone.
    pub law: Option<usize>,
    /// The class in words. `None` if no short rule picks it out.
    pub rule: Option<String>,
    /// The share of its unseen rows that the rule picks out.
    pub recall: Option<f64>,
}

/// Where one law gives way to another.
#[derive(Clone, Debug, Serialize)]
pub struct Boundary {
    /// The column, product or ratio that decides, for SymPy.
    pub term: String,
    /// The same for people.
    pub text: String,
    /// Its unit.
    pub unit: Option<String>,
    /// Its value at the boundary.
    pub at: f64,
    /// The 95% interval of that value, given the two laws.
    pub interval: [f64; 2],
    /// Whether the two laws meet there, with no jump.
    pub continuous: bool,
    /// The class below, and the class above.
    pub classes: [usize; 2],
}

/// A label column whose labels are the classes, or nearly.
#[derive(Clone, Debug, Serialize)]
pub struct Match {
    /// Its name.
    pub column: String,
    /// The label of each class.
    pub labels: Vec<String>,
    /// The share of the rows that have their class's label.
    pub agreement: f64,
}

/// Two columns that rise or fall together.
#[derive(Clone, Debug, Serialize)]
pub struct Trend {
    /// The trend in words.
    pub statement: String,
    /// The columns' names.
    pub columns: [String; 2],
    /// Their rank correlation.
    pub correlation: f64,
    /// The same with the rows ranked within each class, if there are classes.
    pub within_classes: Option<f64>,
    /// The rows that it was measured on.
    pub rows: usize,
    /// The bits by which it beats chance, allowing for the number of pairs.
    pub evidence: f64,
}

/// One step of the derivation.
#[derive(Clone, Debug, Serialize)]
pub struct Turn {
    /// Whose turn it was: `laws`, `classes` or `concepts`.
    pub engine: &'static str,
    /// What it did, and why.
    #[serde(flatten)]
    pub step: Step,
}

/// How far each row belongs to each class.
#[derive(Clone, Debug, Default)]
pub struct Memberships {
    /// Each row's most probable class, from 1.
    pub class: Vec<usize>,
    /// By class and then by row. A row's weights sum to 1: they assume that it is no outlier.
    pub weights: Vec<Vec<f64>>,
    /// The probability that each row belongs to no class.
    pub outlier: Vec<f64>,
}

impl Memberships {
    pub(super) fn new(weights: Vec<Vec<f64>>, outlier: Vec<f64>) -> Self {
        let class = (0..outlier.len()).map(|row| super::groups::most_probable(&weights, row) + 1).collect();
        Self { class, weights, outlier }
    }

    pub(super) fn one_class(rows: usize) -> Self {
        Self::new(vec![vec![1.0; rows]], vec![0.0; rows])
    }

    /// Those of some rows, as the clusterer would give them.
    pub(crate) fn of(&self, rows: std::ops::Range<usize>) -> classes::Prediction {
        let weights = self.weights.iter().map(|own| own[rows.clone()].to_vec()).collect();
        classes::Prediction { weights, outlier: self.outlier[rows].to_vec(), ..Default::default() }
    }

    /// Whether a row more likely belongs to no class than to any.
    pub fn is_set_aside(&self, row: usize) -> bool {
        self.outlier[row] > 0.5
    }
}
