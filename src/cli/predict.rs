//! `abduce predict`: applies whatever kind of model was saved.

use std::path::PathBuf;

use super::{Session, cluster};
use crate::classes::Classifier;
use crate::store::Saved;
use crate::table::ReadOptions;
use crate::{Error, Result};

#[derive(clap::Args)]
pub struct Arguments {
    /// A saved model.json, or the --out folder that holds it
    model: PathBuf,
    /// The table of new rows, or - for standard input
    table: PathBuf,
    #[command(flatten)]
    reading: ReadOptions,
}

pub fn run(arguments: &Arguments, session: &Session) -> Result<()> {
    let Arguments { model, table, reading } = arguments;
    let path = if model.is_dir() { model.join(cluster::MODEL) } else { model.clone() };
    let saved = Saved::open(&path)?;
    if saved.holds::<Classifier>() {
        return cluster::predict(&saved.parse()?, table, reading, session);
    }
    if saved.holds::<crate::laws::Model>() {
        return super::laws::predict(&saved.parse()?, table, reading, session);
    }
    Err(Error::input(path.display(), format!("holds no model; give the {} that --out wrote", cluster::MODEL)))
}
