//! Overrides for what the reader would guess.

use clap::builder::BoolishValueParser;

use super::text::Separator;

/// Overrides for what the reader would guess. A column is called by its header, its name or its symbol.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Reading the table")]
pub struct ReadOptions {
    /// Columns to leave out
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    pub ignore: Vec<String>,
    /// Columns to read as labels, even if they hold numbers
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    pub labels: Vec<String>,
    /// Columns of measurements, even if they count the rows
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    pub numbers: Vec<String>,
    /// The column that names the rows
    #[arg(long, value_name = "COLUMN")]
    pub id: Option<String>,
    /// Words or numbers that stand for a gap, beside NA and its like
    #[arg(long, value_name = "A,B", value_delimiter = ',', allow_hyphen_values = true)]
    pub missing: Vec<String>,
    /// The unit of a column, in place of the file's
    #[arg(long, value_name = "COLUMN=UNIT", value_parser = assignment, hide_short_help = true)]
    pub unit: Vec<(String, String)>,
    /// What stands between cells: one character, or tab, spaces, aligned (two spaces or more) or none
    #[arg(long, visible_alias = "delimiter", value_name = "MARK", hide_short_help = true)]
    pub separator: Option<Separator>,
    /// The decimal mark; the other one then separates thousands
    #[arg(long, value_name = "MARK", hide_short_help = true)]
    pub decimal: Option<Decimal>,
    /// What comes first in a date such as 01/02/2024
    #[arg(long, value_name = "ORDER", hide_short_help = true)]
    pub dates: Option<DateOrder>,
    /// How many lines stand above the table
    #[arg(long, value_name = "N", hide_short_help = true)]
    pub skip: Option<usize>,
    /// Whether the table opens with a header
    #[arg(long, value_name = "yes|no", value_parser = BoolishValueParser::new(), hide_short_help = true)]
    #[arg(hide_possible_values = true)]
    pub header: Option<bool>,
    /// Whether a row of units follows the header
    #[arg(long, value_name = "yes|no", value_parser = BoolishValueParser::new(), hide_short_help = true)]
    #[arg(hide_possible_values = true)]
    pub units_row: Option<bool>,
    /// Read the last rows as data, even if they look like totals or notes
    #[arg(long, hide_short_help = true)]
    pub keep_footer: bool,
    /// Read a row of bare separators as one whose values are all gaps
    #[arg(long, hide_short_help = true)]
    pub keep_empty_rows: bool,
    /// What opens a comment line, or none [default: #]
    #[arg(long, value_name = "MARK", hide_short_help = true)]
    pub comment: Option<String>,
    /// The text's encoding, such as windows-1252, shift_jis or utf-16le
    #[arg(long, value_name = "NAME", hide_short_help = true)]
    pub encoding: Option<String>,
    /// The sheet of a workbook, by name or from 1 [default: the first with rows of numbers]
    #[arg(long, value_name = "SHEET", hide_short_help = true)]
    pub sheet: Option<String>,
    /// The names or symbols that a model knows. A column that differs from one only in case takes its name.
    #[arg(skip)]
    pub expected: Vec<String>,
    /// The column that named a model's own rows, and so names these if they have it.
    #[arg(skip)]
    pub usual_id: Option<String>,
    /// Whether to leave out all other columns, if the table has any of those.
    #[arg(skip)]
    pub only_expected: bool,
}

/// The mark between a number's whole part and its decimals.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Decimal {
    /// 1,234.5
    #[value(alias = ".")]
    Point,
    /// 1.234,5
    #[value(alias = ",")]
    Comma,
}

/// The order of a date that ends in its year.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum DateOrder {
    /// 31/01/2024
    DayFirst,
    /// 01/31/2024
    MonthFirst,
}

fn assignment(text: &str) -> Result<(String, String), &'static str> {
    let (column, unit) = text.rsplit_once('=').ok_or("write it as COLUMN=UNIT")?;
    Ok((column.trim().to_owned(), unit.to_owned()))
}
