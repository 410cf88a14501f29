//! Results as one page of HTML that needs no network and no script, with each plot also as an SVG file.
//!
//! Each command has a function that makes its [`Page`]. `markup` escapes all text, `math` and `sentence` typeset formulas,
//! and `plot` draws on the scales of `axis`. Plots show a `sample` of the rows, so neither the size of a page nor the
//! time that it takes grows with the table. The terminal shares its `wording`.
//!
//! ```
//! use abduce::table::{Cells, Table};
//!
//! let time = vec![0.3, 0.7, 1.2, 1.6, 2.1, 2.9];
//! let fall = time.iter().map(|time| 4.905 * time * time).collect();
//! let table = Table::from_columns("falls", [("time [s]", Cells::numbers(time)), ("fall [m]", Cells::numbers(fall))])?;
//!
//! let findings = abduce::laws::find(&table, &Default::default())?;
//! assert!(abduce::report::laws(&table, &findings).html().contains("<mn>4.905</mn>"));
//! # Ok::<(), abduce::Error>(())
//! ```

mod axis;
mod batch;
mod classes;
mod concepts;
mod discovery;
mod fit;
mod inspection;
mod laws;
mod markup;
mod math;
mod page;
mod plot;
mod predictions;
mod projection;
mod sample;
mod sentence;
pub(crate) mod wording;

pub(crate) use batch::{Job, batch};
pub use classes::classes;
pub use concepts::concepts;
pub use discovery::discovery;
pub use inspection::inspection;
pub use laws::laws;
pub(crate) use page::FILE;
pub use page::Page;
pub(crate) use predictions::Predictions;
pub use predictions::predictions;
pub(crate) use sample::drawn_rows;
