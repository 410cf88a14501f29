//! Values that repeat within families of rows, as parents' heights do for each child. Taken as independent, each family
//! would earn a class. So they count once, and are gaps in the family's other rows.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::copies::{FEWEST, MOST_CELLS, counted_once, hash, tally};
use super::pairs;
use crate::table::{Cells, Column, Labels, Table};

/// The most columns that are compared.
const MOST_COLUMNS: usize = 40;
/// About as many rows show whether the values of two columns recur together.
const GLANCE: usize = 400;
/// Pairs of values must recur this many times as often as they have a neighbour.
const LONELY: f64 = 1.3;
/// A column is a family's own if it lacks this share of the changes that chance would give it within families.
const STEADY: f64 = 0.7;

/// A column of many values that recur.
struct Recurring {
    /// Each row's value, as its rank among them.
    ranks: Vec<Option<usize>>,
    /// The nearest rank below and above each that is about as common, so that a taste for round numbers hides no
    /// neighbour. Labels have none.
    beside: Vec<[Option<usize>; 2]>,
    /// Every row of some of its values.
    glance: Vec<usize>,
}

/// The table with each family's values once, and the names of their columns, if there are families.
pub fn without_repeats(table: &Table) -> Option<(Table, Vec<String>)> {
    if table.rows * table.columns.len() > MOST_CELLS || table.rows < 2 * FEWEST {
        return None;
    }
    let columns: Vec<Recurring> = table.columns.par_iter().filter_map(|one| Recurring::new(one, table.rows)).collect();
    let pairs = pairs(if columns.len() <= MOST_COLUMNS { columns.len() } else { 0 });
    let (_, a, b) = pairs.filter_map(|(a, b)| Some((columns[a].families(&columns[b])?, a, b))).max()?;
    let key = |row: usize| match columns[a].ranks[row].zip(columns[b].ranks[row]) {
        Some((first, second)) => (first * table.rows + second) as u64,
        None => u64::MAX - row as u64,
    };
    let keys: Vec<u64> = (0..table.rows).map(key).collect();
    let mut firsts = FxHashMap::default();
    let eldest: Vec<usize> = keys.iter().enumerate().map(|(row, key)| *firsts.entry(*key).or_insert(row)).collect();
    let younger: Vec<usize> =
        counted_once(&keys).iter().enumerate().filter(|(_, kept)| !**kept).map(|one| one.0).collect();

    let (mut once, mut names) = (table.clone(), Vec::new());
    for (column, copy) in table.columns.iter().zip(&mut once.columns) {
        let value = |row: usize| hash(column, 0, row);
        let repeats: Vec<usize> = younger.iter().copied().filter(|&row| value(row) == value(eldest[row])).collect();
        let (counts, _) = tally((0..table.rows).map(value));
        let chance: f64 = counts.values().map(|&count| (count as f64 / table.rows as f64).powi(2)).sum();
        if (repeats.len() as f64 / younger.len() as f64 - chance) > STEADY * (1.0 - chance) && counts.len() > 1 {
            match &mut copy.cells {
                Cells::Numbers(numbers) => repeats.into_iter().for_each(|row| numbers.values[row] = f64::NAN),
                Cells::Labels(labels) => repeats.into_iter().for_each(|row| labels.codes[row] = Labels::GAP),
            }
            names.push(column.name.clone());
        }
    }
    (!names.is_empty()).then_some((once, names))
}

impl Recurring {
    fn new(column: &Column, rows: usize) -> Option<Self> {
        let value = |row: usize| match &column.cells {
            Cells::Numbers(numbers) => Some(numbers.values[row] + 0.0).filter(|value| !value.is_nan()),
            Cells::Labels(labels) => Some(labels.codes[row]).filter(|code| *code != Labels::GAP).map(f64::from),
        };
        let (mut counts, recurring) = tally((0..rows).filter_map(value).map(f64::to_bits));
        if recurring.len() < FEWEST.max(counts.len() / 3) {
            return None;
        }
        let mut tallies: Vec<(f64, usize)> =
            counts.iter().map(|(bits, count)| (f64::from_bits(*bits), *count)).collect();
        tallies.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        counts.extend(tallies.iter().enumerate().map(|(rank, (value, _))| (value.to_bits(), rank)));
        let ranks: Vec<Option<usize>> = (0..rows).map(|row| value(row).map(|value| counts[&value.to_bits()])).collect();
        let beside = |rank: usize| {
            let is_peer = |other: &usize| column.numbers().is_some() && 3 * tallies[*other].1 >= tallies[rank].1;
            [(0..rank).rev().take(20).find(is_peer), (rank + 1..tallies.len()).take(20).find(is_peer)]
        };
        let stride = (rows / GLANCE).clamp(1, tallies.len() / 4);
        let glance = (0..rows).filter(|&row| ranks[row].is_some_and(|rank| rank % stride == stride / 2)).collect();
        Some(Self { beside: (0..tallies.len()).map(beside).collect(), ranks, glance })
    }

    /// The pairs of values that recur in the two columns, if that is not the doing of coarse steps or of a formula. Those
    /// would fill the neighbouring pairs too.
    fn families(&self, other: &Self) -> Option<usize> {
        let has_order = |column: &Self| column.beside.iter().any(|ranks| *ranks != [None; 2]);
        let has_room = 2 * self.beside.len() * other.beside.len() >= self.ranks.len();
        if !has_room || !(has_order(self) || has_order(other)) {
            return None;
        }
        let cells = |rows: &mut dyn Iterator<Item = usize>| {
            let (cells, recurring) = tally(rows.filter_map(|row| self.ranks[row].zip(other.ranks[row])));
            (3 * recurring.len() > cells.len()).then_some((cells, recurring.len()))
        };
        cells(&mut self.glance.iter().copied())?;
        let (cells, recurring) = cells(&mut (0..self.ranks.len()))?;
        let moved =
            |column: &Self, rank: usize, way: Option<usize>| way.map_or(Some(rank), |way| column.beside[rank][way]);
        let crowded = |(first, second): (Option<usize>, Option<usize>)| {
            let next = cells.keys().filter_map(|&(a, b)| moved(self, a, first).zip(moved(other, b, second)));
            next.filter(|cell| cells.contains_key(cell)).count() as f64
        };
        let ways = [None, Some(0), Some(1)];
        let crowded = ways.into_iter().flat_map(|a| ways.map(|b| (a, b))).skip(1).map(crowded).fold(0.0, f64::max);
        let bar = LONELY * crowded + 2.0 * (recurring as f64).sqrt();
        (recurring >= FEWEST && recurring as f64 > bar).then_some(recurring)
    }
}
