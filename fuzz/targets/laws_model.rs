//! A damaged model of laws is read and applied.
#![no_main]

abduce_fuzz::target!(|bytes: &[u8]| {
    let saved = abduce_fuzz::json(include_str!("../../tests/laws/model-v1.json"));
    abduce_fuzz::edited(&saved, bytes).iter().for_each(abduce_fuzz::apply);
});
