//! Finding a model's labels among the cells of new rows, however another program has written them.

use rustc_hash::FxHashMap;

use super::{Cells, Labels};

/// Whether a label means yes or no, if it is one that programs write for that.
pub fn truth(label: &str) -> Option<bool> {
    match label {
        "1" | "0" => Some(label == "1"),
        _ => label.to_ascii_lowercase().parse().ok(),
    }
}

/// What stays the same when a label is written another way: `1` for `01` or for `true`, and `north` for `North`.
fn plain(label: &str) -> String {
    match label.parse::<f64>().ok().or_else(|| truth(label).map(f64::from)) {
        Some(number) => (number + 0.0).to_string(),
        // A short label may be a symbol, in which case matters: `Co` is no `CO`.
        None if label.chars().count() > 2 => label.to_lowercase(),
        None => label.to_owned(),
    }
}

impl Cells {
    /// Each cell's place among the `known` labels, or [`Labels::GAP`]. A label that is not there may be one of them,
    /// and no other, written another way.
    pub fn places(&self, known: &[impl AsRef<str>]) -> Vec<u32> {
        let exact: FxHashMap<&str, u32> = known.iter().map(AsRef::as_ref).zip(0..).collect();
        let mut loose: FxHashMap<String, u32> = FxHashMap::default();
        for (label, place) in known.iter().zip(0..) {
            loose.entry(plain(label.as_ref())).and_modify(|shared| *shared = Labels::GAP).or_insert(place);
        }
        let place = |label: &str| *exact.get(label).or_else(|| loose.get(&plain(label))).unwrap_or(&Labels::GAP);
        match self {
            Self::Labels(labels) => {
                let places: Vec<u32> = labels.names.iter().map(|name| place(name)).collect();
                labels.codes.iter().map(|&code| *places.get(code as usize).unwrap_or(&Labels::GAP)).collect()
            }
            Self::Numbers(numbers) => {
                let mut seen = FxHashMap::from_iter([(f64::NAN.to_bits(), Labels::GAP)]);
                let own = |value: &f64| *seen.entry(value.to_bits()).or_insert_with(|| place(&value.to_string()));
                numbers.values.iter().map(own).collect()
            }
        }
    }
}
