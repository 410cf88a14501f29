//! The search for laws, as tasks on the agenda. `heuristics/laws.yaml` says which to do, and when.

mod actions;
mod algebra;
mod bank;
mod bench;
mod curves;
mod dictionary;
mod dimensions;
mod divisor;
mod edits;
mod engine;
mod form;
mod frames;
mod grow;
mod patterns;
mod pursuit;
mod screen;
mod seeds;
mod shapes;
mod slopes;
mod target;
mod trends;
mod view;
mod vocabulary;

pub use bench::MOST_COMBINED;
pub use divisor::Divisor;
pub use engine::Search;
pub use frames::{DivisorFrame, FormulaFrame};
pub use target::Target;
pub use vocabulary::VOCABULARY;

/// A filter that passes only the first item with each `key`.
fn first_of_each<T, K: PartialEq>(key: impl Fn(&T) -> K) -> impl FnMut(&T) -> bool {
    let mut seen = Vec::new();
    move |item| Some(key(item)).filter(|key| !seen.contains(key)).map(|key| seen.push(key)).is_some()
}
