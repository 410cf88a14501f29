//! The questions that are put to the rows when a search has run out of tasks, or of time.
//!
//! Finer mixtures are examined for valleys, which may raise the choice. The choice is then tried against a continuum, or
//! if it is one component, for two sizes.

use std::time::{Duration, Instant};

use super::Checkpoint;
use super::engine::{Search, candidate};
use super::frames::Candidate;
use super::moves::{MOST_CORRELATED, Move, Suspects};
use super::verdict::{Grounds, Verdict};
use crate::agenda::{Agenda, Budget, Control, Listener, Stop};
use crate::classes::data::{Rows, spread_over};
use crate::classes::join;
use crate::frames::{FrameId, Frames};
use crate::heuristics::Rule;

/// The time that a search has to try its choice, once it is halted.
pub const GRACE: Duration = Duration::from_millis(100);
/// The rows that a sample must expect of a component to speak for it.
const FEWEST_ROWS: f64 = 5.0;
/// The most cells of a second sample on which a continuum is confirmed.
const MOST_CELLS: usize = 1_000_000;
/// The cells, and the fewest rows, on which it is sought in haste.
const HURRIED: (usize, usize) = (10_000, 500);
/// Among few rows a continuum has gaps by chance, so its shape is sought across valleys up to this many times as deep.
const CHANCE: f64 = 2.5;

impl Search<'_> {
    /// Puts the next questions to the rules, and says whether there were any.
    pub fn inquire(&self, agenda: &mut Agenda) -> bool {
        let frames = agenda.frames();
        let mut contenders = self.contenders(frames);
        contenders.retain(|&id| !candidate(frames, id).trial.contender);
        let is_last = self.memory.stage == self.stages.last() || self.cut_short.is_some();
        let is_due = self.is_free() && is_last && contenders.is_empty();
        let is_open = |verdict: &Verdict| {
            !matches!(verdict.grounds, Grounds::Continuum | Grounds::Sizes)
                && !candidate(frames, verdict.id).trial.chosen
        };
        let chosen = is_due.then(|| self.verdict(frames)).flatten().filter(is_open).map(|verdict| verdict.id);
        for &id in &contenders {
            agenda.board().update(id, |one: &mut Candidate| one.trial.contender = true);
        }
        if let Some(id) = chosen {
            agenda.board().update(id, |one: &mut Candidate| one.trial.chosen = true);
        }
        chosen.is_some() || !contenders.is_empty()
    }

    /// Puts the last questions to a search that was `cut` short. If it was halted, they have [`GRACE`] in all, and those
    /// about valleys, which can only add classes, have the first quarter of it.
    pub fn close(
        &mut self,
        stop: Stop,
        cut: &Agenda,
        rules: &[Rule],
        control: &Control,
        listener: &mut Listener<'_>,
    ) -> Agenda {
        let (start, is_halted) = (Instant::now(), control.halted().is_some());
        self.cut_short = Some(stop);
        let mut ask = |before: &Agenda, action: &str, time: Duration| {
            let hurried = Control { seed: control.seed, deadline: Some(start + time), ..Control::default() };
            let rules = rules.iter().filter(|rule| rule.action() == action).cloned().collect();
            let fresh = Agenda::new(rules, if is_halted { hurried } else { control.clone() }, Budget::default());
            let (mut agenda, _) = Checkpoint::of(before, &self.memory).without_tasks().restore(fresh);
            self.inquire(&mut agenda);
            agenda.run(self, listener);
            agenda
        };
        let examined = ask(cut, "seek-valleys", GRACE / 4);
        ask(&examined, "seek-continuum", GRACE)
    }

    /// The sets of the components of `id` that slice a continuum: all that the samples show, or runs that no valley of the
    /// `rule`'s depth parts. A set must seem one on each of the first two samples. If time runs out, only valleys part
    /// the classes.
    pub fn continua<'a>(&'a self, step: &mut Move<'a>, frames: &Frames, id: FrameId, rule: &Rule) -> Vec<Vec<usize>> {
        let (depth, chance) = (rule.setting("depth"), rule.setting("chance"));
        let (one, is_hurried) = (candidate(frames, id), self.cut_short.is_some_and(|stop| stop != Stop::Budget));
        let mixture = |id: FrameId| candidate(frames, id).fit.as_ref().map(|fit| &fit.mixture);
        let Some((mixture, leader)) = mixture(id).zip(self.memory.leader.and_then(mixture)) else { return Vec::new() };
        let (first, count) = (self.stages.rows(1), mixture.components.len());
        if count < 2 || mixture.form.used().count() > 2 * MOST_CORRELATED {
            return Vec::new();
        }
        let few = is_hurried
            .then(|| first.select(&spread_over(first.len, HURRIED.1.max(HURRIED.0 / first.attributes.len()))));
        let second = (!is_hurried && self.memory.stage > 1).then(|| self.stages.rows(2));
        let second = second.filter(|rows| rows.away.is_none() && rows.len * rows.attributes.len() <= MOST_CELLS);
        let samples: Vec<_> = [few.as_ref().unwrap_or(first)].into_iter().chain(second).collect();
        let is_seen = |k: usize, rows: &Rows<'_>| {
            rows.len == self.problem.rows.len || mixture.components[k].weight * rows.len as f64 >= FEWEST_ROWS
        };
        // A search that was cut short has not shown that the evidence peaks.
        let patchwork = self.memory.patchwork || self.cut_short.is_some();
        let all =
            Vec::from_iter((0..count).filter(|&k| self.memory.patchwork || is_seen(k, samples[samples.len() - 1])));

        let mut touching = step.on(samples[0]).touching(mixture, CHANCE * depth).unwrap_or_default();
        touching.retain(|&(own, a, b)| {
            let rows = mixture.weight(&[a, b]) * samples[0].len as f64;
            own < depth + chance / rows.sqrt() && is_seen(a, samples[0]) && is_seen(b, samples[0])
        });
        let runs = |depth: f64| {
            let mut runs = join::apart(mixture);
            touching.iter().filter(|pair| pair.0 < depth).for_each(|&(_, a, b)| join::unite(&mut runs, &[a, b]));
            runs.iter_mut().for_each(|run| run.sort_unstable());
            runs.retain(|run| run.len() > 1);
            runs
        };
        let (wide, close) = (runs(f64::MAX), runs(depth));
        let (mut tried, mut found): (Vec<&Vec<usize>>, Vec<Vec<usize>>) = Default::default();
        for set in [&all].into_iter().chain(&wide).chain(&close) {
            if set.len() < 2 || tried.contains(&set) || found.iter().any(|larger| larger.contains(&set[0])) {
                continue;
            }
            let is_whole = *set == all;
            let suspects = Suspects {
                mixture,
                set,
                leader,
                // Where the evidence peaks at this very mixture, two of its components may be classes that touch.
                patchwork: patchwork && (is_whole || !one.standing.leading),
                by_twin: is_whole || (patchwork && !one.trial.parted && close.contains(set)),
                by_shape: wide.contains(set) || close.contains(set),
            };
            if samples.iter().all(|rows| step.on(rows).is_continuum(&suspects) == Some(true)) {
                found.push(set.clone());
            } else if step.fitter.control.halted().is_some() {
                found.extend(close.iter().filter(|run| !tried.contains(run)).cloned());
                break;
            }
            tried.push(set);
        }
        found
    }
}
