//! The other formulas: the best at each size, and the rivals, with the measurement that would best tell each from the law.

use std::collections::BTreeMap;

use rand::RngExt;

use super::arrange::named;
use super::choose::{Choice, reportable};
use super::describe::Describer;
use super::refit::Refit;
use super::types::{Alternative, Experiment, Rival};
use crate::laws::data::Data;
use crate::laws::fit::{Noise, Scored, quantiles};
use crate::laws::formula::{Style, Sum};
use crate::random;
use crate::text::significant;

const MOST_RIVALS: usize = 3;
/// A formula that is further behind than this is ruled out.
pub const RIVAL_BITS: f64 = 8.0;
const TRIALS: usize = 200;
/// Two formulas that stay closer than this many standard deviations are one law, written in two ways.
const LEAST_SEPARATION: f64 = 1.0;

impl Describer<'_> {
    /// The best formula at each size, and the rivals.
    pub fn alternatives(&self, choice: &Choice, fit: &Refit) -> (Vec<Alternative>, Vec<Rival>) {
        let (data, chosen) = (self.search.data, choice.searched);
        let target = &self.search.targets[&chosen.target];
        let described = |scored: &Scored| {
            let formula = named(if std::ptr::eq(scored, chosen) { &fit.formula } else { &scored.formula }, data);
            let (text, rhs, constants) =
                (self.write(&formula, Style::Text), self.write(&formula, Style::Sympy), self.by_group(&formula));
            Alternative {
                text,
                rhs,
                constants,
                size: formula.mentions(),
                scatter: target.scatter(scored),
                bits_behind: scored.bits - chosen.bits,
            }
        };
        let mut formulas: Vec<&Scored> =
            reportable(self.search, target, self.frames).into_iter().map(|(_, scored)| scored).collect();
        formulas.sort_by(|a, b| a.bits.total_cmp(&b.bits));

        let mut by_size: BTreeMap<usize, &Scored> = [(chosen.formula.mentions(), chosen)].into();
        for scored in &formulas {
            by_size.entry(scored.formula.mentions()).or_insert(scored);
        }
        let mut best = f64::INFINITY;
        by_size.retain(|_, scored| {
            let is_kept = scored.bits < best || std::ptr::eq(*scored, chosen);
            best = best.min(scored.bits);
            is_kept
        });

        let noise = &target.outcome.noises[choice.scored.residuals.noise];
        let mut rivals: Vec<(&Scored, Rival)> = Vec::new();
        let close = formulas.iter().filter(|own| {
            (own.bits - chosen.bits).abs() < RIVAL_BITS
                && !(data.target.is_none() && own.formula.columns() != chosen.formula.columns())
                && own.size < chosen.size + 1.5 * RIVAL_BITS
                && !chosen.residuals.is_exact
                && !choice.is_patchwork
        });
        for &scored in close.take(4 * MOST_RIVALS) {
            let apart = |other: &Sum| experiment(data, [other, &scored.formula], noise, fit.deviation);
            // The same form with a number rounded, or not, is no rival.
            let is_new = |other: &Scored| {
                other.formula.with_free_coefficients().shape() != scored.formula.with_free_coefficients().shape()
                    && apart(&other.formula).is_some()
            };
            if rivals.len() < MOST_RIVALS && is_new(chosen) && rivals.iter().all(|(known, _)| is_new(known)) {
                rivals.extend(
                    apart(&fit.formula).map(|experiment| (scored, Rival { formula: described(scored), experiment })),
                );
            }
        }
        (by_size.into_values().map(described).collect(), rivals.into_iter().map(|(_, rival)| rival).collect())
    }
}

/// Tries settings within the table's ranges, and up to a factor of two beyond them.
fn experiment(data: &Data, formulas: [&Sum; 2], noise: &Noise, deviation: f64) -> Option<Experiment> {
    let both = Sum::of(formulas.iter().flat_map(|formula| formula.terms.iter().cloned()));
    let (columns, labels) = (both.columns(), both.labels());
    let levels = |&column: &usize| {
        let [least, low, middle, high, most] =
            quantiles(data.sample.rows.series[column].values.iter().copied(), [0.0, 0.25, 0.5, 0.75, 1.0]);
        let reach = most - least;
        let beyond = if least >= 0.0 {
            [(least - reach).max(least / 2.0), most + reach]
        } else {
            [least - reach / 2.0, most + reach / 2.0]
        };
        let is_whole = data.numbers(column).step >= 1.0;
        let rounded = |level: f64| {
            if is_whole {
                level.ceil()
            } else if level.abs() < 1e-90 {
                0.0
            } else {
                significant(level, 3).parse().unwrap_or(level)
            }
        };
        [beyond[0], least, low, middle, high, most, beyond[1]].map(rounded)
    };
    let levels: Vec<[f64; 7]> = columns.iter().map(levels).collect();
    let mut random = random::stream(0, 0);
    let trial = |_| {
        let settings: Vec<f64> = levels.iter().map(|own| own[random.random_range(0..own.len())]).collect();
        let groups: Vec<usize> =
            labels.iter().map(|&label| random.random_range(0..data.label(label).1.names.len())).collect();
        let column = |column: usize| settings[columns.partition_point(|&other| other < column)];
        let values = formulas
            .map(|formula| formula.at(&column, &|label| Some(groups[labels.partition_point(|&other| other < label)])));
        let mut transformed = [0.0; 2];
        noise.transform(&values, &mut transformed);
        let separation = (transformed[0] - transformed[1]).abs() / deviation.max(1e-9);
        separation.is_finite().then_some((separation, values, settings, groups))
    };
    let (separation, [law, rival], settings, groups) =
        (0..TRIALS).filter_map(trial).max_by(|a, b| a.0.total_cmp(&b.0))?;
    let numbers = columns.iter().zip(settings).map(|(&column, value)| {
        (data.column(column).name.clone(), significant(value + data.sample.starts[column], 12))
    });
    let groups = labels
        .iter()
        .zip(groups)
        .map(|(&label, group)| (data.label(label).0.name.clone(), data.label(label).1.names[group].clone()));
    (separation > LEAST_SEPARATION).then(|| Experiment { at: numbers.chain(groups).collect(), law, rival, separation })
}
