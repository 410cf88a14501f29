//! A file of rules is read, checked against its engine's words, and run.
#![no_main]

use abduce::concepts::Exploration;
use abduce::heuristics::{Heuristics, RuleFile};
use abduce::{classes, discover, laws};

const GIVEN: &str =
    "engine: concepts\ngiven:\n  concepts: [{name: sum, takes: {n: number, m: number}, gives: number, is: n + m}]";

abduce_fuzz::target!(|text: &str| {
    let files = [GIVEN, text].map(|text| RuleFile { name: "fuzz.yaml".into(), text: text.into() });
    let Ok(rules) = Heuristics::from_files(files.into()) else { return };
    let table = abduce_fuzz::table(include_str!("../../datasets/planets.csv"));
    let (control, listener) = (abduce_fuzz::hurried(), &mut |_: abduce::agenda::Event<'_>, _: &_| {});
    match ["laws", "classes", "discover"].into_iter().find(|engine| rules.files(engine).next().is_some()) {
        Some("laws") => drop(laws::find_with(&table, &Default::default(), &rules, &control, listener)),
        Some("classes") => drop(classes::find(&table, &Default::default(), &rules, &control, None, listener)),
        Some(_) => drop(discover::find_with(&table, &Default::default(), &rules, &control, listener)),
        None => Exploration::new(&Default::default(), &rules, control).into_iter().for_each(abduce_fuzz::explore),
    }
});
