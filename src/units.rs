//! Units of measurement.

/// A unit as a header gave it.
#[derive(Clone, Debug, PartialEq)]
pub struct Unit {
    text: String,
}

impl Unit {
    /// Keeps `text` as a label.
    pub fn parse(text: &str) -> Self {
        Self { text: text.to_owned() }
    }
}

impl std::fmt::Display for Unit {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str(&self.text)
    }
}
