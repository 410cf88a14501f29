//! From the ladder's favourite, and the answers of the inquiry, to the classes that are reported.

use serde::{Deserialize, Serialize};

use super::engine::{Search, candidate};
use super::frames::Candidate;
use super::ladder::{FEW_ROWS, LUCKY};
use crate::classes::join;
use crate::frames::{FrameId, Frames};

/// Valleys may bring a mixture with this many components more than the favourite, or this many fewer than the leader.
const REACH: (usize, usize) = (6, 3);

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
    /// The rows form two humps on their principal axis.
    Sizes,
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
        if let Some(id) = self.memory.by_size {
            return Some(Verdict { id, classes: vec![vec![0], vec![1]], grounds: Grounds::Sizes });
        }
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
    pub fn contenders(&self, frames: &Frames) -> Vec<FrameId> {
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
