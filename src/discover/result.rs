//! The result. As JSON, it is what `abduce discover --json` prints.

use serde::Serialize;

use crate::classes;
use crate::frames::Step;
use crate::laws::{Findings, SetAside};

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
    /// The rows that more likely belong to no class. No law was fitted to them.
    pub outliers: SetAside,
    /// What holds of every row, most surprising first.
    pub conjectures: Vec<Conjecture>,
    /// The clusterer's own report, if the classes are its.
    pub clustering: Option<classes::Report>,
    /// The tasks that led here. Each law has its own derivation too.
    pub derivation: Vec<Turn>,
    /// Each row's memberships.
    #[serde(skip)]
    pub memberships: Memberships,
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
    /// The class below, and the class above.
    pub classes: [usize; 2],
}

/// A statement that no row breaks.
#[derive(Clone, Debug, Serialize)]
pub struct Conjecture {
    /// The statement.
    pub statement: String,
    /// The rows that it speaks of.
    pub rows: usize,
    /// How many statements were tried.
    pub tried: usize,
    /// With 95% confidence over all of those, a new row that it speaks of breaks it with at most this probability.
    pub risk: f64,
    /// The bits by which it beats shuffled columns, allowing for the statements tried.
    pub evidence: f64,
}

/// One step of the derivation.
#[derive(Clone, Debug, Serialize)]
pub struct Turn {
    /// Whose turn it was: `laws`, `classes` or `conjectures`.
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
