//! Meaningless stand-ins for a concept. What holds of a stand-in too does not depend on what the concept is.

use super::tables::collection;
use super::{Horizon, Table};
use crate::concepts::hash::hash_of;
use crate::concepts::term::Sort;

/// Arguments below this keep their values, so that facts such as "2 is even" survive.
const KEPT: usize = 8;

/// A way to spoil a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scramble {
    /// Entries are left out here and there, so the rest move to other arguments. That keeps only range and order.
    Shift,
    /// Each bag of a collection loses some members, but never its first or its last.
    Thin,
}

impl Scramble {
    pub(super) fn apply(self, table: &Table, sort: Sort) -> Table {
        let is_kept = |&n: &usize| self == Self::Thin || n < KEPT || !hash_of(n).is_multiple_of(4);
        let kept: Vec<usize> = (0..table.values.len()).filter(is_kept).take(Horizon::Near.top() + 1).collect();
        if sort != Sort::Collection {
            return Table::of(kept.iter().map(|&n| table.values[n]).collect());
        }
        let spoilt = collection(kept.len().saturating_sub(1), &mut Horizon::Near.fuel(), |n, members, _| {
            let bag = table.bag(kept[n]);
            let is_safe = |place: usize| self == Self::Shift || n < KEPT || place == 0 || place + 1 == bag.len();
            let stays = |&place: &usize| is_safe(place) || !hash_of((n, place)).is_multiple_of(3);
            members.extend((0..bag.len()).filter(stays).map(|place| bag[place]));
            Some(())
        });
        spoilt.unwrap_or_default()
    }
}
