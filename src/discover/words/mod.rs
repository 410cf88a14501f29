//! The findings in words: a rule for each class, the labels that the classes repeat, and trends that are no laws.

mod features;
mod labels;
mod rules;
mod summary;
mod tree;
mod trends;

pub use labels::matching;
pub use rules::{Description, between, describe};
pub use summary::whole_percent;
pub use trends::{trends, wanders};
