//! Classes and laws together: the engines on one table, under one agenda and one budget.
//!
//! Stand-in regressions propose divisions of the rows (`groups`). The law finder gives them laws (`handover`), and EM
//! over the laws' residuals weighs the result and moves the rows (`account`). A division stands only if it describes
//! the table more briefly than any one formula. `doubts` drops formulas that say nothing new, `words` says what the
//! classes are, and the explorer (`concepts::rows`) what holds of every row. A [`Model`] takes it to new rows.
//!
//! ```
//! use abduce::discover::{self, Difference, Settings};
//! use abduce::table::{Cells, Table};
//!
//! // Each voltage is put across two wires, and the table does not say which is which.
//! let volts: Vec<f64> = (0..40).map(|row| 1.0 + f64::from(row / 2) / 2.0).collect();
//! let amps = volts.iter().zip([2.2, 4.7].iter().cycle()).map(|(volts, ohms)| volts / ohms).collect();
//! let table = Table::from_columns("wires", [("V", Cells::numbers(volts)), ("I", Cells::numbers(amps))])?;
//!
//! let found = discover::find(&table, &Settings::default())?;
//! assert_eq!((found.classes, found.differ_in), (2, Difference::Constants));
//! # Ok::<(), abduce::Error>(())
//! ```

mod account;
mod curve;
mod doubts;
mod groups;
mod handover;
mod marginal;
mod model;
mod result;
mod sample;
mod search;
mod words;

pub use crate::concepts::rows::Conjecture;
pub(crate) use groups::most_probable;
pub use model::{Model, Output, Prediction};
pub use result::{Boundary, Class, Difference, Discovery, Match, Memberships, Trend, Turn};
pub(crate) use sample::{class_column, standardised};

use crate::agenda::{Agenda, Budget, Control, Listener, Stop};
use crate::concepts::rows;
use crate::heuristics::Heuristics;
use crate::table::Table;
use crate::{Result, classes};
use search::{Search, Stage, VOCABULARY};

/// The default budget, in rough seconds of one core.
const USUAL_EFFORT: f64 = 12.0;

/// What a constant goes by if it differs between the classes. No column has this symbol, since it is a keyword of Python.
pub const CLASS: &str = "class";

/// The settings of one run.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Discovering")]
#[non_exhaustive]
pub struct Settings {
    /// The column that the laws should give [default: any]
    #[arg(long, value_name = "COLUMN")]
    pub target: Option<String>,
    /// The budget of work for all the engines, in rough seconds of one core [default: 12]
    #[arg(long, value_name = "SECONDS")]
    pub effort: Option<f64>,
}

/// Finds the classes, laws and conjectures of a table by the built-in rules. One class and no law is a result.
///
/// # Errors
/// If the settings name a column that the table lacks, or one of text.
pub fn find(table: &Table, settings: &Settings) -> Result<Discovery> {
    find_with(table, settings, &Heuristics::default(), &Control::default(), &mut |_, _| {})
}

/// [`find`], with a choice of rules, a seed, a deadline, an interrupt, and a listener for progress.
pub fn find_with(
    table: &Table,
    settings: &Settings,
    heuristics: &Heuristics,
    control: &Control,
    listener: &mut Listener,
) -> Result<Discovery> {
    let budget = Budget::of_effort(settings.effort, USUAL_EFFORT, control)?;
    let rules = heuristics.rules(&[&VOCABULARY, &rows::VOCABULARY])?;
    heuristics.rules(&[&classes::VOCABULARY])?;
    let target = settings.target.as_ref().map(|name| table.find(name)).transpose()?;
    let sample = sample::Sample::draw(table, control.seed);
    let effort = budget.work.map(|work| work as f64 / 1e6);
    let mut agenda = Agenda::new(rules, control.clone(), budget);
    let mut search = Search::new(&sample, heuristics, target, effort, &mut agenda.board());
    let mut stopped = Stop::Finished;
    for stage in Stage::ALL {
        search.open(stage, control, &mut agenda.board());
        stopped = agenda.run(&mut search, listener);
    }
    let stopped =
        Some(search.explore(&mut agenda, control, listener)).filter(|own| *own != Stop::Finished).unwrap_or(stopped);
    search.conclude(&agenda, stopped)
}
