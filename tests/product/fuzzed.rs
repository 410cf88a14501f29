//! The faults that the targets of `fuzz/` have found, and others of their kinds. The models of `fixtures/` hold the
//! `table` that they came from: `datasets/puromycin.csv` for the laws, and `samples_simulated.csv` for the others.

use std::fs;

use serde_json::{Value, json};

use crate::common::{Scratch, refusal, text};

fn fixture(name: &str) -> String {
    format!("tests/product/fixtures/{name}")
}

fn read(path: &str) -> Value {
    serde_json::from_slice(&fs::read(path).unwrap()).unwrap()
}

/// A saved file with one value changed.
fn edited(saved: &Value, place: &str, value: Value) -> String {
    let mut saved = saved.clone();
    *saved.pointer_mut(place).unwrap_or_else(|| panic!("there is no {place}")) = value;
    saved.to_string()
}

#[test]
fn a_stored_model_reads_new_rows_as_it_read_its_own() {
    let scratch = Scratch::new();
    let rows = |gap: &str| {
        scratch.file("rows.csv", format!("rate,x,y,length\n90,2,5.7,10\n{gap},{gap},{gap},{gap}\n150,3,26,22\n"))
    };
    for model in ["laws-v1.json", "classes-v1.json", "discovery-v1.json"].map(fixture) {
        let predicted = |model: &str, gap: &str| text(&["predict", model, &rows(gap)]);
        assert_eq!(predicted(&model, "-999"), predicted(&model, "NA"), "{model}");
        let forgetful = scratch.file("model.json", edited(&read(&model), "/table/missing", json!([])));
        assert_ne!(predicted(&forgetful, "-999"), predicted(&model, "-999"), "{model}");
    }
}

#[test]
fn a_model_whose_weights_would_be_no_probabilities_is_refused() {
    let (scratch, saved) = (Scratch::new(), read(&fixture("discovery-v1.json")));
    for (place, value) in [
        ("mixture/shares/0", -1.0),
        ("mixture/shares/1", 1e18),
        ("mixture/deviations/0", -1.0),
        ("mixture/background", 3.0),
        ("chance/step", -1.0),
        ("chance/spread", 0.0),
    ] {
        let model = scratch.file("model.json", edited(&saved, &format!("/division/by-laws/{place}"), json!(value)));
        assert!(refusal(&["predict", &model, &fixture("samples_simulated.csv")]).contains("damaged"), "{place}");
    }
}

#[test]
fn a_run_that_no_search_could_have_made_is_refused() {
    let scratch = Scratch::new();
    text(&["explore", "--tasks", "90", "--out", &scratch.path("run")]);
    let packed = fs::File::open(scratch.path("run/run.json.gz")).unwrap();
    let saved: Value = serde_json::from_reader(std::io::BufReader::new(flate2::read::GzDecoder::new(packed))).unwrap();
    let frames = saved["frames"].as_array().unwrap();
    let first = |test: &dyn Fn(&Value) -> bool| frames.iter().position(|frame| test(&frame[2])).unwrap();
    let count = first(&|own| own["concept"]["term"]["count"].is_number());
    let (class, claim) = (first(&|own| own["concept"]["sort"] == "class"), first(&|own| own["conjecture"].is_object()));
    for (place, value) in [
        (format!("/frames/{count}/2/concept/examples"), json!([])),
        (format!("/frames/{count}/2/concept/sort"), json!("collection")),
        (format!("/frames/{count}/2/concept/term"), json!({"proper": class})),
        (format!("/frames/{count}/2/concept/traits/size"), json!(u32::MAX)),
        (format!("/frames/{claim}/2/conjecture/claim"), json!({"at-most": [null, null]})),
        (format!("/frames/{claim}/2/conjecture/witness"), json!([{"bag": [1000, 0, 0]}])),
        ("/memory/blocks/4".to_owned(), json!([class])),
        ("/queue/accounts/0/1/tasks".to_owned(), json!(u64::MAX)),
    ] {
        let run = scratch.file("run.json", edited(&saved, &place, value));
        assert!(refusal(&["explore", "--resume", &run, "--tasks", "500"]).contains("damaged"), "{place}");
    }
}

#[test]
fn starting_concepts_that_double_in_length_with_each_are_refused() {
    let concept = |k: usize| {
        let is = if k < 2 {
            format!("n + {k}")
        } else {
            format!("if n > 0 then n * {k} else f{}(n) + f{}(n)", k - 1, k - 2)
        };
        format!("  - {{name: f{k}, takes: {{n: number}}, gives: number, is: {is}}}\n")
    };
    let scratch = Scratch::new();
    scratch.file(
        "rules/own.yaml",
        format!("engine: concepts\ngiven:\n  concepts:\n{}", String::from_iter((0..60).map(concept))),
    );
    let message = refusal(&["explore", "--heuristics", &scratch.path("rules")]);
    assert!(message.contains("own.yaml, line 23") && message.contains("limit of 10000 steps"), "{message}");
}

#[test]
fn a_class_with_no_components_is_refused() {
    let scratch = Scratch::new();
    let model =
        scratch.file("model.json", edited(&read(&fixture("classes-v1.json")), "/classes", json!([[0], [1], []])));
    assert!(refusal(&["predict", &model, &fixture("samples_simulated.csv")]).contains("do not share out"));
}
