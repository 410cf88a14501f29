//! Columns that rise or fall together and obey no law, by Spearman's correlation.
//!
//! A trend over all the rows may vanish or turn round within the classes (Simpson 1951), so both are measured. Of the
//! many pairs that follow from each other, those of the strongest spanning tree are told (Chow and Liu 1968).

use crate::discover::Trend;
use crate::discover::sample::Sample;
use crate::laws::fit::ranks;

/// By how many bits a correlation must beat chance, allowing for the number of pairs.
const LEAST_EVIDENCE: f64 = 10.0;
/// A trend is gone within the classes if its correlation there is under this.
const FAINT: f64 = 0.15;
/// A column wanders if each rank is correlated with the next by more than this.
const WANDERING: f64 = 0.65;
/// And if less than this share of a step is taken back at the next.
const TAKEN_BACK: f64 = 0.3;
/// A column is sorted if more than this share of its steps go one way.
const ONE_WAY: f64 = 0.85;
const MOST_TOLD: usize = 6;
const MOST_REVERSALS: usize = 3;

/// A rank correlation, with the bits by which it beats chance.
#[derive(Clone, Copy)]
struct Correlation {
    value: f64,
    bits: f64,
    rows: usize,
}

/// A column's ranks within each of some groups in turn, on the rows that have both columns of `pair`.
fn ranked(sample: &Sample, column: usize, pair: [usize; 2], groups: &[Vec<usize>]) -> Vec<f64> {
    let is_known = |row: &&usize| pair.iter().all(|&column| !sample.values(column)[**row].is_nan());
    let known = |rows: &[usize]| Vec::from_iter(rows.iter().filter(is_known).map(|&row| sample.values(column)[row]));
    groups.iter().flat_map(|rows| ranks(&known(rows))).collect()
}

fn product(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// The correlation of each rank with the next.
fn likeness(ranks: &[f64]) -> f64 {
    product(ranks, ranks.get(1..).unwrap_or(&[])) / product(ranks, ranks)
}

/// Whether, even within these classes, every measurement is like that of the row before, as in random walks. A table that
/// is only sorted, whole or group by group, has a column that goes one way, or one whose noise takes back its steps.
pub fn wanders(sample: &Sample, classes: &[Vec<usize>]) -> bool {
    let walks = |&column: &usize| {
        let steps = |rows: &Vec<usize>| {
            let ranks = ranked(sample, column, [column; 2], std::slice::from_ref(rows));
            ranks.windows(2).map(|pair| pair[1] - pair[0]).collect::<Vec<f64>>()
        };
        likeness(&ranked(sample, column, [column; 2], classes)) > WANDERING
            && likeness(&classes.iter().flat_map(steps).collect::<Vec<f64>>()) > -TAKEN_BACK
    };
    let is_sorted = |&column: &usize| {
        let steps = sample.rows.windows(2).map(|pair| sample.values(column)[pair[1]] - sample.values(column)[pair[0]]);
        let (up, down) = (steps.clone().filter(|step| *step > 0.0).count(), steps.filter(|step| *step < 0.0).count());
        up.max(down) as f64 > ONE_WAY * (up + down) as f64
    };
    sample.measured.len() > 1 && sample.measured.iter().all(walks) && !sample.measured.iter().any(is_sorted)
}

/// The correlation of two columns, with the rows ranked within each of some groups.
fn correlation(sample: &Sample, pair: [usize; 2], groups: &[Vec<usize>]) -> Correlation {
    let [a, b] = pair.map(|column| ranked(sample, column, pair, groups));
    let value = product(&a, &b) / (product(&a, &a) * product(&b, &b)).sqrt();
    // Rows that resemble their neighbours in both columns, as in a time series, count for fewer (Bartlett 1935).
    let shared = (likeness(&a) * likeness(&b)).max(0.0);
    let free = a.len() as f64 * (1.0 - shared) / (1.0 + shared) - 2.0 - groups.len() as f64;
    let nats = 0.5 * free.max(0.0) / 1.06 * value.clamp(-0.999, 0.999).atanh().powi(2);
    let pairs = sample.numeric.len() * (sample.numeric.len() - 1) / 2;
    Correlation { value, bits: nats / std::f64::consts::LN_2 - (pairs as f64).log2(), rows: a.len() }
}

/// The trends with a correlation of at least `least` among pairs that are not both in `lawful`. `classes` holds the
/// sampled rows of each class, if there are several.
pub fn trends(sample: &Sample, classes: Option<&[Vec<usize>]>, lawful: &[usize], least: f64) -> Vec<Trend> {
    let stands = |own: &Correlation| own.bits > LEAST_EVIDENCE && own.value.abs() >= least;
    let verb = |own: Correlation| if own.value > 0.0 { "rises" } else { "falls" };
    let trend = |pair: [usize; 2]| {
        let (all, names) =
            (correlation(sample, pair, std::slice::from_ref(&sample.rows)), pair.map(|own| sample.name(own)));
        let within = classes.map(|classes| correlation(sample, pair, classes)).filter(|own| own.value.is_finite());
        let is_reversed = within.is_some_and(|own| stands(&own) && all.value * own.value.signum() < -FAINT);
        let (main, ending) = match within {
            Some(own) if is_reversed => {
                (own, format!(" within the classes, though it {} over all the rows", verb(all)))
            }
            Some(own) if stands(&own) => (own, " within the classes".to_owned()),
            Some(own) if own.value.abs() < FAINT => (all, " from class to class, and hardly within them".to_owned()),
            _ => (all, String::new()),
        };
        let trend = Trend {
            statement: format!("{} {} with {}{ending}", names[1], verb(main), names[0]),
            columns: names.map(str::to_owned),
            correlation: all.value,
            within_classes: within.map(|own| own.value),
            rows: all.rows,
            evidence: main.bits,
        };
        let strength = within.unwrap_or(all).value.abs() + all.value.abs();
        stands(&main).then_some((pair, is_reversed, strength, trend))
    };
    let numeric = &sample.measured;
    let pairs = numeric.iter().enumerate().flat_map(|(at, &a)| numeric[at + 1..].iter().map(move |&b| [a, b]));
    let mut all: Vec<_> = pairs.filter(|pair| !pair.iter().all(|own| lawful.contains(own))).filter_map(trend).collect();
    all.sort_by(|a, b| b.1.cmp(&a.1).then(b.2.total_cmp(&a.2)));

    // The columns of the laws are joined already.
    let first = |column: usize| if lawful.contains(&column) { lawful[0] } else { column };
    let (mut trees, mut reversals): (Vec<usize>, _) = ((0..sample.table.columns.len()).map(first).collect(), 0);
    all.retain(|&(pair, is_reversed, ..)| {
        reversals += usize::from(is_reversed);
        let [kept, joined] = pair.map(|column| trees[column]);
        if !is_reversed {
            trees.iter_mut().filter(|tree| **tree == joined).for_each(|tree| *tree = kept);
        }
        if is_reversed { reversals <= MOST_REVERSALS } else { kept != joined }
    });
    all.into_iter().take(MOST_TOLD).map(|own| own.3).collect()
}
