//! Apache Parquet. Columns are decoded side by side, a stretch of rows at a time, straight into the table.

mod arrow;
mod values;

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;

use parquet::column::reader::{ColumnReader, ColumnReaderImpl, get_column_reader};
use parquet::data_type::DataType;
use parquet::errors::{ParquetError, Result as ParquetResult};
use parquet::file::metadata::{ParquetMetaData, ParquetMetaDataReader};
use parquet::file::serialized_reader::SerializedPageReader;
use rayon::prelude::*;
use tempfile::NamedTempFile;

use super::date;
use super::draft::{Draft, Reader};
use super::heading::{self, Role};
use super::number::Precision;
use super::pile::Pile;
use super::summary::some_of;
use super::{MOST_CELL_BYTES, ReadOptions};
use crate::units::Unit;
use crate::{Error, Result};
use arrow::Hint;
use values::{Meaning, Sink, Value, from_bytes};

/// The cells read between two looks at the clock, and the rows decoded at once.
const WAVE_CELLS: usize = 1 << 21;
const BATCH_ROWS: usize = 8192;
/// The most times that the file is opened. Handles that share a position cannot be used side by side.
const MOST_LANES: usize = 32;

/// Where the reading of one column stands.
struct Cursor {
    leaf: usize,
    meaning: Meaning,
    next_group: usize,
    reader: Option<ColumnReader>,
    /// How finely the values so far were recorded.
    precision: Precision,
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

        let hints = arrow::hints(metadata.file_metadata());
        let (mut cursors, mut headers, mut passed) = (Vec::new(), Vec::new(), Vec::new());
        for (leaf, column) in metadata.file_metadata().schema_descr().columns().iter().enumerate() {
            let Some(meaning) = Meaning::of(column) else {
                passed.push(column.path().parts()[0].clone());
                continue;
            };
            let header = column.path().string();
            let meaning =
                if let Some(&Hint::Duration(ticks)) = hints.get(&header) { Meaning::Time(ticks) } else { meaning };
            headers.push(header);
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
                _ if heading.role == Role::Open && hints.get(&heading.header) == Some(&Hint::Categories) => {
                    heading.role = Role::Labels;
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
        let cells = if draft.expect(self.total) { WAVE_CELLS } else { super::BLOCK_CELLS };
        let rows = (cells / self.cursors.len().max(1)).clamp(1, 1 << 18).min(self.total - self.done);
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
    let mut stored = values.iter().map(&value);
    if values.len() == count {
        if sink.take_plain(values.iter().map(&value)) {
            return Ok(count);
        }
        stored.for_each(|value| sink.push(value));
    } else {
        levels
            .iter()
            .for_each(|&own| sink.push((own == level).then(|| stored.next()).flatten().unwrap_or(Value::Null)));
    }
    Ok(count)
}
