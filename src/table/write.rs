//! Writing users' text back into a CSV file.

use std::borrow::Cow;

/// `text` as one cell of a CSV file: quoted if need be, and behind an apostrophe if a spreadsheet would run it.
///
/// ```
/// use abduce::table::csv_cell;
///
/// assert_eq!(csv_cell("Smith, J."), "\"Smith, J.\"");
/// assert_eq!(csv_cell("=1+1"), "'=1+1");
/// assert_eq!(csv_cell("-1.5"), "-1.5");
/// ```
pub fn csv_cell(text: &str) -> Cow<'_, str> {
    let is_number = || text.parse().is_ok_and(f64::is_finite);
    let is_formula = text.trim_start().starts_with(['=', '+', '-', '@']) && !is_number();
    let text = if is_formula { Cow::from(format!("'{text}")) } else { text.into() };
    // Semicolons and tabs split cells in some spreadsheets, and `#` opens a comment.
    let needs_quotes = text.contains([',', ';', '\t', '"', '\n', '\r']) || text.starts_with('#');
    if needs_quotes { format!("\"{}\"", text.replace('"', "\"\"")).into() } else { text }
}
