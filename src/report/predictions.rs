//! The report of `abduce predict`. The rows may come in blocks and never be held whole, so a sample is kept as they pass.

use super::axis::{Kind, ends};
use super::markup::Figure;
use super::page::Page;
use super::plot::{Mark, Plot, Series};
use super::projection::{Classed, MOST_PROJECTED};
use super::sample::{self, jitter};
use super::wording::{file_name, titled};
use crate::discover::{Model, Output, Prediction};
use crate::laws::fit::quantiles;
use crate::table::{Cells, Column, Table};
use crate::text::{counted, listed, percent, significant, with_unit};

const MOST_PLOTTED: usize = 6;
const LISTED_ROWS: usize = 20;

/// The page for what `model` says of the rows of `table`.
pub fn predictions(model: &Model, table: &Table) -> Page {
    let mut seen = Predictions::new(model);
    seen.add(table);
    seen.page()
}

/// A model, with a sample of the rows that it has been applied to.
pub struct Predictions<'a> {
    model: &'a Model,
    /// The columns that matter, from the first block.
    layout: Option<Table>,
    rows: usize,
    /// Each row of the sample: its place among all, and its cells as text.
    kept: Vec<(usize, Vec<String>)>,
}

impl<'a> Predictions<'a> {
    /// A sample with no rows yet.
    pub fn new(model: &'a Model) -> Self {
        Self { model, layout: None, rows: 0, kept: Vec::new() }
    }

    /// Takes in the next block of rows.
    pub fn add(&mut self, block: &Table) {
        let model = self.model;
        let layout = self.layout.get_or_insert_with(|| {
            let names = [model.law_columns(), model.label_columns(), model.class_columns()].into_iter().flatten();
            sample::select(block, &[], &names.chain(block.identifier().map(|own| &*own.name)).collect())
        });
        let (first, most) = (self.rows, sample::most_points(layout.columns.len()));
        self.rows += block.rows;
        let is_drawn = |row: usize| jitter(row) * (self.rows as f64) < most as f64;
        self.kept.retain(|own| is_drawn(own.0));
        let find = |own: &Column| block.columns.iter().find(|column| column.name == own.name);
        let columns: Vec<Option<&Column>> = layout.columns.iter().map(find).collect();
        let cell = |column: &Column, row: usize| {
            column.numbers().map_or_else(|| column.cell(row), |own| own.values[row].to_string())
        };
        let cells = |row: usize| columns.iter().map(|own| own.map(|own| cell(own, row)).unwrap_or_default()).collect();
        self.kept.extend((0..block.rows).filter(|row| is_drawn(first + row)).map(|row| (first + row, cells(row))));
    }

    fn sample(&self) -> Option<Table> {
        let mut table = self.layout.clone()?;
        for (place, column) in table.columns.iter_mut().enumerate() {
            let cells = self.kept.iter().map(|own| &own.1[place]);
            match &mut column.cells {
                Cells::Numbers(own) => own.values = cells.map(|cell| cell.parse().unwrap_or(f64::NAN)).collect(),
                labels => *labels = Cells::labels(cells),
            }
        }
        table.rows = self.kept.len();
        Some(table)
    }

    /// The page for all the rows so far.
    pub fn page(&self) -> Page {
        let source = self.layout.as_ref().map_or("new rows", |own| file_name(&own.source));
        let mut page = Page::new(&format!("Predictions for {source}"), "");
        let predicted = |table: Table| Some((self.model.predict(&table).ok()?, table));
        let Some((found, table)) = self.sample().filter(|own| own.rows > 0).and_then(predicted) else { return page };
        let has_classes = self.model.classes() > 1 && found.is_classed.contains(&true);
        let outputs = found.outputs.iter().map(|own| format!("a value of {}", own.formula.output.name));
        let given = listed(has_classes.then(|| "a class".to_owned()).into_iter().chain(outputs));
        page.finding(
            &format!("The model gives {given} for {}", counted(self.rows, "row")),
            None,
            &remarks(&table, &found),
        );
        let note = sample::caption(table.rows, self.rows);
        if !note.is_empty() {
            page.aside(&format!(
                "This page is drawn from a sample of {} rows. result.json counts them all.",
                table.rows
            ));
        }

        let classes = &found.memberships;
        let class = |class: usize| {
            let rows = (0..table.rows).filter(|&row| classes.class[row] == class + 1 && found.is_classed[row]);
            let (count, weight) =
                rows.fold((0, 0.0), |(count, weight), row| (count + 1, weight + classes.weights[class][row]));
            let certainty = if count > 0 { percent(weight / f64::from(count)) } else { String::new() };
            [(class + 1).to_string(), count.to_string(), percent(f64::from(count) / table.rows as f64), certainty]
        };
        let listed_classes = if has_classes { self.model.classes() } else { 0 };
        page.table("The classes", &["Class", "Rows", "Share", "Certainty"], (0..listed_classes).map(class));
        let names = self.model.class_columns();
        let columns = table.columns.iter().filter(|own| names.contains(&&*own.name)).take(MOST_PROJECTED).collect();
        let classed =
            Classed { columns, weights: &classes.weights, strays: &classes.outlier, names: &[], note: note.clone() };
        let plots =
            (1..=MOST_PLOTTED).zip(&found.outputs).filter_map(|(number, own)| plot(number, own, &table, &found, &note));
        page.figures((!names.is_empty()).then(|| classed.projection()).flatten().into_iter().chain(plots));
        self.list(&mut page, &table, &found);
        page
    }

    fn list(&self, page: &mut Page, table: &Table, found: &Prediction) {
        // Each law's value by the row's class or, if no row has one, in each class.
        let mut headers = Vec::from(["Row", "Class", "Certainty"].map(str::to_owned));
        let mut columns = Vec::new();
        for Output { formula, values, by_class } in &found.outputs {
            let title = titled(&formula.output.name, formula.output.unit.as_deref());
            let by_class = by_class.iter().filter(|_| !found.is_classed.contains(&true));
            headers.push(title.clone());
            headers.extend((1..).zip(by_class.clone()).map(|(class, _)| format!("{title} in class {class}")));
            columns.extend(std::iter::once(values).chain(by_class));
        }
        let line = |row: usize| {
            let name = table.identifier().map_or_else(|| (self.kept[row].0 + 1).to_string(), |own| own.cell(row));
            let class =
                Some(found.memberships.class[row]).filter(|_| self.model.classes() > 1 && found.is_classed[row]);
            let class = class.map(|class| [class.to_string(), percent(found.memberships.weights[class - 1][row])]);
            let values = columns.iter().map(move |own| match own[row] {
                own if own.value.is_nan() => String::new(),
                own => significant(own.value, 5) + if own.is_outside { " (outside the range)" } else { "" },
            });
            [name].into_iter().chain(class.unwrap_or_default()).chain(values)
        };
        let headers: Vec<&str> = headers.iter().map(String::as_str).collect();
        page.table("Some of the rows", &headers, (0..table.rows.min(LISTED_ROWS)).map(line));
    }
}

/// How far the predictions can be trusted.
fn remarks(table: &Table, found: &Prediction) -> String {
    let mut remarks = Vec::new();
    let mut remark = |holds: &dyn Fn(usize) -> bool, what: &str| {
        let count = (0..table.rows).filter(|&row| holds(row)).count();
        remarks
            .extend((count > 0).then(|| format!("Of the rows, {} {what}.", percent(count as f64 / table.rows as f64))));
    };
    remark(&|row| !found.is_classed[row], "lack a value that is needed to tell their class");
    remark(&|row| found.memberships.is_set_aside(row), "are far from even the nearest class");
    remark(&|row| found.outputs.iter().any(|own| own.values[row].is_outside), "lie outside the range that was fitted");
    for output in &found.outputs {
        let (column, measured) = (&output.formula.output, output.measured(table).unwrap_or_default());
        let [miss] = quantiles(measured.iter().zip(&output.values).map(|(own, law)| (own - law.value).abs()), [0.5]);
        remarks.extend(miss.is_finite().then(|| {
            format!(
                "The table has {} too, and half the predictions are within {} of it.",
                column.name,
                with_unit(significant(miss, 2), column.unit.as_deref())
            )
        }));
    }
    remarks.extend(
        found
            .outputs
            .iter()
            .any(|own| !own.formula.is_law)
            .then(|| "The formula is an approximation, not a law.".into()),
    );
    remarks.join(" ")
}

/// The measured values against the predicted ones or, if there are none, the predictions against the first input.
fn plot(number: usize, output: &Output, table: &Table, found: &Prediction, note: &str) -> Option<Figure> {
    let name = titled(&output.formula.output.name, output.formula.output.unit.as_deref());
    let values = |own: &[crate::laws::Prediction]| own.iter().map(|own| own.value).collect::<Vec<f64>>();
    let (predicted, title) = (values(&output.values), format!("predicted {name}"));
    let measured = output.measured(table).filter(|own| own.iter().any(|value| value.is_finite()));
    let input = output.formula.inputs.first().and_then(|own| Some(&table.columns[table.find(&own.name).ok()?]));
    let (axes, x, y) = match &measured {
        Some(measured) => ([title, format!("measured {name}")], &predicted, measured),
        None => ([sample::title(input?), title], &input?.numbers()?.values, &predicted),
    };
    let classes = found.memberships.weights.len();
    let series = |class: usize| {
        let name = if classes > 1 { format!("class {}", class + 1) } else { String::new() };
        // With nothing measured to tell the classes apart, each has its say on every row.
        let points: Vec<[f64; 2]> = match output.by_class.get(class).filter(|_| measured.is_none()) {
            Some(own) => x.iter().zip(values(own)).map(|(&x, y)| [x, y]).collect(),
            None => (0..table.rows)
                .filter(|&row| found.memberships.class[row] == class + 1)
                .map(|row| [x[row], y[row]])
                .collect(),
        };
        Series::new(&name, Mark::Dots(class), points)
    };
    let mut plot = Plot { axes: axes.map(|title| (title, Kind::Measure)), series: (0..classes).map(series).collect() };
    let diagonal = super::fit::grid(x).into_iter().map(|own| [own, own]);
    plot.series.extend(measured.is_some().then(|| Series::new("", Mark::Curve(None), diagonal)));
    let caption = if measured.is_some() {
        "The rows against the predictions, with a line where the two agree."
    } else {
        "The predictions."
    };
    ends(x).0.is_finite().then(|| plot.figure(format!("prediction-{number}"), format!("{caption}{note}")))
}
