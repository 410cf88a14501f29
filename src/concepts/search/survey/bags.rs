//! Measuring a concept of bags and atoms, on all the small ones.

use super::Flaw;
use crate::concepts::concept::Concept;
use crate::concepts::hash::hash_of;
use crate::concepts::lab::{Fuel, Lab};
use crate::concepts::language::{Type, Value};
use crate::concepts::term::Term;

pub fn measure(lab: &Lab<'_>, concept: &mut Concept) -> Option<Flaw> {
    let signature = concept.signature();
    let mut fuel = Fuel(2_000_000);
    let samples = |place: usize| signature.takes.get(place).map_or(vec![Value::None], |of| of.samples(4));
    let (lefts, rights) = (samples(0), samples(1));
    let mut row = |&a: &Value| Vec::from_iter(rights.iter().map(|&b| lab.call(&concept.term, &[a, b], &mut fuel)));
    let results: Vec<Vec<Value>> = lefts.iter().map(&mut row).collect();
    lab.count((2_000_000 - fuel.0) as u64);

    let all = || results.iter().flatten();
    let counts = |value: &&Value| !matches!(value, Value::None | Value::Unknown | Value::Truth(false));
    let traits = &mut concept.traits;
    traits.share = all().filter(counts).count() as f32 / all().count() as f32;
    concept.prints = vec![hash_of((&signature, &results))];
    concept.shape = concept.prints[0];
    let number = |value: &Value| match *value {
        Value::Truth(holds) => Some(holds.into()),
        Value::Bag(bag) => bag.as_tally(),
        _ => None,
    };
    // The first row of two arguments is that of the empty bag, which tells little.
    concept.examples = all().skip(if rights.len() > 1 { rights.len() } else { 0 }).take(12).map(number).collect();
    if signature.takes == [Type::Bag; 2] && signature.gives == Type::Truth {
        // In an equivalence, two things are related exactly when they are related to the same things.
        let related = |a: usize, b: usize| results[a][b] == Value::Truth(true);
        traits.equivalence =
            (0..lefts.len()).all(|a| (0..lefts.len()).all(|b| related(a, b) == (results[a] == results[b])));
    }
    if matches!(concept.term, Term::Canonical(_)) {
        let tallies: Option<std::collections::BTreeSet<u64>> = all().map(number).collect();
        traits.tallies = tallies.is_some_and(|tallies| tallies.into_iter().eq(0..=4));
        if all().eq(&lefts) {
            return Some(Flaw::Barren);
        }
    }
    (all().all(|value| *value == results[0][0]) || all().any(|value| *value == Value::Unknown)).then_some(Flaw::Barren)
}
