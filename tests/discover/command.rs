//! The command itself: its rules, its derivation and its endings.

use std::sync::atomic::Ordering;

use abduce::agenda::{Control, Event, Stop};
use abduce::discover::find_with;
use abduce::frames::Frames;
use abduce::table::Table;

use crate::common::{Scratch, refusal, text};
use crate::{agreement, discover, table, wires};

#[test]
fn the_derivation_shows_each_hand_over() {
    let (result, _) = discover(&wires(90), &[]);
    let mut engines: Vec<_> = result["derivation"].as_array().unwrap().iter().map(|turn| &turn["engine"]).collect();
    engines.dedup();
    assert_eq!(engines[..3], ["classes", "laws", "classes"]);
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
fn a_long_run_that_is_interrupted_estimates_its_classes_and_can_still_place_every_row() {
    let table = Table::from_bytes("wires", wires(60_000).as_bytes(), &Default::default()).unwrap();
    let control = Control::default();
    let mut halt = |event: Event<'_>, frames: &Frames| {
        if matches!(event, Event::FrameAdded(id) if frames[id].body().kind() == "account") {
            control.interrupt.store(true, Ordering::Relaxed);
        }
    };
    let found = find_with(&table, &Default::default(), &Default::default(), &control, &mut halt).unwrap();
    assert_eq!((found.findings.stopped, found.classes, found.sampled), (Stop::Interrupted, 3, Some(600)));
    assert!(found.profiles.iter().all(|own| (16_000..24_000).contains(&own.rows)));
    assert!(agreement(&found.memberships_in(&table).unwrap().class, 3) > 0.99);
    assert!(abduce::report::discovery(&table, &found).html().contains("<svg"));
}

#[test]
fn one_budget_covers_the_clusterer() {
    let rows = table("a,b,c,d,e,f", 20_000, |row, dice| {
        Vec::from_iter((0..6).map(|bit| (6.0 * (row >> bit & 1) as f64 + dice.normal()).to_string())).join(",")
    });
    let (result, _) = discover(&rows, &["--effort", "0.6"]);
    assert_eq!([&result["stopped"], &result["clustering"]["stop"]], ["budget", "budget"]);
    assert!(result["work"].as_u64().unwrap() < 1_200_000, "{}", result["work"]);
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
