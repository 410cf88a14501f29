//! Running the real binary.
#![allow(dead_code, reason = "each test program uses its own share of these helpers")]

use std::path::PathBuf;
use std::process::{Command, Output};

use serde_json::Value;

/// A call of `abduce` from the top of the repository.
pub fn abduce(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_abduce"));
    command.args(arguments).current_dir(env!("CARGO_MANIFEST_DIR"));
    command
}

fn ended(arguments: &[&str], status: i32) -> Output {
    let output = abduce(arguments).output().unwrap();
    assert_eq!(output.status.code(), Some(status), "{arguments:?}: {}", String::from_utf8_lossy(&output.stderr));
    output
}

/// What a call that must succeed prints.
pub fn text(arguments: &[&str]) -> String {
    String::from_utf8(ended(arguments, 0).stdout).unwrap()
}

/// What a call that must succeed prints under `--json`.
pub fn json(arguments: &[&str]) -> Value {
    serde_json::from_str(&text(&[arguments, &["--json"]].concat())).unwrap()
}

/// The message of a call that must end with status 2.
pub fn refusal(arguments: &[&str]) -> String {
    String::from_utf8(ended(arguments, 2).stderr).unwrap()
}

/// A folder that goes when the test ends.
pub struct Scratch(tempfile::TempDir);

impl Scratch {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// The path of `name` inside it.
    pub fn path(&self, name: &str) -> String {
        self.0.path().join(name).to_str().unwrap().to_owned()
    }

    /// Writes a file, and returns its path.
    pub fn file(&self, name: &str, content: impl AsRef<[u8]>) -> String {
        let path = PathBuf::from(self.path(name));
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, content).unwrap();
        self.path(name)
    }
}
