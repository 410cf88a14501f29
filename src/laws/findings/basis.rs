//! Making several laws readable. Products of invariants are invariant too, so a set of power laws is a space, and the
//! tightest laws in it need not be the plainest.

use nalgebra::DMatrix;

use super::choose::{Choice, reportable};
use crate::frames::{FrameId, Frames};
use crate::laws::fit::Scored;
use crate::laws::formula::Base;
use crate::laws::search::Search;
use crate::laws::verdict::is_tight;

/// The exponent of each column in the invariant of a law that is a product of exact powers.
fn exponents(scored: &Scored, columns: usize) -> Option<Vec<f64>> {
    let [term] = &scored.formula.terms[..] else { return None };
    let mut exponents = vec![0.0; columns];
    exponents[scored.target] = -1.0;
    for factor in &term.factors {
        let (Base::Column(column), false) = (&factor.base, factor.exponent.free) else { return None };
        exponents[*column] = factor.exponent.value;
    }
    Some(exponents)
}

fn rank(vectors: &[Vec<f64>]) -> usize {
    DMatrix::from_fn(vectors[0].len(), vectors.len(), |row, at| vectors[at][row]).rank(1e-9)
}

/// For each law, a plainer formula that can stand in its place, if the search found one. The laws then
/// still span the same space.
pub fn plainer<'a>(search: &Search, frames: &'a Frames, laws: &[Choice]) -> Vec<Option<(FrameId, &'a Scored)>> {
    let columns = search.data.names.len();
    let (places, mut basis): (Vec<usize>, Vec<Vec<f64>>) =
        laws.iter().enumerate().filter_map(|(at, law)| Some((at, exponents(law.searched, columns)?))).unzip();
    let mut plainer = vec![None; laws.len()];
    if basis.len() < 2 {
        return plainer;
    }
    let all = search
        .targets
        .values()
        .flat_map(|target| reportable(search, target, frames).into_iter().filter(|(_, own)| is_tight(search, own)));
    let mut candidates: Vec<(FrameId, &Scored)> = all.collect();
    let plainness = |scored: &Scored| (scored.formula.mentions(), (scored.size / 2.0) as usize);
    candidates.sort_by_key(|own| plainness(own.1));
    for (slot, &place) in places.iter().enumerate() {
        for &(frame, scored) in candidates.iter().take_while(|own| plainness(own.1) < plainness(laws[place].searched)) {
            let Some(vector) = exponents(scored, columns) else { continue };
            let mut swapped = basis.clone();
            swapped[slot] = vector.clone();
            if rank(&[&basis[..], &[vector]].concat()) == basis.len() && rank(&swapped) == basis.len() {
                (basis, plainer[place]) = (swapped, Some((frame, scored)));
                break;
            }
        }
    }
    plainer
}
