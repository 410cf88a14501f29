//! From components to classes.

use super::data::Rows;
use super::model::Mixture;
use super::{Classifier, Settings};

/// The classifier whose classes are groups of the components of `mixture`.
pub fn classifier(mut mixture: Mixture, rows: &Rows<'_>, _settings: &Settings) -> Classifier {
    if mixture.background * (rows.len as f64) < 0.5 {
        let background = std::mem::take(&mut mixture.background);
        mixture.components.iter_mut().for_each(|component| component.weight /= 1.0 - background);
    }
    let mut classes: Vec<Vec<usize>> = (0..mixture.components.len()).map(|k| vec![k]).collect();
    let weight = |class: &[usize]| class.iter().map(|&k| mixture.components[k].weight).sum::<f64>();
    classes.sort_by(|a, b| weight(b).total_cmp(&weight(a)));
    Classifier { attributes: rows.attributes.to_vec(), mixture, classes }
}
