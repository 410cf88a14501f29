//! A twin of the rows that has no classes by construction, but keeps each column's values and the correlations of their
//! ranks. If a mixture fits the twin as well as it fits the rows, and each axis has one hump, it has found no class.
//! This needs no density, so it serves for ratings, answers, counts, floors and ceilings.

use std::borrow::Cow;

use nalgebra::DMatrix;

use super::copula::{Copula, ROUNDS};
use super::settle;
use crate::classes::data::{Reading, Rows};
use crate::classes::em::Fitter;
use crate::classes::model::{Family, Form, Mixture};
use crate::classes::search::moves::{MOST_CORRELATED, Move, humps};

/// Twins are drawn until they have this many rows in all, but no more than this many times.
const TWINS: (usize, usize) = (3000, 6);
/// A mixture was searched for on the rows and not on their twin, so it may lead there by this share of its components'
/// prices...
const SLACK: f64 = 0.4;
/// ...but by no more than this for each row.
const MOST_SLACK: f64 = 0.12;
/// Components with no correlations gain evidence for any tie between columns. A twin may lack this share of it.
const SLICES: f64 = 0.12;
/// Two fits whose log evidence differs by less than this are level.
const LEVEL: f64 = 0.3;
/// What one of two equally good laws typically gains over the other by luck.
const LUCK: f64 = 2.0;

/// Some attributes that are shuffled together, and the values by which their rows are ranked.
struct Axis {
    places: Vec<usize>,
    values: Vec<f64>,
    /// Whether the distances between the values mean anything.
    is_measured: bool,
}

impl Move<'_> {
    /// Whether a twin with no classes is as good a case for `mixture` as the rows are.
    pub(super) fn has_twin(&mut self, mixture: &Mixture, patchwork: bool) -> Option<bool> {
        let (rows, form, count) = (self.fitter.rows, &mixture.form, mixture.components.len());
        let weights = self.fitter.scores(mixture)?.memberships.weights;
        let axes = axes(rows, form, &weights);
        if !(1..=MOST_CORRELATED.min(rows.len / 3)).contains(&axes.len()) {
            return None;
        }
        let evidence = settle(self.fitter, mixture)?.evidence;
        let prices = mixture.price * count as f64;
        let gain = evidence - (0..rows.attributes.len()).map(|place| rows.alone(place).evidence()).sum::<f64>();
        // Two or three slices of a continuum are much like two or three classes. After a sharp peak, classes they stay.
        let doubt = if patchwork { 1.0 } else { (0.5 * (count as f64 - 2.0)).min(1.0) };
        let slices = if form.structure.correlated { 0.0 } else { SLICES * gain };
        let slack = doubt * (SLACK * prices).min(MOST_SLACK * rows.len as f64).max(slices);
        let lead = evidence - self.twins_evidence(mixture, &axes, evidence - slack - prices)?;
        if lead >= slack + LUCK {
            return Some(false);
        }
        let excess = self.excess(&axes, form, &weights)?;
        Some(if doubt > 0.0 { lead < slack && excess < 2.0 * LUCK } else { lead + excess < -LEVEL })
    }

    /// The most by which the components beat one hump on any axis.
    fn excess(&self, axes: &[Axis], form: &Form, weights: &[Vec<f64>]) -> Option<f64> {
        axes.iter().try_fold(f64::MIN, |most, axis| {
            self.fitter.control.halted().is_none().then_some(())?;
            self.fitter.charge(1_500 * axis.values.len().min(1000));
            let excess = if axis.is_measured { humps::excess(&axis.values, weights) } else { 0.0 };
            // Normals are no fair stand-in for components of counts.
            let is_count = axis.places.iter().any(|&place| matches!(form.families[place], Family::Count { .. }));
            Some(most.max(if is_count { excess.max(0.0) } else { excess }))
        })
    }

    /// The mean evidence for `mixture` on some twins. One that stays below `hopeless` is enough.
    fn twins_evidence(&mut self, mixture: &Mixture, axes: &[Axis], hopeless: f64) -> Option<f64> {
        let (rows, mut evidences) = (self.fitter.rows, Vec::new());
        let copula = Copula::new(axes.iter().map(|axis| &axis.values[..]), rows.len);
        while evidences.len() < TWINS.0.div_ceil(rows.len).min(TWINS.1)
            && evidences.first().is_none_or(|first| *first > hopeless)
        {
            self.fitter.charge(ROUNDS * axes.len() * (rows.len * (40 + axes.len() / 4) + 8 * axes.len().pow(2)));
            let twin = twin(rows, axes, &copula.shuffle(&mut self.random, self.fitter.control)?);
            let twin = twin.ignoring(mixture.form.irrelevant());
            evidences.push(settle(Fitter { rows: &twin, ..self.fitter }, mixture)?.evidence);
        }
        Some(evidences.iter().sum::<f64>() / evidences.len() as f64)
    }
}

/// Each column that matters.
fn axes(rows: &Rows<'_>, form: &Form, weights: &[Vec<f64>]) -> Vec<Axis> {
    let mut axes: Vec<Axis> = Vec::new();
    for place in form.used() {
        if axes.iter().any(|axis| axis.places.contains(&place)) {
            continue;
        }
        // A heap and the other values of its column go together.
        let is_kin = |other: &usize| rows.attributes[*other].column == rows.attributes[place].column;
        let places: Vec<usize> = (0..rows.attributes.len()).filter(is_kin).collect();
        let is_heap = |place: usize| matches!(rows.attributes[place].reading, Reading::Is(_));
        let main = places.iter().copied().find(|&place| !is_heap(place)).unwrap_or(place);
        let (attribute, mut values) = (&rows.attributes[main], rows.column(main).to_vec());
        if let (Reading::Except(tie), Some(&heap)) = (&attribute.reading, places.iter().find(|&&place| is_heap(place)))
        {
            values.iter_mut().zip(rows.column(heap)).filter(|(_, is)| **is == 1.0).for_each(|(value, _)| *value = *tie);
        }
        if form.families[main].is_real() {
            let coding = attribute.coding(form.families[main]);
            values.iter_mut().filter(|value| !value.is_nan()).for_each(|value| *value = coding.code(*value));
        } else if attribute.measure.is_none() && attribute.levels.len() > 2 {
            grade(&mut values, attribute.levels.len(), weights);
        }
        axes.push(Axis { places, values, is_measured: attribute.measure.is_some() });
    }
    axes
}

/// Replaces labels by the scores that best tell the components apart, found by reciprocal averaging (Hill 1973).
fn grade(labels: &mut [f64], levels: usize, weights: &[Vec<f64>]) {
    let mut table = DMatrix::from_element(levels, weights.len(), 1e-9);
    for (k, weights) in weights.iter().enumerate() {
        let known = labels.iter().zip(weights).filter(|(label, _)| !label.is_nan());
        known.for_each(|(&label, weight)| table[(label as usize, k)] += weight);
    }
    let (by_level, by_component) = (table.column_sum(), table.row_sum_tr());
    let mut scores = nalgebra::DVector::from_fn(levels, |level, _| (1.0 + level as f64).sin());
    for _ in 0..30 {
        scores.add_scalar_mut(-scores.dot(&by_level) / by_level.sum());
        scores = (&table * table.tr_mul(&scores).component_div(&by_component)).component_div(&by_level);
        scores.try_normalize_mut(0.0);
    }
    labels.iter_mut().filter(|label| !label.is_nan()).for_each(|label| *label = scores[*label as usize]);
}

/// The rows with each axis's values dealt out anew.
fn twin<'a>(rows: &'a Rows<'a>, axes: &[Axis], donors: &[Vec<usize>]) -> Rows<'a> {
    let mut columns: Vec<Cow<'a, [f64]>> = (0..rows.attributes.len()).map(|place| rows.column(place).into()).collect();
    for (axis, donors) in axes.iter().zip(donors) {
        for &place in &axis.places {
            columns[place] = donors.iter().map(|&donor| rows.column(place)[donor]).collect();
        }
    }
    Rows::new(rows.attributes, rows.len, columns)
}
