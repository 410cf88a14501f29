//! From the YAML file to checked jobs. A job's keys become a command line, and the usual parser reads that.

use std::ffi::OsString;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use clap::{Arg, CommandFactory, FromArgMatches, ValueHint};
use rustc_hash::FxHashMap;
use serde::Deserialize;
use serde_yaml::Mapping;

use super::job::{Job, Rules};
use crate::cli::folder::files_of;
use crate::cli::keys::{
    Checked, Keys, Mistake, argument, flag, from_clap, key_of, keys, mistake, unknown_key, value, word, words,
};
use crate::cli::{self, Session};
use crate::heuristics::{RuleFile, parse_yaml, read_yaml};
use crate::text::suggestion;
use crate::{Error, Result};

const MOST_JOBS: usize = 100_000;
const MOST_NAME_BYTES: usize = 200;
/// Commands that are no job.
const NOT_JOBS: [&str; 3] = ["batch", "completions", "help"];
/// The keys of a job that are no flags.
const OWN_KEYS: [&str; 2] = ["name", "run"];
/// Opens a path to a file that an earlier job writes.
const FROM_JOB: &str = "job:";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Content {
    #[serde(default)]
    defaults: Option<Mapping>,
    jobs: Vec<Mapping>,
}

/// Reads and checks the whole file.
pub fn read(path: &Path, session: &Session) -> Result<Vec<Job>> {
    let file = RuleFile { name: path.display().to_string(), text: read_yaml(path)? };
    let content: Content = parse_yaml(&file.name, &file.text)?;
    if content.jobs.is_empty() {
        return Err(Error::input(&file.name, "lists no jobs"));
    }
    let mut parser = cli::Arguments::command();
    parser.build();
    let commands: Vec<_> =
        parser.get_subcommands().filter(|command| !NOT_JOBS.contains(&command.get_name())).cloned().collect();
    let mut planner = Planner {
        folder: path.parent().unwrap_or(Path::new("")),
        session,
        parser,
        jobs: Vec::new(),
        places: FxHashMap::default(),
        rules: [(None, Rules::new(session.heuristics.clone()))].into_iter().collect(),
    };

    let in_defaults = |Mistake { key, cause }| Error::input(file.place(&["defaults", &key]), cause);
    let defaults = keys(content.defaults.unwrap_or_default()).map_err(in_defaults)?;
    let is_known = |key: &str| OWN_KEYS.contains(&key) || commands.iter().any(|of| flag(of, key).is_some());
    if let Some((key, _)) = defaults.iter().find(|(key, _)| !is_known(key)) {
        return Err(in_defaults(unknown_key(key, commands.iter(), &OWN_KEYS)));
    }
    for (place, mapping) in content.jobs.into_iter().enumerate() {
        let called = mapping.get("name").and_then(|name| word("name", name).ok());
        keys(mapping).and_then(|own| planner.add(own, &defaults, &commands)).map_err(|Mistake { key, cause }| {
            let job = called.map_or_else(|| format!("job {}", place + 1), |name| format!("the job `{name}`"));
            Error::input(place_of(&file, place, &key), format!("in {job}, {cause}"))
        })?;
    }
    Ok(planner.jobs)
}

/// Names the line that holds `key` in the job at `place`, or failing that the job's first line.
fn place_of(file: &RuleFile, place: usize, key: &str) -> String {
    let lines: Vec<&str> = file.text.lines().collect();
    let list = lines.iter().position(|line| line.starts_with("jobs:")).unwrap_or(0);
    let dash = |at: usize| lines[at].find('-').filter(|&indent| lines[at][..indent].trim().is_empty());
    let indent = (list..lines.len()).find_map(dash);
    let mut starts = (list..lines.len()).filter(|&at| indent.is_some() && dash(at) == indent).skip(place);
    let (start, end) = (starts.next().unwrap_or(list), starts.next().unwrap_or(lines.len()));
    let holds_key = |&at: &usize| lines[at].replace('_', "-").contains(&format!("{key}:"));
    format!("{}, line {}", file.name, (start..end).find(holds_key).unwrap_or(start) + 1)
}

struct Planner<'a> {
    /// The folder that paths start from.
    folder: &'a Path,
    session: &'a Session,
    parser: clap::Command,
    jobs: Vec<Job>,
    /// Each job's place, by its name in lower case, because some file systems ignore case.
    places: FxHashMap<String, usize>,
    /// The rules of each folder that a job has named, and the batch's own.
    rules: FxHashMap<Option<PathBuf>, Arc<Rules>>,
}

impl Planner<'_> {
    /// Adds the jobs of one entry: one for each table that it names or matches.
    fn add(&mut self, mut keys: Keys, defaults: &Keys, commands: &[clap::Command]) -> Checked<()> {
        let names = || commands.iter().map(clap::Command::get_name);
        let run = value(&keys, "run").or(value(defaults, "run"));
        let run =
            word("run", run.ok_or_else(|| mistake("run", format!("`run` is missing; {}", suggestion("", names()))))?)?;
        let command = commands.iter().find(|command| command.get_name() == run);
        let command =
            command.ok_or_else(|| mistake("run", format!("`{run}` cannot be run; {}", suggestion(&run, names()))))?;
        // A default goes only to the commands that take it.
        let applies =
            |(key, _): &&(String, _)| value(&keys, key).is_none() && (key == "name" || flag(command, key).is_some());
        let inherited: Keys = defaults.iter().filter(applies).cloned().collect();
        keys.extend(inherited);
        keys.sort_by(|a, b| a.0.cmp(&b.0));

        let name = value(&keys, "name").map(|name| word("name", name)).transpose()?;
        let patterns = value(&keys, "table").map_or(Ok(Vec::new()), |tables| words("table", tables))?;
        if patterns.is_empty() {
            return self.add_one(name.unwrap_or(run), command, &keys, None);
        }
        for pattern in &patterns {
            let matched = self.matches(pattern)?;
            let is_one_of_many = matched.is_some() || patterns.len() > 1;
            for (table, stem) in
                matched.unwrap_or_else(|| vec![(pattern.clone(), stem(Path::new(pattern), usize::MAX))])
            {
                let name = match &name {
                    Some(name) if name.contains("{table}") => name.replace("{table}", &stem),
                    Some(name) if is_one_of_many => format!("{name}-{stem}"),
                    Some(name) => name.clone(),
                    None => stem,
                };
                self.add_one(name, command, &keys, Some(&table))?;
            }
        }
        Ok(())
    }

    /// The files that `pattern` matches, each with a name for its job, or `None` if it is a plain path.
    fn matches(&self, pattern: &str) -> Checked<Option<Vec<(String, String)>>> {
        let is_wild = |part: Component<'_>| part.as_os_str().to_string_lossy().contains(['*', '?', '[']);
        let Some(fixed) = Path::new(pattern).components().position(is_wild) else { return Ok(None) };
        if self.folder.join(pattern).exists() {
            return Ok(None);
        }
        let root: PathBuf = Path::new(pattern).components().take(fixed).collect();
        let wild: PathBuf = Path::new(pattern).components().skip(fixed).collect();
        let start = self.folder.join(&root).join(".").canonicalize().unwrap_or_else(|_| self.folder.join(&root));
        let full = Path::new(&glob::Pattern::escape(&start.to_string_lossy())).join(wild);
        let options = glob::MatchOptions { require_literal_leading_dot: true, ..glob::MatchOptions::new() };
        let found = glob::glob_with(&full.to_string_lossy(), options);
        let found = found.map_err(|cause| mistake("table", format!("`{pattern}` is no pattern: {}", cause.msg)))?;
        // What an earlier run wrote is not input.
        let out = self.session.flags.out.as_ref().and_then(|out| out.canonicalize().ok());
        let is_output = |path: &Path| {
            let is_written = |out: &PathBuf| {
                let is_listed = |folder: &Path| files_of(folder).keys().any(|name| folder.join(name) == path);
                path == out.join(super::SUMMARY_FILE)
                    || path.with_file_name(super::receipt::FILE).exists()
                    || path.parent().is_some_and(is_listed)
            };
            out.as_ref().is_some_and(|out| path.starts_with(out) && (!start.starts_with(out) || is_written(out)))
        };
        let mut tables = Vec::new();
        for path in found {
            let path = path.map_err(|cause| mistake("table", cause))?;
            if let Some(below) = path.strip_prefix(&start).ok().filter(|_| path.is_file() && !is_output(&path)) {
                tables.push((root.join(below).to_string_lossy().into_owned(), stem(below, 0)));
            }
            if tables.len() > MOST_JOBS {
                break;
            }
        }
        if tables.is_empty() {
            return Err(mistake(
                "table",
                format!("`{pattern}` matches no file; paths start from the YAML file's folder"),
            ));
        }
        Ok(Some(tables))
    }

    fn add_one(&mut self, name: String, command: &clap::Command, keys: &Keys, table: Option<&str>) -> Checked<()> {
        self.check_name(&name)?;
        let (mut inputs, mut needs) = (Vec::new(), Vec::new());
        let mut settings = vec![command.get_name().to_owned()];
        let mut line: Vec<OsString> = vec!["abduce".into(), command.get_name().into()];
        let mut positional: Vec<(Option<usize>, OsString)> = Vec::new();
        for (key, value) in keys.iter().filter(|(key, _)| key != "name" && key != "run") {
            let flag = flag(command, key).ok_or_else(|| unknown_key(key, std::iter::once(command), &OWN_KEYS))?;
            if key == "out" {
                return Err(mistake(
                    key,
                    "`out` is not a job's to choose; it writes in its own folder under the batch's --out",
                ));
            }
            if key == "watch" {
                return Err(mistake(key, "a job has no terminal to be watched on"));
            }
            let given = table
                .filter(|_| key == "table")
                .map_or_else(|| words(key, value), |table| Ok(vec![table.to_owned()]))?;
            for word in given {
                let mut text = OsString::from(&word);
                if matches!(flag.get_value_hint(), ValueHint::AnyPath | ValueHint::FilePath | ValueHint::DirPath) {
                    let path = self.path(key, &word, &mut needs)?;
                    text = path.clone().into();
                    inputs.push(path);
                }
                match argument(flag, key, &text)? {
                    Some(_) if flag.is_positional() => positional.push((flag.get_index(), text)),
                    Some(argument) => line.push(argument),
                    None => continue,
                }
                settings.extend((!["threads", "quiet", "json"].contains(&&**key)).then(|| format!("{key}={word}")));
            }
        }
        let is_missing =
            |flag: &&Arg| flag.is_required_set() && positional.iter().all(|given| given.0 != flag.get_index());
        if let Some(flag) = command.get_positionals().find(is_missing) {
            return Err(mistake("run", format!("`{}` is missing", key_of(flag))));
        }
        positional.sort_by_key(|(index, _)| *index);
        line.extend(std::iter::once("--".into()).chain(positional.into_iter().map(|(_, text)| text)));

        let parsed =
            self.parser.try_get_matches_from_mut(&line).and_then(|found| cli::Arguments::from_arg_matches(&found));
        let cli::Arguments { command, common: mut flags } = parsed.map_err(|error| from_clap(&error))?;
        if value(keys, "seed").is_none() {
            flags.seed = self.session.flags.seed;
        }
        flags.out = self.session.flags.out.as_ref().map(|out| out.join(&name));
        flags.share_view(&self.session.flags, &name);
        if !self.rules.contains_key(&flags.heuristics) {
            let loaded = flags.load_heuristics();
            self.rules
                .insert(flags.heuristics.clone(), Rules::new(loaded.map_err(|cause| mistake("heuristics", cause))?));
        }
        let rules = self.rules[&flags.heuristics].clone();
        self.places.insert(name.to_lowercase(), self.jobs.len());
        self.jobs.push(Job { name, settings, line, command, flags, rules, inputs, needs });
        Ok(())
    }

    /// The file that `word` names. If an earlier job writes it, that job joins `needs`.
    fn path(&self, key: &str, word: &str, needs: &mut Vec<usize>) -> Checked<PathBuf> {
        if word == "-" {
            return Err(mistake(key, "a job cannot read standard input; name a file"));
        }
        let Some(rest) = word.strip_prefix(FROM_JOB) else { return Ok(self.folder.join(word)) };
        let (name, file) = rest.split_once('/').unwrap_or((rest, ""));
        let earlier = self.jobs.iter().map(|job| &*job.name);
        let unknown = || mistake(key, format!("no earlier job is called `{name}`; {}", suggestion(name, earlier)));
        let &place = self.places.get(&name.to_lowercase()).ok_or_else(unknown)?;
        needs.push(place);
        let folder = self.jobs[place].flags.out.as_ref();
        folder
            .map(|folder| folder.join(file))
            .ok_or_else(|| mistake(key, format!("`{word}` needs the batch to have an --out")))
    }

    /// A name must be that of one new folder directly under `--out`.
    fn check_name(&self, name: &str) -> Checked<()> {
        let is_odd = |c: char| c.is_control() || r#"/\:*?"<>|"#.contains(c);
        let cause = if self.jobs.len() == MOST_JOBS {
            format!("the jobs pass the limit of {MOST_JOBS}")
        } else if name.is_empty()
            || name.len() > MOST_NAME_BYTES
            || name.starts_with(['.', ' '])
            || name.ends_with(['.', ' '])
            || name.contains(is_odd)
        {
            format!(
                r#"`{name}` cannot name a folder; use 1 to {MOST_NAME_BYTES} bytes, none of / \ : * ? " < > |, and no dot or space at either end"#
            )
        } else if [super::SUMMARY_FILE, crate::report::FILE, "result.json"].contains(&&*name.to_lowercase()) {
            format!("`{name}` is a file that the batch writes; choose another name")
        } else if self.places.contains_key(&name.to_lowercase()) {
            format!("two jobs are called `{name}`; give each its own `name`")
        } else {
            return Ok(());
        };
        Err(mistake("name", cause))
    }
}

/// A job's name from its table's path: the folders after the first `skipped`, and the file less its endings.
fn stem(path: &Path, skipped: usize) -> String {
    let plain = if path.extension().is_some_and(|end| end == "gz") { path.with_extension("") } else { path.to_owned() };
    let folders = plain.parent().into_iter().flatten().skip(skipped);
    folders.chain(plain.file_stem()).map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("-")
}
