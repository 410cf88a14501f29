//! The report of `abduce explore`.

use std::collections::{BTreeMap, HashMap};
use std::fmt::Write;

use unicode_width::UnicodeWidthStr;

use super::markup::{Figure, Html, escaped, svg};
use super::page::Page;
use super::plot::LETTER;
use super::sentence::typeset;
use crate::concepts::display::{ConceptReport, ConjectureReport, Report};
use crate::text::{counted, listed, shortened};

const MOST_LISTED: usize = 25;
/// The length of the lesser lists.
const FEW: usize = 8;
/// The size of one line of the tree, and of one generation.
const LINE: f64 = 22.0;
const INDENT: f64 = 18.0;

/// The page for a run of the explorer.
pub fn concepts(report: &Report) -> Page {
    let work = format!(
        "{} made {}.",
        counted(report.tasks as usize, "task"),
        counted(report.concepts_made as usize, "concept")
    );
    let mut page = Page::new("Concepts and conjectures", &work);
    let familiar: Vec<&String> = report.invented().filter_map(|concept| concept.name.as_ref()).take(20).collect();
    if !familiar.is_empty() {
        page.finding("Concepts that it invented, by their familiar names", None, &(listed(familiar) + "."));
    }
    let known = Vec::from_iter(report.conjectures.iter().chain(&report.approximations).filter_map(|own| own.name));
    if !known.is_empty() {
        page.finding("Statements that it came to, by their familiar names", None, &(listed(known) + "."));
    }
    page.ending(report.stop);

    if !report.conjectures.is_empty() {
        page.heading("The best conjectures");
        page.aside("Each has been checked as far as it says. abduce proves nothing.");
        claims(&mut page, "", report.conjectures.iter().take(MOST_LISTED));
    }
    claims(&mut page, "Closed forms, by way of the law finder", report.closed_forms().take(FEW));
    claims(&mut page, "Growth rates, by way of the law finder", report.approximations.iter().take(FEW));
    claims(&mut page, "Conjectures that fell", report.refuted.iter().take(FEW));
    let best: Vec<&ConceptReport> = report.invented().take(MOST_LISTED).collect();
    if !best.is_empty() {
        page.heading("The best concepts");
        page.figures([family_tree(report, &best)]);
        let row = |own: &&ConceptReport| {
            let name = own.name.clone().unwrap_or_default();
            [
                (&own.id).into(),
                name.into(),
                typeset(&own.in_signs),
                own.first_values(8).unwrap_or_default().into(),
                format!("{:.0}", own.worth).into(),
            ]
        };
        page.table::<Html>("", &["Frame", "Name", "Definition", "First values", "Worth"], best.iter().map(row));
    }
    let stated = [(&report.conjectures, MOST_LISTED), (&report.approximations, FEW), (&report.refuted, FEW)];
    let stated =
        stated.into_iter().flat_map(|(list, most)| list.iter().take(most)).chain(report.closed_forms().take(FEW));
    let texts = Vec::from_iter(stated.map(|own| &own.statement).chain(best.iter().map(|own| &own.definition)));
    let signs = report.notation.iter().filter(|sign| texts.iter().any(|text| sign.is_in(text)));
    page.whole_table("Notation", &["Sign", "Meaning"], signs.map(|sign| [typeset(&sign.written), sign.meaning.into()]));
    page
}

fn claims<'a>(page: &mut Page, title: &str, claims: impl Iterator<Item = &'a ConjectureReport>) {
    let row = |own: &ConjectureReport| {
        let name = own.name.map(|name| format!(" <b>({})</b>", escaped(name))).unwrap_or_default();
        [Html(typeset(&own.in_signs).0 + &name), (&own.standing).into(), format!("{:.0}", own.interest).into()]
    };
    page.whole_table(title, &["Statement", "Standing", "Interest"], claims.map(row));
}

fn label(concept: &ConceptReport) -> String {
    shortened(concept.name.as_ref().unwrap_or(&concept.definition), 56)
}

/// The best concepts with their forebears. Each hangs from its youngest parent, and names the others.
fn family_tree(report: &Report, best: &[&ConceptReport]) -> Figure {
    let by_id: HashMap<&str, &ConceptReport> = report.concepts.iter().map(|own| (&*own.id, own)).collect();
    let parents = |concept: &ConceptReport| {
        let mut parents: Vec<&ConceptReport> =
            concept.parents.iter().filter_map(|id| by_id.get(&**id).copied()).collect();
        parents.retain(|parent| parent.made < concept.made);
        parents.sort_by_key(|parent| std::cmp::Reverse(parent.made));
        parents.dedup_by_key(|parent| parent.id.clone());
        parents
    };
    let mut children: BTreeMap<Option<&str>, BTreeMap<(u32, &str), &ConceptReport>> = BTreeMap::new();
    for &concept in best {
        for own in std::iter::successors(Some(concept), |own| parents(own).first().copied()) {
            let parent = parents(own).first().map(|parent| by_id[&*parent.id].id.as_str());
            children.entry(parent).or_default().insert((own.made, &own.id), own);
        }
    }
    let below = |parent| children.get(&parent).into_iter().flat_map(|own| own.values().rev().copied());
    let mut waiting: Vec<(&ConceptReport, f64, Option<f64>)> = below(None).map(|root| (root, 8.0, None)).collect();
    let (mut out, mut y, mut width) = (String::new(), -6.0, 460_f64);
    while let Some((concept, x, parent_y)) = waiting.pop() {
        y += LINE;
        if let Some(top) = parent_y {
            write!(out, r##"<path d="M{} {}V{y}H{x}" fill="none" stroke="#8a949e"/>"##, x - INDENT, top + 4.0).ok();
        }
        let others: Vec<String> = parents(concept).into_iter().skip(1).map(|own| shortened(&label(own), 22)).collect();
        let note = match () {
            () if concept.given => "given".to_owned(),
            () if others.is_empty() => concept.id.clone(),
            () => format!("{}, with {}", concept.id, listed(others)),
        };
        let (name, is_best) = (label(concept), best.iter().any(|own| own.id == concept.id));
        let (fill, weight) = if is_best { ("#0072b2", 600) } else { ("#8a949e", 400) };
        write!(out, r#"<circle cx="{x}" cy="{y}" r="4" fill="{fill}"/><text x="{}" y="{}">"#, x + 10.0, y + 4.0).ok();
        write!(out, r#"<tspan font-weight="{weight}">{}</tspan>"#, escaped(&name)).ok();
        writeln!(out, r##"<tspan dx="8" fill="#56606b" font-size="11">{}</tspan></text>"##, escaped(&note)).ok();
        width = width.max(x + 30.0 + LETTER * (1.1 * name.width() as f64 + 0.85 * note.width() as f64));
        waiting.extend(below(Some(&concept.id)).map(|child| (child, x + INDENT, Some(y))));
    }
    let caption =
        "The family tree of the best concepts, which are in bold. Each hangs from its youngest parent.".to_owned();
    Figure { name: "concepts".to_owned(), svg: svg(width, y + LINE, &caption, &out), caption, is_tree: true }
}
