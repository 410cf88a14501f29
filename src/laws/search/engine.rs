//! The law finder as an engine of the agenda: it keeps the findings, shares out attention, and knows when to stop.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::actions::Finding;
use super::bench::Bench;
use super::dictionary::Shelf;
use super::frames::{AimFrame, ClueFrame, DivisorFrame, FormulaFrame, TableFrame, TermFrame};
use super::slopes::Clues;
use super::target::Target;
use super::trends::Powers;
use super::view::View;
use crate::agenda::{Board, Context, Control, Done, Engine, Progress, Task};
use crate::frames::{FrameId, Frames};
use crate::laws::data::Data;
use crate::laws::fit::{Candidates, Meter, Scored, quantiles};
use crate::laws::formula::{Base, Names, Style, Sum, Term};
use crate::laws::verdict::{MOST_SYMMETRIC_TRUST, dependants, independent};
use crate::text::listed;

/// A new leader that saves fewer bits than this is no reason to search longer.
const NEWS_BITS: f64 = 3.0;
/// The worth of an aim that is not the plain one.
const VIEW_WORTH: f64 = 600.0;

/// The state of one search for laws.
pub struct Search<'a> {
    pub data: &'a Data<'a>,
    pub targets: BTreeMap<usize, Target>,
    pub candidates: Candidates,
    control: Control,
    shelf: Shelf,
    table: FrameId,
    terms: FxHashSet<Powers>,
    /// The aims that have had no task yet, with their columns.
    untried: BTreeMap<FrameId, usize>,
    aimed_apart: FxHashSet<(usize, Vec<usize>)>,
    /// Whether a term was made in this round.
    follows_trends: bool,
    progress: Progress,
    /// The work that had been done when the laws last improved, and the rounds since.
    news: (u64, usize),
    /// The total bits that the laws saved then.
    saved: f64,
    is_satisfied: bool,
}

impl<'a> Search<'a> {
    /// Puts the table on the board.
    pub fn new(data: &'a Data<'a>, control: &Control, board: &mut Board) -> Self {
        let meter = Meter::new(control);
        let target = |column: usize| {
            let outcome = data.outcome(column);
            let unexplained = data.problem(&outcome, data.sample.seen, &meter).unexplained()?;
            let inputs = (0..data.sample.numbers.len()).filter(|&other| other != column).collect();
            let clues = data.terms.iter().filter(|term| !Sum::from((*term).clone()).columns().contains(&column));
            Some((column, Target::new(outcome, unexplained, inputs, clues.cloned().collect())))
        };
        let (rows, columns, has_target) = (data.table.rows, data.sample.numbers.len(), data.target.is_some());
        let table = board.add(
            TableFrame { name: data.table.source.clone(), rows, columns, has_target, trends_exhausted: false },
            1000.0,
            &[],
        );
        let targets = data.targets().into_iter().take_while(|_| !meter.halted()).filter_map(target).collect();
        let (candidates, shelf, untried, aimed_apart, terms, progress, news) = Default::default();
        Self {
            data,
            targets,
            candidates,
            control: control.clone(),
            shelf,
            table,
            terms,
            untried,
            aimed_apart,
            follows_trends: false,
            progress,
            news,
            saved: 0.0,
            is_satisfied: false,
        }
    }

    pub fn bench<'b>(&'b self, target: &'b Target, meter: &'b Meter<'b>) -> Bench<'b> {
        let Target { outcome, inputs, relevant, clues, known, .. } = target;
        let problem = self.data.problem(outcome, self.data.sample.seen, meter);
        Bench { problem, grammar: &self.data.grammar, shelf: &self.shelf, inputs, relevant, clues, known }
    }

    pub fn leader<'f>(&self, target: &Target, frames: &'f Frames) -> Option<&'f FormulaFrame> {
        frames[target.leader?.0].get()
    }

    /// `barred` are columns that may not explain it.
    fn add_aim(&mut self, column: usize, view: View, barred: &[usize], board: &mut Board) {
        let Some(target) = self.targets.get_mut(&column) else { return };
        let inputs: Vec<usize> = target.inputs.iter().copied().filter(|input| !barred.contains(input)).collect();
        let is_apart = !barred.is_empty();
        if is_apart
            && (inputs.is_empty() || inputs == target.inputs || !self.aimed_apart.insert((column, inputs.clone())))
        {
            return;
        }
        let values = &target.outcome.values;
        let aim = AimFrame {
            target: column,
            view,
            name: self.data.names[column].clone(),
            rows: self.data.sample.seen,
            inputs,
            is_apart,
            groups: self.data.sample.labels.len(),
            forms: self.data.forms.len(),
            has_units: self.data.prices.dimensions.iter().flatten().count() > 1,
            positive: values.iter().filter(|&&value| value > 0.0).count() as f64 / values.len() as f64,
            largest: quantiles(values.iter().map(|value| value.abs()), [0.95])[0]
                * self.data.sample.rows.series[column].radians,
        };
        // Every column gets its first task at once, whatever attention it has.
        let frame =
            board.add(aim, if view == View::PLAIN { 1000.0 } else { VIEW_WORTH * target.attention_to_aims() }, &[]);
        if view == View::PLAIN {
            self.untried.insert(frame, column);
        } else {
            target.aims.push((frame, VIEW_WORTH));
        }
    }

    fn add_formula(&mut self, scored: Scored, form: Option<usize>, donors: &[FrameId], board: &mut Board) {
        let Some(target) = self.targets.get_mut(&scored.target) else { return };
        let (scatter, groups, names) =
            (target.scatter(&scored), self.data.sample.labels.len(), self.data.names.clone());
        if form.is_none() && !target.admits(&scored) {
            return;
        }
        // A formula descends from a clue or a donor only if it has a part of it.
        let holds = |part: &Term| {
            let has = |term: &Term| {
                part.factors.iter().all(|own| term.factors.iter().any(|factor| factor.base.shape() == own.base.shape()))
            };
            scored.formula.all_terms().any(|(_, _, term)| has(term))
        };
        let is_donor = |&&donor: &&FrameId| {
            board.frames()[donor]
                .get::<FormulaFrame>()
                .is_some_and(|own| super::grow::parts(&own.scored.formula).iter().any(holds))
        };
        let clues = target.clue_frames.iter().filter(|(_, terms)| terms.iter().any(holds)).map(|(frame, _)| frame);
        let parents: Vec<FrameId> = donors.iter().filter(is_donor).take(1).chain(clues).copied().collect();

        let leads = form.is_none()
            && scored.is_proper
            && self.data.grammar.allows(&scored.formula)
            && target.leader.is_none_or(|leader| scored.bits < leader.1);
        let id = board.frames().next_id();
        if form.is_none() {
            target.insert(id, &scored, self.data.prices.searched_size(&scored.formula));
        }
        // A long formula that leads is mostly a patchwork, and no credit to its rule.
        let brevity = 1.0 / (1.0 + (scored.size / 60.0).powi(6));
        let gained = target.leader.map_or(0.0, |leader| leader.1 - scored.bits);
        target.leader = if leads { Some((id, scored.bits)) } else { target.leader };
        board.add(
            FormulaFrame {
                scored,
                names,
                scatter,
                groups,
                has_target: self.data.target.is_some(),
                leads: false,
                patterned: false,
                form,
            },
            0.0,
            &parents,
        );
        if leads {
            board.reward(id, gained.clamp(0.0, 30.0) * brevity);
        }
    }

    fn add_clues(&mut self, column: usize, clues: Clues, board: &mut Board) {
        let Some(target) = self.targets.get_mut(&column) else { return };
        let names = Names { columns: &self.data.names, style: Style::Text };
        let mut sentences = Vec::new();
        if !clues.relevant.is_empty() && clues.relevant.len() < target.inputs.len() {
            sentences.push(format!(
                "only {} seem to matter",
                listed(clues.relevant.iter().map(|&column| &self.data.names[column]))
            ));
            target.relevant = clues.relevant;
        }
        if !clues.terms.is_empty() {
            sentences.push(format!(
                "columns may enter as {}",
                listed(clues.terms.iter().map(|term| names.sum(&term.clone().into())))
            ));
            target.clues.extend(clues.terms.iter().cloned());
        }
        if !sentences.is_empty() {
            target.clue_frames.push((board.add(ClueFrame(sentences.join("; ")), 0.0, &[]), clues.terms));
        }
    }

    /// Marks each new leader, and tests its residuals.
    fn crown(&self, board: &mut Board) {
        for target in self.targets.values() {
            let Some((leader, (id, _))) =
                self.leader(target, board.frames()).filter(|leader| !leader.leads).zip(target.leader)
            else {
                continue;
            };
            let patterned = self.bench(target, &Meter::new(&self.control)).pattern(&leader.scored) > 0.0;
            board.update(id, |frame: &mut FormulaFrame| (frame.leads, frame.patterned) = (true, patterned));
        }
    }

    /// How much work may pass with no news before a law is taken as final.
    ///
    /// Once the residuals are noise, what is left is to rule out shorter forms, and their number grows exponentially with
    /// the law's length. Its leading product of powers does not count, since one solve finds that.
    fn patience(&self, law: &FormulaFrame) -> f64 {
        let Scored { formula, residuals, used, .. } = &law.scored;
        // A fitted exponent, or a constant for each group, may well be standing in for a bracket.
        let stand_ins =
            formula.all_factors().filter(|own| own.exponent.free || matches!(own.base, Base::Constant(_))).count();
        let searched = self.data.prices.searched_size(formula)
            + if residuals.is_exact { 0.0 } else { 10.0 * stand_ins.min(2) as f64 };
        if residuals.is_exact {
            return if searched < 1.0 { 0.0 } else { (500.0 * (searched / 8.5).exp2()).min(3e6) };
        }
        if law.patterned {
            return f64::INFINITY;
        }
        // An offset that the units foretold is unlikely to stand in for anything.
        let is_foretold = |term: &Term| self.data.prices.zeros.iter().any(|zero| term.coefficient.is(zero.1));
        let searched = searched - if formula.all_terms().any(|(_, _, term)| is_foretold(term)) { 6.0 } else { 0.0 };
        let rows = if self.data.target.is_some() { *used as f64 } else { MOST_SYMMETRIC_TRUST.min(*used as f64) };
        let by_rows = 1500.0 * (rows / 100.0).powf(1.5) * (searched / 7.0).exp2();
        // A fit this close with a form this long is more likely a near miss than the law.
        let suspicion = if law.scatter < 1e-3 && searched > 15.0 { 8.0 } else { 1.0 };
        (suspicion * by_rows.max(2000.0 * (searched / 5.0).exp2())).min(4e6)
    }
}

impl Engine for Search<'_> {
    type Finding = (Vec<Finding>, Candidates);

    fn perform(&self, task: &Task, context: Context<'_>) -> Done<Self::Finding> {
        let meter = Meter::new(context.control);
        let findings = if meter.halted() { Vec::new() } else { self.act(task, context, &meter) };
        Done { finding: (findings, meter.candidates.get()), work: meter.work() }
    }

    fn absorb(&mut self, task: &Task, (findings, candidates): Self::Finding, board: &mut Board<'_>) {
        self.candidates = self.candidates.plus(candidates);
        if let Some(target) = self.untried.remove(&task.frame).and_then(|column| self.targets.get_mut(&column)) {
            let worth = if target.aims.is_empty() { 1000.0 } else { VIEW_WORTH };
            target.aims.push((task.frame, worth));
            board.set_worth(task.frame, worth * target.attention_to_aims());
        }
        let mut donors = Vec::new();
        for finding in findings {
            match finding {
                Finding::Term(ratio) => {
                    let inverse: Powers = ratio.powers.iter().map(|&(column, exponent)| (column, -exponent)).collect();
                    if !self.terms.contains(&inverse) && self.terms.insert(ratio.powers.clone()) {
                        self.follows_trends = true;
                        board.add(
                            TermFrame { ratio, names: self.data.names.clone(), has_target: self.data.target.is_some() },
                            1000.0,
                            &[],
                        );
                    }
                }
                Finding::Aim(column, view) => self.add_aim(column, view, &[], board),
                Finding::Formula(scored, form) => self.add_formula(scored, form, &donors, board),
                Finding::Clues(column, clues) => self.add_clues(column, clues, board),
                Finding::Divisor(divisor) => {
                    board.add(DivisorFrame { name: self.data.names[divisor.column].clone(), divisor }, 0.0, &[]);
                }
                Finding::Borrowed(frames) => donors = frames,
                Finding::More => board.carry_on(task.step + 1, 1.0 / (1.0 + 0.25 * task.step as f64)),
            }
        }
    }

    fn review(&mut self, progress: Progress, board: &mut Board<'_>) {
        self.progress = progress;
        let is_exhausted = !std::mem::take(&mut self.follows_trends) || progress.waiting == 0;
        if is_exhausted && board.frames()[self.table].get::<TableFrame>().is_some_and(|table| !table.trends_exhausted) {
            board.update(self.table, |table: &mut TableFrame| table.trends_exhausted = true);
            self.news = (progress.work, 0);
        }
        self.crown(board);

        let leaders: Vec<&FormulaFrame> =
            self.targets.values().filter_map(|target| self.leader(target, board.frames())).collect();
        let gain = |leader: &FormulaFrame| self.targets[&leader.scored.target].gain(&leader.scored);
        let laws =
            independent(self, |target, barred| self.leader(target, board.frames()).filter(|_| barred.is_empty()));
        let saved: f64 = laws.iter().map(|law| gain(law)).sum();
        self.news = if saved > self.saved + NEWS_BITS { (progress.work, 0) } else { (self.news.0, self.news.1 + 1) };
        self.saved = if self.news.1 == 0 { saved } else { self.saved };

        let explained: FxHashSet<usize> =
            laws.iter().flat_map(|law| law.scored.formula.columns().into_iter().chain([law.scored.target])).collect();
        let unexplained = self.targets.keys().filter(|column| !explained.contains(column)).count();
        let rows = (self.data.sample.seen as f64).clamp(40.0, 1000.0);
        let for_the_rest = match (laws.len(), unexplained) {
            (0, _) => 8e3 * rows.powf(0.6) * (unexplained as f64).sqrt(),
            (_, 0) => 0.0,
            _ => 1e3 * rows.powf(0.6) * unexplained as f64,
        };
        let patience = laws.iter().map(|law| self.patience(law)).fold(for_the_rest, f64::max);
        // A column that has no law of its own, since the others are explained by it, may follow from the rest.
        let is_free = |column: &&usize| {
            laws.iter().all(|law| law.scored.target != **column)
                && !self.targets[column].aims.is_empty()
                && explained.contains(column)
        };
        let apart: Vec<(usize, Vec<usize>)> =
            self.targets.keys().filter(is_free).map(|&column| (column, dependants(&laws, column))).collect();
        let has_begun = is_exhausted && self.targets.values().all(|target| !target.aims.is_empty());
        let forms_wait = !self.data.forms.is_empty() && self.news.1 < 3;
        self.is_satisfied = has_begun
            && !forms_wait
            && (progress.work - self.news.0) as f64 >= patience
            && (self.news.1 >= 3 || patience == 0.0);

        // A column that is part of a law already is mostly that law again, solved another way.
        let most = leaders.iter().map(|leader| gain(leader)).fold(1.0, f64::max);
        let attention = |column: usize| match self.leader(&self.targets[&column], board.frames()) {
            _ if laws.is_empty() || laws.iter().any(|law| law.scored.target == column) => 1.0,
            Some(leader) if explained.contains(&column) => {
                (4.0 * (gain(leader) / most).clamp(0.0, 1.0).powi(2)).floor() / 10.0 + 0.2
            }
            _ => 0.5,
        };
        let attentions: Vec<f64> = self.targets.keys().map(|&column| attention(column)).collect();
        self.targets.values_mut().zip(attentions).for_each(|(target, attention)| target.rank(attention, board));
        apart.iter().for_each(|(column, barred)| self.add_aim(*column, View::PLAIN, barred, board));
        self.is_satisfied &= self.untried.is_empty();
    }

    fn wanted(&self, task: &Task, frames: &Frames) -> bool {
        frames[task.frame].worth > 0.0
    }

    fn satisfied(&self, _: &Frames) -> bool {
        self.is_satisfied
    }

    /// Rounds start small, so that an easy table costs little, and grow to keep many cores busy on a hard one.
    fn round_size(&self) -> usize {
        (4 + self.progress.tasks as usize / 24).min(24)
    }
}
