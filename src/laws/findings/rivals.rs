//! The measurement that would best tell two formulas apart.

use rand::RngExt;

use super::types::Experiment;
use crate::laws::data::Data;
use crate::laws::fit::{Noise, quantiles};
use crate::laws::formula::Sum;
use crate::random;
use crate::text::significant;

const TRIALS: usize = 200;
/// Two formulas that stay closer than this many standard deviations are one law, written in two ways.
const LEAST_SEPARATION: f64 = 1.0;

/// Tries settings within the table's ranges, and up to a factor of two beyond them.
pub fn experiment(data: &Data, formulas: [&Sum; 2], noise: &Noise, deviation: f64) -> Option<Experiment> {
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
