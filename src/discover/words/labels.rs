//! Whether the classes are groups that the table already names.

use crate::discover::Match;
use crate::table::{Column, Labels, Table};

/// The share of each class that must have its label, and of all the rows.
const LEAST_IN_CLASS: f64 = 0.8;
const LEAST_AGREEMENT: f64 = 0.9;

/// The label column that best gives each class a label of its own. `members` holds the rows of each class.
pub fn matching(table: &Table, members: &[Vec<usize>]) -> Option<Match> {
    let compare = |column: &Column| {
        let labels = column.labels().filter(|own| !column.identifies && own.names.len() <= 2 * members.len())?;
        let (mut chosen, mut agreeing, mut known) = (Vec::new(), 0, 0);
        for rows in members {
            let mut counts = vec![0_usize; labels.names.len()];
            let codes = rows.iter().map(|&row| labels.codes[row]).filter(|&code| code != Labels::GAP);
            codes.for_each(|code| counts[code as usize] += 1);
            let ((code, &most), all) =
                (counts.iter().enumerate().max_by_key(|own| own.1)?, counts.iter().sum::<usize>());
            (most as f64 > LEAST_IN_CLASS * all as f64 && !chosen.contains(&code)).then_some(())?;
            chosen.push(code);
            (agreeing, known) = (agreeing + most, known + all);
        }
        let labels = chosen.iter().map(|&code| labels.names[code].clone()).collect();
        Some(Match { column: column.name.clone(), labels, agreement: agreeing as f64 / known as f64 })
    };
    let matches = table.columns.iter().filter_map(compare).filter(|own| own.agreement >= LEAST_AGREEMENT);
    matches.max_by(|a, b| a.agreement.total_cmp(&b.agreement))
}
