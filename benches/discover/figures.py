"""The figures of docs/discover-figures.md. Every table is simulated, and benches/laws judges every law."""

import argparse
import json
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parent / "laws"))

import hidden
from problems import read_suite
from recipes import NOISE, Recipe
from tables import Conditions, Table

SUITES = HERE.parent / "laws" / "suites"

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


def recipes(suite: str, binary: Path, seed: int, folder: Path) -> Outcomes:
    for line in (HERE / f"{suite}.txt").read_text().splitlines()[1:]:
        recipe = Recipe(line, seed)
        path, out = folder / f"{recipe.name}-{seed}.csv", folder / "out"
        recipe.write(path)
        yield recipe.name, recipe.grade(run(binary, "discover", path, "--out", out), out)


def noise(binary: Path, seed: int, folder: Path) -> Outcomes:
    for problem in read_suite(SUITES / "null.txt"):
        if all(variable.sampling != "two-humps" for variable in problem.variables):
            Table(problem, Conditions(seed=seed)).write_csv(folder / "table.csv")
            result = run(binary, "discover", folder / "table.csv")
            said = [law["text"] for law in result["laws"]] + [own["statement"] for own in result["conjectures"]]
            classes = f" (but {result['classes']} classes)" if result["classes"] > 1 else ""
            yield problem.name, "; ".join(said) or f"recovered{classes}"


def main() -> None:
    figures: dict[str, Callable[..., Outcomes]] = {own.stem: partial(recipes, own.stem) for own in HERE.glob("*.txt")}
    figures.update({"hidden": hidden_classes, "two-steps": cluster_then_laws, "noise": noise})
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("figure", choices=sorted(figures))
    parser.add_argument("--binary", type=Path, default=HERE.parents[1] / "target/release/abduce")
    parser.add_argument("--seeds", type=int, nargs="+", default=[0])
    parser.add_argument("--keep", type=Path, help="a folder to leave the tables in")
    arguments = parser.parse_args()

    def clocks() -> np.ndarray:
        return np.array([time.perf_counter(), sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])])

    right, times = 0, []
    for seed in arguments.seeds:
        with tempfile.TemporaryDirectory() as folder:
            start = clocks()
            for name, outcome in figures[arguments.figure](
                arguments.binary.resolve(), seed, arguments.keep or Path(folder)
            ):
                times.append(clocks() - start)
                right += outcome.startswith("recovered")
                print(f"seed {seed}  {name:28} {times[-1][1]:6.2f} s of CPU  {outcome}", flush=True)
                start = clocks()
    wall, cpu = (statistics.median(own) for own in zip(*times))
    print(f"right on {right} of {len(times)}; median {wall:.2f} s with the judging, and {cpu:.2f} s of CPU without")


if __name__ == "__main__":
    main()
