//! Classes in words, and conjectures.

use approx::assert_relative_eq;
use serde_json::Value;

use crate::{discover, table};

fn statements(result: &Value) -> Vec<&str> {
    result["conjectures"].as_array().unwrap().iter().map(|own| own["statement"].as_str().unwrap()).collect()
}

#[test]
fn a_tight_bound_is_stated_with_its_risk() {
    let rows = table("mill,hands,hours,made", 300, |row, dice| {
        let (hands, hours) = (dice.between(2.0, 9.0), dice.between(2.0, 9.0));
        format!("m{row},{hands},{hours},{}", hands * hours * dice.between(0.0, 1.0).sqrt())
    });
    let (result, _) = discover(&rows, &["--effort", "3"]);
    let place = statements(&result).iter().position(|own| *own == "made ≤ hands·hours");
    let bound = &result["conjectures"][place.unwrap_or_else(|| panic!("{}", result["conjectures"]))];
    // Three columns, each with four right sides and two directions.
    assert_eq!(bound["tried"], 24);
    assert_relative_eq!(bound["risk"].as_f64().unwrap(), (24.0_f64 / 0.025).ln() / 300.0, max_relative = 0.02);

    let (result, _) = discover(&(rows + "odd,3,3,9.1\n"), &["--effort", "3"]);
    assert!(!statements(&result).contains(&"made ≤ hands·hours"));
}

#[test]
fn clumps_get_rules_and_implications() {
    let rows = table("length [mm],noise,site", 200, |row, dice| {
        let site = if row % 2 == 0 || row % 6 == 1 { "reef" } else { "bay" };
        format!("{},{},{site}", [20.0, 40.0][row % 2] + 2.0 * dice.normal(), dice.normal())
    });
    let (result, classes) = discover(&rows, &["--effort", "3"]);
    assert_eq!(result["differ_in"], "columns");
    assert_eq!(result["laws"].as_array().unwrap().len(), 0);
    assert!(result["profiles"][classes[0] - 1]["rule"].as_str().unwrap().starts_with("length < "));
    assert!(result["accuracy"].as_f64().unwrap() > 0.98);
    assert!(statements(&result).contains(&&*format!("every row of class {} has site reef", classes[0])));
}
