//! Deciding from its first cells how each column is to be read. Where they allow two readings, it refuses to choose.

use std::collections::BTreeMap;

use super::cursor::{Cursor, Dialect, Line, Separator};
use crate::table::cell::{Form, Gaps, Notation, beside_unit, excerpt};
use crate::table::draft::Draft;
use crate::table::heading::Role;
use crate::table::{DateOrder, Decimal, ReadOptions, date, number};
use crate::units::Unit;
use crate::{Error, Result};

/// How a column is read.
#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    /// Only gaps so far.
    Unknown,
    Ignored,
    Labels,
    Values(Notation),
}

impl Kind {
    /// Whether later cells may yet change it.
    pub fn is_open(&self) -> bool {
        matches!(self, Self::Unknown | Self::Values(Notation::Whole))
    }
}

/// Cells that may be written in one of two ways: with a point or a comma, or with the day or the month first.
#[derive(Clone, Default)]
struct Evidence {
    /// How many cells only the first way can read, and how many only the second.
    only: [usize; 2],
    /// The first cell that the two read differently, and its line.
    doubtful: Option<(String, usize)>,
}

impl Evidence {
    fn weigh(&mut self, readings: [Option<f64>; 2], cell: &str, line: usize) {
        match readings {
            [Some(_), None] => self.only[0] += 1,
            [None, Some(_)] => self.only[1] += 1,
            [first, second] if first != second && self.doubtful.is_none() => {
                self.doubtful = Some((cell.to_owned(), line))
            }
            _ => {}
        }
    }

    fn favoured<T: Copy>(&self, ways: [T; 2]) -> Option<T> {
        (self.only != [0, 0]).then(|| ways[usize::from(self.only[1] > self.only[0])])
    }
}

#[derive(Clone, Default)]
struct Tally {
    forms: BTreeMap<Form, usize>,
    words: usize,
    /// Whether some cell, such as `None` or `-`, is a gap among values but a label among labels.
    has_nones: bool,
    /// The numbers with no mark in them.
    wholes: usize,
    /// Whether some number opens with a needless zero, so that its value does not give back its text.
    is_padded: bool,
    marks: Evidence,
    orders: Evidence,
}

/// So many cells of one sort are evidence enough.
const AMPLE: usize = 32;
const MARKS: [Decimal; 2] = [Decimal::Point, Decimal::Comma];
const ORDERS: [DateOrder; 2] = [DateOrder::DayFirst, DateOrder::MonthFirst];

impl Tally {
    fn count(&mut self, cell: &str, line: usize, gaps: &Gaps) {
        self.is_padded |= matches!(cell.as_bytes(), [b'0', b'0'..=b'9', ..]);
        // Most cells are plain numbers like those before them, and add nothing.
        let is_plain = || number::scan(cell.as_bytes(), b'.').is_some_and(|(_, length)| length == cell.len());
        if (if cell.contains('.') { self.marks.only[0] } else { self.wholes }) >= AMPLE && is_plain() {
            return;
        }
        if gaps.among_values(cell) {
            return self.has_nones = true;
        }
        let Some(form) = Form::of(cell) else { return self.words += 1 };
        match &form {
            Form::Number(unit) => {
                let figures = beside_unit(cell).filter(|_| !unit.is_empty()).map_or(cell.into(), |found| found.0);
                self.wholes += usize::from(!figures.contains(['.', ',']));
                self.marks.weigh(MARKS.map(|mark| number::parse(&figures, mark).map(|found| found.value)), cell, line);
            }
            Form::Date => {
                self.orders.weigh(ORDERS.map(|order| date::parse(cell, order).map(|found| found.value)), cell, line)
            }
            Form::Clock => {}
        }
        *self.forms.entry(form).or_default() += 1;
    }

    /// Whether more cells would change nothing.
    fn is_ample(&self) -> bool {
        self.words >= AMPLE
    }
}

/// What is known of each column.
pub struct Survey {
    pub kinds: Vec<Kind>,
    separator: Separator,
    /// What the options lay down.
    decimal: Option<Decimal>,
    order: Option<DateOrder>,
    /// The columns of numbers that have shown a decimal point, and a decimal comma; and likewise for dates.
    marks: Evidence,
    orders: Evidence,
}

impl Survey {
    pub fn new(draft: &Draft, options: &ReadOptions, separator: Separator) -> Self {
        let kind = |role| match role {
            Role::Ignored => Kind::Ignored,
            Role::Labels | Role::Identifier => Kind::Labels,
            Role::Open | Role::Numbers => Kind::Unknown,
        };
        let kinds = draft.headings.iter().map(|heading| kind(heading.role)).collect();
        let (marks, orders) = Default::default();
        Self { kinds, separator, decimal: options.decimal, order: options.dates, marks, orders }
    }

    /// Settles what it can of the open columns from the rows of `text`, which follow `lines` lines of the file.
    pub fn observe(&mut self, text: &str, dialect: &Dialect, lines: usize, draft: &mut Draft) -> Result<()> {
        let mut tallies = vec![Tally::default(); self.kinds.len()];
        let mut cursor = Cursor::new(text, dialect);
        'rows: while let Some(line) = cursor.line() {
            if line != Line::Record {
                cursor.skip_line();
                continue;
            }
            let line = lines + cursor.lines + 1;
            let (mut columns, mut goes_on) = (tallies.iter_mut().zip(&self.kinds), true);
            while goes_on {
                let Ok((cell, more)) = cursor.cell() else { break 'rows };
                let open = columns.next().filter(|(tally, kind)| kind.is_open() && !tally.is_ample());
                if let Some((tally, _)) = open.filter(|_| !draft.gaps.among_labels(&cell)) {
                    tally.count(&cell, line, &draft.gaps);
                }
                goes_on = more;
            }
        }
        for tally in tallies.iter().filter(|tally| tally.words == 0) {
            for (all, own) in [(&mut self.marks, &tally.marks), (&mut self.orders, &tally.orders)] {
                own.favoured([0, 1]).into_iter().for_each(|way| all.only[way] += 1);
            }
        }
        for (column, tally) in tallies.iter().enumerate() {
            let is_only_nones = tally.has_nones && self.kinds[column] == Kind::Unknown;
            if tally.words > 0 || !tally.forms.is_empty() || is_only_nones {
                self.kinds[column] = self.decide(column, tally, draft)?;
            }
        }
        Ok(())
    }

    fn decide(&self, column: usize, tally: &Tally, draft: &mut Draft) -> Result<Kind> {
        let has_numbers = self.kinds[column] != Kind::Unknown;
        let heading = &mut draft.headings[column];
        let own_unit = heading.unit.as_ref().map(Unit::to_string).unwrap_or_default();
        // Beside bare numbers, only the header's own unit may be typed.
        let is_plain = |form: &Form| matches!(form, Form::Number(unit) if unit.is_empty() || *unit == own_unit);
        let is_pure = tally.words == 0
            && (tally.forms.len() == 1 || (tally.forms.len() == 2 && tally.forms.keys().all(is_plain)));
        // Whole numbers can still become labels, unless earlier blocks have been handed over.
        if !is_pure && (!has_numbers || draft.is_whole) && heading.role != Role::Numbers {
            return Ok(Kind::Labels);
        }
        let usual = tally.forms.iter().max_by_key(|(_, count)| **count).map(|(form, _)| form).filter(|_| !has_numbers);
        let unit = match usual {
            Some(Form::Date) => {
                heading.hold_dates();
                return Ok(Kind::Values(Notation::Dates(self.date_order(column, tally, draft)?)));
            }
            Some(Form::Clock) => {
                heading.unit = Some(Unit::parse("s"));
                return Ok(Kind::Values(Notation::Clock));
            }
            Some(form @ Form::Number(unit)) if !is_plain(form) => {
                heading.unit = Some(Unit::parse(unit));
                unit.clone()
            }
            _ => own_unit,
        };
        let has_units = tally.forms.keys().any(|form| *form != Form::Number(String::new()));
        let decimal = self
            .decimal_mark(column, tally, draft)?
            .or((has_units || !is_pure || tally.is_padded).then_some(Decimal::Point));
        if decimal == Some(Decimal::Comma) && (tally.marks.only[1] > 0 || tally.marks.doubtful.is_some()) {
            draft.guess("decimal commas");
        }
        Ok(Kind::Values(decimal.map_or(Notation::Whole, |decimal| Notation::Numbers(decimal, unit))))
    }

    fn decimal_mark(&self, column: usize, tally: &Tally, draft: &mut Draft) -> Result<Option<Decimal>> {
        let of_table = self.marks.favoured(MARKS).filter(|_| self.marks.only.contains(&0));
        let (Some((cell, line)), None) = (&tally.marks.doubtful, self.decimal.or(tally.marks.favoured(MARKS))) else {
            return Ok(self.decimal.or(tally.marks.favoured(MARKS)));
        };
        // Every mark in the column has three digits after it, as in `1,234`.
        let mark = match (cell.contains('.'), self.separator, of_table) {
            (true, Separator::Mark(b','), _) => return Ok(Some(Decimal::Point)),
            (_, _, Some(mark)) => mark,
            (true, Separator::Mark(b';'), _) if tally.wholes == 0 => Decimal::Point,
            (false, Separator::Mark(b';'), _) if tally.wholes == 0 => Decimal::Comma,
            (true, separator, _) if separator != Separator::Mark(b';') => return Ok(Some(Decimal::Point)),
            (false, Separator::Mark(b','), _) if tally.wholes > 0 => Decimal::Point,
            _ => {
                let cause = format!(
                    "the mark in `{cell}` may set off decimals or thousands; pass --decimal point or --decimal comma"
                );
                return Err(Error::input(draft.place(*line, Some(column)), cause));
            }
        };
        if cell.contains('.') == (mark == Decimal::Comma) {
            draft.guess("thousands separators");
        } else if of_table.is_none() && mark == Decimal::Point {
            draft.guess("decimal points");
        }
        Ok(Some(mark))
    }

    fn date_order(&self, column: usize, tally: &Tally, draft: &mut Draft) -> Result<DateOrder> {
        let of_table = self.orders.favoured(ORDERS).filter(|_| self.orders.only.contains(&0));
        let order = self.order.or(tally.orders.favoured(ORDERS)).or(of_table);
        match (&tally.orders.doubtful, order) {
            (Some((cell, line)), None) => {
                let cause = format!(
                    "`{}` may have the day or the month first; pass --dates day-first or --dates month-first",
                    excerpt(cell)
                );
                Err(Error::input(draft.place(*line, Some(column)), cause))
            }
            (Some(_), Some(order)) => {
                draft.guess(if order == DateOrder::DayFirst { "dates day first" } else { "dates month first" });
                Ok(order)
            }
            (None, order) => Ok(order.unwrap_or(DateOrder::DayFirst)),
        }
    }
}
