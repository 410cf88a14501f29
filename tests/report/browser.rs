//! Every command's page in a real browser: Chromium, from `$CHROMIUM` or the `PATH`. Without one the test is passed over,
//! unless `$CI` is set.

use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

use serde_json::Value;

use crate::common::{Scratch, text};

const WIDTHS: [u32; 2] = [1280, 340];
const NAMES: [&str; 3] = [
    "<img src=absent.png onerror=top.ran=1>",
    "</svg></td><script>top.ran=1</script>",
    "a_name_that_goes_on_and_on_with_no_space_at_which_a_line_could_ever_be_broken_in_two",
];

fn chromium() -> Option<PathBuf> {
    let path = env::var_os("PATH").unwrap_or_default();
    let candidates =
        env::split_paths(&path).flat_map(|own| ["chromium", "chromium-browser"].map(|name| own.join(name)));
    env::var_os("CHROMIUM").map(PathBuf::from).into_iter().chain(candidates).find(|own| own.is_file())
}

fn is_root() -> bool {
    Command::new("id").arg("-u").output().is_ok_and(|output| output.stdout.trim_ascii() == b"0")
}

/// Runs each command, and returns its name with its page.
fn pages(scratch: &Scratch) -> Vec<(&'static str, String)> {
    let row = |row: u32| {
        let x = 1.0 + f64::from(row * 37 % 61) / 6.0;
        let y = x * [1.0, 7.0][row as usize % 2] * (1.0 + 0.004 * f64::from(row * row).sin());
        format!("{x},{y},{}\n", ["<u>under</u>", "\"\"\"><i>x\""][row as usize % 3 % 2])
    };
    let table = scratch.file("<u>rows.csv", format!("{}\n{}", NAMES.join(","), (0..60).map(row).collect::<String>()));
    let jobs = scratch.file("jobs.yaml", "jobs:\n- {name: look, run: inspect, table: <u>rows.csv}\n");
    let model = scratch.path("discover");
    let calls: [&[&str]; 8] = [
        &["inspect", &table],
        &["laws", &table, "--effort", "0.3"],
        &["cluster", &table],
        &["discover", &table, "--effort", "2"],
        &["predict", &model, &table],
        &["explore", "--tasks", "200"],
        &["batch", &jobs],
        &["demo"],
    ];
    let names = ["inspect", "laws", "cluster", "discover", "predict", "explore", "batch", "demo"];
    let page = |(name, call): (&'static str, &[&str])| {
        text(&[call, &["--out", &scratch.path(name)]].concat());
        (name, fs::read_to_string(scratch.path(&format!("{name}/report.html"))).unwrap())
    };
    names.into_iter().zip(calls).map(page).collect()
}

#[test]
fn pages_fit_their_window_keep_names_as_text_and_fetch_nothing() {
    let Some(chromium) = chromium() else {
        assert!(env::var_os("CI").is_none(), "install Chromium, or name it in $CHROMIUM");
        return eprintln!("passed over, for want of Chromium");
    };
    let (scratch, mut frames) = (Scratch::new(), String::new());
    let pages = pages(&scratch);
    for (name, page) in &pages {
        // The page's own policy would hide a script or a request, so it is switched off.
        assert!(page.contains("default-src 'none'"));
        let page = page.replace("Content-Security-Policy", "off").replace('&', "&amp;").replace('"', "&quot;");
        frames
            .extend(WIDTHS.map(|width| format!(r#"<iframe name="{name}" width="{width}" srcdoc="{page}"></iframe>"#)));
    }
    let script = include_str!("measure.js");
    let harness = format!(r#"<!doctype html><meta charset="utf-8">{frames}<script>{script}</script>"#);
    let output = Command::new(chromium)
        .args(["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"])
        .args(["--disable-component-update", "--disable-sync", "--dump-dom"])
        .args(is_root().then_some("--no-sandbox"))
        .arg(format!("--user-data-dir={}", scratch.path("profile")))
        .arg(format!("file://{}", scratch.file("harness.html", harness)))
        .output()
        .unwrap();
    let dom = String::from_utf8_lossy(&output.stdout);
    let json = dom.split("<xmp>").nth(1).and_then(|rest| rest.split("</xmp>").next());
    let json = json.unwrap_or_else(|| panic!("Chromium gave no result: {}", String::from_utf8_lossy(&output.stderr)));
    let measured: Vec<Value> = serde_json::from_str(json).unwrap();

    assert_eq!(measured.len(), WIDTHS.len() * pages.len());
    for page in &measured {
        let (name, words) = (page["name"].as_str().unwrap(), page["text"].as_str().unwrap());
        for fault in ["overflow", "requests", "foreign", "ran", "flat", "clipped"] {
            assert_eq!(page[fault], 0, "{fault} in the page of {name}, {} pixels wide", page["width"]);
        }
        if ["inspect", "cluster", "discover"].contains(&name) {
            assert!(NAMES[..2].iter().all(|own| words.contains(own)) && words.contains("<u>rows.csv"), "{name}");
        }
    }
}
