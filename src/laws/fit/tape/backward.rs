//! The slopes of a formula's values, by one pass from the outermost sum inwards.

use std::collections::BTreeMap;
use std::mem::take;

use super::{Node, Power, Source, Tape, nonzero};
use crate::laws::fit::{combine, multiply};
use crate::simd::{dot, vectorised};

impl Tape<'_> {
    /// After [`Tape::forward`], fills `jacobian` with a column for each parameter: the slope of the values, times
    /// `weights`. Unless `centred`, an exponent moves without its coefficient.
    pub fn backward(&mut self, weights: &[f64], centred: bool, jacobian: &mut Vec<f64>) {
        let count = self.count;
        jacobian.clear();
        jacobian.resize(self.parameters.len() * count, 0.0);
        self.nodes[0].adjoints = weights.to_vec();
        let (mut share, mut scratch) = (vec![0.0; count], vec![0.0; count]);
        for sum in 0..self.nodes.len() {
            let mut node = take(&mut self.nodes[sum]);
            if let Some(function) = node.function {
                function.chain(&node.arguments, &node.values, &mut node.adjoints);
            }
            for product in &node.products {
                share.copy_from_slice(&node.adjoints);
                multiply(&mut share, &product.unit);
                let (coefficient, moves) = (self.numbers[product.coefficient], self.fitted[product.coefficient]);
                if let Some(parameter) = moves {
                    jacobian[parameter * count..][..count].copy_from_slice(&share);
                }
                vectorised(
                    #[inline(always)]
                    || share.iter_mut().for_each(|slot| *slot *= coefficient),
                );
                let norm = if centred && moves.is_some() {
                    vectorised(
                        #[inline(always)]
                        || dot(&share, &share),
                    )
                } else {
                    0.0
                };
                for power in &product.powers {
                    if let Some(parameter) = self.fitted[power.exponent] {
                        let (logs, column) = (self.read(power.source).1, &mut jacobian[parameter * count..][..count]);
                        scratch.copy_from_slice(&share);
                        multiply(&mut scratch, logs);
                        let centre = vectorised(
                            #[inline(always)]
                            || dot(&scratch, &share),
                        ) / norm;
                        let centre = if centre.is_finite() { centre } else { 0.0 };
                        column.copy_from_slice(&scratch);
                        combine(column, &share, |slope, share| share.mul_add(-centre, slope));
                        self.parameters[parameter].centre = centre;
                    }
                    self.pass_down(power, &share, jacobian);
                }
            }
            self.nodes[sum] = node;
        }
    }

    /// After [`Tape::forward`], the variance that each value, times `weights`, gets from a relative error of 1 in every column.
    pub fn inherited_variances(&mut self, weights: &[f64]) -> Vec<f64> {
        self.elasticities = Some(BTreeMap::new());
        self.backward(weights, false, &mut Vec::new());
        let mut variances = vec![0.0; self.count];
        for slopes in self.elasticities.take().unwrap_or_default().values() {
            combine(&mut variances, slopes, |sum, slope| slope.mul_add(slope, sum));
        }
        variances
    }

    /// Hands a term's `share` of the slope to what one of its factors is made of.
    fn pass_down(&mut self, power: &Power, share: &[f64], jacobian: &mut [f64]) {
        let exponent = self.numbers[power.exponent];
        match power.source {
            Source::Column(column) => {
                if let Some(elasticities) = &mut self.elasticities {
                    combine(
                        elasticities.entry(column).or_insert_with(|| vec![0.0; share.len()]),
                        share,
                        |sum, share| share.mul_add(exponent, sum),
                    );
                }
            }
            Source::Sum(inner) => {
                let Node { adjoints, values, .. } = &mut self.nodes[inner];
                share.clone_into(adjoints);
                combine(adjoints, values, |share, value| share * exponent / value);
            }
            Source::Constant { by, first, .. } => {
                for (row, group) in self.groups(by).enumerate() {
                    if let Some(parameter) = self.fitted[first + group] {
                        jacobian[parameter * self.count + row] +=
                            share[row] * exponent / nonzero(self.numbers[first + group]);
                    }
                }
            }
        }
    }
}
