//! What each concept and conjecture is worth.
//!
//! A frame has a cost in bits, and its worth halves with every four of them. The cost is the length of its definition,
//! plus what is dull or repetitive about it, less what it has led to. Nothing here knows of any particular concept.

use std::mem::discriminant;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use crate::concepts::concept::Concept;
use crate::concepts::conjectures::{ATTACKS, Claim, Conjecture};
use crate::concepts::hash::hash_of;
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
/// The shares of its length and of its crowding that full renown takes off a concept.
const RENOWN_LENGTH: f64 = 0.2;
const RENOWN_CROWDING: f64 = 0.5;
/// The bits up to which a second definition or a law counts in full, and the count at which renown is a half.
const BRIEF: f64 = 6.0;
const HALF_RENOWN: f64 = 1.2;
/// The share of its crowding that a plain formula keeps to itself. One shift is much like another, but what is made
/// with them is not.
const PLAIN: f64 = 0.8;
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
    /// The part of that which it pays for being a better concept again, but for a few small numbers.
    pub echo: f64,
    /// The bits that its renown has taken off.
    pub relief: f64,
    /// How far its conjectures and its children have proven it, from 0 to 1.
    pub proof: f64,
    /// How far its other definitions and its laws have set it apart, from 0 to 1.
    pub renown: f64,
    /// Whether it was a refuted conjecture at the last appraisal.
    pub has_fallen: bool,
    /// Whether it is a polynomial or periodic formula.
    pub is_plain: bool,
    pub cost: f64,
}

impl Entry {
    fn passed_on(&self, cost: f64) -> f64 {
        MENTION + cost.max(0.0) * (PASSED_ON - FORGIVEN * self.proof)
    }

    /// The frame's claim on the agenda. A conjecture's falls more slowly: it has few tasks, and needs them all.
    pub fn urgency(&self, is_conjecture: bool) -> f64 {
        worth(if is_conjecture { 0.48 * self.cost } else { self.cost })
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
        let entry = self.entry(id);
        entry.passed_on(entry.cost - if entry.is_plain { PLAIN * entry.crowding } else { 0.0 })
    }

    /// The length of a step on these parts.
    pub fn length(&self, step: f64, parts: &[FrameId]) -> f64 {
        step + parts.iter().map(|&part| self.price(part)).sum::<f64>()
    }

    /// The length of a statement. Its concepts pass on less of their crowding, since it has crowding of its own. They
    /// get nothing for their renown, or a statement would raise itself. What is said of an echo has been said before.
    pub fn stated_length(&self, step: f64, claim: &Claim) -> f64 {
        let price = |part: FrameId| {
            let entry = self.entry(part);
            entry.passed_on(entry.cost + entry.relief - 0.25 * entry.crowding) + 0.5 * entry.echo
        };
        step + claim.parts().into_iter().map(price).sum::<f64>()
    }

    /// The length of a concept's shortest definition.
    pub fn shortest(&self, entry: &Entry, concept: &Concept) -> f64 {
        let first = self.length(entry.step, &concept.term.parts());
        entry.shortcut.as_ref().map_or(first, |(term, step)| first.min(self.length(*step, &term.parts())))
    }

    /// A concept's cost before it is compared with the others.
    pub fn own_cost(&self, entry: &Entry, concept: &Concept) -> f64 {
        let length = self.shortest(entry, concept) + dullness(concept);
        length * (1.0 - RENOWN_LENGTH * entry.renown) - MERIT * entry.proof - entry.boost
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
        let count = self.crowd.entry(hash_of(likeness)).or_default();
        *count += 1;
        f64::from(*count).log2()
    }

    /// What a concept pays for the better ones that were made the same way or from the same part, or are near copies.
    fn concept_crowding(&mut self, concept: &Concept, parent: Option<FrameId>) -> f64 {
        if !concept.sort.is_tabled() {
            return 0.0;
        }
        let relation = if let Term::Compare(relation, ..) = concept.term { Some(relation) } else { None };
        // A proven concept is expected to have many children.
        let unproven = 1.0 - parent.map_or(0.0, |parent| self.entry(parent).proof);
        0.5 * self.meet((0_u8, discriminant(&concept.term), relation))
            + 0.2 * unproven * self.meet((1_u8, parent))
            + 0.7 * self.meet((2_u8, concept.shape))
    }

    /// What a concept pays for the better ones that differ from it at small numbers only.
    fn echo(&mut self, concept: &Concept) -> f64 {
        if concept.sort.is_tabled() { 2.0 * self.meet((3_u8, concept.tail)) } else { 0.0 }
    }

    /// What a conjecture pays for the better ones of its form, and more if they are about the same things.
    fn conjecture_crowding(&mut self, conjecture: &Conjecture, has_fallen: bool, frames: &Frames) -> f64 {
        let form = (discriminant(&conjecture.claim), has_fallen);
        let way = if let Claim::Same(term, _) = &conjecture.claim { Some(discriminant(term)) } else { None };
        let about = conjecture.claim.parts().into_iter().filter(|&part| Concept::at(frames, part).sort.is_tabled());
        let subject = about.map(|part| self.meet((4_u8, form, part))).fold(0.0, f64::max);
        0.5 * subject + 0.6 * self.meet((5_u8, form, way)) + 2.5 * self.meet((6_u8, form, conjecture.topic))
    }

    /// Counts a frame among its likes. Returns what it pays for those that were counted before it, and for an echo.
    fn crowding(&mut self, id: FrameId, frames: &Frames) -> (f64, f64) {
        if let Some(conjecture) = frames[id].get() {
            return (self.conjecture_crowding(conjecture, self.entry(id).has_fallen, frames), 0.0);
        }
        let concept = Concept::at(frames, id);
        (self.concept_crowding(concept, frames[id].provenance.parents.first().copied()), self.echo(concept))
    }

    /// Counts the likenesses of a saved run's frames.
    pub fn recount(&mut self, frames: &Frames) {
        frames.iter().for_each(|(id, _)| _ = self.crowding(id, frames));
    }

    /// Opens the account of a new concept, which until the next appraisal counts as the last of its kind. Returns its
    /// urgency.
    pub fn open(&mut self, concept: &Concept, step: f64, parent: Option<FrameId>) -> f64 {
        let (is_plain, echo) = (concept.traits.regular && concept.traits.formula, self.echo(concept));
        let entry =
            Entry { step, is_plain, echo, crowding: self.concept_crowding(concept, parent) + echo, ..<_>::default() };
        self.entries.push(Entry { cost: self.own_cost(&entry, concept) + entry.crowding, ..entry });
        self.entries[self.entries.len() - 1].urgency(false)
    }

    /// The same for a new conjecture.
    pub fn open_conjecture(&mut self, conjecture: &Conjecture, step: f64, frames: &Frames) -> f64 {
        let entry = Entry { step, crowding: self.conjecture_crowding(conjecture, false, frames), ..Entry::default() };
        self.entries.push(Entry { cost: self.stated_cost(&entry, conjecture) + entry.crowding, ..entry });
        self.entries[self.entries.len() - 1].urgency(true)
    }

    /// Brings every cost up to date. Returns the concepts and the conjectures, cheapest first by their own costs.
    pub fn appraise(&mut self, frames: &Frames) -> [Vec<(f64, FrameId)>; 2] {
        self.weigh_renown(frames);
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
                self.entry_mut(id).has_fallen = frames[id].get::<Conjecture>().is_some_and(|it| it.witness.is_some());
                let (likes, echo) = self.crowding(id, frames);
                let entry = self.entry_mut(id);
                let (of_length, of_likes) = (RENOWN_LENGTH * entry.renown, RENOWN_CROWDING * entry.renown);
                (entry.crowding, entry.echo) = (likes * (1.0 - of_likes) + echo, echo);
                entry.relief = own.max(0.0) * of_length / (1.0 - of_length) + likes * of_likes;
                entry.cost = own + entry.crowding;
            }
        }
        lists
    }

    /// A concept gains renown when it is reached again from other roots, or obeys a law. How long its own definition is
    /// plays no part, so a concept that comes late can still make its name.
    fn weigh_renown(&mut self, frames: &Frames) {
        let (mut reasons, mut topics) = (vec![0.0; self.entries.len()], FxHashSet::default());
        for (id, conjecture) in frames.all::<Conjecture>().filter(|(_, it)| it.is_telling()) {
            let Some(subject) = conjecture.claim.subject().map(|subject| Concept::at(frames, subject)) else {
                continue;
            };
            // Any polynomial can be written in many ways.
            let is_polynomial = subject.sort == Sort::Function && subject.traits.regular;
            if !is_polynomial && topics.insert((subject.id, conjecture.topic)) {
                let length = self.stated_length(self.entry(id).step, &conjecture.claim) - self.price(subject.id);
                reasons[subject.id.0 as usize] += worth(length + f64::from(conjecture.surcharge) - BRIEF) / 1000.0;
            }
        }
        self.entries.iter_mut().zip(reasons).for_each(|(entry, own)| entry.renown = own / (own + HALF_RENOWN));
    }

    /// A concept is proven by the standing conjectures about it, and by the proof of its best child.
    fn weigh_proof(&mut self, frames: &Frames) {
        let mut evidence = vec![0.0; self.entries.len()];
        for (id, conjecture) in frames.all::<Conjecture>().filter(|(_, it)| it.is_telling()) {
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
