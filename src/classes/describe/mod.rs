//! What the classes are like, in the table's own units, from one last pass over the rows.

mod sums;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

pub(super) use sums::Sums;

use super::classifier::Classifier;
use super::data::{Attribute, Rows};
use super::model::Family;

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
