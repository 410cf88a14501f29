//! Shapes that no component fits and that are yet one class, and the real classes that look most like them.

use abduce::random::Random;
use rand::RngExt;
use rand_distr::{Cauchy, Exp1, Gamma, Poisson};

use crate::common::{json, text};
use crate::simulated::{Simulated, normal};

/// One class, whose columns are each `reading` of a shared trait plus noise.
fn one_trait(rows: usize, columns: usize, reading: impl Fn(f64) -> f64) -> Simulated {
    Simulated::new(rows, 1, |_, random| {
        let level = normal(random);
        (0..columns).map(|j| reading(1.3 * level + normal(random) + 0.2 * j as f64 - 0.6)).collect()
    })
}

pub fn ratings(rows: usize) -> Simulated {
    one_trait(rows, 8, |value| (3.0 + 0.7 * value).round().clamp(1.0, 5.0))
}

#[test]
fn ratings_of_one_trait_are_one_class_on_any_number_of_rows() {
    for rows in [1500, 12_000] {
        let run = ratings(rows).is_recovered(1.0);
        assert_eq!(run.result["grounds"], "continuum");
    }
    assert!(text(&["cluster", &ratings(1500).cluster(&[]).table]).contains("these rows form a continuum"));
    one_trait(1000, 10, |value| f64::from(value > 0.0)).is_recovered(1.0);
}

#[test]
fn ratings_in_words_are_one_class() {
    let mut table = one_trait(1000, 6, |value| (1.5 + 0.6 * value).round().clamp(0.0, 3.0) + 0.0);
    for cell in table.rows.iter_mut().flatten() {
        *cell = ["never", "rarely", "often", "always"][cell.parse::<usize>().unwrap()].into();
    }
    table.is_recovered(1.0);
}

#[test]
fn floors_and_ceilings_make_no_class() {
    one_trait(800, 5, |value| value.max(-1.0)).is_recovered(1.0);
    one_trait(800, 5, |value| (50.0 + 22.0 * value).clamp(0.0, 100.0)).is_recovered(1.0);
    one_trait(800, 5, |value| 1.0 / (1.0 + (-0.7 * value).exp())).is_recovered(1.0);
}

#[test]
fn a_skewed_common_factor_is_one_class() {
    let table = Simulated::new(800, 1, |_, random| {
        let level = 2.5 * random.sample::<f64, _>(Exp1);
        (0..5).map(|_| level + normal(random)).collect()
    });
    table.is_recovered(1.0);
}

#[test]
fn wild_or_lopsided_noise_is_one_class_and_hides_none() {
    let noise = |random: &mut Random, j: usize| match j % 2 {
        0 => random.sample(Cauchy::new(0.0, 1.0).unwrap()),
        _ => -random.sample(Gamma::new(2.0, 1.0).unwrap()),
    };
    Simulated::new(1000, 1, |_, random| (0..10).map(|_| noise(random, 0)).collect()).is_recovered(1.0);
    let cell =
        |k: usize, random: &mut Random, j| if j < 2 { 4.0 * k as f64 + normal(random) } else { noise(random, j) };
    Simulated::new(1000, 2, |k, random| (0..8).map(|j| cell(k, random, j)).collect()).is_recovered(0.97);
}

#[test]
fn a_few_rows_of_noise_are_one_class() {
    for rows in 10..=20 {
        for columns in [2, 6] {
            Simulated::new(rows, 1, |_, random| (0..columns).map(|_| normal(random)).collect()).is_recovered(1.0);
        }
    }
}

#[test]
fn classes_in_a_row_are_no_continuum() {
    let answer = |k: usize, random: &mut Random| f64::from(random.random_bool([0.2, 0.8][k]));
    Simulated::new(800, 2, |k, random| (0..8).map(|_| answer(k, random)).collect()).is_recovered(0.8);
    let count = |k: usize, random: &mut Random| random.sample(Poisson::new([2.0, 5.0][k]).unwrap());
    Simulated::new(600, 2, |k, random| (0..5).map(|_| count(k, random)).collect()).is_recovered(0.8);
    Simulated::new(600, 3, |k, random| (0..4).map(|_| 1.8 * k as f64 + normal(random)).collect()).is_recovered(0.8);
    Simulated::new(600, 2, |k, random| vec![3.2 * k as f64 + normal(random)]).is_recovered(0.7);
}

#[test]
fn a_far_class_does_not_hide_that_two_near_ones_are_apart() {
    let table = Simulated::new(450, 3, |k, random| {
        (0..4).map(|j| [0.0, 2.2, 60.0][k] * [1.0, -1.0][j % 2] + random.random_range(-1.7..1.7)).collect()
    });
    table.is_recovered(0.95);
}

/// Adds a 0/1 column for each of the first `columns` of four colours, which have nothing to do with the classes.
fn with_indicators(mut table: Simulated, columns: usize, words: [&str; 2]) -> Simulated {
    table.headers.extend((0..columns).map(|colour| format!("colour_{colour}")));
    for (place, row) in table.rows.iter_mut().enumerate() {
        row.extend((0..columns).map(|colour| words[usize::from(place % 4 == colour)].to_owned()));
    }
    table
}

#[test]
fn indicator_columns_are_the_one_category_that_they_encode() {
    let noise = Simulated::new(400, 1, |_, random| vec![normal(random), normal(random)]);
    for (columns, words) in [(4, ["0", "1"]), (3, ["0", "1"]), (4, ["False", "True"])] {
        let run = with_indicators(noise.clone(), columns, words).is_recovered(1.0);
        assert_eq!(run.result["columns"].as_array().unwrap().len(), 3);
        with_indicators(Simulated::two_blobs(|x, y| vec![x, y]), columns, words).is_recovered(0.98);
    }
}

#[test]
fn indicators_that_matter_are_read_again_for_new_rows() {
    let table = Simulated::new(600, 2, |k, random| {
        let colour = if random.random_bool(0.7) { k } else { random.random_range(0..3) };
        let reals = [0, 1].map(|_| 5.0 * k as f64 + normal(random));
        reals.into_iter().chain((0..3).map(|level| f64::from(level == colour))).collect()
    });
    let run = table.is_recovered(0.98);
    assert_eq!(run.family("x3 / x4 / x5"), "category");
    let reversed = run.scratch.file("reversed.csv", table.reversed().csv());
    assert_eq!(text(&["predict", &run.out, &reversed]), run.file("memberships.csv"));
    let partial = run.scratch.file("partial.csv", "x1,x2,x3,x4\n2.5,2.5,1,0\n2.5,2.5,0,1\n");
    let summary = json(&["predict", &run.out, &partial]);
    assert_eq!((&summary["sizes"], &summary["absent"]), (&vec![1, 1].into(), &vec!["x5"].into()));
}

#[test]
fn a_category_that_follows_from_another_makes_no_class() {
    let mut table = Simulated::new(300, 1, |_, random| vec![normal(random)]);
    table.headers.extend(["town".into(), "county".into()]);
    for (place, row) in table.rows.iter_mut().enumerate() {
        row.extend([format!("town {}", place % 6), ["north", "south"][place % 2].into()]);
    }
    assert_eq!(table.is_recovered(1.0).result["left_out"][0]["column"], "county");
}

#[test]
fn classes_that_each_hold_a_continuum_are_not_sliced() {
    let table = Simulated::new(1500, 2, |k, random| {
        let level = normal(random);
        let rating = |random: &mut Random| (3.0 + 0.9 * level + 0.7 * normal(random)).round().clamp(1.0, 5.0);
        (0..10).map(|j| if j < 2 { 4.0 * k as f64 + normal(random) } else { rating(random) }).collect()
    });
    table.is_recovered(0.95);
}

#[test]
fn a_trend_over_an_even_predictor_is_one_class() {
    let patients = Simulated::new(600, 1, |_, random| {
        let age = f64::from(random.random_range(18..80));
        vec![age, (100.0 + 0.6 * age + 10.0 * normal(random)).round(), 4.0 + 0.02 * age + 0.8 * normal(random)]
    });
    patients.is_recovered(1.0);
}
