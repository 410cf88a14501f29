//! The classes in a few sentences, for a terminal and for a report alike.

use crate::discover::{Boundary, Difference, Discovery};
use crate::laws::SetAside;
use crate::text::{first_few, significant, with_unit};

const MOST_NAMED: usize = 12;

/// A share of the rows, rounded down, so that 100% means every row.
pub fn whole_percent(share: f64) -> String {
    format!("{}%", (100.0 * share + 1e-9).floor())
}

impl Discovery {
    /// How many classes there are, and what sets them apart.
    pub(crate) fn headline(&self) -> String {
        let count = self.classes;
        match self.differ_in {
            Difference::Nothing => "One class: the evidence supports no division of these rows.".to_owned(),
            Difference::Constants => format!("{count} classes obey one law, each with its own constant."),
            Difference::Laws => format!("{count} classes, each with its own law."),
            Difference::Ranges => format!("{count} ranges, each with its own law."),
            Difference::Columns => format!("{count} classes, which are clumps in the columns."),
        }
    }

    /// What to call each class: its label if it repeats one, or else its number.
    pub(crate) fn class_names(&self) -> Vec<String> {
        let numbered = || (1..=self.classes).map(|class| format!("class {class}")).collect();
        self.matches.as_ref().map_or_else(numbered, |own| own.labels.clone())
    }

    /// Sentences on the boundaries, the labels that the classes repeat, their rules, and the rows that are set aside.
    pub(crate) fn remarks(&self) -> Vec<String> {
        let mut remarks: Vec<String> = self.boundaries.iter().map(Boundary::sentence).collect();
        remarks.extend(self.matches.as_ref().map(|own| {
            format!("The classes are the labels of {} on {} of the rows.", own.column, whole_percent(own.agreement))
        }));
        remarks
            .extend(self.accuracy.map(|own| format!("The rules are right on {} of unseen rows.", whole_percent(own))));
        let dividing = match self.differ_in {
            Difference::Nothing | Difference::Columns => 0,
            Difference::Constants => 1,
            Difference::Laws | Difference::Ranges => self.classes,
        };
        let fitted: usize =
            self.findings.laws.iter().take(dividing).map(|law| law.scatter.rows + law.set_aside.count).sum();
        let rows: usize = self.profiles.iter().map(|own| own.rows).sum();
        if dividing > 0 && self.sampled.is_none() && fitted + self.outliers.count != rows {
            remarks.push(format!("The last fit of the laws used {fitted} of the {rows} rows."));
        }
        remarks.extend(self.sampled.map(|rows| format!("The sizes are estimated from {rows} rows.")));
        let SetAside { count, names, .. } = &self.outliers;
        let aside = first_few(names, MOST_NAMED, *count);
        remarks.extend((*count > 0).then(|| format!("Set aside, as far from even the nearest class: {aside}.")));
        remarks
    }
}

impl Boundary {
    fn sentence(&self) -> String {
        let [least, most] = self.interval;
        let digits = (self.at.abs() / (most - least)).log10().clamp(1.0, 8.0) as usize + 2;
        let [at, least, most] = [self.at, least, most].map(|own| significant(own, digits));
        let at = with_unit(at, self.unit.as_deref());
        let how = if self.continuous { "The laws meet" } else { "There is a jump" };
        format!("{how} at {} = {at} (95% between {least} and {most}).", self.text)
    }
}
