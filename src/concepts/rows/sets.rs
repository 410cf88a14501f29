//! What every row of a set has: a label, or a limit on a measurement.
//!
//! A claim about an intersection is weighed within each of the two sets, so that neither alone can earn it.

use super::domain::{Domain, Set};
use super::{Claim, Held};
use crate::concepts::criteria::{inclusion_bits, is_subsumed};
use crate::laws::fit::quantiles;
use crate::text::{significant, with_unit};

/// A limit is worth stating if it shuts out this share of the other rows.
const LEAST_SHUT_OUT: f64 = 0.9;

/// Some rows, which can be gone through more than once.
pub trait Rows: Iterator<Item = usize> + Clone {}
impl<T: Iterator<Item = usize> + Clone> Rows for T {}

fn sample<'a>(domain: &Domain<'a>) -> impl Rows + use<'a> {
    domain.sample.iter().copied()
}

/// How many of the set's rows pass a test, and how many it applies to.
fn tally(domain: &Domain<'_>, set: &Set, rows: impl Rows, test: impl Fn(usize) -> Option<bool>) -> (usize, usize) {
    set.members(domain, rows).filter_map(test).fold((0, 0), |(passed, all), own| (passed + usize::from(own), all + 1))
}

fn lies_in(domain: &Domain<'_>, inner: &Set, outer: &Set) -> bool {
    inner.members(domain, sample(domain)).all(|row| outer.has(domain, row) != Some(false))
}

/// A set's intersections with the labels of later columns that have `least` sampled rows, and are new sets.
pub fn intersections(domain: &Domain<'_>, set: &Set, least: usize) -> Vec<Set> {
    let is_new = |other: &Set| !lies_in(domain, set, other) && !lies_in(domain, other, set);
    let others = domain.sets().filter(|other| set.0.len() == 1 && other.0[0].0 > set.0[0].0).filter(is_new);
    let both = others.map(|other| Set([&set.0[..], &other.0].concat()));
    both.filter(|own| own.members(domain, sample(domain)).count() >= least).collect()
}

/// The claim that `inner` lies in `outer`, which is one label's, if none of these rows breaks it.
pub fn inclusion(domain: &Domain<'_>, inner: &Set, outer: &Set, rows: impl Rows) -> Option<Held> {
    let is_in = |row: usize| outer.has(domain, row);
    let (passed, members) = tally(domain, inner, rows.clone(), is_in);
    (passed == members && members > 0).then_some(())?;
    let shares = inner.surroundings().map(|own| tally(domain, &own, rows.clone(), is_in));
    let share = shares.map(|(passed, all)| passed as f64 / all as f64).fold(0.0, f64::max);
    let ((name, labels), code) = (domain.labelled[outer.0[0].0], outer.0[0].1 as usize);
    let label = &labels.names[code];
    let end = name.map_or_else(|| format!("is of class {label}"), |name| format!("has {name} {label}"));
    Some(Held {
        statement: format!("every row {} {end}", inner.text(domain)),
        claim: Claim::Inclusion(inner.clone(), outer.clone()),
        rows: members,
        bits: inclusion_bits(members, share),
    })
}

/// The labels that every row of a set has, unless another label lies between.
pub fn inclusions(domain: &Domain<'_>, inner: &Set) -> Vec<Held> {
    let (all, precedes) = (domain.sets().collect::<Vec<Set>>(), |a: &Set, b: &Set| lies_in(domain, a, b));
    let are_twins = |a: &Set, b: &Set| precedes(a, b) && precedes(b, a);
    // Of sets with the same rows, the first speaks for the rest. A label says more than the class that repeats it.
    let has_elder =
        |set: &Set| all.iter().take_while(|own| *own != set).any(|own| !own.is_classed(domain) && are_twins(own, set));
    let restates = |class: &Set, label: &Set| class.is_classed(domain) && label.defines_classes(domain);
    let is_news = |outer: &&Set| {
        let rivals =
            all.iter().filter(|own| !own.is_classed(domain) && !are_twins(own, inner) && !are_twins(own, outer));
        let is_given =
            || inner.0.iter().any(|own| own.0 == outer.0[0].0) || restates(inner, outer) || restates(outer, inner);
        let is_repeated =
            || has_elder(inner) || if precedes(outer, inner) { outer.is_classed(domain) } else { has_elder(outer) };
        precedes(inner, outer) && !is_given() && !is_repeated() && !is_subsumed([inner, *outer], rivals, precedes)
    };
    all.iter().filter(is_news).filter_map(|outer| inclusion(domain, inner, outer, sample(domain))).collect()
}

/// The limit that a set keeps on these rows, from above or with a sign of -1 from below, if most others pass it.
pub fn limit(domain: &Domain<'_>, set: &Set, (column, sign): (usize, f64), rows: impl Rows) -> Option<Held> {
    let value = |row: usize| Some(sign * domain.values(column)[row]).filter(|own| !own.is_nan());
    let known = set.members(domain, rows.clone()).filter_map(|row| Some((row, value(row)?)));
    let (last, most) = known.max_by(|a, b| a.1.total_cmp(&b.1))?;
    let keeps = |row: usize| Some(value(row)? <= most);
    let (members, mut share) = (tally(domain, set, rows.clone(), keeps).1, 0.0);
    for (kept, all) in set.surroundings().map(|own| tally(domain, &own, rows.clone(), keeps)) {
        (all > members && (all - kept) as f64 >= LEAST_SHUT_OUT * (all - members) as f64).then_some(())?;
        share = f64::max(share, kept as f64 / all as f64);
    }
    let (own, relation) = (&domain.table.columns[column], if sign > 0.0 { "≤" } else { "≥" });
    let written = if own.is_dates { own.cell(last) } else { rounded_outwards(domain, column, sign * most, sign) };
    let limit = with_unit(written, own.unit.as_ref().map(ToString::to_string).as_deref());
    Some(Held {
        statement: format!("every row {} has {} {relation} {limit}", set.text(domain), own.name),
        claim: Claim::Limit { set: set.clone(), column, sign },
        rows: members,
        bits: inclusion_bits(members, share),
    })
}

/// The most telling limit of a set, unless a label with the same rows speaks for it.
pub fn limits(domain: &Domain<'_>, set: &Set) -> Vec<Held> {
    let is_twin = |own: &Set| !own.is_classed(domain) && lies_in(domain, own, set) && lies_in(domain, set, own);
    if domain.sets().find(is_twin).is_some_and(|first| first != *set) {
        return Vec::new();
    }
    let is_defining = |column: &usize| set.is_classed(domain) && domain.defining.contains(column);
    let columns = domain.numeric.iter().filter(|column| !is_defining(column));
    let all = columns.flat_map(|&column| [(column, 1.0), (column, -1.0)]);
    Vec::from_iter(
        all.filter_map(|own| limit(domain, set, own, sample(domain))).max_by(|a, b| a.bits.total_cmp(&b.bits)),
    )
}

/// A limit, moved in the direction of `sign` until it has no more digits than a hundredth of the column's spread needs.
fn rounded_outwards(domain: &Domain<'_>, column: usize, limit: f64, sign: f64) -> String {
    let [low, high] = quantiles(sample(domain).map(|row| domain.values(column)[row]), [0.25, 0.75]);
    let step = 10_f64.powf((0.01 * (high - low).min(limit.abs())).log10().floor());
    if step > 1.5 * domain.table.columns[column].numbers().map_or(0.0, |own| own.step) {
        significant(sign * (sign * limit / step).ceil() * step, 12)
    } else {
        limit.to_string()
    }
}
