//! Learning heuristics: a step that keeps paying after a certain other step becomes a rule of its own.
//!
//! The new rule is the second rule, narrowed to what the first step made and worth a little more, so the sequence is
//! tried sooner. It does not fuse the two steps into a new action. It has its own account, and loses standing like any
//! rule if it stops paying (after Lenat's EURISKO, 1983).

use std::collections::BTreeMap;

use super::Search;
use crate::agenda::Board;
use crate::concepts::concept::Concept;
use crate::concepts::vocabulary::VOCABULARY;
use crate::frames::FrameId;
use crate::heuristics::{Rule, RuleText};

/// A concept has paid if it is among this share of the best.
const BEST: f64 = 0.05;
const LEAST_CONCEPTS: usize = 1000;
const LEAST_HITS: u32 = 5;
/// How many times more often than its second step alone a sequence must pay.
const LEAST_LIFT: f64 = 3.0;
const MOST_RULES: usize = 16;

impl Search {
    pub(super) fn learn(&mut self, ranked: &[FrameId], board: &mut Board<'_>) {
        if ranked.len() < LEAST_CONCEPTS || self.memory.learned.len() >= MOST_RULES {
            return;
        }
        let frames = board.frames();
        let mut records: BTreeMap<(&str, Option<&str>), (u32, u32)> = BTreeMap::new();
        for (rank, &id) in ranked.iter().enumerate() {
            let provenance = &frames[id].provenance;
            let first = provenance.parents.first().and_then(|&parent| frames[parent].get::<Concept>());
            let (Some(rule), Some(first)) = (provenance.heuristic.as_deref(), first) else { continue };
            for key in [(rule, None), (rule, Some(&*first.action))] {
                let (hits, tries) = records.entry(key).or_default();
                (*hits, *tries) = (*hits + u32::from((rank as f64) < BEST * ranked.len() as f64), *tries + 1);
            }
        }
        let rate = |(hits, tries): (u32, u32)| f64::from(hits) / f64::from(tries);
        let lesson = |(&(rule, first), &(hits, tries)): (&(&str, Option<&str>), &(u32, u32))| {
            let first = first.filter(|first| !first.is_empty() && hits >= LEAST_HITS)?;
            (rate((hits, tries)) >= LEAST_LIFT * rate(records[&(rule, None)])).then_some(())?;
            let second = self.rules.iter().find(|known| known.name == rule)?;
            let name = format!("{first}-then-{rule}");
            let is_new = self.rules.iter().chain(&self.memory.learned).all(|known| known.name != name);
            is_new.then(|| RuleText {
                name,
                conditions: second.conditions.iter().cloned().chain([format!("after-{first}")]).collect(),
                worth: (second.worth * 1.02).round().min(1000.0),
                because: format!(
                    "{{name}} came from `{first}`, after which `{rule}` has paid {hits} times in {tries}."
                ),
                ..second.clone()
            })
        };
        let mut by_payoff = Vec::from_iter(&records);
        by_payoff.sort_by_key(|&(_, &(hits, _))| std::cmp::Reverse(hits));
        if let Some(Ok(rule)) = by_payoff.into_iter().find_map(lesson).map(|text| Rule::new(text, &[&VOCABULARY])) {
            self.memory.learned.push(rule.text().clone());
            board.add_rule(rule);
        }
    }
}
