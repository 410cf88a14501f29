//! The commands for a host such as Python: flags come as a JSON object, tables may be in memory, and nothing is printed.
//!
//! The flags are read by the command line's own definitions, so a call has the same options, checks and messages.

mod outcome;
mod score;

use std::borrow::Cow;
use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use clap::{ArgMatches, Args, Command, FromArgMatches};

pub use super::batch::Courier;
pub use super::model::{Content, Model};
pub use outcome::Outcome;
pub use score::{Scored, Wanted};

use super::intake::{Intake, absence};
use super::keys::{self, Checked};
use super::session::Common;
use super::{Session, batch, cluster, explore};
use crate::agenda::{Control, Stop};
use crate::classes::shards::Shard;
use crate::concepts::Exploration;
use crate::table::{Blocks, Given, ReadOptions, Table};
use crate::{Error, Result, classes, discover, laws};

/// The flags that concern a terminal.
const NOT_FOR_HOSTS: [&str; 3] = ["json", "quiet", "watch"];

/// What a command works on.
pub enum Input<'a> {
    /// It needs no table.
    Nothing,
    /// A file.
    Path(PathBuf),
    /// What some columns are called together, and each with its header.
    Frame(String, Vec<(String, Given)>),
    /// Rows that are not at hand, for `cluster`.
    Shards(&'a dyn Shard),
    /// The way to other machines, for `batch`.
    Courier(&'a Courier<'a>),
}

/// One call of a command, with its flags checked.
pub struct Call {
    command: String,
    matches: ArgMatches,
    interrupt: Arc<AtomicBool>,
    threads: Option<usize>,
}

fn parser(command: &str) -> Command {
    let common = Common::augment_args(Command::new("abduce").no_binary_name(true));
    let parser = match command {
        "laws" => laws::Settings::augment_args(ReadOptions::augment_args(common)),
        "discover" => discover::Settings::augment_args(ReadOptions::augment_args(common)),
        "cluster" => cluster::Flags::augment_args(ReadOptions::augment_args(common)),
        "predict" => ReadOptions::augment_args(common),
        "explore" => explore::Flags::augment_args(common),
        "batch" => batch::Arguments::augment_args(common),
        _ => common,
    };
    // A host has lists, so a comma may be part of a column's name.
    let parser =
        parser.mut_args(|flag| if flag.get_value_delimiter().is_some() { flag.value_delimiter(None) } else { flag });
    let mut parser = NOT_FOR_HOSTS.iter().fold(parser, |parser, name| parser.mut_arg(name, |flag| flag.hide(true)));
    parser.build();
    parser
}

fn matches(command: &str, options: &str) -> Checked<ArgMatches> {
    let options = serde_json::from_str(options).map_err(|cause| keys::mistake("", cause))?;
    let (parser, mut line, mut positional) = (parser(command), Vec::new(), vec![OsString::from("--")]);
    for (key, value) in keys::keys(options)? {
        if NOT_FOR_HOSTS.contains(&&*key) || (key == "out" && command != "batch") {
            return Err(keys::mistake(&key, format!("`{key}` is for the command line only")));
        }
        let flag = keys::flag(&parser, &key).ok_or_else(|| keys::unknown_key(&key, [&parser].into_iter(), &[]))?;
        for word in keys::words(&key, &value)? {
            match flag.is_positional() {
                true => positional.push(word.into()),
                false => line.extend(keys::argument(flag, &key, word.as_ref())?),
            }
        }
    }
    parser.try_get_matches_from(line.into_iter().chain(positional)).map_err(|error| keys::from_clap(&error))
}

impl Call {
    /// Fails if an option is not one of the command's flags, or its value is wrong. Setting `interrupt` halts the call.
    pub fn parse(command: &str, options: &str, interrupt: Arc<AtomicBool>) -> Result<Self> {
        let matches = matches(command, options).map_err(|mistake| Error::Usage(mistake.cause))?;
        Ok(Self { command: command.to_owned(), matches, interrupt, threads: None })
    }

    /// A call of no command, for [`Call::within`] or [`Call::carry_out`].
    pub fn plain(threads: Option<usize>, interrupt: Arc<AtomicBool>) -> Self {
        Self::parse("", "{}", interrupt).expect("it has no flags to be wrong").at_most(threads)
    }

    /// Uses this many threads, if a number is given, whatever the flags say.
    pub fn at_most(self, threads: Option<usize>) -> Self {
        Self { threads, ..self }
    }

    fn flags<T: FromArgMatches>(&self) -> Result<T> {
        T::from_arg_matches(&self.matches).map_err(|error| Error::Usage(keys::from_clap(&error).cause))
    }

    fn session<T: Send>(&self, work: impl FnOnce(&Session) -> Result<T> + Send) -> Result<T> {
        let mut flags: Common = self.flags()?;
        (flags.quiet, flags.threads) = (true, self.threads.and_then(NonZeroUsize::new).or(flags.threads));
        Session::run("", flags, self.interrupt.clone(), work)
    }

    /// Does `work` on threads of this call's own, and not on rayon's global ones, so the host may fork.
    pub fn within<T: Send>(&self, work: impl FnOnce(&Control) -> Result<T> + Send) -> Result<T> {
        self.session(|session| work(&session.control))
    }

    /// Runs the command. `input` is called on its threads.
    pub fn run<'a>(&self, input: impl FnOnce() -> Input<'a> + Send) -> Result<Outcome> {
        self.session(|session| match (&*self.command, input()) {
            ("laws", input) => {
                let (table, settings) = (self.table(input, &session.control)?, self.flags::<laws::Settings>()?);
                let findings = super::laws::find(&table, &settings, session)?;
                Ok(Outcome::laws(table, findings, settings.target.as_deref(), &self.flags()?))
            }
            ("discover", input) => {
                let table = self.table(input, &session.control)?;
                let mut found = super::discover::find(&table, &self.flags()?, session)?;
                if let Cow::Owned(all) = found.memberships_in(&table)? {
                    found.memberships = all;
                }
                Ok(Outcome::discovery(table, found, &self.flags()?))
            }
            ("cluster", input) => self.cluster(input, session),
            ("explore", _) => {
                let settings = self.flags::<explore::Flags>()?.settings();
                let mut exploration = Exploration::new(&settings, &session.heuristics, session.control.clone())?;
                let stop = exploration.run(&mut |_, _| {});
                Ok(Outcome::concepts(exploration.report(stop)))
            }
            ("batch", input) => {
                let courier = if let Input::Courier(courier) = input { Some(courier) } else { None };
                let own = Session::capturing(session.flags.clone(), session.heuristics.clone(), self.interrupt.clone());
                super::run_batch(&self.flags()?, &own, courier)?;
                Ok(Outcome::batch(own.take_captured()))
            }
            (command, _) => Err(Error::Usage(format!("`{command}` cannot be run this way"))),
        })
    }

    fn table(&self, input: Input<'_>, control: &Control) -> Result<Table> {
        match input {
            Input::Path(path) => Table::read(&path, &self.flags()?, control),
            Input::Frame(source, columns) => Table::from_frame(&source, columns, &self.flags()?, false),
            _ => Err(Error::Usage(format!("`{}` needs a table", self.command))),
        }
    }

    fn cluster(&self, input: Input<'_>, session: &Session) -> Result<Outcome> {
        let (flags, control): (cluster::Flags, _) = (self.flags()?, &session.control);
        let mut blocks = Blocks::new(flags.memory);
        match input {
            Input::Shards(shard) => {
                let (settings, rules) = (flags.settings(), &session.heuristics);
                let (sample, found) = classes::find_in_shards(shard, &settings, rules, control, None, &mut |_, _| {})?;
                return Ok(Outcome::classes(&sample, found, &self.flags()?));
            }
            Input::Path(path) => blocks.read(&path, &self.flags()?, control)?,
            input => blocks = self.table(input, control)?.into(),
        }
        let (table, mut found) = cluster::find(&blocks, &flags.settings(), None, session)?;
        if found.labels.is_empty() {
            let (model, mut scored) = (&found.classifier, Scored { width: 1, ..Scored::default() });
            for block in blocks.iter().take_while(|_| control.halted() != Some(Stop::Interrupted)) {
                scored.add_classes(model, &*block?, Wanted::Labels)?;
                found.labels.extend(scored.values.drain(..).map(|class| class as u8));
            }
        }
        Ok(Outcome::classes(&table, found, &self.flags()?))
    }

    /// Adds the rows of a frame to a shard.
    pub fn add<'a>(&self, shard: &mut Blocks, input: impl FnOnce() -> Input<'a> + Send) -> Result<()> {
        self.within(|_| {
            let Input::Frame(source, columns) = input() else {
                return Err(Error::Usage("a shard needs a frame".into()));
            };
            let mut table = Table::from_frame(&source, columns, &self.flags()?, true)?;
            table.source = "the data".into();
            table.renumber(shard.rows()..shard.rows() + table.rows);
            shard.push(table)
        })
    }

    /// Adds the rows of some of the `files` of a `folder` to a shard.
    pub fn read(&self, shard: &mut Blocks, folder: &str, files: &[PathBuf]) -> Result<()> {
        self.within(|control| shard.read_parts(files, folder, &self.flags()?, control))
    }

    /// Does the job that a [`Courier`] has brought, and returns the reply.
    pub fn carry_out(&self, order: &[u8]) -> Result<Vec<u8>> {
        self.session(|session| batch::carry_out(order, session))
    }

    /// What `model` says of each row.
    pub fn score<'a>(&self, model: &Model, wanted: Wanted, input: impl FnOnce() -> Input<'a> + Send) -> Result<Scored> {
        let (mut scored, mut intake) = (Scored::default(), Intake::new(&model.general()));
        self.within(|control| {
            let reading = ReadOptions { only_expected: true, keep_empty_rows: true, ..model.reading(&self.flags()?) };
            Self::each_block(&reading, input(), control, |block| {
                intake.add(&block);
                model.score(&block, wanted, &mut scored)
            })
        })?;
        Ok(Scored { remarks: absence(&scored.absent).into_iter().chain(intake.remarks()).collect(), ..scored })
    }

    /// Writes the rows' memberships to `path`, as `abduce predict` does.
    pub fn write_memberships<'a>(
        &self,
        model: &Model,
        path: &Path,
        input: impl FnOnce() -> Input<'a> + Send,
    ) -> Result<()> {
        self.within(|control| {
            crate::store::write_with(path, |file| {
                let mut writer = cluster::Writer::new(model.classifier()?, file, path);
                Self::each_block(&model.reading(&self.flags()?), input(), control, |block| {
                    writer.write(&block).map(drop)
                })?;
                control.halted().map_or(Ok(()), |_| Err(Error::Usage("the run was stopped".into())))
            })
        })
    }

    fn each_block(
        reading: &ReadOptions,
        input: Input<'_>,
        control: &Control,
        mut each: impl FnMut(Table) -> Result<()>,
    ) -> Result<()> {
        match input {
            Input::Path(path) => Table::read_blocks(&path, reading, control, each),
            Input::Frame(source, columns) => each(Table::from_frame(&source, columns, reading, true)?),
            _ => Err(Error::Usage("a model needs a table".into())),
        }
    }
}
