//! `abduce laws`.

mod predict;
mod show;

use std::path::PathBuf;

pub use predict::predict;
pub use show::{ending, report};

use super::Session;
use super::model::{Content, MODEL, Model};
use crate::Result;
use crate::laws::{self, Findings, Law, Settings};
use crate::store;
use crate::table::{ReadOptions, Table};

/// The names of the exports and of the predictions under `--out`.
pub const LATEX: &str = "laws.tex";
pub const PYTHON: &str = "laws.py";
pub const PREDICTIONS: &str = "predictions.csv";

#[derive(clap::Args)]
pub struct Arguments {
    /// The table, or - for standard input
    table: PathBuf,
    /// Print only the laws, in this notation
    #[arg(long, value_name = "NOTATION", conflicts_with = "json")]
    export: Option<Notation>,
    #[command(flatten)]
    settings: Settings,
    #[command(flatten)]
    reading: ReadOptions,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Notation {
    Text,
    Latex,
    Sympy,
    Python,
}

pub fn run(arguments: &Arguments, session: &Session) -> Result<()> {
    let table = Table::read(&arguments.table, &arguments.reading, &session.control)?;
    let findings = find(&table, &arguments.settings, session)?;
    let saved = save(&findings, &Model::new(Content::Laws(findings.model()), &table, &arguments.reading), session);
    let shown = session.finish(&findings, || {
        arguments.export.map_or_else(|| report(&findings), |notation| export(&findings, notation))
    });
    let drawn = session.flags.out.iter().try_for_each(|out| crate::report::laws(&table, &findings).save(out));
    saved.and(drawn).and(shown)
}

/// Runs the search with a progress bar.
pub fn find(table: &Table, settings: &Settings, session: &Session) -> Result<Findings> {
    laws::find_with(table, settings, &session.heuristics, &session.control, &mut session.progress("formula"))
}

/// Writes the model and the exports under `--out`.
fn save(findings: &Findings, model: &Model, session: &Session) -> Result<()> {
    let Some(out) = &session.flags.out else { return Ok(()) };
    model.save(&out.join(MODEL))?;
    for (name, notation) in [(LATEX, Notation::Latex), (PYTHON, Notation::Python)] {
        store::write(&out.join(name), |file| file.write_all(export(findings, notation).as_bytes()))?;
    }
    Ok(())
}

fn export(findings: &Findings, notation: Notation) -> String {
    let constants = |law: &Law, mark: &str| -> String {
        law.constants
            .iter()
            .map(|(name, own)| format!("{mark}{name} by {}: {}\n", own.by, serde_json::json!(own.values)))
            .collect()
    };
    let written = |law: &Law| match notation {
        Notation::Text => format!("{}\n{}", law.text, constants(law, "  ")),
        Notation::Latex => format!("\\[ {} \\]\n{}", law.latex, constants(law, "% ")),
        Notation::Sympy => format!("Eq({}, {})\n{}", law.lhs, law.rhs, constants(law, "# ")),
        Notation::Python => law.python.as_ref().map_or(String::new(), |function| format!("\n\n{function}")),
    };
    let laws: String = findings.laws.iter().map(written).collect();
    match notation {
        Notation::Text if laws.is_empty() => "No law was found.\n".to_owned(),
        Notation::Latex if laws.is_empty() => "% No law was found.\n".to_owned(),
        _ if laws.is_empty() => "# No law was found that gives one column from others.\n".to_owned(),
        Notation::Python => format!("import numpy as np\n{laws}"),
        _ => laws,
    }
}
