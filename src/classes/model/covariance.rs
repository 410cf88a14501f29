//! Covariances from diagonal to full and from shared to free, as one hierarchical model.
//!
//! Each component's covariance has an inverse Wishart prior centred on a pooled covariance, which may be scaled for
//! that component. The prior's strength spans the structures of Banfield and Raftery (1993) without a break.

use libm::lgamma;

use super::{Packing, Pool, Shape, Spread, Structure};
use crate::classes::kernel::invert;

/// One component's rows, as its covariance sees them.
pub struct Scatter {
    /// Its weight in rows.
    pub rows: f64,
    /// The packed sums of products about its mean.
    pub products: Vec<f64>,
    /// The least variance of each real.
    pub floors: Vec<f64>,
}

/// A free covariance is still drawn to the pooled variances by this many rows, which keeps it invertible.
const FREE_STRENGTH: f64 = 1e-3;

/// Each component's spread with its conditional variances, and the log Occam factors of the pool and of the rest.
/// If the reals are in `blocks`, the scatters have no products across them.
pub fn estimate(
    structure: Structure,
    packing: Packing,
    blocks: &[usize],
    scatters: &[Scatter],
) -> (Vec<(Spread, Vec<f64>)>, f64, f64) {
    let sizes = block_sizes(packing, blocks);
    let block = sizes.last().map_or(1, |largest| largest.0);
    let entries = sizes.iter().map(|(size, count)| count * size * (size + 1) / 2).sum::<usize>() as f64;
    let strength = match structure.shape {
        Shape::Shared => 1e12,
        Shape::Shrunk(rows) => block as f64 + rows,
        Shape::Free => FREE_STRENGTH,
    };
    let least = |j: usize| scatters.iter().map(|scatter| scatter.floors[j]).fold(f64::MAX, f64::min);
    let floors = (0..packing.size).map(least).collect();
    let hierarchy = Hierarchy { packing, scatters, strength, floors };

    let mut volumes = vec![1.0; scatters.len()];
    for _ in 0..if structure.volumes { 2 } else { 0 } {
        volumes = hierarchy.volumes(&hierarchy.pooled(&volumes, Pool::Diagonal));
    }
    let mut pooled = hierarchy.pooled(&volumes, structure.pool);
    if structure.volumes {
        volumes = hierarchy.volumes(&pooled);
    }
    let mut spreads = hierarchy.spreads(&pooled, &volumes);
    if matches!((structure.shape, structure.pool), (Shape::Shrunk(_), Pool::Diagonal | Pool::Full)) {
        pooled = hierarchy.harmonic(&spreads, &volumes, structure.pool);
        spreads = hierarchy.spreads(&pooled, &volumes);
    }

    let size = packing.size as f64;
    let pooled_parameters = match structure.pool {
        Pool::Diagonal => size,
        Pool::Factors(rank) => size + rank as f64 * (size - 0.5 * (rank as f64 - 1.0)),
        Pool::Full => entries,
    };
    let mut occam = 0.0;
    let pool_occam = 0.5 * pooled_parameters * scatters.iter().map(|s| hierarchy.say(s)).sum::<f64>().ln_1p();
    for ((scatter, (spread, _)), volume) in scatters.iter().zip(&spreads).zip(&volumes) {
        if structure.volumes {
            occam += 0.5 * (hierarchy.say(scatter) * size).ln_1p() + 0.25 * volume.ln().powi(2);
        }
        occam += match structure.shape {
            Shape::Shared => 0.0,
            Shape::Shrunk(_) => {
                let trace = volume * packing.trace(&spread.precision, &pooled.covariance);
                let divergence = trace - size + spread.log_determinant - pooled.log_determinant - size * volume.ln();
                let cost = |&(size, count): &(usize, usize)| count as f64 * wishart_cost(scatter.rows, strength, size);
                0.5 * strength * divergence.max(0.0) + sizes.iter().map(cost).sum::<f64>()
            }
            // Too few rows to span the reals give any likelihood at all, and so no evidence.
            Shape::Free if scatter.rows < block as f64 + 1.0 => 50.0 * (size * (block as f64 + 1.0)),
            Shape::Free => 0.5 * entries * scatter.rows.ln_1p(),
        };
    }
    (spreads, pool_occam, occam)
}

/// Each size that a block has, smallest first, with the number of such blocks.
fn block_sizes(packing: Packing, blocks: &[usize]) -> Vec<(usize, usize)> {
    let runs = |mut items: Vec<usize>| -> Vec<(usize, usize)> {
        items.sort_unstable();
        items.chunk_by(PartialEq::eq).map(|run| (run[0], run.len())).collect()
    };
    match blocks {
        [] if packing.full => vec![(packing.size, 1)],
        [] => vec![(1, packing.size)],
        _ => runs(runs(blocks.to_vec()).into_iter().map(|(_, size)| size).collect()),
    }
}

/// The log Occam factor of a covariance of `size` reals that turns out to be just what its prior expected.
fn wishart_cost(rows: f64, strength: f64, size: usize) -> f64 {
    let gamma = |freedom: f64| (0..size).map(|j| lgamma(0.5 * (freedom - j as f64))).sum::<f64>();
    let side = |freedom: f64| 0.5 * freedom * size as f64 * ((0.5 * freedom).ln() - 1.0) - gamma(freedom);
    side(strength + rows) - side(strength)
}

struct Hierarchy<'a> {
    packing: Packing,
    scatters: &'a [Scatter],
    strength: f64,
    floors: Vec<f64>,
}

impl Hierarchy<'_> {
    /// How many rows' worth a component tells about the pooled covariance.
    fn say(&self, scatter: &Scatter) -> f64 {
        scatter.rows * self.strength / (scatter.rows + self.strength)
    }

    fn inverted(&self, matrix: Vec<f64>, floors: &[f64]) -> Spread {
        invert(self.packing, vec![matrix], &[floors]).swap_remove(0).0
    }

    /// A covariance with these variances and no correlation.
    fn diagonal(&self, variances: impl Iterator<Item = f64>) -> Spread {
        let variances: Vec<f64> = variances.zip(&self.floors).map(|(variance, floor)| variance.max(*floor)).collect();
        Spread {
            precision: self.packing.with_diagonal(variances.iter().map(|variance| variance.recip())),
            log_determinant: variances.iter().map(|variance| variance.ln()).sum(),
            covariance: self.packing.with_diagonal(variances),
        }
    }

    fn pooled(&self, volumes: &[f64], pool: Pool) -> Spread {
        let total: f64 = self.scatters.iter().map(|scatter| self.say(scatter)).sum();
        let factor = |(scatter, volume): (&Scatter, &f64)| self.say(scatter) / (total * scatter.rows * volume);
        let mut mean = vec![0.0; self.packing.entries()];
        for (scatter, factor) in self.scatters.iter().zip(self.scatters.iter().zip(volumes).map(factor)) {
            mean.iter_mut().zip(&scatter.products).for_each(|(sum, product)| *sum += factor * product);
        }
        for (j, floor) in self.floors.iter().enumerate() {
            let variance = &mut mean[self.packing.place(j, j)];
            *variance = variance.max(*floor);
        }
        match pool {
            Pool::Diagonal => self.diagonal(self.packing.diagonal(&mean)),
            Pool::Factors(rank) => self.inverted(factored(self.packing, &mean, rank), &self.floors),
            Pool::Full => self.inverted(mean, &self.floors),
        }
    }

    /// The pooled covariance that makes `spreads` likeliest: their harmonic mean.
    fn harmonic(&self, spreads: &[(Spread, Vec<f64>)], volumes: &[f64], pool: Pool) -> Spread {
        let mut mean = vec![0.0; self.packing.entries()];
        for ((spread, _), volume) in spreads.iter().zip(volumes) {
            let factor = volume / spreads.len() as f64;
            mean.iter_mut().zip(&spread.precision).for_each(|(sum, entry)| *sum += factor * entry);
        }
        if pool == Pool::Diagonal {
            return self.diagonal(self.packing.diagonal(&mean).map(f64::recip));
        }
        let inverse = self.inverted(mean, &vec![f64::MIN_POSITIVE; self.packing.size]);
        Spread {
            covariance: inverse.precision,
            precision: inverse.covariance,
            log_determinant: -inverse.log_determinant,
        }
    }

    fn volumes(&self, pooled: &Spread) -> Vec<f64> {
        const PRIOR_VALUES: f64 = 2.0;
        let volume = |scatter: &Scatter| {
            let trace = self.packing.trace(&pooled.precision, &scatter.products).max(0.0);
            (trace + PRIOR_VALUES) / (scatter.rows * self.packing.size as f64 + PRIOR_VALUES)
        };
        self.scatters.iter().map(volume).collect()
    }

    fn spreads(&self, pooled: &Spread, volumes: &[f64]) -> Vec<(Spread, Vec<f64>)> {
        let blend = |(scatter, volume): (&Scatter, &f64)| {
            let share = (self.strength + scatter.rows).recip();
            let entries = pooled.covariance.iter().zip(&scatter.products);
            entries.map(|(pooled, product)| (self.strength * volume * pooled + product) * share).collect()
        };
        let floors: Vec<&[f64]> = self.scatters.iter().map(|scatter| &scatter.floors[..]).collect();
        invert(self.packing, self.scatters.iter().zip(volumes).map(blend).collect(), &floors)
    }
}

/// The covariance of `rank` common factors plus independent noise that is nearest to `covariance`, by a few rounds of
/// subspace iteration on the noise-scaled matrix (Lawley and Maxwell 1971).
fn factored(packing: Packing, covariance: &[f64], rank: usize) -> Vec<f64> {
    const ROUNDS: usize = 6;
    const LEAST_NOISE: f64 = 0.005;
    let (whole, size) = (packing.unpack(covariance), packing.size);
    let variances = whole.diagonal();
    let mut noise = &variances * 0.5;
    let mut basis = nalgebra::DMatrix::from_fn(size, rank.min(size), |i, j| (((i + 1) * (2 * j + 1)) as f64).sin());
    let mut loadings = basis.clone();
    for _ in 0..ROUNDS {
        let widths = noise.map(f64::sqrt);
        let scaled = whole.component_div(&(&widths * widths.transpose()));
        basis = (&scaled * (&scaled * basis)).qr().q();
        let strengths = basis.tr_mul(&(&scaled * &basis)).diagonal().map(|value| (value - 1.0).max(0.0).sqrt());
        loadings = basis.component_mul(&(&widths * strengths.transpose()));
        let common = loadings.map(|loading| loading * loading).column_sum();
        noise = variances.zip_map(&common, |variance, common| (variance - common).max(LEAST_NOISE * variance));
    }
    let mut matrix = packing.with_diagonal(noise.iter().copied());
    loadings.column_iter().for_each(|factor| packing.add_outer(&mut matrix, 1.0, factor.as_slice()));
    matrix
}
