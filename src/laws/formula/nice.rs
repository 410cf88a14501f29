//! Numbers that are cheap to state: whole numbers, simple fractions, and their multiples of π or square roots.

use std::f64::consts::PI;
use std::sync::LazyLock;

/// `numerator / denominator · π^pi`, or the square root of that.
#[derive(Clone, Copy, Debug)]
pub struct Nice {
    pub value: f64,
    pub bits: f64,
    pub numerator: u32,
    pub denominator: u32,
    pub pi: i32,
    pub root: bool,
}

/// Every nice size, in rising order. The bits fall off fast enough for the chances to sum to less than one.
static SIZES: LazyLock<Vec<Nice>> = LazyLock::new(|| {
    let coprime = |a: u32, b: u32| (2..=a.min(b)).all(|by| !(a.is_multiple_of(by) && b.is_multiple_of(by)));
    // The power of π, whether it is under a root, the family's bits, and the largest numerator times denominator.
    let families =
        [(0, false, 0.0, 200), (1, false, 6.0, 32), (-1, false, 6.0, 180), (2, false, 11.0, 32), (-2, false, 11.0, 32)]
            .into_iter()
            .chain([
                (3, false, 15.0, 8),
                (-3, false, 15.0, 8),
                (0, true, 7.0, 6),
                (1, true, 12.0, 2),
                (-1, true, 10.0, 2),
            ]);
    let mut sizes = Vec::new();
    for (pi, root, family_bits, most) in families {
        for numerator in 1..=most {
            for denominator in (1..=most / numerator).filter(|&denominator| coprime(numerator, denominator)) {
                let product = numerator * denominator;
                if root && pi == 0 && [1, 4].contains(&product) {
                    continue;
                }
                // Factors of two come with π so often that they cost less there.
                let twos = f64::from(product.trailing_zeros());
                let odd_bits = 2.7 * (f64::from(product).log2() - twos);
                let bits = family_bits + odd_bits + twos * if pi == 0 { 2.4 } else { 1.2 };
                let value = f64::from(numerator) / f64::from(denominator) * PI.powi(pi);
                let bits = if bits > 0.0 { bits + 1.5 } else { 0.0 };
                sizes.push(Nice {
                    value: if root { value.sqrt() } else { value },
                    bits,
                    numerator,
                    denominator,
                    pi,
                    root,
                });
            }
        }
    }
    sizes.push(Nice { value: PI / 180.0, bits: 10.0, numerator: 1, denominator: 180, pi: 1, root: false });
    sizes.sort_by(|a, b| a.value.total_cmp(&b.value));
    sizes
});

impl Nice {
    /// Whether it is of the few that geometry and calculus put in many laws, such as 2, 3/2, 2π, 4π/3 and 1/√(2π).
    pub fn is_plain(&self) -> bool {
        let product = self.numerator * self.denominator;
        // The whole number that stands on the same side of the line as π, and the other.
        let sides = if self.pi < 0 { (self.denominator, self.numerator) } else { (self.numerator, self.denominator) };
        match (self.pi.abs(), self.root) {
            (0, false) => product <= 4 || sides == (3, 2) || sides == (2, 3),
            (0 | 1, true) => product == 2,
            (1, false) => matches!(sides, (1 | 2 | 4 | 8, 1) | (1, 2 | 4 | 8) | (4, 3)),
            (2, false) => sides == (4, 1),
            _ => false,
        }
    }

    /// The nice number that the size of `value` is, if it is one.
    pub fn of(value: f64) -> Option<Self> {
        nice_coefficient(value.abs(), 1e-12 * value.abs()).next()
    }
}

/// The nice numbers within `reach` of the positive `size`.
pub fn nice_coefficient(size: f64, reach: f64) -> impl Iterator<Item = Nice> {
    let first = SIZES.partition_point(|nice| nice.value < size - reach);
    SIZES[first..].iter().copied().take_while(move |nice| nice.value <= size + reach)
}

/// What an exact exponent costs. `None` if it is no simple fraction.
pub fn exponent_bits(exponent: f64) -> Option<f64> {
    [(1.0, 0.0), (2.0, 3.0), (3.0, 6.5), (4.0, 7.0)].into_iter().find_map(|(denominator, bits): (f64, f64)| {
        let numerator = (exponent * denominator).abs();
        let sign_bits = if exponent < 0.0 { 0.5 } else { 0.0 };
        ((numerator - numerator.round()).abs() < 1e-9).then(|| 1.2 + bits + 1.9 * numerator.max(1.0).log2() + sign_bits)
    })
}

/// The simple fractions next to `exponent`, zero among them.
pub fn nice_exponents(exponent: f64) -> Vec<f64> {
    let mut near = vec![0.0, exponent.floor(), exponent.ceil()];
    near.extend(
        [(2.0, 6.0), (3.0, 2.0), (4.0, 2.0)]
            .iter()
            .filter(|(_, most)| exponent.abs() < *most)
            .map(|(by, _)| (exponent * by).round() / by),
    );
    near.retain(|value| value.abs() <= 24.0);
    near.iter_mut().for_each(|value| *value += 0.0);
    near.sort_by(f64::total_cmp);
    near.dedup();
    near
}
