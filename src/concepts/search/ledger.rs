//! What each concept and conjecture is worth.
//!
//! A frame has a cost in bits, and its worth halves with every four of them. The cost is the length of its definition,
//! plus what is dull or repetitive about it, less what it has led to. Nothing here knows of any particular concept.

use std::mem::discriminant;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::survey::print;
use crate::concepts::concept::Concept;
use crate::concepts::conjectures::{ATTACKS, Claim, Conjecture, SLIGHT};
use crate::concepts::term::{Sort, Term};
use crate::frames::{FrameId, Frames};

const BITS_PER_HALVING: f64 = 4.0;
/// The share of its own cost that a part passes on, and how much less that is once it is fully proven.
const PASSED_ON: f64 = 0.85;
const FORGIVEN: f64 = 0.3;
/// The bits that any mention of a part costs, and those that full proof takes off a concept.
const MENTION: f64 = 0.1;
const MERIT: f64 = 0.5;
/// The weight of conjectures at which a concept is half proven, and the share of a child's proof that its parts get.
const HALF_PROOF: f64 = 0.4;
const INHERITED: f64 = 0.85;
/// The bits that a conjecture pays for each power of ten by which its check falls short.
const UNCHECKED: f64 = 0.8;
/// The same for the members that have put it to the test.
const SCARCE: f64 = 5.0;

/// The worth, from 0 to 1000, of something that costs this many bits.
pub fn worth(cost: f64) -> f64 {
    1000.0 * (-cost.max(0.0) / BITS_PER_HALVING).exp2()
}

/// The bits that a step costs, when its rule has this worth.
pub fn bits(worth: f64) -> f64 {
    -BITS_PER_HALVING * (worth.max(1.0) / 1000.0).log2()
}

/// One frame's account.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Entry {
    /// What the step that made it cost.
    pub step: f64,
    /// A shorter definition that was found later, and what its step cost.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shortcut: Option<(Term, f64)>,
    /// The bits that the user has taken off.
    pub boost: f64,
    /// What it pays for resembling better frames.
    pub crowding: f64,
    /// How far its conjectures and its children have proven it, from 0 to 1.
    pub proof: f64,
    pub cost: f64,
}

impl Entry {
    fn passed_on(&self, cost: f64) -> f64 {
        MENTION + cost.max(0.0) * (PASSED_ON - FORGIVEN * self.proof)
    }
    /// The frame's claim on the agenda. A conjecture's falls more slowly: it has few tasks, and needs them all.
    pub fn urgency(&self, is_conjecture: bool) -> f64 {
        worth(if is_conjecture { 0.55 * self.cost } else { self.cost })
    }
}

/// The accounts of all frames.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Ledger {
    pub entries: Vec<Entry>,
    /// How many frames share each likeness.
    #[serde(skip)]
    crowd: FxHashMap<u64, u32>,
}

/// The bits that a concept pays for what makes any concept dull.
fn dullness(concept: &Concept) -> f64 {
    let traits = &concept.traits;
    let flaws: &[(bool, f64)] = match concept.sort {
        _ if concept.is_universe() => &[],
        Sort::Class => &[
            (traits.shifted, 1.5),
            (traits.share > 0.9, 1.0),
            (traits.likeness > 0.8, 2.0),
            (traits.known < 1000, 1.0),
        ],
        Sort::Function => &[
            (traits.shifted, 1.5),
            (traits.variety <= 2.0, 2.0),
            (traits.share < 0.9 && !traits.formula, 1.5),
            (traits.likeness > 2.0 / 3.0, 1.5),
            (traits.known < 250, 0.7),
        ],
        Sort::Collection => &[
            (traits.variety > 20.0, 0.5),
            (traits.regular, 3.0),
            (traits.share < 0.9, 1.0),
            (traits.likeness > 2.0 / 3.0, 2.5),
        ],
        _ => &[],
    };
    flaws.iter().filter(|flaw| flaw.0).map(|flaw| flaw.1).sum()
}

impl Ledger {
    pub fn entry(&self, id: FrameId) -> &Entry {
        &self.entries[id.0 as usize]
    }

    pub fn entry_mut(&mut self, id: FrameId) -> &mut Entry {
        &mut self.entries[id.0 as usize]
    }

    /// What it costs to mention a concept. A proven one is promoted: much of its own definition is forgiven.
    pub fn price(&self, id: FrameId) -> f64 {
        self.entry(id).passed_on(self.entry(id).cost)
    }

    /// The length of a step on these parts.
    pub fn length(&self, step: f64, parts: &[FrameId]) -> f64 {
        step + parts.iter().map(|&part| self.price(part)).sum::<f64>()
    }

    /// The length of a statement. Its concepts pass on less of their crowding, since it has crowding of its own.
    pub fn stated_length(&self, step: f64, claim: &Claim) -> f64 {
        let price =
            |part: FrameId| self.entry(part).passed_on(self.entry(part).cost - 0.25 * self.entry(part).crowding);
        step + claim.parts().into_iter().map(price).sum::<f64>()
    }

    /// The length of a concept's shortest definition.
    pub fn shortest(&self, entry: &Entry, concept: &Concept) -> f64 {
        let first = self.length(entry.step, &concept.term.parts());
        entry.shortcut.as_ref().map_or(first, |(term, step)| first.min(self.length(*step, &term.parts())))
    }

    /// A concept's cost before it is compared with the others.
    pub fn own_cost(&self, entry: &Entry, concept: &Concept) -> f64 {
        self.shortest(entry, concept) + dullness(concept) - MERIT * entry.proof - entry.boost
    }

    fn stated_cost(&self, entry: &Entry, conjecture: &Conjecture) -> f64 {
        // Until its attacks are over, it has the benefit of the doubt, which keeps them coming.
        let is_final = usize::from(conjecture.attacks) == ATTACKS.len() && conjecture.witness.is_none();
        let unchecked =
            if is_final { UNCHECKED * conjecture.shortfall() + SCARCE * conjecture.scarcity() } else { 0.0 };
        self.stated_length(entry.step, &conjecture.claim) + f64::from(conjecture.surcharge) + unchecked - entry.boost
    }

    /// Counts one more frame with this likeness. Returns the bits that tell it from the earlier ones.
    fn meet(&mut self, likeness: impl std::hash::Hash) -> f64 {
        let count = self.crowd.entry(print(likeness)).or_default();
        *count += 1;
        f64::from(*count).log2()
    }

    /// What a concept pays for the better ones that were made the same way or from the same part, or are near copies.
    fn concept_crowding(&mut self, concept: &Concept, parent: Option<FrameId>) -> f64 {
        if !concept.sort.is_tabled() {
            return 0.0;
        }
        0.5 * self.meet((0_u8, discriminant(&concept.term)))
            + 0.2 * self.meet((1_u8, parent))
            + 0.7 * self.meet((2_u8, concept.shape))
            + 2.0 * self.meet((3_u8, concept.tail))
    }

    /// What a conjecture pays for the better ones of its form, and more if they are about the same things.
    fn conjecture_crowding(&mut self, conjecture: &Conjecture, frames: &Frames) -> f64 {
        let form = (discriminant(&conjecture.claim), conjecture.witness.is_some());
        let way = if let Claim::Same(term, _) = &conjecture.claim { Some(discriminant(term)) } else { None };
        let about = conjecture.claim.parts().into_iter().filter(|&part| Concept::at(frames, part).sort.is_tabled());
        let subject = about.map(|part| self.meet((4_u8, form, part))).fold(0.0, f64::max);
        0.5 * subject + 0.6 * self.meet((5_u8, form, way)) + 2.5 * self.meet((6_u8, form, conjecture.topic))
    }

    /// Opens the account of a new concept, which until the next appraisal counts as the last of its kind. Returns its
    /// urgency.
    pub fn open(&mut self, concept: &Concept, step: f64, parent: Option<FrameId>) -> f64 {
        let entry = Entry { step, crowding: self.concept_crowding(concept, parent), ..Entry::default() };
        self.entries.push(Entry { cost: self.own_cost(&entry, concept) + entry.crowding, ..entry });
        self.entries[self.entries.len() - 1].urgency(false)
    }

    /// The same for a new conjecture.
    pub fn open_conjecture(&mut self, conjecture: &Conjecture, step: f64, frames: &Frames) -> f64 {
        let entry = Entry { step, crowding: self.conjecture_crowding(conjecture, frames), ..Entry::default() };
        self.entries.push(Entry { cost: self.stated_cost(&entry, conjecture) + entry.crowding, ..entry });
        self.entries[self.entries.len() - 1].urgency(true)
    }

    /// Brings every cost up to date. Returns the concepts and the conjectures, cheapest first by their own costs.
    pub fn appraise(&mut self, frames: &Frames) -> [Vec<(f64, FrameId)>; 2] {
        self.weigh_proof(frames);
        let mut lists = [Vec::new(), Vec::new()];
        for (id, frame) in frames.iter() {
            let (own, list) = match (frame.get(), frame.get()) {
                (Some(concept), _) => (self.own_cost(self.entry(id), concept), 0),
                (_, Some(conjecture)) => (self.stated_cost(self.entry(id), conjecture), 1),
                _ => continue,
            };
            lists[list].push((own, id));
            self.entry_mut(id).cost = own + self.entry(id).crowding;
        }
        self.crowd.clear();
        for list in &mut lists {
            list.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
            for &(own, id) in list.iter() {
                let crowding = match frames[id].get() {
                    Some(conjecture) => self.conjecture_crowding(conjecture, frames),
                    None => {
                        self.concept_crowding(Concept::at(frames, id), frames[id].provenance.parents.first().copied())
                    }
                };
                (self.entry_mut(id).crowding, self.entry_mut(id).cost) = (crowding, own + crowding);
            }
        }
        lists
    }

    /// A concept is proven by the standing conjectures about it, and by the proof of its best child.
    fn weigh_proof(&mut self, frames: &Frames) {
        let mut evidence = vec![0.0; self.entries.len()];
        for (id, conjecture) in
            frames.all::<Conjecture>().filter(|(_, it)| it.witness.is_none() && it.surcharge < SLIGHT)
        {
            for part in conjecture.claim.parts() {
                // Some of the concept's own price is left out, or only the cheap could ever be proven.
                evidence[part.0 as usize] += (worth(self.entry(id).cost - 0.4 * self.price(part)) / 1000.0).powi(2);
            }
        }
        let mut inherited = vec![0.0_f64; self.entries.len()];
        for (id, concept) in frames.all::<Concept>().rev() {
            let own = evidence[id.0 as usize];
            let proof = (own / (own + HALF_PROOF)).max(inherited[id.0 as usize]);
            self.entry_mut(id).proof = proof;
            for part in concept.term.parts() {
                inherited[part.0 as usize] = inherited[part.0 as usize].max(INHERITED * proof);
            }
        }
    }
}
