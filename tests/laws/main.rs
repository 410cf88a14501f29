//! `abduce laws`, through the real binary.

#[path = "../common/mod.rs"]
mod common;

mod advice;
mod constants;
mod dependent;
mod lookalikes;
mod measured;
mod running;
mod simulated;
mod stored;

use std::fmt::Write;

use common::Scratch;
use rand::RngExt;
use rand_distr::StandardNormal;
use serde_json::Value;

/// Draws the cells of one simulated row.
struct Draw(abduce::random::Random);

impl Draw {
    fn within(&mut self, least: f64, most: f64) -> f64 {
        self.0.random_range(least..most)
    }

    /// The value with a relative error.
    fn noisy(&mut self, value: f64, error: f64) -> f64 {
        value * (1.0 + error * self.0.sample::<f64, _>(StandardNormal))
    }
}

/// A CSV of `rows` rows. A NaN becomes a gap.
fn simulate<const N: usize>(
    header: &str,
    rows: usize,
    seed: u64,
    mut row: impl FnMut(&mut Draw) -> [f64; N],
) -> String {
    let (mut draw, mut text) = (Draw(abduce::random::stream(seed, 0)), format!("{header}\n"));
    for _ in 0..rows {
        let cells = row(&mut draw).map(|value| if value.is_nan() { String::new() } else { value.to_string() });
        writeln!(text, "{}", cells.join(",")).unwrap();
    }
    text
}

/// A table of `x` and `y`, with a column `kind`. `kind` gives each row's label, and a factor for its `y`.
fn labelled(table: &str, kind: impl Fn(usize) -> (&'static str, f64)) -> String {
    let line = |(row, line): (usize, &str)| {
        let ((x, y), (label, factor)) = (line.split_once(',').unwrap(), kind(row));
        format!("{label},{x},{}\n", y.parse::<f64>().unwrap() * factor)
    };
    "kind,x,y\n".to_owned() + &table.lines().skip(1).enumerate().map(line).collect::<String>()
}

/// The JSON for a table with this content.
fn laws(table: &str, flags: &[&str]) -> Value {
    let scratch = Scratch::new();
    common::json(&[&["laws", &scratch.file("table.csv", table), "--effort", "3"], flags].concat())
}

/// An equation's text with each number that has a point, or more than three digits, replaced by `#`.
fn form(law: &Value) -> String {
    let text = law["text"].as_str().unwrap_or("no law");
    let mut form = String::new();
    let mut rest = text;
    while let Some(start) = rest.find(|c: char| c.is_ascii_digit()) {
        let (_, length) = fast_float2::parse_partial::<f64, _>(&rest[start..]).unwrap();
        let number = &rest[start..start + length];
        form = form + &rest[..start] + if number.contains(['.', 'e']) || length > 3 { "#" } else { number };
        rest = &rest[start + length..];
    }
    form + rest
}

fn fitted(law: &Value, at: usize) -> f64 {
    law["fitted"][at]["value"].as_f64().unwrap()
}
