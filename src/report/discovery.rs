//! The report of `abduce discover`, which is made of the sections on laws and on classes.

use super::fit::{Shown, fit};
use super::page::{Figure, Page, percent, titled};
use super::projection::{Classed, MOST_PROJECTED};
use super::sample::{self, MOST_POINTS};
use super::{classes, laws};
use crate::discover::{Difference, Discovery};
use crate::table::Table;
use crate::text::{counted, listed, significant};

/// The page for the classes, laws and conjectures that were found in `table`.
pub fn discovery(table: &Table, found: &Discovery) -> Page {
    let mut page = laws::opening("Classes and laws", table, &found.findings.table);
    let (count, memberships) = (found.classes, &found.memberships);
    let headline = match found.differ_in {
        Difference::Nothing => "The rows are of one class".to_owned(),
        Difference::Constants => format!("{count} classes share one law, and differ in its constants"),
        Difference::Laws => format!("{count} classes follow different laws"),
        Difference::Ranges => format!("{count} ranges follow different laws"),
        Difference::Columns => format!("{count} classes form clumps in the columns"),
    };
    let boundaries = found.boundaries.iter().map(|own| {
        let [at, least, most] = [own.at, own.interval[0], own.interval[1]].map(|value| significant(value, 4));
        let term = titled(&own.text, own.unit.as_deref());
        format!("The law changes where {term} is {at}, or with 95% confidence from {least} to {most}. ")
    });
    page.finding(
        &headline,
        None,
        &(boundaries.collect::<String>() + &laws::rows_named("In no class", &found.outliers)),
    );

    let class_of = |place: usize| found.profiles.iter().find(|own| own.law == Some(place)).map(|own| own.class);
    let mut named = laws::named(&found.findings);
    for (place, (name, _)) in named.iter_mut().enumerate() {
        *name = class_of(place).map_or(name.clone(), |class| format!("Law of class {class}"));
    }
    laws::state(&mut page, &found.findings, &named);
    in_words(&mut page, found);

    let rows = sample::spread(table.rows, MOST_POINTS);
    let is_own = |place: usize, row: usize| class_of(place).is_none_or(|class| memberships.class[row] == class);
    let own_rows: Vec<Vec<usize>> =
        (0..named.len()).map(|place| rows.iter().copied().filter(|&row| is_own(place, row)).collect()).collect();
    let (classes, strays) = ((count > 1).then_some(&memberships.class[..]), Some(&memberships.outlier[..]));
    let shown: Vec<Shown<'_>> = own_rows.iter().map(|rows| Shown { table, rows, classes, strays }).collect();
    match found.differ_in {
        Difference::Nothing | Difference::Constants => {}
        Difference::Columns => clumps(&mut page, table, &rows, found),
        Difference::Laws | Difference::Ranges => match together(found, &shown, rows.len()) {
            Some(figure) => page.figures([figure]),
            None => clumps(&mut page, table, &rows, found),
        },
    }
    for (place, ((name, law), shown)) in named.iter().zip(shown).enumerate() {
        laws::detail(&mut page, place, name, law, shown);
    }
    found
        .clustering
        .iter()
        .filter(|_| found.differ_in == Difference::Columns)
        .for_each(|own| classes::model(&mut page, own));
    if !found.derivation.is_empty() {
        page.heading("How the engines worked together");
        page.steps("", found.derivation.iter().map(|turn| (Some(turn.engine), &turn.step)));
    }
    page
}

/// The classes' rules, and the conjectures.
fn in_words(page: &mut Page, found: &Discovery) {
    if found.classes > 1 {
        let classes = found.profiles.iter().map(|own| {
            let rule = own.rule.clone().unwrap_or_default();
            [own.class.to_string(), own.rows.to_string(), percent(own.certainty), rule, listed(&own.examples)]
        });
        page.table("The classes", &["Class", "Rows", "Certainty", "Where", "Such as"], classes);
        if let Some(share) = found.accuracy {
            page.aside(&format!("These rules put {} of unseen rows in the right class.", percent(share)));
        }
    }
    let conjectures = found.conjectures.iter();
    page.table(
        "Conjectures",
        &["Statement", "Holds on", "New rows that may break it (95% confidence)"],
        conjectures
            .map(|own| [own.statement.clone(), counted(own.rows, "row"), format!("under {}", percent(own.risk))]),
    );
}

/// All the classes' laws in one plot, if they are curves on the same axes.
fn together(found: &Discovery, shown: &[Shown<'_>], points: usize) -> Option<Figure> {
    let mut plots = found.findings.laws.iter().zip(shown).map(|(law, shown)| fit(law, *shown).map(|fit| fit.rows));
    let mut all = plots.next()??;
    for plot in plots {
        all.series.extend(plot.filter(|plot| plot.axes == all.axes)?.series);
    }
    // The legend names the rows that were set aside once.
    let crosses = all.series.iter_mut().filter(|own| own.mark == super::plot::Mark::Crosses && !own.points.is_empty());
    crosses.skip(1).for_each(|series| series.name.clear());
    let note = sample::caption(points, shown[0].table.rows);
    Some(all.figure("laws".to_owned(), format!("Each class with its law.{note}")))
}

fn clumps(page: &mut Page, table: &Table, rows: &[usize], found: &Discovery) {
    let report = found.clustering.as_ref().filter(|_| found.differ_in == Difference::Columns);
    let mut names: Vec<&str> = report.into_iter().flat_map(classes::shown_columns).collect();
    for range in found.findings.laws.iter().filter(|_| report.is_none()).flat_map(|law| &law.ranges) {
        names.extend((!names.contains(&&*range.name) && names.len() < MOST_PROJECTED).then_some(&*range.name));
    }
    let Some(part) = sample::select(table, rows, &names.iter().copied().collect()) else { return };
    let picked = |values: &Vec<f64>| rows.iter().map(|&row| values[row]).collect::<Vec<f64>>();
    let classed = Classed {
        columns: names.iter().filter_map(|name| part.columns.iter().find(|own| own.name == *name)).collect(),
        weights: &found.memberships.weights.iter().map(picked).collect::<Vec<_>>(),
        strays: &picked(&found.memberships.outlier),
        note: sample::caption(rows.len(), table.rows),
    };
    classes::pictures(page, &classed, report);
}
