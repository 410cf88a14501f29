//! BACON: the laws in a table of measurements.

mod data;
mod fit;
mod formula;
mod grammar;
mod search;
mod settings;
mod verdict;

use grammar::Grammar;
pub use settings::Settings;

use crate::agenda::{Agenda, Budget, Control, Listener};
use crate::heuristics::Heuristics;
use crate::table::Table;
use crate::Result;

/// Temporary.
pub fn find(table: &Table, settings: &Settings, heuristics: &Heuristics, control: &Control, listener: &mut Listener) -> Result<serde_json::Value> {
    use crate::frames::Body;
    let data = data::Data::new(table, settings, control.seed)?;
    let work = settings.effort.or(control.deadline.is_none().then_some(16.0)).map(|seconds| (seconds * 1e6) as u64);
    let mut agenda = Agenda::new(heuristics.rules(&[&search::VOCABULARY])?, control.clone(), Budget { work, tasks: None });
    let mut search = search::Search::new(&data, control, &mut agenda.board());
    let stop = agenda.run(&mut search, listener);
    let frames = agenda.frames();
    let leaders = search.targets.values().filter_map(|t| search.leader(t, frames)).map(|l| &l.scored);
    let laws = verdict::independent_laws(&search, leaders, true);
    let symbols: Vec<String> = (0..data.names.len()).map(|c| data.column(c).symbol.clone()).collect();
    if std::env::var_os("TRACE").is_some() {
        eprintln!("{stop:?} {:?}", agenda.progress());
        for (rule, account, _) in agenda.rules().into_iter().filter(|r| r.1.tasks > 0 && std::env::var_os("RULES").is_some()) { eprint!("{}:{} ", rule.text().name, account.tasks); }
        eprintln!();
        for (_, f) in frames.iter() { if f.body().kind() == "clue" { eprintln!("{}", f.body().title()); } }
        for t in search.targets.values() {
            for id in t.front() {
                let f: &search::FormulaFrame = frames[id].get().unwrap();
                eprintln!("t{:<5} {:5.1} gain {:8.1} sc {:.1e} n{} a{} {} {} [{}]", frames[id].provenance.task, f.scored.size, t.gain(&f.scored), f.scatter, f.scored.residuals.noise, f.scored.residuals.aside.len(), if f.patterned {"P"} else {" "}, f.title(), frames[id].provenance.heuristic.as_deref().unwrap_or(""));
            }
        }
    }
    let laws: Vec<_> = laws.iter().map(|law| {
        let mut formula = law.formula.clone();
        let mut constants = serde_json::Map::new();
        formula.each_term_mut(|term| for factor in &mut term.factors { if let formula::Base::Constant(c) = &mut factor.base {
            let name = format!("c{}", constants.len());
            let (column, labels) = data.label(c.by.unwrap());
            constants.insert(name.clone(), serde_json::json!({"by": column.symbol, "values": labels.names.iter().cloned().zip(c.values.iter().map(|&v| v.into())).collect::<serde_json::Map<_, _>>()}));
            c.name = Some(name);
        }});
        serde_json::json!({"lhs": symbols[law.target], "rhs": formula::Names{columns: &symbols, style: formula::Style::Sympy}.sum(&formula), "constants": constants, "evidence": verdict::evidence(&search, law)})
    }).collect();
    Ok(serde_json::json!({"laws": laws, "work": agenda.progress().work}))
}
