//! Delimited text is read into columns of one length, which hold no infinity.
#![no_main]

use abduce::table::Table;

abduce_fuzz::target!(|bytes: &[u8]| {
    let Ok(table) = Table::from_bytes("fuzz.csv", bytes, &Default::default()) else { return };
    table.summary();
    for column in &table.columns {
        assert!(column.numbers().is_none_or(|own| own.values.iter().all(|value| !value.is_infinite())));
        (0..table.rows).for_each(|row| drop(column.cell(row)));
    }
    (0..table.rows).for_each(|row| drop(table.row_name(row)));
});
