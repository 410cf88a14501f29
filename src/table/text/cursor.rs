//! Splitting text into records and cells: RFC 4180, and also columns split by spaces, comments and any line end.

use std::borrow::Cow;
use std::str::FromStr;

use crate::table::MOST_CELL_BYTES;
use crate::table::number::{self, Number};

/// What stands between the cells of a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Separator {
    /// One ASCII character.
    Mark(u8),
    /// Any run of spaces and tabs.
    Spaces,
    /// Two spaces or more, so that a cell may hold single ones.
    Aligned,
    /// Nothing: the table has one column.
    None,
}

impl FromStr for Separator {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        Ok(match (text, text.as_bytes()) {
            ("tab" | "\\t" | "\t", _) => Self::Mark(b'\t'),
            ("comma", _) => Self::Mark(b','),
            ("semicolon", _) => Self::Mark(b';'),
            ("spaces" | "space" | " ", _) => Self::Spaces,
            ("aligned", _) => Self::Aligned,
            ("none", _) => Self::None,
            (_, &[mark]) if mark.is_ascii_punctuation() && !b"\"+-.".contains(&mark) => Self::Mark(mark),
            _ => return Err("give a mark such as , ; or |, or one of tab, spaces, aligned and none"),
        })
    }
}

#[derive(Clone, Debug)]
pub struct Dialect {
    pub separator: Separator,
    /// What opens a comment line.
    pub comment: Option<String>,
}

/// What the line at the cursor is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Line {
    Blank,
    /// Separators only, as a spreadsheet saves an empty row.
    Bare,
    Comment,
    Record,
}

/// Why a cell cannot be split off.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flaw {
    /// The text ends inside quotes. More text may close them.
    Unfinished,
    Unclosed,
    TooLong,
}

impl Flaw {
    pub fn cause(self) -> String {
        match self {
            Self::TooLong => format!("a cell is longer than the limit of {MOST_CELL_BYTES} bytes"),
            _ => "a quote opens a cell and is not closed; close it, or remove it".to_owned(),
        }
    }
}

const SPREADSHEET_ERRORS: [&str; 7] = ["#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!"];

pub struct Cursor<'a> {
    text: &'a str,
    dialect: &'a Dialect,
    /// The separator as one byte, for the quick path.
    mark: u8,
    pub at: usize,
    /// The line ends passed so far.
    pub lines: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str, dialect: &'a Dialect) -> Self {
        let mark = if let Separator::Mark(mark) = dialect.separator { mark } else { b'\n' };
        Self { text, dialect, mark, at: 0, lines: 0 }
    }

    #[inline(always)]
    fn rest(&self) -> &'a [u8] {
        &self.text.as_bytes()[self.at..]
    }

    /// What the next line is, if there is one.
    #[inline]
    pub fn line(&self) -> Option<Line> {
        let mut blank = Line::Blank;
        for (place, &byte) in self.rest().iter().enumerate() {
            match byte {
                b'\n' | b'\r' => return Some(blank),
                b'0'..=b'9' => return Some(Line::Record),
                _ if byte == self.mark => blank = Line::Bare,
                b' ' | b'\t' | 0 | 0x1a => {}
                _ if blank == Line::Blank && self.opens_comment(place) => return Some(Line::Comment),
                // An empty cell in quotes, which is how a table of one column writes a gap.
                b'"' if self.opens_empty_cell(place) => blank = Line::Bare,
                b'"' if place > 0 && self.rest()[place - 1] == b'"' => {}
                _ => return Some(Line::Record),
            }
        }
        (!self.rest().is_empty()).then_some(blank)
    }

    fn opens_empty_cell(&self, place: usize) -> bool {
        let ends_cell = |byte: &u8| *byte == self.mark || matches!(byte, b'\n' | b'\r');
        self.rest()[place..].strip_prefix(b"\"\"").is_some_and(|rest| rest.first().is_none_or(ends_cell))
    }

    fn opens_comment(&self, place: usize) -> bool {
        let opens = |mark: &str| self.rest()[place..].starts_with(mark.as_bytes());
        self.dialect.comment.as_deref().is_some_and(opens) && !SPREADSHEET_ERRORS.into_iter().any(opens)
    }

    /// Passes the rest of the line, and returns it.
    pub fn skip_line(&mut self) -> &'a str {
        let start = self.at;
        self.at += memchr::memchr2(b'\n', b'\r', self.rest()).unwrap_or(self.rest().len());
        let line = &self.text[start..self.at];
        self.end_line();
        line
    }

    #[inline(always)]
    fn end_line(&mut self) {
        self.at += if self.rest().starts_with(b"\r\n") { 2 } else { self.rest().len().min(1) };
        self.lines += 1;
    }

    #[inline(always)]
    fn skip_spaces(&mut self) {
        let is_space = |byte: &&u8| **byte == b' ' || (**byte == b'\t' && self.mark != b'\t');
        self.at += self.rest().iter().take_while(is_space).count();
    }

    /// Passes the end of a cell, if the cursor is at one, and says whether the record goes on.
    #[inline(always)]
    fn end_cell(&mut self) -> Option<bool> {
        let start = self.at;
        if self.rest().first() != Some(&self.mark) {
            self.skip_spaces();
        }
        match (self.rest().first(), self.dialect.separator) {
            (None | Some(b'\n' | b'\r'), _) => {
                self.end_line();
                Some(false)
            }
            (Some(&byte), _) if byte == self.mark => {
                self.at += 1;
                Some(true)
            }
            (_, Separator::Spaces) if self.at > start => Some(true),
            (_, Separator::Aligned) if self.at > start + 1 || self.text[start..].starts_with('\t') => Some(true),
            _ => None,
        }
    }

    /// The next cell if it is a plain number, and whether the record goes on. Otherwise the cursor stays.
    #[inline(always)]
    pub fn number(&mut self, decimal_mark: u8) -> Option<(Number, bool)> {
        let start = self.at;
        if self.rest().first() == Some(&b' ') {
            self.skip_spaces();
        }
        if let Some((number, length)) = number::scan(self.rest(), decimal_mark).filter(|found| found.1 < 400) {
            self.at += length;
            if let Some(goes_on) = self.end_cell() {
                return Some((number, goes_on));
            }
        }
        self.at = start;
        None
    }

    /// The next cell, trimmed and unquoted, and whether the record goes on.
    pub fn cell(&mut self) -> Result<(Cow<'a, str>, bool), Flaw> {
        self.skip_spaces();
        let start = self.at;
        if self.rest().starts_with(b"\"") {
            let inside = self.quoted()?;
            let lines = line_ends(inside);
            if let Some(goes_on) = self.end_cell() {
                self.lines += lines;
                let cell = if inside.contains('"') {
                    trimmed(inside).replace("\"\"", "\"").into()
                } else {
                    trimmed(inside).into()
                };
                return Ok((cell, goes_on));
            }
            // As in `"Big" Ben`, the quotes are part of the text. Across lines they would swallow rows.
            if lines > 0 {
                return Err(Flaw::Unclosed);
            }
        }
        let is_spaced = matches!(self.dialect.separator, Separator::Spaces | Separator::Aligned);
        loop {
            let stops = |&byte: &u8| {
                byte == self.mark || matches!(byte, b'\n' | b'\r') || (is_spaced && matches!(byte, b' ' | b'\t'))
            };
            self.at += self.rest().iter().position(stops).unwrap_or(self.rest().len());
            let cell = &self.text[start..self.at];
            if cell.len() > MOST_CELL_BYTES {
                return Err(Flaw::TooLong);
            }
            if let Some(goes_on) = self.end_cell() {
                return Ok((trimmed(cell).into(), goes_on));
            }
        }
    }

    /// Passes a quoted stretch, and returns its inside.
    fn quoted(&mut self) -> Result<&'a str, Flaw> {
        let start = self.at + 1;
        loop {
            self.at += 1;
            let Some(length) = memchr::memchr(b'"', self.rest()) else {
                return Err(if self.text.len() - start > MOST_CELL_BYTES { Flaw::Unclosed } else { Flaw::Unfinished });
            };
            self.at += length + 1;
            if !self.rest().starts_with(b"\"") {
                let inside = &self.text[start..self.at - 1];
                return if inside.len() > MOST_CELL_BYTES { Err(Flaw::TooLong) } else { Ok(inside) };
            }
        }
    }

    /// The remaining cells of the record, of which at most `most` are split off.
    pub fn record(&mut self, most: usize) -> Result<Vec<Cow<'a, str>>, Flaw> {
        let mut cells = Vec::new();
        while cells.len() < most {
            let (cell, goes_on) = self.cell()?;
            cells.push(cell);
            if !goes_on {
                return Ok(cells);
            }
        }
        self.skip_line();
        Ok(cells)
    }
}

fn trimmed(cell: &str) -> &str {
    cell.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\0' | '\u{1a}' | '\u{200b}' | '\u{feff}'))
}

pub fn line_ends(text: &str) -> usize {
    let bytes = text.as_bytes();
    memchr::memchr2_iter(b'\n', b'\r', bytes).filter(|&at| !bytes[at..].starts_with(b"\r\n")).count()
}
