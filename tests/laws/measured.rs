//! Published measurements, whose laws are known.

use approx::assert_relative_eq;
use serde_json::Value;

use crate::common::{json, text};
use crate::{fitted, form};

fn laws(table: &str, flags: &[&str]) -> Value {
    json(&[&["laws", &format!("datasets/{table}.csv")], flags].concat())["laws"].take()
}

#[test]
fn classic_tables_give_their_laws_with_no_target() {
    for (table, expected, constant) in [
        ("planets", "period²/distance³ = #", 133_355.0),
        ("kepler_1619", "period²/distance³ = #", 133_120.0),
        ("boyle_1662", "volume·pressure = #", 1408.1),
        ("galileo_1604", "distance/time² = #", 32.97),
        ("ohm_1826", "current·(length + #) = #", 20.15),
        ("ideal_gas_simulated", "p·V/(n·(T + #)) = #", 8.3145),
        ("joule_simulated", "Q/(I²·R·t) = #", 0.239),
    ] {
        let laws = laws(table, &[]);
        assert_eq!(laws.as_array().unwrap().iter().map(form).collect::<Vec<_>>(), [expected], "{table}");
        assert_relative_eq!(fitted(&laws[0], 0), constant, max_relative = 6e-3);
    }
}

#[test]
fn tables_with_a_target_give_their_formulas() {
    for (table, target, expected) in [
        ("hubble_1929", "velocity", "velocity = #·distance"),
        ("balmer", "wavelength", "wavelength = #·n²/(n² - 4)"),
        ("hydrogen_lines", "wavelength", "wavelength = c/(1/lower² - 1/upper²)"),
        ("mercury_vapour", "pressure", "pressure = #·exp(-#/(temperature + #))"),
        ("momentum_simulated", "v", "v = (m1·v1 + m2·v2)/(m1 + m2)"),
    ] {
        assert_eq!(form(&laws(table, &["--target", target])[0]), expected);
    }
}

#[test]
fn a_constant_has_its_error_and_its_unit() {
    let law = &laws("hubble_1929", &["--target", "velocity"])[0];
    // Least squares through the origin, by the textbook formulas.
    assert_relative_eq!(fitted(law, 0), 423.94, max_relative = 1e-4);
    assert_relative_eq!(law["fitted"][0]["standard_error"].as_f64().unwrap(), 42.15, max_relative = 1e-3);
    assert_eq!(law["fitted"][0]["unit"], "km/(Mpc*s)");
    assert!(text(&["laws", "datasets/hubble_1929.csv", "--target", "velocity"]).contains("large, at"));
}

#[test]
fn each_primary_has_its_own_constant() {
    let law = &laws("orbits", &[])[0];
    assert_eq!(form(law), "period²/distance³ = c");
    assert_eq!(law["constants"]["c"]["by"], "primary");
    assert_relative_eq!(
        law["constants"]["c"]["values"]["Jupiter"].as_f64().unwrap(),
        4.174e-17,
        max_relative = 3e-3,
        epsilon = 0.0
    );
    assert!(law["set_aside"]["names"].as_array().unwrap().contains(&"Hyperion".into()));
}

#[test]
fn two_label_columns_give_two_constants() {
    let law = &laws("circuits_simulated", &[])[0];
    let value = |name: &str, label: &str| law["constants"][name]["values"][label].as_f64().unwrap();
    assert_eq!(form(law), "current = c·k");
    assert_relative_eq!(value("c", "brass") * value("k", "block"), 9.0 / 6.4, max_relative = 0.01);
}

#[test]
fn dinosaurs_are_set_aside() {
    let law = &laws("brain_body", &["--target", "brain"])[0];
    assert_eq!(law["set_aside"]["names"], serde_json::json!(["Dipliodocus", "Triceratops", "Brachiosaurus"]));
}

#[test]
fn charges_are_multiples_of_one_unit() {
    let law = &laws("millikan_1911", &[])[0];
    assert_eq!((form(law), &law["whole_numbers"]["k"]), ("charge = #·k".into(), &serde_json::json!([4, 9])));
    assert_relative_eq!(fitted(law, 0), 4.928e-10, max_relative = 1e-3, epsilon = 0.0);
}

#[test]
fn planet_facts_hold_five_short_laws() {
    let laws = laws("planet_facts", &[]);
    let columns = |law: &Value| law["ranges"].as_array().unwrap().len();
    assert_eq!(laws.as_array().unwrap().iter().map(|law| columns(law) <= 3).collect::<Vec<_>>(), [true; 5]);
    for name in ["period", "orbital_speed", "escape_speed", "density", "gravity"] {
        assert!(laws.as_array().unwrap().iter().any(|law| form(law).contains(name)), "{name}");
    }
}

#[test]
fn the_demo_derives_keplers_law_as_bacon_did() {
    let shown = text(&["demo"]);
    let steps = ["rises with period, so try their ratio", "distance³/period² hardly varies", "p·V/(n·(T + 273.15))"];
    let places = steps.map(|step| shown.find(step).unwrap_or_else(|| panic!("no `{step}` in {shown}")));
    assert!(places.is_sorted());
}
