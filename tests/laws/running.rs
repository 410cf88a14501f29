//! The agenda under the law finder: rules as data, repeatable runs, and stopping.

use std::process::Stdio;

use serde_json::Value;

use crate::common::{Scratch, abduce, json, refusal};
use crate::{form, simulate};

const RULES: &str = include_str!("../../heuristics/laws.yaml");

/// A folder with only those of the built-in rules that are `kept`, and then `more`.
fn rules(scratch: &Scratch, kept: &[&str], more: &str) -> String {
    let mut parts = RULES.split("  - name: ");
    let head = parts.next().unwrap().to_owned();
    let kept =
        parts.filter(|rule| kept.contains(&rule.lines().next().unwrap())).map(|rule| format!("  - name: {rule}"));
    scratch.file("rules/laws.yaml", head + &kept.collect::<String>() + more);
    scratch.path("rules")
}

#[test]
fn a_law_goes_with_the_rules_behind_it_and_comes_with_a_new_one() {
    let scratch = Scratch::new();
    let kepler = |kept: &[&str], more: &str| {
        json(&["laws", "datasets/planets.csv", "--heuristics", &rules(&scratch, kept, more)])["laws"].take()
    };
    let bacon = ["survey", "ratio", "product", "constant"];
    assert_eq!(form(&kepler(&bacon, "")[0]), "period²/distance³ = #");
    for gone in bacon {
        let kept: Vec<&str> = bacon.into_iter().filter(|&name| name != gone).collect();
        assert_eq!(kepler(&kept, ""), serde_json::json!([]), "without {gone}");
    }
    let own = "  - {name: mine, on: aim, do: fit-powers, worth: 500, because: 'Try powers for {name}'}\n";
    let law = &kepler(&["aim"], own)[0];
    assert_eq!(
        [&law["derivation"][1]["heuristic"], &law["derivation"][1]["reason"]],
        ["mine", "Try powers for period"]
    );
}

#[test]
fn a_mistake_in_a_rule_is_reported_with_its_line() {
    let scratch = Scratch::new();
    for (wrong, right, cause) in [
        ("do: divid", "do: divide", "did you mean `divide`?"),
        ("on: trem", "on: term", "did you mean `term`?"),
        ("[rsies > 0.3", "[rises > 0.3", "did you mean `rises`?"),
        ("[rises > much", "[rises > 0.3", "`much` is no number"),
        ("{nmae} rises", "{name} rises", "did you mean `name`?"),
        ("wroth: 990", "worth: 990", "did you mean `worth`?"),
        ("worth: 9900", "worth: 990", "out of range"),
        ("{widht: 8", "{width: 8", "did you mean `width`?"),
    ] {
        scratch.file("rules/laws.yaml", RULES.replacen(right, wrong, 1));
        let line = RULES.lines().position(|line| line.contains(right)).unwrap() + 1;
        let message = refusal(&["laws", "datasets/planets.csv", "--heuristics", &scratch.path("rules")]);
        assert!(message.contains(&format!("laws.yaml, line {line}:")) && message.contains(cause), "{wrong}: {message}");
    }
}

#[test]
fn rule_files_past_the_limits_are_refused() {
    let scratch = Scratch::new();
    for (text, cause) in [
        ("#".repeat(2 << 20), "1 MiB"),
        ("[".repeat(100_000), "nest deeper"),
        ("engine: lwas\n".into(), "did you mean `laws`"),
    ] {
        scratch.file("rules/laws.yaml", text);
        assert!(refusal(&["laws", "datasets/planets.csv", "--heuristics", &scratch.path("rules")]).contains(cause));
    }
}

/// A table that no formula settles, so that the search goes on as long as it may.
fn endless(scratch: &Scratch) -> String {
    let table = simulate("a,b,y", 300, 1, |draw| {
        let [a, b] = [(); 2].map(|()| draw.within(1.0, 9.0));
        [a, b, a * libm::j0(b) + libm::tgamma(a / 3.0)]
    });
    scratch.file("endless.csv", table)
}

#[test]
fn one_thread_and_several_give_the_same_findings() {
    let scratch = Scratch::new();
    for (table, stop) in [(endless(&scratch), "budget"), ("datasets/planet_facts.csv".into(), "finished")] {
        let [one, two, five] =
            ["1", "2", "5"].map(|threads| json(&["laws", &table, "--effort", "0.5", "--threads", threads]));
        assert!(one == two && one == five && one["stopped"] == stop);
    }
}

#[test]
fn a_time_limit_ends_the_run_with_a_result() {
    let scratch = Scratch::new();
    assert_eq!(json(&["laws", &endless(&scratch), "--target", "y", "--time-limit", "0.3"])["stopped"], "time-limit");
}

#[cfg(unix)]
#[test]
fn a_signal_ends_the_run_with_the_best_so_far() {
    let scratch = Scratch::new();
    for signal in ["-INT", "-TERM"] {
        let child = abduce(&["laws", &endless(&scratch), "--target", "y", "--json", "--effort", "600"])
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        std::thread::sleep(std::time::Duration::from_secs(1));
        assert!(
            std::process::Command::new("sh")
                .args(["-c", &format!("kill {signal} {}", child.id())])
                .status()
                .unwrap()
                .success()
        );
        let output = child.wait_with_output().unwrap();
        let found: Value = serde_json::from_slice(&output.stdout).unwrap();
        assert!(output.status.success() && found["stopped"] == "interrupted");
        assert_eq!(found["laws"].as_array().unwrap().len() + found["approximations"].as_array().unwrap().len(), 1);
    }
}
