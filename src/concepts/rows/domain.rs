//! The concepts of a table: functions of a row, and sets of rows.

use crate::laws::formula::Style;
use crate::table::{Labels, Table};
use crate::units::Unit;

/// A label column with more labels than this gives no sets.
const MOST_LABELS: usize = 30;
const MOST_LABEL_COLUMNS: usize = 12;

/// A table, and what is already known of it.
pub struct Given<'a> {
    /// Every row.
    pub table: &'a Table,
    /// The rows on which claims are looked for.
    pub sample: &'a [usize],
    /// The places of the columns that serve as functions.
    pub numeric: &'a [usize],
    /// Each row's class, if the rows have classes that no label column repeats.
    pub classes: Option<&'a Labels>,
    /// The columns by which the classes are defined. What a class has in one of these is no news.
    pub defining: Vec<usize>,
    /// The columns of each law, which says more of them than a bound can.
    pub laws: Vec<Vec<usize>>,
}

/// What is given, with its label columns gathered.
pub struct Domain<'a> {
    given: Given<'a>,
    /// Each way to label the rows, with its column's name. The classes have none.
    pub labelled: Vec<(Option<&'a str>, &'a Labels)>,
}

impl<'a> std::ops::Deref for Domain<'a> {
    type Target = Given<'a>;

    fn deref(&self) -> &Given<'a> {
        &self.given
    }
}

impl<'a> Domain<'a> {
    pub fn new(given: Given<'a>) -> Self {
        let columns = given.table.columns.iter().filter(|column| !column.identifies);
        let own = columns.filter_map(|column| Some((Some(&*column.name), column.labels()?)));
        let own = own.filter(|(_, labels)| (2..=MOST_LABELS).contains(&labels.names.len())).take(MOST_LABEL_COLUMNS);
        Self { labelled: given.classes.map(|classes| (None, classes)).into_iter().chain(own).collect(), given }
    }

    pub fn values(&self, column: usize) -> &'a [f64] {
        self.table.columns[column].numbers().map_or(&[], |numbers| &numbers.values)
    }

    pub fn columns(&self) -> impl Iterator<Item = Quantity> {
        self.numeric.iter().map(|&column| Quantity::Column(column))
    }

    /// The rows of each label, and of each class.
    pub fn sets(&self) -> impl Iterator<Item = Set> {
        let own = |(by, count): (usize, usize)| (0..count as u32).map(move |code| Set(vec![(by, code)]));
        self.labelled.iter().map(|(_, labels)| labels.names.len()).enumerate().flat_map(own)
    }

    /// How many claims can be made at all. It is known before any row is seen, as the bound on their risk requires.
    pub fn statements(&self) -> usize {
        let (columns, labels) = (self.numeric.len(), self.sets().count());
        let others = columns.saturating_sub(1);
        let bounds = columns * others * (1 + 2 * others.saturating_sub(1));
        let squares: usize = self.labelled.iter().map(|(_, own)| own.names.len().pow(2)).sum();
        let sets = labels + (labels * labels - squares) / 2;
        (bounds + sets * (labels + 2 * columns)).max(1)
    }
}

/// A function of a row.
#[derive(Clone, Copy, PartialEq)]
pub enum Quantity {
    /// A column, by its place.
    Column(usize),
    /// The sum of two.
    Sum(usize, usize),
    /// The product of two.
    Product(usize, usize),
}

impl Quantity {
    pub(super) fn columns(self) -> [usize; 2] {
        match self {
            Self::Column(only) => [only, only],
            Self::Sum(first, second) | Self::Product(first, second) => [first, second],
        }
    }

    pub(super) fn at(self, domain: &Domain<'_>, row: usize) -> f64 {
        let [first, second] = self.columns().map(|column| domain.values(column)[row]);
        match self {
            Self::Column(_) => first,
            Self::Sum(..) => first + second,
            Self::Product(..) => first * second,
        }
    }

    /// A column combined with each later one, where the result has the unit of some third column.
    pub(super) fn combined(self, domain: &Domain<'_>, how: fn(usize, usize) -> Self) -> Vec<Self> {
        let Self::Column(first) = self else { return Vec::new() };
        let all = domain.numeric.iter().filter(|&&second| second > first).map(|&second| how(first, second));
        all.filter(|own| domain.numeric.iter().any(|&column| own.compares_with(domain, column))).collect()
    }

    /// Whether it is made of other columns than this one and has its unit, as far as the headers say.
    pub(super) fn compares_with(self, domain: &Domain<'_>, column: usize) -> bool {
        let columns = &domain.table.columns;
        let dates = self.columns().map(|own| columns[own].is_dates);
        let is_date =
            matches!((self, dates), (Self::Column(_), [true, _]) | (Self::Sum(..), [true, false] | [false, true]));
        if self.columns().contains(&column) || columns[column].is_dates != is_date || (dates[0] || dates[1]) != is_date
        {
            return false;
        }
        let unit = |column: usize| columns[column].unit.as_ref();
        let [Some(first), Some(second)] = self.columns().map(unit) else { return unit(column).is_none() };
        let is_alike = |own: &Unit| {
            unit(column).is_some_and(|left| {
                let scales = left.scale().zip(own.scale()).filter(|_| left.dimension() == own.dimension());
                left == own || scales.is_some_and(|(left, own)| approx::relative_eq!(left, own, max_relative = 1e-9))
            })
        };
        match self {
            Self::Product(..) => is_alike(&Unit::product(&[(first, 1.0), (second, 1.0)])),
            _ => is_alike(first) && is_alike(second),
        }
    }

    pub(super) fn text(self, domain: &Domain<'_>) -> String {
        let [first, second] = self.columns().map(|column| Style::Text.name(&domain.table.columns[column]));
        match self {
            Self::Column(_) => first,
            Self::Sum(..) => format!("{first} + {second}"),
            Self::Product(..) => format!("{first}·{second}"),
        }
    }
}

/// The rows that have all of some labels, each given by its place in [`Domain::labelled`] and its code.
#[derive(Clone, PartialEq)]
pub struct Set(pub(super) Vec<(usize, u32)>);

impl Set {
    /// Whether a row is in it, unless a gap leaves that open.
    pub(super) fn has(&self, domain: &Domain<'_>, row: usize) -> Option<bool> {
        self.0.iter().try_fold(true, |has, &(by, code)| {
            let own = domain.labelled[by].1.codes[row];
            (own != Labels::GAP).then_some(has && own == code)
        })
    }

    pub(super) fn members(
        &self,
        domain: &Domain<'_>,
        rows: impl Iterator<Item = usize>,
    ) -> impl Iterator<Item = usize> {
        rows.filter(move |&row| self.has(domain, row) == Some(true))
    }

    /// Whether one of its labels is a class.
    pub(super) fn is_classed(&self, domain: &Domain<'_>) -> bool {
        self.0.iter().any(|&(by, _)| domain.labelled[by].0.is_none())
    }

    /// Whether one of its labels is of a column by which the classes are defined.
    pub(super) fn defines_classes(&self, domain: &Domain<'_>) -> bool {
        let names = || domain.defining.iter().map(|&column| Some(&*domain.table.columns[column].name));
        self.0.iter().any(|&(by, _)| names().any(|name| name == domain.labelled[by].0))
    }

    /// The sets within which it is one label's share: all the rows, or each side of an intersection.
    pub(super) fn surroundings(&self) -> impl Iterator<Item = Self> {
        (0..self.0.len()).map(|gone| Self([&self.0[..gone], &self.0[gone + 1..]].concat()))
    }

    /// "of class 2 with site reef".
    pub(super) fn text(&self, domain: &Domain<'_>) -> String {
        let mut words: Vec<String> = Vec::new();
        for &(by, code) in &self.0 {
            let (name, labels) = domain.labelled[by];
            let (label, has_with) = (&labels.names[code as usize], words.iter().any(|own| own.starts_with("with")));
            let link = if has_with { "and" } else { "with" };
            words.push(name.map_or_else(|| format!("of class {label}"), |name| format!("{link} {name} {label}")));
        }
        words.join(" ")
    }
}
