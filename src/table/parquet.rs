//! Apache Parquet. Columns are decoded side by side, a stretch of rows at a time, straight into the table.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;

use parquet::basic::{ConvertedType, LogicalType, TimeUnit, Type};
use parquet::column::reader::{ColumnReader, ColumnReaderImpl, get_column_reader};
use parquet::data_type::DataType;
use parquet::errors::{ParquetError, Result as ParquetResult};
use parquet::file::metadata::{ParquetMetaData, ParquetMetaDataReader};
use parquet::file::serialized_reader::SerializedPageReader;
use parquet::schema::types::ColumnDescriptor;
use rayon::prelude::*;
use tempfile::NamedTempFile;

use super::cell::Gaps;
use super::date::{self, SECONDS_A_DAY};
use super::draft::{Draft, Reader};
use super::heading::{self, Heading, Role};
use super::number::Precision;
use super::pile::{LabelPile, NumberPile, Pile};
use super::summary::some_of;
use super::{MOST_CELL_BYTES, ReadOptions};
use crate::units::Unit;
use crate::{Error, Result};

/// The cells read between two looks at the clock, and the rows decoded at once.
const WAVE_CELLS: usize = 1 << 21;
const BATCH_ROWS: usize = 8192;
/// The most times that the file is opened. Handles that share a position cannot be used side by side.
const MOST_LANES: usize = 32;

/// What a column's stored values stand for.
#[derive(Clone, Copy, PartialEq)]
enum Meaning {
    /// A number, once it is divided by this.
    Scaled(f64),
    Unsigned,
    /// A date, in so many ticks a day.
    Date(f64),
    /// A time of day, in so many ticks a second.
    Time(f64),
    Half,
    Text,
}

impl Meaning {
    /// `None` for lists, maps and binary data.
    fn of(column: &ColumnDescriptor) -> Option<Self> {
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

/// Where the reading of one column stands.
struct Cursor {
    leaf: usize,
    meaning: Meaning,
    next_group: usize,
    reader: Option<ColumnReader>,
    /// How finely the values so far were recorded.
    precision: Precision,
}

/// One stored value.
enum Value<'a> {
    Null,
    Whole(i128),
    Real(f64),
    Single(f32),
    Text(&'a [u8]),
}

pub(super) struct ParquetReader {
    metadata: ParquetMetaData,
    lanes: Vec<Arc<File>>,
    cursors: Vec<Cursor>,
    /// The rows read, and those in the file.
    done: usize,
    total: usize,
    /// The copy on disk of a file that came through a pipe.
    _spool: Option<NamedTempFile>,
}

impl ParquetReader {
    pub fn open(
        mut bytes: impl Read,
        on_disk: Option<&Path>,
        options: &ReadOptions,
        draft: &mut Draft,
    ) -> Result<Self> {
        let source = draft.source.clone();
        let unreadable = |cause: io::Error| Error::input(&source, cause);
        let mut spool = on_disk.is_none().then(NamedTempFile::new).transpose().map_err(unreadable)?;
        spool.iter_mut().try_for_each(|spool| io::copy(&mut bytes, spool).map(drop)).map_err(unreadable)?;
        let path = on_disk.or(spool.as_ref().map(NamedTempFile::path)).expect("one of the two is there");
        let open = || File::open(path).map_err(unreadable);
        let metadata =
            ParquetMetaDataReader::new().parse_and_finish(&open()?).map_err(|cause| damaged(&source, &cause))?;

        let (mut cursors, mut headers, mut passed) = (Vec::new(), Vec::new(), Vec::new());
        for (leaf, column) in metadata.file_metadata().schema_descr().columns().iter().enumerate() {
            let Some(meaning) = Meaning::of(column) else {
                passed.push(column.path().parts()[0].clone());
                continue;
            };
            headers.push(column.path().string());
            cursors.push(Cursor { leaf, meaning, next_group: 0, reader: None, precision: Precision::NONE });
        }
        passed.dedup();
        draft.left_out.extend((!passed.is_empty()).then(|| format!("{} (not numbers or text)", some_of(&passed))));
        let mut headings = heading::headings(&source, headers)?;
        heading::apply(options, &source, &mut headings, !draft.is_whole)?;
        for (heading, cursor) in headings.iter_mut().zip(&cursors).filter(|(heading, _)| !heading.wants_labels()) {
            match cursor.meaning {
                Meaning::Date(_) => heading.hold_dates(),
                Meaning::Time(_) => heading.unit = Some(Unit::parse("s")),
                // pandas stores a frame's index under this name.
                _ if heading.header.starts_with("__index_level_") && heading.role == Role::Open => {
                    heading.role = Role::Labels
                }
                _ => {}
            }
        }
        draft.set_headings(headings);
        let lanes = (0..cursors.len().clamp(1, MOST_LANES)).map(|_| open().map(Arc::new)).collect::<Result<_>>()?;
        let total =
            metadata.row_groups().iter().map(|group| group.num_rows().max(0) as usize).fold(0, usize::saturating_add);
        Ok(Self { metadata, lanes, cursors, done: 0, total, _spool: spool })
    }
}

fn damaged(place: &str, cause: &ParquetError) -> Error {
    Error::input(place, format!("cannot be read ({cause}); write it again, with snappy, zstd, gzip or lz4 compression"))
}

impl Reader for ParquetReader {
    fn advance(&mut self, draft: &mut Draft) -> Result<bool> {
        let rows = (WAVE_CELLS / self.cursors.len().max(1)).clamp(1, 1 << 18).min(self.total - self.done);
        let expected = if draft.is_whole { self.total } else { rows };
        let mut piles = std::mem::take(&mut draft.piles);
        let share = self.cursors.len().div_ceil(self.lanes.len()).max(1);
        let lanes = self.cursors.par_chunks_mut(share).zip(piles.par_chunks_mut(share)).zip(&self.lanes).enumerate();
        let results: Vec<Result<()>> = lanes
            .with_max_len(1)
            .map(|(lane, ((cursors, piles), file))| {
                for (column, (cursor, pile)) in (lane * share..).zip(cursors.iter_mut().zip(piles)) {
                    let stretch =
                        Stretch { file, metadata: &self.metadata, draft, column, first_row: self.done, expected };
                    stretch.read(cursor, pile, rows)?;
                }
                Ok(())
            })
            .collect();
        results.into_iter().collect::<Result<()>>()?;
        draft.lines.note(draft.rows, self.done + 1);
        (draft.piles, draft.rows, self.done) = (piles, draft.rows + rows, self.done + rows);
        Ok(self.done < self.total)
    }
}

/// Some rows of one column.
struct Stretch<'a> {
    file: &'a Arc<File>,
    metadata: &'a ParquetMetaData,
    draft: &'a Draft,
    column: usize,
    first_row: usize,
    expected: usize,
}

impl Stretch<'_> {
    fn read(&self, cursor: &mut Cursor, pile: &mut Pile, rows: usize) -> Result<()> {
        let heading = &self.draft.headings[self.column];
        if heading.role == Role::Ignored {
            return Ok(());
        }
        let mut done = 0;
        while done < rows {
            let mut sink = Sink::new(heading, cursor.meaning, &self.draft.gaps);
            let place = || format!("{}, column `{}`", self.draft.source, heading.name);
            self.batch(cursor, (rows - done).min(BATCH_ROWS), &mut sink).map_err(|cause| damaged(&place(), &cause))?;
            if let Some((row, cell)) = sink.stray {
                let line = self.first_row + done + row + 1;
                return Err(match cell.len() > MOST_CELL_BYTES {
                    true => Error::input(self.draft.place(line, Some(self.column)), super::text::Flaw::TooLong.cause()),
                    false => self.draft.stray(line, self.column, &cell, "a finite number"),
                });
            }
            if let Pile::Numbers(batch) = &mut sink.pile {
                cursor.precision = match cursor.meaning {
                    Meaning::Date(_) => batch
                        .values
                        .iter()
                        .filter(|days| !days.is_nan())
                        .map(|&days| date::precision(days))
                        .fold(cursor.precision, Precision::finest),
                    _ => cursor.precision.with(&batch.values, sink.is_single),
                };
                batch.precision = cursor.precision;
            }
            done += sink.pile.len();
            pile.append(sink.pile, self.expected);
        }
        Ok(())
    }

    /// Decodes at least one row, and at most `rows`.
    fn batch(&self, cursor: &mut Cursor, rows: usize, sink: &mut Sink<'_>) -> ParquetResult<()> {
        let descriptor = self.metadata.file_metadata().schema_descr().column(cursor.leaf);
        let (level, meaning) = (descriptor.max_def_level(), cursor.meaning);
        let is_unsigned = meaning == Meaning::Unsigned;
        loop {
            let count = match &mut cursor.reader {
                None => 0,
                Some(ColumnReader::DoubleColumnReader(from)) => {
                    decode(from, rows, level, sink, |&value| Value::Real(value))?
                }
                Some(ColumnReader::FloatColumnReader(from)) => {
                    decode(from, rows, level, sink, |&value| Value::Single(value))?
                }
                Some(ColumnReader::Int32ColumnReader(from)) => decode(from, rows, level, sink, |&value| {
                    Value::Whole(if is_unsigned { value.cast_unsigned().into() } else { value.into() })
                })?,
                Some(ColumnReader::Int64ColumnReader(from)) => decode(from, rows, level, sink, |&value| {
                    Value::Whole(if is_unsigned { value.cast_unsigned().into() } else { value.into() })
                })?,
                Some(ColumnReader::Int96ColumnReader(from)) => {
                    decode(from, rows, level, sink, |value| Value::Whole(value.to_millis().into()))?
                }
                Some(ColumnReader::BoolColumnReader(from)) => {
                    decode(from, rows, level, sink, |&value| Value::Text(if value { b"true" } else { b"false" }))?
                }
                Some(ColumnReader::ByteArrayColumnReader(from)) => {
                    decode(from, rows, level, sink, |value| from_bytes(value.data(), meaning))?
                }
                Some(ColumnReader::FixedLenByteArrayColumnReader(from)) => {
                    decode(from, rows, level, sink, |value| from_bytes(value.data(), meaning))?
                }
            };
            if count > 0 {
                return Ok(());
            }
            let group = self.metadata.row_groups().get(cursor.next_group);
            let group = group.ok_or_else(|| ParquetError::EOF("the column has fewer rows than the file".into()))?;
            let pages = SerializedPageReader::new(
                self.file.clone(),
                group.column(cursor.leaf),
                group.num_rows() as usize,
                None,
            )?;
            cursor.reader = Some(get_column_reader(descriptor.clone(), Box::new(pages)));
            cursor.next_group += 1;
        }
    }
}

/// Hands up to `rows` cells to the sink, and says how many. A cell below `level` is null.
fn decode<T: DataType>(
    reader: &mut ColumnReaderImpl<T>,
    rows: usize,
    level: i16,
    sink: &mut Sink<'_>,
    value: impl Fn(&T::T) -> Value<'_>,
) -> ParquetResult<usize> {
    let (mut levels, mut values) = (Vec::with_capacity(rows), Vec::with_capacity(rows));
    let (count, ..) = reader.read_records(rows, Some(&mut levels), None, &mut values)?;
    let mut stored = values.iter().map(value);
    if values.len() == count {
        stored.for_each(|value| sink.push(value));
    } else {
        levels
            .iter()
            .for_each(|&own| sink.push((own == level).then(|| stored.next()).flatten().unwrap_or(Value::Null)));
    }
    Ok(count)
}

fn from_bytes(bytes: &[u8], meaning: Meaning) -> Value<'_> {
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
struct Sink<'a> {
    pile: Pile,
    meaning: Meaning,
    divisor: f64,
    gaps: &'a Gaps,
    is_single: bool,
    /// The first cell that the column cannot hold, and its row in the batch.
    stray: Option<(usize, String)>,
}

impl<'a> Sink<'a> {
    fn new(heading: &Heading, meaning: Meaning, gaps: &'a Gaps) -> Self {
        let is_labels = heading.wants_labels() || (meaning == Meaning::Text && heading.role != Role::Numbers);
        let pile = if is_labels {
            Pile::Labels(LabelPile::default())
        } else {
            Pile::Numbers(NumberPile::with_capacity(BATCH_ROWS))
        };
        let divisor = if let Meaning::Scaled(by) | Meaning::Date(by) | Meaning::Time(by) = meaning { by } else { 1.0 };
        Self { pile, meaning, divisor, gaps, is_single: false, stray: None }
    }

    #[inline(always)]
    fn push(&mut self, value: Value<'_>) {
        self.is_single |= matches!(value, Value::Single(_));
        let number = match value {
            Value::Null => f64::NAN,
            Value::Real(real) => real,
            Value::Single(single) => single.into(),
            Value::Whole(whole) => i64::try_from(whole).map_or_else(|_| whole as f64, |whole| whole as f64),
            Value::Text(_) => f64::INFINITY,
        };
        let number = if self.divisor == 1.0 { number } else { number / self.divisor };
        match &mut self.pile {
            Pile::Numbers(pile) if !number.is_infinite() && !self.gaps.is_sentinel(number) => pile.values.push(number),
            _ => self.push_text(&value, number),
        }
    }

    #[inline(never)]
    fn push_text(&mut self, value: &Value<'_>, number: f64) {
        let text = match value {
            Value::Text(bytes) => str::from_utf8(bytes)
                .map_or_else(|_| bytes.iter().map(|byte| format!("{byte:02x}")).collect(), std::borrow::Cow::from),
            _ if number.is_nan() => "".into(),
            _ if matches!(self.meaning, Meaning::Date(_)) => date::written(number).into(),
            Value::Whole(whole) if self.divisor == 1.0 => whole.to_string().into(),
            Value::Single(single) => single.to_string().into(),
            _ => number.to_string().into(),
        };
        let (row, text) = (self.pile.len(), text.trim());
        let is_sound = match &mut self.pile {
            Pile::Labels(pile) => {
                pile.push(Some(text).filter(|text| !self.gaps.among_labels(text)));
                text.len() <= MOST_CELL_BYTES
            }
            Pile::Numbers(pile) => {
                let is_gap =
                    self.gaps.among_values(text) || self.gaps.is_sentinel(number) && !matches!(value, Value::Text(_));
                let found = super::number::parse(text, super::Decimal::Point).filter(|_| !is_gap);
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
