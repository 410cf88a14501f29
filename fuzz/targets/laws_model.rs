//! A damaged model of laws is read and applied.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let saved = serde_json::from_str(include_str!("../../tests/laws/model-v1.json")).unwrap();
    abduce_fuzz::edited(&saved, bytes).iter().for_each(abduce_fuzz::apply);
});
