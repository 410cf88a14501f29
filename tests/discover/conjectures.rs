//! The explorer, with the rows as its domain.

use approx::assert_relative_eq;

use crate::common::Scratch;
use crate::{discover, statements, table};

const BOUND: &str = "made ≤ hands·hours";

fn mills(rows: usize) -> String {
    table("hands,hours,made", rows, |_, dice| {
        let (hands, hours) = (dice.between(2.0, 9.0), dice.between(2.0, 9.0));
        format!("{hands},{hours},{}", hands * hours * dice.between(0.0, 1.0).sqrt())
    })
}

fn stated(rows: &str, flags: &[&str]) -> Vec<String> {
    let (result, _) = discover(rows, &[&["--effort", "1"], flags].concat());
    statements(&result["conjectures"]).into_iter().map(str::to_owned).collect()
}

#[test]
fn a_tight_bound_is_stated_with_its_risk() {
    let (result, _) = discover(&mills(300), &["--effort", "1"]);
    let place = statements(&result["conjectures"]).iter().position(|own| *own == BOUND);
    let bound = &result["conjectures"][place.unwrap_or_else(|| panic!("{}", result["conjectures"]))];
    let tried = bound["tried"].as_f64().unwrap();
    // Each of three columns may be under two others, and under or over their sum or their product.
    assert!(tried >= 18.0);
    assert_relative_eq!(bound["risk"].as_f64().unwrap(), (tried / 0.05).ln() / 300.0, max_relative = 0.02);
}

#[test]
fn one_row_outside_the_sample_refutes_a_bound() {
    assert!(stated(&mills(6000), &[]).contains(&BOUND.to_owned()));
    assert!(!stated(&(mills(6000) + "3,3,9.1\n"), &[]).contains(&BOUND.to_owned()));
}

#[test]
fn without_the_rule_for_products_their_bounds_go() {
    let scratch = Scratch::new();
    let rules = include_str!("../../heuristics/rows.yaml").split("\n\n").filter(|rule| !rule.contains("do: multiply"));
    scratch.file("rules/rows.yaml", rules.collect::<Vec<_>>().join("\n\n"));
    assert!(!stated(&mills(300), &["--heuristics", &scratch.path("rules")]).contains(&BOUND.to_owned()));
    scratch.file("rules/rows.yaml", include_str!("../../heuristics/rows.yaml"));
    assert!(stated(&mills(300), &["--heuristics", &scratch.path("rules")]).contains(&BOUND.to_owned()));
}

#[test]
fn a_bound_that_follows_from_two_others_is_left_out() {
    let rows = table("asked,came,passed", 300, |_, dice| {
        let asked = dice.between(10.0, 90.0);
        let came = asked * dice.between(0.0, 1.0).powf(0.2);
        format!("{asked},{came},{}", came * dice.between(0.0, 1.0).powf(0.2))
    });
    let mut stated = stated(&rows, &[]);
    stated.retain(|own| !own.contains("class"));
    stated.sort();
    assert_eq!(stated, ["came ≤ asked", "passed ≤ came"]);
}

#[test]
fn two_labels_may_say_what_neither_does() {
    let rows = table("light,water,grew", 240, |_, dice| {
        let [light, water, luck] = [(); 3].map(|()| dice.between(0.0, 1.0) < 0.5);
        [light, water, (light && water) || (luck && dice.normal() > 0.0)]
            .map(|own| ["off", "on"][usize::from(own)])
            .join(",")
    });
    let stated = stated(&rows, &[]);
    assert!(stated.contains(&"every row with light on and water on has grew on".to_owned()), "{stated:?}");
}
