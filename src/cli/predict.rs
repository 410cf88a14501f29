//! `abduce predict`.

use super::Session;
use crate::{Error, Result};

#[derive(clap::Args)]
pub struct Arguments {}

pub fn run(_: &Arguments, _: &Session) -> Result<()> {
    Err(Error::Usage("`predict` is not built yet".into()))
}
