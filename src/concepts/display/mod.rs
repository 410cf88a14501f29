//! Turning frames into mathematics that people can read. This is the only place that knows any familiar name.

mod find;
mod formula;
mod glossary;
mod legend;
mod notation;
mod report;
mod sheet;
mod statement;

use rustc_hash::FxHashMap;

pub use legend::Sign;
pub use report::{ConceptReport, ConjectureReport, HeuristicReport, Report};
pub use sheet::Sheet;
pub(crate) use statement::grouped;

use super::Exploration;
use super::concept::Concept;
pub(crate) use super::concept::label;
use super::conjectures::{ATTACKS, Conjecture};
use super::language::ATOMS;
use crate::frames::{FrameId, Frames};
use glossary::Familiar;

/// The familiar names that the concepts of a run have been found to deserve.
#[derive(Default)]
pub(crate) struct Names {
    familiar: FxHashMap<FrameId, Familiar>,
    atoms: [String; ATOMS],
    /// How many frames have been looked at.
    seen: u32,
}

/// Puts the frames of a run into words.
#[derive(Clone, Copy)]
pub(crate) struct Writer<'a> {
    frames: &'a Frames,
    names: &'a Names,
    /// Whether sums and products are written with ∑ and ∏, and their limits with `_{}` and `^{}`, for typesetting.
    is_symbolic: bool,
}

impl Exploration {
    /// The names of the concepts so far.
    pub(crate) fn names(&self) -> Names {
        let mut names = Names { atoms: self.atoms.clone(), ..Names::default() };
        names.writer(self.agenda.frames());
        names
    }
}

impl Names {
    /// Looks up the frames that are new, and returns a writer for all of them. Each name goes to its best match.
    pub fn writer<'a>(&'a mut self, frames: &'a Frames) -> Writer<'a> {
        for id in (self.seen..frames.next_id().0).map(FrameId) {
            let Some(found) = frames[id].get().and_then(glossary::look_up) else { continue };
            let holder =
                self.familiar.iter().find(|(_, used)| used.entry.name == found.entry.name).map(|(&holder, _)| holder);
            if holder.is_none_or(|holder| frames[holder].worth < frames[id].worth) {
                self.familiar.retain(|&other, _| Some(other) != holder);
                self.familiar.insert(id, found);
            }
        }
        self.seen = frames.next_id().0;
        self.as_they_stand(frames)
    }

    /// A writer that knows only the names looked up so far.
    pub fn as_they_stand<'a>(&'a self, frames: &'a Frames) -> Writer<'a> {
        Writer { frames, names: self, is_symbolic: false }
    }
}

impl<'a> Writer<'a> {
    fn concept(self, id: FrameId) -> &'a Concept {
        Concept::at(self.frames, id)
    }

    fn familiar(self, id: FrameId) -> Option<Familiar> {
        self.names.familiar.get(&id).copied()
    }

    /// The user's name for a concept, or else its familiar one.
    pub fn name(self, id: FrameId) -> Option<&'a str> {
        self.frames[id].get::<Concept>()?.name.as_deref().or(self.familiar(id).map(|found| &*found.entry.name))
    }

    /// A concept's name if it has one, and its id if not.
    fn handle(self, id: FrameId) -> String {
        self.name(id).map_or_else(|| label(id), str::to_owned)
    }

    /// One line for a frame: a concept's name and definition, or a conjecture's statement.
    pub fn title(self, id: FrameId) -> String {
        match (self.frames[id].get(), self.name(id)) {
            (Some(conjecture), _) => match self.theorem(id) {
                Some(name) => format!("{} [{name}]", self.statement(conjecture)),
                None => self.statement(conjecture),
            },
            (None, Some(name)) => format!("{name}: {}", self.definition(id)),
            (None, None) => self.definition(id),
        }
    }

    /// A rule's sentence, with names in place of the ids of the concepts that have them.
    pub fn reason(self, sentence: &str) -> String {
        let named = |piece: &str| {
            let word = piece.trim_end_matches(|c: char| !c.is_alphanumeric());
            let name = self.by_label(word).and_then(|id| self.name(id));
            name.map_or_else(|| piece.to_owned(), |name| format!("‘{name}’{}", &piece[word.len()..]))
        };
        sentence.split_inclusive(|c: char| !c.is_alphanumeric()).map(named).collect()
    }

    /// The concepts that a text calls by their ids.
    pub fn cited(self, text: &str) -> Vec<FrameId> {
        let ids = text.split(|c: char| !c.is_alphanumeric()).filter_map(|word| self.by_label(word));
        ids.filter(|&id| self.is_concept(id)).collect()
    }

    fn by_label(self, word: &str) -> Option<FrameId> {
        Some(FrameId(word.strip_prefix('c')?.parse().ok()?)).filter(|&id| id < self.frames.next_id())
    }

    /// Whether frame `id` is a concept. Every other is a conjecture.
    pub fn is_concept(self, id: FrameId) -> bool {
        self.frames[id].get::<Concept>().is_some()
    }

    fn is_conjecture_that(self, id: FrameId, test: impl FnOnce(&Conjecture) -> bool) -> bool {
        self.frames[id].get().is_some_and(test)
    }

    pub fn is_from_law_finder(self, id: FrameId) -> bool {
        self.is_conjecture_that(id, |it| it.lead.is_some())
    }

    pub fn is_growth_rate(self, id: FrameId) -> bool {
        self.is_conjecture_that(id, |it| it.claim.is_approximate())
    }

    pub fn is_refuted(self, id: FrameId) -> bool {
        self.is_conjecture_that(id, |it| it.witness.is_some())
    }

    /// Whether frame `id` is a conjecture that few members of its class have put to the test.
    pub fn is_scantly_tested(self, id: FrameId) -> bool {
        self.is_conjecture_that(id, |it| it.few_instances().is_some())
    }

    /// Whether frame `id` is a conjecture whose attacks are over.
    pub fn is_settled(self, id: FrameId) -> bool {
        self.is_conjecture_that(id, |it| it.witness.is_some() || usize::from(it.attacks) == ATTACKS.len())
    }
}
