//! The one line that says what was read and what was left out.

use rayon::prelude::*;

use super::cell::excerpt;
use super::{Column, Table};
use crate::agenda::Stop;
use crate::text::{counted, first_few};

const MOST_GUESSES: usize = 8;
/// How [`Table::left_out`] words the lines that might have been rows.
pub(super) const COMMENT_LINE: &str = "comment line";
pub(super) const BELOW: &str = "below the table";

/// The first few of `names`, and a count of the rest.
pub(super) fn some_of(names: &[impl AsRef<str>]) -> String {
    const MOST_LISTED: usize = 4;
    let shown = if names.len() > MOST_LISTED { MOST_LISTED - 1 } else { names.len() };
    first_few(names.iter().map(|name| excerpt(name.as_ref())), shown, names.len())
}

impl Table {
    /// What was left out below the header as comments, totals or notes.
    pub fn lines_left_out(&self) -> Vec<String> {
        self.left_out.iter().filter(|what| what.contains(COMMENT_LINE) || what.contains(BELOW)).cloned().collect()
    }

    /// One line that says what was read and what was left out.
    pub fn summary(&self) -> String {
        let those = |wanted: fn(&Column) -> bool| -> Vec<&str> {
            self.columns.iter().filter(|column| wanted(column)).map(|column| &*column.name).collect()
        };
        let numbers = those(|column| column.numbers().is_some()).len();
        let labels = those(|column| column.labels().is_some() && !column.identifies);
        let dates = those(|column| column.is_dates);
        let names = those(|column| column.labels().is_some() && column.identifies);
        let gaps: usize = self.columns.par_iter().with_min_len((1 << 18) / self.rows.max(1)).map(Column::gaps).sum();
        let cut = |stop| {
            if stop == Stop::TimeLimit { " (cut short by the time limit)" } else { " (cut short by an interrupt)" }
        };

        let mut read = vec![counted(self.all_rows(), "row") + self.cut_short.map_or("", cut)];
        read.extend((numbers > 0).then(|| format!("{} of numbers", counted(numbers, "column"))));
        for (names, what) in [(dates, "dates in"), (labels, "labels in"), (names, "rows named by")] {
            read.extend((!names.is_empty()).then(|| format!("{what} {}", some_of(&names))));
        }
        read.extend((gaps > 0 && self.sample_of.is_none()).then(|| counted(gaps, "gap")));

        let mut parts = vec![format!("{}: {}", self.source, read.join(", "))];
        let more =
            (self.guesses.len() > MOST_GUESSES).then(|| format!("and {} more", self.guesses.len() - MOST_GUESSES));
        let guesses: Vec<String> = self.guesses.iter().take(MOST_GUESSES).cloned().chain(more).collect();
        parts.extend((!guesses.is_empty()).then(|| guesses.join(", ")));
        parts.extend((!self.left_out.is_empty()).then(|| format!("left out {}", self.left_out.join(", "))));
        parts.join("; ")
    }
}
