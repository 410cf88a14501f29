//! A damaged model of classes is read and applied.
#![no_main]

use std::sync::LazyLock;

use abduce::classes::Classifier;
use abduce::table::Table;
use serde_json::Value;

static SAVED: LazyLock<Value> =
    LazyLock::new(|| abduce_fuzz::json(include_str!("../../tests/classes/penguins-v1.json")));
static TABLE: LazyLock<Table> = LazyLock::new(|| {
    abduce_fuzz::table(&String::from_iter(include_str!("../../datasets/penguins.csv").split_inclusive('\n').take(12)))
});

abduce_fuzz::target!(|bytes: &[u8]| {
    let Some(classifier) = abduce_fuzz::edited::<Classifier>(&SAVED, bytes) else { return };
    let Ok(predictor) = classifier.on(&TABLE) else { return };
    let prediction = predictor.predict(0..TABLE.rows);
    assert!(prediction.weights.iter().all(|weights| weights.len() == TABLE.rows));
    assert!((0..TABLE.rows).all(|row| prediction.class(row) < classifier.classes()));
});
