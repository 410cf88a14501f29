//! What each task does, and what becomes of its result.

use std::time::Instant;

use super::frames::{AccountFrame, ClusteringFrame, GroupingFrame, NoteFrame, OutcomeFrame};
use super::{MARGIN, Search, Stage};
use crate::agenda::{Board, Context, Control, Done, Engine, Progress, Stop, Task};
use crate::discover::groups::{Design, Gate, Groups, Shape, find_ranges, find_sheets, one_sheet};
use crate::discover::handover::{Clusters, Handover};
use crate::discover::words::{self, Description};
use crate::discover::{Trend, USUAL_EFFORT};
use crate::frames::Frames;
use crate::laws::Findings;
use crate::text::counted;
use crate::{Error, Result};

/// The shares of the budget that are kept for the clusterer until its turn, and for describing the result.
const CLUSTERING_RESERVE: f64 = 0.25;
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
    Clusters(Box<Clusters>),
    Description(Description),
    Trends(Vec<Trend>),
}

impl Engine for Search<'_> {
    type Finding = Finding;

    fn perform(&self, task: &Task, context: Context<'_>) -> Done<Finding> {
        let done = match task.rule.action() {
            "find-sheets" | "find-ranges" => Ok(self.divide(task, context)),
            "find-laws" | "find-short-laws" => self.find_laws(task, context),
            "find-shared-law" | "find-separate-laws" | "refit" => self.account_for(task, context),
            "adopt" => self.adopt(task, context),
            "cluster" => Ok(self.cluster(task, context)),
            _ => Ok(Some(Done { finding: self.put_in_words(task, context), work: 1000 })),
        };
        let done = done.unwrap_or_else(|error| Some(Done { finding: Finding::Failed(error), work: 0 }));
        done.unwrap_or(Done { finding: Finding::Nothing, work: 100 })
    }

    fn absorb(&mut self, task: &Task, finding: Finding, board: &mut Board<'_>) {
        match finding {
            Finding::Nothing => {}
            Finding::Failed(error) => self.error = Some(error),
            Finding::Laws(findings) => self.take_laws(*findings, task, board),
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
                let Some(account) = account else { return };
                board.add(*account, 1000.0, &[]);
                if self.stage == Stage::Adopt {
                    self.clustering = None;
                    self.post_strays(board);
                }
            }
            Finding::Clusters(clusters) => {
                let Clusters { found, weights, .. } = *clusters;
                self.note(found.report.stop);
                if self.weigh_clumps(&weights) {
                    self.weights = Some(weights);
                    self.clustering = Some(board.add(ClusteringFrame(found), 1000.0, &[]));
                }
            }
            Finding::Description(description) => {
                let title =
                    format!("rules that are right on {} of unseen rows", words::whole_percent(description.accuracy));
                self.shown.push(board.add(NoteFrame(title), 0.0, &[]));
                self.description = Some(description);
            }
            Finding::Trends(trends) => {
                let title = counted(trends.len(), "trend");
                self.shown.extend((!trends.is_empty()).then(|| board.add(NoteFrame(title), 0.0, &[])));
                self.trends = trends;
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
    pub(super) fn note(&mut self, stopped: Stop) {
        self.halted = Some(stopped).filter(|stop| matches!(stop, Stop::TimeLimit | Stop::Interrupted)).or(self.halted);
    }

    /// A call on another engine that leaves time for those after it.
    pub(super) fn handover(&self, control: &Control, effort: Option<f64>) -> Handover<'_> {
        let sooner = |deadline: Instant| deadline - deadline.saturating_duration_since(Instant::now()) / 3;
        let control = Control { deadline: control.deadline.map(sooner), ..control.clone() };
        Handover { sample: self.sample, heuristics: self.heuristics, control, target: self.target, effort, size: None }
    }

    /// A call with the task's slice of the budget.
    pub(super) fn slice(&self, task: &Task, context: Context<'_>) -> Handover<'_> {
        let share = task.rule.setting("share");
        let kept = RESERVE + if matches!(self.stage, Stage::Cluster | Stage::Adopt) { 0.0 } else { CLUSTERING_RESERVE };
        let effort = match self.effort {
            Some(all) => Some((share * all).min((1.0 - kept) * all - self.spent as f64 / 1e6).max(1e-3)),
            None => (task.rule.setting("stretch") == 0.0).then_some(share * USUAL_EFFORT),
        };
        self.handover(context.control, effort)
    }

    fn divide(&self, task: &Task, context: Context<'_>) -> Option<Done<Finding>> {
        let (outcome, setting) =
            (context.frames[task.frame].get::<OutcomeFrame>()?.column, |own| task.rule.setting(own));
        context.control.halted().is_none().then_some(())?;
        let (in_logs, is_curved) = (setting("logs") > 0.0, setting("curved") > 0.0);
        let is_relative = task.rule.action() == "find-ranges" && setting("relative") > 0.0 && !in_logs;
        let shape = Shape { in_logs, is_curved, is_relative };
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
        handover.size = self.short_size().filter(|_| self.stage == Stage::Cluster);
        let findings = match self.weights.as_ref().filter(|_| task.frame != self.table) {
            Some(weights) => handover.shared_laws(&weights.members(&self.all_rows()))?,
            None => handover.whole_laws()?,
        };
        Ok(Some(Done { work: findings.work, finding: Finding::Laws(Box::new(findings)) }))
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
                let Some(members) = account.members(self.sample, context.control) else { return Ok(None) };
                (members, account.gate.clone(), account.outcome(), round + 1, shares || account.curves.len() == 1)
            }
            _ => return Ok(None),
        };
        members.retain(|rows| gate.is_some() || !rows.is_empty());
        if members.len() < 2 || members.iter().any(Vec::is_empty) || context.control.halted().is_some() {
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
            let account = AccountFrame::weigh(self.sample, findings, &members, gate, is_shared, round);
            Done { finding: Finding::Account(stopped, account.map(Box::new)), work }
        }))
    }

    fn cluster(&self, task: &Task, context: Context<'_>) -> Option<Done<Finding>> {
        let clusters = self.slice(task, context).clusters(&self.misleading_columns())?;
        Some(Done { work: clusters.work, finding: Finding::Clusters(Box::new(clusters)) })
    }

    fn put_in_words(&self, task: &Task, context: Context<'_>) -> Finding {
        let (sample, best) = (self.sample, self.best(context.frames).map(|(_, own)| own));
        if task.rule.action() == "find-trends" {
            let laws =
                best.map(|own| &own.findings).into_iter().chain(self.undivided.as_ref().map(|own| &own.findings));
            // An approximation says as much as a trend, unless there are classes to compare it within.
            let trends = laws.clone().flat_map(|own| &own.approximations).filter(|_| self.classes().is_none());
            let ranges = laws.flat_map(|own| &own.laws).chain(trends).flat_map(|law| &law.ranges);
            let gates = best.iter().flat_map(|own| &own.account.gate).flat_map(Gate::columns);
            let lawful: Vec<usize> = ranges.filter_map(|own| sample.table.find(&own.name).ok()).chain(gates).collect();
            let classes = self.classes().map(|own| own.sampled_members(&sample.rows));
            return Finding::Trends(words::trends(sample, classes.as_deref(), &lawful, task.rule.setting("least")));
        }
        let laws = best.map(|own| (&own.account, &own.findings.laws[..]));
        let (barred, spare) = (self.matches.as_ref().map(|own| &*own.column), task.rule.setting("spare-leaves"));
        let description = self.classes().and_then(|own| {
            words::describe(&sample.with_rare(&own.members(&self.all_rows())), own, laws, barred, spare as usize)
        });
        description.map_or(Finding::Nothing, Finding::Description)
    }
}
