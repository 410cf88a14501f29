"""Times each feature through the command line, the Rust library and Python, in turn, on simulated tables.

The command line's time is the whole process's, from a CSV file. The library and Python start from a table in memory.
"""

import argparse
import json
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from simulated import FIXED, flows, gaussians, numbered

import abduce

FIXED_FLAGS = "--classes 12 --covariance full --restarts 1 --iterations 20 --tolerance 0".split()


def built() -> dict[str, str]:
    """The paths of the release builds of `abduce` and of `library.rs`."""
    line = "cargo build --release --bins --bench library --message-format json".split()
    messages = map(json.loads, subprocess.run(line, check=True, stdout=subprocess.PIPE).stdout.splitlines())
    return {own["target"]["name"]: own["executable"] for own in messages if own.get("executable")}


def timed(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def compare(programs: dict[str, str], feature: str, rows: NDArray[np.float64], folder: Path, seconds: float) -> str:
    table, tasks = str(folder / "table.csv"), 300 if len(rows) < 1000 else 20_000
    numbered(rows).write_csv(table)
    fitted = abduce.AutoClass().fit(rows) if feature in ("predict", "report") else abduce.AutoClass()
    if feature == "predict":
        fitted.save(folder / "model.json")
    ways: dict[str, tuple[list[str] | None, Callable[[], Any] | None]] = {
        "read": (["inspect", table], None),
        "laws": (["laws", table, "--target", "x4"], partial(abduce.laws, rows, "x4")),
        "cluster": (["cluster", table], partial(abduce.AutoClass().fit, rows)),
        "fixed": (["cluster", table, *FIXED_FLAGS], partial(abduce.AutoClass(**FIXED).fit, rows)),  # type: ignore[arg-type]
        "predict": (["predict", str(folder), table], partial(fitted.predict_proba, rows)),
        "discover": (["discover", table], partial(abduce.discover, rows)),
        "explore": (["explore", "--tasks", str(tasks)], partial(abduce.explore, tasks=tasks)),
        "report": (None, lambda: fitted.report_._outcome.html()),
    }
    flags, function = ways[feature]
    line = [programs["library"], feature, table, str(tasks) if feature == "explore" else "x4"]
    with subprocess.Popen(line, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as library:
        assert library.stdin and library.stdout
        quiet = {"check": True, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        times: tuple[list[float], ...] = ([], [], [])
        while len(times[1]) < 3 or sum(map(sum, times)) < seconds:
            # The first of a few short calls finds the caches as another program left them.
            burst = range(5 if len(rows) < 1000 and feature != "explore" else 1)
            for _ in burst:
                print(file=library.stdin, flush=True)
                times[1].append(float(library.stdout.readline()))
            times[2].extend(timed(function) for _ in burst if function)
            times[0].extend([timed(partial(subprocess.run, [programs["abduce"], *flags], **quiet))] if flags else [])  # type: ignore[arg-type]
    size = f"{tasks:,} tasks" if feature == "explore" else f"{len(rows):,} x {rows.shape[1]}"
    cells = (f"{1000 * statistics.median(own):,.{2 if max(own) < 0.05 else 0}f}" if own else "" for own in times)
    return f"| {feature} | {size} | {' | '.join(cells)} |"


def main() -> None:
    tables = {"laws": flows, "discover": partial(flows, liquids=3), "explore": flows}
    features = ["read", "laws", "cluster", "fixed", "predict", "discover", "explore", "report"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("features", nargs="*", default=features)
    parser.add_argument("--rows", type=int, nargs="+", default=[200, 1_000_000])
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--seconds", type=float, default=2, help="the least time to spend on one line")
    parser.add_argument("--programs", type=json.loads, help="the paths of `abduce` and `library`, as JSON")
    arguments = parser.parse_args()
    programs = arguments.programs or built()
    print("| Feature | Size | Command line (ms) | Library (ms) | Python (ms) |\n|---|---|---|---|---|")
    for feature in arguments.features:
        for count in arguments.rows:
            rows = tables.get(feature, gaussians)(count, arguments.seed)  # type: ignore[operator]
            with tempfile.TemporaryDirectory() as folder:
                print(compare(programs, feature, rows, Path(folder), arguments.seconds), flush=True)


if __name__ == "__main__":
    main()
