//! `abduce cluster`.

mod memberships;
mod predict;
mod show;

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::time::Instant;

use serde::Serialize;

pub use memberships::{Sheet, Writer};
pub use predict::predict;
pub use show::report;

use super::Session;
use super::model::{Content, MODEL, Model};
use crate::Result;
use crate::classes::{self, Checkpoint, Checkpoints, Classification, Covariance, Family, Report, Settings};
use crate::store::{self, Saved, Stored};
use crate::table::{Blocks, ReadOptions, Table};
use crate::text::suggestion;

/// The name of the rows' memberships under `--out`.
pub const MEMBERSHIPS: &str = "memberships.csv";

#[derive(clap::Args)]
pub struct Arguments {
    /// The table, a folder of Parquet files, or - for standard input
    table: PathBuf,
    #[command(flatten)]
    flags: Flags,
    /// Also show the steps that led to the model
    #[arg(long)]
    explain: bool,
    #[command(flatten)]
    reading: ReadOptions,
}

/// The flags that concern the fit.
#[derive(clap::Args)]
pub struct Flags {
    /// The number of classes [default: chosen by the evidence]
    #[arg(long, value_name = "K")]
    classes: Option<usize>,
    /// The covariances of the reals
    #[arg(long, value_enum, default_value_t)]
    covariance: Covariance,
    /// A column's law: normal, log-normal, count, ordered, category or irrelevant
    #[arg(long, value_name = "COLUMN=LAW", value_delimiter = ',', value_parser = family)]
    family: Vec<(String, Family)>,
    /// What a column's values were rounded to
    #[arg(long, value_name = "COLUMN=STEP", value_delimiter = ',', value_parser = step)]
    step: Vec<(String, f64)>,
    /// Degrees of freedom of the reals' tails, or inf for normal ones [default: chosen by the evidence]
    #[arg(long, value_name = "N")]
    tails: Option<f64>,
    /// Keep the reals independent within a class, and choose all else by the evidence
    #[arg(long)]
    independent: bool,
    /// Columns that are correlated within a class, as no others then are; repeat it for more blocks
    #[arg(long, value_name = "A,B,…")]
    block: Vec<String>,
    /// Give every row to a class, with no background for outliers
    #[arg(long)]
    no_outliers: bool,
    /// Report each component as a class, even where several patch one shape
    #[arg(long)]
    no_joining: bool,
    /// With --classes, make this many independent starts in place of the search
    #[arg(long, value_name = "N")]
    restarts: Option<usize>,
    /// The most iterations of plain EM in one fit
    #[arg(long, value_name = "N")]
    iterations: Option<u64>,
    /// End a fit when the log likelihood per row changes by less than this
    #[arg(long, value_name = "T")]
    tolerance: Option<f64>,
    /// The memory to keep within, such as 4G; a larger table is streamed from disk [default: all that is free]
    #[arg(long, value_name = "SIZE", value_parser = bytes)]
    pub memory: Option<usize>,
}

impl Flags {
    pub fn settings(&self) -> Settings {
        Settings {
            classes: self.classes,
            covariance: self.covariance,
            restarts: self.restarts,
            iterations: self.iterations,
            tolerance: self.tolerance,
            families: self.family.clone(),
            steps: self.step.clone(),
            tails: self.tails,
            independent: self.independent,
            blocks: self.block.iter().map(|block| block.split(',').map(str::to_owned).collect()).collect(),
            no_outliers: self.no_outliers,
            no_joining: self.no_joining,
            ..Settings::default()
        }
    }
}

fn bytes(text: &str) -> std::result::Result<usize, &'static str> {
    let size = parse_size::Config::new().with_binary().parse_size(text).ok().and_then(|size| size.try_into().ok());
    size.filter(|size| *size >= 1 << 20).ok_or("give a size of at least 1M, such as 500M or 4G")
}

fn family(text: &str) -> std::result::Result<(String, Family), String> {
    let count = Family::Count { dispersion: 0.0 };
    let families = [Family::Normal, Family::LogNormal, count, Family::Ordered, Family::Category, Family::Irrelevant];
    let names = families.map(|family| family.to_string());
    let (column, name) = text.rsplit_once('=').ok_or("write it as COLUMN=LAW")?;
    match names.iter().position(|known| known == name) {
        Some(place) => Ok((column.to_owned(), families[place])),
        None => Err(format!("unknown law `{name}`; {}", suggestion(name, names.iter().map(String::as_str)))),
    }
}

fn step(text: &str) -> std::result::Result<(String, f64), &'static str> {
    let parts = text.rsplit_once('=').and_then(|(column, step)| Some((column.to_owned(), step.parse().ok()?)));
    parts.ok_or("write it as COLUMN=STEP, such as mass=0.5")
}

#[derive(Serialize)]
struct Output<'a> {
    #[serde(flatten)]
    report: &'a Report,
    seconds: Seconds,
}

#[derive(Serialize)]
struct Seconds {
    read: f64,
    fit: f64,
    total: f64,
}

/// Runs the search with a progress bar. The table that it returns may be a sample that stands for the whole.
pub fn find<'a>(
    blocks: &'a Blocks,
    settings: &Settings,
    checkpoints: Option<Checkpoints<'_>>,
    session: &Session,
) -> Result<(Cow<'a, Table>, Classification)> {
    let (rules, control, listener) = (&session.heuristics, &session.control, &mut session.progress("mixture"));
    let Some(table) = blocks.whole() else {
        let (sample, found) = classes::find_in_shards(blocks, settings, rules, control, checkpoints, listener)?;
        return Ok((Cow::Owned(sample), found));
    };
    Ok((Cow::Borrowed(table), classes::find(table, settings, rules, control, checkpoints, listener)?))
}

pub fn run(arguments: &Arguments, session: &Session) -> Result<()> {
    let (start, mut blocks) = (Instant::now(), Blocks::new(arguments.flags.memory));
    blocks.read(&arguments.table, &arguments.reading, &session.control)?;
    let read = start.elapsed().as_secs_f64();

    let out = session.flags.out.as_deref();
    let path = session.checkpoint();
    let mut save = |checkpoint: &Checkpoint| path.iter().try_for_each(|path| checkpoint.save(path));
    // A checkpoint that cannot be used costs only time, so the run begins again without complaint.
    let saved = path.as_deref().and_then(|path| Saved::open(path).ok()?.parse().ok());
    let checkpoints = out.map(|_| Checkpoints { saved, save: &mut save });
    let (table, found) = find(&blocks, &arguments.flags.settings(), checkpoints, session)?;

    let write = |out: &Path| {
        Model::new(Content::Classes(found.classifier.clone()), &table, &arguments.reading).save(&out.join(MODEL))?;
        let path = out.join(MEMBERSHIPS);
        store::write_with(&path, |file| {
            let mut writer = Writer::new(&found.classifier, file, &path);
            blocks.iter().try_for_each(|block| writer.write(&*block?).map(drop))
        })?;
        if found.report.stop == crate::agenda::Stop::Finished {
            session.checkpoint().map(std::fs::remove_file);
        }
        Ok(())
    };
    let written = out.map_or(Ok(()), write);
    let seconds = Seconds { read, fit: found.fit_seconds, total: start.elapsed().as_secs_f64() };
    let text = || show::report(&table, &found.report, arguments.explain);
    let shown = session.finish(&Output { report: &found.report, seconds }, text);
    written.and(out.map_or(Ok(()), |out| crate::report::classes(&table, &found).save(out))).and(shown)
}
