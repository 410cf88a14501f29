//! `abduce predict` is given a damaged model of any kind, with the `table` that says how to read new rows.
#![no_main]

use std::fs;
use std::sync::LazyLock;

use serde_json::Value;

static SAVED: LazyLock<[Value; 3]> = LazyLock::new(|| {
    [
        include_str!("../../tests/product/fixtures/laws-v1.json"),
        include_str!("../../tests/product/fixtures/classes-v1.json"),
        include_str!("../../tests/product/fixtures/discovery-v1.json"),
    ]
    .map(abduce_fuzz::json)
});

const ROWS: &str = "site,state,concentration,rate,x,y,mass,length,eggs,grade
south,treated,0.1,110,2.1,6.1,7.5,10.2,1,2
north,untreated,0.5,150,3.3,30,160,-999,12,4
moon,,-1,0,,1e300,0,22.5,900,9
";

abduce_fuzz::target!(|bytes: &[u8]| {
    let Some((&choice, edits)) = bytes.split_first() else { return };
    let mut saved = SAVED[usize::from(choice) % 3].clone();
    // The table is a small part of the file, so half of the inputs edit only that.
    let text = if choice % 2 == 0 {
        saved["table"] = abduce_fuzz::edited(&saved["table"], edits).unwrap();
        saved.to_string().into()
    } else {
        abduce_fuzz::edited_file(&saved, edits)
    };
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("model.json"), text).unwrap();
    fs::write(folder.path().join("rows.csv"), ROWS).unwrap();
    assert_ne!(abduce_fuzz::command("predict @model.json @rows.csv --out @out", folder.path()), 1);
});
