//! Familiar names, matched to concepts by their examples after the search has found and ranked them.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

use crate::concepts::concept::Concept;
use crate::concepts::lab::Horizon;
use crate::concepts::search::survey::EXAMPLE_SIDE;
use crate::concepts::term::Sort;

static GLOSSARY: LazyLock<Vec<Entry>> =
    LazyLock::new(|| serde_yaml::from_str(include_str!("glossary.yaml")).expect("the glossary is valid"));

static THEOREMS: LazyLock<BTreeMap<String, Vec<String>>> =
    LazyLock::new(|| serde_yaml::from_str(include_str!("theorems.yaml")).expect("the list of theorems is valid"));

#[derive(Deserialize)]
pub struct Entry {
    pub name: String,
    sort: Sort,
    /// Its notation, with `{a}` and `{b}` for the arguments.
    pub write: Option<String>,
    /// What that notation means, if the name does not say enough.
    pub means: Option<String>,
    /// How tightly that binds, unless it is a call.
    pub binds: Option<u8>,
    /// The noun for an operation's result.
    pub result: Option<String>,
    /// How many members a class has in its first table, which tells it from those that only begin like it.
    members: Option<f32>,
    terms: Vec<u64>,
}

/// An entry that a concept matches.
#[derive(Clone, Copy)]
pub struct Familiar {
    pub entry: &'static Entry,
    /// The concept takes its arguments the other way round.
    pub is_turned: bool,
}

/// Every familiar name.
pub fn names() -> impl Iterator<Item = &'static str> {
    GLOSSARY.iter().map(|entry| &entry.name).chain(THEOREMS.keys()).map(String::as_str)
}

/// The familiar name of the claim that has these words.
pub fn theorem(claim: &str) -> Option<&'static str> {
    THEOREMS.iter().find(|(_, wordings)| wordings.iter().any(|own| own == claim)).map(|(name, _)| &**name)
}

pub fn look_up(concept: &Concept) -> Option<Familiar> {
    let side = EXAMPLE_SIDE as usize;
    let example = |place: usize| concept.examples.get(place).map(|value| value.unwrap_or(0));
    let skipped = usize::from(concept.sort == Sort::Function);
    let orders: &[bool] =
        if matches!(concept.sort, Sort::Operation | Sort::Relation) { &[false, true] } else { &[false] };
    let entries = GLOSSARY.iter().filter(|entry| {
        entry.sort == concept.sort
            && entry.members.is_none_or(|members| {
                members == concept.traits.variety || (concept.traits.known as usize) < Horizon::Usual.top()
            })
    });
    let matches = |found: &Familiar| {
        let place = |at: usize| if found.is_turned { at % side * side + at / side } else { at + skipped };
        found.entry.terms.iter().enumerate().all(|(at, &term)| example(place(at)) == Some(term))
    };
    entries.flat_map(|entry| orders.iter().map(move |&is_turned| Familiar { entry, is_turned })).find(matches)
}
