//! Conjectures with the rows as their domain, after Fajtlowicz's Graffiti (1988).
//!
//! A statement is kept if no row breaks it, it is tight, nothing simpler implies it, and it would not have held with
//! its columns shuffled. Its risk is the Occam bound of Blumer, Ehrenfeucht, Haussler and Warmuth (1987).

use crate::agenda::Control;
use crate::discover::Conjecture;
use crate::discover::groups::Weights;
use crate::discover::sample::{Marginal, Sample, sorted};
use crate::laws::formula::Style;
use crate::table::Labels;
use crate::text::significant;
use crate::units::Unit;

/// The chance that some risk of one kind of statement is understated.
const DOUBT: f64 = 0.025;
/// By how many bits a statement must beat shuffled columns, once the number of statements tried is allowed for.
const LEAST_EVIDENCE: f64 = 10.0;
const MOST_RISK: f64 = 0.5;
const MOST_STATED: usize = 8;
/// A bound is tight if a share of the rows come within a share of the column's spread of it.
const NEAR_ROWS: f64 = 0.03;
const NEAR: f64 = 0.1;
/// A limit on a class is worth stating if it shuts out this share of the other rows.
const LEAST_SHUT_OUT: f64 = 0.9;
const MOST_LABELS: usize = 30;
const MOST_LABEL_COLUMNS: usize = 12;

/// A statement that holds, with the rows that it speaks of and the log of its chance with shuffled columns.
struct Held {
    statement: String,
    rows: usize,
    log_chance: f64,
}

fn stated(held: Vec<Held>, tried: usize) -> Vec<Conjecture> {
    let state = |Held { statement, rows, log_chance }| Conjecture {
        statement,
        rows,
        tried,
        risk: 1.0 - (DOUBT / tried as f64).powf(1.0 / rows as f64),
        evidence: -(log_chance + (tried as f64).ln()) / std::f64::consts::LN_2,
    };
    let mut all: Vec<Conjecture> =
        held.into_iter().map(state).filter(|own| own.evidence > LEAST_EVIDENCE && own.risk < MOST_RISK).collect();
    all.sort_by(|a, b| b.evidence.total_cmp(&a.evidence));
    all.truncate(MOST_STATED);
    all
}

/// The right side of a bound.
#[derive(Clone, Copy)]
enum Side {
    Column(usize),
    Sum(usize, usize),
    Product(usize, usize),
}

impl Side {
    fn columns(self) -> [usize; 2] {
        match self {
            Self::Column(only) => [only, only],
            Self::Sum(first, second) | Self::Product(first, second) => [first, second],
        }
    }

    fn at(self, sample: &Sample, row: usize) -> f64 {
        let [first, second] = self.columns().map(|column| sample.values(column)[row]);
        match self {
            Self::Column(_) => first,
            Self::Sum(..) => first + second,
            Self::Product(..) => first * second,
        }
    }

    /// Whether it has the unit of `left`, as far as the headers say.
    fn suits(self, sample: &Sample, left: usize) -> bool {
        let unit = |column: usize| sample.table.columns[column].unit.as_ref();
        let [Some(first), Some(second)] = self.columns().map(unit) else { return unit(left).is_none() };
        let is_left = |own: &Unit| {
            unit(left).is_some_and(|left| {
                let scales = left.scale().zip(own.scale()).filter(|_| left.dimension() == own.dimension());
                left == own || scales.is_some_and(|(left, own)| approx::relative_eq!(left, own, max_relative = 1e-9))
            })
        };
        match self {
            Self::Product(..) => is_left(&Unit::product(&[(first, 1.0), (second, 1.0)])),
            _ => is_left(first) && is_left(second),
        }
    }

    fn text(self, sample: &Sample) -> String {
        let [first, second] = self.columns().map(|column| Style::Text.name(&sample.table.columns[column]));
        match self {
            Self::Column(_) => first,
            Self::Sum(..) => format!("{first} + {second}"),
            Self::Product(..) => format!("{first}·{second}"),
        }
    }
}

/// Bounds on a column by another, or by a sum or a product of two. `laws` holds the columns of each law, which says
/// more of them than a bound can.
pub fn bounds(sample: &Sample, laws: &[Vec<usize>], control: &Control) -> Vec<Conjecture> {
    let (mut held, mut tried) = (Vec::new(), 0);
    for &left in sample.numeric.iter().take_while(|_| control.halted().is_none()) {
        let others: Vec<usize> = sample.numeric.iter().copied().filter(|&own| own != left).collect();
        let pairs = others.iter().enumerate().flat_map(|(at, &a)| others[at + 1..].iter().map(move |&b| (a, b)));
        let singles = others.iter().map(|&own| Side::Column(own));
        let sides: Vec<Side> = singles.chain(pairs.flat_map(|(a, b)| [Side::Sum(a, b), Side::Product(a, b)])).collect();
        let (values, spread) = (sample.values(left), Marginal::new(sample, left).spread);
        for (sign, relation) in [(1.0, "≤"), (-1.0, "≥")] {
            // A sum or a product may miss the value that it equals by a rounding error.
            let limit = |side: Side, row: usize| sign * side.at(sample, row) + 1e-12 * values[row].abs();
            let breaks = |side: Side, row: usize| sign * values[row] > limit(side, row);
            let holds = |side: Side| !sample.rows.iter().any(|&row| breaks(side, row));
            for &side in &sides {
                tried += 1;
                let columns = side.columns();
                let is_repeat = sign < 0.0 && matches!(side, Side::Column(_));
                if is_repeat || !holds(side) || !side.suits(sample, left) {
                    continue;
                }
                let is_known =
                    laws.iter().any(|law| law.contains(&left) && columns.iter().all(|own| law.contains(own)));
                let implies = |&part: &usize| {
                    let is_looser = |row: usize| limit(Side::Column(part), row) > limit(side, row);
                    holds(Side::Column(part)) && !sample.rows.iter().any(|&row| is_looser(row))
                };
                let slacks = sorted(sample.rows.iter().map(|&row| limit(side, row) - sign * values[row]));
                let near = slacks.partition_point(|&slack| slack <= NEAR * spread);
                let is_tight = near >= 3 && near as f64 >= NEAR_ROWS * slacks.len() as f64;
                if is_known || !is_tight || (columns[0] != columns[1] && columns.iter().any(implies)) {
                    continue;
                }
                let known = || (0..sample.table.rows).filter(|&row| !limit(side, row).is_nan());
                if control.halted().is_none() && !known().any(|row| breaks(side, row)) {
                    let pairs = sample.rows.iter().map(|&row| (sign * values[row], limit(side, row)));
                    let name = Style::Text.name(&sample.table.columns[left]);
                    held.push(Held {
                        statement: format!("{name} {relation} {}", side.text(sample)),
                        rows: known().count(),
                        log_chance: log_chance_of_order(pairs.filter(|pair| pair.1.is_finite()).collect()),
                    });
                }
            }
        }
    }
    stated(held, tried)
}

/// The log of the share of all pairings of these values with these limits in which no value passes its limit.
fn log_chance_of_order(pairs: Vec<(f64, f64)>) -> f64 {
    let (values, limits) = (sorted(pairs.iter().map(|pair| pair.0)), sorted(pairs.iter().map(|pair| pair.1)));
    let choices = |(used, &limit): (usize, &f64)| {
        ((values.partition_point(|&value| value <= limit) - used) as f64 / (values.len() - used) as f64).ln()
    };
    limits.iter().enumerate().map(choices).sum()
}

/// The log of the chance that `drawn` of `all` rows, taken at random, are all among `fitting` of them.
fn log_chance_of_subset(drawn: usize, fitting: usize, all: usize) -> f64 {
    use statrs::function::factorial::ln_binomial;
    ln_binomial(fitting as u64, drawn as u64) - ln_binomial(all as u64, drawn as u64)
}

/// A limit, moved in the direction of `sign` until it has no more digits than a hundredth of `spread` needs.
fn rounded_outwards(limit: f64, sign: f64, recorded_step: f64, spread: f64) -> String {
    let step = 10_f64.powf((0.01 * spread.min(limit.abs())).log10().floor());
    if step > 1.5 * recorded_step {
        significant(sign * (sign * limit / step).ceil() * step, 12)
    } else {
        limit.to_string()
    }
}

/// What every row of a class, or with some label, has: one label of another column or, if `with_limits`, a limit on a
/// measurement that few other rows keep.
pub fn implications(
    sample: &Sample,
    classes: Option<&Weights>,
    with_limits: bool,
    control: &Control,
) -> Vec<Conjecture> {
    let table = sample.table;
    let labelled = table.columns.iter().filter_map(|column| Some((&column.name, column.labels()?)));
    let labelled: Vec<(&String, &Labels)> =
        labelled.filter(|(_, own)| (2..=MOST_LABELS).contains(&own.names.len())).take(MOST_LABEL_COLUMNS).collect();
    let rows_where = |is_in: &dyn Fn(usize) -> bool| (0..table.rows).filter(|&row| is_in(row)).collect::<Vec<usize>>();
    let by_class = classes.into_iter().flat_map(|weights| {
        let rows = move |class| rows_where(&|row| weights.class(row) == class);
        (0..weights.classes.len()).map(move |class| (format!("of class {}", class + 1), None, rows(class)))
    });
    let by_label = labelled.iter().flat_map(|&(name, labels)| {
        let rows = move |code| rows_where(&|row| labels.codes[row] == code);
        (0..).zip(&labels.names).map(move |(code, label)| (format!("with {name} {label}"), Some(name), rows(code)))
    });

    let (mut held, mut tried) = (Vec::new(), 0);
    for (set, own_column, rows) in by_class.chain(by_label).take_while(|_| control.halted().is_none()) {
        for &(name, labels) in labelled.iter().filter(|(name, _)| Some(*name) != own_column) {
            tried += labels.names.len();
            let codes = || rows.iter().map(|&row| labels.codes[row]).filter(|&code| code != Labels::GAP);
            let Some(code) = codes().next().filter(|&first| codes().all(|code| code == first)) else { continue };
            let count = |code: u32| labels.codes.iter().filter(|&&own| own == code).count();
            held.push(Held {
                statement: format!("every row {set} has {name} {}", labels.names[code as usize]),
                rows: codes().count(),
                log_chance: log_chance_of_subset(codes().count(), count(code), table.rows - count(Labels::GAP)),
            });
        }
        let mut limits: Vec<Held> = Vec::new();
        for &column in sample.numeric.iter().filter(|_| with_limits && control.halted().is_none()) {
            let (values, own) = (sample.values(column), &table.columns[column]);
            let known = || rows.iter().copied().filter(|&row| !values[row].is_nan());
            let (inside, all) = (known().count(), table.rows - own.gaps());
            for (sign, relation) in [(1.0, "≤"), (-1.0, "≥")] {
                // The limit is one row's value, and any row's might have been.
                tried += inside;
                let Some(last) = known().max_by(|&a, &b| (sign * values[a]).total_cmp(&(sign * values[b]))) else {
                    continue;
                };
                let fitting = values.iter().filter(|&&value| sign * value <= sign * values[last]).count();
                if inside < all && (all - fitting) as f64 >= LEAST_SHUT_OUT * (all - inside) as f64 {
                    let unit = own.unit.as_ref().map_or(String::new(), |unit| format!(" {unit}"));
                    let limit = if own.is_dates {
                        own.cell(last)
                    } else {
                        rounded_outwards(
                            values[last],
                            sign,
                            own.numbers().map_or(0.0, |own| own.step),
                            Marginal::new(sample, column).spread,
                        )
                    };
                    let statement = format!("every row {set} has {} {relation} {limit}{unit}", own.name);
                    limits.push(Held {
                        statement,
                        rows: inside - 1,
                        log_chance: log_chance_of_subset(inside, fitting, all),
                    });
                }
            }
        }
        held.extend(limits.into_iter().min_by(|a, b| a.log_chance.total_cmp(&b.log_chance)));
    }
    stated(held, tried)
}
