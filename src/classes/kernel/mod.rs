//! One fused pass of EM over the rows: log densities, memberships and sufficient statistics, a block at a time.
//!
//! Every term of a mixture is linear in a few products of coded columns. So the E step and the M step are each one
//! small matrix product over those features, which are formed in registers and never stored.

mod block;
mod gaps;
mod pass;
mod products;
mod statistics;
mod sweep;

pub use pass::{CHUNK, Memberships, Pass, Scores};
pub use statistics::Statistics;
pub use sweep::invert;

/// The floats in the widest vector.
const LANES: usize = 8;
/// The rows in a block. It is no power of two, so that strips do not compete for the same sets of the cache.
const BLOCK: usize = 240;

/// One value for each row of a block.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Strip([f64; BLOCK]);

impl Strip {
    const ZERO: Self = Self([0.0; BLOCK]);
}

/// One value for each of eight components.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Lanes([f64; LANES]);

/// A feature: the product of two strips.
type Pair = [usize; 2];
