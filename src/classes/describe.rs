//! What the classes are like, in the table's own units, from one last pass over the rows.

use std::ops::Range;

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::classifier::{Classifier, Prediction};
use super::data::{Attribute, Rows};
use super::kernel::{CHUNK, Pass};
use super::model::Family;
use crate::agenda::Control;
use crate::simd::{dot, ln, vectorised};

const UNUSUAL_ROWS: usize = 10;
/// A row whose best class has at least this weight is sure.
const SURE: f64 = 0.9;

/// One class.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Class {
    /// Its number, from 1, largest first.
    pub class: usize,
    /// The rows whose most probable class it is.
    pub rows: usize,
    /// Its share of the rows' weight.
    pub share: f64,
    /// The mean weight that those rows give it.
    pub certainty: f64,
    /// AutoClass's relative class strength: the geometric mean density of its rows under its own law, against the
    /// strongest class's. A tight class is strong, and a diffuse one weak.
    pub strength: f64,
    /// How many components of the mixture make it up.
    pub components: usize,
    /// How each column that matters looks within it, most influential first.
    pub influences: Vec<Influence>,
}

/// How far one column sets a class apart.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Influence {
    /// The column.
    pub column: String,
    /// AutoClass's influence value: the divergence, in nats, of the column within the class from the whole table's.
    pub influence: f64,
    /// The column within the class.
    #[serde(flatten)]
    pub within: Values,
}

/// A summary of a column's values.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Values {
    /// Of numbers.
    Numbers {
        /// Their mean.
        mean: f64,
        /// Their standard deviation.
        deviation: f64,
    },
    /// Of a category.
    Levels {
        /// Each level with its share of the rows.
        levels: Vec<(String, f64)>,
    },
}

/// How one column was modelled.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ColumnModel {
    /// The column.
    pub column: String,
    /// Its unit.
    pub unit: Option<String>,
    /// Its family.
    pub family: String,
    /// What its values are taken to be rounded to.
    pub step: Option<f64>,
    /// The number of gaps.
    pub gaps: usize,
    /// Its influence values, averaged over the classes by their shares.
    pub influence: f64,
    /// The column in the whole table.
    #[serde(flatten)]
    pub overall: Values,
}

/// The outcome of the last pass.
pub(super) struct Description {
    pub rows: usize,
    pub labels: Vec<u8>,
    pub classes: Vec<Class>,
    pub columns: Vec<ColumnModel>,
    pub log_likelihood: f64,
    pub occam: f64,
    pub outliers: usize,
    pub sure: f64,
    /// The rows that the classes explain worst: each one's surprise in nats, place, class and outlier weight.
    pub unusual: Vec<(f64, usize, usize, f64)>,
}

/// Sums over some rows. They merge by addition.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Sums {
    rows: usize,
    /// Each row's class, if the rows are at hand.
    labels: Vec<u8>,
    /// By attribute, then class, then power or level.
    moments: Vec<Vec<Vec<f64>>>,
    present: Vec<usize>,
    /// By class: its weight, its rows, their weight in it, those that are no outliers, and their log joint density.
    sizes: Vec<[f64; 5]>,
    /// Of the columns that matter, and of the others.
    log_likelihood: f64,
    marginal_likelihood: f64,
    outliers: usize,
    sure: usize,
    unusual: Vec<(f64, usize, usize, f64)>,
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

/// Describes the classes of `rows`, which have these `sums`.
pub(super) fn describe(classifier: &Classifier, rows: &Rows<'_>, sums: Sums) -> Description {
    let form = &classifier.mixture.form;
    let weight: f64 = sums.sizes.iter().map(|size| size[0]).sum();
    let strength = |&[mass, _, _, typical, density]: &[f64; 5]| {
        if typical > 0.0 { density / typical - mass.ln() } else { f64::NEG_INFINITY }
    };
    let strongest = sums.sizes.iter().map(strength).fold(f64::MIN, f64::max);
    let class = |(place, size @ &[mass, count, held, ..]): (usize, &[f64; 5])| Class {
        class: place + 1,
        rows: count as usize,
        share: mass / weight.max(f64::MIN_POSITIVE),
        certainty: held / count.max(1.0),
        strength: (strength(size) - strongest).exp(),
        components: classifier.classes[place].len(),
        influences: Vec::new(),
    };
    let mut classes: Vec<Class> = sums.sizes.iter().enumerate().map(class).collect();
    // The rows in a heap are no gaps in the rest of its column.
    let mut known: FxHashMap<&str, usize> = FxHashMap::default();
    for (attribute, &present) in rows.attributes.iter().zip(&sums.present) {
        known.entry(&attribute.column).and_modify(|most| *most = present.max(*most)).or_insert(present);
    }
    let mut columns = Vec::new();
    for (place, (attribute, moments)) in rows.attributes.iter().zip(&sums.moments).enumerate() {
        let (family, mut total) = (form.families[place], 0.0);
        let overall: Vec<f64> = (0..moments[0].len()).map(|at| moments.iter().map(|sums| sums[at]).sum()).collect();
        let overall = values(attribute, &overall);
        // A class in which the column is all but empty has nothing to show for it.
        let has_values = |sums: &[f64]| if attribute.measure.is_some() { sums[0] } else { sums.iter().sum() } >= 0.5;
        for (class, sums) in classes.iter_mut().zip(moments).filter(|(_, sums)| has_values(sums)) {
            if family != Family::Irrelevant {
                let within = values(attribute, sums);
                let influence = divergence(attribute, &within, &overall);
                total += class.share * influence;
                class.influences.push(Influence { column: attribute.name(), influence, within });
            }
        }
        columns.push(ColumnModel {
            column: attribute.name(),
            unit: attribute.unit.clone().filter(|_| attribute.measure.is_some()),
            family: family.to_string(),
            step: attribute.measure.as_ref().map(|measure| measure.step),
            gaps: sums.rows - known[&*attribute.column],
            influence: total,
            overall,
        });
    }
    classes.iter_mut().for_each(|class| class.influences.sort_by(|a, b| b.influence.total_cmp(&a.influence)));
    columns.sort_by(|a, b| b.influence.total_cmp(&a.influence).then(a.column.cmp(&b.column)));
    let typical = sums.log_likelihood / sums.rows as f64;
    Description {
        rows: sums.rows,
        labels: sums.labels,
        classes,
        columns,
        log_likelihood: sums.log_likelihood + sums.marginal_likelihood,
        occam: classifier.mixture.occam + form.irrelevant().map(|place| rows.alone(place).occam).sum::<f64>(),
        outliers: sums.outliers,
        sure: sums.sure as f64 / sums.rows as f64,
        unusual: sums.unusual.into_iter().map(|row| (row.0 + typical, row.1, row.2, row.3)).collect(),
    }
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

fn values(attribute: &Attribute, sums: &[f64]) -> Values {
    let Some(measure) = &attribute.measure else {
        let total = sums.iter().sum::<f64>().max(f64::MIN_POSITIVE);
        let share = |(level, sum): (usize, &f64)| (attribute.level_name(level), sum / total);
        return Values::Levels { levels: sums.iter().enumerate().map(share).collect() };
    };
    let (coding, rows) = (measure.linear, sums[0].max(f64::MIN_POSITIVE));
    let (mean, square) = (sums[1] / rows, sums[2] / rows);
    Values::Numbers {
        mean: coding.centre + coding.width * mean,
        deviation: coding.width * (square - mean * mean).max(0.0).sqrt(),
    }
}

/// The Kullback-Leibler divergence of `within` from `overall`, taking numbers as normal.
fn divergence(attribute: &Attribute, within: &Values, overall: &Values) -> f64 {
    match (within, overall, &attribute.measure) {
        (Values::Numbers { mean, deviation }, Values::Numbers { mean: centre, deviation: spread }, Some(measure)) => {
            let blur = (measure.step / 12_f64.sqrt()).max(1e-7 * measure.linear.width);
            let (deviation, spread) = (deviation.hypot(blur), spread.hypot(blur));
            (spread / deviation).ln() + 0.5 * ((deviation / spread).powi(2) + ((mean - centre) / spread).powi(2) - 1.0)
        }
        (Values::Levels { levels }, Values::Levels { levels: all }, _) => {
            let shares = levels.iter().zip(all).map(|(level, all)| (level.1, all.1));
            shares.filter(|(share, _)| *share > 0.0).map(|(share, all)| share * (share / all).ln()).sum()
        }
        _ => 0.0,
    }
    .max(0.0)
}
