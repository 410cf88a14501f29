//! Mixtures from nothing.

use std::sync::atomic::AtomicU64;

use super::embedding::Embedding;
use super::{MOST_CORRELATED, Move, labelled};
use crate::agenda::Control;
use crate::classes::Covariance;
use crate::classes::data::{Attribute, spread_over};
use crate::classes::em::{Fit, Fitter};
use crate::classes::model::{FEW_OUTLIERS, Family, Form, Mixture, Pool, Shape, Structure};
use crate::classes::search::Problem;

impl Move<'_> {
    /// Starts from k-means, with every column in play.
    pub(super) fn start(&mut self, components: usize, correlated: bool, logarithms: bool) -> Option<()> {
        let (settings, rows) = (self.problem.settings, self.fitter.rows.len);
        let count = match settings.classes {
            Some(classes) if components > 1 || settings.starts().is_some() => classes,
            _ => components.min(rows.div_ceil(8)),
        };
        // No search will follow to choose a structure, so these starts allow correlations where there are rows for them.
        let is_tall = self.fitter.rows.attributes.len() < (rows / 10).min(MOST_CORRELATED);
        let correlated = (correlated || (settings.starts().is_some() && is_tall)) && !settings.independent;
        let mixture = self.seeded(&first_form(self.problem, rows, correlated, logarithms), count, false)?;
        self.pursue(mixture)
    }

    /// Starts afresh with the form and the number of components of `parent`.
    pub(super) fn restart(&mut self, parent: &Mixture, tries: usize) -> Option<()> {
        for attempt in 0..tries {
            let whiten = parent.form.structure.correlated && attempt % 2 == 1;
            let mixture = self.seeded(&parent.form, parent.components.len(), whiten)?;
            self.pursue(mixture)?;
        }
        Some(())
    }

    /// A mixture of `count` components from k-means, on the principal axes if it is to `whiten` the rows.
    pub(super) fn seeded(&mut self, form: &Form, count: usize, whiten: bool) -> Option<Mixture> {
        let all = self.fitter.rows;
        let sample = all.select(&spread_over(all.len, (count * 200.max(10 * form.packing().size)).max(1000)));
        let mut embedding = Embedding::new(&sample, form);
        if whiten {
            embedding = embedding.whitened();
        }
        self.fitter.charge(sample.len * (20 * embedding.points.ncols() + count * (40 + 3 * embedding.points.ncols())));
        let labels = embedding.k_means(count, 3, &mut self.random);
        Fitter { rows: &sample, ..self.fitter }.fit_to(form, &labelled(&labels, count))
    }
}

/// The form that assumes least, within what the user fixed.
fn first_form(problem: &Problem<'_>, rows: usize, correlated: bool, logarithms: bool) -> Form {
    let settings = problem.settings;
    let family = |(attribute, chosen): (&Attribute, &Option<Family>)| {
        let preferred = [if logarithms { Family::LogNormal } else { Family::Normal }, Family::Normal];
        chosen.or(preferred.into_iter().find(|family| attribute.allows(*family))).unwrap_or(Family::Category)
    };
    let families: Vec<Family> = problem.rows.attributes.iter().zip(problem.chosen).map(family).collect();
    let reals = families.iter().filter(|family| family.is_real()).count();
    let own = if settings.classes.is_some() { Shape::Free } else { Shape::Shrunk(1.0) };
    let fixed = |correlated, pool, shape| Structure { correlated, pool, shape, volumes: false };
    let structure = match settings.covariance {
        Covariance::Auto => Structure::first((correlated || !settings.blocks.is_empty()) && reals > 1, reals, rows),
        Covariance::Diagonal => fixed(false, Pool::Diagonal, own),
        Covariance::Full => fixed(true, Pool::Diagonal, own),
        Covariance::Shared => fixed(true, Pool::Full, Shape::Shared),
    };
    let most_background = if settings.no_outliers || settings.covariance.is_fixed() { 0.0 } else { FEW_OUTLIERS };
    let block = |(place, attribute): (usize, &Attribute)| {
        let declared = settings.blocks.iter().position(|block| block.contains(&attribute.column));
        declared.unwrap_or(settings.blocks.len() + place)
    };
    let blocks =
        problem.rows.attributes.iter().enumerate().filter(|_| !settings.blocks.is_empty()).map(block).collect();
    Form { families, structure, tails: settings.tails.filter(|tails| tails.is_finite()), most_background, blocks }
}

/// The answer of a run that was halted before its first fit, or has no rule to start one. Nothing halts it.
pub fn fallback(problem: &Problem<'_>) -> Fit {
    let (control, spent) = (Control::default(), AtomicU64::new(0));
    let sample = problem.rows.select(&spread_over(problem.rows.len, 1000));
    let fitter = Fitter { rows: &sample, control: &control, spent: &spent };
    let mut step = Move { problem, fitter, random: crate::random::stream(0, 0), rival: &|_, _| 0.0, fits: Vec::new() };
    let mixture =
        step.seeded(&first_form(problem, sample.len, false, false), problem.settings.classes.unwrap_or(1), false);
    Fit { mixture: mixture.expect("nothing can halt it"), evidence: f64::NAN, iterations: 0, settled: false }
}
