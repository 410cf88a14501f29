//! Random streams that depend on the seed and on who asks, never on the order in which threads run.

use rand::SeedableRng;

/// The generator used everywhere. Its output is the same on every platform.
pub type Random = rand::rngs::Xoshiro256PlusPlus;

/// The stream that `identity` gets under `seed`.
pub fn stream(seed: u64, identity: u64) -> Random {
    Random::seed_from_u64(seed.wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(31) ^ identity)
}
