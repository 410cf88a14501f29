//! From the text of a unit to its symbols and their exponents.
//!
//! `*` and `/` work from left to right. A space or a dot binds tighter, so `J/mol K` is `J/(mol*K)`, as its writer means.

use super::{Factor, known};

/// Longer text is a label. This also bounds the depth of brackets.
const MOST_BYTES: usize = 120;
const SUPERSCRIPTS: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻";

/// The factors of `text`, or `None` if it is not a product of powers.
pub(super) fn factors(text: &str) -> Option<Vec<Factor>> {
    if matches!(text, "" | "-" | "–" | "—" | "none" | "unitless" | "dimensionless") {
        return Some(Vec::new());
    }
    if text.len() > MOST_BYTES {
        return None;
    }
    if text != "1" && known::meaning(text).is_some() {
        return Some(vec![(text.to_owned(), 1.0)]);
    }
    let plain = text.replace("**", "^").replace(" per ", "/").replace(['−', '–'], "-").replace('×', "*");
    let mut parser = Parser { rest: plain.trim_start_matches(['*', ' ']) };
    parser.quotient().filter(|_| parser.rest.is_empty())
}

struct Parser<'a> {
    rest: &'a str,
}

impl<'a> Parser<'a> {
    fn take(&mut self, marks: &[char]) -> bool {
        self.rest.trim_start().strip_prefix(marks).map(|rest| self.rest = rest.trim_start()).is_some()
    }

    fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let (taken, rest) = self.rest.split_at(self.rest.find(|c| !wanted(c)).unwrap_or(self.rest.len()));
        self.rest = rest;
        taken
    }

    fn quotient(&mut self) -> Option<Vec<Factor>> {
        let mut factors = if self.rest.starts_with('/') { Vec::new() } else { self.run()? };
        loop {
            let sign = match () {
                () if self.take(&['*']) => 1.0,
                () if self.take(&['/']) => -1.0,
                () => return Some(factors),
            };
            factors.extend(self.run()?.into_iter().map(|(symbol, power)| (symbol, sign * power)));
        }
    }

    /// Powers that stand side by side. Unknown words that do so are prose, not a product.
    fn run(&mut self) -> Option<Vec<Factor>> {
        let mut factors = self.power()?;
        loop {
            self.rest = self.rest.trim_start();
            if self.rest.is_empty() || self.rest.starts_with(['*', '/', ')']) {
                return Some(factors);
            }
            let is_dotted = self.take(&['·', '⋅', '.']);
            factors.extend(self.power()?);
            if !is_dotted && factors.iter().any(|(symbol, _)| known::meaning(symbol).is_none()) {
                return None;
            }
        }
    }

    fn power(&mut self) -> Option<Vec<Factor>> {
        let base = if self.take(&['(']) { self.quotient().filter(|_| self.take(&[')']))? } else { self.symbol()? };
        let power = self.exponent()?;
        Some(base.into_iter().map(|(symbol, own)| (symbol, own * power)).collect())
    }

    fn symbol(&mut self) -> Option<Vec<Factor>> {
        let start = self.rest;
        if start.starts_with(|c: char| c.is_ascii_digit()) {
            let (value, length) = fast_float2::parse_partial::<f64, _>(start).ok()?;
            self.rest = &start[length..];
            return Some(if value == 1.0 { Vec::new() } else { vec![(start[..length].to_owned(), 1.0)] });
        }
        let ends = |c: char| c.is_whitespace() || "*/^()·⋅.-+,".contains(c) || SUPERSCRIPTS.contains(c);
        let word = self.take_while(|c| !ends(c));
        // The digit of `m3` is an exponent, and that of `CO2` is not.
        let stem = word.trim_end_matches(|c: char| c.is_ascii_digit());
        let symbol = if known::meaning(stem).is_some() { stem } else { word };
        self.rest = &start[symbol.len()..];
        (!symbol.is_empty()).then(|| vec![(symbol.to_owned(), 1.0)])
    }

    fn exponent(&mut self) -> Option<f64> {
        let raised = self.take_while(|c| SUPERSCRIPTS.contains(c));
        if !raised.is_empty() {
            let lowered = |c| "0123456789-".chars().nth(SUPERSCRIPTS.chars().position(|raised| raised == c)?);
            return raised.chars().map(lowered).collect::<Option<String>>()?.parse().ok();
        }
        if !self.take(&['^']) {
            let digits = self.take_while(|c| c.is_ascii_digit() || c == '-');
            return if digits.is_empty() { Some(1.0) } else { digits.parse().ok() };
        }
        if !self.take(&['(', '{']) {
            return self.decimal();
        }
        let above = self.decimal()?;
        let below = if self.take(&['/']) { self.decimal()? } else { 1.0 };
        (self.take(&[')', '}']) && below != 0.0).then_some(above / below)
    }

    fn decimal(&mut self) -> Option<f64> {
        self.take_while(|c| c.is_ascii_digit() || "+-.".contains(c)).parse().ok()
    }
}
