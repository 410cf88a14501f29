//! The words that the explorer's rules may use. `docs/explore-rules.md` says what each means.

use crate::heuristics::{Action, Kind, Setting, Vocabulary};

/// Declares the actions, and for each a measure `after-ACTION` that holds of the concepts that it made.
macro_rules! actions {
    ($($name:literal on $on:tt $(with $settings:expr)?;)*) => {
        const ACTIONS: &[Action] = &[$(Action { name: $name, on: &$on, settings: actions!(@or $($settings)?) }),*];
        const MEASURES: &[&str] = &[
            "given", "known", "share", "variety", "size", "regular", "formula", "stepwise", "increasing", "rising",
            "growing", "commutative", "associative", "idempotent", "selective", "identity", "order", "equivalence",
            "tallies", $(concat!("after-", $name)),*
        ];
    };
    (@or $settings:expr) => { $settings };
    (@or) => { &[] };
}

/// The law finder's budget for one function, in rough seconds of one core.
const EFFORT: &[Setting] = &[Setting { name: "effort", default: 0.02, range: 0.001..=1.0 }];

actions! {
    "weaken" on ["bag-relation"];
    "canonise" on ["bag-relation"];
    "range" on ["bag-operation", "function"];
    "restrict" on ["class"];
    "repeat" on ["operation"];
    "exhaust" on ["operation"];
    "undo" on ["operation", "function"];
    "reach" on ["operation"];
    "bound" on ["relation"];
    "negate" on ["class", "relation"];
    "invert" on ["operation", "relation"];
    "exclude-self" on ["collection"];
    "coalesce" on ["operation"];
    "fix" on ["operation"] with &[Setting { name: "example", default: 2.0, range: 1.0..=100.0 }];
    "recur" on ["operation"] with &[Setting { name: "second", default: 1.0, range: 1.0..=100.0 }];
    "accumulate" on ["operation", "function", "class"];
    "count" on ["collection", "class"];
    "list" on ["class"];
    "step" on ["class"];
    "records" on ["function"];
    "extremes" on ["function", "operation"] with &[Setting { name: "rank", default: 1.0, range: 1.0..=100.0 }];
    "fold" on ["collection"];
    "fold-over" on ["function"];
    "sift" on ["collection", "class"];
    "pair" on ["class"];
    "split" on ["class"];
    "decompose" on ["class"] with &[Setting { name: "repeats", default: 1.0, range: 0.0..=1.0 }];
    "compose" on ["function"];
    "blend" on ["function"];
    "combine" on ["function"];
    "compare-with-argument" on ["function"];
    "compare" on ["function"];
    "preimage" on ["function", "class"];
    "image" on ["function", "class"];
    "stay" on ["function", "class"];
    "intersect" on ["class"];
    "exceptions" on ["conjecture"];
    "name-the-parts" on ["conjecture"];
    "laws" on ["operation", "bag-operation"];
    "balance" on ["operation"];
    "carry" on ["function", "bag-operation"];
    "include" on ["class"];
    "dominate" on ["function"];
    "bracket" on ["class"];
    "interleave" on ["class"];
    "closed-form" on ["function"] with EFFORT;
    "growth-rate" on ["function"] with EFFORT;
    "attack" on ["conjecture"];
}

const fn concept(name: &'static str) -> Kind {
    Kind { name, measures: MEASURES, texts: &["name", "percent"] }
}

/// The explorer's kinds of frame and its actions.
pub static VOCABULARY: Vocabulary = Vocabulary {
    engine: "concepts",
    kinds: &[
        concept("bag-relation"),
        concept("bag-operation"),
        concept("class"),
        concept("function"),
        concept("operation"),
        concept("relation"),
        concept("collection"),
        Kind { name: "conjecture", measures: &["checked", "refuted", "inclusion", "unique"], texts: &[] },
    ],
    actions: ACTIONS,
};
