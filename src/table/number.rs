//! Numbers as people write them, with the precision to which they were recorded.

use super::Decimal;

const MOST_DIGITS: u8 = 17;
/// The powers of ten that a float holds exactly.
const POWERS: [f64; 23] = [
    1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20,
    1e21, 1e22,
];

/// The powers of five that 64 bits hold.
const FIVES: [u64; 28] = {
    let (mut powers, mut power) = ([1; 28], 1);
    while power < powers.len() {
        powers[power] = 5 * powers[power - 1];
        power += 1;
    }
    powers
};

/// How finely a number, or the finest of several, was recorded.
#[derive(Clone, Copy, Debug)]
pub(super) struct Precision {
    /// The exponent of the last digit's place.
    pub place: i32,
    /// The digits as a whole number, which tells how many are significant.
    pub figures: u64,
}

impl Precision {
    /// That of no number at all.
    pub const NONE: Self = Self { place: i32::MAX, figures: 0 };

    pub fn finest(self, other: Self) -> Self {
        Self { place: self.place.min(other.place), figures: self.figures.max(other.figures) }
    }

    pub fn step(self) -> f64 {
        if self.place == i32::MAX { 1.0 } else { format!("1e{}", self.place.clamp(-307, 308)).parse().unwrap_or(1.0) }
    }

    pub fn digits(self) -> u8 {
        (self.figures.max(1).ilog10() as u8 + 1).min(MOST_DIGITS)
    }

    /// The finest of this and the shortest decimals that give `values` back. `single` says that they had 32 bits.
    pub fn with(mut self, values: &[f64], single: bool) -> Self {
        for block in values.chunks(1024) {
            // Values that fill every bit were never rounded, and more of them say no more.
            if self.digits() >= if single { 8 } else { 16 } {
                break;
            }
            // Once some value has had every digit, only a small one can have a finer one.
            let mut small = f64::INFINITY;
            for &value in block {
                if value.abs() < small {
                    self = self.finest(self.on_grid(value, single).unwrap_or_else(|| Self::shortest(value, single)));
                    if self.figures >= 10_u64.pow(u32::from(MOST_DIGITS) - 1) {
                        small = 1.000_001 * 10_f64.powi(self.place + i32::from(MOST_DIGITS) - 1);
                    }
                }
            }
        }
        self
    }

    /// The precision of `value` if it has no digit finer than `self`, found without writing it out.
    fn on_grid(self, value: f64, single: bool) -> Option<Self> {
        let power = *POWERS.get(usize::try_from(-self.place.min(0)).ok()?)?;
        let scaled = Some(value.abs() * power).filter(|scaled| *scaled < if single { 1e7 } else { 1e15 })?;
        let mut found = Self { place: self.place.min(0), figures: (scaled + 0.5) as i64 as u64 };
        let rounded = found.figures as i64 as f64 / power;
        let fits = if single { rounded as f32 == value.abs() as f32 } else { rounded == value.abs() };
        while found.figures > self.figures && found.place < 0 && found.figures.is_multiple_of(10) {
            found = Self { place: found.place + 1, figures: found.figures / 10 };
        }
        fits.then_some(found)
    }

    fn shortest(value: f64, single: bool) -> Self {
        let text = if single { format!("{:e}", value as f32) } else { format!("{value:e}") };
        scan(text.as_bytes(), b'.').map_or(Self::NONE, |(number, _)| number.precision)
    }
}

/// A cell's value.
#[derive(Clone, Copy, Debug)]
pub(super) struct Number {
    pub value: f64,
    pub precision: Precision,
}

impl Number {
    pub const GAP: Self = Self { value: f64::NAN, precision: Precision::NONE };
}

/// Adds the digits at `at` to `figures`, which wraps round if there are too many.
#[inline(always)]
fn take_digits(bytes: &[u8], mut at: usize, figures: &mut u64) -> usize {
    while let Some(digit) = bytes.get(at).map(|byte| byte.wrapping_sub(b'0')).filter(|digit| *digit < 10) {
        *figures = figures.wrapping_mul(10).wrapping_add(digit.into());
        at += 1;
    }
    at
}

/// As [`take_digits`], but eight bytes at a time within one word (Lemire 2021), which pays for long runs.
#[inline(always)]
fn take_many_digits(bytes: &[u8], mut at: usize, figures: &mut u64) -> usize {
    const ONES: u64 = 0x0101_0101_0101_0101;
    const SCALES: [u64; 9] = [1, 10, 100, 1_000, 10_000, 100_000, 1_000_000, 10_000_000, 100_000_000];
    while let Some(word) = bytes.get(at..).and_then(<[u8]>::first_chunk) {
        let digits = u64::from_le_bytes(*word) ^ (ONES * u64::from(b'0'));
        let past_nine = (digits.wrapping_add(ONES * 0x76) | digits) & (ONES * 0x80);
        let count = past_nine.trailing_zeros() / 8;
        let singles = digits.unbounded_shl(64 - 8 * count);
        let pairs = (singles.wrapping_mul(10 << 8 | 1) >> 8) & 0x00ff_00ff_00ff_00ff;
        let fours = (pairs.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_ffff_0000_ffff;
        let value = fours.wrapping_mul(10_000 << 32 | 1) >> 32;
        *figures = figures.wrapping_mul(SCALES[count as usize]).wrapping_add(value);
        at += count as usize;
        if count < 8 {
            return at;
        }
    }
    take_digits(bytes, at, figures)
}

/// The plain number that opens `bytes`, such as `-1.5e3`, and its length. This is the reader's inner loop.
#[inline(always)]
pub(super) fn scan(bytes: &[u8], mark: u8) -> Option<(Number, usize)> {
    let first = *bytes.first()?;
    let start = usize::from(first == b'-') | usize::from(first == b'+');
    let mut figures = 0;
    let mut end = take_digits(bytes, start, &mut figures);
    let (mut count, mut place) = (end - start, 0_i32);
    if bytes.get(end) == Some(&mark) {
        let decimals = take_many_digits(bytes, end + 1, &mut figures) - end - 1;
        (end, count, place) = (end + 1 + decimals, count + decimals, -(decimals as i32));
    }
    if count == 0 {
        return None;
    }
    if count > 19 {
        let is_significant = bytes[start..end].iter().skip_while(|&&byte| byte == b'0' || byte == mark);
        figures = if is_significant.count() > 19 { u64::MAX } else { figures };
    }
    if matches!(bytes.get(end), Some(b'e' | b'E')) {
        let sign = bytes.get(end + 1).copied().filter(|sign| matches!(sign, b'-' | b'+'));
        let (from, mut exponent) = (end + 1 + usize::from(sign.is_some()), 0);
        let to = take_digits(bytes, from, &mut exponent);
        if (1..=4).contains(&(to - from)) {
            (end, place) = (to, if sign == Some(b'-') { place - exponent as i32 } else { place + exponent as i32 });
        }
    }
    // Clinger (1990): one operation on two exact floats rounds correctly.
    let size = match POWERS.get(place.unsigned_abs() as usize).filter(|_| figures < 1 << 53) {
        Some(power) if place < 0 => figures as i64 as f64 / power,
        Some(power) => figures as i64 as f64 * power,
        None if (-27..0).contains(&place) && figures < u64::MAX && figures > 0 => {
            divided(figures, place.unsigned_abs())
        }
        None => rounded(&bytes[start..end], mark)?,
    };
    let value = f64::from_bits(size.to_bits() | u64::from(first == b'-') << 63);
    Some((Number { value, precision: Precision { place, figures } }, end))
}

/// `figures` over 10 to the `power`, correctly rounded: a quotient of 63 bits or more, and a bit for any remainder.
#[inline(always)]
fn divided(figures: u64, power: u32) -> f64 {
    let fives = FIVES[power as usize];
    let (above, below) = (figures.leading_zeros(), fives.leading_zeros());
    let (dividend, divisor) = (u128::from(figures << above) << 63, u128::from(fives << below));
    let quotient = dividend / divisor;
    let bits = quotient as u64 | u64::from(quotient * divisor != dividend);
    bits as f64 * f64::from_bits(u64::from(1023 + below - 63 - above - power) << 52)
}

#[inline(never)]
fn rounded(text: &[u8], mark: u8) -> Option<f64> {
    if mark != b'.' {
        return rounded(&text.iter().map(|&byte| if byte == mark { b'.' } else { byte }).collect::<Vec<_>>(), b'.');
    }
    fast_float2::parse(text).ok().filter(|value: &f64| value.is_finite())
}

impl Decimal {
    pub(super) fn byte(self) -> u8 {
        if self == Self::Point { b'.' } else { b',' }
    }
}

/// The number that is the whole of `cell`, in any usual dress: `1,234.5`, `1 234,5`, `−3`, `(3)`, `3-`, `2×10^5`.
pub(super) fn parse(cell: &str, decimal: Decimal) -> Option<Number> {
    let whole = |text: &str| scan(text.as_bytes(), decimal.byte()).filter(|found| found.1 == text.len());
    whole(cell).or_else(|| whole(&undressed(cell, decimal)?)).map(|(number, _)| number)
}

fn undressed(cell: &str, decimal: Decimal) -> Option<String> {
    if cell.len() > 64 || cell.starts_with(char::is_alphabetic) {
        return None;
    }
    let plain = |c: char| match c {
        '−' | '–' => '-',
        '\u{a0}' | '\u{2009}' | '\u{202f}' | '\'' | '’' => ' ',
        '！'..='～' => char::from((c as u32 - 0xfee0) as u8),
        'D' | 'd' if cell.contains('.') => 'e',
        other => other,
    };
    let mut text: String = cell.chars().map(plain).collect();
    if let Some((figures, power)) = text.split_once("10^") {
        text = format!("{}e{power}", figures.trim_end().strip_suffix(['×', 'x', '*', '·'])?.trim_end());
    }
    let in_brackets = text.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
    let (sign, text) = match in_brackets.or_else(|| text.strip_suffix('-')).or_else(|| text.strip_prefix('-')) {
        Some(size) => ("-", size),
        None => ("", text.strip_prefix('+').unwrap_or(&text)),
    };
    let (whole, rest) = text.split_at(text.find([decimal.byte().into(), 'e', 'E']).unwrap_or(text.len()));
    let thousands = if whole.contains(' ') {
        ' '
    } else if decimal == Decimal::Point {
        ','
    } else {
        '.'
    };
    let groups: Vec<&str> = whole.split(thousands).collect();
    // Groups of two are India's lakhs and crores.
    let is_grouped = |first: &str, middle: &[&str], last: &str| {
        let fits = |size| (1..=size).contains(&first.len()) && middle.iter().all(|group| group.len() == size);
        (fits(3) || (thousands == ',' && fits(2))) && last.len() == 3 && !first.starts_with('0')
    };
    let is_sound = match &groups[..] {
        [first, middle @ .., last] => is_grouped(first, middle, last) && !rest.starts_with(['e', 'E']),
        _ => true,
    };
    (is_sound && !whole.starts_with(['+', '-'])).then(|| format!("{sign}{}{rest}", groups.concat()))
}
