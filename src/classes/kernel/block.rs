//! Coding a block of rows into strips. It happens on every pass, so a table is never copied.

use std::f64::consts::PI;
use std::ops::Range;

use super::{BLOCK, Strip};
use crate::classes::data::{Coding, Rows};
use crate::classes::model::{CountLaw, FEW_OUTLIERS, Family, Form};
use crate::simd::{ln, vectorised};

/// How one column becomes strips.
enum Coder<'a> {
    /// One strip of standardised values.
    Real(Coding),
    /// A strip of counts and a strip that marks the rows that have one.
    Count(CountLaw),
    /// A strip for each level.
    Category(&'a [f64]),
}

struct Source<'a> {
    values: &'a [f64],
    coder: Coder<'a>,
    /// What a value adds to every component's log density, and to the background's.
    common: f64,
    background: f64,
}

/// The columns that a form uses: reals first.
pub(super) struct Sources<'a> {
    sources: Vec<Source<'a>>,
    /// The log of the density's constant, by the number of reals that a row has.
    constants: Vec<f64>,
    pub strips: usize,
}

/// The coded rows. Gaps are 0, as is everything past the last row.
pub(super) struct Block {
    /// Ones, then the reals, then the discrete terms.
    pub strips: Vec<Strip>,
    pub rows: usize,
    /// The part of each row's log density that all components share.
    pub common: Strip,
    /// Each row's log density under the background, less `common`.
    pub background: Strip,
    /// How many reals each row has.
    pub dimensions: Strip,
}

impl<'a> Sources<'a> {
    pub fn new(form: &Form, rows: &'a Rows<'a>) -> Self {
        // A box that just holds the rows fits their fringe too well, so only a background that pays for its bounds has one.
        let margin = if form.most_background > FEW_OUTLIERS { 1.0 } else { 2.0 };
        let source = |place: usize| {
            let (attribute, family) = (&rows.attributes[place], form.families[place]);
            let (coder, common, background) = match family {
                Family::Normal | Family::LogNormal => {
                    let coding = attribute.coding(family);
                    (Coder::Real(coding), -coding.width.ln(), -(margin * coding.range).ln())
                }
                Family::Category => {
                    (Coder::Category(&attribute.levels), attribute.per_unit(), -(attribute.levels.len() as f64).ln())
                }
                _ => {
                    let law = CountLaw::new(attribute, family).tabulated();
                    let background = -(law.most + 1.0).ln();
                    (Coder::Count(law), attribute.per_unit(), background)
                }
            };
            Source { values: rows.column(place), coder, common, background }
        };
        let reals = form.reals().count();
        let constant = |count: f64| match form.tails {
            None => -0.5 * count * (2.0 * PI).ln(),
            Some(nu) => libm::lgamma(0.5 * (nu + count)) - libm::lgamma(0.5 * nu) - 0.5 * count * (nu * PI).ln(),
        };
        Self {
            sources: form.used().map(source).collect(),
            constants: (0..=reals).map(|count| constant(count as f64)).collect(),
            strips: 1 + reals + form.tallies(rows.attributes),
        }
    }

    /// The values of each real.
    pub fn reals(&self) -> impl Iterator<Item = &'a [f64]> {
        self.sources[..self.constants.len() - 1].iter().map(|source| source.values)
    }

    pub fn block(&self) -> Block {
        let zero = Strip::ZERO;
        Block { strips: vec![zero; self.strips], rows: 0, common: zero, background: zero, dimensions: zero }
    }

    /// Codes `range`, and says whether a real has a gap there.
    pub fn load(&self, range: Range<usize>, block: &mut Block) -> bool {
        vectorised(
            #[inline(always)]
            || self.code(range, block),
        )
    }

    #[inline(always)]
    fn code(&self, range: Range<usize>, block: &mut Block) -> bool {
        let Block { strips, rows, common, background, dimensions } = block;
        let count = range.len().min(BLOCK);
        if count != *rows {
            strips.iter_mut().for_each(|strip| strip.0[count..].fill(0.0));
            strips[0].0[..count].fill(1.0);
            *rows = count;
        }
        (*common, *background, *dimensions) = (Strip::ZERO, Strip::ZERO, Strip::ZERO);
        let (common, background) = (&mut common.0[..count], &mut background.0[..count]);
        // What complete columns add to every row alike.
        let (mut all_common, mut all_background, mut all_dimensions) = (0.0, 0.0, 0);
        let mut next = 1;
        for source in &self.sources {
            let values = &source.values[range.clone()][..count];
            let mut present = Strip::ZERO;
            match &source.coder {
                Coder::Real(coding) => {
                    let gaps = standardise(*coding, values, &mut strips[next].0[..count]);
                    next += 1;
                    if let Some(shift) = coding.shift {
                        for (common, value) in common.iter_mut().zip(values) {
                            *common -= if value.is_nan() { 0.0 } else { ln((value + shift).max(coding.least)) };
                        }
                    }
                    if !gaps {
                        all_common += source.common;
                        all_background += source.background;
                        all_dimensions += 1;
                        continue;
                    }
                    for ((present, dimensions), value) in present.0.iter_mut().zip(&mut dimensions.0).zip(values) {
                        *present = if value.is_nan() { 0.0 } else { 1.0 };
                        *dimensions += *present;
                    }
                }
                Coder::Count(law) => {
                    for (row, &value) in values.iter().enumerate() {
                        let tally = law.count(value);
                        let base = tally.map_or(0.0, |tally| law.base(tally));
                        (strips[next].0[row], present.0[row]) = tally.map_or((0.0, 0.0), |tally| (tally, 1.0));
                        common[row] += base;
                        background[row] -= base;
                    }
                    strips[next + 1] = present;
                    next += 2;
                }
                Coder::Category(levels) => {
                    for level in *levels {
                        for ((mark, present), value) in strips[next].0.iter_mut().zip(&mut present.0).zip(values) {
                            *mark = if value == level { 1.0 } else { 0.0 };
                            *present += *mark;
                        }
                        next += 1;
                    }
                }
            }
            for row in 0..count {
                common[row] += present.0[row] * source.common;
                background[row] += present.0[row] * source.background;
            }
        }
        let complete = all_dimensions + 1 == self.constants.len();
        for row in 0..count {
            dimensions.0[row] += all_dimensions as f64;
            let constant = self.constants[if complete { all_dimensions } else { dimensions.0[row] as usize }];
            common[row] += all_common + constant;
            background[row] += all_background - constant;
        }
        !complete
    }
}

/// Codes `values`, with 0 for a gap, and says whether there was one.
#[inline(always)]
fn standardise(coding: Coding, values: &[f64], out: &mut [f64]) -> bool {
    let mut gaps = 0_u64;
    if coding.shift.is_some() {
        for (out, &value) in out.iter_mut().zip(values) {
            *out = if value.is_nan() { 0.0 } else { coding.code(value) };
            gaps += u64::from(value.is_nan());
        }
    } else {
        let linear = Coding { shift: None, ..coding };
        for (out, &value) in out.iter_mut().zip(values) {
            *out = if value.is_nan() { 0.0 } else { linear.code(value) };
            gaps += u64::from(value.is_nan());
        }
    }
    gaps > 0
}
