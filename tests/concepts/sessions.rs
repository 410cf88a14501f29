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

/// A resumed run starts with no cached tables, so this also fails if a task's private tables get into the cache.
#[test]
fn neither_threads_nor_breaks_change_the_result() {
    let scratch = Scratch::new();
    let out = scratch.path("run");
    explore(333, &["--out", &out]);
    let parts = [("2", 7), ("3", 901), ("1", 1500), ("4", 2259)];
    let resumed =
        parts.map(|(threads, tasks)| explore(tasks, &["--resume", &out, "--out", &out, "--threads", threads]));
    assert!(resumed[3] == explore(5000, &["--threads", "1"]));
    assert!(resumed[3] == explore(0, &["--resume", &out]));
    assert!(std::fs::metadata(scratch.path("run/run.json.gz")).unwrap().len() < 3_000_000);
}

#[test]
fn a_frame_is_found_by_what_people_call_it() {
    let scratch = Scratch::new();
    let out = scratch.path("run");
    explore(600, &["--out", &out]);
    for (name, title) in [
        ("goldbach", "if n is even, then n is a sum of two primes"),
        ("Goldbach’s Conjecture", "if n is even, then n is a sum of two primes"),
        ("unique-factorization", "every number is a product of primes"),
        ("prime", "primes: "),
        ("totient", "Euler's totient: "),
        ("sigma", "sum of divisors: "),
        ("gcd", "greatest common divisor: "),
    ] {
        let sheet = common::json(&["explore", "--resume", &out, "--show", name]);
        assert!(sheet["title"].as_str().unwrap().starts_with(title), "{name}: {sheet}");
    }
    assert!(common::refusal(&["explore", "--resume", &out, "--show", "binomial"]).contains("a longer run may"));
}

#[test]
fn version_1_can_be_resumed() {
    assert!(primes(&explore(400, &["--resume", FIXTURE])).is_some());
}

#[test]
fn a_damaged_or_later_run_is_refused() {
    let (scratch, saved): (_, serde_json::Value) =
        (Scratch::new(), serde_json::from_str(include_str!("run-v1.json")).unwrap());
    let (mut later, mut cut, mut bare) = (saved.clone(), saved.clone(), saved);
    bare["frames"][0][2]["concept"]["term"]["written"]["signature"]["takes"] = serde_json::json!([]);
    later["version"] = 2.into();
    cut["frames"].as_array_mut().unwrap().remove(3);
    for (content, cause) in [(later, "upgrade abduce"), (cut, "damaged"), (bare, "damaged")] {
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
