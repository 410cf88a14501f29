//! A rule for each class, from a tree on the columns, their ratios, and the terms that the laws have brought.

use super::tree::{Examples, Leaf, Test};
use crate::discover::account::Account;
use crate::discover::groups::Weights;
use crate::discover::handover::goes_by_class;
use crate::discover::sample::Sample;
use crate::laws::Law;
use crate::laws::formula::Style;
use crate::text::{significant, with_unit};
use crate::units::Unit;

const FOLDS: usize = 5;
/// A label column with more labels than this is not tested.
const MOST_LABELS: usize = 30;
const MOST_FEATURES: usize = 150;
/// Ratios of the first few positive columns are tried as well, and are used if they put this share more of the rows right.
const MOST_DIVIDED: usize = 8;
const WORTH_OF_RATIOS: f64 = 0.1;

/// The classes in words.
pub struct Description {
    pub rules: Vec<Option<String>>,
    /// The share of each class's unseen rows that a tree gets right, and the same for all the rows.
    pub recalls: Vec<f64>,
    pub accuracy: f64,
    /// The columns that the rules test.
    pub tested: Vec<usize>,
}

struct Feature {
    name: String,
    unit: Option<String>,
    /// If it is 1 on the rows with one label and 0 on the others, that label.
    label: Option<String>,
    values: Vec<f64>,
}

/// Rules with at most `spare` more leaves than there are classes. They do not test the column `barred`. `None` if no
/// test tells the classes apart.
pub fn describe(
    sample: &Sample,
    weights: &Weights,
    laws: Option<(&Account, &[Law])>,
    barred: Option<&str>,
    spare: usize,
) -> Option<Description> {
    let rows: Vec<usize> = sample.rows.iter().copied().filter(|&row| weights.follows(row)).collect();
    let labels: Vec<usize> = rows.iter().map(|&row| weights.class(row)).collect();
    let mut features = laws.map_or_else(Vec::new, |(account, laws)| terms(sample, account, laws, &rows, &labels));
    // Of equally good tests, a law's own constant reads best, then a column, and then the nearest law.
    let place = usize::from(features.len() == 1);
    features.splice(place..place, columns(sample, &rows).into_iter().filter(|own| Some(&*own.name) != barred));
    let classes = weights.classes.len();
    let plain = learn(sample, &features, &labels, classes, spare);
    let accuracy = plain.as_ref().map_or(0.0, |own| own.accuracy);
    // Classes of one size and different shapes differ in no single column.
    features.extend(ratios(sample, &rows));
    let richer =
        (accuracy + WORTH_OF_RATIOS < 1.0).then(|| learn(sample, &features, &labels, classes, spare)).flatten();
    richer.filter(|own| own.accuracy > accuracy + WORTH_OF_RATIOS).or(plain)
}

fn learn(sample: &Sample, features: &[Feature], labels: &[usize], classes: usize, spare: usize) -> Option<Description> {
    let examples = Examples { features: features.iter().map(|own| &own.values[..]).collect(), labels, classes };
    let leaves = examples.grow((0..labels.len()).collect(), classes + spare);
    if leaves.len() < 2 {
        return None;
    }

    // Each class is dealt evenly among the folds.
    let mut dealt: Vec<usize> = (0..labels.len()).collect();
    dealt.sort_by_key(|&row| labels[row]);
    let mut right = vec![0.0; classes];
    for fold in 0..FOLDS {
        let part = |is_held: bool| -> Vec<usize> {
            dealt.iter().enumerate().filter(|(at, _)| (at % FOLDS == fold) == is_held).map(|(_, &row)| row).collect()
        };
        for leaf in examples.grow(part(false), classes + spare) {
            let reached = examples.passing(&leaf.tests, &part(true));
            right[leaf.class] += reached.iter().filter(|&&row| labels[row] == leaf.class).count() as f64;
        }
    }
    let rule = |class: usize| {
        let mut own: Vec<&Leaf> = leaves.iter().filter(|leaf| leaf.class == class).collect();
        own.sort_by_key(|leaf| std::cmp::Reverse(leaf.rows.len()));
        let cases: Vec<String> = own.iter().map(|leaf| conditions(&leaf.tests, features)).collect();
        (!cases.is_empty()).then(|| cases.join(", or "))
    };
    let recall = |class: usize| right[class] / labels.iter().filter(|&&own| own == class).count().max(1) as f64;
    let tests = leaves.iter().flat_map(|leaf| &leaf.tests);
    Some(Description {
        tested: tests.filter_map(|test| sample.table.find(&features[test.feature].name).ok()).collect(),
        rules: (0..classes).map(rule).collect(),
        recalls: (0..classes).map(recall).collect(),
        accuracy: right.iter().sum::<f64>() / labels.len() as f64,
    })
}

fn columns(sample: &Sample, rows: &[usize]) -> Vec<Feature> {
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

fn ratios(sample: &Sample, rows: &[usize]) -> Vec<Feature> {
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
fn terms(sample: &Sample, account: &Account, laws: &[Law], rows: &[usize], labels: &[usize]) -> Vec<Feature> {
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

/// The tests on the way to a leaf, with those on one feature made one.
fn conditions(tests: &[Test], features: &[Feature]) -> String {
    let mut said: Vec<String> = Vec::new();
    for test in tests {
        let Feature { name, unit, label, .. } = &features[test.feature];
        let on =
            |is_above: bool| tests.iter().filter(move |own| own.feature == test.feature && own.is_above == is_above);
        let is_named = tests.iter().any(|own| own.is_above && features[own.feature].name == *name);
        let condition = match label {
            Some(label) if test.is_above => format!("{name} is {label}"),
            Some(_) if is_named => continue,
            Some(_) => {
                let own = features.iter().enumerate().filter(|(_, own)| own.name == *name);
                let (barred, left): (Vec<_>, Vec<_>) =
                    own.partition(|own| tests.iter().any(|test| test.feature == own.0));
                let (verb, named) = if left.len() <= barred.len() { ("is", left) } else { ("is not", barred) };
                let named: Vec<&str> = named.iter().filter_map(|own| own.1.label.as_deref()).collect();
                format!("{name} {verb} {}", named.join(" or "))
            }
            None => {
                let (least, most) =
                    (on(true).map(Test::cut).reduce(f64::max), on(false).map(Test::cut).reduce(f64::min));
                between(name, unit.as_deref(), least, most, 15)
            }
        };
        if !said.contains(&condition) {
            said.push(condition);
        }
    }
    said.join(" and ")
}

/// `least ≤ name < most`, with either end left open.
pub fn between(name: &str, unit: Option<&str>, least: Option<f64>, most: Option<f64>, digits: usize) -> String {
    let text = match [least, most].map(|end| end.map(|end| significant(end, digits))) {
        [Some(least), Some(most)] => format!("{least} ≤ {name} < {most}"),
        [Some(least), None] => format!("{name} ≥ {least}"),
        [None, Some(most)] => format!("{name} < {most}"),
        [None, None] => format!("any {name}"),
    };
    with_unit(text, unit)
}
