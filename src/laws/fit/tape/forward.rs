//! A formula's values, by one pass from the innermost sums outwards.

use std::mem::take;

use super::{Power, Source, Tape, nonzero};
use crate::laws::fit::{combine, multiply};
use crate::simd::{exp, ln, vectorised};

impl Tape<'_> {
    fn multiply_out(&self, powers: &[Power], unit: &mut [f64]) {
        let by_logs =
            || powers.iter().filter(|power| power.whole.is_none() && !matches!(power.source, Source::Constant { .. }));
        if by_logs().next().is_some() {
            unit.fill(0.0);
            for power in by_logs() {
                let exponent = self.numbers[power.exponent];
                combine(unit, self.read(power.source).1, |sum, log| log.mul_add(exponent, sum));
            }
            vectorised(
                #[inline(always)]
                || {
                    unit.iter_mut().for_each(
                        #[inline(always)]
                        |slot| *slot = exp(*slot),
                    )
                },
            );
        } else {
            unit.fill(1.0);
        }
        for power in powers {
            let values = self.read(power.source).0;
            match (power.source, power.whole) {
                (Source::Constant { by, first, count }, _) => {
                    let raised = |value: &f64| {
                        nonzero(*value).abs().powf(self.numbers[power.exponent]).copysign(if power.odd {
                            *value
                        } else {
                            1.0
                        })
                    };
                    let raised: Vec<f64> = self.numbers[first..first + count].iter().map(raised).collect();
                    unit.iter_mut().zip(self.groups(by)).for_each(|(slot, group)| *slot *= raised[group]);
                }
                (_, Some(whole @ 0..)) => (0..whole).for_each(|_| multiply(unit, values)),
                (_, Some(whole)) => (whole..0).for_each(|_| combine(unit, values, |a, b| a / b)),
                (Source::Column(column), None) if !self.rows.series[column].negative => {}
                (_, None) if power.odd => combine(unit, values, |a, b| if b < 0.0 { -a } else { a }),
                (_, None) => {}
            }
        }
    }

    /// Evaluates the formula at its present numbers.
    pub fn forward(&mut self) -> &[f64] {
        for sum in (0..self.nodes.len()).rev() {
            let mut node = take(&mut self.nodes[sum]);
            node.values.fill(0.0);
            for product in &mut node.products {
                self.multiply_out(&product.powers, &mut product.unit);
                let coefficient = self.numbers[product.coefficient];
                combine(&mut node.values, &product.unit, |sum, unit| unit.mul_add(coefficient, sum));
            }
            if let Some(function) = node.function {
                node.arguments.copy_from_slice(&node.values);
                function.apply(&mut node.values);
            }
            if sum > 0 {
                vectorised(
                    #[inline(always)]
                    || node.values.iter_mut().for_each(|value| *value = nonzero(*value)),
                );
                combine(
                    &mut node.logs,
                    &node.values,
                    #[inline(always)]
                    |_, value| ln(value.abs()),
                );
            }
            self.nodes[sum] = node;
        }
        self.values()
    }
}
