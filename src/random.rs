//! Random streams and samples that depend on the seed and on who asks, never on the order in which threads run.

use rand::SeedableRng;

/// The generator used everywhere. Its output is the same on every platform.
pub type Random = rand::rngs::Xoshiro256PlusPlus;

/// The stream that `identity` gets under `seed`.
pub fn stream(seed: u64, identity: u64) -> Random {
    Random::seed_from_u64(seed.wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(31) ^ identity)
}

/// At most `most` of `rows` rows, in order: one from each of that many equal stretches, at a place that has no period.
pub fn spread_over(rows: usize, most: usize) -> Vec<usize> {
    if rows <= most {
        return (0..rows).collect();
    }
    let pick = |part: usize| {
        let (first, end) = (part * rows / most, (part + 1) * rows / most);
        first + xxhash_rust::xxh3::xxh3_64(&(part as u64).to_le_bytes()) as u32 as usize % (end - first)
    };
    (0..most).map(pick).collect()
}
