//! What a call found, in each form that the command line gives. A form is made only when it is asked for.

use super::{Content, Model};
use crate::classes::Classification;
use crate::cli::session::Captured;
use crate::cli::{cluster, discover, explore, laws};
use crate::concepts::display::Report;
use crate::discover::Discovery;
use crate::laws::Findings;
use crate::report;
use crate::table::{ReadOptions, Table};
use crate::text::printable;

/// The result of a [`super::Call`].
pub struct Outcome(Found, Option<Model>);

enum Found {
    /// With the target's place.
    Laws(Table, Box<Findings>, Option<usize>),
    Classes(Table, Box<Classification>),
    Discovery(Table, Box<Discovery>),
    Concepts(Box<Report>),
    Batch(Captured),
}

impl Outcome {
    pub(super) fn laws(table: Table, findings: Findings, target: Option<&str>, reading: &ReadOptions) -> Self {
        let target = target.and_then(|name| table.find(name).ok());
        let model = Model::new(Content::Laws(findings.model()), &table, reading);
        Self(Found::Laws(table, findings.into(), target), Some(model))
    }

    /// It keeps only as many rows as the report draws.
    pub(super) fn classes(table: &Table, found: Classification, reading: &ReadOptions) -> Self {
        let mut sample = table.select(&report::drawn_rows(table.rows));
        sample.sample_of = Some(table.all_rows()).filter(|all| *all > sample.rows);
        let model = Model::new(Content::Classes(found.classifier.clone()), table, reading);
        Self(Found::Classes(sample, found.into()), Some(model))
    }

    pub(super) fn discovery(table: Table, found: Discovery, reading: &ReadOptions) -> Self {
        let model = Model::new(Content::Discovery(found.model.clone()), &table, reading);
        Self(Found::Discovery(table, found.into()), Some(model))
    }

    pub(super) fn concepts(report: Report) -> Self {
        Self(Found::Concepts(report.into()), None)
    }

    pub(super) fn batch(captured: Captured) -> Self {
        Self(Found::Batch(captured), None)
    }

    /// What `--json` prints.
    pub fn json(&self) -> String {
        match &self.0 {
            Found::Laws(_, findings, _) => serde_json::to_string(findings),
            Found::Classes(_, found) => serde_json::to_string(&found.report),
            Found::Discovery(_, found) => serde_json::to_string(found),
            Found::Concepts(report) => serde_json::to_string(report),
            Found::Batch(captured) => serde_json::to_string(&captured.result),
        }
        .expect("its keys are text")
    }

    /// What the command prints.
    pub fn text(&self) -> String {
        let text = match &self.0 {
            Found::Laws(_, findings, _) => laws::report(findings),
            Found::Classes(table, found) => cluster::report(table, &found.report, false),
            Found::Discovery(_, found) => discover::report(found),
            Found::Concepts(report) => explore::summary(report),
            Found::Batch(captured) => captured.text.clone(),
        };
        printable(text.trim())
    }

    /// What `report.html` holds. A batch's is an index of files, and stays beside them.
    pub fn html(&self) -> Option<String> {
        let page = match &self.0 {
            Found::Laws(table, findings, _) => report::laws(table, findings),
            Found::Classes(table, found) => report::classes(table, found),
            Found::Discovery(table, found) => report::discovery(table, found),
            Found::Concepts(report) => report::concepts(report),
            Found::Batch(_) => return None,
        };
        Some(page.html())
    }

    /// What `model.json` holds.
    pub fn model(&self) -> Option<&Model> {
        self.1.as_ref()
    }

    /// The mean of the target: the best prediction if no formula follows it.
    pub fn mean_target(&self) -> Option<f64> {
        let Found::Laws(table, _, target) = &self.0 else { return None };
        let present = table.columns[(*target)?].numbers()?.values.iter().filter(|value| !value.is_nan());
        Some(present.clone().sum::<f64>() / present.count().max(1) as f64)
    }

    /// Each row's most probable class, from 0, if every row was at hand.
    pub fn labels(&self) -> Option<Vec<u8>> {
        match &self.0 {
            Found::Classes(_, found) if !found.labels.is_empty() => Some(found.labels.clone()),
            Found::Discovery(_, found) => Some(found.memberships.class.iter().map(|&own| (own - 1) as u8).collect()),
            _ => None,
        }
    }

    /// The weights that `discover` gave, by class and then by row.
    pub fn weights(&self) -> Option<&[Vec<f64>]> {
        if let Found::Discovery(_, found) = &self.0 { Some(&found.memberships.weights) } else { None }
    }
}
