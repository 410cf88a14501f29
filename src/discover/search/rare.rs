//! Classes that are too rare to show in the sample. They are looked for among the rows that follow no law.
//!
//! Those rows were picked for lying far from the laws, so the tail of any heavy noise forms a band among them. A band is
//! a class only if the rows of the table thin out on both sides of it.

use super::engine::Finding;
use super::frames::{AccountFrame, StraysFrame};
use super::{MARGIN, MOST_SCATTER, Search};
use crate::Result;
use crate::agenda::{Board, Context, Done, Stop, Task};
use crate::discover::account::Account;
use crate::discover::curve::Curve;
use crate::discover::groups::{Design, Shape, densest_sheet};
use crate::discover::handover::Handover;
use crate::discover::sample::{median, some_of};
use crate::laws::fit::quantiles;
use crate::random::spread_over;

/// The most rows among which strays are looked for, and the fewest that make a class there.
const MOST_SCANNED: usize = 50_000;
const LEAST_ROWS: usize = 12;
/// A stray lies this many deviations from every law.
const ASTRAY: f64 = 6.0;
/// The most sheets among the strays, and the random tries for each.
const SHEETS: usize = 4;
const DRAWS: usize = 200;
/// In a band's own deviations: how far its core reaches, and where its flanks lie.
const CORE: f64 = 2.0;
const FLANKS: std::ops::Range<f64> = 3.0..6.0;
/// A band is clear of a law where they lie this many deviations apart, by the deviation of each.
const CLEAR: f64 = 9.0;
/// How many times as many rows the core must hold as the flanks.
const LEAST_CONTRAST: usize = 4;
/// How many times as many rows as the rarest any class has in the first fit.
const MOST_OUTNUMBERED: usize = 20;
/// The most classes that each get a law of their own.
const MOST_SEPARATE: usize = 6;

impl Search<'_> {
    /// Shows the rules how many rows of a long table the laws that stand have left over.
    pub(super) fn post_strays(&self, board: &mut Board<'_>) {
        let standing = match (self.best(board.frames()), &self.undivided) {
            (Some((id, own)), _) => Some((id, own.account.clone(), &own.findings.laws, own.adopted)),
            (None, Some(own)) if self.classes().is_none() => {
                let law = own.findings.laws.first().filter(|law| law.scatter.share < MOST_SCATTER);
                law.and_then(|law| Some((own.frame, self.weigh_whole(law)?, &own.findings.laws, 0)))
            }
            _ => None,
        };
        let Some((parent, account, laws, adopted)) = standing else { return };
        let fitted: usize = laws.iter().take(account.curves.len()).map(|law| law.scatter.rows).sum();
        if self.sample.rows.len() < self.sample.table.rows && account.gate.is_none() {
            let all = self.sample.table.rows;
            // With a rare class, the laws may have been fitted to only some of their rows.
            let rows = if adopted > 0 {
                (account.mixture.background * all as f64) as usize
            } else {
                all.saturating_sub(fitted)
            };
            board.add(StraysFrame { account, rows, adopted }, 1000.0, &[parent]);
        }
    }

    /// Looks for one more class among the strays, and for the laws of all the classes with it.
    pub(super) fn adopt(&self, task: &Task, context: Context<'_>) -> Result<Option<Done<Finding>>> {
        let Some(StraysFrame { account, adopted, .. }) = context.frames[task.frame].get() else { return Ok(None) };
        let handover = Handover { target: Some(account.outcome()), ..self.slice(task, context) };
        let scanned = spread_over(self.sample.table.rows, MOST_SCANNED);
        let mut attempt =
            Attempt { search: self, handover, known: account, work: scanned.len() as u64 / 5, stopped: Stop::Finished };
        let (mut members, strays) = attempt.sort_out(&scanned);
        let band = attempt.band(&strays, task, context);
        let mut found = None;
        if let Some(band) = band
            && attempt.is_class(&band, &scanned)?
        {
            members.push(band);
            found = attempt.account_for(members, scanned.len())?;
        }
        let found = found.map(|own| Box::new(AccountFrame { adopted: adopted + 1, moved: 0, ..own }));
        Ok(Some(Done { finding: Finding::Account(attempt.stopped, found), work: attempt.work }))
    }
}

/// One try at adding a class to those that are known.
struct Attempt<'a> {
    search: &'a Search<'a>,
    handover: Handover<'a>,
    known: &'a Account,
    work: u64,
    /// Why the law finder last stopped.
    stopped: Stop,
}

impl Attempt<'_> {
    /// Those of these rows that lie nearest each known law, and those that are far from all.
    fn sort_out(&self, rows: &[usize]) -> (Vec<Vec<usize>>, Vec<usize>) {
        let (known, mut strays) = (self.known, Vec::new());
        let misfit = |class: usize| known.curve(class).misfit(self.search.sample, &known.marginal, class, rows);
        let (misfits, mut members) =
            (Vec::from_iter((0..known.classes()).map(misfit)), vec![Vec::new(); known.classes()]);
        for (at, &row) in rows.iter().enumerate() {
            let distances = misfits.iter().zip(&known.mixture.deviations).map(|(own, by)| own.residuals[at].abs() / by);
            match distances.enumerate().min_by(|a, b| a.1.total_cmp(&b.1)) {
                Some((class, ..=ASTRAY)) => members[class].push(row),
                Some((_, ASTRAY..)) => strays.push(row),
                _ => {}
            }
        }
        (members, strays)
    }

    /// The strays that lie closest along one curve, if chance would hardly have put them there.
    fn band(&mut self, strays: &[usize], task: &Task, context: Context<'_>) -> Option<Vec<usize>> {
        (strays.len() >= LEAST_ROWS).then_some(())?;
        let (sample, outcome) = (self.search.sample, self.known.outcome());
        let among = sample.of_rows(some_of(strays, sample.rows.len()));
        let shapes = [(true, false), (false, false), (true, true), (false, true)];
        let sheets = shapes.into_iter().filter_map(|(in_logs, is_curved)| {
            let design = Design::new(&among, outcome, Shape { in_logs, is_curved, is_relative: false })?;
            let sheet = densest_sheet(&design, SHEETS, DRAWS, &mut context.random(task), context.control);
            self.work += design.work();
            sheet
        });
        let best = sheets.max_by(|a, b| a.gain.total_cmp(&b.gain)).filter(|own| own.gain > MARGIN)?;
        best.members.into_iter().next().filter(|rows| rows.len() >= LEAST_ROWS)
    }

    /// Whether a band has a law of its own, on both sides of which these rows thin out.
    fn is_class(&mut self, band: &[usize], rows: &[usize]) -> Result<bool> {
        let (sample, known) = (self.search.sample, self.known);
        let Some(findings) = self.handover.separate_laws(&[band.to_vec()], known.outcome())? else { return Ok(false) };
        (self.work, self.stopped) = (self.work + findings.work, findings.stopped);
        let Some(curve) = findings.laws.first().and_then(|law| Curve::new(law, sample)) else { return Ok(false) };
        let distances =
            |rows: &[usize]| curve.misfit(sample, &known.marginal, 0, rows).residuals.into_iter().map(f64::abs);
        // For normal errors this is their standard deviation.
        let deviation = (1.48 * median(distances(band)).unwrap_or(f64::NAN)).max(1e-12);
        let is_clear = |row: usize| {
            let own = curve.predict(sample, 0, row);
            let is_apart = |class: usize| {
                let (other, spread) = (known.curve(class), known.marginal.spread);
                let theirs = other.predict(sample, class, row);
                curve.noise.miss(theirs, own, spread, || false).0.abs() > CLEAR * deviation
                    && other.noise.miss(own, theirs, spread, || false).0.abs() > CLEAR * known.mixture.deviations[class]
            };
            (0..known.classes()).all(is_apart)
        };
        let near = rows.iter().zip(distances(rows).map(|own| own / deviation)).filter(|own| own.1 < FLANKS.end);
        let near = Vec::from_iter(near.map(|(&row, distance)| (distance, is_clear(row))));
        let stands_out = |only_clear: bool| {
            let counted = || near.iter().filter(|own| own.1 || !only_clear).map(|own| own.0);
            let core = counted().filter(|&distance| distance < CORE).count();
            let flanks = counted().filter(|distance| FLANKS.contains(distance)).count();
            core >= LEAST_ROWS.max(band.len() / 2).max(LEAST_CONTRAST * flanks)
        };
        // A band may cross a known law. But one that leaves it at the edge of the rows is only where that law gives out.
        let is_amid_the_rows = |column: usize| {
            let [least, most] = quantiles(sample.sorted(column).into_iter(), [0.05, 0.95]);
            let own = median(band.iter().filter_map(|&row| sample.values(column).get(row).copied()));
            own.is_none_or(|own| (least..=most).contains(&own))
        };
        let may_cross = curve.columns().skip(1).chain(known.curve(0).columns().skip(1)).all(is_amid_the_rows);
        Ok(stands_out(true) && (may_cross || stands_out(false)))
    }

    /// The laws of these classes, which were drawn from so many `scanned` rows: one law if they can share it.
    fn account_for(&mut self, members: Vec<Vec<usize>>, scanned: usize) -> Result<Option<AccountFrame>> {
        // The law finder may set a very small group aside, so at first it is shown only some rows of the large ones.
        let (mut firsts, most) = (Vec::new(), MOST_OUTNUMBERED * members.iter().map(Vec::len).min().unwrap_or(0));
        for is_shared in [true, false] {
            let is_possible = if is_shared { self.known.curves.len() == 1 } else { members.len() <= MOST_SEPARATE };
            firsts.extend(if is_possible { self.fit(members.clone(), scanned, is_shared, most)? } else { None });
        }
        let merit = |own: &AccountFrame| own.account.gain + MARGIN * f64::from(own.account.curves.len() == 1);
        let Some(first) = firsts.into_iter().max_by(|a, b| merit(a).total_cmp(&merit(b))) else { return Ok(None) };
        // These laws place every row of the table, and are then fitted to them all.
        let sample = self.search.sample;
        let Some(members) = first.account.members(sample, &self.handover.control) else { return Ok(Some(first)) };
        Ok(self.fit(members, sample.table.rows, first.account.curves.len() == 1, usize::MAX)?.or(Some(first)))
    }

    /// The account of laws that are fitted to at most `most` rows of each class.
    fn fit(
        &mut self,
        mut members: Vec<Vec<usize>>,
        scanned: usize,
        is_shared: bool,
        most: usize,
    ) -> Result<Option<AccountFrame>> {
        if members.iter().any(Vec::is_empty) || self.handover.control.halted().is_some() {
            return Ok(None);
        }
        members.sort_by_key(|rows| (std::cmp::Reverse(rows.len()), rows[0]));
        let shown = Vec::from_iter(members.iter().map(|rows| some_of(rows, most)));
        let findings = match is_shared {
            true => Some(self.handover.shared_laws(&shown)?),
            false => self.handover.separate_laws(&shown, self.known.outcome())?,
        };
        let Some(findings) = findings else { return Ok(None) };
        (self.work, self.stopped) = (self.work + findings.work, findings.stopped);
        let sample = self.search.sample.with_rare(&members);
        let found = AccountFrame::weigh(&sample, findings, &shown, None, is_shared, 1);
        Ok(found.filter(|own| own.account.needless.is_none() && !own.is_patterned()).map(|mut own| {
            // That sample has too many of the rare rows to tell their share.
            own.account.mixture.set_shares(&Vec::from_iter(members.iter().map(Vec::len)), scanned);
            own
        }))
    }
}
