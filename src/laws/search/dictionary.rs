//! The building blocks that are screened for a place in a formula, with their values ready.
//!
//! The blocks are the search's grammar: products of powers, times at most one small function or bracket. They are
//! listed cheapest first, as far as the reach allows.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, OnceLock};

use rustc_hash::FxHashSet;

use super::bank::Bank;
use crate::laws::Grammar;
use crate::laws::fit::{Rows, Tape, combine, quantiles};
use crate::laws::formula::{Base, Factor, Function, Number, Sum, Term};
use crate::simd::ln;

/// Exponents, each with the effort that it adds to a product.
const POWERS: [(f64, f64); 5] = [(1.0, 1.0), (2.0, 1.6), (0.5, 2.4), (3.0, 2.5), (4.0, 3.1)];
/// Tried on a lone column only.
const RARE_POWERS: [f64; 5] = [1.5, 5.0, 6.0, 8.0, 12.0];
/// What a unit of effort is taken to cost when blocks are ranked.
const BITS_PER_EFFORT: f64 = 3.0;
/// The shelf keeps what fits in this, and the latest few dictionaries however large they are.
const MOST_KEPT_BYTES: usize = 20 << 20;
const LEAST_KEPT: usize = 4;

/// Writes the logarithms of the sizes of `values`.
pub fn log_sizes(values: &[f64], out: &mut [f64]) {
    combine(
        out,
        values,
        #[inline(always)]
        |_, value| ln(value.abs().max(1e-300)),
    );
}

/// Which dictionary is wanted.
#[derive(Clone, PartialEq)]
pub struct Request {
    /// The columns that may be combined.
    pub columns: Vec<usize>,
    /// Columns that are only offered alone.
    pub others: Vec<usize>,
    /// Terms that earlier tasks or the user have singled out. They combine as a column does.
    pub clues: Vec<Term>,
    /// About how many products to list.
    pub reach: usize,
    pub count: usize,
}

/// Blocks for one set of columns.
pub struct Dictionary {
    pieces: Vec<Term>,
    /// Each block of `terms` is the product of two pieces.
    recipes: Vec<(usize, usize)>,
    /// Blocks that might be added to a sum.
    pub terms: Bank,
    /// The logarithms of the `factors`, which might multiply a term, to some power.
    pub logs: Bank,
    pub factors: Vec<Base>,
    /// The products of powers, with their efforts, least first.
    pub monomials: Vec<(Term, f64)>,
}

impl Dictionary {
    pub fn term(&self, at: usize) -> Term {
        let (a, b) = self.recipes[at];
        self.pieces[a].clone().times(&self.pieces[b])
    }

    fn new(rows: &Rows, grammar: &Grammar, request: &Request) -> Self {
        let Request { columns, others, clues, reach, count } = request;
        let values = |term: &Term| Tape::evaluate(&term.clone().into(), rows, *count);
        let mut monomials = monomials(rows, columns, *reach);
        let lone =
            |&column: &usize| [1.0, -1.0, 2.0].map(|exponent| (Term::product([power(rows, column, exponent)]), 2.5));
        monomials.extend(others.iter().flat_map(lone));
        monomials
            .extend(clues.iter().flat_map(|clue| [1.0, -1.0, 2.0].map(|exponent| (clue.clone().pow(exponent), 1.0))));
        // Peaks and troughs lie where they like, so a column is offered as its squared distance from some points of its range.
        let centred = |&column: &usize| {
            quantiles(rows.series[column].values[..*count.min(&128)].iter().copied(), [0.25, 0.5, 0.75]).map(|centre| {
                let distance =
                    Sum::of([Term::product([power(rows, column, 1.0)]), Term::constant(Number::fitted(-centre))]);
                (Term::product([Factor { negative: true, ..Factor::new(Base::Bracket(distance), 2.0) }]), 3.4)
            })
        };
        monomials.extend(columns.iter().flat_map(centred));
        monomials.sort_by(|a, b| a.1.total_cmp(&b.1));
        let mut atoms = atoms(rows, columns, *count);
        atoms.extend(
            clues.iter().flat_map(|clue| [1.0, 2.0].map(|exponent| (clue.clone().pow(exponent), exponent * 0.5))),
        );
        atoms.retain(|(atom, _)| grammar.allows_functions(&atom.clone().into()));

        let pieces: Vec<&(Term, f64)> = monomials.iter().chain(&atoms).collect();
        let mut mixed: Vec<(usize, usize)> = (monomials.len()..pieces.len())
            .flat_map(|atom| (0..monomials.len()).take_while(|&at| pieces[at].1 <= 3.3).map(move |at| (at, atom)))
            .collect();
        let effort = |&(a, b): &(usize, usize)| pieces[a].1 + pieces[b].1;
        mixed.sort_by(|a, b| (effort(a) + pieces[a.0].1).total_cmp(&(effort(b) + pieces[b.0].1)));
        mixed.truncate((2 * reach).min(3 * monomials.len() + 200).max(atoms.len()));
        // Only the pieces are stored. Their products cost less to form on the way than to fetch.
        let (mut terms, mut recipes) = (Bank::new(*count), Vec::new());
        let (mut stored, mut ranges) = (Vec::new(), Vec::new());
        for (at, (term, _)) in pieces.iter().enumerate() {
            let values = &values(term);
            ranges.push(quantiles(values.iter().take(64).map(|value| value.abs()), [0.0, 0.5, 1.0]));
            let is_usable = terms.push(BITS_PER_EFFORT * pieces[at].1, |out| out.copy_from_slice(values));
            stored.push(is_usable.then_some(recipes.len()));
            recipes.extend(is_usable.then_some((at, 0)));
        }
        for recipe in mixed.iter().filter(|recipe| recipe.0 > 0) {
            if let (Some(a), Some(b)) = (stored[recipe.0], stored[recipe.1]) {
                terms.push_product(BITS_PER_EFFORT * effort(recipe), a, b);
                recipes.push(*recipe);
            }
        }

        let (mut logs, mut factors, mut shapes) = (Bank::new(*count), Vec::new(), FxHashSet::default());
        let mut offer = |base: Base, effort: f64| {
            let factor = Term::of(base.clone());
            let is_new = (base.inner().is_none() || shapes.insert(base.shape()))
                && grammar.allows_functions(&factor.clone().into());
            if is_new && logs.push(BITS_PER_EFFORT * effort, |out| log_sizes(&values(&factor), out)) {
                factors.push(base);
            }
        };
        columns.iter().chain(others).for_each(|&column| offer(Base::Column(column), 1.0));
        for (atom, effort) in atoms.iter().filter(|(atom, _)| atom.factors.len() == 1) {
            offer(atom.factors[0].base.clone(), *effort);
        }
        // 1 + c·u and 1 + c/u differ by a power of u, so half of the products will do.
        let upright = |at: &usize| pieces[*at].0.factors.first().is_some_and(|factor| factor.exponent.value > 0.0);
        let is_combined = |at: &usize| {
            pieces[*at]
                .0
                .factors
                .iter()
                .all(|own| !matches!(own.base, Base::Column(column) if others.contains(&column)))
        };
        for at in (0..monomials.len()).filter(upright).filter(is_combined) {
            let ((core, effort), [least, middle, most]) = (pieces[at], ranges[at]);
            offer(one_plus(core.clone().with(Number::fitted(1.0 / middle))), effort + 3.0);
            if *effort <= 3.3 && least < 20.0 && most > 0.05 {
                offer(one_plus(core.clone().with(Number::exact(-1.0))), effort + 1.5);
                offer(one_plus(core.clone()), effort + 1.5);
            }
        }
        let pieces = pieces.into_iter().map(|(term, _)| term.clone()).collect();
        Self { pieces, recipes, terms, logs, factors, monomials }
    }
}

pub fn power(rows: &Rows, column: usize, exponent: f64) -> Factor {
    Factor { negative: rows.series[column].negative, ..Factor::column(column, exponent) }
}

pub fn one_plus(term: Term) -> Base {
    Base::Bracket(Sum::of([term, Term::constant(Number::ONE)]))
}

/// The `most` cheapest products of powers, starting with the empty one.
pub fn monomials(rows: &Rows, columns: &[usize], most: usize) -> Vec<(Term, f64)> {
    let allowed = |column: usize, exponent: f64| {
        let series = &rows.series[column];
        !(series.negative && exponent.fract() != 0.0 || series.has_zero && exponent < 0.0)
    };
    let most_effort = 2.0 + (most as f64).ln() * 0.65;
    let mut products: Vec<(Vec<(usize, f64)>, f64)> = vec![(Vec::new(), 0.0)];
    for &column in columns {
        let mut grown = Vec::new();
        for (powers, so_far) in &products {
            let signed = POWERS.iter().flat_map(|&(size, effort)| [(size, effort), (-size, effort + 0.01)]);
            for (exponent, effort) in
                signed.filter(|&(exponent, effort)| so_far + effort <= most_effort && allowed(column, exponent))
            {
                grown.push(([&powers[..], &[(column, exponent)]].concat(), so_far + effort));
            }
        }
        products.extend(grown);
        products.sort_by(|a, b| a.1.total_cmp(&b.1));
        // Whole classes go together, so that the order of the columns makes no difference.
        if let Some(&(_, beyond)) = products.get(most * 3 / 2) {
            products.retain(|product| product.1 < beyond - 0.05);
        }
    }
    for (&column, size) in columns.iter().flat_map(|column| RARE_POWERS.map(|size| (column, size))) {
        products.extend(
            [size, -size]
                .into_iter()
                .filter(|&exponent| allowed(column, exponent))
                .map(|exponent| (vec![(column, exponent)], 3.6)),
        );
    }
    let term = |powers: Vec<(usize, f64)>| {
        Term::product(powers.into_iter().map(|(column, exponent)| power(rows, column, exponent)))
    };
    products.into_iter().map(|(powers, effort)| (term(powers), effort)).collect()
}

/// Small brackets and functions with plain numbers in them, wherever the columns' ranges make sense of those numbers.
fn atoms(rows: &Rows, columns: &[usize], count: usize) -> Vec<(Term, f64)> {
    use Function::{Cos, Exp, Log, Sin, Tan};
    let x = |column: usize| Term::product([power(rows, column, 1.0)]);
    let times = |term: &Term, by: f64| term.clone().with(Number::exact(by));
    let call = |function: Function, argument: &Sum| Term::of(Base::Call(function, argument.clone()));
    let range = |column: usize| quantiles(rows.series[column].values[..count.min(128)].iter().copied(), [0.0, 1.0]);
    let size = |column: usize| range(column).into_iter().fold(0.0, |most: f64, value| most.max(value.abs()));
    let radians = |column: usize| rows.series[column].radians;
    let angle = |column: usize, by: f64| times(&x(column), by * radians(column));
    let is_angle = |column: usize| {
        size(column) * radians(column) < 100.0 && (range(column)[1] - range(column)[0]) * radians(column) > 0.2
    };

    let mut atoms: Vec<(Term, f64)> = Vec::new();
    for (place, &a) in columns.iter().enumerate() {
        let (own, [least, most]) = (Sum::from(x(a)), range(a));
        if least > 0.0 {
            atoms.push((call(Log, &own), 2.2));
        }
        if is_angle(a) {
            let [half, own, double] = [0.5, 1.0, 2.0].map(|by| Sum::from(angle(a, by)));
            for function in [Sin, Cos] {
                atoms.extend([
                    (call(function, &own), 2.0),
                    (call(function, &half), 3.2),
                    (call(function, &double), 3.2),
                ]);
            }
            atoms.extend([(call(Sin, &own).pow(2.0), 2.8), (call(Tan, &own), 3.2), (call(Tan, &own).pow(-1.0), 3.6)]);
            atoms.push((call(Exp, &times(&x(a), -1.0).into()), 3.0));
            atoms.push((Term::of(one_plus(x(a))).pow(-1.0), 3.0));
            atoms.push((Term::of(one_plus(x(a).pow(2.0))).pow(-1.0), 3.6));
        }
        if most < 1.0 && most > 0.2 {
            atoms.push((call(Log, &Sum::of([times(&x(a), -1.0), Term::constant(Number::ONE)])), 3.2));
        }
        for &b in &columns[..place] {
            let [difference, total] = [-1.0, 1.0].map(|sign| Sum::of([x(b), times(&x(a), sign)]));
            if (size(a) / size(b)).ln().abs() < 4.0 {
                let [difference, total] = [&difference, &total].map(|sum| Term::of(Base::Bracket(sum.clone())));
                atoms.extend([
                    (difference.clone(), 2.4),
                    (difference.pow(2.0), 2.6),
                    (total.clone().pow(-1.0), 3.2),
                    (total.pow(2.0), 3.6),
                ]);
                let ratio = Sum::from(x(b).times(&x(a).pow(-1.0)));
                atoms.extend((least > 0.0 && range(b)[0] > 0.0).then(|| (call(Log, &ratio), 3.4)));
            }
            if is_angle(a) && is_angle(b) {
                let product = Sum::from(x(a).times(&x(b)));
                let [difference, total] = [-1.0, 1.0].map(|sign| Sum::of([angle(b, 1.0), angle(a, sign)]));
                for (argument, effort) in [(&difference, 3.0), (&total, 3.8), (&product, 3.4)] {
                    atoms.extend([Sin, Cos].map(|function| (call(function, argument), effort)));
                }
                atoms.push((call(Sin, &times(&product.terms[0], 0.5).into()), 4.2));
            }
        }
    }
    atoms
}

/// The dictionaries made so far. One is the same whichever task asks for it first.
#[derive(Default)]
pub struct Shelf(Mutex<VecDeque<(Request, Slot)>>);

/// Filled by the first task that needs it, while the shelf stays open to others.
type Slot = Arc<OnceLock<Arc<Dictionary>>>;

impl Shelf {
    pub fn get(&self, rows: &Rows, grammar: &Grammar, request: Request) -> Arc<Dictionary> {
        let slot = {
            let mut shelf = self.0.lock().unwrap_or_else(std::sync::PoisonError::into_inner);
            let known = shelf.iter().position(|(known, _)| *known == request).and_then(|at| shelf.remove(at));
            let entry = known.unwrap_or_else(|| (request.clone(), Arc::default()));
            let (mut bytes, mut kept) = (0, 0);
            shelf.retain(|(_, slot)| {
                bytes += slot.get().map_or(0, |own| own.terms.bytes() + own.logs.bytes() + (1 << 20));
                kept += 1;
                bytes < MOST_KEPT_BYTES || kept < LEAST_KEPT
            });
            shelf.push_front(entry.clone());
            entry.1
        };
        slot.get_or_init(|| Arc::new(Dictionary::new(rows, grammar, &request))).clone()
    }
}
