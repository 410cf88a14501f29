//! BACON's own steps (Langley 1981): follow a trend with a ratio or a product until a term is constant or linear.

use std::sync::Arc;

use super::bench::{Bench, Trial};
use super::dictionary::power;
use crate::laws::fit::{Meter, NoiseKind, Rows, Scored, Tape, quantiles};
use crate::laws::formula::{Base, Factor, Number, Sum, Term};

const MOST_ROWS: usize = 256;

/// The exponent of each column that a term has.
pub type Powers = Vec<(usize, i32)>;

/// How a term goes with another.
#[derive(Clone)]
pub struct Trend {
    pub partner: Powers,
    /// The size of their correlation.
    pub strength: f64,
}

/// A product of whole powers of columns, and what has been noticed about it.
#[derive(Clone)]
pub struct Ratio {
    pub powers: Powers,
    /// The terms that it was made from, oldest first.
    pub forebears: Arc<Vec<Powers>>,
    /// Its relative spread, as a share of that of its least varied part.
    pub variation: f64,
    /// The term that it rises with, and is best divided by.
    pub rises: Option<Trend>,
    /// The term that it falls with, and is best multiplied by.
    pub falls: Option<Trend>,
    /// The column with which it comes nearest to a straight line.
    pub line: Option<Trend>,
}

pub fn term(rows: &Rows, powers: &Powers) -> Term {
    Term::product(powers.iter().map(|&(column, exponent)| power(rows, column, exponent.into())))
}

/// `a` times `b` to the power `sign`.
fn joined(a: &Powers, b: &Powers, sign: i32) -> Powers {
    let mut powers = a.clone();
    for &(column, exponent) in b {
        match powers.iter_mut().find(|own| own.0 == column) {
            Some(own) => own.1 += sign * exponent,
            None => powers.push((column, sign * exponent)),
        }
    }
    powers.retain(|own| own.1 != 0);
    powers.sort_unstable();
    powers
}

/// The variances of `a` and `b` and their covariance, over the rows where both have a value.
fn moments(a: &[f64], b: &[f64]) -> [f64; 3] {
    let pairs = || a.iter().zip(b).filter(|(a, b)| a.is_finite() && b.is_finite());
    let (count, a_sum, b_sum) = pairs().fold((0.0, 0.0, 0.0), |(count, p, q), (a, b)| (count + 1.0, p + a, q + b));
    let centred = pairs().map(|(a, b)| (a - a_sum / count, b - b_sum / count));
    centred.fold([0.0; 3], |[aa, bb, ab], (a, b)| [aa + a * a / count, bb + b * b / count, ab + a * b / count])
}

impl Ratio {
    /// Looks at the term `powers` beside each of `columns` and each of its forebears.
    pub fn new(
        rows: &Rows,
        seen: usize,
        columns: &[usize],
        powers: Powers,
        forebears: Vec<Powers>,
        meter: &Meter,
    ) -> Self {
        // Every pair of columns is looked at, so a wide table gives each a shorter look.
        let count = seen.min((10 * MOST_ROWS / columns.len()).clamp(24, MOST_ROWS));
        meter.charge((count + 20) * (columns.len() + forebears.len() + powers.len()), 25.0);
        let logs = |powers: &Powers| {
            let mut logs = vec![0.0; count];
            for &(column, exponent) in powers {
                let series = &rows.series[column];
                logs.iter_mut()
                    .zip(&series.logs)
                    .for_each(|(sum, log)| *sum += if *log > -230.0 { f64::from(exponent) * log } else { f64::NAN });
                series.gaps.iter().filter(|&&row| row < count).for_each(|&row| logs[row] = f64::NAN);
            }
            logs
        };
        let own = logs(&powers);
        let variance = |logs: &[f64]| moments(logs, logs)[0];
        let least_part = powers.iter().map(|&part| variance(&logs(&vec![part]))).fold(f64::INFINITY, f64::min);

        let mut best: [Option<(f64, Trend)>; 2] = [None, None];
        for partner in columns.iter().map(|&column| vec![(column, 1)]).chain(forebears.iter().cloned()) {
            let [aa, bb, ab] = moments(&own, &logs(&partner));
            let result = joined(&powers, &partner, if ab > 0.0 { -1 } else { 1 });
            let is_new = result.len() > 1
                && [1, -1].iter().all(|&sign| !forebears.contains(&joined(&Vec::new(), &result, sign)));
            let (left, slot) = (aa + bb - 2.0 * ab.abs(), &mut best[usize::from(ab < 0.0)]);
            if is_new && left < 1.1 * aa && slot.as_ref().is_none_or(|known| left < known.0) {
                *slot = Some((left, Trend { partner, strength: ab.abs() / (aa * bb).sqrt() }));
            }
        }
        // Only the better of the two is followed, as one step leads to the next.
        let worse = usize::from(
            best[0].as_ref().map_or(f64::INFINITY, |own| own.0) <= best[1].as_ref().map_or(f64::INFINITY, |own| own.0),
        );
        best[worse] = None;

        let values = Tape::evaluate(&term(rows, &powers).into(), rows, count);
        let line = |&column: &usize| {
            let [aa, bb, ab] = moments(&values, &rows.series[column].values);
            Trend { partner: vec![(column, 1)], strength: (ab.abs() / aa.sqrt() / bb.sqrt()).max(0.0) }
        };
        let lines = columns.iter().filter(|&&column| powers.iter().all(|own| own.0 != column)).map(line);
        let line = lines.max_by(|a, b| a.strength.total_cmp(&b.strength));
        let [rises, falls] = best.map(|best| best.map(|(_, trend)| trend));
        Self {
            variation: (variance(&own) / least_part).sqrt(),
            powers,
            forebears: Arc::new(forebears),
            rises,
            falls,
            line,
        }
    }

    /// The powers and the forebears of this term times its partner to the power `sign`.
    pub fn next(&self, trend: &Trend, sign: i32) -> (Powers, Vec<Powers>) {
        (joined(&self.powers, &trend.partner, sign), [&self.forebears[..], std::slice::from_ref(&self.powers)].concat())
    }
}

impl Bench<'_> {
    /// States that the term is constant, or a straight line in the column `along`, as a formula for the target.
    pub fn solve(&self, ratio: &Ratio, along: Option<usize>) -> Vec<Scored> {
        let (rows, outcome) = (self.rows(), self.problem.outcome);
        let Some(&(_, exponent)) = ratio.powers.iter().find(|own| own.0 == outcome.column) else { return Vec::new() };
        let values = Tape::evaluate(&term(rows, &ratio.powers).into(), rows, self.problem.count.min(MOST_ROWS));
        let middle = |values: &[f64]| quantiles(values.iter().copied(), [0.5])[0];
        let level = match along {
            None => Term::constant(Number::fitted(middle(&values))),
            Some(column) => {
                let inputs = &rows.series[column].values[..values.len()];
                let [_, spread, together] = moments(&values, inputs);
                let offsets: Vec<f64> =
                    values.iter().zip(inputs).map(|(value, input)| value - together / spread * input).collect();
                let slope = Term::product([Factor::column(column, 1.0)]).with(Number::fitted(together / spread));
                Term::of(Base::Bracket(Sum::of([slope, Term::constant(Number::fitted(middle(&offsets)))])))
                    .with(Number::fitted(1.0))
            }
        };
        let rest = term(rows, &joined(&ratio.powers, &vec![(outcome.column, exponent)], -1));
        let mut solved =
            level.times(&rest.pow(-1.0)).raised(Number::exact(1.0 / f64::from(exponent)), exponent % 2 != 0);
        if exponent % 2 == 0 {
            solved.coefficient.value *= middle(&outcome.values).signum();
        }
        let noise = outcome.noises.iter().position(|noise| noise.kind == NoiseKind::Relative).unwrap_or(0);
        let mut found = Vec::new();
        self.finish(
            solved.into(),
            &Trial { noise, aside: &[], count: self.problem.count, relaxed: 0, kept: 1 },
            false,
            &mut found,
        );
        found
    }
}
