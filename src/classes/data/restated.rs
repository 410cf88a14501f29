//! Columns that restate a category. Taken as independent, they would agree so well that each level became a class.

use std::borrow::Cow;

use super::column::Found;
use super::{Attribute, LeftOut, Reading};
use crate::table::{Table, truth};

/// The most columns that are compared.
const MOST_COLUMNS: usize = 1000;
/// An agreement counts if the log of its odds of coming by chance is below minus this.
const UNLIKELY: f64 = 9.0;

/// Replaces each set of 0/1 columns, of which no row has two set, by the one category that they encode.
pub(super) fn gather_indicators(table: &Table, found: &mut Vec<Found<'_>>) {
    let marked = |one: &Found<'_>| {
        let Attribute { column, reading, levels, measure, .. } = &one.attribute;
        let is_switch = match reading {
            Reading::Numbers => *levels == [0.0, 1.0],
            Reading::Labels(names) => names.len() == 2 && names.iter().all(|name| truth(name).is_some()),
            _ => false,
        };
        let column = Some(column).filter(|_| is_switch && measure.is_none() && one.chosen.is_none())?;
        let alone = Attribute { reading: Reading::Indicators(vec![column.clone()]), ..one.attribute.clone() };
        let levels = alone.read(table).ok()??;
        Some((0..table.rows).filter(|&row| levels[row] == 0.0).collect::<Vec<usize>>())
    };
    if found.iter().filter(|one| one.attribute.levels.len() == 2).count() > MOST_COLUMNS {
        return;
    }
    let mut free: Vec<(usize, Vec<usize>)> =
        found.iter().enumerate().filter_map(|(place, one)| Some((place, marked(one)?))).collect();
    // The commonest go first: they soon cover so many rows that a rare column of another set cannot slip in.
    free.sort_by_key(|(_, rows)| std::cmp::Reverse(rows.len()));
    let (mut first, mut gone) = (0, Vec::new());
    while first < free.len() {
        let (mut covered, mut count, mut surprise, mut set) = (vec![false; table.rows], 0, 0.0, Vec::new());
        for (at, (_, rows)) in free.iter().enumerate().skip(first) {
            let overlap = -(rows.len() as f64) * (-(count as f64) / table.rows as f64).ln_1p();
            if (set.is_empty() || overlap > 1.5) && !rows.iter().any(|&row| covered[row]) {
                rows.iter().for_each(|&row| covered[row] = true);
                (count, surprise) = (count + rows.len(), surprise + overlap);
                set.push(at);
            }
        }
        if surprise < UNLIKELY {
            first += 1;
            continue;
        }
        let places: Vec<usize> = set.iter().map(|&at| free[at].0).collect();
        free.retain(|(place, _)| !places.contains(place));
        let names = places.iter().map(|&place| found[place].attribute.column.clone()).collect();
        found[places[0]] = encoded(table, names);
        gone.extend_from_slice(&places[1..]);
    }
    gone.sort_unstable();
    gone.into_iter().rev().for_each(|place| drop(found.remove(place)));
}

fn encoded(table: &Table, names: Vec<String>) -> Found<'static> {
    let mut sorted = names.clone();
    sorted.sort_unstable();
    let column =
        if sorted.len() > 3 { format!("{} … {}", sorted[0], sorted[sorted.len() - 1]) } else { sorted.join(" / ") };
    let levels = (0..=names.len()).map(|level| level as f64).collect();
    let reading = Reading::Indicators(names);
    let mut attribute = Attribute { column, unit: None, reading, levels, shares: Vec::new(), measure: None };
    let values = attribute.read(table).ok().flatten().map(Cow::into_owned).unwrap_or_default();
    let count = |level: &f64| values.iter().filter(|value| *value == level).count() as f64;
    attribute.levels.retain(|level| count(level) > 0.0);
    let known: f64 = attribute.levels.iter().map(count).sum();
    attribute.shares = attribute.levels.iter().map(|level| count(level) / known).collect();
    Found { attribute, values: values.into(), chosen: None }
}

/// Takes out each category that follows from another, as a continent does from a country.
pub(super) fn drop_coarser(found: &mut Vec<Found<'_>>, sample: &[usize]) -> Vec<LeftOut> {
    let has_levels = |one: &&Found<'_>| {
        !one.attribute.levels.is_empty()
            && one.chosen.is_none()
            && !matches!(one.attribute.reading, Reading::Is(_) | Reading::Except(_))
    };
    let mut left_out = Vec::new();
    if found.iter().filter(has_levels).count() > MOST_COLUMNS {
        return left_out;
    }
    for place in (0..found.len()).rev() {
        let coarse = &found[place];
        if !has_levels(&coarse) || coarse.attribute.measure.is_some() {
            continue;
        }
        let others = found.iter().enumerate().filter(|(other, _)| *other != place).map(|(_, one)| one);
        if let Some(fine) = others.filter(has_levels).find(|fine| follows(coarse, fine, sample)) {
            let reason = format!("it is redundant: it follows from {}", fine.attribute.column);
            left_out.push(LeftOut { column: found.remove(place).attribute.column, reason });
        }
    }
    left_out
}

fn follows(coarse: &Found<'_>, fine: &Found<'_>, sample: &[usize]) -> bool {
    let levels = &fine.attribute.levels;
    if levels.len() < coarse.attribute.levels.len() {
        return false;
    }
    let (mut implied, mut surprise, mut unexplained) = (vec![None; levels.len()], 0.0, 0);
    for &row in sample.iter().filter(|&&row| !coarse.values[row].is_nan()) {
        let value = coarse.values[row];
        match levels.iter().position(|level| *level == fine.values[row]).map(|level| implied[level].replace(value)) {
            None => unexplained += 1,
            Some(Some(before)) if before != value => return false,
            Some(Some(_)) => {
                let level = coarse.attribute.levels.iter().position(|level| *level == value);
                surprise -= level.map_or(0.0, |level| coarse.attribute.shares[level].ln());
            }
            Some(None) => {}
        }
    }
    surprise > 2.0 * UNLIKELY && 10 * unexplained <= sample.len()
}
