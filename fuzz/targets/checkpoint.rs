//! A search for classes is given a damaged checkpoint of its own, and must not go on from it.
#![no_main]

use std::sync::LazyLock;
use std::time::Duration;

use abduce::agenda::{Control, Event, Listener};
use abduce::classes::{self, Checkpoint, Checkpoints};
use abduce::heuristics::Heuristics;
use abduce::table::Table;
use serde_json::Value;

static TABLE: LazyLock<Table> = LazyLock::new(|| abduce_fuzz::table(include_str!("../../datasets/puromycin.csv")));
static RULES: LazyLock<Heuristics> =
    LazyLock::new(|| abduce_fuzz::heuristics(include_str!("../../heuristics/classes.yaml")).unwrap());

/// Whether the search went on from the checkpoint.
fn resumes(control: &Control, checkpoints: Checkpoints<'_>, listener: &mut Listener<'_>) -> bool {
    classes::find(&TABLE, &Default::default(), &RULES, control, Some(checkpoints), listener).unwrap().report.resumed
}

static SAVED: LazyLock<Value> = LazyLock::new(|| {
    let (mut saved, mut rounds) = (Value::Null, 0);
    let save = &mut |checkpoint: &Checkpoint| {
        saved = serde_json::to_value(checkpoint).unwrap();
        Ok(())
    };
    // The first checkpoint is due after a second.
    resumes(&Control::default(), Checkpoints { saved: None, save }, &mut |event, _| {
        if let Event::RoundDone(_) = event {
            rounds += 1;
            std::thread::sleep(Duration::from_secs(u64::from(rounds == 2)));
        }
    });
    assert!(saved.is_object());
    saved
});

abduce_fuzz::target!(|bytes: &[u8]| {
    let Some(saved) = abduce_fuzz::edited::<Checkpoint>(&SAVED, bytes) else { return };
    let is_whole = serde_json::to_value(&saved).unwrap() == *SAVED;
    let checkpoints = Checkpoints { saved: Some(saved), save: &mut |_| Ok(()) };
    assert_eq!(resumes(&abduce_fuzz::hurried(), checkpoints, &mut |_, _| {}), is_whole);
});
