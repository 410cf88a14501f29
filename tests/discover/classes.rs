//! Classes with laws.

use approx::assert_relative_eq;
use serde_json::json;

use crate::{agreement, discover, table, wires};

#[test]
fn orbits_fall_into_the_families_of_their_primaries() {
    let orbits = include_str!("../../datasets/orbits.csv");
    let (result, classes) = discover(orbits, &["--ignore", "body,primary"]);
    assert_eq!(result["classes"], 5);
    let primaries: Vec<&str> = orbits.lines().skip(1).map(|line| line.split(',').nth(1).unwrap()).collect();
    for (primary, class) in primaries.iter().zip(&classes) {
        assert!(primaries.iter().zip(&classes).all(|other| (other.0 == primary) == (other.1 == class)));
    }
    let law = &result["laws"][0];
    assert!(["distance**3/period**2", "period**2/distance**3"].contains(&law["lhs"].as_str().unwrap()), "{law}");
    assert_eq!(law["constants"]["c"]["by"], "class");
    assert!(result["outliers"]["count"].as_u64().unwrap() + law["set_aside"]["count"].as_u64().unwrap() <= 4);
    assert!(result["accuracy"].as_f64().unwrap() > 0.9);
    // A body that is set aside still counts in its nearest class, as in `memberships.csv`.
    let profiles = result["profiles"].as_array().unwrap();
    for (class, profile) in (1..).zip(profiles) {
        assert_eq!(profile["rows"], classes.iter().filter(|&&own| own == class).count());
    }
    assert_eq!(result["outliers"]["count"], profiles.iter().map(|own| own["set_aside"].as_u64().unwrap()).sum::<u64>());
}

#[test]
fn groups_that_overlap_in_every_column_get_their_constants() {
    // The second size is past the sample that the search works on.
    for rows in [90, 3000] {
        let (result, classes) = discover(&wires(rows), &["--target", "I"]);
        assert_eq!((&result["classes"], &result["differ_in"]), (&json!(3), &json!("constants")));
        assert!(agreement(&classes, 3) > 0.99);
        let law = &result["laws"][0];
        assert!(law["scatter"]["rows"].as_f64().unwrap() > 0.97 * rows as f64);
        for (class, ohms) in classes.iter().zip([3.3, 4.7, 5.6]) {
            let constant = law["constants"]["c"]["values"][class.to_string()].as_f64().unwrap();
            assert_relative_eq!(constant, 1.0 / ohms, max_relative = 0.01);
        }
    }
}

#[test]
fn groups_may_follow_different_laws() {
    let rows = table("x,y", 160, |row, dice| {
        let x = dice.between(1.0, 9.0);
        format!("{x},{}", dice.measured(if row % 2 == 0 { 2.5 * x + 4.0 } else { 60.0 * (-0.4 * x).exp() }))
    });
    let (result, classes) = discover(&rows, &[]);
    assert_eq!((&result["classes"], &result["differ_in"]), (&json!(2), &json!("laws")));
    assert!(agreement(&classes, 2) > 0.97);
    let has_decay = |row: usize| result["laws"][classes[row] - 1]["rhs"].as_str().unwrap().contains("exp");
    assert_eq!([has_decay(0), has_decay(1)], [false, true]);
}

#[test]
fn the_branches_of_a_loop_share_a_curve() {
    let rows = table("H,B", 200, |row, dice| {
        let field = dice.between(0.0, 10.0);
        format!("{field},{}", (field - [4.1, 6.2][row % 2]).tanh() + 0.01 * dice.normal())
    });
    let (result, _) = discover(&rows, &[]);
    assert_eq!((&result["classes"], &result["laws"][0]["solved_for"]), (&json!(2), &json!("B")));
}

#[test]
fn wild_rows_join_no_class() {
    let (result, _) = discover(&(wires(90) + "2,3.4\n11,0.4\n7,2.9\n5,\n"), &[]);
    assert_eq!(result["classes"], 3);
    assert_eq!(result["outliers"]["lines"], json!([92, 93, 94]));
}

#[test]
fn one_law_is_one_class_however_it_bends() {
    for law in [|x: f64| 3.0 * x * x, |x: f64| 5.0 * x / (0.4 + x + 0.2 * x * x), |x: f64| 4.0 + (1.3 * x).sin()] {
        let rows = table("x,y", 150, |_, dice| {
            let x = dice.between(0.2, 9.0);
            format!("{x},{}", dice.measured(law(x)))
        });
        let (result, _) = discover(&rows, &[]);
        assert_eq!((&result["classes"], result["laws"].as_array().unwrap().len()), (&json!(1), 1));
    }
}

#[test]
fn a_line_from_one_clump_to_the_next_is_no_law() {
    let rows = table("x,y", 200, |row, dice| {
        let centre = [20.0, 36.0][row % 2];
        format!("{},{}", centre + dice.normal(), 2.0 * centre + 2.0 * dice.normal())
    });
    let (result, classes) = discover(&rows, &["--effort", "2"]);
    assert_eq!([&result["differ_in"], &result["laws"]], [&json!("columns"), &json!([])]);
    assert_eq!(agreement(&classes, 2), 1.0);
}

#[test]
fn settings_of_a_dial_are_no_classes() {
    let rows = table("V,I", 150, |row, dice| {
        let volts = [2.0, 4.0, 6.0, 8.0, 10.0][row % 5] + 0.05 * dice.normal();
        format!("{volts},{}", 0.3 * volts + 0.08 * dice.normal())
    });
    let (result, _) = discover(&rows, &["--effort", "2"]);
    assert_eq!((&result["classes"], result["laws"].as_array().unwrap().len()), (&json!(1), 1));
}

#[test]
fn a_few_points_many_times_over_earn_no_long_law() {
    let (weights, errors) =
        ([54.6, 58.2, 60.5, 64.6, 65.0, 70.5, 72.4, 72.7, 79.6, 80.0], |at: usize| (at as f64 * 2.3).sin());
    let rows = table("weight,dose", 110, |row, _| {
        format!("{},{:.2}", weights[row % 10], 320.0 / weights[row % 10] + 0.02 * errors(row % 10))
    });
    let (result, _) = discover(&rows, &["--effort", "2"]);
    let laws = result["laws"].as_array().unwrap();
    assert!(laws.iter().all(|law| law["fitted"].as_array().unwrap().len() <= 2), "{}", laws[0]["text"]);
}

#[test]
fn noise_stays_noise() {
    let rows = table("a,b,c", 200, |_, dice| {
        format!("{},{},{}", dice.normal(), dice.normal().exp(), dice.between(0.5, 6.5).round())
    });
    let (result, _) = discover(&rows, &["--effort", "3"]);
    assert_eq!([&result["classes"], &result["laws"], &result["conjectures"]], [&json!(1), &json!([]), &json!([])]);
    assert_eq!(result["trends"], json!([]));
}

/// Rows of which one in 300 follows the second law.
fn with_rare_class(common: fn(f64) -> f64, rare: fn(f64) -> f64) -> String {
    table("x,y", 15_000, |row, dice| {
        let x = dice.between(1.0, 9.0);
        format!("{x},{}", dice.measured(if row % 300 == 0 { rare(x) } else { common(x) }))
    })
}

#[test]
fn a_class_that_is_too_rare_for_the_sample_is_found_among_the_strays() {
    for (rows, differ_in) in [
        (with_rare_class(|x| 7.85 * x, |x| 11.3 * x), "constants"),
        (with_rare_class(|x| 2.5 * x + 4.0, |x| 60.0 * (-0.4 * x).exp()), "laws"),
    ] {
        let (result, classes) = discover(&rows, &[]);
        assert_eq!((&result["classes"], &result["differ_in"]), (&json!(2), &json!(differ_in)));
        let misplaced = classes.iter().enumerate().filter(|&(row, &class)| (class == 2) != (row % 300 == 0)).count();
        assert!(misplaced <= 5, "{misplaced}");
        assert!(result["profiles"][1]["rule"].is_string());
    }
}

#[test]
fn heavy_tails_wild_rows_and_a_law_that_gives_out_make_no_class() {
    let cases: [fn(usize, &mut crate::Dice) -> [f64; 2]; 4] = [
        |row, dice| {
            let x = dice.between(1.0, 9.0);
            [x, 2.5 * x * (1.0 + dice.normal() * if row % 50 == 0 { 0.1 } else { 0.01 })]
        },
        |_, dice| {
            let x = dice.between(1.0, 9.0);
            [x, 2.5 * x + 4.0 + 0.02 * dice.between(-1.57, 1.57).tan()]
        },
        |row, dice| {
            let x = dice.between(1.0, 9.0);
            [x, if row % 100 == 0 { dice.between(1.0, 30.0) } else { dice.measured(2.5 * x) }]
        },
        |_, dice| {
            let x = dice.normal().exp();
            [x, dice.measured(2.5 * x / (1.0 + (x / 18.0).powi(8)).powf(0.125))]
        },
    ];
    for (place, case) in cases.into_iter().enumerate() {
        let rows = table("x,y", 15_000, |row, dice| case(row, dice).map(|value| value.to_string()).join(","));
        let (result, _) = discover(&rows, &["--effort", "3"]);
        // Where the last law gives out, a second range would be a fair account.
        assert!(place == 3 || result["classes"] == 1, "case {place}: {}", result["profiles"]);
        assert!(!result["derivation"].to_string().contains("class-among-the-strays"), "case {place}");
    }
}
