//! Finding the table in a file: the lines above it, its header and its row of units, and the lines below it.

use std::borrow::Cow;

use rustc_hash::FxHashSet;

use super::cursor::{Cursor, Dialect, Line, Separator, line_ends};
use super::dialect::{self, Row};
use crate::table::cell::{Form, Gaps, excerpt};
use crate::table::draft::{Draft, NO_HEADER};
use crate::table::heading::{Heading, bracketed_end, headings, unit_of};
use crate::table::{MOST_COLUMNS, ReadOptions};
use crate::text::counted;
use crate::{Error, Result};

/// The most rows of details, such as `Operator,Ann`, that may stand above a blank line and the header.
const MOST_DETAILS: usize = 30;
const MOST_FOOTER_LINES: usize = 30;
const TOTALS: &str =
    "total|totals|grand total|subtotal|sum|mean|average|summe|gesamt|totale|totaal|somme|合计|合計|итого";

/// Where the rows begin, and what their columns are.
pub struct Layout {
    pub dialect: Dialect,
    pub headings: Vec<Heading>,
    /// The start of the rows, in bytes and in lines passed.
    pub start: (usize, usize),
}

/// The top rows of a file, and which of its columns hold values.
struct Top<'a> {
    rows: Vec<Row<'a>>,
    width: usize,
    numeric: Vec<usize>,
    gaps: &'a Gaps,
    is_spaced: bool,
}

impl<'a> Top<'a> {
    fn new(rows: Vec<Row<'a>>, gaps: &'a Gaps, separator: Separator) -> Self {
        let width = dialect::usual_width(&rows);
        let later: Vec<&Row<'_>> = rows.iter().rev().filter(|row| row.cells.len() == width).take(24).collect();
        let later = &later[..if later.len() < rows.len().min(24) { later.len() } else { later.len().max(2) - 1 }];
        let holds_values = |&column: &usize| {
            let cells = later.iter().map(|row| &row.cells[column]).filter(|cell| !gaps.among_values(cell));
            let values = cells.clone().filter(|cell| Form::of(cell).is_some()).count();
            values > 0 && values + 3 >= cells.count() - values && values * 4 >= later.len().min(8)
        };
        let numeric = (0..width.min(256)).filter(holds_values).collect();
        Self { rows, width, numeric, gaps, is_spaced: separator == Separator::Spaces }
    }

    /// How many of the row's cells in the columns of values are values, and how many are words.
    fn values_and_words(&self, row: &Row<'_>) -> (usize, usize) {
        let cells = self.numeric.iter().filter_map(|&column| row.cells.get(column));
        let cells = cells.filter(|cell| !self.gaps.among_values(cell));
        let values = cells.clone().filter(|cell| Form::of(cell).is_some()).count();
        (values, cells.count() - values)
    }

    /// How many different names the row would give. The first may be missing, over a column of row names.
    fn names(&self, row: &Row<'_>) -> usize {
        let names: FxHashSet<_> = row
            .cells
            .iter()
            .enumerate()
            .filter(|(place, cell)| *place == 0 || !cell.is_empty())
            .map(|(_, cell)| cell)
            .collect();
        names.len()
    }

    fn may_be_header(&self, row: &Row<'_>) -> bool {
        let filled = row.cells.iter().skip(1).filter(|cell| !cell.is_empty()).count() + 1;
        let reach = self.rows.iter().rev().take(24).map(Row::reach).max().unwrap_or(0).min(self.width);
        let (values, words) = self.values_and_words(row);
        filled * 2 > reach && (self.numeric.is_empty() || (words > 0 && words >= values))
    }

    fn is_data(&self, row: &Row<'_>) -> bool {
        let (values, words) = self.values_and_words(row);
        row.cells.len() >= self.width && words == 0 && values * 2 > self.numeric.len()
    }

    /// Whether the row's numbers rise in even steps, as years and wavelengths do in a header.
    fn is_scale(&self, row: &Row<'_>) -> bool {
        let numbers: Vec<i64> = row.cells.iter().skip(1).map_while(|cell| cell.parse().ok()).collect();
        let is_even = |three: &[i64]| three[0] < three[1] && three[1].abs_diff(three[0]) == three[2].abs_diff(three[1]);
        let opens_count = row.cells[0].is_empty() || row.cells[0] == "0";
        let is_count =
            opens_count && numbers.iter().copied().eq((i64::from(!row.cells[0].is_empty())..).take(numbers.len()));
        numbers.len() + 1 == self.width
            && numbers.len() >= if is_count { 2 } else { 3 }
            && numbers.windows(3).all(is_even)
    }

    /// The place of the table's first row, and whether that is a header.
    fn opening(&self) -> (usize, bool) {
        let rows = &self.rows[..];
        let next = |from: usize, wanted: bool| (from..rows.len()).find(|&at| self.may_be_header(&rows[at]) == wanted);
        if self.numeric.is_empty() {
            let first =
                (0..rows.len()).find(|&at| rows[at].cells.len() + 1 >= self.width && self.may_be_header(&rows[at]));
            let first = first.unwrap_or(0);
            let recurs = |(column, cell): &(usize, &Cow<'_, str>)| {
                rows[first + 1..].iter().any(|row| row.cells.get(*column) == Some(cell))
            };
            return (first, rows[first].cells.iter().enumerate().filter(recurs).count() * 2 <= self.width);
        }
        // Each section is a run of rows that may be headers, and then the rows below them. The table is the first
        // section that is not titles or details.
        let mut start = 0;
        let (body, end) = loop {
            let body = (start + 1..rows.len()).find(|&at| rows[at].follows_blank && self.may_be_header(&rows[at]));
            let body = body.unwrap_or(rows.len()).min(next(start, false).unwrap_or(rows.len()));
            let Some(end) = next(body, true) else { break (body, rows.len()) };
            let data = rows[body..end].iter().filter(|row| self.is_data(row)).count();
            let is_doubtful = self.numeric.len() == 1 || data * 2 < end - start || data == 1;
            let is_details = rows[end].follows_blank && end <= MOST_DETAILS && is_doubtful && data <= 5;
            if data > 0 && !is_details {
                break (body, end);
            }
            start = end;
        };
        // Titles and the names of groups of columns are fewer than the columns' own names.
        let misfit = |&at: &usize| {
            (
                header_cells(&rows[at], self.is_spaced).len().abs_diff(self.width) > 1,
                self.width.saturating_sub(self.names(&rows[at])),
            )
        };
        let fits =
            |at: &usize| self.width == 1 || !self.is_spaced || header_cells(&rows[*at], true).len() == self.width;
        if let Some(header) = (start..body).min_by_key(|at| (!fits(at), misfit(at))) {
            return (header, true);
        }
        let is_row = |row: &Row<'_>| self.values_and_words(row).0 > 0 && row.cells.len() + 1 >= self.width;
        let first = (start..end).find(|&at| is_row(&rows[at])).unwrap_or(start);
        let above =
            first.checked_sub(1).filter(|&at| !rows[first].follows_blank && rows[at].reach() > 1 && !self.is_spaced);
        let is_scale = self.is_scale(&rows[first]) && rows[first + 1..].iter().all(|row| !self.is_scale(row));
        above.map_or((first, is_scale && rows.len() > first + 2), |header| (header, true))
    }

    fn holds_units(&self, row: &Row<'_>) -> bool {
        let is_unit = |cell: &str| {
            let is_bracketed = bracketed_end(cell).is_some_and(|(before, _)| before.is_empty());
            let is_understood = unit_of(cell).is_some_and(|unit| unit.dimension().is_some());
            (is_bracketed || is_understood) && !self.gaps.among_values(cell) && Form::of(cell).is_none()
        };
        let is_quiet = |cell: &str| {
            self.gaps.among_values(cell) || ["1", "unit", "units"].contains(&&*cell.to_lowercase()) || is_unit(cell)
        };
        let (among_values, others): (Vec<_>, Vec<_>) =
            row.cells.iter().enumerate().partition(|(column, _)| self.numeric.contains(column) || *column >= 256);
        let units = among_values.iter().filter(|(_, cell)| is_unit(cell)).count();
        let has_value = among_values.iter().any(|(_, cell)| Form::of(cell).is_some() && !is_quiet(cell));
        let is_dashes = row.cells.iter().all(|cell| ["", "-", "–", "—"].contains(&&**cell));
        is_dashes || (units > 0 && !has_value && (units > 1 || others.iter().all(|(_, cell)| is_quiet(cell))))
    }
}

/// The row's cells as headers. Where spaces split columns, a unit in brackets stays with its name.
fn header_cells(row: &Row<'_>, is_spaced: bool) -> Vec<String> {
    let mut cells: Vec<String> = Vec::new();
    for cell in &row.cells {
        let is_open = |last: &str| last.matches(['[', '(']).count() > last.matches([']', ')']).count();
        match cells.last_mut().filter(|last| is_spaced && (cell.starts_with(['[', '(']) || is_open(last))) {
            Some(last) => *last += &format!(" {cell}"),
            None => cells.push(cell.to_string()),
        }
    }
    cells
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
    let reach = body.iter().filter(|row| row.cells.len() == top.width).map(Row::reach).max().unwrap_or(0);
    // R writes no header over its row names.
    let is_quoted = body.first().is_some_and(|row| head[row.start.0..].starts_with('"'));
    if headers.len() + 1 == reach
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

/// Cuts totals and notes off the end of `text`, the last chunk of a table of `width` columns, and says what went.
pub fn cut_footer(text: &mut String, dialect: &Dialect, width: usize) -> Option<String> {
    let (mut end, mut cut, mut lines, mut first_line) = (text.len(), text.len(), 0, "");
    let mut doubtful: Vec<(usize, &str)> = Vec::new();
    let holds_value = |cells: &[Cow<'_, str>]| cells.iter().any(|cell| Form::of(cell).is_some());
    let has_values = Cursor::new(text.trim_start(), dialect).record(width).is_ok_and(|cells| holds_value(&cells));
    while end > 0 && lines + doubtful.len() < MOST_FOOTER_LINES {
        let stop =
            text[..end].strip_suffix("\r\n").or_else(|| text[..end].strip_suffix(['\n', '\r'])).map_or(end, str::len);
        end = text[..stop].rfind(['\n', '\r']).map_or(0, |at| at + 1);
        let line = &text[end..stop];
        let mut cursor = Cursor::new(line, dialect);
        let is_certain = match cursor.line() {
            Some(Line::Comment) => continue,
            Some(Line::Record) if line.matches('"').count() % 2 == 1 => break,
            Some(Line::Record) => {
                let Ok(cells) = cursor.record(MOST_COLUMNS) else { break };
                let mut filled = cells.iter().filter(|cell| !cell.is_empty());
                let Some(opening) = filled.next() else { continue };
                let word = opening.trim_end_matches(':');
                let is_total =
                    TOTALS.split('|').any(|total| total == word.to_lowercase()) && text.matches(word).count() == 1;
                let is_sentence = has_values && opening.contains(' ') && !holds_value(&cells);
                let is_prose = cells.len() != width || filled.next().is_none() || is_sentence;
                let is_note = width > 1 && is_prose && Form::of(opening).is_none();
                if !is_total && !is_note && !line.starts_with("```") {
                    break;
                }
                doubtful.push((end, line));
                is_total || line.starts_with("```") || (cells.len() == 1 && line.contains(' '))
            }
            // A blank line sets off the lines below it.
            _ => true,
        };
        if let Some(&(start, line)) = doubtful.last().filter(|_| is_certain) {
            (cut, first_line, lines) = (start, line, lines + std::mem::take(&mut doubtful).len());
        }
    }
    let note = (lines > 0).then(|| format!("{} below the table (`{}`)", counted(lines, "line"), excerpt(first_line)));
    text.truncate(cut);
    note
}
