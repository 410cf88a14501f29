//! What ties say of how a column was recorded: its step, a taste for round numbers, and heaps.

/// On a scale of no more values than this, no tie is sharp enough to need a term of its own.
const FEW_VALUES: usize = 20;
/// The share of the values that must be rounder than the rest, for their grid to count as the step.
const ROUNDED: f64 = 0.15;
/// The coarsest such grid, in widths of the column.
const WIDEST: f64 = 1.6;

/// A value that many rows share and its neighbours do not: a true zero, a limit of detection, or a code.
pub fn spike(sorted: &[f64], recorded: f64) -> Option<f64> {
    let runs: Vec<&[f64]> = sorted.chunk_by(|a, b| a == b).collect();
    let (place, longest) = runs.iter().enumerate().max_by_key(|(_, run)| run.len())?;
    let neighbours = runs[place.saturating_sub(2)..runs.len().min(place + 3)].iter().filter(|run| run[0] != longest[0]);
    let rival = neighbours.map(|run| run.len()).max()?;
    // Where round numbers are favoured, the others among them are its neighbours too.
    let others = runs.iter().filter(|run| run[0] != longest[0]).map(|run| run.len()).max()?;
    let rival = if favoured(sorted, recorded).is_some() { rival.max(others / 2) } else { rival };
    let stands_out = longest.len() >= (sorted.len() / 50).max(4 + 8 * rival);
    (runs.len() > FEW_VALUES && stands_out).then_some(longest[0])
}

/// The finest detail that the values can be trusted to show.
pub fn step(sorted: &[f64], recorded: f64) -> f64 {
    spacing(sorted, recorded).max(favoured(sorted, recorded).unwrap_or(0.0))
}

/// The usual distance between tied values if ties are common, and otherwise the last digit that was recorded.
fn spacing(sorted: &[f64], recorded: f64) -> f64 {
    let tied: Vec<&[f64]> = sorted.chunk_by(|a, b| a == b).filter(|run| run.len() > 1).collect();
    let recorded = if recorded.is_finite() { recorded } else { 0.0 };
    if tied.len() < 2 || 2 * tied.iter().map(|run| run.len()).sum::<usize>() < sorted.len() {
        return recorded;
    }
    let mut gaps: Vec<(f64, usize)> =
        tied.windows(2).map(|runs| (runs[1][0] - runs[0][0], runs[0].len().min(runs[1].len()))).collect();
    gaps.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut left = gaps.iter().map(|gap| gap.1).sum::<usize>().div_ceil(3);
    let usual = gaps.iter().find(|gap| {
        left = left.saturating_sub(gap.1);
        left == 0
    });
    usual.map(|gap| gap.0).filter(|usual| *usual > 1.5 * recorded).unwrap_or(recorded)
}

/// The coarsest grid of round numbers on which far more values lie than on the next finer one, as when some people
/// report their weight to the kilogram and others to five. The rest must lie all over, and not only beside the grid.
fn favoured(sorted: &[f64], recorded: f64) -> Option<f64> {
    let runs: Vec<&[f64]> = sorted.chunk_by(|a, b| a == b).collect();
    if runs.len() <= FEW_VALUES || 10 * runs.len() > 9 * sorted.len() || !recorded.is_normal() {
        return None;
    }
    // One heap, or one at each end, is no grid.
    let commonest = runs.iter().max_by_key(|run| run.len())?[0];
    let others = runs[1..runs.len() - 1].iter().filter(|run| run[0] != commonest);
    let units: Vec<i64> = others.flat_map(|run| run.iter().map(|value| (value / recorded).round() as i64)).collect();
    let count = |is: &dyn Fn(i64) -> bool| units.iter().filter(|unit| is(**unit)).count() as f64;
    let (all, tenth) = (units.len() as f64, sorted.len() / 10);
    let width = (sorted[sorted.len() - 1 - tenth] - sorted[tenth]) / 2.56;
    let is_favoured = |&(grid, finer): &(i64, i64)| {
        let on = count(&|unit| unit % grid == 0);
        let expected = (count(&|unit| unit % finer == 0) - on) / (grid / finer - 1) as f64;
        let between = count(&|unit| (grid + 1..3 * grid).contains(&(4 * unit.rem_euclid(grid))));
        on - expected > (ROUNDED * all).max(4.0 * (on + expected).sqrt()) && 4.0 * between > all - on
    };
    let grids = [(1000, 500), (500, 100), (100, 50), (50, 10), (10, 5), (5, 1)].into_iter();
    let grid = grids.filter(|(grid, _)| *grid as f64 * recorded <= WIDEST * width).find(is_favoured)?.0;
    Some(grid as f64 * recorded)
}

/// Whether some distinct values, in order and with their counts, form two or more humps with empty stretches between.
/// They are then measurements of separate classes, which a category would hide by fitting any shape.
pub fn has_islands(tallies: &[(f64, usize)]) -> bool {
    let step = tallies.windows(2).map(|pair| pair[1].0 - pair[0].0).fold(f64::MAX, f64::min);
    let is_hump = |island: &&[(f64, usize)]| matches!(island, [first, inner @ .., last] if inner.iter().any(|one| one.1 > first.1.max(last.1)));
    tallies.chunk_by(|a, b| b.0 - a.0 < 1.5 * step).filter(is_hump).count() > 1
}
