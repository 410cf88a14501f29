//! What each task does, and what becomes of its result.

use std::time::Instant;

use super::frames::{AccountFrame, ClusteringFrame, GroupingFrame, NoteFrame, OutcomeFrame, laws_title};
use super::{MARGIN, MOST_SCATTER, Search, Stage, Undivided};
use crate::agenda::{Board, Context, Control, Done, Engine, Progress, Stop, Task};
use crate::classes::Report;
use crate::discover::account::Account;
use crate::discover::curve::Curve;
use crate::discover::groups::{Design, Gate, Groups, Shape, Weights, find_ranges, find_sheets, one_sheet};
use crate::discover::handover::{Handover, goes_by_class};
use crate::discover::sample::Marginal;
use crate::discover::words::{self, Description};
use crate::discover::{Conjecture, USUAL_EFFORT};
use crate::frames::Frames;
use crate::laws::{Findings, Law};
use crate::text::counted;
use crate::{Error, Result};

/// The share of the budget that hand-overs leave for describing the result.
const RESERVE: f64 = 0.1;

/// What a task hands back.
pub enum Finding {
    Nothing,
    Failed(Error),
    /// The laws of the undivided table, or of the table with the clusterer's classes.
    Laws(Box<Findings>),
    /// A column, the gain of one smooth curve for it, and a division that does better.
    Division(usize, Option<f64>, Option<Groups>),
    /// Why the law finder stopped, and the classes that it gave laws.
    Account(Stop, Option<Box<AccountFrame>>),
    Clusters(Box<Report>, Weights),
    Description(Description),
    Conjectures(Vec<Conjecture>),
}

impl Engine for Search<'_> {
    type Finding = Finding;

    fn perform(&self, task: &Task, context: Context<'_>) -> Done<Finding> {
        let done = match task.rule.action() {
            "find-sheets" | "find-ranges" => Ok(self.divide(task, context)),
            "find-laws" => self.find_laws(task, context),
            "find-shared-law" | "find-separate-laws" | "refit" => self.account_for(task, context),
            "cluster" => Ok(self.cluster(context)),
            _ => Ok(Some(Done { finding: self.put_in_words(task, context), work: 1000 })),
        };
        let done = done.unwrap_or_else(|error| Some(Done { finding: Finding::Failed(error), work: 0 }));
        done.unwrap_or(Done { finding: Finding::Nothing, work: 100 })
    }

    fn absorb(&mut self, task: &Task, finding: Finding, board: &mut Board<'_>) {
        match finding {
            Finding::Nothing => {}
            Finding::Failed(error) => self.error = Some(error),
            Finding::Laws(findings) => self.take_laws(*findings, task.frame == self.table, board),
            Finding::Division(outcome, smooth, groups) => {
                let best = self.smooth.entry(outcome).or_insert(0.0);
                *best = best.max(smooth.unwrap_or(0.0));
                if let Some(groups) = groups {
                    let name = self.sample.name(outcome).to_owned();
                    board.add(GroupingFrame { groups, outcome, name, rank: None }, 500.0, &[]);
                }
            }
            Finding::Account(stopped, account) => {
                self.note(stopped);
                account.map(|account| board.add(*account, 1000.0, &[]));
            }
            Finding::Clusters(report, weights) => {
                self.note(report.stop);
                self.weights = Some(weights);
                self.clustering = Some(board.add(ClusteringFrame(*report), 1000.0, &[]));
            }
            Finding::Description(description) => {
                let title = format!("rules that are right on {:.0}% of unseen rows", 100.0 * description.accuracy);
                self.shown.push(board.add(NoteFrame(title), 0.0, &[]));
                self.description = Some(description);
            }
            Finding::Conjectures(conjectures) if conjectures.is_empty() => {}
            Finding::Conjectures(conjectures) => {
                self.shown.push(board.add(NoteFrame(counted(conjectures.len(), "conjecture")), 0.0, &[]));
                self.conjectures.extend(conjectures);
            }
        }
    }

    fn review(&mut self, progress: Progress, _: &mut Board<'_>) {
        self.spent = progress.work;
    }

    /// A division needs no laws if the best classes so far already reach what it promises.
    fn wanted(&self, task: &Task, frames: &Frames) -> bool {
        let Some((grouping, (_, best))) = frames[task.frame].get::<GroupingFrame>().zip(self.best(frames)) else {
            return true;
        };
        let (Groups { members, gate, gain }, account) = (&grouping.groups, &best.account);
        let is_plain = match account.curves[..] {
            [ref shared] => shared.class_constants() == 1 && !best.is_patterned(),
            _ => account.outcome() == grouping.outcome,
        };
        let is_alike = is_plain && account.classes() <= members.len() && account.gate.is_some() == gate.is_some();
        let promise = gain + self.bonus(grouping.outcome) - self.bonus(account.outcome());
        !(is_alike && account.fit > *gain) && account.gain < promise + 5.0 * MARGIN
    }

    fn satisfied(&self, _: &Frames) -> bool {
        self.error.is_some()
    }

    /// The other engines use every core themselves, and each of their results may make the next task needless.
    fn round_size(&self) -> usize {
        if matches!(self.stage, Stage::Survey | Stage::Describe) { 16 } else { 1 }
    }
}

impl Search<'_> {
    fn note(&mut self, stopped: Stop) {
        self.halted = Some(stopped).filter(|stop| matches!(stop, Stop::TimeLimit | Stop::Interrupted)).or(self.halted);
    }

    /// A call on another engine that leaves time for those after it.
    pub(super) fn handover(&self, control: &Control, effort: Option<f64>) -> Handover<'_> {
        let sooner = |deadline: Instant| deadline - deadline.saturating_duration_since(Instant::now()) / 3;
        let control = Control { deadline: control.deadline.map(sooner), ..control.clone() };
        Handover { sample: self.sample, heuristics: self.heuristics, control, target: self.target, effort }
    }

    /// A call with the task's slice of the budget.
    fn slice(&self, task: &Task, context: Context<'_>) -> Handover<'_> {
        let share = task.rule.setting("share");
        let effort = match self.effort {
            Some(all) => Some((share * all).min((1.0 - RESERVE) * all - self.spent as f64 / 1e6).max(1e-3)),
            None => (task.rule.setting("stretch") == 0.0).then_some(share * USUAL_EFFORT),
        };
        self.handover(context.control, effort)
    }

    fn divide(&self, task: &Task, context: Context<'_>) -> Option<Done<Finding>> {
        let (outcome, setting) =
            (context.frames[task.frame].get::<OutcomeFrame>()?.column, |own| task.rule.setting(own));
        context.control.halted().is_none().then_some(())?;
        let shape = Shape { in_logs: setting("logs") > 0.0, is_curved: setting("curved") > 0.0 };
        let (design, most) = (Design::new(self.sample, outcome, shape)?, setting("most") as usize);
        let groups = match task.rule.action() {
            "find-sheets" => {
                find_sheets(&design, most, setting("draws") as usize, &mut context.random(task), context.control)
            }
            _ => find_ranges(&design, self.sample, most, setting("pairs") > 0.0),
        };
        Some(Done { finding: Finding::Division(outcome, one_sheet(&design), groups), work: design.work() })
    }

    fn find_laws(&self, task: &Task, context: Context<'_>) -> Result<Option<Done<Finding>>> {
        let mut handover = self.slice(task, context);
        // With classes to challenge, it need only try the column that they explain.
        handover.target = self.best(context.frames).map(|(_, own)| own.account.outcome()).or(self.target);
        let findings = match self.weights.as_ref().filter(|_| task.frame != self.table) {
            Some(weights) => handover.shared_laws(&weights.members(&self.all_rows()))?,
            None => handover.whole_laws()?,
        };
        Ok(Some(Done { work: findings.work, finding: Finding::Laws(Box::new(findings)) }))
    }

    fn take_laws(&mut self, mut findings: Findings, is_whole: bool, board: &mut Board<'_>) {
        self.note(findings.stopped);
        let weigh = |law: &Law| Some(Account::whole(self.sample, Curve::new(law, self.sample)?));
        if is_whole {
            self.rivals.extend(findings.laws.iter().chain(&findings.approximations).filter_map(weigh));
        }
        // For a column that it is given, the law finder calls any trend a law. The user has asked for no such thing.
        findings.laws.retain(|law| law.target.is_none() || self.target.is_some() || law.scatter.share < MOST_SCATTER);
        self.add_other_laws(&mut findings);
        let frame = board.add(NoteFrame(laws_title(&findings)), 0.0, &[]);
        let known = self.undivided.as_ref().map_or(0, |own| own.findings.laws.len());
        let uses_classes = findings.laws.iter().chain(&findings.approximations).any(goes_by_class);
        if findings.laws.len() < known || !(is_whole || uses_classes) {
            return self.shown.extend((!is_whole).then_some(frame));
        }
        if is_whole {
            self.laws = findings.laws.iter().filter_map(weigh).collect();
        }
        self.undivided = Some(Undivided { findings, frame });
    }

    /// Laws for the groups of a division, or for the classes of an account as its laws have left them.
    fn account_for(&self, task: &Task, context: Context<'_>) -> Result<Option<Done<Finding>>> {
        let frame = &context.frames[task.frame];
        let (mut handover, shares) = (self.slice(task, context), task.rule.action() == "find-shared-law");
        let (mut members, gate, outcome, round, is_shared) = match (frame.get(), frame.get()) {
            (Some(GroupingFrame { groups, outcome, .. }), _) => {
                (groups.members.clone(), groups.gate.clone(), *outcome, 0, shares)
            }
            (_, Some(AccountFrame { account, findings, round, .. })) => {
                // Once the laws are known to give one column, the law finder need try no other.
                handover.target = findings.laws[0].target.as_ref().map(|_| account.outcome());
                let members = account.members(self.sample, &self.all_rows());
                (members, account.gate.clone(), account.outcome(), round + 1, shares || account.curves.len() == 1)
            }
            _ => return Ok(None),
        };
        if members.len() < 2 || members.iter().any(Vec::is_empty) {
            return Ok(None);
        }
        if gate.is_none() {
            members.sort_by_key(|rows| (std::cmp::Reverse(rows.len()), rows[0]));
        }
        let findings = if is_shared {
            Some(handover.shared_laws(&members)?)
        } else {
            handover.separate_laws(&members, outcome)?
        };
        Ok(findings.map(|findings| {
            let (work, stopped) = (findings.work, findings.stopped);
            let account = self.weigh(findings, &members, gate, is_shared, round);
            Done { finding: Finding::Account(stopped, account.map(Box::new)), work }
        }))
    }

    fn weigh(
        &self,
        findings: Findings,
        members: &[Vec<usize>],
        gate: Option<Gate>,
        is_shared: bool,
        round: usize,
    ) -> Option<AccountFrame> {
        let (sample, laws) = (self.sample, &findings.laws);
        let own =
            laws.iter().filter(|law| !is_shared || goes_by_class(law)).take(if is_shared { 1 } else { laws.len() });
        let curves: Vec<Curve> = own.map(|law| Curve::new(law, sample)).collect::<Option<_>>()?;
        let spread = Marginal::new(sample, curves.first()?.outcome).spread;
        let is_tight = |law: &Law| {
            law.scatter.share < MOST_SCATTER
                || law.scatter.relative.map_or(law.scatter.absolute < Some(MOST_SCATTER * spread), |share| {
                    share * law.ranges[0].most.abs().max(law.ranges[0].least.abs()) < MOST_SCATTER * spread
                })
        };
        // Levels alone are clumps of one column, which the clusterer finds.
        let are_levels = laws.iter().all(|law| law.ranges.len() == 1);
        let stand_alone = !are_levels && laws.iter().all(is_tight);
        if !(is_shared || stand_alone) {
            return None;
        }
        let account = Account::weigh(sample, curves, members, gate);

        let mut fitted_as = vec![None; sample.table.rows];
        members.iter().enumerate().for_each(|(class, rows)| rows.iter().for_each(|&row| fitted_as[row] = Some(class)));
        let now = account.weights(sample, &sample.rows).members(&sample.rows);
        let moved =
            |(class, rows): (usize, &Vec<usize>)| rows.iter().filter(|&&row| fitted_as[row] != Some(class)).count();
        let unsampled = if round == 0 { sample.table.rows - sample.rows.len() } else { 0 };
        let moved = match account.needless {
            Some(_) if account.gate.is_some() => 0,
            Some(class) => members[class].len(),
            None => now.iter().enumerate().map(moved).sum::<usize>() + unsampled,
        };
        Some(AccountFrame { account, findings, round, moved })
    }

    /// The clusterer's turn. A column that a law gives would only lead it along the law's curve.
    fn cluster(&self, context: Context<'_>) -> Option<Done<Finding>> {
        let given: Vec<usize> = self.laws.iter().map(Account::outcome).collect();
        let (report, weights) = self.handover(context.control, None).clusters(&given)?;
        Some(Done { work: report.tasks, finding: Finding::Clusters(Box::new(report), weights) })
    }

    fn put_in_words(&self, task: &Task, context: Context<'_>) -> Finding {
        let (sample, best) = (self.sample, self.best(context.frames).map(|(_, own)| own));
        let classes = self.weights.as_ref().filter(|weights| weights.classes.len() > 1);
        match task.rule.action() {
            "state-bounds" => {
                let accounts = self.laws.iter().chain(best.map(|own| &own.account));
                let in_laws: Vec<Vec<usize>> =
                    accounts.flat_map(|own| &own.curves).map(|curve| curve.columns().collect()).collect();
                Finding::Conjectures(words::bounds(sample, &in_laws, context.control))
            }
            "state-implications" => {
                let is_gated = best.is_some_and(|own| own.account.gate.is_some());
                Finding::Conjectures(words::implications(sample, classes, !is_gated, context.control))
            }
            _ => classes.map_or(Finding::Nothing, |weights| {
                let laws = best.map(|own| (&own.account, &own.findings.laws[..]));
                let spare = task.rule.setting("spare-leaves") as usize;
                words::describe(sample, weights, laws, spare).map_or(Finding::Nothing, Finding::Description)
            }),
        }
    }
}
