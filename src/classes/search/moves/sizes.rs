//! Two classes that differ in size, as the sexes of many species do.
//!
//! One component with correlations takes such a difference for a common factor. Two must pay for a direction among all
//! directions, which few rows cannot afford. But the rows' principal axis is given, and two humps on it cost little.

use super::embedding::Embedding;
use super::{Move, humps, labelled};
use crate::classes::data::moments;
use crate::classes::em::Limits;
use crate::classes::model::{Family, Form, Mixture, Shape, Structure};

/// The least share of the rows in either class. A lesser hump may be a skewed tail.
const LEAST_SHARE: f64 = 0.2;
/// The iterations of EM on the axis, and then on all columns. More of those would drift to whatever fits noise best.
const ITERATIONS: (usize, u64) = (40, 4);

impl Move<'_> {
    /// Divides the one component of `parent`, if on the principal axis the log likelihood of two normals beats that of
    /// one by `gain`, and that of any one hump by `lead`.
    pub(super) fn seek_sizes(&mut self, parent: &Mixture, gain: f64, lead: f64) -> Option<()> {
        let only_reals = |family: &Family| if family.is_real() { *family } else { Family::Irrelevant };
        let reals = Form { families: parent.form.families.iter().map(only_reals).collect(), ..parent.form.clone() };
        let held = self.holders(parent, &[vec![0]])?.pop().filter(|_| parent.components.len() == 1)?;
        let rows = self.fitter.rows.select(&held);
        let mut axis = Embedding::new(&self.on(&rows).blurred(0.0), &reals).principal(&mut self.random);
        self.fitter.charge(rows.len * (1000 + 40 * reals.packing().size));
        let (mean, variance, _) = moments(axis.iter().map(|&position| (position, 1.0)));
        axis.iter_mut().for_each(|position| *position = (*position - mean) / variance.sqrt());

        let mut memberships = labelled(&Vec::from_iter(axis.iter().map(|position| usize::from(*position > 0.0))), 2);
        let (gained, share) = (0..ITERATIONS.0).map(|_| improve(&axis, &mut memberships.weights)).last()?;
        if !(gained > gain && share.min(1.0 - share) > LEAST_SHARE && humps::excess(&axis, &memberships.weights) > lead)
        {
            return None;
        }
        let structure = Structure { shape: Shape::Shared, ..Structure::first(true, reals.packing().size, rows.len) };
        let start = self.on(&rows).fitter.fit_to(&Form { structure, ..parent.form.clone() }, &memberships)?;
        let limits = Limits { iterations: Some(ITERATIONS.1), ..Limits::brief(ITERATIONS.1, 0.0) };
        self.fits.extend(self.fitter.converge(start, 0, limits));
        Some(())
    }
}

/// One iteration of EM for two normals of one width on a standard `axis`. Returns by how much their log likelihood
/// beats one normal's, and the first one's weight.
fn improve(axis: &[f64], weights: &mut [Vec<f64>]) -> (f64, f64) {
    let [first, second] = [0, 1].map(|k| moments(axis.iter().copied().zip(weights[k].iter().copied())));
    let rows = axis.len() as f64;
    let (variance, mut gain) = ((first.1 * first.2 + second.1 * second.2) / rows, 0.5 * rows);
    for (row, position) in axis.iter().enumerate() {
        let [a, b] =
            [first, second].map(|own| own.2 / rows * (-0.5 * (position - own.0).powi(2) / variance).exp() + 1e-300);
        (weights[0][row], weights[1][row]) = (a / (a + b), b / (a + b));
        gain += ((a + b) / variance.sqrt()).ln();
    }
    (gain, first.2 / rows)
}
