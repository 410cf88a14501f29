//! `abduce predict` on saved classes.

use rand::RngExt;

use crate::common::{Scratch, json, refusal, text};
use crate::simulated::{Run, Simulated, column};

/// Written by version 1 of the format, from the penguins without their species.
const FIXTURE: &str = "tests/classes/penguins-v1.json";

fn coloured_blobs() -> (Simulated, Run) {
    let colour = |k: usize, random: &mut abduce::random::Random| {
        ["red", "blue"][k ^ usize::from(random.random_bool(0.2))].to_owned()
    };
    let table = Simulated::two_blobs(|x, y| vec![x, y]).with("colour", colour);
    let run = table.is_recovered(0.98);
    (table, run)
}

#[test]
fn columns_may_come_in_any_order_and_among_others() {
    let (table, run) = coloured_blobs();
    let other = run.scratch.file("other.csv", table.with("note", |_, _| "seen".into()).reversed().csv());
    assert_eq!(text(&["predict", &format!("{}/model.json", run.out), &other]), run.file("memberships.csv"));
}

#[test]
fn gaps_and_unseen_levels_say_nothing() {
    let (_, run) = coloured_blobs();
    let new = run.scratch.file("new.csv", "x1,x2,colour\n3,3,\n3,3,green\n3,3,red\n0,,\n6,,\n,,green\n");
    let weights = column(&text(&["predict", &run.out, &new]), "p_1");
    assert!(weights[0] == weights[1] && weights[1] != weights[2]);
    assert!((weights[3] - weights[4]).abs() > 0.99);
    approx::assert_abs_diff_eq!(weights[5], run.result["profiles"][0]["share"].as_f64().unwrap(), epsilon = 0.01);
    let fewer = run.scratch.file("fewer.csv", "x1,x2\n3,3\n0,0\n");
    assert_eq!(json(&["predict", &run.out, &fewer])["absent"], serde_json::json!(["colour"]));
}

#[test]
fn identifiers_are_kept_and_stay_text_in_a_spreadsheet() {
    let mut count = 0;
    let name = |_, _: &mut _| {
        count += 1;
        format!("=bird{count}")
    };
    let run = Simulated::two_blobs(|x, y| vec![x, y]).with("name", name).cluster(&[]);
    let memberships = run.file("memberships.csv");
    assert!(
        memberships.starts_with("name,class,p_1,p_2") && memberships.contains("'=bird300,"),
        "{}",
        &memberships[..80]
    );
    assert_eq!(text(&["predict", &run.out, &run.table]), memberships);
}

#[test]
fn a_saved_model_of_version_1_still_predicts() {
    assert_eq!(json(&["predict", FIXTURE, crate::simulated::PENGUINS])["classes"], 3);
    let scratch = Scratch::new();
    let birds = scratch.file("birds.csv", "bill length [mm],flipper length [mm]\n38,188\n48,218\n51,195\n");
    assert_eq!(column(&text(&["predict", FIXTURE, &birds]), "class"), [1.0, 2.0, 3.0]);
}

#[test]
fn what_cannot_be_predicted_is_refused_and_leaves_no_file() {
    let scratch = Scratch::new();
    let out = scratch.path("out");
    let refused = |model: &str, csv: &str| refusal(&["predict", model, &scratch.file("new.csv", csv), "--out", &out]);
    assert!(refused(FIXTURE, "a,b\n1,2\n3,5\n").contains("none of the model's columns"));
    assert!(
        refused(FIXTURE, "body mass [kg]\n4.1\n3.2\n").contains("`body mass` is in kg, and the model was fitted in g")
    );
    assert!(refused(FIXTURE, "body mass [g],sex\nheavy,male\nlight,male\n").contains("`heavy`"));
    let mut damaged: serde_json::Value = serde_json::from_str(&std::fs::read_to_string(FIXTURE).unwrap()).unwrap();
    damaged["mixture"]["components"][0]["mean"] = serde_json::json!([1.0]);
    assert!(refused(&scratch.file("damaged.json", damaged.to_string()), "sex\nmale\n").contains("damaged"));
    assert!(!std::path::Path::new(&format!("{out}/memberships.csv")).exists());
}

#[cfg(target_os = "linux")]
#[test]
fn memory_stays_that_of_a_block_of_rows() {
    use std::io::Write;
    use std::process::Stdio;

    let (table, run) = coloured_blobs();
    let csv = table.csv();
    let (header, rows) = csv.split_once('\n').unwrap();
    let mut predict = crate::common::abduce(&["predict", &run.out, "-", "--json", "--threads", "2"]);
    let mut child = predict.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut input = child.stdin.take().unwrap();
    writeln!(input, "{header}").unwrap();
    let mut peak_after = |copies: usize| {
        (0..copies).for_each(|_| input.write_all(rows.as_bytes()).unwrap());
        let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
        let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap();
        peak.trim_end_matches("kB").trim().parse::<usize>().unwrap()
    };
    let (early, late) = (peak_after(5_000), peak_after(15_000));
    drop(input);
    let summary: serde_json::Value = serde_json::from_slice(&child.wait_with_output().unwrap().stdout).unwrap();
    assert_eq!(summary["rows"], 6_000_000);
    // The further rows would take 90 MB as columns.
    assert!(late < early + 30_000, "{early} kB, then {late} kB");
}

#[test]
fn an_empty_row_of_the_file_has_a_line_and_changes_nothing_else() {
    let table = crate::simulated::Simulated::two_blobs(|x, y| vec![x, y]);
    let mut spaced = table.clone();
    for row in [300, 100, 100, 7] {
        spaced.rows.insert(row, vec![String::new(); 2]);
    }
    let (clean, spaced) = (table.cluster(&[]), spaced.cluster(&[]));
    assert_eq!(spaced.result["profiles"], clean.result["profiles"]);
    let mut classes = spaced.classes();
    assert_eq!([102, 101, 7].map(|row| classes.remove(row)), [1; 3]);
    assert_eq!(classes, clean.classes());
}

#[test]
fn a_model_remembers_what_stood_for_a_gap() {
    let table = crate::simulated::Simulated::two_blobs(|x, y| vec![x, if x.fract() > 0.8 { -999.0 } else { y }]);
    let run = table.cluster(&["--missing", "-999"]);
    assert_eq!(text(&["predict", &run.out, &run.table]), run.file("memberships.csv"));
}

#[test]
fn a_header_may_change_its_case() {
    let csv = std::fs::read_to_string(crate::simulated::PENGUINS).unwrap();
    let run = crate::simulated::Run::new(&csv, &["--ignore", "species"]);
    let shouted = run.scratch.file("new.csv", csv.replacen("island,bill length", "Island,BILL LENGTH", 1));
    assert_eq!(text(&["predict", &run.out, &shouted]), run.file("memberships.csv"));
}

#[test]
fn truths_are_the_same_labels_in_any_case() {
    let table = crate::simulated::Simulated::two_blobs(|x, y| vec![x, y]);
    let run = table.with("ripe", |class, _| ["FALSE", "TRUE"][class].into()).cluster(&[]);
    let scored = crate::common::text(&["predict", &run.out, &run.scratch.file("new.csv", "ripe\nTrue\nFalse\nTrue\n")]);
    let classes = crate::simulated::column(&scored, "class");
    assert!(classes[0] != classes[1] && classes[0] == classes[2], "{scored}");
}
