//! The words that the rules of `heuristics/laws.yaml` may use. `docs/heuristics.md` explains each.

use crate::heuristics::{Action, Kind, Setting, Vocabulary};

const fn setting(name: &'static str, default: f64, least: f64, most: f64) -> Setting {
    Setting { name, default, range: least..=most }
}

const fn action(name: &'static str, on: &'static [&'static str], settings: &'static [Setting]) -> Action {
    Action { name, on, settings }
}

const KEEP: Setting = setting("keep", 3.0, 1.0, 50.0);
const PRODUCTS: Setting = setting("products", 300.0, 10.0, 10_000.0);
const PURSUIT: &[Setting] = &[
    KEEP,
    PRODUCTS,
    setting("width", 3.0, 1.0, 50.0),
    setting("depth", 4.0, 1.0, 20.0),
    setting("relative", 1.0, 0.0, 1.0),
    setting("by-group", 0.0, 0.0, 1.0),
];
const GROWTH: &[Setting] = &[KEEP, PRODUCTS, setting("leads", 8.0, 1.0, 200.0), setting("all-columns", 0.0, 0.0, 1.0)];
const TABLE: &[&str] = &["table"];
const TERM: &[&str] = &["term"];
const AIM: &[&str] = &["aim"];
const FORMULA: &[&str] = &["formula"];

/// The law finder's kinds of frame and its actions.
pub static VOCABULARY: Vocabulary = Vocabulary {
    engine: "laws",
    kinds: &[
        Kind { name: "table", measures: &["rows", "columns", "has-target", "trends-exhausted"], texts: &["name"] },
        Kind {
            name: "term",
            measures: &["columns", "steps", "variation", "rises", "falls", "straightness", "has-target"],
            texts: &["name", "partner", "line"],
        },
        Kind {
            name: "aim",
            measures: &[
                "rows",
                "inputs",
                "groups",
                "forms",
                "has-units",
                "is-plain",
                "one-signed",
                "positive",
                "largest",
            ],
            texts: &["name"],
        },
        Kind {
            name: "formula",
            measures: &[
                "size",
                "parts",
                "terms",
                "scatter",
                "exact",
                "leads",
                "patterned",
                "set-aside",
                "rows",
                "groups",
                "has-target",
            ],
            texts: &["formula", "target"],
        },
    ],
    actions: &[
        action("survey", TABLE, &[]),
        action("aim", TABLE, &[]),
        action("divide", TERM, &[]),
        action("multiply", TERM, &[]),
        action("state-constant", TERM, &[]),
        action("fit-line", TERM, &[]),
        action("find-divisor", TERM, &[]),
        action("take-power", AIM, &[setting("exponent", -1.0, -4.0, 4.0)]),
        action("take-logarithm", AIM, &[]),
        action("take-shortfall", AIM, &[]),
        action("take-odds", AIM, &[]),
        action("take-exponential", AIM, &[]),
        action("take-sine", AIM, &[]),
        action("take-cosine", AIM, &[]),
        action("take-tangent", AIM, &[]),
        action("fit-powers", AIM, PURSUIT),
        action("fit-factors", AIM, PURSUIT),
        action("fit-sum", AIM, PURSUIT),
        action("fit-ratio", AIM, PURSUIT),
        action("fit-bump", AIM, &[KEEP]),
        action("fit-forms", AIM, &[]),
        action("use-units", AIM, &[]),
        action("study-slopes", AIM, &[]),
        action("enumerate", AIM, &[KEEP, setting("cores", 40.0, 1.0, 10_000.0)]),
        action("add-term", FORMULA, GROWTH),
        action("add-factor", FORMULA, GROWTH),
        action("add-wave", FORMULA, GROWTH),
        action("recombine", FORMULA, GROWTH),
        action("relax", FORMULA, &[KEEP]),
        action("drop", FORMULA, &[KEEP]),
        action("rewrite", FORMULA, &[KEEP]),
        action("reshape", FORMULA, &[KEEP]),
        action("wrap", FORMULA, &[KEEP]),
        action("vary-by-group", FORMULA, &[KEEP]),
        action("turn-around", FORMULA, &[]),
        action("set-rows-aside", FORMULA, &[]),
    ],
};
