//! The hash by which concepts, claims and likenesses are told apart. Saved runs hold it.

use std::hash::{Hash, Hasher};

use xxhash_rust::xxh3::Xxh3;

/// A hash that is the same in every run.
pub fn hash_of(of: impl Hash) -> u64 {
    let mut hasher = Xxh3::new();
    of.hash(&mut hasher);
    hasher.finish()
}
