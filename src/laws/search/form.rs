//! Fits from many starts, where no screening can suggest one: the user's own forms, and small formulas listed in full.

use rand::RngExt;

use super::bench::{Bench, FEW_ROWS, Trial};
use crate::laws::fit::{Effort, Scored, Tape, quantiles};
use crate::laws::formula::{Base, Number, Sum, Term};
use crate::random::Random;

const STARTS: usize = 240;

impl Bench<'_> {
    /// The form with its named constants fitted, and then any tidier formula that it leads to.
    pub fn fit_form(&self, form: &Sum, random: &mut Random) -> (Option<Scored>, Vec<Scored>) {
        // A constant is usually about as large as a column, its reciprocal, a quotient of two, or 1.
        let size = |values: &[f64]| quantiles(values.iter().map(|value| value.abs()), [0.6])[0];
        let columns = form.columns().into_iter().map(|column| size(&self.rows().series[column].values));
        let sizes: Vec<f64> = columns.chain([size(&self.problem.outcome.values), 1.0]).collect();
        // Or it is a place in a column's range, such as the centre of a peak, or a width there.
        let places: Vec<&[f64]> =
            form.columns().into_iter().map(|column| &self.rows().series[column].values[..]).collect();
        let noises = self.problem.outcome.noises.len().min(2);
        let mut best: Vec<Option<(f64, Sum)>> = vec![None; noises];
        for start in (0..STARTS).take_while(|_| !self.problem.meter.halted()) {
            let mut idea = form.clone();
            each_named(&mut idea, |value| {
                let [a, b] = [(); 2].map(|()| sizes[random.random_range(0..sizes.len())]);
                let sign = if random.random_bool(0.2) { -1.0 } else { 1.0 };
                *value = sign
                    * [1.0, a, 1.0 / a, a / b][random.random_range(0..4)]
                    * random.random_range(-1.5..2.5_f64).exp();
                let column = places[random.random_range(0..places.len())];
                let [here, there] = [(); 2].map(|()| column[random.random_range(0..column.len())]);
                *value = [*value, *value, here, (here - there).abs()][random.random_range(0..4)];
            });
            let Some(fit) = self.problem.fitter(start % noises, &[], 2 * FEW_ROWS).fit(&mut idea, Effort::FINE) else {
                continue;
            };
            let slot = &mut best[start % noises];
            if fit.tape.is_proper(&fit.weights) && slot.as_ref().is_none_or(|known| fit.error < known.0) {
                *slot = Some((fit.error, idea));
            }
        }
        let scored = best.into_iter().enumerate().filter_map(|(noise, best)| self.problem.assess(best?.1, noise, &[]));
        let Some(scored) = scored.min_by(|a, b| a.bits.total_cmp(&b.bits)) else { return (None, Vec::new()) };
        let (mut found, residuals) = (Vec::new(), &scored.residuals);
        let trial =
            Trial { noise: residuals.noise, aside: &residuals.aside, count: self.problem.count, relaxed: 0, kept: 1 };
        self.finish(scored.formula.unnamed().with_free_coefficients(), &trial, false, &mut found);
        (Some(scored), found)
    }

    /// Every curve of the `place`th simplest product, closed by a product of powers and fitted in full, with and without
    /// an offset. `None` past the last product.
    pub fn enumerate(&self, place: usize, kept: usize, noise: usize) -> Option<Vec<Scored>> {
        let columns = self.columns(&[], false);
        let dictionary = self.dictionary(columns.clone(), 300, FEW_ROWS);
        let core = &dictionary.monomials.get(place + 1)?.0;
        let count = self.problem.count.min(FEW_ROWS);
        let trial = Trial { noise, aside: &[], count, relaxed: kept, kept };
        let mut outer = self.envelope().unwrap_or_else(|| Term::constant(Number::ONE));
        let ratios = Tape::evaluate(&outer.clone().into(), self.rows(), count)
            .into_iter()
            .zip(&self.problem.outcome.values)
            .map(|(own, y)| y / own);
        outer.coefficient = Number::fitted(quantiles(ratios, [0.5])[0]);
        outer.loosen();
        outer.widen(&self.powerable(&columns));

        let mut ideas = Vec::new();
        for curve in self.curves(core) {
            let silent = |term: Term| term.with(Number::fitted(0.0));
            ideas.push(Sum::from(outer.clone().times(&Term::product([curve.clone()]))));
            if curve.exponent.free {
                ideas.push(Sum::of([outer.clone(), silent(Term::of(curve.base)), silent(Term::constant(Number::ONE))]));
            }
        }
        Some(self.race(ideas, trial))
    }
}

fn each_named(formula: &mut Sum, mut visit: impl FnMut(&mut f64)) {
    formula.each_term_mut(|term| {
        for factor in &mut term.factors {
            if let Base::Constant(constant) = &mut factor.base {
                constant.values.iter_mut().for_each(&mut visit);
            }
        }
    });
}
