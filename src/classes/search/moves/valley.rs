//! Whether the rows thin out between classes. The evidence cannot tell: it also grows when components patch one shape.
//!
//! The rows of two neighbouring classes are placed on Fisher's discriminant, each as if it had no part in finding that
//! direction (Lachenbruch and Mickey 1968), and their density is measured on the way from one class to the other.

use nalgebra::{DMatrix, DVector};
use rand::RngExt;

use super::embedding::Embedding;
use super::{MOST_CORRELATED, Move};
use crate::classes::data::{Attribute, Rows, moments, spread_over};
use crate::classes::join;
use crate::classes::model::{Family, Form, Mixture};

/// The nearest classes from which each must be parted.
const NEIGHBOURS: usize = 3;
/// Among more classes than this, some will touch by chance: one pair may for every two more.
const FEW_CLASSES: usize = 9;
/// Fewer rows than this fall apart from the rest by chance, so a valley beside them shows nothing.
const FEW_ROWS: f64 = 12.0;
/// The density is measured at this many steps between the classes, by a kernel whose width is this share of the way.
const PROFILE: (usize, f64) = (20, 0.125);
/// About this many standard errors are taken off a valley's depth, so that few rows need a deeper one.
const DOUBT: f64 = 0.25;
/// A step is coarse if it is this share of its column's width.
const COARSE: f64 = 0.3;

impl<'a> Move<'a> {
    /// Whether the log density falls by `depth` between neighbouring classes. `None` if it cannot be told.
    pub fn is_parted(&mut self, mixture: &Mixture, depth: f64) -> Option<bool> {
        let classes = join::classes(mixture, self.fitter.rows.attributes, false);
        let spared = classes.len().saturating_sub(FEW_CLASSES) / 2;
        let small =
            classes.iter().filter(|class| mixture.weight(class) * (self.fitter.rows.len as f64) < FEW_ROWS).count();
        Some(
            classes.len() > 1
                && small <= spared
                && self.shallows(mixture, &classes, depth, spared + 1)?.len() <= spared,
        )
    }

    /// The pairs of neighbouring components between which no valley is `depth` deep, each after the depth that it has.
    pub fn touching(&mut self, mixture: &Mixture, depth: f64) -> Option<Vec<(f64, usize, usize)>> {
        self.shallows(mixture, &join::apart(mixture), depth, usize::MAX)
    }

    /// The same for up to `most` pairs of `classes`.
    fn shallows(
        &mut self,
        mixture: &Mixture,
        classes: &[Vec<usize>],
        depth: f64,
        most: usize,
    ) -> Option<Vec<(f64, usize, usize)>> {
        let graded = self.graded(&mixture.form).filter(|form| (1..=MOST_CORRELATED).contains(&form.used().count()))?;
        let points = Embedding::with_gaps_at(f64::NAN, &self.blurred(COARSE), &graded).points;
        let members = self.holders(mixture, classes)?;
        self.fitter.charge(20 * points.len());
        let measure = |(a, b): (usize, usize)| {
            // Both classes are thinned alike, since the valley depends on their sizes.
            let both = [&members[a][..], &members[b][..]].concat();
            let kept = spread_over(both.len(), 1500);
            let first = kept.partition_point(|&place| place < members[a].len());
            let pair = points.select_rows(kept.iter().map(|&place| &both[place]));
            self.fitter.charge(pair.len() * (10 + pair.ncols() / 3) + 200 * pair.nrows());
            (discriminant(pair, first).map_or(0.0, |positions| valley(&positions, first)), a, b)
        };
        let is_running = || self.fitter.control.halted().is_none();
        let pairs = neighbours(&points, &members).into_iter().take_while(|_| is_running());
        Some(pairs.map(measure).filter(|pair| pair.0 < depth).take(most).collect()).filter(|_| is_running())
    }

    /// The rows that most probably belong to each class. Outliers are in none.
    pub(super) fn holders(&self, mixture: &Mixture, classes: &[Vec<usize>]) -> Option<Vec<Vec<usize>>> {
        let memberships = self.fitter.scores(mixture)?.memberships;
        let mut members = vec![Vec::new(); classes.len()];
        for row in (0..self.fitter.rows.len).filter(|&row| memberships.outlier[row] < 0.5) {
            let weight = |class: usize| classes[class].iter().map(|&k| memberships.weights[k][row]).sum::<f64>();
            members[(0..classes.len()).max_by(|&a, &b| weight(a).total_cmp(&weight(b)))?].push(row);
        }
        Some(members)
    }

    /// The rows with each number spread over its step, if that is `coarse` widths or more. Otherwise there would be a valley
    /// between any two rounded values.
    pub(super) fn blurred(&mut self, coarse: f64) -> Rows<'a> {
        let rows = self.fitter.rows;
        let blur = |(place, attribute): (usize, &Attribute)| {
            let measure = attribute.measure.as_ref().filter(|measure| measure.step > coarse * measure.linear.width);
            let step = measure.map_or(0.0, |measure| measure.step);
            rows.column(place).iter().map(|value| value + step * self.random.random::<f64>()).collect()
        };
        Rows::new(rows.attributes, rows.len, rows.attributes.iter().enumerate().map(blur).collect())
    }

    /// The columns of numbers, if they are a good part of all. There is a valley between any two labels.
    fn graded(&self, form: &Form) -> Option<Form> {
        let mut graded = form.clone();
        for place in form.discrete().filter(|&place| form.families[place] == Family::Category) {
            let is_number = self.fitter.rows.attributes[place].measure.is_some();
            graded.families[place] = if is_number { Family::Normal } else { Family::Irrelevant };
        }
        (3 * graded.used().count() >= form.used().count()).then_some(graded)
    }
}

/// The pairs of classes that are near each other, nearest first.
fn neighbours(points: &DMatrix<f64>, members: &[Vec<usize>]) -> Vec<(usize, usize)> {
    let centre = |rows: &Vec<usize>| {
        DVector::from_fn(points.ncols(), |j, _| moments(rows.iter().map(|&row| (points[(row, j)], 1.0))).0)
    };
    let centres: Vec<DVector<f64>> = members.iter().map(centre).collect();
    let nearer =
        |a: &(f64, usize, usize), b: &(f64, usize, usize)| a.partial_cmp(b).unwrap_or(std::cmp::Ordering::Equal);
    let mut pairs = Vec::new();
    for a in 0..centres.len() {
        let others = (0..centres.len()).filter(|&b| b != a);
        let mut own: Vec<_> = others.map(|b| (centres[a].metric_distance(&centres[b]), a.min(b), a.max(b))).collect();
        own.sort_by(nearer);
        pairs.extend(own.into_iter().take(NEIGHBOURS));
    }
    pairs.sort_by(nearer);
    pairs.dedup();
    pairs.into_iter().map(|(_, a, b)| (a, b)).collect()
}

/// Each row's left-out position between the `first` rows and the rest. A gap lies at the mean of both.
fn discriminant(mut pair: DMatrix<f64>, first: usize) -> Option<Vec<f64>> {
    let (rows, size) = pair.shape();
    if first.min(rows - first) < 3 {
        return None;
    }
    let mut shift = DVector::zeros(size);
    for (mut column, shift) in pair.column_iter_mut().zip(&mut shift) {
        let (mean, ..) = moments(column.as_slice().iter().map(|&value| (value, 1.0)));
        column.apply(|value| *value = if value.is_nan() { mean } else { *value });
        for (start, count, sign) in [(0, first, -1.0), (first, rows - first, 1.0)] {
            let own = column.rows(start, count).mean();
            column.rows_mut(start, count).add_scalar_mut(-own);
            *shift += sign * own;
        }
    }
    let mut scatter = pair.transpose() * &pair;
    for j in 0..size {
        scatter[(j, j)] += 0.1 * scatter[(j, j)] * size as f64 / rows as f64 + 1e-4 * rows as f64;
    }
    let inverse = scatter.cholesky()?.inverse();
    let direction = &inverse * &shift;
    let (along, leverage) = (&pair * &direction, (&pair * inverse).component_mul(&pair).column_sum());
    let position = |row: usize| {
        let (count, sign) = if row < first { (first as f64, -1.0) } else { ((rows - first) as f64, 1.0) };
        let leverage = (leverage[row] * count / (count - 1.0)).min(0.95);
        (count * along[row] - sign * leverage) / ((count - 1.0) * (1.0 - leverage)) + sign * 0.5 * shift.dot(&direction)
    };
    Some((0..rows).map(position).collect())
}

/// The deepest fall of the log density between the median of the `first` positions and that of the rest.
fn valley(positions: &[f64], first: usize) -> f64 {
    let median = |part: &[f64]| *part.to_vec().select_nth_unstable_by(part.len() / 2, f64::total_cmp).1;
    let (start, way) = (median(&positions[..first]), median(&positions[first..]) - median(&positions[..first]));
    if way <= 0.0 {
        return 0.0;
    }
    let density = |step: usize| {
        let offset = |position: &f64| ((position - start) / way - step as f64 / PROFILE.0 as f64) / PROFILE.1;
        0.5 + positions.iter().map(|position| (-0.5 * offset(position).powi(2)).exp()).sum::<f64>()
    };
    let densities: Vec<f64> = (0..=PROFILE.0).map(density).collect();
    dips(&densities).map(|(low, rim)| (rim / low).ln() - DOUBT * (rim.recip() + low.recip()).sqrt()).fold(0.0, f64::max)
}

/// Each height, with the lower of the highest on its two sides.
pub fn dips(heights: &[f64]) -> impl Iterator<Item = (f64, f64)> {
    let top = |side: &[f64]| side.iter().copied().fold(0.0, f64::max);
    (0..heights.len()).map(move |at| (heights[at], top(&heights[..=at]).min(top(&heights[at..]))))
}
