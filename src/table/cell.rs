//! What one cell of text may be: a gap, a value in one of several forms, or a word.

use std::borrow::Cow;

use super::number::{self, Number};
use super::{DateOrder, Decimal, date};
use crate::units::Unit;

/// Gaps in any column. Case matters, because `Na` is sodium.
const GAPS: &[&str] = &["", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "null", "NULL", "\\N", "?"];
/// Gaps among values too, in any case.
const GAPS_AMONG_VALUES: &[&str] =
    &["na", "n/a", "n.a.", "nan", "-nan", "nat", "null", "none", "missing", "-", "--", "---", "–", "—", ".", ".."];
const CURRENCIES: [char; 5] = ['$', '€', '£', '¥', '₹'];

/// The words and numbers that stand for a gap.
#[derive(Clone, Debug, Default)]
pub(super) struct Gaps {
    words: Vec<String>,
    numbers: Vec<f64>,
}

impl Gaps {
    /// The usual ones, and the user's own.
    pub fn with(words: &[String]) -> Self {
        let words: Vec<String> = words.iter().map(|word| word.trim().to_owned()).collect();
        Self { numbers: words.iter().filter_map(|word| word.parse().ok()).collect(), words }
    }

    pub fn among_labels(&self, cell: &str) -> bool {
        GAPS.contains(&cell) || self.among_typed_labels(cell)
    }

    /// Where gaps have a mark of their own, `NA` is Namibia.
    pub fn among_typed_labels(&self, cell: &str) -> bool {
        cell.is_empty() || self.words.iter().any(|word| word == cell)
    }

    pub fn among_values(&self, cell: &str) -> bool {
        self.among_labels(cell) || GAPS_AMONG_VALUES.iter().any(|gap| gap.eq_ignore_ascii_case(cell))
    }

    pub fn has_sentinels(&self) -> bool {
        !self.numbers.is_empty()
    }

    #[inline]
    pub fn is_sentinel(&self, value: f64) -> bool {
        self.has_sentinels() && self.numbers.contains(&value)
    }
}

/// The way in which a value is written.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Form {
    /// A number, and the unit typed beside it, if any.
    Number(String),
    Date,
    /// Hours, minutes and seconds.
    Clock,
}

impl Form {
    /// The form of `cell`, or `None` for a word.
    pub fn of(cell: &str) -> Option<Self> {
        let is_number =
            |text: &str| [Decimal::Point, Decimal::Comma].iter().any(|&mark| number::parse(text, mark).is_some());
        let is_date = |&order: &DateOrder| date::parse(cell, order).is_some();
        if is_number(cell) {
            Some(Self::Number(String::new()))
        } else if !cell.contains(|c: char| c.is_ascii_digit()) {
            None
        } else if [DateOrder::DayFirst, DateOrder::MonthFirst].iter().any(is_date) {
            Some(Self::Date)
        } else if date::clock(cell).is_some() {
            Some(Self::Clock)
        } else {
            let (figures, unit) = beside_unit(cell)?;
            // `3A` and `2d` are more often names than amperes and days.
            let is_name =
                || unit.len() == 1 && unit != "%" && cell.len() == figures.len() + 1 && !figures.contains('.');
            let is_unit = || unit.starts_with(CURRENCIES) || (!is_name() && Unit::parse(unit).dimension().is_some());
            (is_number(&figures) && is_unit()).then(|| Self::Number(unit.to_owned()))
        }
    }

    /// "a number", for messages.
    pub fn described(&self) -> String {
        match self {
            Self::Number(unit) if unit.is_empty() => "a number".to_owned(),
            Self::Number(unit) => format!("a number in {unit}"),
            Self::Date => "a date".to_owned(),
            Self::Clock => "a time".to_owned(),
        }
    }
}

/// Splits `12.5 kg` or `-$3` into its figures and its unit.
pub(super) fn beside_unit(cell: &str) -> Option<(Cow<'_, str>, &str)> {
    if let Some((at, sign)) = cell.match_indices(CURRENCIES).next().filter(|(at, _)| *at <= 1) {
        return Some((format!("{}{}", &cell[..at], cell[at + sign.len()..].trim()).into(), sign));
    }
    let is_exponent = |at: usize| {
        let rest = cell[at..].strip_prefix(['e', 'E']).map(|rest| rest.trim_start_matches(['+', '-']));
        rest.is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
    };
    let opens_unit = |&(at, c): &(usize, char)| {
        (c.is_alphabetic() || "%‰°℃℉".contains(c) || CURRENCIES.contains(&c)) && !is_exponent(at)
    };
    let (figures, unit) = cell.split_at(cell.char_indices().find(opens_unit)?.0);
    Some((figures.trim_end().into(), unit))
}

/// How the values of a column are to be read.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Notation {
    /// Numbers with no mark in them, in a file that has not yet shown its decimal mark.
    Whole,
    /// Numbers, beside which the unit may be typed.
    Numbers(Decimal, String),
    Dates(DateOrder),
    Clock,
}

impl Notation {
    pub fn read(&self, cell: &str) -> Option<Number> {
        match self {
            Self::Whole => number::parse(cell, Decimal::Point).filter(|_| !cell.contains(['.', ','])),
            Self::Numbers(decimal, unit) => number::parse(cell, *decimal).or_else(|| {
                beside_unit(cell).filter(|found| found.1 == unit).and_then(|found| number::parse(&found.0, *decimal))
            }),
            Self::Dates(order) => date::parse(cell, *order),
            Self::Clock => date::clock(cell),
        }
    }

    /// "a number", for messages. If `cell` would do with another mark or order, it names the one in use.
    pub fn described(&self, cell: &str) -> String {
        let form = match self {
            Self::Whole => Form::Number(String::new()),
            Self::Numbers(_, unit) => Form::Number(unit.clone()),
            Self::Dates(_) => Form::Date,
            Self::Clock => Form::Clock,
        };
        let detail = match self {
            _ if Form::of(cell).as_ref() != Some(&form) => "",
            Self::Numbers(Decimal::Point, _) => " with a decimal point (see --decimal)",
            Self::Numbers(Decimal::Comma, _) => " with a decimal comma (see --decimal)",
            Self::Dates(DateOrder::DayFirst) => " with the day first (see --dates)",
            Self::Dates(DateOrder::MonthFirst) => " with the month first (see --dates)",
            _ => "",
        };
        form.described() + detail
    }
}

/// The start of `cell`, short enough for a message.
pub(super) fn excerpt(cell: &str) -> String {
    let line = cell.replace(['\r', '\n'], " ");
    line.char_indices().nth(40).map_or_else(|| line.clone(), |(end, _)| format!("{}…", &line[..end]))
}
