//! Saving, resuming, looking into a run, and watching one.

use crate::common::{self, Scratch};
use crate::{explore, list, primes};

const FIXTURE: &str = "tests/concepts/run-v1.json";

#[test]
fn a_saved_run_goes_on_where_it_stopped() {
    let scratch = Scratch::new();
    let out = scratch.path("run");
    let first = explore(30, &["--out", &out]);
    assert!(primes(&first).is_none());
    let second = explore(400, &["--resume", &out, "--out", &out]);
    assert_eq!(second["tasks"], 430);
    assert!(primes(&second).is_some());
    for old in list(&first, "concepts") {
        assert_eq!(list(&second, "concepts").iter().filter(|new| new["term"] == old["term"]).count(), 1);
    }

    let sheet = common::text(&["explore", "--resume", &out, "--show", "Primes"]);
    for part in ["2, 3, 5, 7, 11", "non-examples", "1, 4, 6, 8", "→ same size", "→ multiplication", "→ divisors"]
    {
        assert!(sheet.contains(part), "{sheet}");
    }
    assert!(common::refusal(&["explore", "--resume", &out, "--show", "prmes"]).contains("did you mean `primes`?"));
}

#[test]
fn version_1_can_be_resumed() {
    assert!(primes(&explore(400, &["--resume", FIXTURE])).is_some());
}

#[test]
fn a_damaged_or_later_run_is_refused() {
    let (scratch, saved): (_, serde_json::Value) =
        (Scratch::new(), serde_json::from_str(include_str!("run-v1.json")).unwrap());
    let (mut later, mut cut) = (saved.clone(), saved);
    later["version"] = 2.into();
    cut["frames"].as_array_mut().unwrap().remove(3);
    for (content, cause) in [(later, "upgrade abduce"), (cut, "damaged")] {
        assert!(
            common::refusal(&["explore", "--resume", &scratch.file("run.json", content.to_string())]).contains(cause)
        );
    }
}

#[test]
fn a_time_limit_returns_the_best_so_far() {
    assert_eq!(common::json(&["explore", "--time-limit", "0.3"])["stop"], "time-limit");
}

#[test]
fn watching_needs_a_terminal() {
    assert!(common::refusal(&["explore", "--watch"]).contains("--watch needs a terminal"));
}

/// `script`, from util-linux, supplies the terminal.
#[cfg(target_os = "linux")]
#[test]
fn the_live_view_steps_names_and_restores_the_terminal_at_any_size() {
    use std::io::{Read, Write};
    use std::process::{Command, Stdio};

    for (rows, columns) in [(40, 140), (24, 80), (12, 40), (2, 5)] {
        let line =
            format!("stty rows {rows} cols {columns}; '{}' explore --watch --json", env!("CARGO_BIN_EXE_abduce"));
        let mut script = Command::new("script");
        let mut child =
            script.args(["-qec", &line, "/dev/null"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (mut keys, mut screen) = (child.stdin.take().unwrap(), child.stdout.take().unwrap());
        // The first output comes once the view is ready for keys.
        screen.read_exact(&mut [0]).unwrap();
        keys.write_all(b"ssssssss\rqb\tj\tnmy very own\rq").unwrap();
        let mut shown = Vec::new();
        screen.read_to_end(&mut shown).unwrap();
        assert!(child.wait().unwrap().success());
        let shown = String::from_utf8_lossy(&shown);
        let (view, after) = shown.split_once("\x1b[?1049l").expect("the view leaves its screen");
        assert!(rows < 24 || (view.contains("Agenda") && view.contains("follow")), "{view}");
        assert!(after.contains(r#""stop":"interrupted""#) && after.contains(r#""name":"my very own""#), "{after}");
    }
}
