"""Simulated tables that are put together from several laws, and the judging of what `abduce discover` says of them.

A recipe is a line `name | law; law | division | variables | options`. The division is a term with the values at which
one law gives way to the next (`x = 0.4 0.7`), or else each law's share of the rows (`85 15`). Variables are as in
benches/laws. The options are `rows` and `dummies`, the number of irrelevant columns.
"""

import csv
import re
from pathlib import Path
from typing import Any

import numpy as np
from formulas import evaluate, parse
from judge import judge
from problems import read_problem
from tables import Conditions, Table

NOISE = 0.01
AGREEMENT = 0.95  # the share of rows that must be put on the true side of each boundary, or in the true class


class Recipe:
    def __init__(self, line: str, seed: int) -> None:
        self.name, laws, division, variables, options = line.split(" | ")
        sizes = {key: int(value) for key, value in (option.split("=") for option in options.split())}
        conditions = Conditions(sizes["rows"], NOISE, relative_noise=True, dummies=sizes.get("dummies", 0), seed=seed)
        # One name and one seed give every law the same inputs and the same relative errors.
        self.parts = [draw(self.name, law, variables, conditions) for law in laws.split("; ")]
        first = self.parts[0]
        self.outcome = first.problem.law.outcome
        self.symbols = {symbol.name: symbol for symbol in first.observed}
        term, self.has_ranges, numbers = division.rpartition(" = ")
        values = np.array(numbers.split(), float)
        if self.has_ranges:
            self.truth = self.ranges(term, values)
        else:
            self.truth = np.random.default_rng(seed).choice(len(values), conditions.rows, p=values / values.sum())

    def ranges(self, term: str, cuts: Any) -> np.ndarray:
        return np.searchsorted(cuts, evaluate(parse(term, self.symbols), self.parts[0].clean), side="right")

    def write(self, path: Path) -> None:
        columns = [np.choose(self.truth, [part.observed[own] for part in self.parts]) for own in self.symbols.values()]
        with path.open("w", newline="") as file:
            csv.writer(file).writerows([list(self.symbols), *np.column_stack(columns).tolist()])

    def grade(self, result: dict[str, Any], out: Path) -> str:
        """`recovered` if the classes are the true ones, and each has its true law."""
        count, boundaries = len(self.parts), result["boundaries"]
        if result["classes"] != count or len(boundaries) != (count - 1 if self.has_ranges else 0):
            return f"{result['classes']} classes that differ in {result['differ_in']}"
        if count == 1:
            return "recovered"
        if self.has_ranges:
            term, cuts = boundaries[0]["term"], [own["at"] for own in boundaries]
            if self.outcome.name in re.findall(r"\w+", term):
                return f"boundary on {term}"
            classes = self.ranges(term, cuts)
        else:
            with (out / "memberships.csv").open() as file:
                classes = np.array([int(row["class"]) - 1 for row in csv.DictReader(file)])
        class_of = [int(np.bincount(classes[self.truth == own]).argmax()) for own in range(count)]
        if len(set(class_of)) < count or np.mean(np.take(class_of, self.truth) == classes) < AGREEMENT:
            return "wrong classes" + "".join(f", boundary at {own['term']} = {own['at']:.4g}" for own in boundaries)
        for own, (table, found) in enumerate(zip(self.parts, class_of)):
            law = law_of_class(result, found)
            table.columns, table.target = self.symbols, self.outcome.name
            table.clean = {symbol: values[self.truth == own][:1000] for symbol, values in table.clean.items()}
            if (grade := grade_law(law, table)) != "recovered":
                return f"{grade}: {law['text']}"
        return "recovered"


def draw(name: str, law: str, variables: str, conditions: Conditions) -> Table:
    outcome, formula = law.split(" = ")
    if not is_number(formula):
        return Table(read_problem(f"{name} | {law} | {variables}"), conditions)
    # `Table` needs a law with a column in it, so a plateau borrows the relative errors of one.
    table = draw(name, f"{outcome} = {variables.split()[0]}", variables, conditions)
    symbol = table.problem.law.outcome
    table.observed[symbol] = float(formula) * table.observed[symbol] / table.clean[symbol]
    table.clean[symbol] = np.full(conditions.rows, float(formula))
    return table


def is_number(formula: str) -> bool:
    return re.fullmatch(r"[-\d.]+(e[-+]?\d+)?", formula) is not None


def grade_law(law: dict[str, Any], table: Table) -> str:
    values = table.clean[table.problem.law.outcome]
    if np.ptp(values) > 0:
        return judge([law], table).grade
    return "recovered" if is_number(law["rhs"]) and abs(float(law["rhs"]) / values[0] - 1) < NOISE else "wrong"


def law_of_class(result: dict[str, Any], place: int) -> dict[str, Any]:
    """The law of the class at `place`, solved for its column, with that class's constants written in."""
    law = result["laws"][result["profiles"][place]["law"] or 0]
    formula = law["formula"]
    for name, constant in law.get("formula_constants", {}).items():
        formula = re.sub(rf"\b{name}\b", f"({constant['values'][str(place + 1)]!r})", formula)
    return {"lhs": law["solved_for"], "rhs": formula, "text": law["text"]}
