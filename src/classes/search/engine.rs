//! The search as the agenda sees it: it performs the moves, and keeps the best mixture of each kind.

use std::sync::atomic::AtomicU64;

use serde::{Deserialize, Serialize};

use super::Problem;
use super::frames::{Candidate, Standing, Trial};
use super::ladder::{self, Rung};
use super::moves::Move;
use super::stages::Stages;
use crate::agenda::{Board, Context, Done, Engine, Stop, Task};
use crate::classes::em::{Fit, Fitter};
use crate::frames::{FrameId, Frames};

/// A mixture replaces another of its kind only if it has this much more evidence, and this much more per row.
const LEAST_GAIN: (f64, f64) = (0.7, 5e-5);
/// A gain renews the search's patience if it is this share of all the evidence for classes.
const NOTABLE: f64 = 0.04;
/// The work, and the average tasks, that the first stage may do after its last gain. Later ones have a quarter of the work.
const PATIENCE: (u64, u64) = (250_000, 30);

/// What a search must remember beside its frames.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Memory {
    /// The sample that is being searched, from 1.
    pub stage: usize,
    /// The work of this stage, and what it was when the best evidence last rose by much.
    pub work: u64,
    pub work_at_gain: u64,
    /// The tasks of this stage.
    pub tasks: u64,
    /// The best candidate of each kind at this stage.
    pub champions: Vec<FrameId>,
    /// The best of all, at the latest stage that has any.
    pub leader: Option<FrameId>,
    /// The one to report: the leader, or if the evidence has no sharp peak, one with fewer components.
    pub favourite: Option<FrameId>,
    /// Whether the evidence has no clean peak.
    pub patchwork: bool,
    /// If it had none at the last stage: the components that were then chosen.
    pub doubted: Option<usize>,
    /// Whether earlier stages have left no hope that more rows will give it one.
    pub settled_patchwork: bool,
    /// The log evidence per row for one component.
    pub one_class: Option<f64>,
    /// The last stage's choice, and its lead per row over one component. Unlike the evidence itself, that lead is much
    /// the same on any sample.
    pub carried: Option<(FrameId, f64)>,
    /// Two classes that differ in size, where the evidence chose one. They are no champion.
    #[serde(default)]
    pub by_size: Option<FrameId>,
}

pub struct Search<'a> {
    pub problem: &'a Problem<'a>,
    pub stages: &'a Stages<'a>,
    pub memory: Memory,
    /// Whether to go on for as long as there are tasks.
    pub tireless: bool,
    /// What cut the search short, if it now only tries its choice.
    pub cut_short: Option<Stop>,
}

pub enum Finding {
    /// Mixtures, and the work that they took.
    Fits(Vec<Fit>, u64),
    /// Whether valleys part the classes.
    Parted(bool),
    /// The sets of components that slice a continuum.
    Continua(Vec<Vec<usize>>),
}

pub fn candidate(frames: &Frames, id: FrameId) -> &Candidate {
    frames[id].get().expect("champions and leaders are candidates")
}

impl Search<'_> {
    /// The champion with this many components that is, or is not, correlated.
    fn champion(&self, frames: &Frames, components: usize, correlated: bool) -> Option<FrameId> {
        let is_kind = |one: &Candidate| one.components == components && one.correlated == correlated;
        self.memory.champions.iter().copied().find(|&id| is_kind(candidate(frames, id)))
    }

    /// The best of the champions that `admit` lets in. If the user fixed the classes, the nearest to that comes first.
    pub fn best(&self, frames: &Frames, admit: impl Fn(&Candidate) -> bool) -> Option<FrameId> {
        let miss =
            |one: &Candidate| self.problem.settings.classes.map_or(0, |classes| classes.abs_diff(one.components));
        let champions = self.memory.champions.iter().map(|&id| (id, candidate(frames, id)));
        let admitted = champions.filter(|(_, one)| admit(one));
        admitted
            .max_by(|(_, a), (_, b)| miss(b).cmp(&miss(a)).then(a.evidence.total_cmp(&b.evidence)))
            .map(|best| best.0)
    }

    /// Whether the user left it open which components make the classes.
    pub fn is_free(&self) -> bool {
        self.problem.settings.classes.is_none() && !self.problem.settings.no_joining
    }

    /// Whether this stage has gone on for too long without a notable gain.
    fn is_tired(&self) -> bool {
        let Memory { stage, work, work_at_gain, tasks, .. } = self.memory;
        let patience = if stage == 1 { PATIENCE.0.max(PATIENCE.1 * work / tasks.max(1)) } else { PATIENCE.0 / 4 };
        !self.tireless && work > work_at_gain + patience.max(work_at_gain / 2)
    }

    fn retire(&mut self, id: FrameId, board: &mut Board<'_>) {
        self.memory.champions.retain(|champion| *champion != id);
        board.update(id, |old: &mut Candidate| old.fit = None);
    }

    fn frame(&self, fit: Fit) -> Candidate {
        let form = &fit.mixture.form;
        Candidate {
            components: fit.mixture.components.len(),
            reals: form.reals().count(),
            correlated: form.structure.correlated,
            covariance: form.covariance(),
            evidence: fit.evidence,
            stage: self.memory.stage,
            rows: self.stages.rows(self.memory.stage).len,
            searching: self.problem.settings.starts().is_none(),
            fixed: self.problem.settings.covariance.is_fixed(),
            standing: Standing { beyond: f64::MAX, behind: f64::MAX, ..Standing::default() },
            finalist: false,
            trial: Trial::default(),
            fit: Some(fit),
        }
    }

    /// Keeps `fit` if it is the best of its kind.
    fn admit(&mut self, fit: Fit, continues: bool, board: &mut Board<'_>) {
        let (form, rows) = (&fit.mixture.form, self.stages.rows(self.memory.stage).len);
        let (components, correlated) = (fit.mixture.components.len(), form.structure.correlated);
        let searching = self.problem.settings.starts().is_none();
        let margin = LEAST_GAIN.0.max(LEAST_GAIN.1 * rows as f64);
        if let Some(rival) = self.champion(board.frames(), components, correlated).filter(|_| searching) {
            if fit.evidence < candidate(board.frames(), rival).evidence + if continues { 0.0 } else { margin } {
                return;
            }
            self.retire(rival, board);
        }
        let record = self.memory.leader.map(|id| candidate(board.frames(), id)).filter(|one| one.rows == rows);
        if components == 1 {
            self.memory.one_class = Some((fit.evidence / rows as f64).max(self.memory.one_class.unwrap_or(f64::MIN)));
        }
        let so_far = self.memory.one_class.map_or(0.0, |one_class| fit.evidence - one_class * rows as f64);
        let is_gain = record.is_none_or(|record| fit.evidence > record.evidence + (3.0 * margin).max(NOTABLE * so_far));
        let id = board.add(self.frame(fit), 1000.0, &[]);
        self.memory.champions.push(id);
        self.memory.leader = self.best(board.frames(), |_| true);
        if self.memory.leader == Some(id) && (is_gain || self.problem.settings.classes.is_some()) {
            self.memory.work_at_gain = self.memory.work;
            board.reward(id, 1.0);
        }
    }

    /// Reads the favourite off the evidence for each number of components.
    fn choose(&mut self, frames: &Frames) {
        let Some(leader) = self.memory.leader else { return };
        let mut fits: Vec<&Fit> =
            self.memory.champions.iter().filter_map(|&id| candidate(frames, id).fit.as_ref()).collect();
        fits.sort_by(|a, b| {
            a.mixture.components.len().cmp(&b.mixture.components.len()).then(b.evidence.total_cmp(&a.evidence))
        });
        fits.dedup_by_key(|fit| fit.mixture.components.len());
        let rows = candidate(frames, leader).rows;
        let one_class = self.memory.one_class.filter(|_| self.is_free()).map(|each| each * rows as f64);
        let rung = |fit: &&Fit| Rung {
            components: fit.mixture.components.len(),
            evidence: match (fit.mixture.components.len(), one_class) {
                (1, Some(one_class)) => one_class,
                _ => fit.evidence,
            },
            price: fit.mixture.price,
            thorough: fit.settled && (self.memory.stage > 1 || !self.is_tired()),
        };
        let choice =
            one_class.and_then(|one_class| ladder::choose(&fits.iter().map(rung).collect::<Vec<_>>(), one_class, rows));
        let most = candidate(frames, leader).components;
        let count = choice
            .map_or(most, |(count, _)| self.memory.doubted.filter(|_| (2..most).contains(&count)).unwrap_or(count));
        self.memory.favourite = self.best(frames, |one| one.components == count).or(Some(leader));
        self.memory.patchwork = self.memory.settled_patchwork || choice.is_some_and(|(_, is_sharp)| !is_sharp);
    }

    /// Tells each champion where it now stands, which is what the rules and the priorities go by.
    fn rank(&self, board: &mut Board<'_>) {
        let Some((leader, favourite)) = self.memory.leader.zip(self.memory.favourite) else { return };
        let bests = [false, true].map(|correlated| self.best(board.frames(), |one| one.correlated == correlated));
        for &id in &self.memory.champions {
            let frames = board.frames();
            let one = candidate(frames, id);
            let best = candidate(frames, bests[usize::from(one.correlated)].unwrap_or(id));
            let from = |other: &Candidate| one.components as f64 - other.components as f64;
            let favourite =
                Some(candidate(frames, favourite)).filter(|favourite| favourite.correlated == one.correlated);
            let standing = Standing {
                beyond: favourite.map(from).filter(|beyond| beyond.abs() < from(best).abs()).unwrap_or(from(best)),
                behind: ((candidate(frames, leader).evidence - best.evidence) / one.rows as f64).max(0.0),
                surplus: from(candidate(frames, leader)),
                leading: id == leader,
                patchwork: self.memory.settled_patchwork,
            };
            if standing != one.standing {
                // The last factor sets apart frames that would tie, so that a resumed run keeps their order.
                let worth = 1000.0 / (1.0 + 0.4 * standing.beyond.abs()) / (1.0 + standing.behind.sqrt().min(1.0));
                board.update(id, |one: &mut Candidate| one.standing = standing);
                board.set_worth(id, worth * (1.0 - 1e-9 * f64::from(id.0)));
            }
        }
    }
}

impl Engine for Search<'_> {
    type Finding = Finding;

    fn perform(&self, task: &Task, context: Context<'_>) -> Done<Finding> {
        let spent = AtomicU64::new(0);
        let fitter = Fitter { rows: self.stages.rows(self.memory.stage), control: context.control, spent: &spent };
        let rival = |components, correlated| {
            let rival = self.champion(context.frames, components, correlated);
            rival.map_or(f64::NEG_INFINITY, |id| candidate(context.frames, id).evidence)
        };
        let mut step =
            Move { problem: self.problem, fitter, random: context.random(task), rival: &rival, fits: Vec::new() };
        let parent = context.frames[task.frame].get::<Candidate>().and_then(|parent| parent.fit.as_ref());
        let answer = match (task.rule.action(), parent) {
            ("seek-valleys", Some(fit)) => {
                step.fitter.rows = self.stages.rows(1);
                Some(Finding::Parted(step.is_parted(&fit.mixture, task.rule.setting("depth")) == Some(true)))
            }
            ("seek-continuum", Some(_)) => {
                Some(Finding::Continua(self.continua(&mut step, context.frames, task.frame, &task.rule)))
            }
            _ => step.make(&task.rule, parent).and(None),
        };
        let fits = step.fits;
        let work = spent.into_inner() / 1000;
        Done { finding: answer.unwrap_or(Finding::Fits(fits, work)), work }
    }

    fn absorb(&mut self, task: &Task, finding: Finding, board: &mut Board<'_>) {
        let mut note =
            |change: &dyn Fn(&mut Trial)| _ = board.update(task.frame, |one: &mut Candidate| change(&mut one.trial));
        let (fits, work) = match finding {
            Finding::Fits(fits, work) => (fits, work),
            Finding::Parted(parted) => return note(&|trial| trial.parted |= parted),
            Finding::Continua(continua) => return note(&|trial| trial.continua.clone_from(&continua)),
        };
        if task.rule.action() == "seek-sizes" {
            let add = |fit: Fit| board.add(Candidate { searching: false, ..self.frame(fit) }, 1000.0, &[]);
            self.memory.by_size = fits.into_iter().next().map(add);
            return;
        }
        self.memory.work += work;
        self.memory.tasks += 1;
        if let (Some((_, lead)), [fit]) = (self.memory.carried.filter(|carried| carried.0 == task.frame), &fits[..]) {
            self.memory.one_class = Some(fit.evidence / self.stages.rows(self.memory.stage).len as f64 - lead);
        }
        let continues = task.rule.action() == "refine";
        if continues && !fits.is_empty() && self.memory.champions.contains(&task.frame) {
            self.retire(task.frame, board);
        }
        fits.into_iter().for_each(|fit| self.admit(fit, continues, board));
        self.memory.leader = self.best(board.frames(), |_| true).or(self.memory.leader);
        self.choose(board.frames());
        self.rank(board);
        if task.rule.action() == "start" && task.step + 1 < self.problem.settings.starts().unwrap_or(1) as u64 {
            board.carry_on(task.step + 1, 1.0);
        }
    }

    fn wanted(&self, task: &Task, frames: &Frames) -> bool {
        let Some(one) = frames[task.frame].get::<Candidate>() else { return self.memory.stage == 1 };
        let stage = one.stage + usize::from(task.rule.action() == "widen");
        if task.rule.action().starts_with("seek-") {
            return one.fit.is_some() && task.rule.applies(one);
        }
        let is_tired = one.searching && self.is_tired();
        // However tired the search is, the fit that it reports must have settled and been checked for small classes.
        let is_needed = one.finalist
            || (one.standing.leading && !self.memory.patchwork && task.rule.action() == "adopt")
            || (self.memory.favourite == Some(task.frame) && task.rule.action() == "refine");
        one.fit.is_some() && stage == self.memory.stage && task.rule.applies(one) && (is_needed || !is_tired)
    }

    fn round_size(&self) -> usize {
        6
    }
}
