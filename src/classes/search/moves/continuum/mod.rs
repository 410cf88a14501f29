//! Whether some components only slice one population.
//!
//! Components gain evidence from any shape that one component lacks: a bend, an edge, skew, ratings that share a trait.
//! So they must also beat accounts of the same rows that have such shapes and no classes: a `curve` with noise about it,
//! independent humps in the coordinates of some `chart`, and a `twin` of the rows.

mod chart;
mod copula;
mod curve;
mod twin;

use nalgebra::DMatrix;

use super::Move;
use crate::classes::data::Rows;
use crate::classes::em::{Fit, Fitter, Limits};
use crate::classes::model::{Family, Form, Mixture, Structure};

/// The most reals of a curve or a chart.
const MOST_REALS: usize = 30;
/// The fewest rows of one, for each real.
const FEWEST_ROWS: usize = 12;
/// By how much the log evidence for a chart must beat the components', and that for a curve, which is freer. Classes
/// that overlap much fit either about as well as they fit their own components, and classes they stay.
const MARGINS: (f64, f64) = (3.0, 6.0);
/// The charts in which classes are sought too.
const BEST_CHARTS: usize = 3;

/// Some components that are suspected of being one class.
pub struct Suspects<'a> {
    /// The mixture that is about to be reported.
    pub mixture: &'a Mixture,
    /// Those of its components.
    pub set: &'a [usize],
    /// The mixture with the most evidence.
    pub leader: &'a Mixture,
    /// Whether the evidence has no sharp peak.
    pub patchwork: bool,
    /// Whether a twin may speak against them.
    pub by_twin: bool,
    /// Whether a curve or a chart may.
    pub by_shape: bool,
}

impl Move<'_> {
    /// Whether the suspects are one population, judged on their own rows. `None` if it cannot be told.
    pub fn is_continuum(&mut self, suspects: &Suspects<'_>) -> Option<bool> {
        let Suspects { mixture, set, leader, .. } = *suspects;
        let others: Vec<usize> = (0..mixture.components.len()).filter(|k| !set.contains(k)).collect();
        let is_whole = others.is_empty();
        let own = Some(self.holders(mixture, &[set.to_vec(), others])?.swap_remove(0)).filter(|own| !own.is_empty())?;
        let (all, part) = (self.fitter.rows, mixture.part(set));
        if suspects.by_twin {
            let rows = if is_whole { all.select(&Vec::from_iter(0..all.len)) } else { all.select(&own) };
            let rows = rows.ignoring(mixture.form.irrelevant());
            if self.on(&rows).has_twin(&part, suspects.patchwork) == Some(true) {
                return Some(true);
            }
        }
        let is_idle = |place: &usize| leader.form.families[*place] == Family::Irrelevant;
        let rows = suspects.by_shape.then(|| all.select(&own).ignoring(mixture.form.irrelevant().filter(is_idle)))?;
        self.on(&rows).has_shape(&part, leader)
    }

    /// Whether a curve or a chart has more evidence than `mixture`, and than the components of `leader` that lie here.
    fn has_shape(&mut self, mixture: &Mixture, leader: &Mixture) -> Option<bool> {
        let (rows, forms) = (self.fitter.rows, plain_forms(self.fitter.rows, &mixture.form));
        let reals = forms[0].reals().count();
        if !(1..=MOST_REALS.min(rows.len / FEWEST_ROWS)).contains(&reals) {
            return None;
        }
        let mut best = settle(self.fitter, mixture)?.evidence;
        if leader != mixture {
            let statistics = self.fitter.statistics(leader, None)?;
            let least = 2.0 + 0.02 * rows.len as f64 / leader.components.len() as f64;
            let here = Vec::from_iter((0..leader.components.len()).filter(|&k| statistics.sizes()[k] >= least));
            best = if here.is_empty() { best } else { best.max(settle(self.fitter, &leader.part(&here))?.evidence) };
        }
        let mut bar = best - forms[0].irrelevant().map(|place| rows.alone(place).evidence()).sum::<f64>();
        let charts: Vec<_> = forms.iter().flat_map(|form| self.charts(form)).collect();
        let mut weighed = Vec::from_iter(charts.iter().filter_map(|chart| Some((self.as_one(chart)?, chart))));
        weighed.sort_by(|a, b| b.0.total_cmp(&a.0));
        if let Some(&(as_one, _)) = weighed.first().filter(|best| best.0 > bar + MARGINS.0) {
            // A chart may win only because it also suits the shape of each class, as at the edges of a simplex.
            for &(own, chart) in weighed.iter().take(BEST_CHARTS) {
                bar = bar.max(self.as_classes(chart, mixture.components.len(), own)?);
            }
            if as_one > bar {
                return Some(true);
            }
        }
        let has_curve = |form: &Form| reals > 1 && self.has_curve(form, mixture, bar + MARGINS.1) == Some(true);
        Some(forms.iter().any(has_curve))
    }
}

/// Forms in which each measured column that matters is a real, and the rest are irrelevant: with the logarithms that
/// `form` takes, and if it takes any, with none.
fn plain_forms(rows: &Rows<'_>, form: &Form) -> Vec<Form> {
    let coded = |logarithms: bool| {
        let family = |(place, &family): (usize, &Family)| match &rows.attributes[place].measure {
            Some(_) if family == Family::LogNormal && logarithms => family,
            Some(_) if family.is_real() => Family::Normal,
            Some(measure) if family != Family::Irrelevant && measure.step < 0.5 * measure.linear.width => {
                Family::Normal
            }
            _ => Family::Irrelevant,
        };
        plain(form.families.iter().enumerate().map(family).collect(), true)
    };
    let mut forms = vec![coded(true), coded(false)];
    forms.dedup();
    forms
}

/// The form with these `families`, normal tails and no background.
fn plain(families: Vec<Family>, correlated: bool) -> Form {
    Form {
        families,
        structure: Structure::first(correlated, 0, 1),
        tails: None,
        most_background: 0.0,
        blocks: Vec::new(),
    }
}

fn centred(mut points: DMatrix<f64>) -> DMatrix<f64> {
    points.column_iter_mut().for_each(|mut column| column.add_scalar_mut(-column.mean()));
    points
}

/// The log Occam factor of one parameter.
fn price(rows: usize) -> f64 {
    0.5 * (rows as f64).ln() + 0.5
}

/// The fit that `mixture` reaches on the fitter's rows.
fn settle(fitter: Fitter<'_>, mixture: &Mixture) -> Option<Fit> {
    let fit = fitter.converge(mixture.clone(), 0, Limits::brief(30, 0.05 + 2e-5 * fitter.rows.len as f64))?;
    fitter.control.halted().is_none().then_some(fit)
}
