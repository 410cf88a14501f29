//! Classes in words, and trends.

use serde_json::json;
use statrs::distribution::{ContinuousCDF, Normal};

use crate::{discover, statements, table};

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
    let conjectures = statements(&result["conjectures"]);
    assert!(conjectures.contains(&&*format!("every row of class {} has site reef", classes[0])), "{conjectures:?}");
    // That would only repeat the rule.
    assert!(conjectures.iter().all(|own| !(own.contains("of class") && own.contains("has length"))));
}

#[test]
fn penguins_are_their_species_and_a_trend_turns_round_within_them() {
    let (result, _) = discover(include_str!("../../datasets/penguins.csv"), &["--effort", "3"]);
    assert_eq!(result["matches"]["labels"], json!(["Adelie", "Gentoo", "Chinstrap"]));
    assert!(!result["profiles"].to_string().contains("species"));
    assert_eq!(result["laws"], json!([]));
    let reversal = "body mass rises with bill depth within the classes, though it falls over all the rows";
    assert!(statements(&result["trends"]).contains(&reversal));
    let conjectures = statements(&result["conjectures"]);
    assert!(conjectures.contains(&"every row with species Gentoo has island Biscoe"));
    assert!(conjectures.iter().all(|own| !own.contains("class")));
}

#[test]
fn a_sorted_table_keeps_its_classes() {
    let rows = table("length,girth", 200, |row, dice| {
        let (length, shift) = (Normal::standard().inverse_cdf((row % 100) as f64 / 100.0 + 0.005), (row / 100) as f64);
        format!("{},{}", 20.0 + length + 7.0 * shift, 10.0 + length + 0.5 * dice.normal() + 2.0 * shift)
    });
    assert_eq!(discover(&rows, &["--effort", "2"]).0["classes"], 2);
}

#[test]
fn numbers_that_count_subjects_are_no_measurements() {
    let rows = table("subject,batch,mass", 240, |row, dice| {
        format!("{},{},{}", row / 6 + 1, row / 60 + 1, 50.0 + dice.normal())
    });
    let (result, _) = discover(&rows, &["--effort", "1", "--target", "mass"]);
    assert_eq!([&result["classes"], &result["trends"], &result["conjectures"]], [&json!(1), &json!([]), &json!([])]);
    assert!(result["notes"].to_string().contains("subject and batch"));
}

#[test]
fn random_walks_have_no_trend_and_no_classes() {
    let mut places = [0.0; 3];
    let rows = table("a,b,c", 300, |_, dice| {
        places.iter_mut().for_each(|place| *place += dice.normal());
        places.map(|place| place.to_string()).join(",")
    });
    let (result, _) = discover(&rows, &["--effort", "2"]);
    assert_eq!([&result["trends"], &result["classes"]], [&json!([]), &json!(1)]);
}
