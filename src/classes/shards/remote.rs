//! Shards in other processes. Questions and answers are bytes, and the caller carries them by whatever it likes.

use super::question::Told;
use super::{Answer, Question, Shard};
use crate::agenda::Control;
use crate::{Result, wire};

/// The shards of one table, in the order of their rows.
pub struct Remote<F> {
    /// The rows of each.
    pub sizes: Vec<usize>,
    /// Gives each shard its message, has it [`reply`], and returns the replies in the same order.
    pub carry: F,
}

impl<F: Fn(Vec<Vec<u8>>) -> Result<Vec<Vec<u8>>> + Sync> Shard for Remote<F> {
    fn rows(&self) -> usize {
        self.sizes.iter().sum()
    }

    fn answer(&self, question: &Question<'_>, first: usize, _: &Control) -> Result<Answer> {
        let message = |start: &mut usize, size: &usize| {
            let span = *start..*start + size;
            *start = span.end;
            Some(wire::encode(&(span.start, question.within(span))))
        };
        let replies = (self.carry)(self.sizes.iter().scan(first, message).collect())?;
        let mut answer = super::halves(0..replies.len(), question, &|shard| wire::decode(&replies[shard]))?;
        if let Told::Rows(found) = &mut answer.0 {
            found.table.renumber(found.places.iter().copied());
        }
        Ok(answer)
    }
}

/// What `shard` says to a message from a [`Remote`].
pub fn reply(shard: &dyn Shard, message: &[u8]) -> Result<Vec<u8>> {
    let (first, question): (usize, Question<'_>) = wire::decode(message)?;
    Ok(wire::encode(&shard.answer(&question, first, &Control::default())?))
}
