//! The run itself: threads, rules, limits, checkpoints and refusals.

use std::path::Path;
use std::process::Stdio;
use std::sync::atomic::Ordering;
use std::time::Duration;

use abduce::agenda::{Control, Event, Stop};
use abduce::classes::{self, Grounds, Report, Settings};
use abduce::table::{Cells, Table};
use serde_json::Value;

use crate::common::{Scratch, abduce, json, refusal, text};
use crate::simulated::{PENGUINS, Run, Simulated, normal};

fn grid(rows: usize, spacing: f64) -> Simulated {
    let rounded = |value: f64| (value * 1e3).round() / 1e3;
    Simulated::new(rows, 9, |k, random| [k % 3, k / 3].map(|at| rounded(spacing * at as f64 + normal(random))).into())
}

fn without(mut result: Value, fields: &[&str]) -> Value {
    fields.iter().for_each(|field| drop(result.as_object_mut().unwrap().remove(*field)));
    result
}

#[test]
fn the_number_of_threads_changes_nothing() {
    for csv in [std::fs::read_to_string(PENGUINS).unwrap(), grid(20_000, 4.0).csv()] {
        let [one, many] = ["1", "5"].map(|threads| Run::new(&csv, &["--threads", threads]));
        assert_eq!(one.file("model.json"), many.file("model.json"));
        assert_eq!(one.file("memberships.csv"), many.file("memberships.csv"));
        assert_eq!(without(one.result, &["seconds"]), without(many.result, &["seconds"]));
    }
}

/// Clusters `table` under the built-in rules, less those whose action is among `actions`.
fn without_rules(table: &Simulated, actions: &[&str]) -> Run {
    let (rules, scratch) = (std::fs::read_to_string("heuristics/classes.yaml").unwrap(), Scratch::new());
    let is_kept = |rule: &&str| !actions.iter().any(|action| rule.contains(&format!("do: {action}\n")));
    scratch.file("classes.yaml", rules.split("  - name:").filter(is_kept).collect::<Vec<_>>().join("  - name:"));
    table.cluster(&["--heuristics", &scratch.path("")])
}

#[test]
fn deleting_a_rule_loses_its_findings() {
    let table = grid(900, 7.0);
    let run = table.is_recovered(0.98);
    assert!(run.result["derivation"].as_array().unwrap().iter().any(|step| step["heuristic"] == "split-a-class"));
    assert!(without_rules(&table, &["split", "adopt"]).result["classes"].as_u64() <= Some(5));

    let noisy = Simulated::new(300, 2, |k, random| vec![7.0 * k as f64 + normal(random), normal(random)]);
    assert_eq!(noisy.cluster(&[]).family("x2"), "irrelevant");
    assert_eq!(without_rules(&noisy, &["recode"]).family("x2"), "normal");
    assert!(without_rules(&crate::continua::ratings(1500), &["seek-continuum"]).result["classes"].as_u64() > Some(1));
}

#[test]
fn a_run_that_is_killed_goes_on_from_its_checkpoint_to_the_same_result() {
    let scratch = Scratch::new();
    let table = scratch.file("table.csv", grid(40_000, 2.0).csv());
    let call = |out: &str, iterations: usize| {
        let flags = "--classes 12 --covariance full --restarts 1 --tolerance 0 --json --threads 1 --iterations";
        let mut command = abduce(&["cluster", &table, "--out", out]);
        command.args(flags.split(' ')).arg(iterations.to_string()).stdout(Stdio::piped());
        command
    };
    // The fit must outlast the second before its first checkpoint, however fast the machine is.
    let out = scratch.path("killed");
    let checkpoint = Path::new(&out).join("checkpoint.json");
    let is_killed = |iterations: &usize| {
        let mut child = call(&out, *iterations).spawn().unwrap();
        while !checkpoint.exists() && child.try_wait().unwrap().is_none() {
            std::thread::sleep(Duration::from_millis(5));
        }
        child.kill().unwrap();
        child.wait().unwrap();
        checkpoint.exists()
    };
    let iterations = (0..8).map(|doublings| 1000 << doublings).find(is_killed).unwrap();
    let saved = std::fs::read(&checkpoint).unwrap();
    let finish = |out: &str, iterations| {
        serde_json::from_slice::<Value>(&call(out, iterations).output().unwrap().stdout).unwrap()
    };
    let (resumed, unbroken) = (finish(&out, iterations), finish(&scratch.path("unbroken"), iterations));
    assert!(resumed["resumed"] == true && unbroken["resumed"] == false && !checkpoint.exists());
    assert_eq!(without(resumed, &["seconds", "resumed"]), without(unbroken, &["seconds", "resumed"]));

    let mut damaged: Value = serde_json::from_slice(&saved).unwrap();
    damaged["memory"]["leader"] = 999.into();
    std::fs::write(&checkpoint, damaged.to_string()).unwrap();
    assert_eq!(finish(&out, iterations)["resumed"], false, "a damaged checkpoint is passed over");

    std::fs::write(&checkpoint, saved).unwrap();
    assert_eq!(finish(&out, 3)["resumed"], false, "a checkpoint of other settings is passed over");
}

#[test]
fn a_checkpoint_of_version_1_is_still_read() {
    let saved = abduce::store::Saved::open(Path::new("tests/classes/checkpoint-v1.json")).unwrap();
    let checkpoint = serde_json::to_value(saved.parse::<abduce::classes::Checkpoint>().unwrap()).unwrap();
    assert_eq!(checkpoint["origin"]["rows"], 344);
}

#[test]
fn autoclass_files_declare_families_errors_and_independence() {
    let scratch = Scratch::new();
    let blobs = Simulated::two_blobs(|x, y| vec![x, (0.3 * y).exp()]);
    let header = "num_db2_format_defs 2\nnumber_of_attributes 2\nseparator_char ' '\n";
    scratch.file(
        "t.hd2",
        format!("{header}0 real location \"a\" error 0.3\n1 real scalar \"b\" zero_point 0.0 rel_error 0.01\n"),
    );
    scratch.file("t.model", "model_index 0 1\nsingle_normal_cn 0 1\n");
    let table = scratch.file("t.db2", blobs.rows.iter().map(|row| row.join(" ") + "\n").collect::<String>());
    let result = json(&["cluster", &table]);
    assert!(result["classes"] == 2 && result["covariance"].as_str().unwrap().starts_with("diagonal"));
    let column = |name: &str| result["columns"].as_array().unwrap().iter().find(|one| one["column"] == name).unwrap();
    assert!(column("a")["family"] == "normal" && column("b")["family"] == "log-normal");
    assert!(column("a")["step"].as_f64() > Some(0.3));
}

#[test]
fn reals_are_correlated_within_their_declared_blocks_and_nowhere_else() {
    let table = Simulated::new(500, 2, |k, random| {
        let shared = 0.8 * normal(random);
        (0..5).map(|j| 9.0 * ((k + j) % 2) as f64 + shared + normal(random)).collect()
    });
    let scratch = Scratch::new();
    let attributes: String = (0..5).map(|j| format!("{j} real location \"x{}\" error 0.001\n", j + 1)).collect();
    scratch.file("t.hd2", format!("num_db2_format_defs 2\nnumber_of_attributes 5\nseparator_char ' '\n{attributes}"));
    scratch.file("t.model", "model_index 0 3\nmulti_normal_cn 0 3\nmulti_normal_cn 1 4\nsingle_normal_cn 2\n");
    let data = scratch.file("t.db2", table.rows.iter().map(|row| row.join(" ") + "\n").collect::<String>());
    let csv = scratch.file("t.csv", table.csv());
    for call in [&[&*data][..], &[&csv, "--block", "x1,x4", "--block", "x2,x5"]] {
        let result = json(&[&["cluster", "--classes", "2", "--out", &scratch.path("out")], call].concat());
        assert!(result["covariance"].as_str().unwrap().starts_with("in blocks"), "{}", result["covariance"]);
        let model: Value = serde_json::from_slice(&std::fs::read(scratch.path("out/model.json")).unwrap()).unwrap();
        let name = |place: usize| model["attributes"][place]["column"].as_str().unwrap();
        let pairs = (0..5).flat_map(|i| (0..=i).map(move |j| (i, j)));
        let covariance = model["mixture"]["components"][0]["spread"]["covariance"].as_array().unwrap();
        let tied = pairs.zip(covariance).filter(|((i, j), entry)| i != j && entry.as_f64() != Some(0.0));
        let mut tied: Vec<_> = tied.map(|((i, j), _)| (name(i).min(name(j)), name(i).max(name(j)))).collect();
        tied.sort_unstable();
        assert_eq!(tied, [("x1", "x4"), ("x2", "x5")]);
    }
}

#[test]
fn a_time_limit_ends_an_endless_fit_with_its_best_so_far() {
    let flags = "--classes 9 --restarts 1 --iterations 1000000000 --tolerance 0 --time-limit 1.5";
    let run = grid(2000, 7.0).cluster(&flags.split(' ').collect::<Vec<_>>());
    assert!(run.result["stop"] == "time-limit" && run.result["classes"] == 9);
    assert_eq!(run.classes().len(), 2000);
}

/// The classes of a run that is interrupted after so many `tasks`, or else has only this `effort`.
fn cut_short(table: &Simulated, tasks: u64, effort: Option<f64>) -> Report {
    let column = |(j, name): (usize, &String)| {
        (name.clone(), Cells::numbers(table.rows.iter().map(|row| row[j].parse().unwrap()).collect()))
    };
    let table = Table::from_columns("simulated", table.headers.iter().enumerate().map(column)).unwrap();
    let control = Control::default();
    let mut listener = |event: Event<'_>, _: &_| match event {
        Event::TaskDone(task) if task.number == tasks => control.interrupt.store(true, Ordering::Relaxed),
        _ => {}
    };
    let settings = Settings { effort, ..Settings::default() };
    classes::find(&table, &settings, &Default::default(), &control, None, &mut listener).unwrap().report
}

#[test]
fn a_run_that_is_cut_short_still_doubts_its_classes() {
    let (ratings, blobs) = (crate::continua::ratings(1500), Simulated::two_blobs(|x, y| vec![x, y]));
    for tasks in [12, 30] {
        let report = cut_short(&ratings, tasks, None);
        assert!(report.stop == Stop::Interrupted && report.components > 1);
        assert_eq!((report.classes, cut_short(&blobs, tasks, None).classes), (1, 2));
    }
    let spent = cut_short(&ratings, u64::MAX, Some(0.02));
    assert_eq!((spent.stop, spent.grounds), (Stop::Budget, Grounds::Continuum));
}

#[test]
fn people_are_shown_what_sets_each_class_apart() {
    let shown = text(&["cluster", PENGUINS, "--ignore", "species", "--explain"]);
    for part in
        ["3 classes.", "Class 2: 124 rows (36%)", "217.2 ± 6.5 mm", "← chosen", "Most unusual rows", "How it was found"]
    {
        assert!(shown.contains(part), "{part} is not in:\n{shown}");
    }
}

#[test]
fn overrides_are_obeyed() {
    let csv = std::fs::read_to_string(PENGUINS).unwrap();
    let families = "body mass=log-normal,island=irrelevant";
    let run = Run::new(&csv, &["--classes", "5", "--family", families, "--tails", "6", "--independent"]);
    assert!(run.result["classes"] == 5 && run.result["tails"] == 6.0);
    assert_eq!([run.family("body mass"), run.family("island")], ["log-normal", "irrelevant"]);
    assert!(run.result["covariance"].as_str().unwrap().starts_with("diagonal"));
}

#[test]
fn tiny_and_degenerate_tables_have_an_answer() {
    let scratch = Scratch::new();
    let repeated = format!("a,b\n{}", "1.5,2\n7.25,3\n4,9\n".repeat(40));
    for csv in [
        "a,b\n1.5,2\n3.5,7\n",
        "a\n1.5\n9\n4\n",
        "a,b\n1.5,\n,2.5\n4,\n,7\n",
        "a,b\n1e300,1e-300\n-1e300,2e-300\n0,5e-300\n",
        &repeated,
    ] {
        let table = scratch.file("table.csv", csv);
        for flags in [&[][..], &["--classes", "2"], &["--classes", "2", "--covariance", "full"]] {
            assert!(json(&[&["cluster", &table], flags].concat())["log_likelihood"].is_f64(), "{csv} {flags:?}");
        }
    }
}

#[test]
fn wrong_calls_name_their_cause() {
    let scratch = Scratch::new();
    assert!(
        refusal(&["cluster", &scratch.file("same.csv", "a,b\n1,x\n1,x\n1,x\n")])
            .contains("no column can set rows apart")
    );
    let cases = [
        (["--classes", "0"], "from 1 to 200"),
        (["--tolerance", "0"], "give --iterations too"),
        (["--family", "sex=normal"], "`sex` cannot be normal"),
        (["--family", "bill length=count"], "whole numbers"),
        (["--family", "body mas=normal"], "did you mean `body mass`?"),
        (["--family", "sex=categroy"], "did you mean `category`?"),
        (["--block", "sex,body mass"], "`sex` must hold numbers"),
        (["--step", "body mass=0"], "must be above 0"),
    ];
    for (flags, cause) in cases {
        let message = refusal(&[&["cluster", PENGUINS], &flags[..]].concat());
        assert!(message.contains(cause), "{message}");
    }
}
