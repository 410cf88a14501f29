#!/usr/bin/env python3
"""Print a second file of targets for score.py: classical sequences that the first lacks, from their definitions."""

import itertools
import json
import math
from collections.abc import Callable
from functools import cache

TOP = 10_000


@cache
def divisors(n: int) -> list[int]:
    return sorted({k for a in range(1, math.isqrt(n) + 1) if n % a == 0 for k in (a, n // a)})


def is_prime(n: int) -> bool:
    return n > 1 and len(divisors(n)) == 2


def factors(n: int) -> list[int]:
    return [divisors(n)[1], *factors(n // divisors(n)[1])] if n > 1 else []


def is_square(n: int) -> bool:
    return math.isqrt(n) ** 2 == n


def sigma(n: int, power: int = 1) -> int:
    return sum(k**power for k in divisors(n))


def totatives(n: int) -> list[int]:
    return [k for k in range(1, n + 1) if math.gcd(k, n) == 1]


def phi(n: int) -> int:
    return n // math.prod(set(factors(n))) * math.prod(p - 1 for p in set(factors(n)))


def values(function: Callable[[int], int], most: int = TOP) -> Callable[[int], bool]:
    return set(map(function, range(1, most))).__contains__


def partitions(n: int, parts: list[int], repeats: bool) -> int:
    ways = [1] + [0] * n
    for part in parts:
        for total in range(part, n + 1) if repeats else range(n, part - 1, -1):
            ways[total] += ways[total - part]
    return ways[n]


def factorisations(n: int, least: int = 2) -> int:
    return 1 if n == 1 else sum(factorisations(n // k, k) for k in divisors(n) if k >= least)


@cache
def lucas(n: int) -> int:
    return lucas(n - 1) + lucas(n - 2) if n > 1 else 2 - n


PRIMES = list(filter(is_prime, range(200)))
SETS: dict[str, Callable[[int], bool]] = {
    "deficient numbers": lambda n: sigma(n) < 2 * n,
    "multiply perfect numbers": lambda n: sigma(n) % n == 0,
    "highly abundant numbers": lambda n: all(sigma(k) < sigma(n) for k in range(n - 1, 0, -1)),
    "powerful numbers": lambda n: all(n % p**2 == 0 for p in factors(n)),
    "perfect powers": lambda n: math.gcd(*map(factors(n).count, factors(n))) > 1,
    "pronic numbers": values(lambda k: k * (k + 1)),
    "non-squares": lambda n: not is_square(n),
    "non-squarefree numbers": lambda n: len(set(factors(n))) < len(factors(n)),
    "3-almost primes": lambda n: len(factors(n)) == 3,
    "sphenic numbers": lambda n: len(set(factors(n))) == len(factors(n)) == 3,
    "numbers with two distinct prime factors": lambda n: len(set(factors(n))) == 2,
    "Sophie Germain primes": lambda n: is_prime(n) and is_prime(2 * n + 1),
    "safe primes": lambda n: is_prime(n) and n % 2 == 1 and is_prime(n // 2),
    "greater of twin primes": lambda n: is_prime(n) and is_prime(n - 2),
    "primes 4k + 1": lambda n: is_prime(n) and n % 4 == 1,
    "cyclic numbers": lambda n: math.gcd(n, phi(n)) == 1,
    "arithmetic numbers": lambda n: sigma(n) % len(divisors(n)) == 0,
    "values of the sum of divisors": values(sigma),
    "3-smooth numbers": lambda n: all(p <= 3 for p in factors(n)),
    "Mersenne numbers": values(lambda k: 2**k - 1, 20),
    "powers of three": values(lambda k: 3**k, 20),
    "factorial numbers": values(math.factorial, 20),
    "tetrahedral numbers": values(lambda k: math.comb(k + 2, 3)),
    "sums of two triangular numbers": lambda n: any(
        is_square(8 * (n - t) + 1) for t in itertools.accumulate(range(1, n)) if t < n
    ),
}
FUNCTIONS: dict[str, Callable[[int], int]] = {
    "nth prime": lambda n: PRIMES[n - 1],
    "next prime": lambda n: next(p for p in PRIMES if p > n),
    "prime gaps": lambda n: PRIMES[n] - PRIMES[n - 1],
    "primorial": lambda n: math.prod(PRIMES[:n]),
    "sum of the first n primes": lambda n: sum(PRIMES[:n]),
    "least prime factor": lambda n: min(factors(n), default=1),
    "sum of prime factors": lambda n: sum(factors(n)),
    "sum of distinct prime factors": lambda n: sum(set(factors(n))),
    "product of divisors": lambda n: math.prod(divisors(n)),
    "sum of squares of divisors": lambda n: sigma(n, 2),
    "greatest proper divisor": lambda n: divisors(n)[-2] if n > 1 else 1,
    "number of odd divisors": lambda n: sum(k % 2 for k in divisors(n)),
    "number of unitary divisors": lambda n: 2 ** len(set(factors(n))),
    "divisor summatory function": lambda n: sum(n // k for k in range(1, n + 1)),
    "cototient": lambda n: n - phi(n),
    "sum of totatives": lambda n: sum(totatives(n)),
    "Dedekind's psi": lambda n: n // math.prod(set(factors(n))) * math.prod(p + 1 for p in set(factors(n))),
    "odd part": lambda n: n // (n & -n),
    "2-adic valuation": lambda n: factors(n).count(2),
    "integer square root": math.isqrt,
    "lcm of 1 to n": lambda n: math.lcm(*range(1, n + 1)),
    "Lucas numbers": lucas,
    "Catalan numbers": lambda n: math.comb(2 * n, n) // (n + 1),
    "central binomial coefficient": lambda n: math.comb(2 * n, n),
    "square pyramidal numbers": lambda n: sum(k * k for k in range(n + 1)),
    "partitions into distinct parts": lambda n: partitions(n, list(range(1, n + 1)), False),
    "partitions into primes": lambda n: partitions(n, PRIMES, True),
    "multiplicative partitions": factorisations,
    "Goldbach partitions": lambda n: sum(is_prime(n - p) for p in PRIMES if 2 * p <= n),
    "binary weight": int.bit_count,
}


def targets(sets: dict[str, Callable[[int], bool]], functions: dict[str, Callable[[int], int]]) -> list[object]:
    common = {"oeis": None, "am": False}
    listed: list[object] = []
    for name, holds in sets.items():
        members = list(itertools.islice(filter(holds, range(2, TOP + 1)), 30))
        listed.append(
            {"name": name, "kind": "number-set", "need": min(25, len(members)), "examples": members, **common}
        )
    for name, function in functions.items():
        listed.append(
            {"name": name, "kind": "number-function", "examples": list(map(function, range(1, 31))), **common}
        )
    return listed


if __name__ == "__main__":
    print(json.dumps(targets(SETS, FUNCTIONS)))
