//! The saved model, on new rows.

use approx::assert_relative_eq;

use crate::common::{Scratch, refusal, text};
use crate::wires;

const SPRING: &str = "tests/discover/model-v1.json";

/// The header and then the rows that a model gives for a table.
fn predict(model: &str, table: &str) -> Vec<Vec<String>> {
    let scratch = Scratch::new();
    let lines = text(&["predict", model, &scratch.file("new.csv", table)]);
    lines.lines().map(|line| line.split(',').map(str::to_owned).collect()).collect()
}

#[test]
fn a_stored_model_gives_each_row_its_range_and_that_ranges_law() {
    let lines = predict(SPRING, "x [cm]\n10\n90\n300\n");
    assert_eq!(lines[0], ["class", "p_1", "p_2", "outlier", "F [N]", "outside_range"]);
    for (line, (class, force, outside)) in
        lines[1..].iter().zip([("1", 2.4, "no"), ("2", 11.85, "no"), ("2", 21.3, "yes")])
    {
        assert_eq!([&line[0], &line[5]], [class, outside]);
        assert_relative_eq!(line[4].parse::<f64>().unwrap(), force, max_relative = 0.02);
    }
}

#[test]
fn a_model_gives_its_own_rows_the_memberships_of_its_run() {
    for (table, ignored) in [("datasets/orbits.csv", "primary"), ("datasets/penguins.csv", "species")] {
        let scratch = Scratch::new();
        text(&["discover", table, "--ignore", ignored, "--effort", "2", "--out", &scratch.path("run")]);
        let memberships = std::fs::read_to_string(scratch.path("run/memberships.csv")).unwrap();
        let predictions = text(&["predict", &scratch.path("run"), table]);
        assert_eq!(memberships.lines().count(), predictions.lines().count());
        memberships
            .lines()
            .zip(predictions.lines())
            .for_each(|(own, line)| assert!(line.starts_with(own), "{own} {line}"));
    }
}

#[test]
fn without_the_measured_value_each_class_has_its_say() {
    let scratch = Scratch::new();
    text(&["discover", &scratch.file("wires.csv", wires(90)), "--target", "I", "--out", &scratch.path("run")]);
    let lines = predict(&scratch.path("run"), "V,I\n9.4,2\n9.4,\n9.4,40\n");
    assert_eq!(lines[0][4..9], ["outlier", "I", "I in class 1", "I in class 2", "I in class 3"]);
    let number = |line: usize, cell: usize| lines[line][cell].parse::<f64>().unwrap();
    assert_relative_eq!(number(1, 5), 2.0, max_relative = 0.01);
    assert_eq!(lines[2][5], "");
    assert_relative_eq!(number(2, 6) + number(2, 7) + number(2, 8), 9.4 / 3.3 + 2.0 + 9.4 / 5.6, max_relative = 0.01);
    assert!(number(1, 4) < 0.1 && number(3, 4) > 0.9);
}

#[test]
fn a_damaged_model_and_a_table_that_does_not_suit_are_refused() {
    let scratch = Scratch::new();
    let mut model: serde_json::Value = serde_json::from_str(include_str!("model-v1.json")).unwrap();
    model["laws"][0].as_array_mut().unwrap().pop();
    let rows = scratch.file("new.csv", "x\n0.5\n");
    assert!(refusal(&["predict", &scratch.file("model.json", model.to_string()), &rows]).contains("damaged"));
    assert!(refusal(&["predict", SPRING, &scratch.file("other.csv", "y\n0.5\n")]).contains("no column `x`"));
    assert!(refusal(&["predict", SPRING, &scratch.file("times.csv", "x [s]\n0.5\n")]).contains("fitted in m"));
}
