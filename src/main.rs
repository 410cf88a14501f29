//! The `abduce` command.

use std::process::ExitCode;

fn main() -> ExitCode {
    ExitCode::from(abduce::cli::main(std::env::args_os()))
}
