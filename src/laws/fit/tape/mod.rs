//! A formula laid out for evaluation over a block of rows, and its fitted numbers.

mod backward;
mod forward;

use std::collections::BTreeMap;
use std::mem::take;

use super::rows::{Rows, TINY};
use crate::laws::formula::{Base, Constant, Function, Sum};

/// What a fitted number is. Sums are numbered as in [`Sum::sums`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Coefficient,
    /// The exponent of this factor of the term.
    Exponent(usize),
    /// In this factor, the value for this group.
    Value(usize, usize),
}

/// A fitted number.
#[derive(Clone, Copy, Debug)]
pub struct Parameter {
    pub sum: usize,
    pub term: usize,
    pub role: Role,
    /// Its place in [`Tape::numbers`].
    pub number: usize,
    /// For an exponent: the logarithm at which a step in it leaves the term unchanged, because the coefficient moves
    /// too. Without that the two would be nearly the same direction.
    centre: f64,
}

impl Parameter {
    /// Makes this coefficient or exponent of `formula` fitted, or exact.
    pub fn set_free(&self, formula: &mut Sum, free: bool) {
        formula.edit(self.sum, |sum| match self.role {
            Role::Exponent(factor) => sum.terms[self.term].factors[factor].exponent.free = free,
            _ => sum.terms[self.term].coefficient.free = free,
        });
    }
}

#[derive(Clone, Copy)]
enum Source {
    Column(usize),
    Sum(usize),
    Constant { by: Option<usize>, first: usize, count: usize },
}

struct Power {
    source: Source,
    exponent: usize,
    odd: bool,
    /// The exponent, if it is small and whole, so that multiplying will do.
    whole: Option<i32>,
}

struct Product {
    coefficient: usize,
    powers: Vec<Power>,
    /// The values, less the coefficient.
    unit: Vec<f64>,
}

#[derive(Default)]
struct Node {
    products: Vec<Product>,
    function: Option<Function>,
    /// The sum itself, kept only where a function then acts on it.
    arguments: Vec<f64>,
    values: Vec<f64>,
    /// Of the values' sizes. Empty unless a power needs them.
    logs: Vec<f64>,
    /// How each residual changes with the sum.
    adjoints: Vec<f64>,
}

/// A formula on the first `count` of some rows.
pub struct Tape<'a> {
    rows: &'a Rows,
    count: usize,
    nodes: Vec<Node>,
    /// Every number of the formula, fitted or not.
    pub numbers: Vec<f64>,
    pub parameters: Vec<Parameter>,
    /// For each number, its place among the parameters.
    fitted: Vec<Option<usize>>,
    named: Vec<(String, usize)>,
    /// While they are wanted: each column's slopes against its own logarithm.
    elasticities: Option<BTreeMap<usize, Vec<f64>>>,
    /// About how many nanoseconds one row takes to evaluate.
    pub cost: f64,
}

impl<'a> Tape<'a> {
    pub fn new(formula: &Sum, rows: &'a Rows, count: usize) -> Self {
        let (nodes, numbers, parameters, fitted, named) = Default::default();
        let mut tape = Self { rows, count, nodes, numbers, parameters, fitted, named, elasticities: None, cost: 0.0 };
        tape.lay_out(formula, None, false);
        tape
    }

    /// The formula's values on the first `count` rows.
    pub fn evaluate(formula: &Sum, rows: &Rows, count: usize) -> Vec<f64> {
        let mut tape = Tape::new(formula, rows, count);
        tape.forward();
        take(&mut tape.nodes[0].values)
    }

    fn number(&mut self, value: f64, fitted_as: Option<(usize, usize, Role)>) -> usize {
        let number = self.numbers.len();
        self.numbers.push(value);
        self.fitted.push(fitted_as.map(|_| self.parameters.len()));
        self.parameters.extend(fitted_as.map(|(sum, term, role)| Parameter { sum, term, role, number, centre: 0.0 }));
        number
    }

    fn lay_out(&mut self, formula: &Sum, function: Option<Function>, needs_logs: bool) -> usize {
        let sum = self.nodes.len();
        let buffer = |needed: bool| vec![0.0; if needed { self.count } else { 0 }];
        let (arguments, values, logs) = (buffer(function.is_some()), buffer(true), buffer(needs_logs));
        self.nodes.push(Node { function, arguments, values, logs, ..Node::default() });
        self.cost += 0.1 + if function.is_some() { 0.8 } else { 0.0 } + if needs_logs { 0.6 } else { 0.0 };
        for (at, term) in formula.terms.iter().enumerate() {
            let coefficient =
                self.number(term.coefficient.value, term.coefficient.free.then_some((sum, at, Role::Coefficient)));
            let mut powers = Vec::with_capacity(term.factors.len());
            for (place, factor) in term.factors.iter().enumerate() {
                let exponent = self
                    .number(factor.exponent.value, factor.exponent.free.then_some((sum, at, Role::Exponent(place))));
                let whole = factor.exponent.whole().filter(|whole| whole.abs() <= 4 && (whole % 2 != 0) == factor.odd);
                let source = match &factor.base {
                    Base::Column(column) => Source::Column(*column),
                    Base::Bracket(inner) => Source::Sum(self.lay_out(inner, None, whole.is_none())),
                    Base::Call(function, inner) => Source::Sum(self.lay_out(inner, Some(*function), whole.is_none())),
                    Base::Constant(constant) => self.constant(constant, (sum, at, place)),
                };
                powers.push(Power { source, exponent, odd: factor.odd, whole });
            }
            self.cost += 0.2
                + 0.12 * powers.len() as f64
                + if powers.iter().any(|power| power.whole.is_none()) { 0.5 } else { 0.0 };
            self.nodes[sum].products.push(Product { coefficient, powers, unit: vec![0.0; self.count] });
        }
        sum
    }

    fn constant(
        &mut self,
        Constant { name, by, values }: &Constant,
        (sum, term, factor): (usize, usize, usize),
    ) -> Source {
        let known = self.named.iter().find(|(known, _)| Some(known) == name.as_ref()).map(|&(_, first)| first);
        let first = known.unwrap_or(self.numbers.len());
        if known.is_none() {
            self.named.extend(name.clone().map(|name| (name, first)));
            for (group, &value) in values.iter().enumerate() {
                self.number(value, (group > 0 || name.is_some()).then_some((sum, term, Role::Value(factor, group))));
            }
        }
        self.cost += 1.0;
        Source::Constant { by: *by, first, count: values.len() }
    }

    /// Each row's group, for a constant that goes by the label column `by`.
    fn groups(&self, by: Option<usize>) -> impl Iterator<Item = usize> + use<'a> {
        let codes = by.map(|label| &self.rows.groupings[label].codes);
        (0..self.count).map(move |row| codes.map_or(0, |codes| codes[row]))
    }

    /// The values of a column or a sum, and their logarithms.
    fn read(&self, source: Source) -> (&[f64], &[f64]) {
        match source {
            Source::Column(column) => (&self.rows.series[column].values, &self.rows.series[column].logs),
            Source::Sum(sum) => (&self.nodes[sum].values, &self.nodes[sum].logs),
            Source::Constant { .. } => (&[], &[]),
        }
    }

    /// Sets the numbers to `start`, with each parameter moved by its `step`. With `by_ratio`, the coefficient of a
    /// formula of one term moves in its logarithm, which is exact under relative noise.
    pub fn step(&mut self, start: &[f64], step: &[f64], by_ratio: bool) {
        self.numbers.copy_from_slice(start);
        let is_lone = by_ratio && self.nodes[0].products.len() == 1;
        for (parameter, step) in self.parameters.iter().zip(step) {
            let number = &mut self.numbers[parameter.number];
            if is_lone && parameter.number == 0 && *number != 0.0 {
                *number *= (step / *number).exp();
            } else {
                *number += step;
            }
            if parameter.centre != 0.0 {
                self.numbers[self.nodes[parameter.sum].products[parameter.term].coefficient] *=
                    (-step * parameter.centre).exp();
            }
        }
    }

    /// Writes the numbers into the formula that the tape was made from, and notes which bases are negative somewhere.
    pub fn store(&self, formula: &mut Sum) {
        let mut nodes = self.nodes.iter();
        formula.each_sum_mut(&mut |sum| {
            for (term, product) in sum.terms.iter_mut().zip(nodes.next().map_or(&[][..], |node| &node.products)) {
                term.coefficient.value = self.numbers[product.coefficient];
                for (factor, power) in term.factors.iter_mut().zip(&product.powers) {
                    factor.exponent.value = self.numbers[power.exponent];
                    factor.negative = match (power.source, &mut factor.base) {
                        (Source::Constant { first, count, .. }, Base::Constant(constant)) => {
                            constant.values.copy_from_slice(&self.numbers[first..first + count]);
                            constant.values.iter().any(|&value| value < 0.0)
                        }
                        (Source::Column(column), _) => self.rows.series[column].negative,
                        (source, _) => self.read(source).0.iter().fold(false, |any, &value| any | (value < 0.0)),
                    };
                }
            }
        });
    }

    /// Whether every function is within its domain on each row that has weight.
    pub fn is_proper(&self, weights: &[f64]) -> bool {
        let within = |node: &Node, function: Function| {
            node.arguments.iter().zip(weights).all(|(&argument, &weight)| weight == 0.0 || function.accepts(argument))
        };
        self.nodes.iter().all(|node| node.function.is_none_or(|function| within(node, function)))
    }

    pub fn is_monomial(&self) -> bool {
        self.nodes.len() == 1 && self.nodes[0].products.len() == 1
    }

    /// The formula's values at the last [`Tape::forward`].
    pub fn values(&self) -> &[f64] {
        &self.nodes[0].values
    }

    /// The values of one sum, before any function acts on it.
    pub fn sum_values(&self, sum: usize) -> &[f64] {
        let node = &self.nodes[sum];
        if node.function.is_some() { &node.arguments } else { &node.values }
    }

    /// The values of one term, less its coefficient.
    pub fn term_values(&self, sum: usize, term: usize) -> &[f64] {
        &self.nodes[sum].products[term].unit
    }

    /// How the weighted values change with one sum, at the last [`Tape::backward`].
    pub fn adjoints(&self, sum: usize) -> &[f64] {
        &self.nodes[sum].adjoints
    }
}

#[inline(always)]
fn nonzero(value: f64) -> f64 {
    if value == 0.0 { TINY } else { value }
}
