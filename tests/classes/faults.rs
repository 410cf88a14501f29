//! Faults that users of other tools have met.

use rand::RngExt;

use crate::common::text;
use crate::simulated::{Simulated, column, normal};

#[test]
fn units_change_no_class() {
    let classes = Simulated::two_blobs(|x, y| vec![x, y]).is_recovered(0.98).classes();
    for (first, second) in [(1e-5, 1e-5), (1e12, 1e-9)] {
        assert_eq!(Simulated::two_blobs(|x, y| vec![x * first, y * second]).is_recovered(0.98).classes(), classes);
    }
}

#[test]
fn wide_noise_does_not_drown_the_column_that_separates() {
    let table = Simulated::new(300, 2, |k, random| vec![7.0 * k as f64 + normal(random), 1000.0 * normal(random)]);
    assert_eq!(table.is_recovered(0.98).family("x2"), "irrelevant");
}

#[test]
fn parallel_cigars_are_one_class_each() {
    for (sin, cos) in [0.0_f64, 0.6].map(f64::sin_cos) {
        for is_even in [true, false] {
            let cigars = Simulated::new(400, 2, |k, random| {
                let along = if is_even { random.random_range(0.0..30.0) } else { 7.5 * normal(random) };
                let across = 6.0 * k as f64 + normal(random);
                vec![cos * along - sin * across, sin * along + cos * across]
            });
            cigars.is_recovered(0.95);
        }
    }
}

#[test]
fn a_large_offset_cancels_nothing() {
    let run = Simulated::two_blobs(|x, y| vec![x + 1e9, y + 1e9]).is_recovered(0.98);
    let deviation = run.result["profiles"][0]["influences"][0]["deviation"].as_f64().unwrap();
    assert!((0.8..1.2).contains(&deviation), "{deviation}");
}

#[test]
fn a_rounded_gaussian_is_one_class() {
    for (width, slope) in [(1.0, 0.0), (0.4, 0.0), (3.0, 0.0), (1.0, 0.8)] {
        let rounded = Simulated::new(2000, 1, |_, random| {
            let x = width * normal(random);
            vec![(x + 0.2).round() + 0.0, (slope * x + width * normal(random) + 20.0).round()]
        });
        rounded.is_recovered(1.0);
    }
}

#[test]
fn a_column_that_is_a_sum_is_named() {
    let rounded = |value: f64| (value * 1e3).round() / 1e3;
    for table in
        [Simulated::two_blobs(|x, y| vec![x, y, x + y]), Simulated::two_blobs(|x, y| [x, y, x + y].map(rounded).into())]
    {
        let run = table.is_recovered(0.98);
        assert!(text(&["cluster", &run.table]).contains("Left out x3: it is redundant: it follows from x1 and x2."));
    }
}

#[test]
fn a_column_that_is_empty_throughout_one_class_gives_no_nan() {
    let answer = |k, random: &mut abduce::random::Random| {
        if k == 0 { "" } else { ["yes", "no"][random.random_range(0..2)] }.into()
    };
    let reading =
        |k, random: &mut abduce::random::Random| if k == 1 { String::new() } else { normal(random).to_string() };
    let run =
        Simulated::two_blobs(|x, y| vec![x, y]).with("answer", answer).with("reading", reading).is_recovered(0.98);
    assert!(column(&run.file("memberships.csv"), "p_1").iter().all(|weight| (0.0..=1.0).contains(weight)));
    assert!(run.result["log_likelihood"].is_f64() && !text(&["cluster", &run.table]).contains("NaN"));
}

#[test]
fn the_order_of_the_columns_changes_nothing() {
    let table = Simulated::new(500, 4, |k, random| (0..5).map(|j| ((k * j) % 4) as f64 + normal(random)).collect())
        .with("colour", |k, random| ["red", "green", "blue"][(k + random.random_range(0..2)) % 3].into());
    assert_eq!(table.cluster(&[]).file("memberships.csv"), table.reversed().cluster(&[]).file("memberships.csv"));
}

#[test]
fn after_several_restarts_the_memberships_are_those_of_the_model_reported() {
    let table = Simulated::new(600, 6, |k, random| {
        vec![3.0 * (k % 3) as f64 + normal(random), 3.0 * (k / 3) as f64 + normal(random)]
    });
    let fit = |restarts| table.cluster(&["--classes", "5", "--covariance", "full", "--restarts", restarts]);
    let (one, several) = (fit("1"), fit("8"));
    assert!(several.result["log_evidence"].as_f64() >= one.result["log_evidence"].as_f64());
    assert_eq!(text(&["predict", &several.out, &several.table]), several.file("memberships.csv"));
    let (expected, _) = crate::reference::expect(&several, &table);
    approx::assert_relative_eq!(several.result["log_likelihood"].as_f64().unwrap(), expected, max_relative = 1e-9);
}

#[test]
fn copies_of_a_row_are_no_class() {
    for classes in [1, 3] {
        let once = Simulated::new(60, classes, |k, random| (0..3).map(|_| 7.0 * k as f64 + normal(random)).collect());
        let mut copied = once.clone();
        for (row, label) in once.rows.iter().zip(&once.labels).cycle().take(270) {
            copied.rows.push(row.clone());
            copied.labels.push(*label);
        }
        let run = copied.is_recovered(0.98);
        assert_eq!((&run.result["rows"], &run.result["copies"]), (&330.into(), &270.into()));
        assert_eq!(run.classes().len(), 330);
    }
}

#[test]
fn rows_that_agree_by_rounding_are_no_copies() {
    let rounded = Simulated::new(3000, 2, |k, random| {
        (0..3).map(|_| (12.0 * k as f64 + 2.0 * normal(random)).round() + 0.0).collect()
    });
    assert_eq!(rounded.is_recovered(0.98).result["copies"], 0);
}

#[test]
fn a_dozen_rows_of_measurements_are_no_categories() {
    Simulated::new(12, 2, |k, random| (0..2).map(|_| 30.0 * k as f64 + normal(random)).collect()).is_recovered(1.0);
}

#[test]
fn a_ratio_of_other_columns_makes_no_class() {
    let people = Simulated::new(600, 1, |_, random| {
        let height = 1.7 + 0.1 * normal(random);
        let mass = 70.0 + 60.0 * (height - 1.7) + 9.0 * normal(random);
        [100.0 * height, mass, mass / height.powi(2)].map(|value| (10.0 * value).round() / 10.0).into()
    });
    assert_eq!(people.is_recovered(1.0).result["left_out"].as_array().unwrap().len(), 1);
}

#[test]
fn shares_that_are_written_to_six_digits_still_sum_to_one() {
    let shares = Simulated::new(600, 1, |_, random| {
        let parts = [0.0, 0.5, 2.5].map(|mean| (0.5 * normal(random) - mean).exp());
        parts.map(|part| format!("{:.5e}", part / parts.iter().sum::<f64>()).parse().unwrap()).into()
    });
    assert_eq!(shares.cluster(&[]).result["left_out"].as_array().unwrap().len(), 1);
}

#[test]
fn a_column_from_a_curved_formula_is_named_and_slices_nothing() {
    let people = Simulated::new(300, 2, |k, random| {
        let mass = 65.0 + 15.0 * k as f64 + 9.0 * normal(random);
        let fat = (3.1 - 0.9 * k as f64 + 0.18 * normal(random)).exp();
        [mass, fat, mass * (1.0 - fat / 100.0)].map(|value| (100.0 * value).round() / 100.0).into()
    });
    assert_eq!(people.is_recovered(0.9).result["left_out"].as_array().unwrap().len(), 1);
}

#[test]
fn a_taste_for_round_numbers_makes_no_class() {
    let pressures = Simulated::new(800, 1, |_, random| {
        let (step, shared) = (if random.random_bool(0.5) { 10.0 } else { 1.0 }, normal(random));
        [130.0, 85.0].map(|mean| step * ((mean + 9.0 * shared + 10.0 * normal(random)) / step).round()).into()
    });
    let columns = pressures.is_recovered(1.0).result["columns"].clone();
    assert!(
        columns.as_array().unwrap().iter().all(|column| column["step"] == 10.0 && column["gaps"] == 0),
        "{columns}"
    );
}

#[test]
fn far_classes_on_a_few_whole_numbers_are_no_category() {
    for (classes, spacing, width) in [(2, 20.0, 0.8), (3, 5.0, 0.4)] {
        let cell = |k: usize, random: &mut _| (20.0 + spacing * k as f64 + width * normal(random)).round();
        Simulated::new(600, classes, |k, random| vec![cell(k, random), normal(random)]).is_recovered(1.0);
    }
}
