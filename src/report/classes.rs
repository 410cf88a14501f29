//! The report of `abduce cluster`.

use super::axis::Kind;
use super::markup::Figure;
use super::page::Page;
use super::plot::{Mark, Plot, Series};
use super::projection::{Classed, MOST_PROJECTED};
use super::sample;
use super::wording::{self, titled};
use crate::classes::{Class, Classification, ColumnModel, Report, Tried, Values};
use crate::random::spread_over;
use crate::table::Table;
use crate::text::{counted, listed, percent, significant};

/// The most columns in the table of classes.
const MOST_COMPARED: usize = 6;

/// The page for the classes that were found in `table`.
pub fn classes(table: &Table, found: &Classification) -> Page {
    let (mut page, report) = (Page::about("Classes", table, &table.summary()), &found.report);
    let mut text = match report.classes {
        1 => "Nothing divides these rows.".to_owned(),
        _ => format!(
            "They differ most in {}. Of the rows, {} are at least 90% sure of their class.",
            listed(telling(report).take(3).map(|column| &column.column)),
            percent(report.sure)
        ),
    };
    if report.outliers > 0 {
        text += &format!(" No class fits {}.", counted(report.outliers, "row"));
    }
    page.finding(&counted(report.classes, "class"), None, &text);
    page.ending(report.stop);
    if report.rows < table.all_rows() {
        page.paragraph(&format!("There was time to describe only {} rows.", report.rows));
    }
    compare(&mut page, table, report);

    let names = found.classifier.columns().into_iter().chain(shown_columns(report)).collect();
    let rows = spread_over(table.rows, sample::most_points(report.columns.len()));
    let part = sample::select(table, &rows, &names);
    if let Ok(predictor) = found.classifier.on(&part) {
        let prediction = predictor.predict(0..part.rows);
        let columns =
            shown_columns(report).filter_map(|name| part.columns.iter().find(|own| own.name == name)).collect();
        let note = sample::caption(part.rows, table.all_rows());
        let classed = Classed { columns, weights: &prediction.weights, strays: &prediction.outlier, names: &[], note };
        pictures(&mut page, &classed, Some(report));
    }
    model(&mut page, table, report);
    page.steps("How it was found", report.derivation.iter().map(|step| (None, step)));
    page
}

fn telling(report: &Report) -> impl Iterator<Item = &ColumnModel> {
    report.columns.iter().filter(|column| column.family != "irrelevant" || report.classes == 1)
}

/// The columns to draw, the most telling first.
pub(super) fn shown_columns(report: &Report) -> impl Iterator<Item = &str> {
    telling(report).take(MOST_PROJECTED).map(|column| &*column.column)
}

pub(super) fn pictures(page: &mut Page, classed: &Classed<'_>, report: Option<&Report>) {
    page.figures(classed.projection().into_iter().chain(report.and_then(evidence)));
    let profiles = if classed.weights.len() > 1 { classed.profiles() } else { Vec::new() };
    if !profiles.is_empty() {
        page.heading("Each column, class by class");
        page.figures(profiles);
    }
}

/// A line for each class, with how the most telling columns look within it.
fn compare(page: &mut Page, table: &Table, report: &Report) {
    if report.classes < 2 {
        return;
    }
    let columns: Vec<&ColumnModel> = telling(report).take(MOST_COMPARED).collect();
    let titles: Vec<String> = columns.iter().map(|own| titled(&own.column, own.unit.as_deref())).collect();
    let headers: Vec<&str> =
        ["Class", "Rows", "Certainty"].into_iter().chain(titles.iter().map(String::as_str)).collect();
    let row = |class: &Class| {
        let within = |column: &&ColumnModel| {
            let influence = class.influences.iter().find(|own| own.column == column.column);
            influence.map(|own| summary(table, column, &own.within)).unwrap_or_default()
        };
        let start = [class.class.to_string(), class.rows.to_string(), percent(class.certainty)];
        start.into_iter().chain(columns.iter().map(within)).collect::<Vec<_>>()
    };
    page.table("", &headers, report.profiles.iter().map(row));
    page.aside("Numbers are a mean ± a standard deviation. A category shows its commonest level.");
}

fn summary(table: &Table, column: &ColumnModel, values: &Values) -> String {
    match values {
        Values::Numbers { mean, deviation } => {
            wording::mean_and_deviation(table, column, *mean, *deviation, None).replace(" ± ", "\u{a0}±\u{a0}")
        }
        Values::Levels { levels } => {
            let commonest = levels.iter().max_by(|a, b| a.1.total_cmp(&b.1));
            commonest.map(|(name, share)| format!("{name} ({})", percent(*share))).unwrap_or_default()
        }
    }
}

fn evidence(report: &Report) -> Option<Figure> {
    let point = |tried: &Tried| [tried.components as f64, -tried.behind];
    let (chosen, others): (Vec<&Tried>, Vec<&Tried>) =
        report.tried.iter().partition(|own| own.components == report.components);
    let most_rows = report.tried.iter().map(|own| own.rows).max()?;
    let (whole, sampled): (Vec<&Tried>, Vec<&Tried>) = others.into_iter().partition(|own| own.rows == most_rows);
    let dots = |name, style, tried: Vec<&Tried>| Series::new(name, Mark::Dots(style), tried.into_iter().map(point));
    let plot = Plot {
        axes: [("components".into(), Kind::Count), ("log evidence less the best (nats)".into(), Kind::Measure)],
        series: vec![dots("tried", 0, whole), dots("tried on fewer rows", 5, sampled), dots("chosen", 1, chosen)],
    };
    let mut caption = "The evidence for each number of components.".to_owned();
    if report.classes < report.components {
        caption +=
            &format!(" The {} that were chosen join into {}.", report.components, counted(report.classes, "class"));
    }
    (report.tried.len() > 1).then(|| plot.figure("evidence".to_owned(), caption))
}

/// How the columns were modelled, and the rows that the model explains worst.
pub(super) fn model(page: &mut Page, table: &Table, report: &Report) {
    page.heading("The model");
    page.paragraph(&wording::covariance(report).unwrap_or_default());
    let columns = report.columns.iter().map(|own| {
        let gaps = if own.gaps > 0 { own.gaps.to_string() } else { String::new() };
        let name = titled(&own.column, own.unit.as_deref());
        [name, format!("{:.2}", own.influence), own.family.clone(), summary(table, own, &own.overall), gaps]
    });
    page.table("Columns", &["Column", "Influence (nats)", "Modelled as", "All rows", "Gaps"], columns);
    page.table(
        "Left out",
        &["Column", "Why"],
        report.left_out.iter().map(|own| [own.column.clone(), own.reason.to_string()]),
    );
    let unusual = report.unusual.iter().map(|own| {
        let outlier = if own.outlier > 0.005 { percent(own.outlier) } else { String::new() };
        [own.name.clone(), own.class.to_string(), significant(own.surprise, 3), outlier]
    });
    page.table("Most unusual rows", &["Row", "Nearest class", "Surprise (nats)", "Chance of no class"], unusual);
}
