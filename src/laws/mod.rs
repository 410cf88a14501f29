//! BACON: the laws in a table of measurements (Langley, Simon, Bradshaw and Zytkow 1987), for rows that are noisy and
//! that nobody designed.
//!
//! ```
//! use abduce::laws::{self, Settings};
//! use abduce::table::{Cells, Table};
//!
//! let time = vec![0.3, 0.7, 1.2, 1.6, 2.1, 2.9];
//! let fall = time.iter().map(|time| 4.905 * time * time).collect();
//! let table = Table::from_columns("falls", [("time [s]", Cells::numbers(time)), ("fall [m]", Cells::numbers(fall))])?;
//!
//! let findings = laws::find(&table, &Settings::default())?;
//! assert_eq!(findings.laws[0].text, "fall/time² = 4.905");
//! assert_eq!(findings.laws[0].fitted[0].unit.as_deref(), Some("m/s^2"));
//! # Ok::<(), abduce::Error>(())
//! ```

pub(crate) mod data;
mod findings;
pub(crate) mod fit;
pub(crate) mod formula;
mod grammar;
mod model;
mod search;
mod settings;
mod verdict;

pub(crate) use findings::padding::{LEAST_TREND_IMPROVEMENT, SHORT};
pub use findings::{Alternative, ByGroup, Experiment, Findings, Fitted, Law, OwnForm, Range, Rival, Scatter, SetAside};
pub use fit::{Candidates, NoiseKind};
use grammar::Grammar;
pub use model::{Model, Prediction, SavedFormula};
pub use search::VOCABULARY;
pub use settings::Settings;

use crate::Result;
use crate::agenda::{Agenda, Budget, Control, Listener};
use crate::heuristics::Heuristics;
use crate::table::Table;

/// The default budget, in rough seconds of one core.
const USUAL_EFFORT: f64 = 12.0;

/// Finds the laws of a table by the built-in rules. "No law" is a result, with an empty [`Findings::laws`].
///
/// # Errors
/// If the settings name a column that the table lacks, or hold a formula that cannot be read.
pub fn find(table: &Table, settings: &Settings) -> Result<Findings> {
    find_with(table, settings, &Heuristics::default(), &Control::default(), &mut |_, _| {})
}

/// [`find`], with a choice of rules, a seed, a deadline, an interrupt, and a listener for progress.
pub fn find_with(
    table: &Table,
    settings: &Settings,
    heuristics: &Heuristics,
    control: &Control,
    listener: &mut Listener,
) -> Result<Findings> {
    let budget = Budget::of_effort(settings.effort, USUAL_EFFORT, control)?;
    let rules = heuristics.rules(&[&search::VOCABULARY])?;
    let data = data::Data::new(table, settings, control.seed)?;
    let mut agenda = Agenda::new(rules, control.clone(), budget);
    let mut search = search::Search::new(&data, control, &mut agenda.board());
    let stopped = agenda.run(&mut search, listener);
    Ok(findings::gather(&search, &agenda, control, stopped))
}
