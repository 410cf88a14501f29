//! How many components are classes, judged from the evidence for each number of them.
//!
//! If the model is right, the likelihood gained per component drops sharply at the true number, to the little that
//! fitting noise yields (the slope heuristic of Birgé and Massart 2007). If classes have some other shape, ever more
//! components each gain a little, and where the evidence happens to peak says more about the number of rows than about
//! the classes. The choice then falls back to the last sharp drop, or to the components that bring most of the evidence.

/// Classes are reported only with this much more log evidence than one class has: the best of many fits gains some by luck.
/// The second number is for each component past two.
const CONVINCING: (f64, f64) = (4.0, 3.0);
/// Among few rows luck counts for more, so they must also gain this much over the number of rows.
pub const FEW_ROWS: f64 = 80.0;
/// A drop is sharp if the gain before it is this many times the gain after.
const SHARP: f64 = 1.8;
/// After a peak that is no sharper than this, components may still be patches of one shape.
const CLEAN: f64 = 2.3;
/// The share of the evidence for classes that the choice keeps: at a sharp drop, and where there is none.
const KEPT: (f64, f64) = (0.8, 0.9);
/// The least that a well-fitted further component gains in likelihood, as a share of its price.
const NOISE: f64 = 0.6;
/// On up to so many rows, a patch can hardly pay for itself. So a peak at up to so many components stands against one fewer.
const SMALL: (usize, usize) = (200, 4);
/// A gain of less than this share of a component's price may be the luck of the search.
pub const LUCKY: f64 = 0.25;

/// The best evidence for one number of components.
#[derive(Clone, Copy, Debug)]
pub struct Rung {
    pub components: usize,
    pub evidence: f64,
    /// The log Occam factor of one component.
    pub price: f64,
    /// Whether the search has done all that it could for it.
    pub thorough: bool,
}

/// The number of components to report, and whether the evidence peaks sharply there. `rungs` are in order, and
/// `one_class` is the evidence for a single component.
pub fn choose(rungs: &[Rung], one_class: f64, rows: usize) -> Option<(usize, bool)> {
    let slope = |a: &Rung, b: &Rung| (b.evidence - a.evidence) / (b.components - a.components) as f64;
    // The upper hull passes over numbers that were missed, or that the search has fitted badly.
    let base = Rung { components: 1, evidence: one_class, price: 0.0, thorough: true };
    let mut hull: Vec<Rung> =
        Vec::from_iter(Some(base).filter(|_| rungs.first().is_some_and(|first| first.components > 1)));
    let given = hull.len();
    for rung in rungs {
        while matches!(&hull[given..], [.., a, b] if slope(a, b) <= slope(b, rung)) {
            hull.pop();
        }
        hull.push(*rung);
    }
    let peak = (given..hull.len()).max_by(|&a, &b| hull[a].evidence.total_cmp(&hull[b].evidence))?;
    let is_convincing = |rung: &Rung| {
        let least = CONVINCING.0 + CONVINCING.1 * (rung.components as f64 - 2.0);
        rung.evidence >= one_class + least.max(FEW_ROWS / rows as f64)
    };
    if given == 0 && !rungs.iter().any(is_convincing) {
        return Some((1, true));
    }
    let price = hull[peak].price;
    // A search that ended before it had fitted one more component has not shown that the peak is one.
    let is_shown = rungs.iter().any(|rung| rung.components == hull[peak].components + 1 && rung.thorough);
    let gain = |place: usize| match hull.get(place).filter(|_| place <= peak || is_shown) {
        _ if place == 0 => f64::INFINITY,
        Some(rung) => (slope(&hull[place - 1], rung) + price).max(NOISE * price),
        None => price,
    };
    let is_sharp = |place: usize| gain(place) >= SHARP * gain(place + 1);
    // A peak that stands alone, barely above far fewer components, is a lucky fit.
    let is_lucky =
        matches!(&hull[given..=peak], [.., a, b] if b.components > a.components + 1 && slope(a, b) < LUCKY * price);
    if is_sharp(peak) && !is_lucky {
        return Some((hull[peak].components, gain(peak) >= CLEAN * gain(peak + 1)));
    }
    let keeps = |rung: &Rung, share: f64| rung.evidence >= one_class + share * (hull[peak].evidence - one_class);
    let fewest = rungs.iter().find(|rung| keeps(rung, KEPT.1)).unwrap_or(&hull[peak]).components;
    // The small gains past that point are uneven by the luck of the search, so a drop among them must be clean.
    let is_drop = |place: &usize| {
        if hull[*place].components <= fewest { is_sharp(*place) } else { gain(*place) >= CLEAN * gain(place + 1) }
    };
    let last_drop = (given..peak).rev().find(is_drop).map(|place| &hull[place]);
    let choice = last_drop.filter(|rung| keeps(rung, KEPT.0)).map_or(fewest, |rung| rung.components);
    let stands = rows <= SMALL.0 && (3..=SMALL.1).contains(&(choice + 1)) && hull[peak].components == choice + 1;
    Some((choice + usize::from(stands), false))
}
