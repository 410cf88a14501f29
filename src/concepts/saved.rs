//! A run as plain data, to be resumed or looked into later.

use serde::{Deserialize, Serialize};

use super::concept::Concept;
use super::conjectures::Conjecture;
use super::language::ATOMS;
use super::search::Memory;
use super::term::Term;
use super::{Exploration, Start};
use crate::agenda::{Progress, QueueState};
use crate::frames::{FrameId, Frames, Provenance};
use crate::store::Stored;

/// Everything that a run has found, and all that it needs to go on.
#[derive(Clone, Serialize, Deserialize)]
pub struct SavedRun {
    pub(super) from: Start,
    pub(super) atoms: [String; ATOMS],
    pub(super) progress: Progress,
    /// How many tasks were done after this state, in a round that the budget cut short.
    pub(super) tasks_to_repeat: u64,
    pub(super) queue: QueueState,
    pub(super) memory: Memory,
    frames: Vec<(f64, Provenance, Content)>,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Content {
    Concept(Concept),
    Conjecture(Conjecture),
}

impl Stored for SavedRun {
    const FORMAT: &'static str = "abduce-exploration";
    const VERSION: u32 = 1;
}

impl SavedRun {
    /// Takes out the frames. Fails if they refer to frames that are not there.
    pub(super) fn take_frames(&mut self) -> Option<Frames> {
        let mut frames = Frames::default();
        for (worth, provenance, content) in std::mem::take(&mut self.frames) {
            let next = frames.next_id();
            let are_concepts =
                |parts: Vec<_>| parts.into_iter().all(|id| id < next && frames[id].get::<Concept>().is_some());
            let takes = |id: FrameId| frames[id].get::<Concept>().map_or(0, |callee| callee.signature().takes.len());
            let is_sound = |term: &Term| !matches!(term, Term::Written(program) if !program.is_sound(&takes));
            provenance.parents.iter().all(|&parent| parent < next).then_some(())?;
            match content {
                Content::Concept(it) if it.id == next && are_concepts(it.term.parts()) && is_sound(&it.term) => {
                    frames.push(it, worth, provenance)
                }
                Content::Conjecture(it) if are_concepts(it.claim.parts()) => frames.push(it, worth, provenance),
                _ => return None,
            };
        }
        self.memory.fits(&frames).then_some(frames)
    }
}

impl Exploration {
    /// The run as it stands.
    pub fn save(&self) -> SavedRun {
        if let Some(saved) = &self.before_the_cut {
            return SavedRun { tasks_to_repeat: self.agenda.progress().tasks - saved.progress.tasks, ..saved.clone() };
        }
        let frames = self.agenda.frames().iter().filter_map(|(_, frame)| {
            let content =
                frame.get().cloned().map(Content::Concept).or_else(|| frame.get().cloned().map(Content::Conjecture));
            Some((frame.worth, frame.provenance.clone(), content?))
        });
        SavedRun {
            from: self.start,
            atoms: self.atoms.clone(),
            progress: self.agenda.progress(),
            tasks_to_repeat: 0,
            queue: self.agenda.queue_state(),
            memory: self.search.memory.clone(),
            frames: frames.collect(),
        }
    }
}
