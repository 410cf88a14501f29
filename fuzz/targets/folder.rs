//! A batch runs again in an `--out` folder whose manifest or receipt is damaged. It must lose no file of the user's,
//! and must not fail for what it finds there.
#![no_main]

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

const RUN: &str = "batch @jobs.yaml --out @out";
const RECORDS: [&str; 3] = ["out/.abduce.json", "out/job/.abduce.json", "out/job/receipt.json"];
/// The last two are results that the user has written in.
const USERS: [&str; 8] = [
    "outside.txt",
    "out/outside.txt",
    "out/notes.txt",
    "out/data/notes.txt",
    "out/job/notes.txt",
    "out/job/data/notes.txt",
    "out/result.json",
    "out/job/result.json",
];

fn write(file: &Path, content: &[u8]) {
    fs::create_dir_all(file.parent().unwrap()).and_then(|()| fs::write(file, content)).unwrap();
}

/// Each file below a folder, with its content.
fn contents(folder: &Path) -> Vec<(PathBuf, Vec<u8>)> {
    let own = |path: PathBuf| fs::read(&path).map_or_else(|_| contents(&path), |content| vec![(path.clone(), content)]);
    fs::read_dir(folder).unwrap().flat_map(|entry| own(entry.unwrap().path())).collect()
}

/// What the first run left.
static FIRST: LazyLock<Vec<(PathBuf, Vec<u8>)>> = LazyLock::new(|| {
    let folder = tempfile::tempdir().unwrap();
    write(&folder.path().join("jobs.yaml"), b"jobs: [{name: job, run: inspect, table: a.csv}]");
    write(&folder.path().join("a.csv"), b"x\n1.5\n2\n");
    assert_eq!(abduce_fuzz::command(RUN, folder.path()), 0);
    let relative = |(path, content): (PathBuf, _)| (path.strip_prefix(folder.path()).unwrap().to_owned(), content);
    contents(folder.path()).into_iter().map(relative).collect()
});

abduce_fuzz::target!(|bytes: &[u8]| {
    let Some((&choice, edits)) = bytes.split_first() else { return };
    let scratch = tempfile::tempdir().unwrap();
    let (folder, record) = (scratch.path(), RECORDS[usize::from(choice) % 3]);
    FIRST.iter().for_each(|(name, content)| write(&folder.join(name), content));
    let saved = abduce_fuzz::json(&fs::read_to_string(folder.join(record)).unwrap());
    write(&folder.join(record), &abduce_fuzz::edited_file(&saved, edits));
    let users = &USERS[..if choice & 4 == 0 { 6 } else { 8 }];
    users.iter().for_each(|name| write(&folder.join(name), name.as_bytes()));

    let status = abduce_fuzz::command(&format!("{RUN}{}", if choice & 8 == 0 { "" } else { " --force" }), folder);
    let left = contents(folder);
    for name in users {
        assert!(left.iter().any(|(_, content)| content == name.as_bytes()), "{name} is lost");
    }
    // A job is rightly refused if a file that is in its way can no longer be told for abduce's own.
    let summary = fs::read_to_string(folder.join("out/summary.csv")).unwrap_or_default();
    assert!(status != 1 || summary.contains("would be replaced"), "{summary}");
    assert!(!summary.contains("a fault of its own"));
});
