//! The frames of a search for classes, and the words that its rules may use.

use serde::{Deserialize, Serialize};

use crate::classes::em::Fit;
use crate::frames::{Body, Slot};
use crate::heuristics::{Action, Kind, Setting, Vocabulary};
use crate::text::counted;

const fn setting(name: &'static str, default: f64, least: f64, most: f64) -> Setting {
    Setting { name, default, range: least..=most }
}

const fn on_mixture(name: &'static str, settings: &'static [Setting]) -> Action {
    Action { name, on: &["mixture"], settings }
}

/// The words of `heuristics/classes.yaml`.
pub static VOCABULARY: Vocabulary = Vocabulary {
    engine: "classes",
    kinds: &[
        Kind { name: "rows", measures: &["rows", "reals", "positive", "searching", "fixed"], texts: &[] },
        Kind {
            name: "mixture",
            measures: &[
                "components",
                "rows",
                "stage",
                "reals",
                "correlated",
                "settled",
                "searching",
                "fixed",
                "beyond",
                "behind",
                "surplus",
                "leading",
                "patchwork",
                "finalist",
                "contender",
                "chosen",
            ],
            texts: &["covariance"],
        },
    ],
    actions: &[
        Action {
            name: "start",
            on: &["rows"],
            settings: &[
                setting("components", 1.0, 1.0, 200.0),
                setting("correlated", 0.0, 0.0, 1.0),
                setting("logarithms", 0.0, 0.0, 1.0),
            ],
        },
        on_mixture("refine", &[]),
        on_mixture("widen", &[]),
        on_mixture("split", &[setting("tries", 2.0, 1.0, 20.0)]),
        on_mixture("merge", &[setting("tries", 2.0, 1.0, 20.0)]),
        on_mixture("adopt", &[setting("seeds", 12.0, 1.0, 200.0)]),
        on_mixture("restart", &[setting("tries", 3.0, 1.0, 100.0)]),
        on_mixture("reshape", &[setting("switch", 0.0, 0.0, 1.0)]),
        on_mixture("recode", &[]),
        on_mixture("weigh-tails", &[]),
        on_mixture("seek-valleys", &[setting("depth", 0.3, 0.0, 10.0)]),
        on_mixture("seek-sizes", &[setting("gain", 4.0, 0.0, 1000.0), setting("lead", 1.0, -1000.0, 1000.0)]),
        on_mixture("seek-continuum", &[setting("depth", 0.5, 0.0, 10.0), setting("chance", 8.0, 0.0, 1000.0)]),
    ],
};

/// The rows of the first stage: the frame from which a search begins.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Origin {
    pub rows: usize,
    pub reals: usize,
    /// How many of the reals could be log-normal.
    pub positive: usize,
    /// Whether classes may be split and merged, or only started as often as the user said.
    pub searching: bool,
    /// Whether the user fixed the families and the covariances.
    pub fixed: bool,
}

impl Body for Origin {
    fn kind(&self) -> &'static str {
        "rows"
    }

    fn slot(&self, name: &str) -> Option<Slot> {
        Some(match name {
            "rows" => self.rows.into(),
            "reals" => self.reals.into(),
            "positive" => self.positive.into(),
            "searching" => self.searching.into(),
            "fixed" => self.fixed.into(),
            _ => return None,
        })
    }

    fn title(&self) -> String {
        counted(self.rows, "row")
    }
}

/// A mixture that was, when it was found, the best of its kind.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Candidate {
    /// Dropped when a better one of its kind is found.
    pub fit: Option<Fit>,
    pub components: usize,
    pub reals: usize,
    pub correlated: bool,
    pub covariance: String,
    pub evidence: f64,
    /// Which sample it was fitted to, from 1, and the size of that sample.
    pub stage: usize,
    pub rows: usize,
    pub searching: bool,
    pub fixed: bool,
    pub standing: Standing,
    /// Whether it goes on to the next stage.
    pub finalist: bool,
    #[serde(default)]
    pub trial: Trial,
}

/// What is asked of a candidate once the search is over, and the answers.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Trial {
    /// Whether valleys could make it the choice.
    pub contender: bool,
    /// Whether they part its classes.
    pub parted: bool,
    /// Whether it is about to be reported.
    pub chosen: bool,
    /// The sets of its components that only slice a continuum.
    pub continua: Vec<Vec<usize>>,
}

/// Where a candidate stands among the others of its stage.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Standing {
    /// How many more components it has than the nearer of the favourite and the best one of its kind.
    pub beyond: f64,
    /// How much less evidence per row that one has than the best of all.
    pub behind: f64,
    /// How many more components it has than the best of all.
    pub surplus: f64,
    /// Whether it is the best of all.
    pub leading: bool,
    /// Whether an earlier stage found that more components only patch the classes' shapes.
    pub patchwork: bool,
}

impl Body for Candidate {
    fn kind(&self) -> &'static str {
        "mixture"
    }

    fn slot(&self, name: &str) -> Option<Slot> {
        Some(match name {
            "components" => self.components.into(),
            "rows" => self.rows.into(),
            "stage" => self.stage.into(),
            "reals" => self.reals.into(),
            "correlated" => self.correlated.into(),
            "settled" => self.fit.as_ref()?.settled.into(),
            "searching" => self.searching.into(),
            "fixed" => self.fixed.into(),
            "beyond" => self.standing.beyond.into(),
            "behind" => self.standing.behind.into(),
            "surplus" => self.standing.surplus.into(),
            "leading" => self.standing.leading.into(),
            "patchwork" => self.standing.patchwork.into(),
            "finalist" => self.finalist.into(),
            "contender" => self.trial.contender.into(),
            "chosen" => self.trial.chosen.into(),
            "covariance" => self.covariance.clone().into(),
            _ => return None,
        })
    }

    fn title(&self) -> String {
        let covariance = if self.reals > 0 { format!(" ({})", self.covariance) } else { String::new() };
        let (components, rows) = (counted(self.components, "component"), counted(self.rows, "row"));
        format!("{components}{covariance} on {rows}, log evidence {:.1}", self.evidence)
    }
}
