//! What AutoClass C asks its users to declare, inferred: the attributes of a table, less those that say nothing new.

use std::borrow::Cow;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::column::{Found, SAMPLE, Told, examine};
use super::{Attribute, Reading, redundant, restated, spread_over};
use crate::classes::Settings;
use crate::classes::model::Family;
use crate::table::Table;
use crate::{Error, Result};

/// A column that plays no part.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LeftOut {
    /// Its name.
    pub column: String,
    /// Why.
    pub reason: String,
}

/// The attributes of a table with their values, in an order that does not depend on the order of its columns.
pub struct Profile<'a> {
    /// The attributes.
    pub attributes: Vec<Attribute>,
    /// The values of each.
    pub values: Vec<Cow<'a, [f64]>>,
    /// The family that the user chose for each, if any.
    pub chosen: Vec<Option<Family>>,
    /// The columns that gave none.
    pub left_out: Vec<LeftOut>,
}

impl<'a> Profile<'a> {
    /// Fails if a setting names no column or does not suit its column, or if no column is left.
    pub fn new(table: &'a Table, settings: &Settings) -> Result<Self> {
        let family = settings.covariance.is_fixed().then_some(Family::Normal);
        let mut told: Vec<Told> =
            table.columns.iter().map(|column| Told { family: column.numbers().and(family), step: None }).collect();
        for (name, family) in &settings.families {
            told[table.find(name)?].family = Some(*family);
        }
        for (name, step) in &settings.steps {
            told[table.find(name)?].step = Some(*step);
        }
        let sample = spread_over(table.rows, SAMPLE);
        let examined: Vec<_> =
            table.columns.par_iter().zip(&told).map(|(column, told)| examine(column, *told)).collect();

        let (mut found, mut left_out) = (Vec::new(), Vec::new());
        for (column, examined) in table.columns.iter().zip(examined) {
            match examined {
                Ok(attributes) => found.extend(attributes),
                Err(reason) => left_out.push(LeftOut { column: column.name.clone(), reason: reason.into() }),
            }
        }
        for Found { attribute, chosen, .. } in &found {
            if let Some(family) = chosen.filter(|family| !attribute.allows(*family)) {
                let needs = match family {
                    Family::LogNormal => "numbers that are not negative",
                    Family::Count { .. } => "whole numbers that are not negative",
                    Family::Ordered => "at most 30 evenly spaced numbers",
                    Family::Category => "at most 100 distinct values",
                    _ => "numbers",
                };
                let cause = format!("`{}` cannot be {family}, which needs {needs}", attribute.column);
                return Err(Error::Usage(format!("{cause}; choose another --family")));
            }
        }
        found.sort_by_cached_key(|found| (rises_and_falls(&found.values, &sample), found.attribute.name()));
        mute_flags(&mut found);
        if !settings.covariance.is_fixed() {
            restated::gather_indicators(table, &mut found);
            left_out.extend(restated::drop_coarser(&mut found, &sample));
        }
        let (mut attributes, mut values, mut chosen): (Vec<_>, Vec<_>, Vec<_>) =
            found.into_iter().map(|found| (found.attribute, found.values, found.chosen)).collect();
        for scale in [Family::Normal, Family::LogNormal] {
            for (place, reason) in redundant::find(table, &attributes, &values, &sample, scale) {
                values.remove(place);
                chosen.remove(place);
                left_out.push(LeftOut { column: attributes.remove(place).column, reason });
            }
            if settings.covariance.is_fixed() {
                break;
            }
        }
        Ok(Self { attributes, values, chosen, left_out })
    }
}

/// Ties that are rare, or that fall in the same rows as another column's, are no ground for a class.
fn mute_flags(found: &mut [Found<'_>]) {
    let mut seen = rustc_hash::FxHashSet::default();
    for flag in found.iter_mut().filter(|found| matches!(found.attribute.reading, Reading::Is(_))) {
        let is_new = seen.insert(xxhash_rust::xxh3::xxh3_64(bytemuck::cast_slice(&flag.values)));
        if !is_new || flag.attribute.shares[1] < 0.1 {
            flag.chosen = Some(Family::Irrelevant);
        }
    }
}

/// A fingerprint of a column that survives a change of units or of name.
fn rises_and_falls(values: &[f64], sample: &[usize]) -> u128 {
    sample.windows(2).take(128).fold(0, |key, rows| key << 1 | u128::from(values[rows[0]] < values[rows[1]]))
}
