//! The last pass over the rows, which sums all that a description needs.

use std::ops::Range;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::agenda::Control;
use crate::classes::classifier::{Classifier, Prediction};
use crate::classes::data::Rows;
use crate::classes::kernel::{CHUNK, Pass};
use crate::simd::{dot, ln, vectorised};

const UNUSUAL_ROWS: usize = 10;
/// A row whose best class has at least this weight is sure.
const SURE: f64 = 0.9;

/// Sums over some rows. They merge by addition.
#[derive(Default, Serialize, Deserialize)]
pub struct Sums {
    pub(super) rows: usize,
    /// Each row's class, if the rows are at hand.
    pub(super) labels: Vec<u8>,
    /// By attribute, then class, then power or level.
    pub(super) moments: Vec<Vec<Vec<f64>>>,
    pub(super) present: Vec<usize>,
    /// By class: its weight, its rows, their weight in it, those that are no outliers, and their log joint density.
    pub(super) sizes: Vec<[f64; 5]>,
    /// Of the columns that matter, and of the others.
    pub(super) log_likelihood: f64,
    pub(super) marginal_likelihood: f64,
    pub(super) outliers: usize,
    pub(super) sure: usize,
    pub(super) unusual: Vec<(f64, usize, usize, f64)>,
}

impl Sums {
    /// The sums of every row. `None` if the run is halted.
    pub fn of(classifier: &Classifier, rows: &Rows<'_>, control: &Control) -> Option<Self> {
        if let Some(away) = rows.away {
            return away.sums(classifier);
        }
        let pass = Pass::new(&classifier.mixture, rows);
        let chunk = |first: usize| {
            let range = first..rows.len.min(first + CHUNK);
            control.halted().is_none().then(|| sum(classifier, rows, range.clone(), classifier.predict(&pass, range)))
        };
        let firsts: Vec<usize> = (0..rows.len).step_by(CHUNK).collect();
        let mut total: Option<Self> = None;
        for wave in firsts.chunks(128) {
            let parts: Vec<Self> = wave.par_iter().copied().map(chunk).collect::<Option<_>>()?;
            total = total.into_iter().chain(parts).reduce(Self::merge);
        }
        total
    }

    /// The same for a shard that starts at row `first`, without what grows with its rows.
    pub fn into_part(mut self, first: usize) -> Self {
        self.unusual.iter_mut().for_each(|row| row.1 += first);
        Self { labels: Vec::new(), ..self }
    }

    pub fn merge(mut self, other: Self) -> Self {
        let parts = other.moments.iter().flatten().flatten().chain(other.sizes.iter().flatten());
        let sums = self.moments.iter_mut().flatten().flatten().chain(self.sizes.iter_mut().flatten());
        sums.zip(parts).for_each(|(sum, part)| *sum += part);
        self.present.iter_mut().zip(other.present).for_each(|(sum, part)| *sum += part);
        self.log_likelihood += other.log_likelihood;
        self.marginal_likelihood += other.marginal_likelihood;
        self.rows += other.rows;
        self.labels.extend(other.labels);
        self.outliers += other.outliers;
        self.sure += other.sure;
        self.unusual.extend(other.unusual);
        keep_most_unusual(&mut self.unusual);
        self
    }
}

fn keep_most_unusual(rows: &mut Vec<(f64, usize, usize, f64)>) {
    let order = |a: &(f64, usize, usize, f64), b: &(f64, usize, usize, f64)| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1));
    if rows.len() > UNUSUAL_ROWS {
        rows.select_nth_unstable_by(UNUSUAL_ROWS, order);
        rows.truncate(UNUSUAL_ROWS);
        rows.shrink_to_fit();
    }
    rows.sort_by(order);
}

fn sum(classifier: &Classifier, rows: &Rows<'_>, range: Range<usize>, mut prediction: Prediction) -> Sums {
    let mut sums = Sums { rows: range.len(), sizes: vec![[0.0; 5]; classifier.classes()], ..Sums::default() };
    sums.log_likelihood = prediction.density.iter().sum();
    prediction.density.fill(0.0);
    classifier.add_marginals(rows, range.clone(), &mut prediction.density);
    sums.marginal_likelihood = prediction.density.iter().sum();
    let mut surprises: Vec<f64> = prediction.class_density.iter().map(|density| -density).collect();
    // A wild value is unusual even in a column that has no bearing on the classes.
    for &(place, law) in &classifier.marginals {
        let Some(measure) = &rows.attributes[place].measure else { continue };
        let coding = rows.attributes[place].coding(law.needs());
        for (surprise, &value) in surprises.iter_mut().zip(&rows.column(place)[range.clone()]) {
            let is_measured = !value.is_nan() && measure.step < measure.linear.width;
            *surprise += if is_measured { 0.5 * (coding.code(value).powi(2) - 1.0) } else { 0.0 };
        }
    }
    for (row, surprise) in surprises.into_iter().enumerate() {
        let class = prediction.class(row);
        let (weight, outlier) = (prediction.weights[class][row], prediction.outlier[row]);
        sums.labels.push(class as u8);
        sums.sizes[class][1] += 1.0;
        sums.sizes[class][2] += weight;
        if outlier <= 0.5 {
            sums.sizes[class][3] += 1.0;
            sums.sizes[class][4] += prediction.class_density[row] + ln(weight);
        }
        sums.sure += usize::from(weight >= SURE);
        sums.outliers += usize::from(outlier > 0.5);
        sums.unusual.push((surprise, range.start + row, class, outlier));
    }
    keep_most_unusual(&mut sums.unusual);
    for (weights, size) in prediction.weights.iter_mut().zip(&mut sums.sizes) {
        weights.iter_mut().zip(&prediction.outlier).for_each(|(weight, outlier)| *weight *= 1.0 - outlier);
        size[0] = weights.iter().sum();
    }
    for (place, attribute) in rows.attributes.iter().enumerate() {
        let column = &rows.column(place)[range.clone()];
        let term = |term: &dyn Fn(f64) -> f64| column.iter().map(|&v| if v.is_nan() { 0.0 } else { term(v) }).collect();
        let terms: Vec<Vec<f64>> = match attribute.measure.as_ref().map(|measure| measure.linear) {
            Some(coding) => {
                let coded: Vec<f64> = column.iter().map(|&v| if v.is_nan() { 0.0 } else { coding.code(v) }).collect();
                let ones = column.iter().map(|value| f64::from(!value.is_nan())).collect();
                let squares = coded.iter().map(|value| value * value).collect();
                vec![ones, coded, squares]
            }
            None => attribute.levels.iter().map(|&level| term(&|value| f64::from(value == level))).collect(),
        };
        let weighted = |weights: &[f64], term: &[f64]| {
            vectorised(
                #[inline(always)]
                || dot(weights, term),
            )
        };
        let by_class =
            prediction.weights.iter().map(|weights| terms.iter().map(|term| weighted(weights, term)).collect());
        sums.moments.push(by_class.collect());
        sums.present.push(column.iter().filter(|value| !value.is_nan()).count());
    }
    sums
}
