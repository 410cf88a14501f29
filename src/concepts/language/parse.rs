//! Reading a definition and checking its types, by precedence climbing.

use super::{Bag, CALLED, Expression, INFIX, Primitive, Signature, Type, Value};
use crate::frames::FrameId;
use crate::text::suggestion;

/// The longest definition, in words and signs. It also bounds how deeply one can nest.
const MOST_TOKENS: usize = 400;
/// Saved runs hold definitions as nested JSON, which has a limit of its own.
const MOST_DEPTH: usize = 30;

/// The names that a definition may use.
pub struct Scope<'a> {
    /// Its own name, for recursion.
    pub name: &'a str,
    pub arguments: &'a [String],
    pub signature: &'a Signature,
    /// The concepts defined before it.
    pub earlier: &'a [(String, FrameId, Signature)],
}

/// An expression and its type. `none` fits every type.
type Typed = (Expression, Option<Type>);

/// Parses the right side of a definition. The error says what is wrong with it.
pub fn parse(text: &str, scope: &Scope<'_>) -> Result<Expression, String> {
    let mut tokens = tokens(text);
    if tokens.len() > MOST_TOKENS {
        return Err(format!("it is longer than the limit of {MOST_TOKENS} words and signs; split it in two"));
    }
    tokens.reverse();
    let mut parser = Parser { tokens, scope };
    let body = parser.typed(scope.signature.gives)?;
    match parser.tokens.pop() {
        Some(stray) => Err(format!("`{stray}` is out of place")),
        None if depth(&body) > MOST_DEPTH => Err(format!("it nests deeper than the limit of {MOST_DEPTH}")),
        None => Ok(body),
    }
}

fn depth(expression: &Expression) -> usize {
    match expression {
        Expression::Call(_, parts) | Expression::Apply(_, parts) => 1 + parts.iter().map(depth).max().unwrap_or(0),
        _ => 0,
    }
}

fn tokens(text: &str) -> Vec<&str> {
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    let (mut found, mut rest) = (Vec::new(), text.trim_start());
    while let Some(first) = rest.chars().next() {
        let length = match first {
            _ if is_word(first) => rest.find(|c| !is_word(c)).unwrap_or(rest.len()),
            _ if ["<=", ">=", "{}"].iter().any(|sign| rest.starts_with(sign)) => 2,
            _ => first.len_utf8(),
        };
        found.push(&rest[..length]);
        rest = rest[length..].trim_start();
    }
    found
}

fn fitting((expression, found): Typed, wanted: Type) -> Result<Expression, String> {
    match found.filter(|&found| found != wanted) {
        Some(found) => Err(format!("it has a value of type {} where {} is needed", found.name(), wanted.name())),
        None => Ok(expression),
    }
}

struct Parser<'a> {
    /// The tokens still to be read, the next one last.
    tokens: Vec<&'a str>,
    scope: &'a Scope<'a>,
}

impl Parser<'_> {
    fn expect(&mut self, wanted: &str) -> Result<(), String> {
        match self.tokens.pop() {
            Some(found) if found == wanted => Ok(()),
            Some(found) => Err(format!("`{wanted}` is needed before `{found}`")),
            None => Err(format!("`{wanted}` is missing at the end")),
        }
    }

    fn typed(&mut self, wanted: Type) -> Result<Expression, String> {
        fitting(self.expression(0)?, wanted)
    }

    fn expression(&mut self, tightness: u8) -> Result<Typed, String> {
        let mut left = self.operand()?;
        while let Some(&written) = self.tokens.last() {
            let sign = written.replace('>', "<");
            let Some(&(primitive, _, binds)) = INFIX.iter().find(|infix| infix.1 == sign && infix.2 > tightness) else {
                break;
            };
            self.tokens.pop();
            let right = self.expression(binds)?;
            let (takes, gives) = match primitive {
                Primitive::Or | Primitive::And => (Type::Truth, Type::Truth),
                Primitive::Equal | Primitive::Less | Primitive::AtMost => {
                    (left.1.filter(|&found| found == Type::Atom).unwrap_or(Type::Number), Type::Truth)
                }
                _ => (Type::Number, Type::Number),
            };
            let mut parts = vec![fitting(left, takes)?, fitting(right, takes)?];
            if sign != written {
                parts.reverse();
            }
            left = (Expression::Apply(primitive, parts), Some(gives));
        }
        Ok(left)
    }

    fn operand(&mut self) -> Result<Typed, String> {
        let constant = |value, of| Ok((Expression::Constant(value), of));
        match self.tokens.pop().ok_or("it ends too soon")? {
            "(" => self.expression(0).and_then(|inner| self.expect(")").map(|()| inner)),
            "if" => self.conditional(),
            "{}" => constant(Value::Bag(Bag::default()), Some(Type::Bag)),
            "none" => constant(Value::None, None),
            word @ ("true" | "false") => constant(Value::Truth(word == "true"), Some(Type::Truth)),
            word if word.starts_with(|c: char| c.is_ascii_digit()) => match word.parse() {
                Ok(number) => constant(Value::Number(number), Some(Type::Number)),
                Err(_) => Err(format!("`{word}` is no whole number below 2^64")),
            },
            word => match self.scope.arguments.iter().position(|name| name == word) {
                Some(place) => Ok((Expression::Argument(place), Some(self.scope.signature.takes[place]))),
                None => self.call(word),
            },
        }
    }

    fn conditional(&mut self) -> Result<Typed, String> {
        let test = self.typed(Type::Truth)?;
        self.expect("then")?;
        let (yes, gives) = self.expression(0)?;
        self.expect("else")?;
        let (no, gives) = match gives {
            Some(wanted) => (self.typed(wanted)?, gives),
            None => self.expression(0)?,
        };
        Ok((Expression::Apply(Primitive::If, vec![test, yes, no]), gives))
    }

    fn call(&mut self, word: &str) -> Result<Typed, String> {
        let scope = self.scope;
        if let Some(&(primitive, _, takes, gives)) = CALLED.iter().find(|called| called.1 == word) {
            return Ok((Expression::Apply(primitive, self.arguments(takes)?), Some(gives)));
        }
        let (callee, signature) = match scope.earlier.iter().find(|earlier| earlier.0 == word) {
            _ if word == scope.name => (None, scope.signature),
            Some((_, id, signature)) => (Some(*id), signature),
            None => {
                let concepts = scope.earlier.iter().map(|earlier| &*earlier.0).chain([scope.name]);
                let known = scope.arguments.iter().map(|name| &**name).chain(concepts).chain(CALLED.map(|c| c.1));
                return Err(format!("unknown name `{word}`; {}", suggestion(word, known)));
            }
        };
        Ok((Expression::Call(callee, self.arguments(&signature.takes)?), Some(signature.gives)))
    }

    fn arguments(&mut self, takes: &[Type]) -> Result<Vec<Expression>, String> {
        let mut parts = Vec::new();
        for &wanted in takes {
            self.expect(if parts.is_empty() { "(" } else { "," })?;
            parts.push(self.typed(wanted)?);
        }
        self.expect(")").map(|()| parts)
    }
}
