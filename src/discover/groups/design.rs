//! A linear regression that stands in for a law whose formula is not known yet.

use std::cell::Cell;

use nalgebra::{DMatrix, DVector};

use super::{Chance, Misfit};
use crate::discover::marginal::Marginal;
use crate::discover::sample::{Sample, standardised};

const LEAST_ROWS: usize = 12;
/// Up to this many other columns are all used. Of more, only those that help are.
const FEW_INPUTS: usize = 3;
const MOST_INPUTS: usize = 5;

/// The family of curves.
#[derive(Clone, Copy)]
pub struct Shape {
    /// Whether the column is explained in logarithms, where a product of powers is flat.
    pub in_logs: bool,
    /// Whether the curves may bend.
    pub is_curved: bool,
    /// Whether errors are a share of the value, though the curves are not in logarithms.
    pub is_relative: bool,
}

/// The sample's complete rows, as standardised numbers.
pub struct Design {
    /// Their places in the table.
    pub rows: Vec<usize>,
    /// The columns that explain.
    pub inputs: Vec<usize>,
    /// The coefficients of one curve.
    pub width: usize,
    /// For each row: 1, its terms, and the value to explain. Where errors are relative, all are over that value.
    cells: Vec<f64>,
    pub slopes: Vec<f64>,
    pub chance: Chance,
    nanoseconds: Cell<usize>,
}

impl Design {
    /// `None` if the shape does not suit the column, or the rows are too few.
    pub fn new(sample: &Sample, outcome: usize, shape: Shape) -> Option<Self> {
        if (shape.in_logs || shape.is_relative) && !sample.is_positive(outcome) {
            return None;
        }
        let is_usable = |&column: &usize| column != outcome && 5 * sample.sorted(column).len() >= 4 * sample.rows.len();
        let others: Vec<usize> = sample.numeric.iter().copied().filter(is_usable).collect();
        if others.len() <= FEW_INPUTS {
            return Self::of(sample, outcome, others, shape);
        }
        // Forward selection, by the Bayesian information criterion with a price for the choice.
        let flat = |inputs: Vec<usize>| {
            let design = Self::of(sample, outcome, inputs, Shape { is_curved: false, is_relative: false, ..shape })?;
            let gram = design.gram(|_| 1.0);
            Some((design.squares(&gram, &design.solve(&gram)?) / design.rows.len() as f64, design.inputs))
        };
        let (rows, mut best) = (sample.rows.len() as f64, (1.0, Vec::<usize>::new()));
        while best.1.len() < MOST_INPUTS {
            let wider = others.iter().filter(|own| !best.1.contains(own)).map(|&own| [&best.1[..], &[own]].concat());
            let next = wider.filter_map(flat).min_by(|a, b| a.0.total_cmp(&b.0));
            let helps = |next: &(f64, _)| rows * (best.0 / next.0).ln() > (rows * others.len() as f64).ln();
            let Some(next) = next.filter(helps) else { break };
            best = next;
        }
        Self::of(sample, outcome, best.1, shape)
    }

    fn of(sample: &Sample, outcome: usize, inputs: Vec<usize>, shape: Shape) -> Option<Self> {
        let is_complete = |&row: &usize| inputs.iter().chain([&outcome]).all(|&own| !sample.values(own)[row].is_nan());
        let rows: Vec<usize> = sample.rows.iter().copied().filter(is_complete).collect();
        let read = |column: usize, in_logs: bool| {
            let values = rows.iter().map(|&row| sample.values(column)[row]);
            standardised(&Vec::from_iter(values.map(|value| if in_logs { value.ln() } else { value })))
        };
        let product = |a: &[f64], b: &[f64]| standardised(&Vec::from_iter(a.iter().zip(b).map(|(a, b)| a * b))).0;
        let mut terms: Vec<Vec<f64>> = Vec::new();
        let plain: Vec<Vec<f64>> = inputs.iter().map(|&column| read(column, false).0).collect();
        for (at, (&column, values)) in inputs.iter().zip(&plain).enumerate() {
            let has_log = shape.in_logs && sample.is_positive(column);
            terms.extend(has_log.then(|| read(column, true).0));
            terms.extend((shape.is_curved || !has_log).then(|| values.clone()));
            if shape.is_curved && !has_log {
                terms.extend(plain[..=at].iter().map(|other| product(values, other)));
            }
            if shape.is_curved && inputs.len() == 1 {
                let square = product(values, values);
                terms.push(if has_log { square } else { product(&square, values) });
            }
        }
        let width = terms.len() + 1;
        if inputs.is_empty() || rows.len() < LEAST_ROWS.max(2 * width + 4) {
            return None;
        }
        let (explained, spread) = read(outcome, shape.in_logs);
        terms.push(explained);
        let values = || rows.iter().map(|&row| sample.values(outcome)[row]);
        let weights: Vec<f64> = values().map(|value| if shape.is_relative { spread / value } else { 1.0 }).collect();
        let row =
            |(at, &weight): (usize, &f64)| [weight].into_iter().chain(terms.iter().map(move |own| weight * own[at]));
        let cells: Vec<f64> = weights.iter().enumerate().flat_map(row).collect();
        let slope = |(value, weight): (f64, &f64)| weight / if shape.in_logs { spread * value } else { spread };
        let slopes = values().zip(&weights).map(slope).collect();
        let chance = Chance::new(&Marginal::new(sample, outcome), values());
        let is_sound = cells.iter().all(|cell| cell.is_finite());
        is_sound.then_some(Self { rows, inputs, width, cells, slopes, chance, nanoseconds: Cell::new(0) })
    }

    pub fn row(&self, at: usize) -> &[f64] {
        &self.cells[at * (self.width + 1)..][..=self.width]
    }

    /// The weighted sums of products of the cells. Only the lower triangle is filled.
    pub fn gram(&self, weight: impl Fn(usize) -> f64) -> DMatrix<f64> {
        self.gram_of((0..self.rows.len()).map(|at| (at, weight(at))))
    }

    /// The same over some rows, each with its weight.
    pub fn gram_of(&self, rows: impl ExactSizeIterator<Item = (usize, f64)>) -> DMatrix<f64> {
        self.charge(rows.len() * (20 + 4 * self.width));
        let mut gram = DMatrix::zeros(self.width + 1, self.width + 1);
        for (at, weight) in rows.filter(|(_, weight)| *weight > 1e-6) {
            let cells = self.row(at);
            for (column, sums) in gram.as_mut_slice().chunks_exact_mut(cells.len()).enumerate() {
                let factor = weight * cells[column];
                sums[column..].iter_mut().zip(&cells[column..]).for_each(|(sum, cell)| *sum += factor * cell);
            }
        }
        gram
    }

    /// The curve of least squares.
    pub fn solve(&self, gram: &DMatrix<f64>) -> Option<DVector<f64>> {
        let mut normal = gram.view((0, 0), (self.width, self.width)).into_owned();
        (0..self.width).for_each(|at| normal[(at, at)] += 1e-10);
        self.charge(200 + 10 * self.width * self.width);
        Some(normal.cholesky()?.solve(&gram.row(self.width).columns(0, self.width).transpose()))
    }

    /// The sum of squares that the curve of least squares leaves.
    pub fn squares(&self, gram: &DMatrix<f64>, curve: &DVector<f64>) -> f64 {
        (gram[(self.width, self.width)] - gram.row(self.width).columns(0, self.width).tr_dot(curve)).max(1e-12)
    }

    pub fn residuals<'a>(&'a self, curve: &'a DVector<f64>) -> impl Iterator<Item = f64> + 'a {
        self.charge(self.rows.len() * (4 + self.width));
        let rows = self.cells.chunks_exact(self.width + 1);
        rows.map(|cells| cells[self.width] - cells.iter().zip(curve.as_slice()).map(|(a, b)| a * b).sum::<f64>())
    }

    pub fn misfit(&self, curve: &DVector<f64>) -> Misfit {
        Misfit { residuals: self.residuals(curve).collect(), slopes: self.slopes.clone() }
    }

    fn charge(&self, nanoseconds: usize) {
        self.nanoseconds.set(self.nanoseconds.get() + nanoseconds);
    }

    /// The work done on it so far, in the agenda's units.
    pub fn work(&self) -> u64 {
        self.nanoseconds.get() as u64 / 1000
    }
}
