//! The rule files are what drives the search.

use crate::common::{self, Scratch};
use crate::{explore, list, primes, stated};

const GIVEN: &str = include_str!("../../heuristics/concepts-given.yaml");
pub const RULES: &str = include_str!("../../heuristics/concepts.yaml");

/// A folder of the starting concepts, these rules, and a file of the user's own.
pub fn folder(rules: &str, own: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.file("rules/concepts-given.yaml", GIVEN);
    scratch.file("rules/concepts.yaml", rules);
    scratch.file("rules/laws.yaml", include_str!("../../heuristics/laws.yaml"));
    scratch.file("rules/own.yaml", own);
    scratch
}

pub fn own_function(definition: &str) -> String {
    format!(
        "engine: concepts\ngiven:\n  concepts:\n    - name: f\n      takes: {{n: number}}\n      gives: number\n      is: {definition}\n"
    )
}

#[test]
fn no_rule_names_what_is_to_be_found() {
    for word in ["prime", "divisor", "square", "factor", "goldbach", "multipl", "odd"] {
        assert!(!RULES.to_lowercase().contains(word) && !GIVEN.to_lowercase().contains(word), "{word}");
    }
}

#[test]
fn without_the_first_rule_there_are_no_numbers() {
    let scratch = folder(&RULES.replace("[share < 0.1]", "[share < 0]"), "engine: concepts");
    let result = explore(300, &["--heuristics", &scratch.path("rules")]);
    assert_eq!(result["stop"], "finished");
    assert!(list(&result, "concepts").iter().all(|concept| concept["kind"].as_str().unwrap().starts_with("bag")));
}

#[test]
fn the_manual_s_example_casts_out_nines() {
    let manual = include_str!("../../docs/explore-rules.md");
    let example = manual.split("```yaml\n").nth(1).unwrap().split("```").next().unwrap();
    let result = explore(1500, &["--heuristics", &folder(RULES, example).path("rules")]);
    assert_eq!(stated(&result, "n mod 9 = digit_sum(n) mod 9").unwrap()["checked"], 100_000);
}

#[test]
fn runaway_definitions_are_unknown() {
    for definition in ["f(n + 1)", "if n = 0 then 1 else f(n - 1) + f(n - 1)", "n * 18446744073709551615"] {
        let result = explore(400, &["--heuristics", &folder(RULES, &own_function(definition)).path("rules")]);
        assert!(primes(&result).is_some(), "{definition}");
        assert!(list(&result, "conjectures").iter().all(|it| !it["statement"].as_str().unwrap().contains(" f(")));
    }
}

#[test]
fn a_machine_operation_is_not_earned_on_small_numbers_alone() {
    let own = "engine: concepts\ngiven:\n  concepts:
    - name: trial
      takes: {n: number, k: number}
      gives: truth
      is: if k * k > n or k > 31 then true else n % k > 0 and trial(n, k + 1)
    - {name: rough, takes: {n: number}, gives: truth, is: 'n > 1 and trial(n, 2)'}
    - {name: capped, takes: {a: number, b: number}, gives: number, is: '(a + b) % 50000'}
    - {name: plus, takes: {a: number, b: number}, gives: number, is: a + b}";
    let result = explore(1, &["--heuristics", &folder(RULES, own).path("rules")]);
    let machine = |name: &str| &list(&result, "concepts").iter().find(|it| it["name"] == name).unwrap()["machine"];
    assert!(machine("rough").is_null() && machine("capped").is_null());
    assert_eq!(machine("plus"), "add");
}

#[test]
fn a_wrong_definition_is_refused_with_its_line() {
    let deep = format!("{}n{}", "(1 + ".repeat(40), ")".repeat(40));
    for (definition, cause) in [
        ("frist(n)", "did you mean `first`?"),
        ("n < 2", "type truth where number is needed"),
        ("if n < 2 then 1", "`else` is missing"),
        (&deep, "nests deeper than the limit"),
    ] {
        let message =
            common::refusal(&["explore", "--heuristics", &folder(RULES, &own_function(definition)).path("rules")]);
        assert!(message.contains("own.yaml, line 7") && message.contains(cause), "{message}");
    }
}

#[test]
fn learned_sequences_are_written_out_and_work_when_loaded_again() {
    let scratch = Scratch::new();
    let result = explore(3000, &["--out", &scratch.path("run")]);
    let learned = Vec::from_iter(list(&result, "heuristics").iter().filter(|rule| rule["learned"] == true));
    assert!(!learned.is_empty() && learned.iter().all(|rule| !list(rule, "then").is_empty()));
    assert!(list(&result, "heuristics").iter().any(|rule| rule["worth"] != rule["written_worth"]));

    let kept = folder(RULES, &std::fs::read_to_string(scratch.path("run/learned.yaml")).unwrap());
    let again = explore(400, &["--heuristics", &kept.path("rules")]);
    assert!(list(&again, "heuristics").iter().all(|rule| rule["learned"] == false));
    assert!(list(&again, "concepts").iter().any(|made| learned.iter().any(|rule| made["heuristic"] == rule["name"])));
}

/// A sequence that begins on an operation.
fn sequence(then: &str) -> String {
    format!(
        "engine: concepts\nrules:\n  - name: all-at-once\n    on: operation\n    do: invert\n    then: [{then}]\n    \
         worth: 1000\n    because: Take it in one stride.\n"
    )
}

#[test]
fn a_sequence_takes_its_steps_at_once() {
    let rules = folder(RULES, &sequence("count-the-image, next-to-extreme-cases"));
    let result = explore(40, &["--heuristics", &rules.path("rules")]);
    assert_eq!(primes(&result).unwrap()["heuristic"], "all-at-once");
    assert!(primes(&explore(40, &[])).is_none());
}

#[test]
fn a_wrong_sequence_is_refused_with_its_line() {
    for (then, cause) in [("count-the-imag", "did you mean `count-the-image`?"), ("all-at-once", "no rule of one step")]
    {
        let message = common::refusal(&["explore", "--heuristics", &folder(RULES, &sequence(then)).path("rules")]);
        assert!(message.contains("own.yaml, line 6") && message.contains(cause), "{message}");
    }
}
