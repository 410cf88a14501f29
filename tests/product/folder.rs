//! An `--out` folder that is not empty, or that cannot take what is written.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use crate::common::{Scratch, abduce, refusal, text};
use crate::{PLANETS, SEARCHES, TREES};

/// The files directly in a folder, with their content.
fn files(folder: &str) -> BTreeMap<String, Vec<u8>> {
    let file = |entry: fs::DirEntry| Some((entry.file_name().into_string().ok()?, fs::read(entry.path()).ok()?));
    fs::read_dir(folder).unwrap().flatten().filter_map(file).collect()
}

fn folders(folder: &str) -> Vec<String> {
    let entries = fs::read_dir(folder).unwrap().flatten().filter(|entry| entry.path().is_dir());
    entries.map(|entry| entry.file_name().into_string().unwrap()).collect()
}

fn save(call: &[&str], out: &str) {
    text(&[call, &["--out", out]].concat());
}

#[test]
fn each_command_takes_the_place_of_the_last_which_is_kept_whole() {
    let scratch = Scratch::new();
    let (out, jobs) = (scratch.path("out"), scratch.file("jobs.yaml", "jobs: [{run: explore, tasks: 5}]"));
    scratch.file("out/notes.txt", "mine");
    let others: [&[&str]; 3] = [&["batch", &jobs], &["laws", PLANETS], &["laws", PLANETS, "--target", "period"]];
    let mut last: Option<(&str, BTreeMap<_, _>)> = None;
    for (number, call) in SEARCHES.into_iter().chain(others).enumerate() {
        let fresh = scratch.path(&format!("fresh-{number}"));
        save(call, &fresh);
        save(call, &out);
        let mut now = files(&out);
        assert_eq!(now.remove("notes.txt").unwrap(), b"mine");
        assert_eq!(Vec::from_iter(now.keys()), Vec::from_iter(files(&fresh).keys()), "{call:?}");
        if let Some((command, before)) = last.replace((call[0], now)) {
            assert!(files(&format!("{out}/earlier/{number}-{command}")) == before, "{call:?}");
        }
    }
}

#[test]
fn the_same_call_replaces_its_results_unless_they_were_edited() {
    let scratch = Scratch::new();
    let out = scratch.path("out");
    save(&["laws", PLANETS], &out);
    save(&["laws", PLANETS, "--json", "--threads", "1"], &out);
    assert!(folders(&out).is_empty());

    scratch.file("out/laws.py", "# my own notes");
    let said = abduce(&["laws", PLANETS, "--out", &out]).output().unwrap().stderr;
    assert!(String::from_utf8(said).unwrap().contains("1-laws"));
    assert_eq!(files(&format!("{out}/earlier/1-laws"))["laws.py"], b"# my own notes");
    assert!(files(&out)["laws.py"].starts_with(b"import"));
}

#[test]
fn no_file_of_the_users_is_lost_whatever_it_is_called() {
    let scratch = Scratch::new();
    for (number, call) in SEARCHES.into_iter().take(4).enumerate() {
        let fresh = scratch.path(&format!("fresh-{number}"));
        save(call, &fresh);
        let checkpoint = (call[0] == "cluster").then(|| "checkpoint.json".to_owned());
        for name in files(&fresh).into_keys().chain(checkpoint).filter(|name| !name.starts_with('.')) {
            let folder = format!("{number}-{name}");
            let (own, out) = (scratch.file(&format!("{folder}/{name}"), "mine"), scratch.path(&folder));
            let output = abduce(&[call, &["--out", &out]].concat()).output().unwrap();
            let said = String::from_utf8(output.stderr).unwrap();
            if output.status.success() {
                assert!(said.contains("1-files") && !name.ends_with(".json"), "{name}: {said}");
                assert_eq!(files(&format!("{out}/earlier/1-files"))[&name], b"mine");
            } else {
                assert!(said.contains(&own) && said.contains("choose another --out"), "{said}");
                assert_eq!(files(&out), [(name, b"mine".into())].into());
            }
        }
    }
}

#[test]
fn an_input_never_makes_way() {
    let scratch = Scratch::new();
    let table = scratch.file("own/memberships.csv", fs::read(TREES).unwrap());
    assert!(refusal(&["cluster", &table, "--out", &scratch.path("own")]).contains("is read by this run"));
    assert_eq!(fs::read(&table).unwrap(), fs::read(TREES).unwrap());

    let out = scratch.path("out");
    save(&["cluster", TREES], &out);
    let (before, memberships, model) =
        (files(&out), format!("{out}/memberships.csv"), format!("{out}/../out/model.json"));
    for call in [&["inspect", &memberships][..], &["predict", &out, TREES], &["predict", &model, TREES]] {
        assert!(refusal(&[call, &["--out", &out]].concat()).contains("try --out"));
    }
    save(&["predict", &out, TREES], &format!("{out}/predict"));
    assert!(files(&out) == before);
}

#[test]
fn a_refused_run_changes_nothing() {
    let scratch = Scratch::new();
    refusal(&["laws", "absent.csv", "--out", &scratch.path("new/out")]);
    assert!(!Path::new(&scratch.path("new")).exists());

    let out = scratch.path("out");
    save(&["laws", PLANETS], &out);
    let before = files(&out);
    refusal(&["laws", PLANETS, "--target", "absent", "--out", &out]);
    assert!(files(&out) == before && folders(&out).is_empty());
}

#[test]
fn a_manifest_of_version_1_is_read_and_reaches_no_other_folder() {
    let scratch = Scratch::new();
    scratch.file("out/.abduce.json", include_str!("manifest-v1.json"));
    scratch.file("out/result.json", "old");
    let notes = scratch.file("notes.txt", "mine");
    save(&["inspect", PLANETS], &scratch.path("out"));
    assert_eq!(files(&scratch.path("out/earlier/1-cluster"))["result.json"], b"old");
    assert!(Path::new(&notes).exists());
}

#[test]
fn two_runs_do_not_share_a_folder_and_a_killed_one_leaves_nothing_in_the_way() {
    let scratch = Scratch::new();
    let (out, stdin) = (scratch.path("out"), std::process::Stdio::piped());
    let mut waiting = abduce(&["inspect", "-", "--out", &out]).stdin(stdin).spawn().unwrap();
    // It reads only once it has the folder, and a pipe holds less than this.
    std::io::Write::write_all(waiting.stdin.as_mut().unwrap(), "1,2\n".repeat(100_000).as_bytes()).unwrap();
    let second = abduce(&["laws", PLANETS, "--out", &out]).output().unwrap();
    waiting.kill().unwrap();
    waiting.wait().unwrap();
    assert_eq!(second.status.code(), Some(1));
    assert!(String::from_utf8(second.stderr).unwrap().contains("another run of abduce is writing there"));
    save(&["laws", PLANETS], &out);
    assert!(folders(&out).is_empty());
}

#[cfg(unix)]
#[test]
fn a_write_that_fails_leaves_the_last_run_as_it_was_and_prints_the_result() {
    let scratch = Scratch::new();
    let out = scratch.path("out");
    save(&["laws", TREES], &out);
    let before = files(&out);
    for call in &SEARCHES[..4] {
        let mut shell = std::process::Command::new("sh");
        shell.args(["-c", r#"ulimit -f 4; exec "$@""#, "sh", env!("CARGO_BIN_EXE_abduce"), "--json", "--out", &out]);
        let output = shell.args(*call).output().unwrap();
        let said = String::from_utf8(output.stderr).unwrap();
        assert_eq!(output.status.code(), Some(1), "{said}");
        assert!(said.contains("raise the limit") && said.contains(&out) && !said.contains("draft"), "{said}");
        assert!(serde_json::from_slice::<serde_json::Value>(&output.stdout).is_ok(), "{call:?}");
        assert!(files(&out) == before && folders(&out).is_empty(), "{call:?}");
    }
}

#[test]
fn a_call_is_the_same_by_the_file_that_it_reads_and_not_by_its_spelling() {
    let scratch = Scratch::new();
    let out = scratch.path("out");
    // What a shell makes for `> out/result.json`.
    scratch.file("out/result.json", "");
    save(&["inspect", PLANETS], &out);
    save(&["inspect", &format!("./{PLANETS}")], &out);
    assert!(folders(&out).is_empty());
    for table in [TREES, PLANETS] {
        let piped = abduce(&["inspect", "-", "--out", &out]).stdin(fs::File::open(table).unwrap()).output();
        assert!(piped.unwrap().status.success());
    }
    assert_eq!(folders(&format!("{out}/earlier")).len(), 2);
}

#[test]
fn a_checkpoint_does_not_stay_among_another_commands_files() {
    let scratch = Scratch::new();
    let checkpoint = scratch.file("out/checkpoint.json", include_str!("../classes/checkpoint-v1.json"));
    save(&["inspect", PLANETS], &scratch.path("out"));
    assert!(!Path::new(&checkpoint).exists() && files(&scratch.path("out/earlier/1-files")).len() == 1);
}

#[test]
fn a_job_of_a_batch_loses_nothing_either() {
    let scratch = Scratch::new();
    let (out, job) = (scratch.path("out"), scratch.path("out/k"));
    let run = |keys: &str| {
        let jobs = scratch.file("jobs.yaml", format!("jobs: [{{name: k, {keys}}}]"));
        String::from_utf8(abduce(&["batch", &jobs, "--out", &out]).output().unwrap().stdout).unwrap()
    };
    let table = scratch.file("x.csv", fs::read(TREES).unwrap());
    for name in ["result.json", "report.txt", "receipt.json"] {
        let own = scratch.file(&format!("out/k/{name}"), "mine");
        assert!(run("run: cluster, table: x.csv").contains("would be replaced"));
        assert_eq!(fs::read(&own).unwrap(), b"mine");
        fs::remove_file(own).unwrap();
    }
    assert!(run("run: cluster, table: x.csv").contains("1 done"));
    let before = files(&job);
    assert!(run("run: inspect, table: out/k/memberships.csv").contains("is read by this run"));
    assert!(files(&job) == before);

    scratch.file("out/k/report.txt", "my notes");
    assert!(run("run: cluster, table: x.csv").contains("1 done"));
    assert_eq!(files(&format!("{job}/earlier/1-cluster"))["report.txt"], b"my notes");

    fs::remove_file(table).unwrap();
    assert!(run("run: cluster, table: x.csv").contains("1 failed"));
    assert!(files(&job).is_empty() && files(&format!("{job}/earlier/2-cluster")).contains_key("model.json"));
}

#[test]
fn a_damaged_manifest_costs_a_batch_no_file_and_no_job() {
    let scratch = Scratch::new();
    scratch.file("a.csv", "x\n1.5\n2\n");
    let jobs = scratch.file("jobs.yaml", "jobs: [{name: job, run: inspect, table: a.csv}]");
    let run = || text(&["batch", &jobs, "--force", "--out", &scratch.path("out")]);
    run();
    scratch.file("out/.abduce.json", "{\"format\": \"abduce-man");
    scratch.file("out/result.json", "my notes");
    let listed = std::fs::read_to_string(scratch.path("out/job/.abduce.json")).unwrap();
    let own_names = r#""files": {".abduce.json": "0", ".abduce-draft": "0", "earlier": "0","#;
    scratch.file("out/job/.abduce.json", listed.replace(r#""files": {"#, own_names));
    assert!(run().contains("1 done"));
    assert_eq!(std::fs::read_to_string(scratch.path("out/earlier/1-files/result.json")).unwrap(), "my notes");
}
