//! Changes to a formula that need no screening: dropping, loosening, wrapping, and letting constants differ by group.

use super::algebra::rewritings;
use super::bench::{Bench, FEW_ROWS, Trial};
use super::dictionary::one_plus;
use super::first_of_each;
use super::grow::asleep;
use super::shapes::{Shape, shapes};
use crate::laws::fit::{Effort, Outcome, Scored, Tape};
use crate::laws::formula::{Base, Factor, Function, Number, Sum, Term};

impl Bench<'_> {
    /// Tries the formula without each of its terms, brackets and calls.
    pub fn drop_parts(&self, formula: &Sum, trial: Trial) -> Vec<Scored> {
        let mut ideas = Vec::new();
        for (place, at, term) in formula.all_terms() {
            if formula.sums()[place].terms.len() > 1 {
                ideas.push(formula.edited(place, |sum| drop(sum.terms.remove(at))));
            }
            ideas.extend((0..term.factors.len()).filter_map(|factor| self.without_factor(formula, place, at, factor)));
            for (which, factor) in term.factors.iter().enumerate() {
                if let Base::Call(_, argument) = &factor.base {
                    ideas.push(
                        formula
                            .edited(place, |sum| sum.terms[at].factors[which].base = Base::Bracket(argument.clone())),
                    );
                }
            }
        }
        ideas.iter_mut().for_each(Sum::flatten);
        self.try_all(ideas.iter().map(|idea| self.loosened(idea, &trial)), trial)
    }

    /// Fits a formula that came from the search for another column.
    pub fn adopt(&self, mut formula: Sum) -> Vec<Scored> {
        formula.flatten();
        let mut found = Vec::new();
        for noise in 0..self.problem.outcome.noises.len().min(2) {
            self.finish(
                formula.clone(),
                &Trial { noise, aside: &[], count: self.problem.count, relaxed: 0, kept: 1 },
                false,
                &mut found,
            );
        }
        found
    }

    /// Every number fitted, if there are rows enough for that.
    fn loosened(&self, formula: &Sum, trial: &Trial) -> Sum {
        let has_room = 3 * formula.all_factors().count() < trial.count.min(self.problem.count);
        if has_room { formula.loosened() } else { formula.with_free_coefficients() }
    }

    /// The formula with one bracket, call or constant replaced by its usual size.
    fn without_factor(&self, formula: &Sum, place: usize, at: usize, which: usize) -> Option<Sum> {
        let factor = &formula.sums()[place].terms[at].factors[which];
        if matches!(factor.base, Base::Column(_)) {
            return None;
        }
        let values = Tape::evaluate(&Term::product([factor.clone()]).into(), self.rows(), self.problem.count.min(32));
        let [usual] = crate::laws::fit::quantiles(values.into_iter(), [0.5]);
        Some(formula.edited(place, |sum| {
            let term = &mut sum.terms[at];
            term.factors.remove(which);
            term.coefficient = term.coefficient.times(Number::fitted(usual));
            // Powers of the columns that it held can make up for part of it.
            term.widen(&self.powerable(&factor.base.inner().map_or(Vec::new(), Sum::columns)));
        }))
    }

    /// Fits every number again, and lets each term in turn take powers of other columns.
    pub fn relax(&self, formula: &Sum, trial: Trial) -> Vec<Scored> {
        let columns = self.powerable(&self.columns(&formula.columns(), false));
        let widened = |only: Option<usize>| {
            let (mut loose, mut at) = (formula.loosened(), 0);
            loose.each_movable_term(&mut |term| {
                if only.is_none_or(|only| only == at) {
                    term.widen(&columns);
                }
                at += 1;
            });
            loose
        };
        let each = (0..formula.all_terms().count()).map(Some).chain([None]).map(widened);
        let mut ideas: Vec<Sum> = [formula.loosened()].into_iter().chain(each).collect();
        ideas.dedup();
        ideas.retain(|idea| 2 * idea.all_factors().count() < trial.count);
        let mut found = self.try_all(ideas, trial);
        let all_rows = Trial { count: self.problem.count, ..trial };
        for idea in [formula.with_free_coefficients(), formula.loosened()] {
            self.finish(idea, &all_rows, true, &mut found);
        }
        found
    }

    /// Tries the formula as algebra might rewrite it.
    pub fn rewrite(&self, formula: &Sum, trial: Trial) -> Vec<Scored> {
        let mut found = Vec::new();
        let sized = |mut idea: Sum| {
            idea.tidy(self.problem.prices);
            (self.problem.prices.size(&idea), idea)
        };
        let mut ideas = Vec::from_iter(rewritings(formula).into_iter().map(sized));
        ideas.sort_by(|a, b| a.0.total_cmp(&b.0));
        ideas.dedup_by_key(|own| own.1.shape());
        for (_, idea) in ideas.into_iter().filter(|own| own.1.shape() != formula.shape()).take(trial.kept) {
            self.finish(idea.with_free_coefficients(), &trial, false, &mut found);
        }
        found
    }

    /// Takes out each bracket or call, and fits every curve of the same argument in its place.
    pub fn reshape(&self, formula: &Sum, trial: Trial) -> Vec<Scored> {
        let mut ideas = Vec::new();
        for (place, at, term) in formula.all_terms() {
            for which in 0..term.factors.len() {
                let cores = innermost_parts(&term.factors[which]);
                // Every factor of the same argument goes, since several may be standing in for one.
                let is_alike = |other: &Factor| {
                    innermost_parts(other).iter().any(|own| cores.iter().any(|core| core.shape() == own.shape()))
                };
                let alike: Vec<usize> =
                    (0..term.factors.len()).filter(|&other| is_alike(&term.factors[other])).collect();
                let sets = [vec![which]].into_iter().chain((alike.len() > 1 && alike[0] == which).then_some(alike));
                for gone in sets.filter(|_| !cores.is_empty()) {
                    let rest = gone
                        .iter()
                        .rev()
                        .try_fold(formula.clone(), |rest, &which| self.without_factor(&rest, place, at, which));
                    let brackets = cores.iter().flat_map(|core| &core.factors).filter(|own| own.base.inner().is_some());
                    let with_brackets =
                        |sum: &mut Sum| brackets.for_each(|own| sum.terms[at].push(Factor::dormant(own.base.clone())));
                    let Some(rest) = rest.map(|rest| self.loosened(&rest, &trial).edited(place, with_brackets)) else {
                        continue;
                    };
                    let powers = cores
                        .iter()
                        .flat_map(|core| [1.0, 2.0, -1.0, -2.0, 0.5].map(|exponent| core.clone().pow(exponent)));
                    for core in powers.filter(|core| core.factors.iter().all(|own| !own.needs_abs())) {
                        ideas.extend(
                            self.curves(&core)
                                .into_iter()
                                .map(|curve| rest.edited(place, |sum| sum.terms[at].push(curve))),
                        );
                    }
                    // A curve may also ride on a decay or a growth in the same argument.
                    for core in cores.iter().map(rounded) {
                        let riding = rest.edited(place, |sum| {
                            sum.terms[at].push(asleep(Base::Call(Function::Exp, core.clone().into())))
                        });
                        ideas.extend(
                            self.curves(&core)
                                .into_iter()
                                .map(|curve| riding.edited(place, |sum| sum.terms[at].factors.push(curve))),
                        );
                    }
                }
            }
        }
        self.race(ideas, trial)
    }

    /// One curve of each family, as a factor that does nothing yet.
    pub fn curves(&self, core: &Term) -> Vec<Factor> {
        let mut shapes =
            shapes(&Tape::evaluate(&core.clone().into(), self.rows(), self.problem.count.min(FEW_ROWS)), self.grammar);
        shapes.retain(first_of_each(Shape::family));
        shapes.iter().map(|shape| asleep(shape.of(core))).collect()
    }

    /// Puts each term, and each sum, inside each function that is nearly a straight line at zero.
    pub fn wrap(&self, formula: &Sum, trial: Trial) -> Vec<Scored> {
        let loose = self.loosened(formula, &trial);
        let mut ideas = Vec::new();
        for (place, sum) in loose.sums().into_iter().enumerate() {
            for (at, term) in sum.terms.iter().enumerate().filter(|(_, term)| !term.factors.is_empty()) {
                ideas.extend(
                    self.wrappings(&term.clone().into())
                        .into_iter()
                        .map(|new| loose.edited(place, |sum| sum.terms[at] = new)),
                );
            }
            if sum.terms.len() > 1 {
                ideas.extend(self.wrappings(sum).into_iter().map(|new| loose.edited(place, |sum| *sum = new.into())));
            }
        }
        self.race(ideas, trial)
    }

    fn wrappings(&self, inner: &Sum) -> Vec<Term> {
        use Function::{Asin, Atan, Exp, Log, Sin, Tan, Tanh};
        let values = Tape::evaluate(inner, self.rows(), self.problem.count);
        let most = values.into_iter().max_by(|a, b| a.abs().total_cmp(&b.abs())).unwrap_or(1.0);
        let scaled = |reach: f64| {
            let mut scaled = inner.clone();
            scaled.scale(Number::fitted(reach / most));
            scaled
        };
        let plus_one = |mut sum: Sum, one: f64| {
            sum.terms.push(Term::constant(Number::fitted(one)));
            sum
        };
        let call =
            |function: Function, argument: Sum| Term::of(Base::Call(function, argument)).with(Number::fitted(1.0));
        let mut wrapped = Vec::new();
        for (function, reach) in [(Asin, 0.7), (Sin, 1.0), (Tan, 0.8), (Tanh, 1.0), (Atan, 1.0)] {
            wrapped.push((call(function, scaled(reach)), reach));
        }
        for reach in [-0.6, 1.0] {
            wrapped.push((call(Log, plus_one(scaled(reach), 1.0)), reach));
            wrapped.push((plus_one(call(Exp, scaled(reach)).into(), -1.0).into_term(), reach));
        }
        if let [term] = &inner.terms[..] {
            // u/(1 + u), with u written once.
            let below = one_plus(term.clone().scaled(Number::fitted(0.5 / most)).pow(-1.0));
            wrapped.push((Term::product([Factor { exponent: Number::fitted(-1.0), ..Factor::new(below, -1.0) }]), 0.4));
        }
        wrapped.into_iter().map(|(term, reach)| term.scaled(Number::fitted(most / reach))).collect()
    }

    /// Lets each coefficient in turn differ between the groups of each label column, and then of all of them.
    /// The exponents are fitted again in one try, and kept in another, since the form may be right as it is.
    pub fn vary_by_group(&self, formula: &Sum, trial: Trial) -> Vec<Scored> {
        let mut starts = vec![self.loosened(formula, &trial), formula.with_free_coefficients()];
        starts.dedup();
        starts.iter().flat_map(|loose| self.try_all(self.varied_by_group(loose), trial)).collect()
    }

    fn varied_by_group(&self, loose: &Sum) -> Vec<Sum> {
        let groupings = &self.rows().groupings;
        let sets = (0..groupings.len())
            .map(|label| vec![label])
            .chain((2..=3).contains(&groupings.len()).then(|| (0..groupings.len()).collect()));
        let mut ideas = Vec::new();
        for labels in sets {
            let varied = |mut term: Term| {
                let own: Vec<usize> = term
                    .factors
                    .iter()
                    .filter_map(|f| if let Base::Constant(own) = &f.base { own.by } else { None })
                    .collect();
                let new = labels.iter().filter(|label| !own.contains(label));
                term.factors.extend(new.map(|&label| Factor::by_group(label, groupings[label].groups)));
                term
            };
            ideas.extend(
                loose
                    .all_terms()
                    .map(|(place, at, term)| loose.edited(place, |sum| sum.terms[at] = varied(term.clone()))),
            );
            if loose.terms.len() > 1 {
                ideas.push(varied(loose.clone().into_term().with(Number::fitted(1.0))).into());
            }
            if loose.terms.iter().all(|term| !term.factors.is_empty()) {
                ideas.push(loose.edited(0, |sum| sum.terms.push(varied(Term::constant(Number::fitted(0.0))))));
            }
        }
        ideas.retain(|idea| idea != loose);
        ideas
    }

    /// Fits again and again without the worst rows (Rousseeuw's concentration steps), since outliers that pull a fit
    /// towards themselves hide from it.
    pub fn set_rows_aside(&self, formula: &Sum, trial: Trial) -> Vec<Scored> {
        let count = self.problem.count;
        let mut found = Vec::new();
        for noise in 0..self.problem.outcome.noises.len().min(2) {
            let (mut loose, mut aside) = (self.loosened(formula, &trial), Vec::new());
            for _ in 0..5 {
                let Some(fit) = self.problem.fitter(noise, &[], count).begin(&loose) else { break };
                let mut rows: Vec<usize> = (0..count).collect();
                rows.sort_by(|&a, &b| fit.residuals[b].abs().total_cmp(&fit.residuals[a].abs()));
                rows.truncate(Outcome::most_aside(count));
                rows.sort_unstable();
                if rows == aside {
                    break;
                }
                aside = rows;
                self.problem.fitter(noise, &aside, count).fit(&mut loose, Effort::ROUGH);
            }
            // Scoring takes back the rows that turn out to fit, and only then are the numbers settled.
            let Some(Scored { formula, residuals, .. }) = self.problem.assess(loose, noise, &aside) else { continue };
            if !residuals.aside.is_empty() {
                self.finish(
                    formula,
                    &Trial { noise: residuals.noise, aside: &residuals.aside, count, ..trial },
                    false,
                    &mut found,
                );
            }
        }
        found
    }
}

/// The term with each fitted exponent at the nearest whole number but zero.
fn rounded(term: &Term) -> Term {
    let whole = |own: &Factor| Number::exact(own.exponent.value.abs().round().max(1.0).copysign(own.exponent.value));
    Term::product(
        term.factors
            .iter()
            .map(|own| Factor { exponent: if own.exponent.free { whole(own) } else { own.exponent }, ..own.clone() }),
    )
}

/// The terms with columns in them that lie deepest in a factor. A plain sum of columns counts as a column.
fn innermost_parts(factor: &Factor) -> Vec<Term> {
    let Some(inner) = factor.base.inner() else { return Vec::new() };
    let is_plain_sum = |base: &Base| matches!(base, Base::Bracket(sum) if sum.sums().len() == 1 && sum.terms.iter().all(|term| !term.factors.is_empty() && !term.coefficient.free));
    let mut parts: Vec<Term> = Vec::new();
    for term in inner.terms.iter().filter(|term| !term.factors.is_empty()) {
        if term.factors.iter().all(|own| own.base.inner().is_none() || is_plain_sum(&own.base)) {
            parts.push(term.clone().with(Number::ONE));
        } else {
            parts.extend(term.factors.iter().flat_map(innermost_parts));
        }
    }
    // The terms of a bracket with no constant matter by their ratio.
    if let ([a, b], Base::Bracket(_), 2) = (&parts[..], &factor.base, inner.terms.len()) {
        let mut ratio = Sum::from(b.clone().times(&a.clone().pow(-1.0)));
        ratio.flatten();
        parts = ratio.terms;
    } else if matches!(factor.base, Base::Call(..)) && parts.len() > 1 {
        parts = vec![inner.clone().into_term()];
    }
    parts.retain(|part| !part.factors.is_empty());
    parts.dedup_by_key(|part| part.shape());
    parts
}
