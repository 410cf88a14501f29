//! Other ways to write nearly the same formula. One of them may let a number become exact, or a part come only once.

use crate::laws::formula::{Base, Factor, Function, Number, Sum, Term};

/// Every formula one step of algebra away. Where the step is not exact, a fit decides whether it holds.
pub fn rewritings(formula: &Sum) -> Vec<Sum> {
    // Two absolute values may undo each other, so that neither can go alone.
    let mut signed = formula.clone();
    signed.each_term_mut(|term| term.factors.iter_mut().for_each(|factor| factor.odd ^= factor.needs_abs()));
    let mut all =
        Vec::from_iter((formula.all_factors().filter(|factor| factor.needs_abs()).count() > 1).then_some(signed));
    for (place, sum) in formula.sums().into_iter().enumerate() {
        let mut replace = |gone: &[usize], new: Vec<Term>| {
            let kept = sum.terms.iter().enumerate().filter(|(at, _)| !gone.contains(at)).map(|(_, term)| term.clone());
            all.push(formula.edited(place, |sum| *sum = Sum::of(kept.chain(new))));
        };
        for (a, first) in sum.terms.iter().enumerate() {
            of_term(first).into_iter().for_each(|new| replace(&[a], new));
            for (b, second) in sum.terms.iter().enumerate().take(a) {
                of_pair(first, second, sum.terms.len() > 2).into_iter().for_each(|new| replace(&[a, b], vec![new]));
                for (c, middle) in sum.terms.iter().enumerate().filter(|(c, _)| ![a, b].contains(c)) {
                    completed_square(first, middle, second).into_iter().for_each(|new| replace(&[a, b, c], new));
                }
            }
        }
        // Terms with coefficients of one size may share it.
        let size = |at: usize| sum.terms[at].coefficient.value.abs();
        for a in (0..sum.terms.len()).filter(|&a| sum.terms[a].coefficient.free) {
            let alike: Vec<usize> = (0..sum.terms.len()).filter(|&b| (size(b) / size(a) - 1.0).abs() < 0.1).collect();
            if alike.len() > 1 && alike[0] == a {
                let signs = alike
                    .iter()
                    .map(|&b| sum.terms[b].clone().with(Number::exact(sum.terms[b].coefficient.value.signum())));
                replace(&alike, vec![Sum::of(signs).into_term().with(Number::fitted(size(a)))]);
            }
        }
    }
    all
}

/// What one term might be written as.
fn of_term(term: &Term) -> Vec<Vec<Term>> {
    let mut all = Vec::new();
    for (at, factor) in term.factors.iter().enumerate() {
        let rest = term.without(&[at]);
        let with = |factor: Factor| vec![rest.clone().times(&Term::product([factor]))];
        if factor.needs_abs() {
            all.push(with(Factor { odd: !factor.odd, ..factor.clone() }));
        }
        match &factor.base {
            Base::Bracket(sum) => {
                if factor.exponent.is(1.0) || factor.exponent.is(2.0) {
                    let opened = if factor.exponent.is(2.0) { sum.multiplied_out(sum) } else { sum.clone() };
                    all.push(opened.multiplied_out(&rest.clone().into()).terms);
                }
                all.extend(
                    as_squared_sine(sum)
                        .map(|square| vec![rest.clone().times(&square.raised(factor.exponent, factor.odd))]),
                );
                for (other_at, other) in term.factors.iter().enumerate().filter(|(other_at, _)| *other_at != at) {
                    let ratio = other.exponent.value / factor.exponent.value;
                    let partner = match &other.base {
                        Base::Bracket(inner) if other_at < at && ratio == 1.0 => inner.clone(),
                        Base::Bracket(_) | Base::Call(..) if ratio.abs() == 1.0 => {
                            Term::of(other.base.clone()).pow(ratio).into()
                        }
                        _ => continue,
                    };
                    let joined = Factor { base: Base::Bracket(sum.multiplied_out(&partner)), ..factor.clone() };
                    all.push(vec![term.without(&[at, other_at]).times(&Term::product([joined]))]);
                }
            }
            Base::Call(Function::Sin, argument) => {
                let is_cosine = |other: &Factor| matches!(&other.base, Base::Call(Function::Cos, own) if own.shape() == argument.shape());
                if let Some(cosine) = term
                    .factors
                    .iter()
                    .position(is_cosine)
                    .filter(|&at| term.factors[at].exponent.value == -factor.exponent.value)
                {
                    let tangent = Factor { base: Base::Call(Function::Tan, argument.clone()), ..factor.clone() };
                    all.push(vec![term.without(&[at, cosine]).times(&Term::product([tangent]))]);
                }
            }
            Base::Call(Function::Log, argument) if factor.exponent.is(1.0) && argument.terms.len() == 1 => {
                let (inside, logarithm) =
                    (&argument.terms[0], |term: Term| Term::of(Base::Call(Function::Log, term.into())));
                let split = inside.factors.iter().map(|own| logarithm(Term::of(own.base.clone())).with(own.exponent));
                let constant = Term::constant(Number::fitted(inside.coefficient.value.abs().ln()));
                all.push(split.chain([constant]).map(|part| part.times(&rest)).collect());
            }
            _ => {}
        }
    }
    all.extend(with_shared_exponent(term).map(|term| vec![term]));
    all
}

/// `2·sin(u/2)²` for `1 − cos(u)`, and the like for `1 + cos(u)`.
fn as_squared_sine(sum: &Sum) -> Option<Term> {
    let [wave, constant] = &sum.terms[..] else { return None };
    let [Factor { base: Base::Call(Function::Cos, argument), .. }] = &wave.factors[..] else { return None };
    let ratio = wave.coefficient.value / constant.coefficient.value;
    let mut half = argument.clone();
    half.scale(Number::exact(0.5));
    let square = Term::of(Base::Call(if ratio < 0.0 { Function::Sin } else { Function::Cos }, half)).pow(2.0);
    (constant.factors.is_empty() && (ratio.abs() - 1.0).abs() < 0.2)
        .then(|| square.with(Number::fitted(2.0 * constant.coefficient.value)))
}

/// `(a/b)^p` for `a^p·b^q`, where `q` is nearly a small multiple of `p`.
fn with_shared_exponent(term: &Term) -> Option<Term> {
    let fitted: Vec<usize> = (0..term.factors.len()).filter(|&at| term.factors[at].exponent.free).collect();
    let least =
        fitted.iter().map(|&at| term.factors[at].exponent.value.abs()).reduce(f64::min).filter(|_| fitted.len() > 1)?;
    let inner = fitted
        .iter()
        .map(|&at| Factor::new(term.factors[at].base.clone(), (term.factors[at].exponent.value / least).round()));
    let shared =
        Factor { exponent: Number::fitted(least), ..Factor::dormant(Base::Bracket(Term::product(inner).into())) };
    Some(term.without(&fitted).times(&Term::product([shared])))
}

/// The factors that two terms share, to the lesser power. Calls that differ only in their fitted numbers count as one.
fn common(a: &Term, b: &Term) -> (Term, Term, Term) {
    let (mut shared, mut a, mut b) = (Term::constant(Number::ONE), a.clone(), b.clone());
    for own in &mut a.factors {
        let Some(other) = b.factors.iter_mut().find(|other| other.base.shape() == own.base.shape()) else { continue };
        let (p, q) = (own.exponent, other.exponent);
        let is_same = p.free && q.free && (p.value - q.value).abs() < 0.1;
        if is_same || (!p.free && !q.free && p.value * q.value > 0.0) {
            let lesser = if p.value.abs() <= q.value.abs() { own.clone() } else { other.clone() };
            for factor in [own, other] {
                factor.exponent =
                    Number::exact(if is_same { 0.0 } else { factor.exponent.value - lesser.exponent.value });
                factor.odd ^= lesser.odd;
            }
            shared.factors.push(lesser);
        }
    }
    (shared, a, b)
}

/// What two terms might be written as together.
fn of_pair(a: &Term, b: &Term, has_others: bool) -> Vec<Term> {
    let mut all = Vec::new();
    let (shared, mut a_rest, mut b_rest) = common(a, b);
    for rest in [&mut a_rest, &mut b_rest] {
        rest.factors.retain(|factor| !factor.exponent.is(0.0));
    }
    if !shared.factors.is_empty()
        && (has_others || shared.factors.iter().any(|factor| !matches!(factor.base, Base::Column(_))))
    {
        all.push(Sum::of([a_rest.clone(), b_rest.clone()]).into_term().times(&shared).with(Number::fitted(1.0)));
    }
    for (a, b, a_rest, b_rest) in [(a, b, &a_rest, &b_rest), (b, a, &b_rest, &a_rest)] {
        // Over a common denominator.
        for (at, factor) in a.factors.iter().enumerate().filter(|(_, factor)| factor.exponent.is(-1.0)) {
            if let Base::Bracket(below) = &factor.base {
                let mut above = below.multiplied_out(&b.clone().into());
                above.terms.push(a.without(&[at]));
                all.push(above.into_term().times(&Term::product([factor.clone()])).with(Number::fitted(1.0)));
            }
        }
        let call = |term: &Term| match &term.factors[..] {
            [Factor { base: Base::Call(function, argument), exponent, .. }] if exponent.is(1.0) => {
                Some((*function, argument.clone()))
            }
            _ => None,
        };
        let (p, q) = (a_rest.coefficient.value, b_rest.coefficient.value);
        let joined = match (call(a_rest), call(b_rest)) {
            (Some((Function::Log, u)), None) if b_rest.factors.is_empty() => {
                Some((Function::Log, u.into_term().scaled(Number::fitted((q / p).exp())).into(), p))
            }
            (Some((Function::Log, u)), Some((Function::Log, v))) if ((q / p).round() - q / p).abs() < 0.1 => {
                Some((Function::Log, u.into_term().times(&v.into_term().pow((q / p).round())).into(), p))
            }
            (Some((Function::Sin, mut u)), Some((Function::Cos, v))) if u.shape() == v.shape() => {
                u.terms.push(Term::constant(Number::fitted(q.atan2(p))));
                Some((Function::Sin, u, p.hypot(q)))
            }
            (Some((Function::Asin, mut u)), None) if b_rest.factors.is_empty() => {
                u.scale(Number::exact(-(p * q).signum()));
                Some((Function::Acos, u, p.abs().copysign(q)))
            }
            _ => None,
        };
        all.extend(joined.map(|(function, argument, size)| {
            Term::of(Base::Call(function, argument)).times(&shared).with(Number::fitted(size))
        }));
    }
    all
}

/// `a·(1 + middle/2a)²` and what is left of `b`, if the powers of `middle` lie halfway between those of `a` and `b`.
fn completed_square(a: &Term, middle: &Term, b: &Term) -> Vec<Vec<Term>> {
    let mut balance = Sum::from(a.clone().times(b).times(&middle.clone().pow(-2.0)));
    balance.flatten();
    if !balance.terms.first().is_some_and(|term| term.factors.is_empty()) {
        return Vec::new();
    }
    let completed = |(a, b): (&Term, &Term)| {
        let half = middle.clone().times(&a.clone().pow(-1.0)).scaled(Number::fitted(0.5));
        let left = b.coefficient.value - a.coefficient.value * half.coefficient.value.powi(2);
        let square = Sum::of([half, Term::constant(Number::ONE)]).into_term().pow(2.0).times(a);
        vec![square.scaled(Number::fitted(1.0)), b.clone().with(Number::fitted(left))]
    };
    [(a, b), (b, a)].map(completed).into()
}
