//! A starting concept of the explorer is read, evaluated and shown.
#![no_main]

use abduce::concepts::{Exploration, Settings};

const SIGNATURES: [(&str, &str); 4] = [
    ("{n: number, m: number}", "number"),
    ("{n: number}", "truth"),
    ("{a: bag, b: bag}", "bag"),
    ("{m: atom, a: bag}", "truth"),
];

abduce_fuzz::target!(|text: &str| {
    let Some((choice, body)) = text.split_at_checked(1) else { return };
    let ((takes, gives), body) = (SIGNATURES[usize::from(choice.as_bytes()[0]) % 4], serde_json::json!(body));
    let concept = format!("name: f, takes: {takes}, gives: {gives}, is: {body}");
    let Ok(rules) = abduce_fuzz::heuristics(&format!("engine: concepts\ngiven:\n  concepts: [{{{concept}}}]")) else {
        return;
    };
    if let Ok(exploration) = Exploration::new(&Settings::default(), &rules, abduce_fuzz::hurried()) {
        abduce_fuzz::explore(exploration);
    }
});
