//! Properties of formulas, on random ones.

use approx::assert_relative_eq;
use rand::RngExt;

use super::*;
use crate::laws::fit::{Rows, Tape};
use crate::random::{self, Random};
use crate::table::{Cells, Table};

const ROWS: usize = 9;

fn random_sum(random: &mut Random, depth: usize) -> Sum {
    let term = |random: &mut Random| {
        let factor = |random: &mut Random| {
            let base = match random.random_range(0..if depth == 0 { 1 } else { 4 }) {
                2 => Base::Bracket(random_sum(random, depth - 1)),
                3 => Base::Call(Function::ALL[random.random_range(0..8)], random_sum(random, depth - 1)),
                _ => Base::Column(random.random_range(0..3)),
            };
            Factor::new(base, [1.0, 1.0, -1.0, 2.0, 0.5, -1.5][random.random_range(0..6)])
        };
        let coefficient = [Number::ONE, Number::exact(-2.0), Number::fitted(random.random_range(-2.0..2.0))]
            [random.random_range(0..3)];
        Term { coefficient, factors: (0..random.random_range(0..3)).map(|_| factor(random)).collect() }
    };
    Sum::of((0..random.random_range(1..4)).map(|_| term(random)))
}

/// Hands `check` formulas that are tame on some rows, of which the last column has both signs.
fn each_formula(mut check: impl FnMut(&Sum, &Rows, &[f64])) {
    let mut random = random::stream(0, 0);
    let mut column = |name: &'static str, least: f64| {
        (name, Cells::numbers((0..ROWS).map(|_| random.random_range(least..1.5)).collect()))
    };
    let table = Table::from_columns("rows", [column("a", 0.5), column("b", 0.5), column("c", -1.5)]).unwrap();
    let rows = Rows::new(&table, &[(0, 0.0), (1, 0.0), (2, 0.0)], &[], (0..ROWS).collect());
    let mut checked = 0;
    for _ in 0..1500 {
        let mut formula = random_sum(&mut random, 2);
        let mut tape = Tape::new(&formula, &rows, ROWS);
        let values = tape.forward().to_vec();
        tape.store(&mut formula);
        let is_tame = |sum: usize| tape.sum_values(sum).iter().all(|value| (0.02..8.0).contains(&value.abs()));
        if (0..formula.sums().len()).all(is_tame) && tape.is_proper(&[1.0; ROWS]) {
            check(&formula, &rows, &values);
            checked += 1;
        }
    }
    assert!(checked > 300);
}

fn plainly(formula: &Sum, rows: &Rows) -> Vec<f64> {
    (0..ROWS).map(|row| formula.at(&|column| rows.series[column].values[row], &|_| None)).collect()
}

#[test]
fn the_tape_agrees_with_plain_evaluation() {
    each_formula(|formula, rows, values| assert_relative_eq!(plainly(formula, rows)[..], values, max_relative = 1e-9));
}

#[test]
fn the_jacobian_agrees_with_differences() {
    each_formula(|formula, rows, _| {
        let (mut tape, mut jacobian) = (Tape::new(&formula.loosened(), rows, ROWS), Vec::new());
        tape.forward();
        tape.backward(&[1.0; ROWS], true, &mut jacobian);
        let start = tape.numbers.clone();
        for (at, slopes) in jacobian.chunks(ROWS).enumerate() {
            let [up, down] = [1e-7, -1e-7].map(|size| {
                let mut step = vec![0.0; tape.parameters.len()];
                step[at] = size;
                tape.step(&start, &step, false);
                tape.forward().to_vec()
            });
            let differences: Vec<f64> = up.iter().zip(down).map(|(up, down)| (up - down) / 2e-7).collect();
            assert_relative_eq!(differences[..], slopes, max_relative = 1e-4, epsilon = 1e-5);
        }
    });
}

#[test]
fn tidying_keeps_the_values() {
    let prices = Prices::new(vec![None; 3], Vec::new());
    each_formula(|formula, rows, values| {
        let mut tidy = formula.clone();
        tidy.tidy(&prices);
        let tidied = Tape::evaluate(&tidy, rows, ROWS);
        assert!(
            approx::relative_eq!(tidied[..], values, max_relative = 1e-9),
            "{}\n{}",
            written(formula),
            written(&tidy)
        );
    });
}

fn written(formula: &Sum) -> String {
    Names { columns: &["a".into(), "b".into(), "c".into()], style: Style::Sympy }.sum(formula)
}

#[test]
fn what_is_printed_reads_back() {
    each_formula(|formula, rows, values| {
        let text = written(formula);
        let read = parse(&text, &|name| ["a", "b", "c"].iter().position(|known| *known == name)).unwrap();
        assert!(approx::relative_eq!(plainly(&read, rows)[..], values, max_relative = 1e-9), "{text}");
    });
}
