//! The search for counterexamples. A case that is unknown counts neither for a claim nor against it.

use super::Claim;
use crate::concepts::lab::{Fuel, Horizon, Lab, NONE, Table, UNKNOWN};
use crate::concepts::language::{Type, Value};
use crate::concepts::term::{Side, Sort};
use crate::frames::FrameId;

/// More failures than a conjecture may have as exceptions.
const ENOUGH_FAILURES: usize = 6;

/// What a search found.
#[derive(Debug, Default)]
pub struct Evidence {
    /// Every case up to here was decided.
    pub checked: u64,
    /// For a claim about the members of a class, how many lie that far.
    pub instances: Option<u64>,
    /// The first few cases that fail.
    pub failures: Vec<Vec<Value>>,
}

/// Tries the numbers from 1 to `top`.
fn scan(top: usize, mut holds: impl FnMut(u64) -> Option<bool>) -> Evidence {
    let mut evidence = Evidence::default();
    for n in 1..=top as u64 {
        match holds(n) {
            Some(false) if evidence.failures.len() == ENOUGH_FAILURES => break,
            Some(false) => evidence.failures.push(vec![Value::Number(n)]),
            Some(true) => {}
            None => continue,
        }
        evidence.checked += u64::from(evidence.checked + 1 == n);
    }
    evidence
}

fn decided(table: Option<&Table>, n: u64) -> Option<u64> {
    Some(table.map_or(n, |table| table.get(n))).filter(|&value| value != UNKNOWN)
}

impl Claim {
    /// Searches up to the horizon.
    pub fn check(&self, lab: &Lab<'_>, horizon: Horizon) -> Evidence {
        let table = |id: FrameId| lab.table(id, horizon);
        let pairwise = |left: Option<&Table>, right: Side, holds: fn(u64, u64) -> bool| {
            let right = right.map(table);
            scan(horizon.top(), |n| Some(holds(decided(left, n)?, decided(right.as_deref(), n)?)))
        };
        let evidence = match *self {
            Self::Same(ref term, other) => {
                pairwise(Some(&lab.tabulate(term, lab.sort(term), horizon)), other, |a, b| a == b)
            }
            Self::Always(ref term, value) => {
                let values = lab.tabulate(term, lab.sort(term), horizon);
                scan(values.top(), |n| Some(decided(Some(&values), n)? == value))
            }
            Self::Subset(inner, outer) => {
                let (inner, outer) = (table(inner), table(outer));
                scan(inner.top(), |n| Some(decided(Some(&inner), n)? != 1 || decided(Some(&outer), n)? == 1))
            }
            Self::AtMost(left, right) => pairwise(left.map(table).as_deref(), right, |a, b| a <= b && b != NONE),
            Self::Closed(function, ref form) => {
                let values = table(function);
                scan(values.top(), |n| {
                    Some(decided(Some(&values), n)? == Some(form.at(n)).filter(|&it| it != UNKNOWN)?)
                })
            }
            Self::Grows(function, rate) => {
                let values = table(function);
                scan(values.top(), |n| Some(rate.admits(n, decided(Some(&values), n)?)))
            }
            Self::Within(class, reach) => {
                let (members, reach) = (table(class).listed(), table(reach));
                let mut above = members.iter().peekable();
                scan(reach.top(), |n| {
                    while above.next_if(|&&member| member <= n).is_some() {}
                    decided(Some(&reach), n).zip(above.peek()).map(|(reach, &&next)| next <= reach && reach != NONE)
                })
            }
            Self::Separates(class, posts) => {
                let (class, posts) = (table(class), table(posts));
                let mut is_met = true;
                scan(class.known().min(posts.known()), |n| {
                    Some(if posts.get(n) == 1 {
                        std::mem::take(&mut is_met)
                    } else {
                        is_met |= class.get(n) == 1;
                        true
                    })
                })
            }
            _ => return self.check_law(lab, horizon),
        };
        lab.count(evidence.checked);
        let class = match *self {
            Self::Subset(class, _) | Self::Separates(_, class) => class,
            Self::Same(_, Some(known)) if lab.concept(known).sort == Sort::Class => known,
            _ => return evidence,
        };
        let members = lab.table(class, horizon);
        let instances = (1..=evidence.checked).filter(|&n| members.get(n) == 1).count();
        Evidence { instances: Some(instances as u64), ..evidence }
    }

    fn check_law(&self, lab: &Lab<'_>, horizon: Horizon) -> Evidence {
        let subject = lab.concept(self.parts()[0]);
        let of = subject.signature().takes[0];
        let side = match of {
            Type::Number => (horizon.top() as f64).powf(1.0 / self.arity() as f64).ceil() as u32,
            _ => 2 + u32::from(horizon > Horizon::Usual),
        };
        let (samples, mut fuel) = (of.samples(side), horizon.fuel());
        let table = (subject.sort == Sort::Function).then(|| lab.table(subject.id, horizon));
        let mut evidence = Evidence { checked: side.into(), ..Evidence::default() };
        // The cases come in shells, so that the smallest counterexample is the first.
        'shells: for last in 0..samples.len() {
            let thirds = if self.arity() == 3 { last } else { 0 };
            for (a, b) in (0..=last).flat_map(|a| (0..=last).map(move |b| (a, b))) {
                for c in if a.max(b) == last { 0 } else { last }..=thirds {
                    let case = [samples[a], samples[b], samples[c]];
                    let (left, right) = self.sides(lab, table.as_deref(), case, &mut fuel);
                    let is_unknown = left == Value::Unknown || right == Value::Unknown || fuel.burn(10).is_none();
                    if is_unknown || left != right {
                        evidence.failures.extend((!is_unknown).then(|| case[..self.arity()].to_vec()));
                        evidence.checked =
                            (0..side).take_while(|&size| of.samples(size).len() <= last).last().unwrap_or(0).into();
                        break 'shells;
                    }
                }
            }
        }
        lab.count((horizon.fuel().0 - fuel.0) as u64);
        evidence
    }

    /// The two sides of a law in one case. `table` holds the values of its function, if that is of numbers.
    fn sides(&self, lab: &Lab<'_>, table: Option<&Table>, [a, b, c]: [Value; 3], fuel: &mut Fuel) -> (Value, Value) {
        let fuel = std::cell::RefCell::new(fuel);
        let op = |id: FrameId, x: Value, y: Value| lab.value(id, &[x, y], &mut fuel.borrow_mut());
        match *self {
            Self::Commutes(id) => (op(id, a, b), op(id, b, a)),
            Self::Associates(id) => (op(id, op(id, a, b), c), op(id, a, op(id, b, c))),
            Self::Distributes(id, over) => (op(id, op(over, a, b), c), op(over, op(id, a, c), op(id, b, c))),
            Self::Balances(id, left, right) => (op(id, op(left, a, b), op(right, a, b)), op(id, a, b)),
            Self::Carries(_, _, _, Some(when)) if op(when, a, b) == Value::Number(0) => (Value::None, Value::None),
            Self::Carries(function, from, to, _) => {
                let f = |x: Value| match (x, table) {
                    (Value::Number(n), Some(table)) => crate::concepts::lab::value(table.get(n)),
                    _ => lab.value(function, &[x], &mut fuel.borrow_mut()),
                };
                (f(op(from, a, b)), op(to, f(a), f(b)))
            }
            _ => (Value::Unknown, Value::Unknown),
        }
    }
}
