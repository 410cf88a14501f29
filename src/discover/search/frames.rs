//! The frames of a run, and the words that its rules may use.

use crate::classes::Classification;
use crate::discover::account::Account;
use crate::discover::groups::Groups;
use crate::frames::{Body, Slot};
use crate::heuristics::{Action, Kind, Setting, Vocabulary};
use crate::laws::Findings;
use crate::text::{counted, listed};

const LOGS: Setting = Setting { name: "logs", default: 0.0, range: 0.0..=1.0 };
const CURVED: Setting = Setting { name: "curved", default: 0.0, range: 0.0..=1.0 };
const SHARE: Setting = Setting { name: "share", default: 0.1, range: 0.001..=1.0 };
const STRETCH: Setting = Setting { name: "stretch", default: 0.0, range: 0.0..=1.0 };
const SLICE: &[Setting] = &[SHARE, STRETCH];

/// The words of `heuristics/discover.yaml`.
pub static VOCABULARY: Vocabulary = Vocabulary {
    engine: "discover",
    kinds: &[
        Kind {
            name: "table",
            measures: &[
                "rows",
                "weighed",
                "checked",
                "has-law",
                "has-classes",
                "doubtful",
                "plain",
                "padded",
                "cut-short",
                "loose-columns",
            ],
            texts: &[],
        },
        Kind { name: "outcome", measures: &[], texts: &["name"] },
        Kind { name: "grouping", measures: &["rank", "groups", "ranges"], texts: &["name"] },
        Kind { name: "account", measures: &["moved", "round", "own-laws", "ranges"], texts: &[] },
        Kind { name: "clustering", measures: &["classes"], texts: &[] },
        Kind { name: "strays", measures: &["rows", "adopted"], texts: &[] },
        Kind { name: "verdict", measures: &["classes", "ranges"], texts: &[] },
    ],
    actions: &[
        Action { name: "find-laws", on: &["table", "clustering"], settings: SLICE },
        Action { name: "find-short-laws", on: &["table"], settings: SLICE },
        Action {
            name: "find-sheets",
            on: &["outcome"],
            settings: &[
                LOGS,
                CURVED,
                Setting { name: "most", default: 16.0, range: 2.0..=50.0 },
                Setting { name: "draws", default: 400.0, range: 0.0..=10_000.0 },
            ],
        },
        Action {
            name: "find-ranges",
            on: &["outcome"],
            settings: &[
                LOGS,
                CURVED,
                Setting { name: "relative", default: 0.0, range: 0.0..=1.0 },
                Setting { name: "most", default: 4.0, range: 2.0..=8.0 },
                Setting { name: "pairs", default: 1.0, range: 0.0..=1.0 },
            ],
        },
        Action { name: "find-shared-law", on: &["grouping", "account"], settings: SLICE },
        Action { name: "find-separate-laws", on: &["grouping"], settings: SLICE },
        Action { name: "refit", on: &["account"], settings: SLICE },
        Action { name: "cluster", on: &["table"], settings: SLICE },
        Action { name: "adopt", on: &["strays"], settings: SLICE },
        Action {
            name: "grow-tree",
            on: &["verdict"],
            settings: &[Setting { name: "spare-leaves", default: 3.0, range: 0.0..=20.0 }],
        },
        Action {
            name: "find-trends",
            on: &["verdict"],
            settings: &[Setting { name: "least", default: 0.3, range: 0.0..=1.0 }],
        },
    ],
};

/// The table, and how the run stands.
#[derive(Default)]
pub struct TableFrame {
    pub rows: usize,
    /// Whether every promising division has been given laws.
    pub is_weighed: bool,
    /// Whether the law finder has had its last look at the undivided table.
    pub is_checked: bool,
    pub has_law: bool,
    pub has_classes: bool,
    /// Whether one formula that has not been found yet might do the classes' work.
    pub is_doubtful: bool,
    /// Whether each class has a straight line or a product of powers, and no pattern is left.
    pub is_plain: bool,
    /// Whether some formula for all the rows was left out, as only stepping from one clump to the next.
    pub is_padded: bool,
    /// Whether the law finder had more to try on the undivided table.
    pub is_cut_short: bool,
    /// The columns in which the clusterer may find something that the laws have not.
    pub loose_columns: usize,
}

impl Body for TableFrame {
    fn kind(&self) -> &'static str {
        "table"
    }

    fn slot(&self, name: &str) -> Option<Slot> {
        Some(match name {
            "rows" => self.rows.into(),
            "weighed" => self.is_weighed.into(),
            "checked" => self.is_checked.into(),
            "has-law" => self.has_law.into(),
            "has-classes" => self.has_classes.into(),
            "doubtful" => self.is_doubtful.into(),
            "plain" => self.is_plain.into(),
            "padded" => self.is_padded.into(),
            "cut-short" => self.is_cut_short.into(),
            "loose-columns" => self.loose_columns.into(),
            _ => return None,
        })
    }

    fn title(&self) -> String {
        "the table".to_owned()
    }
}

/// A column that the others may explain.
pub struct OutcomeFrame {
    pub column: usize,
    pub name: String,
}

impl Body for OutcomeFrame {
    fn kind(&self) -> &'static str {
        "outcome"
    }

    fn slot(&self, name: &str) -> Option<Slot> {
        (name == "name").then(|| self.title().into())
    }

    fn title(&self) -> String {
        self.name.clone()
    }
}

/// A division of the rows that has no laws yet.
pub struct GroupingFrame {
    pub groups: Groups,
    pub outcome: usize,
    pub name: String,
    /// Its place, from 1, among the divisions that beat every single curve.
    pub rank: Option<usize>,
}

impl Body for GroupingFrame {
    fn kind(&self) -> &'static str {
        "grouping"
    }

    fn slot(&self, name: &str) -> Option<Slot> {
        Some(match name {
            "rank" => self.rank?.into(),
            "groups" => self.groups.members.len().into(),
            "ranges" => self.groups.gate.is_some().into(),
            "name" => self.name.clone().into(),
            _ => return None,
        })
    }

    fn title(&self) -> String {
        let noun = if self.groups.gate.is_some() { "range" } else { "group" };
        format!("{}, each with its own curve for {}", counted(self.groups.members.len(), noun), self.name)
    }
}

/// Classes with their laws.
pub struct AccountFrame {
    pub account: Account,
    pub findings: Findings,
    /// How many times its laws have been fitted again.
    pub round: usize,
    /// The rows whose class by the laws is not the one that the laws were fitted with.
    pub moved: usize,
    /// How many of its classes were too rare for the sample, and were found among the strays.
    pub adopted: usize,
}

impl Body for AccountFrame {
    fn kind(&self) -> &'static str {
        "account"
    }

    fn slot(&self, name: &str) -> Option<Slot> {
        Some(match name {
            "moved" => self.moved.into(),
            "round" => self.round.into(),
            "own-laws" => (self.account.curves.len() > 1).into(),
            "ranges" => self.account.gate.is_some().into(),
            _ => return None,
        })
    }

    fn title(&self) -> String {
        laws_title(&self.findings)
    }
}

pub fn laws_title(findings: &Findings) -> String {
    if findings.laws.is_empty() { "no law".to_owned() } else { listed(findings.laws.iter().map(|law| &law.text)) }
}

/// The clusterer's classes.
pub struct ClusteringFrame(pub Classification);

impl Body for ClusteringFrame {
    fn kind(&self) -> &'static str {
        "clustering"
    }

    fn slot(&self, name: &str) -> Option<Slot> {
        (name == "classes").then(|| self.0.report.classes.into())
    }

    fn title(&self) -> String {
        counted(self.0.report.classes, "class")
    }
}

/// The rows of a long table that follow none of the laws that stand.
pub struct StraysFrame {
    /// The account of the other rows.
    pub account: Account,
    pub rows: usize,
    /// How many classes have already been found among strays.
    pub adopted: usize,
}

impl Body for StraysFrame {
    fn kind(&self) -> &'static str {
        "strays"
    }

    fn slot(&self, name: &str) -> Option<Slot> {
        Some(match name {
            "rows" => self.rows.into(),
            "adopted" => self.adopted.into(),
            _ => return None,
        })
    }

    fn title(&self) -> String {
        format!("{} left over", counted(self.rows, "row"))
    }
}

/// The classes that stand.
pub struct VerdictFrame {
    pub classes: usize,
    pub has_ranges: bool,
}

impl Body for VerdictFrame {
    fn kind(&self) -> &'static str {
        "verdict"
    }

    fn slot(&self, name: &str) -> Option<Slot> {
        Some(match name {
            "classes" => self.classes.into(),
            "ranges" => self.has_ranges.into(),
            _ => return None,
        })
    }

    fn title(&self) -> String {
        counted(self.classes, "class")
    }
}

/// A result that no rule builds on, in a line for the derivation.
pub struct NoteFrame(pub String);

impl Body for NoteFrame {
    fn kind(&self) -> &'static str {
        "note"
    }

    fn slot(&self, _: &str) -> Option<Slot> {
        None
    }

    fn title(&self) -> String {
        self.0.clone()
    }
}
