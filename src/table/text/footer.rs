//! Telling totals and notes at the end of a file from the data.

use std::borrow::Cow;

use super::cursor::{Cursor, Dialect, Line};
use crate::table::MOST_COLUMNS;
use crate::table::cell::{Form, excerpt};
use crate::table::summary::BELOW;
use crate::text::counted;

const MOST_FOOTER_LINES: usize = 30;
const TOTALS: &str =
    "total|totals|grand total|subtotal|sum|mean|average|summe|gesamt|totale|totaal|somme|合计|合計|итого";

/// Cuts totals and notes off the end of `text`, the last chunk of a table of `width` columns, and says what went.
pub fn cut(text: &mut String, dialect: &Dialect, width: usize) -> Option<String> {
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
    let note = (lines > 0).then(|| format!("{} {BELOW} (`{}`)", counted(lines, "line"), excerpt(first_line)));
    text.truncate(cut);
    note
}
