//! From one chunk of text to its rows. Chunks are parsed side by side, and know nothing of each other.

use super::cursor::{Cursor, Dialect, Flaw, Line, Separator};
use super::survey::Kind;
use crate::table::cell::{Gaps, Notation};
use crate::table::draft::Lines;
use crate::table::number::Number;
use crate::table::pile::{LabelPile, NumberPile, Pile};

/// The rows of a chunk. Rows and lines count from its start.
pub struct Part {
    pub piles: Vec<Pile>,
    pub rows: usize,
    pub lines: Lines,
    pub line_count: usize,
    pub bare_rows: Vec<usize>,
    pub blank_lines: usize,
    pub comment_lines: usize,
    /// Where a record starts whose quotes the chunk does not close.
    pub unfinished: Option<usize>,
}

/// Why a chunk was not parsed, and at which of its lines.
pub struct Fault {
    pub line: usize,
    pub problem: Problem,
}

pub enum Problem {
    Split(Flaw, usize),
    /// The record has this many cells.
    Width(usize),
    /// This cell does not fit this column.
    Stray(String, usize),
}

pub struct Parser<'a> {
    pub dialect: &'a Dialect,
    pub kinds: &'a [Kind],
    pub gaps: &'a Gaps,
}

impl Parser<'_> {
    pub fn parse(&self, text: &str) -> Result<Part, Fault> {
        let room = memchr::memchr_iter(b'\n', text.as_bytes()).count().min(text.len() / self.kinds.len()) + 1;
        let pile = |kind: &Kind| match kind {
            Kind::Unknown | Kind::Ignored => Pile::Gaps(0),
            Kind::Labels => Pile::Labels(LabelPile::default()),
            Kind::Values(_) => Pile::Numbers(NumberPile::with_capacity(room)),
        };
        let mut part = Part {
            piles: self.kinds.iter().map(pile).collect(),
            rows: 0,
            lines: Lines::default(),
            line_count: 0,
            bare_rows: Vec::new(),
            blank_lines: 0,
            comment_lines: 0,
            unfinished: None,
        };
        let marks: Vec<Option<u8>> = self.kinds.iter().map(|kind| self.quick_mark(kind)).collect();
        let mut cursor = Cursor::new(text, self.dialect);
        while let Some(kind) = cursor.line() {
            let (start, line) = (cursor.at, cursor.lines + 1);
            if kind != Line::Record {
                cursor.skip_line();
            }
            match kind {
                Line::Blank => part.blank_lines += 1,
                Line::Comment => part.comment_lines += 1,
                Line::Bare => {
                    part.bare_rows.push(part.rows);
                    part.piles.iter_mut().for_each(|pile| pile.resize(part.rows + 1));
                }
                Line::Record => match self.record(&mut cursor, &marks, &mut part.piles) {
                    Ok(()) => {}
                    Err(Problem::Split(Flaw::Unfinished, _)) => {
                        (part.unfinished, cursor.lines) = (Some(start), line - 1);
                        break;
                    }
                    Err(problem) => return Err(Fault { line, problem }),
                },
            }
            if matches!(kind, Line::Record | Line::Bare) {
                part.lines.note(part.rows, line);
                part.rows += 1;
            }
        }
        part.piles.iter_mut().for_each(|pile| pile.resize(part.rows));
        Ok(Part { line_count: cursor.lines, ..part })
    }

    /// The decimal mark with which the column's plain numbers can be read straight from the text.
    fn quick_mark(&self, kind: &Kind) -> Option<u8> {
        let mark = match kind {
            Kind::Values(Notation::Numbers(decimal, _)) => decimal.byte(),
            // No byte of UTF-8 text is this one.
            Kind::Values(Notation::Whole) => 0xff,
            _ => return None,
        };
        (self.dialect.separator != Separator::Mark(mark)).then_some(mark)
    }

    #[inline(always)]
    fn record(&self, cursor: &mut Cursor<'_>, marks: &[Option<u8>], piles: &mut [Pile]) -> Result<(), Problem> {
        let mut goes_on = true;
        for (column, (pile, mark)) in piles.iter_mut().zip(marks).enumerate() {
            if !goes_on {
                return Err(Problem::Width(column));
            }
            if let (Pile::Numbers(pile), Some(mark)) = (&mut *pile, *mark)
                && let Some((number, more)) = cursor.number(mark)
            {
                pile.push(if self.gaps.is_sentinel(number.value) { Number::GAP } else { number });
                goes_on = more;
            } else {
                goes_on = self.cell(cursor, column, pile)?;
            }
        }
        if goes_on { self.surplus(cursor) } else { Ok(()) }
    }

    #[inline(never)]
    fn cell(&self, cursor: &mut Cursor<'_>, column: usize, pile: &mut Pile) -> Result<bool, Problem> {
        let (cell, goes_on) = cursor.cell().map_err(|flaw| Problem::Split(flaw, column))?;
        match (&self.kinds[column], pile) {
            (Kind::Values(_), Pile::Numbers(pile)) if self.gaps.among_values(&cell) => pile.push(Number::GAP),
            (Kind::Values(notation), Pile::Numbers(pile)) => match notation.read(&cell) {
                Some(number) => pile.push(if self.gaps.is_sentinel(number.value) { Number::GAP } else { number }),
                None => return Err(Problem::Stray(cell.into_owned(), column)),
            },
            (_, Pile::Labels(pile)) if self.gaps.among_labels(&cell) => pile.push(None),
            (_, Pile::Labels(pile)) if cell.is_ascii() => pile.push(Some(&cell)),
            (_, Pile::Labels(pile)) => pile.push(Some(&cell.replace('\u{a0}', " "))),
            (Kind::Unknown, _) if !self.gaps.among_labels(&cell) => {
                return Err(Problem::Stray(cell.into_owned(), column));
            }
            _ => {}
        }
        Ok(goes_on)
    }

    /// Passes the cells after the last column, which must be empty.
    #[cold]
    fn surplus(&self, cursor: &mut Cursor<'_>) -> Result<(), Problem> {
        let width = self.kinds.len();
        let cells = cursor.record(usize::MAX).map_err(|flaw| Problem::Split(flaw, width))?;
        cells.iter().rposition(|cell| !cell.is_empty()).map_or(Ok(()), |last| Err(Problem::Width(width + last + 1)))
    }
}
