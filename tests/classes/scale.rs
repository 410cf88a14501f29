//! Tables that are not at hand: beyond memory, in a folder, or in other processes. The classes must be the same.

use std::sync::atomic::{AtomicUsize, Ordering};

use abduce::classes::shards::{Remote, reply};
use abduce::classes::{self, Classification, Covariance, Settings};
use abduce::random::stream;
use abduce::table::{Cells, Table};
use abduce::{Error, Result};
use approx::assert_relative_eq;
use rand::RngExt;
use serde_json::Value;

use crate::common::{Scratch, abduce, json, refusal};
use crate::simulated::normal;

/// Three classes and one of 0.1%, in order of class, with gaps, a category, and a column that does not matter.
fn table(rows: usize) -> Table {
    let mut random = stream(3, 0);
    let class = |row: usize| if row % 1000 == 999 { 3 } else { 3 * row / rows };
    let mut columns = Vec::new();
    for j in 0..7 {
        let mut draw = |row: usize| match random.random_bool(if j == 0 { 0.05 } else { 0.0 }) {
            true => f64::NAN,
            false => ((normal(&mut random) + if j < 6 && j % 4 == class(row) { 9.0 } else { 0.0 }) * 1e3).round() / 1e3,
        };
        columns.push((format!("x{j}"), Cells::numbers((0..rows).map(&mut draw).collect())));
    }
    let colour = |row: usize| ["red", "green", "blue"][(class(row) + usize::from(random.random_bool(0.2))) % 3];
    columns.push(("colour".into(), Cells::labels((0..rows).map(colour))));
    Table::from_columns("long", columns).unwrap()
}

fn csv(table: &Table) -> String {
    let line = |cells: Vec<String>| cells.join(",") + "\n";
    let row = |row: usize| line(table.columns.iter().map(|column| column.cell(row)).collect());
    let header = line(table.columns.iter().map(|column| column.name.clone()).collect());
    std::iter::once(header).chain((0..table.rows).map(row)).collect()
}

fn at_hand(table: &Table, settings: &Settings) -> Classification {
    classes::find(table, settings, &Default::default(), &Default::default(), None, &mut |_, _| {}).unwrap()
}

/// Fits three uneven shards through messages, each round of which `watch` sees first, with its replies.
fn remote(table: &Table, settings: &Settings, watch: impl Fn(usize) -> Result<()> + Sync) -> Result<Classification> {
    let cuts = [0, 7, table.rows / 3, table.rows];
    let shards: Vec<Table> = cuts.windows(2).map(|ends| table.select(&Vec::from_iter(ends[0]..ends[1]))).collect();
    let carry = |messages: Vec<Vec<u8>>| {
        let replies: Vec<_> = shards.iter().zip(&messages).map(|(shard, own)| reply(shard, own).unwrap()).collect();
        watch(messages.iter().chain(&replies).map(Vec::len).sum()).map(|()| replies)
    };
    let remote = Remote { sizes: shards.iter().map(|shard| shard.rows).collect(), carry };
    let (rules, control) = (Default::default(), Default::default());
    Ok(classes::find_in_shards(&remote, settings, &rules, &control, None, &mut |_, _| {})?.1)
}

fn fixed(iterations: u64) -> Settings {
    let (classes, restarts, iterations, tolerance) = (Some(4), Some(1), Some(iterations), Some(0.0));
    Settings { classes, restarts, iterations, tolerance, covariance: Covariance::Full, ..Settings::default() }
}

#[test]
fn shards_give_the_classes_of_the_whole() {
    let table = table(300_000);
    for settings in [Settings::default(), fixed(5)] {
        let (whole, parts) = (at_hand(&table, &settings), remote(&table, &settings, |_| Ok(())).unwrap());
        assert_eq!(whole.report.classes, 4);
        assert_relative_eq!(parts.report.log_likelihood, whole.report.log_likelihood, max_relative = 1e-11);
        let sizes = |found: &Classification| Vec::from_iter(found.report.profiles.iter().map(|class| class.rows));
        let unusual = |found: &Classification| Vec::from_iter(found.report.unusual.iter().map(|own| own.name.clone()));
        assert_eq!((sizes(&parts), unusual(&parts)), (sizes(&whole), unusual(&whole)));
        let densities = parts.classifier.densities(&table).unwrap();
        assert_relative_eq!(densities.iter().sum::<f64>(), whole.report.log_likelihood, max_relative = 1e-10);
    }
}

#[test]
fn a_short_table_in_shards_is_fitted_as_one() {
    let (table, settings) = (table(900), Settings::default());
    assert_eq!(remote(&table, &settings, |_| Ok(())).unwrap().classifier, at_hand(&table, &settings).classifier);
}

#[test]
fn an_iteration_sends_as_much_for_twice_the_rows() {
    let per_iteration = |rows: usize| {
        let (table, rounds) = (table(rows), std::sync::Mutex::new(Vec::new()));
        let note = |bytes| {
            rounds.lock().unwrap().push(bytes);
            Ok(())
        };
        remote(&table, &fixed(5), note).unwrap();
        // The last two rounds describe the classes, and name the unusual rows.
        rounds.into_inner().unwrap().into_iter().nth_back(2).unwrap() as f64
    };
    assert_relative_eq!(per_iteration(260_000), per_iteration(520_000), max_relative = 0.001);
}

#[test]
fn a_shard_that_fails_at_any_point_fails_the_fit() {
    let table = table(260_000);
    for failing in 0..7 {
        let rounds = AtomicUsize::new(0);
        let watch = |_| match rounds.fetch_add(1, Ordering::Relaxed) == failing {
            true => Err(Error::Usage("lost".into())),
            false => Ok(()),
        };
        assert_eq!(remote(&table, &fixed(2), watch).unwrap_err().to_string(), "lost", "round {failing}");
    }
}

#[test]
fn a_table_beyond_its_memory_is_streamed() {
    let scratch = Scratch::new();
    let text = csv(&table(300_000));
    let file = scratch.file("long.csv", &text);
    let run = |name: &str, flags: &[&str]| {
        let result = json(&[&["cluster", &file, "--out", &scratch.path(name)], flags].concat());
        let memberships = std::fs::read_to_string(scratch.path(&format!("{name}/memberships.csv"))).unwrap();
        (result, crate::simulated::column(&memberships, "class"))
    };
    let ((held, classes), (streamed, streamed_classes)) = (run("held", &[]), run("streamed", &["--memory", "16M"]));
    assert!(held["classes"] == 4 && classes.len() == 300_000 && classes == streamed_classes);
    let likelihood = |result: &Value| result["log_likelihood"].as_f64().unwrap();
    assert_relative_eq!(likelihood(&streamed), likelihood(&held), max_relative = 1e-9);
    assert_eq!(streamed["unusual"][0]["name"], held["unusual"][0]["name"]);

    let nowhere =
        abduce(&["cluster", &file, "--memory", "16M"]).env("TMPDIR", scratch.path("absent")).output().unwrap();
    assert!(nowhere.status.code() == Some(1) && String::from_utf8_lossy(&nowhere.stderr).contains("set TMPDIR"));
}

#[cfg(target_os = "linux")]
#[test]
fn a_cap_on_the_process_is_found_and_kept() {
    let scratch = Scratch::new();
    let mut random = stream(4, 0);
    let cells =
        |row: usize| String::from_iter((0..24).map(|_| format!("{},", row % 2 * 500 + random.random_range(0..99))));
    let rows = String::from_iter((0..5_000).map(cells).map(|line| line + "1\n"));
    // As numbers, these are 120 MB.
    let file = scratch.file("long.csv", rows.repeat(120));
    let capped = |command: &str| {
        let line = format!("ulimit -v 100000; exec \"$0\" {command} \"$1\" --json --threads 2");
        std::process::Command::new("sh").args(["-c", &line, env!("CARGO_BIN_EXE_abduce"), &file]).output().unwrap()
    };
    let (classes, laws) = (capped("cluster --classes 2"), capped("laws"));
    let result: Value = serde_json::from_slice(&classes.stdout).unwrap_or_default();
    assert_eq!(result["profiles"][0]["rows"], 300_000, "{}", String::from_utf8_lossy(&classes.stderr));
    assert!(laws.status.code() == Some(2) && String::from_utf8_lossy(&laws.stderr).contains("too large"));
}

#[test]
fn a_stray_word_is_refused_in_any_block() {
    let scratch = Scratch::new();
    let rows: String = (0..900_000).map(|row| format!("{},{}\n", row % 97, row % 89)).collect();
    let file = scratch.file("late.csv", format!("a,b\n{rows}3,oops\n4,5\n"));
    let message = refusal(&["cluster", &file, "--memory", "1M"]);
    assert!(message.contains("row 900002") && message.contains("oops"), "{message}");
}

#[test]
fn a_run_that_is_cut_short_still_writes_every_membership_that_it_read() {
    let scratch = Scratch::new();
    let file = scratch.file("long.csv", csv(&table(300_000)));
    let endless = "--classes 9 --restarts 1 --iterations 1000000000 --tolerance 0 --time-limit 1 --out";
    let out = scratch.path("out");
    let result = json(&[&["cluster", &file][..], &Vec::from_iter(endless.split(' ')), &[&out]].concat());
    let lines = std::fs::read_to_string(format!("{out}/memberships.csv")).unwrap().lines().count();
    assert!(result["stop"] == "time-limit" && lines > result["rows"].as_u64().unwrap() as usize);
}
