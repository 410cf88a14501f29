//! Other axes for the reals, on which a continuum's odd shape may lie along one axis alone.

use nalgebra::DMatrix;

use crate::classes::data::{Coding, Rows};
use crate::classes::model::Form;

/// Axes for the reals that have few gaps.
pub struct Basis {
    /// Those reals, each with its coding.
    pub reals: Vec<(usize, Coding)>,
    /// The rows' positions on the axes.
    pub positions: DMatrix<f64>,
    /// What turns positions into coded values...
    back: DMatrix<f64>,
    /// ...and what is then added to each row, which depends on its first position alone.
    trend: DMatrix<f64>,
}

impl Basis {
    /// The principal axes, with each real scaled by what the others leave unexplained. A common factor is one of them.
    pub fn principal(rows: &Rows<'_>, form: &Form) -> Option<Self> {
        let (reals, points) = coded(rows, form)?;
        let centred = centred(points.clone());
        let scatter = centred.transpose() * &centred;
        let sharpness = scatter.clone().cholesky()?.inverse().diagonal().map(f64::sqrt);
        let (scale, unscale) = (DMatrix::from_diagonal(&sharpness), DMatrix::from_diagonal(&sharpness.map(f64::recip)));
        let axes = (&scale * scatter * &scale).try_symmetric_eigen(1e-9, 10_000)?.eigenvectors;
        Some(Self::new(reals, &points, centred * (scale * &axes), axes.transpose() * unscale))
    }

    /// The least normal real, and then what each further one has beyond a parabola in that and a line in those before it.
    /// Causes come first in this order, since effects are sums (Shimizu and others 2006).
    pub fn residual(rows: &Rows<'_>, form: &Form) -> Option<Self> {
        let (reals, points) = coded(rows, form)?;
        let oddness = |j: usize| {
            let (column, mean) = (points.column(j), points.column(j).mean());
            let moment =
                |power| column.map(|value| (value - mean).powi(power)).mean() / column.variance().sqrt().powi(power);
            moment(3).powi(2) + 0.25 * (moment(4) - 3.0).powi(2)
        };
        let mut order: Vec<(f64, usize)> = (0..reals.len()).map(|j| (oddness(j), j)).collect();
        order.sort_by(|a, b| b.0.total_cmp(&a.0));
        let points = points.select_columns(order.iter().map(|(_, j)| j));
        let mut terms = points.clone().insert_column(1, 0.0);
        terms.set_column(1, &points.column(0).map(|value| value * value));
        let terms = centred(terms);
        let upper = (terms.transpose() * &terms).cholesky()?.l().transpose();
        let positions = (terms * upper.clone().try_inverse()?).remove_column(1);
        let reals = order.iter().map(|&(_, j)| reals[j]).collect();
        Some(Self::new(reals, &points, positions, upper.remove_column(1).remove_row(1)))
    }

    fn new(reals: Vec<(usize, Coding)>, points: &DMatrix<f64>, positions: DMatrix<f64>, back: DMatrix<f64>) -> Self {
        Self { reals, trend: points - &positions * &back, positions, back }
    }

    /// The coded reals of rows that take each position from its `donors`.
    pub fn dealt(&self, donors: &[Vec<usize>]) -> DMatrix<f64> {
        let (rows, size) = self.positions.shape();
        DMatrix::from_fn(rows, size, |row, j| self.positions[(donors[j][row], j)]) * &self.back
            + self.trend.select_rows(&donors[0])
    }
}

type Coded = (Vec<(usize, Coding)>, DMatrix<f64>);

/// The reals that have few gaps, if there are two, and their coded values with 0 for a gap.
fn coded(rows: &Rows<'_>, form: &Form) -> Option<Coded> {
    let is_whole = |place: &usize| 20 * rows.gaps(*place) <= rows.len;
    let coding = |place: usize| (place, rows.attributes[place].coding(form.families[place]));
    let reals: Vec<(usize, Coding)> = form.reals().filter(is_whole).map(coding).collect();
    let points = DMatrix::from_fn(rows.len, reals.len(), |row, j| match rows.column(reals[j].0)[row] {
        gap if gap.is_nan() => 0.0,
        value => reals[j].1.code(value),
    });
    (reals.len() > 1).then_some((reals, points))
}

pub fn centred(mut points: DMatrix<f64>) -> DMatrix<f64> {
    points.column_iter_mut().for_each(|mut column| column.add_scalar_mut(-column.mean()));
    points
}
