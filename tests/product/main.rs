//! What every command shares, through the real binary.

#[path = "../common/mod.rs"]
mod common;
mod folder;
mod fuzzed;
mod predicting;
mod shell;
#[cfg(target_os = "linux")]
mod watch;

const PLANETS: &str = "datasets/planets.csv";
const TREES: &str = "datasets/cherry_trees.csv";

/// A quick call of each command that makes a search.
const SEARCHES: [&[&str]; 5] =
    [&["laws", PLANETS], &["cluster", TREES], &["discover", PLANETS], &["explore", "--tasks", "20"], &["demo"]];
