//! Fast machine operations. No heuristic can see them: a concept earns one only by agreeing with it.

use num_integer::gcd;
use serde::{Deserialize, Serialize};

use super::{NONE, UNKNOWN};

/// A fast algorithm. It replaces the evaluation of a definition, never the definition.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Machine {
    Add,
    Subtract,
    Least,
    Greatest,
    Multiply,
    Power,
    ExactQuotient,
    Quotient,
    Remainder,
    Gcd,
    Lcm,
    Equal,
    AtMost,
    Divides,
    PrimeTest,
    TotientSieve,
}

impl Machine {
    pub const OPERATIONS: [Self; 11] = [
        Self::Add,
        Self::Subtract,
        Self::Least,
        Self::Greatest,
        Self::Multiply,
        Self::Power,
        Self::ExactQuotient,
        Self::Quotient,
        Self::Remainder,
        Self::Gcd,
        Self::Lcm,
    ];
    pub const RELATIONS: [Self; 3] = [Self::Equal, Self::AtMost, Self::Divides];

    /// The result on two numbers. A machine of one argument has none.
    #[inline(always)]
    pub fn apply(self, a: u64, b: u64) -> u64 {
        let bounded = |number: Option<u64>| number.filter(|&number| number < NONE).unwrap_or(UNKNOWN);
        match self {
            Self::Add => bounded(a.checked_add(b)),
            Self::Subtract => a.checked_sub(b).unwrap_or(NONE),
            Self::Least => a.min(b),
            Self::Greatest => a.max(b),
            Self::Multiply => bounded(a.checked_mul(b)),
            Self::Power => bounded(a.checked_pow(b.min(64) as u32)),
            Self::Quotient => a.checked_div(b).unwrap_or(NONE),
            Self::Remainder => a.checked_rem(b).unwrap_or(NONE),
            Self::Equal => (a == b).into(),
            Self::AtMost => (a <= b).into(),
            Self::Divides => b.is_multiple_of(a).into(),
            _ if a == 0 || b == 0 => UNKNOWN,
            Self::ExactQuotient if a.is_multiple_of(b) => a / b,
            Self::Gcd => gcd(a, b),
            Self::Lcm => bounded((a / gcd(a, b)).checked_mul(b)),
            Self::ExactQuotient | Self::PrimeTest | Self::TotientSieve => NONE,
        }
    }

    /// The values at 0 to `top` of a machine of one argument.
    pub fn table(self, top: usize) -> Vec<u64> {
        let mut totients: Vec<u64> = (0..=top as u64).collect();
        for n in 2..=top {
            // Only a prime is still untouched when the sieve comes to it.
            if totients[n] == n as u64 {
                totients.iter_mut().step_by(n).for_each(|value| *value -= *value / n as u64);
            }
        }
        if self == Self::PrimeTest {
            totients.iter_mut().zip(0..).for_each(|(value, n)| *value = (*value + 1 == n).into());
        }
        totients
    }
}
