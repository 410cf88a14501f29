//! A run as plain data, to be resumed or looked into later.

mod sound;

use serde::{Deserialize, Serialize};

use super::concept::Concept;
use super::conjectures::Conjecture;
use super::language::ATOMS;
use super::search::Memory;
use super::{Exploration, Start};
use crate::agenda::{Progress, QueueState};
use crate::frames::{Frames, Provenance};
use crate::store::Stored;
use sound::Earlier;

/// No run counts this far, and a count that starts below it cannot overflow.
const MOST_COUNTED: u64 = 1 << 60;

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
    /// Takes out the frames. Fails if the run is none that a search could have made.
    pub(super) fn take_frames(&mut self) -> Option<Frames> {
        let mut frames = Frames::default();
        for (worth, provenance, content) in std::mem::take(&mut self.frames) {
            provenance.parents.iter().all(|&parent| parent < frames.next_id()).then_some(())?;
            match content {
                Content::Concept(it) if Earlier(&frames).allow_concept(&it) => frames.push(it, worth, provenance),
                Content::Conjecture(it) if Earlier(&frames).allow_conjecture(&it) => frames.push(it, worth, provenance),
                _ => return None,
            };
        }
        let charged = self.queue.accounts.iter().map(|(_, account)| account.tasks);
        let mut counts = charged.chain([self.progress.tasks, self.progress.work, self.memory.tasks]);
        (counts.all(|count| count < MOST_COUNTED) && Earlier(&frames).allow_memory(&self.memory)).then_some(frames)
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
