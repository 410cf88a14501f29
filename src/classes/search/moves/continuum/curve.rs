//! One population that lies along a smooth curve, with normal noise about it (Tibshirani 1992; Bishop, Svensén and
//! Williams 1998). It is a chain of components with fixed weights, whose means and log variances are polynomials in
//! their place on the chain, so the usual E step serves.

use nalgebra::{DMatrix, DVector};

use super::price;
use crate::classes::data::{Coding, Rows, pairs};
use crate::classes::kernel::{Statistics, invert};
use crate::classes::model::{Component, Form, Mixture, Packing};
use crate::classes::search::moves::embedding::Embedding;
use crate::classes::search::moves::valley::dips;
use crate::classes::search::moves::{Move, labelled};
use crate::simd::dot;

/// The components of the chain.
const LINKS: usize = 32;
/// Each is smeared along the chain by this variance, in squared links, so that the density has no ripple.
const SMEAR: f64 = 0.25;
/// The highest degrees of a mean and of a log variance.
const DEGREES: (usize, usize) = (9, 4);
/// The columns that are tried as a first guess at the rows' order along the curve.
const GUESSES: usize = 4;
const MOST_ITERATIONS: usize = 30;
/// The least variance of a rounded real, in squared steps. Above it, ties do not pay.
const FLOOR: f64 = 0.35;
/// Where the log density along the chain falls by this much and rises again, it only strings classes together.
const VALLEY: f64 = 0.4;

/// A chain as EM has left it.
struct Chain {
    mixture: Mixture,
    /// The step from each link to the next, by real and then by link.
    steps: DMatrix<f64>,
    /// The log variances of the noise, likewise.
    noise: DMatrix<f64>,
}

impl Move<'_> {
    /// Whether the log evidence for the reals of `form` passes the `bar`, if the rows lie evenly along a curve, or thin
    /// out towards its ends. The `slices` suggest its course.
    pub(super) fn has_curve(&self, form: &Form, slices: &Mixture, bar: f64) -> Option<bool> {
        let (rows, points) = (self.fitter.rows, Embedding::new(self.fitter.rows, form).points);
        let whole = self.fitter.fit_to(form, &labelled(&vec![0; rows.len], 1))?;
        let guide = Mixture { components: vec![whole.components[0].clone(); LINKS], ..whole };
        let start = |positions: &[f64], weights: &[f64]| {
            let statistics = self.fitter.statistics(&guide, Some(&labelled(&links(positions, weights), LINKS)))?;
            Some(Chain::estimate(rows, form, &statistics, weights, None))
        };
        let mut guesses = vec![course(&points, &self.fitter.scores(slices)?.memberships.weights)];
        guesses.extend(points.column_iter().filter(|_| points.ncols() <= GUESSES).map(|own| own.as_slice().to_vec()));
        let bell = |link: usize| (-0.5 * ((link as f64 - 0.5 * (LINKS - 1) as f64) * 6.4 / LINKS as f64).powi(2)).exp();
        let total: f64 = (0..LINKS).map(bell).sum();
        let (even, thinning) = ([1.0 / LINKS as f64; LINKS], Vec::from_iter((0..LINKS).map(|link| bell(link) / total)));

        let mut best = (f64::MIN, 0);
        for (place, guess) in guesses.iter().enumerate().filter(|_| guesses.len() > 1) {
            let evidence = self.follow(start(guess, &even)?, 2, f64::MAX)?;
            best = if evidence > best.0 { (evidence, place) } else { best };
        }
        let fit = |weights: &[f64]| self.follow(start(&guesses[best.1], weights)?, MOST_ITERATIONS, bar);
        Some(fit(&even)? > bar || fit(&thinning)? > bar)
    }

    /// The most evidence that EM reaches from `chain` with no valley. It ends once the `bar` is passed, or is out of reach.
    fn follow(&self, mut chain: Chain, iterations: usize, bar: f64) -> Option<f64> {
        let weights: Vec<f64> = chain.mixture.components.iter().map(|link| link.weight).collect();
        let (mut last, mut best) = (f64::MIN, f64::MIN);
        for iteration in 1..=iterations {
            let statistics = self.fitter.statistics(&chain.mixture, None)?;
            let evidence = statistics.log_likelihood - chain.mixture.occam;
            let gain = evidence - std::mem::replace(&mut last, evidence);
            best = if chain.has_valley() { best } else { best.max(evidence) };
            let is_hopeless = iteration > 4 && evidence + gain.abs() * ((iterations - iteration) as f64) < bar;
            if iteration == iterations || is_hopeless || best > bar || !evidence.is_finite() {
                break;
            }
            self.fitter.charge(LINKS * (500 * chain.steps.nrows() + 20 * chain.steps.nrows().pow(2)));
            chain = Chain::estimate(self.fitter.rows, &chain.mixture.form, &statistics, &weights, Some(&chain));
        }
        Some(best)
    }
}

impl Chain {
    /// Whether the links crowd in two places, measured in widths of the noise. Those a width apart are not crowded at all.
    fn has_valley(&self) -> bool {
        let (packing, links) = (self.mixture.form.packing(), &self.mixture.components);
        let advance = |place: &mut f64, (link, step): (&Component, &[f64])| {
            let length = dot(step, &packing.times(&link.spread.precision, step)).max(0.0).sqrt().min(1.0);
            *place += length;
            Some(*place - 0.5 * length)
        };
        let places = Vec::from_iter(links.iter().zip(self.steps.as_slice().chunks(packing.size)).scan(0.0, advance));
        let density = |at: &f64| {
            places.iter().zip(links).map(|(place, link)| link.weight * (-0.5 * (place - at).powi(2)).exp()).sum::<f64>()
        };
        dips(&Vec::from_iter(places.iter().map(density))).any(|(low, rim)| (rim / low).ln() > VALLEY)
    }

    /// The M step, from the chain that gave these `statistics`, if one did.
    fn estimate(rows: &Rows<'_>, form: &Form, statistics: &Statistics, weights: &[f64], last: Option<&Self>) -> Self {
        let (packing, price) = (form.packing(), price(rows.len));
        let codings: Vec<Coding> =
            form.reals().map(|place| rows.attributes[place].coding(form.families[place])).collect();
        let (size, sum) = (packing.size, |feature: usize, link: usize| statistics.reals[feature * LINKS + link]);
        let counts: Vec<f64> = (0..LINKS).map(|link| sum(0, link).max(1e-6)).collect();
        let centres = DMatrix::from_fn(size, LINKS, |j, link| sum(1 + j, link) / counts[link]);
        let scatter = |link: usize| {
            let mut products: Vec<f64> = (0..packing.entries()).map(|entry| sum(1 + size + entry, link)).collect();
            packing.add_outer(&mut products, -counts[link], centres.column(link).as_slice());
            products
        };
        let mut scatters: Vec<Vec<f64>> = (0..LINKS).map(scatter).collect();
        let pooled = |j: usize| scatters.iter().map(|own| own[packing.place(j, j)]).sum::<f64>() / rows.len as f64;
        let (mut steps, mut noise) = match last {
            Some(last) => (last.steps.clone(), last.noise.clone()),
            None => (DMatrix::zeros(size, LINKS), DMatrix::from_fn(size, LINKS, |j, _| pooled(j).max(1e-9).ln())),
        };

        let (mut means, mut parameters) = (centres.clone(), 0);
        for j in 0..size {
            let precision = |link: usize| counts[link] / (noise[(j, link)].exp() + SMEAR * steps[(j, link)].powi(2));
            parameters += smooth(&mut means, j, precision, DEGREES.0, price);
        }
        for (link, scatter) in scatters.iter_mut().enumerate() {
            packing.add_outer(scatter, counts[link], (centres.column(link) - means.column(link)).as_slice());
            if let Some(last) = last {
                let precision = &last.mixture.components[link].spread.precision;
                unsmear(packing, scatter, counts[link], steps.column(link).as_slice(), precision);
            }
            for (j, squares) in packing.diagonal(scatter).enumerate() {
                noise[(j, link)] += (squares / (counts[link] * noise[(j, link)].exp()) - 1.0).clamp(-1.0, 4.0);
            }
        }
        for j in 0..size {
            parameters += smooth(&mut noise, j, |link| 0.5 * counts[link], DEGREES.1, price);
        }
        noise.apply(|log| *log = log.clamp(-20.0, 5.0));

        let widths = noise.map(|log| (0.5 * log).exp());
        let (ties, count) = correlations(packing, &scatters, &widths, rows.len);
        parameters += count;

        let (mut covariances, mut floors) = (Vec::new(), Vec::new());
        for link in 0..LINKS {
            let (before, after) = (link.saturating_sub(1), (link + 1).min(LINKS - 1));
            steps.set_column(link, &((means.column(after) - means.column(before)) / (after - before) as f64));
            let entry = |(tie, (i, j)): (&f64, (usize, usize))| tie * widths[(i, link)] * widths[(j, link)];
            covariances.push(ties.iter().zip(packing.pairs()).map(entry).collect::<Vec<f64>>());
            packing.add_outer(&mut covariances[link], SMEAR, steps.column(link).as_slice());
            let floor = |j: usize| (FLOOR * codings[j].step_at(means[(j, link)]).powi(2)).max(1e-10);
            floors.push((0..size).map(floor).collect::<Vec<f64>>());
        }
        let spreads = invert(packing, covariances, &floors.iter().map(Vec::as_slice).collect::<Vec<_>>());
        let component = |(link, (spread, _))| Component {
            weight: weights[link],
            mean: means.column(link).as_slice().to_vec(),
            spread,
            lattice: 0.0,
            discrete: Vec::new(),
        };
        let components = spreads.into_iter().enumerate().map(component).collect();
        let mixture =
            Mixture { form: form.clone(), components, background: 0.0, occam: price * parameters as f64, price };
        Self { mixture, steps, noise }
    }
}

/// The correlations of the noise in so many `rows`, if they are worth their price, and the number of them.
fn correlations(packing: Packing, scatters: &[Vec<f64>], widths: &DMatrix<f64>, rows: usize) -> (Vec<f64>, usize) {
    let mut ties = vec![0.0; packing.entries()];
    for (link, scatter) in scatters.iter().enumerate() {
        for ((tie, product), (i, j)) in ties.iter_mut().zip(scatter).zip(packing.pairs()) {
            *tie += product / (widths[(i, link)] * widths[(j, link)]);
        }
    }
    let scales: Vec<f64> = packing.diagonal(&ties).map(|squares| squares.max(1e-9).sqrt()).collect();
    ties.iter_mut().zip(packing.pairs()).for_each(|(tie, (i, j))| *tie /= scales[i] * scales[j]);
    let (size, count) = (packing.size, packing.entries() - packing.size);
    let gain = -0.5 * rows as f64 * invert(packing, vec![ties.clone()], &[&vec![1e-6; size]])[0].0.log_determinant;
    if gain > price(rows) * count as f64 { (ties, count) } else { (packing.with_diagonal(vec![1.0; size]), 0) }
}

/// Takes out of the `scatter` of `count` rows what the smear along `step` is expected to have added.
fn unsmear(packing: Packing, scatter: &mut [f64], count: f64, step: &[f64], precision: &[f64]) {
    let reader: Vec<f64> = packing.times(precision, step).iter().map(|pull| SMEAR * pull).collect();
    let shared = packing.times(scatter, &reader);
    let squares = dot(&reader, &shared) + count * SMEAR * (1.0 - dot(&reader, step)).max(0.0);
    for (entry, (i, j)) in scatter.iter_mut().zip(packing.pairs()) {
        *entry += squares * step[i] * step[j] - shared[i] * step[j] - step[i] * shared[j];
    }
}

/// Replaces one `row` of `values` by the polynomial in the link that has the most evidence, and counts its terms.
fn smooth(values: &mut DMatrix<f64>, row: usize, precision: impl Fn(usize) -> f64, degree: usize, price: f64) -> usize {
    type Links = nalgebra::SVector<f64, LINKS>;
    let (precisions, given) =
        (Links::from_fn(|link, _| precision(link)), Links::from_fn(|link, _| values[(row, link)]));
    let places = Links::from_fn(|link, _| link as f64 / LINKS as f64 - 0.5);
    // Orthogonal polynomials, by Stieltjes's recurrence.
    let (mut term, mut earlier, mut fitted) = (Links::repeat(1.0), Links::zeros(), Links::zeros());
    let (mut evidence, mut best) = (0.0, (f64::MIN, 0, fitted));
    for count in 1..=degree + 1 {
        let length = term.component_mul(&precisions).dot(&term).sqrt().max(1e-150);
        term /= length;
        let weighted = term.component_mul(&precisions);
        let coefficient = weighted.dot(&given);
        fitted += term * coefficient;
        evidence += if count > 1 { 0.5 * coefficient * coefficient - price } else { 0.0 };
        best = if evidence > best.0 { (evidence, count, fitted) } else { best };
        let raised = term.component_mul(&places);
        (term, earlier) = (raised - term * weighted.dot(&raised) - earlier * length, term);
    }
    values.row_mut(row).tr_copy_from(&best.2);
    best.1
}

/// Each row's link, if they are dealt out in the order of their `positions` to links with these `weights`.
fn links(positions: &[f64], weights: &[f64]) -> Vec<usize> {
    let mut order: Vec<usize> = (0..positions.len()).collect();
    order.sort_by(|&a, &b| positions[a].total_cmp(&positions[b]));
    let (mut links, mut link, mut filled) = (vec![0; order.len()], 0, weights[0]);
    for (rank, &row) in order.iter().enumerate() {
        while rank as f64 + 0.5 > filled * order.len() as f64 && link + 1 < LINKS {
            link += 1;
            filled += weights[link];
        }
        links[row] = link;
    }
    links
}

/// Each point's position on a path through the centres of the components, in which they have these `weights`.
fn course(points: &DMatrix<f64>, weights: &[Vec<f64>]) -> Vec<f64> {
    let weights: Vec<DVector<f64>> = weights.iter().map(|own| DVector::from_column_slice(own)).collect();
    let centres: Vec<DVector<f64>> = weights.iter().map(|own| points.tr_mul(own) / own.sum().max(1e-9)).collect();
    let shared = |a: usize, b: usize| weights[a].dot(&weights[b]) - 1e-9 * centres[a].metric_distance(&centres[b]);
    let mut pairs: Vec<(f64, usize, usize)> = pairs(weights.len()).map(|(a, b)| (shared(a, b), a, b)).collect();
    pairs.sort_by(|a, b| b.0.total_cmp(&a.0));
    // The pairs that share most rows are tied first, end to end.
    let mut paths: Vec<Vec<usize>> = (0..weights.len()).map(|k| vec![k]).collect();
    for (_, a, b) in pairs {
        let ends = |k: usize| paths.iter().position(|path| path[0] == k || path[path.len() - 1] == k);
        if let Some((first, second)) = ends(a).zip(ends(b)).filter(|(first, second)| first != second) {
            let mut tail = paths[second].clone();
            if tail[0] != b {
                tail.reverse();
            }
            if paths[first][0] == a {
                paths[first].reverse();
            }
            paths[first].extend(tail);
            paths.remove(second);
        }
    }
    let (path, mut positions) = (&paths[0], vec![0.0; points.nrows()]);
    for (place, &k) in path.iter().enumerate() {
        let (before, after) = (place.saturating_sub(1), (place + 1).min(path.len() - 1));
        let heading = &centres[path[after]] - &centres[path[before]];
        let heading = &heading * (after - before) as f64 / heading.norm_squared().max(1e-12);
        let (along, centre) = (points * &heading, centres[k].dot(&heading));
        for (row, position) in positions.iter_mut().enumerate() {
            *position += weights[k][row] * (place as f64 + along[row] - centre);
        }
    }
    positions
}
