//! Rows that are copies of others, as a join or a resample leaves them. Taken as independent, each would earn a class.

use std::hash::Hash;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::table::{Cells, Column, Table};

/// The largest table that is searched for copies, in cells.
pub(super) const MOST_CELLS: usize = 2_000_000;
/// Fewer distinct rows that recur, or fewer distinct values in a column, are the levels of a design.
pub(super) const FEWEST: usize = 13;
/// A row that recurs this many times as often as the others is a heap, such as a row of zeros, and keeps its weight.
const HEAP: usize = 10;

/// The table with each row once, if many recur and rounding does not explain it.
pub fn without_copies(table: &Table) -> Option<Table> {
    let columns: Vec<&Column> = table.columns.iter().filter(|column| !column.identifies).collect();
    if table.rows * table.columns.len() > MOST_CELLS {
        return None;
    }
    let mut keys = vec![0_u64; table.rows];
    for (place, column) in columns.iter().enumerate() {
        keys.iter_mut().enumerate().for_each(|(row, key)| *key ^= hash(column, place, row));
    }
    let (counts, recurring) = tally(keys.iter().copied());
    if recurring.len() < FEWEST.max(counts.len() / 20) {
        return None;
    }

    // Where rows agree by chance, more of them agree in all columns but one.
    let distinct = |key: &dyn Fn(usize) -> u64| (0..table.rows).map(key).collect::<FxHashSet<u64>>().len();
    let is_chance = |(place, column): (usize, &&Column)| {
        10 * (counts.len() - distinct(&|row| keys[row] ^ hash(column, place, row))) > recurring.len()
    };
    // Two columns may be one coarse reading and a function of it.
    let is_measured = |column: &&&Column| {
        column.numbers().is_some_and(|numbers| {
            let (least, most) = crate::simd::extremes(&numbers.values);
            let values = distinct(&|row| hash(column, 0, row));
            values >= FEWEST && (columns.len() > 2 || most - least > 5.0 * numbers.step * values as f64)
        })
    };
    if columns.iter().filter(is_measured).take(2).count() < 2 || columns.par_iter().enumerate().any(is_chance) {
        return None;
    }

    let kept = counted_once(&keys);
    Some(table.select(&Vec::from_iter((0..table.rows).filter(|&row| kept[row]))))
}

/// How often each key occurs, and the counts of those that recur.
pub(super) fn tally<K: Hash + Eq>(keys: impl Iterator<Item = K>) -> (FxHashMap<K, usize>, Vec<usize>) {
    let mut counts: FxHashMap<K, usize> = FxHashMap::default();
    keys.for_each(|key| *counts.entry(key).or_default() += 1);
    let recurring = counts.values().copied().filter(|count| *count > 1).collect();
    (counts, recurring)
}

/// Whether each row counts: the first with its key does, and a heap keeps its share. Some keys recur.
pub(super) fn counted_once(keys: &[u64]) -> Vec<bool> {
    let (mut counts, mut recurring) = tally(keys.iter().copied());
    recurring.sort_unstable();
    let usual = recurring[recurring.len() / 2];
    let is_heap = |count: usize| count > HEAP * usual && 50 * count > keys.len();
    let others = counts.values().filter(|count| !is_heap(**count));
    let copies = (others.clone().sum::<usize>() as f64) / others.count() as f64;
    counts.values_mut().for_each(|count| *count = if is_heap(*count) { (*count as f64 / copies) as usize } else { 1 });
    let is_kept = |key: &u64| {
        let left = counts.entry(*key).or_default();
        std::mem::replace(left, left.saturating_sub(1)) > 0
    };
    keys.iter().map(is_kept).collect()
}

pub(super) fn hash(column: &Column, place: usize, row: usize) -> u64 {
    let bits = match &column.cells {
        Cells::Numbers(numbers) => (numbers.values[row] + 0.0).to_bits(),
        Cells::Labels(labels) => labels.codes[row].into(),
    };
    xxh3_64_with_seed(&bits.to_le_bytes(), place as u64)
}
