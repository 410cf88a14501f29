//! `report.html` and its pictures, from the real binary.

#[path = "../common/mod.rs"]
mod common;

mod browser;

use std::collections::BTreeSet;
use std::fs;

use common::Scratch;

/// Runs a command into the folder `out`, and returns its page.
fn page(scratch: &Scratch, arguments: &[&str]) -> String {
    common::text(&[arguments, &["--out", &scratch.path("out")]].concat());
    let page = fs::read_to_string(scratch.path("out/report.html")).unwrap();
    assert!(!page.contains("NaN") && !page.contains("<script") && !page.contains(" src="));
    for name in pictures(scratch).iter().filter(|name| *name != "report-mine.svg") {
        assert!(page.contains(&picture(scratch, name)), "{name} is not in the page");
    }
    page
}

fn pictures(scratch: &Scratch) -> BTreeSet<String> {
    let names = fs::read_dir(scratch.path("out")).unwrap().map(|file| file.unwrap().file_name().into_string().unwrap());
    names.filter(|name| name.ends_with(".svg")).collect()
}

fn picture(scratch: &Scratch, name: &str) -> String {
    fs::read_to_string(scratch.path(&format!("out/{name}"))).unwrap()
}

/// The pixels of each path within a plot's frame that has this attribute.
fn pixels(svg: &str, attribute: &str) -> Vec<[f64; 2]> {
    let inner = svg.split("<svg x=").nth(1).unwrap().split("</svg>").next().unwrap();
    let paths = inner.lines().filter(|line| line.contains(attribute)).map(|line| line.split(" d=\"").nth(1).unwrap());
    let pair = |step: &str| {
        let (x, y) = step.split(['m', '"']).next()?.split_once(' ')?;
        Some([x.parse().ok()?, y.parse().ok()?])
    };
    paths.flat_map(|path| path.split(['M', 'L']).filter_map(pair)).collect()
}

/// A simulated table of two columns.
fn table(header: &str, rows: u32, row: impl Fn(f64) -> [f64; 2]) -> String {
    let lines = (1..=rows).map(|number| row(f64::from(number))).map(|[x, y]| format!("{x},{y}\n"));
    format!("{header}\n{}", lines.collect::<String>())
}

#[test]
fn a_power_law_is_typeset_and_drawn_on_log_scales_through_its_rows() {
    let scratch = Scratch::new();
    let orbit = |number: f64| {
        [1.5_f64.powf(number), 3.7 * 1.5_f64.powf(1.5 * number) * (1.0 + 0.002 * (number * number).sin())]
    };
    let path = scratch.file("orbits.csv", table("radius [km],period [s]", 20, orbit));
    let page = page(&scratch, &["laws", &path, "--target", "period"]);
    assert!(page.find("<math").unwrap() < page.find("<svg").unwrap());
    assert!(page.contains("<mi>radius</mi>") && page.contains("<msup>") && !page.contains('\\'));
    assert!(!page.contains(&scratch.path("")), "the page tells where the table was kept");

    let svg = picture(&scratch, "report-formula-1-rows.svg");
    assert!(svg.contains(">radius (km), log scale<") && svg.contains(">period (s), log scale<"));
    let (dots, curve) = (pixels(&svg, "opacity"), pixels(&svg, "stroke-width=\"1.4\""));
    assert_eq!(dots.len(), 20);
    for [x, y] in dots {
        assert!(curve.iter().any(|[cx, cy]| (x - cx).hypot(y - cy) < 3.0), "({x}, {y}) is off the curve");
    }
}

#[test]
fn names_stay_text() {
    let scratch = Scratch::new();
    let fall = |number: f64| [1.0, 2.5].map(|factor| factor * (number % 2.0 * 40.0 + (number * number).sin() + 3.0));
    let path = scratch.file("a&b.csv", table("<i>x</i> & y,</svg><script>z", 60, fall));
    for command in ["laws", "cluster", "discover"] {
        let page = page(&scratch, &[command, &path]);
        assert!(page.contains("&lt;i&gt;x&lt;/i&gt; &amp; y") && page.contains("a&amp;b.csv"), "{command}");
        assert!(!page.contains("<i>"), "{command}");
    }
}

#[test]
fn classes_get_a_projection_profiles_and_evidence() {
    let scratch = Scratch::new();
    let page = page(&scratch, &["cluster", "datasets/penguins.csv", "--ignore", "species,island,sex"]);
    assert!(page.contains("<p>3 classes</p>"));
    let names = pictures(&scratch);
    assert!(["classes", "evidence", "column-4"].iter().all(|name| names.contains(&format!("report-{name}.svg"))));
    assert_eq!(pixels(&picture(&scratch, "report-classes.svg"), "opacity").len(), 344);
}

#[test]
fn families_each_get_their_curve() {
    let scratch = Scratch::new();
    page(&scratch, &["discover", "datasets/orbits.csv", "--ignore", "primary"]);
    let svg = picture(&scratch, "report-formula-1-rows.svg");
    assert_eq!(svg.matches("stroke-width=\"1.4\"").count(), 5);
    assert!(svg.contains(">class 5<"));
}

#[test]
fn a_plateau_is_drawn_beside_its_neighbour_with_their_boundary() {
    let scratch = Scratch::new();
    let row = |number: f64| [number / 10.0, (0.85 * number).min(51.0) * (1.0 + 0.01 * (number * number).sin())];
    page(&scratch, &["discover", &scratch.file("rise.csv", table("x,y", 120, row)), "--target", "y"]);
    let svg = picture(&scratch, "report-laws.svg");
    assert_eq!((pixels(&svg, "opacity").len(), pixels(&svg, "stroke-dasharray").len()), (120, 2));
}

#[test]
fn predictions_are_drawn_from_a_sample_of_the_rows_that_passed() {
    let scratch = Scratch::new();
    let line = |number: f64| [2.0 + number.sin(), 3.0 * (2.0 + number.sin())];
    common::text(&[
        "laws",
        &scratch.file("few.csv", table("x,y", 50, line)),
        "--target",
        "y",
        "--out",
        &scratch.path("run"),
    ]);
    let page =
        page(&scratch, &["predict", &scratch.path("run"), &scratch.file("many.csv", table("x,y", 300_000, line))]);
    assert!(page.contains("a value of y for 300000 rows") && page.len() < 500_000);
    let drawn = pixels(&picture(&scratch, "report-prediction-1.svg"), "opacity").len();
    assert!((1800..2200).contains(&drawn), "{drawn}");
}

#[test]
fn an_inspection_counts_labels_and_draws_each_column_of_numbers() {
    let scratch = Scratch::new();
    assert!(
        page(&scratch, &["inspect", "datasets/penguins.csv"]).contains("Adelie (152), Gentoo (124) and Chinstrap (68)")
    );
    assert_eq!(pictures(&scratch).len(), 4);
}

#[test]
fn a_long_table_is_sampled_and_says_so() {
    let scratch = Scratch::new();
    let path = scratch.file("long.csv", table("x,y", 100_000, |number| [number.sin(), 3.0 * number.sin()]));
    let page = page(&scratch, &["laws", &path]);
    assert!(page.len() < 500_000 && page.contains("a sample of 2000 rows"));
}

#[test]
fn a_new_report_removes_the_last_ones_pictures_and_no_others() {
    let scratch = Scratch::new();
    scratch.file("out/report-mine.svg", "<svg/>");
    page(&scratch, &["laws", "datasets/planets.csv"]);
    assert!(pictures(&scratch).contains("report-formula-1-rows.svg"));
    let page = page(&scratch, &["explore", "--tasks", "60"]);
    assert_eq!(pictures(&scratch), ["report-concepts.svg", "report-mine.svg"].map(str::to_owned).into());
    assert!(page.contains(">multiplication</tspan>") && page.contains("<math"));
}

#[test]
fn a_batch_links_to_the_reports_of_its_jobs() {
    let scratch = Scratch::new();
    scratch.file("line.csv", table("x,y", 12, |number| [number.sqrt(), 3.0 * number.sqrt()]));
    let jobs = "jobs:\n- {name: a line, run: laws, table: line.csv}\n- {name: look, run: inspect, table: line.csv}\n";
    let jobs = scratch.file("jobs.yaml", jobs);
    for status in ["2 done", "2 skipped"] {
        let page = page(&scratch, &["batch", &jobs]);
        assert!(page.contains(status) && page.contains(r#"href="./a%20line/report.html""#));
        assert_eq!(page.matches("href").count(), 2);
    }
    assert!(fs::read_to_string(scratch.path("out/a line/report.html")).unwrap().contains("<math"));
}
