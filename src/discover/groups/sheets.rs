//! Groups of rows that lie on different sheets, however they overlap in each column.
//!
//! A mixture of regressions grows one sheet at a time: by a split, or by the curve through a few random rows that most
//! others agree with (RANSAC, Fischler and Bolles 1981). Description length says when to stop.

use nalgebra::{DMatrix, DVector};
use rand::seq::IndexedRandom;

use super::mixture::pull;
use super::{Design, Groups, Misfit, Mixture, Weights, price};
use crate::agenda::Control;
use crate::discover::sample::sorted;
use crate::random::Random;

/// A stand-in for a law cannot be trusted to a finer share of the column's spread.
pub(super) const FINEST: f64 = 3e-4;
const MOST_ITERATIONS: usize = 30;
/// How many sheets in a row may fail to pay before the growth ends.
const PATIENCE: usize = 2;
/// With more coefficients than this, random rows are never all of one group.
const WIDEST_DRAWN: usize = 7;

/// A fitted mixture of regressions.
#[derive(Clone)]
pub(super) struct Sheets {
    pub curves: Vec<DVector<f64>>,
    pub mixture: Mixture,
    /// Whether the curves differ in their intercept alone.
    is_parallel: bool,
    misfits: Vec<Misfit>,
    weights: Weights,
    pub gain: f64,
}

/// The gain of a single curve through all the rows, which any division of them must beat.
pub fn one_sheet(design: &Design) -> Option<f64> {
    Some(Sheets::single(design)?.gain)
}

/// The best division into two to `most` sheets, if any beats one. Each new sheet is the best of `draws` random ones.
pub fn find_sheets(design: &Design, most: usize, draws: usize, random: &mut Random, stop: &Control) -> Option<Groups> {
    let best = grow(design, most, draws, random, stop).filter(|best| best.curves.len() > 1)?;
    Some(Groups { members: best.weights.members(&design.rows), gate: None, gain: best.gain })
}

/// Of the best division into one to `most` sheets, the one that has most rows for its thickness.
pub fn densest_sheet(
    design: &Design,
    most: usize,
    draws: usize,
    random: &mut Random,
    stop: &Control,
) -> Option<Groups> {
    let best = grow(design, most, draws, random, stop)?;
    let density = |sheet: usize| best.size(sheet) / best.mixture.deviations[sheet];
    let sheet = (0..best.curves.len()).max_by(|&a, &b| density(a).total_cmp(&density(b)))?;
    Some(Groups { members: vec![best.weights.members(&design.rows).swap_remove(sheet)], gate: None, gain: best.gain })
}

fn grow(design: &Design, most: usize, draws: usize, random: &mut Random, stop: &Control) -> Option<Sheets> {
    let single = Sheets::single(design)?;
    let (mut latest, mut peak, mut best) = (single.clone(), single.gain, single);
    let mut failures = 0;
    for step in 0..2 * most {
        if failures == PATIENCE || latest.curves.len() >= most || stop.halted().is_some() {
            break;
        }
        let drawn = latest.draw(design, draws, random);
        let stack = drawn.as_ref().filter(|_| step < 2).and_then(|own| Sheets::stack(design, &own.0, own.1, most));
        let added = drawn.and_then(|(curve, deviation, share)| latest.with(design, curve, deviation, share));
        let mut widest: Vec<usize> = (0..latest.curves.len()).collect();
        widest.sort_by(|&a, &b| latest.room(b).total_cmp(&latest.room(a)));
        let splits = widest.iter().take(2).filter_map(|&sheet| latest.split(design, sheet));
        let Some(next) = splits.chain(added).max_by(|a, b| a.gain.total_cmp(&b.gain)) else { break };
        failures = if next.gain > peak + 1.0 { 0 } else { failures + 1 };
        let hopeful = [stack, (failures == 0).then(|| next.clone())].into_iter().flatten();
        best = hopeful.fold(best, |best, own| own.or_better(best, design));
        (peak, latest) = (peak.max(next.gain), next);
    }
    if best.curves.len() > 1 && stop.halted().is_none() {
        let largest = (0..best.curves.len()).max_by(|&a, &b| best.size(a).total_cmp(&best.size(b)))?;
        if let Some(stack) = Sheets::stack(design, &best.curves[largest], best.mixture.deviations[largest], most) {
            best = stack.or_better(best, design);
        }
    }
    Some(best)
}

impl Sheets {
    fn single(design: &Design) -> Option<Self> {
        let gram = design.gram(|_| 1.0);
        let curve = design.solve(&gram)?;
        let deviation = (design.squares(&gram, &curve) / design.rows.len() as f64).sqrt().max(FINEST);
        Self::fit(design, vec![curve], Mixture::new(vec![deviation]), false, None)
    }

    /// EM from these curves. `homes` holds each row's sheet where a boundary has decided it.
    pub fn fit(
        design: &Design,
        mut curves: Vec<DVector<f64>>,
        mut mixture: Mixture,
        is_parallel: bool,
        homes: Option<&[Option<usize>]>,
    ) -> Option<Self> {
        let own_numbers = if is_parallel { 1.0 } else { design.width as f64 };
        let (mut fit, mut iteration) = (f64::NEG_INFINITY, 0);
        let mut misfits: Vec<Misfit> = curves.iter().map(|curve| design.misfit(curve)).collect();
        loop {
            let weights = mixture.expect(&misfits, &design.chance, homes);
            let before = std::mem::replace(&mut fit, weights.fit());
            iteration += 1;
            if (fit - before).abs() < 0.05 || iteration == MOST_ITERATIONS {
                let mut sheets = Self { curves, mixture, is_parallel, misfits, weights, gain: 0.0 };
                sheets.gain = fit - sheets.price(design);
                return sheets.gain.is_finite().then_some(sheets);
            }
            let gram = |(sheet, misfit): (usize, &Misfit)| {
                design.gram(|row| weights.own(sheet, row) * pull(misfit.residuals[row] / mixture.deviations[sheet]))
            };
            let grams: Vec<DMatrix<f64>> = misfits.iter().enumerate().map(gram).collect();
            curves = if is_parallel {
                parallel_curves(design, &grams)?
            } else {
                grams.iter().map(|gram| design.solve(gram)).collect::<Option<_>>()?
            };
            misfits = curves.iter().map(|curve| design.misfit(curve)).collect();
            mixture.maximise(&misfits, &weights, is_parallel, own_numbers, FINEST);
        }
    }

    /// The nats that its numbers take to state.
    fn price(&self, design: &Design) -> f64 {
        let (rows, width) = (design.rows.len() as f64, design.width as f64);
        let own = |sheet: usize| {
            let numbers = if self.is_parallel && sheet > 0 { 1.0 } else { width };
            numbers * price(self.mixture.deviations[sheet], rows * self.size(sheet)) + rows.ln()
        };
        (0..self.curves.len()).map(own).sum()
    }

    fn size(&self, sheet: usize) -> f64 {
        self.mixture.shares[sheet] * (1.0 - self.mixture.background)
    }

    /// How much a sheet might hide.
    fn room(&self, sheet: usize) -> f64 {
        self.size(sheet) * self.mixture.deviations[sheet]
    }

    /// The log likelihood of a row on one sheet.
    pub fn fit_of(&self, design: &Design, sheet: usize, row: usize) -> f64 {
        self.mixture.fit_of(sheet, &self.misfits[sheet], &design.chance, row)
    }

    fn needless(&self, design: &Design) -> Option<usize> {
        self.mixture.needless(&self.misfits, &self.weights, if self.is_parallel { 3 } else { design.width + 2 })
    }

    fn without(&self, design: &Design, sheet: usize) -> Option<Self> {
        let (mut curves, mut mixture) = (self.curves.clone(), self.mixture.clone());
        curves.remove(sheet);
        mixture.remove(sheet);
        Self::fit(design, curves, mixture, self.is_parallel, None)
    }

    /// These sheets less those that are needless or do not pay, if they then beat `other`.
    fn or_better(mut self, other: Self, design: &Design) -> Self {
        while self.curves.len() > 1 {
            let needless = self.needless(design);
            let smallest = (0..self.curves.len()).min_by(|&a, &b| self.size(a).total_cmp(&self.size(b)));
            match self.without(design, needless.or(smallest).unwrap_or(0)) {
                Some(fewer) if needless.is_some() || fewer.gain > self.gain => self = fewer,
                None if needless.is_some() => return other,
                _ => break,
            }
        }
        if self.gain > other.gain { self } else { other }
    }

    fn with(&self, design: &Design, curve: DVector<f64>, deviation: f64, share: f64) -> Option<Self> {
        let (mut curves, mut mixture) = (self.curves.clone(), self.mixture.clone());
        curves.push(curve);
        mixture.shares.iter_mut().for_each(|own| *own *= 1.0 - share);
        mixture.shares.push(share);
        mixture.deviations.push(deviation);
        Self::fit(design, curves, mixture, false, None)
    }

    /// One sheet becomes two: through its rows above, and through its rows below.
    fn split(&self, design: &Design, sheet: usize) -> Option<Self> {
        let side = |is_above: bool| {
            let is_on_side = |row: usize| (self.misfits[sheet].residuals[row] > 0.0) == is_above;
            design.solve(&design.gram(|row| self.weights.own(sheet, row) * f64::from(is_on_side(row))))
        };
        let (mut curves, mut mixture) = (self.curves.clone(), self.mixture.clone());
        curves[sheet] = side(true)?;
        curves.push(side(false)?);
        mixture.shares[sheet] *= 0.5;
        mixture.deviations[sheet] *= 0.4;
        mixture.shares.push(mixture.shares[sheet]);
        mixture.deviations.push(mixture.deviations[sheet]);
        Self::fit(design, curves, mixture, false, None)
    }

    /// The curve through random rows whose band would gain most, with the band's deviation and share of the rows.
    fn draw(&self, design: &Design, draws: usize, random: &mut Random) -> Option<(DVector<f64>, f64, f64)> {
        const BANDS: usize = 12;
        let (rows, width) = (design.rows.len(), design.width);
        let density = |row: usize| (self.weights.ratios[row] * design.chance.density(row) / design.slopes[row]).ln();
        let densities: Vec<f64> = (0..rows).map(density).collect();
        // Rows are drawn from one sheet at a time, or from the strays, and most often from where there is most room.
        let places: Vec<usize> = (0..rows).collect();
        let rooms = (0..self.curves.len()).map(|sheet| self.room(sheet));
        let mut pools: Vec<(Vec<usize>, f64)> = self.weights.members(&places).into_iter().zip(rooms).collect();
        pools.push((
            places.into_iter().filter(|&row| self.weights.strays[row] >= 0.5).collect(),
            self.mixture.background,
        ));
        pools.retain(|(pool, _)| pool.len() > width + 1 && width <= WIDEST_DRAWN);

        let mut best: Option<(f64, DVector<f64>, f64, f64)> = None;
        for _ in 0..draws.min(16 << width.min(WIDEST_DRAWN)) {
            let (pool, _) = pools.choose_weighted(random, |(_, room)| *room).ok()?;
            let chosen: Vec<&[f64]> = pool.sample(random, width).map(|&row| design.row(row)).collect();
            let values = DVector::from_fn(width, |row, _| chosen[row][width]);
            let Some(curve) = DMatrix::from_fn(width, width, |row, at| chosen[row][at]).lu().solve(&values) else {
                continue;
            };
            // Each band is twice as wide as the last.
            let mut bands = [(0.0, 0.0); BANDS + 1];
            for (residual, density) in design.residuals(&curve).zip(&densities) {
                let band = u32::BITS - ((residual.abs() / FINEST) as u32).leading_zeros();
                let band = &mut bands[(band as usize).min(BANDS)];
                *band = (band.0 + 1.0, band.1 + density);
            }
            let (mut inside, mut explained) = (0.0, 0.0);
            for (band, own) in bands[..BANDS].iter().enumerate() {
                (inside, explained) = (inside + own.0, explained + own.1);
                let (reach, share) = (FINEST * f64::from(1 << band), inside / rows as f64);
                if inside < (width + 3) as f64 || share > 0.9 {
                    continue;
                }
                let gain = inside * (share / (2.0 * reach)).ln() - explained + width as f64 * reach.ln();
                if best.as_ref().is_none_or(|best| gain > best.0) {
                    best = Some((gain, curve.clone(), 0.5 * reach, share));
                }
            }
        }
        best.map(|(_, curve, deviation, share)| (curve, deviation, share))
    }

    /// Sheets parallel to `curve`, one through each clump of its residuals. They find groups too small to find alone.
    fn stack(design: &Design, curve: &DVector<f64>, deviation: f64, most: usize) -> Option<Self> {
        let (mut left, mut curves) = (sorted(design.residuals(curve)), Vec::new());
        while curves.len() < most {
            let near = |at: usize| left[at..].partition_point(|&own| own <= left[at] + 4.0 * deviation);
            let Some(start) = (0..left.len()).max_by_key(|&at| near(at)).filter(|&at| near(at) >= 3) else { break };
            let (middle, mut shifted) = (left[start + near(start) / 2], curve.clone());
            left.retain(|own| (own - middle).abs() > 5.0 * deviation);
            shifted[0] += middle;
            curves.push(shifted);
        }
        let mixture = Mixture::new(vec![deviation; curves.len()]);
        (curves.len() > 1).then(|| Self::fit(design, curves, mixture, true, None))?
    }
}

/// Least squares with one set of slopes, and an intercept for each sheet.
fn parallel_curves(design: &Design, grams: &[DMatrix<f64>]) -> Option<Vec<DVector<f64>>> {
    let means = |gram: &DMatrix<f64>| gram.column(0) / gram[(0, 0)].max(1e-12);
    let mut within: DMatrix<f64> = grams.iter().map(|gram| gram - means(gram) * gram.column(0).transpose()).sum();
    within[(0, 0)] = 1.0;
    let slopes = design.solve(&within)?;
    let curve = |gram: &DMatrix<f64>| {
        let (means, mut curve) = (means(gram), slopes.clone());
        curve[0] += means[design.width] - means.rows(0, design.width).dot(&slopes);
        curve
    };
    Some(grams.iter().map(curve).collect())
}
