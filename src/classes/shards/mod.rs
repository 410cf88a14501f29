//! Rows that are not at hand: on disk, or on other machines.
//!
//! The search runs on samples until its last stage, and that needs only sums over the rows. So it puts each `question`
//! to every [`Shard`], and merges the answers in the order of the rows. What travels does not grow with the table.

mod away;
mod question;
mod remote;

use std::ops::Range;

pub(super) use away::{Away, digest, pick};
pub use question::{Answer, Question};
pub use remote::{Remote, reply};

use crate::Result;
use crate::agenda::Control;
use crate::table::{Blocks, Table};

/// Some consecutive rows of a table.
pub trait Shard: Sync {
    /// The number of rows.
    fn rows(&self) -> usize;

    /// The bytes that the search may use for its samples of them.
    fn room(&self) -> usize {
        crate::memory::available()
    }

    /// The answer for these rows, which start at row `first` of the whole table.
    fn answer(&self, question: &Question<'_>, first: usize, control: &Control) -> Result<Answer>;
}

impl Shard for Table {
    fn rows(&self) -> usize {
        self.rows
    }

    fn answer(&self, question: &Question<'_>, first: usize, control: &Control) -> Result<Answer> {
        question.put_to(self, first, control)
    }
}

impl Shard for Blocks {
    fn rows(&self) -> usize {
        Blocks::rows(self)
    }

    fn room(&self) -> usize {
        self.memory().1
    }

    fn answer(&self, question: &Question<'_>, first: usize, control: &Control) -> Result<Answer> {
        let one = |block: usize| {
            let span = self.span(block);
            match control.halted() {
                Some(_) => Ok(Answer::HALTED),
                None if !question.concerns(first + span.start..first + span.end) => Ok(Answer::NOTHING),
                None => self.get(block)?.answer(question, first + span.start, control),
            }
        };
        halves(0..self.count(), question, &one)
    }
}

/// Merges the answers of `parts` by halves, so that threads change nothing, and few answers are held at once.
fn halves(
    parts: Range<usize>,
    question: &Question<'_>,
    one: &(impl Fn(usize) -> Result<Answer> + Sync),
) -> Result<Answer> {
    match parts.len() {
        0 => Ok(Answer::NOTHING),
        1 => one(parts.start),
        count => {
            let (middle, half) = (parts.start + count / 2, |parts| halves(parts, question, one));
            let (earlier, later) = rayon::join(|| half(parts.start..middle), || half(middle..parts.end));
            question.merge(earlier?, later?)
        }
    }
}
