//! Rows and columns that are not independent: copies, batches, and parts that grow together.

use approx::assert_relative_eq;
use serde_json::{Value, json};

use crate::{form, labelled, laws, simulate};

fn repeated(table: &str, copies: usize) -> String {
    let (header, rows) = table.split_once('\n').unwrap();
    format!("{header}\n{}", rows.repeat(copies))
}

#[test]
fn copies_of_a_row_add_no_terms_evidence_or_precision() {
    let subjects = simulate("weight,dose", 12, 5, |draw| {
        let weight = draw.within(54.0, 87.0);
        [weight, draw.noisy(320.0 / weight, 0.015)]
    });
    let [once, often] =
        [1, 11].map(|copies| laws(&repeated(&subjects, copies), &["--target", "dose"])["laws"][0].take());
    assert_eq!([form(&once), form(&often)], ["dose = #/weight"; 2]);
    for (field, tolerance) in [("/fitted/0/standard_error", 0.1), ("/evidence", 0.3)] {
        let [once, often] = [&once, &often].map(|law| law.pointer(field).unwrap().as_f64().unwrap());
        assert_relative_eq!(once, often, max_relative = tolerance);
    }
}

#[test]
fn copies_of_unrelated_points_have_no_law() {
    for (seed, points) in (0..).zip([6, 9, 14]) {
        let table = simulate("a,b", points, seed, |draw| [draw.within(1.0, 9.0), draw.within(20.0, 60.0)]);
        let found = laws(&repeated(&table, 15), &["--target", "b"]);
        assert_eq!([&found["laws"], &found["approximations"]], [&json!([]); 2], "{points} points");
    }
}

#[test]
fn the_number_of_a_subject_enters_no_law() {
    let (mut rows, mut own) = (0..66, 1.0);
    let table = simulate("subject,time,level", 66, 3, |draw| {
        let row = rows.next().unwrap();
        own = if row % 11 == 0 { draw.noisy(1.0, 0.1) } else { own };
        let time = 0.25 * 1.4_f64.powi(row % 11);
        [f64::from(1 + row / 11), time, draw.noisy(0.59 * own / time, 0.1)]
    });
    for flags in [&[][..], &["--target", "level"]] {
        let found = laws(&table, flags);
        let stated =
            Vec::from_iter(["laws", "approximations"].iter().flat_map(|own| found[own].as_array().unwrap()).map(form));
        assert!(stated.len() == 1 && !stated[0].contains("subject"), "{stated:?}");
    }
}

#[test]
fn parts_that_grow_together_give_short_laws() {
    let table = simulate("a,b,c,d,e", 200, 4, |draw| {
        let (size, shape) = (draw.within(15.0, 48.0), draw.noisy(1.0, 0.02));
        [(0.47, 1.0), (0.39, -1.0), (1.0, 0.3), (1.13, -0.5), (0.43, 1.5)]
            .map(|(share, lean)| draw.noisy(share * size * shape.powf(lean), 0.01))
    });
    let found = laws(&table, &[]);
    let size = |law: &Value| {
        law["by_size"].as_array().unwrap().iter().find(|own| own["bits_behind"] == 0.0).unwrap()["size"]
            .as_u64()
            .unwrap()
    };
    let sizes = Vec::from_iter(found["laws"].as_array().unwrap().iter().map(size));
    assert!(sizes.len() >= 3 && sizes.iter().all(|&size| size <= 3), "{sizes:?}");
}

#[test]
fn two_more_parts_that_do_not_halve_the_scatter_are_padding_even_with_no_rival() {
    for seed in 0..10 {
        let table = simulate("a,b,c,d", 200, seed, |draw| {
            let size = draw.within(15.0, 45.0);
            let [c, d] = [0.48, 0.44].map(|share| draw.noisy(share * size, 0.04));
            [size, draw.noisy(1.3 * size - 0.8 * c * d / size, 0.0075), c, d]
        });
        let law = &laws(&table, &["--target", "b"])["laws"][0];
        let chosen = law["by_size"].as_array().unwrap().iter().find(|own| own["bits_behind"] == 0.0).unwrap();
        assert!(chosen["size"].as_u64() <= Some(3), "{}", law["text"]);
    }
}

#[test]
fn differences_between_groups_alone_make_no_law_of_the_columns() {
    let plain = simulate("x,y", 150, 8, |draw| {
        let x = draw.noisy(5.3, 0.06);
        [x, draw.noisy(x, 0.06)]
    });
    let found = laws(&labelled(&plain, |row| [("a", 0.29), ("b", 0.72), ("c", 0.84)][row % 3]), &[]);
    assert!(found["laws"] == json!([]) && found["approximations"] != json!([]), "{}", found["laws"][0]["text"]);
}

#[test]
fn a_property_of_each_group_needs_no_other_column() {
    let batches =
        [(50.8, 190), (40.8, 210), (40.0, 217), (38.4, 220), (40.3, 231), (32.2, 236), (41.3, 267), (38.1, 274)];
    let row = |row: usize| format!("batch {},{},{}\n", row % 8, batches[row % 8].0, batches[row % 8].1);
    let found = laws(&format!("kind,x,y\n{}", (0..32).map(row).collect::<String>()), &["--target", "y"]);
    assert_eq!(form(&found["laws"][0]), "y = c");
}

#[test]
fn replicates_vouch_for_a_curve_only_through_their_settings() {
    let replicated = |seed: u64, level: &dyn Fn(usize, f64) -> f64| {
        let mut rows = 0..30;
        let table = simulate("u,y", 30, seed, |draw| {
            let setting = rows.next().unwrap() / 6;
            let u = [1.0, 2.0, 3.0, 5.0, 8.0][setting];
            [u, draw.noisy(level(setting, u), 0.01)]
        });
        form(&laws(&table, &["--target", "y"])["laws"][0])
    };
    for (seed, levels) in (0..).zip([[3.3, 2.4, 4.7, 1.6, 3.9], [1.2, 4.1, 4.4, 2.3, 2.9]]) {
        assert_eq!(replicated(seed, &|setting, _| levels[setting]), "no law");
    }
    assert_eq!(replicated(2, &|_, u| 8.3 * u / (u + 2.7)), "y = #·u/(u + #)");
}
