#!/usr/bin/env python3
"""Print a third file of targets for score.py: sequences of elementary number theory that are harder to reach."""

import itertools
import json
import math
from collections.abc import Callable

from held_out import PRIMES, divisors, factors, is_prime, is_square, partitions, phi, sigma, targets, values


def is_squarefree(n: int) -> bool:
    return len(set(factors(n))) == len(factors(n))


def is_sum(n: int, is_part: Callable[[int], bool]) -> bool:
    return any(is_part(k) and is_part(n - k) for k in range(1, n // 2 + 1))


def records(function: Callable[[int], int]) -> Callable[[int], bool]:
    return lambda n: all(function(k) < function(n) for k in range(n - 1, 0, -1))


def count(holds: Callable[[int], bool]) -> Callable[[int], int]:
    return lambda n: sum(map(holds, range(1, n + 1)))


def total(function: Callable[[int], int]) -> Callable[[int], int]:
    return lambda n: sum(map(function, range(1, n + 1)))


def unitary(n: int) -> list[int]:
    return [k for k in divisors(n) if math.gcd(k, n // k) == 1]


CUBES = {k**3 for k in range(1, 30)}
SETS: dict[str, Callable[[int], bool]] = {
    "values of the totient": values(phi),
    "primes 4k + 3": lambda n: is_prime(n) and n % 4 == 3,
    "lesser of cousin primes": lambda n: is_prime(n) and is_prime(n + 4),
    "averages of twin primes": lambda n: is_prime(n - 1) and is_prime(n + 1),
    "primes less one": lambda n: is_prime(n + 1),
    "primes plus one": lambda n: is_prime(n - 1),
    "twice the primes": lambda n: n % 2 == 0 and is_prime(n // 2),
    "primes with a prime index": lambda n: is_prime(n) and is_prime(count(is_prime)(n)),
    "primes k² + 1": lambda n: is_prime(n) and is_square(n - 1),
    "k with k² + 1 prime": lambda n: is_prime(n * n + 1),
    "squarefree semiprimes": lambda n: len(factors(n)) == 2 and is_squarefree(n),
    "odd composites": lambda n: n % 2 == 1 and not is_prime(n),
    "odd semiprimes": lambda n: n % 2 == 1 and len(factors(n)) == 2,
    "odd squares": lambda n: n % 2 == 1 and is_square(n),
    "cubefree numbers": lambda n: all(n % p**3 for p in factors(n)),
    "numbers with four divisors": lambda n: len(divisors(n)) == 4,
    "numbers with evenly many prime factors": lambda n: len(factors(n)) % 2 == 0,
    "squares and twice squares": lambda n: sigma(n) % 2 == 1,
    "sums of two cubes": lambda n: any(n - cube in CUBES for cube in CUBES),
    "not sums of two positive squares": lambda n: not is_sum(n, is_square),
    "primorial numbers": values(lambda k: math.prod(PRIMES[:k]), 10),
    "balanced numbers": lambda n: sigma(n) % phi(n) == 0,
    "numbers divisible by their totient": lambda n: n % phi(n) == 0,
    "records of the sum of proper divisors": records(lambda n: sigma(n) - n),
    "pentagonal numbers": values(lambda k: k * (3 * k - 1) // 2),
    "hexagonal numbers": values(lambda k: k * (2 * k - 1)),
}
FUNCTIONS: dict[str, Callable[[int], int]] = {
    "totient summatory function": total(phi),
    "sum of the sums of divisors": total(sigma),
    "sum of cubes of divisors": lambda n: sigma(n, 3),
    "sum of odd divisors": lambda n: sum(k for k in divisors(n) if k % 2),
    "sum of unitary divisors": lambda n: sum(unitary(n)),
    "sum of squarefree divisors": lambda n: sum(filter(is_squarefree, divisors(n))),
    "number of square divisors": lambda n: sum(map(is_square, divisors(n))),
    "greatest square divisor": lambda n: max(filter(is_square, divisors(n))),
    "squarefree part": lambda n: n // max(filter(is_square, divisors(n))),
    "n over its radical": lambda n: n // math.prod(set(factors(n))),
    "ordered factorisations into three": lambda n: sum(len(divisors(k)) for k in divisors(n)),
    "divisors of n²": lambda n: len(divisors(n * n)),
    "Pillai's function": lambda n: sum(math.gcd(k, n) for k in range(1, n + 1)),
    "n times its totient": lambda n: n * phi(n),
    "gcd of n and its sum of divisors": lambda n: math.gcd(n, sigma(n)),
    "excess of prime factors": lambda n: len(factors(n)) - len(set(factors(n))),
    "prime factors of n!": total(lambda n: len(factors(n))),
    "twos in n!": total(lambda n: factors(n).count(2)),
    "greatest power of two dividing n": lambda n: n & -n,
    "count of squarefree numbers": count(is_squarefree),
    "count of semiprimes": count(lambda n: len(factors(n)) == 2),
    "sum of factorials": total(math.factorial),
    "even double factorial": lambda n: 2**n * math.factorial(n),
    "partitions into squares": lambda n: partitions(n, [k * k for k in range(1, 7)], True),
    "partitions into distinct primes": lambda n: partitions(n, PRIMES, False),
    "sum of the first n fourth powers": total(lambda n: n**4),
    "nth squarefree number": lambda n: next(itertools.islice(filter(is_squarefree, itertools.count(1)), n - 1, None)),
}

if __name__ == "__main__":
    print(json.dumps(targets(SETS, FUNCTIONS)))
