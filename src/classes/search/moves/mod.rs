//! What a task can do to a mixture. Each move proposes a few starts, and runs EM on those that keep up.

mod adopt;
mod continuum;
mod embedding;
mod humps;
mod merge;
mod recode;
mod reshape;
mod sizes;
mod split;
mod start;
mod tails;
mod valley;

use rand::RngExt;

pub use continuum::Suspects;
pub use start::fallback;

use super::Problem;
use crate::classes::data::Rows;
use crate::classes::em::{Fit, Fitter, Limits};
use crate::classes::kernel::Memberships;
use crate::classes::model::Mixture;
use crate::heuristics::Rule;
use crate::random::Random;

/// The work of one stretch of EM, in about nanoseconds, and the fewest and most iterations that it may have.
const SLICE: (usize, u64, u64) = (50_000_000, 4, 100);

/// The most reals that a move makes correlated of its own accord: the cost grows with their cube.
pub const MOST_CORRELATED: usize = 150;

/// One task at work.
pub struct Move<'a> {
    pub problem: &'a Problem<'a>,
    pub fitter: Fitter<'a>,
    pub random: Random,
    /// The evidence to beat, by the number of components and whether they are correlated.
    pub rival: &'a dyn Fn(usize, bool) -> f64,
    /// What it has found.
    pub fits: Vec<Fit>,
}

impl Move<'_> {
    /// Does what `rule` asks. A move that is halted leaves what it has found so far.
    pub fn make(&mut self, rule: &Rule, parent: Option<&Fit>) -> Option<()> {
        let whole = |name: &str| rule.setting(name).round() as usize;
        let Some(Fit { mixture, iterations, .. }) = parent else {
            return self.start(whole("components"), whole("correlated") > 0, whole("logarithms") > 0);
        };
        match rule.action() {
            "refine" | "widen" => {
                let done = if rule.action() == "refine" { *iterations } else { 0 };
                let limits = Limits { rival: f64::NEG_INFINITY, ..self.limits(mixture) };
                self.fits.extend(self.fitter.converge(mixture.clone(), done, limits));
                Some(())
            }
            "adopt" => self.adopt(mixture, whole("seeds")),
            "restart" => self.restart(mixture, self.problem.settings.restarts.unwrap_or(whole("tries"))),
            // The other moves need each row's memberships, and not only sums.
            _ if self.fitter.rows.away.is_some() => None,
            "split" => self.split(mixture, whole("tries")),
            "merge" => self.merge(mixture, whole("tries")),
            "reshape" => self.reshape(mixture, whole("switch") > 0),
            "recode" => self.recode(mixture),
            "weigh-tails" => self.weigh_tails(mixture),
            "seek-sizes" => self.seek_sizes(mixture, rule.setting("gain"), rule.setting("lead")),
            action => unreachable!("`{action}` is not in the vocabulary"),
        }
    }

    /// The same task on other rows.
    pub fn on<'b>(&mut self, rows: &'b Rows<'b>) -> Move<'b>
    where
        Self: 'b,
    {
        let (fitter, random) = (Fitter { rows, ..self.fitter }, crate::random::stream(self.random.random(), 0));
        Move { fitter, random, fits: Vec::new(), ..*self }
    }

    fn limits(&self, mixture: &Mixture) -> Limits {
        let (settings, rows) = (self.problem.settings, self.fitter.rows.len as f64);
        let (count, correlated) = (mixture.components.len(), mixture.form.structure.correlated);
        let is_kind = |fit: &&Fit| fit.mixture.components.len() == count;
        let rival =
            self.fits.iter().filter(is_kind).map(|fit| fit.evidence).fold((self.rival)(count, correlated), f64::max);
        Limits {
            slice: ((SLICE.0 / self.fitter.cost(mixture)) as u64)
                .min(settings.iterations.unwrap_or(SLICE.2))
                .max(SLICE.1),
            iterations: settings.iterations,
            tolerance: settings.tolerance.map_or((4e-6 * rows).max(0.03), |tolerance| tolerance * rows),
            rival: if settings.starts().is_some() { f64::NEG_INFINITY } else { rival },
            keep_all: settings.classes.is_some_and(|classes| count <= classes),
        }
    }

    /// Runs EM from `mixture`, and keeps the result.
    fn pursue(&mut self, mixture: Mixture) -> Option<()> {
        let limits = self.limits(&mixture);
        self.fits.extend(self.fitter.converge(mixture, 0, limits));
        self.fitter.control.halted().is_none().then_some(())
    }

    /// How many more components `mixture` may take.
    fn room(&self, mixture: &Mixture) -> usize {
        let most = self.problem.settings.classes.map_or(crate::classes::MOST_CLASSES, |classes| classes + 2);
        most.min(self.fitter.rows.len).saturating_sub(mixture.components.len())
    }

    /// Draws each row's component by its weights, and lists the rows of each. Outliers are in none.
    fn members(&mut self, memberships: &Memberships) -> Vec<Vec<usize>> {
        let mut members = vec![Vec::new(); memberships.weights.len()];
        self.fitter.charge(self.fitter.rows.len * (10 + members.len()));
        for (row, _) in memberships.outlier.iter().enumerate().filter(|(_, outlier)| **outlier < 0.5) {
            let mut left: f64 = self.random.random();
            let drawn = memberships.weights.iter().position(|weights| {
                left -= weights[row];
                left <= 0.0
            });
            members[drawn.unwrap_or(0)].push(row);
        }
        members
    }
}

/// Memberships that give each row wholly to the component of its label.
fn labelled(labels: &[usize], components: usize) -> Memberships {
    let weights = |k: usize| labels.iter().map(|&label| f64::from(label == k)).collect();
    Memberships { weights: (0..components).map(weights).collect(), outlier: vec![0.0; labels.len()] }
}
