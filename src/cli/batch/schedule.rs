//! Jobs as frames on an agenda. Each thread of the pool takes the best task whenever it is free, so no job waits for a
//! round to end. When no task is left, the free threads help inside the jobs that are still running.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use super::job::{Job, Outcome, Status};
use super::order::{self, Courier};
use super::receipt;
use crate::Result;
use crate::agenda::{Agenda, Board, Budget, Context, Done, Engine, Task};
use crate::cli::Session;
use crate::frames::{Body, FrameId, Slot};
use crate::heuristics::{Action, Heuristics, Kind, Vocabulary};

static VOCABULARY: Vocabulary = Vocabulary {
    engine: "batch",
    kinds: &[Kind {
        name: "job",
        measures: &["ready", "finished-before", "changed", "megabytes", "dependants"],
        texts: &["name"],
    }],
    actions: &[
        Action { name: "compare", on: &["job"], settings: &[] },
        Action { name: "run", on: &["job"], settings: &[] },
    ],
};

/// No job starts while those that are running have this much input between them: they fill the cores already.
const MOST_BYTES_IN_FLIGHT: u64 = 512 << 20;
const GLANCE: Duration = Duration::from_millis(5);

/// A job's frame. Its number is the job's place in the file.
struct JobFrame {
    name: String,
    bytes: u64,
    /// How many of the jobs that it needs have not yet ended.
    awaited: usize,
    dependants: Vec<usize>,
    finished_before: bool,
    changed: bool,
}

impl Body for JobFrame {
    fn kind(&self) -> &'static str {
        "job"
    }

    fn slot(&self, name: &str) -> Option<Slot> {
        Some(match name {
            "name" => self.name.clone().into(),
            "ready" => (self.awaited == 0).into(),
            "finished-before" => self.finished_before.into(),
            "changed" => self.changed.into(),
            "megabytes" => (self.bytes as f64 / 1e6).into(),
            "dependants" => self.dependants.len().into(),
            _ => return None,
        })
    }

    fn title(&self) -> String {
        self.name.clone()
    }
}

/// The engine. A task hands its job to the thread that asked for work.
struct Dispatcher {
    handed: Option<(usize, &'static str)>,
    /// Whether each job is in some thread's hands, or has ended.
    is_taken: Vec<bool>,
}

impl Engine for Dispatcher {
    type Finding = ();

    fn perform(&self, _: &Task, _: Context<'_>) -> Done<()> {
        Done { finding: (), work: 1 }
    }

    fn absorb(&mut self, task: &Task, (): (), _: &mut Board<'_>) {
        self.is_taken[task.frame.0 as usize] = true;
        self.handed = Some((task.frame.0 as usize, task.rule.action()));
    }

    fn wanted(&self, task: &Task, _: &crate::frames::Frames) -> bool {
        !self.is_taken[task.frame.0 as usize]
    }

    fn round_size(&self) -> usize {
        1
    }
}

struct Desk {
    agenda: Agenda,
    dispatcher: Dispatcher,
    outcomes: Vec<Outcome>,
    sizes: Vec<u64>,
    running: usize,
    bytes_in_flight: u64,
    /// How many jobs still wait for another.
    blocked: usize,
}

enum Turn {
    Take(usize, &'static str),
    /// There will be more to do once a running job ends.
    Wait,
    Leave,
}

impl Desk {
    fn turn(&mut self) -> Turn {
        let is_full = self.bytes_in_flight >= MOST_BYTES_IN_FLIGHT;
        if !is_full {
            self.agenda.round(&mut self.dispatcher, &mut |_, _| {});
        }
        match self.dispatcher.handed.take() {
            Some((place, action)) => {
                (self.running, self.bytes_in_flight) = (self.running + 1, self.bytes_in_flight + self.sizes[place]);
                Turn::Take(place, action)
            }
            None if self.running > 0 && (self.blocked > 0 || self.agenda.progress().waiting > 0) => Turn::Wait,
            None => Turn::Leave,
        }
    }

    /// Takes back a job, with its outcome if it has ended, and otherwise as one that has changed.
    fn hand_in(&mut self, place: usize, outcome: Option<Outcome>) {
        (self.running, self.bytes_in_flight) = (self.running - 1, self.bytes_in_flight - self.sizes[place]);
        let (mut board, id) = (self.agenda.board(), |place: usize| FrameId(place as u32));
        let Some(outcome) = outcome else {
            self.dispatcher.is_taken[place] = false;
            board.update(id(place), |frame: &mut JobFrame| frame.changed = true);
            return;
        };
        self.outcomes[place] = outcome;
        for dependant in board.update(id(place), |frame: &mut JobFrame| frame.dependants.clone()).unwrap_or_default() {
            board.update(id(dependant), |frame: &mut JobFrame| {
                frame.awaited -= 1;
                self.blocked -= usize::from(frame.awaited == 0);
            });
        }
    }
}

fn desk(jobs: &[Job], session: &Session, force: bool) -> Result<Desk> {
    // A folder of rules for the engines alone leaves the order of jobs as it is.
    let has_own = session.heuristics.files(VOCABULARY.engine).next().is_some();
    let rules =
        if has_own { session.heuristics.rules(&[&VOCABULARY]) } else { Heuristics::default().rules(&[&VOCABULARY]) };
    let mut agenda = Agenda::new(rules?, session.control.clone(), Budget::default());
    let frame = |job: &Job| JobFrame {
        name: job.name.clone(),
        bytes: receipt::input_files(job).iter().filter_map(|path| path.metadata().ok()).map(|about| about.len()).sum(),
        awaited: job.needs.len(),
        dependants: Vec::new(),
        finished_before: !force && job.flags.out.as_ref().is_some_and(|folder| folder.join(receipt::FILE).exists()),
        changed: false,
    };
    let mut frames: Vec<JobFrame> = jobs.iter().map(frame).collect();
    for (place, job) in jobs.iter().enumerate() {
        job.needs.iter().for_each(|&need| frames[need].dependants.push(place));
    }
    let sizes = frames.iter().map(|frame| frame.bytes).collect();
    for frame in frames {
        let worth = 500.0 + 10.0 * f64::from((frame.bytes >> 16).max(1).ilog2());
        agenda.board().add(frame, worth, &[]);
    }
    Ok(Desk {
        agenda,
        dispatcher: Dispatcher { handed: None, is_taken: vec![false; jobs.len()] },
        outcomes: vec![Outcome::default(); jobs.len()],
        sizes,
        running: 0,
        bytes_in_flight: 0,
        blocked: jobs.iter().filter(|job| !job.needs.is_empty()).count(),
    })
}

/// Runs the jobs, tells `ended` of each as it ends, and returns their outcomes in the file's order.
pub fn run(
    jobs: &[Job],
    session: &Session,
    force: bool,
    courier: Option<&Courier<'_>>,
    ended: &(dyn Fn(&Job, &Outcome) + Sync),
) -> Result<Vec<Outcome>> {
    let mut desk = desk(jobs, session, force)?;
    // Jobs that run elsewhere take no memory here, and the many threads that wait for them must not be busy.
    let pause = if courier.is_some() { GLANCE } else { Duration::from_micros(100) };
    courier.iter().for_each(|_| desk.sizes.fill(0));
    let desk = Mutex::new(desk);
    let at_desk = || desk.lock().unwrap_or_else(PoisonError::into_inner);
    // A deadline would replace a job's budget of work and so change its result. The batch's reaches it as an interrupt.
    let halt = Arc::new(AtomicBool::new(false));
    let perform = |job: &Job, action| {
        let is_lost = |&&need: &&usize| !matches!(at_desk().outcomes[need].status, Status::Done | Status::Skipped);
        match job.needs.iter().find(is_lost) {
            Some(&need) => Some(Outcome::failed(format!("it needs the job `{}`, which failed", jobs[need].name))),
            None => match courier {
                Some(courier) => order::send(job, action, session, courier),
                None => job.perform(action, &halt),
            },
        }
    };
    let work = || {
        loop {
            let turn = at_desk().turn();
            match turn {
                Turn::Take(place, action) => {
                    let outcome = perform(&jobs[place], action);
                    outcome.iter().for_each(|outcome| ended(&jobs[place], outcome));
                    at_desk().hand_in(place, outcome);
                }
                Turn::Wait if rayon::yield_now() == Some(rayon::Yield::Executed) => {}
                Turn::Wait => thread::sleep(pause),
                Turn::Leave => return,
            }
        }
    };
    thread::scope(|scope| {
        let (_until_the_end, is_over) = mpsc::channel::<()>();
        let halt = &halt;
        scope.spawn(move || {
            while is_over.recv_timeout(GLANCE) == Err(RecvTimeoutError::Timeout) {
                halt.store(session.control.halted().is_some(), Ordering::Relaxed);
            }
        });
        // Each thread starts its own jobs. Were jobs stolen, one could be buried under another and miss its time limit.
        rayon::broadcast(|_| work());
    });
    Ok(std::mem::take(&mut at_desk().outcomes))
}
