//! A rule as written, and a checked rule as the agenda uses it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Action;
use crate::frames::{Body, Slot};

/// A rule as it stands in YAML.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RuleText {
    /// The name that derivations show.
    pub name: String,
    /// The kind of frame that it looks at.
    pub on: String,
    /// Conditions, all of which must hold: `slot`, `not slot`, or `slot < number` with any comparison.
    #[serde(rename = "if", default, skip_serializing_if = "Vec::is_empty")]
    pub conditions: Vec<String>,
    /// The action that it proposes.
    #[serde(rename = "do")]
    pub action: String,
    /// The action's settings.
    #[serde(rename = "with", default, skip_serializing_if = "BTreeMap::is_empty")]
    pub settings: BTreeMap<String, f64>,
    /// The names of rules that go on at once from what the action makes, each from the last. For the explorer only.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub then: Vec<String>,
    /// How good a reason it is, from 0 to 1000.
    pub worth: f64,
    /// The sentence that explains the step. `{slot}` stands for that slot of the frame.
    pub because: String,
}

/// A rule whose every word is in the vocabulary.
#[derive(Clone, Debug)]
pub struct Rule {
    pub(super) text: RuleText,
    pub(super) action: &'static Action,
    pub(super) conditions: Vec<Condition>,
    pub(super) settings: Vec<f64>,
}

#[derive(Clone, Debug)]
pub(super) struct Condition {
    pub slot: &'static str,
    pub compare: Comparison,
    pub threshold: f64,
}

pub(super) type Comparison = fn(&f64, &f64) -> bool;

impl Rule {
    /// The rule as it was written.
    pub fn text(&self) -> &RuleText {
        &self.text
    }

    /// The name of the action that it proposes.
    pub fn action(&self) -> &'static str {
        self.action.name
    }

    /// The value of one of the action's settings.
    ///
    /// # Panics
    /// If the action does not declare that setting.
    pub fn setting(&self, name: &str) -> f64 {
        let place = self.action.settings.iter().position(|setting| setting.name == name);
        self.settings[place.expect("an action reads only the settings that it declares")]
    }

    /// Whether both rules ask for the very same work, so that each is one more reason for it.
    pub(crate) fn same_work(&self, other: &Self) -> bool {
        self.action() == other.action() && self.settings == other.settings && self.text.then == other.text.then
    }

    /// Whether the rule has something to propose for this frame.
    pub fn applies(&self, frame: &dyn Body) -> bool {
        let holds = |condition: &Condition| match frame.slot(condition.slot) {
            Some(Slot::Number(value)) => (condition.compare)(&value, &condition.threshold),
            _ => false,
        };
        frame.kind() == self.text.on && self.conditions.iter().all(holds)
    }

    /// The rule's sentence about this frame.
    pub fn reason(&self, frame: &dyn Body) -> String {
        let filled = |name: &str| frame.slot(name).map_or_else(|| "?".to_owned(), |slot| slot.to_string());
        pieces(&self.text.because)
            .map(|(words, slot)| words.to_owned() + &slot.map(filled).unwrap_or_default())
            .collect()
    }
}

/// Splits a sentence into stretches of plain words, each with the name of the slot that follows it.
pub(super) fn pieces(sentence: &str) -> impl Iterator<Item = (&str, Option<&str>)> {
    sentence.split_inclusive('}').map(|piece| match piece.strip_suffix('}').and_then(|open| open.rsplit_once('{')) {
        Some((words, slot)) => (words, Some(slot)),
        None => (piece, None),
    })
}
