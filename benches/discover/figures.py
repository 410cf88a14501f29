"""The figures of docs/discover.md. Every table is simulated, and benches/laws judges every law."""

import argparse
import csv
import json
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parent / "laws"))

import hidden
from formulas import evaluate, parse
from judge import judge
from problems import read_problem, read_suite
from tables import Conditions, Table

SUITES = HERE.parent / "laws" / "suites"
NOISE = 0.01
AGREEMENT = 0.95  # the share of rows that the reported boundary must put on the true side

Outcomes = Iterator[tuple[str, str]]


def run(binary: Path, *arguments: str | Path) -> dict[str, Any]:
    return json.loads(subprocess.run([binary, *arguments, "--json"], capture_output=True, check=True).stdout)


def hidden_classes(binary: Path, seed: int, folder: Path) -> Outcomes:
    for problem in read_suite(SUITES / "hidden.txt"):
        yield problem.name, hidden.grade(binary, hidden.distinct_groups(problem, NOISE, seed), 10, folder)


def cluster_then_laws(binary: Path, seed: int, folder: Path) -> Outcomes:
    """The same tables and the same scorer, with two commands standing in for `abduce discover`."""
    stand_in = folder / "stand-in"
    stand_in.write_text(f'#!/bin/sh\nexec "{sys.executable}" "{HERE / "two_steps.py"}" "{binary}" "$@"\n')
    stand_in.chmod(0o755)
    return hidden_classes(stand_in, seed, folder)


def regimes(binary: Path, seed: int, folder: Path) -> Outcomes:
    lines = (line for line in (HERE / "regimes.txt").read_text().splitlines() if not line.startswith("#"))
    for line in lines:
        yield line.split(" | ")[0], two_regimes(binary, line, seed, folder / "table.csv")


def two_regimes(binary: Path, line: str, seed: int, path: Path) -> str:
    name, below, above, boundary, variables, rows = line.split(" | ")
    conditions = Conditions(rows=int(rows), noise=NOISE, relative_noise=True, seed=seed)
    # One name and one seed give both tables the same inputs and the same relative errors.
    sides = [Table(read_problem(f"{name} | {law} | {variables}"), conditions) for law in (below, above)]
    outcome, inputs = sides[0].problem.law.outcome, [variable.symbol for variable in sides[0].problem.variables]
    symbols = {symbol.name: symbol for symbol in [*inputs, outcome]}

    def is_above(term: str, at: float) -> np.ndarray:
        return evaluate(parse(term, symbols), sides[0].clean) >= at

    term, at = boundary.split(" = ")
    truth = is_above(term, float(at))
    columns = [np.where(truth, sides[1].observed[symbol], sides[0].observed[symbol]) for symbol in symbols.values()]
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([list(symbols), *np.column_stack(columns).tolist()])

    result = run(binary, "discover", path)
    if len(result["boundaries"]) != 1:
        return f"{len(result['boundaries'])} boundaries, {result['classes']} classes"
    found = result["boundaries"][0]
    if outcome.name in found["term"] or np.mean(is_above(found["term"], found["at"]) == truth) < AGREEMENT:
        return f"boundary at {found['term']} = {found['at']:.4g}"
    for table, law, own in zip(sides, result["laws"], (~truth, truth)):
        table.columns, table.target = symbols, outcome.name
        table.clean = {symbol: values[own] for symbol, values in table.clean.items()}
        if (grade := judge([law], table).grade) != "recovered":
            return f"{grade}: {law['text']}"
    return "recovered"


def noise(binary: Path, seed: int, folder: Path) -> Outcomes:
    for problem in read_suite(SUITES / "null.txt"):
        if all(variable.sampling != "two-humps" for variable in problem.variables):
            Table(problem, Conditions(seed=seed)).write_csv(folder / "table.csv")
            result = run(binary, "discover", folder / "table.csv")
            said = [law["text"] for law in result["laws"]] + [own["statement"] for own in result["conjectures"]]
            classes = f" (but {result['classes']} classes)" if result["classes"] > 1 else ""
            yield problem.name, "; ".join(said) or f"recovered{classes}"


def main() -> None:
    figures = {"hidden": hidden_classes, "two-steps": cluster_then_laws, "regimes": regimes, "noise": noise}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("figure", choices=figures)
    parser.add_argument("--binary", type=Path, default=HERE.parents[1] / "target/release/abduce")
    parser.add_argument("--seeds", type=int, nargs="+", default=[0])
    arguments = parser.parse_args()

    def clocks() -> np.ndarray:
        return np.array([time.perf_counter(), sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])])

    right, times = 0, []
    for seed in arguments.seeds:
        with tempfile.TemporaryDirectory() as folder:
            start = clocks()
            for name, outcome in figures[arguments.figure](arguments.binary.resolve(), seed, Path(folder)):
                times.append(clocks() - start)
                right += outcome.startswith("recovered")
                print(f"seed {seed}  {name:28} {times[-1][1]:6.2f} s of CPU  {outcome}", flush=True)
                start = clocks()
    wall, cpu = (statistics.median(own) for own in zip(*times))
    print(f"right on {right} of {len(times)}; median {wall:.2f} s with the judging, and {cpu:.2f} s of CPU without")


if __name__ == "__main__":
    main()
