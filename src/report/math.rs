//! The LaTeX that the law finder writes, as MathML, which browsers typeset with no script.

use super::markup::escaped;

const LETTERS: &str = "alpha α beta β gamma γ delta δ epsilon ε zeta ζ eta η theta θ iota ι kappa κ lambda λ mu μ nu ν \
    xi ξ pi π rho ρ sigma σ tau τ phi φ chi χ psi ψ omega ω Gamma Γ Delta Δ Theta Θ Lambda Λ Xi Ξ Sigma Σ Phi Φ Psi Ψ \
    Omega Ω";

pub fn typeset(latex: &str) -> String {
    format!(r#"<math display="block">{}</math>"#, Reader(latex).row())
}

/// What is still to be read.
struct Reader<'a>(&'a str);

impl<'a> Reader<'a> {
    fn skip(&mut self, start: &str) -> bool {
        self.0.strip_prefix(start).map(|rest| self.0 = rest).is_some()
    }

    fn take(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let (taken, rest) = self.0.split_at(self.0.find(|own| !wanted(own)).unwrap_or(self.0.len()));
        self.0 = rest;
        taken
    }

    fn operator(&mut self) -> String {
        let (sign, rest) = self.0.split_at(self.0.chars().next().map_or(0, char::len_utf8));
        self.0 = rest;
        match sign {
            "-" => "<mo>−</mo>".to_owned(),
            "/" | "|" | "(" | ")" => format!(r#"<mo lspace="0" rspace="0">{sign}</mo>"#),
            _ => format!("<mo>{}</mo>", escaped(sign)),
        }
    }

    /// Everything up to the end of the enclosing group, which is consumed too.
    fn row(&mut self) -> String {
        let mut row = String::new();
        loop {
            self.0 = self.0.trim_start();
            if self.skip(r"\right") {
                row += &self.operator();
                break;
            } else if self.0.is_empty() || self.skip("}") {
                break;
            }
            let mut atom = self.atom();
            for (mark, tag) in [("_{", "msub"), ("^{", "msup")] {
                if self.skip(mark) {
                    atom = format!("<{tag}>{atom}{}</{tag}>", self.row());
                }
            }
            row += &atom;
        }
        format!("<mrow>{row}</mrow>")
    }

    fn atom(&mut self) -> String {
        if self.skip("{") {
            self.row()
        } else if self.skip(r"\,") {
            r#"<mo lspace="0.15em" rspace="0.15em">·</mo>"#.to_owned()
        } else if self.skip(r"\") {
            self.command()
        } else if self.0.starts_with(|first: char| first.is_ascii_digit()) {
            let digits = format!("<mn>{}</mn>", self.take(|own| own.is_ascii_digit() || own == '.'));
            if !self.skip("e") {
                return digits;
            }
            let power = self.take(|own| own.is_ascii_digit() || own == '-').replace('-', "−");
            format!("<mrow>{digits}<mo>×</mo><msup><mn>10</mn><mn>{power}</mn></msup></mrow>")
        } else if self.0.starts_with(char::is_alphabetic) {
            let mut name = self.take(char::is_alphanumeric).to_owned();
            while !self.0.starts_with("_{") && self.skip("_") {
                name += &format!("_{}", self.take(char::is_alphanumeric));
            }
            format!("<mi>{name}</mi>")
        } else {
            self.operator()
        }
    }

    fn command(&mut self) -> String {
        match self.take(|own| own.is_ascii_alphabetic()) {
            "frac" => format!("<mfrac>{}{}</mfrac>", self.atom(), self.atom()),
            "sqrt" => format!("<msqrt>{}</msqrt>", self.atom()),
            "times" => "<mo>×</mo>".to_owned(),
            "left" => format!("<mrow>{}{}", self.operator(), &self.row()["<mrow>".len()..]),
            "mathrm" => {
                self.skip("{");
                let name = self.take(|own| own != '}').replace('\\', "");
                self.skip("}");
                format!("<mi>{}</mi>", escaped(&name))
            }
            name => {
                let letter = LETTERS.split(' ').skip_while(|word| *word != name).nth(1);
                format!("<mi>{}</mi>", letter.unwrap_or(name))
            }
        }
    }
}
