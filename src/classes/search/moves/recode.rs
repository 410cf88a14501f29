//! Other families for the columns, judged one by one on the present memberships and then together by EM.

use super::embedding::Embedding;
use super::{MOST_CORRELATED, Move};
use crate::classes::data::{Term, best_term, spread_over, terms};
use crate::classes::model::{Family, Form, Mixture, Pool, Structure};

/// A column changes its family only for this much evidence.
const LEAST_GAIN: f64 = 1.0;

/// What one column would rather be.
struct Wish {
    /// Its best family of all.
    best: Family,
    /// Its best family among the reals, if it can be one.
    real: Option<Family>,
    /// Whether one law for all rows does better still.
    irrelevant: bool,
}

impl Move<'_> {
    /// Pursues each column's best family. Correlated reals gain from being alike, so those are also changed all at once.
    pub(super) fn recode(&mut self, parent: &Mixture) -> Option<()> {
        let memberships = self.fitter.scores(parent)?.memberships;
        let (members, form) = (self.members(&memberships), &parent.form);
        let wish = |place| self.fitter.control.halted().is_none().then(|| self.wish(place, form, &members));
        let wishes: Vec<Wish> = (0..form.families.len()).map(wish).collect::<Option<_>>()?;
        let propose = |choose: &dyn Fn(usize, &Wish) -> Family| -> Vec<Family> {
            wishes
                .iter()
                .enumerate()
                .map(|(place, wish)| self.problem.chosen[place].unwrap_or(choose(place, wish)))
                .collect()
        };
        // Among very many columns, one that is irrelevant is not brought back for a correlation that may be chance.
        let is_wide = wishes.len() > MOST_CORRELATED;
        let is_out = |place: usize| is_wide && !form.families[place].is_real();
        let plain =
            propose(&|place, wish| if is_out(place) { Family::Irrelevant } else { wish.real.unwrap_or(wish.best) });
        let tied = if form.structure.correlated { self.correlated(&plain, form) } else { vec![false; plain.len()] };
        let own =
            |place: usize, wish: &Wish| if wish.irrelevant && !tied[place] { Family::Irrelevant } else { wish.best };
        let mut proposals = vec![propose(&own)];
        if form.structure.correlated {
            let as_real = |prefer: &dyn Fn(usize, Family) -> Family| {
                propose(&|place, wish| {
                    wish.real.filter(|_| tied[place]).map_or(own(place, wish), |real| prefer(place, real))
                })
            };
            let allows = |place: usize| self.fitter.rows.attributes[place].allows(Family::LogNormal);
            proposals.push(as_real(&|_, real| real));
            proposals.push(as_real(&|_, _| Family::Normal));
            proposals.push(as_real(&|place, real| if allows(place) { Family::LogNormal } else { real }));
        }
        for (place, families) in proposals.iter().enumerate() {
            if *families != form.families && !proposals[..place].contains(families) {
                let mut other = Form { families: families.clone(), ..form.clone() };
                let reals = other.packing().size;
                let too_wide = form.structure.pool == Pool::Full && self.fitter.rows.len <= members.len() + 2 * reals;
                if reals < 2 || too_wide || (form.structure.correlated && reals > MOST_CORRELATED) {
                    other.structure = Structure::first(false, reals, self.fitter.rows.len);
                }
                self.pursue(self.fitter.fit_to(&other, &memberships)?)?;
            }
        }
        Some(())
    }

    fn wish(&self, place: usize, form: &Form, members: &[Vec<usize>]) -> Wish {
        let (rows, present) = (self.fitter.rows, form.families[place]);
        let (attribute, column) = (&rows.attributes[place], rows.column(place));
        let values = |rows: &Vec<usize>| rows.iter().map(|&row| column[row]).filter(|value| !value.is_nan()).collect();
        let groups: Vec<Vec<f64>> = members.iter().map(values).collect();
        let mut terms = terms(attribute, &groups);
        self.fitter.charge(rows.len * (4 + 8 * terms.len()));
        for term in &mut terms {
            let is_close = match (term.family, present) {
                (Family::Count { dispersion: a }, Family::Count { dispersion: b }) => (a - b).abs() <= 0.25 * b,
                (a, b) => a == b,
            };
            if is_close {
                *term = Term { family: present, occam: term.occam - LEAST_GAIN, ..*term };
            }
        }
        let best = best_term(terms.iter().copied());
        // Outliers are in no group, so the single law's evidence is cut to the same number of values.
        let grouped = groups.iter().map(Vec::len).sum::<usize>() as f64;
        let (alone, all) = (rows.alone(place), column.iter().filter(|value| !value.is_nan()).count() as f64);
        let idle = form.irrelevant().count();
        let odds = ((idle + 1) as f64 / (form.families.len() - idle + 1) as f64).ln().max(0.0);
        let single = alone.log_likelihood * grouped / all.max(1.0) - alone.occam + odds;
        Wish {
            best: best.map_or(present, |term| term.family),
            real: best_term(terms.into_iter().filter(|term| term.family.is_real())).map(|term| term.family),
            irrelevant: best.is_none_or(|best| single > best.evidence())
                && (members.len() > 1 || alone.family == Family::Irrelevant),
        }
    }

    /// Whether each attribute is a real that is correlated with another, beyond what chance would give among so many.
    fn correlated(&self, families: &[Family], form: &Form) -> Vec<bool> {
        let reals = families.iter().map(|&family| if family.is_real() { family } else { Family::Irrelevant });
        let form = Form { families: reals.collect(), ..form.clone() };
        let sample = self.fitter.rows.select(&spread_over(self.fitter.rows.len, 3000));
        let (points, rows) = (Embedding::new(&sample, &form).points, sample.len as f64);
        self.fitter.charge(points.len() * (15 + points.ncols() / 8));
        let products = points.transpose() * &points;
        let bar = (rows.ln() + 2.0 * (points.ncols() as f64).ln() + 2.0) / rows;
        let mut tied = vec![false; families.len()];
        for (i, place) in form.reals().enumerate() {
            let is_partner = |j: usize| i != j && products[(i, j)].powi(2) > bar * products[(i, i)] * products[(j, j)];
            tied[place] = (0..points.ncols()).any(is_partner);
        }
        tied
    }
}
