//! A fitted model that stands on its own: it is saved, and scores rows that it has never seen.

use std::ops::Range;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::data::{Attribute, Marginal, Reading, Rows};
use super::kernel::{CHUNK, Pass};
use super::model::{Family, Mixture};
use crate::store::Stored;
use crate::table::Table;
use crate::text::listed;
use crate::{Error, Result};

/// A mixture, with how to read its columns and which of its components make each class.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Unchecked")]
pub struct Classifier {
    pub(super) attributes: Vec<Attribute>,
    pub(super) mixture: Mixture,
    /// The components of each class, largest class first.
    pub(super) classes: Vec<Vec<usize>>,
    /// Each irrelevant attribute's place, and its law.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) marginals: Vec<(usize, Marginal)>,
}

impl Stored for Classifier {
    const FORMAT: &'static str = "abduce-classes";
    const VERSION: u32 = 1;
}

#[derive(Deserialize)]
struct Unchecked {
    attributes: Vec<Attribute>,
    mixture: Mixture,
    classes: Vec<Vec<usize>>,
    #[serde(default)]
    marginals: Vec<(usize, Marginal)>,
}

impl TryFrom<Unchecked> for Classifier {
    type Error = &'static str;

    fn try_from(unchecked: Unchecked) -> std::result::Result<Self, Self::Error> {
        let Unchecked { attributes, mixture, classes, marginals } = unchecked;
        let (form, packing) = (&mixture.form, mixture.form.packing());
        let suits = |(attribute, family): (&Attribute, &Family)| attribute.allows(*family);
        if form.families.len() != attributes.len() || !attributes.iter().zip(&form.families).all(suits) {
            return Err("its families do not suit its columns");
        }
        if !marginals.iter().all(|(place, law)| attributes.get(*place).is_some_and(|own| own.allows(law.needs()))) {
            return Err("the laws of its irrelevant columns do not suit them");
        }
        let sizes = (packing.size, packing.entries(), form.tallies(&attributes));
        let mut components = mixture.components.iter();
        if !components
            .all(|one| one.weight > 0.0 && (one.mean.len(), one.spread.precision.len(), one.discrete.len()) == sizes)
        {
            return Err("its components do not suit its columns");
        }
        let mut members: Vec<usize> = classes.concat();
        members.sort_unstable();
        if members.is_empty()
            || classes.iter().any(Vec::is_empty)
            || !members.into_iter().eq(0..mixture.components.len())
        {
            return Err("its classes do not share out its components");
        }
        Ok(Self { attributes, mixture, classes, marginals })
    }
}

/// What a classifier says of some rows.
#[derive(Clone, Debug, Default)]
pub struct Prediction {
    /// By class and then by row. A row's weights sum to 1: they assume that it is no outlier.
    pub weights: Vec<Vec<f64>>,
    /// The probability that each row belongs to no class.
    pub outlier: Vec<f64>,
    /// Each row's log density over the columns that matter, in the table's units.
    pub density: Vec<f64>,
    /// The same if there were no background: how well the classes explain the row.
    pub class_density: Vec<f64>,
}

impl Prediction {
    /// The most probable class of `row`, from 0.
    pub fn class(&self, row: usize) -> usize {
        let weight = |class: usize| self.weights[class][row];
        (1..self.weights.len()).fold(0, |best, class| if weight(class) > weight(best) { class } else { best })
    }
}

/// A classifier with the rows of one table.
pub struct Predictor<'a> {
    classifier: &'a Classifier,
    rows: Rows<'a>,
    /// The columns that the classifier uses and the table lacks, or has no known label in. They count as gaps.
    pub absent: Vec<String>,
}

impl Classifier {
    /// Puts the largest class first, and drops a background that `rows` do not call for.
    pub(super) fn new(mut mixture: Mixture, mut classes: Vec<Vec<usize>>, rows: &Rows<'_>) -> Self {
        if mixture.background > 0.0 && !needs_background(&mixture, rows) {
            let background = std::mem::take(&mut mixture.background);
            mixture.components.iter_mut().for_each(|component| component.weight /= 1.0 - background);
        }
        classes.sort_by(|a, b| mixture.weight(b).total_cmp(&mixture.weight(a)));
        let irrelevant: Vec<usize> = mixture.form.irrelevant().collect();
        let marginals = irrelevant.into_par_iter().map(|place| (place, rows.marginal(place))).collect();
        Self { attributes: rows.attributes.to_vec(), mixture, classes, marginals }
    }

    /// The number of classes.
    pub fn classes(&self) -> usize {
        self.classes.len()
    }

    /// Each class's weight, for a row of which nothing is known.
    pub fn shares(&self) -> Vec<f64> {
        let weight = |class: &Vec<usize>| self.mixture.weight(class);
        let total: f64 = self.classes.iter().map(weight).sum();
        self.classes.iter().map(|class| weight(class) / total).collect()
    }

    /// Whether it has a background for outliers.
    pub fn has_background(&self) -> bool {
        self.mixture.background > 0.0
    }

    /// The names of the columns that it reads as labels, each with the labels that it knows.
    pub fn labels(&self) -> impl Iterator<Item = (&str, &[String])> {
        self.used().filter_map(|one| {
            if let Reading::Labels(names) = &one.reading { Some((&*one.column, &names[..])) } else { None }
        })
    }

    /// The names of the columns that it has a law for, some perhaps twice.
    pub fn all_columns(&self) -> impl Iterator<Item = &str> {
        self.attributes.iter().flat_map(Attribute::columns).map(String::as_str)
    }

    /// The names of the columns on which memberships depend.
    pub fn columns(&self) -> Vec<&str> {
        let mut names: Vec<&str> = self.used().flat_map(Attribute::columns).map(String::as_str).collect();
        names.sort_unstable();
        names.dedup();
        names
    }

    fn used(&self) -> impl Iterator<Item = &Attribute> {
        self.mixture.form.used().map(|place| &self.attributes[place])
    }

    /// Finds its columns in `table` by name. Fails if one has another unit, or text where numbers are needed.
    pub fn on<'a>(&'a self, table: &'a Table) -> Result<Predictor<'a>> {
        self.reading(table, false)
    }

    /// Each row's log density in the table's units, over the irrelevant columns too.
    pub fn densities(&self, table: &Table) -> Result<Vec<f64>> {
        let (predictor, mut densities) = (self.reading(table, true)?, vec![0.0; table.rows]);
        densities.par_chunks_mut(CHUNK).enumerate().for_each(|(chunk, densities)| {
            let rows = chunk * CHUNK..chunk * CHUNK + densities.len();
            densities.copy_from_slice(&predictor.predict(rows.clone()).density);
            self.add_marginals(&predictor.rows, rows, densities);
        });
        Ok(densities)
    }

    pub(super) fn add_marginals(&self, rows: &Rows<'_>, range: Range<usize>, densities: &mut [f64]) {
        for &(place, law) in &self.marginals {
            law.add(&self.attributes[place], &rows.column(place)[range.clone()], densities);
        }
    }

    fn reading<'a>(&'a self, table: &'a Table, irrelevant_too: bool) -> Result<Predictor<'a>> {
        let mut absent = Vec::new();
        let read = |(attribute, family): (&Attribute, &Family)| {
            if *family == Family::Irrelevant && !irrelevant_too {
                return Ok(Vec::new().into());
            }
            let is_absent = |name: &&String| !table.columns.iter().any(|column| column.name == **name);
            absent.extend(
                attribute.columns().iter().filter(|_| *family != Family::Irrelevant).filter(is_absent).cloned(),
            );
            Ok(attribute.read(table)?.unwrap_or_else(|| vec![f64::NAN; table.rows].into()))
        };
        let columns = self.attributes.iter().zip(&self.mixture.form.families).map(read).collect::<Result<_>>()?;
        absent.sort_unstable();
        absent.dedup();
        if table.first_row == 0 && !absent.is_empty() && absent.len() == self.columns().len() {
            let cause = format!("has none of the model's columns, which are {}", listed(&absent));
            return Err(Error::input(&table.source, cause));
        }
        let rows = Rows::new(&self.attributes, table.rows, columns);
        for place in self.mixture.form.discrete().filter(|&place| rows.column(place).iter().all(|value| value.is_nan()))
        {
            let column = &self.attributes[place].column;
            if matches!(self.attributes[place].reading, Reading::Labels(_)) && !absent.contains(column) {
                absent.push(column.clone());
            }
        }
        Ok(Predictor { classifier: self, rows, absent })
    }

    pub(super) fn predict(&self, pass: &Pass<'_>, rows: Range<usize>) -> Prediction {
        let mut scores = pass.scores(rows);
        let mut total = |components: &Vec<usize>| {
            let parts = components.iter().map(|&k| std::mem::take(&mut scores.memberships.weights[k]));
            parts.reduce(|sum, part| sum.iter().zip(part).map(|(sum, part)| sum + part).collect()).unwrap_or_default()
        };
        let weights = self.classes.iter().map(&mut total).collect();
        Prediction {
            weights,
            outlier: scores.memberships.outlier,
            density: scores.density,
            class_density: scores.class_density,
        }
    }
}

/// Whether the background gains more likelihood than chance would give it. A long table is judged by its weight alone.
fn needs_background(mixture: &Mixture, rows: &Rows<'_>) -> bool {
    const MOST_CELLS: usize = 500_000;
    let count = rows.len as f64;
    if rows.len * rows.attributes.len() > MOST_CELLS || rows.digest.is_some() {
        return mixture.background * count >= 0.5;
    }
    let scores = Pass::new(mixture, rows).scores(0..rows.len);
    let gain: f64 = scores.density.iter().zip(&scores.class_density).map(|(with, without)| with - without).sum();
    gain + count * (-mixture.background).ln_1p() > count.ln()
}

impl Predictor<'_> {
    /// Scores these rows of the table.
    pub fn predict(&self, rows: Range<usize>) -> Prediction {
        self.classifier.predict(&Pass::new(&self.classifier.mixture, &self.rows), rows)
    }
}
