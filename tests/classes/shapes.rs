//! Populations that are curved, flat, made of shares or of families. Each is one class, alone or beside another.

use std::f64::consts::{PI, TAU};

use abduce::random::{Random, stream};
use rand::RngExt;
use rand_distr::Gamma;

use crate::simulated::{Simulated, agreement, normal};

/// One population, and two that lie `apart` in the first column.
#[track_caller]
fn is_never_sliced(apart: f64, draw: impl Fn(&mut Random) -> Vec<f64>) {
    for (rows, classes) in [(300, 1), (900, 1), (700, 2)] {
        let moved = |k: usize, random: &mut Random| {
            let mut row = draw(random);
            row[0] += apart * k as f64;
            row
        };
        Simulated::new(rows, classes, moved).is_recovered(0.99);
    }
}

#[test]
fn an_arc_is_one_class() {
    is_never_sliced(3.5, |random| {
        let angle = random.random_range(0.0..1.3 * PI);
        [angle.cos(), angle.sin()].map(|value| value + 0.08 * normal(random)).into()
    });
}

#[test]
fn a_banana_is_one_class() {
    is_never_sliced(12.0, |random| {
        let along = normal(random);
        vec![along, 0.6 * along * along + 0.4 * normal(random)]
    });
}

#[test]
fn growth_with_age_is_one_class() {
    is_never_sliced(30.0, |random| {
        let age: f64 = random.random_range(0.0..20.0);
        let length = 1.1 - (-0.2 * age).exp();
        vec![age, length * (0.06 * normal(random)).exp(), length.powi(3) * (0.1 * normal(random)).exp()]
    });
}

#[test]
fn growth_over_a_few_whole_ages_is_one_class() {
    for rows in [200, 700] {
        let fish = Simulated::new(rows, 1, |_, random| {
            let age = f64::from(random.random_range(1..=10));
            vec![age, 20.0 * age / (2.0 + age) + normal(random)]
        });
        fish.is_recovered(1.0);
    }
}

#[test]
fn a_flat_square_or_disc_is_one_class() {
    is_never_sliced(2.5, |random| {
        let (a, b): (f64, f64) = random.random();
        vec![0.8 * a + 0.6 * b, 0.8 * b - 0.6 * a]
    });
    is_never_sliced(3.0, |random| {
        let (radius, angle) = (random.random::<f64>().sqrt(), random.random_range(0.0..TAU));
        vec![radius * angle.cos(), radius * angle.sin()]
    });
}

#[test]
fn two_flat_clumps_are_two_classes_on_any_draw() {
    for rows in (200..600).step_by(40) {
        Simulated::new(rows, 2, |k, random| {
            vec![3.0 * k as f64 + random.random::<f64>(), 3.0 * k as f64 + random.random::<f64>()]
        })
        .is_recovered(1.0);
    }
}

#[test]
fn shares_of_one_whole_are_one_class_and_each_recipe_is_another() {
    let shares = |recipe: &[f64], random: &mut Random| {
        let parts: Vec<f64> = recipe.iter().map(|&shape| random.sample(Gamma::new(shape, 1.0).unwrap())).collect();
        parts.iter().map(|part| part / parts.iter().sum::<f64>()).collect()
    };
    for recipe in [&[1.0, 1.0, 1.0][..], &[2.0, 5.0, 3.0, 1.0], &[0.6; 5]] {
        Simulated::new(600, 1, |_, random| shares(recipe, random)).is_recovered(1.0);
    }
    let recipes = [[12.0, 3.0, 3.0, 6.0], [3.0, 10.0, 8.0, 3.0]];
    Simulated::new(600, 2, |k, random| shares(&recipes[k], random)).is_recovered(0.9);
    let near = [[12.0, 6.0, 4.0], [5.0, 12.0, 5.0]];
    (300..304).for_each(|rows| drop(Simulated::new(rows, 2, |k, random| shares(&near[k], random)).is_recovered(0.55)));
    // Classes in the corners of a simplex have its edges, and overlap.
    for (rows, parts) in [(300, 3), (310, 3), (320, 4), (330, 4)] {
        let corner = |k: usize| Vec::from_iter((0..parts).map(|j| if j == k { 9.0 } else { 2.0 }));
        let table = Simulated::new(rows, parts, |k, random| shares(&corner(k), random));
        assert!(agreement(&table.labels, &table.cluster(&[]).classes()) > 0.65, "{rows} rows");
    }
}

#[test]
fn values_that_a_family_shares_count_once() {
    let mut random = stream(5, 0);
    let parents = Vec::from_iter((0..120).map(|_| [0; 2].map(|_| (680.0 + 25.0 * normal(&mut random)).round() / 10.0)));
    for classes in [1, 2] {
        let children = Simulated::new(600, classes, |k, random| {
            let [father, mother] = parents[random.random_range(0..parents.len())];
            vec![father, mother, 0.3 * (father + mother) + 2.0 * normal(random) + 14.0 * k as f64]
        });
        let run = children.is_recovered(0.98);
        assert_eq!(run.result["repeated"], serde_json::json!(["x1", "x2"]));
        assert!(run.result["columns"].as_array().unwrap().iter().all(|column| column["gaps"] == 0));
    }
}

#[test]
fn values_that_agree_by_rounding_or_by_a_formula_are_no_family() {
    let table = Simulated::new(2000, 2, |k, random| {
        let [a, b] = [0; 2].map(|_| (100.0 + 60.0 * k as f64 + 8.0 * normal(random)).round());
        vec![a, b, a.sqrt()]
    });
    assert_eq!(table.is_recovered(0.98).result["repeated"], serde_json::json!([]));
}
