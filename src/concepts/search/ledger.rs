//! What each concept and conjecture is worth.
//!
//! A frame has a cost in bits, and its worth halves with every four of them. The cost is the length of its definition,
//! plus what is dull about it, less what it has led to. Nothing here knows of any particular concept.

use std::hash::Hash;
use std::mem::discriminant;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::concepts::concept::Concept;
use crate::concepts::conjectures::{Claim, Conjecture, SLIGHT};
use crate::concepts::term::{Sort, Term};
use crate::frames::{FrameId, Frames};

const BITS_PER_HALVING: f64 = 4.0;

pub fn knob(name: &str, default: f64) -> f64 {
    thread_local!(static K: std::cell::RefCell<FxHashMap<String, f64>> = Default::default());
    K.with_borrow_mut(|k| match k.get(name) {
        Some(v) => *v,
        None => {
            let v = std::env::var(name).map_or(default, |v| v.parse().unwrap());
            k.insert(name.into(), v);
            v
        }
    })
}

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

/// The accounts of all frames.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Ledger {
    pub entries: Vec<Entry>,
}

/// The bits that a concept pays for what makes any concept dull.
pub fn dullness(concept: &Concept) -> f64 {
    let traits = &concept.traits;
    let flaws: &[(bool, f64)] = match concept.sort {
        _ if concept.is_universe() => &[],
        Sort::Class => &[
            (traits.regular, knob("CREG", 0.0)),
            (traits.share > 0.9, 1.0),
            (traits.likeness > 0.8, 2.0),
            (traits.known < 1000, 1.0),
        ],
        Sort::Function => &[
            (traits.regular, knob("FREG", 0.0)),
            (traits.variety <= 2.0, 2.0),
            (traits.share < 0.9 && !traits.formula, 1.5),
            (traits.likeness > 0.55, 1.5),
            (traits.known < 250, 0.7),
        ],
        Sort::Collection => &[(traits.variety > 20.0, 0.5), (traits.share < 0.9, 1.0), (traits.likeness > 0.7, 2.5)],
        _ => &[],
    };
    flaws.iter().filter(|flaw| flaw.0).map(|flaw| flaw.1).sum()
}

/// Counts how often each key has been met.
struct Tally<K>(FxHashMap<K, u32>);

impl<K: Hash + Eq> Tally<K> {
    fn new() -> Self {
        Self(FxHashMap::default())
    }

    /// The bits needed to tell this meeting from the earlier ones.
    fn bits(&mut self, key: K) -> f64 {
        let count = self.0.entry(key).or_default();
        *count += 1;
        f64::from(*count).log2()
    }
}

impl Ledger {
    pub fn entry(&self, id: FrameId) -> &Entry {
        &self.entries[id.0 as usize]
    }

    pub fn entry_mut(&mut self, id: FrameId) -> &mut Entry {
        &mut self.entries[id.0 as usize]
    }

    /// A frame's claim on the agenda. A conjecture's falls only half as fast, since it has few tasks and needs them all.
    pub fn urgency(entry: &Entry, is_conjecture: bool) -> f64 {
        worth(if is_conjecture { entry.cost * knob("URG", 0.55) } else { entry.cost })
    }

    /// What it costs to mention a concept. A proven one is promoted: most of its own definition is forgiven.
    pub fn price(&self, id: FrameId) -> f64 {
        let entry = self.entry(id);
        knob("BASE", 0.1) + entry.cost.max(0.0) * (knob("RAW", 0.85) - knob("PROM", 0.3) * entry.proof)
    }

    /// The length of a step on these parts.
    pub fn length(&self, step: f64, parts: &[FrameId]) -> f64 {
        step + parts.iter().map(|&part| self.price(part)).sum::<f64>()
    }

    /// A concept's cost before it is compared with the others.
    pub fn own_cost(&self, entry: &Entry, concept: &Concept) -> f64 {
        let first = self.length(entry.step, &concept.term.parts());
        let length = entry.shortcut.as_ref().map_or(first, |(term, step)| first.min(self.length(*step, &term.parts())));
        length + dullness(concept) - knob("MERIT", 0.5) * entry.proof - entry.boost
    }

    /// A conjecture's cost before it is compared with the others.
    pub fn stated_cost(&self, entry: &Entry, conjecture: &Conjecture) -> f64 {
        // Until the attacks are over, the benefit of the doubt keeps them coming.
        let unchecked = if conjecture.attacks > 1 { conjecture.shortfall() * 0.8 } else { 0.0 };
        let refuted = if conjecture.witness.is_some() { 0.5 } else { unchecked };
        self.length(entry.step, &conjecture.claim.parts()) + f64::from(conjecture.surcharge) + refuted - entry.boost
    }

    /// Brings every cost up to date. Returns the concepts and the conjectures, cheapest first by their own costs.
    pub fn appraise(&mut self, frames: &Frames) -> [Vec<(f64, FrameId)>; 2] {
        self.weigh_proof(frames);
        let (mut concepts, mut conjectures) = (Vec::new(), Vec::new());
        for (id, frame) in frames.iter() {
            let entry = self.entry(id);
            let (own, list) = match (frame.get(), frame.get()) {
                (Some(concept), _) => (self.own_cost(entry, concept), &mut concepts),
                (_, Some(conjecture)) => (self.stated_cost(entry, conjecture), &mut conjectures),
                _ => continue,
            };
            list.push((own, id));
            self.entry_mut(id).cost = own + self.entry(id).crowding;
        }
        for list in [&mut concepts, &mut conjectures] {
            list.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        }

        // A frame pays for each better one that was made the same way, or that is much the same thing.
        let (mut forms, mut shapes, mut families) = (Tally::new(), Tally::new(), Tally::new());
        for &(own, id) in &concepts {
            let concept = Concept::at(frames, id);
            let crowding = if concept.sort.is_tabled() {
                knob("FORM", 0.4) * forms.bits(discriminant(&concept.term))
                    + knob("SHAPE", 0.7) * if concept.shape == 0 { 0.0 } else { shapes.bits(concept.shape) }
                    + knob("FAM", 0.2) * families.bits(frames[id].provenance.parents.first())
            } else {
                0.0
            };
            (self.entry_mut(id).crowding, self.entry_mut(id).cost) = (crowding, own + crowding);
        }
        let (mut forms, mut topics, mut subjects) = (Tally::new(), Tally::new(), Tally::new());
        for &(own, id) in &conjectures {
            let Some(conjecture) = frames[id].get::<Conjecture>().filter(|it| it.witness.is_none()) else { continue };
            let way = if let Claim::Same(term, _) = &conjecture.claim { Some(discriminant(term)) } else { None };
            let form = discriminant(&conjecture.claim);
            let crowding = knob("CFORM", 0.5) * forms.bits((form, way))
                + knob("TOPIC", 2.0) * topics.bits((form, conjecture.topic))
                + knob("SUBJ", 0.5) * subjects.bits((form, conjecture.claim.parts()[0]));
            (self.entry_mut(id).crowding, self.entry_mut(id).cost) = (crowding, own + crowding);
        }
        [concepts, conjectures]
    }

    /// A concept is proven by the standing conjectures about it, and by the proof of its best child.
    fn weigh_proof(&mut self, frames: &Frames) {
        let mut evidence = vec![0.0; self.entries.len()];
        for (id, conjecture) in
            frames.all::<Conjecture>().filter(|(_, it)| it.witness.is_none() && it.surcharge < SLIGHT)
        {
            let parts = conjecture.claim.parts();
            for &part in &parts {
                // The concept's own price is left out, or the cheap would grow cheaper for being so.
                let cost = self.entry(id).cost - knob("OWN", 0.7) * self.price(part);
                evidence[part.0 as usize] += (worth(cost) / 1000.0).powi(2);
            }
        }
        let mut inherited = vec![0.0_f64; self.entries.len()];
        for (id, concept) in frames.all::<Concept>().rev() {
            let own = evidence[id.0 as usize];
            let proof = (own / (own + knob("HALF", 0.3))).max(inherited[id.0 as usize]);
            self.entry_mut(id).proof = proof;
            for part in concept.term.parts() {
                inherited[part.0 as usize] = inherited[part.0 as usize].max(knob("INH", 0.85) * proof);
            }
        }
    }
}
