//! From the frames of a finished search to what the user is told.

mod arrange;
mod choose;
mod describe;
mod refit;
mod rivals;
mod types;

pub use types::{Alternative, ByGroup, Experiment, Findings, Fitted, Law, OwnForm, Range, Rival, Scatter, SetAside};

use super::fit::Meter;
use super::search::{DivisorFrame, Search};
use super::verdict::{beats_chance, independent_laws};
use crate::agenda::{Agenda, Control, Stop};
use choose::{Choice, choose};
use describe::Describer;

const MOST_APPROXIMATIONS: usize = 3;

pub(super) fn gather(search: &Search, agenda: &Agenda, control: &Control, stopped: Stop) -> Findings {
    let (data, frames) = (search.data, agenda.frames());
    // The result must be put together even when the run has been cut short, so this meter never halts.
    let unhalted = Control::default();
    let meter = Meter::new(&unhalted);
    let is_hurried = control.halted().is_some();
    let promising = search.targets.values().filter(|target| search.leader(target, frames).is_some_and(|own| beats_chance(search, &own.scored)));
    let choices: Vec<Choice> = promising.filter_map(|target| choose(search, target, frames, is_hurried, &meter)).collect();
    let chosen = |only_laws: bool| -> Vec<&Choice> {
        let candidates = choices.iter().filter(|choice| !(only_laws && choice.is_patchwork)).map(|choice| choice.searched);
        let kept = independent_laws(search, candidates, only_laws);
        kept.iter().filter_map(|law| choices.iter().find(|choice| choice.searched.target == law.target)).collect()
    };
    let (laws, mut trends) = (chosen(true), chosen(false));
    let columns_of = |choice: &&Choice| choice.searched.formula.columns().into_iter().chain([choice.searched.target]);
    let in_laws: Vec<usize> = laws.iter().flat_map(columns_of).collect();
    trends.retain(|trend| columns_of(trend).any(|column| !in_laws.contains(&column)));
    trends.truncate(MOST_APPROXIMATIONS);

    let describer = Describer { search, frames, control, meter: &meter };
    let divisors = frames.all::<DivisorFrame>().filter(|(_, frame)| !in_laws.contains(&frame.divisor.column));
    let divisors = divisors.map(|(id, frame)| describer.divisor(id, &frame.divisor));
    let progress = agenda.progress();
    Findings {
        laws: laws.iter().filter_map(|choice| describer.law(choice)).chain(divisors).collect(),
        approximations: trends.iter().filter_map(|choice| describer.law(choice)).collect(),
        forms: describer.own_forms(choices.first()),
        columns: data.table.columns.iter().map(|column| (column.symbol.clone(), column.header.clone())).collect(),
        table: data.table.summary(),
        notes: data.notes.clone(),
        stopped: data.table.cut_short.unwrap_or(stopped),
        tasks: progress.tasks,
        work: progress.work,
        candidates: search.candidates,
    }
}
