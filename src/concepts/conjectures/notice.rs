//! Looking for claims worth checking. Those that could be chance, or that a better claim implies, are not made.

use super::Claim;
use crate::concepts::concept::Concept;
use crate::concepts::criteria::{inclusion_bits, is_subsumed};
use crate::concepts::lab::{Horizon, Lab, NONE, Table};
use crate::concepts::language::Type;
use crate::concepts::term::Sort;
use crate::frames::FrameId;

/// The bits of evidence that an inclusion needs. A run tries about 2^20 of them.
const LEAST_BITS: f64 = 22.0;
/// The share of numbers at which a bound must be met exactly.
const LEAST_TIGHTNESS: f64 = 0.08;

/// For each sort, its best concepts. They are the rivals in the tests of subsumption.
pub type Peers = [Vec<FrameId>; Sort::COUNT];

/// The algebraic laws that an operation might obey by itself.
pub fn laws(concept: &Concept) -> Vec<Claim> {
    let is_closed =
        |concept: &Concept, of: Type| concept.signature().takes == [of; 2] && concept.signature().gives == of;
    if is_closed(concept, Type::Number) || is_closed(concept, Type::Bag) {
        return vec![Claim::Commutes(concept.id), Claim::Associates(concept.id)];
    }
    Vec::new()
}

/// The claims that an action finds between a concept and a partner.
pub fn between(lab: &Lab<'_>, action: &str, concept: &Concept, partner: &Concept, best: &Peers) -> Vec<Claim> {
    let (peers, relations) = (&best[partner.sort as usize], &best[Sort::Relation as usize]);
    let both_ways = [(concept, partner), (partner, concept)].into_iter().filter(|(a, b)| a.id != b.id);
    match action {
        "balance" => {
            let distributive = both_ways.map(|(a, b)| Claim::Distributes(a.id, b.id));
            let others =
                peers.iter().filter(|&&other| other != partner.id && ![other, partner.id].contains(&concept.id));
            let balanced =
                others.map(|&other| Claim::Balances(other, concept.id.min(partner.id), concept.id.max(partner.id)));
            distributive.chain(balanced).collect()
        }
        "carry" => carried(lab, concept, partner, peers, relations),
        "include" => both_ways.filter_map(|(inner, outer)| inclusion(lab, inner, outer, peers)).collect(),
        "dominate" => both_ways.filter_map(|(low, high)| bound(lab, low.id, high.id, peers)).collect(),
        "bracket" => Vec::from_iter(for_the_sparsest(lab, concept, best, |class| bracket(lab, class, partner, peers))),
        "interleave" => both_ways
            .filter_map(|(class, posts)| for_the_sparsest(lab, class, best, |class| interleaving(lab, class, posts)))
            .collect(),
        _ => Vec::new(),
    }
}

fn holds(lab: &Lab<'_>, claim: &Claim) -> bool {
    claim.check(lab, Horizon::Near).failures.is_empty()
}

/// The peers, other than these concepts, that are worth more than the lesser of them.
fn betters<'a>(lab: &'a Lab<'_>, peers: &'a [FrameId], of: [FrameId; 2]) -> impl Iterator<Item = FrameId> + 'a {
    let bar = lab.frames[of[0]].worth.min(lab.frames[of[1]].worth);
    peers.iter().copied().filter(move |peer| !of.contains(peer) && lab.frames[*peer].worth > bar)
}

/// The laws f(a ∘ b) = f(a) • f(b) with the partner as •, each under the weakest condition.
fn carried(
    lab: &Lab<'_>,
    function: &Concept,
    to: &Concept,
    operations: &[FrameId],
    relations: &[FrameId],
) -> Vec<Claim> {
    if !to.traits.associative || (function.sort == Sort::BagOperation && !function.traits.tallies) {
        return Vec::new();
    }
    if function.sort == Sort::BagOperation {
        let is_closed =
            |(_, from): &(FrameId, &Concept)| from.signature().takes == [Type::Bag; 2] && from.sort == function.sort;
        let froms = lab.frames.all::<Concept>().take(100).filter(is_closed);
        return froms.map(|(from, _)| Claim::Carries(function.id, from, to.id, None)).collect();
    }
    let is_common =
        |id: &&FrameId| lab.concept(**id).traits.commutative && (0.3..0.8).contains(&lab.concept(**id).traits.share);
    let associative = || operations.iter().copied().filter(|&id| lab.concept(id).traits.associative);
    let law = |from, to, when| Some(Claim::Carries(function.id, from, to, when)).filter(|claim| holds(lab, claim));
    let conditional = |from: FrameId| {
        let conditions = relations.iter().filter(is_common).filter(|&&when| varies(lab, from, when));
        let found = conditions.copied().find_map(|when| law(from, to.id, Some(when)));
        // A law with no condition already says what becomes of this operation.
        found.filter(|_| associative().all(|other| law(from, other, None).is_none()))
    };
    // Under a condition, different operations may come to the same thing. The best of them speaks for the rest.
    let mut claims = Vec::new();
    for from in associative() {
        let is_first = claims.is_empty();
        claims.extend(law(from, to.id, None).or_else(|| is_first.then(|| conditional(from)).flatten()));
    }
    claims
}

/// Whether an operation takes more than one value on the pairs that a relation holds of.
fn varies(lab: &Lab<'_>, operation: FrameId, relation: FrameId) -> bool {
    let pairs = lab.concept(operation).examples.iter().zip(&lab.concept(relation).examples);
    let mut values = pairs.filter(|(_, holds)| **holds == Some(1)).map(|(value, _)| value);
    values.next().is_some_and(|first| values.any(|value| value != first))
}

/// Whether every member of `inner` past the first few numbers is in `outer`.
pub(super) fn lies_in(inner: &Table, outer: &Table) -> bool {
    inner.values.iter().zip(&outer.values).skip(13).all(|(&a, &b)| a != 1 || b != 0)
}

fn inclusion(lab: &Lab<'_>, inner: &Concept, outer: &Concept, peers: &[FrameId]) -> Option<Claim> {
    let table = |id| lab.table(id, Horizon::Usual);
    let (inside, outside) = (table(inner.id), table(outer.id));
    if !lies_in(&inside, &outside) {
        return None;
    }
    let horizon = if inner.traits.known as usize > Horizon::Usual.top() { Horizon::Wide } else { Horizon::Usual };
    let (members, outer_members) = (lab.table(inner.id, horizon).listed(), lab.table(outer.id, horizon));
    let density = outer_members.listed().len() as f64 / outer_members.known() as f64;
    if inclusion_bits(members.partition_point(|&n| n <= outer_members.known() as u64), density) < LEAST_BITS {
        return None;
    }
    let sides = [inner.id, outer.id];
    let rivals = betters(lab, peers, sides).filter(|&peer| ![inner.tail, outer.tail].contains(&lab.concept(peer).tail));
    (!is_subsumed(sides, rivals, |a, b| lies_in(&table(a), &table(b)))).then_some(Claim::Subset(inner.id, outer.id))
}

/// If `low` is never above `high`, the share of numbers at which they meet.
fn tightness(low: &Table, high: &Table) -> Option<f64> {
    let (mut met, mut all) = (0, 0);
    for (&a, &b) in low.values.iter().zip(&high.values).skip(13).take_while(|&(&a, &b)| a.max(b) <= NONE) {
        (a <= b && b != NONE).then_some(())?;
        (met, all) = (met + u32::from(a == b), all + 1);
    }
    (all >= 100).then(|| f64::from(met) / f64::from(all))
}

/// The Dalmatian test: a bound must be met exactly, and often, and no better concept may fit between its sides.
fn bound(lab: &Lab<'_>, low: FrameId, high: FrameId, peers: &[FrameId]) -> Option<Claim> {
    let table = |id| lab.table(id, Horizon::Usual);
    let (below, above) = (table(low), table(high));
    tightness(&below, &above).filter(|share| (LEAST_TIGHTNESS..0.9).contains(share))?;
    let is_below = |a, b| tightness(&table(a), &table(b)).is_some();
    (!is_subsumed([low, high], betters(lab, peers, [low, high]), is_below))
        .then_some(Claim::AtMost(Some(low), Some(high)))
}

/// A claim that a class has members here and there, unless it holds of a better class inside that one.
fn for_the_sparsest(
    lab: &Lab<'_>,
    class: &Concept,
    best: &Peers,
    claim: impl Fn(&Concept) -> Option<Claim>,
) -> Option<Claim> {
    let table = |id| lab.table(id, Horizon::Usual);
    let implies = |peer| lies_in(&table(peer), &table(class.id)) && claim(lab.concept(peer)).is_some();
    claim(class).filter(|_| !betters(lab, &best[Sort::Class as usize], [class.id; 2]).any(implies))
}

/// That a class always has a member between n and f(n), for the least such f among the better functions.
fn bracket(lab: &Lab<'_>, class: &Concept, reach: &Concept, peers: &[FrameId]) -> Option<Claim> {
    let fits = |function: &Concept| {
        let is_simple = function.traits.increasing && function.traits.formula && function.traits.regular;
        is_simple && holds(lab, &Claim::Within(class.id, function.id))
    };
    let is_tighter = |peer: FrameId| {
        lab.frames[peer].worth > lab.frames[reach.id].worth
            && tightness(&lab.table(peer, Horizon::Usual), &lab.table(reach.id, Horizon::Usual)).is_some()
            && fits(lab.concept(peer))
    };
    // A reach that is a constant distance fails at the first long gap, which is only a matter of time.
    let widens = reach.examples[29].zip(reach.examples[9]).is_some_and(|(far, near)| far.saturating_sub(near) > 20);
    (widens && fits(reach) && !peers.iter().any(|&peer| is_tighter(peer))).then_some(Claim::Within(class.id, reach.id))
}

/// That a class has a member in every gap of a sparser one, when it only just does so at first and ever more easily later.
fn interleaving(lab: &Lab<'_>, class: &Concept, posts: &Concept) -> Option<Claim> {
    if class.traits.regular || class.traits.share > 0.5 || posts.traits.share >= class.traits.share {
        return None;
    }
    let (members, fence) = (lab.table(class.id, Horizon::Usual), lab.table(posts.id, Horizon::Usual).listed());
    let between = |gap: &[u64]| (gap[0] + 1..gap[1]).filter(|&n| members.get(n) == 1).count();
    let counts: Vec<usize> = fence.windows(2).map(between).collect();
    let (early, late) = counts.split_at(counts.len() / 2);
    let (least_early, least_late) = (*early.iter().min()?, *late.iter().min()?);
    (counts.len() >= 20 && (1..=2).contains(&least_early) && least_late > least_early)
        .then_some(Claim::Separates(class.id, posts.id))
}
