//! Buckingham's theorem (1914): a law relates products of columns that have no dimension.

use super::bench::{Bench, FEW_ROWS, Trial};
use super::slopes::Clues;
use crate::laws::fit::Scored;
use crate::laws::formula::{Base, Number, Sum, Term};

/// The exponents of the base units.
type Dimension = [f64; 8];

const MOST_GROUPS: usize = 8;
const PRODUCTS: usize = 2500;

impl Bench<'_> {
    /// The simplest products with no dimension, as clues, and those with the target's dimension, as first formulas.
    /// Both only steer the search, so a wrong unit costs time and hides nothing.
    pub fn use_units(&self) -> (Clues, Vec<Scored>) {
        let dimensions = &self.problem.prices.dimensions;
        let dimension = |term: &Term| {
            term.factors.iter().try_fold([0.0; 8], |sum: Dimension, factor| {
                let Base::Column(column) = factor.base else { return None };
                let own = dimensions[column]?;
                Some(std::array::from_fn(|at| sum[at] + factor.exponent.value * own[at]))
            })
        };
        let products = super::dictionary::monomials(self.rows(), &self.columns(&[], true), PRODUCTS);
        self.problem.meter.charge(products.len(), 800.0);
        let having = |wanted: Option<Dimension>| {
            products.iter().map(|(term, _)| term).filter(move |term| wanted.is_some() && dimension(term) == wanted)
        };
        // A group is left out if it only multiplies a smaller one by another.
        let mut groups: Vec<Term> = Vec::new();
        for term in
            having(Some([0.0; 8])).filter(|term| term.factors.first().is_some_and(|factor| factor.exponent.value > 0.0))
        {
            let holds = |smaller: &Term| {
                smaller.factors.iter().all(|own| term.factors.iter().any(|factor| factor.base == own.base))
            };
            if !groups.iter().any(holds) {
                groups.push(term.clone());
            }
        }
        let terms = groups.into_iter().filter(|group| group.factors.len() > 1).take(MOST_GROUPS).collect();

        let scales: Vec<Term> = having(dimensions[self.problem.outcome.column])
            .take(6)
            .map(|term| term.clone().with(Number::fitted(0.0)))
            .collect();
        let ideas = scales
            .iter()
            .cloned()
            .map(Sum::from)
            .chain([Sum::of(scales.clone())])
            .filter(|idea| !idea.terms.is_empty());
        let found = self.try_all(ideas, Trial { noise: 0, aside: &[], count: FEW_ROWS, relaxed: 0, kept: 3 });
        (Clues { relevant: Vec::new(), terms }, found)
    }
}
