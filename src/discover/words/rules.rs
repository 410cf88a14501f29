//! A rule for each class, from a tree on the features, with its accuracy on unseen rows.

use super::features::{Feature, columns, ratios, terms};
use super::tree::{Examples, Leaf, Test};
use crate::discover::account::Account;
use crate::discover::groups::Weights;
use crate::discover::sample::Sample;
use crate::laws::Law;
use crate::text::{significant, with_unit};

const FOLDS: usize = 5;
/// Ratios of columns are used if they put this share more of the rows right.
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
