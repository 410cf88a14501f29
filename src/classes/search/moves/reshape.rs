//! Another structure for the covariances of the same components.

use super::Move;
use crate::classes::model::{Form, Mixture, Pool, Shape, Structure};

const SHAPES: [Shape; 6] = [
    Shape::Shared,
    Shape::Shrunk(256.0),
    Shape::Shrunk(64.0),
    Shape::Shrunk(16.0),
    Shape::Shrunk(4.0),
    Shape::Shrunk(1.0),
];
const RANKS: [usize; 6] = [1, 2, 3, 5, 8, 13];

impl Move<'_> {
    /// Ranks structures on the present statistics, and pursues the best. `switch` allows correlations, or forbids them.
    pub(super) fn reshape(&mut self, parent: &Mixture, switch: bool) -> Option<()> {
        let (rows, reals, count) = (self.fitter.rows.len, parent.form.packing().size, parent.components.len());
        if switch && (self.problem.settings.independent || !parent.form.blocks.is_empty()) {
            return None;
        }
        let mut form = parent.form.clone();
        let statistics = if switch {
            form.structure = Structure::first(!form.structure.correlated, reals, rows);
            let memberships = self.fitter.scores(parent)?.memberships;
            self.fitter.statistics(&self.fitter.fit_to(&form, &memberships)?, Some(&memberships))?
        } else {
            self.fitter.statistics(parent, None)?
        };
        let mut pools = vec![Pool::Diagonal];
        if form.structure.correlated {
            pools.extend(Some(Pool::Full).filter(|_| rows > count + 2 * reals));
            let suits = |rank: &usize| 4 * rank <= reals && rows < 30 * reals && form.blocks.is_empty();
            pools.extend(RANKS.into_iter().filter(suits).map(Pool::Factors));
        }
        let mut best = self.fitter.estimate(&form, &statistics);
        let mut improve = |change: &dyn Fn(Structure) -> Structure| {
            let structure = change(best.0.form.structure);
            // That one is a diagonal structure at the price of a full one.
            let is_idle = structure.correlated && structure.pool == Pool::Diagonal && structure.shape == Shape::Shared;
            if structure != best.0.form.structure && !is_idle && self.fitter.control.halted().is_none() {
                let other = self.fitter.estimate(&Form { structure, ..form.clone() }, &statistics);
                if other.1 > best.1 {
                    best = other;
                }
            }
        };
        pools.iter().for_each(|&pool| improve(&|structure| Structure { pool, ..structure }));
        // One component cannot tell how its halves will differ, so it keeps a structure that leaves that open.
        for (shape, volumes) in SHAPES.into_iter().flat_map(|shape| [(shape, false), (shape, true)]) {
            if count > 1 {
                improve(&|structure| Structure { shape, volumes, ..structure });
            }
        }
        if best.0.form == parent.form { Some(()) } else { self.pursue(best.0) }
    }
}
