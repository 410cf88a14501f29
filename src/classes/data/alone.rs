//! The evidence for each family of one attribute, taken apart from the others, when each row's component is known.

use std::f64::consts::PI;

use super::{Attribute, Coding, Marginal, Measure, moments};
use crate::classes::model::{CountLaw, Family, category_term};

/// How well one family accounts for an attribute.
#[derive(Clone, Copy, Debug)]
pub struct Term {
    /// The family.
    pub family: Family,
    /// The log likelihood, in the table's units.
    pub log_likelihood: f64,
    /// The log Occam factor.
    pub occam: f64,
}

impl Term {
    /// No account at all.
    pub const NOTHING: Self = Self { family: Family::Irrelevant, log_likelihood: 0.0, occam: 0.0 };

    /// The log evidence.
    pub fn evidence(&self) -> f64 {
        self.log_likelihood - self.occam
    }
}

/// The term with the most evidence.
pub fn best_term(terms: impl IntoIterator<Item = Term>) -> Option<Term> {
    terms.into_iter().filter(|term| term.evidence().is_finite()).max_by(|a, b| a.evidence().total_cmp(&b.evidence()))
}

/// Every family that the attribute allows, fitted to each of these groups of values. They hold no gaps.
pub fn terms(attribute: &Attribute, groups: &[Vec<f64>]) -> Vec<Term> {
    let mut families = vec![Family::Normal, Family::LogNormal, Family::Ordered, Family::Category];
    if attribute.allows(Family::Count { dispersion: 0.0 }) {
        families.push(Family::Count { dispersion: 0.0 });
        families.extend(overdispersion(groups).map(|dispersion| Family::Count { dispersion }));
    }
    let term = |family: Family| {
        let (log_likelihood, occam) = match family {
            Family::Normal | Family::LogNormal => real(attribute.coding(family), groups),
            Family::Category => category(attribute, groups),
            _ => count(attribute, family, groups),
        };
        Term { family, log_likelihood, occam }
    };
    families.into_iter().filter(|family| attribute.allows(*family)).map(term).collect()
}

/// The best single law for `values`. Flat, heavy-tailed and skewed ones may stand too: an irrelevant column needs no
/// classes to patch its shape.
pub(super) fn alone(attribute: &Attribute, values: &[f64]) -> (Term, Marginal) {
    let all = [values.iter().copied().filter(|value| !value.is_nan()).collect::<Vec<f64>>()];
    let best = best_term(terms(attribute, &all)).map(|term| (term, Marginal::fitted(attribute, term.family, &all[0])));
    let mut others = Vec::new();
    if let Some(Measure { linear, logarithmic, .. }) = &attribute.measure {
        others.push((Marginal::Flat, 2.0));
        others.extend((linear.step < linear.width).then_some((Marginal::Heavy, 1.5)));
        let hump = (linear.step < 0.2 * linear.width).then(|| Marginal::hump(attribute, &all[0]));
        others.extend(hump.flatten().map(|law| (law, 2.5)));
        let is_fine = logarithmic.is_some_and(|coding| coding.step < 0.2 * linear.width);
        others.extend(is_fine.then(|| Marginal::gamma(attribute, &all[0])).flatten().map(|law| (law, 1.5)));
    }
    let weigh = |(law, price): (Marginal, f64)| {
        let (log_likelihood, occam) = (law.total(attribute, &all[0]), price * (all[0].len() as f64).ln_1p());
        (Term { log_likelihood, occam, ..Term::NOTHING }, law)
    };
    let laws = best.into_iter().chain(others.into_iter().map(weigh)).filter(|(term, _)| term.evidence().is_finite());
    laws.max_by(|a, b| a.0.evidence().total_cmp(&b.0.evidence())).unwrap_or((Term::NOTHING, Marginal::Levels))
}

fn real(coding: Coding, groups: &[Vec<f64>]) -> (f64, f64) {
    let summarise = |group: &Vec<f64>| {
        let coded: Vec<f64> = group.iter().map(|&value| coding.code(value)).collect();
        moments(coded.iter().map(|&value| (value, 1.0)))
    };
    let groups: Vec<(f64, f64, f64)> = groups.iter().filter(|group| !group.is_empty()).map(summarise).collect();
    let (centre, between, rows) = moments(groups.iter().map(|&(mean, _, rows)| (mean, rows)));
    let pooled = groups.iter().map(|(_, variance, size)| variance * size).sum::<f64>() / rows;
    let jacobian = -rows * (coding.width.ln() + coding.shift.map_or(0.0, |_| coding.centre + centre * coding.width));
    let fit = |own: bool| {
        let (mut log_likelihood, mut occam) = (jacobian, if own { 0.0 } else { 0.5 * rows.ln_1p() });
        for &(mean, spread, size) in &groups {
            let variance = if own { (size * spread + 2.0 * pooled) / (size + 2.0) } else { pooled };
            let variance = variance.max(0.25 * coding.step_at(mean).powi(2)).max(1e-20);
            log_likelihood -= 0.5 * size * ((2.0 * PI * variance).ln() + spread / variance);
            occam += 0.5
                * (size.ln_1p() * if own { 2.0 } else { 1.0 } + 1.0 + ((pooled + between) / variance).ln().max(0.0));
        }
        (log_likelihood, occam)
    };
    let (own, shared) = (fit(true), fit(false));
    if own.0 - own.1 > shared.0 - shared.1 { own } else { shared }
}

fn category(attribute: &Attribute, groups: &[Vec<f64>]) -> (f64, f64) {
    let (mut log_likelihood, mut occam) = (0.0, 0.0);
    for group in groups {
        let tally = |level: &f64| group.iter().filter(|value| *value == level).count() as f64;
        let (tallies, mut logs): (Vec<f64>, _) = (attribute.levels.iter().map(tally).collect(), Vec::new());
        occam += category_term(&tallies, &attribute.shares, &mut logs);
        log_likelihood +=
            tallies.iter().zip(logs).map(|(tally, log)| tally * (log + attribute.per_unit())).sum::<f64>();
    }
    (log_likelihood, occam)
}

fn count(attribute: &Attribute, family: Family, groups: &[Vec<f64>]) -> (f64, f64) {
    let law = CountLaw::new(attribute, family).tabulated();
    let total = |group: &Vec<f64>| group.iter().filter_map(|&value| law.count(value)).sum::<f64>();
    let (totals, rows): (Vec<f64>, f64) =
        (groups.iter().map(total).collect(), groups.iter().map(Vec::len).sum::<usize>() as f64);
    let bases: f64 = groups.iter().flatten().filter_map(|&value| law.count(value)).map(|count| law.base(count)).sum();
    let mut log_likelihood = bases + rows * attribute.per_unit();
    let mut occam =
        if matches!(family, Family::Count { dispersion } if dispersion > 0.0) { 0.5 * rows.ln_1p() } else { 0.0 };
    let overall = totals.iter().sum::<f64>() / rows.max(1.0);
    for (group, total) in groups.iter().zip(&totals) {
        let (slope, intercept, cost) = law.fit(*total, group.len() as f64, overall);
        log_likelihood += slope * total + intercept * group.len() as f64;
        occam += cost;
    }
    (log_likelihood, occam)
}

/// The dispersion at which Pearson's statistic has its expected value (Breslow 1984), if counts vary more than Poisson's.
fn overdispersion(groups: &[Vec<f64>]) -> Option<f64> {
    let groups: Vec<_> = groups.iter().map(|group| moments(group.iter().map(|&value| (value, 1.0)))).collect();
    let excess = |dispersion: f64| -> f64 {
        let used = groups.iter().filter(|(mean, ..)| *mean > 0.0);
        used.map(|(mean, variance, rows)| rows * variance / (mean + dispersion * mean * mean) - (rows - 1.0)).sum()
    };
    // Dispersions 10% apart fit all but equally well.
    (excess(0.0) > 0.0)
        .then(|| (-100..50).map(|power| 1.1_f64.powi(power)).find(|&dispersion| excess(dispersion) <= 0.0))?
}
