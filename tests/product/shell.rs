//! Help, completions, and a standard output that is closed or full.

use std::path::Path;

use crate::common::{Scratch, abduce, text};
use crate::{PLANETS, SEARCHES};

fn commands() -> Vec<String> {
    let help = text(&["--help"]);
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let names = listed.filter(|line| !line.starts_with("   ")).filter_map(|line| line.split_whitespace().next());
    names.filter(|name| *name != "help").map(str::to_owned).collect()
}

fn flags(command: &str) -> Vec<String> {
    let help = text(&[command, "--help"]);
    let flag = |line: &str| line.split([' ', ',']).find(|word| word.starts_with("--")).map(str::to_owned);
    help.lines().filter(|line| line.starts_with("      --") || line.starts_with("  -")).filter_map(flag).collect()
}

#[test]
fn every_commands_help_leads_with_an_example() {
    assert!(commands().len() >= 9 && text(&["--help"]).starts_with("Examples:"));
    for command in commands() {
        let help = text(&[&command, "-h"]);
        assert!(help.starts_with("Example") && help.contains(&format!("\n  abduce {command}")), "{help}");
    }
}

#[test]
fn completions_know_every_command_and_flag() {
    let words = Vec::from_iter(commands().into_iter().flat_map(|command| [flags(&command), vec![command]].concat()));
    assert!(words.contains(&"--watch".to_owned()));
    for shell in ["bash", "zsh", "fish", "powershell"] {
        let script = text(&["completions", shell]);
        assert_eq!(words.iter().find(|word| !script.contains(word.trim_start_matches('-'))), None, "{shell}");
    }
}

#[test]
fn a_closed_pipe_ends_quietly_and_costs_no_file() {
    let scratch = Scratch::new();
    save_model(&scratch);
    let model = scratch.path("model");
    let others: [&[&str]; 3] = [&["inspect", PLANETS], &["predict", &model, PLANETS], &["completions", "bash"]];
    for call in SEARCHES.into_iter().chain(others) {
        let out = scratch.path(call[0]);
        for flags in [&[][..], &["--out", &out]].into_iter().take(if call[0] == "completions" { 1 } else { 2 }) {
            let writer = std::io::pipe().unwrap().1;
            let output = abduce(&[call, flags].concat()).stdout(writer).output().unwrap();
            assert_eq!((output.status.code(), &*String::from_utf8_lossy(&output.stderr)), (Some(0), ""), "{call:?}");
        }
        assert!(call[0] == "completions" || Path::new(&out).join("result.json").exists());
    }
}

fn save_model(scratch: &Scratch) {
    text(&["laws", PLANETS, "--out", &scratch.path("model")]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_standard_output_is_a_failure_that_costs_no_file() {
    let scratch = Scratch::new();
    save_model(&scratch);
    let fails = |call: &[&str]| {
        let output = abduce(call).stdout(std::fs::File::create("/dev/full").unwrap()).output().unwrap();
        let said = String::from_utf8(output.stderr).unwrap();
        assert!(
            output.status.code() == Some(1) && said.contains("standard output") && said.contains("free some space")
        );
    };
    fails(&["--help"]);
    fails(&["predict", &scratch.path("model"), PLANETS]);
    for call in &SEARCHES[..4] {
        let out = scratch.path(call[0]);
        fails(&[call, &["--out", &out][..]].concat());
        assert!(Path::new(&out).join("report.html").exists());
    }
}

#[test]
fn quiet_leaves_the_result_and_nothing_else() {
    let scratch = Scratch::new();
    for call in &SEARCHES[..4] {
        let output = abduce(&[call, &["--quiet", "--out", &scratch.path("out")][..]].concat()).output().unwrap();
        assert!(output.status.success() && !output.stdout.is_empty() && output.stderr.is_empty(), "{call:?}");
    }
}

#[cfg(unix)]
#[test]
fn two_signals_at_once_are_one_request_for_the_best_so_far() {
    let mut child = abduce(&["explore", "--time-limit", "60"]).stdout(std::process::Stdio::piped()).spawn().unwrap();
    std::io::Read::read_exact(child.stdout.as_mut().unwrap(), &mut [0]).unwrap();
    let twice = format!("kill -TERM {0}; kill -INT {0}", child.id());
    std::process::Command::new("sh").args(["-c", &twice]).status().unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && String::from_utf8_lossy(&output.stdout).contains("The run was stopped"));
}
