//! Workbooks (.xlsx, .xls, .xlsb, .ods). A sheet is written out as CSV, so that it is read by the same rules.

use std::fmt::Write;
use std::io::{Cursor, Read};

use calamine::{Data, Range, Reader, SheetVisible};

use super::draft::Draft;
use super::patience::abandonable;
use super::summary::some_of;
use super::text::{Input, TextReader};
use super::{ReadOptions, Separator};
use crate::agenda::Control;
use crate::text::suggestion;
use crate::{Error, Result};

const MOST_BYTES: u64 = 1 << 30;
/// The fewest rows with numbers in a sheet of measurements.
const FEWEST_ROWS: usize = 3;

struct Sheet {
    name: String,
    others: Vec<String>,
    csv: String,
}

pub(super) fn open(
    bytes: impl Read,
    options: &ReadOptions,
    control: &Control,
    draft: &mut Draft,
) -> Result<TextReader<'static>> {
    let unreadable = |cause: String| Error::input(&draft.source, cause);
    let (mut content, wanted) = (Vec::new(), options.sheet.clone());
    if bytes.take(MOST_BYTES).read_to_end(&mut content).map_err(|cause| unreadable(cause.to_string()))? as u64
        == MOST_BYTES
    {
        return Err(unreadable("larger than the limit of 1 GiB for a workbook; save it as CSV".into()));
    }
    let sheet = abandonable(control, move || sheet(&content, wanted.as_deref()));
    let Sheet { name, others, csv } = sheet.map_err(|cause| cause.to_string()).flatten().map_err(unreadable)?;
    if !others.is_empty() {
        draft.guess(format!("sheet {name}"));
        draft.left_out.push(format!("sheet{} {}", if others.len() > 1 { "s" } else { "" }, some_of(&others)));
    }
    let options =
        ReadOptions { separator: Some(Separator::Mark(b',')), encoding: None, decimal: None, ..options.clone() };
    let input = Input { size: Some(csv.len() as u64), bytes: Box::new(Cursor::new(csv)) };
    TextReader::open(input, &options, control, draft, None)
}

fn sheet(content: &[u8], wanted: Option<&str>) -> std::result::Result<Sheet, String> {
    let mut book = calamine::open_workbook_auto_from_rs(Cursor::new(content))
        .map_err(|_| "is an archive or a document, but no workbook that can be read; unpack it, or save it as CSV")?;
    let all = book.sheet_names();
    let visible = book.sheets_metadata().iter().filter(|sheet| sheet.visible == SheetVisible::Visible);
    let visible: Vec<String> = visible.map(|sheet| sheet.name.clone()).collect();
    let chosen = |wanted: &str| {
        let numbered = || all.get(wanted.parse::<usize>().ok()?.checked_sub(1)?);
        let cause = || format!("no sheet `{wanted}`; {}", suggestion(wanted, all.iter().map(String::as_str)));
        all.iter().find(|name| *name == wanted).or_else(numbered).map(|name| vec![name.clone()]).ok_or_else(cause)
    };
    // A cover or a page of notes may come first, so a sheet of measurements is preferred.
    let mut best: Option<(String, Range<Data>)> = None;
    for name in wanted.map_or_else(|| Ok(visible.clone()), chosen)? {
        let range = book.worksheet_range(&name).map_err(|cause| format!("sheet `{name}` cannot be read: {cause}"))?;
        let is_numeric = |row: &&[Data]| row.iter().any(|cell| matches!(cell, Data::Float(_) | Data::Int(_)));
        let has_measurements = range.rows().filter(is_numeric).nth(FEWEST_ROWS - 1).is_some();
        let height = |range: &Range<Data>| range.used_cells().next().map_or(0, |_| range.height());
        if has_measurements || height(&range) > best.as_ref().map_or(0, |(_, best)| height(best)) {
            best = Some((name, range));
        }
        if has_measurements {
            break;
        }
    }
    let (name, range) = best.ok_or("is empty")?;
    let mut csv = "\n".repeat(range.start().map_or(0, |(row, _)| row as usize));
    for row in range.rows() {
        row.iter().for_each(|cell| write_cell(&mut csv, cell).expect("a string takes any text"));
        csv.pop();
        csv.push('\n');
    }
    Ok(Sheet { others: visible.into_iter().filter(|other| *other != name).collect(), name, csv })
}

fn write_cell(csv: &mut String, cell: &Data) -> std::fmt::Result {
    match cell {
        Data::Float(value) if *value != 0.0 && !(1e-5..1e15).contains(&value.abs()) => write!(csv, "{value:e},"),
        Data::String(text) => write!(csv, "\"{}\",", text.replace('"', "\"\"").replace(['\n', '\r'], " ")),
        Data::DateTime(time) if time.is_duration() || time.as_f64() < 1.0 => {
            let millis = (time.as_f64() * super::date::SECONDS_A_DAY * 1e3).round() as i64;
            let (hours, minutes, seconds) = (millis / 3_600_000, millis / 60_000 % 60, millis / 1000 % 60);
            let fraction = format!(".{:03}", millis % 1000);
            write!(csv, "{hours}:{minutes:02}:{seconds:02}{},", fraction.trim_end_matches('0').trim_end_matches('.'))
        }
        Data::DateTime(time) => {
            let (year, month, day, hour, minute, second, milli) = time.to_ymd_hms_milli();
            write!(csv, "{year:04}-{month:02}-{day:02}T{hour:02}:{minute:02}:{second:02}.{milli:03},")
        }
        other => write!(csv, "{other},"),
    }
}
