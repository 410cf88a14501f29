//! The M step: parameters from sufficient statistics, with the Occam factor that turns a likelihood into evidence.
//!
//! The evidence is that of Cheeseman and Stutz (1996): the likelihood, times the ratio of the marginal to the fitted
//! likelihood of the expected statistics.

use std::f64::consts::PI;

use libm::lgamma;

use super::covariance::{self, Scatter};
use super::{Component, CountLaw, FEW_OUTLIERS, Family, Form, Mixture, Shape};
use crate::classes::data::{Attribute, Coding};
use crate::classes::kernel::{Statistics, invert};

/// The least variance of rounded values, in squared steps. A component at this floor puts 86% of its rows on one value.
pub const LATTICE_FLOOR: f64 = 0.2;
/// An empty component still counts for this many rows, so that nothing is divided by 0.
const LEAST_ROWS: f64 = 1e-9;

impl Mixture {
    /// The most probable mixture of this form, with a score that ranks covariance structures on one set of statistics.
    pub fn estimate(form: &Form, attributes: &[Attribute], statistics: &Statistics) -> (Self, f64) {
        let (packing, count) = (form.packing(), statistics.components);
        let sizes: Vec<f64> = statistics.sizes().iter().map(|size| size.max(LEAST_ROWS)).collect();
        let rows: f64 = sizes.iter().sum();
        let codings: Vec<Coding> = form.reals().map(|place| attributes[place].coding(form.families[place])).collect();
        let (plain, blocks) = (form.structure.shape == Shape::Free, form.real_blocks());

        let (mut means, mut scatters) = (Vec::with_capacity(count), Vec::with_capacity(count));
        for (k, &size) in sizes.iter().enumerate() {
            let sum = |feature: usize| statistics.reals[feature * count + k];
            let weight = sum(0).max(LEAST_ROWS);
            let mean: Vec<f64> = (1..=packing.size).map(|feature| sum(feature) / weight).collect();
            let mut products: Vec<f64> = (0..packing.entries()).map(|entry| sum(1 + packing.size + entry)).collect();
            packing.add_outer(&mut products, -weight, &mean);
            packing.separate(&mut products, &blocks);
            let share = if plain { 1.0 / 12.0 } else { LATTICE_FLOOR };
            // The second floor is where the products' rounding error would begin to show.
            let floor = |(coding, mean): (&Coding, &f64)| {
                (share * coding.step_at(*mean).powi(2)).max(1e-12 * mean * mean).max(1e-20)
            };
            scatters.push(Scatter { rows: size, products, floors: codings.iter().zip(&mean).map(floor).collect() });
            means.push(mean);
        }
        let (spreads, mut shared_occam, mut occam) = covariance::estimate(form.structure, packing, &blocks, &scatters);

        // The prior of a mean is the spread of the whole table.
        let centre: Vec<f64> = (0..packing.size)
            .map(|j| means.iter().zip(&sizes).map(|(mean, size)| mean[j] * size / rows).sum())
            .collect();
        let mut whole = vec![0.0; packing.entries()];
        for ((mean, size), (spread, _)) in means.iter().zip(&sizes).zip(&spreads) {
            whole.iter_mut().zip(&spread.covariance).for_each(|(sum, entry)| *sum += entry * size / rows);
            let offset: Vec<f64> = mean.iter().zip(&centre).map(|(mean, centre)| mean - centre).collect();
            packing.add_outer(&mut whole, size / rows, &offset);
        }
        packing.separate(&mut whole, &blocks);
        let whole = invert(packing, vec![whole], &[&scatters[0].floors])[0].0.log_determinant;

        let mut background = 0.0;
        if form.most_background > 0.0 && packing.size > 0 {
            let outliers = statistics.outliers.max(0.0);
            background = ((outliers + 0.05) / (rows + outliers + 0.05)).min(form.most_background);
            // A background that holds much has had its bounds fitted too.
            let bounds = if form.most_background > FEW_OUTLIERS { 2.0 * packing.size as f64 } else { 0.0 };
            shared_occam += (0.5 + bounds) * outliers.ln_1p();
        }
        let (mut fit, mut components) = (0.0, Vec::with_capacity(count));
        for ((mean, scatter), (spread, pivots)) in means.into_iter().zip(&scatters).zip(spreads) {
            let excess = |((coding, mean), pivot): ((&Coding, &f64), &f64)| {
                if plain { 0.0 } else { lattice_excess(pivot.sqrt() / coding.step_at(*mean), form.tails) }
            };
            let lattice = codings.iter().zip(&mean).zip(&pivots).map(excess).sum();
            occam +=
                0.5 * (packing.size as f64 * (scatter.rows.ln_1p() + 1.0) + (whole - spread.log_determinant).max(0.0));
            fit -= 0.5 * (scatter.rows * spread.log_determinant + packing.trace(&spread.precision, &scatter.products));
            let prior = if plain { 0.0 } else { 1.0 };
            let weight = (1.0 - background) * (scatter.rows + prior) / (rows + prior * count as f64);
            components.push(Component { weight, mean, spread, lattice, discrete: Vec::new() });
        }
        occam += category_term(&sizes, &vec![1.0 / count as f64; count], &mut Vec::new());
        // Where most columns are irrelevant, each further one that is picked from them lowers the prior.
        let (all, idle) = (attributes.len() as f64, form.irrelevant().count() as f64);
        let ways = |idle: f64| -lgamma(idle + 1.0) - lgamma(all - idle + 1.0);
        shared_occam += ways(idle.max(0.5 * all)) - ways(0.5 * all);
        occam += discrete_terms(form, attributes, statistics, &mut components);
        // Bounds and floors swallow NaN, so a mixture that has any is marked here, and can never win.
        if components.iter().flat_map(|one| &one.spread.precision).any(|entry| !entry.is_finite()) {
            occam = f64::NAN;
        }
        let (price, occam) = (occam / count as f64, occam + shared_occam);
        (Self { form: form.clone(), components, background, occam, price }, fit - occam)
    }
}

/// The log of the most that a density sums to over values one step apart, when it is `width` steps wide. By Poisson's
/// summation formula that is set by its characteristic function, which for heavy tails is near that of t with 3 degrees.
fn lattice_excess(width: f64, tails: Option<f64>) -> f64 {
    if width > 2.0 {
        return 0.0;
    }
    let (frequency, heaviness) = (2.0 * PI * width, tails.map_or(0.0, |nu| 3.0 / nu));
    let (normal, decay) = ((-0.5 * frequency * frequency).exp(), 3_f64.sqrt() * frequency);
    (2.0 * (normal + heaviness * ((1.0 + decay) * (-decay).exp() - normal).max(0.0))).ln_1p()
}

/// Fits every count and category, and returns their log Occam factor.
fn discrete_terms(form: &Form, attributes: &[Attribute], statistics: &Statistics, components: &mut [Component]) -> f64 {
    let count = components.len();
    let (mut occam, mut next, mut tallies) = (0.0, 1, Vec::new());
    for place in form.discrete() {
        let (attribute, family) = (&attributes[place], form.families[place]);
        let tally = |offset: usize, k: usize| statistics.discrete[(next + offset) * count + k].max(0.0);
        if family == Family::Category {
            for (k, component) in components.iter_mut().enumerate() {
                tallies.clear();
                tallies.extend((0..attribute.levels.len()).map(|level| tally(level, k)));
                occam += category_term(&tallies, &attribute.shares, &mut component.discrete);
            }
            next += attribute.levels.len();
        } else {
            let law = CountLaw::new(attribute, family);
            let all = |offset: usize| (0..count).map(|k| tally(offset, k)).sum::<f64>();
            let overall = all(0) / all(1).max(1.0);
            for (k, component) in components.iter_mut().enumerate() {
                let (slope, intercept, cost) = law.fit(tally(0, k), tally(1, k), overall);
                component.discrete.extend([slope, intercept]);
                occam += cost;
            }
            next += 2;
        }
    }
    occam
}

/// Appends the log probability of each level, and returns their log Occam factor. The Dirichlet prior is worth one
/// row for each level: half spread evenly, and half as the table's `shares`.
pub fn category_term(tallies: &[f64], shares: &[f64], log_probabilities: &mut Vec<f64>) -> f64 {
    let (levels, rows) = (tallies.len() as f64, tallies.iter().sum::<f64>());
    let mut occam = lgamma(rows + levels) - lgamma(levels);
    for (tally, share) in tallies.iter().zip(shares) {
        let prior = 0.5 + 0.5 * levels * share;
        let log_probability = ((tally + prior) / (rows + levels)).ln();
        log_probabilities.push(log_probability);
        occam += tally * log_probability - lgamma(tally + prior) + lgamma(prior);
    }
    occam
}
