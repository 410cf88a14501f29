//! Measuring a class, a function or a collection, from its table.

use super::{EXAMPLE_SIDE, EXAMPLES, Flaw, blurred};
use crate::concepts::concept::Concept;
use crate::concepts::hash::hash_of;
use crate::concepts::lab::{Fuel, Horizon, Lab, Machine, NONE, Table, UNKNOWN};
use crate::concepts::language::Value;
use crate::concepts::term::{Sort, Term};

/// The arguments up to which fingerprints are taken. They start at 2, since 1 is a special case of nearly everything.
const PROBES: [usize; 5] = [30, 100, 250, 1000, 10_000];

pub fn measure(lab: &Lab<'_>, concept: &mut Concept) -> Option<Flaw> {
    let mut table = lab.tabulate(&concept.term, concept.sort, Horizon::Usual);
    let is_sparse = |table: &Table| table.values.iter().filter(|&&value| value == 1).count() < EXAMPLES;
    if concept.sort == Sort::Class && table.known() == Horizon::Usual.top() && is_sparse(&table) {
        // A class that has had no member for a long while is not worth a wider look.
        if table.values[20..].contains(&1) {
            table = lab.tabulate(&concept.term, concept.sort, Horizon::Wide);
        }
    }
    let known = table.known();
    concept.traits.known = known as u32;
    if concept.sort == Sort::Function {
        concept.examples = (1..=EXAMPLES as u64).map(|n| Some(table.get(n)).filter(|&value| value < NONE)).collect();
    }
    lab.count(3 * known as u64);
    if known < if concept.sort == Sort::Function { 10 } else { 100 } {
        return Some(Flaw::Barren);
    }
    concept.prints = prints(&table, concept.sort);
    let is_sparse = concept.sort == Sort::Class && known > Horizon::Usual.top();
    let late = table.values.get(EXAMPLES..=if is_sparse { known } else { known.min(Horizon::Near.top()) });
    concept.tail = late.filter(|_| concept.sort != Sort::Collection).map_or(concept.prints[0], hash_of);
    let flaw = match concept.sort {
        Sort::Class => class(concept, &table),
        Sort::Function => function(concept, &table),
        _ => {
            let sizes = || (2..=100).map(|n| table.bag(n).len());
            let members = (1..=EXAMPLES).flat_map(|n| table.bag(n)).map(|&member| Some(member.into()));
            concept.examples = members.take((EXAMPLE_SIDE * EXAMPLE_SIDE) as usize).collect();
            concept.traits.regular = is_polynomial(&Vec::from_iter(sizes().map(|size| size as u64)), 1);
            concept.traits.variety = sizes().sum::<usize>() as f32 / 99.0;
            concept.traits.share = sizes().filter(|&size| size > 0).count() as f32 / 99.0;
            concept.traits.likeness = sizes().filter(|&size| size <= 1).count() as f32 / 99.0;
            return (sizes().filter(|&size| size > 1).count() < 10).then_some(Flaw::Barren);
        }
    };
    // A written definition may hide any search, so it is a mere formula only if it behaves like one.
    concept.traits.formula &= concept.traits.regular || !matches!(concept.term, Term::Written(_));
    if concept.sort == Sort::Class {
        concept.traits.has_zero = has_zero(lab, concept, &table);
    }
    if flaw.is_none() {
        concept.traits.likeness = likeness(lab, concept, &table).max(concept.traits.likeness);
    }
    flaw
}

/// Whether 0 belongs to a class. Tables begin at 1, but a function's value may be 0, and is then asked about.
fn has_zero(lab: &Lab<'_>, class: &Concept, table: &Table) -> Option<bool> {
    /// A multiple of every period up to 8.
    const PERIOD: u64 = 840;
    let repeats = || (60..=150).all(|n| table.get(n) == table.get(n + PERIOD));
    let is_formula = |id| lab.concept(id).traits.formula;
    match class.term {
        Term::Written(_) => {
            Some(lab.call(&class.term, &[Value::Number(0)], &mut Fuel(10_000))).and_then(|it| match it {
                Value::Truth(holds) => Some(holds),
                _ => None,
            })
        }
        _ if class.traits.regular && repeats() => Some(table.get(PERIOD) == 1),
        Term::Not(other) => lab.concept(other).traits.has_zero.map(|holds| !holds),
        Term::Range(f, None) if is_formula(f) => {
            let values = lab.at(Some(f), &[0, 1], Horizon::Usual, &mut Horizon::Usual.fuel())?;
            (values[0] != UNKNOWN).then(|| values.contains(&0))
        }
        Term::Range(f, None) => match lab.concept(f).term {
            // A sum of no terms is 0.
            Term::Accumulate(op, _) => lab.concept(op).traits.identity.map(|empty| empty == 0),
            Term::Fold(..) | Term::Count(_) | Term::Ways(..) => Some(lab.concept(f).examples[0] == Some(0)),
            _ => None,
        },
        // What is counted or searched for among the numbers up to n has no value at 0.
        Term::Where(f, _) | Term::Records(f) if !is_formula(f) => Some(false),
        _ => None,
    }
}

/// Gives a class or a function the machine operation that it agrees with, if there is one.
pub fn offer_machine(lab: &Lab<'_>, concept: &mut Concept) {
    let (machine, start) = match concept.sort {
        Sort::Class => {
            let values = Table::of(Machine::PrimeTest.table(Horizon::Near.top()));
            (Machine::PrimeTest, values.listed())
        }
        Sort::Function => (Machine::TotientSieve, Machine::TotientSieve.table(EXAMPLES).split_off(1)),
        _ => return,
    };
    let begins_alike = concept.examples.iter().copied().eq(start.into_iter().take(EXAMPLES).map(Some));
    if begins_alike && lab.earns(&concept.term, concept.sort, machine) {
        let known = (concept.traits.known as usize).max(Horizon::Usual.top());
        (concept.machine, concept.traits.known) = (Some(machine), known as u32);
        concept.prints = prints(&Table::of(machine.table(known)), concept.sort);
    }
}

fn prints(table: &Table, sort: Sort) -> Vec<u64> {
    let (known, mut from, mut last) = (table.known(), 2, sort as u64);
    let next = |top: usize| {
        last = match sort {
            Sort::Collection => hash_of((last, Vec::from_iter((from..=top).map(|n| table.bag(n))))),
            _ => hash_of((last, Vec::from_iter((from..=top).map(|n| blurred(table.get(n as u64)))))),
        };
        from = top + 1;
        last
    };
    PROBES.into_iter().take_while(|&top| top <= known.max(PROBES[0])).map(next).collect()
}

/// A hash of the steps between values, which adding or multiplying by a constant leaves alone.
fn shape(sort: Sort, values: &[u64]) -> u64 {
    let steps =
        || values.windows(2).take(if sort == Sort::Class { 10 } else { EXAMPLES }).map(|two| two[0].abs_diff(two[1]));
    let unit = steps().fold(0, num_integer::gcd).max(1);
    hash_of((sort, Vec::from_iter(steps().map(|step| step / unit))))
}

fn class(concept: &mut Concept, table: &Table) -> Option<Flaw> {
    let (members, known) = (table.listed(), table.known());
    let traits = &mut concept.traits;
    traits.share = members.len() as f32 / known as f32;
    traits.variety = members.len() as f32;
    let tail = &table.values[known.min(400) / 3..=known.min(400)];
    traits.regular =
        traits.share > 0.01 && (1..=tail.len() / 4).any(|period| tail[period..] == tail[..tail.len() - period]);
    concept.examples = members.iter().take(EXAMPLES).map(|&n| Some(n)).collect();
    // A class that has many members is known by its later ones, so that a few early differences make no new shape.
    concept.shape =
        shape(Sort::Class, &members[if members.len() < 40 { 0 } else { members.partition_point(|&n| n < 30) }..]);
    if !table.values[EXAMPLES..=known].contains(&0) {
        return Some(Flaw::Constant(1));
    }
    let is_endless = members.last().is_some_and(|&last| last as usize > known / 12);
    (members.iter().filter(|&&n| n > 1).count() < 4 || !is_endless).then_some(Flaw::Barren)
}

fn function(concept: &mut Concept, table: &Table) -> Option<Flaw> {
    let values = &table.values[1..=table.known()];
    let mut distinct: Vec<u64> = values[1..].iter().take(250).copied().filter(|&value| value != NONE).collect();
    distinct.sort_unstable();
    distinct.dedup();
    let defined = values.iter().filter(|&&value| value != NONE).count();
    let traits = &mut concept.traits;
    traits.share = defined as f32 / values.len() as f32;
    traits.variety = distinct.len() as f32;
    let share = |count: usize| count as f32 / defined.max(1) as f32;
    let unmoved = values.iter().zip(1..).filter(|&(&value, n)| value == n).count();
    traits.likeness = share(unmoved.max(values.iter().filter(|&&value| Some(&value) == distinct.first()).count()));
    traits.increasing = defined == values.len() && values[1..].is_sorted_by(|a, b| a < b);
    traits.rising = values[1..].iter().filter(|&&value| value != NONE).is_sorted();
    traits.growing = defined == values.len() && values.iter().zip(0..).all(|(&value, n)| value + 1 >= n);
    traits.regular =
        values.len() >= 100 && (1..=6).chain([8, 9, 12]).any(|period| is_polynomial(&values[27..100], period));
    concept.shape = shape(Sort::Function, &values[1..]);
    let tail = &values[values.len().min(2 * EXAMPLES) / 2..];
    if tail[0] != NONE && tail.iter().all(|&value| value == tail[0]) {
        Some(Flaw::Constant(tail[0]))
    } else if tail.iter().rev().zip((1..=values.len() as u64).rev()).all(|(&value, n)| value == n) {
        Some(Flaw::Identity)
    } else {
        (defined < 8 || distinct.len() < 2 || tail.iter().all(|&value| value == NONE)).then_some(Flaw::Barren)
    }
}

/// Whether the values are a polynomial of low degree on each residue class.
fn is_polynomial(values: &[u64], period: usize) -> bool {
    let mut differences = values.to_vec();
    for _ in 0..(60 / period).min(9) {
        (period..differences.len())
            .for_each(|n| differences[n - period] = differences[n].wrapping_sub(differences[n - period]));
        differences.truncate(differences.len() - period);
    }
    differences.iter().all(|&difference| difference == 0)
}

fn likeness(lab: &Lab<'_>, concept: &Concept, table: &Table) -> f32 {
    let with = |part| {
        let part = lab.table(part, Horizon::Usual);
        let pairs = table.values.iter().zip(&part.values).skip(2);
        let counted = pairs.filter(|&(&a, &b)| a.max(b) != UNKNOWN && (concept.sort != Sort::Class || a.max(b) == 1));
        let (same, all) = counted.fold((0, 0), |(same, all), (a, b)| (same + u32::from(a == b), all + 1));
        same as f32 / all.max(1) as f32
    };
    concept
        .term
        .parts()
        .into_iter()
        .filter(|&part| lab.concept(part).sort == concept.sort)
        .map(with)
        .fold(0.0, f32::max)
}
