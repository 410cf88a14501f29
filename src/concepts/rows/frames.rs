//! The frames of the explorer of rows, and the words that its rules may use.

use super::Held;
use super::domain::{Quantity, Set};
use crate::frames::{Body, Slot};
use crate::heuristics::{Action, Kind, Setting, Vocabulary};

/// The words of `heuristics/rows.yaml`.
pub static VOCABULARY: Vocabulary = Vocabulary {
    engine: "rows",
    kinds: &[
        Kind { name: "quantity", measures: &["given"], texts: &["name"] },
        Kind { name: "set", measures: &["given", "rows"], texts: &["name"] },
        Kind { name: "claim", measures: &["checked"], texts: &["name"] },
    ],
    actions: &[
        Action { name: "add", on: &["quantity"], settings: &[] },
        Action { name: "multiply", on: &["quantity"], settings: &[] },
        Action {
            name: "dominate",
            on: &["quantity"],
            settings: &[Setting { name: "tight", default: 0.04, range: 0.0..=1.0 }],
        },
        Action {
            name: "intersect",
            on: &["set"],
            settings: &[Setting { name: "least", default: 20.0, range: 1.0..=10_000.0 }],
        },
        Action { name: "include", on: &["set"], settings: &[] },
        Action { name: "limit", on: &["set"], settings: &[] },
        Action { name: "attack", on: &["claim"], settings: &[] },
    ],
};

pub struct QuantityFrame {
    pub quantity: Quantity,
    pub name: String,
}

impl Body for QuantityFrame {
    fn kind(&self) -> &'static str {
        "quantity"
    }

    fn slot(&self, name: &str) -> Option<Slot> {
        Some(match name {
            "given" => matches!(self.quantity, Quantity::Column(_)).into(),
            "name" => self.title().into(),
            _ => return None,
        })
    }

    fn title(&self) -> String {
        self.name.clone()
    }
}

pub struct SetFrame {
    pub set: Set,
    /// What follows "the rows".
    pub name: String,
    /// How many of the sampled rows it has.
    pub rows: usize,
}

impl Body for SetFrame {
    fn kind(&self) -> &'static str {
        "set"
    }

    fn slot(&self, name: &str) -> Option<Slot> {
        Some(match name {
            "given" => (self.set.0.len() == 1).into(),
            "rows" => self.rows.into(),
            "name" => self.title().into(),
            _ => return None,
        })
    }

    fn title(&self) -> String {
        format!("the rows {}", self.name)
    }
}

pub struct ClaimFrame {
    pub held: Held,
    /// Whether it has been tried on every row of the table.
    pub is_checked: bool,
}

impl Body for ClaimFrame {
    fn kind(&self) -> &'static str {
        "claim"
    }

    fn slot(&self, name: &str) -> Option<Slot> {
        Some(match name {
            "checked" => self.is_checked.into(),
            "name" => self.title().into(),
            _ => return None,
        })
    }

    fn title(&self) -> String {
        self.held.statement.clone()
    }
}
