//! What `predict` does alike for every kind of model. The tables are simulated.

use serde_json::json;

use crate::common::{self, Scratch};

/// Saves the model that `command` finds for rods of two metals, which have a number each.
fn model(scratch: &Scratch, command: &[&str]) -> String {
    let rod = |rod: usize| {
        let (metal, density) = [("lead", 11.3), ("iron", 7.9)][rod % 2];
        let volume = 20.0 * (rod % 2) as f64 + 5.0 + (rod as f64).sin() + (0.37 * (rod * rod) as f64).sin();
        format!("{},{metal},{volume},{}\n", rod + 1, density * volume)
    };
    let table = scratch.file("rods.csv", "rod,metal,volume,mass\n".to_owned() + &(0..60).map(rod).collect::<String>());
    let out = scratch.path(command[0]);
    common::json(&[command, &[&table, "--out", &out]].concat());
    out
}

const COMMANDS: [&[&str]; 3] =
    [&["laws", "--target", "mass"], &["cluster", "--classes", "2"], &["discover", "--target", "mass"]];

#[test]
fn lines_that_were_left_out_and_unknown_labels_are_told() {
    let scratch = Scratch::new();
    let new = scratch.file("new.csv", "rod,metal,volume\n70,LEAD,5\n#71,lead,5\n72,tin,6\n90,Iron,25\nMean,,12\n");
    for command in COMMANDS {
        let model = model(&scratch, command);
        let summary = common::json(&["predict", &model, &new]);
        assert_eq!((&summary["rows"], &summary["unknown_labels"]), (&json!(3), &json!({"metal": 1})), "{command:?}");
        assert_eq!(summary["left_out"], json!(["1 line below the table (`Mean,,12`)", "1 comment line"]));
        let run = common::abduce(&["predict", &model, &new]).output().unwrap();
        assert!(String::from_utf8(run.stderr).unwrap().contains("1 comment line"));
        let lines = String::from_utf8(run.stdout).unwrap();
        assert!(lines.lines().map(|line| line.split(',').next().unwrap()).eq(["rod", "70", "72", "90"]), "{lines}");
    }
}

#[test]
fn an_empty_row_keeps_its_line() {
    let scratch = Scratch::new();
    let new = scratch.file("new.csv", "metal,volume\n,\nlead,2\n,\nlead,4\n");
    for command in COMMANDS {
        assert_eq!(common::text(&["predict", &model(&scratch, command), &new]).lines().count(), 5, "{command:?}");
    }
    let lines = common::text(&["predict", &scratch.path("laws"), &new]);
    assert!(lines.contains("\n3,,no\n4,45.2"), "{lines}");
}

#[test]
fn a_batch_whose_jobs_need_each_other_is_checked_with_no_folder() {
    let scratch = Scratch::new();
    let jobs = "jobs:\n- {name: fit, run: laws, table: a.csv}\n- {run: predict, model: job:fit, table: b.csv}\n";
    assert_eq!(common::text(&["batch", &scratch.file("jobs.yaml", jobs), "--check"]).lines().count(), 2);
}
