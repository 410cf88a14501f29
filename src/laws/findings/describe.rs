//! Filling in everything that is said about a law.

use std::collections::BTreeMap;

use super::arrange::{named, sides};
use super::choose::{Choice, own_evidence};
use super::dependence::Repeats;
use super::refit::Refitter;
use super::types::{ByGroup, Fitted, Law, OwnForm, Range, Scatter, SetAside};
use crate::agenda::Control;
use crate::frames::{FrameId, Frames};
use crate::laws::NoiseKind;
use crate::laws::fit::{Meter, Problem, Scored};
use crate::laws::formula::{Base, Constant, Names, Number, Style, Sum, Term};
use crate::laws::search::{Divisor, FormulaFrame, Search};
use crate::text::significant;
use crate::units::Unit;

const MOST_LISTED_ROWS: usize = 100;

pub struct Describer<'a> {
    pub search: &'a Search<'a>,
    pub frames: &'a Frames,
    pub control: &'a Control,
    pub meter: &'a Meter<'a>,
}

impl Describer<'_> {
    pub fn write(&self, formula: &Sum, style: Style) -> String {
        Names { columns: &self.search.data.names_in(style), style }.sum(formula)
    }

    fn equation(&self, sides: &[Sum; 2], style: Style) -> String {
        format!("{} = {}", self.write(&sides[0], style), self.write(&sides[1], style))
    }

    fn whole_sample(&self, column: usize) -> Problem<'_> {
        let data = self.search.data;
        data.problem(&self.search.targets[&column].outcome, data.sample.rows.count(), self.meter)
    }

    fn refitter(&self, scored: &Scored) -> Refitter<'_> {
        let (data, problem) = (self.search.data, self.whole_sample(scored.target));
        Refitter {
            data,
            problem,
            control: self.control,
            copies: Repeats::copies(Repeats::of(&data.sample.rows, scored), scored),
        }
    }

    /// Describes a law, or with `is_trend` an approximation.
    pub fn law(&self, choice: &Choice, is_trend: bool) -> Option<Law> {
        let (data, Choice { scored, searched, .. }) = (self.search.data, choice);
        let scatter = self.search.targets[&scored.target].scatter(scored);
        let mut fit = self.refitter(scored).vouched(scored, scatter, is_trend)?;
        let exact = fit.deviation < 1e-11;
        if exact {
            clear_rounding(&mut fit.formula);
        }
        let (symbol, solved) = (data.column(scored.target).symbol.clone(), named(&fit.formula, data));
        let written = sides(scored.target, &fit.formula, data);
        let (by_size, rivals) = self.alternatives(choice, &fit);
        let lines = fit.aside.iter().take(MOST_LISTED_ROWS);
        Some(Law {
            lhs: self.write(&written[0], Style::Sympy),
            rhs: self.write(&written[1], Style::Sympy),
            target: data.target.map(|_| symbol.clone()),
            constants: self.by_group(&written[1]),
            whole_numbers: BTreeMap::new(),
            text: self.equation(&written, Style::Text),
            latex: self.equation(&written, Style::Latex),
            formula: Some(self.write(&solved, Style::Sympy)),
            formula_constants: self.by_group(&solved),
            python: Some(self.python(&symbol, &solved)),
            solved_for: symbol,
            fitted: self.fitted(&fit, |formula| sides(scored.target, formula, data)),
            scatter: self.scatter(scored, fit.deviation, fit.used),
            unseen: self.unseen(searched, fit.cutoff),
            exact,
            patterned: choice.is_patterned,
            evidence: own_evidence(self.search, searched, Repeats::of(&data.sample.rows, searched)),
            ranges: [scored.target]
                .into_iter()
                .chain(solved.columns())
                .map(|column| self.range(column, &fit.aside))
                .collect(),
            set_aside: SetAside {
                count: fit.aside.len(),
                lines: lines.clone().map(|&row| data.table.line(row)).collect(),
                names: lines.map(|&row| data.table.row_name(row)).collect(),
            },
            by_size,
            rivals,
            derivation: self.frames.derivation(choice.frame),
        })
    }

    pub fn divisor(&self, frame: FrameId, divisor: &Divisor) -> Law {
        let (data, range) = (self.search.data, self.range(divisor.column, &[]));
        let name = ["k", "n", "k_", "k__"]
            .into_iter()
            .find(|name| data.table.find(name).is_err())
            .unwrap_or("whole")
            .to_owned();
        let whole = Term::of(Base::Constant(Constant { name: Some(name.clone()), by: None, values: vec![1.0] }));
        let right = whole.with(Number::fitted(divisor.unit)).into();
        let (written, unit) = ([Term::of(Base::Column(divisor.column)).into(), right], range.unit.clone());
        let share = divisor.deviation / (divisor.unit / 12_f64.sqrt());
        Law {
            lhs: range.symbol.clone(),
            rhs: self.write(&written[1], Style::Sympy),
            target: data.target.map(|_| range.symbol.clone()),
            constants: BTreeMap::new(),
            whole_numbers: [(name, [range.least, range.most].map(|value| (value / divisor.unit).round() as i64))]
                .into(),
            text: self.equation(&written, Style::Text),
            latex: self.equation(&written, Style::Latex),
            solved_for: range.symbol.clone(),
            formula: None,
            formula_constants: BTreeMap::new(),
            python: None,
            fitted: vec![Fitted {
                name: None,
                group: None,
                is_exponent: false,
                value: divisor.unit,
                standard_error: divisor.standard_error,
                unit,
            }],
            scatter: Scatter {
                noise: NoiseKind::Additive,
                absolute: Some(divisor.deviation),
                relative: None,
                share,
                rows: divisor.values,
            },
            unseen: None,
            exact: share < 1e-9,
            patterned: false,
            evidence: divisor.evidence,
            ranges: vec![range],
            set_aside: SetAside::default(),
            by_size: Vec::new(),
            rivals: Vec::new(),
            derivation: self.frames.derivation(frame),
        }
    }

    /// The user's forms, each ranked against `best`.
    pub fn own_forms(&self, best: Option<&Choice>) -> Vec<OwnForm> {
        let data = self.search.data;
        let described = |(place, form): (usize, &String)| {
            let fit = self.frames.all::<FormulaFrame>().find(|(_, frame)| frame.form == Some(place)).and_then(
                |(_, frame)| {
                    let (own, problem) = (&frame.scored, self.whole_sample(frame.scored.target));
                    let scored = problem.assess(own.formula.clone(), own.residuals.noise, &own.residuals.aside)?;
                    Some((self.refitter(&scored).refit(&scored)?, scored, own))
                },
            );
            let Some((fit, scored, searched)) = fit else {
                return OwnForm { form: form.clone(), fitted: Vec::new(), scatter: None, bits_behind: None };
            };
            let best = best.map_or(&self.search.targets[&scored.target].unexplained, |best| best.searched);
            // Its constants have names, which a formula that was found does not pay for.
            let bits =
                searched.bits - data.prices.form(&searched.formula) + data.prices.form(&searched.formula.unnamed());
            OwnForm {
                form: form.clone(),
                fitted: self.fitted(&fit, |formula| [Term::of(Base::Column(scored.target)).into(), formula.clone()]),
                scatter: Some(self.scatter(&scored, fit.deviation, fit.used)),
                bits_behind: Some(bits - best.bits),
            }
        };
        data.form_texts.iter().enumerate().map(described).collect()
    }

    pub fn by_group(&self, formula: &Sum) -> BTreeMap<String, ByGroup> {
        let described = |base: &Base| {
            let Base::Constant(Constant { name, by, values }) = base else { return None };
            let (column, labels) = self.search.data.label((*by)?);
            Some((
                name.clone()?,
                ByGroup {
                    by: column.symbol.clone(),
                    values: labels.names.iter().cloned().zip(values.iter().copied()).collect(),
                },
            ))
        };
        formula.all_factors().filter_map(|factor| described(&factor.base)).collect()
    }

    fn python(&self, symbol: &str, formula: &Sum) -> String {
        let data = self.search.data;
        let numbers = formula.columns().into_iter().map(|column| &*data.column(column).symbol);
        let arguments: Vec<&str> =
            numbers.chain(formula.labels().into_iter().map(|label| &*data.label(label).0.symbol)).collect();
        // A JSON object of strings and finite numbers is a Python dictionary too.
        let lookup = |(name, own): (&String, &ByGroup)| {
            format!("    {name} = np.vectorize({}.__getitem__)({})\n", serde_json::json!(own.values), own.by)
        };
        let lookups: String = self.by_group(formula).iter().map(lookup).collect();
        let function = format!(
            "def predict_{symbol}({}):\n{lookups}    return {}\n",
            arguments.join(", "),
            self.write(formula, Style::Python)
        );
        // A column called np would hide NumPy.
        if arguments.contains(&"np") { function.replace("np.", "__import__('numpy').") } else { function }
    }

    fn scatter(&self, scored: &Scored, deviation: f64, rows: usize) -> Scatter {
        let target = &self.search.targets[&scored.target];
        let noise = &target.outcome.noises[scored.residuals.noise];
        Scatter {
            noise: noise.kind,
            absolute: matches!(noise.kind, NoiseKind::Additive | NoiseKind::Mixed).then_some(deviation * noise.knee),
            relative: (noise.kind != NoiseKind::Additive).then_some(deviation),
            share: deviation / target.spread(scored.residuals.noise),
            rows,
        }
    }

    /// The scatter of the rows that were held back, about the formula as it was fitted without them.
    fn unseen(&self, searched: &Scored, cutoff: f64) -> Option<Scatter> {
        let problem = self.whole_sample(searched.target);
        let fit = problem.fitter(searched.residuals.noise, &[], problem.count).measured(&searched.formula);
        // Strays are left out only if the law had some on the rows that it saw.
        let is_kept = |residual: f64| residual.abs() <= cutoff || searched.residuals.aside.is_empty();
        let held_back = fit.residuals.iter().zip(&fit.weights).skip(self.search.data.sample.seen);
        let squares: Vec<f64> = held_back
            .filter(|(residual, weight)| **weight > 0.0 && is_kept(**residual))
            .map(|(own, _)| own * own)
            .collect();
        (squares.len() >= 5)
            .then(|| self.scatter(searched, (squares.iter().sum::<f64>() / squares.len() as f64).sqrt(), squares.len()))
    }

    /// Over the table's rows less those of `aside`.
    fn range(&self, column: usize, aside: &[usize]) -> Range {
        let (own, values) = (self.search.data.column(column), &self.search.data.numbers(column).values);
        let starts = [0].into_iter().chain(aside.iter().map(|row| row + 1));
        let kept = starts.zip(aside.iter().copied().chain([values.len()])).flat_map(|(start, end)| &values[start..end]);
        let (least, most) =
            kept.fold((f64::INFINITY, f64::NEG_INFINITY), |(least, most), &value| (least.min(value), most.max(value)));
        Range {
            symbol: own.symbol.clone(),
            name: own.name.clone(),
            unit: own.unit.as_ref().map(Unit::to_string),
            least,
            most,
        }
    }
}

/// Turns 4.904999999999999 into 4.905.
fn clear_rounding(formula: &mut Sum) {
    let clear = |number: &mut Number| {
        let short = significant(number.value, 10)
            .parse()
            .ok()
            .filter(|&short| approx::relative_eq!(short, number.value, epsilon = 0.0, max_relative = 1e-13));
        number.value = short.filter(|_| number.free).unwrap_or(number.value);
    };
    formula.each_term_mut(|term| {
        clear(&mut term.coefficient);
        term.factors.iter_mut().for_each(|factor| clear(&mut factor.exponent));
    });
}
