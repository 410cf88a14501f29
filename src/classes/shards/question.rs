//! All that the search ever needs of every row, and how the answers of two shards become one.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::atomic::AtomicU64;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::agenda::Control;
use crate::classes::data::{Attribute, Rows, lowest};
use crate::classes::describe::Sums;
use crate::classes::em::Fitter;
use crate::classes::model::Mixture;
use crate::classes::{Classifier, Statistics};
use crate::table::Table;
use crate::{Error, Result, wire};

/// Something that is asked of every row.
#[derive(Clone, Serialize, Deserialize)]
pub struct Question<'a>(pub(super) Asked<'a>);

#[derive(Clone, Serialize, Deserialize)]
pub(super) enum Asked<'a> {
    /// These rows, in order, and if wanted the table's [`Table::witnesses`].
    Rows { rows: Cow<'a, [usize]>, witnesses: bool },
    /// An E step.
    Statistics(Cow<'a, [Attribute]>, Cow<'a, Mixture>),
    /// So many of the rows that a mixture explains worst.
    Worst(Cow<'a, [Attribute]>, Cow<'a, Mixture>, usize),
    /// The sums that describe the classes.
    Sums(Cow<'a, Classifier>),
    /// A hash of the cells.
    Fingerprint,
}

/// What some rows say to a [`Question`].
#[derive(Serialize, Deserialize)]
pub struct Answer(pub(super) Told);

#[derive(Serialize, Deserialize)]
pub(super) enum Told {
    Nothing,
    Halted,
    Rows(Box<Excerpt>),
    Statistics(Statistics),
    Sums(Sums),
    Fingerprint(u64),
}

/// Some rows of a table, in order.
#[derive(Serialize, Deserialize)]
pub struct Excerpt {
    /// The rows.
    pub table: Table,
    /// Their places in the whole.
    pub places: Vec<usize>,
    /// Their log densities, if they are the worst.
    pub densities: Vec<f64>,
}

impl Answer {
    pub(super) const NOTHING: Self = Self(Told::Nothing);
    pub(super) const HALTED: Self = Self(Told::Halted);
}

impl Excerpt {
    fn of(table: &Table, mut rows: Vec<usize>, place: impl Fn(usize) -> usize, densities: &[f64]) -> Told {
        rows.sort_unstable();
        rows.dedup();
        let places = rows.iter().map(|&row| place(row)).collect();
        let densities = rows.iter().filter_map(|&row| densities.get(row).copied()).collect();
        Told::Rows(Box::new(Self { table: table.select(&rows), places, densities }))
    }
}

fn among(rows: &[usize], span: Range<usize>) -> &[usize] {
    &rows[rows.partition_point(|row| *row < span.start)..rows.partition_point(|row| *row < span.end)]
}

impl Question<'_> {
    /// Whether these rows have anything to say.
    pub(super) fn concerns(&self, span: Range<usize>) -> bool {
        match &self.0 {
            Asked::Rows { rows, witnesses: false } => !among(rows, span).is_empty(),
            _ => !span.is_empty(),
        }
    }

    /// The part of it that concerns these rows.
    pub(super) fn within(&self, span: Range<usize>) -> Question<'_> {
        Question(match &self.0 {
            Asked::Rows { rows, witnesses } => Asked::Rows { rows: among(rows, span).into(), witnesses: *witnesses },
            other => other.clone(),
        })
    }

    /// The answer of `table`, whose rows start at row `first` of the whole.
    pub(super) fn put_to(&self, table: &Table, first: usize, control: &Control) -> Result<Answer> {
        let (spent, place) = (&AtomicU64::new(0), |row: usize| first + row);
        let told = match &self.0 {
            Asked::Rows { rows, witnesses } => {
                let asked = among(rows, first..first + table.rows).iter().map(|row| row - first);
                let rows = asked.chain(if *witnesses { table.witnesses() } else { Vec::new() }).collect();
                Some(Excerpt::of(table, rows, place, &[]))
            }
            Asked::Statistics(attributes, mixture) => {
                let rows = &Rows::read(attributes, table)?;
                Fitter { rows, control, spent }.statistics(mixture, None).map(Told::Statistics)
            }
            Asked::Worst(attributes, mixture, count) => {
                let densities = Fitter { rows: &Rows::read(attributes, table)?, control, spent }.densities(mixture);
                densities.map(|densities| Excerpt::of(table, lowest(&densities, *count), place, &densities))
            }
            Asked::Sums(classifier) => {
                let sums = Sums::of(classifier, &Rows::read(&classifier.attributes, table)?, control);
                sums.map(|sums| Told::Sums(sums.into_part(first)))
            }
            Asked::Fingerprint => Some(Told::Fingerprint(xxh3_64(&wire::encode(&table.columns)))),
        };
        Ok(Answer(told.unwrap_or(Told::Halted)))
    }

    /// The answer of some rows and those that follow them.
    pub(super) fn merge(&self, earlier: Answer, later: Answer) -> Result<Answer> {
        Ok(Answer(match (earlier.0, later.0) {
            (Told::Halted, _) | (_, Told::Halted) => Told::Halted,
            (Told::Nothing, only) | (only, Told::Nothing) => only,
            (Told::Statistics(mut total), Told::Statistics(part)) => {
                total.merge(&part);
                Told::Statistics(total)
            }
            (Told::Sums(total), Told::Sums(part)) => Told::Sums(total.merge(part)),
            (Told::Fingerprint(a), Told::Fingerprint(b)) => Told::Fingerprint(xxh3_64(bytemuck::bytes_of(&[a, b]))),
            (Told::Rows(mut all), Told::Rows(part)) => {
                all.table.append(part.table)?;
                all.places.extend(part.places);
                all.densities.extend(part.densities);
                self.pruned(all)
            }
            _ => return Err(Error::Usage("two shards answered different questions".into())),
        }))
    }

    /// Drops the rows that stood out in their own shard, and do not among more rows.
    fn pruned(&self, all: Box<Excerpt>) -> Told {
        let kept = match &self.0 {
            Asked::Worst(.., count) => lowest(&all.densities, *count),
            Asked::Rows { rows, witnesses: true } => {
                let asked = (0..all.places.len()).filter(|&row| rows.binary_search(&all.places[row]).is_ok());
                asked.chain(all.table.witnesses()).collect()
            }
            _ => return Told::Rows(all),
        };
        Excerpt::of(&all.table, kept, |row| all.places[row], &all.densities)
    }
}
