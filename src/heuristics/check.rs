//! Checking a written rule against the vocabulary.

use super::rule::{Comparison, Condition, pieces};
use super::{Action, Kind, Rule, RuleText, Vocabulary};
use crate::text::suggestion;

/// What is wrong with a rule, with the key and the word that let the loader find the line.
pub(super) struct Mistake {
    pub key: &'static str,
    pub word: String,
    pub cause: String,
}

fn mistake(key: &'static str, word: &str, cause: String) -> Mistake {
    Mistake { key, word: word.to_owned(), cause }
}

fn unknown<'a>(key: &'static str, what: &str, word: &str, known: impl IntoIterator<Item = &'a str>) -> Mistake {
    mistake(key, word, format!("unknown {what} `{word}`; {}", suggestion(word, known)))
}

impl Rule {
    /// Checks a rule that a program made. The error says what is wrong with it.
    pub fn new(text: RuleText, vocabularies: &[&'static Vocabulary]) -> Result<Self, String> {
        check(text, vocabularies).map_err(|mistake| mistake.cause)
    }
}

pub(super) fn check(text: RuleText, vocabularies: &[&'static Vocabulary]) -> Result<Rule, Mistake> {
    let kinds = || vocabularies.iter().flat_map(|vocabulary| vocabulary.kinds);
    let actions = || vocabularies.iter().flat_map(|vocabulary| vocabulary.actions);
    let Some(kind) = kinds().find(|kind| kind.name == text.on) else {
        return Err(unknown("on", "kind of frame", &text.on, kinds().map(|kind| kind.name)));
    };
    let Some(action) = actions().find(|action| action.name == text.action) else {
        return Err(unknown("do", "action", &text.action, actions().map(|action| action.name)));
    };
    if !action.on.contains(&kind.name) {
        let cause =
            format!("`{}` cannot work on a {}; write `on: {}`", action.name, kind.name, action.on.join("` or `on: "));
        return Err(mistake("on", &text.on, cause));
    }
    if !text.then.is_empty() && vocabularies.iter().all(|vocabulary| vocabulary.engine != "concepts") {
        return Err(mistake("then", "", "only the explorer's rules can go on with `then`; remove it".into()));
    }
    if !(0.0..=1000.0).contains(&text.worth) {
        return Err(mistake("worth", "", format!("a worth of {} is out of range; use 0 to 1000", text.worth)));
    }
    let slots = || kind.measures.iter().chain(kind.texts).copied();
    if let Some(name) = pieces(&text.because).filter_map(|(_, slot)| slot).find(|name| !slots().any(|s| s == *name)) {
        return Err(unknown("because", "slot", name, slots()));
    }
    let conditions = text.conditions.iter().map(|written| condition(written, kind)).collect::<Result<_, _>>()?;
    let settings = settings(&text, action)?;
    Ok(Rule { text, action, conditions, settings })
}

fn condition(written: &str, kind: &Kind) -> Result<Condition, Mistake> {
    const COMPARISONS: [(&str, Comparison); 7] = [
        ("<=", f64::le),
        (">=", f64::ge),
        ("!=", f64::ne),
        ("==", f64::eq),
        ("<", f64::lt),
        (">", f64::gt),
        ("=", f64::eq),
    ];
    let split = COMPARISONS.iter().find_map(|&(sign, compare)| Some((written.split_once(sign)?, compare)));
    let (name, compare, threshold): (&str, Comparison, f64) = match (split, written.strip_prefix("not ")) {
        (Some(((name, number), compare)), _) => match number.trim().parse() {
            Ok(threshold) if f64::is_finite(threshold) => (name, compare, threshold),
            _ => {
                let cause =
                    format!("`{}` is no number; write a condition such as `{} < 0.5`", number.trim(), name.trim());
                return Err(mistake("if", written, cause));
            }
        },
        (None, Some(name)) => (name, f64::eq, 0.0),
        (None, None) => (written, f64::ne, 0.0),
    };
    match kind.measures.iter().find(|measure| **measure == name.trim()) {
        Some(slot) => Ok(Condition { slot, compare, threshold }),
        None => Err(unknown("if", &format!("measure of a {}", kind.name), name.trim(), kind.measures.iter().copied())),
    }
}

fn settings(text: &RuleText, action: &Action) -> Result<Vec<f64>, Mistake> {
    for (name, value) in &text.settings {
        let Some(setting) = action.settings.iter().find(|setting| setting.name == name) else {
            return Err(unknown("with", "setting", name, action.settings.iter().map(|setting| setting.name)));
        };
        if !setting.range.contains(value) {
            let (least, most) = (setting.range.start(), setting.range.end());
            return Err(mistake("with", name, format!("`{name}: {value}` is out of range; use {least} to {most}")));
        }
    }
    Ok(action
        .settings
        .iter()
        .map(|setting| text.settings.get(setting.name).copied().unwrap_or(setting.default))
        .collect())
}
