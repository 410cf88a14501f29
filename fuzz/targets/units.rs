//! A unit is read, combined and written, and what is written means the same.
#![no_main]

use abduce::units::Unit;

abduce_fuzz::target!(|text: &str| {
    let (unit, second) = (Unit::parse(text), Unit::parse("s"));
    std::hint::black_box((unit.scale(), unit.zero(), unit.is_degrees()));
    let product = Unit::product(&[(&unit, 2.0), (&second, -1.0)]);
    let written = product.to_string();
    // Odd powers are written to four digits, and long text is a label.
    let is_plain = |dimension: &[f64; 8]| dimension.iter().all(|power| power.fract() == 0.0 && power.abs() < 100.0);
    let dimension = product.dimension().filter(is_plain).filter(|_| !written.contains('.'));
    if let Some((dimension, again)) = dimension.zip(Unit::parse(&written).dimension()) {
        assert!(dimension.iter().zip(again).all(|(a, b)| (a - b).abs() < 1e-6), "`{written}` means something else");
    }
});
