//! Bayesian classification after AutoClass (Cheeseman and Stutz 1996): the classes of a table, with no tuning.
//!
//! A table becomes attributes (`data`). A search on the agenda (`search`) fits mixtures (`model`) by EM (`em`, `kernel`)
//! and keeps the one with the most evidence. Components that patch one shape become one class (`join`). The result is a
//! [`Report`] for people and a [`Classifier`] for new rows.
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
mod data;
mod describe;
mod em;
mod join;
mod kernel;
mod model;
mod search;
mod settings;

use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

pub use classifier::{Classifier, Prediction, Predictor};
pub use data::LeftOut;
use data::{Profile, Rows, spread_over, without_copies};
pub use describe::{Class, ColumnModel, Influence, Values};
pub use kernel::Statistics;
pub use model::Family;
pub use search::{Checkpoint, Checkpoints, Tried, VOCABULARY};
pub use settings::{Covariance, MOST_CLASSES, Settings};

use crate::agenda::{Control, Listener, Stop};
use crate::frames::Step;
use crate::heuristics::Heuristics;
use crate::table::Table;
use crate::{Error, Result};

/// The most columns that are classified.
pub const MOST_COLUMNS: usize = 50_000;
/// The cells from which a run that is halted describes its classes.
const HURRIED_CELLS: usize = 500_000;

/// The classes of a table.
#[derive(Clone, Debug)]
pub struct Classification {
    /// What was found.
    pub report: Report,
    /// The model, which gives each row's memberships.
    pub classifier: Classifier,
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
    /// The rows that are described: all of them, unless the run was cut short.
    pub rows: usize,
    /// The rows that played no part in the fit, as copies of others. They are described like the rest.
    pub copies: usize,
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

/// Finds the classes of `table`. One class is a result. Fails if the settings or the rules are wrong, if the table has
/// nothing to classify, or if a checkpoint cannot be saved.
pub fn find(
    table: &Table,
    settings: &Settings,
    heuristics: &Heuristics,
    control: &Control,
    checkpoints: Option<Checkpoints<'_>>,
    listener: &mut Listener<'_>,
) -> Result<Classification> {
    let start = Instant::now();
    if table.rows < 2 || table.columns.len() > MOST_COLUMNS {
        let cause = format!("classes need at least 2 rows and at most {MOST_COLUMNS} columns");
        return Err(Error::input(
            &table.source,
            format!("{cause}, and it has {} and {}", table.rows, table.columns.len()),
        ));
    }
    settings.check(table)?;
    let settings = &settings.over_declared(table);
    let rules = heuristics.rules(&[&VOCABULARY])?;
    let once = if settings.covariance.is_fixed() { None } else { without_copies(table) };
    let once = once.filter(|once| settings.classes.is_none_or(|classes| classes <= once.rows));
    let fitted = once.as_ref().unwrap_or(table);
    let Profile { attributes, values, chosen, left_out } = Profile::new(fitted, settings)?;
    if attributes.is_empty() {
        let reasons = left_out.iter().take(5).map(|one| format!("; `{}`: {}", one.column, one.reason));
        return Err(Error::input(
            &table.source,
            format!("no column can set rows apart{}", reasons.collect::<String>()),
        ));
    }
    let rows = Rows::new(&attributes, fitted.rows, values);
    let problem = search::Problem { rows: &rows, chosen: &chosen, settings };
    // The search leaves time for describing its result, and for the caller to score every row once more.
    let reserve = Duration::from_nanos((table.rows * (200 + 25 * attributes.len())) as u64);
    let sooner = |deadline: Instant| deadline - reserve.min(deadline.saturating_duration_since(Instant::now()) / 2);
    let searching = Control { deadline: control.deadline.map(sooner), ..control.clone() };
    let outcome = search::run(&problem, rules, &searching, checkpoints, listener)?;
    let fit_seconds = start.elapsed().as_secs_f64();

    let classifier = Classifier::new(outcome.fit.mixture, outcome.classes, &rows);
    let rows = if once.is_some() { Rows::read(&attributes, table)? } else { rows };
    let mut described = Vec::new();
    let description = describe::describe(&classifier, &rows, control).or_else(|| {
        described = spread_over(rows.len, (HURRIED_CELLS / attributes.len()).max(100));
        describe::describe(&classifier, &rows.select(&described), &Control::default())
    });
    let description = description.expect("nothing halts the second try, and there are rows");
    let unusual = |&(surprise, row, class, outlier): &(f64, usize, usize, f64)| {
        let row = described.get(row).copied().unwrap_or(row);
        Unusual { row: row + 1, name: table.row_name(row), class: class + 1, surprise, outlier }
    };
    let (mixture, form) = (&classifier.mixture, &classifier.mixture.form);
    let has_reals = form.reals().next().is_some();
    let report = Report {
        classes: classifier.classes(),
        components: mixture.components.len(),
        rows: if described.is_empty() { rows.len } else { described.len() },
        copies: table.rows - fitted.rows,
        log_likelihood: description.log_likelihood,
        log_evidence: description.log_likelihood - description.occam,
        iterations: outcome.fit.iterations,
        covariance: has_reals.then(|| form.structure.to_string()),
        tails: form.tails.filter(|_| has_reals),
        outliers: description.outliers,
        sure: description.sure,
        unusual: description.unusual.iter().map(unusual).collect(),
        profiles: description.classes,
        columns: description.columns,
        left_out,
        tried: outcome.tried,
        derivation: outcome.derivation,
        tasks: outcome.tasks,
        stop: table.cut_short.or(control.halted().filter(|_| !described.is_empty())).unwrap_or(outcome.stop),
        resumed: outcome.resumed,
    };
    Ok(Classification { report, classifier, fit_seconds })
}
