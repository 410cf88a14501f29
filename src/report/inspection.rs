//! The report of `abduce inspect`: how a table was read, and how each column is spread.

use super::axis::{Kind, calls_for_log, ends};
use super::markup::Figure;
use super::page::Page;
use super::plot::{Mark, Plot, Series};
use super::sample;
use crate::random::spread_over;
use crate::table::{Cells, Column, Labels, Table, written_date};
use crate::text::{counted, first_few, listed, percent, shortened, significant};

/// The rows that a histogram counts, and the most bars that it has.
const MOST_COUNTED: usize = 20_000;
const BARS: usize = 24;
const MOST_HISTOGRAMS: usize = 24;
/// The corner of the table that is shown as it was read.
const SHOWN_ROWS: usize = 8;
const SHOWN_COLUMNS: usize = 12;
const MOST_LABELS: usize = 4;

/// The page that shows how `table` was read.
pub fn inspection(table: &Table) -> Page {
    let mut page = Page::about("The columns", table, &table.summary());
    let size = format!("{} and {}", counted(table.rows, "row"), counted(table.columns.len(), "column"));
    let sentence = |start: &str, items: &[String]| (!items.is_empty()).then(|| format!("{start}: {}.", listed(items)));
    let remarks = [sentence("Taken to have", &table.guesses), sentence("Left out", &table.left_out)];
    page.finding(&size, None, &remarks.into_iter().flatten().collect::<Vec<_>>().join(" "));
    page.table(
        "",
        &["Column", "Type", "Unit", "Gaps", "Values"],
        table.columns.iter().map(|own| line(own, table.rows)),
    );

    let rows = spread_over(table.rows, MOST_COUNTED);
    let note = sample::caption(rows.len(), table.rows);
    let measured = (1..).zip(&table.columns).filter(|(_, own)| !own.identifies);
    let histograms = measured.filter_map(|(number, own)| histogram(number, own, &rows, &note));
    let histograms: Vec<Figure> = histograms.take(MOST_HISTOGRAMS).collect();
    if !histograms.is_empty() {
        page.heading("How the numbers are spread");
        page.figures(histograms);
    }
    let shown = &table.columns[..table.columns.len().min(SHOWN_COLUMNS)];
    let cells = |row: usize| shown.iter().map(move |own| shortened(&own.cell(row), 40));
    page.heading("The first rows, as they were read");
    page.table("", &Vec::from_iter(shown.iter().map(|own| &*own.name)), (0..table.rows.min(SHOWN_ROWS)).map(cells));
    page
}

fn line(column: &Column, rows: usize) -> [String; 5] {
    let (kind, values) = match &column.cells {
        Cells::Numbers(numbers) => {
            let shown = |value: f64| if column.is_dates { written_date(value) } else { significant(value, 7) };
            let [least, most] = <[f64; 2]>::from(ends(&numbers.values)).map(shown);
            let kind = if column.is_dates { "dates" } else { "numbers" };
            (if column.identifies { "row numbers" } else { kind }, format!("{least} to {most}"))
        }
        Cells::Labels(labels) if column.identifies => ("row names", counted(labels.names.len(), "name")),
        Cells::Labels(labels) => ("labels", commonest(labels)),
    };
    let gaps = Some(column.gaps()).filter(|&gaps| gaps > 0);
    let gaps = gaps.map(|gaps| format!("{gaps} ({})", percent(gaps as f64 / rows as f64))).unwrap_or_default();
    [
        column.name.clone(),
        kind.to_owned(),
        column.unit.as_ref().map(ToString::to_string).unwrap_or_default(),
        gaps,
        values,
    ]
}

/// The commonest labels, each with its count.
fn commonest(labels: &Labels) -> String {
    let mut counts: Vec<(&String, usize)> = labels.names.iter().map(|name| (name, 0)).collect();
    labels.codes.iter().filter(|&&code| code != Labels::GAP).for_each(|&code| counts[code as usize].1 += 1);
    counts.sort_by_key(|own| std::cmp::Reverse(own.1));
    let named = counts.iter().map(|(name, count)| format!("{} ({count})", shortened(name, 30)));
    first_few(named, MOST_LABELS, counts.len())
}

fn histogram(number: usize, column: &Column, rows: &[usize], note: &str) -> Option<Figure> {
    let numbers = column.numbers()?;
    let mut values: Vec<f64> = rows.iter().map(|&row| numbers.values[row]).filter(|own| own.is_finite()).collect();
    let is_log = calls_for_log(&values);
    values.iter_mut().filter(|_| is_log).for_each(|value| *value = value.ln());
    let (least, most) = Some(ends(&values)).filter(|(least, most)| (most - least).is_normal() && least < most)?;
    // Each bar holds a whole number of the steps in which the column was recorded, or the bars would form a comb.
    let (rough, step) = ((most - least) / (BARS - 1) as f64, if is_log { 0.0 } else { numbers.step });
    let (width, start) =
        if step > 1e-3 * rough { ((rough / step).ceil() * step, least - step / 2.0) } else { (rough, least) };
    let mut counts = vec![0.0; ((most - start) / width) as usize + 1];
    values.iter().for_each(|value| counts[((value - start) / width) as usize] += 1.0);
    let thickness = (300.0 / counts.len() as f64).min(28.0);
    let bar = |(place, &count): (usize, &f64)| {
        let middle = start + (place as f64 + 0.5) * width;
        Series::new(
            "",
            Mark::Bar(0, thickness),
            [0.0, count].map(|up| [if is_log { middle.exp() } else { middle }, up]),
        )
    };
    let axes =
        [(sample::title(column), if is_log { Kind::Ratio } else { Kind::Measure }), ("rows".to_owned(), Kind::Count)];
    let plot = Plot { axes, series: counts.iter().enumerate().map(bar).collect() };
    Some(plot.figure(format!("column-{number}"), format!("The rows by {}.{note}", column.name)))
}
