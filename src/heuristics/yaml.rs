//! Reading YAML within limits, with errors that name the line. Batch files are read this way too.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use serde::de::DeserializeOwned;

use crate::text::suggestion;
use crate::{Error, Result};

const MOST_BYTES: u64 = 1 << 20;
const MOST_NESTING: usize = 64;

/// The text of a YAML file. Fails if it cannot be read, or is larger than 1 MiB.
pub fn read_yaml(path: &Path) -> Result<String> {
    let mut text = String::new();
    let read = File::open(path).and_then(|file| {
        encoding_rs_io::DecodeReaderBytesBuilder::new().build(file).take(MOST_BYTES + 1).read_to_string(&mut text)
    });
    if text.len() as u64 > MOST_BYTES {
        return Err(Error::input(path.display(), "larger than the limit of 1 MiB for a YAML file"));
    }
    read.map(|_| text).map_err(|cause| Error::input(path.display(), cause))
}

/// Parses the YAML of the file `name`. An error names the line, and suggests a key for a misspelt one.
pub fn parse_yaml<T: DeserializeOwned>(name: &str, text: &str) -> Result<T> {
    // The parser takes quadratic time over deeply nested brackets, so those are refused first.
    let mut depth = 0_usize;
    for (number, line) in text.lines().enumerate() {
        for byte in line.bytes() {
            depth = (depth + usize::from(b"[{".contains(&byte))).saturating_sub(b"]}".contains(&byte).into());
            if depth > MOST_NESTING {
                let cause = format!("brackets nest deeper than the limit of {MOST_NESTING}");
                return Err(Error::input(format!("{name}, line {}", number + 1), cause));
            }
        }
    }
    serde_yaml::from_str(text).map_err(|error| {
        let place = error.location().map_or_else(|| name.to_owned(), |at| format!("{name}, line {}", at.line()));
        let message = error.to_string();
        // Serde quotes the stray key first, and then each key that it knows.
        let mut quoted = message.split('`').skip(1).step_by(2);
        match quoted.next().filter(|_| message.contains("unknown field")) {
            Some(key) => Error::input(place, format!("unknown key `{key}`; {}", suggestion(key, quoted))),
            None => Error::input(place, &message),
        }
    })
}
