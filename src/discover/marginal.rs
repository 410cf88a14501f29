//! What chance alone would say of a column.

use serde::{Deserialize, Serialize};

use super::sample::{Sample, median};

/// A column's density when the others are unknown, from the spacing of its values (Vasicek 1976). It follows any
/// shape, so a column's own humps, tails and ties earn a law nothing.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Marginal {
    values: Vec<f64>,
    /// The finest difference that the column can show.
    pub step: f64,
    /// Its mean distance from its median.
    pub spread: f64,
}

impl Marginal {
    /// The column must vary within the sample.
    pub fn new(sample: &Sample, column: usize) -> Self {
        let values = sample.sorted(column);
        let gaps: Vec<f64> = values.windows(2).map(|pair| pair[1] - pair[0]).filter(|&gap| gap > 0.0).collect();
        let recorded = sample.table.columns[column].numbers().map_or(0.0, |numbers| numbers.step);
        let levels = (2 * gaps.len() < values.len()).then(|| median(gaps)).flatten();
        let middle = values[values.len() / 2];
        let spread = values.iter().map(|value| (value - middle).abs()).sum::<f64>() / values.len() as f64;
        Self { values, step: recorded.max(levels.unwrap_or(0.0)).max(f64::MIN_POSITIVE), spread }
    }

    /// Whether it is as [`Marginal::new`] makes it.
    pub fn is_sound(&self) -> bool {
        self.values.len() > 1 && self.values.is_sorted() && self.step > 0.0 && self.spread > 0.0
    }

    pub fn density(&self, value: f64) -> f64 {
        let values = &self.values;
        let (reach, place) = (values.len().isqrt().max(2), values.partition_point(|&own| own < value));
        let low = values[place.saturating_sub(reach)].min(value);
        let high = values[(place + reach).min(values.len() - 1)].max(value);
        let between = values.partition_point(|&own| own <= high) - values.partition_point(|&own| own < low);
        // Positive values may span many magnitudes, so their spacing is taken in logarithms.
        let width = if low > 0.0 && values[0] > 0.0 { (high / low).ln() * value } else { high - low };
        (between - 1) as f64 / (values.len() as f64 * (width + self.step))
    }
}
