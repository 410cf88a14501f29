//! Telling titles, details, the header and a row of units from the data, by how they differ from the rows below them.

use std::borrow::Cow;

use rustc_hash::FxHashSet;

use super::cursor::Separator;
use super::dialect::{self, Row};
use crate::table::cell::{Form, Gaps};
use crate::table::heading::{bracketed_end, unit_of};

/// How much of the table is looked at to see which columns hold values.
const SAMPLED_ROWS: usize = 24;
const SAMPLED_COLUMNS: usize = 256;
/// The most rows of details, such as `Operator,Ann`, that may stand above a blank line and the header.
const MOST_DETAILS: usize = 30;
/// The most of them that may look like data, as `Samples,12` does.
const MOST_NUMERIC_DETAILS: usize = 5;

/// The top rows of a file, and which of its columns hold values.
pub struct Top<'a> {
    pub rows: Vec<Row<'a>>,
    pub width: usize,
    /// The width less any empty columns at the end.
    pub reach: usize,
    numeric: Vec<usize>,
    gaps: &'a Gaps,
    pub is_spaced: bool,
}

impl<'a> Top<'a> {
    pub fn new(rows: Vec<Row<'a>>, gaps: &'a Gaps, separator: Separator) -> Self {
        let width = dialect::usual_width(&rows);
        let later: Vec<&Row<'_>> =
            rows.iter().rev().filter(|row| row.cells.len() == width).take(SAMPLED_ROWS).collect();
        let reach = later.iter().map(|row| row.reach()).max().unwrap_or(0);
        let holds_values = |&column: &usize| {
            let cells = later.iter().map(|row| &row.cells[column]).filter(|cell| !gaps.among_values(cell));
            let values = cells.clone().filter(|cell| Form::of(cell).is_some()).count();
            // In a short file the header, the units and a stray word are among these cells.
            values > 0 && values + 3 >= cells.count() - values && values * 4 + 1 >= later.len().min(9)
        };
        let numeric = (0..width.min(SAMPLED_COLUMNS)).filter(holds_values).collect();
        Self { rows, width, reach, numeric, gaps, is_spaced: separator == Separator::Spaces }
    }

    /// How many of the row's cells in the columns of values are values, and how many are words.
    pub fn values_and_words(&self, row: &Row<'_>) -> (usize, usize) {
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

        let (values, words) = self.values_and_words(row);
        filled * 2 > self.reach && (self.numeric.is_empty() || (words > 0 && words >= values))
    }

    pub fn is_data(&self, row: &Row<'_>) -> bool {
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
    pub fn opening(&self) -> (usize, bool) {
        if self.numeric.is_empty() {
            return self.opening_of_labels();
        }
        let (rows, [start, body, end]) = (&self.rows, self.section());
        // Titles and the names of groups of columns are fewer than the columns' own names.
        let misfit = |&at: &usize| {
            let surplus = header_cells(&rows[at], self.is_spaced).len().abs_diff(self.width);
            (self.is_spaced && surplus > 0, surplus > 1, self.width.saturating_sub(self.names(&rows[at])))
        };
        if let Some(header) = (start..body).min_by_key(misfit) {
            return (header, true);
        }
        let is_row = |row: &Row<'_>| self.values_and_words(row).0 > 0 && row.cells.len() + 1 >= self.width;
        let first = (start..end).find(|&at| is_row(&rows[at])).unwrap_or(start);
        // Several cells right above the rows are a header even if they do not fit, so that the misfit is reported.
        if first > 0 && !rows[first].follows_blank && rows[first - 1].reach() > 1 && !self.is_spaced {
            return (first - 1, true);
        }
        let below = &rows[first + 1..];
        (first, below.len() > 1 && self.is_scale(&rows[first]) && !below.iter().any(|row| self.is_scale(row)))
    }

    /// With no values to go by, the first full row is a header unless most of its cells recur below it.
    fn opening_of_labels(&self) -> (usize, bool) {
        let is_full = |row: &Row<'_>| row.cells.len() + 1 >= self.width && self.may_be_header(row);
        let first = self.rows.iter().position(is_full).unwrap_or(0);
        let recurs = |(column, cell): &(usize, &Cow<'_, str>)| {
            self.rows[first + 1..].iter().any(|row| row.cells.get(*column) == Some(cell))
        };
        (first, self.rows[first].cells.iter().enumerate().filter(recurs).count() * 2 <= self.width)
    }

    /// A section is a run of rows that may be headers, and then the rows below them. This is the first that is not
    /// titles or details: where it starts, where its body starts, and where it ends.
    fn section(&self) -> [usize; 3] {
        let rows = &self.rows;
        let next = |from: usize, wanted: &dyn Fn(&Row<'_>) -> bool| (from..rows.len()).find(|&at| wanted(&rows[at]));
        let mut start = 0;
        loop {
            let broken = next(start + 1, &|row| row.follows_blank && self.may_be_header(row));
            let body =
                broken.into_iter().chain(next(start, &|row| !self.may_be_header(row))).min().unwrap_or(rows.len());
            let Some(end) = next(body, &|row| self.may_be_header(row)) else { return [start, body, rows.len()] };
            let data = rows[body..end].iter().filter(|row| self.is_data(row)).count();
            let is_table = if rows[end].follows_blank {
                let is_doubtful = self.numeric.len() == 1 || data * 2 < end - start || data == 1;
                data > MOST_NUMERIC_DETAILS || (data > 0 && (!is_doubtful || end > MOST_DETAILS))
            } else {
                // Rows of gaps under a full header are the table too, and what follows them holds a stray word.
                data > 0
                    || (start < body
                        && body < end
                        && rows[start].reach() == self.width
                        && rows[body].cells.len() == self.width)
            };
            if is_table {
                return [start, body, end];
            }
            start = end;
        }
    }

    pub fn holds_units(&self, row: &Row<'_>) -> bool {
        let is_unit = |cell: &str| {
            let is_bracketed = bracketed_end(cell).is_some_and(|(before, _)| before.is_empty());
            let is_understood = unit_of(cell).is_some_and(|unit| unit.dimension().is_some());
            (is_bracketed || is_understood) && !self.gaps.among_values(cell) && Form::of(cell).is_none()
        };
        let is_quiet = |cell: &str| {
            self.gaps.among_values(cell) || ["1", "unit", "units"].contains(&&*cell.to_lowercase()) || is_unit(cell)
        };
        let (among_values, others): (Vec<_>, Vec<_>) = row
            .cells
            .iter()
            .enumerate()
            .partition(|(column, _)| self.numeric.contains(column) || *column >= SAMPLED_COLUMNS);
        let units = among_values.iter().filter(|(_, cell)| is_unit(cell)).count();
        let has_value = among_values.iter().any(|(_, cell)| Form::of(cell).is_some() && !is_quiet(cell));
        let is_dashes = row.cells.iter().all(|cell| ["", "-", "–", "—"].contains(&&**cell));
        is_dashes || (units > 0 && !has_value && (units > 1 || others.iter().all(|(_, cell)| is_quiet(cell))))
    }
}

/// The row's cells as headers. Where spaces split columns, a unit in brackets stays with its name.
pub fn header_cells(row: &Row<'_>, is_spaced: bool) -> Vec<String> {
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
