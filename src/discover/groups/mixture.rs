//! EM over residuals: a mixture of regressions (Quandt 1972) with Student's errors and a background for strays.
//!
//! Every likelihood is a ratio to the column's own density. So any two accounts of a column compare, and 0 is chance.

use serde::{Deserialize, Serialize};

use crate::discover::marginal::Marginal;
use crate::discover::sample::median;

/// Two curves are two classes only if the typical row of each lies this many deviations from the other.
const APART: f64 = 4.0;

/// How far some rows lie from one curve.
#[derive(Clone)]
pub struct Misfit {
    /// NaN where the row has a gap, and infinite where the curve has no value.
    pub residuals: Vec<f64>,
    /// How fast each residual changes with the column's value.
    pub slopes: Vec<f64>,
}

impl Misfit {
    /// The likelihood of a row under errors of this shape and width, over chance's.
    fn ratio(&self, shape: impl Fn(f64) -> f64, width: f64, chance: &Chance, row: usize) -> f64 {
        let density = shape(self.residuals[row] / width) / width * self.slopes[row];
        (if density > chance.ceiling { chance.ceiling } else { density }) / chance.densities[row]
    }
}

impl FromIterator<(f64, f64)> for Misfit {
    fn from_iter<T: IntoIterator<Item = (f64, f64)>>(rows: T) -> Self {
        let (residuals, slopes) = rows.into_iter().unzip();
        Self { residuals, slopes }
    }
}

/// What chance says of the same rows.
pub struct Chance {
    densities: Vec<f64>,
    /// No density can be higher, since the column is recorded in steps.
    ceiling: f64,
}

impl Chance {
    pub fn new(marginal: &Marginal, values: impl Iterator<Item = f64>) -> Self {
        let density = |value: f64| if value.is_nan() { value } else { marginal.density(value) };
        Self { densities: values.map(density).collect(), ceiling: 1.0 / marginal.step }
    }

    pub fn density(&self, row: usize) -> f64 {
        self.densities[row]
    }
}

/// How the rows are shared among some curves.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Mixture {
    /// Each curve's share of the rows that follow any.
    pub shares: Vec<f64>,
    pub deviations: Vec<f64>,
    /// The share of the rows that follow none.
    pub background: f64,
}

/// The result of an E-step.
#[derive(Clone, Default)]
pub struct Weights {
    /// By class and then by row. They assume that the row is no stray.
    pub classes: Vec<Vec<f64>>,
    /// The probability that each row follows no curve.
    pub strays: Vec<f64>,
    /// Each row's likelihood over chance's. NaN for a row with a gap.
    pub ratios: Vec<f64>,
}

/// The class of a row that has most weight, given by class and then by row. A tie goes to the first.
pub fn most_probable(weights: &[Vec<f64>], row: usize) -> usize {
    (1..weights.len()).fold(0, |best, class| if weights[class][row] > weights[best][row] { class } else { best })
}

impl Weights {
    /// The most probable class of a row.
    pub fn class(&self, row: usize) -> usize {
        most_probable(&self.classes, row)
    }

    /// The rows of each class, less strays and rows with gaps. `rows` names them.
    pub fn members(&self, rows: &[usize]) -> Vec<Vec<usize>> {
        let mut members = vec![Vec::new(); self.classes.len()];
        self.followers().for_each(|at| members[self.class(at)].push(rows[at]));
        members
    }

    /// The same for the rows of a sample, where these are the weights of every row.
    pub fn sampled_members(&self, sample: &[usize]) -> Vec<Vec<usize>> {
        let mut members = vec![Vec::new(); self.classes.len()];
        sample.iter().filter(|&&row| self.follows(row)).for_each(|&row| members[self.class(row)].push(row));
        members
    }

    /// Whether a row is no stray, and has no gap that hides its class.
    pub fn follows(&self, row: usize) -> bool {
        self.strays[row] < 0.5 && !self.ratios[row].is_nan()
    }

    fn followers(&self) -> impl Iterator<Item = usize> {
        (0..self.strays.len()).filter(|&at| self.follows(at))
    }

    /// The nats saved over chance.
    pub fn fit(&self) -> f64 {
        self.ratios.iter().filter(|ratio| !ratio.is_nan()).map(|ratio| ratio.ln()).sum()
    }

    /// A row's weight in the fit of one class.
    pub fn own(&self, class: usize, row: usize) -> f64 {
        if self.ratios[row].is_nan() { 0.0 } else { self.classes[class][row] * (1.0 - self.strays[row]) }
    }
}

/// The nats that it takes to state one number, fitted to `rows` rows that scatter by `share` of their spread.
pub fn price(share: f64, rows: f64) -> f64 {
    (1.0 / share.max(1e-9)).ln_1p() + 0.5 * rows.max(1.0).ln()
}

/// Student's density with four degrees of freedom.
fn student(z: f64) -> f64 {
    let base = 1.0 + 0.25 * z * z;
    0.375 / (base * base * base.sqrt())
}

fn cauchy(z: f64) -> f64 {
    std::f64::consts::FRAC_1_PI / (1.0 + z * z)
}

/// What a row at `z` deviations counts for in a fit with those errors.
pub fn pull(z: f64) -> f64 {
    5.0 / (4.0 + z * z)
}

impl Mixture {
    /// Equal shares.
    pub fn new(deviations: Vec<f64>) -> Self {
        Self { shares: vec![1.0 / deviations.len() as f64; deviations.len()], deviations, background: 0.02 }
    }

    /// Whether it is a mixture of so many curves, as it is unless its file was damaged.
    pub fn is_sound(&self, curves: usize) -> bool {
        [self.shares.len(), self.deviations.len()] == [curves; 2]
            && self.shares.iter().chain([&self.background]).all(|share| (0.0..=1.0).contains(share))
            && approx::abs_diff_eq!(self.shares.iter().sum::<f64>(), 1.0, epsilon = 1e-6)
            && self.deviations.iter().all(|&deviation| deviation > 0.0)
    }

    /// The likelihood of a row under one curve, over chance's.
    fn ratio(&self, class: usize, misfit: &Misfit, chance: &Chance, row: usize) -> f64 {
        misfit.ratio(student, self.deviations[class], chance, row)
    }

    /// The nats that its first curve saves over chance with Cauchy's errors, of the best width, and few strays.
    pub fn fit_with_heavy_tails(&self, misfit: &Misfit, chance: &Chance) -> f64 {
        const BACKGROUND: f64 = 0.005;
        let fit = |width: f64| {
            let ratios = (0..misfit.residuals.len()).map(|row| misfit.ratio(cauchy, width, chance, row));
            ratios.filter(|ratio| !ratio.is_nan()).map(|ratio| ((1.0 - BACKGROUND) * ratio + BACKGROUND).ln()).sum()
        };
        [0.4, 0.5, 0.63, 0.8, 1.0].map(|share| fit(share * self.deviations[0])).into_iter().fold(f64::MIN, f64::max)
    }

    /// The log likelihood of a row that follows one curve or is a stray.
    pub fn fit_of(&self, class: usize, misfit: &Misfit, chance: &Chance, row: usize) -> f64 {
        ((1.0 - self.background) * self.ratio(class, misfit, chance, row) + self.background).ln()
    }

    /// The E-step. `homes` holds each row's class where a boundary has decided it.
    pub fn expect(&self, misfits: &[Misfit], chance: &Chance, homes: Option<&[Option<usize>]>) -> Weights {
        let count = chance.densities.len();
        let mut weights = Weights {
            classes: vec![vec![0.0; count]; misfits.len()],
            strays: vec![0.0; count],
            ratios: vec![0.0; count],
        };
        for row in 0..count {
            let home = homes.and_then(|homes| homes[row]);
            let prior = |class: usize| home.map_or(self.shares[class], |home| f64::from(home == class));
            let mut total = 0.0;
            for (class, misfit) in misfits.iter().enumerate().filter(|(class, _)| prior(*class) > 0.0) {
                weights.classes[class][row] = prior(class) * self.ratio(class, misfit, chance, row);
                total += weights.classes[class][row];
            }
            for (class, own) in weights.classes.iter_mut().enumerate() {
                own[row] = if total > 0.0 && total.is_finite() { own[row] / total } else { prior(class) };
            }
            weights.ratios[row] = (1.0 - self.background) * total + self.background;
            weights.strays[row] = if total.is_nan() { 0.0 } else { self.background / weights.ratios[row] };
        }
        weights
    }

    /// The M-step for all but the curves, each of which has used up `fitted` rows. No deviation goes under `floor`.
    pub fn maximise(&mut self, misfits: &[Misfit], weights: &Weights, is_tied: bool, fitted: f64, floor: f64) {
        let sums = |(class, misfit): (usize, &Misfit)| {
            let rows = misfit.residuals.iter().enumerate().filter(|(_, residual)| residual.is_finite());
            rows.fold((0.0, 0.0), |(size, squares), (row, residual)| {
                let own = weights.own(class, row);
                (size + own, squares + own * pull(residual / self.deviations[class]) * residual * residual)
            })
        };
        let sums: Vec<(f64, f64)> = misfits.iter().enumerate().map(sums).collect();
        let (size, squares) = sums.iter().fold((0.0, 0.0), |all, own| (all.0 + own.0, all.1 + own.1));
        for (class, own) in sums.iter().enumerate() {
            let (rows, squares) =
                if is_tied { (size - fitted * sums.len() as f64, squares) } else { (own.0 - fitted, own.1) };
            self.deviations[class] = (squares / rows.max(0.5)).sqrt().max(floor);
            self.shares[class] = (own.0 + 1e-3) / (size + 1e-3 * sums.len() as f64);
        }
        let strays: f64 = weights.strays.iter().sum();
        self.background = (strays + 0.2) / (strays + size + 0.4);
    }

    /// Takes its shares from the sizes of the classes among so many rows. The rest are strays.
    pub fn set_shares(&mut self, sizes: &[usize], rows: usize) {
        let followers: usize = sizes.iter().sum();
        self.shares = sizes.iter().map(|&size| size as f64 / followers as f64).collect();
        self.background = ((rows - followers) as f64 + 0.2) / (rows as f64 + 0.4);
    }

    pub fn remove(&mut self, class: usize) {
        self.deviations.remove(class);
        let left = 1.0 - self.shares.remove(class);
        self.shares.iter_mut().for_each(|share| *share /= left);
    }

    /// A class that is too small, or the smaller of two whose rows would fit each other's curve.
    pub fn needless(&self, misfits: &[Misfit], weights: &Weights, least_rows: usize) -> Option<usize> {
        let members = weights.members(&(0..weights.strays.len()).collect::<Vec<_>>());
        let fits = |rows: usize, curve: usize| {
            let distances = members[rows].iter().map(|&row| misfits[curve].residuals[row].abs());
            median(distances).is_some_and(|distance| distance < APART * self.deviations[curve])
        };
        let mut classes: Vec<usize> = (0..misfits.len()).collect();
        classes.sort_by_key(|&class| members[class].len());
        let is_needless = |&(place, &class): &(usize, &usize)| {
            members[class].len() < least_rows
                || classes[place + 1..].iter().any(|&other| fits(class, other) || fits(other, class))
        };
        classes.iter().enumerate().find(is_needless).map(|(_, &class)| class).filter(|_| classes.len() > 1)
    }
}
