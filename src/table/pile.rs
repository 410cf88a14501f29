//! The cells of one column, while they are being read.

use rustc_hash::FxHashMap;

use super::number::{Number, Precision};
use super::{Cells, Labels, Numbers};

/// Cells so far.
#[derive(Debug)]
pub(super) enum Pile {
    /// So many gaps, in a column whose type is not yet known, or which is ignored.
    Gaps(usize),
    Numbers(NumberPile),
    Labels(LabelPile),
}

#[derive(Debug)]
pub(super) struct NumberPile {
    pub values: Vec<f64>,
    pub precision: Precision,
}

impl NumberPile {
    pub fn with_capacity(rows: usize) -> Self {
        Self { values: Vec::with_capacity(rows), precision: Precision::NONE }
    }

    #[inline(always)]
    pub fn push(&mut self, number: Number) {
        self.values.push(number.value);
        self.precision = self.precision.finest(number.precision);
    }

    fn as_labels(&self) -> Pile {
        let mut labels = LabelPile::default();
        self.values.iter().for_each(|value| labels.push((!value.is_nan()).then(|| value.to_string()).as_deref()));
        Pile::Labels(labels)
    }

    pub fn finish(mut self) -> Numbers {
        self.values.shrink_to_fit();
        Numbers { values: self.values, step: self.precision.step(), digits: self.precision.digits() }
    }
}

#[derive(Debug, Default)]
pub(super) struct LabelPile {
    pub codes: Vec<u32>,
    known: FxHashMap<String, u32>,
}

impl LabelPile {
    pub fn push(&mut self, label: Option<&str>) {
        let code = label.map_or(Labels::GAP, |label| match self.known.get(label) {
            Some(&code) => code,
            None => self.code(label.to_owned()),
        });
        self.codes.push(code);
    }

    fn code(&mut self, label: String) -> u32 {
        let next = self.known.len() as u32;
        *self.known.entry(label).or_insert(next)
    }

    pub fn finish(self) -> Labels {
        let mut names = vec![String::new(); self.known.len()];
        self.known.into_iter().for_each(|(name, code)| names[code as usize] = name);
        Labels { codes: self.codes, names }
    }
}

impl Pile {
    /// Cuts it to `rows` cells, or fills it up with gaps.
    pub fn resize(&mut self, rows: usize) {
        match self {
            Self::Gaps(count) => *count = rows,
            Self::Numbers(pile) => pile.values.resize(rows, f64::NAN),
            Self::Labels(pile) => pile.codes.resize(rows, Labels::GAP),
        }
    }

    pub fn len(&self) -> usize {
        match self {
            Self::Gaps(count) => *count,
            Self::Numbers(pile) => pile.values.len(),
            Self::Labels(pile) => pile.codes.len(),
        }
    }

    pub fn is_gap(&self, row: usize) -> bool {
        match self {
            Self::Gaps(_) => true,
            Self::Numbers(pile) => pile.values[row].is_nan(),
            Self::Labels(pile) => pile.codes[row] == Labels::GAP,
        }
    }

    /// Adds later cells, with room for `expected` in all, so that a long column is never copied as it grows.
    pub fn append(&mut self, later: Self, expected: usize) {
        let rows = self.len();
        match (&mut *self, later) {
            (_, Self::Gaps(count)) => self.resize(rows + count),
            (Self::Numbers(pile), Self::Numbers(later)) => {
                pile.values.extend(later.values);
                pile.precision = pile.precision.finest(later.precision);
            }
            (Self::Labels(pile), Self::Labels(later)) => {
                let Labels { codes, names } = later.finish();
                let recoded: Vec<u32> = names.into_iter().map(|name| pile.code(name)).collect();
                pile.codes.extend(codes.iter().map(|&code| recoded.get(code as usize).map_or(Labels::GAP, |new| *new)));
            }
            // Words have turned up in a column of whole numbers.
            (Self::Numbers(pile), later @ Self::Labels(_)) => {
                *self = pile.as_labels();
                self.append(later, expected);
            }
            (Self::Labels(_), Self::Numbers(later)) => self.append(later.as_labels(), expected),
            (Self::Gaps(_), later) => {
                *self = if matches!(later, Self::Labels(_)) {
                    Self::Labels(LabelPile::default())
                } else {
                    Self::Numbers(NumberPile { values: crate::memory::column(expected), precision: Precision::NONE })
                };
                self.resize(rows);
                self.append(later, expected);
            }
        }
    }

    /// Keeps the rows that are marked.
    pub fn retain(&mut self, kept: &[bool]) {
        let mut marks = kept.iter().copied();
        match self {
            Self::Gaps(count) => *count = marks.filter(|kept| *kept).count(),
            Self::Numbers(pile) => pile.values.retain(|_| marks.next() == Some(true)),
            Self::Labels(pile) => pile.codes.retain(|_| marks.next() == Some(true)),
        }
    }

    /// [`Pile::finish`], for cells that may yet grow.
    pub fn into_cells(self) -> Cells {
        match self {
            Self::Numbers(NumberPile { values, precision }) => {
                Cells::Numbers(Numbers { values, step: precision.step(), digits: precision.digits() })
            }
            other => other.finish(false),
        }
    }

    pub fn finish(self, as_labels: bool) -> Cells {
        match self {
            Self::Gaps(count) if as_labels => Cells::labels(std::iter::repeat_n("", count)),
            Self::Gaps(count) => Cells::numbers(vec![f64::NAN; count]),
            Self::Numbers(pile) => Cells::Numbers(pile.finish()),
            Self::Labels(pile) => Cells::Labels(pile.finish()),
        }
    }
}

impl From<Cells> for Pile {
    fn from(cells: Cells) -> Self {
        match cells {
            Cells::Numbers(Numbers { values, step, digits }) => {
                let figures = 10_u64.pow(u32::from(digits.clamp(1, 17)) - 1);
                Self::Numbers(NumberPile {
                    values,
                    precision: Precision { place: step.log10().round() as i32, figures },
                })
            }
            Cells::Labels(Labels { codes, names }) => {
                Self::Labels(LabelPile { codes, known: names.into_iter().zip(0..).collect() })
            }
        }
    }
}

impl Cells {
    pub(super) fn rows(&self) -> usize {
        match self {
            Self::Numbers(numbers) => numbers.values.len(),
            Self::Labels(labels) => labels.codes.len(),
        }
    }

    /// Measurements, where NaN is a gap. Their precision is that of the shortest decimals that give them back.
    pub fn numbers(values: Vec<f64>) -> Self {
        Self::Numbers(NumberPile { precision: Precision::NONE.with(&values, false), values }.finish())
    }

    /// Text, as places in `names`. An empty name, or a place past their end, is a gap.
    pub fn coded(codes: impl ExactSizeIterator<Item = u32>, names: &[impl AsRef<str>]) -> Self {
        let name = |code: u32| names.get(code as usize).map_or("", AsRef::as_ref);
        if codes.len() < names.len() {
            return Self::labels(codes.map(name));
        }
        let (mut pile, mut recoded) = (LabelPile::default(), vec![None; names.len()]);
        let mut recode = |code: u32| match recoded.get_mut(code as usize).filter(|_| !name(code).is_empty()) {
            Some(new) => *new.get_or_insert_with(|| pile.code(name(code).to_owned())),
            None => Labels::GAP,
        };
        let codes = codes.map(&mut recode).collect();
        Self::Labels(LabelPile { codes, ..pile }.finish())
    }

    /// Spreadsheets write `TRUE`, pandas `True` and Parquet `true`. A model must take them for the same label.
    pub(super) fn with_plain_truths(self) -> Self {
        let is_truth = |name: &String| ["true", "false"].iter().any(|plain| name.eq_ignore_ascii_case(plain));
        match self {
            Self::Labels(Labels { codes, names }) if names.iter().all(is_truth) => {
                Self::coded(codes.into_iter(), &Vec::from_iter(names.iter().map(|name| name.to_lowercase())))
            }
            other => other,
        }
    }

    /// Text, where an empty string is a gap.
    pub fn labels(cells: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let mut pile = LabelPile::default();
        cells.into_iter().for_each(|cell| pile.push(Some(cell.as_ref()).filter(|cell| !cell.is_empty())));
        Self::Labels(pile.finish())
    }
}
