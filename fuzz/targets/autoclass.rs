//! The header, the model and the data of AutoClass C, with a line of `%%` between them, are read.
#![no_main]

use std::sync::LazyLock;

use abduce::table::Table;
use tempfile::TempDir;

static FOLDER: LazyLock<TempDir> = LazyLock::new(|| TempDir::new().unwrap());

abduce_fuzz::target!(|text: &str| {
    let mut parts = text.split("%%\n");
    for name in ["t.hd2", "t.model", "t.db2"] {
        std::fs::write(FOLDER.path().join(name), parts.next().unwrap_or_default()).unwrap();
    }
    if let Ok(table) = Table::read(&FOLDER.path().join("t.db2"), &Default::default(), &Default::default()) {
        table.summary();
    }
});
