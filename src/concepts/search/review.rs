//! Taking stock between rounds: new worths, new building blocks, and a higher bar for what is kept.

use super::ledger::bits;
use super::{PEERS, Search};
use crate::agenda::Board;
use crate::concepts::concept::Concept;
use crate::concepts::term::Sort;
use crate::frames::FrameId;

/// The most concepts that set the bar for a new one, however long the run.
const MOST_KEPT: usize = 50_000;

impl Search {
    /// Appraises every frame, and acts on the result.
    pub fn take_stock(&mut self, board: &mut Board<'_>) {
        let memory = &mut self.memory;
        // Reviews grow rarer, so their share of the time stays small.
        memory.next_review = memory.tasks.saturating_add(1 + memory.tasks / 16);
        let [concepts, conjectures] = memory.ledger.appraise(board.frames());
        for (id, entry) in (0..).map(FrameId).zip(&memory.ledger.entries) {
            let worth = entry.urgency(board.frames()[id].get::<Concept>().is_none());
            if (worth / board.frames()[id].worth - 1.0).abs() > 0.04 {
                board.set_worth(id, worth);
            }
        }

        // A frame is kept only if it would be among the best so many. That number grows slowly, and memory with it.
        let scale = (memory.tasks as f64).sqrt() as usize;
        let bar =
            |ranked: &[(f64, FrameId)], kept: usize| ranked.get(kept).filter(|_| !memory.blind).map(|last| last.0);
        memory.bars = [bar(&concepts, (4000 + 60 * scale).min(MOST_KEPT)), bar(&conjectures, 2000 + 4 * scale)];

        let mut ranked: Vec<FrameId> = concepts.iter().map(|&(_, id)| id).collect();
        ranked.sort_by(|&a, &b| match memory.blind {
            true => a.cmp(&b),
            false => memory.ledger.entry(a).cost.total_cmp(&memory.ledger.entry(b).cost),
        });
        ranked.retain(|&id| memory.ledger.entry(id).step < bits(0.0));
        self.promote(&ranked, scale, board);
        if !self.memory.blind {
            self.learn(&ranked, board);
        }
    }

    /// Makes the best concepts of each sort building blocks, and wakes the tasks that were waiting for more of them.
    fn promote(&mut self, ranked: &[FrameId], scale: usize, board: &mut Board<'_>) {
        let mut best: [Vec<FrameId>; Sort::COUNT] = <_>::default();
        ranked.iter().for_each(|&id| best[Concept::at(board.frames(), id).sort as usize].push(id));
        for (sort, best) in best.iter().enumerate() {
            let wanted = if sort == Sort::Collection as usize { 3 + scale / 20 } else { 8 + scale / 3 };
            let blocks = &mut self.memory.blocks[sort];
            let new: Vec<FrameId> = best.iter().copied().take(wanted).filter(|id| !blocks.contains(id)).collect();
            blocks.extend(new);
            self.memory.peers[sort] = best.iter().copied().take(PEERS).collect();
        }
        for (id, rule, sort, met) in std::mem::take(&mut self.memory.parked) {
            if (met as usize) < self.memory.blocks[sort as usize].len() {
                board.reopen(id, &rule, met, self.zeal(sort, met));
            } else {
                self.memory.parked.push((id, rule, sort, met));
            }
        }
    }
}
