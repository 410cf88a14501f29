//! Handing a function's values to the law finder. What comes back is only a lead: the explorer settles the constants
//! itself, and the claim is then filtered and attacked like any other.

use super::law_finder::{Aim, LawFinder, Lead};
use crate::concepts::concept::Concept;
use crate::concepts::conjectures::{Claim, ClosedForm, Order, Rate};
use crate::concepts::lab::{Horizon, Lab};

/// How many values the law finder is shown, at most and at least.
const MOST_POINTS: usize = 30;
const LEAST_POINTS: usize = 10;
/// The least span of arguments, as a factor, over which a growth rate is fitted.
const LEAST_SPAN: u64 = 5;

/// The claim about a function that the law finder leads to.
pub fn consult(finder: &LawFinder, lab: &Lab<'_>, of: &Concept, aim: Aim, effort: f64) -> Option<(Claim, Lead)> {
    let ask = |points: Vec<(u64, u64)>| {
        (points.len() >= LEAST_POINTS).then_some(())?;
        let points = Vec::from_iter(points.into_iter().map(|(n, value)| (n as f64, value as f64)));
        let fit = finder.fit(&points, aim, effort, lab.control);
        lab.count_work(fit.work);
        Some(fit.leads.into_iter())
    };
    if aim == Aim::ClosedForm {
        let table = lab.table(of.id, Horizon::Usual);
        let points = (1..).map(|n| (n, table.get(n))).take_while(|point| point.1 < 1 << f64::MANTISSA_DIGITS);
        let exact = |(lead, orders): (Lead, Vec<Order>)| {
            let form = ClosedForm::through(&orders, &table)?;
            let fits = (2..=table.known().min(2 * MOST_POINTS) as u64).all(|n| form.at(n) == table.get(n));
            fits.then_some((Claim::Closed(of.id, form), lead))
        };
        return ask(points.take(MOST_POINTS).collect())?.find_map(exact);
    }
    // The numbers past the first attack's horizon are left for the second, unless there are too few values without.
    let mut tables = [Horizon::Wide, Horizon::Far].into_iter().map(|horizon| lab.table(of.id, horizon));
    let table = tables.find(|table| table.known() as u64 >= LEAST_SPAN * Rate::FROM)?;
    let top = table.known().min(Horizon::Wide.top()) as u64;
    let spread = (0..MOST_POINTS).map(|at| (top as f64 * libm::pow(0.01, at as f64 / MOST_POINTS as f64)) as u64);
    let near = |(lead, orders): (Lead, Vec<Order>)| {
        let fastest = orders.into_iter().reduce(|a, b| if a < b { b } else { a })?;
        lab.count(10 * top);
        Rate::of(fastest, &table, top).map(|(drift, rate)| (drift, (Claim::Grows(of.id, rate), lead)))
    };
    let rates = ask(spread.rev().map(|n| (n, table.get(n))).filter(|point| point.1 > 0).collect())?.filter_map(near);
    rates.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, found)| found)
}
