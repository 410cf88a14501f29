//! From the evidence to the classes that are reported.
//!
//! The ladder names a favourite. When the search has run out of tasks, finer mixtures are examined for valleys, which
//! may raise the choice, and the choice is then tried against a continuum.

use serde::{Deserialize, Serialize};

use super::engine::{Search, candidate};
use super::frames::Candidate;
use super::ladder::{FEW_ROWS, LUCKY};
use super::moves::Move;
use crate::agenda::Agenda;
use crate::classes::em::Fit;
use crate::classes::join;
use crate::frames::{FrameId, Frames};

/// Valleys may bring a mixture with this many components more than the favourite, or this many fewer than the leader.
const REACH: (usize, usize) = (6, 3);
/// The rows that a sample must expect of a component to speak for it.
const FEWEST_ROWS: f64 = 5.0;
/// The most cells of a second sample on which a continuum is confirmed.
const MOST_CELLS: usize = 1_000_000;

/// What decided the number of classes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Grounds {
    /// The settings.
    Asked,
    /// The evidence peaks there, or gives no convincing reason for more than one class.
    Evidence,
    /// The evidence has no sharp peak, and further components only patch the classes' shapes.
    Patches,
    /// The rows thin out between these classes.
    Valleys,
    /// The components only slice a continuum, so there is one class.
    Continuum,
}

/// A candidate, read as classes.
pub struct Verdict {
    pub id: FrameId,
    /// The components of each class.
    pub classes: Vec<Vec<usize>>,
    pub grounds: Grounds,
}

impl Search<'_> {
    /// What to report.
    pub fn verdict(&self, frames: &Frames) -> Option<Verdict> {
        let mut verdict = self.by_valleys(frames)?;
        let Candidate { trial, components, .. } = candidate(frames, verdict.id);
        for continuum in &trial.continua {
            join::unite(&mut verdict.classes, continuum);
            verdict.grounds = Grounds::Patches;
        }
        if verdict.classes.len() == 1 && *components > 1 {
            verdict.grounds = Grounds::Continuum;
        }
        Some(verdict)
    }

    /// Puts the next questions to the rules, and says whether there were any.
    pub fn inquire(&self, agenda: &mut Agenda) -> bool {
        let frames = agenda.frames();
        let mut contenders = self.contenders(frames);
        contenders.retain(|&id| !candidate(frames, id).trial.contender);
        let is_due = self.is_free() && self.memory.stage > self.stages.samples.len() && contenders.is_empty();
        let is_open = |verdict: &Verdict| verdict.classes.len() > 1 && !candidate(frames, verdict.id).trial.chosen;
        let chosen = is_due.then(|| self.verdict(frames)).flatten().filter(is_open).map(|verdict| verdict.id);
        for &id in &contenders {
            agenda.board().update(id, |one: &mut Candidate| one.trial.contender = true);
        }
        if let Some(id) = chosen {
            agenda.board().update(id, |one: &mut Candidate| one.trial.chosen = true);
        }
        chosen.is_some() || !contenders.is_empty()
    }

    /// The sets of components that slice a continuum: all of them, or those that no valley of this `depth` parts. A set
    /// must seem one on each of the first two samples.
    pub fn continua<'a>(&'a self, step: &mut Move<'a>, one: &Candidate, depth: f64) -> Vec<Vec<usize>> {
        let Some(Fit { mixture, .. }) = &one.fit else { return Vec::new() };
        let (samples, patchwork) = (self.stages.samples.len(), self.memory.patchwork);
        let is_affordable = |stage: &usize| {
            let rows = self.stages.rows(*stage);
            rows.away.is_none() && (*stage == 1 || rows.len * rows.attributes.len() <= MOST_CELLS)
        };
        let last = (1..=2.min(samples + 1)).take_while(is_affordable).count();
        let is_seen = |weight: f64| weight * self.stages.rows(last).len as f64 >= FEWEST_ROWS;
        if last == 0 || (last <= samples && !patchwork && !mixture.components.iter().all(|one| is_seen(one.weight))) {
            return Vec::new();
        }
        let all: Vec<usize> = (0..mixture.components.len()).collect();
        let holds = |step: &mut Move<'a>, set: &[usize]| {
            (1..=last).all(|stage| {
                step.fitter.rows = self.stages.rows(stage);
                // Where the evidence peaks at this very mixture, two of its components may be classes that touch.
                let is_patchwork = patchwork && (set.len() == all.len() || !one.standing.leading);
                step.is_continuum(mixture, set, is_patchwork) == Some(true)
            })
        };
        if holds(step, &all) {
            return vec![all];
        }
        step.fitter.rows = self.stages.rows(1);
        let mut sets =
            (patchwork && !one.trial.parted).then(|| step.ranges(mixture, depth)).flatten().unwrap_or_default();
        sets.retain(|set| (2..all.len()).contains(&set.len()) && holds(step, set));
        sets
    }

    fn read(&self, frames: &Frames, id: FrameId, grounds: Grounds) -> Option<Verdict> {
        let mixture = &candidate(frames, id).fit.as_ref()?.mixture;
        let classes = match grounds {
            Grounds::Asked => join::apart(mixture),
            _ => join::classes(mixture, self.problem.rows.attributes, grounds == Grounds::Patches),
        };
        Some(Verdict { id, classes, grounds })
    }

    /// The favourite, unless the leader's components join into no more classes.
    fn by_evidence(&self, frames: &Frames) -> Option<Verdict> {
        let (leader, favourite) = (self.memory.leader?, self.memory.favourite?);
        let grounds = match self.memory.patchwork {
            _ if !self.is_free() => Grounds::Asked,
            true => Grounds::Patches,
            false => Grounds::Evidence,
        };
        let readings = [leader].into_iter().filter(|leader| *leader != favourite).chain([favourite]);
        readings.filter_map(|id| self.read(frames, id, grounds)).min_by_key(|verdict| verdict.classes.len())
    }

    /// The best mixture of each size that valleys could make the choice, smallest first. Only the first stage has many.
    fn contenders(&self, frames: &Frames) -> Vec<FrameId> {
        let components = |id: Option<FrameId>| id.map_or(0, |id| candidate(frames, id).components);
        let (favoured, peak) = (components(self.memory.favourite), components(self.memory.leader));
        let most = match self.memory.patchwork {
            _ if !self.is_free() || self.memory.stage > 1 || favoured == 0 => return Vec::new(),
            true => peak.max(3),
            false if favoured == 1 => peak.min(2),
            false => 3,
        };
        let counts = (favoured + usize::from(!self.memory.patchwork)..=most)
            .filter(|count| *count <= favoured + REACH.0 || count + REACH.1 >= peak);
        counts.filter_map(|count| self.best(frames, |one| one.components == count)).collect()
    }

    /// More classes than the evidence alone gives, if valleys part them.
    fn by_valleys(&self, frames: &Frames) -> Option<Verdict> {
        let (mut verdict, mut reached) = (self.by_evidence(frames)?, candidate(frames, self.memory.favourite?));
        for id in self.contenders(frames).into_iter().filter(|&id| candidate(frames, id).trial.parted) {
            let (finer, one) = (self.read(frames, id, Grounds::Valleys)?, candidate(frames, id));
            let prices = one.fit.as_ref()?.mixture.price * (one.components - reached.components) as f64;
            // A valley makes up for some evidence, most of all where it would add a third class to two.
            let least = match (reached.components, one.components) {
                (1, _) => FEW_ROWS / one.rows as f64,
                (_, 3) => -LUCKY * prices,
                _ => LUCKY * prices,
            };
            if finer.classes.len() > verdict.classes.len() && one.evidence >= reached.evidence + least {
                (verdict, reached) = (finer, one);
            }
        }
        Some(verdict)
    }
}
