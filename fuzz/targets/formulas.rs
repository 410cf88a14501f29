//! The formula of a saved law is read, solved for another column, and evaluated.
#![no_main]

use abduce::laws::{Model, Range};

abduce_fuzz::target!(|text: &str| {
    let mut model: Model = serde_json::from_str(include_str!("../../tests/laws/model-v1.json")).unwrap();
    let formula = &mut model.formulas[0];
    formula.formula = text.into();
    formula.inputs.push(Range { symbol: "z".into(), name: "z".into(), ..formula.inputs[0].clone() });
    abduce_fuzz::apply(&model);
});
