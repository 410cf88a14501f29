//! Measuring an operation or a relation, on a grid of pairs of numbers.

use rand::RngExt;

use super::{EXAMPLE_SIDE, Flaw, blurred};
use crate::concepts::concept::Concept;
use crate::concepts::hash::hash_of;
use crate::concepts::lab::{Fuel, Lab, Machine, NONE, Operator, UNKNOWN};
use crate::concepts::term::Sort;
use crate::random;

/// The side of the grid.
const GRID: u64 = 12;

pub fn measure(lab: &Lab<'_>, concept: &mut Concept, machines: bool) -> Option<Flaw> {
    const FUEL: i64 = 400_000;
    let defined = Operator::Defined(lab, &concept.term);
    // One budget for the whole survey, beside that of each call, bounds a definition that never ends.
    let left = std::cell::Cell::new(10 * FUEL);
    let apply = |a: u64, b: u64| {
        let mut fuel = Fuel(FUEL.min(left.get()));
        let value = defined.apply(a, b, &mut fuel);
        lab.count((FUEL.min(left.get()) - fuel.0) as u64);
        left.set(left.get() - (FUEL.min(left.get()) - fuel.0));
        value
    };
    let grid: Vec<Vec<u64>> = (0..=GRID).map(|a| (0..=GRID).map(|b| apply(a, b)).collect()).collect();
    let at = |a: u64, b: u64| grid[a as usize][b as usize];
    let pairs = |side: u64| (1..=side).flat_map(move |a| (1..=side).map(move |b| (a, b)));
    let triples = |side: u64| pairs(side).flat_map(move |(a, b)| (1..=side).map(move |c| (a, b, c)));
    let is_relation = concept.sort == Sort::Relation;
    let counts = |&(a, b): &(u64, u64)| if is_relation { at(a, b) == 1 } else { at(a, b) < NONE };

    let traits = &mut concept.traits;
    traits.known = GRID as u32;
    traits.share = pairs(GRID).filter(counts).count() as f32 / (GRID * GRID) as f32;
    traits.commutative = pairs(GRID).all(|(a, b)| at(a, b) == at(b, a));
    let straight = hash_of((concept.sort, Vec::from_iter(pairs(GRID).map(|(a, b)| blurred(at(a, b))))));
    let turned = hash_of((concept.sort, Vec::from_iter(pairs(GRID).map(|(a, b)| blurred(at(b, a))))));
    concept.prints = vec![if is_relation { straight } else { straight.min(turned) }];
    concept.shape = straight.min(turned);
    concept.examples = pairs(EXAMPLE_SIDE).map(|(a, b)| Some(at(a, b)).filter(|&value| value < NONE)).collect();
    if is_relation {
        let is_preorder = (1..=GRID).all(|a| at(a, a) == 1)
            && triples(GRID).all(|(a, b, c)| at(a, b) != 1 || at(b, c) != 1 || at(a, c) == 1);
        traits.equivalence = is_preorder && traits.commutative;
        traits.order = is_preorder && !traits.commutative && pairs(GRID).all(|(a, b)| a <= b || at(a, b) != 1);
    } else {
        let rises = |(a, b)| at(a, b) <= at(a + 1, b).min(at(a, b + 1)) && (a.min(b) < 2 || at(a, b) >= a.max(b));
        traits.growing = pairs(GRID).all(|(a, b)| at(a, b) != NONE) && pairs(GRID - 1).all(rises);
        traits.idempotent = (1..=GRID).all(|a| at(a, a) == a);
        traits.selective = pairs(GRID).all(|(a, b)| [a, b].contains(&at(a, b)));
        traits.identity = (0..=1).find(|&e| (1..=GRID).all(|a| at(a, e) == a));
        traits.associative =
            traits.share == 1.0 && triples(4).all(|(a, b, c)| apply(at(a, b), c) == apply(a, at(b, c)));
    }
    if machines {
        let offered: &[Machine] = if is_relation { &Machine::RELATIONS } else { &Machine::OPERATIONS };
        let on_grid = |machine: &&Machine| (0..=GRID).all(|a| (0..=GRID).all(|b| at(a, b) == machine.apply(a, b)));
        let on_samples = |machine: &&Machine| {
            let mut random = random::stream(lab.seed(), straight);
            let larger = std::iter::repeat_with(|| (random.random_range(1..=150), random.random_range(1..=40)));
            let agrees = larger.take(40).all(|(a, b)| apply(a, b) == machine.apply(a, b));
            agrees && lab.agrees_at_large(&concept.term, **machine, &mut random)
        };
        concept.machine = offered.iter().filter(on_grid).find(on_samples).copied();
    }
    let defined_pairs = || pairs(GRID).filter(|&(a, b)| a.min(b) > 1 && at(a, b) < NONE);
    let ignores = |value: fn(u64, u64) -> (u64, u64)| {
        let mut seen = std::collections::BTreeMap::new();
        defined_pairs().all(|(a, b)| *seen.entry(value(a, b)).or_insert(at(a, b)) == at(a, b))
    };
    let is_lost = pairs(EXAMPLE_SIDE).filter(|&(a, b)| at(a, b) == UNKNOWN).count() > 6;
    (is_lost || ignores(|a, _| (a, 0)) || ignores(|_, b| (0, b))).then_some(Flaw::Barren)
}
