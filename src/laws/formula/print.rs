//! Writing a formula for people, SymPy, NumPy or LaTeX.

use super::{Base, Constant, Factor, Function, Nice, Number, Sum, Term};
use crate::table::Column;
use crate::text::significant;

/// A notation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// For a terminal: `4.905·t²`, with five digits.
    Text,
    /// For `sympy.sympify`, at full precision.
    Sympy,
    /// For Python with NumPy as `np`, at full precision.
    Python,
    /// LaTeX, with five digits.
    Latex,
}

impl Style {
    /// What a column is called in this notation.
    pub fn name(self, column: &Column) -> String {
        let is_word = column.name.chars().all(|c| c.is_alphanumeric() || c == '_')
            && !column.name.starts_with(|c: char| c.is_ascii_digit());
        match self {
            Self::Text if is_word => column.name.clone(),
            Self::Text => format!("‹{}›", column.name),
            Self::Sympy | Self::Python => column.symbol.clone(),
            Self::Latex => latex_name(column.symbol.trim_end_matches('_')),
        }
    }
}

fn latex_name(symbol: &str) -> String {
    const GREEK: &str = "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi rho sigma tau phi chi psi omega \
        Gamma Delta Theta Lambda Xi Sigma Phi Psi Omega";
    let stem = symbol.trim_end_matches(|c: char| c.is_ascii_digit());
    let (stem, index) = (stem.trim_end_matches('_'), &symbol[stem.len()..]);
    let stem = match stem {
        _ if stem.len() == 1 => stem.to_owned(),
        _ if GREEK.split(' ').any(|letter| letter == stem) => format!(r"\{stem}"),
        _ => format!(r"\mathrm{{{}}}", stem.replace('_', r"\_")),
    };
    if index.is_empty() { stem } else { format!("{stem}_{{{index}}}") }
}

/// What each numeric column is called, in one notation.
pub struct Names<'a> {
    pub columns: &'a [String],
    pub style: Style,
}

impl Names<'_> {
    pub fn sum(&self, sum: &Sum) -> String {
        // A sum starts with a plus if it can, and `1 + …` reads better than `… + 1` unless a bare column precedes.
        let mut terms: Vec<&Term> = sum.terms.iter().collect();
        if let [.., before, last] = &terms[..]
            && last.factors.is_empty()
            && last.coefficient.is(1.0)
            && (before.factors.len() > 1 || !before.coefficient.is(1.0))
        {
            terms.rotate_right(1);
        }
        if let Some(place) = terms.iter().position(|term| term.coefficient.value > 0.0) {
            terms[..=place].rotate_right(1);
        }
        let signed = |(place, term): (usize, &&Term)| {
            let signs = if place == 0 { ["", "-"] } else { [" + ", " - "] };
            signs[usize::from(term.coefficient.value < 0.0)].to_owned() + &self.unsigned(term)
        };
        if terms.is_empty() { "0".to_owned() } else { terms.iter().enumerate().map(signed).collect() }
    }

    fn is_code(&self) -> bool {
        matches!(self.style, Style::Sympy | Style::Python)
    }

    fn unsigned(&self, term: &Term) -> String {
        let (mut above, mut below) = self.coefficient(term.coefficient);
        for factor in &term.factors {
            let side = if factor.exponent.value < 0.0 { &mut below } else { &mut above };
            side.push(self.factor(factor));
        }
        let times = match self.style {
            Style::Text => "·",
            Style::Latex => r" \, ",
            Style::Sympy | Style::Python => "*",
        };
        let numerator = if above.is_empty() { "1".to_owned() } else { above.join(times) };
        match (below.len(), self.style) {
            (0, _) => numerator,
            (_, Style::Latex) => format!(r"\frac{{{numerator}}}{{{}}}", below.join(times)),
            (1, _) => format!("{numerator}/{}", below[0]),
            _ => format!("{numerator}/({})", below.join(times)),
        }
    }

    /// The parts of a coefficient's size that go above and below the line.
    fn coefficient(&self, number: Number) -> (Vec<String>, Vec<String>) {
        // 0.7 reads better than 7/10.
        let is_decimal = |nice: &Nice| {
            nice.pi == 0 && nice.denominator > 5 && 1000_u32.is_multiple_of(nice.denominator) && nice.denominator != 8
        };
        let Some(nice) = Nice::of(number.value).filter(|nice| !number.free && !is_decimal(nice)) else {
            return (vec![self.decimal(number.value.abs())], Vec::new());
        };
        let pi = ["π", "pi", "np.pi", r"\pi"][self.style as usize];
        let side = |whole: u32, power: i32| {
            let whole = (whole > 1).then(|| whole.to_string());
            let parts: Vec<String> = whole
                .into_iter()
                .chain((power > 0).then(|| self.power(pi.into(), Number::exact(power.into()))))
                .collect();
            if nice.root && !parts.is_empty() {
                vec![self.root(&parts.join(if self.is_code() { "*" } else { "" }))]
            } else {
                parts
            }
        };
        (side(nice.numerator, nice.pi), side(nice.denominator, -nice.pi))
    }

    fn decimal(&self, value: f64) -> String {
        match (self.style, if (1e5..1e7).contains(&value) { format!("{value:.0}") } else { significant(value, 5) }) {
            (Style::Sympy | Style::Python, _) => format!("{value:?}"),
            (Style::Latex, text) => {
                text.split_once('e').map_or(text.clone(), |(digits, power)| format!(r"{digits} \times 10^{{{power}}}"))
            }
            (Style::Text, text) => text,
        }
    }

    fn bracketed(&self, text: &str) -> String {
        if self.style == Style::Latex { format!(r"\left({text}\right)") } else { format!("({text})") }
    }

    fn call(&self, name: &str, argument: &str) -> String {
        let arc = name.strip_prefix('a').map_or(name.to_owned(), |rest| format!("arc{rest}"));
        match self.style {
            Style::Text | Style::Sympy => format!("{name}({argument})"),
            Style::Python => format!("np.{arc}({argument})"),
            Style::Latex => format!(r"\{arc}{}", self.bracketed(argument)),
        }
    }

    fn root(&self, inside: &str) -> String {
        match self.style {
            Style::Latex => format!(r"\sqrt{{{inside}}}"),
            Style::Text if inside.chars().all(char::is_alphanumeric) && inside.chars().count() == 1 => {
                format!("√{inside}")
            }
            Style::Text => format!("√({inside})"),
            _ => self.call("sqrt", inside),
        }
    }

    fn abs(&self, inside: &str) -> String {
        match self.style {
            Style::Text => format!("|{inside}|"),
            Style::Sympy => format!("Abs({inside})"),
            Style::Python => format!("np.abs({inside})"),
            Style::Latex => format!(r"\left|{inside}\right|"),
        }
    }

    fn raised(&self, base: &str, exponent: &str) -> String {
        let is_simple = exponent.chars().all(|c| c.is_alphanumeric() || c == '.' || c == '_');
        match self.style {
            Style::Latex => format!("{{{base}}}^{{{exponent}}}"),
            Style::Text if is_simple => format!("{base}^{exponent}"),
            Style::Text => format!("{base}^({exponent})"),
            _ if is_simple => format!("{base}**{exponent}"),
            _ => format!("{base}**({exponent})"),
        }
    }

    /// `base` to the size of `exponent`.
    fn power(&self, base: String, exponent: Number) -> String {
        let size = exponent.value.abs();
        match Nice::of(size).filter(|nice| !exponent.free && nice.pi == 0 && !nice.root) {
            Some(Nice { numerator: 1, denominator: 1, .. }) => base,
            Some(Nice { numerator, denominator: 1, .. }) if self.style == Style::Text => {
                let raised = |digit: u8| "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().nth(usize::from(digit - b'0'));
                base + &numerator.to_string().bytes().filter_map(raised).collect::<String>()
            }
            Some(Nice { numerator, denominator: 1, .. }) => self.raised(&base, &numerator.to_string()),
            Some(Nice { numerator, denominator, .. }) => self.raised(&base, &format!("{numerator}/{denominator}")),
            None => self.raised(&base, &self.decimal(size)),
        }
    }

    /// A factor, with the size of its exponent.
    fn factor(&self, factor: &Factor) -> String {
        let (bare, is_atom) = self.base(&factor.base);
        let enclosed = if is_atom { bare.clone() } else { self.bracketed(&bare) };
        let size = Number { value: factor.exponent.value.abs(), ..factor.exponent };
        let (bare, base) =
            if factor.needs_abs() { (self.abs(&bare), self.abs(&bare)) } else { (bare, enclosed.clone()) };
        if factor.needs_abs() && factor.odd {
            let rest = Number { value: size.value - 1.0, ..size };
            let joint = if rest.value < 0.0 {
                "/"
            } else if self.is_code() {
                "*"
            } else {
                " "
            };
            self.bracketed(&format!("{enclosed}{joint}{}", self.power(base, rest)))
        } else if size.is(0.5) {
            self.root(&bare)
        } else {
            self.power(base, size)
        }
    }

    /// A base, and whether it can take an exponent with no brackets.
    fn base(&self, base: &Base) -> (String, bool) {
        match base {
            Base::Constant(Constant { name, .. }) => (name.clone().unwrap_or_else(|| "c".to_owned()), true),
            Base::Column(column) => (self.columns[*column].clone(), true),
            Base::Bracket(sum) => (self.sum(sum), false),
            Base::Call(Function::Exp, sum) => {
                (self.variable_power(sum).unwrap_or_else(|| self.call("exp", &self.sum(sum))), true)
            }
            // The interface has no hyperbolic sine or cosine.
            Base::Call(function @ (Function::Sinh | Function::Cosh), sum) if self.style == Style::Sympy => {
                let (argument, sign) = (self.sum(sum), if *function == Function::Sinh { '-' } else { '+' });
                (format!("(exp({argument}) {sign} exp(-({argument})))/2"), false)
            }
            Base::Call(function, sum) => (self.call(function.name(), &self.sum(sum)), true),
        }
    }

    /// `a^b` for the exponential of `b·log(a)`.
    fn variable_power(&self, argument: &Sum) -> Option<String> {
        let [term] = &argument.terms[..] else { return None };
        let is_log =
            |f: &Factor| matches!(f.base, Base::Call(Function::Log, _)) && f.exponent.is(1.0) && !f.needs_abs();
        let mut exponent = term.clone();
        let logarithm = exponent.factors.remove(term.factors.iter().position(is_log)?);
        let base = self.sum(logarithm.base.inner()?);
        let base = if base.chars().all(|c| c.is_alphanumeric() || c == '_') { base } else { self.bracketed(&base) };
        let mut exponent = Sum::from(exponent);
        exponent.flatten();
        Some(self.raised(&base, &self.sum(&exponent)))
    }
}
