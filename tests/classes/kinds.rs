//! Each kind of column and of class, with nothing declared.

use rand::RngExt;
use rand_distr::{Gamma, Poisson, StudentT};

use crate::simulated::{PENGUINS, Run, Simulated, agreement, normal};

/// The centre of class `k` in column `j`: each class stands out in every third column.
fn centre(k: usize, j: usize) -> f64 {
    f64::from(j % 3 == k)
}

#[test]
fn noise_of_any_shape_is_one_class() {
    let plain = Simulated::new(600, 1, |_, random| (0..5).map(|_| normal(random)).collect()).is_recovered(1.0);
    assert_eq!(plain.result["outliers"], 0);
    let wide = Simulated::new(30, 1, |_, random| (0..2000).map(|_| normal(random)).collect()).is_recovered(1.0);
    assert_eq!(wide.result["outliers"], 0);
    Simulated::new(1500, 1, |_, random| (0..3).map(|_| -random.random::<f64>().ln()).collect()).is_recovered(1.0);
    Simulated::new(1500, 1, |_, random| (0..3).map(|_| random.random()).collect()).is_recovered(1.0);
    Simulated::new(1500, 1, |_, random| (0..3).map(|_| normal(random).exp()).collect()).is_recovered(1.0);
}

#[test]
fn log_normal_classes_need_no_extra_components() {
    let table =
        Simulated::new(600, 3, |k, random| (0..3).map(|j| (4.0 * centre(k, j) + normal(random)).exp()).collect());
    assert_eq!(table.is_recovered(0.95).family("x1"), "log-normal");
}

#[test]
fn heavy_tails_are_measured() {
    let table = Simulated::new(900, 3, |k, random| {
        let stretch = (3.0 / random.sample::<f64, _>(rand_distr::ChiSquared::new(3.0).unwrap())).sqrt();
        (0..3).map(|j| 7.0 * centre(k, j) + stretch * normal(random)).collect()
    });
    let tails = table.is_recovered(0.9).result["tails"].as_f64().unwrap();
    assert!((2.2..4.5).contains(&tails), "{tails}");
    let apart = Simulated::new(900, 2, |k, random| {
        (0..2).map(|_| 9.0 * k as f64 + random.sample(StudentT::new(3.0).unwrap())).collect()
    });
    apart.is_recovered(0.95);
}

#[test]
fn counts_are_poisson_or_overdispersed() {
    let table = Simulated::new(900, 3, |k, random| {
        let mut count = |j: usize| {
            let burst = if j < 3 { 1.0 } else { 5.0 * random.sample(Gamma::new(1.0, 1.0).unwrap()) + 1e-9 };
            random.sample(Poisson::new(burst * (0.7 + 6.0 * centre(k, j))).unwrap())
        };
        (0..6).map(&mut count).collect()
    });
    let run = table.is_recovered(0.93);
    assert_eq!([run.family("x1"), run.family("x5")], ["count", "overdispersed count"]);
}

#[test]
fn categories_alone_make_classes() {
    let mut table = Simulated::new(600, 3, |_, random| vec![normal(random)]);
    for j in 0..9 {
        let level = |k, random: &mut abduce::random::Random| {
            if random.random_bool(0.7) { (k + j) % 3 } else { random.random_range(0..3) }
        };
        table = table.with(&format!("q{j}"), |k, random| ["a", "b", "c"][level(k, random)].into());
    }
    table.is_recovered(0.95);
}

#[test]
fn gaps_among_correlated_columns_cost_little() {
    let table = Simulated::new(800, 2, |k, random| {
        let size = 4.0 * normal(random);
        let mut cell = |j: usize| {
            if random.random_bool(0.2) { f64::NAN } else { size + 2.5 * ((j + k) % 2) as f64 + 0.5 * normal(random) }
        };
        (0..6).map(&mut cell).collect()
    });
    assert!(table.is_recovered(0.95).result["covariance"].as_str().unwrap().starts_with("full"));
}

#[test]
fn irrelevant_columns_are_named_and_do_no_harm() {
    let mean = |k, j| if j < 3 { 4.0 * centre(k, j) } else { 0.0 };
    let run =
        Simulated::new(300, 3, |k, random| (0..60).map(|j| mean(k, j) + normal(random)).collect()).is_recovered(0.95);
    let relevant: Vec<usize> = (1..=60).filter(|j| run.family(&format!("x{j}")) != "irrelevant").collect();
    // One of 57 columns of noise may well differ between the classes by chance.
    assert!(relevant.starts_with(&[1, 2, 3]) && relevant.len() <= 4, "{relevant:?}");
}

#[test]
fn wild_rows_are_outliers_and_head_the_unusual_ones() {
    let mut table = Simulated::two_blobs(|x, y| vec![x, y]);
    table.rows[41][0] = "60000".into();
    table.rows[99][1] = "-45".into();
    let run = table.is_recovered(0.96);
    assert_eq!([&run.result["unusual"][0]["row"], &run.result["unusual"][1]["row"]], [42, 100]);
    let outlier = crate::simulated::column(&run.file("memberships.csv"), "outlier");
    assert!(outlier[41] > 0.99 && outlier[99] > 0.99 && outlier[0] < 0.01);
    assert!(!table.cluster(&["--no-outliers"]).file("memberships.csv").contains("outlier"));
}

#[test]
fn a_heap_of_zeros_is_no_class() {
    let table = Simulated::new(800, 2, |k, random| {
        let spent = if random.random_bool(0.4) { 0.0 } else { (3.0 + normal(random)).exp() };
        vec![6.0 * k as f64 + normal(random), 6.0 * k as f64 + normal(random), spent]
    });
    let columns = table.is_recovered(0.98).result["columns"].clone();
    assert!(columns.as_array().unwrap().iter().all(|column| column["gaps"] == 0), "a zero is no gap");
}

#[test]
fn components_that_patch_one_shape_are_one_class() {
    let discs = Simulated::new(2500, 2, |k, random| {
        let (radius, angle) = (random.random::<f64>().sqrt(), random.random_range(0.0..std::f64::consts::TAU));
        vec![3.0 * k as f64 + radius * angle.cos(), radius * angle.sin()]
    });
    discs.is_recovered(0.99);
    assert!(discs.cluster(&["--no-joining"]).result["classes"].as_u64() > Some(4));
}

#[test]
fn a_class_too_small_for_the_first_sample_is_found() {
    let mut table = Simulated::new(60_000, 3, |k, random| {
        (0..6).map(|j| (5e3 * centre(k, j) + 1e3 * normal(random)).round()).collect()
    });
    for row in (0..60_000).step_by(1500) {
        let cells = table.rows[row].iter_mut().enumerate();
        cells.for_each(|(j, cell)| {
            *cell = (cell.parse::<f64>().unwrap() - 5e3 * centre(table.labels[row], j) - 4e3).to_string()
        });
        table.labels[row] = 3;
    }
    assert_eq!(table.is_recovered(0.99).result["profiles"][3]["rows"], 40);
}

#[test]
fn penguins_fall_into_their_species_and_not_their_sexes() {
    let csv = std::fs::read_to_string(PENGUINS).unwrap();
    let species: Vec<usize> = csv.lines().skip(1).map(|line| usize::from(line.as_bytes()[0])).collect();
    let run = Run::new(&csv, &["--ignore", "species"]);
    assert_eq!(run.result["classes"], 3);
    assert!(agreement(&species, &run.classes()) > 0.95);
}

#[test]
fn a_tight_class_is_stronger_than_a_diffuse_one() {
    let table =
        Simulated::new(2000, 2, |k, random| (0..2).map(|_| [1.0, 2.0][k] * normal(random) - 20.0 * k as f64).collect());
    let run = table.is_recovered(1.0);
    let mut strengths = [0, 1].map(|class| run.result["profiles"][class]["strength"].as_f64().unwrap());
    strengths.sort_by(f64::total_cmp);
    // Twice the width in two columns is a quarter of the density.
    approx::assert_relative_eq!(&strengths[..], &[0.25, 1.0][..], max_relative = 0.15);
}

#[test]
fn thirty_classes_of_which_some_touch_are_not_cut_short() {
    let mut random = abduce::random::stream(3, 0);
    let centres: Vec<[f64; 5]> = (0..30).map(|_| [0; 5].map(|_| 4.0 * normal(&mut random))).collect();
    let table = Simulated::new(1800, 30, |k, random| centres[k].map(|centre| centre + normal(random)).into());
    assert!(agreement(&table.labels, &table.cluster(&[]).classes()) > 0.9);
}

#[test]
fn faint_classes_outlast_the_larger_samples() {
    for rows in [15_000, 16_000, 17_000, 18_000] {
        let cell = |k: usize, random: &mut _| (1e3 * (1.2 * k as f64 + normal(random))).round();
        Simulated::new(rows, 2, |k, random| (0..4).map(|_| cell(k, random)).collect()).is_recovered(0.55);
    }
}

#[test]
fn two_sizes_are_told_from_one_common_factor() {
    let sized = |rows: usize, classes: usize| {
        Simulated::new(rows, classes, |k, random| {
            let size = 3.4 * k as f64 + normal(random);
            (0..10).map(|_| size + normal(random)).collect()
        })
    };
    // On so few rows, some draws show no two humps.
    let is_divided = |rows: &usize| {
        let (table, run) = (sized(*rows, 2), sized(*rows, 2).cluster(&[]));
        run.result["grounds"] == "sizes" && agreement(&table.labels, &run.classes()) > 0.6
    };
    assert!((130..140).filter(is_divided).count() >= 5);
    (130..140).for_each(|rows| drop(sized(rows, 1).is_recovered(1.0)));
}

#[test]
fn a_category_that_alone_divides_the_rows_is_their_classes() {
    let table = Simulated::new(400, 2, |k, random| (0..2).map(|_| 2.2 * k as f64 + normal(random)).collect());
    table.with("sex", |k, _| ["f", "m"][k].into()).is_recovered(0.95);
}
