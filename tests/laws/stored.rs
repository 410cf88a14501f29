//! Saved models, predictions and exports.

use approx::assert_relative_eq;

use crate::common::{Scratch, refusal, text};

fn cells(csv: &str) -> Vec<Vec<&str>> {
    csv.lines().map(|line| line.split(',').collect()).collect()
}

#[test]
fn a_saved_law_predicts_new_rows_in_any_order_and_unit() {
    let scratch = Scratch::new();
    text(&["laws", "datasets/orbits.csv", "--out", &scratch.path("out")]);
    let rows =
        scratch.file("new.csv", "primary,distance [m],name\nJupiter,6.711e8,a\nSun,9e13,b\nMars,9.376e8,c\nSun,,d\n");
    let predicted = text(&["predict", &scratch.path("out"), &rows]);
    let lines = cells(&predicted);
    assert_eq!(lines[0], ["name", "period [day]", "outside_range"]);
    assert_relative_eq!(lines[1][1].parse::<f64>().unwrap(), 3.551, max_relative = 2e-3);
    assert_eq!([lines[1][2], lines[2][2]], ["no", "yes"]);
    assert_eq!(lines[3..], [["c", "", "yes"], ["d", "", "no"]]);

    let wrong = |content: &str| refusal(&["predict", &scratch.path("out"), &scratch.file("wrong.csv", content)]);
    assert!(wrong("primary,distance [kg]\nSun,5.5\n").contains("is in kg"));
    assert!(wrong("primary,distanse\nSun,5.5\n").contains("no column `distance`"));
}

#[test]
fn a_model_of_version_1_opens() {
    let scratch = Scratch::new();
    let predicted =
        text(&["predict", "tests/laws/model-v1.json", &scratch.file("new.csv", "state,x\nwarm,2\ncold,0.5\n")]);
    let values: Vec<f64> = cells(&predicted)[1..].iter().map(|line| line[1].parse().unwrap()).collect();
    assert_relative_eq!(
        values[..],
        [3.0 * (-2.5_f64).exp() * 2.0_f64.powf(1.5), 5.0 * (-0.625_f64).exp() * 0.5_f64.powf(1.5)],
        max_relative = 1e-14
    );

    let later =
        std::fs::read_to_string("tests/laws/model-v1.json").unwrap().replace(r#""version": 1"#, r#""version": 2"#);
    assert!(
        refusal(&["predict", &scratch.file("later.json", later), &scratch.path("new.csv")]).contains("upgrade abduce")
    );
}

#[test]
fn a_law_is_exported_in_each_notation() {
    let scratch = Scratch::new();
    let table = crate::simulate("theta,r_0,y", 40, 1, |draw| {
        let [theta, r] = [(); 2].map(|()| draw.within(0.5, 3.0));
        [theta, r, theta.sin() / (2.0 * r * r)]
    });
    let table = scratch.file("table.csv", table);
    for (notation, expected) in [
        ("text", "y = sin(theta)/(2·r_0²)\n"),
        ("sympy", "Eq(y, sin(theta)/(2*r_0**2))\n"),
        ("latex", "\\[ y = \\frac{\\sin\\left(\\theta\\right)}{2 \\, {r_{0}}^{2}} \\]\n"),
        ("python", "import numpy as np\n\n\ndef predict_y(theta, r_0):\n    return np.sin(theta)/(2*r_0**2)\n"),
    ] {
        assert_eq!(text(&["laws", &table, "--target", "y", "--export", notation]), expected);
    }
}
