//! Expectation maximisation (Dempster, Laird and Rubin 1977), accelerated by SQUAREM (Varadhan and Roland 2008).

use std::sync::atomic::{AtomicU64, Ordering};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::data::{Rows, lowest, moments};
use super::kernel::{CHUNK, Memberships, Pass, Scores, Statistics, invert};
use super::model::{Component, Form, Mixture, Pool};
use crate::agenda::Control;

/// A component with less weight than this, in rows, is given up.
const LEAST_SIZE: f64 = 2.5;

/// A mixture and how well it accounts for some rows.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Fit {
    /// The mixture.
    pub mixture: Mixture,
    /// The log evidence, as of the last E step.
    pub evidence: f64,
    /// The iterations that it has had on these rows.
    pub iterations: u64,
    /// Whether more of them would be of no use, or are not allowed.
    pub settled: bool,
}

/// When a stretch of EM ends.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// The iterations of this stretch.
    pub slice: u64,
    /// The iterations of the whole fit, if the user set them. They are then not accelerated.
    pub iterations: Option<u64>,
    /// The least change of evidence that is worth another iteration.
    pub tolerance: f64,
    /// A fit that has no prospect of this evidence is dropped.
    pub rival: f64,
    /// Whether even an empty component stays.
    pub keep_all: bool,
}

impl Limits {
    /// For a fit that only informs a move: it has no rival, and keeps its components.
    pub fn brief(slice: u64, tolerance: f64) -> Self {
        Self { slice, iterations: None, tolerance, rival: f64::MIN, keep_all: true }
    }
}

/// Passes over some rows, with their cost. Whatever returns `None` here was halted.
#[derive(Clone, Copy)]
pub struct Fitter<'a> {
    /// The rows.
    pub rows: &'a Rows<'a>,
    /// What may halt the work.
    pub control: &'a Control,
    /// The work so far, in about nanoseconds.
    pub spent: &'a AtomicU64,
}

impl<'a> Fitter<'a> {
    /// Counts work.
    pub fn charge(&self, nanoseconds: usize) {
        self.spent.fetch_add(nanoseconds as u64, Ordering::Relaxed);
    }

    /// The cost of one pass.
    pub fn cost(&self, mixture: &Mixture) -> usize {
        let (packing, count) = (mixture.form.packing(), mixture.components.len());
        let tallies = mixture.form.tallies(self.rows.attributes);
        let features = packing.size + packing.entries() + tallies;
        let per_row = (count + 1) * (features + 40) + 24 * (packing.size + tallies);
        let gaps: usize = mixture.form.reals().map(|place| self.rows.gaps(place)).sum();
        let per_gap = 20 + if packing.full { packing.size + (gaps / self.rows.len.max(1)).pow(2) } else { 0 };
        3_000 + 3 * count * features + self.rows.len * per_row / 24 + gaps * per_gap * count.div_ceil(8)
    }

    /// An E step.
    pub fn statistics(&self, mixture: &Mixture, given: Option<&Memberships>) -> Option<Statistics> {
        self.charge(self.cost(mixture));
        match self.rows.away {
            Some(away) => away.statistics(self.rows.attributes, mixture, self.control),
            None => Pass::new(mixture, self.rows).statistics(given, self.control),
        }
    }

    /// An M step, with the score of its covariance structure.
    pub fn estimate(&self, form: &Form, statistics: &Statistics) -> (Mixture, f64) {
        let (packing, count) = (form.packing(), statistics.components);
        let sweeps = if packing.full { (count / 4 + 5) * packing.size * packing.entries() / 2 } else { 0 };
        let factors =
            if matches!(form.structure.pool, Pool::Factors(_)) { 20_000 + 100 * packing.entries() } else { 0 };
        let each = 500 + 150 * packing.size + 10 * packing.entries() + 50 * form.tallies(self.rows.attributes);
        self.charge(2_000 + sweeps + factors + count * each);
        Mixture::estimate(form, self.rows.attributes, statistics)
    }

    /// What `mixture` says of every row.
    pub fn scores(&self, mixture: &Mixture) -> Option<Scores> {
        self.charge(self.cost(mixture));
        let pass = Pass::new(mixture, self.rows);
        self.control.halted().is_none().then(|| pass.scores(0..self.rows.len))
    }

    /// The log density of every row, leaving the background aside.
    pub fn densities(&self, mixture: &Mixture) -> Option<Vec<f64>> {
        self.charge(self.cost(mixture));
        let (pass, mut densities) = (Pass::new(mixture, self.rows), vec![0.0; self.rows.len]);
        let fill = |(place, chunk): (usize, &mut [f64])| {
            let rows = place * CHUNK..place * CHUNK + chunk.len();
            self.control.halted().is_none().then(|| chunk.copy_from_slice(&pass.scores(rows).class_density))
        };
        densities.par_chunks_mut(CHUNK).enumerate().try_for_each(fill)?;
        Some(densities)
    }

    /// The `count` rows that `mixture` explains worst, the worst first.
    pub fn worst(&self, mixture: &Mixture, count: usize) -> Option<Rows<'a>> {
        let Some(away) = self.rows.away else {
            return Some(self.rows.select(&lowest(&self.densities(mixture)?, count)));
        };
        self.charge(self.cost(mixture));
        let found = away.worst(self.rows.attributes, mixture, count, self.control)?;
        self.rows.take(&found.table, &lowest(&found.densities, count))
    }

    /// The mixture that fits these memberships. `guide` has as many components, and tells what gaps would have held.
    pub fn refit(&self, guide: &Mixture, memberships: &Memberships) -> Option<Mixture> {
        Some(self.estimate(&guide.form, &self.statistics(guide, Some(memberships))?).0)
    }

    /// The mixture of any `form` that fits these memberships.
    pub fn fit_to(&self, form: &Form, memberships: &Memberships) -> Option<Mixture> {
        let has_gaps = form.reals().any(|place| self.rows.gaps(place) > 0);
        let mut mixture = self.guess(form, memberships, has_gaps || form.tails.is_some());
        for _ in 0..if has_gaps { 3 } else { 1 } {
            mixture = self.refit(&mixture, memberships)?;
        }
        Some(mixture)
    }

    /// A first guide: unit normals, or if it must be `close`, each column's own moments in each component.
    fn guess(&self, form: &Form, memberships: &Memberships, close: bool) -> Mixture {
        let packing = form.packing();
        let code = |place: usize| {
            let coding = self.rows.attributes[place].coding(form.families[place]);
            self.rows.column(place).iter().map(|&value| coding.code(value)).collect::<Vec<f64>>()
        };
        let columns: Vec<Vec<f64>> = form.reals().filter(|_| close).map(code).collect();
        self.charge(self.rows.len * columns.len() * (4 + 2 * memberships.weights.len()));
        let component = |weights: &Vec<f64>| {
            let (mut mean, mut variances) = (vec![0.0; packing.size], vec![1.0; packing.size]);
            for (j, column) in columns.iter().enumerate() {
                let weights =
                    weights.iter().zip(&memberships.outlier).map(|(weight, outlier)| weight * (1.0 - outlier));
                let (centre, variance, rows) = moments(column.iter().copied().zip(weights));
                (mean[j], variances[j]) = (centre, (rows * variance + 0.5) / (rows + 0.5));
            }
            let spread = invert(packing, vec![packing.with_diagonal(variances)], &[&vec![1e-12; packing.size]]);
            let discrete = vec![0.0; form.tallies(self.rows.attributes)];
            spread.into_iter().map(move |(spread, _)| Component {
                weight: 1.0,
                mean: mean.clone(),
                spread,
                lattice: 0.0,
                discrete: discrete.clone(),
            })
        };
        let components = memberships.weights.iter().flat_map(component).collect();
        Mixture { form: form.clone(), components, background: 0.0, occam: 0.0, price: 0.0 }
    }

    /// Runs EM from `mixture`, which has had `iterations` already. If halted, it returns what it has reached.
    pub fn converge(&self, mixture: Mixture, iterations: u64, limits: Limits) -> Option<Fit> {
        let irrelevant: f64 = mixture.form.irrelevant().map(|place| self.rows.alone(place).evidence()).sum();
        let end = (iterations + limits.slice).min(limits.iterations.unwrap_or(u64::MAX));
        let mut fit = Fit { mixture, evidence: f64::NEG_INFINITY, iterations, settled: false };
        let mut trail: Vec<Statistics> = Vec::new();
        let mut reach = 2.0;
        while fit.iterations < end && !fit.settled {
            let Some(mut statistics) = self.statistics(&fit.mixture, None) else { break };
            let evidence = statistics.log_likelihood - fit.mixture.occam + irrelevant;
            if !evidence.is_finite() {
                return None;
            }
            let gain = evidence - fit.evidence;
            (fit.evidence, fit.iterations) = (evidence, fit.iterations + 1);
            let hopeless = fit.iterations >= iterations + 6 && evidence + 40.0 * gain.max(0.0) < limits.rival;
            // The priors' own parameters move a little between iterations, so near its peak the evidence may sink.
            let is_level = gain.abs() < limits.tolerance || (gain < 0.0 && fit.iterations > iterations + 8);
            fit.settled = hopeless || (is_level && limits.tolerance > 0.0) || Some(fit.iterations) == limits.iterations;

            let smallest = statistics.sizes().iter().enumerate().min_by(|a, b| a.1.total_cmp(b.1));
            let dying =
                smallest.filter(|(_, size)| **size < LEAST_SIZE && !limits.keep_all && statistics.components > 1);
            if let Some((gone, _)) = dying {
                statistics = statistics.without(gone);
                trail.clear();
                (fit.evidence, fit.settled) = (evidence - 1e3, Some(fit.iterations) == limits.iterations);
            }
            if let [first, second] = &trail[..] {
                let leap = extrapolate([first, second, &statistics], reach).filter(|_| !fit.settled);
                trail.clear();
                let leap = leap.map(|leap| self.estimate(&fit.mixture.form, &leap).0);
                if let Some(mixture) = leap.filter(|leap| keeps_its_volumes(&fit.mixture, leap)) {
                    let landed = self.statistics(&mixture, None);
                    let reached = |landed: &Statistics| landed.log_likelihood - mixture.occam + irrelevant;
                    fit.iterations += 1;
                    match landed.filter(|landed| reached(landed) > evidence) {
                        Some(landed) => (fit.evidence, statistics, reach) = (reached(&landed), landed, reach * 3.0),
                        None => reach = (reach / 3.0).max(2.0),
                    }
                }
            }
            fit.mixture = self.estimate(&fit.mixture.form, &statistics).0;
            if limits.iterations.is_none() {
                trail.push(statistics);
            }
        }
        (fit.iterations > iterations && fit.mixture.occam.is_finite()).then_some(fit)
    }
}

/// Whether no component has collapsed, as it does when a leap overshoots to products that no rows could have.
fn keeps_its_volumes(before: &Mixture, after: &Mixture) -> bool {
    let mut pairs = before.components.iter().zip(&after.components);
    pairs.all(|(before, after)| after.spread.log_determinant > before.spread.log_determinant - 3.0)
}

/// The statistics that three successive ones are heading for, at most `reach` steps on, unless they are impossible.
fn extrapolate([first, second, third]: [&Statistics; 3], reach: f64) -> Option<Statistics> {
    let changes = || first.sums().zip(second.sums()).zip(third.sums()).map(|((a, b), c)| (b - a, c - 2.0 * b + a));
    let (speed, bend) = changes().fold((0.0, 0.0), |(speed, bend), (r, v)| (speed + r * r, bend + v * v));
    let length = (speed / bend).sqrt().min(reach);
    let mut leap = first.clone();
    leap.sums_mut().zip(changes()).for_each(|(sum, (r, v))| *sum += 2.0 * length * r + length * length * v);
    let is_sound = leap.sizes().iter().zip(third.sizes()).all(|(leapt, last)| *leapt > 0.3 * last);
    (length > 1.2 && is_sound).then_some(leap)
}
