//! How each term of one number becomes a table. `None` means that the fuel ran out.

use super::calls::entry;
use super::{Fuel, Horizon, Lab, Machine, NONE, Table, UNKNOWN};
use crate::concepts::language::Value;
use crate::concepts::term::{Repeats, Side, Sort, Term};
use crate::frames::FrameId as Id;

/// The most members that a collection's table holds, beside 20 for each argument.
const SPARE_MEMBERS: usize = 40_000;

/// The last member of a bag, and what the others combine to.
type LastPart = Option<(u32, u32)>;

/// Membership as an entry. Where a part has no value, the number is no member.
fn member(entries: [u64; 2], holds: bool) -> u64 {
    if entries.contains(&UNKNOWN) { UNKNOWN } else { holds.into() }
}

fn zip(left: &[u64], right: &[u64], mut combine: impl FnMut(u64, u64) -> u64) -> Vec<u64> {
    left.iter().zip(right).map(|(&a, &b)| combine(a, b)).collect()
}

fn marks(top: usize, members: impl IntoIterator<Item = u64>) -> Vec<u64> {
    let mut values = vec![0; top + 1];
    members.into_iter().filter(|&n| n <= top as u64).for_each(|n| values[n as usize] = 1);
    values
}

pub(super) fn collection(
    top: usize,
    fuel: &mut Fuel,
    mut fill: impl FnMut(usize, &mut Vec<u32>, &mut Fuel) -> Option<()>,
) -> Option<Table> {
    let mut table = Table { values: vec![0], ..Table::default() };
    for n in 1..=top {
        fill(n, &mut table.members, fuel)?;
        table.values.push(table.members.len() as u64);
        (table.members.len() <= SPARE_MEMBERS + 20 * top).then_some(())?;
    }
    fuel.burn(table.members.len() + top).map(|()| table)
}

impl Lab<'_> {
    pub(super) fn build(&self, term: &Term, sort: Sort, horizon: Horizon, fuel: &mut Fuel) -> Option<Table> {
        let mut values = match sort {
            Sort::Collection => return self.collect(term, horizon, fuel),
            _ if term.is_pointwise() => {
                self.pointwise(term, sort, &Vec::from_iter(0..=horizon.top() as u64), horizon, fuel)?
            }
            Sort::Class => self.class(term, horizon, fuel)?,
            _ => self.function(term, horizon, fuel)?,
        };
        fuel.burn(values.len())?;
        if let Some(unused) = values.first_mut() {
            *unused = if sort == Sort::Class { 0 } else { NONE };
        }
        Some(Table::of(values))
    }

    pub(super) fn pointwise(
        &self,
        term: &Term,
        sort: Sort,
        points: &[u64],
        horizon: Horizon,
        fuel: &mut Fuel,
    ) -> Option<Vec<u64>> {
        let at = |side: Side, points: &[u64], fuel: &mut Fuel| self.at(side, points, horizon, fuel);
        let of = |id: Id, fuel: &mut Fuel| at(Some(id), points, fuel);
        let mut values: Vec<u64> = match *term {
            Term::Tallies(_) => vec![1; points.len()],
            Term::Coalesce(operation) => {
                return self.pointwise(&Term::Combine(operation, None, None), sort, points, horizon, fuel);
            }
            Term::Fix(operation, place, constant) => {
                let operator = self.operator(operation);
                let apply = |&n: &u64| {
                    let (a, b) = place.arrange(constant, n);
                    operator.apply(a, b, fuel)
                };
                points.iter().map(apply).collect()
            }
            Term::Compose(outer, inner) | Term::Preimage(inner, outer) => at(Some(outer), &of(inner, fuel)?, fuel)?,
            Term::Combine(operation, left, right) | Term::Compare(operation, left, right) => {
                let operator = self.operator(operation);
                zip(&at(left, points, fuel)?, &at(right, points, fuel)?, |a, b| operator.apply(a, b, fuel))
            }
            Term::Where(function, wanted) => of(function, fuel)?.iter().map(|&v| member([v, v], v == wanted)).collect(),
            Term::Not(class) => of(class, fuel)?.iter().map(|&v| member([v, v], v != 1)).collect(),
            Term::Both(s, t) => zip(&of(s, fuel)?, &of(t, fuel)?, |a, b| member([a, b], a == 1 && b == 1)),
            Term::Except(s, t) => zip(&of(s, fuel)?, &of(t, fuel)?, |a, b| member([a, b], a == 1 && b != 1)),
            Term::Stays(function, class) => {
                let after = at(Some(class), &of(function, fuel)?, fuel)?;
                zip(&of(class, fuel)?, &after, |a, b| if a == 0 { 0 } else { member([a, b], b == 1) })
            }
            _ => points.iter().map(|&n| entry(self.call(term, &[Value::Number(n)], fuel))).collect(),
        };
        if sort == Sort::Class {
            values.iter_mut().zip(points).filter(|(v, n)| **v == NONE || **n == 0).for_each(|(value, _)| *value = 0);
        }
        fuel.burn(points.len()).map(|()| values)
    }

    fn function(&self, term: &Term, horizon: Horizon, fuel: &mut Fuel) -> Option<Vec<u64>> {
        let table = |id: Id| self.table(id, horizon);
        let start = std::iter::once(NONE);
        Some(match *term {
            Term::Inverse(function) => {
                let function = table(function);
                let top = rising_top(&function, horizon);
                let mut values = vec![NONE; top + 1];
                for n in (1..=function.known()).rev().filter(|&n| function.values[n] <= top as u64) {
                    values[function.values[n] as usize] = n as u64;
                }
                values
            }
            Term::Recur(operation, second) => {
                let (operator, mut values) = (self.operator(operation), vec![NONE, 1, second]);
                for n in 3..=horizon.top() {
                    values.push(operator.apply(values[n - 1], values[n - 2], fuel));
                }
                values
            }
            Term::Count(bags) => start.chain(table(bags).values.windows(2).map(|ends| ends[1] - ends[0])).collect(),
            Term::Fold(operation, bags, function) => {
                let (operator, bags, function) = (self.operator(operation), table(bags), function.map(table));
                let of = |&k: &u32| function.as_ref().map_or(k.into(), |function| function.get(k.into()));
                let empty = self.concept(operation).traits.identity.unwrap_or(NONE);
                let fold = |n| bags.bag(n).iter().map(of).reduce(|a, b| operator.apply(a, b, fuel)).unwrap_or(empty);
                start.chain((1..=bags.top()).map(fold)).collect()
            }
            Term::Accumulate(operation, function) => {
                let values = self.at(function, &Vec::from_iter(0..=horizon.top() as u64), horizon, fuel)?;
                self.running(operation, values, fuel)
            }
            Term::Amass(operation, class) => {
                self.running(operation, start.chain(self.members(class, horizon)).collect(), fuel)
            }
            Term::Census(class) => {
                let class = table(class);
                let count = |total: &mut u64, &is_in: &u64| {
                    *total += is_in;
                    Some(*total)
                };
                class.values.iter().take(class.known() + 1).scan(0, count).collect()
            }
            Term::Nth(class) => start.chain(self.members(class, horizon)).collect(),
            Term::Gap(class) => {
                start.chain(self.members(class, horizon).windows(2).map(|two| two[1] - two[0])).collect()
            }
            Term::Next(class) => {
                let mut values = Vec::new();
                table(class).listed().into_iter().for_each(|member| values.resize(member as usize, member));
                values
            }
            Term::Splits(operation, class) => self.splits(operation, &table(class), fuel)?,
            Term::Ways(operation, class, repeats) => self.ways(operation, &table(class), repeats, fuel)?.0,
            _ => Vec::new(),
        })
    }

    fn running(&self, operation: Id, mut values: Vec<u64>, fuel: &mut Fuel) -> Vec<u64> {
        let operator = self.operator(operation);
        (2..values.len()).for_each(|n| values[n] = operator.apply(values[n - 1], values[n], fuel));
        values
    }

    /// A class's members in order. For a sparse one it looks a horizon further.
    fn members(&self, class: Id, horizon: Horizon) -> Vec<u64> {
        let mut members = self.table(class, horizon).listed();
        if members.len() < 100 && horizon < Horizon::Wide {
            members = self.table(class, Horizon::Wide).listed();
        }
        members.truncate(horizon.top());
        members
    }

    fn class(&self, term: &Term, horizon: Horizon, fuel: &mut Fuel) -> Option<Vec<u64>> {
        let table = |id: Id| self.table(id, horizon);
        Some(match *term {
            Term::Range(function, class) => {
                let (function, class) = (table(function), class.map(table));
                let mut top = rising_top(&function, horizon);
                let mut arguments: Vec<u64> = (1..=function.known() as u64).collect();
                if let Some(class) = class {
                    arguments.retain(|&n| class.get(n) == 1);
                    top = top.min(class.known().saturating_sub(slack(&function)));
                }
                marks(top, arguments.into_iter().map(|n| function.get(n)))
            }
            Term::Records(function) => {
                let (function, mut best) = (table(function), None);
                let is_record = |&n: &u64| {
                    let value = Some(function.get(n)).filter(|&value| value != NONE);
                    value > best && std::mem::replace(&mut best, value) < value
                };
                marks(function.known(), (1..=function.known() as u64).filter(is_record))
            }
            Term::Pairs(operation, class) if self.concept(operation).machine == Some(Machine::Add) => {
                sums(&table(class), fuel)?
            }
            Term::Pairs(operation, class) => {
                self.splits(operation, &table(class), fuel)?.into_iter().map(|ways| ways.min(1)).collect()
            }
            _ => Vec::new(),
        })
    }

    fn collect(&self, term: &Term, horizon: Horizon, fuel: &mut Fuel) -> Option<Table> {
        let sifted = |bags: &Table, top: usize, fuel: &mut Fuel, keep: &dyn Fn(usize, u32) -> bool| {
            collection(top, fuel, |n, members, fuel| {
                members.extend(bags.bag(n).iter().filter(|&&k| keep(n, k)));
                fuel.burn(bags.bag(n).len())
            })
        };
        match *term {
            Term::Sources(operation) => self.sources(operation, horizon.top(), fuel),
            Term::Related(relation) => collection(horizon.top(), fuel, |n, members, fuel| {
                let relation = self.operator(relation);
                for k in 1..=n as u32 {
                    match relation.apply(k.into(), n as u64, fuel) {
                        1 => members.push(k),
                        UNKNOWN => return None,
                        _ => {}
                    }
                }
                fuel.burn(n)
            }),
            Term::Proper(bags) => {
                let bags = self.table(bags, horizon);
                sifted(&bags, bags.top(), fuel, &|n, k| k as usize != n)
            }
            Term::Sift(bags, class) => {
                let (bags, class) = (self.table(bags, horizon), self.table(class, horizon));
                sifted(&bags, bags.top().min(class.known()), fuel, &|_, k| class.get(k.into()) == 1)
            }
            Term::Parts(operation, class, repeats) => {
                let (ways, last) = self.ways(operation, &self.table(class, horizon), repeats, fuel)?;
                // The table ends where the parts cease to be unique. Of a stand-in class, any parts will do.
                let is_end = |&ways: &u64| ways > 1 && self.scrambled.is_none();
                let top = ways.iter().position(is_end).unwrap_or(ways.len()).saturating_sub(1);
                collection(top, fuel, |n, members, _| {
                    let start = members.len();
                    let chain = std::iter::successors(last[n], |&(_, before)| last[before as usize]);
                    members.extend(chain.map(|(part, _)| part));
                    members[start..].reverse();
                    Some(())
                })
            }
            _ => Some(Table::default()),
        }
    }

    fn sources(&self, operation: Id, top: usize, fuel: &mut Fuel) -> Option<Table> {
        let operator = self.operator(operation);
        let mut found: Vec<(u32, u32)> = Vec::new();
        for a in 1..=top as u64 {
            let mut last = 0;
            for b in 1..=top as u64 {
                match operator.apply(a, b, fuel) {
                    UNKNOWN if b == 1 || matches!(operator, super::Operator::Defined(..)) => return None,
                    n if n > top as u64 => break,
                    n if n > last => found.push((n as u32, a as u32)),
                    _ => continue,
                }
                last = found.last()?.0.into();
            }
            fuel.burn(1).filter(|()| found.len() <= SPARE_MEMBERS + 20 * top)?;
        }
        // A counting sort by result, which leaves each bag in order.
        let mut ends = vec![0; top + 2];
        found.iter().for_each(|&(n, _)| ends[n as usize + 1] += 1);
        (1..ends.len()).for_each(|n| ends[n] += ends[n - 1]);
        let mut members = vec![0; found.len()];
        for (n, a) in found {
            members[ends[n as usize] as usize] = a;
            ends[n as usize] += 1;
        }
        ends.pop();
        Some(Table { values: ends, members, steps: 0 })
    }

    /// For each number, how many unordered pairs of members a growing operation takes to it.
    fn splits(&self, operation: Id, class: &Table, fuel: &mut Fuel) -> Option<Vec<u64>> {
        let (operator, members) = (self.operator(operation), class.listed());
        let mut counts = vec![0; class.known() + 1];
        for (place, &a) in members.iter().enumerate() {
            for &b in &members[place..] {
                let result = Some(operator.apply(a, b, fuel)).filter(|&result| result != UNKNOWN)?;
                let Some(count) = counts.get_mut(result as usize) else { break };
                *count += 1;
            }
            fuel.burn(1)?;
        }
        Some(counts)
    }

    /// For each number, how many bags of members combine to it; and the last part of one such bag.
    fn ways(
        &self,
        operation: Id,
        class: &Table,
        repeats: Repeats,
        fuel: &mut Fuel,
    ) -> Option<(Vec<u64>, Vec<LastPart>)> {
        let (operator, top) = (self.operator(operation), class.known());
        let identity = self.concept(operation).traits.identity?;
        let (mut ways, mut last) = (vec![0_u64; top + 1], vec![None; top + 1]);
        *ways.get_mut(identity as usize)? = 1;
        let mut moves = Vec::new();
        for part in class.listed().into_iter().filter(|&part| part != identity) {
            for from in identity..=top as u64 {
                match operator.apply(from, part, fuel) {
                    UNKNOWN => return None,
                    to if to > top as u64 => break,
                    to if to > from => moves.push((from as usize, to as usize)),
                    _ => {}
                }
            }
            fuel.burn(1)?;
            // Going upwards lets a part build on itself, and going downwards does not.
            if repeats == Repeats::Barred {
                moves.reverse();
            }
            for (from, to) in moves.drain(..) {
                if ways[from] > 0 {
                    ways[to] = Some(ways[to].saturating_add(ways[from])).filter(|&sum| sum < NONE).unwrap_or(UNKNOWN);
                    last[to] = Some((part as u32, from as u32));
                }
            }
        }
        Some((ways, last))
    }
}

/// By how much a function's values fall short of their arguments, at most.
fn slack(function: &Table) -> usize {
    (1..=function.known()).map(|n| (n as u64).saturating_sub(function.values[n]) as usize).max().unwrap_or(0)
}

/// How far the values of a growing function are all in its table.
fn rising_top(function: &Table, horizon: Horizon) -> usize {
    let values = function.values.get(1..=function.known()).unwrap_or_default();
    match values.last() {
        Some(&last) if last < NONE && values.is_sorted() => last.min(horizon.top() as u64) as usize,
        _ => function.known().saturating_sub(slack(function)),
    }
}

/// The sums of two members, 64 at a time.
fn sums(class: &Table, fuel: &mut Fuel) -> Option<Vec<u64>> {
    let (top, members) = (class.known(), class.listed());
    let words = top / 64 + 1;
    let (mut bits, mut found) = (vec![0_u64; words + 1], vec![0_u64; words]);
    members.iter().for_each(|&n| bits[n as usize / 64 + 1] |= 1 << (n % 64));
    for &a in members.iter().take_while(|&&a| a as usize <= top / 2) {
        let (skip, shift) = (a as usize / 64, a % 64);
        fuel.burn((words - skip) / 8 + 1)?;
        for (word, two) in found[skip..].iter_mut().zip(bits.windows(2)) {
            *word |= two[1] << shift | two[0] >> 1 >> (63 - shift);
        }
    }
    Some((0..=top).map(|n| found[n / 64] >> (n % 64) & 1).collect())
}
