//! Hashes that tell forms apart, whatever their fitted numbers are.

use std::hash::{Hash, Hasher};

use super::{Base, Factor, Number, Sum, Term};

impl Base {
    /// Equal for bases that differ only in their fitted numbers.
    pub fn shape(&self) -> u64 {
        let inner = self.inner().map(Sum::shape);
        match self {
            Self::Constant(constant) => hashed((0, &constant.name, constant.by)),
            Self::Column(column) => hashed((1, column)),
            Self::Bracket(_) => hashed((2, inner)),
            Self::Call(function, _) => hashed((3, function, inner)),
        }
    }
}

impl Term {
    /// Equal for terms that differ only in their coefficient and their fitted numbers.
    pub fn shape(&self) -> u64 {
        let factor = |factor: &Factor| hashed((factor.base.shape(), exact_part(factor.exponent), factor.needs_abs()));
        self.factors.iter().map(factor).fold(0, u64::wrapping_add)
    }
}

impl Sum {
    /// Equal for formulas that differ only in their fitted numbers and in the order of their parts.
    pub fn shape(&self) -> u64 {
        self.terms.iter().map(|term| hashed((term.shape(), exact_part(term.coefficient)))).fold(0, u64::wrapping_add)
    }
}

/// What a number adds to a shape: its leading digits if it is exact, and nothing if it is fitted.
fn exact_part(number: Number) -> Option<(u32, i32)> {
    let (mantissa, exponent) = libm::frexp(number.value);
    (!number.free).then_some(((mantissa as f32).to_bits(), exponent))
}

fn hashed(value: impl Hash) -> u64 {
    let mut hasher = rustc_hash::FxHasher::default();
    value.hash(&mut hasher);
    // Shapes are added together, so the bits must be well mixed.
    xxhash_rust::xxh3::xxh3_64(&hasher.finish().to_le_bytes())
}
