#!/usr/bin/env python3
"""List the ranks of twenty classical statements among the explorer's conjectures.

A statement counts only when all its parts are there, and its rank is that of the worst part. The patterns read the
printed sentences, and each match is shown so that it can be judged.
"""

import re

import runs

TOP = 300
ODDS = "the sum of (2 × k − 1) for k = 1, …, n"
CUBES = "the sum of k³ for k = 1, …, n"
COPRIME = " when a and b are coprime"


def either(one: str, other: str, link: str = "exactly when") -> list[str]:
    def left(side: str) -> str:
        return f"({side})" if side.startswith("the sum") else side

    return [f"{left(one)} {link} {other}", f"{left(other)} {link} {one}"]


# Each statement has parts, and each part the wordings that count. `…` stands for any stated exceptions.
STATEMENTS: list[tuple[str, list[list[str]]]] = [
    (
        "+ and × commute and associate",
        [["a + b = b + a"], ["a × b = b × a"], ["(a + b) + c = a + (b + c)"], ["(a × b) × c = a × (b × c)"]],
    ),
    ("× distributes; n + n = 2n", [["(a + b) × c = a × c + b × c"], either("n + n", "2 × n", "=")]),
    ("size of joined bags", [["size(join(a, b)) = size(a) + size(b)"]]),
    ("unique factorisation", [["every number is a product of primes in exactly one way…"]]),
    ("Goldbach", [["if n is even, then n is a sum of two primes, except at 2"]]),
    ("primes but 2 are odd", [["if n is prime, then n is odd, except at 2"]]),
    ("three divisors", [either("d(n) = 3", "n = k² where k is prime")]),
    ("odd d(n)", [either("n is a square", "d(n) is odd")]),
    ("sum of odd numbers", [either("n²", "the sum of the first n odd numbers", "=") + either("n²", ODDS, "=")]),
    ("sum of cubes", [either("T(n)²", CUBES, "=") + either("T(n)²", "the sum of the first n cubes", "=")]),
    ("gcd × lcm", [[f"{w} = a × b" for w in either("gcd(a, b)", "lcm(a, b)", "×")]]),
    (
        "primes by σ and φ",
        [
            [f"n is prime exactly when {w}" for w in either("σ(n)", "n + 1", "=")],
            [f"n is prime exactly when {w}" for w in either("φ(n)", "n − 1", "=")],
        ],
    ),
    ("φ over the divisors", [["(the sum of φ(k) over k in the divisors of n) = n"]]),
    ("multiplicativity", [[f"{f}(a × b) = {f}(a) × {f}(b){COPRIME}"] for f in "dσφ"]),
    ("bounds on d(n)", [["2^ω(n) ≤ d(n)"], ["d(n) ≤ 2^Ω(n)"]]),
    (
        "HR's two",
        [
            ["if σ(n) is prime, then d(n) is prime"],
            [f"if {w}, then n is a square" for w in either("n is odd", "n is refactorable", "and")],
        ],
    ),
    (
        "perfect and highly composite",
        [["if n is perfect, then n is triangular"], ["if n is highly composite, then n is abundant…"]],
    ),
    ("Fermat's two", [["if n is prime, then n divides 2^n − 2"], ["n is prime and n is a sum of two squares…"]]),
    ("Bertrand", [["at least one of the primes lies above n and at most 2 × n"]]),
    ("Legendre", [["at least one of the primes lies between any two successive squares"]]),
]


def rank(sentences: list[str], wordings: list[str]) -> int | None:
    pattern = re.compile("|".join(re.sub("…$", "(, except at .*)?", re.escape(wording)) for wording in wordings))
    return next((at for at, sentence in enumerate(sentences, 1) if pattern.fullmatch(sentence)), None)


def main() -> None:
    args, flags = runs.parser(__doc__).parse_known_args()
    sentences = [conjecture["statement"] for conjecture in runs.explore(args.binary, *flags)["conjectures"]]
    found = 0
    for number, (title, parts) in enumerate(STATEMENTS, 1):
        ranks = [rank(sentences, wordings) for wordings in parts]
        found += all(at is not None and at <= TOP for at in ranks)
        print(f"{number:2} {title}")
        for at, wordings in zip(ranks, parts, strict=True):
            print(f"   {at:6}  {sentences[at - 1]}" if at else f"   missed  {wordings[0]}")
    print(f"statements top{TOP}={found}/{len(STATEMENTS)}")


if __name__ == "__main__":
    main()
