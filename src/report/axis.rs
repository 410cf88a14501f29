//! The scale of an axis, linear or logarithmic as its values call for, with round ticks.

use crate::text::{significant, superscript};

/// What an axis holds.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Kind {
    #[default]
    Measure,
    /// Whole numbers, on a linear scale.
    Count,
    /// Residuals, with zero in the middle.
    Residual,
    /// Positive ratios, on a log scale.
    Ratio,
}

pub struct Axis {
    /// The ends, as logarithms on a log scale.
    low: f64,
    high: f64,
    pub is_log: bool,
    kind: Kind,
}

/// Whether positive values span so many sizes that a linear scale would heap most of them at one end.
pub fn calls_for_log(values: &[f64]) -> bool {
    let mut values: Vec<f64> = values.iter().copied().filter(|value| value.is_finite()).collect();
    let (least, most) = ends(&values);
    let middle = values.len() / 2;
    least > 0.0 && most > 30.0 * least && *values.select_nth_unstable_by(middle, f64::total_cmp).1 < 0.2 * most
}

/// The least and the greatest value.
pub fn ends(values: &[f64]) -> (f64, f64) {
    values.iter().fold((f64::INFINITY, f64::NEG_INFINITY), |(least, most), &own| (least.min(own), most.max(own)))
}

impl Axis {
    /// An axis that covers these values, which are finite.
    pub fn over(values: &[f64], kind: Kind) -> Self {
        let (least, most) = if values.is_empty() { (0.0, 1.0) } else { ends(values) };
        let is_log = (kind == Kind::Measure && calls_for_log(values)) || (kind == Kind::Ratio && least > 0.0);
        let (low, high) = match kind {
            _ if is_log => (least.log10(), most.log10()),
            Kind::Residual => (least.min(-most), most.max(-least)),
            _ => (least, most),
        };
        let margin = match 0.05 * high - 0.05 * low {
            margin if kind == Kind::Count => margin.max(0.5),
            margin if margin > 1e-14 * high.abs() => margin,
            _ if high == 0.0 => 1.0,
            _ => 0.1 * high.abs(),
        };
        Self { low: low - margin, high: high + margin, is_log, kind }
    }

    /// Where a value lies, from 0 at one end to 1 at the other. NaN if a log scale has no place for it.
    pub fn place(&self, value: f64) -> f64 {
        (if self.is_log { value.log10() } else { value } - self.low) / (self.high - self.low)
    }

    /// The place and the label of each tick. Long labels get fewer ticks.
    pub fn ticks(&self) -> Vec<(f64, String)> {
        let ticks = self.about(7.0);
        let length: usize = ticks.iter().map(|(_, label)| label.chars().count() + 2).sum();
        if length > 44 { self.about(4.0) } else { ticks }
    }

    fn about(&self, count: f64) -> Vec<(f64, String)> {
        let multiples =
            |low: f64, step: f64| (-1..12).map(move |place| ((low / step).ceil() + f64::from(place)) * step);
        let span = self.high - self.low;
        let (values, digits): (Vec<f64>, f64) = if self.is_log && span > 0.9 {
            let leads: &[f64] = if span < 0.4 * count { &[1.0, 2.0, 5.0] } else { &[1.0] };
            let powers = multiples(self.low, (span / count).ceil());
            (powers.flat_map(|power| leads.iter().map(move |lead| lead * 10_f64.powf(power))).collect(), 1.0)
        } else {
            let [low, high] = [self.low, self.high].map(|end| if self.is_log { 10_f64.powf(end) } else { end });
            let rough = ((high - low) / count).max(if self.kind == Kind::Count { 1.0 } else { 0.0 });
            let decade = 10_f64.powf(rough.log10().floor());
            let step = decade * [1.0, 2.0, 5.0].into_iter().find(|lead| lead * decade >= rough).unwrap_or(10.0);
            (multiples(low, step).collect(), (low.abs().max(high.abs()) / step).log10() + 3.0)
        };
        let label = |value: f64| significant(value, digits.clamp(1.0, 15.0) as usize).replace('-', "−");
        let has_powers = self.is_log && span >= 0.4 * count && self.high.max(-self.low) >= 5.0;
        let power_of_ten = |value: f64| format!("10{}", superscript(value.log10().round() as i64));
        let label = |value: f64| if has_powers { power_of_ten(value) } else { label(value) };
        let ticks = values.into_iter().map(|value| (self.place(value), label(value)));
        ticks.filter(|(place, _)| (0.0..=1.0).contains(place)).collect()
    }
}
