//! From the law finder's answer for some classes to an account of them.

use super::MOST_SCATTER;
use super::frames::AccountFrame;
use crate::discover::account::Account;
use crate::discover::curve::Curve;
use crate::discover::doubts;
use crate::discover::groups::Gate;
use crate::discover::handover::goes_by_class;
use crate::discover::marginal::Marginal;
use crate::discover::sample::Sample;
use crate::laws::{Findings, Law};

impl AccountFrame {
    /// The account of laws that were fitted to `members`, unless they are too doubtful to divide a table for.
    pub fn weigh(
        sample: &Sample,
        findings: Findings,
        members: &[Vec<usize>],
        gate: Option<Gate>,
        is_shared: bool,
        round: usize,
    ) -> Option<Self> {
        let laws = &findings.laws;
        let own =
            laws.iter().filter(|law| !is_shared || goes_by_class(law)).take(if is_shared { 1 } else { laws.len() });
        let curves: Vec<Curve> = own.map(|law| Curve::new(law, sample)).collect::<Option<_>>()?;
        let spread = Marginal::new(sample, curves.first()?.outcome).spread;
        let is_tight = |law: &Law| {
            law.scatter.share < MOST_SCATTER
                || law.scatter.relative.map_or(law.scatter.absolute < Some(MOST_SCATTER * spread), |share| {
                    share * law.ranges[0].most.abs().max(law.ranges[0].least.abs()) < MOST_SCATTER * spread
                })
        };
        // Classes that are nearly all levels are clumps of one column, which the clusterer finds.
        let is_level =
            |(law, rows): &(&Law, &Vec<usize>)| law.ranges.len() == 1 || doubts::only_steps(law, sample, rows);
        let are_levels = 3 * laws.iter().zip(members).filter(is_level).count() > 2 * laws.len();
        let is_sound = |(law, rows): (&Law, &Vec<usize>)| is_tight(law) && !doubts::is_makeshift(law, sample, rows);
        let stand_alone = !are_levels && laws.iter().zip(members).all(is_sound);
        let is_hollow = |law: &Law| goes_by_class(law) && doubts::rests_on_groups(law, sample, members);
        let is_lawful = if is_shared { !laws.iter().any(is_hollow) } else { stand_alone };
        if !is_lawful {
            return None;
        }
        let account = Account::weigh(sample, curves, members, gate);

        let mut fitted_as = vec![None; sample.table.rows];
        members.iter().enumerate().for_each(|(class, rows)| rows.iter().for_each(|&row| fitted_as[row] = Some(class)));
        let now = account.weights(sample, &sample.rows);
        let has_moved =
            |&(place, &row): &(usize, &usize)| now.follows(place).then(|| now.class(place)) != fitted_as[row];
        let unsampled = if round == 0 { sample.table.rows - sample.rows.len() } else { 0 };
        let moved = match account.needless {
            Some(_) if account.gate.is_some() => 0,
            Some(class) => members[class].len(),
            None => sample.rows.iter().enumerate().filter(has_moved).count() + unsampled,
        };
        Some(Self { account, findings, round, moved, adopted: 0 })
    }

    /// Whether a law of the classes leaves a pattern in its residuals.
    pub fn is_patterned(&self) -> bool {
        let is_own = |law: &&Law| self.account.curves.len() > 1 || goes_by_class(law);
        self.findings.laws.iter().filter(is_own).any(|law| law.patterned)
    }
}
