//! The evidence for each family of one attribute, taken apart from the others, when each row's component is known.

use std::f64::consts::PI;

use super::{Attribute, Coding, moments};
use crate::classes::model::{CountLaw, Family, category_term};
use crate::simd::ln;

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

/// The best single law for `values`. A flat one, a heavy-tailed one and a gamma may stand too: an irrelevant column needs no
/// classes to patch its shape.
pub(super) fn alone(attribute: &Attribute, values: &[f64]) -> Term {
    let all = [values.iter().copied().filter(|value| !value.is_nan()).collect::<Vec<f64>>()];
    let mut terms = terms(attribute, &all);
    if let Some(measure) = &attribute.measure {
        let (rows, coding) = (all[0].len() as f64, measure.linear);
        let flat = -rows * (coding.range * coding.width).ln();
        terms.push(Term { family: Family::Irrelevant, log_likelihood: flat, occam: 2.0 * rows.ln_1p() });
        // Student's t with 3 degrees of freedom, whose first and last deciles are those of the coding.
        let scale = 2.56 / 3.275;
        let growth: f64 = all[0].iter().map(|&value| ln(1.0 + (coding.code(value) / scale).powi(2) / 3.0)).sum();
        let heavy = rows * (2.0 / (PI * 3_f64.sqrt() * scale * coding.width)).ln() - 2.0 * growth;
        if coding.step < coding.width {
            terms.push(Term { family: Family::Irrelevant, log_likelihood: heavy, occam: 1.5 * rows.ln_1p() });
        }
        if let Some(coding) = measure.logarithmic.filter(|coding| coding.step < 0.2 * measure.linear.width) {
            let log_likelihood = gamma(&all[0], coding.shift.unwrap_or(0.0));
            terms.push(Term { family: Family::Irrelevant, log_likelihood, occam: 1.5 * rows.ln_1p() });
        }
    }
    best_term(terms).unwrap_or(Term { family: Family::Irrelevant, log_likelihood: 0.0, occam: 0.0 })
}

/// The log likelihood of the best gamma law, by Minka's (2002) approximation of its shape. NaN if it is all but normal.
fn gamma(values: &[f64], shift: f64) -> f64 {
    let rows = values.len() as f64;
    let mean = values.iter().sum::<f64>() / rows + shift;
    let spread = -values.iter().map(|value| ln((value + shift) / mean)).sum::<f64>() / rows;
    let shape = (3.0 - spread + ((spread - 3.0).powi(2) + 24.0 * spread).sqrt()) / (12.0 * spread);
    let each = shape * (shape.ln() - 1.0) - (shape - 1.0) * spread - mean.ln() - libm::lgamma(shape);
    if shape < 1e4 { rows * each } else { f64::NAN }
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
