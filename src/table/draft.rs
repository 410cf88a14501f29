//! A table while it is being read. Every format fills one of these, a stretch of rows at a time.

use std::collections::BTreeMap;
use std::mem;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::blocks::Allowance;
use super::cell::{Form, Gaps, excerpt};
use super::heading::{Heading, Role};
use super::pile::Pile;
use super::summary::COMMENT_LINE;
use super::{Cells, Column, Labels, Table};
use crate::agenda::Stop;
use crate::text::counted;
use crate::{Error, Result};

/// The most distinct labels in a column that mixes numbers and words on purpose, as `2`, `4` and `more` do.
const MOST_MIXED_LABELS: usize = 12;
/// How many of a column's labels are looked at first.
const SAMPLED_LABELS: usize = 1024;

/// The guess that a table has no header.
pub(super) const NO_HEADER: &str = "no header";

/// The line of the file that holds each row. It keeps only the rows that do not directly follow the one before.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Lines(Vec<(usize, usize)>);

impl Lines {
    /// Notes the line of a row that is later than all those noted so far.
    #[inline]
    pub fn note(&mut self, row: usize, line: usize) {
        if self.0.last().is_none_or(|&(last_row, last_line)| line != last_line + (row - last_row)) {
            self.0.push((row, line));
        }
    }

    /// Takes in `later`, whose rows and lines count from these.
    pub fn append(&mut self, later: &Self, rows: usize, lines: usize) {
        later.0.iter().for_each(|(row, line)| self.note(rows + row, lines + line));
    }

    pub fn of(&self, row: usize) -> usize {
        let known = self.0[..self.0.partition_point(|(start, _)| *start <= row)].last();
        known.map_or(row + 1, |(start, line)| line + row - start)
    }
}

/// The reader of one format.
pub(super) trait Reader {
    /// Adds some rows to the draft, and says whether more may follow.
    fn advance(&mut self, draft: &mut Draft) -> Result<bool>;

    /// Whether all the rows that remain are already in memory, so that even a halted run takes them.
    fn has_rows_at_hand(&self) -> bool {
        false
    }
}

pub(super) struct Draft {
    pub source: String,
    pub headings: Vec<Heading>,
    pub piles: Vec<Pile>,
    pub rows: usize,
    pub lines: Lines,
    pub gaps: Gaps,
    /// Whether the table is wanted whole, so that room should be made for all its rows.
    pub is_whole: bool,
    /// What a whole table must fit in, and how many times over. One that does not is no longer wanted whole.
    pub memory: (Allowance, usize),
    /// Whether columns of labels were typed from their text, so that they may be spoilt columns of numbers.
    pub has_guessed_types: bool,
    /// The rows that held only separators.
    pub bare_rows: Vec<usize>,
    pub keeps_bare_rows: bool,
    /// The rows above which such a row was dropped.
    spacers: Vec<usize>,
    pub comment_lines: usize,
    pub empty_rows: usize,
    pub guesses: Vec<String>,
    pub left_out: Vec<String>,
    pub cut_short: Option<Stop>,
    /// The rows already handed over, and the identity that each column had in the first block.
    earlier: (usize, Vec<(bool, bool)>),
    /// The columns that have been found to hold labels, and not spoilt numbers.
    checked: FxHashSet<usize>,
}

impl Draft {
    pub fn new(source: &str, gaps: Gaps, is_whole: bool) -> Self {
        Self {
            source: source.to_owned(),
            headings: Vec::new(),
            piles: Vec::new(),
            rows: 0,
            lines: Lines::default(),
            gaps,
            is_whole,
            memory: (Allowance::default(), 1),
            has_guessed_types: false,
            bare_rows: Vec::new(),
            keeps_bare_rows: false,
            spacers: Vec::new(),
            comment_lines: 0,
            empty_rows: 0,
            guesses: Vec::new(),
            left_out: Vec::new(),
            cut_short: None,
            earlier: (0, Vec::new()),
            checked: FxHashSet::default(),
        }
    }

    pub fn set_headings(&mut self, headings: Vec<Heading>) {
        self.piles = headings.iter().map(|_| Pile::Gaps(0)).collect();
        self.headings = headings;
    }

    /// Notes that the table may have so many rows, and says whether it is still wanted whole.
    pub fn expect(&mut self, rows: usize) -> bool {
        let kept = self.headings.iter().filter(|heading| heading.role != Role::Ignored).count();
        self.is_whole = self.is_whole && self.memory.0.holds(rows.saturating_mul(kept), self.memory.1);
        self.is_whole
    }

    pub fn guess(&mut self, guess: impl Into<String>) {
        let guess = guess.into();
        if !self.guesses.contains(&guess) {
            self.guesses.push(guess);
        }
    }

    /// "file, row 7, column `x`", for messages.
    pub fn place(&self, line: usize, column: Option<usize>) -> String {
        let column = column.map(|place| format!(", column `{}`", excerpt(&self.headings[place].name)));
        format!("{}, row {line}{}", self.source, column.unwrap_or_default())
    }

    /// The refusal of a `cell` that is not `expected`, as the rest of its column is.
    pub fn stray(&self, line: usize, column: usize, cell: &str, expected: &str) -> Error {
        let (cell, Heading { header, symbol, .. }) = (excerpt(cell), &self.headings[column]);
        let cause = if cell == *header {
            "the header is repeated; remove this row, or keep one table to a file".to_owned()
        } else if line == self.lines.of(0) && self.guesses.iter().any(|guess| guess == NO_HEADER) {
            format!("`{cell}` is not {expected}; correct it, or pass --header yes if this row is the header")
        } else {
            format!(
                "`{cell}` is not {expected}, unlike the rest of the column; correct it, or pass --missing '{cell}' \
                 if it is a gap, --labels {symbol} if the column is text, or --ignore {symbol}"
            )
        };
        Error::input(self.place(line, Some(column)), cause)
    }

    /// Hands over the rows so far. A whole table loses its empty columns; a block keeps them.
    pub fn take(&mut self) -> Result<Table> {
        let finish = |(pile, heading): (&mut Pile, &Heading)| {
            let pile = mem::replace(pile, Pile::Gaps(0));
            let is_empty = self.is_whole && (0..self.rows).all(|row| pile.is_gap(row));
            (heading.role != Role::Ignored && !is_empty).then(|| pile.finish(heading.wants_labels()))
        };
        let cells: Vec<Option<Cells>> = self.piles.iter_mut().zip(&self.headings).map(finish).collect();
        self.assemble(cells)
    }

    /// The table of these cells, one lot for each heading that is kept.
    pub fn assemble(&mut self, cells: impl IntoIterator<Item = Option<Cells>>) -> Result<Table> {
        let (first_row, rows) = (self.earlier.0, mem::take(&mut self.rows));
        let named_by = self.headings.iter().find(|of| of.role == Role::Identifier).map(|of| of.name.clone());
        let (mut columns, mut ignored, mut empty) = (Vec::new(), Vec::new(), Vec::new());
        for (place, cells) in cells.into_iter().enumerate() {
            let heading = self.headings[place].clone();
            let Some(cells) = cells.map(Cells::with_plain_truths) else {
                let names = if heading.role == Role::Ignored { &mut ignored } else { &mut empty };
                names
                    .extend(Some(heading.name).filter(|_| heading.role == Role::Ignored || !heading.header.is_empty()));
                continue;
            };
            if let (Cells::Labels(labels), Role::Open, true) = (&cells, heading.role, self.has_guessed_types)
                && self.checked.insert(place)
            {
                self.check_labels(labels, place)?;
                self.note_lookalikes(labels, place);
            }
            let (identifies, is_index) = match self.earlier.1.get(columns.len()) {
                Some(&as_before) => as_before,
                None => self.identity(place, &cells),
            };
            let Heading { header, name, symbol, unit, is_dates, declared, .. } = heading;
            columns.push(Column { header, name, symbol, unit, identifies, is_index, is_dates, declared, cells });
        }
        self.earlier = (first_row + rows, columns.iter().map(|column| (column.identifies, column.is_index)).collect());

        let mut left_out = self.left_out.clone();
        for (count, noun) in [(self.comment_lines, COMMENT_LINE), (self.empty_rows, "empty row")] {
            left_out.extend((count > 0).then(|| counted(count, noun)));
        }
        for (names, why) in [(ignored, "ignored"), (empty, "empty")] {
            left_out.extend((!names.is_empty()).then(|| format!("{} ({why})", super::summary::some_of(&names))));
        }
        if columns.is_empty() {
            return Err(Error::input(&self.source, "no column is left to read: each is empty or ignored"));
        }
        let (source, guesses, lines) = (self.source.clone(), self.guesses.clone(), mem::take(&mut self.lines));
        let (cut_short, sample_of) = (self.cut_short, None);
        // Those below the last row belong to the next block, if there is one.
        let spacers = self.spacers.extract_if(.., |row| *row < rows).collect();
        self.spacers.fill(0);
        Ok(Table {
            source,
            rows,
            columns,
            cut_short,
            first_row,
            sample_of,
            guesses,
            left_out,
            spacers,
            lines,
            named_by,
        })
    }

    /// Whether the column at `place` only tells rows apart, and whether it is a frame's unnamed index.
    fn identity(&mut self, place: usize, cells: &Cells) -> (bool, bool) {
        let Heading { header, name, unit, role, is_dates, .. } = self.headings[place].clone();
        let numbers = if let Cells::Numbers(numbers) = cells { &numbers.values[..] } else { &[] };
        let is_stored = header.starts_with("__index_level_") || header == "__null_dask_index__";
        // In a text file it comes first, and is the only column with no header. pandas reads that back as "Unnamed: 0".
        let is_written = place == 0
            && matches!(&*header, "" | "Unnamed: 0")
            && self.headings[1..].iter().any(|other| !other.header.is_empty())
            && (unit.is_none() && !numbers.is_empty())
            && numbers.iter().all(|value| *value >= 0.0 && value.fract() == 0.0);
        let identifies = match (role, cells) {
            (Role::Identifier, _) => true,
            (Role::Open, _) if is_stored && !is_dates => true,
            (Role::Open, Cells::Numbers(_)) if unit.is_none() && counts_rows(numbers) => true,
            (Role::Open, _) if is_written => {
                self.guess(format!("{name} taken for a frame's index (see --numbers)"));
                true
            }
            (Role::Open | Role::Labels, Cells::Labels(labels)) => {
                cells.rows() > 1 && labels.names.len() == cells.rows()
            }
            _ => false,
        };
        (identifies, is_stored || (is_written && identifies))
    }

    /// Drops the rows of bare separators. Where every column has gaps elsewhere, such a row among the others is an
    /// observation that happens to be all gaps, and it stays.
    pub fn drop_spacers(&mut self) {
        let bare = mem::take(&mut self.bare_rows);
        if bare.is_empty() || self.keeps_bare_rows {
            return;
        }
        let gaps = |pile: &Pile| (0..self.rows).filter(|&row| pile.is_gap(row)).count();
        let are_observations = self.piles.iter().all(|pile| gaps(pile) > bare.len());
        let is_trailing = |place: usize| bare[place] + bare.len() - place == self.rows;
        let mut kept = vec![true; self.rows];
        (0..bare.len()).for_each(|place| kept[bare[place]] = are_observations && !is_trailing(place));
        self.piles.iter_mut().for_each(|pile| pile.retain(&kept));
        self.spacers.extend(bare.iter().filter(|&&row| !kept[row]).enumerate().map(|(above, row)| row - above));
        let old = mem::take(&mut self.lines);
        let rows = (0..self.rows).filter(|&row| kept[row]).enumerate();
        let rows = rows.map(|(row, was)| self.lines.note(row, old.of(was))).count();
        self.empty_rows += mem::replace(&mut self.rows, rows) - rows;
    }

    /// Points out two labels that differ only in case, accents or a final stop. They may be one label mistyped, or two,
    /// as `Co` and `CO` are, so they stay apart.
    fn note_lookalikes(&mut self, labels: &Labels, column: usize) {
        let mut seen = FxHashMap::default();
        let plain = |name: &str| deunicode::deunicode(name).trim_end_matches('.').to_lowercase();
        let pair =
            labels.names.iter().take(SAMPLED_LABELS).find_map(|name| Some((seen.insert(plain(name), name)?, name)));
        if let Some((first, second)) = pair.filter(|_| labels.names.len() < labels.codes.len()) {
            let [first, second, column] = [first, second, &self.headings[column].name].map(|text| excerpt(text));
            self.guess(format!("`{first}` and `{second}` are two labels in {column}"));
        }
    }

    /// Refuses a column of values that a few stray cells have made into labels.
    fn check_labels(&mut self, labels: &Labels, column: usize) -> Result<()> {
        // Of many labels, a sample shows whether there are enough values among them to matter.
        let sample = labels.names.iter().step_by(labels.names.len() / SAMPLED_LABELS + 1);
        if sample.filter(|name| Form::of(name).is_some()).count()
            <= if labels.names.len() < SAMPLED_LABELS { 0 } else { SAMPLED_LABELS / 16 }
        {
            return Ok(());
        }
        let forms: Vec<Option<Form>> = labels.names.par_iter().with_min_len(4096).map(|name| Form::of(name)).collect();
        let mut uses = vec![0_usize; labels.names.len()];
        labels.codes.iter().filter(|&&code| code != Labels::GAP).for_each(|&code| uses[code as usize] += 1);
        let mut tally: BTreeMap<&Form, usize> = BTreeMap::new();
        forms
            .iter()
            .zip(&uses)
            .for_each(|(form, uses)| form.iter().for_each(|form| *tally.entry(form).or_default() += uses));
        let Some((usual, values)) = tally.into_iter().rev().max_by_key(|&(_, count)| count) else { return Ok(()) };

        let is_usual = |code: usize| forms[code].as_ref() == Some(usual);
        let (regular, mut odd): (Vec<usize>, Vec<usize>) = (0..forms.len()).partition(|&code| is_usual(code));
        // `None` and `-` would be gaps among values, so they are blamed only if nothing else can be.
        let is_word = |&code: &usize| !self.gaps.among_values(&labels.names[code]);
        if odd.iter().any(is_word) {
            odd.retain(is_word);
        }
        let odd_cells: usize = odd.iter().map(|&code| uses[code]).sum();
        // A few codes that recur, and words among them, are categories: cylinders that are 4, 6, 8 or rotary.
        let are_common = odd_cells * 10 >= values + odd_cells && odd.iter().all(|&code| uses[code] > 1);
        let is_code = |&code: &usize| labels.names[code].parse::<i32>().is_ok();
        let is_name = |&code: &usize| !labels.names[code].contains(|c: char| c.is_ascii_digit() || c == '#');
        let are_codes = values >= 8 * regular.len() && regular.iter().all(is_code) && odd.iter().all(is_name);
        let is_deliberate =
            forms.len() <= MOST_MIXED_LABELS && values >= 2 * regular.len() && (are_common || are_codes);
        let is_spoilt = values > odd_cells || (regular.len() >= odd.len() && (values > 1 || odd_cells == 1));

        let Some(&code) = odd.first() else { return Ok(()) };
        let line = self.lines.of(labels.codes.iter().position(|&found| found as usize == code).unwrap_or(0));
        if is_spoilt && !is_deliberate {
            return Err(self.stray(line, column, &labels.names[code], &usual.described()));
        }
        let (name, word) = (excerpt(&self.headings[column].name), excerpt(&labels.names[code]));
        self.guess(format!("{name} read as labels because of `{word}` in row {line}"));
        Ok(())
    }
}

/// Whether the values are 0, 1, 2, … or 1, 2, 3, …
fn counts_rows(values: &[f64]) -> bool {
    let counts_from = |first: f64| values.iter().enumerate().all(|(row, &value)| value == first + row as f64);
    values.len() > 2 && (counts_from(0.0) || counts_from(1.0))
}
