//! `abduce batch`: many jobs from one YAML file, on one agenda and one pool of threads.
//!
//! `plan` checks the file and turns each job into a command line, `schedule` hands the jobs to the threads, and
//! `receipt` records what a finished job read and wrote, so that the next run can skip it. An `order` takes a job
//! to another machine.

mod job;
mod order;
mod plan;
mod receipt;
mod schedule;

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde::Serialize;

use super::Session;
use super::layout::aligned;
use crate::agenda::Stop;
use crate::table::csv_cell;
use crate::text::{counted, printable};
use crate::{Error, Result, store};
use job::{Job, Outcome, Status};
pub use order::{Courier, carry_out};

pub const SUMMARY_FILE: &str = "summary.csv";
const SUMMARY_HEADER: &str = "job,run,status,seconds,found,error\n";
/// Past so many jobs, the screen lists only those that did not finish.
const MOST_SHOWN: usize = 50;

#[derive(clap::Args)]
pub struct Arguments {
    /// The YAML file of jobs
    jobs: PathBuf,
    /// Check the file and list its jobs, but run none
    #[arg(long)]
    pub check: bool,
    /// Run every job, even those that are unchanged
    #[arg(long)]
    force: bool,
}

#[derive(Serialize)]
struct Report<'a> {
    done: usize,
    skipped: usize,
    failed: usize,
    /// The jobs that were stopped or never started.
    unfinished: usize,
    cut_short: Option<Stop>,
    jobs: Vec<Entry<'a>>,
}

#[derive(Serialize)]
struct Entry<'a> {
    name: &'a str,
    run: &'a str,
    #[serde(flatten)]
    outcome: Outcome,
}

/// Runs the batch, here or through a `courier`, and says whether no job failed.
pub fn run(arguments: &Arguments, session: &Session, courier: Option<&Courier<'_>>) -> Result<bool> {
    if arguments.check {
        // Nothing is written, so any folder will do for the jobs that read each other's files.
        let mut session = session.clone();
        session.flags.out.get_or_insert_with(|| "OUT".into());
        let jobs = plan::read(&arguments.jobs, &session)?;
        let report = Report::of(&jobs, vec![Outcome::default(); jobs.len()], None);
        let lines = jobs.iter().map(|job| vec![job.name.clone(), job.settings.join(" ")]);
        return session.show(&report, || aligned(lines)).map(|()| true);
    }
    let jobs = plan::read(&arguments.jobs, session)?;
    let summary_path = session.flags.out.as_ref().map(|out| out.join(SUMMARY_FILE));
    summary_path.iter().try_for_each(|path| claim(path))?;

    let bar = progress_bar(jobs.len(), session.flags.quiet);
    let outcomes = schedule::run(&jobs, session, arguments.force, courier, &|job, outcome| {
        bar.inc(1);
        bar.set_message(printable(&format!("{}: {}", job.name, outcome.status.word())));
    })?;
    drop(bar);

    let report = Report::of(&jobs, outcomes, session.control.halted());
    let saved = summary_path.iter().try_for_each(|path| store::write(path, |out| report.write_csv(out)));
    let indexed = session.flags.out.iter().try_for_each(|out| report.write_index(&arguments.jobs, out));
    match saved.and(indexed).and(session.finish(&report, || report.text(summary_path.as_deref()))) {
        Err(error) if !super::is_closed_pipe(&error) => Err(error),
        _ => Ok(report.failed == 0),
    }
}

/// Makes sure, before any job runs, that the summary can be written, and will replace no file of the user's own.
fn claim(path: &Path) -> Result<()> {
    let mut start = Vec::new();
    match File::open(path).and_then(|file| file.take(SUMMARY_HEADER.len() as u64).read_to_end(&mut start)) {
        Ok(_) if start == SUMMARY_HEADER.as_bytes() => Ok(()),
        Ok(_) => Err(Error::input(
            path.display(),
            "would be replaced by the batch's summary; move it, or choose another --out",
        )),
        Err(_) => store::write(path, |out| out.write_all(SUMMARY_HEADER.as_bytes())),
    }
}

fn progress_bar(jobs: usize, quiet: bool) -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:24} {pos}/{len} jobs  {elapsed}  {wide_msg}")
        .expect("the template is valid");
    let bar = if quiet { ProgressBar::hidden() } else { ProgressBar::new(jobs as u64) };
    let bar = bar.with_style(style).with_finish(ProgressFinish::AndClear);
    if !bar.is_hidden() {
        bar.enable_steady_tick(Duration::from_millis(250));
    }
    bar
}

impl<'a> Report<'a> {
    fn of(jobs: &'a [Job], outcomes: Vec<Outcome>, halt: Option<Stop>) -> Self {
        let count = |status| outcomes.iter().filter(|outcome| outcome.status == status).count();
        let (done, skipped, failed) = (count(Status::Done), count(Status::Skipped), count(Status::Failed));
        let unfinished = jobs.len() - done - skipped - failed;
        let entry = |(job, outcome): (&'a Job, Outcome)| Entry { name: &job.name, run: &job.settings[0], outcome };
        let jobs = jobs.iter().zip(outcomes).map(entry).collect();
        Self { done, skipped, failed, unfinished, cut_short: halt.filter(|_| unfinished > 0), jobs }
    }

    fn write_csv(&self, out: &mut dyn io::Write) -> io::Result<()> {
        out.write_all(SUMMARY_HEADER.as_bytes())?;
        self.jobs.iter().try_for_each(|Entry { name, run, outcome }| {
            let (status, seconds) = (outcome.status.word(), outcome.seconds);
            let (found, error) = (csv_cell(&outcome.found), csv_cell(outcome.error.as_deref().unwrap_or("")));
            writeln!(out, "{},{run},{status},{seconds:.3},{found},{error}", csv_cell(name))
        })
    }

    fn write_index(&self, source: &Path, out: &Path) -> Result<()> {
        let jobs = self.jobs.iter().map(|Entry { name, run, outcome }| crate::report::Job {
            name,
            run,
            status: outcome.status.word(),
            outcome: outcome.error.as_ref().unwrap_or(&outcome.found),
            has_report: !outcome.found.is_empty() && out.join(name).join(crate::report::FILE).is_file(),
        });
        crate::report::batch(&source.to_string_lossy(), &jobs.collect::<Vec<_>>()).save(out)
    }

    fn text(&self, summary_path: Option<&Path>) -> String {
        let told = self.jobs.iter().filter(|entry| !entry.outcome.text.is_empty());
        let mut text: String = told.map(|entry| format!("== {}\n{}\n", entry.name, entry.outcome.text)).collect();
        let is_shown = |entry: &&Entry<'_>| self.jobs.len() <= MOST_SHOWN || entry.outcome.status == Status::Failed;
        let line = |Entry { name, run, outcome }: &Entry<'_>| {
            let (seconds, said) =
                (format!("{:7.3}", outcome.seconds), outcome.error.as_ref().unwrap_or(&outcome.found));
            [name, run, outcome.status.word(), &seconds, said].map(str::to_owned).into()
        };
        let lines: Vec<Vec<String>> = self.jobs.iter().filter(is_shown).map(line).collect();
        if !lines.is_empty() {
            let titles = ["job", "run", "status", "seconds", "found"].map(str::to_owned).into();
            text += &(aligned(std::iter::once(titles).chain(lines)) + "\n");
        }
        let counts = [
            (self.done, "done"),
            (self.skipped, "skipped as unchanged"),
            (self.failed, "failed"),
            (self.unfinished, "unfinished"),
        ];
        let counts: Vec<String> =
            counts.iter().filter(|(count, _)| *count > 0).map(|(count, what)| format!("{count} {what}")).collect();
        text += &format!("{}: {}.", counted(self.jobs.len(), "job"), counts.join(", "));
        text + &match summary_path {
            Some(path) if self.cut_short.is_some() => {
                format!(" See {}, and run the batch again to go on.", path.display())
            }
            Some(path) => format!(" See {}.", path.display()),
            None => " Pass --out DIR to keep the results.".to_owned(),
        }
    }
}
