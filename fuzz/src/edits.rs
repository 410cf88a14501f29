//! Damage to a saved file. Random bytes are hardly ever JSON, so they would try only the JSON parser, and never the
//! code that trusts what it has read. Here they spell edits to a sound file.

use serde::de::DeserializeOwned;
use serde_json::{Value, json};

/// Text that means something to a reader of saved files: the names in an `--out` folder, and words for a gap.
const WORDS: [&str; 14] = [
    "notes.txt",
    "../outside.txt",
    "result.json",
    "receipt.json",
    "earlier",
    "data",
    ".abduce.json",
    ".abduce-draft",
    ".",
    "..",
    "class",
    "nan",
    "0",
    "é\u{1b}[2J\0",
];

/// Reads `saved` after the edits that `bytes` spell.
pub fn edited<T: DeserializeOwned>(saved: &Value, bytes: &[u8]) -> Option<T> {
    serde_json::from_value(with_edits(saved, bytes)).ok()
}

/// The text of `saved` after those edits. Bytes that are left over cut the text short, or change one byte of it.
pub fn edited_file(saved: &Value, bytes: &[u8]) -> Vec<u8> {
    let mut text = with_edits(saved, bytes).to_string().into_bytes();
    let length = text.len();
    match *bytes.as_chunks::<4>().1 {
        [kept] => text.truncate(usize::from(kept)),
        [at, byte] => text[usize::from(at) * length / 256] = byte,
        _ => {}
    }
    text
}

/// Four bytes make an edit: two for the place, one for the kind, and one for the new value.
fn with_edits(saved: &Value, bytes: &[u8]) -> Value {
    let mut saved = saved.clone();
    for &[low, high, kind, choice] in bytes.as_chunks().0.iter().take(4) {
        let (at, choice, places) = (usize::from(u16::from_le_bytes([low, high])), usize::from(choice), size(&saved));
        let other = nth(&mut saved, (at + choice) % places).clone();
        edit(nth(&mut saved, at % places), kind % 7, choice, other);
    }
    saved
}

fn edit(value: &mut Value, kind: u8, choice: usize, other: Value) {
    let extremes = [0.0, -1.0, 0.5, 1e-320, 1e18, 1e308, -1e308];
    let wholes = [1 << 16, u32::MAX.into(), 1 << 40, u64::MAX];
    let word = WORDS[choice % WORDS.len()];
    match (kind, value) {
        (0, Value::Array(items)) if !items.is_empty() => drop(items.remove(choice % items.len())),
        (1, Value::Array(items)) if !items.is_empty() => items.push(items[choice % items.len()].clone()),
        (2 | 3, Value::Array(items)) => items.clear(),
        (0 | 1, Value::Object(fields)) if !fields.is_empty() => {
            let key = fields.keys().nth(choice % fields.len()).cloned();
            fields.remove(&key.unwrap_or_default());
        }
        (6, Value::Object(fields)) => {
            fields.insert(word.into(), fields.values().next().cloned().unwrap_or(other));
        }
        (0 | 1, Value::Bool(holds)) => *holds = !*holds,
        (0 | 1, Value::String(text)) => *text = text.chars().take(choice % 4).collect(),
        (0 | 1, value) => *value = json!(choice % (16 << (4 * kind))),
        (2, value) => *value = json!(extremes[choice % extremes.len()]),
        (3, value) => *value = json!(wholes[choice % wholes.len()]),
        (4, value) => *value = Value::Null,
        (5, value) => *value = other,
        (_, value) => *value = json!(word),
    }
}

/// The values within `value`, with itself.
fn size(value: &Value) -> usize {
    1 + match value {
        Value::Array(items) => items.iter().map(size).sum(),
        Value::Object(fields) => fields.values().map(size).sum(),
        _ => 0,
    }
}

/// One of those, counted in the order in which they are written.
fn nth(value: &mut Value, place: usize) -> &mut Value {
    let Some(mut place) = place.checked_sub(1) else { return value };
    let parts: Vec<&mut Value> = match value {
        Value::Array(items) => items.iter_mut().collect(),
        Value::Object(fields) => fields.values_mut().collect(),
        _ => Vec::new(),
    };
    for part in parts {
        match place.checked_sub(size(part)) {
            Some(later) => place = later,
            None => return nth(part, place),
        }
    }
    unreachable!("the place is under the size")
}
