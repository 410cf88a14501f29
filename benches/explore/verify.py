#!/usr/bin/env python3
"""Check the explorer's best conjectures with a separate evaluator, to 100,000 or as far as they can be computed.

A conjecture is also called a restatement if it still holds after the values of a concept that both its sides rest on
have been shuffled. A tenth as many growth rates are checked too. The exit status is 1 if any statement is false or
a restatement.
"""

import bisect
import itertools
import json
import math
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import runs
from evaluate import Unknown, World, bags, power, unpack

TOP = 100_000
SHUFFLED_TOP = 400
RATES_FROM = 1000
TABLED = ("number-set", "number-function", "number-collection")


def predicate(world: World, form: str, p: list[Any]) -> tuple[int, Callable[..., bool]]:
    """A claim's number of variables, and its truth in one case."""
    one, two = world.one, world.two
    if form in ("same", "always"):
        left = world.unary(p[0])
        right = one(p[1]) if form == "same" else lambda _: p[1]
        return 1, lambda n: (left(n) or 0) == (right(n) or 0)

    def next_member(members: int, n: int) -> int:
        listed = world.members(members)[0]
        if (at := bisect.bisect(listed, n)) == len(listed):
            raise Unknown
        return listed[at]

    def carries(a: Any, b: Any) -> bool:
        f = one(p[0])
        return (p[3] is not None and not two(p[3])(a, b)) or f(two(p[1])(a, b)) == two(p[2])(f(a), f(b))

    def closed(n: int) -> bool:
        value = one(p[0])(n)
        return value * p[1]["divisor"] == sum(c * n**k * power(b, n) for c, k, b in p[1]["terms"])

    def grows(n: int) -> bool:
        if n < RATES_FROM:
            return True
        rate = p[1]["millionths"] / 1e6 * n ** (p[1]["half_powers"] / 2) * math.log(n) ** (p[1]["half_logs"] / 2)
        return abs(one(p[0])(n) / rate - 1) <= p[1]["percent"] / 100

    claims: dict[str, tuple[int, Callable[..., bool]]] = {
        "subset": (1, lambda n: not one(p[0])(n) or bool(one(p[1])(n))),
        "at-most": (1, lambda n: None not in (one(p[0])(n), one(p[1])(n)) and one(p[0])(n) <= one(p[1])(n)),
        "within": (1, lambda n: next_member(p[0], n) <= one(p[1])(n)),
        "separates": (1, lambda n: not one(p[1])(n) or next_member(p[0], n) < next_member(p[1], n)),
        "closed": (1, closed),
        "grows": (1, grows),
        "commutes": (2, lambda a, b: two(p[0])(a, b) == two(p[0])(b, a)),
        "associates": (3, lambda a, b, c: two(p[0])(two(p[0])(a, b), c) == two(p[0])(a, two(p[0])(b, c))),
        "distributes": (
            3,
            lambda a, b, c: two(p[0])(two(p[1])(a, b), c) == two(p[1])(two(p[0])(a, c), two(p[0])(b, c)),
        ),
        "balances": (2, lambda a, b: two(p[0])(two(p[1])(a, b), two(p[2])(a, b)) == two(p[0])(a, b)),
        "carries": (2, carries),
    }
    return claims[form]


def check(world: World, conjecture: dict[str, Any]) -> tuple[int, Any]:
    """The number of cases decided, and a counterexample if there is one."""
    arity, holds = predicate(world, *unpack(conjecture["claim"]))
    is_of_bags = world.concepts[int(conjecture["concepts"][0][1:])]["kind"].startswith("bag")
    values = bags(4 if arity == 2 else 3) if is_of_bags else range(1, round(world.top ** (1 / arity)) + 1)
    decided = 0
    for case in itertools.product(values, repeat=arity):
        try:
            if not holds(*case) and not (arity == 1 and case[0] in conjecture["exceptions"]):
                return decided, case
            decided += 1
        except Unknown:
            continue
    return decided, None


def ancestors(world: World, ids: list[str]) -> set[int]:
    """These concepts of one number, and all those in their definitions."""
    tabled = [concept for name in ids if (concept := world.concepts.get(int(name[1:]))) and concept["kind"] in TABLED]
    own = {int(concept["id"][1:]) for concept in tabled if not {"tallies", "restricted"} & set(concept["term"])}
    return own.union(*(ancestors(world, concept["parents"]) for concept in tabled))


def is_restatement(world: World, conjecture: dict[str, Any]) -> bool:
    form, _ = unpack(conjecture["claim"])
    if form not in ("same", "always", "subset", "at-most"):
        return False
    first, *others = conjecture["concepts"]
    is_one_sided = form == "always" or conjecture["claim"][form][1] is None
    shared = (
        ancestors(world, [first, *others]) if is_one_sided else ancestors(world, [first]) & ancestors(world, others)
    )
    for concept in shared:
        decided, witness = check(World(list(world.concepts.values()), SHUFFLED_TOP, concept), conjecture)
        if witness is None and decided > 20:
            return True
    return False


def main() -> None:
    parser = runs.parser(__doc__)
    parser.add_argument("--result", type=Path, metavar="FILE", help="check this saved result.json, and run nothing")
    parser.add_argument("--best", type=int, default=100, metavar="N", help="how many conjectures to check")
    args, flags = parser.parse_known_args()
    report = json.loads(args.result.read_text(encoding="utf-8")) if args.result else runs.explore(args.binary, *flags)
    world, false, restated = World(report["concepts"], TOP), 0, 0
    best = report["conjectures"][: args.best] + report["approximations"][: args.best // 10]
    for rank, conjecture in enumerate(best, 1):
        decided, witness = check(world, conjecture)
        is_restated = is_restatement(world, conjecture)
        false, restated = false + (witness is not None), restated + is_restated
        verdict = f"FALSE at {witness}" if witness else "RESTATEMENT" if is_restated else "holds"
        print(f"{rank:4} {verdict} ({decided} cases)  {conjecture['statement']}", flush=True)
    print(f"verify checked={len(best)} false={false} restatements={restated}")
    sys.exit(bool(false or restated))


if __name__ == "__main__":
    main()
