//! From columns in memory to a table, by the same rules as a typed file.

use rayon::prelude::*;

use super::cell::Gaps;
use super::draft::Draft;
use super::heading::{self, Heading, Role};
use super::number::{self, Precision};
use super::pile::{NumberPile, Pile};
use super::read::no_rows;
use super::{Cells, Decimal, MOST_CELL_BYTES, ReadOptions, Table, date};
use crate::{Error, Result};

/// One column of a data frame. NaN is a gap.
pub enum Given {
    /// Cells as they are.
    Cells(Cells),
    /// Numbers.
    Doubles(Vec<f64>),
    /// Numbers that had 32 bits, and so fewer digits.
    Singles(Vec<f64>),
    /// Days since 1970-01-01.
    Dates(Vec<f64>),
    /// Each row's place among some labels. A place past their end is a gap.
    Coded(Vec<u32>, Vec<String>),
}

impl Table {
    /// Makes a table from columns in memory: each a header, which may end in a unit, and its cells.
    /// Fails if their lengths differ, or a number is infinite.
    ///
    /// ```
    /// use abduce::table::{Cells, Table};
    ///
    /// let table = Table::from_columns("lab", [("λ [nm]", Cells::numbers(vec![656.28, 486.1]))])?;
    /// assert_eq!(table.columns[0].symbol, "lambda_");
    /// assert_eq!(table.columns[0].numbers().unwrap().step, 0.01);
    /// # Ok::<(), abduce::Error>(())
    /// ```
    pub fn from_columns(source: &str, columns: impl IntoIterator<Item = (impl Into<String>, Cells)>) -> Result<Self> {
        let columns = columns.into_iter().map(|(header, cells)| (header.into(), Given::Cells(cells)));
        Self::from_frame(source, columns.collect(), &ReadOptions::default(), false)
    }

    /// [`Table::from_columns`], with the options that concern columns. If it `is_part` of a table, or is for a model to
    /// score, it keeps its empty columns, and the options may ask for numbers or labels in columns that it lacks.
    pub fn from_frame(
        source: &str,
        columns: Vec<(String, Given)>,
        options: &ReadOptions,
        is_part: bool,
    ) -> Result<Self> {
        let (headers, given): (_, Vec<Given>) = columns.into_iter().unzip();
        let mut draft = Draft::new(source, Gaps::with(&options.missing), false);
        let mut headings = heading::headings(source, headers)?;
        heading::apply(options, source, &mut headings, is_part)?;
        for (heading, given) in headings.iter_mut().zip(&given) {
            if matches!(given, Given::Dates(_)) && !heading.wants_labels() {
                heading.hold_dates();
            }
        }
        draft.set_headings(headings);
        draft.has_guessed_types = given.iter().any(|given| matches!(given, Given::Coded(..)));
        draft.rows = given.first().map_or(0, Given::rows);
        if draft.rows == 0 {
            return Err(no_rows(&draft));
        }
        let cells = |(column, given): (usize, Given)| {
            let is_left_out = draft.headings[column].role == Role::Ignored || (!is_part && given.is_empty(draft.rows));
            (!is_left_out).then(|| given.into_cells(column, &draft)).transpose()
        };
        let cells: Vec<Result<_>> =
            given.into_par_iter().enumerate().with_min_len((1 << 16) / draft.rows + 1).map(cells).collect();
        draft.assemble(cells.into_iter().collect::<Result<Vec<_>>>()?)
    }
}

/// The name that each of these headers gives its column.
pub fn names(headers: Vec<String>) -> Result<Vec<String>> {
    Ok(heading::headings("the data", headers)?.into_iter().map(|heading| heading.name).collect())
}

impl Given {
    fn rows(&self) -> usize {
        match self {
            Self::Cells(cells) => cells.rows(),
            Self::Doubles(values) | Self::Singles(values) | Self::Dates(values) => values.len(),
            Self::Coded(codes, _) => codes.len(),
        }
    }

    /// Whether it has a gap in each of so many rows. Such a column is left out, as it is from a file.
    fn is_empty(&self, rows: usize) -> bool {
        let is_gaps = |values: &[f64]| values.iter().all(|value| value.is_nan());
        self.rows() == rows
            && match self {
                Self::Cells(_) => false,
                Self::Doubles(values) | Self::Singles(values) | Self::Dates(values) => is_gaps(values),
                Self::Coded(codes, names) => codes.iter().all(|&code| code as usize >= names.len()),
            }
    }

    fn into_cells(self, column: usize, draft: &Draft) -> Result<Cells> {
        let heading = &draft.headings[column];
        if self.rows() != draft.rows {
            let cause =
                format!("column `{}` has {} rows where the first has {}", heading.name, self.rows(), draft.rows);
            return Err(Error::input(&draft.source, cause));
        }
        let cells = match self {
            Self::Cells(cells) => cells,
            Self::Coded(codes, names) => text(&codes, &names, column, draft)?,
            Self::Dates(days) if heading.wants_labels() => written(&days, date::written),
            Self::Dates(values) => {
                let precisions = values.iter().filter(|days| days.is_finite()).map(|&days| date::precision(days));
                Pile::Numbers(NumberPile { precision: precisions.fold(Precision::NONE, Precision::finest), values })
                    .finish(false)
            }
            Self::Singles(values) => numbers(values, true, heading, &draft.gaps),
            Self::Doubles(values) => numbers(values, false, heading, &draft.gaps),
        };
        if let Cells::Numbers(numbers) = &cells
            && let Some(row) = super::excerpt::first(&numbers.values, f64::is_infinite)
        {
            return Err(Error::input(draft.place(row + 1, Some(column)), "is infinite; make it NaN, for a gap"));
        }
        Ok(cells)
    }
}

fn written(values: &[f64], write: impl Fn(f64) -> String) -> Cells {
    Cells::labels(values.iter().map(|&value| if value.is_finite() { write(value) } else { String::new() }))
}

fn numbers(mut values: Vec<f64>, is_single: bool, heading: &Heading, gaps: &Gaps) -> Cells {
    if gaps.has_sentinels() {
        values.iter_mut().filter(|value| gaps.is_sentinel(**value)).for_each(|value| *value = f64::NAN);
    }
    if heading.wants_labels() {
        return written(&values, |value| if is_single { (value as f32).to_string() } else { value.to_string() });
    }
    Cells::Numbers(NumberPile { precision: Precision::NONE.with(&values, is_single), values }.finish())
}

/// Labels, or if numbers were asked for, the numbers or dates that they spell.
fn text(codes: &[u32], names: &[String], column: usize, draft: &Draft) -> Result<Cells> {
    let names: Vec<&str> = names.iter().map(|name| name.trim()).collect();
    let line = |place: usize| codes.iter().position(|&code| code as usize == place).unwrap_or(0) + 1;
    if let Some(place) = names.iter().position(|name| name.len() > MOST_CELL_BYTES) {
        return Err(Error::input(draft.place(line(place), Some(column)), super::text::Flaw::TooLong.cause()));
    }
    if draft.headings[column].role != Role::Numbers {
        let names: Vec<&str> =
            names.iter().map(|name| if draft.gaps.among_typed_labels(name) { "" } else { name }).collect();
        return Ok(Cells::coded(codes.iter().copied(), &names));
    }
    let number = |(place, name): (usize, &&str)| match number::parse(name, Decimal::Point) {
        _ if draft.gaps.among_values(name) => Ok(f64::NAN),
        Some(number) => Ok(number.value),
        None => date::plain(name).ok_or_else(|| draft.stray(line(place), column, name, "a finite number")),
    };
    let values: Vec<f64> = names.iter().enumerate().map(number).collect::<Result<_>>()?;
    Ok(Cells::numbers(codes.iter().map(|&code| values.get(code as usize).copied().unwrap_or(f64::NAN)).collect()))
}
