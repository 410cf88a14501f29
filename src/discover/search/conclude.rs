//! From the frames of a finished run to what the user is told.

use std::sync::Arc;

use super::Search;
use super::frames::ClusteringFrame;
use crate::Result;
use crate::agenda::{Agenda, Control, Stop};
use crate::concepts::rows;
use crate::discover::curve::HANDED_CLASSES;
use crate::discover::words::between;
use crate::discover::{CLASS, Class, Difference, Discovery, Memberships, Model, Turn};
use crate::laws::{Findings, SetAside};
use crate::text::listed;

const MOST_EXAMPLES: usize = 4;
const MOST_LISTED_ROWS: usize = 100;

impl Search<'_> {
    pub fn conclude(mut self, agenda: &Agenda, stopped: Stop) -> Result<Discovery> {
        self.error.take().map_or(Ok(()), Err)?;
        let (frames, table) = (agenda.frames(), self.sample.table);
        let best = self.best(frames).map(|(_, own)| own);
        let mut findings = match best.map(|own| &own.findings).or(self.undivided.as_ref().map(|own| &own.findings)) {
            Some(findings) => findings.clone(),
            // No task has called the law finder. Halted from the start, it gives an empty result.
            None => {
                self.handover(&Control { interrupt: Arc::new(true.into()), ..Control::default() }, None).whole_laws()?
            }
        };
        if best.is_some() {
            self.add_other_laws(&mut findings);
        }
        let clustering = self.clustering.and_then(|id| frames[id].get()).map(|ClusteringFrame(found)| found);
        let is_unfinished = (best.is_none() && findings.stopped == Stop::Budget)
            || clustering.is_some_and(|own| own.report.stop == Stop::Budget);
        findings.stopped = table.cut_short.or(self.halted).unwrap_or(match stopped {
            Stop::Finished if is_unfinished => Stop::Budget,
            _ => stopped,
        });
        (findings.tasks, findings.work) = (agenda.progress().tasks, agenda.progress().work);
        findings.table = table.summary();
        name_classes(&mut findings);
        let is_lawful = |name: &&str| findings.laws.iter().flat_map(|law| &law.ranges).any(|own| own.name == *name);
        let codes = listed(self.sample.codes().map(|column| self.sample.name(column)).filter(|name| !is_lawful(name)));
        findings.notes.extend((!codes.is_empty()).then(|| {
            format!("Left out of classes and trends, as numbers that only count up: {codes}. If they name groups, use --labels.")
        }));

        // If there was no time to weigh every row, the sample stands for them.
        let hurried =
            best.filter(|_| self.weights.is_none()).map(|own| own.account.weights(self.sample, &self.sample.rows));
        let sampled = hurried.is_some().then_some(self.sample.rows.len());
        let row_at = |place: usize| if sampled.is_some() { self.sample.rows[place] } else { place };
        let described = sampled.unwrap_or(table.rows);
        let scaled = |count: usize| count * table.rows / described;
        let memberships = match hurried.or(self.weights.take()).filter(|weights| weights.classes.len() > 1) {
            Some(weights) => Memberships::new(weights.classes, weights.strays),
            None => Memberships::one_class(table.rows),
        };
        let classes = memberships.weights.len();
        let differ_in = match best.map(|own| &own.account) {
            None if classes == 1 => Difference::Nothing,
            None => Difference::Columns,
            Some(account) if account.gate.is_some() => Difference::Ranges,
            Some(account) if account.curves.len() > 1 => Difference::Laws,
            Some(_) => Difference::Constants,
        };
        let gate = best.and_then(|own| own.account.gate.as_ref());
        let boundaries = gate.map_or_else(Vec::new, |gate| gate.boundaries(self.sample));
        let profile = |class: usize| {
            let rows: Vec<usize> = (0..described).filter(|&row| memberships.class[row] == class + 1).collect();
            let has_names = table.identifier().is_some_and(|column| column.labels().is_some());
            let range = boundaries.first().map(|first| {
                let at = |place: Option<usize>| Some(boundaries.get(place?)?.at);
                between(&first.text, first.unit.as_deref(), at(class.checked_sub(1)), at(Some(class)), 4)
            });
            Class {
                class: class + 1,
                rows: scaled(rows.len()),
                set_aside: scaled(rows.iter().filter(|&&row| memberships.is_set_aside(row)).count()),
                certainty: rows.iter().map(|&row| memberships.weights[class][row]).sum::<f64>()
                    / rows.len().max(1) as f64,
                examples: rows
                    .iter()
                    .filter(|&&row| has_names && !memberships.is_set_aside(row))
                    .take(MOST_EXAMPLES)
                    .map(|&row| table.row_name(row_at(row)))
                    .collect(),
                law: matches!(differ_in, Difference::Laws | Difference::Ranges).then_some(class),
                rule: range.or_else(|| self.description.as_ref()?.rules[class].clone()),
                recall: self.description.as_ref().map(|own| own.recalls[class]),
            }
        };
        let strays: Vec<usize> = (0..described).filter(|&row| memberships.is_set_aside(row)).map(row_at).collect();
        let named = strays.iter().take(MOST_LISTED_ROWS);
        let classifier = clustering.map(|own| own.classifier.clone());
        Ok(Discovery {
            classes,
            differ_in,
            model: Model::new(&findings, self.sample, best.map(|own| &own.account), classifier),
            findings,
            profiles: (0..classes).map(profile).collect(),
            accuracy: self.description.as_ref().map(|own| own.accuracy),
            outliers: SetAside {
                count: scaled(strays.len()),
                lines: named.clone().map(|&row| table.line(row)).collect(),
                names: named.map(|&row| table.row_name(row)).collect(),
            },
            clustering: clustering.map(|own| own.report.clone()),
            derivation: self.turns(agenda),
            matches: self.matches,
            trends: self.trends,
            conjectures: self.conjectures,
            boundaries,
            sampled,
            memberships: if sampled.is_some() { Memberships::default() } else { memberships },
        })
    }

    fn turns(&self, agenda: &Agenda) -> Vec<Turn> {
        let mut steps: Vec<_> = self.shown.iter().flat_map(|&id| agenda.frames().derivation(id)).collect();
        steps.sort_by_key(|step| step.task);
        steps.dedup();
        let rules = agenda.rules();
        let engine = |name: &str| match rules.iter().find(|own| own.0.text().name == name).map(|own| own.0.action()) {
            Some(
                "find-laws" | "find-short-laws" | "find-trends" | "find-shared-law" | "find-separate-laws" | "refit"
                | "adopt",
            ) => "laws",
            Some(action) if rows::VOCABULARY.actions.iter().any(|own| own.name == action) => "concepts",
            _ => "classes",
        };
        steps.into_iter().map(|step| Turn { engine: engine(&step.heuristic), step }).collect()
    }
}

/// Gives the column of classes the name that users see. The law finder could not have it, since it is a Python keyword.
fn name_classes(findings: &mut Findings) {
    findings.columns.remove(HANDED_CLASSES);
    findings.notes.retain(|note| !note.contains(HANDED_CLASSES));
    for law in findings.laws.iter_mut().chain(&mut findings.approximations) {
        for at in law.rivals.iter_mut().map(|rival| &mut rival.experiment.at) {
            at.remove(HANDED_CLASSES).map(|class| at.insert(CLASS.to_owned(), class));
        }
        let others = law.by_size.iter_mut().chain(law.rivals.iter_mut().map(|rival| &mut rival.formula));
        let constants = others.map(|own| &mut own.constants).chain([&mut law.constants, &mut law.formula_constants]);
        let handed = constants.flat_map(|own| own.values_mut()).filter(|constant| constant.by == HANDED_CLASSES);
        handed.for_each(|constant| constant.by = CLASS.to_owned());
        let is_classed = |name: &String| law.constants.get(name).is_some_and(|own| own.by == CLASS);
        for own in law.fitted.iter_mut().filter(|own| own.name.as_ref().is_some_and(is_classed)) {
            own.group = own.group.as_ref().map(|class| format!("class {class}"));
        }
        law.derivation.iter_mut().for_each(|step| step.result = step.result.replace(HANDED_CLASSES, CLASS));
    }
}
