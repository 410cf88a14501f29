//! The laws of a table whose rows no law divides, and what they leave for the clusterer.

use super::frames::{NoteFrame, laws_title};
use super::{MOST_SCATTER, Search, Stage};
use crate::agenda::{Board, Task};
use crate::discover::account::Account;
use crate::discover::curve::Curve;
use crate::discover::groups::Weights;
use crate::discover::handover::goes_by_class;
use crate::discover::{doubts, words};
use crate::frames::FrameId;
use crate::laws::{Findings, Law, Range};

/// A law that scatters by more than this share of its column's spread may be a line from one clump to the next.
const LOOSE: f64 = 0.05;

/// The laws so far, with the frame that notes them.
pub struct Undivided {
    pub findings: Findings,
    pub frame: FrameId,
    /// If long laws were left out, the size of the short ones that may be wanted in their place.
    pub short_size: Option<usize>,
}

impl Search<'_> {
    pub(super) fn weigh_whole(&self, law: &Law) -> Option<Account> {
        Some(Account::whole(self.sample, Curve::new(law, self.sample)?))
    }

    /// Takes in the law finder's answer on all the rows, which it may have been given with the clusterer's classes.
    pub(super) fn take_laws(&mut self, mut findings: Findings, task: &Task, board: &mut Board<'_>) {
        self.note(findings.stopped);
        let is_whole = task.frame == self.table;
        if is_whole {
            let all = findings.laws.iter().chain(&findings.approximations);
            self.rivals.extend(all.filter_map(|law| self.weigh_whole(law)).collect::<Vec<_>>());
        }
        let padded_from = if self.target.is_none() { self.sift(&mut findings) } else { None };
        self.add_other_laws(&mut findings);
        let known = self.undivided.as_ref().map_or(&[][..], |own| &own.findings.laws);
        if task.rule.action() == "find-short-laws" {
            let mut all = known.to_vec();
            for law in findings.laws.drain(..) {
                let is_new = |own: &Range| all.iter().flat_map(|law| &law.ranges).all(|range| range.name != own.name);
                all.extend(law.ranges.iter().any(is_new).then_some(law));
            }
            findings.laws = all;
        }
        let frame = board.add(NoteFrame(laws_title(&findings)), 0.0, &[]);
        let is_useful = is_whole || findings.laws.iter().any(goes_by_class);
        if !is_useful || (findings.laws.len() < known.len() && !(is_whole && padded_from.is_some())) {
            return self.shown.extend((!is_whole).then_some(frame));
        }
        if is_whole {
            self.laws = findings.laws.iter().filter_map(|law| self.weigh_whole(law)).collect();
        }
        let short_size = padded_from.or(self.short_size().filter(|_| self.stage == Stage::Cluster));
        self.undivided = Some(Undivided { findings, frame, short_size });
    }

    pub(super) fn short_size(&self) -> Option<usize> {
        self.undivided.as_ref()?.short_size
    }

    /// Drops the formulas that only a user who named a target would want. Gives the size that would do for those
    /// that were padded.
    fn sift(&self, findings: &mut Findings) -> Option<usize> {
        let sample = self.sample;
        let (whole, classes) = ([sample.rows.clone()], self.classes().map(|own| own.sampled_members(&sample.rows)));
        // For a column that it is given, the law finder calls any trend a law.
        findings.laws.retain(|law| law.target.is_none() || law.scatter.share < MOST_SCATTER);
        let shorter = |law: &Law| doubts::only_steps(law, sample, &sample.rows).then_some(1);
        let short_size = findings.laws.iter().filter_map(shorter).max();
        findings.laws.retain(|law| shorter(law).is_none());
        let is_hollow = |law: &mut Law| {
            doubts::rests_on_groups(law, sample, classes.as_deref().filter(|_| goes_by_class(law)).unwrap_or(&whole))
        };
        findings.approximations.extend(findings.laws.extract_if(.., is_hollow));
        let is_code = |own: &Range| sample.codes().any(|column| sample.name(column) == own.name);
        let is_idle = |trend: &Law| {
            doubts::is_contrived(trend, sample) || shorter(trend).is_some() || trend.ranges.iter().any(is_code)
        };
        findings.approximations.retain(|trend| !goes_by_class(trend) && !is_idle(trend));
        findings.approximations.iter_mut().for_each(|trend| trend.rivals.clear());
        short_size
    }

    /// Drops the formulas that only run from one clump to the next, and says whether the clumps stand. They do not if
    /// they are only stretches of a drift, or of a law that has every column.
    pub(super) fn weigh_clumps(&mut self, weights: &Weights) -> bool {
        let (sample, classes) = (self.sample, weights.sampled_members(&self.sample.rows));
        let is_all_lawful = self.free_of(self.laws.iter().map(|own| own.curves[0].clone())) == 0;
        let Some(Undivided { findings, .. }) = self.undivided.as_mut().filter(|_| classes.len() > 1) else {
            return true;
        };
        if words::wanders(sample, &classes) && words::matching(sample.table, &classes).is_none() {
            findings
                .notes
                .push("The rows drift from each to the next, so the places where they linger are no classes.".into());
            return false;
        }
        // A formula need not pass through a class that is too rare to have counted in its search.
        let common = Vec::from_iter(
            classes
                .iter()
                .filter(|rows| 100 * rows.len() >= sample.rows.len() || sample.rows.len() == sample.table.rows)
                .cloned(),
        );
        let (known, only_joins) = (findings.laws.len(), |law: &Law| doubts::only_joins_classes(law, sample, &common));
        // A few broad clumps always lie near the multiples of some unit.
        findings.laws.retain(|law| law.whole_numbers.is_empty() || law.scatter.share < MOST_SCATTER);
        findings.laws.retain(|law| self.target.is_some() || law.scatter.share < LOOSE || !only_joins(law));
        findings.approximations.retain(|trend| !only_joins(trend));
        !is_all_lawful
            || findings.laws.len() < known
            || findings.laws.iter().any(|law| doubts::parts_classes(law, sample, &classes))
    }

    /// A search for one column has not looked for the laws among the others, so this adds those that are known.
    pub(super) fn add_other_laws(&self, findings: &mut Findings) {
        let Some(target) = findings.laws.first().and_then(|law| law.target.clone()) else { return };
        let known = self.undivided.iter().flat_map(|own| &own.findings.laws);
        findings.laws.extend(known.filter(|law| law.ranges.iter().all(|range| range.symbol != target)).cloned());
    }

    /// The laws that the clusterer can take as its own correlations: loose, flat, and of one column, or any that stand in
    /// for padded ones. Between them they may hide clumps, as the parts of an animal do that all grow with its size.
    fn is_mere_correlation(&self, law: &Law) -> bool {
        let mut laws = self.undivided.iter().flat_map(|own| &own.findings.laws);
        let are_short = self.short_size().is_some() || laws.any(doubts::is_abridged);
        let is_slight = (law.scatter.share > LOOSE && law.ranges.len() == 2) || (are_short && !law.exact);
        is_slight && Curve::new(law, self.sample).is_some_and(|own| own.is_flat())
    }

    fn binding_laws(&self) -> impl Iterator<Item = Curve> {
        let laws = self.undivided.iter().flat_map(|own| &own.findings.laws);
        laws.filter(|law| !self.is_mere_correlation(law)).filter_map(|law| Curve::new(law, self.sample))
    }

    /// The columns that would only lead the clusterer along a law's curve, or along a count.
    pub(super) fn misleading_columns(&self) -> Vec<usize> {
        self.binding_laws().map(|curve| curve.outcome).chain(self.sample.codes()).collect()
    }

    /// How many columns are free of the laws that bind.
    pub(super) fn loose_columns(&self) -> usize {
        self.free_of(self.binding_laws())
    }

    fn free_of(&self, laws: impl Iterator<Item = Curve>) -> usize {
        let bound: Vec<usize> =
            laws.flat_map(|curve| curve.columns().collect::<Vec<_>>()).chain(self.sample.codes()).collect();
        let columns = self.sample.table.columns.iter().enumerate();
        columns.filter(|(place, column)| !column.identifies && !bound.contains(place)).count()
    }
}
