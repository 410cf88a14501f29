//! Ranges of validity: stretches of a column, or of a product or ratio of two, that each have a curve of their own.
//!
//! Dynamic programming finds the best cuts on a grid (Bai and Perron 1998). The laws then place each cut exactly.

use nalgebra::DMatrix;

use super::sheets::{FINEST, Sheets};
use super::{Design, Groups, Mixture, price};
use crate::discover::Boundary;
use crate::discover::sample::Sample;
use crate::laws::formula::Style;
use crate::units::Unit;

/// The cells of the grid.
const CELLS: usize = 32;
/// The grid also has an edge at each of this many jumps.
const JUMPS: usize = 6;

/// Two laws meet at a cut if they come within this many deviations of each other.
const TOUCHING: f64 = 1.5;

/// A term, and the values of it at which one range gives way to the next.
#[derive(Clone)]
pub struct Gate {
    /// Its columns, each with an exponent of 1 or -1.
    factors: Vec<(usize, i32)>,
    /// Each cut, with the ends of its 95% interval.
    cuts: Vec<[f64; 3]>,
    /// Whether the laws on either side of each cut meet there. It is empty until they are known.
    joins: Vec<bool>,
    /// The nats that the choice of the term takes to state.
    choice: f64,
}

impl Gate {
    fn value(&self, sample: &Sample, row: usize) -> f64 {
        self.factors.iter().map(|&(column, exponent)| sample.values(column)[row].powi(exponent)).product()
    }

    pub fn columns(&self) -> impl Iterator<Item = usize> {
        self.factors.iter().map(|factor| factor.0)
    }

    /// The range that each row lies in, unless it has a gap.
    pub fn homes(&self, sample: &Sample, rows: &[usize]) -> Vec<Option<usize>> {
        let home = |value: f64| (!value.is_nan()).then(|| self.cuts.partition_point(|cut| cut[0] <= value));
        rows.iter().map(|&row| home(self.value(sample, row))).collect()
    }

    /// The nats that it takes to state. A cut at which its laws meet follows from them.
    pub fn price(&self, rows: usize) -> f64 {
        let cut = |at: usize| if self.joins.get(at) == Some(&true) { 1.0 } else { (rows as f64).ln() };
        self.choice + (0..self.cuts.len()).map(cut).sum::<f64>()
    }

    /// The places in `rows` of those with a value, each with that value, in order.
    fn order(&self, sample: &Sample, rows: &[usize]) -> Vec<(f64, usize)> {
        let values = rows.iter().map(|&row| self.value(sample, row)).zip(0..);
        let mut order: Vec<(f64, usize)> = values.filter(|(value, _)| value.is_finite()).collect();
        order.sort_by(|a, b| a.0.total_cmp(&b.0));
        order
    }

    /// Moves each cut to its posterior median. `fit` gives the log likelihood, in a range, of a place in `rows`.
    pub fn place(&mut self, sample: &Sample, rows: &[usize], fit: impl Fn(usize, usize) -> f64) {
        let order = self.order(sample, rows);
        for cut in 0..self.cuts.len() {
            let edge = |cut: &[f64; 3]| order.partition_point(|own| own.0 < cut[0]);
            let start = cut.checked_sub(1).map_or(0, |before| edge(&self.cuts[before]));
            let stretch = &order[start..self.cuts.get(cut + 1).map_or(order.len(), edge).max(start)];
            let mut lead = 0.0;
            let gap = |pair: &[(f64, usize)]| {
                lead +=
                    Some(fit(cut, pair[0].1) - fit(cut + 1, pair[0].1)).filter(|own| own.is_finite()).unwrap_or(0.0);
                (pair[0].0, pair[1].0 - pair[0].0, lead)
            };
            let gaps: Vec<(f64, f64, f64)> = stretch.windows(2).map(gap).filter(|gap| gap.1 > 0.0).collect();
            let best = gaps.iter().map(|gap| gap.2).fold(f64::NEG_INFINITY, f64::max);
            let mass = |gap: &(f64, f64, f64)| gap.1 * (gap.2 - best).exp();
            let quantile = |share: f64| {
                let mut left = share * gaps.iter().map(mass).sum::<f64>();
                gaps.iter().find_map(|gap| {
                    left -= mass(gap);
                    (left < 0.0).then(|| gap.0 + gap.1 * (1.0 + left / mass(gap)))
                })
            };
            if let [Some(at), Some(least), Some(most)] = [0.5, 0.025, 0.975].map(quantile) {
                self.cuts[cut] = [at, least, most];
            }
        }
    }

    /// Notes the cuts at which the laws meet, and moves each within its interval to where they cross or touch.
    /// `apart` gives the deviations by which the law below a cut exceeds the law above, at a row.
    pub fn join(&mut self, sample: &Sample, rows: &[usize], apart: impl Fn(usize, usize) -> f64) {
        let order = self.order(sample, rows);
        let join = |(cut, [at, least, most]): (usize, &mut [f64; 3])| {
            let around = |reach: f64| {
                let start = order.partition_point(|own| own.0 < *least - reach).saturating_sub(1);
                let end = order.len().min(order.partition_point(|own| own.0 <= *most + reach) + 1);
                order[start..end].iter().map(|own| [own.0, apart(cut, rows[own.1])]).collect::<Vec<_>>()
            };
            let (near, wide) = (around(0.0), around(*most - *least));
            let crossings = near.windows(2).filter(|pair| pair[0][1] * pair[1][1] < 0.0).map(|pair| {
                let ([x, y], [next_x, next_y]) = (pair[0], pair[1]);
                x + (next_x - x) * y / (y - next_y)
            });
            let crossing = crossings.min_by(|a, b| (a - *at).abs().total_cmp(&(b - *at).abs()));
            let meets = crossing.is_some() || near.iter().any(|own| own[1].abs() < TOUCHING);
            // Laws that only touch may cross twice or never, as the noise has it. They are nearest between the two.
            let side = wide.first().zip(wide.last()).filter(|(a, b)| a[1] * b[1] > 0.0).map(|(a, _)| a[1].signum());
            let nearest = side.and_then(|side| wide.iter().min_by(|a, b| (side * a[1]).total_cmp(&(side * b[1]))));
            let place = nearest.map(|own| own[0]).or(crossing).filter(|_| meets);
            *at = place.map_or(*at, |place| place.clamp(*least, *most));
            meets
        };
        self.joins = self.cuts.iter_mut().enumerate().map(join).collect();
    }

    pub fn boundaries(&self, sample: &Sample) -> Vec<Boundary> {
        let column = |place: usize| &sample.table.columns[place];
        let written = |style: Style, times: &str| {
            let factor = |(at, &(place, exponent)): (usize, &(usize, i32))| {
                let sign = if exponent < 0 { "/" } else { times };
                format!("{}{}", if at == 0 { "" } else { sign }, style.name(column(place)))
            };
            self.factors.iter().enumerate().map(factor).collect::<String>()
        };
        let power = |&(place, exponent): &(usize, i32)| Some((column(place).unit.as_ref()?, f64::from(exponent)));
        let powers: Option<Vec<(&Unit, f64)>> = self.factors.iter().map(power).collect();
        let unit = powers.map(|powers| Unit::product(&powers).to_string()).filter(|unit| unit != "1");
        let boundary = |(below, &[at, least, most]): (usize, &[f64; 3])| Boundary {
            term: written(Style::Sympy, "*"),
            text: written(Style::Text, "·"),
            unit: unit.clone(),
            at,
            interval: [least, most],
            continuous: self.joins.get(below) == Some(&true),
            classes: [below + 1, below + 2],
        };
        self.cuts.iter().enumerate().map(boundary).collect()
    }
}

/// The best division into two to `most` ranges, if any beats one. With `pairs`, it also cuts products and ratios.
pub fn find_ranges(design: &Design, sample: &Sample, most: usize, pairs: bool) -> Option<Groups> {
    let mut terms: Vec<Vec<(usize, i32)>> = design.inputs.iter().map(|&column| vec![(column, 1)]).collect();
    let positive: Vec<usize> = design.inputs.iter().copied().filter(|&own| pairs && sample.is_positive(own)).collect();
    for (at, &first) in positive.iter().enumerate() {
        terms.extend(positive[at + 1..].iter().flat_map(|&second| [1, -1].map(|own| vec![(first, 1), (second, own)])));
    }
    let choice = (terms.len() as f64).ln();
    let gate =
        |factors: Vec<_>| Gate { choice: choice * factors.len() as f64, factors, cuts: Vec::new(), joins: Vec::new() };
    let gates: Vec<Gate> = terms.into_iter().map(gate).collect();
    // Least squares may spend a range on a few strays, so each number of ranges is weighed again with robust errors.
    let (mut best, mut most): (Option<Groups>, usize) = (None, most);
    while most > 1 {
        let cuts = gates.iter().filter_map(|gate| cut(design, sample, gate.clone(), most));
        let Some((_, gate)) = cuts.min_by(|a, b| a.0.total_cmp(&b.0)) else { break };
        most = gate.cuts.len();
        best = best.into_iter().chain(weigh(design, sample, gate)).max_by(|a, b| a.gain.total_cmp(&b.gain));
    }
    best
}

/// The ranges of a gate, with its cuts moved off the grid.
fn weigh(design: &Design, sample: &Sample, mut gate: Gate) -> Option<Groups> {
    let homes = gate.homes(sample, &design.rows);
    let start = |range: usize| {
        let gram = design.gram(|row| f64::from(homes[row] == Some(range)));
        let (curve, rows) = (design.solve(&gram)?, homes.iter().filter(|&&home| home == Some(range)).count());
        Some(((design.squares(&gram, &curve) / rows as f64).sqrt().max(FINEST), curve))
    };
    let (deviations, curves): (Vec<f64>, Vec<_>) = (0..=gate.cuts.len()).map(start).collect::<Option<_>>()?;
    let sheets = Sheets::fit(design, curves, Mixture::new(deviations), false, Some(&homes))?;
    gate.place(sample, &design.rows, |range, row| sheets.fit_of(design, range, row));
    let homes = gate.homes(sample, &design.rows);
    let sheets = Sheets::fit(design, sheets.curves, sheets.mixture, false, Some(&homes))?;

    // Rows next to a cut may be on its wrong side, and would bend the first laws.
    let mut members = vec![Vec::new(); gate.cuts.len() + 1];
    gate.order(sample, &design.rows).iter().for_each(|&(_, at)| members[homes[at].unwrap_or(0)].push(design.rows[at]));
    for (range, rows) in members.iter_mut().enumerate() {
        let doubtful = rows.len() / 10;
        rows.truncate(rows.len() - if range < gate.cuts.len() { doubtful } else { 0 });
        rows.drain(..if range > 0 { doubtful } else { 0 });
    }
    Some(Groups { members, gain: sheets.gain - gate.price(design.rows.len()), gate: Some(gate) })
}

/// The gate with its best cuts, and their description length, unless no cut pays.
fn cut(design: &Design, sample: &Sample, mut gate: Gate, most: usize) -> Option<(f64, Gate)> {
    let order = gate.order(sample, &design.rows);
    let edge = |cell: usize| {
        order.get(cell * order.len() / CELLS).map_or(order.len(), |at| order.partition_point(|own| own.0 < at.0))
    };
    let mut edges: Vec<usize> = (0..=CELLS).map(edge).collect();
    // A jump inside a cell would spoil the curves on both sides, and so earn a range of its own.
    let residuals: Vec<f64> = design.residuals(&design.solve(&design.gram(|_| 1.0))?).collect();
    let jump = |at: usize| (residuals[order[at].1] - residuals[order[at - 1].1]).abs();
    let mut jumps: Vec<usize> = (1..order.len()).filter(|&at| order[at - 1].0 < order[at].0).collect();
    jumps.sort_by(|&a, &b| jump(b).total_cmp(&jump(a)));
    edges.extend(jumps.iter().take(JUMPS));
    edges.sort_unstable();
    edges.dedup();
    let mut sums = vec![DMatrix::zeros(design.width + 1, design.width + 1)];
    for cell in edges.windows(2) {
        let gram = design.gram_of(order[cell[0]..cell[1]].iter().map(|own| (own.1, 1.0)));
        sums.push(gram + &sums[sums.len() - 1]);
    }
    let length = |start: usize, end: usize| {
        let rows = Some(edges[end] - edges[start]).filter(|&rows| rows >= (2 * design.width + 2).max(8))? as f64;
        let gram = &sums[end] - &sums[start];
        let variance = design.squares(&gram, &design.solve(&gram)?) / (rows - design.width as f64);
        let deviation = variance.sqrt().max(FINEST);
        Some(rows * deviation.ln() + design.width as f64 * price(deviation, rows) + 2.0 * (order.len() as f64).ln())
    };
    // For each edge: the shortest description of the rows before it, and the edges at which its ranges start.
    let mut best: Vec<Option<(f64, Vec<usize>)>> = vec![Some((0.0, Vec::new()))];
    for end in 1..edges.len() {
        let through = |start: usize| {
            let (before, starts) = best[start].as_ref().filter(|own| own.1.len() < most)?;
            Some((before + length(start, end)?, [&starts[..], &[start]].concat()))
        };
        best.push((0..end).filter_map(through).min_by(|a, b| a.0.total_cmp(&b.0)));
    }
    let (length, starts) = best.pop()?.filter(|own| own.1.len() > 1)?;
    gate.cuts = starts[1..].iter().map(|&at| [order[edges[at] - 1].0.midpoint(order[edges[at]].0); 3]).collect();
    Some((length + gate.choice, gate))
}
