//! The language in which starting concepts are written: recursive equations over atoms, bags and numbers.

mod parse;
mod value;

use serde::{Deserialize, Serialize};

pub use parse::{Scope, parse};
pub use value::{ATOMS, Bag, Type, Value};

use crate::frames::FrameId;

/// What a concept takes and gives.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Signature {
    /// The types of its one or two arguments.
    pub takes: Vec<Type>,
    /// The type of its result.
    pub gives: Type,
}

/// A written definition.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Program {
    /// The names of its arguments.
    pub arguments: Vec<String>,
    /// Its types.
    pub signature: Signature,
    /// The right side of its equation.
    pub body: Expression,
}

impl Program {
    /// Whether it takes one or two arguments, names no other, and gives each call as many as `takes` says it needs.
    /// The only bag that can be written is the empty one.
    pub fn is_sound(&self, takes: &dyn Fn(FrameId) -> Option<usize>) -> bool {
        let count = self.arguments.len();
        let mut open = vec![&self.body];
        while let Some(expression) = open.pop() {
            let (needed, parts) = match expression {
                Expression::Argument(place) if *place >= count => return false,
                Expression::Constant(Value::Bag(bag)) if bag.first().is_some() => return false,
                Expression::Argument(_) | Expression::Constant(_) => continue,
                Expression::Call(callee, parts) => match callee.map_or(Some(count), takes) {
                    Some(needed) => (needed, parts),
                    None => return false,
                },
                Expression::Apply(Primitive::If, parts) => (3, parts),
                Expression::Apply(primitive, parts) => {
                    (CALLED.iter().find(|called| called.0 == *primitive).map_or(2, |called| called.2.len()), parts)
                }
            };
            if parts.len() != needed {
                return false;
            }
            open.extend(parts);
        }
        (1..=2).contains(&count) && self.signature.takes.len() == count
    }
}

/// A node of a definition.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Expression {
    Argument(usize),
    Constant(Value),
    /// A call of an earlier concept, or with `None` of the one being defined.
    Call(Option<FrameId>, Vec<Expression>),
    Apply(Primitive, Vec<Expression>),
}

/// What the language can do by itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Primitive {
    If,
    Or,
    And,
    Not,
    Equal,
    Less,
    AtMost,
    Plus,
    Minus,
    Times,
    Over,
    Modulo,
    Empty,
    First,
    Rest,
    Insert,
}

/// The primitives that stand between their arguments, each with its sign and how tightly it binds.
pub const INFIX: [(Primitive, &str, u8); 10] = [
    (Primitive::Or, "or", 1),
    (Primitive::And, "and", 2),
    (Primitive::Equal, "=", 4),
    (Primitive::Less, "<", 4),
    (Primitive::AtMost, "<=", 4),
    (Primitive::Plus, "+", 5),
    (Primitive::Minus, "-", 5),
    (Primitive::Times, "*", 6),
    (Primitive::Over, "/", 6),
    (Primitive::Modulo, "%", 6),
];

/// The primitives that are written as calls.
pub const CALLED: [(Primitive, &str, &[Type], Type); 5] = [
    (Primitive::Not, "not", &[Type::Truth], Type::Truth),
    (Primitive::Empty, "empty", &[Type::Bag], Type::Truth),
    (Primitive::First, "first", &[Type::Bag], Type::Atom),
    (Primitive::Rest, "rest", &[Type::Bag], Type::Bag),
    (Primitive::Insert, "insert", &[Type::Atom, Type::Bag], Type::Bag),
];

impl Primitive {
    /// The result of a primitive that needs all its arguments.
    pub fn apply(self, first: Value, second: Value) -> Value {
        use Value::{Atom, Number, Truth};
        let bounded = |number: Option<u64>| number.map_or(Value::Unknown, Number);
        let partial = |number: Option<u64>| number.map_or(Value::None, Number);
        match (self, first, second) {
            (_, Value::Unknown, _) | (_, _, Value::Unknown) => Value::Unknown,
            (Self::Not, Truth(holds), _) => Truth(!holds),
            (Self::Equal, Atom(a), Atom(b)) => Truth(a == b),
            (Self::Less, Atom(a), Atom(b)) => Truth(a < b),
            (Self::AtMost, Atom(a), Atom(b)) => Truth(a <= b),
            (Self::Equal, Number(a), Number(b)) => Truth(a == b),
            (Self::Less, Number(a), Number(b)) => Truth(a < b),
            (Self::AtMost, Number(a), Number(b)) => Truth(a <= b),
            (Self::Plus, Number(a), Number(b)) => bounded(a.checked_add(b)),
            (Self::Minus, Number(a), Number(b)) => partial(a.checked_sub(b)),
            (Self::Times, Number(a), Number(b)) => bounded(a.checked_mul(b)),
            (Self::Over, Number(a), Number(b)) => partial(a.checked_div(b)),
            (Self::Modulo, Number(a), Number(b)) => partial(a.checked_rem(b)),
            (Self::Empty, Value::Bag(bag), _) => Truth(bag.first().is_none()),
            (Self::First, Value::Bag(bag), _) => bag.first().map_or(Value::None, Atom),
            (Self::Rest, Value::Bag(bag), _) => bag.rest().map_or(Value::None, Value::Bag),
            (Self::Insert, Atom(atom), Value::Bag(bag)) => bag.with(atom).map_or(Value::Unknown, Value::Bag),
            _ => Value::None,
        }
    }
}

impl Expression {
    /// Every way to drop one conjunct.
    pub fn weakenings(&self) -> Vec<Self> {
        let Self::Apply(primitive, parts) = self else { return Vec::new() };
        let mut found = if *primitive == Primitive::And { parts.clone() } else { Vec::new() };
        // The test of an `if` guards its branches, so it stays.
        for (place, part) in parts.iter().enumerate().skip(usize::from(*primitive == Primitive::If)) {
            found.extend(part.weakenings().into_iter().map(|weaker| {
                let mut parts = parts.clone();
                parts[place] = weaker;
                Self::Apply(*primitive, parts)
            }));
        }
        found
    }

    /// Whether it calls the definition that it belongs to.
    pub fn recurs(&self) -> bool {
        match self {
            Self::Call(None, _) => true,
            Self::Call(_, parts) | Self::Apply(_, parts) => parts.iter().any(Self::recurs),
            _ => false,
        }
    }

    /// The earlier concepts that it calls.
    pub fn callees(&self) -> Vec<FrameId> {
        match self {
            Self::Call(callee, parts) => callee.iter().copied().chain(parts.iter().flat_map(Self::callees)).collect(),
            Self::Apply(_, parts) => parts.iter().flat_map(Self::callees).collect(),
            _ => Vec::new(),
        }
    }
}
