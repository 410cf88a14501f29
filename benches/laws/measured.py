"""Score `abduce laws` on measured tables: the first law must have the accepted form, and fit as that form can."""

import argparse
import csv
import json
import subprocess
import time
from pathlib import Path
from typing import Any

import numpy as np
import sympy
from scipy.optimize import least_squares

from formulas import evaluate, parse
from score import Solver

Columns = dict[sympy.Symbol, np.ndarray]
HERE = Path(__file__).parent
SAME_FORM = 1e-6
WORST_MISFIT = 2.0  # times the accepted form's own misfit, unless the case says otherwise


def read(path: Path) -> tuple[Columns, dict[str, np.ndarray]]:
    """The numeric and the text columns. Rows with a zero in a large table are recording slips, and are left out."""
    header, *rows = csv.reader(path.read_text().splitlines())
    if len(rows) > 1000:
        rows = [row for row in rows[:: len(rows) // 1000] if "0.0" not in row]
    numbers, texts = {}, {}
    for title, cells in zip(header, zip(*rows)):
        name = title.split(" [")[0]
        try:
            numbers[sympy.Symbol(name)] = np.array(cells, float)
        except ValueError:
            texts[name] = np.array(cells)
    return numbers, texts


def implied(law: dict[str, Any], outcome: sympy.Symbol, rows: Columns, texts: dict[str, np.ndarray]) -> np.ndarray:
    """The outcome that the law gives for each row, by Newton's method from the recorded one."""
    values = rows | {
        sympy.Symbol(name): np.array([constant["values"][label] for label in texts[constant["by"]]])
        for name, constant in (law.get("constants") or {}).items()
    }
    names = {symbol.name: symbol for symbol in values}
    relation = parse(law["lhs"], names) - parse(law["rhs"], names)
    step = relation / relation.diff(outcome)
    for _ in range(40):
        values[outcome] = values[outcome] - evaluate(step, values)
    return values[outcome]


def fitted(
    text: str, start: dict[str, float], rows: Columns, goal: np.ndarray, groups: np.ndarray, loss: str
) -> np.ndarray:
    """The form's values after fitting it to `goal`, in each group apart."""
    constants = [sympy.Symbol(name) for name in start]
    form = parse(text, {symbol.name: symbol for symbol in [*rows, *constants]})
    result = np.empty(len(goal))
    for group in set(groups):
        inside = groups == group
        part = {symbol: values[inside] for symbol, values in rows.items()}

        def values(numbers: np.ndarray, part: Columns = part) -> np.ndarray:
            return evaluate(form, part | dict(zip(constants, numbers)))

        def residuals(numbers: np.ndarray, wanted: np.ndarray = goal[inside]) -> np.ndarray:
            return np.nan_to_num(values(numbers) / wanted - 1, nan=1e9, posinf=1e9, neginf=1e9)

        tight = {"xtol": 1e-15, "ftol": 1e-15, "gtol": 1e-15}
        best = least_squares(residuals, list(start.values()), "3-point", x_scale="jac", loss=loss, f_scale=0.1, **tight)
        result[inside] = values(best.x)
    return result


def misfit(values: np.ndarray, recorded: np.ndarray) -> float:
    """The mean relative residual of the closest four fifths of the rows."""
    residuals = np.sort(np.abs(values / recorded - 1))
    return float(residuals[: round(0.8 * len(residuals))].mean())


def grade(case: dict[str, Any], law: dict[str, Any], path: Path) -> str:
    rows, texts = read(path)
    outcome = sympy.Symbol(case["outcome"])
    recorded = rows[outcome]
    groups = texts[case["by"]] if case.get("by") else np.zeros(len(recorded))
    rng = np.random.default_rng(0)
    moved = {s: v if s == outcome else v * rng.uniform(0.97, 1.03, len(v)) for s, v in rows.items()}
    curve, ours = implied(law, outcome, moved, texts), implied(law, outcome, rows, texts)
    if not np.isfinite(curve).all():
        return "undefined"
    for text, start in case["forms"].items():
        if np.abs(fitted(text, start, moved, curve, groups, "linear") / curve - 1).max() < SAME_FORM:
            reference = fitted(text, start, rows, recorded, groups, "cauchy")
            found, best = misfit(ours, recorded), misfit(reference, recorded)
            return "recovered" if found <= case.get("misfit", WORST_MISFIT) * best + 0.01 else "poor-fit"
    return "other-form"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", type=Path, required=True)
    parser.add_argument("--cases", type=Path, default=HERE / "suites/measured.json")
    parser.add_argument("--tables", type=Path, default=HERE / "../../datasets")
    parser.add_argument("--time-limit", type=float, default=10.0)
    arguments = parser.parse_args()
    solver = Solver(arguments.binary.resolve(), arguments.time_limit, threads=2)

    grades = []
    for case in json.loads(arguments.cases.read_text()):
        path, start = arguments.tables / case["table"], time.perf_counter()
        try:
            laws = solver.laws(path, case["outcome"] if case["target"] else None)
            seconds = time.perf_counter() - start
            verdict = grade(case, laws[0], path) if laws else "none"
            shown = f"{laws[0]['lhs']} = {laws[0]['rhs']}" if laws else ""
        except (subprocess.TimeoutExpired, ValueError, KeyError, TypeError) as error:
            seconds, verdict, shown = time.perf_counter() - start, "error", repr(error)
        grades.append(verdict)
        print(f"{case['table']:22} {verdict:11} {seconds:6.2f} s  {shown[:120]}", flush=True)
    print(f"recovered {grades.count('recovered')}/{len(grades)}")


if __name__ == "__main__":
    main()
