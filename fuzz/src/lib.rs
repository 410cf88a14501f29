//! What the fuzz targets share. Any input may be refused; none may panic, hang or exhaust the memory.

mod edits;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use std::{env, fs, panic};

use abduce::agenda::Control;
use abduce::concepts::Exploration;
use abduce::heuristics::{Heuristics, RuleFile};
use abduce::laws::Model;
use abduce::table::{ReadOptions, Table};
pub use edits::{edited, edited_file};

/// Defines a target that takes bytes, or the text that they hold.
#[macro_export]
macro_rules! target {
    (|$bytes:ident: &[u8]| $body:block) => {
        libfuzzer_sys::fuzz_target!(init: $crate::prepare(), |$bytes: &[u8]| $crate::attempt($bytes, || $body));
    };
    (|$text:ident: &str| $body:block) => {
        $crate::target!(|bytes: &[u8]| {
            let Ok($text) = str::from_utf8(bytes) else { return };
            $body
        });
    };
}

/// Where to keep the first input that panics at each line. Without it, the first panic ends the run.
fn faults_folder() -> Option<PathBuf> {
    env::var_os("FUZZ_FAULTS").map(PathBuf::from)
}

static INPUT: std::sync::Mutex<Vec<u8>> = std::sync::Mutex::new(Vec::new());

/// Keeps the work on the fuzzer's own thread, and has panics recorded if there is a folder for them.
pub fn prepare() {
    rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global().unwrap();
    let Some(folder) = faults_folder() else { return };
    panic::set_hook(Box::new(move |fault| {
        let place = fault.location().map(|at| format!("{}-{}", at.file().rsplit("src/").next().unwrap(), at.line()));
        let file = folder.join(format!("panic-{}", place.unwrap_or_default().replace(['/', '.'], "-")));
        if !file.exists() {
            fs::write(&file, &*INPUT.lock().unwrap()).unwrap();
            fs::write(file.with_extension("txt"), format!("{fault}\n")).unwrap();
        }
    }));
}

/// Tries one input. A panic that the hook has let pass ends only that.
pub fn attempt(input: &[u8], work: impl FnOnce() + panic::UnwindSafe) {
    input.clone_into(&mut INPUT.lock().unwrap());
    panic::catch_unwind(work).ok();
}

/// Runs a command line, in which `@name` is a file of `folder`, and gives its exit status.
pub fn command(line: &str, folder: &Path) -> u8 {
    let word = |word: &str| word.strip_prefix('@').map_or(OsString::from(word), |name| folder.join(name).into());
    abduce::cli::run(format!("abduce {line} --quiet --threads 1").split(' ').map(word), Default::default())
}

/// The JSON that this text holds.
pub fn json(text: &str) -> serde_json::Value {
    serde_json::from_str(text).expect("the fixture is sound")
}

/// Ends a search soon, since it is the input that is on trial.
pub fn hurried() -> Control {
    Control { deadline: Some(Instant::now() + Duration::from_millis(30)), ..Control::default() }
}

/// The table that this text holds.
pub fn table(text: &str) -> Table {
    Table::from_bytes("fuzz.csv", text.as_bytes(), &ReadOptions::default()).expect("the table is sound")
}

/// One file of rules.
pub fn heuristics(text: &str) -> abduce::Result<Heuristics> {
    Heuristics::from_files(vec![RuleFile { name: "fuzz.yaml".into(), text: text.into() }])
}

/// Applies saved laws forwards and, where a column is missing, backwards.
pub fn apply(model: &Model) {
    thread_local! {
        static TABLES: [Table; 2] =
            ["x [m],z,state\n0.5,-2,cold\n3,0,warm\n,1e300,hot\n", "y,z,state\n0.5,2.5,cold\n-1,,warm\n"].map(table);
    }
    TABLES.with(|tables| {
        for (formula, table) in model.formulas.iter().flat_map(|one| tables.iter().map(move |table| (one, table))) {
            if let Ok(predictions) = formula.turned_for(table).as_ref().unwrap_or(formula).predict(table) {
                assert_eq!(predictions.len(), table.rows);
            }
        }
    });
}

/// Runs an exploration to its budget, and shows its result and some of its frames.
pub fn explore(mut exploration: Exploration) {
    let stop = exploration.run(&mut |_, _| {});
    exploration.report(stop);
    let frames = exploration.agenda().frames();
    for (id, _) in frames.iter().step_by(1 + frames.next_id().0 as usize / 20) {
        exploration.sheet(id).to_string();
    }
}
