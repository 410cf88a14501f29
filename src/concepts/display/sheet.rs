//! One frame in full, with the chain that led to it.

use std::fmt;

use serde::Serialize;

use super::Writer;
use crate::agenda::Control;
use crate::concepts::Exploration;
use crate::concepts::concept::{Concept, label};
use crate::concepts::conjectures::{Claim, Conjecture};
use crate::concepts::lab::{Fuel, Horizon, Lab};
use crate::concepts::language::{Type, Value};
use crate::concepts::search::ledger::{Ledger, worth};
use crate::concepts::term::{Sort, Term};
use crate::frames::{FrameId, Step};

/// The most entries in one slot.
const MOST_SHOWN: usize = 12;

/// A frame's slots in words.
#[derive(Debug, Serialize)]
pub struct Sheet {
    /// `c` and the number of the frame.
    pub id: String,
    /// Its name and definition, or its statement.
    pub title: String,
    /// The slots that are filled, each with its entries.
    pub slots: Vec<(&'static str, Vec<String>)>,
    /// The steps that led to it.
    pub chain: Vec<Step>,
}

impl fmt::Display for Sheet {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(out, "{}  {}\n", self.id, self.title)?;
        for (slot, entries) in &self.slots {
            for (place, entry) in entries.iter().enumerate() {
                writeln!(out, "  {:17}{entry}", if place == 0 { slot } else { "" })?;
            }
        }
        writeln!(out, "\n{}", if self.chain.is_empty() { "It was given." } else { "How it was reached" })?;
        self.chain
            .iter()
            .try_for_each(|step| writeln!(out, "  task {:<6} {}\n{:14}→ {}", step.task, step.reason, "", step.result))
    }
}

impl Exploration {
    /// Everything that is known of frame `id`.
    pub fn sheet(&self, id: FrameId) -> Sheet {
        let (frames, mut names) = (self.agenda.frames(), self.names());
        let writer = names.writer(frames);
        let ledger = self.appraised();
        let worth = worth(ledger.entry(id).cost);
        let mut slots = vec![("worth", vec![format!("{worth:.0}")]), ("standing", Vec::from_iter(writer.standing(id)))];
        if let Some(concept) = frames[id].get() {
            slots.extend(self.concept_slots(writer, concept, &ledger));
        }
        let conjecture = frames[id].get::<Conjecture>();
        let parts = conjecture.into_iter().flat_map(|it| it.claim.parts());
        slots.push(("about", parts.map(|part| format!("{}  {}", label(part), writer.title(part))).collect()));
        slots.retain(|(_, entries)| !entries.is_empty());
        slots.iter_mut().for_each(|(_, entries)| entries.truncate(MOST_SHOWN));
        // A step's result is the frame's own title, which is its id.
        let worded = |step: Step| {
            let result = writer.by_label(&step.result).map(|id| writer.title(id));
            Step { reason: writer.reason(&step.reason), result: result.unwrap_or_default(), ..step }
        };
        let mut sheet = Sheet {
            id: label(id),
            title: writer.title(id),
            slots,
            chain: frames.derivation(id).into_iter().map(worded).collect(),
        };
        let text = sheet.to_string();
        let signs = Vec::from_iter(writer.signs().iter().filter(|sign| sign.is_in(&text)).map(ToString::to_string));
        sheet.slots.extend((!signs.is_empty()).then_some(("notation", signs)));
        // The law finder's own steps come between the hand-over and the claim that was made of its formula.
        if let Some(lead) = conjecture.and_then(|it| it.lead.as_ref())
            && let Some(last) = sheet.chain.pop()
        {
            let handed = Step { result: "the law finder gets a table of n and f".into(), ..last.clone() };
            let own =
                |step: &Step| Step { task: last.task, reason: format!("Law finder: {}", step.reason), ..step.clone() };
            sheet.chain.extend([handed].into_iter().chain(lead.derivation.iter().map(own)));
            let is_rate = writer.is_growth_rate(id);
            let rest = if is_rate { "keep its fastest term" } else { "solve for its constants in whole numbers" };
            sheet.chain.push(Step { reason: format!("The law finder offers {}, so {rest}.", lead.formula), ..last });
        }
        sheet
    }

    fn concept_slots(
        &self,
        writer: Writer<'_>,
        concept: &Concept,
        ledger: &Ledger,
    ) -> Vec<(&'static str, Vec<String>)> {
        let (id, frames, signature) = (concept.id, self.agenda.frames(), concept.signature());
        let [concepts, standing, refuted] = self.ranked_by(ledger);
        let about = |list: &[(FrameId, f64)]| -> Vec<(FrameId, &Conjecture)> {
            let stated = list.iter().filter_map(|&(at, _)| Some((at, frames[at].get::<Conjecture>()?)));
            stated.filter(|(_, conjecture)| conjecture.claim.parts().contains(&id)).collect()
        };
        let stated = |list| {
            about(list)
                .iter()
                .map(|&(at, _)| format!("{} ({})", writer.title(at), writer.standing(at).unwrap_or_default()))
                .collect()
        };

        // A class lies in another by its definition, or by a conjecture that has no exception.
        let defined = concepts.iter().flat_map(|&(inner, _)| match writer.concept(inner).term {
            Term::Both(s, t) => vec![(inner, s), (inner, t)],
            Term::Except(s, _) | Term::Stays(_, s) | Term::Sift(s, _) | Term::Proper(s) | Term::Restricted(s, _) => {
                vec![(inner, s)]
            }
            Term::Written(_) => {
                Vec::from_iter(frames[inner].provenance.parents.first().map(|&stricter| (stricter, inner)))
            }
            _ => Vec::new(),
        });
        let found = about(&standing).into_iter().filter_map(|(_, conjecture)| match conjecture.claim {
            Claim::Subset(inner, outer) if conjecture.exceptions.is_empty() => Some((inner, outer)),
            _ => None,
        });
        let nested: Vec<(FrameId, FrameId)> = found.chain(defined).collect();
        let line = |other: FrameId| format!("{}  {}", label(other), writer.title(other));
        let children = concepts.iter().filter(|(child, _)| frames[*child].provenance.parents.contains(&id));

        let takes: Vec<&str> = signature.takes.iter().map(|of| of.name()).collect();
        let gives = if concept.sort == Sort::Collection { "bag of numbers" } else { signature.gives.name() };
        let earned = concept.machine.map(|_| "a machine operation, earned by agreeing with the definition");
        let shortcut = ledger.entry(id).shortcut.as_ref();
        let (examples, others) = self.examples(writer, concept);
        vec![
            ("kind", vec![format!("{}, from {} to {gives}", concept.sort.name(), takes.join(" × "))]),
            ("also defined as", Vec::from_iter(shortcut.map(|(term, _)| writer.defining(term, concept.sort)))),
            ("algorithm", vec![earned.unwrap_or("its definition").to_owned()]),
            ("examples", examples),
            ("non-examples", others),
            (
                "generalisations",
                nested.iter().filter(|pair| pair.0 == id).take(MOST_SHOWN).map(|pair| line(pair.1)).collect(),
            ),
            (
                "specialisations",
                nested.iter().filter(|pair| pair.1 == id).take(MOST_SHOWN).map(|pair| line(pair.0)).collect(),
            ),
            ("conjectures", stated(&standing)),
            ("refuted", stated(&refuted)),
            ("children", children.take(MOST_SHOWN).map(|&(child, _)| line(child)).collect()),
        ]
    }

    /// A line of examples, and one of the arguments at which it fails or has no value.
    fn examples(&self, writer: Writer<'_>, concept: &Concept) -> (Vec<String>, Vec<String>) {
        let control = Control::default();
        let lab = Lab::new(self.agenda.frames(), &self.search.cache, &control);
        let (mut examples, mut others) = (Vec::new(), Vec::new());
        let takes = concept.signature().takes;
        let largest = |of: Type| match (of, takes.len()) {
            (Type::Number, 1) => 30,
            (Type::Number, _) => 5,
            _ => 2,
        };
        let samples = |place: usize| takes[place].samples(largest(takes[place]));
        let cases: Vec<Vec<Value>> = match takes.len() {
            1 => samples(0).into_iter().map(|a| vec![a]).collect(),
            _ => samples(0)
                .into_iter()
                .skip(1)
                .flat_map(|a| samples(1).into_iter().skip(1).take(3).map(move |b| vec![a, b]))
                .collect(),
        };
        for (case, n) in cases.iter().zip(1..) {
            let written: Vec<String> = case.iter().map(|&value| writer.value(value)).collect();
            let written = if case.len() == 1 { written.concat() } else { format!("({})", written.join(", ")) };
            if concept.sort == Sort::Collection {
                examples.push(format!("{n} ↦ {:?}", lab.table(concept.id, Horizon::Near).bag(n)));
                continue;
            }
            match (concept.sort, lab.value(concept.id, case, &mut Fuel(100_000))) {
                (_, Value::Unknown) => {}
                (Sort::Class | Sort::Relation, Value::Number(0)) | (_, Value::None | Value::Truth(false)) => {
                    others.push(written)
                }
                (Sort::Class | Sort::Relation | Sort::BagRelation, _) => examples.push(written),
                (_, value) => examples.push(format!("{written} ↦ {}", writer.value(value))),
            }
        }
        if concept.sort == Sort::Class {
            examples = concept.examples.iter().flatten().map(u64::to_string).collect();
        }
        let line = |items: Vec<String>| {
            Vec::from_iter((!items.is_empty()).then(|| items[..items.len().min(MOST_SHOWN)].join(", ") + ", …"))
        };
        (line(examples), line(others))
    }
}
