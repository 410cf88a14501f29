//! Finding the table in a file: the lines above it, its header and its row of units.

use rustc_hash::FxHashSet;

use super::cursor::{Cursor, Dialect, Separator, line_ends};
use super::dialect::{self, Row};
use super::top::{Top, header_cells};
use crate::table::cell::Form;
use crate::table::draft::{Draft, NO_HEADER};
use crate::table::heading::{Heading, headings, unit_of};
use crate::table::{MOST_COLUMNS, ReadOptions};
use crate::text::counted;
use crate::{Error, Result};

/// Where the rows begin, and what their columns are.
pub struct Layout {
    pub dialect: Dialect,
    pub headings: Vec<Heading>,
    /// The start of the rows, in bytes and in lines passed.
    pub start: (usize, usize),
}

/// Whether the row is a line drawn under the header.
fn is_rule(row: &Row<'_>) -> bool {
    row.cells.iter().all(|cell| cell.chars().all(|c| "-=:+ ".contains(c)))
        && row.cells.iter().any(|cell| cell.len() > 2)
}

/// The header that NumPy and gnuplot write in the last comment above the rows.
fn commented_header(above: &str, dialect: &Dialect, top: &Top<'_>) -> Option<Vec<String>> {
    let line = above.trim_end().rsplit(['\n', '\r']).next()?.trim_start();
    let plain = Dialect { comment: None, ..*dialect };
    let text = line.strip_prefix(dialect.comment.as_deref()?)?;
    let row = dialect::rows(text, &plain, 0).pop().filter(|row| top.values_and_words(row).0 == 0)?;
    let mut headers = header_cells(&row, top.is_spaced);
    if headers[0].is_empty() {
        headers[0] = "#".to_owned();
    }
    (headers.len() == top.width && (top.width > 1 || !headers[0].contains(' '))).then_some(headers)
}

/// Finds the table in a file that opens with `head`, and notes in the draft what it passes over.
pub fn find(head: &str, options: &ReadOptions, draft: &mut Draft) -> Result<Layout> {
    let (dialect, gaps) = (dialect::guess(head, options), draft.gaps.clone());
    let skip = options.skip.unwrap_or(usize::from(head.starts_with("sep=")));
    let mut rows = dialect::rows(head, &dialect, skip);
    rows.retain(|row| !is_rule(row) && !row.cells[0].starts_with("```"));
    if rows.is_empty() {
        return Err(Error::input(
            &draft.source,
            if head.trim().is_empty() { "is empty" } else { "has no rows of data" },
        ));
    }
    let top = Top::new(rows, &gaps, dialect.separator);
    let (guessed_first, seems_headed) = top.opening();
    let first = if options.skip.is_some() { 0 } else { guessed_first };
    let has_header =
        options.header.unwrap_or(if first == guessed_first { seems_headed } else { !top.is_data(&top.rows[0]) });
    let above = &head[..top.rows[first].start.0];
    let commented = commented_header(above, &dialect, &top).filter(|_| options.header.is_none());
    let commented = commented
        .filter(|_| !has_header || (top.holds_units(&top.rows[first]) && top.rows[first].cells[0].starts_with('[')));

    let mut next = first + usize::from(has_header && commented.is_none());
    let has_names = has_header || commented.is_some();
    let mut headers = commented.unwrap_or_else(|| match has_header {
        true => header_cells(&top.rows[first], top.is_spaced),
        false => vec![String::new(); top.width],
    });
    let units = top.rows.get(next).filter(|row| options.units_row.unwrap_or_else(|| has_names && top.holds_units(row)));
    next += usize::from(units.is_some());
    let body = &top.rows[next..];

    // R writes no header over its row names.
    let is_quoted = body.first().is_some_and(|row| head[row.start.0..].starts_with('"'));
    if headers.len() + 1 == top.reach
        && (is_quoted || dialect.separator != Separator::Mark(b','))
        && names_rows(body, is_quoted)
    {
        headers.insert(0, String::new());
    }
    while headers.len() > top.width.max(1) && headers.last().is_some_and(String::is_empty) {
        headers.pop();
    }
    let mut headings = headings(&draft.source, headers)?;
    for (heading, cell) in headings.iter_mut().zip(units.map_or(&[][..], |row| &row.cells)) {
        let is_blank = gaps.among_values(cell) || cell.to_lowercase().starts_with("unit");
        heading.unit = heading.unit.take().or_else(|| unit_of(cell).filter(|_| !is_blank));
    }

    let mut cursor = Cursor::new(head, &dialect);
    (cursor.at, cursor.lines) = top.rows[next.max(first + 1) - 1].start;
    if next > first {
        let line = cursor.lines + 1;
        cursor.record(MOST_COLUMNS + 1).map_err(|flaw| Error::input(draft.place(line, None), flaw.cause()))?;
        if dialect::rows(head[cursor.at..].split(['\n', '\r']).next().unwrap_or(""), &dialect, 0)
            .first()
            .is_some_and(is_rule)
        {
            cursor.skip_line();
        }
    }
    let passed = line_ends(above) - usize::from(has_names && !has_header);
    draft.left_out.extend((passed > 0).then(|| format!("{} above the table", counted(passed, "line"))));
    draft.guesses.extend((!has_names).then(|| NO_HEADER.to_owned()));
    draft.guesses.extend((has_header && top.is_data(&top.rows[first])).then(|| "a header of numbers".to_owned()));
    draft.guesses.extend(units.map(|row| format!("units in row {}", row.start.1 + 1)));
    let start = (cursor.at, cursor.lines);
    Ok(Layout { dialect, headings, start })
}

/// Whether the first cells of `rows` tell them apart, as names or as a count.
fn names_rows(rows: &[Row<'_>], is_quoted: bool) -> bool {
    let names: FxHashSet<_> = rows.iter().map(|row| &row.cells[0]).collect();
    let is_name = |cell: &str| is_quoted || Form::of(cell).is_none() || cell.parse::<u32>().is_ok();
    names.len() == rows.len() && names.iter().all(|name| is_name(name))
}
