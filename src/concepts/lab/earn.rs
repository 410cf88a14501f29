//! The trial that a definition must pass before a machine operation may stand in for it.
//!
//! Agreeing on small numbers is not enough: trial division by the first few primes agrees with a primality test for a
//! long while. So the definition is also tried on large numbers, and on those that are hard to tell apart.

use rand::RngExt;

use super::{Fuel, Horizon, Lab, Machine, Operator, UNKNOWN};
use crate::concepts::term::{Sort, Term};
use crate::random::{self, Random};

/// The samples of each kind and range.
const SAMPLES: usize = 12;
/// The steps that one sample of an operation may take.
const FUEL: i64 = 20_000;

/// A number from `low` to `high`, with every order of magnitude as likely as any other.
fn spread(random: &mut Random, low: u64, high: u64) -> u64 {
    (low as f64 * (high as f64 / low as f64).powf(random.random())) as u64
}

/// Numbers from about `low` to about `high`: any, primes, and squares and products of primes.
fn hard_cases(random: &mut Random, low: u64, high: u64) -> Vec<u64> {
    let prime_from = |n: u64| (n..).find(|&k| primal::is_prime(k)).unwrap_or(n);
    let cases = |_| {
        let n = spread(random, low, high);
        let root = prime_from(n.isqrt());
        [n, prime_from(n), root * root, root * prime_from(root / 2)]
    };
    (0..SAMPLES).flat_map(cases).collect()
}

impl Lab<'_> {
    /// Whether a class or a function agrees with a machine wherever it is tried, and can be tried as far as
    /// conjectures are checked.
    pub fn earns(&self, term: &Term, sort: Sort, machine: Machine) -> bool {
        // A trial is rare, and no rule should lose standing for its work.
        let lab = Lab::new(self.frames, self.cache, self.control);
        let table = lab.tabulate(term, sort, Horizon::Far);
        let (known, top) = (table.known().max(1), Horizon::Far.top());
        let expected = machine.table(2 * top);
        if table.values.get(1..=known) != expected.get(1..=known) {
            return false;
        }
        let verdict = |n: u64| {
            let wanted = match machine {
                Machine::PrimeTest => primal::is_prime(n).into(),
                _ => *expected.get(n as usize)?,
            };
            lab.spot(term, sort, n).filter(|&value| value != UNKNOWN).map(|value| value == wanted)
        };
        let mut random = random::stream(self.seed(), known as u64);
        let mut trial = |low: usize, high: usize| {
            Vec::from_iter(hard_cases(&mut random, low as u64, high as u64).into_iter().map(verdict))
        };
        let within = if known < top { trial(known, top) } else { Vec::new() };
        within.iter().all(|&agrees| agrees == Some(true)) && !trial(top, 10_000 * top).contains(&Some(false))
    }

    /// Whether an operation or a relation agrees with a machine on large arguments, wherever both can be had.
    pub fn agrees_at_large(&self, term: &Term, machine: Machine, random: &mut Random) -> bool {
        (0..10 * SAMPLES).all(|_| {
            let (a, b) = (spread(random, 1, 1 << 30), spread(random, 1, 1 << 15));
            [(a, b), (b, a), (a * b, b), (b, a * b), (a, a)].into_iter().all(|(a, b)| {
                let (found, wanted) = (Operator::Defined(self, term).apply(a, b, &mut Fuel(FUEL)), machine.apply(a, b));
                found == wanted || found.max(wanted) == UNKNOWN
            })
        })
    }

    /// A definition's value at one number, if that needs no table of its own.
    fn spot(&self, term: &Term, sort: Sort, n: u64) -> Option<u64> {
        let fuel = &mut Horizon::Far.fuel();
        if term.is_pointwise() {
            return Some(self.pointwise(term, sort, &[n], Horizon::Far, fuel)?[0]);
        }
        let Term::Count(bags) = *term else { return None };
        let Term::Related(relation) = self.concept(bags).term else { return None };
        let relation = self.operator(relation);
        (1..=n)
            .try_fold(0, |count, k| Some(relation.apply(k, n, fuel)).filter(|&holds| holds <= 1).map(|it| count + it))
    }
}
