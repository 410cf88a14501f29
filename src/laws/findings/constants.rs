//! A law's fitted numbers, with their units and standard errors.

use nalgebra::DMatrix;

use super::describe::Describer;
use super::refit::{Refit, moved};
use super::types::Fitted;
use crate::laws::fit::Tape;
use crate::laws::formula::{Base, Constant, Sum, constant_units};
use crate::text::significant;
use crate::units::Unit;

impl Describer<'_> {
    /// The fitted numbers of the equation that `written` makes of the formula. Their errors follow by the delta method.
    pub fn fitted(&self, fit: &Refit, written: impl Fn(&Sum) -> [Sum; 2]) -> Vec<Fitted> {
        let mut fitted = self.numbers(&written(&fit.formula));
        let size = fit.covariance.nrows();
        let mut slopes = DMatrix::zeros(fitted.len(), size);
        let parameters = Tape::new(&fit.formula, &self.search.data.sample.rows, 0);
        for (at, parameter) in parameters.parameters.iter().enumerate() {
            let mut step = vec![0.0; size];
            step[at] = 1e-7 * parameters.numbers[parameter.number];
            let nudged = self.numbers(&written(&moved(&fit.formula, &self.search.data.sample.rows, &step)));
            for (row, (nudged, own)) in nudged.iter().zip(&fitted).enumerate().filter(|_| step[at] != 0.0) {
                slopes[(row, at)] = (nudged.value - own.value) / step[at];
            }
        }
        let variances = (&slopes * &fit.covariance * slopes.transpose()).diagonal();
        fitted.iter_mut().zip(&variances).for_each(|(own, variance)| own.standard_error = variance.abs().sqrt());
        fitted
    }

    /// The fitted numbers of an equation, with their units and no errors yet.
    fn numbers(&self, [left, right]: &[Sum; 2]) -> Vec<Fitted> {
        let data = self.search.data;
        let (whole, left_units) = constant_units(left, None, data.names.len());
        let right_units = constant_units(right, Some(whole), data.names.len()).1;
        let unit = |exponents: &[f64]| {
            let rounded = |exponent: &f64| significant(*exponent, 4).parse().unwrap_or(*exponent);
            let powers = exponents.iter().enumerate().filter(|(_, exponent)| exponent.abs() > 1e-9);
            let powers: Vec<(&Unit, f64)> = powers
                .filter_map(|(column, exponent)| Some((data.column(column).unit.as_ref()?, rounded(exponent))))
                .collect();
            Some(Unit::product(&powers).to_string()).filter(|unit| unit != "1" && !powers.is_empty())
        };
        let mut fitted: Vec<Fitted> = Vec::new();
        let plain = |value: f64, unit: Option<String>| Fitted {
            name: None,
            group: None,
            is_exponent: false,
            value,
            standard_error: 0.0,
            unit,
        };
        for ((_, _, term), units) in
            left.all_terms().chain(right.all_terms()).zip(left_units.iter().chain(&right_units))
        {
            fitted.extend(term.coefficient.free.then(|| plain(term.coefficient.value.abs(), unit(units))));
            let constants = term.factors.iter().filter(|factor| matches!(factor.base, Base::Constant(_))).count();
            for factor in &term.factors {
                fitted.extend(
                    factor
                        .exponent
                        .free
                        .then(|| Fitted { is_exponent: true, ..plain(factor.exponent.value.abs(), None) }),
                );
                let Base::Constant(Constant { name, by, values }) = &factor.base else { continue };
                // Only a lone constant has a unit that is fixed by the rest.
                let own_units: Vec<f64> = units.iter().map(|exponent| exponent / factor.exponent.value).collect();
                let unit = unit(&own_units).filter(|_| constants == 1);
                let group = |group: usize| by.map(|label| data.label(label).1.names[group].clone());
                if fitted.iter().all(|known| known.name != *name) {
                    fitted.extend(values.iter().enumerate().map(|(at, &value)| Fitted {
                        name: name.clone(),
                        group: group(at),
                        ..plain(value, unit.clone())
                    }));
                }
            }
        }
        fitted
    }
}
