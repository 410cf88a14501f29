//! The search over the number of components, the covariances and the columns' families, as tasks on the agenda.
//!
//! It runs in stages. The first searches widely on a sample; each later one carries the finalists to a larger sample,
//! and the last is on every row. Evidence is compared only within a stage. The `ladder` reads a choice off it, an
//! `inquiry` tries that choice on the rows, and the `verdict` names the classes.

mod checkpoint;
mod engine;
mod frames;
mod inquiry;
mod ladder;
mod moves;
mod stages;
mod verdict;

use serde::{Deserialize, Serialize};

pub use checkpoint::{Checkpoint, Checkpoints};
use engine::{Memory, Search, candidate};
pub use frames::VOCABULARY;
use frames::{Candidate, Origin};
pub use inquiry::GRACE;
use stages::Stages;
pub use stages::{BYTES_A_CELL, LARGEST_SAMPLE};
pub use verdict::Grounds;

use super::data::Rows;
use super::em::Fit;
use super::model::Family;
use super::{Settings, join};
use crate::Result;
use crate::agenda::{Agenda, Budget, Control, Listener, Stop};
use crate::frames::{FrameId, Frames, Step};
use crate::heuristics::Rule;

/// What is to be classified, and how.
pub struct Problem<'a> {
    /// Every row.
    pub rows: &'a Rows<'a>,
    /// The family that the user chose for each attribute, if any.
    pub chosen: &'a [Option<Family>],
    /// The user's other choices.
    pub settings: &'a Settings,
}

/// The best evidence that was found for one number of components.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tried {
    /// The number of components.
    pub components: usize,
    /// The size of the largest sample on which it was tried.
    pub rows: usize,
    /// Its log evidence there.
    pub log_evidence: f64,
    /// How far that is below the best on the same sample.
    pub behind: f64,
    /// Its covariances.
    pub covariance: String,
}

/// The end of a search.
pub struct Outcome {
    /// The fit to report.
    pub fit: Fit,
    /// The components of each of its classes.
    pub classes: Vec<Vec<usize>>,
    /// What decided their number.
    pub grounds: Grounds,
    /// Each number of components that was tried.
    pub tried: Vec<Tried>,
    /// How the best fit was reached.
    pub derivation: Vec<Step>,
    /// The number of tasks.
    pub tasks: u64,
    /// Why it ended.
    pub stop: Stop,
    /// Whether it went on from a checkpoint.
    pub resumed: bool,
}

/// Searches until no rule has anything promising to propose. Fails only if a checkpoint cannot be saved.
pub fn run(
    problem: &Problem<'_>,
    rules: Vec<Rule>,
    control: &Control,
    mut checkpoints: Option<Checkpoints<'_>>,
    listener: &mut Listener<'_>,
) -> Result<Outcome> {
    let stages = Stages::new(problem);
    let tireless = control.deadline.is_some() && problem.settings.effort.is_none() && stages.last() == 1;
    let memory = Memory { stage: 1, ..Memory::default() };
    let mut search = Search { problem, stages: &stages, memory, tireless, cut_short: None };
    let mut keeper = checkpoint::Keeper::new(problem, &rules, control.seed);
    let budget = Budget { work: problem.settings.effort.map(|seconds| (seconds * 1e6) as u64), tasks: None };
    let mut agenda = Agenda::new(rules.clone(), control.clone(), budget);
    let saved =
        checkpoints.as_mut().and_then(|checkpoints| checkpoints.saved.take()).filter(|saved| keeper.suits(saved));
    let resumed = saved.is_some();
    match saved {
        Some(saved) => (agenda, search.memory) = saved.restore(agenda),
        None => drop(agenda.board().add(origin(problem, stages.rows(1).len), 1000.0, &[])),
    }
    let stop = loop {
        let ending = agenda.round(&mut search, listener);
        problem.rows.check()?;
        match ending {
            None if control.halted().is_none() => keeper.keep(checkpoints.as_mut(), &agenda, &search.memory)?,
            None => {}
            Some(Stop::Finished) if search.inquire(&mut agenda) => {}
            Some(Stop::Finished) if search.memory.stage < stages.last() => promote(&mut search, &mut agenda),
            Some(stop) => break stop,
        }
    };
    if stop != Stop::Finished {
        agenda = search.close(stop, &agenda, &rules, control, listener);
    }
    let frames = agenda.frames();
    let is_as_asked = |classes: usize| problem.settings.classes.is_none_or(|asked| asked == classes);
    let verdict = search.verdict(frames).filter(|verdict| is_as_asked(verdict.classes.len()));
    let chosen = verdict.as_ref().map(|verdict| verdict.id);
    let fit = chosen.and_then(|id| candidate(frames, id).fit.clone()).unwrap_or_else(|| moves::fallback(problem));
    Ok(Outcome {
        grounds: verdict.as_ref().map_or(Grounds::Asked, |verdict| verdict.grounds),
        classes: verdict.map_or_else(|| join::apart(&fit.mixture), |verdict| verdict.classes),
        fit,
        tried: tried(frames),
        derivation: chosen.map(|id| derivation(frames, id)).unwrap_or_default(),
        tasks: agenda.progress().tasks,
        stop,
        resumed,
    })
}

fn origin(problem: &Problem<'_>, rows: usize) -> Origin {
    let count = |family: Family| {
        let attributes = problem.rows.attributes.iter().zip(problem.chosen);
        attributes
            .filter(|(attribute, chosen)| chosen.map_or(attribute.allows(family), |chosen| chosen == family))
            .count()
    };
    let (searching, fixed) = (problem.settings.starts().is_none(), problem.settings.covariance.is_fixed());
    Origin { rows, reals: count(Family::Normal), positive: count(Family::LogNormal), searching, fixed }
}

/// Ends a stage. The verdict goes on. While more rows may change it, so do the leader and the best correlated mixture.
fn promote(search: &mut Search<'_>, agenda: &mut Agenda) {
    let (frames, memory) = (agenda.frames(), &search.memory);
    let verdict = search.verdict(frames);
    let (chosen, classes) = verdict.map(|verdict| (verdict.id, verdict.classes.len())).unzip();
    let components = |id: Option<FrameId>| id.map_or(0, |id| candidate(frames, id).components);
    let is_last = memory.stage + 1 == search.stages.last() && search.problem.rows.len > LARGEST_SAMPLE;
    let is_hopeless = is_last || memory.doubted.is_some() || components(memory.leader) >= 2 * classes.unwrap_or(0);
    let settled_patchwork = memory.patchwork && is_hopeless;
    let others = [memory.leader, search.best(frames, |one| one.correlated)].into_iter().flatten();
    let finalists: Vec<FrameId> = chosen.into_iter().chain(others.filter(|_| !is_last && !settled_patchwork)).collect();
    let lead = |(id, one_class): (FrameId, f64)| {
        let one = candidate(frames, id);
        (id, (one.evidence / one.rows as f64 - one_class).max(0.0))
    };
    search.memory = Memory {
        stage: memory.stage + 1,
        leader: chosen,
        favourite: chosen,
        patchwork: memory.patchwork,
        doubted: memory.patchwork.then(|| components(chosen)),
        settled_patchwork,
        one_class: memory.one_class,
        carried: chosen.zip(memory.one_class).map(lead),
        ..Memory::default()
    };
    for id in finalists {
        agenda.board().update(id, |one: &mut Candidate| one.finalist = true);
    }
}

/// The steps that led to a candidate. Where one rule acted many times in a row with the same reason, the last stands for all.
fn derivation(frames: &Frames, id: FrameId) -> Vec<Step> {
    let steps = frames.derivation(id);
    steps
        .chunk_by(|a, b| a.heuristic == b.heuristic && a.reason == b.reason)
        .filter_map(<[Step]>::last)
        .cloned()
        .collect()
}

fn tried(frames: &Frames) -> Vec<Tried> {
    let mut all: Vec<&Candidate> =
        frames.all().map(|(_, one)| one).filter(|one: &&Candidate| one.fit.is_some()).collect();
    all.sort_by(|a, b| {
        a.components.cmp(&b.components).then(b.rows.cmp(&a.rows)).then(b.evidence.total_cmp(&a.evidence))
    });
    let best = |rows: usize| all.iter().filter(|one| one.rows == rows).map(|one| one.evidence).fold(f64::MIN, f64::max);
    let entry = |same: &[&Candidate]| Tried {
        components: same[0].components,
        rows: same[0].rows,
        log_evidence: same[0].evidence,
        behind: best(same[0].rows) - same[0].evidence,
        covariance: same[0].covariance.clone(),
    };
    all.chunk_by(|a, b| a.components == b.components).map(entry).collect()
}
