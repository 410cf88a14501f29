//! Learning heuristics: a sequence of two or three rules that keeps paying becomes one rule, a macro-operator.
//!
//! The new rule has its own account, and loses standing like any rule if it stops paying (after Lenat's EURISKO, 1983).

use std::collections::BTreeMap;

use super::Search;
use crate::agenda::Board;
use crate::concepts::concept::Concept;
use crate::concepts::vocabulary::VOCABULARY;
use crate::frames::{FrameId, Frames};
use crate::heuristics::{Rule, RuleText};

/// A concept has paid if it is among this share of the best.
const BEST: f64 = 0.05;
const LEAST_CONCEPTS: usize = 1000;
/// On how many different concepts a sequence must have paid.
const LEAST_STARTS: usize = 3;
/// How many times more often than its last rule alone a sequence must pay.
const LEAST_LIFT: f64 = 2.0;
const LONGEST: usize = 3;
const MOST_RULES: usize = 16;
/// The most that may begin with the same action.
const MOST_ALIKE: usize = 3;

/// How a sequence of rules has fared.
#[derive(Default)]
struct Record {
    made: u32,
    paid: u32,
    /// The concepts from which it has paid.
    starts: Vec<FrameId>,
}

impl Record {
    fn rate(&self) -> f64 {
        f64::from(self.paid) / f64::from(self.made)
    }
}

impl Search {
    /// Adds the rule for the sequence that has paid most often, of those that pay unusually well.
    pub(super) fn learn(&mut self, ranked: &[FrameId], board: &mut Board<'_>) {
        if ranked.len() < LEAST_CONCEPTS || self.memory.learned.len() >= MOST_RULES {
            return;
        }
        let records = self.records(ranked, board.frames());
        let pays = |(steps, record): &(&Vec<usize>, &Record)| {
            record.starts.len() >= LEAST_STARTS
                && record.rate() >= LEAST_LIFT * records[&steps[steps.len() - 1..]].rate()
        };
        let mut paying = Vec::from_iter(records.iter().filter(pays));
        paying.sort_by_key(|(_, record)| std::cmp::Reverse(record.starts.len()));
        let is_new = |rule: &Rule| {
            let alike = self.memory.learned.iter().filter(|known| known.action == rule.action()).count();
            alike < MOST_ALIKE
                && self.rules.iter().all(|known| known.text().name != rule.text().name && !known.same_work(rule))
        };
        let mut lessons = paying.into_iter().filter_map(|(steps, record)| self.lesson(steps, record));
        let Some(rule) = lessons.find(is_new) else { return };
        self.memory.learned.push(rule.text().clone());
        self.rules.push(rule.clone());
        board.add_rule(rule);
        // An update shows a frame to the rules again, and so to the new one.
        for id in Vec::from_iter(board.frames().all::<Concept>().map(|(id, _)| id)) {
            board.update(id, |_: &mut Concept| ());
        }
    }

    /// The record of each sequence that has made a concept. Its steps are the places of its rules.
    fn records(&self, ranked: &[FrameId], frames: &Frames) -> BTreeMap<Vec<usize>, Record> {
        let plain = self.rules.iter().enumerate().filter(|(_, rule)| rule.text().then.is_empty());
        let places: BTreeMap<&str, usize> = plain.map(|(place, rule)| (&*rule.text().name, place)).collect();
        let step_to = |id: FrameId| {
            let provenance = &frames[id].provenance;
            let from = frames[*provenance.parents.first()?].get::<Concept>()?;
            Some((*places.get(provenance.heuristic.as_deref()?)?, from.id))
        };
        let mut records: BTreeMap<Vec<usize>, Record> = BTreeMap::new();
        for (rank, &id) in ranked.iter().enumerate() {
            let mut steps = Vec::new();
            for (rule, start) in std::iter::successors(step_to(id), |&(_, from)| step_to(from)).take(LONGEST) {
                steps.insert(0, rule);
                let record = records.entry(steps.clone()).or_default();
                record.made += 1;
                if (rank as f64) < BEST * ranked.len() as f64 {
                    record.paid += 1;
                    record.starts.extend((!record.starts.contains(&start)).then_some(start));
                }
            }
        }
        records
    }

    fn lesson(&self, steps: &[usize], Record { made, paid, .. }: &Record) -> Option<Rule> {
        let texts = Vec::from_iter(steps.iter().map(|&place| self.rules[place].text()));
        let names = Vec::from_iter(texts.iter().map(|text| text.name.clone()));
        let steps = Vec::from_iter(names.iter().map(|name| format!("‘{}’", name.replace('-', " "))));
        let text = RuleText {
            name: names.join("-then-"),
            then: names[1..].to_vec(),
            because: format!(
                "The sequence {} has paid {paid} times in {made}, so try that on {{name}}.",
                steps.join(", then ")
            ),
            ..texts[0].clone()
        };
        Rule::new(text, &[&VOCABULARY]).ok()
    }
}
