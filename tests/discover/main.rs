//! `abduce discover`, through the real binary. The tables are simulated, unless they come from `datasets`.

#[path = "../common/mod.rs"]
mod common;

mod classes;
mod command;
mod conjectures;
mod predicting;
mod ranges;
mod words;

use rand::RngExt;
use rand_distr::StandardNormal;
use serde_json::Value;

use common::Scratch;

/// The random numbers of one table.
struct Dice(abduce::random::Random);

impl Dice {
    fn between(&mut self, least: f64, most: f64) -> f64 {
        self.0.random_range(least..most)
    }

    fn normal(&mut self) -> f64 {
        self.0.sample(StandardNormal)
    }

    /// The value with an error of 1%.
    fn measured(&mut self, value: f64) -> f64 {
        value * (1.0 + 0.01 * self.normal())
    }
}

/// A table whose lines are made by `line` from their numbers.
fn table(header: &str, rows: usize, mut line: impl FnMut(usize, &mut Dice) -> String) -> String {
    let mut dice = Dice(abduce::random::stream(7, rows as u64));
    (0..rows).fold(format!("{header}\n"), |text, row| text + &line(row, &mut dice) + "\n")
}

/// Wires of three resistances, in turn, on one range of voltages.
fn wires(rows: usize) -> String {
    table("V,I", rows, |row, dice| {
        let volts = dice.between(1.0, 12.0);
        format!("{volts},{}", dice.measured(volts / [3.3, 4.7, 5.6][row % 3]))
    })
}

/// The result for a table, and each row's class in `memberships.csv`.
fn discover(table: &str, flags: &[&str]) -> (Value, Vec<usize>) {
    let scratch = Scratch::new();
    let (path, out) = (scratch.file("table.csv", table), scratch.path("out"));
    let result = common::json(&[&["discover", &path, "--out", &out], flags].concat());
    let memberships = std::fs::read_to_string(scratch.path("out/memberships.csv")).unwrap();
    let place = memberships.split(',').position(|header| header == "class").unwrap();
    let classes = memberships.lines().skip(1).map(|line| line.split(',').nth(place).unwrap().parse().unwrap());
    (result, classes.collect())
}

/// The share of the rows that are in the commonest class of their group, where row `i` is of group `i % groups`.
fn agreement(classes: &[usize], groups: usize) -> f64 {
    let count =
        |group: usize, class: usize| classes[group..].iter().step_by(groups).filter(|&&own| own == class).count();
    let commonest = |group: usize| (1..=groups).map(|class| count(group, class)).max().unwrap();
    (0..groups).map(commonest).sum::<usize>() as f64 / classes.len() as f64
}

/// The words of each conjecture or trend.
fn statements(list: &Value) -> Vec<&str> {
    list.as_array().unwrap().iter().map(|own| own["statement"].as_str().unwrap()).collect()
}
