//! The two matrix products of a pass, in tiles that fill the registers.

use fearless_simd::{Level, dispatch, f64x8, prelude::*};

use super::{BLOCK, LANES, Pair, Strip};

const VECTORS: usize = BLOCK / LANES;

#[inline(always)]
fn load<S: Simd>(simd: S, strip: &Strip, vector: usize) -> f64x8<S> {
    f64x8::load_array_ref(simd, &strip.0.as_chunks().0[vector])
}

/// Shares the components evenly among tiles, and runs `$tile` on each at the size that the registers allow.
macro_rules! in_tiles {
    ($simd:ident, $components:expr, $tile:ident $arguments:tt) => {{
        let wide = S::f64s::LEN == LANES;
        let mut first = 0;
        for left in (1..=$components.div_ceil(if wide { 8 } else { 6 })).rev() {
            let size = ($components - first).div_ceil(left);
            in_tiles!(@ $simd, wide, size, first, $tile $arguments, 1 2 3 4 5 6 7 8);
            first += size;
        }
    }};
    (@ $simd:ident, $wide:ident, $size:ident, $first:ident, $tile:ident $arguments:tt, $($known:literal)*) => {
        match $size {
            $($known if $wide => $simd.vectorize(#[inline(always)] || $tile::<S, $known, 3>($simd, $first, $arguments)),
              $known => $simd.vectorize(#[inline(always)] || $tile::<S, $known, 1>($simd, $first, $arguments)),)*
            _ => unreachable!("no tile is larger than eight"),
        }
    };
}

/// The features of the first `rows` rows of a block.
#[derive(Clone, Copy)]
pub(super) struct Features<'a> {
    pub strips: &'a [Strip],
    pub pairs: &'a [Pair],
    pub rows: usize,
}

impl Features<'_> {
    /// Sets `out[k]` to the sum of the features, each times its `coefficients[feature][k]`.
    pub fn project(self, coefficients: &[f64], out: &mut [Strip]) {
        #[inline(always)]
        fn run<S: Simd>(simd: S, features: Features<'_>, coefficients: &[f64], out: &mut [Strip]) {
            in_tiles!(simd, out.len(), project_tile(features, coefficients, &mut *out));
        }
        dispatch!(Level::new(), simd => run(simd, self, coefficients, out));
    }

    /// Adds to `sums[feature][k]` that feature's sum over the rows, each times its `weights[k]`.
    pub fn accumulate(self, weights: &[Strip], sums: &mut [f64]) {
        #[inline(always)]
        fn run<S: Simd>(simd: S, features: Features<'_>, weights: &[Strip], sums: &mut [f64]) {
            in_tiles!(simd, weights.len(), accumulate_tile(features, weights, &mut *sums));
        }
        dispatch!(Level::new(), simd => run(simd, self, weights, sums));
    }
}

/// `K` components by `V` vectors of rows.
#[inline(always)]
fn project_tile<S: Simd, const K: usize, const V: usize>(
    simd: S,
    first: usize,
    (features, coefficients, out): (Features<'_>, &[f64], &mut [Strip]),
) {
    let zero = f64x8::splat(simd, 0.0);
    for tile in 0..features.rows.div_ceil(LANES * V).min(VECTORS / V) {
        let mut sums = [[zero; V]; K];
        for (&[a, b], coefficients) in features.pairs.iter().zip(coefficients.chunks_exact(out.len())) {
            let (a, b, coefficients) = (&features.strips[a], &features.strips[b], &coefficients[first..][..K]);
            let mut products = [zero; V];
            for (v, product) in products.iter_mut().enumerate() {
                *product = load(simd, a, tile * V + v) * load(simd, b, tile * V + v);
            }
            for k in 0..K {
                for v in 0..V {
                    sums[k][v] = products[v].mul_add(coefficients[k], sums[k][v]);
                }
            }
        }
        let out = &mut out[first..][..K];
        for k in 0..K {
            for (v, sum) in sums[k].iter().enumerate() {
                sum.store_array(&mut out[k].0.as_chunks_mut().0[tile * V + v]);
            }
        }
    }
}

/// `K` components by `F` features.
#[inline(always)]
fn accumulate_tile<S: Simd, const K: usize, const F: usize>(
    simd: S,
    first: usize,
    (features, weights, sums): (Features<'_>, &[Strip], &mut [f64]),
) {
    let (components, weights) = (weights.len(), &weights[first..][..K]);
    let (tiles, rest) = features.pairs.as_chunks::<F>();
    for (place, pairs) in tiles.iter().enumerate() {
        let sums = &mut sums[place * F * components + first..];
        add_up::<S, K, F>(simd, features, pairs, weights, sums, components);
    }
    for (place, pair) in rest.iter().enumerate() {
        let sums = &mut sums[(tiles.len() * F + place) * components + first..];
        add_up::<S, K, 1>(simd, features, &[*pair], weights, sums, components);
    }
}

#[inline(always)]
fn add_up<S: Simd, const K: usize, const F: usize>(
    simd: S,
    features: Features<'_>,
    pairs: &[Pair; F],
    weights: &[Strip],
    sums: &mut [f64],
    stride: usize,
) {
    let zero = f64x8::splat(simd, 0.0);
    let mut strips = [[&features.strips[0]; 2]; F];
    for f in 0..F {
        strips[f] = [&features.strips[pairs[f][0]], &features.strips[pairs[f][1]]];
    }
    let mut totals = [[zero; K]; F];
    for vector in 0..features.rows.div_ceil(LANES).min(VECTORS) {
        let mut products = [zero; F];
        for f in 0..F {
            products[f] = load(simd, strips[f][0], vector) * load(simd, strips[f][1], vector);
        }
        for (k, weights) in weights[..K].iter().enumerate() {
            let weight = load(simd, weights, vector);
            for f in 0..F {
                totals[f][k] = products[f].mul_add(weight, totals[f][k]);
            }
        }
    }
    let mut reduced = [[0.0; K]; F];
    for f in 0..F {
        for k in 0..K {
            reduced[f][k] = totals[f][k].reduce_sum();
        }
    }
    for (f, reduced) in reduced.iter().enumerate() {
        for (sum, part) in sums[f * stride..][..K].iter_mut().zip(reduced) {
            *sum += part;
        }
    }
}
