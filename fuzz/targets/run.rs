//! A damaged run of the explorer is read, resumed and shown.
#![no_main]

use std::sync::LazyLock;

use abduce::concepts::{Exploration, Settings};
use abduce::heuristics::Heuristics;
use serde_json::Value;

/// The explorer's own rules. Checking the law finder's as well would take much of the time.
static RULES: LazyLock<Heuristics> =
    LazyLock::new(|| abduce_fuzz::heuristics(include_str!("../../heuristics/concepts.yaml")).unwrap());

/// A run that has every sort of concept.
static SAVED: LazyLock<Value> = LazyLock::new(|| {
    let settings = Settings { tasks: Some(90), ..Settings::default() };
    let mut exploration = Exploration::new(&settings, &Default::default(), Default::default()).unwrap();
    exploration.run(&mut |_, _| {});
    serde_json::to_value(exploration.save()).unwrap()
});

abduce_fuzz::target!(|bytes: &[u8]| {
    let Some(saved) = abduce_fuzz::edited(&SAVED, bytes) else { return };
    let settings = Settings { tasks: Some(12), ..Settings::default() };
    if let Ok(exploration) = Exploration::resume(saved, &settings, &RULES, abduce_fuzz::hurried()) {
        abduce_fuzz::explore(exploration);
    }
});
