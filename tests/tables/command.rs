//! `abduce inspect`, and what every command does with its input and its output.

use std::io::Write;
use std::process::Stdio;

use serde_json::{Value, json};

use crate::common::{self, Scratch, abduce};

#[test]
fn inspect_shows_each_column() {
    let scratch = Scratch::new();
    let path = scratch.file("t.csv", "name,λ [nm]\n\u{1b}[31ma,1.5\nb,\nc,4.50\n");
    let expected = json!({
        "header": "λ [nm]", "name": "λ", "symbol": "lambda_", "type": "numbers", "unit": "nm", "identifies": false,
        "gaps": 1, "min": 1.5, "max": 4.5, "mean": 3.0, "step": 0.01, "digits": 3,
    });
    assert_eq!(common::json(&["inspect", &path])["columns"][1], expected);
    let text = common::text(&["inspect", &path]);
    assert!(text.contains("λ       lambda_  numbers    nm    1     1.5 to 4.5") && !text.contains('\u{1b}'), "{text}");
    assert!(common::refusal(&["inspect", &scratch.path("absent.csv")]).contains("absent.csv"));
    assert!(common::refusal(&["inspect", &scratch.path("")]).contains("is a folder"));
}

#[test]
fn a_stalled_standard_input_ends_at_the_time_limit() {
    let run = |sent: &str| {
        let mut call = abduce(&["inspect", "-", "--json", "--time-limit", "0.5"]);
        let mut child = call.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let mut held_open = child.stdin.take().unwrap();
        held_open.write_all(sent.as_bytes()).unwrap();
        child.wait_with_output().unwrap()
    };
    let result: Value = serde_json::from_slice(&run("x,y\n1,2\n3,4\n5,6").stdout).unwrap();
    assert_eq!((&result["rows"], &result["cut_short"]), (&json!(2), &json!("time-limit")));
    let silent = run("");
    assert_eq!(silent.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&silent.stderr).contains("stopped before any row"));
}

#[test]
fn a_closed_pipe_is_no_failure_and_other_files_in_the_folder_stay() {
    let scratch = Scratch::new();
    let (table, notes) = (scratch.file("t.csv", "x\n1\n"), scratch.file("out/notes.txt", "mine"));
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = abduce(&["inspect", &table, "--out", &scratch.path("out")]).stdout(writer).output().unwrap();
    assert_eq!((output.status.code(), &output.stderr[..]), (Some(0), &b""[..]));
    assert!(std::fs::exists(scratch.path("out/result.json")).unwrap());
    assert_eq!(std::fs::read_to_string(&notes).unwrap(), "mine");
    assert_eq!(abduce(&["inspect", &table, "--out", &notes]).output().unwrap().status.code(), Some(1));
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_status_1() {
    let scratch = Scratch::new();
    let full = std::fs::File::options().write(true).open("/dev/full").unwrap();
    let output = abduce(&["inspect", &scratch.file("t.csv", "x\n1\n")]).stdout(full).output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains("cannot write standard output"));
}

#[test]
fn help_leads_with_examples_and_completions_know_the_flags() {
    for call in [&["--help"][..], &["laws", "-h"], &["cluster", "-h"], &["batch", "--help"]] {
        assert!(common::text(call).starts_with("Example"), "{call:?}");
    }
    assert!(common::text(&["completions", "bash"]).contains("--units-row"));
}
