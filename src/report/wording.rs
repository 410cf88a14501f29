//! Results in words. A page and a terminal lay them out differently, but say the same.

use std::path::Path;

use crate::classes::{ColumnModel, Report};
use crate::laws::{Findings, Fitted, Law, Range, Scatter};
use crate::table::{Table, written_date};
use crate::text::{percent, shortened, significant, with_unit};

/// "mass (kg)".
pub fn titled(name: &str, unit: Option<&str>) -> String {
    let name = shortened(name, 40);
    unit.filter(|unit| *unit != "1").map_or_else(|| name.clone(), |unit| format!("{name} ({})", shortened(unit, 20)))
}

/// A file's name without its folders, which are no business of a report's readers.
pub fn file_name(source: &str) -> &str {
    Path::new(source).file_name().and_then(|name| name.to_str()).unwrap_or(source)
}

/// The laws and then the approximations, each with its heading.
pub fn headed(findings: &Findings) -> impl Iterator<Item = (String, &Law)> {
    let kinds = [("Law", &findings.laws), ("Approximation", &findings.approximations)];
    kinds.into_iter().flat_map(|(word, laws)| {
        let heading = move |number: usize| if laws.len() > 1 { format!("{word} {number}") } else { word.to_owned() };
        (1..).map(heading).zip(laws)
    })
}

/// How far the rows lie from a formula for this column: "0.3 kg", "2%" or "a factor of 3".
pub fn spread(scatter: &Scatter, column: &Range) -> String {
    let absolute = scatter.absolute.map(|size| with_unit(significant(size, 2), column.unit.as_deref()));
    let ratio = |log: f64| if log > 0.35 { format!("a factor of {}", significant(log.exp(), 2)) } else { percent(log) };
    match (absolute, scatter.relative.map(ratio)) {
        (Some(absolute), Some(relative)) => format!("the greater of {absolute} and {relative}"),
        (absolute, relative) => absolute.or(relative).unwrap_or_default(),
    }
}

/// The ends of a range, with enough digits to tell them apart.
pub fn ends(range: &Range) -> [String; 2] {
    let digits = 4 + (range.most.abs() / (range.most - range.least)).log10().clamp(0.0, 11.0) as usize;
    [range.least, range.most].map(|end| significant(end, digits))
}

/// A fitted number to the place of its error's second digit, and that error unless there is none.
pub fn value_and_error(fitted: &Fitted, is_exact: bool) -> (String, Option<String>) {
    let (value, error) = (fitted.value, fitted.standard_error);
    match () {
        () if is_exact => (significant(value, 10), None),
        () if value == 1.0 && error == 0.0 => ("1 (the reference)".to_owned(), None),
        () => {
            let digits = value.abs().log10().floor() - error.log10().floor() + 2.0;
            (significant(value, digits.clamp(2.0, 12.0) as usize), Some(significant(error, 2)))
        }
    }
}

/// "38.8 ± 2.7 mm". Both end at the deviation's second digit, or one digit past the column's step.
pub fn mean_and_deviation(
    table: &Table,
    column: &ColumnModel,
    mean: f64,
    deviation: f64,
    unit: Option<&str>,
) -> String {
    let place = deviation.max(column.step.unwrap_or(0.0)).log10().floor() - 1.0;
    let shown = |value: f64| match value.abs().log10().floor() - place + 1.0 {
        digits if digits >= 1.0 => significant(value, digits.min(15.0) as usize),
        _ => "0".to_owned(),
    };
    if table.columns.iter().any(|own| own.is_dates && own.name == column.column) {
        let day = if deviation > 2.0 { mean.round() } else { mean };
        return format!("{} ± {} days", written_date(day), shown(deviation));
    }
    with_unit(format!("{} ± {}", shown(mean), shown(deviation)), unit)
}

/// The covariances and the tails of a mixture's reals, if it has any.
pub fn covariance(report: &Report) -> Option<String> {
    let tails = report.tails.map(|own| format!(" Heavy tails, with {} degrees of freedom.", significant(own, 2)));
    Some(format!("Covariance: {}.{}", report.covariance.as_ref()?, tails.unwrap_or_default()))
}
