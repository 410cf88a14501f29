//! What a class's rule may test: the columns, their ratios, and the terms that the laws have brought.

use crate::discover::account::Account;
use crate::discover::handover::goes_by_class;
use crate::discover::sample::Sample;
use crate::laws::Law;
use crate::laws::formula::Style;
use crate::units::Unit;

/// A label column with more labels than this is not tested.
const MOST_LABELS: usize = 30;
const MOST_FEATURES: usize = 150;
/// How many of the positive columns are divided by each other.
const MOST_DIVIDED: usize = 8;

/// A number for each of some rows.
pub struct Feature {
    pub name: String,
    pub unit: Option<String>,
    /// If it is 1 on the rows with one label and 0 on the others, that label.
    pub label: Option<String>,
    pub values: Vec<f64>,
}

pub fn columns(sample: &Sample, rows: &[usize]) -> Vec<Feature> {
    let mut features = Vec::new();
    for column in sample.table.columns.iter().filter(|column| !column.identifies) {
        let (name, unit) = (&column.name, column.unit.as_ref().map(ToString::to_string));
        if let Some(numbers) = column.numbers() {
            let values = rows.iter().map(|&row| numbers.values[row]).collect();
            features.push(Feature { name: name.clone(), unit, label: None, values });
        }
        for labels in column.labels().filter(|labels| labels.names.len() <= MOST_LABELS).iter() {
            features.extend((0..).zip(&labels.names).map(|(code, label)| {
                let values = rows.iter().map(|&row| f64::from(labels.codes[row] == code)).collect();
                Feature { name: name.clone(), unit: None, label: Some(label.clone()), values }
            }));
        }
        if features.len() >= MOST_FEATURES {
            break;
        }
    }
    features
}

pub fn ratios(sample: &Sample, rows: &[usize]) -> Vec<Feature> {
    let is_divisible = |&own: &usize| sample.is_positive(own) && !sample.table.columns[own].is_dates;
    let columns: Vec<usize> = sample.measured.iter().copied().filter(is_divisible).take(MOST_DIVIDED).collect();
    let ratio = |pair: [usize; 2]| {
        let [above, below] = pair.map(|own| &sample.table.columns[own]);
        let units = above.unit.as_ref().zip(below.unit.as_ref());
        Feature {
            name: format!("{}/{}", Style::Text.name(above), Style::Text.name(below)),
            unit: units.map(|(above, below)| Unit::product(&[(above, 1.0), (below, -1.0)]).to_string()),
            label: None,
            values: rows.iter().map(|&row| sample.values(pair[0])[row] / sample.values(pair[1])[row]).collect(),
        }
    };
    columns.iter().enumerate().flat_map(|(at, &a)| columns[at + 1..].iter().map(move |&b| [a, b])).map(ratio).collect()
}

/// The constant that each row implies, where classes share a law, and otherwise the law that each row is nearest.
pub fn terms(sample: &Sample, account: &Account, laws: &[Law], rows: &[usize], labels: &[usize]) -> Vec<Feature> {
    if let [curve] = &account.curves[..]
        && let Some(law) = laws.iter().find(|law| goes_by_class(law)).filter(|_| curve.class_constants() == 1)
        && let Some(constant) = law.fitted.iter().find(|own| own.group.is_some()).filter(|_| law.constants.len() == 1)
    {
        let (symbol, left) = (constant.name.clone().unwrap_or_default(), law.text.split(" = ").next().unwrap_or(""));
        let implied = |(&row, &class)| curve.implied_constant(sample, class, row).unwrap_or(f64::NAN);
        // Where the law's left side is the constant, it may be a power of the one in the solved formula.
        let (name, unit, values) = match left_side(sample, law, rows).filter(|_| law.rhs == symbol) {
            Some(values) => (left.to_owned(), constant.unit.clone(), values),
            None => {
                let unit = constant.unit.clone().filter(|_| law.constants == law.formula_constants);
                (format!("the row's own {symbol}"), unit, rows.iter().zip(labels).map(implied).collect())
            }
        };
        return vec![Feature { name, unit, label: None, values }];
    }
    let distance = |class: usize, row: usize| {
        (sample.values(account.outcome())[row] - account.curve(class).predict(sample, class, row)).abs()
    };
    let nearest = |&row: &usize| (0..account.classes()).min_by(|&a, &b| distance(a, row).total_cmp(&distance(b, row)));
    let nearest: Vec<Option<usize>> = rows.iter().map(nearest).collect();
    let feature = |class: usize| Feature {
        name: "the nearest law".to_owned(),
        unit: None,
        label: Some(if account.curves.len() > 1 {
            laws[class].text.clone()
        } else {
            format!("that of class {}", class + 1)
        }),
        values: nearest.iter().map(|&own| f64::from(own == Some(class))).collect(),
    };
    (0..account.classes()).map(feature).collect()
}

fn left_side(sample: &Sample, law: &Law, rows: &[usize]) -> Option<Vec<f64>> {
    let find = |name: &str| sample.table.columns.iter().position(|column| column.symbol == name);
    let left = crate::laws::formula::parse(&law.lhs, &find).ok()?;
    Some(rows.iter().map(|&row| left.at(&|column| sample.values(column)[row], &|_| None)).collect())
}
