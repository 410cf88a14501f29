//! A user's formula is fitted and reported, as `--form` or as `--term`.
#![no_main]

use abduce::laws::{self, Settings};

const TABLE: &str = "x [m],z [s],y\n1,-2,2.1\n2,0.5,3.9\n3,0,6.2\n4,7,8.1\n5,3,9.7\n7,-1,14.3\n9,4,17.8\n12,2,24.4\n";
const RULES: &str = include_str!("../../heuristics/laws.yaml");

libfuzzer_sys::fuzz_target!(|text: &str| {
    thread_local!(static HEURISTICS: abduce::heuristics::Heuristics = abduce_fuzz::heuristics(RULES).unwrap());
    let mut settings = Settings::default();
    (settings.target, settings.effort) = (Some("y".into()), Some(0.002));
    if text.len().is_multiple_of(4) { &mut settings.terms } else { &mut settings.forms }.push(text.into());
    let table = abduce_fuzz::table(TABLE);
    let found = HEURISTICS.with(|rules| laws::find_with(&table, &settings, rules, &Default::default(), &mut |_, _| {}));
    if let Ok(findings) = found {
        abduce::report::laws(&table, &findings).html();
    }
});
