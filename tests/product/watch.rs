//! `--watch`. `script`, from util-linux, supplies the terminal.

use std::io::{Read, Write};
use std::process::{Command, Stdio};

use serde_json::Value;

use crate::common::{Scratch, abduce, json, refusal};
use crate::{PLANETS, SEARCHES};

const ENTER: &str = "\x1b[?1049h";
const LEAVE: &str = "\x1b[?1049l";

/// Runs a call in a terminal, after the shell's command `before`, and types each group of keys once its cue has been
/// drawn. Returns what the view drew, and the result.
fn watch(before: &str, call: &[&str], script: &[(&str, &str)]) -> (String, Value) {
    let scratch = Scratch::new();
    let (binary, result) = (env!("CARGO_BIN_EXE_abduce"), scratch.path("result.json"));
    let line = format!("{before}; '{binary}' '{}' --watch --json > '{result}' && stty -a", call.join("' '"));
    let mut command = Command::new("script");
    command.args(["-qec", &line, "/dev/null"]).env("TERM", "xterm").env_remove("NO_COLOR");
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut keyboard, mut screen, mut shown) = (child.stdin.take().unwrap(), child.stdout.take().unwrap(), Vec::new());
    for (cue, keys) in script {
        while !String::from_utf8_lossy(&shown).contains(cue) {
            let mut more = [0; 1 << 14];
            let count = screen.read(&mut more).unwrap();
            assert!(count > 0, "no `{cue}` in {}", String::from_utf8_lossy(&shown));
            shown.extend(&more[..count]);
        }
        keyboard.write_all(keys.as_bytes()).unwrap();
    }
    screen.read_to_end(&mut shown).unwrap();
    let shown = String::from_utf8_lossy(&shown);
    assert!(child.wait().unwrap().success(), "{shown}");
    let (view, after) = shown.split_once(LEAVE).expect("the view leaves its screen");
    assert!(["icanon", "echo"].iter().all(|mode| after.split_whitespace().any(|word| word == *mode)), "{after}");
    let mut result: Value = serde_json::from_slice(&std::fs::read(result).unwrap()).unwrap();
    result.as_object_mut().unwrap().remove("seconds");
    (view.to_owned(), result)
}

const ROOMY: &str = "stty rows 40 cols 140";

#[test]
fn a_watched_search_shows_its_work_and_gives_the_same_result() {
    for call in SEARCHES.into_iter().filter(|call| call[0] != "explore") {
        let (view, watched) = watch(ROOMY, call, &[("Agenda", "sss j\rj\r++-eeq")]);
        assert!(["Task", "Best", "found", "pause"].iter().all(|word| view.contains(word)), "{view}");
        let mut plain = json(call);
        plain.as_object_mut().unwrap().remove("seconds");
        assert_eq!(watched, plain, "{call:?}");
    }
}

#[test]
fn the_view_waits_at_the_end_with_the_law_and_its_derivation() {
    let (view, result) = watch(ROOMY, &["laws", PLANETS], &[("Agenda", "++++++++"), ("shows", "q")]);
    let rule = result["laws"][0]["derivation"].as_array().unwrap().last().unwrap()["reason"].as_str().unwrap();
    assert!(view.contains("distance") && view.contains(rule.split(' ').next().unwrap()), "{view}");
}

#[test]
fn any_size_of_window_will_do() {
    for (rows, columns) in [(24, 80), (12, 40), (2, 5), (1, 1), (3, 200), (60, 12)] {
        let size = format!("stty rows {rows} cols {columns}");
        let (_, result) = watch(&size, &["laws", PLANETS], &[(ENTER, "sssj\rj\req")]);
        assert_eq!(result["laws"].as_array().unwrap().len(), 1);
    }
}

#[test]
fn a_batch_shows_the_searches_of_its_jobs() {
    let scratch = Scratch::new();
    scratch.file("planets.csv", std::fs::read(PLANETS).unwrap());
    let jobs = scratch.file("jobs.yaml", "jobs: [{name: kepler, run: laws, table: planets.csv}]");
    assert_eq!(watch(ROOMY, &["batch", &jobs], &[("kepler", "q")]).1["done"], 1);
}

#[test]
fn control_c_and_a_time_limit_end_the_search_and_the_view() {
    let scratch = Scratch::new();
    let jobs = scratch.file("jobs.yaml", "jobs: [{run: explore, tasks: 100000000}]");
    assert_eq!(watch(ROOMY, &["batch", &jobs], &[("Agenda", "\x03")]).1["cut_short"], "interrupted");
    assert_eq!(watch(ROOMY, &["laws", PLANETS, "--time-limit", "1"], &[]).1["laws"].as_array().unwrap().len(), 1);
}

#[test]
fn no_color_is_obeyed() {
    let is_coloured = |before: &str| watch(before, &["laws", PLANETS], &[("Agenda", "q")]).0.contains("38;5;");
    assert!(is_coloured(ROOMY) && !is_coloured(&format!("{ROOMY}; export NO_COLOR=1")));
}

#[test]
fn only_a_search_needs_a_terminal() {
    for call in SEARCHES {
        assert!(refusal(&[call, &["--watch"]].concat()).contains("--watch needs a terminal"));
    }
    let output = abduce(&["inspect", PLANETS, "--watch"]).output().unwrap();
    assert!(output.status.success() && String::from_utf8(output.stderr).unwrap().contains("nothing to watch"));
}
