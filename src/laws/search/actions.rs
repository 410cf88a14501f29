//! What each word after `do` does.

use super::bench::{Bench, FEW_ROWS, Trial};
use super::divisor::Divisor;
use super::engine::Search;
use super::frames::{AimFrame, FormulaFrame, TermFrame};
use super::grow::{Growth, Reach, parts};
use super::seeds::Scope;
use super::slopes::Clues;
use super::target::Target;
use super::trends::Ratio;
use super::view::View;
use crate::agenda::{Context, Task};
use crate::frames::FrameId;
use crate::laws::fit::{Meter, Scored};
use crate::laws::formula::{Function, Number, Term, solved_for};

/// A formula that is within this many bits a row of the best may be held back by noise alone.
const NEAR_BEST_BITS: f64 = 0.7;

/// One result of a task.
pub enum Finding {
    Term(Ratio),
    Aim(usize, View),
    /// A formula, with the place of the user's form that it is, if it is one.
    Formula(Scored, Option<usize>),
    Clues(usize, Clues),
    Divisor(Divisor),
    /// The formulas that follow were made with parts of these frames too.
    Borrowed(Vec<FrameId>),
    /// The task has a further slice to do.
    More,
}

fn formulas(found: Vec<Scored>) -> Vec<Finding> {
    found.into_iter().map(|scored| Finding::Formula(scored, None)).collect()
}

impl Search<'_> {
    pub(super) fn act(&self, task: &Task, context: Context, meter: &Meter) -> Vec<Finding> {
        let frame = &context.frames[task.frame];
        if let Some(term) = frame.get() {
            self.on_term(task, term, meter)
        } else if let Some(aim) = frame.get() {
            self.on_aim(task, aim, context, meter)
        } else if let Some(formula) = frame.get() {
            self.on_formula(task, formula, context, meter)
        } else {
            let targets = self.targets.keys().copied().take_while(|_| !meter.halted());
            match task.rule.action() {
                "survey" => targets.map(|column| self.term(vec![(column, 1)], Vec::new(), meter)).collect(),
                _ => targets.map(|column| Finding::Aim(column, View::PLAIN)).collect(),
            }
        }
    }

    fn term(&self, powers: Vec<(usize, i32)>, forebears: Vec<Vec<(usize, i32)>>, meter: &Meter) -> Finding {
        let sample = &self.data.sample;
        let columns: Vec<usize> = (0..sample.numbers.len()).collect();
        Finding::Term(Ratio::new(&sample.rows, sample.seen, &columns, powers, forebears, meter))
    }

    fn on_term(&self, task: &Task, TermFrame { ratio, .. }: &TermFrame, meter: &Meter) -> Vec<Finding> {
        let follow = |trend: &Option<_>, sign: i32| {
            trend
                .iter()
                .map(|trend| ratio.next(trend, sign))
                .map(|(powers, forebears)| self.term(powers, forebears, meter))
                .collect()
        };
        let solved = |along: Option<usize>| {
            let targets = ratio.powers.iter().filter_map(|(column, _)| self.targets.get(column));
            formulas(targets.flat_map(|target| self.bench(target, meter).solve(ratio, along)).collect())
        };
        match task.rule.action() {
            "divide" => follow(&ratio.rises, -1),
            "multiply" => follow(&ratio.falls, 1),
            "state-constant" => solved(None),
            "fit-line" => ratio.line.as_ref().map_or(Vec::new(), |line| solved(Some(line.partner[0].0))),
            _ => {
                let [(column, 1)] = ratio.powers[..] else { return Vec::new() };
                let divisor = Divisor::find(column, self.data.numbers(column), &self.data.sample.rows.origins, meter);
                divisor.into_iter().map(Finding::Divisor).collect()
            }
        }
    }

    fn on_aim(&self, task: &Task, aim: &AimFrame, context: Context, meter: &Meter) -> Vec<Finding> {
        let target = &self.targets[&aim.target];
        let (mut bench, count) = (self.bench(target, meter), |name: &str| task.rule.setting(name) as usize);
        if aim.is_apart {
            (bench.inputs, bench.relevant, bench.clues) = (&aim.inputs, &aim.inputs, &[]);
        }
        let viewed = |view: View| {
            let is_allowed = view != View::Power(0.0)
                && self.data.grammar.allows_functions(&view.undo(Term::constant(Number::ONE).into(), 1.0));
            if is_allowed && aim.view == View::PLAIN && view != View::PLAIN {
                vec![Finding::Aim(aim.target, view)]
            } else {
                Vec::new()
            }
        };
        let scope = || Scope {
            width: count("width"),
            depth: count("depth"),
            products: count("products"),
            relative: count("relative") > 0,
            kept: count("keep"),
        };
        // With several label columns, constants may go by all of them, or by any one.
        let by_groups = |seed: &dyn Fn(&[usize]) -> Vec<Scored>| {
            let all: Vec<usize> = (0..if count("by-group") > 0 { aim.groups } else { 0 }).collect();
            let singles = all.chunks(1).filter(|_| all.len() > 1);
            let has_room = |labels: &&[usize]| {
                labels.iter().map(|&label| bench.rows().groupings[label].groups).sum::<usize>() < aim.rows.min(300)
            };
            formulas(
                [&all[..]]
                    .into_iter()
                    .chain(singles)
                    .filter(has_room)
                    .take_while(|_| !meter.halted())
                    .flat_map(seed)
                    .collect(),
            )
        };
        match task.rule.action() {
            "take-power" => viewed(View::Power(task.rule.setting("exponent"))),
            "take-shortfall" => viewed(View::Shortfall),
            "take-odds" => viewed(View::Odds),
            "take-logarithm" => viewed(View::Inside(Function::Exp)),
            "take-exponential" => viewed(View::Inside(Function::Log)),
            "take-sine" => viewed(View::Inside(Function::Asin)),
            "take-cosine" => viewed(View::Inside(Function::Acos)),
            "take-tangent" => viewed(View::Inside(Function::Atan)),
            "fit-powers" => by_groups(&|labels| bench.power_laws(aim.view, scope(), labels)),
            "fit-factors" => by_groups(&|labels| bench.products(aim.view, scope(), labels)),
            "fit-bump" => formulas(
                [bench.bumps(count("keep")), bench.bends(count("keep")), bench.steps(), bench.proportions()].concat(),
            ),
            "fit-sum" => formulas(bench.sums(aim.view, scope(), false)),
            "fit-ratio" => formulas(bench.sums(aim.view, scope(), true)),
            "study-slopes" => bench.study_slopes().into_iter().map(|clues| Finding::Clues(aim.target, clues)).collect(),
            "use-units" => {
                let (clues, found) = bench.use_units();
                formulas(found).into_iter().chain([Finding::Clues(aim.target, clues)]).collect()
            }
            "fit-forms" => {
                let fitted = |(place, form)| {
                    let (own, found) = bench.fit_form(form, &mut context.random(task));
                    own.map(|own| Finding::Formula(own, Some(place))).into_iter().chain(formulas(found))
                };
                self.data.forms.iter().enumerate().flat_map(fitted).collect()
            }
            _ => {
                let noise = self.leader(target, context.frames).map_or(0, |leader| leader.scored.residuals.noise);
                let Some(found) = bench.enumerate(task.step as usize, count("keep"), noise) else { return Vec::new() };
                formulas(found)
                    .into_iter()
                    .chain((task.step as usize + 1 < count("cores")).then_some(Finding::More))
                    .collect()
            }
        }
    }

    fn on_formula(&self, task: &Task, frame: &FormulaFrame, context: Context, meter: &Meter) -> Vec<Finding> {
        let Scored { target, formula, residuals, bits, .. } = &frame.scored;
        let target = &self.targets[target];
        let (bench, count) = (self.bench(target, meter), |name: &str| task.rule.setting(name) as usize);
        let all = bench.problem.count;
        // Far from the best, or where even the best has a pattern left, the residuals are structure, and few rows show it.
        let is_noisy = self.leader(target, context.frames).is_none_or(|leader| {
            !leader.patterned
                && !leader.scored.residuals.is_exact
                && bits - leader.scored.bits < NEAR_BEST_BITS * all as f64
        });
        let few =
            FEW_ROWS.max(6 * formula.labels().iter().map(|&label| bench.rows().groupings[label].groups).sum::<usize>());
        let aside = if bench.has_misfit_region(&frame.scored) { &[] } else { &residuals.aside[..] };
        let base = Trial {
            noise: residuals.noise,
            aside,
            count: if is_noisy { all } else { few.min(all) },
            relaxed: 0,
            kept: 1,
        };
        let trial = || Trial { kept: count("keep"), ..base };
        let grow = |growth: Growth, cores: &[Term], products: usize| {
            let reach =
                Reach { products, leads: count("leads"), kept: count("keep"), all_columns: count("all-columns") > 0 };
            bench.grow(formula, base, growth, reach, cores)
        };
        formulas(match task.rule.action() {
            "add-term" => grow(Growth::Term, &parts(formula), count("products")),
            "add-factor" => grow(Growth::Factor, &parts(formula), count("products")),
            "add-wave" => grow(Growth::Wave, &[], count("products")),
            "recombine" => {
                let (donors, cores) = borrowed(&bench, target, task.frame, context);
                let found =
                    [Growth::Factor, Growth::Term].into_iter().flat_map(|growth| grow(growth, &cores, 0)).collect();
                return [Finding::Borrowed(donors)].into_iter().chain(formulas(found)).collect();
            }
            "turn-around" => {
                let turned = |(&column, other)| {
                    Some(self.bench(other, meter).adopt(solved_for(formula, frame.scored.target, column)?))
                };
                self.targets.iter().filter_map(turned).flatten().collect()
            }
            "relax" => bench.relax(formula, trial()),
            "drop" => bench.drop_parts(formula, trial()),
            "rewrite" => bench.rewrite(formula, trial()),
            "reshape" => bench.reshape(formula, trial()),
            "wrap" => bench.wrap(formula, Trial { relaxed: 1, ..trial() }),
            "vary-by-group" => bench.vary_by_group(formula, Trial { count: all, ..trial() }),
            _ => bench.set_rows_aside(formula, base),
        })
    }
}

/// Parts of the other best formulas, with the frames that they come from.
fn borrowed(bench: &Bench, target: &Target, own: FrameId, context: Context) -> (Vec<FrameId>, Vec<Term>) {
    const MOST_PARTS: usize = 14;
    let (mut donors, mut cores) = (Vec::new(), Vec::<Term>::new());
    let mut front = target.front();
    front.sort_by(|&a, &b| context.frames[b].worth.total_cmp(&context.frames[a].worth));
    for donor in front.into_iter().filter(|&donor| donor != own) {
        let Some(FormulaFrame { scored, .. }) = context.frames[donor].get() else { continue };
        let before = cores.len();
        for part in parts(&scored.formula).into_iter().filter(|part| bench.problem.prices.term_size(part) < 60.0) {
            if cores.len() < MOST_PARTS && cores.iter().all(|core| core.shape() != part.shape()) {
                cores.push(part);
            }
        }
        donors.extend((cores.len() > before).then_some(donor));
    }
    (donors, cores)
}
