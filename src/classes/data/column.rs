//! One column, judged alone: its kind, step, scale and ties.

use std::borrow::Cow;

use super::attribute::places;
use super::rounding::{has_islands, spike, step};
use super::{Attribute, Coding, Measure, Reading, spread_over};
use crate::classes::model::Family;
use crate::simd::extremes;
use crate::table::{Cells, Column, Labels};

/// The rows from which steps and scales are judged.
pub const SAMPLE: usize = 2048;
/// The most distinct numbers that may be a category, unless the user says that they are one.
const MOST_NUMBERED_LEVELS: usize = 12;
/// The commonest labels that are kept. Rarer ones are gaps.
const MOST_LEVELS: usize = 100;

/// An attribute with its values, and the family that the user chose for it.
pub struct Found<'a> {
    pub attribute: Attribute,
    pub values: Cow<'a, [f64]>,
    pub chosen: Option<Family>,
}

/// What the user said about one column.
#[derive(Clone, Copy, Default)]
pub struct Told {
    pub family: Option<Family>,
    pub step: Option<f64>,
}

type Examined<'a> = Result<Vec<Found<'a>>, &'static str>;

const CONSTANT: &str = "it holds one value";

/// The attributes of one column, or why it gives none.
pub fn examine(column: &Column, told: Told) -> Examined<'_> {
    match &column.cells {
        _ if column.identifies => Err("it only tells rows apart"),
        Cells::Labels(labels) => category(column, labels, told),
        Cells::Numbers(numbers) => measured(column, &numbers.values, numbers.step, told),
    }
}

fn attribute(column: &Column, reading: Reading, tallies: &[(f64, usize)], measure: Option<Measure>) -> Attribute {
    let rows: usize = tallies.iter().map(|(_, count)| count).sum();
    Attribute {
        column: column.name.clone(),
        unit: column.unit.as_ref().map(ToString::to_string),
        reading,
        levels: tallies.iter().map(|(level, _)| *level).collect(),
        shares: tallies.iter().map(|(_, count)| *count as f64 / rows as f64).collect(),
        measure,
    }
}

fn category<'a>(column: &Column, labels: &Labels, told: Told) -> Examined<'a> {
    let mut counts: Vec<(usize, &String)> = labels.names.iter().map(|name| (0, name)).collect();
    labels.codes.iter().filter(|code| **code != Labels::GAP).for_each(|&code| counts[code as usize].0 += 1);
    counts.retain(|(count, _)| *count > 0);
    let rows: usize = counts.iter().map(|(count, _)| count).sum();
    if counts.len() < 2 {
        return Err(CONSTANT);
    }
    let distinct = counts.len();
    counts.sort_unstable_by(|a, b| b.0.cmp(&a.0).then(a.1.cmp(b.1)));
    counts.truncate(MOST_LEVELS);
    let kept: usize = counts.iter().map(|(count, _)| count).sum();
    if told.family.is_none() && (2 * kept < rows || (distinct > 10 && 2 * distinct > rows)) {
        return Err("too few rows share a label");
    }
    let names: Vec<String> = counts.iter().map(|(_, name)| (*name).clone()).collect();
    let tallies: Vec<(f64, usize)> = counts.iter().enumerate().map(|(place, count)| (place as f64, count.0)).collect();
    let values = places(&names, &column.cells).into();
    Ok(vec![Found {
        attribute: attribute(column, Reading::Labels(names), &tallies, None),
        values,
        chosen: told.family,
    }])
}

fn measured<'a>(column: &Column, values: &'a [f64], recorded_step: f64, told: Told) -> Examined<'a> {
    let describe = |reading: Reading, sorted: &[f64]| {
        let values = reading.apply(Cow::Borrowed(values));
        let most = if matches!(told.family, None | Some(Family::Normal)) { MOST_NUMBERED_LEVELS } else { MOST_LEVELS };
        let mut tallies = tally(&values, most);
        // In a short table, numbers are few without being shared.
        let is_sparse = tallies.len() > 2 && 2 * tallies.len() > tallies.iter().map(|one| one.1).sum();
        if told.family.is_none() && (is_sparse || has_islands(&tallies)) {
            tallies.clear();
        }
        let is_flag = tallies.len() == 2 && matches!(told.family, None | Some(Family::Category));
        let step = || told.step.unwrap_or_else(|| step(sorted, recorded_step));
        let mut measure = (!is_flag).then(|| measure(&values, sorted, step()));
        // Dates have no zero to be counted from.
        if let Some(measure) = measure.as_mut().filter(|_| column.is_dates && told.family.is_none()) {
            (measure.logarithmic, measure.counts) = (None, false);
        }
        (tallies.len() != 1).then(|| Found {
            attribute: attribute(column, reading, &tallies, measure),
            values,
            chosen: told.family,
        })
    };
    let mut sorted: Vec<f64> = spread_over(values.len(), SAMPLE).iter().map(|&row| values[row]).collect();
    sorted.retain(|value| !value.is_nan());
    if sorted.len() < values.len().min(SAMPLE) / 8 {
        sorted = values.iter().copied().filter(|value| !value.is_nan()).take(SAMPLE).collect();
    }
    sorted.sort_unstable_by(f64::total_cmp);
    if sorted.is_empty() {
        return Err("it is empty");
    }
    match spike(&sorted, recorded_step).filter(|_| told.family.is_none()) {
        None => describe(Reading::Numbers, &sorted).map(|found| vec![found]).ok_or(CONSTANT),
        Some(tie) => {
            sorted.retain(|value| *value != tie);
            Ok([Reading::Is(tie), Reading::Except(tie)].into_iter().filter_map(|way| describe(way, &sorted)).collect())
        }
    }
}

/// Each distinct value with its count, in order, or nothing if there are more than `most`.
fn tally(values: &[f64], most: usize) -> Vec<(f64, usize)> {
    let mut tallies: Vec<(f64, usize)> = Vec::new();
    for &value in values.iter().filter(|value| !value.is_nan()) {
        match tallies.iter().position(|(level, _)| *level == value) {
            Some(place) => tallies[place].1 += 1,
            None if tallies.len() == most => return Vec::new(),
            None => tallies.push((value, 1)),
        }
    }
    tallies.sort_by(|a, b| a.0.total_cmp(&b.0));
    tallies
}

fn measure(values: &[f64], sorted: &[f64], step: f64) -> Measure {
    let (least, most) = extremes(values);
    let step = step.max(1e-15 * (most - least)).max(f64::MIN_POSITIVE);
    let coding = |shift: Option<f64>| {
        let warp = |value: f64| shift.map_or(value, |shift| (value + shift).ln());
        let quantile = |share: f64| warp(sorted[(share * (sorted.len() - 1) as f64).round() as usize]);
        let span = warp(most) - warp(least);
        let width = [(quantile(0.9) - quantile(0.1)) / 2.56, span / 4.0].into_iter().find(|width| *width > 0.0);
        let width = width.unwrap_or(1.0);
        let range = (warp(most + step) - warp(least)) / width;
        Coding { shift, least: 0.5 * (least + shift.unwrap_or(0.0)), centre: quantile(0.5), width, range, step }
    };
    let smallest_positive = || sorted.iter().copied().find(|value| *value > 0.0).unwrap_or(most);
    // Within two steps of zero, rounded values would lie too unevenly on a log scale for a density to describe them.
    let shift = || if least > 0.0 { 0.0 } else { 0.5 * smallest_positive() }.max(2.0 * step - least);
    Measure {
        step,
        least,
        most,
        counts: least >= 0.0 && most < 1e9 && step == 1.0 && values.iter().all(|v| v.is_nan() || v.fract() == 0.0),
        linear: coding(None),
        logarithmic: (least >= 0.0).then(|| coding(Some(shift()))),
    }
}
