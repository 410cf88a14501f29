//! What Parquet's stored values stand for, and how they become cells.

use std::borrow::Cow;

use parquet::basic::{ConvertedType, LogicalType, TimeUnit, Type};
use parquet::schema::types::ColumnDescriptor;

use super::BATCH_ROWS;
use crate::table::cell::Gaps;
use crate::table::date::{self, SECONDS_A_DAY};
use crate::table::heading::{Heading, Role};
use crate::table::pile::{LabelPile, NumberPile, Pile};
use crate::table::{Decimal, MOST_CELL_BYTES, number};

/// What a column's stored values stand for.
#[derive(Clone, Copy, PartialEq)]
pub enum Meaning {
    /// A number, once it is divided by this.
    Scaled(f64),
    Unsigned,
    /// A date, in so many ticks a day.
    Date(f64),
    /// A time of day or a duration, in so many ticks a second.
    Time(f64),
    Half,
    Text,
}

impl Meaning {
    /// `None` for lists, maps and binary data.
    pub fn of(column: &ColumnDescriptor) -> Option<Self> {
        let ticks = |unit: &TimeUnit| match unit {
            TimeUnit::MILLIS => 1e3,
            TimeUnit::MICROS => 1e6,
            TimeUnit::NANOS => 1e9,
        };
        Some(match (column.logical_type_ref(), column.converted_type(), column.physical_type()) {
            _ if column.max_rep_level() > 0 => return None,
            (Some(LogicalType::Timestamp(stamp)), ..) => Self::Date(ticks(&stamp.unit) * SECONDS_A_DAY),
            (Some(LogicalType::Time(time)), ..) => Self::Time(ticks(&time.unit)),
            (Some(LogicalType::Float16), ..) => Self::Half,
            (_, ConvertedType::TIMESTAMP_MILLIS, _) | (.., Type::INT96) => Self::Date(1e3 * SECONDS_A_DAY),
            (_, ConvertedType::TIMESTAMP_MICROS, _) => Self::Date(1e6 * SECONDS_A_DAY),
            (_, ConvertedType::DATE, _) => Self::Date(1.0),
            (_, ConvertedType::DECIMAL, _) => Self::Scaled(10_f64.powi(column.type_scale())),
            (_, ConvertedType::UINT_32 | ConvertedType::UINT_64, _) => Self::Unsigned,
            (.., Type::BOOLEAN | Type::BYTE_ARRAY) | (Some(LogicalType::Uuid), ..) => Self::Text,
            (.., Type::FIXED_LEN_BYTE_ARRAY) => return None,
            _ => Self::Scaled(1.0),
        })
    }
}

/// One stored value.
pub enum Value<'a> {
    Null,
    Whole(i128),
    Real(f64),
    Single(f32),
    Text(&'a [u8]),
}

impl Value<'_> {
    /// Text counts as infinite, which no column of numbers takes.
    #[inline(always)]
    fn number(&self) -> f64 {
        match *self {
            Self::Null => f64::NAN,
            Self::Real(real) => real,
            Self::Single(single) => single.into(),
            Self::Whole(whole) => i64::try_from(whole).map_or_else(|_| whole as f64, |whole| whole as f64),
            Self::Text(_) => f64::INFINITY,
        }
    }
}

pub fn from_bytes(bytes: &[u8], meaning: Meaning) -> Value<'_> {
    match (meaning, bytes) {
        (Meaning::Half, &[low, high]) => {
            let (exponent, fraction) = (i32::from(high >> 2 & 31), f32::from(u16::from_le_bytes([low, high & 3])));
            let size = match exponent {
                0 => fraction * 2_f32.powi(-24),
                31 if fraction == 0.0 => f32::INFINITY,
                31 => f32::NAN,
                _ => (fraction + 1024.0) * 2_f32.powi(exponent - 25),
            };
            Value::Single(if high < 128 { size } else { -size })
        }
        // A decimal, in two's complement with the high byte first.
        (Meaning::Scaled(_), [high, rest @ ..]) => {
            Value::Real(rest.iter().fold(f64::from(high.cast_signed()), |sum, &byte| sum * 256.0 + f64::from(byte)))
        }
        _ => Value::Text(bytes),
    }
}

/// Turns stored values into the cells of a batch.
pub struct Sink<'a> {
    pub pile: Pile,
    meaning: Meaning,
    divisor: f64,
    gaps: &'a Gaps,
    pub is_single: bool,
    /// The first cell that the column cannot hold, and its row in the batch.
    pub stray: Option<(usize, String)>,
}

impl<'a> Sink<'a> {
    pub fn new(heading: &Heading, meaning: Meaning, gaps: &'a Gaps) -> Self {
        let is_labels = heading.wants_labels() || (meaning == Meaning::Text && heading.role != Role::Numbers);
        let pile = if is_labels {
            Pile::Labels(LabelPile::default())
        } else {
            Pile::Numbers(NumberPile::with_capacity(BATCH_ROWS))
        };
        let divisor = if let Meaning::Scaled(by) | Meaning::Date(by) | Meaning::Time(by) = meaning { by } else { 1.0 };
        Self { pile, meaning, divisor, gaps, is_single: false, stray: None }
    }

    /// Takes a whole batch in one sweep, if it holds only finite numbers that need no change.
    #[inline(always)]
    pub fn take_plain<'v>(&mut self, values: impl Iterator<Item = Value<'v>> + Clone) -> bool {
        let Pile::Numbers(pile) = &mut self.pile else { return false };
        if self.divisor != 1.0 || self.gaps.has_sentinels() {
            return false;
        }
        self.is_single = matches!(values.clone().next(), Some(Value::Single(_)));
        pile.values.extend(values.map(|value| value.number()));
        if pile.values.iter().fold(false, |any, value| any | value.is_infinite()) {
            pile.values.clear();
        }
        !pile.values.is_empty()
    }

    #[inline(always)]
    pub fn push(&mut self, value: Value<'_>) {
        self.is_single |= matches!(value, Value::Single(_));
        let number = value.number() / self.divisor;
        match &mut self.pile {
            Pile::Numbers(pile) if !number.is_infinite() && !self.gaps.is_sentinel(number) => pile.values.push(number),
            _ => self.push_text(&value, number),
        }
    }

    #[inline(never)]
    fn push_text(&mut self, value: &Value<'_>, number: f64) {
        let text = match value {
            Value::Text(bytes) => str::from_utf8(bytes)
                .map_or_else(|_| bytes.iter().map(|byte| format!("{byte:02x}")).collect(), Cow::from),
            _ if number.is_nan() => "".into(),
            _ if matches!(self.meaning, Meaning::Date(_)) => date::written(number).into(),
            Value::Whole(whole) if self.divisor == 1.0 => whole.to_string().into(),
            Value::Single(single) => single.to_string().into(),
            _ => number.to_string().into(),
        };
        let (row, text) = (self.pile.len(), text.trim());
        let is_sound = match &mut self.pile {
            Pile::Labels(pile) => {
                pile.push(Some(text).filter(|text| !self.gaps.among_typed_labels(text)));
                text.len() <= MOST_CELL_BYTES
            }
            Pile::Numbers(pile) => {
                let is_gap =
                    self.gaps.among_values(text) || self.gaps.is_sentinel(number) && !matches!(value, Value::Text(_));
                let found = number::parse(text, Decimal::Point).filter(|_| !is_gap);
                pile.values.push(found.map_or(f64::NAN, |found| found.value));
                is_gap || found.is_some()
            }
            Pile::Gaps(_) => true,
        };
        if !is_sound && self.stray.is_none() {
            self.stray = Some((row, text.to_owned()));
        }
    }
}
