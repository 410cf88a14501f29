//! Classes and their laws as they are saved, and applied to new rows.

use serde::{Deserialize, Serialize};

use super::Memberships;
use super::account::Account;
use super::curve::Noise;
use super::groups::{Chance, Misfit, Mixture};
use super::marginal::Marginal;
use super::sample::Sample;
use crate::classes::Classifier;
use crate::laws::{self, Findings, Range, SavedFormula};
use crate::store::Stored;
use crate::table::Table;
use crate::{Error, Result};

/// What a run found, in a form that stands on its own.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Model {
    /// For each law, its formula in each class, or one that they all share. A law that sets the classes apart is first.
    laws: Vec<Vec<SavedFormula>>,
    division: Division,
}

impl Stored for Model {
    const FORMAT: &'static str = "abduce-discovery";
    const VERSION: u32 = 1;
}

/// How a row gets its class.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Division {
    None,
    ByColumns(Box<Classifier>),
    ByLaws(Box<Residuals>),
}

/// How the rows scatter about the first law, class by class.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Residuals {
    mixture: Mixture,
    noise: Vec<Noise>,
    /// How the column is spread, for the rows that follow no law.
    chance: Marginal,
    /// For ranges: the term that decides, and its values at the boundaries.
    boundaries: Option<(SavedFormula, Vec<f64>)>,
}

/// What a model says of some rows.
#[derive(Clone, Debug)]
pub struct Prediction {
    /// Their classes.
    pub memberships: Memberships,
    /// Whether each row has the values that tell its class. The weights of one that has not are the classes' shares.
    pub is_classed: Vec<bool>,
    /// What each law that the table has the columns for gives.
    pub outputs: Vec<Output>,
}

/// What one law says of some rows.
#[derive(Clone, Debug)]
pub struct Output {
    /// Its formula in the first class.
    pub formula: SavedFormula,
    /// Its value at each row, by the row's class. NaN where that is needed and not known.
    pub values: Vec<laws::Prediction>,
    /// Its values in each class in turn, if it takes a measured value to tell a row's class.
    pub by_class: Vec<Vec<laws::Prediction>>,
}

impl Output {
    /// The table's own values of the column that the law gives, in the law's unit, if it has that column.
    pub(crate) fn measured(&self, table: &Table) -> Option<Vec<f64>> {
        measured(&self.formula, table)
    }
}

fn values(formula: &SavedFormula, table: &Table) -> Option<Vec<f64>> {
    Some(formula.predict(table).ok()?.iter().map(|own| own.value).collect())
}

fn measured(law: &SavedFormula, table: &Table) -> Option<Vec<f64>> {
    values(&term(law, law.output.symbol.clone(), vec![law.output.clone()]), table)
}

/// A formula of some columns, which reads them from new rows as `law` reads its own.
fn term(law: &SavedFormula, formula: String, inputs: Vec<Range>) -> SavedFormula {
    SavedFormula { formula, inputs, constants: Default::default(), ..law.clone() }
}

/// A law with the constants of one class, from 1, written in.
fn of_class(law: &SavedFormula, class: usize) -> SavedFormula {
    let mut own = law.clone();
    own.constants.retain(|_, constant| constant.by != super::CLASS);
    let value =
        |name: &str| law.constants.get(name).filter(|own| own.by == super::CLASS)?.values.get(&class.to_string());
    let is_in_name = |own: char| own.is_ascii_alphanumeric() || own == '_';
    let written = |piece: &str| {
        let (name, rest) = piece.split_at(piece.trim_end_matches(|own| !is_in_name(own)).len());
        value(name).map_or_else(|| piece.to_owned(), |value| format!("({value:?}){rest}"))
    };
    own.formula = law.formula.split_inclusive(|own| !is_in_name(own)).map(written).collect();
    own
}

impl From<laws::Model> for Model {
    fn from(model: laws::Model) -> Self {
        Self { laws: model.formulas.into_iter().map(|own| vec![own]).collect(), division: Division::None }
    }
}

impl From<Classifier> for Model {
    fn from(classifier: Classifier) -> Self {
        Self { laws: Vec::new(), division: Division::ByColumns(Box::new(classifier)) }
    }
}

impl Model {
    /// The model of some findings, whose rows an account or a classifier divides.
    pub(super) fn new(
        findings: &Findings,
        sample: &Sample,
        account: Option<&Account>,
        classifier: Option<Classifier>,
    ) -> Self {
        let classes = account.map(Account::classes).or(classifier.as_ref().map(Classifier::classes)).unwrap_or(1);
        let mut formulas = findings.model().formulas;
        let own_laws = account.map_or(0, |own| own.curves.len());
        let separate: Option<Vec<SavedFormula>> = (own_laws > 1).then(|| formulas.drain(..own_laws).collect());
        let is_classed = |law: &SavedFormula| law.labels().any(|by| by == super::CLASS);
        formulas.sort_by_key(|law| !is_classed(law));
        let in_each = |law: &SavedFormula| {
            (1..=if is_classed(law) { classes } else { 1 }).map(|class| of_class(law, class)).collect()
        };
        let laws: Vec<Vec<SavedFormula>> = separate.into_iter().chain(formulas.iter().map(in_each)).collect();
        let residuals = |account: &Account| Residuals {
            mixture: account.mixture.clone(),
            noise: (0..classes).map(|class| account.curve(class).noise).collect(),
            chance: account.marginal.clone(),
            boundaries: account.gate.as_ref().map(|gate| {
                let boundaries = gate.boundaries(sample);
                let inputs = gate.columns().map(|column| sample.range(column)).collect();
                (term(&laws[0][0], boundaries[0].term.clone(), inputs), boundaries.iter().map(|own| own.at).collect())
            }),
        };
        let division = match (account, classifier) {
            (Some(account), _) => Division::ByLaws(Box::new(residuals(account))),
            (_, Some(classifier)) if classes > 1 => Division::ByColumns(Box::new(classifier)),
            _ => Division::None,
        };
        Self { laws, division }
    }

    /// The number of classes.
    pub fn classes(&self) -> usize {
        match &self.division {
            Division::None => 1,
            Division::ByColumns(classifier) => classifier.classes(),
            Division::ByLaws(residuals) => residuals.noise.len(),
        }
    }

    /// Each class's share of the rows that it was fitted to.
    pub fn shares(&self) -> Vec<f64> {
        match &self.division {
            Division::None => vec![1.0],
            Division::ByColumns(classifier) => classifier.shares(),
            Division::ByLaws(residuals) => residuals.mixture.shares.clone(),
        }
    }

    fn formulas(&self) -> impl Iterator<Item = &SavedFormula> {
        let term = if let Division::ByLaws(own) = &self.division { own.boundaries.as_ref() } else { None };
        self.laws.iter().flatten().chain(term.map(|own| &own.0))
    }

    fn classifier(&self) -> Option<&Classifier> {
        if let Division::ByColumns(classifier) = &self.division { Some(classifier) } else { None }
    }

    /// The names or symbols of the columns that it reads as labels, each with the labels that it knows.
    pub(crate) fn labels(&self) -> impl Iterator<Item = (&str, Vec<&String>)> {
        let classed = self.classifier().into_iter().flat_map(Classifier::labels);
        let grouped = self.formulas().flat_map(|own| own.constants.values());
        let grouped = grouped.map(|constant| (&*constant.by, constant.values.keys().collect()));
        grouped.chain(classed.map(|(column, labels)| (column, labels.iter().collect())))
    }

    /// Those names or symbols alone.
    pub(crate) fn label_columns(&self) -> Vec<&str> {
        self.labels().map(|(column, _)| column).collect()
    }

    /// The name of the column that its first law gives.
    pub(crate) fn output(&self) -> Option<&str> {
        Some(&self.laws.first()?.first()?.output.name)
    }

    /// The names of the columns of numbers that its laws read or give.
    pub(crate) fn law_columns(&self) -> Vec<&str> {
        self.formulas().flat_map(|own| own.inputs.iter().chain([&own.output])).map(|own| &*own.name).collect()
    }

    /// The names of the columns that the clusterer's classes rest on, if the classes are its.
    pub(crate) fn class_columns(&self) -> Vec<&str> {
        self.classifier().map_or_else(Vec::new, Classifier::columns)
    }

    /// Whether its parts suit each other, as they do unless its file was damaged.
    fn is_sound(&self) -> bool {
        let classes = self.classes();
        let suits = |own: &Residuals| {
            classes > 1
                && own.mixture.is_sound(classes)
                && self.laws.first().is_some_and(|law| law.len() == classes)
                && own.boundaries.as_ref().is_none_or(|(_, cuts)| cuts.len() + 1 == classes && cuts.is_sorted())
                && own.chance.is_sound()
        };
        self.laws.iter().all(|law| [1, classes].contains(&law.len()))
            && if let Division::ByLaws(own) = &self.division { suits(own) } else { true }
    }

    /// Each row's class, and what the laws give for it. Columns are found by name, in any order.
    ///
    /// # Errors
    /// If the model says nothing, or the table lacks the columns for all that it says.
    pub fn predict(&self, table: &Table) -> Result<Prediction> {
        if !self.is_sound() {
            return Err(Error::input(
                "the model",
                "damaged: its parts do not suit each other; save it again with --out",
            ));
        }
        let (memberships, is_classed) = match &self.division {
            Division::None if self.laws.is_empty() => {
                return Err(Error::Usage("the model is empty, since its run found no classes and no law".into()));
            }
            Division::None => (Memberships::one_class(table.rows), vec![true; table.rows]),
            Division::ByColumns(classifier) => {
                let mut own = classifier.on(table)?.predict(0..table.rows);
                own.outlier.resize(table.rows, 0.0);
                (Memberships::new(own.weights, own.outlier), vec![true; table.rows])
            }
            Division::ByLaws(residuals) => residuals.classify(&self.laws[0], table)?,
        };
        let is_told_by_value = matches!(&self.division, Division::ByLaws(own) if own.boundaries.is_none());
        let mut outputs = Vec::new();
        for (place, law) in self.laws.iter().enumerate() {
            // A table may have a law's output and lack one of its inputs.
            let turned: Option<Vec<SavedFormula>> = law.iter().map(|own| own.turned_for(table)).collect();
            let law = turned.as_ref().unwrap_or(law);
            let is_needed = match self.division {
                Division::None => outputs.is_empty() && place + 1 == self.laws.len(),
                Division::ByColumns(_) => false,
                Division::ByLaws(_) => place == 0,
            };
            let mut by_class = match law.iter().map(|own| own.predict(table)).collect::<Result<Vec<_>>>() {
                Ok(by_class) => by_class,
                Err(error) if is_needed => return Err(error),
                Err(_) => continue,
            };
            let value = |row: usize| {
                let own = by_class[(memberships.class[row] - 1) % law.len()][row];
                if is_classed[row] || law.len() == 1 { own } else { laws::Prediction { value: f64::NAN, ..own } }
            };
            let values = (0..table.rows).map(value).collect();
            by_class.retain(|_| is_told_by_value && law.len() > 1);
            outputs.push(Output { formula: law[0].clone(), values, by_class });
        }
        Ok(Prediction { memberships, is_classed, outputs })
    }
}

impl Residuals {
    /// The rows' memberships, and whether each has the values that decide them.
    fn classify(&self, law: &[SavedFormula], table: &Table) -> Result<(Memberships, Vec<bool>)> {
        let gaps = || vec![f64::NAN; table.rows];
        // A column that is there and cannot be read is a mistake, where one that is absent is only a gap.
        if table.find(&law[0].output.name).is_ok() {
            term(&law[0], law[0].output.symbol.clone(), vec![law[0].output.clone()]).predict(table)?;
        }
        let observed = measured(&law[0], table).unwrap_or_else(gaps);
        let expected: Vec<Vec<f64>> = law.iter().map(|own| values(own, table).unwrap_or_else(gaps)).collect();
        let has_gap = |row: usize| observed[row].is_nan() || expected.iter().all(|own| own[row].is_nan());
        let misfit = |(noise, expected): (&Noise, &Vec<f64>)| {
            let miss = |row: usize| noise.miss(observed[row], expected[row], self.chance.spread, || has_gap(row));
            (0..table.rows).map(miss).collect::<Misfit>()
        };
        let misfits: Vec<Misfit> = self.noise.iter().zip(&expected).map(misfit).collect();
        let homes = self.boundaries.as_ref().map(|(term, cuts)| {
            let home = |value: f64| (!value.is_nan()).then(|| cuts.partition_point(|&cut| cut <= value));
            Ok::<Vec<Option<usize>>, Error>(term.predict(table)?.iter().map(|own| home(own.value)).collect())
        });
        let (homes, chance) = (homes.transpose()?, Chance::new(&self.chance, observed.iter().copied()));
        let weights = self.mixture.expect(&misfits, &chance, homes.as_deref());
        let is_classed = |row: usize| !weights.ratios[row].is_nan() || homes.iter().any(|own| own[row].is_some());
        let is_classed = (0..table.rows).map(is_classed).collect();
        Ok((Memberships::new(weights.classes, weights.strays), is_classed))
    }
}
