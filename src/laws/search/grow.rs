//! Making a formula longer by one term or one factor, at whatever place in it gains most.

use std::f64::consts::PI;

use super::bank::Bank;
use super::bench::{Bench, FEW_ROWS, Trial};
use super::dictionary::{Dictionary, log_sizes, one_plus};
use super::first_of_each;
use super::screen::{Projection, best_of};
use super::shapes::{Shape, shapes};
use crate::laws::fit::{Effort, Fit, Scored, Tape, product, quantiles};
use crate::laws::formula::{Base, Factor, Function, Number, Sum, Term};

/// A lead this strong on a few rows is no accident of noise.
const CONVINCING_BITS: f64 = 22.0;

/// What to add.
#[derive(Clone, Copy, PartialEq)]
pub enum Growth {
    Term,
    Factor,
    /// A term with a sine of unknown frequency in it.
    Wave,
}

/// The size of one attempt.
#[derive(Clone, Copy)]
pub struct Reach {
    /// About how many products of powers the dictionary lists. With 0, only the given cores are tried.
    pub products: usize,
    /// How many leads are fitted.
    pub leads: usize,
    /// How many of those are polished.
    pub kept: usize,
    /// Whether to combine every column, and not only those that seem to matter.
    pub all_columns: bool,
}

/// A place in a formula.
struct Site {
    sum: usize,
    place: Place,
    /// How the residuals change with what goes there.
    slope: Vec<f64>,
}

enum Place {
    /// A new term of the sum: this times the block.
    Beside(Term),
    /// A new factor of this term of the sum.
    Within(usize),
    /// A new factor of the whole sum.
    Around,
}

/// A block that promises a gain at a site.
struct Lead {
    merit: f64,
    site: usize,
    block: Term,
    /// Whether the block itself is the factor. Otherwise a factor must be made of it.
    is_factor: bool,
}

/// A formula, fitted loosely, with everything that it can already do projected out.
struct Ground<'a> {
    bench: &'a Bench<'a>,
    formula: Sum,
    count: usize,
    projection: Projection,
    sites: Vec<Site>,
}

impl Bench<'_> {
    /// `cores` are terms to try as the arguments of curves, beside those that screening suggests.
    pub fn grow(&self, formula: &Sum, trial: Trial, growth: Growth, reach: Reach, cores: &[Term]) -> Vec<Scored> {
        let columns = self.columns(&formula.columns(), reach.all_columns);
        let mut counts = vec![FEW_ROWS, 3 * FEW_ROWS];
        counts.retain(|&count| count >= trial.count && count * 3 < self.problem.count * 2);
        for count in counts.into_iter().chain([self.problem.count]) {
            let trial = Trial { count, relaxed: reach.kept, kept: reach.kept, ..trial };
            let Some(ground) = Ground::new(self, formula, &trial, growth, &columns) else { break };
            let dictionary = (reach.products > 0).then(|| self.dictionary(columns.clone(), reach.products, count));
            let mut leads = match (&dictionary, growth) {
                (Some(dictionary), Growth::Wave) => ground.waves(dictionary, reach.products),
                _ => ground.leads(dictionary.as_deref(), growth, cores, reach.leads),
            };
            leads.sort_by(|a, b| b.merit.total_cmp(&a.merit));
            let best = leads.first().map_or(f64::NEG_INFINITY, |lead| lead.merit);
            if count < self.problem.count && best < CONVINCING_BITS {
                continue;
            }
            // Where the residuals are noise, the best of thousands of blocks still gains a few bits.
            let least = if count > 30 { -2.0 } else { -12.0 };
            let signs = |idea: &Sum| Vec::from_iter(idea.all_factors().map(|factor| factor.exponent.value < 0.0));
            let ideas = leads.iter().filter(|lead| lead.merit > least).flat_map(|lead| ground.realise(lead));
            let ideas = ideas.filter(first_of_each(|idea: &Sum| (idea.shape(), signs(idea))));
            return self.try_all(ideas.take(reach.leads).collect::<Vec<_>>(), trial);
        }
        Vec::new()
    }
}

impl<'a> Ground<'a> {
    fn new(bench: &'a Bench<'a>, formula: &Sum, trial: &Trial, growth: Growth, columns: &[usize]) -> Option<Self> {
        let fitter = bench.fitter(trial);
        // On few rows, loose exponents would soak up what a new part should explain.
        let has_room = |parts: usize| 3 * parts < fitter.count();
        let mut loose =
            if has_room(formula.all_factors().count()) { formula.loosened() } else { formula.with_free_coefficients() };
        if let [only] = &mut loose.terms[..]
            && has_room(only.factors.len() + columns.len())
        {
            only.widen(&bench.powerable(columns));
        }
        let fit = fitter.fit(&mut loose, Effort::NONE)?;
        let projection = Projection::new(fit.residuals.clone(), fit.columns(), fitter.meter);
        let sites = sites(bench, formula, &fit, growth);
        Some(Self { bench, formula: loose, count: fitter.count(), projection, sites })
    }

    fn best(&self, site: usize, bank: &Bank, most: usize) -> Vec<(f64, usize)> {
        let shares = self.projection.shares(&self.sites[site].slope, bank, self.bench.problem.meter);
        best_of(&shares, bank, self.count as f64, most)
    }

    fn leads(&self, dictionary: Option<&Dictionary>, growth: Growth, given: &[Term], most: usize) -> Vec<Lead> {
        let mut leads = Vec::new();
        let per_site = (2 * most / self.sites.len().max(1)).clamp(3, most.max(3));
        for (site, dictionary) in (0..self.sites.len()).flat_map(|site| dictionary.map(|dictionary| (site, dictionary)))
        {
            let terms = self
                .best(site, &dictionary.terms, per_site)
                .into_iter()
                .map(|(merit, at)| (merit, dictionary.term(at), false));
            let factors =
                if growth == Growth::Factor { self.best(site, &dictionary.logs, per_site) } else { Vec::new() };
            let factors =
                factors.into_iter().map(|(merit, at)| (merit, Term::of(dictionary.factors[at].clone()), true));
            leads.extend(terms.chain(factors).map(|(merit, block, is_factor)| Lead { merit, site, block, is_factor }));
        }
        leads.sort_by(|a, b| b.merit.total_cmp(&a.merit));

        let mut cores: Vec<Term> = Vec::new();
        let mut offer = |core: Term, room: usize| {
            let core = core.with(Number::ONE);
            if cores.len() < room && !core.factors.is_empty() && cores.iter().all(|known| known.shape() != core.shape())
            {
                cores.push(core);
            }
        };
        given.iter().for_each(|core| offer(core.clone(), 2 * most));
        let room = given.len().min(2 * most) + if growth == Growth::Factor { most * 2 / 3 } else { most / 4 };
        for lead in &leads {
            let inner = lead.block.factors.first().and_then(|factor| factor.base.inner()).filter(|_| lead.is_factor);
            match inner.map(|sum| &sum.terms[..]) {
                Some([core, one]) if one.factors.is_empty() => {
                    [1.0, -1.0].into_iter().for_each(|exponent| offer(core.clone().pow(exponent), room))
                }
                Some(terms) => offer(Sum::of(terms.to_vec()).into_term(), room),
                None => offer(lead.block.clone(), room),
            }
        }
        leads.extend(self.shaped(&cores, growth, per_site));
        leads
    }

    /// Leads from every shape of every core, and from the cores themselves.
    fn shaped(&self, cores: &[Term], growth: Growth, per_site: usize) -> Vec<Lead> {
        let (mut bank, mut entries) = (Bank::new(self.count), Vec::<(usize, Option<Shape>, f64)>::new());
        let mut scratch = vec![0.0; self.count];
        for (at, core) in cores.iter().enumerate() {
            let (values, bits) =
                (self.bench.term_values(core, self.count), self.bench.problem.prices.term_size(core).min(16.0) - 2.0);
            if bank.push(bits, |out| {
                if growth == Growth::Factor { log_sizes(&values, out) } else { out.copy_from_slice(&values) }
            }) {
                entries.push((at, None, 1.0));
            }
            for shape in shapes(&values, self.bench.grammar) {
                self.bench.problem.meter.charge(self.count + 40, 2.2);
                shape.values(&values, &mut scratch);
                // Added as a term, 1 + c·u brings nothing that u does not, and its reciprocal does.
                let exponent =
                    if growth == Growth::Term && shape.function.is_none() && shape.outside == 0.0 { -1.0 } else { 1.0 };
                let fill = |out: &mut [f64]| match growth {
                    Growth::Factor => log_sizes(&scratch, out),
                    _ if exponent < 0.0 => out.iter_mut().zip(&scratch).for_each(|(slot, value)| *slot = 1.0 / value),
                    _ => out.copy_from_slice(&scratch),
                };
                if bank.push(bits + shape.bits(), fill) {
                    entries.push((at, Some(shape), exponent));
                }
            }
        }
        let mut leads = Vec::new();
        for site in 0..self.sites.len() {
            let family = |&(_, at): &(f64, usize)| (entries[at].0, entries[at].1.map(|shape| shape.family()));
            for (merit, at) in
                self.best(site, &bank, 5 * per_site).into_iter().filter(first_of_each(family)).take(per_site)
            {
                let (core, shape, exponent) = entries[at];
                let block = match shape {
                    Some(shape) => Term::of(shape.of(&cores[core])).pow(exponent),
                    None if growth == Growth::Factor && cores[core].factors.len() > 1 => continue,
                    None => cores[core].clone(),
                };
                leads.push(Lead { merit, site, block, is_factor: true });
            }
        }
        leads
    }

    /// Leads from sines of the simplest products, at every frequency that the rows can resolve.
    fn waves(&self, dictionary: &Dictionary, products: usize) -> Vec<Lead> {
        let mut leads = Vec::new();
        let is_plain = |core: &&(Term, f64)| {
            !core.0.factors.is_empty() && core.0.factors.iter().all(|f| f.exponent.value.abs() == 1.0)
        };
        for (core, effort) in dictionary.monomials.iter().filter(is_plain).take(products / 4) {
            let values = self.bench.term_values(core, self.count);
            let [low, high] = quantiles(values.iter().copied(), [0.1, 0.75]);
            // A lone column may be a time, with any phase. A product is tried as a cosine, whose phase is fixed at zero.
            let is_lone = core.factors.len() == 1 && core.factors[0].exponent.is(1.0);
            let (steps, phases, width) =
                if is_lone { (120, 4, high - low) } else { (30, 1, high.abs().max(low.abs())) };
            let (mut bank, mut entries) = (Bank::new(self.count), Vec::new());
            for (step, phase) in (1..=steps).flat_map(|step| (0..phases).map(move |phase| (step, phase))) {
                let scale = Number::fitted(0.6 * f64::from(step) / width);
                let shape = Shape {
                    function: Some(Function::Cos),
                    inside: f64::from(phase) * PI / 4.0 + if is_lone { 0.1 } else { 0.0 },
                    outside: 0.0,
                    scale,
                };
                self.bench.problem.meter.charge(self.count + 40, 1.2);
                if bank.push(3.0 * effort + shape.bits(), |out| shape.values(&values, out)) {
                    entries.push(shape);
                }
            }
            for site in 0..self.sites.len() {
                let lead = |(merit, at): (f64, usize)| Lead {
                    merit,
                    site,
                    block: Term::of(entries[at].of(core)),
                    is_factor: true,
                };
                leads.extend(self.best(site, &bank, 1).into_iter().map(lead));
            }
        }
        leads
    }

    /// The formula with the lead's block in place, where it changes nothing until it is fitted.
    fn realise(&self, Lead { site, block, is_factor, .. }: &Lead) -> Vec<Sum> {
        let Site { sum, place, .. } = &self.sites[*site];
        let silent = |term: Term| term.with(Number::fitted(0.0));
        let factors = match (place, block.factors.first()) {
            (Place::Beside(base), _) => {
                return vec![self.formula.edited(*sum, |sum| sum.terms.push(silent(base.clone().times(block))))];
            }
            (_, Some(factor)) if *is_factor => vec![asleep(factor.base.clone())],
            // A fit cannot take the exponent of 1 + c·u from one sign to the other, since the way leads through infinity.
            _ => [-1.0, 0.5]
                .map(|start| Factor {
                    exponent: Number::fitted(start),
                    ..Factor::new(one_plus(silent(block.clone())), start)
                })
                .into(),
        };
        let put = |factor: Factor| {
            self.formula.edited(*sum, |sum| match place {
                Place::Within(term) => sum.terms[*term].push(factor),
                _ => {
                    *sum = Term::product([Factor::new(Base::Bracket(std::mem::take(sum)), 1.0), factor])
                        .with(Number::fitted(1.0))
                        .into()
                }
            })
        };
        factors.into_iter().map(put).collect()
    }
}

/// A factor of this base that changes nothing until it is fitted.
pub fn asleep(mut base: Base) -> Factor {
    base.inner_mut().into_iter().for_each(|inner| *inner = inner.with_free_coefficients());
    if let Base::Call(Function::Exp, inner) = &mut base {
        inner.scale(Number::fitted(0.0));
        return Factor::new(base, 1.0);
    }
    Factor::dormant(base)
}

/// `formula` is the one that was loosened to make `fit`, and has the same sums and terms.
fn sites(bench: &Bench, formula: &Sum, fit: &Fit, growth: Growth) -> Vec<Site> {
    let mut sites = Vec::new();
    for (place, sum) in formula.sums().into_iter().enumerate() {
        let mut adjoints = fit.tape.adjoints(place).to_vec();
        adjoints
            .iter_mut()
            .zip(&fit.weights)
            .filter(|(_, weight)| **weight == 0.0)
            .for_each(|(adjoint, _)| *adjoint = 0.0);
        let mut site =
            |at: Place, values: &[f64]| sites.push(Site { sum: place, place: at, slope: product(&adjoints, values) });
        if growth == Growth::Factor {
            (0..sum.terms.len()).for_each(|term| site(Place::Within(term), fit.tape.term_values(place, term)));
            if sum.terms.len() > 1 && formula.holder(place).is_none_or(|own| !matches!(own.base, Base::Bracket(_))) {
                site(Place::Around, fit.tape.sum_values(place));
            }
            continue;
        }
        if growth == Growth::Wave && place > 0 {
            break;
        }
        let wholes = sum.terms.iter().map(|term| term.clone().with(Number::ONE));
        let envelope = (place == 0).then(|| bench.envelope()).flatten();
        let bases = [Term::constant(Number::ONE)].into_iter().chain(wholes).chain(sum.terms.iter().map(Term::monomial));
        for base in bases.chain(envelope).filter(first_of_each(Term::shape)) {
            let values = Tape::evaluate(&base.clone().into(), bench.rows(), adjoints.len());
            site(Place::Beside(base), &values);
        }
    }
    sites
}

/// The parts of a formula that might come again elsewhere in it: its brackets, its calls, and the terms inside them.
pub fn parts(formula: &Sum) -> Vec<Term> {
    let mut parts = Vec::new();
    for factor in formula.all_factors() {
        let Some(inner) = factor.base.inner() else { continue };
        parts.extend(inner.terms.iter().filter(|term| !term.factors.is_empty()).cloned());
        if matches!(factor.base, Base::Call(..)) && inner.terms.len() > 1 {
            parts.push(inner.clone().into_term());
        }
        parts.push(Term::of(factor.base.clone()));
    }
    parts
}
