//! The rows against a law, and their residuals.

use std::collections::{BTreeMap, HashSet};

use super::axis::{Kind, ends};
use super::plot::{Mark, Plot, Series};
use super::sample::{select, title};
use super::wording::titled;
use crate::discover::{CLASS, class_column};
use crate::laws::{Law, SavedFormula};
use crate::table::{Cells, Column, Labels, Table};
use crate::text::shortened;

/// The name of the column of classes, chosen so as to clash with none of the table's.
const CLASS_COLUMN: &str = "\u{1}";
/// Past so many groups, all are drawn alike.
const MOST_GROUPS: usize = 14;
const CURVE_POINTS: u32 = 100;

/// The rows on which a law is drawn.
#[derive(Clone, Copy)]
pub struct Shown<'a> {
    pub table: &'a Table,
    pub rows: &'a [usize],
    /// The class of every row of the table, from 1, if classes were found.
    pub classes: Option<&'a [usize]>,
    /// What each class is called.
    pub names: &'a [String],
    /// The chance that each row of the table is in no class, if classes were found.
    pub strays: Option<&'a [f64]>,
    /// The name of the column to draw a law over if it has none of its own, as a plateau has not.
    pub across: Option<&'a str>,
}

pub struct Fit {
    pub rows: Plot,
    pub residuals: Plot,
    /// Whether the law is drawn as curves over its one input, and not as the diagonal.
    pub has_curves: bool,
}

/// Rows that share their constants.
struct Group {
    name: String,
    style: usize,
    places: Vec<usize>,
}

pub fn fit(law: &Law, shown: Shown<'_>) -> Option<Fit> {
    let (output, inputs) = law.ranges.split_first()?;
    let formula = law.formula.clone().map(|formula| {
        let mut constants = law.formula_constants.clone();
        constants.values_mut().filter(|own| own.by == CLASS).for_each(|own| own.by = CLASS_COLUMN.to_owned());
        SavedFormula { is_law: true, output: output.clone(), formula, inputs: inputs.to_vec(), constants }
    });
    let labels: HashSet<&str> = formula.iter().flat_map(SavedFormula::labels).map(String::as_str).collect();
    let names = law.ranges.iter().map(|range| &*range.name).chain(labels.iter().copied()).chain(shown.across).collect();
    let part = with_classes(select(shown.table, shown.rows, &names), shown);
    let column = |name: &str| part.find(name).ok().map(|place| &part.columns[place]);
    let (measured, outcome) = (&column(&output.name)?.numbers()?.values, title(column(&output.name)?));
    let predicted: Vec<f64> = match &formula {
        Some(formula) => formula.predict(&part).ok()?.iter().map(|own| own.value).collect(),
        // A law with no formula says that the values are multiples of one unit.
        None => {
            law.fitted.first().map(|unit| measured.iter().map(|own| (own / unit.value).round() * unit.value))?.collect()
        }
    };

    let is_aside = |place: &usize| {
        let row = shown.rows[*place];
        law.set_aside.lines.contains(&shown.table.line(row)) || shown.strays.is_some_and(|strays| strays[row] >= 0.5)
    };
    let (aside, kept): (Vec<usize>, Vec<usize>) = (0..part.rows).partition(is_aside);
    let grouping: Vec<&Column> = labels.iter().filter_map(|label| column(label)).collect();
    let groups = match grouping[..] {
        [] => grouped(column(CLASS_COLUMN), &kept, shown.names),
        [only] => grouped(Some(only), &kept, shown.names),
        _ => None,
    };
    let has_curves = inputs.len() == 1 && (grouping.is_empty() || groups.is_some());
    let groups = groups.unwrap_or_else(|| vec![Group { name: String::new(), style: 0, places: kept }]);

    let lines: Vec<f64> = shown.rows.iter().map(|&row| shown.table.line(row) as f64).collect();
    let is_level = formula.is_some() && inputs.is_empty() && grouping.is_empty();
    let (across, x) = match inputs.first().and_then(|input| column(&input.name)) {
        Some(input) if has_curves => (title(input), &input.numbers()?.values),
        _ if is_level => match shown.across.and_then(column) {
            Some(across) => (title(across), &across.numbers()?.values),
            None => ("line of the file".to_owned(), &lines),
        },
        _ => (format!("{outcome} by the formula"), &predicted),
    };
    let plot = |up: (String, Kind), y: &dyn Fn(usize) -> f64| {
        let series =
            |name: &str, mark, places: &[usize]| Series::new(name, mark, places.iter().map(|&at| [x[at], y(at)]));
        let dots = groups.iter().map(|group| series(&group.name, Mark::Dots(group.style), &group.places));
        let series = dots.chain([series("set aside", Mark::Crosses, &aside)]).collect();
        Plot { axes: [(across.clone(), Kind::Measure), up], series }
    };

    let mut rows = plot((outcome, Kind::Measure), &|at| measured[at]);
    match formula.as_ref().filter(|_| has_curves) {
        Some(formula) => rows.series.extend(groups.iter().filter_map(|group| {
            let points = curve(formula, &part, &group.places, x)?;
            Some(Series::new("", Mark::Curve((!group.name.is_empty()).then_some(group.style)), points))
        })),
        None => {
            let on_law = |x: f64| [x, if is_level { predicted[0] } else { x }];
            rows.series.push(Series::new("", Mark::Curve(None), grid(x).into_iter().map(on_law)));
        }
    }
    let (mut residuals, level) = match law.scatter.relative.filter(|_| law.scatter.absolute.is_none()) {
        Some(0.2..) => (plot(("measured ÷ formula".into(), Kind::Ratio), &|at| measured[at] / predicted[at]), 1.0),
        Some(_) => {
            let residual = |at: usize| 100.0 * (measured[at] - predicted[at]) / predicted[at].abs();
            (plot(("residual (% of the formula)".into(), Kind::Residual), &residual), 0.0)
        }
        None => {
            let up = titled(&format!("residual in {}", shortened(&output.name, 24)), output.unit.as_deref());
            (plot((up, Kind::Residual), &|at| measured[at] - predicted[at]), 0.0)
        }
    };
    residuals.series.push(Series::new("", Mark::Curve(None), <[f64; 2]>::from(ends(x)).map(|x| [x, level])));
    Some(Fit { rows, residuals, has_curves: has_curves || is_level })
}

fn with_classes(mut part: Table, shown: Shown<'_>) -> Table {
    if let Some(classes) = shown.classes {
        let codes = shown.rows.iter().map(|&row| classes[row] - 1);
        part.columns.push(class_column(CLASS_COLUMN, shown.names.len(), codes));
    }
    part
}

/// The rows at `places` by their label. `None` with no labels, or too many.
fn grouped(column: Option<&Column>, places: &[usize], classes: &[String]) -> Option<Vec<Group>> {
    let (column, mut members) = (column?, BTreeMap::<u32, Vec<usize>>::new());
    let labels = column.labels()?;
    places.iter().for_each(|&place| members.entry(labels.codes[place]).or_default().push(place));
    members.remove(&Labels::GAP);
    let group = |(code, places): (u32, Vec<usize>)| {
        let name = if column.name == CLASS_COLUMN { &classes[code as usize] } else { &labels.names[code as usize] };
        // A class has one colour throughout a page, and no other group has that colour.
        let style = classes.iter().position(|class| class == name).unwrap_or(classes.len() + code as usize);
        Group { name: name.clone(), style, places }
    };
    (members.len() <= MOST_GROUPS).then(|| members.into_iter().map(group).collect())
}

/// Settings that span these values, close enough together on a linear scale and on a log one.
pub fn grid(values: &[f64]) -> Vec<f64> {
    let (least, most) = ends(values);
    let shares = (0..=CURVE_POINTS).map(|step| f64::from(step) / f64::from(CURVE_POINTS));
    let mut grid: Vec<f64> = shares.clone().map(|share| least + share * (most - least)).collect();
    if least > 0.0 && most > 30.0 * least {
        grid.extend(shares.map(|share| least * (most / least).powf(share)));
        grid.sort_by(f64::total_cmp);
    }
    grid
}

/// The law over the stretch of its one input that these rows cover, with the constants that they share.
fn curve(formula: &SavedFormula, part: &Table, places: &[usize], x: &[f64]) -> Option<Vec<[f64; 2]>> {
    let grid = grid(&places.iter().map(|&place| x[place]).collect::<Vec<_>>());
    let names = part.columns.iter().map(|column| &*column.name).collect();
    let mut settings = select(part, &vec![*places.first()?; grid.len()], &names);
    let input = settings.find(&formula.inputs[0].name).ok()?;
    let Cells::Numbers(numbers) = &mut settings.columns[input].cells else { return None };
    numbers.values.clone_from(&grid);
    Some(grid.into_iter().zip(formula.predict(&settings).ok()?).map(|(x, y)| [x, y.value]).collect())
}
