//! Formulas that pass through the rows and are not their law.

use std::f64::consts::TAU;

use serde_json::Value;

use crate::common::json;
use crate::{form, laws, simulate};

/// The result for `y` at evenly spaced `x`, with this relative error. `y` is given the row's number too.
fn on_grid(rows: usize, (first, step): (f64, f64), error: f64, y: impl Fn(usize, f64) -> f64) -> Value {
    let mut numbers = 0..;
    let table = simulate("x,y", rows, 3, |draw| {
        let row = numbers.next().unwrap();
        let x = first + step * row as f64;
        [x, draw.noisy(y(row, x), error)]
    });
    laws(&table, &["--target", "y"])
}

fn has_wave(found: &Value) -> bool {
    ["sin", "cos", "tan"].iter().any(|wave| form(&found["laws"][0]).contains(wave))
}

#[test]
fn rows_that_take_turns_are_no_wave() {
    let alternating = on_grid(40, (1.0, 0.5), 0.01, |row, x| x / [2.2, 4.7][row % 2]);
    assert!(alternating["notes"][0].as_str().unwrap().contains("discover"), "{}", alternating["notes"]);
    let others = [
        on_grid(30, (0.0, 10.0), 0.005, |row, x| 20.0 + 0.003 * x + [1.5, -1.5][row % 2]),
        on_grid(45, (3.0, 0.25), 0.01, |row, _| [5.0, 9.0, 2.0][row % 3]),
        on_grid(48, (2.0, 0.7), 0.02, |row, _| [3.0, 9.0, 4.0, 1.0][row % 4]),
        on_grid(84, (1.0, 1.0), 0.02, |row, _| [100.0, 104.0, 98.0, 101.0, 95.0, 40.0, 35.0][row % 7]),
    ];
    for found in others.iter().chain([&alternating]) {
        assert!(!has_wave(found), "{}", found["laws"][0]["text"]);
    }
}

#[test]
fn a_wave_that_evenly_spaced_rows_do_show_is_a_law() {
    for period in [3.63, 6.0, 12.0] {
        let found = on_grid(60, (0.0, 1.0), 0.01, |_, x| 11.0 + 7.3 * (TAU * x / period + 0.4).sin());
        assert!(has_wave(&found) && found["notes"] == serde_json::json!([]), "{period}");
    }
}

#[test]
fn a_bell_is_no_power_of_a_cosine() {
    let mut places = -12..;
    let table = simulate("x,y", 27, 4, |draw| {
        let x = f64::from(places.next().unwrap()) / 2.0;
        [x, 3.2 * (-(x - 1.3).powi(2) / 5.78).exp() + draw.noisy(0.05, 1.0) - 0.05]
    });
    let found = laws(&table, &["--target", "y"]);
    assert!(form(&found["laws"][0]).contains("exp") && !has_wave(&found), "{}", found["laws"][0]["text"]);
}

#[test]
fn kilograms_do_not_equal_grams() {
    let found = json(&["laws", "datasets/brain_body.csv"]);
    assert!(
        found["approximations"][0]["text"].as_str().unwrap().contains('^'),
        "{}",
        found["approximations"][0]["text"]
    );
}

#[test]
fn a_kink_between_two_laws_is_no_steep_switch() {
    let table = simulate("f,V", 150, 6, |draw| {
        let f = draw.within(3.0, 12.0);
        [f, (0.414 * f - 2.3).max(0.0) + draw.noisy(0.02, 1.0) - 0.02]
    });
    let stated = form(&laws(&table, &["--target", "V"])["laws"][0]);
    assert!(stated == "no law" || !stated.contains(['⁶', '⁷', '⁸', '⁹', '¹', '^']), "{stated}");
}

#[test]
fn readings_converted_from_another_unit_are_a_note() {
    let table = simulate("wind", 60, 7, |draw| [(draw.within(3.0, 36.0).round() * 11.508).round() / 10.0]);
    let found = laws(&table, &[]);
    assert_eq!(found["laws"], serde_json::json!([]));
    assert!(found["notes"][0].as_str().unwrap().starts_with("wind comes in steps of 1.15"), "{}", found["notes"]);
}

#[test]
fn a_step_is_no_gentle_curve_and_no_saturated_function() {
    for (low, error) in [(0.0, 0.0), (2.0, 0.02)] {
        let table = simulate("a,b,y", 60, 8, |draw| {
            let [a, b] = [(); 2].map(|()| draw.within(1.0, 5.0));
            [a, b, draw.noisy(low + 3.0 * f64::from(a > 3.0), error)]
        });
        for law in laws(&table, &["--target", "y"])["laws"].as_array().unwrap() {
            let is_fixed =
                |own: &Value| own["standard_error"].as_f64() < own["value"].as_f64().map(|value| 1e3 * value);
            let is_sound = law["exact"] == true || law["fitted"].as_array().unwrap().iter().all(is_fixed);
            assert!(is_sound && law["scatter"]["share"].as_f64().unwrap() < 0.2, "{}", law["text"]);
        }
    }
}
