//! The tests that a claim must pass in any domain, whether its cases are numbers or the rows of a table.

/// The bits that chance would have had to win for all of `members` cases to fall in a class that holds `share` of all.
pub fn inclusion_bits(members: usize, share: f64) -> f64 {
    members as f64 * -share.log2()
}

/// Whether the claim that `low` precedes `high`, as a subset or as a bound, follows from two claims about a rival
/// that lies between them. For bounds this is the Dalmatian test of Fajtlowicz's Graffiti (1995).
pub fn is_subsumed<T: Copy>(
    [low, high]: [T; 2],
    rivals: impl IntoIterator<Item = T>,
    precedes: impl Fn(T, T) -> bool,
) -> bool {
    rivals.into_iter().any(|rival| precedes(low, rival) && precedes(rival, high))
}
