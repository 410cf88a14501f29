//! What pandas and polars say of a column that Parquet's own types cannot. They store Arrow's schema beside them.

use base64::prelude::*;
use parquet::file::metadata::FileMetaData;
use polars_arrow_format::ipc::planus::ReadAsRoot;
use polars_arrow_format::ipc::{FieldRef, MessageHeaderRef, MessageRef, TimeUnit, TypeRef};
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, PartialEq)]
pub enum Hint {
    /// A length of time, in so many ticks a second.
    Duration(f64),
    /// Categories, even if they are numbers.
    Categories,
}

/// The hints, by column. A schema that cannot be read gives none.
pub fn hints(file: &FileMetaData) -> FxHashMap<String, Hint> {
    let read = || {
        let stored = file.key_value_metadata()?.iter().find(|pair| pair.key == "ARROW:schema")?.value.as_ref()?;
        let bytes = BASE64_STANDARD.decode(stored).ok()?;
        // The message follows a marker and its length.
        let MessageHeaderRef::Schema(schema) = MessageRef::read_as_root(bytes.get(8..)?).ok()?.header().ok()?? else {
            return None;
        };
        Some(schema.fields().ok()??.iter().filter_map(|field| hint(field.ok()?)).collect())
    };
    read().unwrap_or_default()
}

fn hint(field: FieldRef<'_>) -> Option<(String, Hint)> {
    let hint = match field.type_().ok()?? {
        TypeRef::Duration(duration) => Hint::Duration(match duration.unit().ok()? {
            TimeUnit::Second => 1.0,
            TimeUnit::Millisecond => 1e3,
            TimeUnit::Microsecond => 1e6,
            TimeUnit::Nanosecond => 1e9,
        }),
        _ => field.dictionary().ok()?.map(|_| Hint::Categories)?,
    };
    Some((field.name().ok()??.to_owned(), hint))
}
