//! What the fuzz targets share. Any input may be refused; none may panic, hang or exhaust the memory.

use std::time::{Duration, Instant};

use abduce::agenda::Control;
use abduce::concepts::Exploration;
use abduce::heuristics::{Heuristics, RuleFile};
use abduce::laws::Model;
use abduce::table::{ReadOptions, Table};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

/// Ends a search soon, since it is the input that is on trial.
pub fn hurried() -> Control {
    Control { deadline: Some(Instant::now() + Duration::from_millis(30)), ..Control::default() }
}

/// The table that this text holds.
pub fn table(text: &str) -> Table {
    Table::from_bytes("fuzz.csv", text.as_bytes(), &ReadOptions::default()).expect("the table is sound")
}

/// One file of rules.
pub fn heuristics(text: &str) -> abduce::Result<Heuristics> {
    Heuristics::from_files(vec![RuleFile { name: "fuzz.yaml".into(), text: text.into() }])
}

/// Applies saved laws forwards and, where a column is missing, backwards.
pub fn apply(model: &Model) {
    thread_local! {
        static TABLES: [Table; 2] =
            ["x [m],z,state\n0.5,-2,cold\n3,0,warm\n,1e300,hot\n", "y,z,state\n0.5,2.5,cold\n-1,,warm\n"].map(table);
    }
    TABLES.with(|tables| {
        for (formula, table) in model.formulas.iter().flat_map(|one| tables.iter().map(move |table| (one, table))) {
            if let Ok(predictions) = formula.turned_for(table).as_ref().unwrap_or(formula).predict(table) {
                assert_eq!(predictions.len(), table.rows);
            }
        }
    });
}

/// Runs an exploration to its budget, and shows all that it holds.
pub fn explore(mut exploration: Exploration) {
    let stop = exploration.run(&mut |_, _| {});
    exploration.report(stop);
    for (id, _) in exploration.agenda().frames().iter().take(60) {
        exploration.sheet(id).to_string();
    }
}

/// Reads a saved file after the edits that `bytes` spell, four bytes to each. Random bytes are hardly ever JSON, so
/// they would try only the JSON parser, and never the code that trusts what it has read.
pub fn edited<T: DeserializeOwned>(saved: &Value, bytes: &[u8]) -> Option<T> {
    let mut saved = saved.clone();
    for &[low, high, kind, choice] in bytes.as_chunks().0.iter().take(4) {
        let mut places = Vec::new();
        list_places(&saved, String::new(), &mut places);
        let (at, choice) = (usize::from(u16::from_le_bytes([low, high])), usize::from(choice));
        let other = saved.pointer(&places[(at + choice) % places.len()])?.clone();
        let extremes = [0.0, -1.0, 0.5, 1e-320, 1e18, 1e308, -1e308].map(Value::from);
        let wholes = [1 << 16, u32::MAX.into(), 1 << 40, u64::MAX].map(Value::from);
        match (kind % 6, saved.pointer_mut(&places[at % places.len()])?) {
            (0, Value::Array(items)) if !items.is_empty() => drop(items.remove(choice % items.len())),
            (1, Value::Array(items)) if !items.is_empty() => items.push(items[choice % items.len()].clone()),
            (2 | 3, Value::Array(items)) => items.clear(),
            (0 | 1, Value::Object(fields)) if !fields.is_empty() => {
                fields.remove(&fields.keys().nth(choice % fields.len())?.clone());
            }
            (0 | 1, Value::Bool(holds)) => *holds = !*holds,
            (0 | 1, Value::String(text)) => *text = text.chars().take(choice % 4).collect(),
            (0 | 1, value) => *value = json!(choice % (16 << (kind % 2 * 4))),
            (2, value) => *value = extremes[choice % extremes.len()].clone(),
            (3, value) => *value = wholes[choice % wholes.len()].clone(),
            (4, value) => *value = Value::Null,
            (_, value) => *value = other,
        }
    }
    serde_json::from_value(saved).ok()
}

/// The JSON pointer of every value within `value`.
fn list_places(value: &Value, place: String, places: &mut Vec<String>) {
    for (at, item) in value.as_array().into_iter().flatten().enumerate() {
        list_places(item, format!("{place}/{at}"), places);
    }
    for (key, field) in value.as_object().into_iter().flatten() {
        list_places(field, format!("{place}/{key}"), places);
    }
    places.push(place);
}
