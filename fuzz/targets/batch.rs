//! A batch's YAML file is checked, and its jobs listed.
#![no_main]

use std::fs;
use std::sync::LazyLock;

use tempfile::TempDir;

static FOLDER: LazyLock<TempDir> = LazyLock::new(|| {
    let folder = TempDir::new().unwrap();
    for name in ["sites", "rules"] {
        fs::create_dir(folder.path().join(name)).unwrap();
    }
    for name in ["a.csv", "sites/b.csv", "sites/é.csv.gz", "rules/none.yaml"] {
        fs::write(folder.path().join(name), "").unwrap();
    }
    folder
});

/// Whether a path in the text could lead out of the folder, where a pattern would search the whole disk.
fn may_leave(text: &str) -> bool {
    let is_rooted = |(at, _)| !text[..at].ends_with(|last: char| last.is_ascii_alphanumeric() || last == '*');
    text.contains("..") || text.contains('\\') || text.match_indices('/').any(is_rooted)
}

abduce_fuzz::target!(|text: &str| {
    if may_leave(text) {
        return;
    }
    fs::write(FOLDER.path().join("jobs.yaml"), text).unwrap();
    assert_ne!(abduce_fuzz::command("batch @jobs.yaml --check --out @out", FOLDER.path()), 1);
});
