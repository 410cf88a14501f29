//! The `abduce` command.

use std::process::ExitCode;

#[global_allocator]
static HEAP: abduce::Heap = abduce::Heap;

fn main() -> ExitCode {
    ExitCode::from(abduce::cli::main(std::env::args_os()))
}
