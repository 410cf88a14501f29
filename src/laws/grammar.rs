//! The user's limits on what a formula may hold.

use super::formula::{Base, Function, Sum};
use crate::text::suggestion;
use crate::{Error, Result};

/// Which operators are allowed, and how large a formula may be. Arithmetic and whole powers always are.
#[derive(Clone, Debug)]
pub struct Grammar {
    operators: Option<Vec<String>>,
    most_mentions: usize,
}

impl Grammar {
    pub fn new(operators: Option<&[String]>, most_mentions: Option<usize>) -> Result<Self> {
        let known =
            || Function::ALL.map(Function::name).into_iter().chain(["sqrt", "pow", "abs", "none", "+", "-", "*", "/"]);
        let operators: Option<Vec<String>> =
            operators.map(|names| names.iter().map(|name| name.trim().to_lowercase()).collect());
        if let Some(name) = operators.iter().flatten().find(|name| known().all(|known| known != *name)) {
            return Err(Error::Usage(format!("unknown operator `{name}`; {}", suggestion(name, known()))));
        }
        if most_mentions == Some(0) {
            return Err(Error::Usage("--max-size must be at least 1".into()));
        }
        Ok(Self { operators, most_mentions: most_mentions.unwrap_or(usize::MAX) })
    }

    fn has(&self, name: &str) -> bool {
        self.operators.as_ref().is_none_or(|operators| operators.iter().any(|own| own == name))
    }

    pub fn allows_function(&self, function: Function) -> bool {
        self.has(function.name())
    }

    /// Whether every call in the formula is allowed. The search keeps to this at every step.
    pub fn allows_functions(&self, formula: &Sum) -> bool {
        let is_allowed =
            |base: &Base| if let Base::Call(function, _) = base { self.allows_function(*function) } else { true };
        self.operators.is_none() || formula.all_factors().all(|factor| is_allowed(&factor.base))
    }

    /// Whether the formula may be reported. On its way there the search may pass through other powers and sizes.
    pub fn allows(&self, formula: &Sum) -> bool {
        let powers = formula.all_factors().all(|factor| {
            let is_root = !factor.exponent.free && (2.0 * factor.exponent.value).fract() == 0.0;
            (factor.exponent.whole().is_some() || self.has("pow") || (is_root && self.has("sqrt")))
                && (!factor.needs_abs() || self.has("abs"))
        });
        powers && self.allows_functions(formula) && formula.mentions() <= self.most_mentions
    }
}
