//! The law finder's frames, and the slots that rules see in them.

use std::sync::Arc;

use super::divisor::Divisor;
use super::trends::{Powers, Ratio, Trend};
use super::view::View;
use crate::frames::{Body, Slot};
use crate::laws::fit::Scored;
use crate::laws::formula::{Factor, Names, Style, Sum, Term};

fn written(names: &[String], formula: &Sum) -> String {
    Names { columns: names, style: Style::Text }.sum(formula)
}

/// The table as a whole.
pub struct TableFrame {
    pub name: String,
    pub rows: usize,
    pub columns: usize,
    pub has_target: bool,
    /// Whether BACON's chains of ratios and products have all come to an end.
    pub trends_exhausted: bool,
}

impl Body for TableFrame {
    fn kind(&self) -> &'static str {
        "table"
    }

    fn slot(&self, name: &str) -> Option<Slot> {
        Some(match name {
            "name" => self.name.clone().into(),
            "rows" => self.rows.into(),
            "columns" => self.columns.into(),
            "has-target" => self.has_target.into(),
            "trends-exhausted" => self.trends_exhausted.into(),
            _ => return None,
        })
    }

    fn title(&self) -> String {
        self.name.clone()
    }
}

/// A column, or a product of whole powers of columns.
pub struct TermFrame {
    pub ratio: Ratio,
    pub names: Arc<[String]>,
    pub has_target: bool,
}

impl TermFrame {
    fn name(&self, powers: &Powers) -> String {
        written(
            &self.names,
            &Term::product(powers.iter().map(|&(column, exponent)| Factor::column(column, exponent.into()))).into(),
        )
    }
}

impl Body for TermFrame {
    fn kind(&self) -> &'static str {
        "term"
    }

    fn slot(&self, name: &str) -> Option<Slot> {
        let Ratio { powers, forebears, variation, rises, falls, line } = &self.ratio;
        let strength = |trend: &Option<Trend>| trend.as_ref().map_or(0.0, |trend| trend.strength).into();
        Some(match name {
            "name" => self.title().into(),
            "partner" => self.name(&rises.as_ref().or(falls.as_ref())?.partner).into(),
            "line" => self.name(&line.as_ref()?.partner).into(),
            "columns" => powers.len().into(),
            "steps" => forebears.len().into(),
            "variation" => (*variation).into(),
            "rises" => strength(rises),
            "falls" => strength(falls),
            "straightness" => strength(line),
            "has-target" => self.has_target.into(),
            _ => return None,
        })
    }

    fn title(&self) -> String {
        self.name(&self.ratio.powers)
    }
}

/// A column to be explained, in one view.
#[derive(Clone)]
pub struct AimFrame {
    pub target: usize,
    pub view: View,
    pub name: String,
    pub rows: usize,
    /// The columns that may explain it.
    pub inputs: Vec<usize>,
    /// Whether those leave out the columns that depend on it by the laws found so far.
    pub is_apart: bool,
    pub groups: usize,
    pub forms: usize,
    pub has_units: bool,
    /// The share of the target's values that are above zero.
    pub positive: f64,
    /// The size that nineteen in twenty of them stay within.
    pub largest: f64,
}

impl Body for AimFrame {
    fn kind(&self) -> &'static str {
        "aim"
    }

    fn slot(&self, name: &str) -> Option<Slot> {
        Some(match name {
            "name" => self.view.title(&self.name).into(),
            "rows" => self.rows.into(),
            "inputs" => self.inputs.len().into(),
            "groups" => self.groups.into(),
            "forms" => self.forms.into(),
            "has-units" => self.has_units.into(),
            "is-plain" => (self.view == View::PLAIN && !self.is_apart).into(),
            "one-signed" => self.positive.max(1.0 - self.positive).into(),
            "positive" => self.positive.into(),
            "largest" => self.largest.into(),
            _ => return None,
        })
    }

    fn title(&self) -> String {
        format!("look for a formula for {}", self.view.title(&self.name))
    }
}

/// A formula for one column.
pub struct FormulaFrame {
    pub scored: Scored,
    pub names: Arc<[String]>,
    /// The residuals' spread as a share of the target's own.
    pub scatter: f64,
    /// The label columns that it might take constants from.
    pub groups: usize,
    pub has_target: bool,
    /// Whether it has been the best for its target.
    pub leads: bool,
    /// Whether rows that lie near each other have like residuals. Only leaders are tested.
    pub patterned: bool,
    /// Which of the user's own forms it is, if any.
    pub form: Option<usize>,
}

impl AsRef<Scored> for FormulaFrame {
    fn as_ref(&self) -> &Scored {
        &self.scored
    }
}

impl Body for FormulaFrame {
    fn kind(&self) -> &'static str {
        "formula"
    }

    fn slot(&self, name: &str) -> Option<Slot> {
        let Scored { formula, residuals, .. } = &self.scored;
        Some(match name {
            "formula" => written(&self.names, formula).into(),
            "target" => self.names[self.scored.target].clone().into(),
            "size" => self.scored.size.into(),
            "parts" => (formula.sums().len() - 1).into(),
            "terms" => formula.all_terms().count().into(),
            "scatter" => self.scatter.into(),
            "exact" => residuals.is_exact.into(),
            "leads" => self.leads.into(),
            "patterned" => self.patterned.into(),
            "has-target" => self.has_target.into(),
            "set-aside" => residuals.aside.len().into(),
            "rows" => self.scored.used.into(),
            "groups" => self.groups.into(),
            _ => return None,
        })
    }

    fn title(&self) -> String {
        format!("{} = {}", self.names[self.scored.target], written(&self.names, &self.scored.formula))
    }
}

/// Something learned about how the columns enter a law. It steers later tasks.
pub struct ClueFrame(pub String);

impl Body for ClueFrame {
    fn kind(&self) -> &'static str {
        "clue"
    }

    fn slot(&self, _: &str) -> Option<Slot> {
        None
    }

    fn title(&self) -> String {
        self.0.clone()
    }
}

/// A column whose values are whole multiples of one unit.
pub struct DivisorFrame {
    pub divisor: Divisor,
    pub name: String,
}

impl Body for DivisorFrame {
    fn kind(&self) -> &'static str {
        "divisor"
    }

    fn slot(&self, _: &str) -> Option<Slot> {
        None
    }

    fn title(&self) -> String {
        format!("{} is a whole multiple of {}", self.name, crate::text::significant(self.divisor.unit, 4))
    }
}
