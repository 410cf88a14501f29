//! From components to classes: those that only patch one shape, or only restate one category, are joined.

use nalgebra::{DMatrix, DVector};

use super::data::{Attribute, pairs};
use super::model::{CountLaw, Family, Mixture};

/// Distances are Bhattacharyya's: an eighth of the squared number of widths between two normals of one shape.
/// Components are joined if they are within a distance, and the density between them stays above a share of the lower
/// peak. These are the two bounds where the evidence for each component is sharp...
const INSEPARABLE: (f64, f64) = (0.3, 0.99);
/// ...for patches of a shape...
const PATCHES: (f64, f64) = (1.2, 0.9);
/// ...and for many patches in up to three reals, where they can follow a thin or a curved shape closely.
const CLOSE_PATCHES: (f64, f64) = (3.0, 0.35);
const MANY: usize = 6;
/// A category that alone sets two components this far apart all but decides between them...
const DECISIVE: f64 = 0.7;
/// ...and they are one class if no other category has a say, and the reals leave them nearer than this.
const RESTATED: f64 = 1.7;
/// The points at which the ridge between two components is measured.
const RIDGE_POINTS: usize = 12;

/// Each component as a class of its own.
pub fn apart(mixture: &Mixture) -> Vec<Vec<usize>> {
    (0..mixture.components.len()).map(|k| vec![k]).collect()
}

/// The components of each class. `patchwork` says that the evidence had no sharp peak.
pub fn classes(mixture: &Mixture, attributes: &[Attribute], patchwork: bool) -> Vec<Vec<usize>> {
    let shapes = Shapes::new(mixture, attributes);
    let (reach, dip) = match mixture.form.packing().size {
        _ if !patchwork => INSEPARABLE,
        0..=3 if mixture.components.len() >= MANY => CLOSE_PATCHES,
        _ => PATCHES,
    };
    // Each link has the log density of the lowest point on the way. Taking the highest first keeps one wide component
    // from chaining all the others (Chazal, Guibas, Oudot and Skraba 2013).
    let mut links: Vec<(f64, usize, usize)> = Vec::new();
    for (a, b) in pairs(mixture.components.len()) {
        let (discrete, strongest) = shapes.discrete_distance(a, b);
        let Some(reals) = shapes.real_distance(a, b) else { continue };
        let is_one_category = strongest > DECISIVE && discrete - strongest < INSEPARABLE.0 && attributes.len() > 2;
        if is_one_category && reals + discrete - strongest < RESTATED && reals > 0.0 {
            links.push((f64::INFINITY, a, b));
        } else if reals + discrete < reach && discrete < INSEPARABLE.0 {
            links.extend(shapes.saddle(a, b).map(|saddle| (saddle, a, b)));
        }
    }
    links.sort_by(|a, b| b.0.total_cmp(&a.0));
    let peak = |k: usize| shapes.log_density(&shapes.means[k]);
    let mut classes = apart(mixture);
    let peaks: Vec<f64> = if links.is_empty() { Vec::new() } else { (0..classes.len()).map(peak).collect() };
    for (saddle, a, b) in links {
        let [a, b] = [a, b].map(|k| classes.iter().position(|class| class.contains(&k)).unwrap_or(0));
        let height = |class: usize| classes[class].iter().map(|&k| peaks[k]).fold(f64::MIN, f64::max);
        // If a category is all that divides the rows, it is their classes.
        let is_last = saddle == f64::INFINITY && classes.len() == 2;
        if a != b && !is_last && saddle >= height(a).min(height(b)) + dip.ln() {
            let joined = classes.remove(a.max(b));
            classes[a.min(b)].extend(joined);
        }
    }
    classes
}

/// Makes one class of all that have any of these `components`.
pub fn unite(classes: &mut Vec<Vec<usize>>, components: &[usize]) {
    let united = classes.extract_if(.., |class| class.iter().any(|k| components.contains(k))).flatten().collect();
    classes.push(united);
}

/// The components' geometry. Heavy tails are left aside.
struct Shapes<'a> {
    mixture: &'a Mixture,
    attributes: &'a [Attribute],
    means: Vec<DVector<f64>>,
}

impl<'a> Shapes<'a> {
    fn new(mixture: &'a Mixture, attributes: &'a [Attribute]) -> Self {
        let means = mixture.components.iter().map(|component| DVector::from_column_slice(&component.mean)).collect();
        Self { mixture, attributes, means }
    }

    /// The point with `share` of the precision of `b` and the rest of `a`'s (Ray and Lindsay 2005), and the log
    /// determinant of that precision.
    fn ridge(&self, a: usize, b: usize, share: f64) -> Option<(DVector<f64>, f64)> {
        let (packing, components) = (self.mixture.form.packing(), &self.mixture.components);
        let (first, second) = (&components[a].spread.precision, &components[b].spread.precision);
        let blend: Vec<f64> = first.iter().zip(second).map(|(a, b)| (1.0 - share) * a + share * b).collect();
        let pull = DVector::from_vec(packing.times(second, (&self.means[b] - &self.means[a]).as_slice())) * share;
        let (offset, log_determinant) = if packing.full {
            let factors = DMatrix::cholesky(packing.unpack(&blend))?;
            (factors.solve(&pull), factors.ln_determinant())
        } else {
            (pull.component_div(&DVector::from_column_slice(&blend)), blend.iter().map(|entry| entry.ln()).sum())
        };
        Some((&self.means[a] + offset, log_determinant))
    }

    fn squared_distance(&self, k: usize, point: &DVector<f64>) -> f64 {
        let (offset, precision) = (point - &self.means[k], &self.mixture.components[k].spread.precision);
        offset.dot(&DVector::from_vec(self.mixture.form.packing().times(precision, offset.as_slice())))
    }

    fn log_density(&self, point: &DVector<f64>) -> f64 {
        let logs = self.mixture.components.iter().enumerate().map(|(k, component)| {
            component.weight.ln() - 0.5 * (component.spread.log_determinant + self.squared_distance(k, point))
        });
        logs.fold(f64::MIN, |sum, log| sum.max(log) + (-(sum - log).abs()).exp().ln_1p())
    }

    fn real_distance(&self, a: usize, b: usize) -> Option<f64> {
        let (middle, log_determinant) = self.ridge(a, b, 0.5)?;
        let side = |k: usize| self.squared_distance(k, &middle) + self.mixture.components[k].spread.log_determinant;
        Some(0.25 * (side(a) + side(b)) + 0.5 * log_determinant)
    }

    /// The distance by all discrete terms, and by the one category that sets them apart most.
    fn discrete_distance(&self, a: usize, b: usize) -> (f64, f64) {
        let form = &self.mixture.form;
        let (mut first, mut second) =
            (&self.mixture.components[a].discrete[..], &self.mixture.components[b].discrete[..]);
        let (mut total, mut strongest) = (0.0, 0.0_f64);
        for place in form.discrete() {
            let (attribute, family) = (&self.attributes[place], form.families[place]);
            let length = if family == Family::Category { attribute.levels.len() } else { 2 };
            let middle = |at: usize| 0.5 * (first[at] + second[at]);
            if family == Family::Category {
                let distance = -(0..length).map(|level| middle(level).exp()).sum::<f64>().ln();
                (total, strongest) = (total + distance, strongest.max(distance));
            } else {
                total += CountLaw::new(attribute, family).intercept(middle(0)) - middle(1);
            }
            (first, second) = (&first[length..], &second[length..]);
        }
        (total, strongest)
    }

    /// The lowest log density on the ridge between two components.
    fn saddle(&self, a: usize, b: usize) -> Option<f64> {
        let share = |point: usize| 1.0 / (1.0 + (8.0 * (0.5 - point as f64 / RIDGE_POINTS as f64)).exp());
        (0..=RIDGE_POINTS)
            .try_fold(f64::MAX, |low, point| Some(low.min(self.log_density(&self.ridge(a, b, share(point))?.0))))
    }
}
