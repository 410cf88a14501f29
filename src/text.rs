//! Small helpers for messages that people read.

/// Ends a complaint about `word`: the nearest of `known` if one is near, and otherwise the list.
pub fn suggestion<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    const MOST_LISTED: usize = 30;
    let known: Vec<&str> = known.into_iter().collect();
    let likeness = |name: &str| strsim::jaro_winkler(&word.to_lowercase(), &name.to_lowercase());
    let is_slip = |name: &str| name.len() > 2 && strsim::osa_distance(word, name) == 1;
    match known.iter().max_by(|a, b| is_slip(a).cmp(&is_slip(b)).then(likeness(a).total_cmp(&likeness(b)))) {
        None => "there are none to choose from".to_owned(),
        Some(nearest) if likeness(nearest) > 0.8 || is_slip(nearest) => format!("did you mean `{nearest}`?"),
        Some(_) if known.len() > MOST_LISTED => format!("choose from {}, …", known[..MOST_LISTED].join(", ")),
        Some(_) => format!("choose from {}", known.join(", ")),
    }
}

/// The text with every character that could steer a terminal replaced. Line feeds stay.
pub fn printable(text: &str) -> String {
    let steers =
        |c: char| (c.is_control() && c != '\n') || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    text.chars().map(|c| if steers(c) { '\u{fffd}' } else { c }).collect()
}

/// `value` to `digits` significant digits, with an exponent only when it is very large or small.
pub fn significant(value: f64, digits: usize) -> String {
    if value == 0.0 || !value.is_finite() {
        return format!("{}", value + 0.0);
    }
    let scientific = format!("{value:.*e}", digits.max(1) - 1);
    let rounded: f64 = scientific.parse().unwrap_or(value);
    if (1e-4..1e7).contains(&rounded.abs()) { format!("{rounded}") } else { format!("{rounded:e}") }
}

/// A count with its noun: "1 row", "12 rows", "3 classes".
pub fn counted(count: usize, noun: &str) -> String {
    let ending = match count {
        1 => "",
        _ if noun.ends_with('s') => "es",
        _ => "s",
    };
    format!("{count} {noun}{ending}")
}

/// "a", "a and b", "a, b and c".
pub fn listed(items: impl IntoIterator<Item = impl ToString>) -> String {
    let mut items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{} and {last}", items.join(", ")) }
}

/// The first `most` of `count` items as a list: "a, b and 7 more".
pub fn first_few(items: impl IntoIterator<Item = impl ToString>, most: usize, count: usize) -> String {
    let shown = Vec::from_iter(items.into_iter().take(most).map(|item| item.to_string()));
    let more = (count > shown.len()).then(|| format!("{} more", count - shown.len()));
    listed(shown.into_iter().chain(more))
}

/// A share in per cent. One that is nearly the whole is not rounded up to it.
pub fn percent(share: f64) -> String {
    match share {
        ..1e-10 => "0%".to_owned(),
        0.995..0.999_999 => "over 99%".to_owned(),
        _ => format!("{}%", significant(100.0 * share, 2)),
    }
}

/// "3 kg". The unit of a pure number is left out.
pub fn with_unit(number: String, unit: Option<&str>) -> String {
    unit.iter().filter(|unit| **unit != "1").fold(number, |number, unit| format!("{number} {unit}"))
}

/// "⁻¹²".
pub fn superscript(power: i64) -> String {
    let raised = |sign: char| "⁰¹²³⁴⁵⁶⁷⁸⁹⁻".chars().nth(sign.to_digit(10).unwrap_or(10) as usize);
    power.to_string().chars().filter_map(raised).collect()
}

/// The first `most` characters, and "…" if there were more.
pub fn shortened(text: &str, most: usize) -> String {
    text.char_indices().nth(most).map_or_else(|| text.to_owned(), |(end, _)| format!("{}…", &text[..end]))
}
