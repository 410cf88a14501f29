//! The whole state of a search between two rounds, so that a run that is killed can go on to the same result.

use std::sync::OnceLock;
use std::time::{Duration, Instant};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::Problem;
use super::engine::Memory;
use super::frames::{Candidate, Origin};
use crate::Result;
use crate::agenda::{Agenda, Progress, QueueState};
use crate::frames::{Frames, Provenance};
use crate::heuristics::Rule;
use crate::store::Stored;

const INTERVAL: Duration = Duration::from_secs(1);

/// A search that is under way.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Checkpoint {
    /// Of the rows, the settings, the rules, the seed, the release, and all that follows here.
    fingerprint: String,
    origin: Origin,
    candidates: Vec<(Candidate, f64, Provenance)>,
    memory: Memory,
    queue: QueueState,
    progress: Progress,
}

impl Stored for Checkpoint {
    const FORMAT: &'static str = "abduce-classes-checkpoint";
    const VERSION: u32 = 1;
}

/// Where a run's checkpoints come from and go to.
pub struct Checkpoints<'a> {
    /// The last one of an earlier run. It is passed over unless that run had the same input.
    pub saved: Option<Checkpoint>,
    /// Called about once a second.
    pub save: &'a mut dyn FnMut(&Checkpoint) -> Result<()>,
}

impl Checkpoint {
    /// The state of a search, not yet sealed.
    pub(super) fn of(agenda: &Agenda, memory: &Memory) -> Self {
        let frames = agenda.frames();
        let candidate = |(id, one): (_, &Candidate)| (one.clone(), frames[id].worth, frames[id].provenance.clone());
        Self {
            fingerprint: String::new(),
            origin: frames.all::<Origin>().next().expect("a search begins from it").1.clone(),
            candidates: frames.all().map(candidate).collect(),
            memory: memory.clone(),
            queue: agenda.queue_state(),
            progress: agenda.progress(),
        }
    }

    /// The same with no task waiting or done, so that the rules propose theirs afresh.
    pub(super) fn without_tasks(self) -> Self {
        Self { queue: QueueState::default(), ..self }
    }

    /// A hash of its content and of its run's input, so that a damaged checkpoint suits no run.
    fn seal(&self, input: &str) -> String {
        let Self { fingerprint: _, origin, candidates, memory, queue, progress } = self;
        let all = serde_json::to_vec(&(input, origin, candidates, memory, queue, progress)).expect("its keys are text");
        format!("{:016x}", xxh3_64(&all))
    }

    pub(super) fn restore(self, agenda: Agenda) -> (Agenda, Memory) {
        let mut frames = Frames::default();
        frames.push(self.origin, 1000.0, Provenance::default());
        for (candidate, worth, provenance) in self.candidates {
            frames.push(candidate, worth, provenance);
        }
        (agenda.resume(frames, &self.queue, self.progress), self.memory)
    }
}

/// Decides when a checkpoint is due, and whether a saved one belongs to this run.
pub(super) struct Keeper<'a> {
    problem: &'a Problem<'a>,
    rules: Vec<Rule>,
    seed: u64,
    fingerprint: OnceLock<String>,
    due: Instant,
}

impl<'a> Keeper<'a> {
    pub fn new(problem: &'a Problem<'a>, rules: &[Rule], seed: u64) -> Self {
        Self { problem, rules: rules.to_vec(), seed, fingerprint: OnceLock::new(), due: Instant::now() + INTERVAL }
    }

    fn fingerprint(&self) -> &str {
        self.fingerprint.get_or_init(|| {
            let rows = self.problem.rows;
            let column = |place| xxh3_64(bytemuck::cast_slice(rows.column(place)));
            let columns: Vec<u64> = match rows.away {
                Some(away) => away.fingerprint().into_iter().collect(),
                None => (0..rows.attributes.len()).into_par_iter().map(column).collect(),
            };
            let rules: Vec<_> = self.rules.iter().map(Rule::text).collect();
            let input = (env!("CARGO_PKG_VERSION"), self.seed, self.problem.settings, rules, rows.attributes, columns);
            format!("{:016x}", xxh3_64(format!("{input:?}").as_bytes()))
        })
    }

    pub fn suits(&self, saved: &Checkpoint) -> bool {
        saved.fingerprint == saved.seal(self.fingerprint())
    }

    /// Saves a checkpoint if one is due. Saving takes at most a twentieth of the time.
    pub fn keep(&mut self, checkpoints: Option<&mut Checkpoints<'_>>, agenda: &Agenda, memory: &Memory) -> Result<()> {
        let start = Instant::now();
        let Some(checkpoints) = checkpoints.filter(|_| start >= self.due) else { return Ok(()) };
        let unsealed = Checkpoint::of(agenda, memory);
        (checkpoints.save)(&Checkpoint { fingerprint: unsealed.seal(self.fingerprint()), ..unsealed })?;
        self.due = Instant::now() + INTERVAL.max(20 * start.elapsed());
        Ok(())
    }
}
