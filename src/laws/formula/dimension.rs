//! The unit that each constant must have for a formula to balance.

use super::{Base, Sum};

/// The exponent of each column's unit.
pub type Units = Vec<f64>;

/// The units of every coefficient, in the order of [`Sum::all_terms`], if the formula has the units `wanted`. Where
/// those are not given, a term with an exact coefficient sets them. Returns the formula's units too.
pub fn constant_units(formula: &Sum, wanted: Option<Units>, columns: usize) -> (Units, Vec<Units>) {
    let mut inner_constants = Vec::new();
    let mut products = Vec::new();
    for term in &formula.terms {
        let mut product = vec![0.0; columns];
        for factor in &term.factors {
            let is_call = matches!(factor.base, Base::Call(..));
            if let Base::Column(column) = factor.base {
                product[column] += factor.exponent.value;
            } else if let Some(inner) = factor.base.inner() {
                let (own, constants) = constant_units(inner, is_call.then(|| vec![0.0; columns]), columns);
                product.iter_mut().zip(own).for_each(|(sum, own)| *sum += own * factor.exponent.value);
                inner_constants.extend(constants);
            }
        }
        products.push(product);
    }
    let is_plain = |at: usize| {
        let term = &formula.terms[at];
        term.coefficient.value.abs() == 1.0
            && term.factors.iter().all(|factor| !matches!(factor.base, Base::Constant(_)))
    };
    let anchor = (0..products.len()).find(|&at| is_plain(at)).unwrap_or(0);
    let whole = wanted.or_else(|| products.get(anchor).cloned()).unwrap_or_else(|| vec![0.0; columns]);
    let own = products.iter().map(|product| whole.iter().zip(product).map(|(whole, own)| whole - own).collect());
    let constants = own.chain(inner_constants).collect();
    (whole, constants)
}
