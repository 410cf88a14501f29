//! The explorer: it invents concepts and conjectures in mathematics, after Lenat's AM (1976).
//!
//! A concept is a `term` over earlier concepts. Rules in `heuristics/concepts*.yaml` propose constructions and
//! searches for regularities. The evaluator measures each result, and a ledger of description lengths says what it is
//! worth. Functions go to the law finder for closed forms and growth rates. Familiar names are known to
//! [`display`] alone.
//!
//! ```
//! use abduce::concepts::{Exploration, Settings};
//!
//! let settings = Settings { tasks: Some(300), ..Settings::default() };
//! let mut exploration = Exploration::new(&settings, &Default::default(), Default::default())?;
//! let stop = exploration.run(&mut |_, _| {});
//! let report = exploration.report(stop);
//! assert!(report.concepts.iter().any(|concept| concept.name.as_deref() == Some("primes")));
//! # Ok::<(), abduce::Error>(())
//! ```

mod concept;
mod conjectures;
mod criteria;
pub mod display;
mod given;
mod hash;
mod lab;
mod language;
pub(crate) mod rows;
mod saved;
mod search;
mod term;
mod vocabulary;

use serde::{Deserialize, Serialize};

pub use saved::SavedRun;
pub use search::law_finder::Lead;
pub(crate) use vocabulary::VOCABULARY;

use crate::agenda::{Agenda, Budget, Control, Engine, Listener, Progress, Stop};
use crate::frames::FrameId;
use crate::heuristics::{Heuristics, Rule, RuleText};
use crate::{Error, Result};
use concept::Concept;
use given::Given;
use language::ATOMS;
use search::law_finder::LawFinder;
use search::ledger::bits;
use search::{Memory, Search, sequence};
use term::Term;

/// The work of a run that is given no other limit: a few seconds of one core.
const DEFAULT_WORK: u64 = 10_000_000;
/// The bits that one boost takes off a concept's cost.
const BOOST: f64 = 4.0;

/// Which starting concepts a run is given.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Start {
    /// Sets and bags, with no number
    #[default]
    Sets,
    /// Arithmetic
    Numbers,
}

/// How to explore.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// The starting concepts.
    pub start: Start,
    /// How many tasks to do, in place of the default budget of work.
    pub tasks: Option<u64>,
    /// Go on until stopped from outside, unless `tasks` or a deadline says otherwise.
    pub endless: bool,
    /// Evaluate every concept by its definition, with no machine operations.
    pub no_machine: bool,
    /// Do tasks in the order in which they are proposed. The results are still ranked as usual.
    pub ignore_worths: bool,
}

impl Settings {
    fn budget(&self, control: &Control, spent: Progress) -> Budget {
        let is_bounded = self.tasks.is_some() || control.deadline.is_some() || self.endless;
        let tasks = self.tasks.map(|tasks| spent.tasks.saturating_add(tasks));
        Budget { tasks, work: (!is_bounded).then_some(spent.work.saturating_add(DEFAULT_WORK)) }
    }
}

/// A run of the explorer.
pub struct Exploration {
    agenda: Agenda,
    search: Search,
    start: Start,
    atoms: [String; ATOMS],
    /// The number of the last task that the budget allows.
    last_task: Option<u64>,
    /// The run as it stood before a round that the budget cut short. That is what is saved, so that a resumed run has
    /// the rounds of an unbroken one.
    before_the_cut: Option<SavedRun>,
}

/// The written rules. An error names the file and the line.
fn written_rules(heuristics: &Heuristics) -> Result<Vec<Rule>> {
    let rules = heuristics.rules(&[&VOCABULARY])?;
    let mut faults = rules.iter().filter_map(|rule| Some((&rule.text().name, sequence::fault(rule.text(), &rules)?)));
    let Some((name, cause)) = faults.next() else { return Ok(rules) };
    let heading = format!("name: {name}");
    let file = heuristics.files(VOCABULARY.engine).filter(|file| file.text.contains(&heading)).last();
    let place = file.map_or_else(|| "the heuristics".to_owned(), |file| file.place(&[&heading, "then:"]));
    Err(Error::input(place, format!("in the rule `{name}`, {cause}")))
}

impl Exploration {
    /// A run that has only its starting concepts. Fails if a rule or a starting concept is wrongly written.
    pub fn new(settings: &Settings, heuristics: &Heuristics, control: Control) -> Result<Self> {
        let (rules, given) = (written_rules(heuristics)?, Given::read(heuristics, settings.start)?);
        let memory = Memory::new(!settings.no_machine, settings.ignore_worths);
        let mut search = Search::new(memory, rules.clone(), LawFinder::new(heuristics)?, &<_>::default());
        let budget = settings.budget(&control, Progress::default());
        let mut agenda = Agenda::new(rules, control.clone(), budget);
        if settings.ignore_worths {
            agenda.ignore_worths();
        }
        for (name, program, worth) in given.concepts {
            let lab = lab::Lab::new(agenda.frames(), &search.cache, &control);
            let (mut concept, _) = search::survey::survey(&lab, Term::Written(program), "", !settings.no_machine);
            if !settings.no_machine {
                search::survey::offer_machine(&lab, &mut concept);
            }
            // A definition that hardly ever ends has no fingerprint. Nothing is built on it.
            let worth = if concept.prints.is_empty() { 0.0 } else { worth };
            search.admit(Concept { name: Some(name), ..concept }, bits(worth), None, &mut agenda.board());
        }
        search.take_stock(&mut agenda.board());
        Ok(Self {
            agenda,
            search,
            start: settings.start,
            atoms: given.atoms,
            last_task: budget.tasks,
            before_the_cut: None,
        })
    }

    /// Takes up a saved run under these rules, and those that it had learned. Of the settings, only the budget counts.
    pub fn resume(mut saved: SavedRun, settings: &Settings, heuristics: &Heuristics, control: Control) -> Result<Self> {
        let damaged =
            || Error::input("the saved run", "damaged: its frames do not suit each other; explore again with --out");
        let frames = saved.take_frames().ok_or_else(damaged)?;
        let mut rules = written_rules(heuristics)?;
        for text in &saved.memory.learned {
            if rules.iter().all(|known| known.text().name != text.name) && sequence::fault(text, &rules).is_none() {
                rules.extend(Rule::new(text.clone(), &[&VOCABULARY]).ok());
            }
        }
        let done = Progress { tasks: saved.progress.tasks.saturating_add(saved.tasks_to_repeat), ..saved.progress };
        let budget = settings.budget(&control, done);
        let mut agenda = Agenda::new(rules.clone(), control, budget);
        if saved.memory.blind {
            agenda.ignore_worths();
        }
        let search = Search::new(saved.memory, rules, LawFinder::new(heuristics)?, &frames);
        let agenda = agenda.resume(frames, &saved.queue, saved.progress);
        Ok(Self {
            agenda,
            search,
            start: saved.from,
            atoms: saved.atoms,
            last_task: budget.tasks,
            before_the_cut: None,
        })
    }

    /// Does one round of tasks, or says why there is none to do.
    pub fn round(&mut self, listener: &mut Listener<'_>) -> Option<Stop> {
        let left = self.last_task.map_or(0, |last| last - self.agenda.progress().tasks);
        if (1..self.search.round_size() as u64).contains(&left) && self.before_the_cut.is_none() {
            self.before_the_cut = Some(self.save());
        }
        self.agenda.round(&mut self.search, listener)
    }

    /// Does rounds until there is a reason to stop.
    pub fn run(&mut self, listener: &mut Listener<'_>) -> Stop {
        loop {
            if let Some(stop) = self.round(listener) {
                return stop;
            }
        }
    }

    /// The agenda, with the frames and the waiting tasks.
    pub fn agenda(&self) -> &Agenda {
        &self.agenda
    }

    /// The rules that the run has learned.
    pub fn learned(&self) -> &[RuleText] {
        &self.search.memory.learned
    }

    /// At least doubles a frame's worth, and so draws the search to it and its descendants.
    pub fn boost(&mut self, id: FrameId) {
        self.before_the_cut = None;
        self.search.memory.ledger.entry_mut(id).boost += BOOST;
        self.search.take_stock(&mut self.agenda.board());
    }

    /// Gives a concept the user's own name, or with an empty one takes that away.
    pub fn name(&mut self, id: FrameId, name: &str) {
        self.before_the_cut = None;
        let name = Some(name.trim().to_owned()).filter(|name| !name.is_empty());
        self.agenda.board().update(id, |concept: &mut Concept| concept.name = name);
    }
}
