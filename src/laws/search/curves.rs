//! First formulas in one column, with a level of their own: peaks, steps, and curves that level off.
//!
//! An offset hides these from every view of the target, and so from the seeds that linear algebra gives.

use super::bench::{Bench, FEW_ROWS, Trial};
use super::dictionary::{one_plus, power};
use super::pursuit::least_squares;
use crate::laws::fit::{Scored, quantiles};
use crate::laws::formula::{Base, Factor, Function, Number, Sum, Term};

impl Bench<'_> {
    /// Peaks and steps on a level ground, along each of the columns that matter most.
    pub fn bumps(&self, kept: usize) -> Vec<Scored> {
        let values = &self.problem.outcome.values[..self.problem.count];
        let [least, middle, most] = quantiles(values.iter().copied(), [0.0, 0.5, 1.0]);
        let nearest = |level: f64| {
            (0..values.len())
                .min_by(|&a, &b| (values[a] - level).abs().total_cmp(&(values[b] - level).abs()))
                .unwrap_or(0)
        };
        let (top, halfway) =
            (nearest(if most - middle > middle - least { most } else { least }), nearest((least + most) / 2.0));
        let mut ideas = Vec::new();
        for &column in self.relevant.iter().take(3) {
            let inputs = &self.rows().series[column].values;
            let [first, last] = quantiles(inputs.iter().copied(), [0.0, 1.0]);
            for width in [0.02, 0.07, 0.25].map(|share| share * (last - first)) {
                let from = |row: usize, exponent: f64, sign: f64| {
                    let distance =
                        Sum::of([Term::of(Base::Column(column)), Term::constant(Number::fitted(-inputs[row]))]);
                    distance.into_term().pow(exponent).with(Number::fitted(sign * width.powf(-exponent)))
                };
                let exponential = |term: Term| Term::of(Base::Call(Function::Exp, term.into()));
                let levelling = |term: Term| Term::of(one_plus(term)).pow(-1.0);
                let curves = [
                    exponential(from(top, 2.0, -1.0)),
                    levelling(from(top, 2.0, 1.0)),
                    levelling(exponential(from(halfway, 1.0, 1.0))),
                ];
                ideas.extend(
                    curves.map(|curve| {
                        Sum::of([curve.with(Number::fitted(0.0)), Term::constant(Number::fitted(middle))])
                    }),
                );
            }
        }
        self.try_all(ideas, Trial { noise: 0, aside: &[], count: 3 * FEW_ROWS, relaxed: 0, kept })
    }

    /// A sheer step in one of the same columns, where one leaves under a tenth of the target's variance. No fit can move
    /// its place, so every place is tried.
    pub fn steps(&self) -> Vec<Scored> {
        let (outcome, mut found) = (self.problem.outcome, Vec::new());
        for &column in self.relevant.iter().take(3) {
            let inputs = &self.rows().series[column].values;
            let known = (0..self.problem.count).filter(|&row| outcome.weights[row] > 0.0);
            let mut points = Vec::from_iter(known.map(|row| (inputs[row], outcome.values[row])));
            points.sort_by(|a, b| a.0.total_cmp(&b.0));
            let (count, mut below) = (points.len() as f64, 0.0);
            let mean = points.iter().map(|own| own.1).sum::<f64>() / count;
            let splits = (1..).zip(points.windows(2)).filter_map(|(rows, pair)| {
                below += pair[0].1 - mean;
                let explained = below * below * count / (f64::from(rows) * (count - f64::from(rows)));
                (pair[0].0 < pair[1].0).then(|| (explained, pair[0].0.midpoint(pair[1].0), -below.signum()))
            });
            let total = points.iter().map(|own| (own.1 - mean).powi(2)).sum::<f64>();
            let Some((_, place, rise)) = splits.max_by(|a, b| a.0.total_cmp(&b.0)).filter(|best| best.0 > 0.9 * total)
            else {
                continue;
            };
            let distance = Sum::of([Term::of(Base::Column(column)), Term::constant(Number::exact(-place))]);
            let sign = Factor { odd: true, negative: true, ..Factor::new(Base::Bracket(distance), 0.0) };
            let height = Number::fitted(rise * (total / count).sqrt());
            let step = Sum::of([Term::product([sign]).with(height), Term::constant(Number::fitted(mean))]);
            self.score(
                step,
                &Trial { noise: 0, aside: &[], count: self.problem.count, relaxed: 0, kept: 1 },
                &mut found,
            );
        }
        found
    }

    /// The target in proportion to each of the same columns. A stray row can hide that from every fit of an exponent.
    pub fn proportions(&self) -> Vec<Scored> {
        let trial = Trial { noise: 0, aside: &[], count: self.problem.count, relaxed: 0, kept: 1 };
        let mut found = Vec::new();
        for &column in self.relevant.iter().take(3) {
            self.score(
                Term::product([power(self.rows(), column, 1.0)]).with(Number::fitted(1.0)).into(),
                &trial,
                &mut found,
            );
        }
        found.retain(|own| !own.residuals.aside.is_empty());
        found
    }

    /// Curves that only rise or only fall, from some level, along the same columns.
    pub fn bends(&self, kept: usize) -> Vec<Scored> {
        let count = self.problem.count.min(3 * FEW_ROWS);
        let levelled = |curve: Term| {
            let vectors = vec![self.term_values(&curve, count), vec![1.0; count]];
            let [height, level] = least_squares(vectors, &self.problem.outcome.values[..count])?[..] else {
                return None;
            };
            Some(Sum::of([curve.with(Number::fitted(height)), Term::constant(Number::fitted(level))]))
        };
        let mut ideas = Vec::new();
        for &column in self.relevant.iter().take(3) {
            let series = &self.rows().series[column];
            let [low, high] = quantiles(series.values.iter().map(|value| value.abs()), [0.3, 1.0]);
            let scaled = |by: f64| Term::product([power(self.rows(), column, 1.0)]).with(Number::fitted(by));
            let raised =
                |exponent: f64| Factor { exponent: Number::fitted(exponent), ..Factor::column(column, exponent) };
            let mut curves = Vec::from(
                [-1.0 / low, -1.0 / high, 2.0 / high]
                    .map(|rate| Term::of(Base::Call(Function::Exp, scaled(rate).into()))),
            );
            curves.extend([1.0 / low, -0.5 / high].map(|rate| Term::of(one_plus(scaled(rate))).pow(-1.0)));
            if !series.negative {
                let shifted = Sum::of([scaled(1.0 / low), Term::constant(Number::ONE)]);
                curves.extend([Term::of(Base::Call(Function::Log, shifted)), Term::product([raised(0.6)])]);
                curves.push(
                    Term::of(one_plus(Term::product([raised(1.2)]).with(Number::fitted(low.powf(-1.2))))).pow(-1.0),
                );
                curves.extend((!series.has_zero).then(|| Term::product([raised(-0.6)])));
            }
            ideas.extend(curves.into_iter().filter_map(levelled));
        }
        let under = |noise: usize| self.try_all(ideas.clone(), Trial { noise, aside: &[], count, relaxed: 0, kept });
        (0..self.problem.outcome.noises.len().min(2)).flat_map(under).collect()
    }
}
