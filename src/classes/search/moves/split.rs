//! More components, by cutting fitted ones in two (Ueda and others 2000; Pelleg and Moore 2000).
//!
//! Each component is first tried on its own rows, from several cuts. Only the best go on to EM over all rows.

use super::embedding::{Embedding, cut};
use super::{Move, labelled};
use crate::classes::data::{Rows, spread_over};
use crate::classes::em::{Fit, Fitter, Limits};
use crate::classes::kernel::Memberships;
use crate::classes::model::{Form, Mixture, Pool, Shape, Structure};

/// The most rows of one component on which its cuts are tried, as a share of the stage's rows and at least.
const LOCAL_ROWS: (usize, usize) = (16, 1000);
const FEWEST_ROWS: usize = 8;

/// A promising way to cut one component.
struct Halves {
    component: usize,
    /// The evidence that two components gain over one on its rows.
    gain: f64,
    mixture: Mixture,
}

impl Move<'_> {
    /// Pursues the `tries` best cuts one by one, and all that pay at once.
    pub(super) fn split(&mut self, parent: &Mixture, tries: usize) -> Option<()> {
        if self.room(parent) == 0 {
            return None;
        }
        let memberships = self.fitter.scores(parent)?.memberships;
        let mut cuts: Vec<Halves> = Vec::new();
        for (component, members) in self.members(&memberships).iter().enumerate() {
            let kept = spread_over(members.len(), LOCAL_ROWS.1.max(self.fitter.rows.len / LOCAL_ROWS.0));
            if kept.len() >= FEWEST_ROWS {
                let rows = self.fitter.rows.select(&kept.iter().map(|&place| members[place]).collect::<Vec<_>>());
                cuts.extend(self.halve(component, &rows, &parent.form, tries)?);
            }
        }
        cuts.sort_by(|a, b| b.gain.total_cmp(&a.gain));

        for halves in cuts.iter().take(tries) {
            self.divide(parent, &memberships, &[halves])?;
        }
        let mut paying: Vec<&Halves> = Vec::new();
        for halves in cuts.iter().filter(|halves| halves.gain > 0.0) {
            if paying.len() < self.room(parent) && paying.iter().all(|other| other.component != halves.component) {
                paying.push(halves);
            }
        }
        if paying.len() > 1 { self.divide(parent, &memberships, &paying) } else { Some(()) }
    }

    /// Up to `most` distinct two-component fits to one component's rows.
    fn halve(&mut self, component: usize, rows: &Rows<'_>, form: &Form, most: usize) -> Option<Vec<Halves>> {
        let (fitter, reals) = (Fitter { rows, ..self.fitter }, form.packing().size);
        let structure = match form.structure {
            own if !own.correlated || rows.len < 3 * reals => Structure::first(false, reals, rows.len),
            Structure { shape, .. } => {
                let shape = if shape == Shape::Free { Shape::Shrunk(16.0) } else { shape };
                Structure { correlated: true, pool: Pool::Full, shape, volumes: form.structure.volumes }
            }
        };
        let form = Form { structure, most_background: 0.0, ..form.clone() };
        let run = |mixture: Mixture, slice: u64| fitter.converge(mixture, 0, Limits::brief(slice, 0.1));
        let start = |labels: &[usize], count: usize| fitter.fit_to(&form, &labelled(labels, count));
        let whole = run(start(&vec![0; rows.len], 1)?, 2)?.evidence;

        let plain = Embedding::new(rows, &form);
        fitter.charge(rows.len * (200 + 40 * plain.points.ncols()));
        let mut cuts = vec![cut(&plain.principal(&mut self.random)), plain.k_means(2, 2, &mut self.random)];
        cuts.extend(plain.most_divided().as_deref().map(cut));
        if structure.correlated {
            let white = plain.whitened();
            fitter.charge(rows.len * reals * (10 + reals / 4) + 4 * reals.pow(3));
            cuts.extend(white.most_divided().as_deref().map(cut));
            cuts.push(white.k_means(2, 4, &mut self.random));
        }
        let mut fits: Vec<Fit> = Vec::new();
        for (place, labels) in cuts.iter().enumerate() {
            let is_alike = |other: &Vec<usize>| {
                let same = labels.iter().zip(other).filter(|(a, b)| a == b).count();
                20 * same.min(rows.len - same) < rows.len
            };
            if labels.contains(&0) && labels.contains(&1) && !cuts[..place].iter().any(is_alike) {
                fits.extend(run(start(labels, 2)?, 5));
            }
        }
        fits.sort_by(|a, b| b.evidence.total_cmp(&a.evidence));
        let finish = |fit: Fit| if fit.settled { Some(fit) } else { run(fit.mixture, 8) };
        let mut fits: Vec<Fit> = fits.into_iter().take(most.min(2)).filter_map(finish).collect();
        fits.dedup_by(|a, b| (a.evidence - b.evidence).abs() < 0.5);
        Some(
            fits.into_iter()
                .map(|fit| Halves { component, gain: fit.evidence - whole, mixture: fit.mixture })
                .collect(),
        )
    }

    /// Pursues `parent` with these cuts made.
    fn divide(&mut self, parent: &Mixture, memberships: &Memberships, cuts: &[&Halves]) -> Option<()> {
        let (mut guide, mut memberships) = (parent.clone(), memberships.clone());
        for halves in cuts {
            let mut second = self.fitter.scores(&halves.mixture)?.memberships.weights.pop()?;
            for (first, second) in memberships.weights[halves.component].iter_mut().zip(&mut second) {
                *second *= *first;
                *first -= *second;
            }
            memberships.weights.push(second);
            guide.components.push(parent.components[halves.component].clone());
        }
        self.pursue(self.fitter.refit(&guide, &memberships)?)
    }
}
