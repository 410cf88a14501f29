//! The evaluator. Every evaluation is bounded, and what overflows or runs too long is unknown.
//!
//! A concept of one number is evaluated as a table over 1 to one of a few horizons, from the tables of its parts.
//! A table is a pure function of its term and its horizon, so the cache can never change a result.

mod cache;
mod calls;
mod earn;
mod machine;
mod scramble;
mod tables;

use std::cell::{Cell, RefCell};
use std::sync::Arc;

use rustc_hash::FxHashMap;

pub use cache::Cache;
pub use calls::{Operator, value};
pub use machine::Machine;
pub use scramble::Scramble;

use super::concept::Concept;
use super::term::{Side, Sort, Term};
use crate::agenda::Control;
use crate::frames::{FrameId, Frames};

/// The entry of a table where the definition gives no value.
pub const NONE: u64 = u64::MAX - 1;
/// The entry of a table where the value could not be had.
pub const UNKNOWN: u64 = u64::MAX;

/// The steps of evaluation in one unit of the agenda's work.
const STEPS_PER_UNIT: u64 = 200;

/// How far a table goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Horizon {
    /// For definitions too slow to go further.
    Near,
    /// Where concepts are first measured and conjectures noticed.
    Usual,
    /// For sparse classes, and the first attack on a conjecture.
    Wide,
    /// The last attack.
    Far,
}

impl Horizon {
    /// The greatest argument.
    pub fn top(self) -> usize {
        [256, 1000, 10_000, 100_000][self as usize]
    }

    /// The steps that one table may take.
    pub fn fuel(self) -> Fuel {
        Fuel([5_000_000, 700_000, 2_000_000, 8_000_000][self as usize])
    }

    fn nearer(self) -> Option<Self> {
        [None, Some(Self::Near), Some(Self::Usual), Some(Self::Wide)][self as usize]
    }
}

/// The steps that an evaluation may still take.
#[derive(Clone, Copy, Debug)]
pub struct Fuel(pub i64);

impl Fuel {
    /// Spends steps, and fails if there were too few.
    #[inline]
    pub fn burn(&mut self, steps: usize) -> Option<()> {
        self.0 -= steps as i64;
        (self.0 >= 0).then_some(())
    }
}

/// The values of a concept of one number, indexed by that number. Entry 0 is unused.
#[derive(Debug, Default)]
pub struct Table {
    /// A function's values, a class's 1 and 0, or where each bag of a collection ends in `members`.
    pub values: Vec<u64>,
    members: Vec<u32>,
    /// The steps that it took.
    steps: u64,
}

impl Table {
    /// The table of a function or a class.
    pub fn of(values: Vec<u64>) -> Self {
        Self { values, ..Self::default() }
    }

    /// The greatest argument.
    pub fn top(&self) -> usize {
        self.values.len().saturating_sub(1)
    }

    /// Every value up to this argument is known.
    pub fn known(&self) -> usize {
        self.values.iter().position(|&value| value == UNKNOWN).unwrap_or(self.values.len()).saturating_sub(1)
    }

    /// The entry for `n`, which is unknown past the table's end.
    #[inline]
    pub fn get(&self, n: u64) -> u64 {
        if n >= NONE { n } else { self.values.get(n as usize).copied().unwrap_or(UNKNOWN) }
    }

    /// A collection's bag at `n`, from 1 to the top.
    pub fn bag(&self, n: usize) -> &[u32] {
        &self.members[self.values[n - 1] as usize..self.values[n] as usize]
    }

    /// A class's members, as far as there is no gap in what is known.
    pub fn listed(&self) -> Vec<u64> {
        (1..=self.known()).filter(|&n| self.values[n] == 1).map(|n| n as u64).collect()
    }
}

/// One task's access to the evaluator.
pub struct Lab<'a> {
    pub frames: &'a Frames,
    cache: &'a Cache,
    pub control: &'a Control,
    /// A concept whose values are to be replaced by meaningless ones.
    scrambled: Option<(FrameId, Scramble)>,
    /// The tables that depend on that replacement.
    private: RefCell<FxHashMap<FrameId, Arc<Table>>>,
    /// How many evaluations of frames are under way. Only those that the task itself asks for count as its work.
    nesting: Cell<u32>,
    steps: Cell<u64>,
}

impl<'a> Lab<'a> {
    pub fn new(frames: &'a Frames, cache: &'a Cache, control: &'a Control) -> Self {
        Self { frames, cache, control, scrambled: None, private: <_>::default(), nesting: 0.into(), steps: 0.into() }
    }

    /// Runs `test` in a world where concept `id` has other values, of the same general kind.
    pub fn scrambling<R>(&self, id: FrameId, how: Scramble, test: impl FnOnce(&Lab<'_>) -> R) -> R {
        let lab = Lab { scrambled: Some((id, how)), ..Lab::new(self.frames, self.cache, self.control) };
        let result = test(&lab);
        self.count(lab.steps.get() + 2000);
        result
    }

    pub fn concept(&self, id: FrameId) -> &'a Concept {
        Concept::at(self.frames, id)
    }

    pub fn seed(&self) -> u64 {
        self.control.seed
    }

    /// Whether the run is ending, in which case tables come back empty.
    pub fn halted(&self) -> bool {
        self.control.halted().is_some()
    }

    /// The work done so far, in the agenda's units.
    pub fn work(&self) -> u64 {
        10 + self.steps.get() / STEPS_PER_UNIT
    }

    /// Adds work that another engine has counted in those units.
    pub fn count_work(&self, work: u64) {
        self.count(work * STEPS_PER_UNIT);
    }

    /// Adds to the task's work.
    pub fn count(&self, steps: u64) {
        if self.nesting.get() == 0 {
            self.steps.set(self.steps.get() + steps);
        }
    }

    /// The table of a concept. It is shorter than the horizon if that is too far for the definition.
    pub fn table(&self, id: FrameId, horizon: Horizon) -> Arc<Table> {
        self.nesting.set(self.nesting.get() + 1);
        let table = match self.scrambled {
            Some((scrambled, how)) if self.descends(id, scrambled) => self.private_table(id, scrambled, how),
            _ => self.cache.get((id, horizon)).unwrap_or_else(|| self.shared_table(id, horizon)),
        };
        self.nesting.set(self.nesting.get() - 1);
        // Far tables are seldom in the cache, so they count in full whether they were or not.
        self.count(if horizon == Horizon::Far { table.steps } else { table.top() as u64 / 4 });
        table
    }

    fn shared_table(&self, id: FrameId, horizon: Horizon) -> Arc<Table> {
        let concept = self.concept(id);
        let table = Arc::new(match concept.machine {
            Some(machine) => Table::of(machine.table(horizon.top())),
            // Other tasks will use the table, so nothing of this task's scrambling may get into it.
            None => Lab::new(self.frames, self.cache, self.control).tabulate(&concept.term, concept.sort, horizon),
        });
        if !self.halted() {
            self.cache.insert((id, horizon), table.clone());
        }
        table
    }

    fn private_table(&self, id: FrameId, scrambled: FrameId, how: Scramble) -> Arc<Table> {
        if let Some(table) = self.private.borrow().get(&id) {
            return table.clone();
        }
        let concept = self.concept(id);
        let table = Arc::new(if id == scrambled {
            let real = Lab::new(self.frames, self.cache, self.control).table(id, Horizon::Usual);
            how.apply(&real, concept.sort)
        } else {
            self.tabulate(&concept.term, concept.sort, Horizon::Near)
        });
        self.private.borrow_mut().insert(id, table.clone());
        table
    }

    /// Whether `ancestor` is `id` or is used in its definition.
    pub fn descends(&self, id: FrameId, ancestor: FrameId) -> bool {
        let through = |part| self.concept(part).sort.is_tabled() && self.descends(part, ancestor);
        id == ancestor || (id > ancestor && self.concept(id).term.parts().into_iter().any(through))
    }

    /// The table of a term that need not have a frame.
    pub fn tabulate(&self, term: &Term, sort: Sort, horizon: Horizon) -> Table {
        let mut fuel = horizon.fuel();
        let table = if self.halted() { Some(Table::default()) } else { self.build(term, sort, horizon, &mut fuel) };
        let steps = (horizon.fuel().0 - fuel.0.max(0)) as u64;
        self.count(steps);
        let nearer = || horizon.nearer().map_or_else(Table::default, |nearer| self.tabulate(term, sort, nearer));
        Table { steps, ..table.unwrap_or_else(nearer) }
    }

    /// The values of a function or class at any points. Past its table they are unknown, unless it is pointwise.
    pub fn at(&self, side: Side, points: &[u64], horizon: Horizon, fuel: &mut Fuel) -> Option<Vec<u64>> {
        let Some(id) = side else { return Some(points.to_vec()) };
        fuel.burn(points.len())?;
        let (table, concept) = (self.table(id, horizon), self.concept(id));
        let is_class = concept.sort == Sort::Class;
        let entry = |&point: &u64| match point {
            0 if is_class => concept.traits.has_zero.map_or(UNKNOWN, u64::from),
            _ => table.get(point),
        };
        let mut values: Vec<u64> = points.iter().map(entry).collect();
        let is_outside = |point: u64| point < NONE && ((point == 0 && !is_class) || point > table.top() as u64);
        let outside: Vec<u64> = points.iter().copied().filter(|&point| is_outside(point)).collect();
        if outside.is_empty() || self.scrambled.is_some_and(|(scrambled, _)| scrambled == id) {
            return Some(values);
        }
        let further = if concept.machine == Some(Machine::PrimeTest) && self.scrambled.is_none() {
            fuel.burn(outside.len() * 100)?;
            outside.iter().map(|&point| primal::is_prime(point).into()).collect()
        } else if concept.term.is_pointwise() {
            self.pointwise(&concept.term, concept.sort, &outside, horizon, fuel)?
        } else {
            return Some(values);
        };
        let places = values.iter_mut().zip(points).filter(|&(_, &point)| is_outside(point));
        places.zip(further).for_each(|((value, _), found)| *value = found);
        Some(values)
    }
}
