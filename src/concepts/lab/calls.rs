//! Single calls: of written definitions, and of operations and relations on two numbers.

use super::{Fuel, Horizon, Lab, Machine, NONE, UNKNOWN};
use crate::concepts::language::{Bag, Expression, Primitive, Program, Type, Value};
use crate::concepts::term::Term;
use crate::frames::FrameId;

/// How deeply the expressions of a recursive definition may nest while it runs.
const MOST_DEPTH: u32 = 1500;
/// The largest bag among which a canonical form is sought.
const LARGEST_CANON: u32 = 12;

/// An operation or a relation, ready to be applied many times. A relation gives 1 or 0.
#[derive(Clone, Copy)]
pub enum Operator<'a> {
    Machine(Machine),
    Defined(&'a Lab<'a>, &'a Term),
}

impl Operator<'_> {
    /// The result, which is unknown if the fuel runs out.
    #[inline(always)]
    pub fn apply(self, a: u64, b: u64, fuel: &mut Fuel) -> u64 {
        fuel.0 -= 1;
        match self {
            _ if a.max(b) >= NONE => a.max(b),
            Self::Machine(machine) => machine.apply(a, b),
            Self::Defined(lab, term) => lab.binary(term, a, b, fuel).unwrap_or(UNKNOWN),
        }
    }
}

/// A value as an entry of a table.
pub fn entry(value: Value) -> u64 {
    match value {
        Value::Number(number) if number < NONE => number,
        Value::Truth(holds) => holds.into(),
        Value::Number(_) | Value::Unknown => UNKNOWN,
        _ => NONE,
    }
}

/// An entry of a table as a value.
pub fn value(entry: u64) -> Value {
    match entry {
        UNKNOWN => Value::Unknown,
        NONE => Value::None,
        number => Value::Number(number),
    }
}

fn known(entry: u64) -> Option<u64> {
    (entry != UNKNOWN).then_some(entry)
}

impl Lab<'_> {
    /// The operation or relation in frame `id`.
    pub fn operator(&self, id: FrameId) -> Operator<'_> {
        let concept = self.concept(id);
        concept.machine.map_or(Operator::Defined(self, &concept.term), Operator::Machine)
    }

    fn binary(&self, term: &Term, a: u64, b: u64, fuel: &mut Fuel) -> Option<u64> {
        fuel.burn(4)?;
        Some(match *term {
            Term::Repeat(inner) => {
                let (operator, mut total) = (self.operator(inner), self.concept(inner).traits.identity?);
                for _ in 0..b {
                    fuel.burn(1)?;
                    match known(operator.apply(a, total, fuel))? {
                        next if next == total => break,
                        next => total = next,
                    }
                }
                total
            }
            Term::Residue(inner) => self.exhaust(inner, a, b, fuel)?.0,
            Term::Rounds(inner) => self.exhaust(inner, a, b, fuel)?.1,
            // These search from 1, so they cannot speak for 0.
            Term::Undo(..) | Term::Meet(_) | Term::Join(_) if a == 0 || b == 0 => UNKNOWN,
            Term::Undo(inner, place) => {
                let operator = self.operator(inner);
                solve(1, a, fuel, |x, fuel| {
                    let (left, right) = place.arrange(x, b);
                    operator.apply(left, right, fuel)
                })?
            }
            Term::Reaches(inner) => {
                let operator = self.operator(inner);
                (solve(0, b, fuel, |x, fuel| operator.apply(a, x, fuel))? != NONE).into()
            }
            Term::Meet(order) => {
                let order = self.operator(order);
                first((1..=a.min(b)).rev(), fuel, |x, fuel| [order.apply(x, a, fuel), order.apply(x, b, fuel)])?
            }
            Term::Join(order) => {
                let order = self.operator(order);
                first(a.max(b)..NONE, fuel, |x, fuel| [order.apply(a, x, fuel), order.apply(b, x, fuel)])?
            }
            Term::Level(inner, value) => (known(self.operator(inner).apply(a, b, fuel))? == value).into(),
            Term::Unrelated(inner) => (known(self.operator(inner).apply(a, b, fuel))? != 1).into(),
            _ => entry(self.call(term, &[Value::Number(a), Value::Number(b)], fuel)),
        })
    }

    /// Applies "∘ b" to `a` until it has no value: what is left, and after how many rounds.
    fn exhaust(&self, operation: FrameId, mut a: u64, b: u64, fuel: &mut Fuel) -> Option<(u64, u64)> {
        let (operator, mut rounds) = (self.operator(operation), 0);
        loop {
            fuel.burn(1)?;
            match known(operator.apply(a, b, fuel))? {
                NONE => return Some((a, rounds)),
                next if next == a => return Some((NONE, NONE)),
                next => (a, rounds) = (next, rounds + 1),
            }
        }
    }

    /// The value of a concept of any sort but a collection.
    pub fn value(&self, id: FrameId, arguments: &[Value], fuel: &mut Fuel) -> Value {
        let concept = self.concept(id);
        let found = match *arguments {
            _ if arguments.contains(&Value::Unknown) => UNKNOWN,
            _ if arguments.contains(&Value::None) => NONE,
            [Value::Number(a), Value::Number(b)] => self.operator(id).apply(a, b, fuel),
            [Value::Number(n)] => self.at(Some(id), &[n], Horizon::Usual, fuel).map_or(UNKNOWN, |values| values[0]),
            _ => match self.call(&concept.term, arguments, fuel) {
                Value::Bag(bag) if concept.traits.tallies => bag.as_tally().unwrap_or(NONE),
                other => return other,
            },
        };
        value(found)
    }

    /// The value of a term that rests on a written definition.
    pub fn call(&self, term: &Term, arguments: &[Value], fuel: &mut Fuel) -> Value {
        match term {
            Term::Written(program) => self.run(program, &program.body, arguments, 0, fuel),
            Term::Canonical(equivalence) => {
                let equivalence = &self.concept(*equivalence).term;
                let is_alike = |bag: &Value| self.call(equivalence, &[*bag, arguments[0]], fuel) == Value::Truth(true);
                Bag::all(LARGEST_CANON).map(Value::Bag).find(is_alike).unwrap_or(Value::Unknown)
            }
            Term::Restricted(inner, _) => {
                let Term::Written(program) = &self.concept(*inner).term else { return Value::None };
                let mut tallies = arguments.iter().map(|&number| Bag::tally(entry(number)));
                // A tally holds one atom only, so an argument that is an atom must be that one.
                let mut inner_arguments = [Value::Atom(0); 2];
                for (argument, _) in
                    inner_arguments.iter_mut().zip(&program.signature.takes).filter(|(_, of)| **of == Type::Bag)
                {
                    *argument = tallies.next().flatten().map_or(Value::Unknown, Value::Bag);
                }
                match self.run(program, &program.body, &inner_arguments, 0, fuel) {
                    Value::Bag(bag) => bag.as_tally().map_or(Value::None, Value::Number),
                    other => other,
                }
            }
            _ => Value::None,
        }
    }

    fn run(&self, program: &Program, node: &Expression, arguments: &[Value], depth: u32, fuel: &mut Fuel) -> Value {
        if depth > MOST_DEPTH || fuel.burn(1).is_none() {
            return Value::Unknown;
        }
        let (Expression::Apply(_, parts) | Expression::Call(_, parts)) = node else {
            return match *node {
                Expression::Argument(place) => arguments.get(place).copied().unwrap_or(Value::None),
                Expression::Constant(value) => value,
                _ => Value::None,
            };
        };
        let mut part = |place: usize| {
            parts.get(place).map_or(Value::None, |part| self.run(program, part, arguments, depth + 1, fuel))
        };
        match (node, part(0)) {
            (_, missing @ (Value::None | Value::Unknown)) => missing,
            (Expression::Apply(Primitive::If, _), test) => part(if test == Value::Truth(true) { 1 } else { 2 }),
            (Expression::Apply(Primitive::And, _), Value::Truth(true))
            | (Expression::Apply(Primitive::Or, _), Value::Truth(false)) => part(1),
            (Expression::Apply(Primitive::And | Primitive::Or, _), decided) => decided,
            (Expression::Apply(primitive, _), first) => primitive.apply(first, part(1)),
            (_, first) => {
                let inner_arguments = [first, part(1)];
                let callee = match node {
                    Expression::Call(Some(id), _) => match &self.concept(*id).term {
                        Term::Written(callee) => callee,
                        _ => return Value::None,
                    },
                    _ => program,
                };
                self.run(callee, &callee.body, &inner_arguments, depth + 1, fuel)
            }
        }
    }
}

/// The least x from `low` to `goal` at which a function that never falls gives `goal`.
fn solve(mut low: u64, goal: u64, fuel: &mut Fuel, mut rising: impl FnMut(u64, &mut Fuel) -> u64) -> Option<u64> {
    // Doubling first keeps the arguments small. A value too large to know is past the goal.
    let mut high = low;
    while high < goal && rising(high, fuel) < goal {
        (low, high) = (high + 1, high.saturating_mul(2).saturating_add(1).min(goal));
    }
    while low < high {
        let middle = low + (high - low) / 2;
        if rising(middle, fuel) < goal { low = middle + 1 } else { high = middle }
    }
    let found = if rising(low, fuel) == goal { low } else { NONE };
    fuel.burn(1).map(|()| found)
}

/// The first candidate that passes two tests.
fn first(
    candidates: impl Iterator<Item = u64>,
    fuel: &mut Fuel,
    tests: impl Fn(u64, &mut Fuel) -> [u64; 2],
) -> Option<u64> {
    for x in candidates {
        fuel.burn(1)?;
        let [one, other] = tests(x, fuel);
        if (known(one)?, known(other)?) == (1, 1) {
            return Some(x);
        }
    }
    Some(NONE)
}
