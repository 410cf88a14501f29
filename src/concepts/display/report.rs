//! The result of a run, as `--json` prints it.

use serde::Serialize;
use serde_json::{Value as Json, json};

use super::{Sign, Writer};
use crate::agenda::Stop;
use crate::concepts::concept::{Concept, label};
use crate::concepts::conjectures::{ATTACKS, Conjecture};
use crate::concepts::lab::Machine;
use crate::concepts::search::ledger::{Ledger, worth};
use crate::concepts::search::survey::EXAMPLE_SIDE;
use crate::concepts::term::Sort;
use crate::concepts::{Exploration, Lead, Start};
use crate::frames::FrameId;

/// How many of the best are listed: of the concepts, the better half within these bounds. The concepts that those are
/// built from are listed too.
const LEAST_CONCEPTS: usize = 5000;
const MOST_CONCEPTS: usize = 10_000;
const MOST_CONJECTURES: usize = 1000;
const MOST_REFUTED: usize = 100;
const MOST_APPROXIMATIONS: usize = 100;
/// The bits that a conjecture pays for each attack that it has not yet had.
const UNATTACKED: f64 = 2.5;

/// What a run has found, the most interesting first.
#[derive(Debug, Serialize)]
pub struct Report {
    /// What it started from.
    pub from: Start,
    /// Why it ended.
    pub stop: Stop,
    /// The tasks done.
    pub tasks: u64,
    /// Their counted work.
    pub work: u64,
    /// All the concepts that it made, listed or not.
    pub concepts_made: u32,
    /// The best concepts.
    pub concepts: Vec<ConceptReport>,
    /// The best conjectures that still stand.
    pub conjectures: Vec<ConjectureReport>,
    /// The best growth rates that still stand.
    pub approximations: Vec<ConjectureReport>,
    /// The best of either that have fallen.
    pub refuted: Vec<ConjectureReport>,
    /// The signs that definitions and statements may use.
    pub notation: Vec<Sign>,
    /// How each rule has fared.
    pub heuristics: Vec<HeuristicReport>,
}

/// One concept.
#[derive(Debug, Serialize)]
pub struct ConceptReport {
    /// `c` and the number of its frame.
    pub id: String,
    /// `number-set`, `number-function`, `number-operation`, or another kind.
    pub kind: &'static str,
    /// Whether the run started with it.
    pub given: bool,
    /// The task that made it.
    pub task: u64,
    /// Its place among the concepts made, from 1. A given one has 0.
    pub made: u32,
    /// From 0 to 1000.
    pub worth: f64,
    /// The user's name for it, or a familiar one.
    pub name: Option<String>,
    /// Its definition, for people.
    pub definition: String,
    /// The same with ∑ and ∏, for typesetting.
    #[serde(skip)]
    pub(crate) in_signs: String,
    /// Its definition, for programs: one step on the frames with these numbers.
    pub term: Json,
    /// The frames that it was made from.
    pub parents: Vec<String>,
    /// The rule that made it.
    pub heuristic: Option<String>,
    /// The fast operation that it has earned.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub machine: Option<Machine>,
    /// Its first members, values or rows.
    pub examples: Json,
}

/// One conjecture.
#[derive(Debug, Serialize)]
pub struct ConjectureReport {
    /// `c` and the number of its frame.
    pub id: String,
    /// The claim and its exceptions, for people.
    pub statement: String,
    /// The same with ∑ and ∏, for typesetting.
    #[serde(skip)]
    pub(crate) in_signs: String,
    /// Its familiar name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<&'static str>,
    /// How far it has been checked, or what refutes it.
    pub standing: String,
    /// The claim, for programs.
    pub claim: Json,
    /// The numbers for which it is not claimed.
    pub exceptions: Vec<u64>,
    /// It holds for all arguments up to here.
    pub checked: u64,
    /// For a claim about the members of a class, how many of them lie that far.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub instances: Option<u64>,
    /// The arguments that refute it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub witness: Option<Vec<String>>,
    /// The concepts that it is about.
    pub concepts: Vec<String>,
    /// What the law finder had offered, if the claim came from there.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub law_finder: Option<Lead>,
    /// The task that stated it.
    pub task: u64,
    /// How many concepts had been made by then.
    pub after_concepts: u32,
    /// From 0 to 1000.
    pub interest: f64,
}

/// One rule.
#[derive(Debug, Serialize)]
pub struct HeuristicReport {
    /// Its name.
    pub name: String,
    /// Its worth as written.
    pub written_worth: f64,
    /// That worth, scaled by what the rule has lately yielded.
    pub worth: f64,
    /// The tasks that it has led.
    pub tasks: u64,
    /// The rules that it goes on with, if it is a sequence.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub then: Vec<String>,
    /// Whether the run made it.
    pub learned: bool,
}

impl Report {
    /// The concepts of numbers that were not given.
    pub(crate) fn invented(&self) -> impl Iterator<Item = &ConceptReport> {
        self.concepts.iter().filter(|concept| !concept.given && concept.kind.starts_with("number"))
    }

    /// The conjectures that came from the law finder.
    pub(crate) fn closed_forms(&self) -> impl Iterator<Item = &ConjectureReport> {
        self.conjectures.iter().filter(|conjecture| conjecture.law_finder.is_some())
    }
}

impl ConceptReport {
    /// The first members of a class or values of a function, with a dash where there is none.
    pub(crate) fn first_values(&self, most: usize) -> Option<String> {
        let values = self.examples.as_array().filter(|_| matches!(self.kind, "number-set" | "number-function"))?;
        let shown = values.iter().take(most).map(|value| value.as_u64().map_or("–".into(), |n| n.to_string()));
        Some(Vec::from_iter(shown).join(", "))
    }
}

fn rounded(worth: f64) -> f64 {
    (worth * 10.0).round() / 10.0
}

impl Exploration {
    /// The concepts, the standing conjectures and the refuted ones, each best first and with its worth.
    pub(crate) fn ranked(&self) -> [Vec<(FrameId, f64)>; 3] {
        self.ranked_by(&self.search.memory.ledger)
    }

    /// The accounts after a last appraisal. It is made on a copy, so that looking at a run does not change its course.
    pub(super) fn appraised(&self) -> Ledger {
        let mut ledger = self.search.memory.ledger.clone();
        // The newest frames learn their own costs in one pass, and pass them on in the next.
        for _ in 0..2 {
            ledger.appraise(self.agenda.frames());
        }
        ledger
    }

    pub(super) fn ranked_by(&self, ledger: &Ledger) -> [Vec<(FrameId, f64)>; 3] {
        let mut lists: [Vec<(FrameId, f64)>; 3] = <_>::default();
        for (id, frame) in self.agenda.frames().iter() {
            let cost = ledger.entry(id).cost;
            let (list, cost) = match frame.get::<Conjecture>() {
                None => (0, cost),
                Some(it) if it.witness.is_some() => (2, cost),
                Some(it) => (1, cost + UNATTACKED * ATTACKS.len().saturating_sub(it.attacks.into()) as f64),
            };
            lists[list].push((id, worth(cost)));
        }
        lists.iter_mut().for_each(|list| list.sort_by(|a, b| b.1.total_cmp(&a.1)));
        lists
    }

    /// The result so far.
    pub fn report(&self, stop: Stop) -> Report {
        let (frames, [mut concepts, standing, mut refuted]) = (self.agenda.frames(), self.ranked_by(&self.appraised()));
        let is_rate =
            |&(id, _): &(FrameId, f64)| frames[id].get().is_some_and(|it: &Conjecture| it.claim.is_approximate());
        let (mut approximations, mut conjectures): (Vec<_>, Vec<_>) = standing.into_iter().partition(is_rate);
        conjectures.truncate(MOST_CONJECTURES);
        approximations.truncate(MOST_APPROXIMATIONS);
        refuted.truncate(MOST_REFUTED);
        let mut is_listed = vec![false; frames.next_id().0 as usize];
        concepts
            .iter()
            .take((concepts.len() / 2).clamp(LEAST_CONCEPTS, MOST_CONCEPTS))
            .chain(&conjectures)
            .chain(&approximations)
            .chain(&refuted)
            .for_each(|(id, _)| is_listed[id.0 as usize] = true);
        for (id, frame) in frames.iter().rev() {
            if is_listed[id.0 as usize] {
                frame.provenance.parents.iter().for_each(|parent| is_listed[parent.0 as usize] = true);
            }
        }
        concepts.retain(|(id, _)| is_listed[id.0 as usize]);

        let mut names = self.names();
        let writer = names.writer(frames);
        let made: Vec<FrameId> =
            frames.all::<Concept>().filter(|(_, it)| !it.action.is_empty()).map(|(id, _)| id).collect();
        let place = |id: FrameId| made.binary_search(&id).map_or(0, |place| place as u32 + 1);
        let stated = |list: Vec<(FrameId, f64)>| {
            list.into_iter().filter_map(|(id, worth)| writer.conjecture_report(id, worth)).collect()
        };
        let heuristic =
            |(rule, account, worth): (&crate::heuristics::Rule, crate::agenda::Account, f64)| HeuristicReport {
                name: rule.text().name.clone(),
                written_worth: rule.text().worth,
                worth: rounded(worth),
                tasks: account.tasks,
                then: rule.text().then.clone(),
                learned: self.learned().contains(rule.text()),
            };
        Report {
            from: self.start,
            stop,
            tasks: self.agenda.progress().tasks,
            work: self.agenda.progress().work,
            concepts_made: self.search.memory.concepts_made,
            concepts: concepts.into_iter().map(|(id, worth)| writer.concept_report(id, worth, place(id))).collect(),
            conjectures: stated(conjectures),
            approximations: stated(approximations),
            refuted: stated(refuted),
            notation: writer.signs(),
            heuristics: self.agenda.rules().into_iter().map(heuristic).collect(),
        }
    }
}

impl Writer<'_> {
    fn concept_report(self, id: FrameId, worth: f64, made: u32) -> ConceptReport {
        let (concept, provenance) = (self.concept(id), &self.frames[id].provenance);
        let rows =
            concept.examples.iter().zip(0..).map(|(value, at)| (at / EXAMPLE_SIDE + 1, at % EXAMPLE_SIDE + 1, *value));
        let (kind, examples) = match concept.sort {
            Sort::Class => ("number-set", json!(concept.examples)),
            Sort::Function => ("number-function", json!(concept.examples)),
            Sort::Operation => ("number-operation", rows.filter(|row| row.2.is_some()).map(|row| json!(row)).collect()),
            Sort::Relation => {
                ("number-relation", rows.filter(|row| row.2 == Some(1)).map(|(a, b, _)| json!([a, b])).collect())
            }
            Sort::Collection => ("number-collection", json!(concept.examples)),
            of_bags => (of_bags.name(), json!(concept.examples)),
        };
        ConceptReport {
            id: label(id),
            kind,
            given: provenance.heuristic.is_none(),
            task: provenance.task,
            made,
            worth: rounded(worth),
            name: self.name(id).map(str::to_owned),
            definition: self.definition(id),
            in_signs: Self { is_symbolic: true, ..self }.definition(id),
            term: json!(concept.term),
            parents: provenance.parents.iter().copied().map(label).collect(),
            heuristic: provenance.heuristic.clone(),
            machine: concept.machine,
            examples,
        }
    }

    fn conjecture_report(self, id: FrameId, worth: f64) -> Option<ConjectureReport> {
        let conjecture: &Conjecture = self.frames[id].get()?;
        Some(ConjectureReport {
            id: label(id),
            statement: self.statement(conjecture),
            in_signs: Self { is_symbolic: true, ..self }.statement(conjecture),
            name: self.theorem(id),
            standing: self.standing(id)?,
            claim: json!(conjecture.claim),
            exceptions: conjecture.exceptions.clone(),
            checked: conjecture.checked,
            instances: conjecture.instances,
            witness: conjecture
                .witness
                .as_ref()
                .map(|witness| witness.iter().map(|&value| self.value(value)).collect()),
            concepts: conjecture.claim.parts().into_iter().map(label).collect(),
            law_finder: conjecture.lead.as_deref().cloned(),
            task: self.frames[id].provenance.task,
            after_concepts: conjecture.after_concepts,
            interest: rounded(worth),
        })
    }
}
