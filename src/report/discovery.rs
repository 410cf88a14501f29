//! The report of `abduce discover`, which is made of the sections on laws and on classes.

use super::axis::{Kind, ends};
use super::fit::{Shown, fit};
use super::markup::Figure;
use super::page::Page;
use super::plot::{Mark, Plot, Series};
use super::projection::{Classed, MOST_PROJECTED};
use super::{classes, laws, sample};
use crate::discover::{Boundary, Difference, Discovery, Memberships, Trend};
use crate::table::Table;
use crate::text::{counted, listed, percent, significant};

const MOST_TREND_PLOTS: usize = 4;

/// The page for the classes, laws and conjectures that were found in `table`.
pub fn discovery(table: &Table, found: &Discovery) -> Page {
    let mut page = Page::about("Classes and laws", table, &found.findings.table);
    let part = found.sampled.map(|_| {
        let mut part = table.select(&sample::drawn_rows(table.rows));
        part.sample_of = Some(table.rows);
        part
    });
    let (count, table) = (found.classes, part.as_ref().unwrap_or(table));
    let Ok(memberships) = &found.memberships_in(table) else { return page };
    page.finding(found.headline().trim_end_matches('.'), None, &found.remarks().join(" "));

    let class_of = |place: usize| found.profiles.iter().find(|own| own.law == Some(place)).map(|own| own.class);
    let mut named = laws::named(&found.findings);
    for (place, (name, _)) in named.iter_mut().enumerate() {
        *name = class_of(place).map_or(name.clone(), |class| format!("Law of class {class}"));
    }
    // Laws that divide the rows are the classes' point. Where there are none, the classes come first.
    if found.differ_in == Difference::Columns {
        in_words(&mut page, found);
        laws::state(&mut page, &found.findings, &named);
    } else {
        laws::state(&mut page, &found.findings, &named);
        in_words(&mut page, found);
    }
    trends_and_conjectures(&mut page, found);

    let rows = sample::drawn_rows(table.rows);
    let is_own = |place: usize, row: usize| class_of(place).is_none_or(|class| memberships.class[row] == class);
    let own_rows: Vec<Vec<usize>> =
        (0..named.len()).map(|place| rows.iter().copied().filter(|&row| is_own(place, row)).collect()).collect();
    let (classes, strays) = ((count > 1).then_some(&memberships.class[..]), Some(&memberships.outlier[..]));
    let names = &found.class_names()[..if count > 1 { count } else { 0 }];
    let across = found.findings.laws.iter().find_map(|law| law.ranges.get(1)).map(|own| &*own.name);
    let shown: Vec<Shown<'_>> =
        own_rows.iter().map(|rows| Shown { table, rows, classes, names, strays, across }).collect();
    match found.differ_in {
        // With nothing else to show, a picture of the rows lets readers judge for themselves.
        Difference::Nothing if named.is_empty() && found.trends.is_empty() => {
            clumps(&mut page, table, &rows, found, memberships)
        }
        Difference::Nothing | Difference::Constants => {}
        Difference::Columns => clumps(&mut page, table, &rows, found, memberships),
        Difference::Laws | Difference::Ranges => match together(found, &shown, rows.len()) {
            Some(figure) => page.figures([figure]),
            None => clumps(&mut page, table, &rows, found, memberships),
        },
    }
    trend_plots(&mut page, table, &rows, found, memberships);
    for (place, ((name, law), shown)) in named.iter().zip(shown).enumerate() {
        laws::detail(&mut page, place, name, law, shown);
    }
    found
        .clustering
        .iter()
        .filter(|_| found.differ_in == Difference::Columns)
        .for_each(|own| classes::model(&mut page, table, own));
    if !found.derivation.is_empty() {
        page.heading("How the engines worked together");
        page.steps("", found.derivation.iter().map(|turn| (Some(turn.engine), &turn.step)));
    }
    page
}

fn in_words(page: &mut Page, found: &Discovery) {
    let constants = |class: usize| {
        let (law, group) = (
            found.findings.laws.first().filter(|_| found.differ_in == Difference::Constants),
            format!("class {class}"),
        );
        let own = law.iter().flat_map(|law| &law.fitted).filter(|own| own.group.as_ref() == Some(&group));
        listed(
            own.map(|own| format!("{}\u{a0}=\u{a0}{}", own.name.as_deref().unwrap_or("c"), significant(own.value, 4))),
        )
    };
    let classes = found.profiles.iter().filter(|_| found.classes > 1).map(|own| {
        let label = found.matches.as_ref().map(|named| named.labels[own.class - 1].clone()).unwrap_or_default();
        let aside = if own.set_aside > 0 { format!(" ({} set aside)", own.set_aside) } else { String::new() };
        let (rows, rule) = (format!("{}{aside}", own.rows), own.rule.clone().unwrap_or_default());
        [own.class.to_string(), label, rows, percent(own.certainty), constants(own.class), rule, listed(&own.examples)]
    });
    let headers = ["Class", "Label", "Rows", "Certainty", "Constant", "Where", "Such as"];
    page.table("The classes", &headers, classes.collect::<Vec<_>>().into_iter());
}

fn trends_and_conjectures(page: &mut Page, found: &Discovery) {
    let signed = |value: f64| format!("{value:+.2}").replace('-', "−");
    let trends = found.trends.iter();
    page.table(
        "Trends",
        &["Statement", "Rank correlation", "Within the classes"],
        trends.map(|own| {
            [own.statement.clone(), signed(own.correlation), own.within_classes.map(signed).unwrap_or_default()]
        }),
    );
    let conjectures = found.conjectures.iter();
    page.table(
        "Conjectures",
        &["Statement", "Holds on", "New rows that may break it (95% confidence)"],
        conjectures
            .map(|own| [own.statement.clone(), counted(own.rows, "row"), format!("under {}", percent(own.risk))]),
    );
}

/// The rows on the two columns of each of the first trends.
fn trend_plots(page: &mut Page, table: &Table, rows: &[usize], found: &Discovery, memberships: &Memberships) {
    let plot = |(number, trend): (usize, &Trend)| {
        let [x, y] = trend.columns.each_ref().map(|name| table.find(name).ok().map(|place| &table.columns[place]));
        let (axes, points) = ([x?, y?].map(|own| (sample::title(own), Kind::Measure)), [x?.numbers()?, y?.numbers()?]);
        let series = (1..=found.classes).map(|class| {
            let own = rows.iter().filter(|&&row| memberships.class[row] == class);
            let name = if found.classes > 1 { found.class_names().swap_remove(class - 1) } else { String::new() };
            Series::new(&name, Mark::Dots(class - 1), own.map(|&row| points.map(|column| column.values[row])))
        });
        let caption = format!("{}.{}", trend.statement, sample::caption(rows.len(), table.rows));
        Some(Plot { axes, series: series.collect() }.figure(format!("trend-{number}"), caption))
    };
    let figures: Vec<Figure> = (1..=MOST_TREND_PLOTS).zip(&found.trends).filter_map(plot).collect();
    if !figures.is_empty() {
        page.heading("The trends");
        page.figures(figures);
    }
}

/// All the classes' laws in one plot, if they are curves on the same axes.
fn together(found: &Discovery, shown: &[Shown<'_>], points: usize) -> Option<Figure> {
    let mut plots = found.findings.laws.iter().zip(shown).map(|(law, shown)| fit(law, *shown).map(|fit| fit.rows));
    let mut all = plots.next()??;
    for plot in plots {
        all.series.extend(plot.filter(|plot| plot.axes == all.axes)?.series);
    }
    // The legend names the rows that were set aside once.
    let crosses = all.series.iter_mut().filter(|own| own.mark == Mark::Crosses && !own.points.is_empty());
    crosses.skip(1).for_each(|series| series.name.clear());
    let (least, most) = ends(&all.series.iter().flat_map(|own| &own.points).map(|at| at[1]).collect::<Vec<_>>());
    let is_on_axis = |own: &&Boundary| {
        found.findings.laws.iter().flat_map(|law| &law.ranges[1..]).all(|input| input.symbol == own.term)
    };
    let lines = found.boundaries.iter().filter(is_on_axis).map(|own| [[own.at, least], [own.at, most]]);
    all.series.extend(lines.map(|ends| Series::new("", Mark::Rule, ends)));
    let note = sample::caption(points, shown[0].table.all_rows());
    Some(all.figure(
        "laws".to_owned(),
        format!(
            "Each class with its law{}.{note}",
            if found.boundaries.is_empty() { "" } else { ", on its side of the boundary" }
        ),
    ))
}

fn clumps(page: &mut Page, table: &Table, rows: &[usize], found: &Discovery, memberships: &Memberships) {
    let report =
        found.clustering.as_ref().filter(|_| matches!(found.differ_in, Difference::Columns | Difference::Nothing));
    let mut names: Vec<&str> = report.into_iter().flat_map(classes::shown_columns).collect();
    for range in found.findings.laws.iter().filter(|_| report.is_none()).flat_map(|law| &law.ranges) {
        names.extend((!names.contains(&&*range.name) && names.len() < MOST_PROJECTED).then_some(&*range.name));
    }
    let part = sample::select(table, rows, &names.iter().copied().collect());
    let picked = |values: &Vec<f64>| rows.iter().map(|&row| values[row]).collect::<Vec<f64>>();
    let classed = Classed {
        columns: names.iter().filter_map(|name| part.columns.iter().find(|own| own.name == *name)).collect(),
        weights: &memberships.weights.iter().map(picked).collect::<Vec<_>>(),
        names: &found.class_names(),
        strays: &picked(&memberships.outlier),
        note: sample::caption(rows.len(), table.all_rows()),
    };
    classes::pictures(page, &classed, report);
}
