//! Reading a formula that a user wrote, or that a saved model holds.

use std::f64::consts::PI;

use super::{Base, Constant, Factor, Function, Number, Sum, Term};
use crate::text::suggestion;

const MOST_CHARACTERS: usize = 20_000;
const MOST_NESTING: usize = 40;

/// Reads arithmetic with `+ - * / ** ^`, brackets, `pi`, `sqrt`, `abs` and the functions. `column` says which column a
/// name stands for. Any other name is a constant to be fitted. The error says what is wrong, and where.
pub fn parse(text: &str, column: &dyn Fn(&str) -> Option<usize>) -> Result<Sum, String> {
    if text.len() > MOST_CHARACTERS {
        return Err(format!("longer than the limit of {MOST_CHARACTERS} characters"));
    }
    let mut parser = Parser { rest: text, column, depth: 0 };
    let sum = parser
        .sum()
        .and_then(|sum| if parser.rest.trim().is_empty() { Ok(sum) } else { Err("expected + - * / or **".into()) });
    sum.map_err(|cause| match parser.rest.trim() {
        "" => format!("{cause} at the end"),
        rest => format!("{cause} at `{}`", rest.chars().take(20).collect::<String>()),
    })
}

struct Parser<'a> {
    rest: &'a str,
    column: &'a dyn Fn(&str) -> Option<usize>,
    depth: usize,
}

impl Parser<'_> {
    fn eat(&mut self, sign: &str) -> bool {
        self.rest.trim_start().strip_prefix(sign).map(|rest| self.rest = rest).is_some()
    }

    fn sum(&mut self) -> Result<Sum, String> {
        let mut sum = Sum::from(self.product()?);
        // A minus is left for the next term to take as its sign.
        while self.eat("+") || self.rest.trim_start().starts_with('-') {
            sum.terms.push(self.product()?);
        }
        Ok(sum)
    }

    fn product(&mut self) -> Result<Term, String> {
        let mut term = self.power()?;
        loop {
            if self.eat("*") || self.eat("·") {
                term = term.times(&self.power()?);
            } else if self.eat("/") {
                term = term.times(&self.power()?.pow(-1.0));
            } else {
                return Ok(term);
            }
        }
    }

    fn power(&mut self) -> Result<Term, String> {
        self.depth += 1;
        if self.depth > MOST_NESTING {
            return Err(format!("nested deeper than the limit of {MOST_NESTING}"));
        }
        let term = if self.eat("-") {
            self.power()?.scaled(Number::exact(-1.0))
        } else {
            let base = self.atom()?;
            if self.eat("**") || self.eat("^") { raised(base, self.power()?) } else { base }
        };
        self.depth -= 1;
        Ok(term)
    }

    fn bracket(&mut self) -> Result<Sum, String> {
        let sum = self.sum()?;
        if self.eat(")") { Ok(sum) } else { Err("expected `)`".into()) }
    }

    fn atom(&mut self) -> Result<Term, String> {
        if self.eat("(") {
            return Ok(self.bracket()?.into_term());
        }
        self.rest = self.rest.trim_start();
        let is_numeral = self.rest.starts_with(|c: char| c.is_ascii_digit() || c == '.');
        if let Some((value, length)) = fast_float2::parse_partial(self.rest).ok().filter(|_| is_numeral) {
            self.rest = &self.rest[length..];
            return Ok(Term::constant(Number::exact(value)));
        }
        let length = self.rest.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(self.rest.len());
        let (name, rest) = self.rest.split_at(length);
        if name.is_empty() {
            return Err("expected a number, a name or `(`".into());
        }
        self.rest = rest;
        if self.eat("(") {
            return call(name, self.bracket()?);
        }
        Ok(match (self.column)(name) {
            Some(column) => Term::of(Base::Column(column)),
            None if name == "pi" || name == "π" => Term::constant(Number::exact(PI)),
            None => Term::of(Base::Constant(Constant { name: Some(name.into()), by: None, values: vec![1.0] })),
        })
    }
}

fn raised(base: Term, exponent: Term) -> Term {
    match exponent.coefficient.value {
        value if exponent.factors.is_empty() && value.fract() == 0.0 => base.pow(value),
        // The bracket stays, since a product may be positive where its factors are not.
        value if exponent.factors.is_empty() => Term::product([Factor::new(Base::Bracket(base.into()), value)]),
        _ => Term::of(Base::Call(
            Function::Exp,
            exponent.times(&Term::of(Base::Call(Function::Log, base.into()))).into(),
        )),
    }
}

fn call(name: &str, argument: Sum) -> Result<Term, String> {
    let name = name.to_lowercase().replace("arc", "a");
    let logarithm = |argument| Term::of(Base::Call(Function::Log, argument));
    Ok(match &*name {
        "sqrt" => Term::product([Factor::new(Base::Bracket(argument), 0.5)]),
        "abs" => Term::product([Factor { odd: false, negative: true, ..Factor::new(Base::Bracket(argument), 1.0) }]),
        "ln" => logarithm(argument),
        "log10" => logarithm(argument).with(Number::exact(std::f64::consts::LOG10_E)),
        _ => match Function::ALL.into_iter().find(|function| function.name() == name) {
            Some(function) => Term::of(Base::Call(function, argument)),
            None => {
                let known = Function::ALL.map(Function::name).into_iter().chain(["sqrt", "abs", "ln", "log10"]);
                return Err(format!("unknown function `{name}` ({})", suggestion(&name, known)));
            }
        },
    })
}
