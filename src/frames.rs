//! The store of frames: everything that any engine has found, with its worth and the step that made it.
//!
//! The store knows a frame only by its kind and its slots (Minsky 1974; Lenat 1976). Engines meet here and nowhere else.

use std::any::Any;
use std::fmt;
use std::ops::Index;

use serde::{Deserialize, Serialize};

/// A frame's place in the store. Frames are numbered in the order in which they were made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct FrameId(pub u32);

/// What a rule sees in one slot of a frame.
#[derive(Clone, Debug, PartialEq)]
pub enum Slot {
    /// A measure, for conditions and sentences. Yes and no are 1 and 0.
    Number(f64),
    /// Words, for sentences.
    Text(String),
}

impl From<f64> for Slot {
    fn from(number: f64) -> Self {
        Self::Number(number)
    }
}

impl From<usize> for Slot {
    fn from(count: usize) -> Self {
        Self::Number(count as f64)
    }
}

impl From<bool> for Slot {
    fn from(holds: bool) -> Self {
        Self::Number(holds.into())
    }
}

impl From<String> for Slot {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl fmt::Display for Slot {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) if number.fract() == 0.0 && number.abs() < 1e9 => write!(out, "{number}"),
            Self::Number(number) => out.write_str(&crate::text::significant(*number, 3)),
            Self::Text(text) => out.write_str(text),
        }
    }
}

/// An engine's own content of a frame.
pub trait Body: Any + Send + Sync {
    /// The kind that a rule's `on` names.
    fn kind(&self) -> &'static str;
    /// The slot of that name. A condition on an empty slot fails.
    fn slot(&self, name: &str) -> Option<Slot>;
    /// One line that says what the frame is.
    fn title(&self) -> String;
}

/// The step that made a frame.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Provenance {
    /// The frames that it was made from. The first is the one that the task worked on.
    pub parents: Vec<FrameId>,
    /// The rule that proposed the task, or `None` for a frame that was given.
    pub heuristic: Option<String>,
    /// The task's number, from 1, or 0 for a frame that was given.
    pub task: u64,
    /// The rule's sentence, as it read when the task ran.
    pub reason: String,
}

/// One thing that is known.
pub struct Frame {
    /// How much it deserves further work, from 0 to 1000.
    pub worth: f64,
    /// How it was reached.
    pub provenance: Provenance,
    body: Box<dyn Body>,
}

impl Frame {
    /// The content, as rules see it.
    pub fn body(&self) -> &dyn Body {
        &*self.body
    }

    /// The content, if it is a `B`.
    pub fn get<B: Body>(&self) -> Option<&B> {
        (self.body() as &dyn Any).downcast_ref()
    }
}

/// One step of a derivation. It holds words only, so it can be stored and read without the run that made it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Step {
    /// The number of the task.
    pub task: u64,
    /// The rule that proposed it.
    pub heuristic: String,
    /// Why the rule proposed it.
    pub reason: String,
    /// What the task found.
    pub result: String,
}

/// All the frames of a run.
#[derive(Default)]
pub struct Frames(Vec<Frame>);

impl Frames {
    /// Stores a frame. Engines add theirs through the agenda's board, which also records the provenance.
    pub fn push(&mut self, body: impl Body, worth: f64, provenance: Provenance) -> FrameId {
        let id = self.next_id();
        self.0.push(Frame { worth, provenance, body: Box::new(body) });
        id
    }

    /// The id that the next frame will get.
    pub fn next_id(&self) -> FrameId {
        FrameId(self.0.len() as u32)
    }

    /// The content of frame `id`, to change, if it is a `B`.
    pub fn get_mut<B: Body>(&mut self, id: FrameId) -> Option<&mut B> {
        (&mut *self.0[id.0 as usize].body as &mut dyn Any).downcast_mut()
    }

    pub(crate) fn set_worth(&mut self, id: FrameId, worth: f64) {
        self.0[id.0 as usize].worth = worth;
    }

    /// Every frame, oldest first.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (FrameId, &Frame)> {
        self.0.iter().enumerate().map(|(place, frame)| (FrameId(place as u32), frame))
    }

    /// Every frame whose content is a `B`, oldest first.
    pub fn all<B: Body>(&self) -> impl DoubleEndedIterator<Item = (FrameId, &B)> {
        self.iter().filter_map(|(id, frame)| Some((id, frame.get()?)))
    }

    /// The steps that led to frame `id`, in the order in which they were taken. Given frames are no steps.
    pub fn derivation(&self, id: FrameId) -> Vec<Step> {
        let mut ancestors = std::collections::BTreeSet::new();
        let mut unvisited = vec![id];
        while let Some(id) = unvisited.pop() {
            if ancestors.insert(id) {
                unvisited.extend(&self[id].provenance.parents);
            }
        }
        let step = |id: FrameId| {
            let Provenance { heuristic, task, reason, .. } = self[id].provenance.clone();
            Some(Step { task, heuristic: heuristic?, reason, result: self[id].body.title() })
        };
        ancestors.into_iter().filter_map(step).collect()
    }
}

impl Index<FrameId> for Frames {
    type Output = Frame;

    fn index(&self, id: FrameId) -> &Frame {
        &self.0[id.0 as usize]
    }
}
