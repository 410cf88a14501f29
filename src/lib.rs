//! A scientific discovery engine: laws, classes and concepts from one agenda.

pub mod agenda;
pub mod classes;
pub mod cli;
pub mod concepts;
pub mod discover;
pub mod error;
pub mod frames;
pub mod heuristics;
pub mod laws;
pub mod random;
pub mod simd;
pub mod store;
pub mod table;
pub mod text;
pub mod units;

pub use error::{Error, Result};
