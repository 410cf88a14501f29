//! The findings in words: a rule for each class, and statements that hold of every row.

mod conjectures;
mod rules;
mod tree;

pub use conjectures::{bounds, implications};
pub use rules::{Description, between, describe};
