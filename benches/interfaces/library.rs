//! Times one feature through the Rust library, for `timings.py`: `library FEATURE TABLE [TARGET]`.
//!
//! For each line on standard input it does the work once, and prints the seconds. The table is read beforehand.

use std::io::stdin;
use std::path::Path;
use std::time::Instant;

use abduce::classes::{self, Covariance};
use abduce::concepts::{self, Exploration};
use abduce::table::Table;
use abduce::{Result, discover, laws, report};
use rayon::prelude::*;

#[global_allocator]
static HEAP: abduce::Heap = abduce::Heap;

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    let [feature, path, rest @ ..] = &arguments[..] else { return Ok(()) };
    let read = || Table::read(Path::new(path), &Default::default(), &Default::default());
    let (table, target) = (read()?, rest.first().cloned());
    let cluster =
        |settings| classes::find(&table, &settings, &Default::default(), &Default::default(), None, &mut |_, _| {});
    let fitted = matches!(&**feature, "predict" | "report").then(|| cluster(Default::default())).transpose()?;
    for _ in stdin().lines() {
        let start = Instant::now();
        match (&**feature, &fitted) {
            ("read", _) => drop(read()?),
            ("laws", _) => {
                let mut settings = laws::Settings::default();
                settings.target.clone_from(&target);
                laws::find(&table, &settings)?;
            }
            ("discover", _) => drop(discover::find(&table, &Default::default())?),
            ("cluster", _) => drop(cluster(Default::default())?),
            ("fixed", _) => {
                let (classes, restarts, iterations, tolerance) = (Some(12), Some(1), Some(20), Some(0.0));
                let covariance = Covariance::Full;
                cluster(classes::Settings {
                    classes,
                    restarts,
                    iterations,
                    tolerance,
                    covariance,
                    ..Default::default()
                })?;
            }
            ("explore", _) => {
                let settings = concepts::Settings {
                    tasks: target.as_ref().and_then(|own| own.parse().ok()),
                    ..Default::default()
                };
                let mut exploration = Exploration::new(&settings, &Default::default(), Default::default())?;
                let stop = exploration.run(&mut |_, _| {});
                exploration.report(stop);
            }
            ("predict", Some(found)) => {
                let predictor = found.classifier.on(&table)?;
                let piece = |first: usize| drop(predictor.predict(first..table.rows.min(first + 4096)));
                (0..table.rows).into_par_iter().step_by(4096).for_each(piece);
            }
            ("report", Some(found)) => drop(report::classes(&table, found).html()),
            _ => return Err(abduce::Error::Usage(format!("no feature is called `{feature}`"))),
        }
        println!("{}", start.elapsed().as_secs_f64());
    }
    Ok(())
}
