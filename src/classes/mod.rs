//! Bayesian classification after AutoClass (Cheeseman and Stutz 1996): the classes of a table, with no tuning.
//!
//! A table becomes attributes (`data`). A search on the agenda (`search`) fits mixtures (`model`) by EM (`em`, `kernel`)
//! and keeps the one with the most evidence. Components that patch one shape become one class (`join`). The result is a
//! [`Report`] for people and a [`Classifier`] for new rows. Rows that are not at hand answer through [`shards`].
//!
//! ```
//! use abduce::classes::{self, Settings};
//! use abduce::table::{Cells, Table};
//!
//! let noise = |row: u32| (1..=6).map(|k| f64::from(row * row * k).sin()).sum::<f64>();
//! let lengths = (0..200).map(|row| f64::from(row % 2) * 30.0 + noise(row)).collect();
//! let table = Table::from_columns("rods", [("length [mm]", Cells::numbers(lengths))])?;
//! let found = classes::find(&table, &Settings::default(), &Default::default(), &Default::default(), None, &mut |_, _| {})?;
//! assert_eq!(found.report.classes, 2);
//! # Ok::<(), abduce::Error>(())
//! ```

mod classifier;
mod classify;
mod data;
mod describe;
mod em;
mod join;
mod kernel;
mod model;
mod search;
mod settings;
pub mod shards;

use serde::{Deserialize, Serialize};

pub use classifier::{Classifier, Prediction, Predictor};
pub use classify::{find, find_in_shards};
pub use data::LeftOut;
pub use describe::{Class, ColumnModel, Influence, Values};
pub use kernel::Statistics;
pub use model::Family;
pub use search::{Checkpoint, Checkpoints, Grounds, Tried, VOCABULARY};
pub use settings::{Covariance, MOST_CLASSES, Settings};

use crate::agenda::Stop;
use crate::frames::Step;

/// The most columns that are classified.
pub const MOST_COLUMNS: usize = 50_000;

/// The classes of a table.
#[derive(Clone, Debug)]
pub struct Classification {
    /// What was found.
    pub report: Report,
    /// The model, which gives each row's memberships.
    pub classifier: Classifier,
    /// Each row's most probable class, from 0. It is empty if the rows are in shards, or the run was cut short.
    pub labels: Vec<u8>,
    /// The seconds that the search took, without the description of its result.
    pub fit_seconds: f64,
}

/// What was found, in plain data.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Report {
    /// The number of classes.
    pub classes: usize,
    /// The number of components that make them up.
    pub components: usize,
    /// What decided the number of classes.
    pub grounds: Grounds,
    /// The rows that are described: all of them, unless the run was cut short.
    pub rows: usize,
    /// The rows that played no part in the fit, as copies of others. They are described like the rest.
    pub copies: usize,
    /// The columns whose values repeat within families of rows, and counted once for each family in the fit.
    #[serde(default)]
    pub repeated: Vec<String>,
    /// The natural log, summed over the rows that are described, in the table's own units.
    pub log_likelihood: f64,
    /// The same less the log Occam factor.
    pub log_evidence: f64,
    /// The iterations of EM in the fit that is reported.
    pub iterations: u64,
    /// The structure of the covariances, if there are reals.
    pub covariance: Option<String>,
    /// The degrees of freedom, if the reals have heavy tails.
    pub tails: Option<f64>,
    /// The rows that more likely belong to the background than to any class.
    pub outliers: usize,
    /// The share of the rows that give one class a weight of 0.9 or more.
    pub sure: f64,
    /// Each class.
    pub profiles: Vec<Class>,
    /// Each column that was modelled, most influential first.
    pub columns: Vec<ColumnModel>,
    /// Each column that was not.
    pub left_out: Vec<LeftOut>,
    /// The evidence for each number of components that was tried.
    pub tried: Vec<Tried>,
    /// The rows that the classes explain worst.
    pub unusual: Vec<Unusual>,
    /// The steps that led to the mixture.
    pub derivation: Vec<Step>,
    /// The number of tasks.
    pub tasks: u64,
    /// Why the search ended.
    pub stop: Stop,
    /// Whether it went on from a checkpoint.
    pub resumed: bool,
}

/// A row that the classes explain badly.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Unusual {
    /// Its place among the rows, from 1.
    pub row: usize,
    /// Its name, or its line in the file.
    pub name: String,
    /// Its most probable class.
    pub class: usize,
    /// How far its log density is below the average row's.
    pub surprise: f64,
    /// The probability that it belongs to no class.
    pub outlier: f64,
}
