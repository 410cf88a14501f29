//! The fast kernels against the textbook's formulas, row by row, and whole fits against other tools'.

use std::f64::consts::PI;

use approx::{assert_abs_diff_eq, assert_relative_eq};
use libm::lgamma;
use nalgebra::{DMatrix, DVector};
use rand::RngExt;
use serde_json::Value;

use crate::simulated::{PENGUINS, Run, Simulated, column, normal};

fn numbers(list: &Value) -> Vec<f64> {
    list.as_array().unwrap().iter().map(|number| number.as_f64().unwrap()).collect()
}

/// For one row and component: weight times density, the row's rescaling, and the mean and covariance of its values.
type Term = (f64, f64, DVector<f64>, DMatrix<f64>);

/// A component's reals in the table's units.
struct Gaussian {
    weight: f64,
    mean: DVector<f64>,
    covariance: DMatrix<f64>,
}

/// A saved model whose columns are all normal.
struct Model {
    /// The table's column for each of its reals.
    columns: Vec<usize>,
    /// In the order of the classes.
    components: Vec<Gaussian>,
    tails: Option<f64>,
}

impl Model {
    fn of(run: &Run, table: &Simulated) -> Self {
        let model: Value = serde_json::from_str(&run.file("model.json")).unwrap();
        let attributes = model["attributes"].as_array().unwrap();
        let size = attributes.len();
        let coding =
            |key: &str| DVector::from_fn(size, |j, _| attributes[j]["measure"]["linear"][key].as_f64().unwrap());
        let (centres, widths) = (coding("centre"), coding("width"));
        let component = |class: &Value| {
            let saved = &model["mixture"]["components"][class[0].as_u64().unwrap() as usize];
            let packed = numbers(&saved["spread"]["precision"]);
            let entry = |i: usize, j: usize| match packed.len() == size {
                true => f64::from(i == j) * packed[i],
                false => packed[i.max(j) * (i.max(j) + 1) / 2 + i.min(j)],
            };
            Gaussian {
                weight: saved["weight"].as_f64().unwrap(),
                mean: DVector::from_vec(numbers(&saved["mean"])).component_mul(&widths) + &centres,
                covariance: DMatrix::from_fn(size, size, |i, j| entry(i, j) / widths[i] / widths[j])
                    .try_inverse()
                    .unwrap(),
            }
        };
        Self {
            columns: attributes
                .iter()
                .map(|one| table.headers.iter().position(|name| one["column"] == **name).unwrap())
                .collect(),
            components: model["classes"].as_array().unwrap().iter().map(component).collect(),
            tails: model["mixture"]["form"]["tails"].as_f64(),
        }
    }

    fn term(&self, row: &[String], one: &Gaussian) -> Term {
        let seen: Vec<usize> = (0..self.columns.len()).filter(|&j| !row[self.columns[j]].is_empty()).collect();
        let offset = DVector::from_fn(seen.len(), |at, _| {
            row[self.columns[seen[at]]].parse::<f64>().unwrap() - one.mean[seen[at]]
        });
        let across = one.covariance.select_columns(&seen);
        let within = across.select_rows(&seen);
        let (inverse, count) = (within.clone().try_inverse().unwrap(), seen.len() as f64);
        let square = offset.dot(&(&inverse * &offset));
        let (kernel, rescaling) = match self.tails {
            None => (-0.5 * (square + count * (2.0 * PI).ln()), 1.0),
            Some(nu) => {
                let constant = lgamma(0.5 * (nu + count)) - lgamma(0.5 * nu) - 0.5 * count * (nu * PI).ln();
                (constant - 0.5 * (nu + count) * (square / nu).ln_1p(), (nu + count) / (nu + square))
            }
        };
        let density = one.weight * kernel.exp() / within.determinant().sqrt();
        let regression = &across * inverse;
        (density, rescaling, &one.mean + &regression * offset, &one.covariance - regression * across.transpose())
    }
}

/// The log likelihood of the run's model, and each row's weights.
pub fn expect(run: &Run, table: &Simulated) -> (f64, Vec<Vec<f64>>) {
    let model = Model::of(run, table);
    let row = |row: &Vec<String>| {
        let terms: Vec<f64> = model.components.iter().map(|one| model.term(row, one).0).collect();
        let total: f64 = terms.iter().sum();
        (total.ln(), terms.iter().map(|term| term / total).collect::<Vec<f64>>())
    };
    let (logs, weights): (Vec<f64>, _) = table.rows.iter().map(row).unzip();
    (logs.iter().sum(), weights)
}

/// Sizes that leave every kind of remainder in the tiles, the blocks and the chunks.
#[test]
fn both_steps_of_em_match_the_textbook() {
    let cases = [
        (1, 1, 37, 0.0),
        (2, 3, 241, 0.0),
        (5, 9, 4001, 0.0),
        (7, 4, 1203, 0.2),
        (3, 17, 4100, 0.1),
        (12, 7, 2999, 0.05),
    ];
    for (case, (size, classes, rows, gaps)) in cases.into_iter().enumerate() {
        let table = Simulated::new(rows, classes, |k, random| {
            let shared = normal(random);
            let mut cell = |j: usize| match j > 0 && random.random_bool(gaps) {
                true => f64::NAN,
                false => (j + 1) as f64 * (((k * (j + 1)) % 7) as f64 + 0.7 * shared + normal(random)) + 50.0,
            };
            (0..size).map(&mut cell).collect()
        });
        for (covariance, tails) in [("diagonal", ["inf", "4"][case % 2]), ("full", ["4", "inf"][case % 2])] {
            let classes = classes.to_string();
            let flags = [
                "--classes",
                &classes,
                "--covariance",
                covariance,
                "--tails",
                tails,
                "--restarts",
                "1",
                "--tolerance",
                "0",
            ];
            let [before, after] =
                ["2", "3"].map(|count| table.cluster(&[&flags[..], &["--iterations", count]].concat()));
            assert_eq!(after.result["iterations"], 3);

            let (log_likelihood, weights) = expect(&before, &table);
            assert_relative_eq!(before.result["log_likelihood"].as_f64().unwrap(), log_likelihood, max_relative = 1e-9);
            let written = column(&before.file("memberships.csv"), "p_1");
            written
                .iter()
                .zip(&weights)
                .for_each(|(written, weights)| assert_abs_diff_eq!(*written, weights[0], epsilon = 1e-6));
            assert!(after.result["log_likelihood"].as_f64().unwrap() >= log_likelihood - 1e-6);

            let (model, next) = (Model::of(&before, &table), Model::of(&after, &table));
            for (k, one) in model.components.iter().enumerate() {
                let terms: Vec<_> =
                    table.rows.iter().zip(&weights).map(|(row, weights)| (weights[k], model.term(row, one))).collect();
                let total: f64 = terms.iter().map(|(weight, _)| weight).sum();
                let rescaled: f64 = terms.iter().map(|(weight, term)| weight * term.1).sum();
                let mean =
                    terms.iter().map(|(weight, term)| &term.2 * (weight * term.1)).sum::<DVector<f64>>() / rescaled;
                let scatter = |(weight, term): &(f64, Term)| {
                    ((&term.2 - &mean) * (&term.2 - &mean).transpose() * term.1 + &term.3) * (*weight / total)
                };
                let full: DMatrix<f64> = terms.iter().map(scatter).sum();
                let expected = if covariance == "full" { full } else { DMatrix::from_diagonal(&full.diagonal()) };
                let found =
                    next.components.iter().find(|found| (&found.mean - &mean).norm() < 1e-7).expect("the same mean");
                assert_relative_eq!(found.weight, total / rows as f64, max_relative = 1e-9);
                // The difference is the prior, which is worth a thousandth of a row.
                assert_relative_eq!(found.covariance, expected, epsilon = 2e-4 * expected.amax());
            }
        }
    }
}

#[test]
fn counts_and_categories_have_their_textbook_likelihoods() {
    let table = Simulated::new(5000, 1, |_, random| {
        vec![f64::from(random.random_range(0..400)), f64::from(random.random_range(1..=5))]
    })
    .with("kind", |_, random| ["a", "b", "b", "c", ""][random.random_range(0..5)].into());
    let run = table.cluster(&["--classes", "1", "--family", "x1=count,x2=ordered,kind=category"]);
    let mean = |values: &[f64]| values.iter().sum::<f64>() / values.len() as f64;
    let (counts, grades) = (column(&table.csv(), "x1"), column(&table.csv(), "x2"));
    let (rate, share) = (mean(&counts), (mean(&grades) - 1.0) / 4.0);
    let poisson = counts.iter().map(|count| count * rate.ln() - rate - lgamma(count + 1.0));
    let binomial = grades.iter().map(|grade| {
        lgamma(5.0) - lgamma(*grade) - lgamma(6.0 - grade)
            + (grade - 1.0) * share.ln()
            + (5.0 - grade) * (1.0 - share).ln()
    });
    let tallies = ["a", "b", "c"].map(|level| table.rows.iter().filter(|row| row[2] == level).count() as f64);
    let category = tallies.iter().map(|tally| tally * (tally / tallies.iter().sum::<f64>()).ln());
    let expected: f64 = poisson.chain(binomial).chain(category).sum();
    assert_abs_diff_eq!(run.result["log_likelihood"].as_f64().unwrap(), expected, epsilon = 0.01);
}

/// The best of 20 starts of scikit-learn 1.9's `GaussianMixture`, on the four measurements of the 342 penguins that have
/// them. mclust 6.0's VVI, VVV and EEE agree to these digits, but for three diagonal classes, where it stops at -5366.246.
#[test]
fn fixed_models_reach_the_likelihoods_of_scikit_learn_and_mclust() {
    let csv = std::fs::read_to_string(PENGUINS).unwrap();
    let known =
        [("diagonal", [-5467.199, -5344.024]), ("full", [-5211.045, -5150.688]), ("shared", [-5280.234, -5190.146])];
    for (covariance, by_classes) in known {
        for (classes, expected) in ["2", "3"].into_iter().zip(by_classes) {
            let flags = [
                "--ignore",
                "species,island,sex",
                "--classes",
                classes,
                "--covariance",
                covariance,
                "--tolerance",
                "1e-8",
            ];
            assert_abs_diff_eq!(
                Run::new(&csv, &flags).result["log_likelihood"].as_f64().unwrap(),
                expected,
                epsilon = 0.05
            );
        }
    }
}
