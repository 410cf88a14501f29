//! The command itself: its rules, its derivation and its endings.

use crate::common::{Scratch, refusal, text};
use crate::{discover, wires};

#[test]
fn the_derivation_shows_each_hand_over() {
    let (result, _) = discover(&wires(90), &[]);
    let mut engines: Vec<_> = result["derivation"].as_array().unwrap().iter().map(|turn| &turn["engine"]).collect();
    engines.dedup();
    assert_eq!(engines, ["classes", "laws", "classes"]);
}

#[test]
fn threads_do_not_change_the_result() {
    let run = |threads: &str| {
        text(&["discover", "datasets/orbits.csv", "--ignore", "primary", "--json", "--threads", threads])
    };
    assert_eq!(run("1"), run("3"));
}

#[test]
fn deleting_a_rule_loses_its_findings() {
    let scratch = Scratch::new();
    let rules = include_str!("../../heuristics/discover.yaml").split("\n\n");
    let kept: Vec<&str> = rules.filter(|rule| !rule.contains("do: grow-tree")).collect();
    scratch.file("rules/discover.yaml", kept.join("\n\n"));
    scratch.file("rules/laws.yaml", include_str!("../../heuristics/laws.yaml"));
    let (result, _) = discover(&wires(90), &["--heuristics", &scratch.path("rules")]);
    assert_eq!(result["classes"], 3);
    assert!(result["accuracy"].is_null() && discover(&wires(90), &[]).0["accuracy"].is_number());
}

#[test]
fn a_run_with_no_time_still_ends_with_a_result() {
    let (result, _) = discover(&wires(90), &["--time-limit", "0.000001"]);
    assert_eq!(result["stopped"], "time-limit");
}

#[test]
fn tables_with_nothing_to_find_are_one_class() {
    for rows in ["x\n1.5\n", "x,y\n1.5,2\n1.5,2\n1.5,2\n", "name,kind\na,p\nb,q\nc,p\n"] {
        let (result, classes) = discover(rows, &[]);
        assert_eq!((result["classes"].as_u64(), classes.len()), (Some(1), rows.lines().count() - 1));
    }
}

#[test]
fn a_wrong_target_is_refused() {
    assert!(refusal(&["discover", "datasets/orbits.csv", "--target", "perod"]).contains("did you mean `period`"));
    assert!(refusal(&["discover", "datasets/orbits.csv", "--target", "primary"]).contains("holds text"));
}

#[test]
fn the_demo_shows_the_families_of_orbits() {
    assert!(text(&["demo"]).contains("5 classes obey one law"));
}
