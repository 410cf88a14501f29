//! `abduce explore`, through the real binary.

#[path = "../common/mod.rs"]
mod common;
mod discoveries;
mod laws;
mod rules;
mod sessions;

use serde_json::Value;

/// The result of a run of this many tasks.
fn explore(tasks: u32, flags: &[&str]) -> Value {
    common::json(&[&["explore", "--tasks", &tasks.to_string()], flags].concat())
}

fn list<'a>(result: &'a Value, key: &str) -> &'a [Value] {
    result[key].as_array().unwrap()
}

/// The concept with these examples, whatever it is called.
fn with_examples<'a>(result: &'a Value, kind: &str, examples: impl IntoIterator<Item = u64>) -> Option<&'a Value> {
    let examples = Value::from_iter(examples.into_iter().take(30));
    list(result, "concepts").iter().find(|concept| concept["kind"] == kind && concept["examples"] == examples)
}

fn stated<'a>(result: &'a Value, statement: &str) -> Option<&'a Value> {
    list(result, "conjectures").iter().find(|conjecture| conjecture["statement"] == statement)
}

fn divisors(n: u64) -> impl Iterator<Item = u64> {
    (1..=n).filter(move |k| n.is_multiple_of(*k))
}

fn primes(result: &Value) -> Option<&Value> {
    with_examples(result, "number-set", (1..).filter(|&n| divisors(n).count() == 2))
}
