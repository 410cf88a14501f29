//! Delimited text, read in waves of chunks: while one wave is parsed in parallel, the next is fetched.
//!
//! A chunk ends at a line's end, which may lie inside quotes. So each is parsed on the guess that it opens with a
//! record, and parsed again in its turn if that guess, or a column's type, turns out wrong.

mod chunks;
mod cursor;
mod dialect;
mod footer;
mod layout;
mod part;
mod survey;
mod top;

use std::{io, mem};

use encoding_rs::Encoding;
use rayon::prelude::*;

pub(super) use chunks::Input;
pub use cursor::Separator;
pub(super) use cursor::{Dialect, Flaw};
pub(super) use layout::Layout;

use super::ReadOptions;
use super::draft::{Draft, Reader};
use super::heading;
use super::patience::Halted;
use super::pile::Pile;
use crate::agenda::Control;
use crate::text::counted;
use crate::{Error, Result};
use chunks::Chunks;
use cursor::line_ends;
use part::{Fault, Parser, Part, Problem};
use survey::{Kind, Survey};

const CHUNK_BYTES: usize = 64 << 10;
const WAVE_BYTES: usize = 2 << 20;
/// The most that is read in search of the table's first rows.
const MOST_HEAD_BYTES: usize = 8 << 20;

/// Finds the table in the head of a file whose format lays down its layout.
pub(super) type Finder<'a> = &'a dyn Fn(&str) -> Layout;

pub(super) struct TextReader<'a> {
    chunks: Chunks<'a>,
    control: Control,
    dialect: Dialect,
    survey: Survey,
    /// The chunks that are to be parsed next.
    wave: Vec<String>,
    /// The start of a record that the last chunk left unfinished.
    unfinished: String,
    /// The lines of the file before that.
    lines: usize,
    size: Option<u64>,
    keeps_footer: bool,
}

impl<'a> TextReader<'a> {
    pub fn open(
        input: Input<'a>,
        options: &ReadOptions,
        control: &Control,
        draft: &mut Draft,
        finder: Option<Finder<'_>>,
    ) -> Result<Self> {
        let encoding = |name: &String| {
            let cause = || Error::Usage(format!("no encoding is called `{name}`; try utf-8, windows-1252 or utf-16le"));
            Encoding::for_label_no_replacement(name.as_bytes()).ok_or_else(cause)
        };
        let mut chunks = Chunks::new(input.bytes, options.encoding.as_ref().map(encoding).transpose()?);
        let mut head = head(&mut chunks, options).map_err(|cause| Error::input(&draft.source, cause))?;
        let mut layout = finder.map_or_else(|| layout::find(&head, options, draft), |finder| Ok(finder(&head)))?;
        heading::apply(options, &draft.source, &mut layout.headings, !draft.is_whole)?;
        draft.set_headings(layout.headings);
        (draft.has_guessed_types, draft.keeps_bare_rows) = (true, options.keep_empty_rows);
        head.drain(..layout.start.0);

        let mut reader = Self {
            chunks,
            control: control.clone(),
            survey: Survey::new(draft, options, layout.dialect.separator),
            dialect: layout.dialect,
            wave: vec![head],
            unfinished: String::new(),
            lines: layout.start.1,
            size: input.size,
            keeps_footer: options.keep_footer || finder.is_some(),
        };
        reader.cut_footer(draft);
        reader.survey.observe(&reader.wave[0], &reader.dialect, reader.lines, draft)?;
        Ok(reader)
    }

    fn cut_footer(&mut self, draft: &mut Draft) {
        if let Some(last) = self.wave.last_mut().filter(|_| self.chunks.is_done && !self.keeps_footer) {
            draft.left_out.extend(footer::cut(last, &self.dialect, draft.headings.len()));
        }
    }

    /// The part of a chunk whose turn has come, given what parsing it ahead of its turn gave.
    fn settle(
        &mut self,
        mut text: String,
        mut early: std::result::Result<Part, Fault>,
        draft: &mut Draft,
    ) -> Result<Part> {
        let parse = |text: &str, reader: &Self, draft: &Draft| {
            Parser { dialect: &reader.dialect, kinds: &reader.survey.kinds, gaps: &draft.gaps }.parse(text)
        };
        if !self.unfinished.is_empty() || early.is_err() {
            text.insert_str(0, &mem::take(&mut self.unfinished));
            early = parse(&text, self, draft);
        }
        if matches!(&early, Err(Fault { problem: Problem::Stray(_, column), .. }) if self.survey.kinds[*column].is_open())
        {
            self.survey.observe(&text, &self.dialect, self.lines, draft)?;
            early = parse(&text, self, draft);
        }
        let part = early.map_err(|fault| self.refusal(fault, draft))?;
        self.unfinished = part.unfinished.map(|start| text[start..].to_owned()).unwrap_or_default();

        draft.lines.append(&part.lines, draft.rows, self.lines);
        draft.bare_rows.extend(part.bare_rows.iter().map(|row| draft.rows + row));
        draft.rows += part.rows;
        draft.empty_rows += part.blank_lines;
        draft.comment_lines += part.comment_lines;
        self.lines += part.line_count;
        Ok(part)
    }

    fn refusal(&self, Fault { line, problem }: Fault, draft: &Draft) -> Error {
        let (line, width) = (self.lines + line, draft.headings.len());
        match problem {
            Problem::Split(flaw, column) => {
                Error::input(draft.place(line, (column < width).then_some(column)), flaw.cause())
            }
            Problem::Stray(cell, column) => {
                let expected = match &self.survey.kinds[column] {
                    Kind::Values(notation) => notation.described(&cell),
                    _ => "empty".to_owned(),
                };
                draft.stray(line, column, &cell, &expected)
            }
            Problem::Width(count) => {
                let remedy = if count < width {
                    "write NA in each gap"
                } else {
                    "put quotes around a cell that holds the separator"
                };
                let (cells, columns) = (counted(count, "cell"), counted(width, "column"));
                let cause = format!("{cells} in a table of {columns}; {remedy}, or see --separator and --skip");
                Error::input(draft.place(line, (count < width).then_some(count)), cause)
            }
        }
    }
}

impl Reader for TextReader<'_> {
    fn advance(&mut self, draft: &mut Draft) -> Result<bool> {
        let wave = mem::take(&mut self.wave);
        let parser = Parser { dialect: &self.dialect, kinds: &self.survey.kinds, gaps: &draft.gaps };
        let is_small = self.chunks.is_done && wave.len() == 1;
        // A small file is not worth waking another thread for.
        let (next, early) = match is_small {
            true => (Ok(Vec::new()), vec![parser.parse(&wave[0])]),
            false => rayon::join(
                || fetch(&mut self.chunks, parser.kinds.len()),
                || wave.par_iter().with_max_len(1).map(|text| parser.parse(text)).collect(),
            ),
        };

        let (bytes, rows_before) = (wave.iter().map(String::len).sum::<usize>(), draft.rows);
        let mut columns: Vec<Vec<Pile>> = draft.piles.iter().map(|_| Vec::with_capacity(wave.len())).collect();
        for (text, early) in wave.into_iter().zip(early) {
            columns.iter_mut().zip(self.settle(text, early, draft)?.piles).for_each(|(piles, pile)| piles.push(pile));
        }
        let rows_a_byte = (draft.rows - rows_before) as f64 / bytes.max(1) as f64;
        let in_file = self.size.filter(|_| draft.is_whole && !is_small).map(|size| size as f64 * rows_a_byte * 1.2);
        let expected = draft.rows.max(in_file.unwrap_or(0.0) as usize);
        let expected = if draft.expect(expected) { expected } else { draft.rows };
        let append =
            |(pile, later): (&mut Pile, Vec<Pile>)| later.into_iter().for_each(|later| pile.append(later, expected));
        match is_small {
            true => draft.piles.iter_mut().zip(columns).for_each(append),
            false => draft.piles.par_iter_mut().zip(columns).for_each(append),
        }

        self.wave = next.map_err(|cause| Error::input(format!("{}, after row {}", draft.source, self.lines), cause))?;
        self.cut_footer(draft);
        self.chunks.guessed.into_iter().for_each(|encoding| draft.guess(format!("text in {}", encoding.name())));
        if self.wave.is_empty() && self.chunks.was_halted {
            draft.cut_short = self.control.halted();
        } else if self.wave.is_empty() && !self.unfinished.is_empty() {
            return Err(Error::input(draft.place(self.lines + 1, None), Flaw::Unclosed.cause()));
        }
        Ok(!self.wave.is_empty())
    }

    fn has_rows_at_hand(&self) -> bool {
        self.chunks.is_done
    }
}

/// The chunks of the next wave. Those of a wide table are larger, so that each still holds several rows.
fn fetch(chunks: &mut Chunks<'_>, width: usize) -> io::Result<Vec<String>> {
    let size = CHUNK_BYTES.max(width * 128);
    (0..(WAVE_BYTES / size).max(4)).map_while(|_| (!chunks.is_done).then(|| chunks.next(size))).collect()
}

/// Enough of the file to find the table in.
fn head(chunks: &mut Chunks<'_>, options: &ReadOptions) -> io::Result<String> {
    let mut head = chunks.next(CHUNK_BYTES)?;
    let is_control = |byte: &u8| *byte < b'\t';
    if head.bytes().filter(is_control).count() * 64 > head.len() + 256 {
        return Err(io::Error::other(
            "is not text, a workbook or Parquet; for UTF-16 with no BOM, pass --encoding utf-16le",
        ));
    }
    let is_ample = |head: &str| {
        let comments = head.matches("\n#").count();
        line_ends(head) >= comments + options.skip.unwrap_or(0).min(1 << 24) + 32 || head.len() >= MOST_HEAD_BYTES
    };
    while !chunks.is_done && !is_ample(&head) {
        head += &chunks.next(head.len().max(CHUNK_BYTES))?;
    }
    if chunks.was_halted && line_ends(&head) < 2 { Err(io::Error::other(Halted)) } else { Ok(head) }
}
