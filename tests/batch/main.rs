//! `abduce batch`, through the real binary.

#[path = "../common/mod.rs"]
mod common;

use std::fs;
use std::process::Stdio;

use common::{Scratch, abduce};
use serde_json::{Value, json};

/// Runs `jobs.yaml` into the folder `out`, and returns the exit status and the report.
fn batch(scratch: &Scratch, out: &str, flags: &[&str]) -> (i32, Value) {
    let (jobs, out) = (scratch.path("jobs.yaml"), scratch.path(out));
    let output = abduce(&[&["batch", &jobs, "--json", "--out", &out], flags].concat()).output().unwrap();
    let report = serde_json::from_slice(&output.stdout);
    (output.status.code().unwrap(), report.unwrap_or_else(|_| panic!("{}", String::from_utf8_lossy(&output.stderr))))
}

/// "a:done b:skipped"
fn statuses(report: &Value) -> String {
    let entry = |job: &Value| format!("{}:{}", job["name"].as_str().unwrap(), job["status"].as_str().unwrap());
    report["jobs"].as_array().unwrap().iter().map(entry).collect::<Vec<_>>().join(" ")
}

fn result(scratch: &Scratch, folder: &str) -> Value {
    serde_json::from_slice(&fs::read(scratch.path(&format!("{folder}/result.json"))).unwrap()).unwrap()
}

fn two_jobs() -> Scratch {
    let scratch = Scratch::new();
    scratch.file("a.csv", "x,y\n1,2\n3,5\n");
    scratch.file("b.csv", "x,y\n1,2\n3,7\n");
    scratch.file("jobs.yaml", "defaults: {run: inspect}\njobs:\n  - {table: a.csv}\n  - {table: b.csv}\n");
    scratch
}

#[test]
fn a_job_gives_what_its_command_would_print() {
    let scratch = two_jobs();
    let job = "{name: one, run: inspect, table: a.csv, ignore: [x], unit: {y: m}, keep_footer: true, header: yes}";
    let jobs = scratch.file("jobs.yaml", format!("jobs:\n  - {job}\n"));
    let alone = common::json(&["inspect", &scratch.path("a.csv"), "--ignore", "x", "--unit", "y=m"]);
    assert_eq!(batch(&scratch, "out", &[]).0, 0);
    assert_eq!(result(&scratch, "out/one"), alone);
    assert!(fs::read_to_string(scratch.path("out/one/report.txt")).unwrap().contains("2 to 5"));
    assert_eq!(common::json(&["batch", &jobs])["jobs"][0]["result"], alone);
    assert!(common::text(&["batch", &jobs]).contains("2 to 5"));
}

#[test]
fn globs_name_jobs_by_their_tables_and_pass_over_results() {
    let scratch = Scratch::new();
    for name in ["north/a.csv", "south/a.csv", "b [old].csv"] {
        scratch.file(name, "x,y\n1,2\n");
    }
    let jobs = "defaults: {run: inspect, ignore: x}\njobs:\n  - {name: all, table: '**/*.csv'}\n  \
        - {name: '{table}.whole', table: 'b [old].csv', ignore: null}\n";
    scratch.file("jobs.yaml", jobs);
    let first = statuses(&batch(&scratch, "out", &[]).1);
    assert_eq!(first, "all-b [old]:done all-north-a:done all-south-a:done b [old].whole:done");
    assert_eq!(statuses(&batch(&scratch, "out", &[]).1), first.replace("done", "skipped"));
    let width = |job| result(&scratch, job)["columns"].as_array().unwrap().len();
    assert_eq!([width("out/all-north-a"), width("out/b [old].whole")], [1, 2]);
}

#[test]
fn the_whole_file_is_checked_before_anything_runs() {
    let cases = [
        (
            "{name: b, run: inspect, table: a.csv, ignor: x}",
            "line 3: in the job `b`, unknown key `ignor`; did you mean `ignore`?",
        ),
        ("name: b\n    run: inspect\n    table: a.csv\n    seed: many", "line 6: in the job `b`, invalid value 'many'"),
        ("{run: inspekt, table: a.csv}", "in job 2, `inspekt` cannot be run; did you mean `inspect`?"),
        ("{run: batch, jobs: jobs.yaml}", "`batch` cannot be run"),
        ("{table: b.csv}", "`run` is missing"),
        ("{run: inspect}", "`table` is missing"),
        ("{run: inspect, table: 'none/*.csv'}", "matches no file"),
        ("{run: inspect, table: '-'}", "standard input"),
        ("{run: inspect, table: 'job:c/x.csv'}", "no earlier job is called `c`"),
        ("{run: inspect, table: b.csv, out: elsewhere}", "`out` is not a job's to choose"),
        ("{run: inspect, table: b.csv, heuristics: none}", "none"),
        ("{name: A, run: inspect, table: b.csv}", "two jobs are called `A`"),
        ("{name: ../b, run: inspect, table: b.csv}", "cannot name a folder"),
        ("{name: .., run: inspect, table: b.csv}", "cannot name a folder"),
        ("{name: 'C:\\b', run: inspect, table: b.csv}", "cannot name a folder"),
        ("{name: result.json, run: inspect, table: b.csv}", "a file that the batch writes"),
        ("{run: inspect, table: b.csv}\ndefaults: {sead: 1}", "line 4: unknown key `sead`; did you mean `seed`?"),
    ];
    let scratch = two_jobs();
    for (job, expected) in cases {
        let jobs = scratch.file("jobs.yaml", format!("jobs:\n  - {{run: inspect, table: a.csv}}\n  - {job}\n"));
        let message = common::refusal(&["batch", &jobs, "--out", &scratch.path("out")]);
        assert!(message.contains(expected), "{message}");
        assert!(!fs::exists(scratch.path("out")).unwrap());
    }
}

#[test]
fn a_failed_job_stops_no_other_and_leaves_no_stale_result() {
    let scratch = two_jobs();
    batch(&scratch, "out", &[]);
    scratch.file("a.csv", "x,y\n1,2\n3,=oops\n4,5\n");
    let notes = scratch.file("out/a/notes.txt", "mine");
    let (status, report) = batch(&scratch, "out", &["--force"]);
    assert_eq!((status, &*statuses(&report)), (1, "a:failed b:done"));
    assert!(fs::read_to_string(scratch.path("out/summary.csv")).unwrap().contains("row 3, column `y`"));
    assert!(!fs::exists(scratch.path("out/a/result.json")).unwrap() && fs::exists(notes).unwrap());
    assert_eq!(statuses(&batch(&scratch, "out", &[]).1), "a:failed b:skipped");
}

#[test]
fn only_a_change_runs_a_job_again() {
    let scratch = two_jobs();
    let again = |flags: &[&str]| statuses(&batch(&scratch, "out", flags).1);
    assert_eq!(again(&[]), "a:done b:done");
    scratch.file("a.csv", "x,y\n1,2\n3,5\n");
    assert_eq!(again(&["--threads", "1", "--time-limit", "100"]), "a:skipped b:skipped");
    scratch.file("a.csv", "x,y\n1,2\n3,6\n");
    assert_eq!(again(&[]), "a:done b:skipped");
    scratch.file("jobs.yaml", "jobs:\n  - {run: inspect, table: b.csv, labels: x}\n  - {table: a.csv, run: inspect}\n");
    assert_eq!(again(&[]), "b:done a:skipped");
    fs::remove_file(scratch.path("out/a/result.json")).unwrap();
    assert_eq!(again(&[]), "b:skipped a:done");
    scratch.file("out/b/report.txt", "");
    assert_eq!(again(&[]), "b:done a:skipped");
    assert_eq!(again(&["--seed", "7"]), "b:done a:done");
}

#[test]
fn a_saved_receipt_is_read_and_a_users_own_summary_is_kept() {
    let scratch = two_jobs();
    scratch.file("out/a/receipt.json", include_str!("fixtures/receipt-v1.json"));
    assert_eq!(statuses(&batch(&scratch, "out", &[]).1), "a:done b:done");
    assert_ne!(
        fs::read_to_string(scratch.path("out/a/receipt.json")).unwrap(),
        include_str!("fixtures/receipt-v1.json")
    );

    let own = scratch.file("other/summary.csv", "my,own\n");
    let message = common::refusal(&["batch", &scratch.path("jobs.yaml"), "--out", &scratch.path("other")]);
    assert!(message.contains("would be replaced"), "{message}");
    assert_eq!(fs::read_to_string(own).unwrap(), "my,own\n");
}

#[test]
fn deleting_a_rule_changes_what_the_batch_does() {
    let scratch = two_jobs();
    batch(&scratch, "out", &[]);
    let rules = include_str!("../../heuristics/batch.yaml").split("\n\n");
    scratch.file(
        "rules/batch.yaml",
        rules.filter(|rule| !rule.contains("run-changed-job")).collect::<Vec<_>>().join("\n\n"),
    );
    let (_, report) = batch(&scratch, "out", &["--heuristics", &scratch.path("rules")]);
    assert_eq!(statuses(&report), "a:not-run b:not-run");
}

#[test]
fn a_killed_batch_goes_on_to_the_same_results() {
    const JOBS: usize = 500;
    let scratch = Scratch::new();
    for job in 0..JOBS {
        let rows: String = (0..300).map(|row| format!("{},{}.5\n", row * job, row % 17)).collect();
        scratch.file(&format!("tables/{job:03}.csv"), format!("x,y\n{rows}"));
    }
    let jobs = scratch.file("jobs.yaml", "jobs:\n  - {run: inspect, table: tables/*.csv}\n");
    assert_eq!(batch(&scratch, "unbroken", &["--threads", "3"]).1["done"], json!(JOBS));

    let mut child = abduce(&["batch", &jobs, "--out", &scratch.path("broken")]).stdout(Stdio::null()).spawn().unwrap();
    while !fs::exists(scratch.path("broken/250/receipt.json")).unwrap() && child.try_wait().unwrap().is_none() {
        std::thread::yield_now();
    }
    child.kill().unwrap();
    child.wait().unwrap();
    let (status, report) = batch(&scratch, "broken", &[]);
    assert!(status == 0 && report["skipped"].as_u64() > Some(0) && report["unfinished"] == 0, "{report}");
    let files = |folder: String| {
        let file = |entry: fs::DirEntry| (entry.file_name(), fs::read(entry.path()).unwrap());
        fs::read_dir(scratch.path(&folder)).unwrap().flatten().map(file).collect::<std::collections::BTreeMap<_, _>>()
    };
    (0..JOBS).for_each(|job| assert_eq!(files(format!("broken/{job:03}")), files(format!("unbroken/{job:03}"))));
}

#[cfg(unix)]
#[test]
fn the_batchs_time_limit_stops_a_job_and_the_next_run_takes_it_up() {
    let scratch = two_jobs();
    fs::remove_file(scratch.path("a.csv")).unwrap();
    assert!(std::process::Command::new("mkfifo").arg(scratch.path("a.csv")).status().unwrap().success());
    let (status, report) = batch(&scratch, "out", &["--threads", "1", "--time-limit", "0.5"]);
    assert_eq!((status, &*statuses(&report), &report["cut_short"]), (0, "a:stopped b:not-run", &json!("time-limit")));
    fs::remove_file(scratch.path("a.csv")).unwrap();
    scratch.file("a.csv", "x\n1\n");
    assert_eq!(statuses(&batch(&scratch, "out", &[]).1), "a:done b:done");
}

#[test]
fn commands_mix_and_a_job_may_read_what_an_earlier_one_wrote() {
    let scratch = Scratch::new();
    let blob =
        |row: u32| format!("{},{}\n", f64::from(row % 2 * 20) + f64::from(row).sin(), f64::from(row * row).cos());
    scratch.file("blobs.csv", format!("x,y\n{}", (0..200).map(blob).collect::<String>()));
    let jobs = "defaults: {classes: 2, table: blobs.csv}\njobs:\n  - {name: fit, run: cluster}\n  \
        - {name: score, run: predict, model: 'job:fit/model.json'}\n  - {run: explore, tasks: 20}\n";
    scratch.file("jobs.yaml", jobs);
    let (status, report) = batch(&scratch, "out", &[]);
    assert_eq!((status, &*statuses(&report)), (0, "fit:done score:done explore:done"));
    assert_eq!(report["jobs"][0]["found"], "2 classes");
    let alone = common::json(&["cluster", &scratch.path("blobs.csv"), "--classes", "2"]);
    assert_eq!(result(&scratch, "out/fit")["log_likelihood"], alone["log_likelihood"]);
    assert_eq!(statuses(&batch(&scratch, "out", &[]).1), "fit:skipped score:skipped explore:skipped");

    scratch.file("blobs.csv", "");
    let (_, report) = batch(&scratch, "out", &[]);
    assert_eq!(report["jobs"][1]["error"], "it needs the job `fit`, which failed");
}
