//! Reading tables: every way of saving one gives the same columns, and every refusal names its place and its cause.

#[path = "../common/mod.rs"]
mod common;

mod command;
mod formats;
mod forms;
mod large;
mod refusals;
mod units;

use abduce::table::{ReadOptions, Table};
use clap::Parser;

/// The options that these flags give.
fn options(flags: &str) -> ReadOptions {
    #[derive(Parser)]
    struct Flags {
        #[command(flatten)]
        options: ReadOptions,
    }
    Flags::parse_from(std::iter::once("abduce").chain(flags.split_whitespace())).options
}

fn try_read(content: impl AsRef<[u8]>, flags: &str) -> abduce::Result<Table> {
    Table::from_bytes("t.csv", content.as_ref(), &options(flags))
}

#[track_caller]
fn read(content: impl AsRef<[u8]>, flags: &str) -> Table {
    try_read(&content, flags).unwrap_or_else(|error| panic!("{error}\n{}", String::from_utf8_lossy(content.as_ref())))
}

/// The whole table in one line: `x[m]=1|2 name:a|b`, with `=` before numbers and `:` before labels.
fn shown(table: &Table) -> String {
    let column = |column: &abduce::table::Column| {
        let unit = column.unit.as_ref().map(|unit| format!("[{unit}]")).unwrap_or_default();
        let cells: Vec<String> = (0..table.rows).map(|row| column.cell(row)).collect();
        format!("{}{unit}{}{}", column.name, if column.numbers().is_some() { '=' } else { ':' }, cells.join("|"))
    };
    table.columns.iter().map(column).collect::<Vec<_>>().join(" ")
}

fn values<'a>(table: &'a Table, name: &str) -> &'a [f64] {
    &table.columns[table.find(name).unwrap()].numbers().unwrap().values
}
