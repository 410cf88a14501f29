//! The `abduce` command.

use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

fn main() -> ExitCode {
    let interrupt = Arc::new(AtomicBool::new(false));
    let flag = interrupt.clone();
    // The first signal ends the run with its best result. A second one ends the process.
    let handler = move || {
        if flag.swap(true, Ordering::Relaxed) {
            std::process::exit(130);
        }
    };
    // Without a handler the signals keep their usual effect, which is no reason to refuse the run.
    ctrlc::set_handler(handler).ok();
    ExitCode::from(abduce::cli::run(std::env::args_os(), interrupt))
}
