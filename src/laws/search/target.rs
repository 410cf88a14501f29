//! What is known about one column that is to be explained, and which of its formulas deserve more work.

use rustc_hash::FxHashMap;

use crate::agenda::Board;
use crate::frames::FrameId;
use crate::laws::fit::{Outcome, Scored};
use crate::laws::formula::Term;

/// A formula that this many others beat on both length and fit is forgotten.
const MOST_BEATEN: usize = 80;
/// What the rows count as when a formula's promise is judged. See [`crate::laws::fit::Polisher::trust`].
const PROMISE_ROWS: f64 = 24.0;

struct Entry {
    frame: FrameId,
    size: f64,
    /// The part of its size that had to be searched for.
    searched: f64,
    bits: f64,
    /// Its description length if there were only a few rows. A long formula that merely patches a short one loses here.
    promise: f64,
}

/// The search's state for one column.
pub struct Target {
    pub outcome: Outcome,
    /// The description with no other column.
    pub unexplained: Scored,
    /// The spread of the values under each noise model.
    spreads: Vec<f64>,
    pub inputs: Vec<usize>,
    pub relevant: Vec<usize>,
    pub clues: Vec<Term>,
    /// The frames that the clues came with.
    pub clue_frames: Vec<(FrameId, Vec<Term>)>,
    pub aims: Vec<(FrameId, f64)>,
    pub known: FxHashMap<u64, f64>,
    /// The shortest description among the formulas that could be reported, with its bits.
    pub leader: Option<(FrameId, f64)>,
    /// In order of size.
    pool: Vec<Entry>,
    is_stale: bool,
    /// The share of the agenda's attention that it gets, from 0 to 1.
    attention: f64,
}

impl Target {
    pub fn new(outcome: Outcome, unexplained: Scored, inputs: Vec<usize>, clues: Vec<Term>) -> Self {
        let spread = |goal: &[f64]| {
            let values =
                || goal.iter().zip(&outcome.weights).filter(|(_, weight)| **weight > 0.0).map(|(value, _)| value);
            let mean = values().sum::<f64>() / values().count() as f64;
            (values().map(|value| (value - mean).powi(2)).sum::<f64>() / values().count() as f64).sqrt()
        };
        let spreads = outcome.noises.iter().map(|noise| spread(&noise.goal)).collect();
        let (clue_frames, aims, known, leader, pool) = Default::default();
        let relevant = inputs.clone();
        Self {
            outcome,
            unexplained,
            spreads,
            inputs,
            relevant,
            clues,
            clue_frames,
            aims,
            known,
            leader,
            pool,
            is_stale: false,
            attention: 1.0,
        }
    }

    /// The residuals' spread as a share of the column's own.
    pub fn scatter(&self, scored: &Scored) -> f64 {
        scored.residuals.deviation / self.spread(scored.residuals.noise)
    }

    pub fn spread(&self, noise: usize) -> f64 {
        self.spreads[noise]
    }

    /// First formulas are cheap, and a law may be far plainer for one column than for another, so aims lose less.
    pub fn attention_to_aims(&self) -> f64 {
        0.6 + 0.4 * self.attention
    }

    /// The bits that a formula saves.
    pub fn gain(&self, scored: &Scored) -> f64 {
        self.unexplained.bits - scored.bits
    }

    /// Whether a formula is worth a frame. Notes that its shape has been seen.
    pub fn admits(&mut self, scored: &Scored) -> bool {
        let known = self.known.entry(scored.formula.shape()).or_insert(f64::INFINITY);
        let is_new = scored.bits < *known - 1.0;
        *known = known.min(scored.bits);
        is_new
            && self.pool.iter().filter(|other| other.size <= scored.size && other.bits <= scored.bits).count()
                < MOST_BEATEN
    }

    pub fn insert(&mut self, frame: FrameId, scored: &Scored, searched: f64) {
        let Scored { size, bits, .. } = *scored;
        let promise = size
            + (scored.residuals.bits - self.unexplained.residuals.bits)
                * (PROMISE_ROWS / self.unexplained.used as f64).min(1.0);
        let place = self.pool.partition_point(|other| (other.size, other.bits) <= (size, bits));
        self.pool.insert(place, Entry { frame, size, searched, bits, promise });
        self.is_stale = true;
    }

    /// The formulas in order of size.
    pub fn formulas(&self) -> impl Iterator<Item = FrameId> {
        self.pool.iter().map(|entry| entry.frame)
    }

    /// Those that no shorter formula describes the rows better than.
    pub fn front(&self) -> Vec<FrameId> {
        let mut best = f64::INFINITY;
        self.pool
            .iter()
            .filter(|entry| {
                entry.bits < best && {
                    best = entry.bits;
                    true
                }
            })
            .map(|entry| entry.frame)
            .collect()
    }

    /// Sets each formula's worth by how few others beat it on both length and fit, and by its promise.
    pub fn rank(&mut self, attention: f64, board: &mut Board) {
        if attention != self.attention {
            (self.attention, self.is_stale) = (attention, true);
            self.aims.iter().for_each(|&(frame, worth)| board.set_worth(frame, worth * self.attention_to_aims()));
        }
        if !std::mem::take(&mut self.is_stale) {
            return;
        }
        let most_promise = self.pool.iter().map(|entry| entry.promise).fold(f64::INFINITY, f64::min);
        let (mut shorter, leader) = (Vec::<f64>::new(), self.leader.map(|leader| leader.0));
        self.pool.retain(|entry| {
            let beaten = shorter.partition_point(|&bits| bits <= entry.bits);
            shorter.insert(beaten, entry.bits);
            let behind = (entry.promise - most_promise).min(60.0);
            let merit =
                1.0 / ((1.0 + 0.5 * beaten as f64) * (1.0 + behind / 100.0) * (1.0 + (entry.searched / 50.0).powi(3)));
            let is_leader = leader == Some(entry.frame);
            let merit = if is_leader { merit.max(1.0 / (1.0 + (entry.searched / 70.0).powi(4))) } else { merit };
            let is_kept = beaten < MOST_BEATEN || is_leader;
            let worth = if is_kept { 1000.0 * attention * merit } else { 0.0 };
            if (worth - board.frames()[entry.frame].worth).abs() > 0.1 * worth {
                board.set_worth(entry.frame, worth);
            }
            is_kept
        });
    }
}
