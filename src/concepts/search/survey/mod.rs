//! Filling in a new concept's frame: its examples, its fingerprints and its measured traits.

mod bags;
mod pairs;
mod tabled;

pub use tabled::offer_machine;

use crate::concepts::concept::{Concept, Traits};
use crate::concepts::lab::{Lab, NONE};
use crate::concepts::term::{Sort, Term};
use crate::frames::Frames;

/// How many examples a class or a function keeps.
pub const EXAMPLES: usize = 30;
/// The side of the table that an operation keeps as examples.
pub const EXAMPLE_SIDE: u64 = 6;

/// Why a term deserves no frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Flaw {
    /// It has one value everywhere. For a class that is 1, and every number is a member.
    Constant(u64),
    /// It gives back its argument.
    Identity,
    /// It has too few examples, or too few are known.
    Barren,
}

/// The steps in a definition, with its parts of one number written out in full.
pub fn steps_in(frames: &Frames, term: &Term) -> u32 {
    let parts = term.parts().into_iter().map(|part| Concept::at(frames, part));
    1 + parts.filter(|part| part.sort.is_tabled()).map(|part| part.traits.size).sum::<u32>()
}

/// Measures a term. With `machines`, an operation or a relation may earn a fast one.
pub fn survey(lab: &Lab<'_>, term: Term, action: &str, machines: bool) -> (Concept, Option<Flaw>) {
    let parts: Vec<&Concept> = term.parts().into_iter().map(|part| lab.concept(part)).collect();
    let tabled = || parts.iter().filter(|part| part.sort.is_tabled());
    let is_shift = |part: &&Concept| {
        part.sort == Sort::Function
            && part.examples[EXAMPLES / 2..].windows(2).all(|two| two[0].is_some_and(|value| two[1] == Some(value + 1)))
    };
    let traits = Traits {
        shifted: matches!(term, Term::Compose(..) | Term::Preimage(..) | Term::Range(..) | Term::Accumulate(..))
            && parts.iter().any(is_shift),
        formula: term.is_pointwise() && tabled().all(|part| part.traits.formula),
        size: steps_in(lab.frames, &term),
        ..Traits::default()
    };
    let (id, sort, action) = (lab.frames.next_id(), lab.sort(&term), action.to_owned());
    let (examples, prints) = (Vec::new(), Vec::new());
    let mut concept =
        Concept { id, term, sort, name: None, action, machine: None, examples, prints, shape: 0, tail: 0, traits };
    let flaw = match sort {
        Sort::Class | Sort::Function | Sort::Collection => tabled::measure(lab, &mut concept),
        Sort::Operation | Sort::Relation => pairs::measure(lab, &mut concept, machines),
        Sort::BagRelation | Sort::BagOperation => bags::measure(lab, &mut concept),
    };
    (concept, flaw)
}

/// Zero and "no value" count as the same, so that a concept is not kept twice for a convention.
fn blurred(value: u64) -> u64 {
    if value == NONE { 0 } else { value }
}
