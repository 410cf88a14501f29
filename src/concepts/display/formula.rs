//! Closed forms and growth rates as a textbook would write them.

use num_integer::Integer;

use crate::concepts::conjectures::{ClosedForm, Rate};
use crate::text::superscript;

/// The greatest a and b among the factors an + b that are sought.
const LARGEST_ROOT: i128 = 12;

fn raised(base: &str, power: u32) -> String {
    match power {
        0 => String::new(),
        1 => base.to_owned(),
        2..=9 => format!("{base}{}", superscript(power.into())),
        _ => format!("{base}^{power}"),
    }
}

/// A sum of multiples of nᵏ · bⁿ.
fn sum(terms: impl IntoIterator<Item = (i128, u32, u32)>) -> String {
    let mut text = String::new();
    for (multiple, power, base) in terms.into_iter().filter(|term| term.0 != 0) {
        text += [["", "−"], [" + ", " − "]][usize::from(!text.is_empty())][usize::from(multiple < 0)];
        let is_bare = multiple.abs() == 1 && (power, base) != (0, 1);
        let front = if is_bare { String::new() } else { multiple.abs().to_string() } + &raised("n", power);
        text += &match (base, &*front) {
            (1, _) => front,
            (_, "") => format!("{base}^n"),
            _ => format!("{front}·{base}^n"),
        };
    }
    text
}

/// A polynomial, highest power first, over an + b, if that leaves nothing over.
fn divided(polynomial: &[i128], a: i128, b: i128) -> Option<Vec<i128>> {
    let (&last, rest) = polynomial.split_last().filter(|(_, rest)| !rest.is_empty())?;
    let mut quotient: Vec<i128> = Vec::new();
    for &coefficient in rest {
        let (next, over) = (coefficient - b * quotient.last().unwrap_or(&0)).div_rem(&a);
        quotient.push((over == 0).then_some(next)?);
    }
    (last == b * quotient.last()?).then_some(quotient)
}

/// A polynomial as its whole factor, its linear factors and what is left.
fn factors(mut polynomial: Vec<i128>) -> Vec<String> {
    let common = polynomial.iter().fold(0, |common, own| own.gcd(&common)).max(1);
    polynomial.iter_mut().for_each(|own| *own /= common);
    let mut factors = Vec::from_iter((common > 1).then(|| common.to_string()));
    let shifts = (0..=LARGEST_ROOT).flat_map(|b| [-b, b]);
    for (a, b) in (1..=LARGEST_ROOT).flat_map(|a| shifts.clone().map(move |b| (a, b))) {
        let mut times = 0;
        while let Some(quotient) = divided(&polynomial, a, b) {
            (polynomial, times) = (quotient, times + 1);
        }
        let linear = if b == 0 { "n".to_owned() } else { format!("({})", sum([(a, 1, 1), (b, 0, 1)])) };
        factors.extend((times > 0).then(|| raised(&linear, times)));
    }
    let rest = polynomial.iter().zip((0..polynomial.len() as u32).rev()).map(|(&own, power)| (own, power, 1));
    factors.extend((polynomial != [1]).then(|| format!("({})", sum(rest))));
    factors
}

/// Such as n(n + 1)(2n + 1)/6.
pub fn closed(ClosedForm { terms, divisor }: &ClosedForm) -> String {
    let above = match terms[..] {
        [(_, degree @ ..=12, 1), ..] => {
            let of = |power| terms.iter().find(|term| term.1 == power).map_or(0, |term| term.0.into());
            factors((0..=degree).rev().map(of).collect())
        }
        _ => vec![format!("({})", sum(terms.iter().map(|&(multiple, power, base)| (multiple.into(), power, base))))],
    };
    match (&above[..], divisor) {
        ([only], 1) => only.strip_prefix('(').and_then(|it| it.strip_suffix(')')).unwrap_or(only).to_owned(),
        (_, 1) => above.concat(),
        _ => format!("{}/{divisor}", above.concat()),
    }
}

/// Such as n/ln(n).
pub fn rate(rate: Rate) -> String {
    let power = |base: &str, halves: i8| {
        let root = if halves % 2 == 0 { String::new() } else { format!("√{base}") };
        raised(base, u32::from(halves.unsigned_abs() / 2)) + &root
    };
    let factor = Some(f64::from(rate.millionths) / 1e6).filter(|&factor| factor != 1.0).map(|it| it.to_string());
    let link = ["/", "", "·"][(rate.half_logs.signum() + 1) as usize];
    format!("{}{}{link}{}", factor.unwrap_or_default(), power("n", rate.half_powers), power("ln(n)", rate.half_logs))
}
