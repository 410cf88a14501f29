//! What the built-in rules find, checked against plain formulas.

use std::sync::LazyLock;

use serde_json::Value;

use crate::{common, divisors, explore, list, primes, stated, with_examples};

pub static RUN: LazyLock<Value> = LazyLock::new(|| explore(8000, &[]));

fn gcd(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { gcd(b, a % b) }
}

#[test]
fn no_number_is_given_and_primes_come_early() {
    let mut given = list(&RUN, "concepts").iter().filter(|concept| concept["given"] == true);
    assert!(given.all(|concept| concept["kind"].as_str().unwrap().starts_with("bag")));
    assert!(primes(&RUN).unwrap()["made"].as_u64().unwrap() <= 200);
}

#[test]
fn functions_and_classes_have_the_right_values() {
    let functions: [fn(u64) -> u64; 5] = [
        |n| n * (n + 1) / 2,
        |n| divisors(n).count() as u64,
        |n| divisors(n).sum(),
        |n| (1..=n).filter(|&k| gcd(k, n) == 1).count() as u64,
        |n| (1..=n).filter(|&k| divisors(k).count() == 2).count() as u64,
    ];
    for (place, function) in functions.into_iter().enumerate() {
        assert!(with_examples(&RUN, "number-function", (1..).map(function)).is_some(), "function {place}");
    }
    let mut most = 0;
    let is_record = |&n: &u64| {
        let count = divisors(n).count();
        count > most && std::mem::replace(&mut most, count) < count
    };
    assert!(with_examples(&RUN, "number-set", (1..=10_000).filter(is_record)).is_some());
    assert!(with_examples(&RUN, "number-set", [6, 28, 496, 8128]).is_some());
}

#[test]
fn goldbach_and_unique_factorisation_are_stated_and_attacked() {
    let goldbach = stated(&RUN, "if n is even, then n is a sum of two primes, except at 2").unwrap();
    assert!(goldbach["after_concepts"].as_u64().unwrap() <= 1000);
    assert_eq!(goldbach["standing"], "checked to 100,000");
    assert_eq!(stated(&RUN, "every number is a product of primes in exactly one way").unwrap()["checked"], 100_000);
}

#[test]
fn a_plausible_falsehood_keeps_its_witness() {
    let statement = "if n = k! for some k, then n is highly composite";
    assert!(stated(&RUN, statement).is_none());
    let refuted = list(&RUN, "refuted").iter().find(|it| it["statement"] == statement).unwrap();
    assert_eq!(refuted["witness"][0], "40320");
}

#[test]
fn definitions_are_not_restated() {
    for restated in [
        "(the greatest of the divisors of n) = n",
        "(the product of the prime factors of n) = n",
        "n² = n^2",
        "n + 1 − 1 = n",
        "rad(n) = the product of the distinct prime factors of n",
        "rad(n) = the lcm of the distinct prime factors of n",
        "σ(n) = s(n) + n",
        "n − 1 = the k with k + 1 = n, except at 1",
        "gcd(a, b) = gcd(b, a)",
        "gcd(max(a, b), min(a, b)) = gcd(a, b)",
    ] {
        assert!(stated(&RUN, restated).is_none(), "{restated}");
    }
}

#[test]
fn no_law_has_a_condition_that_makes_it_vacuous() {
    for statement in list(&RUN, "conjectures").iter().map(|it| it["statement"].as_str().unwrap()) {
        assert!(!(statement.contains("gcd(a, b)") && statement.ends_with("a and b are coprime")), "{statement}");
    }
}

#[test]
fn a_claim_with_few_cases_says_so_and_ranks_low() {
    // This one is false, first at k = 71, which no check can reach.
    let claim = stated(&RUN, "if n = the lcm of 1, …, k for some k, then n is highly abundant").unwrap();
    assert_eq!(claim["standing"], "checked to 100,000, which is only 9 cases");
    assert!(!list(&RUN, "conjectures")[..100].contains(claim));
}

#[test]
fn what_only_carries_over_an_inclusion_ranks_below_what_does_not() {
    let interest = |statement| stated(&RUN, statement).map_or(0.0, |it| it["interest"].as_f64().unwrap());
    for shallow in ["ω(n) ≤ Ω(n)", "if n is a sum of two powers of two above 1, then n is even"] {
        assert!(interest(shallow) < interest("n is a square exactly when d(n) is odd"), "{shallow}");
    }
}

#[test]
fn zero_is_even_and_a_square() {
    assert!(stated(&RUN, "if ν(n, 2) is a square, then n is even").is_none());
    let is_even = |n: &u64| {
        let least = |n: u64| divisors(n).nth(1);
        std::iter::successors(Some(*n), |&n| Some(n / least(n)?)).count() % 2 == 1
    };
    let evenly_many = with_examples(&RUN, "number-set", (1..).filter(is_even));
    assert!(evenly_many.is_some(), "1 has 0 prime factors, and 0 is even");
}

#[test]
fn a_law_that_soon_meets_an_unknown_is_not_stated() {
    let of_numbers =
        list(&RUN, "conjectures").iter().filter(|it| it["standing"].as_str().unwrap().ends_with("variable"));
    assert!(of_numbers.map(|it| it["checked"].as_u64().unwrap()).min().unwrap() >= 5);
}

#[test]
fn a_law_of_a_partial_operation_says_so() {
    assert!(stated(&RUN, "(a − b) × c = a × c − b × c, wherever every part has a value").is_some());
}

#[test]
fn results_are_ranked() {
    for (key, score) in [("concepts", "worth"), ("conjectures", "interest")] {
        assert!(list(&RUN, key).is_sorted_by(|a, b| a[score].as_f64() >= b[score].as_f64()));
    }
}

#[test]
fn primes_need_no_machine_operation() {
    let result = explore(250, &["--no-machine"]);
    assert!(primes(&result).is_some());
    assert!(list(&result, "concepts").iter().all(|concept| concept["machine"].is_null()));
}

#[test]
fn arithmetic_is_a_start_too() {
    assert!(primes(&explore(300, &["--from", "numbers"])).is_some());
}

#[test]
fn the_narration_gives_reasons() {
    let text = common::text(&["explore", "--tasks", "6000"]);
    assert!(
        text.contains("‘number of divisors’ is very small.\n             → primes: the n for which d(n) = 2"),
        "{text}"
    );
    for (at, _) in text[..text.find("Best concepts").unwrap()].match_indices(" c") {
        let number: String = text[at + 2..].chars().take_while(char::is_ascii_digit).collect();
        assert!(number.is_empty() || text.contains(&format!("c{number}: ")), "c{number} is never introduced");
    }
    for part in [
        "same size: like equal(a, b), but without the test first(a) = first(b)",
        "divisors: {k : k × x = n for some x}",
        "laws of algebra.\n             → Conjecture: a + b = b + a",
        "→ False: if n = k! for some k, then n is highly composite (refuted at 40320)",
        "[d(n): number of divisors]",
        "hand its values to the law finder.\n             → Conjecture: T(n) = n(n + 1)/2",
        "Best conjectures",
    ] {
        assert!(text.contains(part), "{part}\n{text}");
    }
}
