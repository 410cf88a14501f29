//! The waiting tasks, and each rule's account of what its tasks have yielded.
//!
//! A task's priority is the root of its summed squared reasons (Lenat 1976), times its frame's worth, times its rule's
//! standing. Each rule keeps its own heap, so a change of standing moves all its tasks at no cost.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::Task;
use crate::frames::{FrameId, Frames};
use crate::heuristics::Rule;

/// How much of an account is kept each time that a task is charged to it.
const MEMORY: f64 = 0.95;

/// What a rule's tasks have lately cost and yielded.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Account {
    /// All its tasks so far.
    pub tasks: u64,
    /// Their work, the older ones counting for less.
    pub work: f64,
    /// The rewards for their results and for those results' descendants, fading alike.
    pub reward: f64,
}

/// The state of the queue in plain data, so that a run can be saved and resumed.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct QueueState {
    /// Each rule's name and account.
    pub accounts: Vec<(String, Account)>,
    /// Each task that has been done and has no slice waiting: its frame, and its rule's place in `accounts`.
    pub done: Vec<(FrameId, usize)>,
    /// Each task that is waiting, in the order that breaks ties: its frame, its rule's place, its step and its zeal.
    pub waiting: Vec<(FrameId, usize, u64, f64)>,
}

struct Lane {
    rule: Arc<Rule>,
    /// The first lane whose rule asks for the same work.
    work: usize,
    account: Account,
    heap: BinaryHeap<Entry>,
}

/// Priority before standing (as bits, which order as positive floats do), then the oldest first.
type Entry = (u64, Reverse<u64>, FrameId);

/// One piece of work on one frame.
struct Slot {
    /// The lanes of the rules that proposed it, strongest first.
    lanes: Vec<usize>,
    step: u64,
    /// Scales the priority of a later slice.
    zeal: f64,
    /// The ticket of its live heap entry. `None` once it has been taken.
    ticket: Option<u64>,
}

#[derive(Default)]
pub(super) struct Queue {
    lanes: Vec<Lane>,
    names: FxHashMap<String, usize>,
    slots: FxHashMap<(FrameId, usize), Slot>,
    tickets: u64,
    waiting: usize,
    /// Treat every worth and standing as equal, so that tasks run in the order in which they were proposed.
    pub blind: bool,
}

impl Queue {
    pub fn add_rule(&mut self, rule: Rule) {
        let work = self.lanes.iter().position(|lane| lane.rule.same_work(&rule)).unwrap_or(self.lanes.len());
        self.names.insert(rule.text().name.clone(), self.lanes.len());
        self.lanes.push(Lane { rule: Arc::new(rule), work, account: Account::default(), heap: BinaryHeap::new() });
    }

    pub fn waiting(&self) -> usize {
        self.waiting
    }

    /// Shows frame `id` to every rule. Work proposed before gains any new reason, and work that is done stays done.
    pub fn consider(&mut self, id: FrameId, frames: &Frames) {
        for place in 0..self.lanes.len() {
            if !self.lanes[place].rule.applies(frames[id].body()) {
                continue;
            }
            let key = (id, self.lanes[place].work);
            let slot =
                self.slots.entry(key).or_insert_with(|| Slot { lanes: Vec::new(), step: 0, zeal: 1.0, ticket: None });
            let is_open = slot.lanes.is_empty() || slot.ticket.is_some();
            if is_open && !slot.lanes.contains(&place) {
                slot.lanes.push(place);
                slot.lanes
                    .sort_by(|&a, &b| self.lanes[b].rule.text().worth.total_cmp(&self.lanes[a].rule.text().worth));
                self.enqueue(key, frames);
            }
        }
    }

    /// Moves the waiting tasks of a frame whose worth has changed.
    pub fn reprice(&mut self, id: FrameId, frames: &Frames) {
        if self.blind {
            return;
        }
        for work in 0..self.lanes.len() {
            if self.slots.get(&(id, work)).is_some_and(|slot| slot.ticket.is_some()) {
                self.enqueue((id, work), frames);
            }
        }
    }

    pub fn reopen(&mut self, id: FrameId, rule: &str, step: u64, zeal: f64, frames: &Frames) {
        let Some(&lane) = self.names.get(rule) else { return };
        let key = (id, self.lanes[lane].work);
        if let Some(slot) = self.slots.get_mut(&key) {
            (slot.step, slot.zeal) = (step, zeal);
            self.enqueue(key, frames);
        }
    }

    fn enqueue(&mut self, key: (FrameId, usize), frames: &Frames) {
        let Some(slot) = self.slots.get_mut(&key) else { return };
        let reasons: f64 = slot.lanes.iter().map(|&lane| self.lanes[lane].rule.text().worth.powi(2)).sum();
        let priority = if self.blind { 1.0 } else { reasons.sqrt() * slot.zeal * frames[key.0].worth / 1000.0 };
        self.tickets += 1;
        self.waiting += usize::from(slot.ticket.replace(self.tickets).is_none());
        let lane = &mut self.lanes[slot.lanes[0]];
        // Repricing leaves stale entries behind. They go before the heap would have to grow.
        if lane.heap.len() == lane.heap.capacity() {
            lane.heap.retain(|entry| is_live(&self.slots, lane.work, entry));
            lane.heap.reserve(lane.heap.len());
        }
        lane.heap.push((priority.max(0.0).abs().to_bits(), Reverse(self.tickets), key.0));
    }

    /// Each rule's yield per unit of work beside that of all rules, damped and bounded so that a weak rule is retried.
    pub fn standings(&self) -> Vec<f64> {
        let total = |part: fn(&Account) -> f64| self.lanes.iter().map(|lane| part(&lane.account)).sum::<f64>();
        let (work, reward) = (total(|account| account.work), total(|account| account.reward));
        if self.blind || reward <= 0.0 || work <= 0.0 {
            return vec![1.0; self.lanes.len()];
        }
        let prior = 1.0 / self.lanes.len() as f64;
        let ratio = |account: &Account| (account.reward / reward + prior) / (account.work / work + prior);
        self.lanes.iter().map(|lane| ratio(&lane.account).powf(0.25).clamp(0.6, 1.4)).collect()
    }

    /// Takes the best waiting task.
    pub fn pop(&mut self, standings: &[f64]) -> Option<Task> {
        for lane in &mut self.lanes {
            while lane.heap.peek().is_some_and(|entry| !is_live(&self.slots, lane.work, entry)) {
                lane.heap.pop();
            }
        }
        let top = |(place, lane): (usize, &Lane)| Some((weighted(lane.heap.peek()?, standings[place]), place));
        let (entry, place) = self.lanes.iter().enumerate().filter_map(top).max()?;
        self.lanes[place].heap.pop();
        self.slots.get_mut(&(entry.2, self.lanes[place].work))?.ticket = None;
        self.waiting -= 1;
        Some(self.task(place, entry))
    }

    /// The `count` best waiting tasks, which stay waiting.
    pub fn best(&self, count: usize) -> Vec<Task> {
        let standings = self.standings();
        let mut entries: Vec<(Entry, usize)> = Vec::new();
        for (place, lane) in self.lanes.iter().enumerate() {
            let live = lane.heap.iter().filter(|entry| is_live(&self.slots, lane.work, entry));
            entries.extend(live.map(|entry| (weighted(entry, standings[place]), place)));
        }
        if entries.len() > count {
            entries.select_nth_unstable_by_key(count, |&entry| Reverse(entry));
            entries.truncate(count);
        }
        entries.sort_unstable_by_key(|&entry| Reverse(entry));
        entries.into_iter().map(|(entry, place)| self.task(place, entry)).collect()
    }

    fn task(&self, lane: usize, (priority, _, frame): Entry) -> Task {
        let slot = &self.slots[&(frame, self.lanes[lane].work)];
        let seconded = slot.lanes[1..].iter().map(|&lane| self.lanes[lane].rule.clone()).collect();
        let rule = self.lanes[lane].rule.clone();
        Task { number: 0, frame, step: slot.step, rule, seconded, priority: f64::from_bits(priority) }
    }

    pub fn charge(&mut self, rule: &str, work: u64) {
        let account = &mut self.lanes[self.names[rule]].account;
        *account = Account {
            tasks: account.tasks + 1,
            work: account.work * MEMORY + work as f64,
            reward: account.reward * MEMORY,
        };
    }

    pub fn credit(&mut self, rule: &str, reward: f64) {
        if let Some(&lane) = self.names.get(rule) {
            self.lanes[lane].account.reward += reward;
        }
    }

    pub fn accounts(&self) -> impl Iterator<Item = (&Rule, Account)> {
        self.lanes.iter().map(|lane| (&*lane.rule, lane.account))
    }

    pub fn state(&self) -> QueueState {
        let accounts = self.accounts().map(|(rule, account)| (rule.text().name.clone(), account)).collect();
        let mut state = QueueState { accounts, ..QueueState::default() };
        let mut slots = Vec::from_iter(&self.slots);
        slots.sort_unstable_by_key(|&(&key, slot)| (slot.ticket, key));
        // A task that several rules have proposed is listed once for each.
        for (&(frame, _), slot) in slots {
            match slot.ticket {
                None => state.done.extend(slot.lanes.iter().map(|&lane| (frame, lane))),
                Some(_) => state.waiting.extend(slot.lanes.iter().map(|&lane| (frame, lane, slot.step, slot.zeal))),
            }
        }
        state
    }

    /// Takes up a saved state. Rules and frames that no longer exist are passed over.
    pub fn restore(&mut self, state: &QueueState, frames: &Frames) {
        let lanes: Vec<Option<usize>> = state.accounts.iter().map(|(name, _)| self.names.get(name).copied()).collect();
        for (lane, (_, account)) in lanes.iter().zip(&state.accounts) {
            if let Some(lane) = *lane {
                self.lanes[lane].account = *account;
            }
        }
        let done = state.done.iter().map(|&(frame, rule)| ((frame, rule, 0, 1.0), false));
        for ((frame, rule, step, zeal), waits) in done.chain(state.waiting.iter().map(|&task| (task, true))) {
            let Some(&Some(lane)) = lanes.get(rule).filter(|_| frame < frames.next_id()) else { continue };
            // A rule that has been edited since may no longer propose the task, or even work on that kind of frame.
            let (rule, body) = (&self.lanes[lane].rule, frames[frame].body());
            if waits && (rule.text().on != body.kind() || (step == 0 && !rule.applies(body))) {
                continue;
            }
            let key = (frame, self.lanes[lane].work);
            self.slots.entry(key).or_insert(Slot { lanes: Vec::new(), step, zeal, ticket: None }).lanes.push(lane);
            if waits {
                self.enqueue(key, frames);
            }
        }
    }
}

fn is_live(slots: &FxHashMap<(FrameId, usize), Slot>, work: usize, &(_, Reverse(ticket), frame): &Entry) -> bool {
    slots[&(frame, work)].ticket == Some(ticket)
}

fn weighted(&(priority, ticket, frame): &Entry, standing: f64) -> Entry {
    ((f64::from_bits(priority) * standing).to_bits(), ticket, frame)
}
