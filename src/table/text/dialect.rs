//! Finding the separator: the one that makes the rows most alike and their cells most like values, after the
//! consistency measure of van den Burg, Nazábal and Sutton (2019).

use std::borrow::Cow;
use std::collections::BTreeMap;

use super::cursor::{Cursor, Dialect, Line, Separator};
use crate::table::cell::Form;
use crate::table::{MOST_COLUMNS, ReadOptions};

/// In order of preference.
const SEPARATORS: [Separator; 6] = {
    use Separator::{Aligned, Mark, Spaces};
    [Mark(b'\t'), Mark(b','), Mark(b';'), Mark(b'|'), Spaces, Aligned]
};
/// How many rows are looked at, and how many cells of each are tried as values.
pub const SAMPLE_ROWS: usize = 160;
const SAMPLE_CELLS: usize = 8;

/// A record near the top of the file.
pub struct Row<'a> {
    pub cells: Vec<Cow<'a, str>>,
    /// Where it starts, in bytes and in lines passed.
    pub start: (usize, usize),
    pub follows_blank: bool,
}

impl Row<'_> {
    /// How many cells it has, up to the last that is not empty.
    pub fn reach(&self) -> usize {
        self.cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1)
    }
}

/// The first records of `text` after `skip` lines. One that cannot be split counts as a single cell.
pub fn rows<'a>(text: &'a str, dialect: &'a Dialect, skip: usize) -> Vec<Row<'a>> {
    let (mut cursor, mut rows, mut follows_blank) = (Cursor::new(text, dialect), Vec::new(), false);
    while let Some(line) = cursor.line().filter(|_| rows.len() < SAMPLE_ROWS) {
        let start = (cursor.at, cursor.lines);
        if line == Line::Record && cursor.lines >= skip {
            let cells = cursor.record(MOST_COLUMNS + 1).unwrap_or_else(|_| {
                (cursor.at, cursor.lines) = start;
                vec![cursor.skip_line().into()]
            });
            rows.push(Row { cells, start, follows_blank: std::mem::take(&mut follows_blank) });
        } else {
            cursor.skip_line();
            follows_blank |= line != Line::Comment;
        }
    }
    rows
}

/// The commonest number of cells in a row. Later rows count for more, because titles come first.
pub fn usual_width(rows: &[Row<'_>]) -> usize {
    let mut votes: BTreeMap<usize, usize> = BTreeMap::new();
    for (place, row) in rows.iter().enumerate() {
        *votes.entry(row.cells.len()).or_default() += (rows.len() + 3 * place) * row.cells.len().min(3);
    }
    votes.into_iter().max_by_key(|&(_, votes)| votes).map_or(0, |(width, _)| width)
}

fn is_value(cell: &str) -> bool {
    Form::of(cell).is_some()
}

fn score(rows: &[Row<'_>], is_spaced: bool) -> f64 {
    let width = usual_width(rows);
    let regular = || rows.iter().filter(|row| row.cells.len() == width);
    if width < 2 || regular().count() * 3 < rows.len() {
        return 0.0;
    }
    let merit = |row: &Row<'_>| {
        let cells = &row.cells[..width.min(SAMPLE_CELLS)];
        let merit = |cell: &Cow<'_, str>| match () {
            () if is_value(cell) => 1.0,
            () if cell.contains([',', ';', '\t', '|']) => -0.5,
            () => 0.0,
        };
        1.0 + cells.iter().map(merit).sum::<f64>() / cells.len() as f64
    };
    let sampled = regular().rev().take(24);
    let mean = sampled.clone().map(merit).sum::<f64>() / sampled.count() as f64;
    // Spaces occur in any prose, so they must split off values, and do clearly better than a mark.
    let handicap = match is_spaced {
        true if mean <= 1.0 && regular().count() < rows.len() => 0.0,
        true => 0.9,
        false => 1.0,
    };
    handicap * mean * regular().count() as f64 / rows.len() as f64
}

/// Whether each line is one value under a one-cell header, although `rows` splits them: `1,5`, `12 kg`, `3 May 2020`.
fn is_one_column(rows: &[Row<'_>], lines: &[Row<'_>], separator: Separator) -> bool {
    let body = lines.iter().rev().take_while(|line| is_value(&line.cells[0])).count();
    let Some(above) = rows.len().checked_sub(body + 1).map(|place| &rows[place]) else { return false };
    let is_bracketed = |cell: &str| separator == Separator::Spaces && cell.starts_with(['[', '(']);
    body * 2 >= lines.len() && above.cells[1..].iter().all(|cell| is_bracketed(cell))
}

/// The dialect of a file that opens with `head`.
pub fn guess(head: &str, options: &ReadOptions) -> Dialect {
    let comment = options.comment.as_deref().or(Some("#")).filter(|mark| !["", "none"].contains(mark));
    let mut dialect = Dialect { separator: Separator::None, comment: comment.map(str::to_owned) };
    if options.comment.is_none() && numbers_rows_by_hash(head) {
        dialect.comment = None;
    }
    let declared = head.strip_prefix("sep=").and_then(|rest| rest.get(..1)?.parse().ok());
    if let Some(separator) = options.separator.or(declared) {
        return Dialect { separator, ..dialect };
    }
    let (skip, mut best) = (options.skip.unwrap_or(0), (0.0, Separator::None));
    for separator in SEPARATORS {
        let occurs = match separator {
            Separator::Mark(mark) => head.as_bytes().contains(&mark),
            Separator::Spaces => head.contains(' '),
            _ => head.contains("  "),
        };
        let candidate = Dialect { separator, ..dialect.clone() };
        let rows = if occurs { rows(head, &candidate, skip) } else { Vec::new() };
        let score = score(&rows, !matches!(separator, Separator::Mark(_)));
        let is_alone = || is_one_column(&rows, &self::rows(head, &dialect, skip), separator);
        let is_cleaner = || separator == Separator::Aligned && best.1 == Separator::Spaces && score == best.0;
        if score > 0.0 && (score > best.0 || is_cleaner()) && !is_alone() {
            best = (score, separator);
        }
    }
    Dialect { separator: best.1, ..dialect }
}

/// Whether the rows themselves open with `#`, as `#1` and `#ff0000` do.
fn numbers_rows_by_hash(head: &str) -> bool {
    let lines = || head.split(['\n', '\r']).filter(|line| !line.is_empty());
    let is_marked = |line: &str| line.strip_prefix('#').is_some_and(|rest| rest.starts_with(char::is_alphanumeric));
    lines().next_back().is_some_and(is_marked)
        && lines().rev().take(8).filter(|line| !is_marked(line)).count() <= 1
        && lines().nth(2).is_some_and(is_marked)
}
