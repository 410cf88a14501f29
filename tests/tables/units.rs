use abduce::units::Unit;
use approx::assert_relative_eq;

#[test]
fn spellings_of_a_unit_agree_with_its_si_form() {
    let cases = [
        ("km/h", "m/s", 1.0 / 3.6),
        ("kg m s-2", "N", 1.0),
        ("kg*m*s**-2", "N", 1.0),
        ("g/cm³", "kg/m^3", 1e3),
        ("J/mol K", "J/(mol·K)", 1.0),
        ("kPa*L", "J", 1.0),
        ("10^24 kg", "kg", 1e24),
        ("µs", "s", 1e-6),
        ("kΩ", "V/A", 1e3),
        ("ft3", "m^3", 0.028_316_846_592),
        ("days", "s", 86_400.0),
        ("miles per hour", "m/s", 0.447_04),
        ("m^(1/2)", "m^0.5", 1.0),
        ("/min", "Hz", 1.0 / 60.0),
        ("rad", "1", 1.0),
        ("%", "1", 0.01),
    ];
    for (text, si, scale) in cases {
        let unit = Unit::parse(text);
        assert_eq!(unit.dimension().expect(text), Unit::parse(si).dimension().unwrap(), "{text}");
        assert_relative_eq!(unit.scale().unwrap(), scale, max_relative = 1e-12);
        assert_eq!(unit.to_string(), text);
    }
    assert_eq!(Unit::parse("N").dimension(), Some([1.0, 1.0, -2.0, 0.0, 0.0, 0.0, 0.0, 0.0]));
    for label in ["widgets", "USD/kg", "pH", "m^", "((m", "inches of rain", "CO2"] {
        assert_eq!((Unit::parse(label).dimension(), Unit::parse(label).scale()), (None, None), "{label}");
    }
}

#[test]
fn temperatures_know_their_zero_and_angles_their_degrees() {
    assert_eq!(
        ["degC", "°C", "°F", "K", "degC/s"].map(|text| Unit::parse(text).zero()),
        [273.15, 273.15, 459.67, 0.0, 0.0]
    );
    assert_eq!(
        ["deg", "°", "degrees", "rad", "°C"].map(|text| Unit::parse(text).is_degrees()),
        [true, true, true, false, false]
    );
}

#[test]
fn products_cancel_and_keep_the_users_symbols() {
    let cases: [(&[(&str, f64)], &str); 8] = [
        (&[("day", 2.0), ("au", -3.0)], "day^2/au^3"),
        (&[("kPa", 1.0), ("L", 1.0), ("mol", -1.0), ("degC", -1.0)], "kPa*L/(mol*K)"),
        (&[("m/s", 1.0), ("sec", 1.0), ("m", -1.0)], "1"),
        (&[("m", 0.5), ("s", -1.0)], "m^(1/2)/s"),
        (&[("USD/kg", 1.0), ("kg", 1.0)], "USD"),
        (&[("bags of rice", 2.0)], "(bags of rice)^2"),
        (&[("°C", 1.0), ("1", 3.0)], "°C"),
        (&[("s", -2.0)], "1/s^2"),
    ];
    for (powers, expected) in cases {
        let units: Vec<Unit> = powers.iter().map(|(text, _)| Unit::parse(text)).collect();
        let powers: Vec<(&Unit, f64)> = units.iter().zip(powers).map(|(unit, (_, power))| (unit, *power)).collect();
        assert_eq!(Unit::product(&powers).to_string(), expected);
    }
}
