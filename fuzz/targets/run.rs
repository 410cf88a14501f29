//! A damaged run of the explorer is read, resumed and shown.
#![no_main]

use std::sync::LazyLock;

use abduce::concepts::{Exploration, Settings};
use serde_json::Value;

static SAVED: LazyLock<Value> = LazyLock::new(|| {
    let settings = Settings { tasks: Some(12), ..Settings::default() };
    let mut exploration = Exploration::new(&settings, &Default::default(), Default::default()).unwrap();
    exploration.run(&mut |_, _| {});
    serde_json::to_value(exploration.save()).unwrap()
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some(saved) = abduce_fuzz::edited(&SAVED, bytes) else { return };
    let settings = Settings { tasks: Some(4), ..Settings::default() };
    if let Ok(exploration) = Exploration::resume(saved, &settings, &Default::default(), abduce_fuzz::hurried()) {
        abduce_fuzz::explore(exploration);
    }
});
