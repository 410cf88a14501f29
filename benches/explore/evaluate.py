"""A second evaluator of the explorer's terms. It shares no code with the first, and its integers are unbounded."""

import itertools
import math
import operator
import random
from collections.abc import Callable, Iterator
from functools import cache, reduce
from typing import Any

import numpy as np

HUGE = 10**80  # values above this are not computed
STEPS = 4_000_000  # about the most that one table may take

Value = Any  # a number, a truth value, a list of numbers, or None for "no value"
Unary = Callable[[int], Value]
Binary = Callable[[Any, Any], Value]


class Unknown(Exception):
    """The value is out of reach."""


def power(a: int, b: int) -> int:
    if a > 1 and b * math.log10(a) > math.log10(HUGE):
        raise Unknown
    return a**b


# Operations that would be too slow by their definitions. One is used only if it agrees with the definition on a grid.
SHORTCUTS: list[Binary] = [
    *(operator.add, operator.mul, min, max, power, operator.eq, operator.le),
    lambda a, b: a - b if a >= b else None,
    lambda a, b: a // b if b else None,
    lambda a, b: a % b if b else None,
    lambda a, b: a // b if a and b and a % b == 0 else None,
    lambda a, b: math.gcd(a, b) if a and b else None,
    lambda a, b: math.lcm(a, b) if a and b else None,
    lambda a, b: b % a == 0 if a else b == 0,
]
PRIMITIVES: dict[str, Callable[..., Value]] = {
    "not": operator.not_,
    "equal": operator.eq,
    "less": operator.lt,
    "at-most": operator.le,
    "plus": operator.add,
    "minus": SHORTCUTS[7],
    "times": operator.mul,
    "over": SHORTCUTS[8],
    "modulo": SHORTCUTS[9],
    "empty": operator.not_,
    "first": lambda bag: bag[0] if bag else None,
    "rest": lambda bag: bag[1:] if bag else None,
    "insert": lambda atom, bag: tuple(sorted((atom, *bag))),
}


def bags(most: int) -> list[tuple[int, ...]]:
    return [bag for size in range(most + 1) for bag in itertools.combinations_with_replacement(range(3), size)]


def unpack(tagged: dict[str, Any]) -> tuple[str, list[Any]]:
    ((form, parts),) = tagged.items()
    return form, parts if isinstance(parts, list) else [parts]


def table(values: list[Value]) -> Unary:
    def look_up(n: int) -> Value:
        if n >= len(values):
            raise Unknown
        return values[n]

    return look_up


def known(function: Unary, top: int) -> Iterator[tuple[int, Value]]:
    """The values from 1 on, until the first that is out of reach."""
    try:
        for n in range(1, top + 1):
            yield n, function(n)
    except Unknown:
        return


def first_value(rising: Callable[[int], int], low: int, goal: int) -> int | None:
    """The least x at which a function that never falls gives the goal."""
    for x in range(low, min(goal, 3000) + 1):
        if (value := rising(x)) >= goal or (x > 64 and value == rising(x - 1)):
            return x if value == goal else None
    if goal > 3000:
        raise Unknown
    return None


class World:
    """The concepts of a report, to `top`. The concept `shuffled` has its values dealt out at random."""

    def __init__(self, concepts: list[dict[str, Any]], top: int, shuffled: int | None = None) -> None:
        self.concepts = {int(concept["id"][1:]): concept for concept in concepts}
        self.top, self.shuffled = top, shuffled
        self.one, self.two, self.members = cache(self._one), cache(self._two), cache(self._members)

    def run(self, program: dict[str, Any], node: Any, arguments: list[Value]) -> Value:
        form, parts = unpack(node)
        if form == "argument":
            return arguments[parts[0]]
        if form == "constant":
            return None if parts[0] == "none" else () if "bag" in parts[0] else unpack(parts[0])[1][0]
        head, operands = parts
        if head in ("if", "and", "or"):
            test = self.run(program, operands[0], arguments)
            if test is None or (head, test) in (("and", False), ("or", True)):
                return test
            return self.run(program, operands[2 if head == "if" and not test else 1], arguments)
        values = [self.run(program, operand, arguments) for operand in operands]
        if None in values:
            return None
        if form == "apply":
            return PRIMITIVES[head](*values)
        callee = program if head is None else self.concepts[head]["term"]["written"]
        return self.run(callee, callee["body"], values)

    def written(self, term: dict[str, Any], *arguments: Value) -> Value:
        """The value of a term that rests on a written definition."""
        form, parts = unpack(term)
        if form == "written":
            return self.run(parts[0], parts[0]["body"], list(arguments))
        inner = self.concepts[parts[0]]["term"]
        if form == "canonical":
            return len(next(bag for bag in bags(12) if self.written(inner, bag, arguments[0])))
        tallies = iter((0,) * n for n in arguments)
        value = self.written(
            inner, *(next(tallies) if of == "bag" else 0 for of in inner["written"]["signature"]["takes"])
        )
        return len(value) if isinstance(value, tuple) else value

    def _two(self, concept: int) -> Binary:
        defined = self.binary(self.concepts[concept]["term"])
        if self.concepts[concept]["kind"].startswith("bag"):
            return defined
        grid = {(a, b): defined(a, b) for a in range(10) for b in range(10)}
        fast = next((f for f in SHORTCUTS if all(f(*at) == value for at, value in grid.items())), defined)
        return lambda a, b: None if a is None or b is None else fast(a, b)

    def identity(self, op: Binary) -> int | None:
        return next((e for e in (0, 1) if all(op(a, e) == a for a in range(1, 9))), None)

    def binary(self, term: dict[str, Any]) -> Binary:
        form, parts = unpack(term)
        if form in ("written", "restricted"):
            return lambda a, b: self.written(term, a, b)
        op = self.two(parts[0])

        def exhaust(a: int, b: int) -> tuple[Value, Value]:
            rounds = 0
            while (rest := op(a, b)) not in (None, a):
                a, rounds = rest, rounds + 1
            return (a, rounds) if rest is None else (None, None)

        def undo(a: int, b: int) -> Value:
            return first_value(lambda x: op(x, b) if parts[1] == "left" else op(b, x), 1, a) if a and b else None

        forms: dict[str, Binary] = {
            "repeat": lambda a, b: reduce(lambda total, _: op(a, total), range(b), self.identity(op)),
            "residue": lambda a, b: exhaust(a, b)[0],
            "rounds": lambda a, b: exhaust(a, b)[1],
            "undo": undo,
            "reaches": lambda a, b: first_value(lambda x: op(a, x), 0, b) is not None,
            "meet": lambda a, b: max(x for x in range(1, a + 1) if op(x, a) and op(x, b)) if a and b else None,
            "join": lambda a, b: next(x for x in itertools.count(1) if op(a, x) and op(b, x)) if a and b else None,
            "level": lambda a, b: op(a, b) == parts[1],
            "unrelated": lambda a, b: not op(a, b),
        }
        return forms[form]

    def _one(self, concept: int | None) -> Unary:
        if concept is None:
            return lambda n: n
        term = self.concepts[concept]["term"]
        if "restricted" in term:
            small = [self.written(term, n) for n in range(1, 40)]
            shift = small[0] - 1
            assert small == [n + shift for n in range(1, 40)], "only shifts are known to come from bags"
            return lambda n: None if n is None or n + shift < 0 else n + shift
        function = self.unary(term)
        if concept == self.shuffled:
            values = [value for _, value in known(function, self.top)]
            function = table([None, *values[:7], *random.Random(concept).sample(values[7:], len(values[7:]))])
        if self.concepts[concept]["kind"] == "number-set":
            return cache(lambda n: None if n is None else function(n) if n else self.has_zero(term, function))
        return cache(lambda n: None if n is None else function(n))

    def has_zero(self, term: dict[str, Any], holds: Unary) -> bool:
        """Whether a reader would take 0 for a member: by the class's period, or else by its definition."""
        form, p = unpack(term)
        if form == "not":
            return not self.one(p[0])(0)
        if form == "range" and p[1] is None:
            inner, parts = unpack(self.concepts[p[0]]["term"])
            is_sum = inner == "accumulate" and self.is_additive(parts[0])
            return is_sum or 0 in (self.one(p[0])(0), self.one(p[0])(1))
        if (
            form != "written"
            and all(holds(n) == holds(n + 120) for n in range(60, 240))
            and any(map(holds, range(60, 180)))
        ):
            return bool(holds(120))
        return bool(holds(0))

    def _members(self, concept: int) -> tuple[list[int], int]:
        """A class's members, and how far they are all known."""
        values = list(known(self.one(concept), self.top))
        return [n for n, is_member in values if is_member], len(values)

    def unary(self, term: dict[str, Any]) -> Unary:
        form, p = unpack(term)
        one, two = self.one, self.two
        pointwise: dict[str, Unary] = {
            "written": lambda n: self.written(term, n),
            "canonical": lambda n: self.written(term, n),
            "tallies": lambda n: n > 0,
            "coalesce": lambda n: two(p[0])(n, n),
            "fix": lambda n: two(p[0])(p[2], n) if p[1] == "left" else two(p[0])(n, p[2]),
            "compose": lambda n: one(p[0])(one(p[1])(n)),
            "combine": lambda n: two(p[0])(one(p[1])(n), one(p[2])(n)),
            "compare": lambda n: n > 0 and bool(two(p[0])(one(p[1])(n), one(p[2])(n))),
            "where": lambda n: n > 0 and one(p[0])(n) == p[1],
            "not": lambda n: n > 0 and not one(p[0])(n),
            "both": lambda n: bool(one(p[0])(n) and one(p[1])(n)),
            "except": lambda n: bool(one(p[0])(n) and not one(p[1])(n)),
            "preimage": lambda n: n > 0 and bool(one(p[1])(one(p[0])(n))),
            "stays": lambda n: bool(one(p[1])(n) and one(p[1])(one(p[0])(n))),
            "proper": lambda n: [k for k in one(p[0])(n) if k != n] if n else None,
            "sift": lambda n: [k for k in one(p[0])(n) if one(p[1])(k)] if n else None,
        }
        return pointwise.get(form) or table([None, *getattr(self, f"all_{form}")(*p)])

    def rows(self, concept: int | None) -> list[Value]:
        return [value for _, value in known(self.one(concept), self.top)]

    def running(self, operation: int, values: list[Value]) -> list[Value]:
        totals = itertools.accumulate(values, self.two(operation))
        fitting = itertools.takewhile(lambda total: total is None or total < HUGE, totals)
        return list(fitting)

    def marks(self, values: list[Value], top: int) -> list[bool]:
        found = set(values)
        return [n in found for n in range(1, top + 1)]

    def pairs(
        self, operation: int, lefts: Any, rights: Callable[[int], Any], top: int
    ) -> Iterator[tuple[int, int, int]]:
        """Each a, b and a ∘ b up to `top`, for an operation that never falls."""
        op = self.two(operation)
        for a in lefts:
            for b in rights(a):
                if (n := op(a, b)) > top or (b > 64 and n == 1):
                    break
                yield a, b, n

    def is_additive(self, operation: int) -> bool:
        return self.two(operation)(50, 60) == 110

    # Each `all_FORM` gives the values of a term of that form at 1, 2, 3, …

    def all_sources(self, operation: int) -> list[Value]:
        top = min(self.top, 2000) if self.is_additive(operation) else self.top
        found: list[set[int]] = [set() for _ in range(top + 1)]
        for a, _, n in self.pairs(operation, range(1, top + 1), lambda _: range(1, top + 1), top):
            found[n].add(a)
        return [sorted(bag) for bag in found[1:]]

    def all_related(self, relation: int) -> list[Value]:
        holds = self.two(relation)
        return [[k for k in range(1, n + 1) if holds(k, n)] for n in range(1, min(self.top, 2000) + 1)]

    def all_count(self, collection: int) -> list[Value]:
        sizes = [len(bag) for bag in self.rows(collection)]
        # Counting coprime numbers one by one stops early. Euler's product takes over if it agrees that far.
        euler = np.arange(self.top + 1)
        if len(sizes) < self.top:
            for p in (p for p in range(2, self.top + 1) if euler[p] == p):
                euler[p::p] -= euler[p::p] // p
        return euler[1:].tolist() if euler[1 : len(sizes) + 1].tolist() == sizes and len(sizes) < self.top else sizes

    def all_fold(self, operation: int, collection: int, function: int | None) -> list[Value]:
        op, f, bags = self.two(operation), self.one(function), self.one(collection)
        empty = self.identity(op)
        return [v for _, v in known(lambda n: reduce(op, map(f, bags(n))) if bags(n) else empty, self.top)]

    def all_inverse(self, function: int) -> list[Value]:
        sources = {value: n for n, value in reversed(list(enumerate(self.rows(function), 1)))}
        return [sources.get(n) for n in range(1, min(self.top, max(sources)) + 1)]

    def all_recur(self, operation: int, second: int) -> list[Value]:
        values = [1, second]
        while values[-1] < HUGE and len(values) < self.top:
            values.append(self.two(operation)(values[-1], values[-2]))
        return values

    def all_accumulate(self, operation: int, function: int | None) -> list[Value]:
        return self.running(operation, self.rows(function))

    def all_amass(self, operation: int, members: int) -> list[Value]:
        return self.running(operation, self.members(members)[0])

    def all_census(self, members: int) -> list[Value]:
        return list(itertools.accumulate(map(int, self.rows(members))))

    def all_nth(self, members: int) -> list[Value]:
        return self.members(members)[0]

    def all_gap(self, members: int) -> list[Value]:
        return [b - a for a, b in itertools.pairwise(self.members(members)[0])]

    def all_next(self, members: int) -> list[Value]:
        return [b for a, b in itertools.pairwise([1, *self.members(members)[0]]) for _ in range(a, b)]

    def all_range(self, function: int, members: int | None) -> list[Value]:
        values = self.rows(function)
        top = min(self.top, values[-1]) if values == sorted(values) else len(values) - 1
        if members is not None:
            listed, reach = self.members(members)
            values, top = [values[n - 1] for n in listed if n <= len(values)], min(top, reach - 1)
        return self.marks(values, top)

    def all_records(self, function: int) -> list[Value]:
        values = [-1 if value is None else value for value in self.rows(function)]
        return [value > best for value, best in zip(values, itertools.accumulate([-1, *values], max), strict=False)]

    def all_splits(self, operation: int, members: int) -> list[Value]:
        listed, top = self.members(members)
        counts = np.zeros(top + 1, dtype=np.int64)
        if self.is_additive(operation):
            counts[listed] = 1
            ordered = np.rint(np.fft.irfft(np.fft.rfft(counts, 2 * top + 2) ** 2)).astype(np.int64)[: top + 1]
            ordered[::2] += counts[: top // 2 + 1]
            return (ordered[1:] // 2).tolist()
        place = {a: at for at, a in enumerate(listed)}
        for _, _, n in self.pairs(
            operation, listed, lambda a: (listed[at] for at in range(place[a], len(listed))), top
        ):
            counts[n] += 1
        return counts[1:].tolist()

    def all_pairs(self, operation: int, members: int) -> list[Value]:
        return [count > 0 for count in self.all_splits(operation, members)]

    def decompose(self, operation: int, members: int, repeats: str) -> tuple[list[int], list[list[int]]]:
        listed, top = self.members(members)
        if self.is_additive(operation):
            top = min(top, next((part for at, part in enumerate(listed) if at * part > STEPS), top))
        start = self.identity(self.two(operation)) or 0
        ways, parts = [int(n == start) for n in range(top + 1)], [list[int]() for _ in range(top + 1)]
        for part in (part for part in listed if part != start):
            moves = list(self.pairs(operation, [part], lambda _: range(start, top + 1), top))
            for _, before, n in moves if repeats == "allowed" else reversed(moves):
                if ways[before] and not ways[n]:
                    parts[n] = [*parts[before][:40], part]
                ways[n] += ways[before]
        return ways[1:], parts[1:]

    def all_ways(self, operation: int, members: int, repeats: str) -> list[Value]:
        return self.decompose(operation, members, repeats)[0]

    def all_parts(self, operation: int, members: int, repeats: str) -> list[Value]:
        return self.decompose(operation, members, repeats)[1]
