//! Simulated tables whose classes are known, and runs on them.

use std::collections::HashMap;

use abduce::random::{Random, stream};
use rand::RngExt;
use serde_json::Value;

use crate::common::{Scratch, json};

pub const PENGUINS: &str = "datasets/penguins.csv";

pub fn normal(random: &mut Random) -> f64 {
    random.sample(rand_distr::StandardNormal)
}

/// Rows of cells, each with its true class.
#[derive(Clone)]
pub struct Simulated {
    pub headers: Vec<String>,
    pub rows: Vec<Vec<String>>,
    pub labels: Vec<usize>,
}

impl Simulated {
    /// `draw` makes a row of numbers for a class, with NaN for a gap. The columns are x1, x2 and so on.
    pub fn new(rows: usize, classes: usize, mut draw: impl FnMut(usize, &mut Random) -> Vec<f64>) -> Self {
        let mut random = stream(7, rows as u64);
        let labels: Vec<usize> = (0..rows).map(|_| random.random_range(0..classes)).collect();
        let cell = |value: f64| if value.is_nan() { String::new() } else { value.to_string() };
        let rows: Vec<Vec<String>> =
            labels.iter().map(|&k| draw(k, &mut random).into_iter().map(cell).collect()).collect();
        Self { headers: (1..=rows[0].len()).map(|j| format!("x{j}")).collect(), rows, labels }
    }

    /// 300 rows from unit Gaussians at (0, 0) and (6, 6), each passed through `change`.
    pub fn two_blobs(change: impl Fn(f64, f64) -> Vec<f64>) -> Self {
        Self::new(300, 2, |k, random| change(6.0 * k as f64 + normal(random), 6.0 * k as f64 + normal(random)))
    }

    /// Adds a column of text, made from each row's class.
    pub fn with(mut self, header: &str, mut draw: impl FnMut(usize, &mut Random) -> String) -> Self {
        let mut random = stream(8, self.headers.len() as u64);
        self.headers.push(header.into());
        self.rows.iter_mut().zip(&self.labels).for_each(|(row, &k)| row.push(draw(k, &mut random)));
        self
    }

    pub fn reversed(mut self) -> Self {
        self.rows.iter_mut().chain([&mut self.headers]).for_each(|row| row.reverse());
        self
    }

    pub fn csv(&self) -> String {
        [&self.headers].into_iter().chain(&self.rows).map(|row| row.join(",") + "\n").collect()
    }

    pub fn cluster(&self, flags: &[&str]) -> Run {
        Run::new(&self.csv(), flags)
    }

    /// Asserts that the defaults find the true number of classes, with at least this adjusted Rand index.
    #[track_caller]
    pub fn is_recovered(&self, least: f64) -> Run {
        let run = self.cluster(&[]);
        assert_eq!(run.result["classes"], self.labels.iter().max().unwrap() + 1, "{:#}", run.result["tried"]);
        let agreement = agreement(&self.labels, &run.classes());
        assert!(agreement >= least, "adjusted Rand index {agreement}");
        run
    }
}

/// A finished `abduce cluster --out`.
pub struct Run {
    pub scratch: Scratch,
    pub table: String,
    pub out: String,
    pub result: Value,
}

impl Run {
    pub fn new(csv: &str, flags: &[&str]) -> Self {
        let scratch = Scratch::new();
        let (table, out) = (scratch.file("table.csv", csv), scratch.path("out"));
        let result = json(&[&["cluster", &table, "--out", &out], flags].concat());
        Self { scratch, table, out, result }
    }

    pub fn file(&self, name: &str) -> String {
        std::fs::read_to_string(format!("{}/{name}", self.out)).unwrap()
    }

    pub fn classes(&self) -> Vec<usize> {
        column(&self.file("memberships.csv"), "class").into_iter().map(|class| class as usize).collect()
    }

    pub fn family(&self, column: &str) -> &str {
        let mut columns = self.result["columns"].as_array().unwrap().iter();
        columns.find(|one| one["column"] == column).unwrap()["family"].as_str().unwrap()
    }
}

/// One column of numbers from a plain CSV.
pub fn column(csv: &str, header: &str) -> Vec<f64> {
    let mut lines = csv.lines().map(|line| line.split(','));
    let place = lines.next().unwrap().position(|name| name == header).unwrap();
    lines.map(|mut cells| cells.nth(place).unwrap().parse().unwrap()).collect()
}

/// The adjusted Rand index.
pub fn agreement(a: &[usize], b: &[usize]) -> f64 {
    let pairs = |key: &dyn Fn(usize) -> (usize, usize)| {
        let mut counts: HashMap<_, f64> = HashMap::new();
        (0..a.len()).for_each(|row| *counts.entry(key(row)).or_default() += 1.0);
        counts.values().map(|count| count * (count - 1.0) / 2.0).sum::<f64>()
    };
    let (both, first, second) = (pairs(&|row| (a[row], b[row])), pairs(&|row| (a[row], 0)), pairs(&|row| (0, b[row])));
    let chance = first * second / pairs(&|_| (0, 0));
    if both == first && both == second { 1.0 } else { (both - chance) / ((first + second) / 2.0 - chance) }
}
