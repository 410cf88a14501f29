//! The law finder, as the explorer sees it. No other part of the explorer of numbers knows that engine.
//!
//! A function's values become a table of two columns. Of each formula that comes back, the explorer is told the words,
//! the derivation, and how its terms grow.

use serde::{Deserialize, Serialize};

use crate::Result;
use crate::agenda::Control;
use crate::concepts::conjectures::Order;
use crate::frames::Step;
use crate::heuristics::Heuristics;
use crate::laws::formula::{Base, Factor, Function, Sum, parse};
use crate::laws::{self, Findings, Law};
use crate::table::{Cells, Table};

const CONSTANT: Order = Order { base: 1.0, power: 0.0, logs: 0.0 };
const LINEAR: Order = Order { power: 1.0, ..CONSTANT };
/// The most terms that a formula may have once it is multiplied out.
const MOST_TERMS: usize = 64;

/// What is asked of the law finder.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aim {
    /// A formula that gives every value.
    ClosedForm,
    /// A formula that the values keep near.
    GrowthRate,
}

/// One formula that the law finder offers.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Lead {
    /// The formula in the law finder's words.
    pub formula: String,
    /// The steps by which it came to its best formula.
    pub derivation: Vec<Step>,
}

/// What the law finder gives back.
#[derive(Default)]
pub struct Fit {
    /// Its formulas, the best first, each with the orders of its terms.
    pub leads: Vec<(Lead, Vec<Order>)>,
    /// What it cost, in the agenda's units.
    pub work: u64,
}

/// The law finder, under a run's rules.
pub struct LawFinder(Heuristics);

impl LawFinder {
    /// Fails if one of its rules is wrongly written.
    pub fn new(heuristics: &Heuristics) -> Result<Self> {
        heuristics.rules(&[&laws::VOCABULARY])?;
        Ok(Self(heuristics.clone()))
    }

    fn find(&self, points: &[(f64, f64)], aim: Aim, effort: f64, control: &Control) -> Result<Findings> {
        let (arguments, values) = points.iter().copied().unzip();
        let table =
            Table::from_columns("a function", [("n", Cells::numbers(arguments)), ("f", Cells::numbers(values))])?;
        let operators: &[&str] = if aim == Aim::ClosedForm { &["exp"] } else { &["log", "sqrt"] };
        let settings = laws::Settings {
            target: Some("f".into()),
            operators: Some(operators.iter().map(|&name| name.into()).collect()),
            effort: Some(effort),
            ..<_>::default()
        };
        laws::find_with(&table, &settings, &self.0, &Control { seed: 0, ..control.clone() }, &mut |_, _| {})
    }

    /// Looks for the second number of each point as a formula in the first, for a fixed budget of work.
    pub fn fit(&self, points: &[(f64, f64)], aim: Aim, effort: f64, control: &Control) -> Fit {
        // A table that the law finder refuses has no law.
        let Ok(findings) = self.find(points, aim, effort, control) else { return Fit::default() };
        let leads = findings.laws.iter().chain(&findings.approximations).flat_map(leads);
        Fit { leads: leads.collect(), work: findings.work }
    }
}

/// A law, and the best formulas of other sizes.
fn leads(law: &Law) -> impl Iterator<Item = (Lead, Vec<Order>)> {
    let others = law.by_size.iter().map(|other| (&other.rhs, format!("f = {}", other.text)));
    law.formula.iter().map(|own| (own, law.text.clone())).chain(others).filter_map(|(written, formula)| {
        let orders = orders(&parse(written, &|name| (name == "n").then_some(0)).ok()?)?;
        Some((Lead { formula, derivation: law.derivation.clone() }, orders))
    })
}

/// The orders of a formula's terms once it is multiplied out, the fastest first.
fn orders(formula: &Sum) -> Option<Vec<Order>> {
    let mut all = Vec::new();
    for term in &formula.terms {
        all.extend(term.factors.iter().try_fold(vec![CONSTANT], |so_far, own| product(&so_far, &of_factor(own)?))?);
    }
    sorted(all)
}

fn of_factor(factor: &Factor) -> Option<Vec<Order>> {
    let inner = match &factor.base {
        Base::Column(_) => vec![LINEAR],
        Base::Bracket(inner) => orders(inner)?,
        Base::Call(function, inner) => vec![match (function, orders(inner)?[0]) {
            (_, CONSTANT) => CONSTANT,
            (Function::Exp, LINEAR) => {
                let at = |n: f64| inner.at(&|_| n, &|_| None);
                Order { base: (at(1001.0) - at(1000.0)).exp(), ..CONSTANT }
            }
            (Function::Log, order) if order.base == 1.0 && order.power != 0.0 => Order { logs: 1.0, ..CONSTANT },
            _ => return None,
        }],
        Base::Constant(_) => return None,
    };
    match (factor.exponent.whole(), factor.exponent.value, inner[0]) {
        (Some(times @ 1..=8), ..) => (0..times).try_fold(vec![CONSTANT], |so_far, _| product(&so_far, &inner)),
        // Any other power of a sum grows as that power of its fastest term.
        (_, by, Order { base, power, logs }) => {
            Some(vec![Order { base: base.powf(by), power: power * by, logs: logs * by }])
        }
    }
}

fn product(left: &[Order], right: &[Order]) -> Option<Vec<Order>> {
    let times = |a: &Order, b: &Order| Order { base: a.base * b.base, power: a.power + b.power, logs: a.logs + b.logs };
    sorted(left.iter().flat_map(|a| right.iter().map(move |b| times(a, b))).collect())
}

fn sorted(mut orders: Vec<Order>) -> Option<Vec<Order>> {
    orders.iter().all(|order| (order.base + order.power + order.logs).is_finite()).then_some(())?;
    orders.sort_by(|a, b| b.partial_cmp(a).unwrap_or(std::cmp::Ordering::Equal));
    orders.dedup();
    (1..=MOST_TERMS).contains(&orders.len()).then_some(orders)
}
