//! Closed forms and growth rates. The law finder says which terms a formula has, and the constants are settled here.

use num_integer::Integer;
use serde::{Deserialize, Serialize};

use crate::concepts::lab::{NONE, Table, UNKNOWN};

/// The most terms in a closed form.
const MOST_TERMS: usize = 10;
/// The errors, in per cent, that a growth rate may own to.
const TOLERANCES: [u8; 5] = [1, 2, 5, 10, 20];
/// By this factor the stated error exceeds the worst that has been seen.
const MARGIN: f64 = 1.1;
/// The most that the ratio of a function to its order may drift while the rate is fitted, without a logarithm and
/// with one. A plain power that is right settles fast.
const MOST_DRIFT: [f64; 2] = [0.015, 0.05];

/// How one term of a formula grows: as `base`ⁿ · n^`power` · (ln n)^`logs`. Faster orders compare greater.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub struct Order {
    /// What it is multiplied by at each step of n.
    pub base: f64,
    /// Its power of n.
    pub power: f64,
    /// Its power of ln n.
    pub logs: f64,
}

/// A sum of whole multiples of nᵏ · bⁿ, over a whole divisor.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ClosedForm {
    /// Each term's multiple, k and b, the fastest first.
    pub terms: Vec<(i64, u32, u32)>,
    pub divisor: i64,
}

/// c · n^p · (ln n)^q, with the error within which it gives a function from [`Rate::FROM`] on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Rate {
    /// A million times c.
    pub millionths: u32,
    /// Twice p.
    pub half_powers: i8,
    /// Twice q.
    pub half_logs: i8,
    pub percent: u8,
}

fn whole(value: f64, slack: f64) -> Option<i32> {
    ((value - value.round()).abs() <= slack && value.abs() <= 40.0).then_some(value.round() as i32)
}

fn monomial(n: u64, power: u32, base: u32) -> Option<i128> {
    i128::from(n).checked_pow(power)?.checked_mul(i128::from(base).checked_pow(n.try_into().ok()?)?)
}

impl ClosedForm {
    /// The form with these orders and the lower ones that goes through a function's first values from 2, exactly.
    pub fn through(orders: &[Order], table: &Table) -> Option<Self> {
        let mut shapes = vec![(1, 0)];
        for order in orders.iter().filter(|order| order.power >= 0.0) {
            let base = u32::try_from(whole(order.base, 1e-6)?).ok().filter(|&base| base > 0 && order.logs == 0.0)?;
            shapes.extend((0..=whole(order.power, 1e-6)? as u32).map(|power| (base, power)));
        }
        shapes.sort_unstable_by(|a, b| b.cmp(a));
        shapes.dedup();
        let equation = |n: u64| {
            let value = Some(table.get(n)).filter(|&value| value < NONE).map(i128::from);
            shapes.iter().map(|&(base, power)| monomial(n, power, base)).chain([value]).collect()
        };
        (shapes.len() <= MOST_TERMS).then_some(())?;
        let constants = solve((2..).take(shapes.len()).map(equation).collect::<Option<_>>()?)?;
        let divisor =
            constants.iter().try_fold(1_i64, |all, &(_, own)| (all / all.gcd(&own)).checked_mul(own.abs()))?;
        let term = |(&(above, below), &(base, power)): (&(i64, i64), &(u32, u32))| {
            Some((above.checked_mul(divisor / below)?, power, base))
        };
        let terms = constants.iter().zip(&shapes).filter(|(constant, _)| constant.0 != 0).map(term);
        Some(Self { terms: terms.collect::<Option<_>>()?, divisor })
    }

    /// Its value as an entry of a table. One that is no whole number, or is negative, is no value.
    pub fn at(&self, n: u64) -> u64 {
        let add = |sum: i128, &(multiple, power, base): &(i64, u32, u32)| {
            sum.checked_add(monomial(n, power, base)?.checked_mul(multiple.into())?)
        };
        let divisor = i128::from(self.divisor.max(1));
        match self.terms.iter().try_fold(0, add) {
            Some(sum) if sum < 0 || sum % divisor != 0 => NONE,
            Some(sum) if sum / divisor < NONE.into() => (sum / divisor) as u64,
            _ => UNKNOWN,
        }
    }
}

/// Gauss and Jordan's elimination in whole numbers. Each row ends with its right side, and each unknown is a fraction.
fn solve(mut rows: Vec<Vec<i128>>) -> Option<Vec<(i64, i64)>> {
    let size = rows.len();
    for column in 0..size {
        let first = (column..size).find(|&row| rows[row][column] != 0)?;
        rows.swap(column, first);
        let pivot = rows[column].clone();
        for (place, row) in rows.iter_mut().enumerate() {
            let (own, other) = if place == column { (1, 0) } else { (pivot[column], row[column]) };
            for (entry, above) in row.iter_mut().zip(&pivot) {
                *entry = entry.checked_mul(own)?.checked_sub(above.checked_mul(other)?)?;
            }
            let common = row.iter().fold(0, |common, entry| entry.gcd(&common)).max(1);
            row.iter_mut().for_each(|entry| *entry /= common);
        }
    }
    rows.iter().enumerate().map(|(at, row)| Some((row[size].try_into().ok()?, row[at].try_into().ok()?))).collect()
}

impl Rate {
    /// The least argument of which a growth rate speaks.
    pub const FROM: u64 = 1000;

    /// The rate of this order that a function keeps to as far as `top`, if there is one, with the drift of their ratio.
    pub fn of(order: Order, table: &Table, top: u64) -> Option<(f64, Self)> {
        let halves = |exponent: f64| whole(2.0 * exponent, 0.04).map(|halves| halves as i8);
        let (half_powers, half_logs) = (halves(order.power).filter(|&halves| halves > 0)?, halves(order.logs)?);
        let bare = Self { millionths: 1_000_000, half_powers, half_logs, percent: 0 };
        let ratios = Vec::from_iter((Self::FROM..=top).map(|n| table.get(n) as f64 / bare.at(n)));
        let worst = |factor: f64| ratios.iter().map(|ratio| (ratio / factor - 1.0).abs()).fold(0.0, f64::max);
        let late = &ratios[ratios.len() / 2..];
        let factor = late.iter().sum::<f64>() / late.len() as f64;
        (order.base == 1.0
            && (1e-3..1e3).contains(&factor)
            && worst(factor) <= MOST_DRIFT[usize::from(half_logs != 0)])
        .then_some(())?;
        let stated = |factor: f64| {
            let percent = TOLERANCES.into_iter().find(|&it| MARGIN * worst(factor) <= f64::from(it) / 100.0)?;
            Some(Self { millionths: (factor * 1e6).round() as u32, percent, ..bare })
        };
        // Beside a logarithm, a factor this near to 1 cannot be told from a term of the next lower order.
        let is_one = (factor - 1.0).abs() < if half_logs == 0 { 0.002 } else { 1.5 / libm::log(top as f64) };
        let rounded = || stated(format!("{factor:.2e}").parse().ok()?);
        Some((worst(factor), is_one.then(|| stated(1.0)).flatten().or_else(rounded)?))
    }

    fn at(self, n: u64) -> f64 {
        let root = |of: f64, halves: i8| of.sqrt().powi(halves.into());
        f64::from(self.millionths) / 1e6 * root(n as f64, self.half_powers) * root(libm::log(n as f64), self.half_logs)
    }

    /// Whether a function's value at `n` is as near as the rate says.
    pub fn admits(self, n: u64, value: u64) -> bool {
        n < Self::FROM || (value as f64 / self.at(n) - 1.0).abs() <= f64::from(self.percent) / 100.0
    }
}
