//! The explorer's sentences, with the formulas in them as MathML. The words stay text, so that lines can break.

use std::iter::Peekable;
use std::str::Chars;

use super::markup::{Html, escaped};

const SUPERSCRIPTS: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹";
const SIGNS: &str = "=≠≈≤<>+−×/·!|:↦…∑∏√^_%*-";
/// Brackets that nest deeper than this are plain text. Only a user's own name for a concept can have them.
const DEEPEST: usize = 12;

#[derive(Clone, PartialEq)]
enum Piece {
    /// Prose, as HTML.
    Words(String),
    /// One element of MathML.
    Math(String),
    Sign(char),
    Space,
}
use Piece::{Math, Sign, Space, Words};

pub fn typeset(sentence: &str) -> Html {
    Html(html(&pieces(&mut sentence.chars().peekable(), None, 0).0))
}

/// The pieces up to the bracket `closing`, and whether that came.
fn pieces(text: &mut Peekable<Chars<'_>>, closing: Option<char>, depth: usize) -> (Vec<Piece>, bool) {
    let mut all = Vec::new();
    while let Some(first) = text.next() {
        let mut run = |goes_on: &dyn Fn(char) -> bool| {
            String::from_iter([first].into_iter().chain(std::iter::from_fn(|| text.next_if(|&next| goes_on(next)))))
        };
        let piece = match first {
            _ if Some(first) == closing => return (all, true),
            ' ' => Space,
            '(' | '{' if depth < DEEPEST => {
                let last = if first == '(' { ')' } else { '}' };
                let (inner, is_closed) = pieces(text, Some(last), depth + 1);
                group(&mut all, [first, last], &inner, is_closed)
            }
            '0'..='9' => Math(format!("<mn>{}</mn>", run(&|next| next.is_ascii_digit() || next == '.'))),
            _ if first.is_alphabetic() => {
                let is_inside = |next: char| next.is_alphabetic() || next.is_ascii_digit() || "_-'".contains(next);
                let word = run(&is_inside);
                match (&*word, text.peek()) {
                    ("mod" | "div", _) => Math(format!(r#"<mo lspace="0.3em" rspace="0.3em">{word}</mo>"#)),
                    ("a", Some(' ')) if is_article(&all) => Words(word),
                    (_, next) if word.chars().count() == 1 || next == Some(&'(') => {
                        Math(format!("<mi>{}</mi>", escaped(&word)))
                    }
                    _ => Words(escaped(&word)),
                }
            }
            _ if let Some(digit) = SUPERSCRIPTS.chars().position(|own| own == first) => {
                all.push(Sign('^'));
                Math(format!("<mn>{digit}</mn>"))
            }
            ',' if closing.is_some() => Sign(first),
            _ if SIGNS.contains(first) => Sign(first),
            _ => Words(escaped(&first.to_string())),
        };
        all.push(piece);
    }
    (all, false)
}

/// Whether an "a" after these pieces is the article, and not the variable.
fn is_article(before: &[Piece]) -> bool {
    matches!(before, [.., Words(verb), Space] if ["is", "as", "has", "not"].contains(&&**verb))
}

/// What a pair of brackets holds, as one piece. A function's name before them joins it, and a script sheds them.
fn group(before: &mut Vec<Piece>, [open, close]: [char; 2], inner: &[Piece], is_closed: bool) -> Piece {
    if !is_closed || inner.iter().any(|piece| matches!(piece, Words(_))) {
        return Words(format!("{open}{}{}", html(inner), if is_closed { close.to_string() } else { String::new() }));
    }
    if matches!(before.last(), Some(Sign('^' | '_' | '√'))) {
        return Math(row(inner));
    }
    let is_name = |piece: &mut Piece| matches!(piece, Math(name) if name.starts_with("<mi>"));
    let name = if let Some(Math(name)) = before.pop_if(is_name) { name } else { String::new() };
    let fence = |sign: char| format!(r#"<mo stretchy="false" lspace="0" rspace="0">{sign}</mo>"#);
    Math(format!("<mrow>{name}{}{}{}</mrow>", fence(open), row(inner), fence(close)))
}

/// Prose, with each stretch between its words typeset.
fn html(pieces: &[Piece]) -> String {
    let is_prose = |piece: &Piece| matches!(piece, Words(_));
    let is_loose = |piece: &Piece| matches!(piece, Space | Sign(','));
    let plain = |pieces: &[Piece]| -> String {
        let own = |piece: &Piece| match piece {
            Words(words) | Math(words) => words.clone(),
            Sign(sign) => sign.to_string(),
            Space => " ".to_owned(),
        };
        pieces.iter().map(own).collect()
    };
    let stretch = |stretch: &[Piece]| {
        let is_formula = |piece: &Piece| !is_loose(piece) && !is_prose(piece);
        let Some((first, last)) = stretch.iter().position(is_formula).zip(stretch.iter().rposition(is_formula)) else {
            return plain(stretch);
        };
        // A line may break after the sign between the two sides.
        let sides = stretch[first..=last].split_inclusive(|piece| matches!(piece, Sign('=' | '≈' | '≤')));
        let sides = Vec::from_iter(sides.map(|side| format!(r#"<math displaystyle="true">{}</math>"#, row(side))));
        // A sign brings its own space.
        let after = last + 1 + usize::from(matches!(stretch[last..], [Sign('=' | '≈' | '≤'), Space, ..]));
        plain(&stretch[..first]) + &sides.join("<wbr>") + &plain(&stretch[after..])
    };
    pieces.chunk_by(|a, b| is_prose(a) == is_prose(b)).map(stretch).collect()
}

/// A formula. A stroke with no space beside it makes a fraction of its neighbours.
fn row(pieces: &[Piece]) -> String {
    let term = |term: &[Piece]| match term.iter().position(|piece| *piece == Sign('/')) {
        Some(at) if at > 0 && at + 1 < term.len() => {
            format!("<mfrac><mrow>{}</mrow><mrow>{}</mrow></mfrac>", scripted(&term[..at]), scripted(&term[at + 1..]))
        }
        _ => scripted(term),
    };
    format!("<mrow>{}</mrow>", String::from_iter(pieces.split(|piece| *piece == Space).map(term)))
}

/// Neighbours with no space between them, with their roots, powers and limits.
fn scripted(mut pieces: &[Piece]) -> String {
    let mut done: Vec<String> = Vec::new();
    loop {
        let (element, rest) = match pieces {
            [Sign(big @ ('∑' | '∏')), Sign('_'), Math(low), Sign('^'), Math(high), rest @ ..] => {
                (format!("<munderover><mo>{big}</mo>{low}{high}</munderover>"), rest)
            }
            [Sign(big @ ('∑' | '∏')), Sign('_'), Math(low), rest @ ..] => {
                (format!("<munder><mo>{big}</mo>{low}</munder>"), rest)
            }
            [Sign('√'), Math(inner), rest @ ..] => (format!("<msqrt>{inner}</msqrt>"), rest),
            [Sign('^'), Math(power), rest @ ..] if let Some(base) = done.pop() => {
                (format!("<msup>{base}{power}</msup>"), rest)
            }
            [Math(element), rest @ ..] => (element.clone(), rest),
            [Sign(sign), rest @ ..] => (format!("<mo>{}</mo>", escaped(&sign.to_string())), rest),
            _ => return done.concat(),
        };
        done.push(element);
        pieces = rest;
    }
}
