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
fn copies_of_a_row_pay_for_no_further_terms() {
    let subjects = simulate("weight,dose", 12, 5, |draw| {
        let weight = draw.within(54.0, 87.0);
        [weight, draw.noisy(320.0 / weight, 0.015)]
    });
    let (header, rows) = subjects.split_once('\n').unwrap();
    let law = |copies| form(&laws(&format!("{header}\n{}", rows.repeat(copies)), &["--target", "dose"])["laws"][0]);
    assert_eq!([law(1), law(11)], ["dose = #/weight"; 2]);
}
