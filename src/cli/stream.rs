//! Results that are too long to hold: a line for each row of a table.

use std::io::{self, Write};
use std::path::Path;

use serde::Serialize;

use super::Session;
use crate::text::printable;
use crate::{Result, store};

impl Session {
    /// Lets `fill` write the file `name` under `--out`, or else to standard output, and then shows the summary that it
    /// returns. With `--json` alone, only the summary is given. `fill` gets the place's name too, for its messages.
    pub fn stream<S: Serialize>(
        &self,
        name: &str,
        fill: impl FnOnce(&mut dyn Write, &Path) -> Result<S>,
        text: impl Fn(&S) -> String,
    ) -> Result<()> {
        let summary = match &self.flags.out {
            Some(folder) => {
                let path = folder.join(name);
                store::write_with(&path, |file| fill(file, &path))?
            }
            None if self.flags.json => fill(&mut io::sink(), Path::new(""))?,
            None => {
                let summary = fill(&mut io::stdout(), Path::new("standard output"))?;
                if !self.flags.quiet {
                    write!(io::stderr(), "{}", printable(&text(&summary))).ok();
                }
                return Ok(());
            }
        };
        self.finish(&summary, || text(&summary))
    }
}
