//! Rule files: the built-in ones, or a folder of the user's own.

use std::fs;
use std::path::Path;

use serde::Deserialize;

use super::check::check;
use super::{Rule, RuleText, Vocabulary, parse_yaml, read_yaml};
use crate::text::suggestion;
use crate::{Error, Result};

const BUILT_IN: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/heuristics.rs"));

/// One file of rules, not yet checked.
#[derive(Clone, Debug)]
pub struct RuleFile {
    /// The file's name, for messages.
    pub name: String,
    /// Its text. An engine that takes starting knowledge parses the key `given` from it.
    pub text: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Content {
    engine: String,
    #[serde(default)]
    rules: Option<Vec<RuleText>>,
    #[serde(default, rename = "given")]
    _given: Option<serde::de::IgnoredAny>,
}

impl RuleFile {
    /// The engine that the file is for: the value on its line `engine:`. Finding it needs no parsing, so a command
    /// spends no time on the rules of other engines.
    fn engine(&self) -> Option<&str> {
        let value = self.text.lines().find_map(|line| line.strip_prefix("engine:"))?;
        Some(value.split('#').next()?.trim().trim_matches(['"', '\'']))
    }

    /// Names the first line that holds each of `clues` in turn, as far as they can be found. Comments do not count.
    pub(crate) fn place(&self, clues: &[&str]) -> String {
        let lines: Vec<&str> = self.text.lines().map(|line| line.split(" #").next().unwrap_or(line)).collect();
        let is_word = |c: char| c.is_alphanumeric() || c == '-' || c == '_';
        let holds = |line: &str, clue: &str| {
            let whole = |(at, _)| !line[..at].ends_with(is_word) && !line[at + clue.len()..].starts_with(is_word);
            !line.starts_with('#') && line.match_indices(clue).any(whole)
        };
        let next = |from: usize, clue: &&str| (from..lines.len()).find(|&at| holds(lines[at], clue)).unwrap_or(from);
        format!("{}, line {}", self.name, clues.iter().fold(0, next) + 1)
    }

    /// The clue that finds the entry called `name`.
    fn heading(&self, name: &str) -> String {
        let plain = format!("name: {name}");
        if self.text.contains(&plain) { plain } else { name.to_owned() }
    }
}

/// The rule files of a run.
#[derive(Clone, Debug)]
pub struct Heuristics(Vec<RuleFile>);

impl Default for Heuristics {
    /// The files of `heuristics/`, as they were when the library was built.
    fn default() -> Self {
        Self(BUILT_IN.iter().map(|&(name, text)| RuleFile { name: name.into(), text: text.into() }).collect())
    }
}

impl Heuristics {
    /// The text of each file.
    pub(crate) fn texts(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|file| &*file.text)
    }

    /// Every `.yaml` and `.yml` file of `folder`, in order of name. They replace the built-in rules.
    pub fn from_folder(folder: &Path) -> Result<Self> {
        let entries = fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
        let mut paths: Vec<std::path::PathBuf> = entries.map_err(|cause| Error::input(folder.display(), cause))?;
        paths.retain(|path| {
            path.extension().is_some_and(|end| ["yaml", "yml"].iter().any(|e| end.eq_ignore_ascii_case(e)))
        });
        if paths.is_empty() {
            return Err(Error::input(folder.display(), "holds no .yaml file; start from a copy of heuristics/"));
        }
        paths.sort();
        let read = |path: &Path| Ok(RuleFile { name: path.display().to_string(), text: read_yaml(path)? });
        Self::from_files(paths.iter().map(|path| read(path)).collect::<Result<_>>()?)
    }

    /// Rule files that are already in memory. Fails if one is not valid YAML, or is for no known engine.
    pub fn from_files(files: Vec<RuleFile>) -> Result<Self> {
        let built_in = Self::default();
        let engines: std::collections::BTreeSet<&str> = built_in.0.iter().filter_map(RuleFile::engine).collect();
        for file in &files {
            let Some(Content { engine, .. }) = parse_yaml(&file.name, &file.text)? else { continue };
            if !engines.contains(&*engine) {
                let cause = format!("unknown engine `{engine}`; {}", suggestion(&engine, engines.iter().copied()));
                return Err(Error::input(file.place(&["engine"]), cause));
            }
            if file.engine() != Some(&engine) {
                return Err(Error::input(&file.name, format!("write `engine: {engine}` on a line of its own")));
            }
        }
        Ok(Self(files))
    }

    /// The files that are for `engine`.
    pub fn files<'a>(&'a self, engine: &'a str) -> impl Iterator<Item = &'a RuleFile> {
        self.0.iter().filter(move |file| file.engine() == Some(engine))
    }

    /// The checked rules of these engines. An error names the file and the line, and suggests a mend.
    pub fn rules(&self, vocabularies: &[&'static Vocabulary]) -> Result<Vec<Rule>> {
        let mut rules: Vec<Rule> = Vec::new();
        for file in vocabularies.iter().flat_map(|vocabulary| self.files(vocabulary.engine)) {
            let content: Content = parse_yaml(&file.name, &file.text)?;
            for text in content.rules.unwrap_or_default() {
                let name = text.name.clone();
                if rules.iter().any(|rule| rule.text.name == name) {
                    let cause = format!("two rules are called `{name}`; rename one");
                    return Err(Error::input(file.place(&[&file.heading(&name)]), cause));
                }
                rules.push(check(text, vocabularies).map_err(|mistake| {
                    let place = file.place(&[&file.heading(&name), &format!("{}:", mistake.key), &mistake.word]);
                    Error::input(place, format!("in the rule `{name}`, {}", mistake.cause))
                })?);
            }
        }
        Ok(rules)
    }
}
