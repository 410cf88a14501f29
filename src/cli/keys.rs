//! Flags that are given as keys with values, as a job of a batch or a call from Python gives them.

use std::ffi::{OsStr, OsString};

use clap::Arg;
use serde_yaml::{Mapping, Value};

use crate::text::suggestion;

/// What is wrong, and the key to point at.
pub struct Mistake {
    pub key: String,
    pub cause: String,
}

pub type Checked<T> = std::result::Result<T, Mistake>;

pub fn mistake(key: &str, cause: impl ToString) -> Mistake {
    Mistake { key: key.to_owned(), cause: cause.to_string() }
}

pub type Keys = Vec<(String, Value)>;

pub fn value<'a>(keys: &'a Keys, wanted: &str) -> Option<&'a Value> {
    keys.iter().find(|(key, _)| key == wanted).map(|(_, value)| value)
}

pub fn keys(mapping: Mapping) -> Checked<Keys> {
    let mut merged = Value::Mapping(mapping);
    merged.apply_merge().map_err(|cause| mistake("<<", cause))?;
    let entries = merged.as_mapping().into_iter().flatten();
    entries.map(|(key, value)| Ok((word("", key)?.replace('_', "-"), value.clone()))).collect()
}

pub fn word(key: &str, value: &Value) -> Checked<String> {
    match value {
        Value::String(text) => Ok(text.clone()),
        Value::Number(number) => Ok(number.to_string()),
        Value::Bool(holds) => Ok(holds.to_string()),
        _ => Err(mistake(key, format!("`{key}` needs a word or a number here"))),
    }
}

pub fn words(key: &str, value: &Value) -> Checked<Vec<String>> {
    match value {
        Value::Null => Ok(Vec::new()),
        Value::Sequence(items) => items.iter().map(|item| word(key, item)).collect(),
        Value::Mapping(pairs) => {
            pairs.iter().map(|(a, b)| Ok(format!("{}={}", word(key, a)?, word(key, b)?))).collect()
        }
        other => Ok(vec![word(key, other)?]),
    }
}

pub fn key_of(flag: &Arg) -> &str {
    flag.get_long().unwrap_or(flag.get_id().as_str())
}

pub fn flag<'a>(command: &'a clap::Command, key: &str) -> Option<&'a Arg> {
    let is_it = |flag: &&Arg| key_of(flag) == key || flag.get_all_aliases().is_some_and(|names| names.contains(&key));
    command.get_arguments().find(is_it).filter(|_| key != "help")
}

pub fn unknown_key<'a>(key: &str, commands: impl Iterator<Item = &'a clap::Command>, others: &[&'a str]) -> Mistake {
    let known = commands
        .flat_map(clap::Command::get_arguments)
        .filter(|flag| !flag.is_hide_set())
        .map(key_of)
        .filter(|key| !["help", "out"].contains(key));
    mistake(key, format!("unknown key `{key}`; {}", suggestion(key, others.iter().copied().chain(known))))
}

/// The parser's complaint, less its advice on using the command line.
pub fn from_clap(error: &clap::Error) -> Mistake {
    let flag = error.get(clap::error::ContextKind::InvalidArg).map(ToString::to_string).unwrap_or_default();
    let message = error.to_string();
    let complaint = message.split("\n\n").next().unwrap_or("").trim_start_matches("error: ");
    mistake(
        flag.split(' ').next().unwrap_or("").trim_start_matches('-'),
        complaint.split_whitespace().collect::<Vec<_>>().join(" "),
    )
}

/// The argument that gives `flag` this value. `None` for a switch that is off.
pub fn argument(flag: &Arg, key: &str, value: &OsStr) -> Checked<Option<OsString>> {
    match (flag.get_action().takes_values(), value.to_str()) {
        (true, _) => Ok(Some([OsStr::new(&format!("--{key}=")), value].into_iter().collect())),
        (false, Some("true" | "yes")) => Ok(Some(format!("--{key}").into())),
        (false, Some("false" | "no")) => Ok(None),
        (false, _) => Err(mistake(key, format!("`{key}` is true or false"))),
    }
}
