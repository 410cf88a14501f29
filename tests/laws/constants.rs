//! Which numbers of a law are stated as exact.

use std::f64::consts::TAU;

use approx::assert_relative_eq;
use serde_json::Value;

use crate::{fitted, form, labelled, laws, simulate};

/// The law for `y`, at random `x` in a range, with this relative error.
fn law(header: &str, rows: usize, [least, most]: [f64; 2], error: f64, y: impl Fn(f64) -> f64) -> Value {
    let table = simulate(header, rows, 1, |draw| {
        let x = draw.within(least, most);
        [x, draw.noisy(y(x), error)]
    });
    laws(&table, &["--target", "y"])["laws"][0].take()
}

#[test]
fn a_number_near_a_multiple_of_pi_is_fitted() {
    let resonance = law("x,y", 200, [0.2, 3.0], 0.01, |x| 1.0 / (1.0 - x * x).hypot(0.3 * x));
    assert!(!form(&resonance).contains('π'), "{}", resonance["text"]);
    assert_relative_eq!(fitted(&resonance, 0), 1.91, max_relative = 1e-3);
}

#[test]
fn a_rough_constant_is_fitted_and_widens_the_errors_of_the_others() {
    let table = simulate("x,y", 40, 2, |draw| {
        let x = draw.within(0.5, 30.0);
        [x, draw.noisy(7.3 * x / (x + 3.97), 0.02)]
    });
    let found = laws(&table, &["--target", "y", "--form", "a*x/(x + b)"]);
    assert_eq!(form(&found["laws"][0]), "y = #·x/(x + #)");
    let [stated, free] =
        [&found["laws"][0], &found["forms"][0]].map(|own| own["fitted"][0]["standard_error"].as_f64().unwrap());
    assert_relative_eq!(stated, free, max_relative = 0.02);
}

#[test]
fn a_simple_number_needs_more_precision_if_it_has_a_dimension() {
    let doubled = |header: &str, error: f64| form(&law(header, 60, [1.0, 9.0], error, |x| 2.0 * x));
    assert_eq!(doubled("x [m],y [m]", 0.01), "y = 2·x");
    assert_eq!(doubled("x [s],y [m]", 0.01), "y = #·x");
    assert_eq!(doubled("x [s],y [m]", 1e-7), "y = 2·x");
    assert_eq!(doubled("x,y", 0.2), "y = #·x");
}

#[test]
fn every_row_of_a_long_table_can_refute_a_simple_number() {
    let long = law("x,y", 200_000, [1.0, 9.0], 0.02, |x| 2.0012 * x);
    assert_relative_eq!(fitted(&long, 0), 2.0012, max_relative = 4e-4);
}

#[test]
fn a_rough_exponent_is_no_simple_fraction() {
    assert_eq!(form(&law("x,y", 40, [1.0, 50.0], 0.1, |x| 8.3 * x.powf(0.74))), "y = #·x^#");
    assert_eq!(form(&law("x,y", 40, [1.0, 50.0], 0.001, |x| 8.3 * x.powf(0.75))), "y = #·x^(3/4)");
}

#[test]
fn short_tables_give_curves_with_a_level_of_their_own() {
    let light = law("x,y", 30, [0.0, 900.0], 0.003, |x| 21.7 * x / (x + 283.0) - 1.46);
    let blend = law("x,y", 20, [0.0, 1.0], 0.005, |x| 515.0 / (2.37 - x));
    assert_eq!([form(&light), form(&blend)], ["y = #·x/(x + #) - #", "y = #/(# - x)"]);
}

#[test]
fn growth_over_calendar_years_is_a_plain_exponential() {
    let growth = law("x,y", 30, [1990.0, 2020.0], 0.003, |x| 5.0 * (0.43 * (x - 1990.0)).exp());
    assert_eq!(form(&growth), "y = exp(#·x - #)");
}

#[test]
fn a_rare_group_gets_its_constant() {
    let plain = simulate("x,y", 3000, 3, |draw| {
        let x = draw.within(1.0, 9.0);
        [x, draw.noisy(7.85 * x, 0.01)]
    });
    let found =
        laws(&labelled(&plain, |row| if row % 300 == 0 { ("b", 1.44) } else { ("a", 1.0) }), &["--target", "y"]);
    assert_eq!(form(&found["laws"][0]), "y = c·x");
    assert_relative_eq!(found["laws"][0]["constants"]["c"]["values"]["b"].as_f64().unwrap(), 11.3, max_relative = 0.02);
}

#[test]
fn the_plain_numbers_of_textbook_laws_survive_noise() {
    type Truth = fn(f64, f64) -> f64;
    let cases: [(Truth, &str); 5] = [
        (|a, b| TAU * (a / b).sqrt(), "y = 2·π·√a/√b"),
        (|a, b| 1.0 / (TAU * (a * b).sqrt()), "y = 1/(2·π·√a·√b)"),
        (|a, b| 1.13 * a.powf(1.5) / b, "y = #·a^(3/2)/b"),
        (|a, b| 31.7 * a.powf(2.0 / 3.0) * b.powi(4), "y = #·a^(2/3)·b⁴"),
        (|a, b| 1.0 - a / (b * b), "y = 1 - a/b²"),
    ];
    for (truth, expected) in cases {
        let table = simulate("a,b,y", 30, 1, |draw| {
            let [a, b] = [draw.within(1.0, 4.0), draw.within(2.5, 6.0)];
            [a, b, draw.noisy(truth(a, b), 0.01)]
        });
        assert_eq!(form(&laws(&table, &["--target", "y"])["laws"][0]), expected);
    }
}
