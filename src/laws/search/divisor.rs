//! Common divisors: measurements that are all whole multiples of one unit, as Millikan's charges are.

use std::f64::consts::{E, TAU};

use argmin::core::{CostFunction, Error, Executor, State};
use argmin::solver::brent::BrentOpt;

use crate::laws::fit::Meter;
use crate::table::Numbers;

const MOST_VALUES: usize = 200;
/// The largest multiple that is looked for.
const MOST_MULTIPLE: f64 = 200.0;
/// Values that span more units than this, with no error but their rounding, were only read to that unit.
const MOST_STEPS: f64 = 60.0;
const MANY_READINGS: usize = 20;
/// In units. Values spread evenly have 0.29.
const MOST_DEVIATION: f64 = 0.08;
/// By how many bits a unit must beat chance.
const LEAST_EVIDENCE: f64 = 12.0;

/// A unit that divides a column.
#[derive(Clone, Debug)]
pub struct Divisor {
    pub column: usize,
    pub unit: f64,
    pub standard_error: f64,
    /// The standard deviation of the values about their multiples.
    pub deviation: f64,
    /// How many different values it was found from.
    pub values: usize,
    /// The bits by which it beats values with no common unit.
    pub evidence: f64,
    /// Whether it is more likely the step of an instrument's scale, in other units, than a unit of nature.
    pub is_resolution: bool,
}

/// How far the values are from whole multiples of a unit: the mean square, in units.
struct Remainders<'a>(&'a [f64]);

impl Remainders<'_> {
    fn at(&self, unit: f64) -> f64 {
        self.0.iter().map(|value| (value / unit - (value / unit).round_ties_even()).powi(2)).sum::<f64>()
            / self.0.len() as f64
    }
}

impl CostFunction for Remainders<'_> {
    type Param = f64;
    type Output = f64;

    /// In the reciprocal of the unit, where each dip is a parabola.
    fn cost(&self, per_unit: &f64) -> Result<f64, Error> {
        Ok(self.at(1.0 / per_unit))
    }
}

impl Divisor {
    /// The unit of the column's values at `rows`, if they have one that neither chance nor their recording explains.
    pub fn find(column: usize, numbers: &Numbers, rows: &[usize], meter: &Meter) -> Option<Self> {
        let mut sizes: Vec<f64> =
            rows.iter().take(MOST_VALUES).map(|&row| numbers.values[row].abs()).filter(|size| *size > 0.0).collect();
        sizes.sort_by(f64::total_cmp);
        // A value that comes twice is no more evidence than once.
        sizes.dedup();
        let (&least, &most) = sizes.first().zip(sizes.last()).filter(|_| sizes.len() >= 4)?;
        let values: Vec<f64> = sizes.iter().map(|size| size / most).collect();
        let (count, rounding) = (values.len() as f64, numbers.step / most / 12_f64.sqrt());

        // The least value is 1, 2, 3, … units. Past the point where a unit is a few steps of recording, all would fit.
        let last = MOST_MULTIPLE.min(most / (4.0 * numbers.step));
        let first = (0.9 * most / least).max(1.5 * most / (most - least));
        let trials = (0..).map(|step| first + 0.1 * f64::from(step)).take_while(|&per_unit| per_unit <= last);
        let evidence = |per_unit: f64, square: f64| {
            let variance = square.max((rounding * per_unit).powi(2)).max(1e-24);
            -0.5 * (count - 1.0) * (TAU * E * variance).log2() - 2.0 * per_unit.log2()
        };
        let rough =
            trials.map(|per_unit| (evidence(per_unit, Remainders(&values[..]).at(1.0 / per_unit).max(1e-3)), per_unit));
        meter.charge(values.len() * 10 * (last - first).max(0.0) as usize, 1.5);
        let (_, near) = rough.max_by(|a, b| a.0.total_cmp(&b.0)).filter(|best| best.0 > -4.0)?;
        let solver = BrentOpt::new(near - 0.1, near + 0.1).set_tolerance(1e-15, 1e-15);
        let solved = Executor::new(Remainders(&values), solver).configure(|state| state.max_iters(60)).run().ok()?;
        let (per_unit, square) = (*solved.state().get_best_param()?, solved.state().get_best_cost());

        let multiples: Vec<f64> = values.iter().map(|value| (value * per_unit).round()).collect();
        let (unit, deviation) = (most / per_unit, (square * count / (count - 1.0)).sqrt() * most / per_unit);
        // Settings on a dial are multiples too: of a round number, or one after another with no error.
        let is_exact = deviation < 0.45 * numbers.step.max(most * 1e-9);
        let is_round = (crate::text::significant(unit, 2).parse::<f64>().ok()? / unit - 1.0).abs() < 1e-6;
        let is_ladder = multiples.windows(2).all(|pair| pair[1] - pair[0] == 1.0);
        let evidence = evidence(per_unit, square);
        let standard_error = deviation / multiples.iter().map(|multiple| multiple * multiple).sum::<f64>().sqrt();
        // Any two or three clumps of values lie near some multiples, however many values they hold.
        let clumps = multiples.chunk_by(|a, b| a == b).count();
        let is_telling = evidence > LEAST_EVIDENCE
            && clumps >= 4
            && deviation < MOST_DEVIATION * unit
            && !(is_exact && (is_round || is_ladder));
        // A reading has many steps, and no error in their count: the same count is written the same way each time.
        let is_read = clumps > MANY_READINGS
            && 10 * clumps > 9 * values.len()
            && (0.1..1.0).contains(&(deviation / numbers.step));
        let is_fine = multiples[multiples.len() - 1] - multiples[0] > MOST_STEPS;
        let is_resolution = is_read || (is_fine && deviation < numbers.step.max(most * 1e-9));
        is_telling.then_some(Self {
            column,
            unit,
            standard_error,
            deviation,
            values: values.len(),
            evidence,
            is_resolution,
        })
    }
}
