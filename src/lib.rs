//! A scientific discovery engine: laws, classes and concepts from one agenda.
//!
//! Read a [`table::Table`], and hand it to [`laws`], [`classes`] or [`discover`]; [`concepts`] needs none. Each engine is
//! driven by the [`agenda`], keeps what it finds in [`frames`], and takes its control knowledge from [`heuristics`].
//!
//! ```
//! use abduce::laws::{self, Settings};
//! use abduce::table::{ReadOptions, Table};
//!
//! let csv = b"volume,pressure\n48,29.1\n40,35.3\n32,44.2\n24,58.8\n16,87.9\n12,117.6\n";
//! let table = Table::from_bytes("boyle.csv", csv, &ReadOptions::default())?;
//! let findings = laws::find(&table, &Settings::default())?;
//! assert_eq!(findings.laws[0].lhs, "volume*pressure");
//! # Ok::<(), abduce::Error>(())
//! ```

pub mod agenda;
pub mod classes;
pub mod cli;
pub mod concepts;
pub mod discover;
pub mod error;
pub mod frames;
mod heap;
pub mod heuristics;
pub mod laws;
pub mod memory;
pub mod random;
pub mod report;
pub mod simd;
pub mod store;
pub mod table;
pub mod text;
pub mod units;
pub mod wire;

pub use error::{Error, Result};
pub use heap::Heap;
