//! Rows of cells in columns, for a terminal.

use unicode_width::UnicodeWidthStr;

use crate::text::{printable, shortened};

const MOST_CELL_WIDTH: usize = 60;

/// A line for each row. A long cell is cut, and one that ends its row may be five times as long.
pub fn aligned(rows: impl IntoIterator<Item = Vec<String>>) -> String {
    aligned_right(rows, &[])
}

/// The same, with the columns at these places set flush right.
pub fn aligned_right(rows: impl IntoIterator<Item = Vec<String>>, right: &[usize]) -> String {
    let tidy = |(cell, is_last): (&String, bool)| {
        let most = if is_last { 5 * MOST_CELL_WIDTH } else { MOST_CELL_WIDTH };
        shortened(&printable(&cell.replace(['\n', '\r', '\t'], " ")), most)
    };
    let tidy_row = |row: Vec<String>| row.iter().zip((1..).map(|count| count == row.len())).map(tidy).collect();
    let rows: Vec<Vec<String>> = rows.into_iter().map(tidy_row).collect();
    let width = |place: usize| rows.iter().filter_map(|row| row.get(place)).map(|cell| cell.width()).max();
    let widths: Vec<usize> = (0..).map_while(width).collect();
    let padded = |(place, cell): (usize, &String)| {
        let padding = " ".repeat(widths[place] - cell.width());
        if right.contains(&place) { format!("{padding}{cell}  ") } else { format!("{cell}{padding}  ") }
    };
    rows.iter().map(|row| row.iter().enumerate().map(padded).collect::<String>().trim_end().to_owned() + "\n").collect()
}
