//! The loops over rows that every fit and every screening spends its time in.

use fearless_simd::{Level, dispatch, prelude::*};
use fearless_simd_macros::simd;

use crate::simd::{dot, sum_over, vectorised};

/// Replaces each `out[i]` by `with(out[i], other[i])`.
#[inline(always)]
pub fn combine(out: &mut [f64], other: &[f64], with: impl Fn(f64, f64) -> f64) {
    vectorised(
        #[inline(always)]
        || {
            for (slot, &other) in out.iter_mut().zip(other) {
                *slot = with(*slot, other);
            }
        },
    );
}

/// Multiplies each `out[i]` by `by[i]`.
pub fn multiply(out: &mut [f64], by: &[f64]) {
    combine(out, by, |a, b| a * b);
}

/// Each `a[i]` times `b[i]`.
pub fn product(a: &[f64], b: &[f64]) -> Vec<f64> {
    let mut out = a.to_vec();
    multiply(&mut out, b);
    out
}

/// Scales a vector to length 1, and returns the factor. One of zeros stays, with a factor of 0. `None` if it is not finite.
pub fn normalise(vector: &mut [f64]) -> Option<f64> {
    vectorised(
        #[inline(always)]
        || {
            let mut scale = 1.0 / dot(vector, vector).sqrt();
            if !(1e-140..1e140).contains(&scale) {
                // The squares left the range of floats, so the sum of the sizes goes first.
                let size = sum_over(vector, vector, |sum, value, _| sum + value.abs());
                if size < 1e-300 || !size.is_finite() {
                    vector.fill(0.0);
                    return size.is_finite().then_some(0.0);
                }
                scale = 1.0 / (size * sum_over(vector, vector, |sum, value, _| sum + (value / size).powi(2)).sqrt());
            }
            vector.iter_mut().for_each(|value| *value *= scale);
            Some(scale)
        },
    )
}

const TILE: usize = 4;

/// Hands `take(i, j, left[i]·right[j])` every inner product, over the length of the vectors of `right`. With
/// `lower_only`, most of those with `j > i` are left out.
pub fn inner_products(left: &[&[f64]], right: &[&[f64]], lower_only: bool, mut take: impl FnMut(usize, usize, f64)) {
    let level = Level::new();
    fn padded<'a>(vectors: &[&'a [f64]]) -> [&'a [f64]; TILE] {
        std::array::from_fn(|at| vectors[at.min(vectors.len() - 1)])
    }
    for (i, lefts) in left.chunks(TILE).enumerate() {
        for (j, rights) in right.chunks(TILE).enumerate().take(if lower_only { i + 1 } else { usize::MAX }) {
            let sums = dispatch!(level, simd => tile(simd, padded(lefts), padded(rights)));
            for (a, sums) in sums.iter().enumerate().take(lefts.len()) {
                (0..rights.len()).for_each(|b| take(i * TILE + a, j * TILE + b, sums[b]));
            }
        }
    }
}

/// Sixteen inner products at once, so that each value loaded is used four times.
#[simd]
fn tile<S: Simd>(simd: S, left: [&[f64]; TILE], right: [&[f64]; TILE]) -> [[f64; TILE]; TILE] {
    let (lanes, length) = (S::f64s::LEN, right[0].len());
    let whole = length - length % lanes;
    let chunks = |vector| <[f64]>::chunks_exact(&<[f64]>::split_at(vector, whole).0[..whole], lanes);
    let lefts = chunks(left[0]).zip(chunks(left[1])).zip(chunks(left[2]).zip(chunks(left[3])));
    let rights = chunks(right[0]).zip(chunks(right[1])).zip(chunks(right[2]).zip(chunks(right[3])));
    let mut sums = [[S::f64s::splat(simd, 0.0); TILE]; TILE];
    for (((a0, a1), (a2, a3)), ((b0, b1), (b2, b3))) in lefts.zip(rights) {
        for (sums, a) in sums.iter_mut().zip([a0, a1, a2, a3]) {
            let a = S::f64s::from_slice(simd, a);
            for (sum, b) in sums.iter_mut().zip([b0, b1, b2, b3]) {
                *sum = a.mul_add(S::f64s::from_slice(simd, b), *sum);
            }
        }
    }
    let mut out = [[0.0; TILE]; TILE];
    for i in 0..TILE {
        for j in 0..TILE {
            out[i][j] = sums[i][j].reduce_sum();
        }
    }
    for row in whole..length {
        for i in 0..TILE {
            for j in 0..TILE {
                out[i][j] += left[i][row] * right[j][row];
            }
        }
    }
    out
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tiled_products_match_plain_sums_at_every_length() {
        for length in 1..40 {
            let vectors: Vec<Vec<f64>> =
                (0..7).map(|k| (0..length).map(|i| f64::from((i * 7 + k * 3) % 11)).collect()).collect();
            let vectors: Vec<&[f64]> = vectors.iter().map(Vec::as_slice).collect();
            let mut seen = 0;
            inner_products(&vectors, &vectors[..5], false, |i, j, sum| {
                assert_eq!(sum, vectors[i].iter().zip(vectors[j]).map(|(a, b)| a * b).sum::<f64>());
                seen += 1;
            });
            assert_eq!(seen, 35);
        }
    }
}
