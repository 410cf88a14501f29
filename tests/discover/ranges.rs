//! Ranges of validity.

use approx::assert_relative_eq;
use serde_json::{Value, json};

use crate::{discover, table};

fn ranges_of(law: fn(f64) -> f64) -> Value {
    let rows = table("x [m],F [N]", 150, |_, dice| {
        let x = dice.between(0.02, 1.0);
        format!("{x},{}", dice.measured(law(x)))
    });
    let (result, _) = discover(&rows, &[]);
    assert_eq!(result["differ_in"], "ranges", "{}", result["laws"]);
    result
}

#[test]
fn a_spring_yields_at_its_elastic_limit() {
    let result = ranges_of(|x| (24.0 * x).min(4.5 * x + 7.8));
    let boundary = &result["boundaries"][0];
    assert_eq!([&result["classes"], &boundary["term"], &boundary["unit"]], [&json!(2), &json!("x"), &json!("m")]);
    assert_relative_eq!(boundary["at"].as_f64().unwrap(), 0.4, max_relative = 0.04);
    assert_eq!(boundary["continuous"], true);
    assert_eq!(result["laws"][1]["fitted"].as_array().unwrap().len(), 2);
}

#[test]
fn a_jump_is_one_boundary() {
    let result = ranges_of(|x| if x < 0.37 { 7.3 * x * x * x } else { 2.6 * x });
    assert_eq!((&result["classes"], &result["boundaries"][0]["term"]), (&json!(2), &json!("x")));
    assert_eq!(result["boundaries"][0]["continuous"], false);
}

#[test]
fn laws_may_join_with_no_kink() {
    let result = ranges_of(|x| if x < 0.35 { 49.0 * x * x } else { 34.3 * x - 6.0025 });
    assert_relative_eq!(result["boundaries"][0]["at"].as_f64().unwrap(), 0.35, max_relative = 0.15);
}

#[test]
fn a_short_range_gets_no_odd_power() {
    let result = ranges_of(|x| (55.0 * x).min(9.0 * x + 35.88));
    assert!(!result["laws"][1]["rhs"].as_str().unwrap().contains("**"), "{}", result["laws"][1]["rhs"]);
}

#[test]
fn a_plateau_is_a_law() {
    let result = ranges_of(|x| (8.5 * x).min(5.1));
    assert_relative_eq!(result["laws"][1]["rhs"].as_str().unwrap().parse::<f64>().unwrap(), 5.1, max_relative = 0.005);
}

#[test]
fn a_level_within_its_error_of_zero_is_zero() {
    let rows = table("T,R", 150, |_, dice| {
        let kelvin = dice.between(2.0, 15.0);
        format!("{kelvin},{}", if kelvin < 7.2 { 0.0 } else { 0.43 + 0.021 * kelvin } + 0.003 * dice.normal())
    });
    assert_eq!(discover(&rows, &["--effort", "4"]).0["laws"][0]["text"], "R = 0");
}

#[test]
fn there_may_be_three_ranges() {
    let result = ranges_of(|x| (37.0 * x * x).min(11.1 * x).min(5.439 / x));
    assert_eq!(result["classes"], 3);
    for (boundary, at) in result["boundaries"].as_array().unwrap().iter().zip([0.3, 0.7]) {
        assert_relative_eq!(boundary["at"].as_f64().unwrap(), at, max_relative = 0.06);
    }
}
