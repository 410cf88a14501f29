//! What the signs in formulas stand for.

use std::fmt;

use serde::Serialize;

use super::Writer;

/// A sign such as σ(n), and its meaning.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Sign {
    /// The sign with its arguments.
    pub written: String,
    /// The name of its concept, or a few words.
    pub meaning: &'static str,
}

impl Sign {
    /// Whether a formula in `text` uses it.
    pub(crate) fn is_in(&self, text: &str) -> bool {
        let opening = self.written.split_inclusive('(').next().unwrap_or_default();
        text.match_indices(opening).any(|(at, _)| !text[..at].ends_with(|c: char| c.is_alphanumeric() || c == '_'))
    }
}

impl fmt::Display for Sign {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}: {}", self.written, self.meaning)
    }
}

impl Writer<'_> {
    /// The signs of the run's concepts that do not explain themselves.
    pub fn signs(self) -> Vec<Sign> {
        let sign = |entry: &'static super::glossary::Entry| {
            let pattern = entry.write.as_ref()?;
            let (letters, _) = pattern.split_once('(')?;
            let is_cryptic =
                letters.chars().all(char::is_alphabetic) && entry.result.is_none() && letters != entry.name;
            let written = pattern.replace("{a}", if pattern.contains("{b}") { "a" } else { "n" }).replace("{b}", "b");
            is_cryptic.then(|| Sign { written, meaning: entry.means.as_ref().unwrap_or(&entry.name) })
        };
        let mut signs = Vec::from_iter(self.names.familiar.values().filter_map(|found| sign(found.entry)));
        signs.sort_unstable();
        signs
    }
}
