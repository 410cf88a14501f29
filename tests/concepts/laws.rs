//! Functions go to the law finder, and come back with closed forms and growth rates.

use crate::discoveries::RUN;
use crate::rules::{RULES, folder, own_function};
use crate::{common, divisors, explore, list, stated};

#[test]
fn the_sum_of_squares_has_exact_constants_and_is_attacked() {
    let found = stated(&RUN, "(the sum of k² for k = 1, …, n) = n(n + 1)(2n + 1)/6").unwrap();
    assert_eq!(
        found["claim"]["closed"][1],
        serde_json::json!({"terms": [[2, 3, 1], [3, 2, 1], [1, 1, 1]], "divisor": 6})
    );
    assert_eq!(found["checked"], 100_000);
    assert!(!list(&found["law_finder"], "derivation").is_empty());
}

#[test]
fn the_count_of_primes_is_an_approximation_that_keeps_its_word() {
    let found = list(&RUN, "approximations").iter().find(|it| it["statement"] == "π(n) ≈ n/ln(n)").unwrap();
    assert_eq!(found["standing"], "an approximation, within 20% from 1,000 to 100,000");
    assert!(list(&RUN, "conjectures").iter().all(|it| it["claim"]["grows"].is_null()));
    let mut count = 0.0;
    for n in 1..=3000 {
        count += f64::from(divisors(n).count() == 2);
        assert!(n < 1000 || (count * (n as f64).ln() / n as f64 - 1.0).abs() < 0.2, "{n}");
    }
}

/// What the law finder leads to for a user's own function, as `--show` would list it.
fn about(definition: &str) -> String {
    let rules = folder(RULES, &(own_function(definition) + "      worth: 1000\n"));
    common::text(&["explore", "--tasks", "1500", "--heuristics", &rules.path("rules"), "--show", "f"])
}

#[test]
fn a_recursion_gets_its_closed_form_or_a_witness() {
    for (definition, wanted) in [
        ("if n = 0 then 0 else 2 * f(n - 1) + 1", "f(n) = 2^n − 1 (checked to 63)"),
        ("if n = 0 then 0 else f(n - 1) + 3 * n - 2", "f(n) = n(3n − 1)/2 (checked"),
        ("if n < 2 then n else if n < 2000 then f(1) * n * n * 5 else 0", "f(n) = 5n², except at 1 (refuted at 2000)"),
    ] {
        let sheet = about(definition);
        assert!(sheet.contains(wanted), "{sheet}");
    }
}

#[test]
fn without_its_rules_nothing_is_handed_over() {
    let rules = folder(&RULES.replace("[stepwise,", "[stepwise, given,"), "engine: concepts");
    let handed = |result: &serde_json::Value| list(result, "conjectures").iter().any(|it| it["law_finder"].is_object());
    assert!(!handed(&explore(400, &["--heuristics", &rules.path("rules")])) && handed(&explore(400, &[])));
}

#[test]
fn the_derivation_shows_the_hand_over_and_the_report_typesets_the_result() {
    let scratch = common::Scratch::new();
    explore(3500, &["--out", &scratch.path("run")]);
    let sheet = common::text(&["explore", "--resume", &scratch.path("run"), "--show", "triangular number"]);
    assert!(sheet.contains("T(n) = n(n + 1)/2"), "{sheet}");
    let id = stated(&RUN, "T(n) = n(n + 1)/2").unwrap()["id"].as_str().unwrap();
    let sheet = common::text(&["explore", "--resume", &scratch.path("run"), "--show", id]);
    let places =
        ["hand its values to the law finder", "Law finder: ", "solve for its constants"].map(|it| sheet.find(it));
    assert!(places[0].is_some() && places.is_sorted(), "{sheet}");

    let page = std::fs::read_to_string(scratch.path("run/report.html")).unwrap();
    for part in [
        "<munderover><mo>∑</mo>",
        "<msup><mi>k</mi><mn>2</mn></msup>",
        "<mn>6</mn></mrow></mfrac>",
        "</math> is a sum of two primes",
    ] {
        assert!(page.contains(part), "{part}");
    }
}
