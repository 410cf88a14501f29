//! A table and the settings, checked and made ready for the search.

use std::sync::Arc;

use super::fit::{Meter, Outcome, Problem, Sample};
use super::formula::{Base, Number, Prices, Style, Sum, Term, parse};
use super::{Grammar, Settings};
use crate::table::{Column, Labels, Numbers, Table, written_date};
use crate::text::suggestion;
use crate::units::Unit;
use crate::{Error, Result};

/// A label column with more groups than this gives no constants.
const MOST_GROUPS: usize = 100;
const MOST_COLUMNS: usize = 2000;
const MOST_LABELS: usize = 8;

/// Everything that stays the same during a search. Numeric columns go by their place in the sample.
pub struct Data<'a> {
    pub table: &'a Table,
    pub sample: Sample,
    pub names: Arc<[String]>,
    pub target: Option<usize>,
    /// For each column, whether it is whole numbers in rising order, as years and the settings of a dial are.
    pub are_settings: Vec<bool>,
    /// Each row's standard error, up to a common factor.
    pub bars: Option<Vec<f64>>,
    pub prices: Prices,
    pub grammar: Grammar,
    pub forms: Vec<Sum>,
    pub form_texts: Vec<String>,
    pub terms: Vec<Term>,
    /// Sentences about columns that take no part.
    pub notes: Vec<String>,
}

fn varies(numbers: &Numbers) -> bool {
    let mut known = numbers.values.iter().filter(|value| !value.is_nan());
    known.next().is_some_and(|first| known.any(|value| value != first))
}

/// Whether a column numbers subjects or batches: it starts at 0 or 1, goes up by one at a time, and gets to a third number.
pub fn counts_batches(values: &[f64]) -> bool {
    matches!(values, [first @ (0.0 | 1.0), .., last] if last - first >= 2.0)
        && values.windows(2).all(|pair| [0.0, 1.0].contains(&(pair[1] - pair[0])))
}

impl<'a> Data<'a> {
    pub fn new(table: &'a Table, settings: &Settings, seed: u64) -> Result<Self> {
        let numeric = |name: &String| {
            let place = table.find(name)?;
            let refusal =
                || Error::input(format!("{}, column `{name}`", table.source), "holds text, where numbers are needed");
            table.columns[place].numbers().map(|numbers| (place, numbers)).ok_or_else(refusal)
        };
        let target = settings.target.as_ref().map(numeric).transpose()?.map(|(place, _)| place);
        let bar_column = settings.errors.as_ref().or(settings.weights.as_ref()).map(numeric).transpose()?;
        let bars =
            bar_column.map(|(place, numbers)| bars(table, place, numbers, settings.errors.is_none())).transpose()?;
        if target.is_some() && bar_column.map(|(place, _)| place) == target {
            return Err(Error::Usage("the target cannot be its own error bars or weights".into()));
        }

        let (mut numbers, mut labels, mut notes) = (Vec::new(), Vec::new(), Vec::new());
        for (place, column) in
            table.columns.iter().enumerate().filter(|(place, _)| bar_column.is_none_or(|bars| bars.0 != *place))
        {
            let is_groupable =
                |own: &Labels| own.names.len() <= MOST_GROUPS.min(table.rows / 2) && labels.len() < MOST_LABELS;
            match (column.numbers(), column.labels()) {
                (Some(own), _) if varies(own) => numbers.push(place),
                (Some(_), _) => notes.push(format!("{} never varies, so it takes no part.", column.name)),
                (_, Some(own)) if column.identifies || own.names.len() < 2 => {}
                (_, Some(own)) if is_groupable(own) => labels.push(place),
                _ => notes.push(format!("{} has too many groups to give each a constant.", column.name)),
            }
        }
        if numbers.len() > MOST_COLUMNS {
            let cause = format!(
                "has {} columns of numbers, and the limit for laws is {MOST_COLUMNS}; leave some out",
                numbers.len()
            );
            return Err(Error::input(&table.source, cause));
        }
        let needed: Vec<usize> = target.into_iter().chain(bar_column.map(|(place, _)| place)).collect();
        let sample = Sample::draw(table, numbers, labels, &needed, seed);
        let columns = || sample.numbers.iter().map(|&place| &table.columns[place]);
        let zeros = columns()
            .map(|column| column.unit.as_ref().map_or(0.0, Unit::zero))
            .enumerate()
            .filter(|zero| zero.1 != 0.0)
            .collect();
        let mut data = Self {
            table,
            names: Arc::default(),
            // A target that never varies has no place, and so no search.
            target: target.map(|target| sample.numbers.iter().position(|&place| place == target).unwrap_or(usize::MAX)),
            are_settings: columns()
                .filter_map(Column::numbers)
                .map(|own| own.step >= 1.0 && own.values.is_sorted())
                .collect(),
            bars,
            prices: Prices::new(columns().map(|column| column.unit.as_ref()?.dimension()).collect(), zeros),
            grammar: Grammar::new(settings.operators.as_deref(), settings.max_size)?,
            forms: Vec::new(),
            form_texts: settings.forms.clone(),
            terms: Vec::new(),
            notes,
            sample,
        };
        data.names = data.names_in(Style::Text).into();
        // Degrees are priced on their own.
        let scale = |unit: &Unit| unit.scale().filter(|_| !unit.is_degrees()).map(f64::ln);
        let scales =
            (0..data.names.len()).map(|column| data.column(column).unit.as_ref().and_then(scale).unwrap_or(0.0));
        data.prices.scales = scales.collect();
        data.prices.has_degrees = data.sample.rows.series.iter().any(|series| series.radians != 1.0);
        for (column, &start) in data
            .sample
            .starts
            .iter()
            .enumerate()
            .filter(|(column, _)| table.columns[data.sample.numbers[*column]].is_dates)
        {
            data.notes.push(format!(
                "{} counts days, and {start} is {}.",
                data.column(column).name,
                written_date(start)
            ));
        }
        data.forms = settings.forms.iter().map(|text| data.read("--form", text, true)).collect::<Result<_>>()?;
        data.terms = settings
            .terms
            .iter()
            .map(|text| data.read("--term", text, false).map(Sum::into_term))
            .collect::<Result<_>>()?;
        Ok(data)
    }

    /// Reads a formula of the user's. It may start with `target =`.
    fn read(&self, flag: &str, text: &str, has_constants: bool) -> Result<Sum> {
        let complaint =
            |cause: String| Error::Usage(format!("{flag} '{}': {cause}", text.chars().take(80).collect::<String>()));
        let find = |name: &str| self.sample.numbers.iter().position(|&place| Some(place) == self.table.find(name).ok());
        let right =
            text.split_once('=').filter(|(left, _)| find(left.trim()) == self.target).map_or(text, |(_, right)| right);
        let formula = parse(right, &find).map_err(complaint)?;
        let symbols = || {
            (0..self.names.len())
                .filter(|&column| Some(column) != self.target)
                .map(|column| &*self.column(column).symbol)
        };
        let constants = formula
            .all_factors()
            .filter_map(|own| if let Base::Constant(constant) = &own.base { constant.name.as_ref() } else { None });
        let columns = formula.columns();
        if self.target.is_some_and(|target| columns.contains(&target)) {
            return Err(complaint("it mentions the target; write the right-hand side alone".into()));
        }
        let is_miscased = |name: &str| symbols().any(|symbol| symbol.eq_ignore_ascii_case(name));
        let strangers = constants.filter(|name| !has_constants || columns.is_empty() || self.table.find(name).is_ok());
        let stranger = strangers.min_by_key(|name| !is_miscased(name)).cloned();
        match &stranger {
            Some(name) => {
                Err(complaint(format!("`{name}` is no column of varying numbers; {}", suggestion(name, symbols()))))
            }
            None if columns.is_empty() => Err(complaint("it mentions no column".into())),
            None => Ok(self.restarted(&formula)),
        }
    }

    /// What stands for each column in a formula.
    pub fn names_in(&self, style: Style) -> Vec<String> {
        let name = |(column, &start): (usize, &f64)| match style.name(self.column(column)) {
            name if start == 0.0 => name,
            name => format!("({name} {} {})", if start < 0.0 { '+' } else { '-' }, start.abs()),
        };
        self.sample.starts.iter().enumerate().map(name).collect()
    }

    /// The user's formula, for columns that are counted from their starts.
    fn restarted(&self, formula: &Sum) -> Sum {
        let mut formula = formula.clone();
        for factor in formula.terms.iter_mut().flat_map(|term| &mut term.factors) {
            match &mut factor.base {
                &mut Base::Column(column) if self.sample.starts[column] != 0.0 => {
                    let start = Term::constant(Number::exact(self.sample.starts[column]));
                    factor.base = Base::Bracket(Sum::of([Term::of(Base::Column(column)), start]));
                }
                base => base.inner_mut().into_iter().for_each(|inner| *inner = self.restarted(inner)),
            }
        }
        formula
    }

    pub fn column(&self, column: usize) -> &'a Column {
        &self.table.columns[self.sample.numbers[column]]
    }

    pub fn numbers(&self, column: usize) -> &'a Numbers {
        self.column(column).numbers().expect("the sample holds numeric columns")
    }

    pub fn label(&self, label: usize) -> (&'a Column, &'a Labels) {
        let column = &self.table.columns[self.sample.labels[label]];
        (column, column.labels().expect("the sample holds label columns"))
    }

    /// The columns to be explained. Numbers of rows or batches, and dates, explain at most, and are not explained.
    pub fn targets(&self) -> Vec<usize> {
        let is_measured = |column: usize| {
            !self.column(column).identifies
                && self.sample.starts[column] == 0.0
                && !counts_batches(&self.numbers(column).values)
        };
        (0..self.names.len())
            .filter(|&column| self.target.map_or_else(|| is_measured(column), |target| target == column))
            .collect()
    }

    pub fn outcome(&self, column: usize) -> Outcome {
        Outcome::new(column, self.numbers(column), &self.sample.rows.origins, self.bars.as_deref())
    }

    /// The problem of explaining `outcome` on the sample's first `count` rows.
    pub fn problem<'b>(&'b self, outcome: &'b Outcome, count: usize, meter: &'b Meter<'b>) -> Problem<'b> {
        Problem { sample: &self.sample, outcome, prices: &self.prices, count, meter }
    }
}

fn bars(table: &Table, place: usize, numbers: &Numbers, are_weights: bool) -> Result<Vec<f64>> {
    if let Some(row) = numbers.values.iter().position(|&value| value < 0.0 || (value == 0.0 && !are_weights)) {
        let place = format!("{}, row {}, column `{}`", table.source, table.line(row), table.columns[place].name);
        let cause = if are_weights {
            "a weight cannot be negative"
        } else {
            "an error bar must be above zero; leave the cell empty to leave the row out"
        };
        return Err(Error::input(place, cause));
    }
    Ok(numbers.values.iter().map(|&value| if are_weights { 1.0 / value.sqrt() } else { value }).collect())
}
