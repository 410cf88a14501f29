//! Rule files: the built-in ones, or a folder of the user's own.

use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::check::check;
use super::{Rule, RuleText, Vocabulary};
use crate::text::suggestion;
use crate::{Error, Result};

const BUILT_IN: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/heuristics.rs"));
const MOST_BYTES: u64 = 1 << 20;
const MOST_NESTING: usize = 64;

/// The text of a YAML file. Fails if it cannot be read, or is larger than 1 MiB.
pub fn read_yaml(path: &Path) -> Result<String> {
    let mut text = String::new();
    let read = File::open(path).and_then(|file| {
        encoding_rs_io::DecodeReaderBytesBuilder::new().build(file).take(MOST_BYTES + 1).read_to_string(&mut text)
    });
    if text.len() as u64 > MOST_BYTES {
        return Err(Error::input(path.display(), "larger than the limit of 1 MiB for a YAML file"));
    }
    read.map(|_| text).map_err(|cause| Error::input(path.display(), cause))
}

/// Parses the YAML of the file `name`. An error names the line, and suggests a key for a misspelt one.
pub fn parse_yaml<T: DeserializeOwned>(name: &str, text: &str) -> Result<T> {
    // The parser takes quadratic time over deeply nested brackets, so those are refused first.
    let mut depth = 0_usize;
    for (number, line) in text.lines().enumerate() {
        for byte in line.bytes() {
            depth = (depth + usize::from(b"[{".contains(&byte))).saturating_sub(b"]}".contains(&byte).into());
            if depth > MOST_NESTING {
                let cause = format!("brackets nest deeper than the limit of {MOST_NESTING}");
                return Err(Error::input(format!("{name}, line {}", number + 1), cause));
            }
        }
    }
    serde_yaml::from_str(text).map_err(|error| {
        let place = error.location().map_or_else(|| name.to_owned(), |at| format!("{name}, line {}", at.line()));
        let message = error.to_string();
        // Serde quotes the stray key first, and then each key that it knows.
        let mut quoted = message.split('`').skip(1).step_by(2);
        match quoted.next().filter(|_| message.contains("unknown field")) {
            Some(key) => Error::input(place, format!("unknown key `{key}`; {}", suggestion(key, quoted))),
            None => Error::input(place, &message),
        }
    })
}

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
    pub fn place(&self, clues: &[&str]) -> String {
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
    pub fn texts(&self) -> impl Iterator<Item = &str> {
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
