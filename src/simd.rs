//! Run-time dispatch to the machine's widest vectors, and elementary functions that vectorise.
//!
//! The functions have no branch and no table, so the compiler turns a loop over them into vector code. Each is within
//! a few units in the last place of the standard library's.

use std::f64::consts::{FRAC_1_PI, LOG2_E, SQRT_2};

use fearless_simd::{Level, dispatch};

/// Runs `kernel` compiled for the best instructions that this machine has. Mark the closure `#[inline(always)]`, and
/// whatever its loops call.
#[inline(always)]
pub fn vectorised<R>(kernel: impl FnOnce() -> R) -> R {
    dispatch!(Level::new(), _ => kernel())
}

/// Adding this rounds a float to a whole number, which then stands in the low bits.
const ROUNDER: f64 = 6_755_399_441_055_744.0;
const LN_2_HIGH: f64 = std::f64::consts::LN_2;
const LN_2_LOW: f64 = 2.319_046_813_846_299_6e-17;

#[inline(always)]
fn polynomial<const N: usize>(x: f64, coefficients: [f64; N]) -> f64 {
    let mut sum = coefficients[N - 1];
    for place in (0..N - 1).rev() {
        sum = sum.mul_add(x, coefficients[place]);
    }
    sum
}

/// The Taylor coefficients `sign^k / (first + k·stride)!`.
const fn reciprocal_factorials<const N: usize>(first: usize, stride: usize, sign: f64) -> [f64; N] {
    let (mut coefficients, mut factorial, mut reached, mut k) = ([0.0; N], 1.0, 0, 0);
    while k < N {
        while reached < first + k * stride {
            reached += 1;
            factorial *= reached as f64;
        }
        coefficients[k] = if k % 2 == 0 { 1.0 } else { sign } / factorial;
        k += 1;
    }
    coefficients
}

/// e to the power `x`. Results below 1e-307 are 0, and those above 1e307 are infinite.
#[inline(always)]
pub fn exp(x: f64) -> f64 {
    let shifted = x.mul_add(LOG2_E, ROUNDER);
    let whole = shifted - ROUNDER;
    let rest = whole.mul_add(-LN_2_LOW, whole.mul_add(-LN_2_HIGH, x));
    let scale = f64::from_bits(shifted.to_bits().wrapping_add(1023) << 52);
    let value = polynomial(rest, const { reciprocal_factorials::<13>(0, 1, 1.0) }) * scale;
    let value = if x < -707.0 { 0.0 } else { value };
    if x > 707.0 { f64::INFINITY } else { value }
}

/// The natural logarithm. Subnormal numbers count as 0.
#[inline(always)]
pub fn ln(x: f64) -> f64 {
    const ODD_RECIPROCALS: [f64; 10] =
        [2.0, 2.0 / 3.0, 2.0 / 5.0, 2.0 / 7.0, 2.0 / 9.0, 2.0 / 11.0, 2.0 / 13.0, 2.0 / 15.0, 2.0 / 17.0, 2.0 / 19.0];
    // Splits x into a power of two and a factor between 1/√2 and √2.
    let lowest = (SQRT_2 / 2.0).to_bits();
    let bits = x.to_bits().wrapping_add(1.0_f64.to_bits() - lowest);
    let exponent = f64::from_bits(ROUNDER.to_bits() + (bits >> 52)) - (ROUNDER + 1023.0);
    let factor = f64::from_bits((bits & ((1 << 52) - 1)) + lowest);
    let ratio = (factor - 1.0) / (factor + 1.0);
    let value = exponent.mul_add(LN_2_HIGH, ratio * polynomial(ratio * ratio, ODD_RECIPROCALS));
    let value = if x < f64::MIN_POSITIVE { f64::NEG_INFINITY } else { value };
    let value = if x < f64::INFINITY { value } else { x };
    if x < 0.0 { f64::NAN } else { value }
}

/// The sine of `x + π·half_turns`.
#[inline(always)]
fn turned_sin(x: f64, half_turns: f64) -> f64 {
    const PI_LOW: f64 = 1.224_646_799_147_353_2e-16;
    let shifted = x.mul_add(FRAC_1_PI, half_turns) + ROUNDER;
    let turns = (shifted - ROUNDER) - half_turns;
    let rest = turns.mul_add(-PI_LOW, turns.mul_add(-std::f64::consts::PI, x));
    let value = rest * polynomial(rest * rest, const { reciprocal_factorials::<11>(1, 2, -1.0) });
    let value = f64::from_bits(value.to_bits() ^ (shifted.to_bits() << 63));
    if x.abs() < 1e12 { value } else { f64::NAN }
}

/// The sine. Past 1e12, where a float says little about the phase, it is NaN.
#[inline(always)]
pub fn sin(x: f64) -> f64 {
    turned_sin(x, 0.0)
}

/// The cosine, on the same terms as [`sin`].
#[inline(always)]
pub fn cos(x: f64) -> f64 {
    turned_sin(x, 0.5)
}

/// Folds `add(sum, a[i], b[i])` over the rows, in an order that does not depend on the width of the vectors.
#[inline(always)]
pub fn sum_over(a: &[f64], b: &[f64], add: impl Fn(f64, f64, f64) -> f64) -> f64 {
    const LANES: usize = 16;
    let ((a_blocks, a_rest), (b_blocks, b_rest)) = (a.as_chunks::<LANES>(), b[..a.len()].as_chunks::<LANES>());
    let mut sums = [0.0; LANES];
    for (a, b) in a_blocks.iter().zip(b_blocks) {
        for lane in 0..LANES {
            sums[lane] = add(sums[lane], a[lane], b[lane]);
        }
    }
    for width in [8, 4, 2, 1] {
        for lane in 0..width {
            sums[lane] += sums[lane + width];
        }
    }
    a_rest.iter().zip(b_rest).fold(sums[0], |sum, (&a, &b)| add(sum, a, b))
}

/// The inner product. Call it inside [`vectorised`].
#[inline(always)]
pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    sum_over(
        a,
        b,
        #[inline(always)]
        |sum, a, b| a.mul_add(b, sum),
    )
}

/// The least and the most of the values that are not NaN.
pub fn extremes(values: &[f64]) -> (f64, f64) {
    vectorised(
        #[inline(always)]
        || {
            let (mut least, mut most) = ([f64::MAX; 16], [f64::MIN; 16]);
            for chunk in values.chunks(16) {
                for (lane, &value) in chunk.iter().enumerate() {
                    least[lane] = if value < least[lane] { value } else { least[lane] };
                    most[lane] = if value > most[lane] { value } else { most[lane] };
                }
            }
            (least.into_iter().fold(f64::MAX, f64::min), most.into_iter().fold(f64::MIN, f64::max))
        },
    )
}

#[cfg(test)]
mod tests {
    use approx::assert_relative_eq;

    use super::*;

    #[test]
    fn functions_agree_with_the_standard_library() {
        for x in (-70_000..70_000).map(|step| f64::from(step) * 0.010_007) {
            assert_relative_eq!(exp(x), x.exp(), max_relative = 1e-15, epsilon = 0.0);
            assert_relative_eq!(ln(x.exp()), x.exp().ln(), max_relative = 1e-15, epsilon = 0.0);
            assert_relative_eq!(sin(x), x.sin(), max_relative = 2e-15, epsilon = 0.0);
            assert_relative_eq!(cos(x), x.cos(), max_relative = 2e-15, epsilon = 0.0);
        }
    }

    #[test]
    fn the_edges_of_each_domain_are_kept() {
        assert_eq!(
            [exp(-1e9), exp(1e9), ln(0.0), ln(f64::INFINITY)],
            [0.0, f64::INFINITY, f64::NEG_INFINITY, f64::INFINITY]
        );
        assert!([exp(f64::NAN), ln(f64::NAN), ln(-1.0), sin(f64::INFINITY), cos(f64::NAN)].iter().all(|v| v.is_nan()));
    }

    #[test]
    fn the_inner_product_covers_every_length() {
        for length in 0..40 {
            let values: Vec<f64> = (1..=length).map(f64::from).collect();
            assert_eq!(vectorised(|| dot(&values, &values)), f64::from(length * (length + 1) * (2 * length + 1) / 6));
        }
    }
}
