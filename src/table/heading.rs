//! From headers as people write them to names, units and symbols, and what the options say of each column.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Declared, MOST_COLUMNS, ReadOptions};
use crate::text::suggestion;
use crate::units::Unit;
use crate::{Error, Result};

const FUNCTIONS: &str = "sqrt exp log sin cos tan tanh asin acos atan Abs";
/// Python's keywords, and the names that SymPy's parser itself writes.
const RESERVED: &str = "pi False None True and as assert async await break class continue def del elif else except \
    finally for from global if import in is lambda nonlocal not or pass raise return try while with yield \
    Symbol Integer Float Rational Function";
const GREEK: &str = "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho sigma \
    sigma tau upsilon phi chi psi omega";

/// What a column is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    /// Its cells decide.
    Open,
    Ignored,
    Labels,
    Numbers,
    Identifier,
}

/// All that is known of a column beside its cells.
#[derive(Clone, Debug)]
pub(super) struct Heading {
    pub header: String,
    pub name: String,
    pub symbol: String,
    pub unit: Option<Unit>,
    pub role: Role,
    pub is_dates: bool,
    pub declared: Option<Declared>,
}

impl Heading {
    pub fn wants_labels(&self) -> bool {
        matches!(self.role, Role::Labels | Role::Identifier)
    }

    /// Marks the column as one of dates, which count days.
    pub fn hold_dates(&mut self) {
        (self.is_dates, self.unit) = (true, Some(Unit::parse("day")));
    }
}

/// The headings of the file `source`. No two share a name or a symbol.
pub(super) fn headings(source: &str, headers: Vec<String>) -> Result<Vec<Heading>> {
    if headers.len() > MOST_COLUMNS {
        return Err(Error::input(source, format!("has more columns than the limit of {MOST_COLUMNS}")));
    }
    let mut split: Vec<(String, Option<Unit>)> = headers.iter().enumerate().map(name_and_unit).collect();
    keep_telling_brackets(&mut split);
    let (names, units): (Vec<String>, Vec<_>) = split.into_iter().unzip();
    let names = distinct(names, |_, _| true);
    let symbols = names.iter().enumerate().map(|(place, name)| symbol(name, place)).collect();
    let symbols = distinct(symbols, |place, symbol| names[place] == symbol);
    let parts = headers.into_iter().zip(names).zip(symbols).zip(units);
    let heading = |(((header, name), symbol), unit)| Heading {
        header,
        name,
        symbol,
        unit,
        role: Role::Open,
        is_dates: false,
        declared: None,
    };
    Ok(parts.map(heading).collect())
}

/// In `wing (left)` and `wing (right)` the brackets hold no units, and are all that tells the two columns apart.
fn keep_telling_brackets(columns: &mut [(String, Option<Unit>)]) {
    let mut uses: FxHashMap<String, usize> = FxHashMap::default();
    let is_remark = |unit: &Unit| unit.dimension().is_none();
    if columns.iter().any(|(_, unit)| unit.as_ref().is_some_and(is_remark)) {
        columns.iter().for_each(|(name, _)| *uses.entry(name.clone()).or_default() += 1);
    }
    for (name, unit) in columns.iter_mut().filter(|(name, _)| uses.get(name) > Some(&1)) {
        if let Some(remark) = unit.take_if(|unit| is_remark(unit)) {
            *name = format!("{name} ({remark})");
        }
    }
}

/// Gives each column the role and the unit that the options name for it. A `lenient` call passes over the types asked
/// for columns that are absent.
pub(super) fn apply(options: &ReadOptions, source: &str, headings: &mut [Heading], lenient: bool) -> Result<()> {
    match_case(&options.expected, headings);
    let mut places = FxHashMap::default();
    for key in [|of: &Heading| of.symbol.clone(), |of: &Heading| of.header.clone(), |of: &Heading| of.name.clone()] {
        places.extend(headings.iter().enumerate().rev().map(|(place, heading)| (key(heading), place)));
    }
    let find = |flag: &str, name: &str, headings: &[Heading]| {
        places.get(name.trim()).copied().ok_or_else(|| {
            let hint = suggestion(name, headings.iter().map(|heading| &*heading.name));
            Error::input(source, format!("no column `{name}` for --{flag}; {hint}"))
        })
    };
    let roles = [
        ("numbers", &options.numbers[..], Role::Numbers),
        ("labels", &options.labels[..], Role::Labels),
        ("id", options.id.as_slice(), Role::Identifier),
        ("ignore", &options.ignore[..], Role::Ignored),
    ];
    for (flag, names, role) in roles {
        for name in names.iter().filter(|name| !name.is_empty()) {
            match find(flag, name, headings) {
                Ok(place) if (headings[place].role, role) == (Role::Numbers, Role::Labels) => {
                    return Err(Error::Usage(format!("`{name}` is in both --numbers and --labels; choose one")));
                }
                Ok(place) => headings[place].role = role,
                Err(_) if lenient && matches!(role, Role::Numbers | Role::Labels) => {}
                Err(error) => return Err(error),
            }
        }
    }
    if let Some(&place) = options.usual_id.as_ref().and_then(|name| places.get(name))
        && headings[place].role == Role::Open
    {
        headings[place].role = Role::Identifier;
    }
    let needed: FxHashSet<usize> = options
        .expected
        .iter()
        .filter(|_| options.only_expected)
        .filter_map(|name| places.get(name).copied())
        .collect();
    for (_, heading) in
        headings.iter_mut().enumerate().filter(|(place, _)| !needed.is_empty() && !needed.contains(place))
    {
        heading.role = Role::Ignored;
    }
    for (name, unit) in &options.unit {
        headings[find("unit", name, headings)?].unit = unit_of(unit);
    }
    Ok(())
}

/// Renames each column that differs only in case, or by its brackets, from an `expected` one that is absent. Short names
/// are symbols, in which case matters: `T` is no `t`.
fn match_case(expected: &[String], headings: &mut [Heading]) {
    if expected.is_empty() {
        return;
    }
    let present: FxHashSet<&str> = headings.iter().flat_map(|own| [&*own.name, &*own.symbol]).collect();
    let absent = expected.iter().filter(|name| name.chars().count() > 2 && !present.contains(name.as_str()));
    let mut absent: FxHashMap<String, &String> = absent.map(|name| (name.to_lowercase(), name)).collect();
    let expected: FxHashSet<&String> = expected.iter().collect();
    for (place, heading) in headings.iter_mut().enumerate().filter(|(_, own)| !expected.contains(&own.name)) {
        let known_as = [&heading.name, &heading.symbol, &heading.header];
        if let Some(name) = known_as.iter().find_map(|own| absent.remove(&own.to_lowercase())) {
            (heading.name, heading.symbol) = (name.clone(), symbol(name, place));
        }
    }
}

/// The unit that `text` gives, with or without brackets around it.
pub(super) fn unit_of(text: &str) -> Option<Unit> {
    let text = bracketed_end(text).filter(|(before, _)| before.is_empty()).map_or(text, |(_, inside)| inside).trim();
    (!text.is_empty()).then(|| Unit::parse(text))
}

/// What stands before the bracket that closes `text`, and what stands inside it.
pub(super) fn bracketed_end(text: &str) -> Option<(&str, &str)> {
    let (open, close) = [('[', ']'), ('(', ')')].into_iter().find(|(_, close)| text.ends_with(*close))?;
    let mut depth = 0;
    let (start, _) = text.char_indices().rev().find(|&(_, c)| {
        depth += i32::from(c == close) - i32::from(c == open);
        depth == 0
    })?;
    Some((&text[..start], &text[start + 1..text.len() - 1]))
}

fn name_and_unit((place, header): (usize, &String)) -> (String, Option<Unit>) {
    let header = header.split_whitespace().collect::<Vec<_>>().join(" ");
    // With no space before the bracket, `T(K)` has a unit, but `f(x)`, `log(m)` and `x[0]` have none.
    let is_unit = |&(before, inside): &(&str, &str)| {
        let is_function = FUNCTIONS.split(' ').chain(["ln", "log10"]).any(|name| name.eq_ignore_ascii_case(before));
        let is_understood = || !is_function && Unit::parse(inside).dimension().is_some();
        let is_set_apart = before.ends_with(' ');
        let is_index = inside.parse::<u32>().is_ok();
        !before.is_empty() && (is_set_apart || (!is_index && (header.ends_with(']') || is_understood())))
    };
    match bracketed_end(&header).filter(is_unit) {
        Some((name, unit)) => (name.trim_end().to_owned(), unit_of(unit)),
        None if header.is_empty() => (format!("x{}", place + 1), None),
        None => (header, None),
    }
}

fn greek_name(letter: char) -> Option<String> {
    let letter = match letter {
        '\u{b5}' => 'μ',
        '\u{2126}' => 'Ω',
        '∆' => 'Δ',
        'ϕ' => 'φ',
        'ϵ' => 'ε',
        other => other,
    };
    let place = (letter.to_lowercase().next()? as usize).checked_sub('α' as usize)?;
    let name = GREEK.split_whitespace().nth(place)?;
    Some(if letter.is_uppercase() { name[..1].to_uppercase() + &name[1..] } else { name.to_owned() })
}

fn symbol(name: &str, place: usize) -> String {
    let is_identifier = |c: char| c.is_ascii_alphanumeric() || c == '_';
    // A word in Greek is spelt out by its sounds, and a lone letter by its name.
    let is_greek_word = name.split(|c: char| c.is_ascii() || !c.is_alphabetic()).any(|run| run.chars().count() > 2);
    let mut ascii = String::new();
    for c in name.chars() {
        match greek_name(c).filter(|_| !is_greek_word) {
            Some(letter) if ascii.ends_with(char::is_alphabetic) => ascii += &format!(" {letter} "),
            Some(letter) => ascii += &format!("{letter} "),
            None if c == '%' => ascii += " percent ",
            None => ascii += deunicode::deunicode_char(c).unwrap_or(" "),
        }
    }
    let words: Vec<&str> = ascii.split(|c| !is_identifier(c)).filter(|word| !word.is_empty()).collect();
    let symbol = words.join("_").replace("__", "_");
    match symbol.chars().next() {
        None => format!("x{}", place + 1),
        Some(first) if first.is_ascii_digit() => format!("_{symbol}"),
        _ if FUNCTIONS.split(' ').chain(RESERVED.split_whitespace()).any(|word| word == symbol) => symbol + "_",
        _ => symbol,
    }
}

/// Numbers the repeats among `words`: `x`, `x_2`. The first of those that have a claim to a word keeps it.
fn distinct(mut words: Vec<String>, has_claim: impl Fn(usize, &str) -> bool) -> Vec<String> {
    let mut order: Vec<usize> = (0..words.len()).collect();
    order.sort_by_key(|&place| !has_claim(place, &words[place]));
    let mut taken: FxHashSet<String> = FxHashSet::default();
    order.retain(|&place| !taken.insert(words[place].clone()));
    let mut counts: FxHashMap<String, usize> = FxHashMap::default();
    for place in order {
        let stem = words[place].trim_end_matches('_').to_owned();
        let count = counts.entry(stem.clone()).or_insert(1);
        while !taken.insert(words[place].clone()) {
            *count += 1;
            words[place] = format!("{stem}_{count}");
        }
    }
    words
}
