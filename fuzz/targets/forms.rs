//! A user's formula is fitted and reported, as `--form` or as `--term`.
#![no_main]

use std::sync::LazyLock;

use abduce::heuristics::Heuristics;
use abduce::laws::{self, Settings};
use abduce::table::Table;

static TABLE: LazyLock<Table> = LazyLock::new(|| {
    abduce_fuzz::table(
        "x [m],z [s],y\n1,-2,2.1\n2,0.5,3.9\n3,0,6.2\n4,7,8.1\n5,3,9.7\n7,-1,14.3\n9,4,17.8\n12,2,24.4\n",
    )
});

/// Only the built-in rules that lead to the user's formulas, since the others would take nearly all the time.
static RULES: LazyLock<Heuristics> = LazyLock::new(|| {
    const OPENING: &str = "\n  - name: ";
    let (head, rules) = include_str!("../../heuristics/laws.yaml").split_once(OPENING).unwrap();
    let is_needed = |rule: &&str| ["survey\n", "aim\n", "own-form\n", "sum\n"].iter().any(|own| rule.starts_with(own));
    let parts = Vec::from_iter([head].into_iter().chain(rules.split(OPENING).filter(is_needed)));
    assert_eq!(parts.len(), 5, "a rule has been renamed");
    abduce_fuzz::heuristics(&parts.join(OPENING)).unwrap()
});

abduce_fuzz::target!(|text: &str| {
    let mut settings = Settings::default();
    (settings.target, settings.effort) = (Some("y".into()), Some(0.002));
    if text.len().is_multiple_of(8) { &mut settings.terms } else { &mut settings.forms }.push(text.into());
    if let Ok(findings) = laws::find_with(&TABLE, &settings, &RULES, &Default::default(), &mut |_, _| {}) {
        abduce::report::laws(&TABLE, &findings).html();
    }
});
