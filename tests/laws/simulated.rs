//! Simulated tables: each kind of law, and each kind of trouble.

use approx::assert_relative_eq;

use crate::{Draw, fitted, form, laws, simulate};

type Truth = fn(f64, f64) -> f64;

#[test]
fn an_exact_law_has_no_function_that_is_always_one() {
    for seed in 0..8 {
        let table = simulate("y,age", 1000, seed, |draw| {
            let age = draw.within(15.0, 95.0);
            [0.0007 + 0.00005 * (0.0921 * age).exp(), age]
        });
        let law = &laws(&table, &["--target", "y"])["laws"][0];
        assert!(law["exact"] == true && form(law).matches("exp").count() == 1, "{}", law["text"]);
    }
}

#[test]
fn exact_rows_give_exact_formulas() {
    let cases: [(Truth, &str); 10] = [
        (|a, b| a * b * b / (4.0 * std::f64::consts::PI), "y = a·b²/(4·π)"),
        (|a, b| 2.7 * a.powf(1.37) / b, "y = #·a^#/b"),
        (|a, b| 0.7 * a * a - 1.9 * b + 11.3, "y = #·a² - #·b + #"),
        (|a, b| a / (1.0 - (b / 3.1).powi(2)).sqrt(), "y = a/√(1 - #·b²)"),
        (|a, b| a * (-0.83 * b).exp(), "y = a·exp(-#·b)"),
        (|a, b| a.hypot(b), "y = √(a² + b²)"),
        (|a, b| 1.7 * (a * b).tanh(), "y = #·tanh(a·b)"),
        (|a, b| (a - b).abs(), "y = |a - b|"),
        (|a, b| a.powf(b), "y = a^b"),
        (|a, b| a * (7.3 * b).cos(), "y = a·cos(#·b)"),
    ];
    for (truth, expected) in cases {
        let table = simulate("a,b,y", 200, 1, |draw| {
            let (a, b) = (draw.within(0.3, 3.0), draw.within(0.3, 3.0));
            [a, b, truth(a, b)]
        });
        let law = &laws(&table, &["--target", "y"])["laws"][0];
        assert_eq!((form(law).as_str(), &law["exact"]), (expected, &true.into()));
    }
}

#[test]
fn snells_law_is_an_invariant_of_sines() {
    let table = simulate("i,r", 30, 2, |draw| {
        let incidence = draw.within(0.1, 1.4);
        [incidence, (incidence.sin() / 1.517).asin()]
    });
    assert!(["sin(r)/sin(i) = #", "sin(i)/sin(r) = #"].contains(&&*form(&laws(&table, &[])["laws"][0])));
}

/// Coulomb's law with charges of both signs, noise in every column, and an irrelevant column.
fn charges(draw: &mut Draw) -> [f64; 5] {
    let (q1, q2, d) = (draw.within(-5.0, 9.0), draw.within(1.0, 9.0), draw.within(0.5, 4.0));
    [q1, q2, d, draw.within(1.0, 9.0), 8.7 * q1 * q2 / (d * d)].map(|value| draw.noisy(value, 0.01))
}

#[test]
fn noise_outliers_gaps_and_zeros_leave_the_law_as_it_is() {
    let troubles: [fn(&mut Draw, &mut [f64; 5]); 4] = [
        |_, _| {},
        |draw, row| row[4] *= if draw.within(0.0, 1.0) < 0.06 { draw.within(3.0, 30.0) } else { 1.0 },
        |draw, row| row.iter_mut().for_each(|cell| *cell = if draw.within(0.0, 1.0) < 0.1 { f64::NAN } else { *cell }),
        |draw, row| [row[0], row[4]] = if draw.within(0.0, 1.0) < 0.1 { [0.0; 2] } else { [row[0], row[4]] },
    ];
    for (seed, trouble) in (0..).zip(troubles) {
        let table = simulate("q1,q2,d,other,F", 150, seed, |draw| {
            let mut row = charges(draw);
            trouble(draw, &mut row);
            row
        });
        let found = laws(&table, &["--target", "F"]);
        assert_eq!(form(&found["laws"][0]), "F = #·q1·q2/d²", "trouble {seed}");
        assert_relative_eq!(fitted(&found["laws"][0], 0), 8.7, max_relative = 0.01);
        assert_eq!(laws(&table, &[])["laws"].as_array().unwrap().len(), 1, "trouble {seed}");
    }
}

#[test]
fn rescaling_or_reordering_columns_keeps_the_form() {
    let table = |header: &str, arrange: fn([f64; 3]) -> [f64; 3]| {
        simulate(header, 80, 3, |draw| {
            let (volts, load) = (draw.within(1.5, 12.0), draw.within(0.5, 10.0));
            arrange([volts, load, draw.noisy(0.83 * volts / (load + 1.37), 0.005)])
        })
    };
    let scaled = table("V,R,I", |[v, r, i]| [v * 1.3e-7, r * 4.1e5, i * 77.0]);
    let tables = [table("V,R,I", |row| row), scaled, table("V,I,R", |[v, r, i]| [v, i, r])];
    assert_eq!(tables.map(|table| form(&laws(&table, &[])["laws"][0])), ["I·(R + #)/V = #"; 3]);
}

#[test]
fn unrelated_columns_have_no_law() {
    for (seed, rows) in (0..).zip([6, 12, 40, 150]) {
        let table = simulate("a,b,c", rows, seed, |draw| {
            [draw.within(0.0, 4.0), draw.within(-3.0, 6.0).exp(), draw.noisy(37.0, 0.01)]
        });
        for flags in [&[][..], &["--target", "b"]] {
            let found = laws(&table, flags);
            assert_eq!([&found["laws"], &found["approximations"]], [&serde_json::json!([]); 2]);
        }
    }
}

#[test]
fn a_loose_trend_is_a_law_only_for_a_named_target() {
    let table = simulate("x,y", 200, 4, |draw| {
        let x = draw.within(1.0, 10.0);
        [x, draw.noisy(3.3 * x, 0.25)]
    });
    let found = laws(&table, &[]);
    assert_eq!((found["laws"].as_array().unwrap().len(), found["approximations"].as_array().unwrap().len()), (0, 1));
    assert_eq!(form(&laws(&table, &["--target", "y"])["laws"][0]), "y = #·x");
}

#[test]
fn a_function_outside_the_grammar_is_only_approximated() {
    let table = simulate("x,y", 300, 5, |draw| {
        let x = draw.within(0.2, 6.0);
        [x, libm::tgamma(x)]
    });
    let found = laws(&table, &["--target", "y"]);
    assert_eq!((found["laws"].as_array().unwrap().len(), found["approximations"].as_array().unwrap().len()), (0, 1));
}

#[test]
fn separate_laws_come_out_separately() {
    let table = simulate("a,b,c,d,e", 100, 6, |draw| {
        let [a, b, c] = [(); 3].map(|()| draw.within(1.0, 9.0));
        [a, b, c, draw.noisy(1.7 * a * b, 0.01), draw.noisy(2.9 * (-0.37 * c).exp(), 0.01)]
    });
    let mut forms: Vec<String> = laws(&table, &[])["laws"].as_array().unwrap().iter().map(form).collect();
    forms.sort();
    assert_eq!(forms, ["d/(a·b) = #", "e = #·exp(-#·c)"]);
}

#[test]
fn constants_are_fitted_to_every_row_and_tested_on_unseen_ones() {
    let table = simulate("x,y", 20_000, 7, |draw| {
        let x = draw.within(1.0, 9.0);
        [x, draw.noisy(3.7 * x * x, 0.02)]
    });
    let law = &laws(&table, &["--target", "y"])["laws"][0];
    assert_eq!(law["scatter"]["rows"], 20_000);
    assert_relative_eq!(
        law["fitted"][0]["standard_error"].as_f64().unwrap(),
        3.7 * 0.02 / 20_000_f64.sqrt(),
        max_relative = 0.05
    );
    assert_relative_eq!(law["unseen"]["relative"].as_f64().unwrap(), 0.02, max_relative = 0.2);
}

#[test]
fn awkward_headers_come_back_as_symbols() {
    let table = simulate("lambda,flow rate,µ", 20, 8, |draw| {
        let [a, b] = [(); 2].map(|()| draw.within(1.0, 9.0));
        [a, b, a * b]
    });
    let found = laws(&table, &["--target", "µ"]);
    assert_eq!(
        [&found["laws"][0]["lhs"], &found["laws"][0]["rhs"], &found["columns"]["mu"]],
        ["mu", "lambda_*flow_rate", "µ"]
    );
}

#[test]
fn tables_with_nothing_to_relate_end_quietly() {
    for table in
        ["x\n1.5\n", "x,y\n1.5,2\n2.5,7\n", "x,y\n3,1.1\n3,4.2\n3,2.7\n3,8.1\n3,5.9\n", "name,kind\na,u\nb,u\nc,v\n"]
    {
        assert_eq!(laws(table, &[])["laws"], serde_json::json!([]), "{table}");
    }
}

#[test]
fn noise_in_the_explaining_column_adds_no_term() {
    for seed in 0..3 {
        let table = simulate("x,y", 1500, seed, |draw| {
            let x = draw.within(1.0, 12.0);
            [x, 2.53 * x + 7.3].map(|value| draw.noisy(value, 0.05))
        });
        assert_eq!(laws(&table, &["--target", "y"])["laws"][0]["by_size"][1]["bits_behind"], 0.0, "seed {seed}");
    }
}

#[test]
fn sparse_counts_clumps_and_drifts_are_no_laws() {
    for seed in 0..3 {
        let sparse = |draw: &mut Draw| if draw.within(0.0, 1.0) < 0.12 { draw.within(1.0, 40.0).round() } else { 0.0 };
        let mut walks = [50.0, 30.0];
        let tables = [
            simulate("a,b", 60, seed, |draw| [sparse(draw), sparse(draw)]),
            simulate("length", 150, seed, |draw| {
                [[190.0, 217.0][usize::from(draw.within(0.0, 1.0) < 0.5)] + draw.noisy(1.0, 4.0)]
            }),
            simulate("a,b", 150, seed, |draw| {
                walks = walks.map(|place| place + draw.noisy(0.3, 3.0));
                walks
            }),
        ];
        for table in tables {
            assert_eq!(laws(&table, &[])["laws"], serde_json::json!([]), "{}", &table[..40]);
        }
    }
}

#[test]
fn peaks_polynomials_and_degrees_come_out_in_their_textbook_forms() {
    let curve = |header: &str, [least, most]: [f64; 2], truth: fn(f64) -> f64| {
        let table = simulate(header, 100, 9, |draw| {
            let x = draw.within(least, most);
            [x, draw.noisy(truth(x), 0.003)]
        });
        form(&laws(&table, &["--target", "y"])["laws"][0])
    };
    assert_eq!(
        curve("x,y", [640.0, 670.0], |x| 81.7 * (-0.117 * (x - 656.3).powi(2)).exp() + 12.3),
        "y = #·exp(-#·(x - #)²) + #"
    );
    assert_eq!(curve("x,y", [0.0, 5.0], |x| 1.7 * x * x - 3.3 * x + 4.78), "y = #·x² - #·x + #");
    let refracted = |x: f64| (x.to_radians().sin() / 1.517).asin().to_degrees();
    assert_eq!(curve("x [deg],y [deg]", [5.0, 85.0], refracted), "y = 180·asin(#·sin(π·x/180))/π");
}

#[test]
fn dates_are_counted_from_the_first() {
    let rows: String =
        (1..=28).map(|day| format!("2024-02-{day:02},{}\n", 517.3 * (-0.0863 * f64::from(day - 1)).exp())).collect();
    assert_eq!(laws(&format!("day,y\n{rows}"), &[])["laws"][0]["text"], "y = 517.3·exp(-0.0863·(day - 19754))");
}
