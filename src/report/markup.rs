//! The pieces of a page. Text becomes markup only through [`escaped`].

use crate::text::{printable, shortened};

/// How every picture starts.
const SVG_START: &str = r#"<svg class="abduce" xmlns="http://www.w3.org/2000/svg""#;
/// The most characters in one piece of text.
const MOST_CHARACTERS: usize = 1000;

/// Markup. Text that is turned into it is escaped.
#[derive(Clone)]
pub struct Html(pub String);

impl<T: AsRef<str>> From<T> for Html {
    fn from(text: T) -> Self {
        Self(escaped(text.as_ref()))
    }
}

/// A picture with its caption.
pub struct Figure {
    /// The middle of its file's name.
    pub name: String,
    pub caption: String,
    pub svg: String,
    /// Whether it keeps its own size, and takes a line to itself.
    pub is_tree: bool,
}

/// A picture that stands on its own, or within a page.
pub fn svg(width: f64, height: f64, title: &str, content: &str) -> String {
    format!(
        r##"{SVG_START} width="{width:.0}" height="{height:.0}" viewBox="0 0 {width:.0} {height:.0}" role="img"
font-family="system-ui, sans-serif" font-size="13" fill="#1b2026"><title>{}</title>
<rect width="100%" height="100%" fill="#fff"/>
{content}</svg>
"##,
        escaped(title)
    )
}

/// Text that is safe within an element or a quoted attribute, in HTML and in XML.
pub fn escaped(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for character in printable(&shortened(text, MOST_CHARACTERS)).chars() {
        match character {
            '&' => safe += "&amp;",
            '<' => safe += "&lt;",
            '>' => safe += "&gt;",
            '"' => safe += "&quot;",
            '\u{fffe}' | '\u{ffff}' => safe.push('\u{fffd}'),
            _ => safe.push(character),
        }
    }
    safe
}
