//! What each constructive action makes of a concept, alone or with a partner.

use std::sync::Arc;

use crate::concepts::concept::Concept;
use crate::concepts::lab::{Horizon, Lab, NONE};
use crate::concepts::language::{Program, Type};
use crate::concepts::term::{Place, Repeats, Side, Sort, Term};
use crate::frames::{FrameId, Frames};
use crate::heuristics::Rule;

/// The longest definition, counting every step of every part. It bounds the time that one evaluation can take.
const MOST_STEPS: u32 = 40;

/// The sort of partner that an action needs for a concept of this sort.
pub fn partner_sort(action: &str, sort: Sort) -> Option<Sort> {
    Some(match (action, sort) {
        ("fold" | "blend" | "accumulate" | "pair" | "split" | "decompose", _) if sort != Sort::Operation => {
            Sort::Operation
        }
        ("balance" | "carry", _) => Sort::Operation,
        ("compare-with-argument", _) => Sort::Relation,
        ("fold-over", _) | ("sift", Sort::Class) => Sort::Collection,
        ("compose" | "combine" | "compare" | "dominate" | "bracket", _) => Sort::Function,
        ("preimage" | "image" | "stay", Sort::Class) => Sort::Function,
        ("preimage" | "image" | "stay" | "sift" | "intersect" | "include" | "interleave", _) => Sort::Class,
        _ => return None,
    })
}

/// The terms that the rule's action makes of one concept.
pub fn alone(lab: &Lab<'_>, rule: &Rule, concept: &Concept) -> Vec<Term> {
    use Term::*;
    let id = concept.id;
    let places = if concept.traits.commutative { &[Place::Left][..] } else { &[Place::Right, Place::Left] };
    match (rule.action(), concept.sort) {
        ("weaken", _) => {
            let Written(program) = &concept.term else { return Vec::new() };
            let weakened = |body| Written(Arc::new(Program { body, ..Program::clone(program) }));
            program.body.weakenings().into_iter().map(weakened).collect()
        }
        ("canonise", _) => vec![Canonical(id)],
        ("range", Sort::BagOperation) => vec![Tallies(id)],
        ("range", _) => vec![Range(id, None)],
        ("restrict", _) => {
            let of_bags = lab.frames.all::<Concept>().filter(|(_, inner)| restricted_sort(inner).is_some());
            of_bags.map(|(inner, _)| Restricted(inner, id)).collect()
        }
        ("repeat", _) => vec![Repeat(id)],
        ("exhaust", _) => vec![Residue(id), Rounds(id)],
        ("undo", Sort::Function) => vec![Inverse(id)],
        ("undo", _) => places.iter().map(|&place| Undo(id, place)).collect(),
        ("reach", _) => vec![Reaches(id)],
        ("bound", _) => vec![Meet(id), Join(id)],
        ("negate", Sort::Class) => vec![Not(id)],
        ("negate", _) => vec![Unrelated(id)],
        ("invert", Sort::Operation) => vec![Sources(id)],
        ("invert", _) => vec![Related(id)],
        ("exclude-self", _) => vec![Proper(id)],
        ("coalesce", _) => vec![Coalesce(id)],
        ("fix", _) => places.iter().map(|&place| Fix(id, place, rule.setting("example") as u64)).collect(),
        ("recur", _) => vec![Recur(id, rule.setting("second") as u64)],
        ("accumulate", _) if !concept.traits.selective => vec![Accumulate(id, None)],
        ("count", Sort::Class) => vec![Census(id)],
        ("count", _) => vec![Count(id)],
        ("list", _) => vec![Nth(id)],
        ("step", _) => vec![Next(id), Gap(id)],
        ("records", _) => vec![Records(id)],
        ("extremes", sort) => {
            let mut values: Vec<u64> = match sort {
                Sort::Function => lab.table(id, Horizon::Usual).values.clone(),
                _ => concept.examples.iter().flatten().copied().collect(),
            };
            values.sort_unstable();
            values.dedup();
            let value = values.get(rule.setting("rank") as usize - 1).filter(|&&value| value < NONE);
            Vec::from_iter(value.map(|&value| if sort == Sort::Function { Where(id, value) } else { Level(id, value) }))
        }
        _ => Vec::new(),
    }
}

/// The terms that the rule's action makes of a concept and a partner. `links` are the operations or the relations that
/// may join two functions.
pub fn with_partner(lab: &Lab<'_>, rule: &Rule, concept: &Concept, partner: &Concept, links: &[FrameId]) -> Vec<Term> {
    use Term::*;
    let (id, other) = (concept.id, partner.id);
    let (class, rest) = if concept.sort == Sort::Class { (id, other) } else { (other, id) };
    let linked = |link: FrameId, right: Side| {
        let Concept { sort, traits, .. } = lab.concept(link);
        let join = if *sort == Sort::Relation { Compare } else { Combine };
        [join(link, Some(id), right), join(link, right, Some(id))].into_iter().take(if traits.commutative {
            1
        } else {
            2
        })
    };
    match rule.action() {
        "fold" => vec![Fold(other, id, None)],
        "fold-over" => {
            let folds = links.iter().filter(|&&link| lab.concept(link).traits.growing);
            folds.take(2).map(|&link| Fold(link, other, Some(id))).collect()
        }
        "accumulate" if partner.traits.selective => Vec::new(),
        "accumulate" if concept.sort == Sort::Class => vec![Amass(other, id)],
        "accumulate" => vec![Accumulate(other, Some(id))],
        "sift" => vec![Sift(rest, class)],
        "pair" => vec![Pairs(other, id)],
        "split" => vec![Splits(other, id)],
        "decompose" => {
            vec![Ways(other, id, if rule.setting("repeats") > 0.0 { Repeats::Allowed } else { Repeats::Barred })]
        }
        "compose" => vec![Compose(id, other), Compose(other, id)],
        "blend" | "compare-with-argument" => linked(other, None).collect(),
        "combine" | "compare" if id != other => links.iter().flat_map(|&link| linked(link, Some(other))).collect(),
        "preimage" => vec![Preimage(rest, class)],
        "image" => vec![Range(rest, Some(class))],
        "stay" => vec![Stays(rest, class)],
        "intersect" if id != other => vec![Both(id.min(other), id.max(other))],
        _ => Vec::new(),
    }
}

/// The sort that a written concept of bags has on the tallies.
fn restricted_sort(concept: &Concept) -> Option<Sort> {
    let Term::Written(program) = &concept.term else { return None };
    let signature = &program.signature;
    let bags = signature.takes.iter().filter(|&&of| of == Type::Bag).count();
    let gives = match signature.gives {
        Type::Bag => Type::Number,
        Type::Truth => Type::Truth,
        _ => return None,
    };
    (bags > 0 && !signature.takes.contains(&Type::Number)).then(|| Sort::of(&[Type::Number; 2][..bags], gives))
}

/// The sort of concept that a term defines.
pub fn sort_of(frames: &Frames, term: &Term) -> Sort {
    use Term::*;
    match term {
        Written(program) => Sort::of(&program.signature.takes, program.signature.gives),
        Canonical(_) => Sort::BagOperation,
        Restricted(inner, _) => restricted_sort(Concept::at(frames, *inner)).unwrap_or(Sort::Function),
        Repeat(_) | Residue(_) | Rounds(_) | Undo(..) | Meet(_) | Join(_) => Sort::Operation,
        Reaches(_) | Level(..) | Unrelated(_) => Sort::Relation,
        Sources(_) | Related(_) | Proper(_) | Sift(..) | Parts(..) => Sort::Collection,
        Tallies(_) | Range(..) | Where(..) | Records(_) | Not(_) | Both(..) | Except(..) | Compare(..)
        | Preimage(..) | Stays(..) | Pairs(..) => Sort::Class,
        Coalesce(_) | Fix(..) | Compose(..) | Combine(..) | Inverse(_) | Recur(..) | Count(_) | Fold(..)
        | Accumulate(..) | Amass(..) | Census(_) | Nth(_) | Next(_) | Gap(_) | Splits(..) | Ways(..) => Sort::Function,
    }
}

impl Lab<'_> {
    pub fn sort(&self, term: &Term) -> Sort {
        sort_of(self.frames, term)
    }

    /// Whether the parts have the traits on which the term relies. No rule can waive these.
    pub fn is_sound(&self, term: &Term) -> bool {
        use Term::*;
        let of = |id: &FrameId| &self.concept(*id).traits;
        let folds = |id: &FrameId| of(id).associative && of(id).commutative;
        let builds = |id: &FrameId| of(id).growing && !of(id).idempotent;
        let holds = match term {
            Canonical(relation) => of(relation).equivalence,
            Tallies(map) => of(map).tallies,
            Restricted(_, class) => matches!(self.concept(*class).term, Tallies(_)),
            Repeat(operation) => of(operation).identity.is_some(),
            Undo(operation, _) | Reaches(operation) | Sources(operation) => builds(operation),
            Meet(relation) | Join(relation) => of(relation).order,
            Fold(operation, ..) | Accumulate(operation, _) | Amass(operation, _) => folds(operation),
            Splits(operation, _) | Pairs(operation, _) => builds(operation) && of(operation).commutative,
            Ways(operation, ..) | Parts(operation, ..) => builds(operation) && folds(operation),
            Inverse(function) => of(function).increasing,
            // An inverse sets a record at every value, and an increasing function of f has its extremes where f has them.
            Records(f) if matches!(self.concept(*f).term, Inverse(_)) => false,
            Where(f, _) | Records(f) => !matches!(self.concept(*f).term, Compose(outer, _) if of(&outer).increasing),
            Range(function, _) => of(function).growing,
            _ => true,
        };
        holds && term.parts().iter().map(|part| of(part).size).sum::<u32>() < MOST_STEPS
    }
}
