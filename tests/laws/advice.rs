//! What the user can tell the search.

use approx::assert_relative_eq;

use crate::common::{Scratch, refusal};
use crate::{fitted, form, laws, simulate};

fn decay() -> String {
    simulate("t [s],y [V]", 120, 1, |draw| {
        let t = draw.within(0.0, 400.0);
        [t, draw.noisy(83.0 * (-0.0123 * t).exp() + 11.7, 0.01)]
    })
}

#[test]
fn own_forms_are_fitted_and_ranked() {
    let found = laws(&decay(), &["--target", "y", "--form", "a*exp(-b*t) + c", "--form", "y = a/(t + b)"]);
    let [right, wrong] = [&found["forms"][0], &found["forms"][1]];
    let constant = |name: &str| right["fitted"].as_array().unwrap().iter().find(|own| own["name"] == name).unwrap();
    assert_relative_eq!(constant("b")["value"].as_f64().unwrap(), 0.0123, max_relative = 0.02);
    assert_eq!([&constant("b")["unit"], &constant("c")["unit"]], ["1/s", "V"]);
    assert!(right["bits_behind"].as_f64().unwrap().abs() < 10.0 && wrong["bits_behind"].as_f64().unwrap() > 100.0);
}

#[test]
fn operators_and_size_can_be_limited() {
    let first = |flags: &[&str]| {
        let found = laws(&decay(), &[&["--target", "y"], flags].concat());
        form(found["laws"].get(0).unwrap_or(&found["approximations"][0]))
    };
    assert!(first(&[]).contains("exp("));
    let plain = first(&["--operators", "none"]);
    assert!(plain.starts_with("y = ") && !plain.contains(['x', '^', '√', 'o', 's']), "{plain}");
    assert_eq!(first(&["--max-size", "1"]).matches('t').count(), 1);
}

#[test]
fn an_expected_term_is_used() {
    let table = simulate("a,b,y", 150, 2, |draw| {
        let [a, b] = [(); 2].map(|()| draw.within(1.0, 6.0));
        [a, b, 1.7 * (a * a * a - 5.0 * b * b).sin() + 0.3 * a]
    });
    let found = laws(&table, &["--target", "y", "--term", "sin(a^3 - 5*b^2)"]);
    assert_eq!(found["laws"][0]["exact"], true);
}

#[test]
fn error_bars_weigh_the_rows() {
    let table = simulate("x,y,dy", 60, 3, |draw| {
        let (x, error) = (draw.within(1.0, 9.0), if draw.within(0.0, 1.0) < 0.5 { 0.01 } else { 3.0 });
        [x, 2.37 * x + draw.noisy(1.0, error) - 1.0, error]
    });
    let law = &laws(&table, &["--target", "y", "--errors", "dy"])["laws"][0];
    assert_eq!(form(law), "y = #·x");
    assert_relative_eq!(fitted(law, 0), 2.37, max_relative = 5e-4);
}

#[test]
fn a_wrong_or_unknown_unit_hides_no_law() {
    // Under the wrong units the half has a dimension, and so no claim to be exact.
    for (header, expected) in [
        ("m [kg],v [m/s],E [J]", "E = m·v²/2"),
        ("m [s],v [K],E [J]", "E = #·m·v²"),
        ("m [blorp],v [m/s],E", "E = m·v²/2"),
    ] {
        let table = simulate(header, 60, 4, |draw| {
            let [m, v] = [(); 2].map(|()| draw.within(1.0, 9.0));
            [m, v, draw.noisy(0.5 * m * v * v, 0.01)]
        });
        assert_eq!(form(&laws(&table, &["--target", "E"])["laws"][0]), expected, "{header}");
    }
}

#[test]
fn rivals_come_with_a_measurement_that_tells_them_apart() {
    let found = crate::common::json(&["laws", "datasets/forbes_1857.csv", "--target", "pressure"]);
    let experiment = &found["laws"][0]["rivals"][0]["experiment"];
    let at: f64 = experiment["at"]["boiling_point"].as_str().unwrap().parse().unwrap();
    assert!(!(194.0..213.0).contains(&at) && experiment["separation"].as_f64().unwrap() > 1.0);
}

#[test]
fn wrong_advice_is_refused_with_its_cause() {
    let scratch = Scratch::new();
    let table = scratch.file("decay.csv", decay());
    let deep = format!("{}t{}", "(".repeat(500), ")".repeat(500));
    for (flags, cause) in [
        (&["--target", "yy"][..], "did you mean `y`"),
        (&["--target", "y", "--form", "a*epx(t)"], "did you mean `exp`"),
        (&["--target", "y", "--form", "a*(t + "], "at the end"),
        (&["--target", "y", "--form", "a*y"], "mentions the target"),
        (&["--target", "y", "--form", &deep], "nested deeper"),
        (&["--term", "t/tau"], "`tau` is no column"),
        (&["--operators", "sine"], "unknown operator `sine`"),
        (&["--target", "t", "--errors", "t"], "its own error bars"),
    ] {
        let message = refusal(&[&["laws", &table], flags].concat());
        assert!(message.contains(cause), "{message}");
    }
}
