//! Handing rows to the law finder and to the clusterer, and taking their results back.

use std::collections::BTreeMap;

use super::curve::{Curve, HANDED_CLASSES, Plainness};
use super::groups::Weights;
use super::marginal::Marginal;
use super::sample::{Sample, class_column};
use crate::agenda::{Control, Event, Stop};
use crate::heuristics::Heuristics;
use crate::laws::formula::Style;
use crate::laws::{self, Findings, Fitted, Law, NoiseKind, Range, Scatter, SetAside};
use crate::table::Table;
use crate::text::significant;
use crate::{Result, classes};

/// The nats by which a law must beat a plainer one, on part of a table.
const PLAINNESS: f64 = 4.0;
/// The rough seconds that it takes to find a plain law.
const GLANCE: f64 = 0.03;

/// A level that is within this many standard errors of zero is zero.
const NOUGHT: f64 = 3.0;

/// The clusterer's result.
pub struct Clusters {
    pub found: classes::Classification,
    /// The memberships of every row.
    pub weights: Weights,
    pub work: u64,
}

/// One call on another engine.
pub struct Handover<'a> {
    pub sample: &'a Sample<'a>,
    pub heuristics: &'a Heuristics,
    pub control: Control,
    /// The column that the user wants explained.
    pub target: Option<usize>,
    /// Its slice of the budget, in rough seconds of one core. Without one, the deadline ends it.
    pub effort: Option<f64>,
    /// The most mentions that a formula may have.
    pub size: Option<usize>,
}

impl Handover<'_> {
    fn settings(&self, target: Option<usize>, effort: Option<f64>) -> laws::Settings {
        let target = target.map(|column| self.sample.name(column).to_owned());
        laws::Settings { target, effort, max_size: self.size, ..Default::default() }
    }

    fn find(&self, table: &Table, settings: &laws::Settings) -> Result<Findings> {
        laws::find_with(table, settings, self.heuristics, &self.control, &mut |_, _| {})
    }

    /// The law of one class. Over a short stretch many odd curves fit, and one does so a little better than the rest by
    /// luck. So where a plainer form fits about as well, that is the law.
    fn plainest_law(&self, rows: &[usize], outcome: usize, effort: Option<f64>) -> Result<Findings> {
        let table = self.sample.table.select(rows);
        let mut found = self.find(&table, &self.settings(Some(outcome), effort))?;
        found.laws.retain(|law| law.formula.is_some());
        let plainness = |law: &Law| Curve::new(law, self.sample).map_or(Plainness::Other, |own| own.plainness());
        let Some(odd) = found.laws.first().filter(|law| !law.exact).cloned() else { return Ok(found) };
        let (inputs, weight) = (odd.ranges.len() - 1, rows.len().min(self.sample.rows.len()) as f64);
        let glances = [(Plainness::Line, &["none"][..], 0), (Plainness::Product, &["pow", "exp"][..], 1)];
        for (wanted, operators, functions) in glances.into_iter().filter(|own| own.0 < plainness(&odd)) {
            let settings = laws::Settings {
                operators: Some(operators.iter().map(|&own| own.to_owned()).collect()),
                max_size: Some(inputs.max(1) + functions),
                ..self.settings(Some(outcome), Some(effort.map_or(GLANCE, |own| own.min(GLANCE))))
            };
            let plain = self.find(&table, &settings)?;
            found.work += plain.work;
            let is_as_good = |law: &Law| {
                let lost = weight * (law.scatter.share / odd.scatter.share).ln();
                plainness(law) <= wanted && law.set_aside.count <= odd.set_aside.count && lost < PLAINNESS
            };
            if plain.laws.first().is_some_and(is_as_good) {
                found.laws = plain.laws;
                break;
            }
        }
        Ok(found)
    }

    /// The laws of the table as it is.
    pub fn whole_laws(&self) -> Result<Findings> {
        self.find(self.sample.table, &self.settings(self.target, self.effort))
    }

    /// The laws of these rows, with their classes as one more label column.
    pub fn shared_laws(&self, members: &[Vec<usize>]) -> Result<Findings> {
        let labelled = members.iter().enumerate().flat_map(|(class, rows)| rows.iter().map(move |&row| (row, class)));
        let mut labelled: Vec<(usize, usize)> = labelled.collect();
        labelled.sort_unstable();
        let rows: Vec<usize> = labelled.iter().map(|own| own.0).collect();
        let mut table = self.sample.table.select(&rows);
        table.columns.insert(0, class_column(HANDED_CLASSES, members.len(), labelled.iter().map(|own| own.1)));
        let mut findings = self.find(&table, &self.settings(self.target, self.effort))?;
        // That a column differs between classes that were found from it is no finding.
        let is_finding = |law: &Law| law.ranges.len() > 1 || !goes_by_class(law);
        findings.laws.retain(is_finding);
        findings.approximations.retain(is_finding);
        Ok(findings)
    }

    /// A law for `outcome` in each class, in order. There are none if any class lacks one.
    pub fn separate_laws(&self, members: &[Vec<usize>], outcome: usize) -> Result<Option<Findings>> {
        let mut all: Option<Findings> = None;
        for rows in members {
            let mut rows = rows.clone();
            rows.sort_unstable();
            let effort = self.effort.map(|effort| effort / members.len() as f64);
            let mut own = self.plainest_law(&rows, outcome, effort)?;
            if own.laws.is_empty() && own.approximations.is_empty() {
                own.laws.push(level(self.sample, outcome, &rows));
            }
            own.laws.truncate(1);
            own.approximations.clear();
            own.notes.clear();
            let is_lawless = own.laws.is_empty();
            let all = match &mut all {
                None => all.insert(own),
                Some(all) => {
                    all.laws.append(&mut own.laws);
                    all.work += own.work;
                    all.stopped = if own.stopped == Stop::Finished { all.stopped } else { own.stopped };
                    all
                }
            };
            if is_lawless {
                all.laws.clear();
                break;
            }
        }
        Ok(all)
    }

    /// The clusterer's classes in all the columns but `left_out`, with each row's memberships. `None` if there is
    /// nothing to classify.
    pub fn clusters(&self, left_out: &[usize]) -> Option<Clusters> {
        let mut table = std::borrow::Cow::Borrowed(self.sample.table);
        for &column in left_out {
            table.to_mut().columns.retain(|own| own.name != self.sample.name(column));
        }
        let (settings, mut work) = (classes::Settings { effort: self.effort, ..Default::default() }, 0);
        let mut count = |event: Event<'_>, _: &_| {
            if let Event::RoundDone(progress) = event {
                work = progress.work;
            }
        };
        let found = classes::find(&table, &settings, self.heuristics, &self.control, None, &mut count).ok()?;
        let prediction = found.classifier.on(&table).ok()?.predict(0..table.rows);
        let mut strays = prediction.outlier;
        strays.resize(table.rows, 0.0);
        let weights = Weights { classes: prediction.weights, strays, ratios: vec![1.0; table.rows] };
        Some(Clusters { found, weights, work })
    }
}

/// Whether a law has a constant for each of the classes that were handed over.
pub fn goes_by_class(law: &Law) -> bool {
    law.formula_constants.values().any(|constant| constant.by == HANDED_CLASSES)
}

/// The law that a column is constant on some rows, as on a plateau. The law finder calls that no law.
fn level(sample: &Sample, outcome: usize, rows: &[usize]) -> Law {
    let column = &sample.table.columns[outcome];
    let values = super::sample::sorted(rows.iter().map(|&row| sample.values(outcome)[row]));
    let count = values.len() as f64;
    let mean = values.iter().sum::<f64>() / count;
    let deviation = (values.iter().map(|own| (own - mean).powi(2)).sum::<f64>() / (count - 1.0).max(1.0)).sqrt();
    let (symbol, unit) = (column.symbol.clone(), column.unit.as_ref().map(ToString::to_string));
    let (share, standard_error) = (deviation / Marginal::new(sample, outcome).spread, deviation / count.sqrt());
    let value = if mean.abs() < NOUGHT * standard_error { 0.0 } else { mean };
    let [least, most] = [values.first(), values.last()].map(|end| end.copied().unwrap_or(value));
    let equation = |style: Style| format!("{} = {}", style.name(column), significant(value, 5));
    Law {
        lhs: symbol.clone(),
        rhs: value.to_string(),
        target: Some(symbol.clone()),
        constants: BTreeMap::new(),
        whole_numbers: BTreeMap::new(),
        text: equation(Style::Text),
        latex: equation(Style::Latex),
        solved_for: symbol.clone(),
        formula: Some(value.to_string()),
        formula_constants: BTreeMap::new(),
        python: Some(format!("def predict_{symbol}():\n    return {value}\n")),
        fitted: vec![Fitted {
            name: None,
            group: None,
            is_exponent: false,
            value: mean,
            standard_error,
            unit: unit.clone(),
        }],
        scatter: Scatter {
            noise: NoiseKind::Additive,
            absolute: Some(deviation),
            relative: None,
            share,
            rows: values.len(),
        },
        unseen: None,
        exact: least == most,
        patterned: false,
        evidence: -count * share.max(1e-15).log2(),
        ranges: vec![Range { symbol, name: column.name.clone(), unit, least, most }],
        set_aside: SetAside::default(),
        by_size: Vec::new(),
        rivals: Vec::new(),
        derivation: Vec::new(),
    }
}
