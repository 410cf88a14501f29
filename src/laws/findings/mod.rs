//! From the frames of a finished search to what the user is told.

mod aliases;
mod arrange;
mod basis;
mod choose;
mod constants;
mod dependence;
mod describe;
mod doubts;
mod exactness;
pub(super) mod padding;
mod polynomial;
mod refit;
mod rivals;
mod types;

pub use types::{Alternative, ByGroup, Experiment, Findings, Fitted, Law, OwnForm, Range, Rival, Scatter, SetAside};

use std::collections::BTreeMap;

use super::fit::Meter;
use super::search::{DivisorFrame, Search, Target};
use super::verdict::{independent, is_tight};
use crate::agenda::{Agenda, Control, Stop};
use crate::text::significant;
use choose::{Choice, Chooser, is_led_by_an_alias};
use describe::Describer;

const MOST_APPROXIMATIONS: usize = 3;

pub(super) fn gather(search: &Search, agenda: &Agenda, control: &Control, stopped: Stop) -> Findings {
    let (data, frames) = (search.data, agenda.frames());
    // The result must be put together even when the run has been cut short, so this meter never halts.
    let unhalted = Control::default();
    let meter = Meter::new(&unhalted);
    let chooser = Chooser { search, frames, meter: &meter, is_hurried: control.halted().is_some() };
    let mut choices = BTreeMap::new();
    let mut choice = |target: &Target, barred: &[usize]| {
        let known = choices.entry((target.outcome.column, barred.to_vec()));
        known.or_insert_with(|| chooser.choose(target, barred)).clone()
    };
    let laws = independent(search, |target, barred| {
        choice(target, barred).filter(|own| !own.is_patchwork && is_tight(search, &own.scored))
    });
    let columns_of = |choice: &Choice| choice.searched.formula.columns().into_iter().chain([choice.searched.target]);
    let in_laws: Vec<usize> = laws.iter().flat_map(columns_of).collect();
    let mut trends = independent(search, |target, barred| {
        (!in_laws.contains(&target.outcome.column)).then(|| choice(target, barred))?
    });
    trends.truncate(MOST_APPROXIMATIONS);

    let best = laws.iter().chain(&trends).next();
    let stand_in = |(frame, searched)| Choice::settled(search, frame, searched, &meter);
    let plainer: Vec<Option<Choice>> =
        basis::plainer(search, frames, &laws).into_iter().map(|own| own.and_then(stand_in)).collect();
    let laws = laws.iter().zip(&plainer).map(|(law, plainer)| plainer.as_ref().unwrap_or(law));

    let describer = Describer { search, frames, control, meter: &meter };
    let divisors = frames.all::<DivisorFrame>().filter(|(_, frame)| !in_laws.contains(&frame.divisor.column));
    let (steps, divisors): (Vec<_>, Vec<_>) = divisors.partition(|(_, frame)| frame.divisor.is_resolution);
    let divisors = divisors.into_iter().map(|(id, frame)| describer.divisor(id, &frame.divisor));
    let steps = steps.into_iter().map(|(_, DivisorFrame { divisor, .. })| {
        let (name, step) = (&data.column(divisor.column).name, significant(divisor.unit, 4));
        format!("{name} comes in steps of {step}, which may be the instrument's resolution.")
    });
    let repeats = search.targets.values().filter(|target| is_led_by_an_alias(search, target, frames)).map(|target| {
        let name = &data.column(target.outcome.column).name;
        format!("{name} repeats every few steps, too fast to show a wave. If kinds of row take turns, try `discover`.")
    });
    let progress = agenda.progress();
    Findings {
        laws: laws.filter_map(|choice| describer.law(choice, false)).chain(divisors).collect(),
        approximations: trends.iter().filter_map(|choice| describer.law(choice, true)).collect(),
        forms: describer.own_forms(best),
        columns: data.table.columns.iter().map(|column| (column.symbol.clone(), column.header.clone())).collect(),
        table: data.table.summary(),
        notes: data.notes.iter().cloned().chain(steps).chain(repeats).collect(),
        stopped: data.table.cut_short.unwrap_or(stopped),
        tasks: progress.tasks,
        work: progress.work,
        candidates: search.candidates,
    }
}
