//! The search's side: it asks, and treats a shard that fails as a halt until the round is over.

use std::borrow::Cow;
use std::sync::{Mutex, PoisonError};

use super::question::{Asked, Excerpt, Told};
use super::{Question, Shard};
use crate::agenda::Control;
use crate::classes::data::{Attribute, spread_over};
use crate::classes::describe::Sums;
use crate::classes::model::Mixture;
use crate::classes::{Classifier, Statistics};
use crate::{Error, Result};

/// The cells of a digest, and the fewest and most rows that they may make.
const DIGEST: (usize, usize, usize) = (400_000, 2_048, 24_000);

/// The rows from which the columns of a long table are judged: an even sample, and the witnesses.
pub fn digest(shard: &dyn Shard, columns: usize) -> Result<Excerpt> {
    let rows = spread_over(shard.rows(), (DIGEST.0 / columns).clamp(DIGEST.1, DIGEST.2));
    excerpt(shard, Asked::Rows { rows: rows.into(), witnesses: true })
}

/// These rows, which are in order. Nothing halts it.
pub fn pick(shard: &dyn Shard, rows: &[usize]) -> Result<Excerpt> {
    excerpt(shard, Asked::Rows { rows: rows.into(), witnesses: false })
}

fn excerpt(shard: &dyn Shard, asked: Asked<'_>) -> Result<Excerpt> {
    let Told::Rows(mut found) = shard.answer(&Question(asked), 0, &Control::default())?.0 else {
        return Err(Error::Usage("the table has no rows of data".into()));
    };
    found.table.sample_of = Some(shard.rows()).filter(|all| *all > found.table.rows);
    Ok(*found)
}

/// Rows in shards. Whatever returns `None` here was halted, or has failed.
pub struct Away<'a> {
    /// Every row.
    pub shard: &'a dyn Shard,
    /// The bytes for samples of them.
    pub room: usize,
    control: &'a Control,
    failure: Mutex<Option<Error>>,
}

impl<'a> Away<'a> {
    /// Rows that `control` may stop it from fetching.
    pub fn new(shard: &'a dyn Shard, room: usize, control: &'a Control) -> Self {
        Self { shard, room, control, failure: Mutex::default() }
    }

    /// Fails if a shard has.
    pub fn check(&self) -> Result<()> {
        self.failure.lock().unwrap_or_else(PoisonError::into_inner).take().map_or(Ok(()), Err)
    }

    fn ask(&self, asked: Asked<'_>, control: &Control) -> Option<Told> {
        let failure = || self.failure.lock().unwrap_or_else(PoisonError::into_inner);
        if control.halted().is_some() || failure().is_some() {
            return None;
        }
        self.shard.answer(&Question(asked), 0, control).map_err(|cause| self.fail(cause)).ok().map(|answer| answer.0)
    }

    /// Keeps the first failure for [`Away::check`].
    pub fn fail(&self, cause: Error) {
        self.failure.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert(cause);
    }

    /// These rows, which are in order.
    pub fn rows(&self, rows: &[usize]) -> Option<Excerpt> {
        let told = self.ask(Asked::Rows { rows: rows.into(), witnesses: false }, self.control)?;
        if let Told::Rows(found) = told { Some(*found) } else { None }
    }

    /// An E step.
    pub fn statistics(&self, attributes: &[Attribute], mixture: &Mixture, control: &Control) -> Option<Statistics> {
        let told = self.ask(Asked::Statistics(attributes.into(), Cow::Borrowed(mixture)), control)?;
        if let Told::Statistics(statistics) = told { Some(statistics) } else { None }
    }

    /// The `count` rows that `mixture` explains worst.
    pub fn worst(
        &self,
        attributes: &[Attribute],
        mixture: &Mixture,
        count: usize,
        control: &Control,
    ) -> Option<Excerpt> {
        let told = self.ask(Asked::Worst(attributes.into(), Cow::Borrowed(mixture), count), control)?;
        if let Told::Rows(found) = told { Some(*found) } else { None }
    }

    /// The sums that describe the classes.
    pub(in crate::classes) fn sums(&self, classifier: &Classifier) -> Option<Sums> {
        let told = self.ask(Asked::Sums(Cow::Borrowed(classifier)), self.control)?;
        if let Told::Sums(sums) = told { Some(sums) } else { None }
    }

    /// A hash of every cell.
    pub fn fingerprint(&self) -> Option<u64> {
        if let Told::Fingerprint(hash) = self.ask(Asked::Fingerprint, self.control)? { Some(hash) } else { None }
    }
}
