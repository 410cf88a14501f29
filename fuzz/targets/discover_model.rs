//! A damaged model of classes with their laws is read, applied and reported.
#![no_main]

use std::sync::LazyLock;

use abduce::discover::Model;
use abduce::table::Table;
use serde_json::Value;

/// Ranges, and classes that differ in a constant.
static SAVED: LazyLock<[Value; 2]> = LazyLock::new(|| {
    [include_str!("../../tests/discover/model-v1.json"), include_str!("../../tests/product/fixtures/discovery-v1.json")]
        .map(abduce_fuzz::json)
});

/// Rows with every column, without the laws' outputs, and without their input.
static TABLES: LazyLock<[Table; 3]> = LazyLock::new(|| {
    ["x [m],F,y\n0.2,4.8,0.2\n2.5,-1,19.7\n,3,0\n0,,1e300\n", "x [cm]\n20\n300\n-4\n", "F,y\n4.8,2\n11,40\n0,-1\n"]
        .map(abduce_fuzz::table)
});

abduce_fuzz::target!(|bytes: &[u8]| {
    let Some((&choice, edits)) = bytes.split_first() else { return };
    let Some(model) = abduce_fuzz::edited::<Model>(&SAVED[usize::from(choice) % 2], edits) else { return };
    let table = &TABLES[usize::from(choice) % 3];
    let Ok(prediction) = model.predict(table) else { return };
    assert!(prediction.memberships.class.iter().all(|class| (1..=model.classes()).contains(class)));
    assert!(prediction.memberships.weights.iter().flatten().all(|weight| (0.0..=1.0).contains(weight)));
    abduce::report::predictions(&model, table).html();
});
