//! Control knowledge as data: YAML rules that look at frames and propose tasks.
//!
//! An engine declares a [`Vocabulary`]: the kinds of frame that it makes, their slots, and its actions. A rule
//! combines those words, and is checked against them when it is loaded.

mod check;
mod files;
mod rule;
mod yaml;

pub use files::{Heuristics, RuleFile};
pub use rule::{Rule, RuleText};
pub(crate) use yaml::{parse_yaml, read_yaml};

/// The words that one engine's rules may use.
#[derive(Debug)]
pub struct Vocabulary {
    /// The value of `engine` in the files that hold its rules.
    pub engine: &'static str,
    /// The kinds of frame that it makes.
    pub kinds: &'static [Kind],
    /// What its tasks can do.
    pub actions: &'static [Action],
}

/// A kind of frame.
#[derive(Debug)]
pub struct Kind {
    /// The word after `on`.
    pub name: &'static str,
    /// Slots that hold numbers, or yes and no. Conditions and sentences may use them.
    pub measures: &'static [&'static str],
    /// Slots that hold words. Sentences may use them.
    pub texts: &'static [&'static str],
}

/// Something that a task can do to a frame.
#[derive(Debug)]
pub struct Action {
    /// The word after `do`.
    pub name: &'static str,
    /// The kinds of frame that it works on.
    pub on: &'static [&'static str],
    /// What a rule may set under `with`.
    pub settings: &'static [Setting],
}

/// A number that a rule may hand to its action.
#[derive(Debug)]
pub struct Setting {
    /// Its key under `with`.
    pub name: &'static str,
    /// Its value when the rule gives none.
    pub default: f64,
    /// The values allowed.
    pub range: std::ops::RangeInclusive<f64>,
}
