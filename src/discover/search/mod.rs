//! The run on the agenda: what is known so far, and which classes stand.

mod conclude;
mod engine;
mod frames;
mod rare;
mod undivided;
mod weigh;

use std::collections::{BTreeMap, BTreeSet};

pub use frames::VOCABULARY;
use frames::{AccountFrame, GroupingFrame, OutcomeFrame, TableFrame, VerdictFrame};

use undivided::Undivided;

use super::account::Account;
use super::curve::Plainness;
use super::groups::Weights;
use super::sample::Sample;
use super::words::{self, Description};
use super::{Conjecture, Match, Trend};
use crate::Error;
use crate::agenda::{Agenda, Board, Control, Listener, Stop};
use crate::concepts::rows::{Explorer, Given};
use crate::frames::{FrameId, Frames};
use crate::heuristics::Heuristics;
use crate::table::Labels;

/// The nats by which classes must beat the undivided table. Their own length has paid for the search already.
const MARGIN: f64 = 7.0;
/// Pieces can always follow a curve a little closer than a smooth line can. They must save this much more on each row.
const PIECEWISE_MARGIN: f64 = 0.15;
/// Most laws can be solved for any of their columns. Tables tend to put what was measured last, which breaks the tie.
const LAST_COLUMN_BONUS: f64 = 0.1;
/// The most rows, as a share, that classes may leave unexplained.
const MOST_STRAYS: f64 = 0.4;
/// A law may scatter by at most this share of the whole column's spread.
const MOST_SCATTER: f64 = 0.2;
const MOST_OUTCOMES: usize = 12;

/// The rules of each stage see what the stage before has settled.
#[derive(Clone, Copy, PartialEq)]
pub enum Stage {
    /// A first look for laws, sheets and ranges.
    Survey,
    /// Laws for the best divisions.
    Weigh,
    /// A longer look at the undivided table.
    Check,
    /// Classes in the columns themselves.
    Cluster,
    /// Classes that are too rare for the sample.
    Adopt,
    /// Rules and trends.
    Describe,
}

impl Stage {
    pub const ALL: [Self; 6] = [Self::Survey, Self::Weigh, Self::Check, Self::Cluster, Self::Adopt, Self::Describe];
}

/// The engine.
pub struct Search<'a> {
    sample: &'a Sample<'a>,
    heuristics: &'a Heuristics,
    target: Option<usize>,
    /// The budget in rough seconds of one core, and the work spent.
    effort: Option<f64>,
    spent: u64,
    stage: Stage,
    table: FrameId,
    /// For each column, the gain of the best smooth curve through all the rows.
    smooth: BTreeMap<usize, f64>,
    /// Each formula that has been found for all the rows, and the laws that stand among them.
    rivals: Vec<Account>,
    laws: Vec<Account>,
    undivided: Option<Undivided>,
    clustering: Option<FrameId>,
    /// The memberships of every row, once there are classes.
    weights: Option<Weights>,
    description: Option<Description>,
    matches: Option<Match>,
    trends: Vec<Trend>,
    conjectures: Vec<Conjecture>,
    /// The frames whose derivations the result shows.
    shown: Vec<FrameId>,
    /// Set if a clock or an interrupt has cut another engine short.
    halted: Option<Stop>,
    error: Option<Error>,
}

impl<'a> Search<'a> {
    pub fn new(
        sample: &'a Sample<'a>,
        heuristics: &'a Heuristics,
        target: Option<usize>,
        effort: Option<f64>,
        board: &mut Board<'_>,
    ) -> Self {
        let table = board.add(TableFrame { rows: sample.table.rows, ..TableFrame::default() }, 1000.0, &[]);
        let outcomes = sample.numeric.iter().rev().filter(|&&column| target.is_none_or(|target| target == column));
        for &column in outcomes.take(MOST_OUTCOMES) {
            board.add(OutcomeFrame { column, name: sample.name(column).to_owned() }, 1000.0, &[]);
        }
        Self {
            sample,
            heuristics,
            target,
            effort,
            spent: 0,
            stage: Stage::Survey,
            table,
            smooth: BTreeMap::new(),
            rivals: Vec::new(),
            laws: Vec::new(),
            undivided: None,
            clustering: None,
            weights: None,
            description: None,
            matches: None,
            trends: Vec::new(),
            conjectures: Vec::new(),
            shown: Vec::new(),
            halted: None,
            error: None,
        }
    }

    /// Writes what has been settled into the frames, so that the rules of the next stage apply.
    pub fn open(&mut self, stage: Stage, control: &Control, board: &mut Board<'_>) {
        self.stage = stage;
        match stage {
            Stage::Survey => {}
            Stage::Weigh => self.rank_groupings(board),
            Stage::Check | Stage::Cluster => {
                let standing = self.standing(board.frames());
                board.update(self.table, |table| *table = standing);
            }
            Stage::Adopt => self.post_strays(board),
            Stage::Describe => {
                let best = self.best(board.frames());
                let has_ranges = best.is_some_and(|(_, own)| own.account.gate.is_some());
                if let Some((_, own)) = best {
                    self.weights = own.account.all_weights(self.sample, control);
                }
                let parents: Vec<FrameId> = match best {
                    Some((id, _)) => vec![id],
                    None => self.undivided.iter().map(|own| own.frame).chain(self.clustering).collect(),
                };
                self.matches =
                    self.classes().and_then(|own| words::matching(self.sample.table, &own.members(&self.all_rows())));
                let classes = best
                    .map(|(_, own)| own.account.classes())
                    .or(self.classes().map(|own| own.classes.len()))
                    .unwrap_or(1);
                self.shown.push(board.add(VerdictFrame { classes, has_ranges }, 1000.0, &parents));
            }
        }
    }

    /// The explorer's turn, with the rows as its domain and all that is settled as its starting concepts.
    pub fn explore(&mut self, agenda: &mut Agenda, control: &Control, listener: &mut Listener) -> Stop {
        if let Some(stop) = control.halted() {
            return stop;
        }
        let (sample, best) = (self.sample, self.best(agenda.frames()).map(|(_, own)| &own.account));
        let classes = self.classes().filter(|_| self.matches.is_none()).map(|weights| {
            let code = |row: usize| if weights.follows(row) { weights.class(row) as u32 } else { Labels::GAP };
            let names = (1..=weights.classes.len()).map(|class| class.to_string()).collect();
            Labels { codes: (0..sample.table.rows).map(code).collect(), names }
        });
        let ranged = best.filter(|own| own.gate.is_some());
        let ranged =
            ranged.iter().flat_map(|own| own.gate.iter().flat_map(|gate| gate.columns()).chain([own.outcome()]));
        let curves = self.laws.iter().chain(best).flat_map(|own| &own.curves);
        let given = Given {
            table: sample.table,
            sample: &sample.rows,
            numeric: &sample.measured,
            classes: classes.as_ref(),
            defining: self.description.iter().flat_map(|own| own.tested.clone()).chain(ranged).collect(),
            laws: curves.map(|curve| curve.columns().collect()).collect(),
        };
        let mut explorer = Explorer::new(given, &mut agenda.board());
        let stopped = agenda.run(&mut explorer, listener);
        let frames: Vec<FrameId>;
        (frames, self.conjectures) = explorer.conjectures(agenda.frames()).into_iter().unzip();
        self.shown.extend(frames.first());
        stopped
    }

    /// The memberships of every row, if there are several classes.
    fn classes(&self) -> Option<&Weights> {
        self.weights.as_ref().filter(|weights| weights.classes.len() > 1)
    }

    fn all_rows(&self) -> Vec<usize> {
        (0..self.sample.table.rows).collect()
    }

    fn rank_groupings(&self, board: &mut Board<'_>) {
        let groupings = board.frames().all::<GroupingFrame>();
        // The laws may well be shorter than the curves that stand in for them.
        let promising = groupings.filter(|(_, own)| {
            own.groups.gain + 5.0 * MARGIN > self.formula_to_beat(own.outcome)
                && own.groups.gain > self.curve_to_beat(own.outcome, false)
        });
        let mut ranked: Vec<(FrameId, f64)> =
            promising.map(|(id, own)| (id, own.groups.gain + self.bonus(own.outcome))).collect();
        ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
        // Several stand-ins may arrive at one division.
        let division = |id: FrameId| {
            board.frames()[id].get::<GroupingFrame>().map(|own| (own.outcome, own.groups.members.clone()))
        };
        let mut seen = BTreeSet::new();
        ranked.retain(|own| seen.insert(division(own.0)));
        for (rank, (id, _)) in (1..).zip(ranked) {
            board.set_worth(id, 1000.0 / rank as f64);
            board.update(id, |grouping: &mut GroupingFrame| grouping.rank = Some(rank));
        }
    }

    fn standing(&self, frames: &Frames) -> TableFrame {
        let best = self.best(frames).map(|(_, own)| own);
        let findings = self.undivided.as_ref().map(|own| &own.findings);
        let is_plain = |own: &AccountFrame| {
            !own.is_patterned() && own.account.curves.iter().all(|own| own.plainness() < Plainness::Other)
        };
        TableFrame {
            rows: self.sample.table.rows,
            is_weighed: true,
            is_checked: self.stage == Stage::Cluster,
            has_law: findings.is_some_and(|own| !own.laws.is_empty()),
            has_classes: best.is_some(),
            is_doubtful: best.is_some_and(|own| own.account.gate.is_some() || own.is_patterned()),
            is_plain: best.is_some_and(is_plain),
            is_padded: self.short_size().is_some(),
            is_cut_short: findings.is_none_or(|own| own.stopped != Stop::Finished),
            loose_columns: self.loose_columns(),
        }
    }

    fn bonus(&self, outcome: usize) -> f64 {
        LAST_COLUMN_BONUS * self.sample.rows.len() as f64 * f64::from(self.sample.numeric.last() == Some(&outcome))
    }

    /// The gain of the best formula for all the rows that has this column.
    fn formula_to_beat(&self, outcome: usize) -> f64 {
        let rivals = self.rivals.iter().filter(|own| own.curves[0].columns().any(|column| column == outcome));
        rivals.map(|own| own.gain).fold(0.0, f64::max)
    }

    fn curve_to_beat(&self, outcome: usize, may_be_pieces: bool) -> f64 {
        let margin = PIECEWISE_MARGIN * self.sample.rows.len() as f64 * f64::from(may_be_pieces);
        self.smooth.get(&outcome).map_or(0.0, |gain| gain.max(0.0)) + margin
    }

    /// Whether classes and their laws are better than leaving the rows undivided.
    fn stands(&self, own: &AccountFrame) -> bool {
        let AccountFrame { account, .. } = own;
        let has_own_laws = account.curves.len() > 1;
        let smooth = self.curve_to_beat(account.outcome(), has_own_laws || own.is_patterned());
        account.needless.is_none()
            && account.mixture.background < MOST_STRAYS
            && !(has_own_laws && own.is_patterned())
            && account.gain > smooth.max(self.formula_to_beat(account.outcome())) + MARGIN
    }

    /// The best classes with laws, if any stand. A refit is preferred to what it came from, and so is an account
    /// with a rare class more, which has had tests of its own.
    fn best<'f>(&self, frames: &'f Frames) -> Option<(FrameId, &'f AccountFrame)> {
        let merit = |own: &AccountFrame| own.account.gain + self.bonus(own.account.outcome()) + 3.0 * own.round as f64;
        frames
            .all::<AccountFrame>()
            .filter(|(_, own)| own.adopted > 0 || self.stands(own))
            .max_by(|a, b| a.1.adopted.cmp(&b.1.adopted).then(merit(a.1).total_cmp(&merit(b.1))))
    }
}
