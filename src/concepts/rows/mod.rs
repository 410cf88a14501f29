//! The explorer with the rows of a table as its domain: columns are its functions, and labels and classes its sets.
//!
//! Rules in `heuristics/rows.yaml` build sums, products and intersections, look for claims on a sample of the rows, and
//! attack them with all the others. A claim must be no restatement of what is given, follow from no simpler one, and
//! beat chance. Its risk is the Occam bound of Blumer, Ehrenfeucht, Haussler and Warmuth (1987).

mod bounds;
mod domain;
mod frames;
mod sets;

use serde::Serialize;

pub use domain::Given;
pub use frames::VOCABULARY;

use crate::agenda::{Board, Context, Done, Engine, Task};
use crate::frames::{FrameId, Frames, Step};
use domain::{Domain, Quantity, Set};
use frames::{ClaimFrame, QuantityFrame, SetFrame};

/// The chance that any of the risks is understated.
const DOUBT: f64 = 0.05;
/// By how many bits a claim must beat chance, once the number of possible claims is allowed for.
const LEAST_EVIDENCE: f64 = 10.0;
/// A claim that so many new rows might break says too little.
const MOST_RISK: f64 = 0.5;
const MOST_STATED: usize = 8;

/// A statement that no row breaks.
#[derive(Clone, Debug, Serialize)]
pub struct Conjecture {
    /// The statement.
    pub statement: String,
    /// The rows that it speaks of.
    pub rows: usize,
    /// How many statements could have been tried.
    pub tried: usize,
    /// With 95% confidence over all of those, a new row that it speaks of breaks it with at most this probability.
    pub risk: f64,
    /// The bits by which it beats shuffled columns, allowing for the statements tried.
    pub evidence: f64,
    /// The tasks that led to it.
    pub derivation: Vec<Step>,
}

/// What may be said of rows.
#[derive(Clone)]
enum Claim {
    /// A column is at most a quantity or, with a sign of -1, at least it.
    Bound { column: usize, sign: f64, side: Quantity },
    /// Every row of the first set is in the second.
    Inclusion(Set, Set),
    /// On a set, a column stays within a limit that most other rows pass.
    Limit { set: Set, column: usize, sign: f64 },
}

/// A claim that holds of some rows.
pub struct Held {
    claim: Claim,
    statement: String,
    /// How many of them it speaks of.
    rows: usize,
    /// The bits by which it beats shuffled columns.
    bits: f64,
}

/// What a task hands back.
pub enum Finding {
    /// New functions of a row.
    Quantities(Vec<Quantity>),
    /// New sets of rows.
    Sets(Vec<Set>),
    /// Claims that hold on the sample.
    Claims(Vec<Held>),
    /// The claim as it holds on every row, unless some row breaks it.
    Attacked(Option<Held>),
}

/// The engine.
pub struct Explorer<'a> {
    domain: Domain<'a>,
    tried: usize,
}

impl<'a> Explorer<'a> {
    /// Puts the table's columns, labels and classes on the board.
    pub fn new(given: Given<'a>, board: &mut Board<'_>) -> Self {
        let domain = Domain::new(given);
        let mut explorer = Self { tried: domain.statements(), domain };
        let (columns, sets) = (explorer.domain.columns().collect(), explorer.domain.sets().collect());
        explorer.add(Finding::Quantities(columns), board);
        explorer.add(Finding::Sets(sets), board);
        explorer
    }

    fn add(&mut self, finding: Finding, board: &mut Board<'_>) {
        let domain = &self.domain;
        match finding {
            Finding::Quantities(quantities) => quantities.into_iter().for_each(|quantity| {
                board.add(QuantityFrame { name: quantity.text(domain), quantity }, 500.0, &[]);
            }),
            Finding::Sets(sets) => sets.into_iter().for_each(|set| {
                let rows = set.members(domain, domain.sample.iter().copied()).count();
                board.add(SetFrame { name: set.text(domain), rows, set }, 500.0, &[]);
            }),
            Finding::Claims(claims) => {
                let is_checked = domain.sample.len() == domain.table.rows;
                for held in claims.into_iter().filter(|held| self.evidence(held) > LEAST_EVIDENCE) {
                    let worth = (500.0 + self.evidence(&held)).min(1000.0);
                    board.add(ClaimFrame { held, is_checked }, worth, &[]);
                }
            }
            Finding::Attacked(held) => held.into_iter().for_each(|held| {
                board.add(ClaimFrame { held, is_checked: true }, 1000.0, &[]);
            }),
        }
    }

    fn evidence(&self, held: &Held) -> f64 {
        held.bits - (self.tried as f64).log2()
    }

    fn risk(&self, held: &Held) -> f64 {
        // A limit is one row's value, and any row's might have been. That row is no test of it.
        let (choices, tests) = match held.claim {
            Claim::Limit { .. } => (held.rows, held.rows - 1),
            _ => (1, held.rows),
        };
        1.0 - (DOUBT / (self.tried as f64 * choices as f64)).powf(1.0 / tests as f64)
    }

    /// The best of the claims that no row of the table breaks, each with its frame.
    pub fn conjectures(&self, frames: &Frames) -> Vec<(FrameId, Conjecture)> {
        let state = |(id, ClaimFrame { held, .. }): (FrameId, &ClaimFrame)| {
            let (risk, evidence, derivation) = (self.risk(held), self.evidence(held), frames.derivation(id));
            let (statement, rows) = (held.statement.clone(), held.rows);
            (id, Conjecture { statement, rows, tried: self.tried, risk, evidence, derivation })
        };
        let mut all: Vec<_> = frames.all::<ClaimFrame>().filter(|(_, own)| own.is_checked).map(state).collect();
        all.retain(|(_, own)| own.risk < MOST_RISK);
        all.sort_by(|a, b| b.1.evidence.total_cmp(&a.1.evidence));
        all.truncate(MOST_STATED);
        all
    }

    fn attack(&self, held: &Held) -> Option<Held> {
        let (domain, rows) = (&self.domain, 0..self.domain.table.rows);
        match &held.claim {
            &Claim::Bound { column, sign, side } => bounds::held(domain, (column, sign, side), rows, held.bits),
            Claim::Inclusion(inner, outer) => sets::inclusion(domain, inner, outer, rows),
            Claim::Limit { set, column, sign } => sets::limit(domain, set, (*column, *sign), rows),
        }
        .map(|survivor| Held { bits: held.bits, ..survivor })
    }
}

impl Engine for Explorer<'_> {
    type Finding = Finding;

    fn perform(&self, task: &Task, context: Context<'_>) -> Done<Finding> {
        let (domain, frame, setting) = (&self.domain, &context.frames[task.frame], |name| task.rule.setting(name));
        let (quantity, set) = (frame.get::<QuantityFrame>().map(|own| own.quantity), frame.get::<SetFrame>());
        let sampled = domain.sample.len();
        let (finding, cells) = match (task.rule.action(), quantity, set) {
            ("add", Some(own), _) => (Finding::Quantities(own.combined(domain, Quantity::Sum)), 0),
            ("multiply", Some(own), _) => (Finding::Quantities(own.combined(domain, Quantity::Product)), 0),
            ("dominate", Some(own), _) => (Finding::Claims(bounds::noticed(domain, own, setting("tight"))), sampled),
            ("intersect", _, Some(own)) => {
                let sets = sets::intersections(domain, &own.set, setting("least") as usize);
                (Finding::Sets(sets), sampled * domain.sets().count())
            }
            ("include", _, Some(own)) => {
                (Finding::Claims(sets::inclusions(domain, &own.set)), sampled * domain.labelled.len())
            }
            ("limit", _, Some(own)) => {
                (Finding::Claims(sets::limits(domain, &own.set)), 2 * sampled * domain.numeric.len())
            }
            _ => {
                let claim = frame.get::<ClaimFrame>().filter(|_| context.control.halted().is_none());
                (Finding::Attacked(claim.and_then(|own| self.attack(&own.held))), domain.table.rows)
            }
        };
        Done { finding, work: 5 + cells as u64 / 100 }
    }

    fn absorb(&mut self, _: &Task, finding: Finding, board: &mut Board<'_>) {
        self.add(finding, board);
    }

    fn round_size(&self) -> usize {
        32
    }
}
