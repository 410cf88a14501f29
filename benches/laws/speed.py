"""Time `abduce laws` from start to exit on small, long and wide tables, and count candidates a second beside Operon."""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

HERE = Path(__file__).resolve().parent
DATASETS = HERE / "../../datasets"
Columns = dict[str, np.ndarray]
# A child's peak memory counts that of the process that forked it, so a small one goes between.
LAUNCHER = """import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True)
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
print(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss)"""


@dataclass(frozen=True)
class Run:
    result: dict[str, Any]
    seconds: float
    cpu_seconds: float
    megabytes: float


def run(binary: Path, table: Path, *flags: str) -> Run:
    command = [
        sys.executable,
        "-S",
        "-c",
        LAUNCHER,
        str(binary),
        "laws",
        str(table),
        "--json",
        "--threads",
        "2",
        *flags,
    ]
    printed, usage = subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()
    seconds, cpu_seconds, kilobytes = map(float, usage.split())
    return Run(json.loads(printed), seconds, cpu_seconds, kilobytes * 1024 / 1e6)


def gas(rng: np.random.Generator, rows: int) -> Columns:
    """Simulated, with 1% noise in every column."""
    volume, amount, celsius = rng.uniform(10, 50, rows), rng.uniform(0.5, 3, rows), rng.uniform(-20, 180, rows)
    columns = {"p": 8.314462 * amount * (celsius + 273.15) / volume, "V": volume, "n": amount, "T": celsius}
    return {name: values * rng.normal(1, 0.01, rows) for name, values in columns.items()}


def cooling(rng: np.random.Generator, rows: int, irrelevant: int) -> Columns:
    """Newton's law of cooling: simulated, with 1% noise in the outcome."""
    room, start, minutes = rng.uniform(2, 30, rows), rng.uniform(55, 98, rows), rng.uniform(0, 70, rows)
    others = {f"x{number}": rng.uniform(1, 50, rows) for number in range(irrelevant)}
    outcome = (room + (start - room) * np.exp(-0.0431 * minutes)) * rng.normal(1, 0.01, rows)
    return others | {"room": room, "start": start, "t": minutes, "y": outcome}


def write(path: Path, columns: Columns) -> Path:
    np.savetxt(path, np.column_stack(list(columns.values())), "%.7g", ",", header=",".join(columns), comments="")
    return path


def show(name: str, runs: list[Run], megabytes: float | None = None) -> None:
    laws, peak = runs[0].result["laws"], max(own.megabytes for own in runs)
    ratio = f" ({peak / megabytes:.1f} x the table)" if megabytes else ""
    seconds = statistics.median(own.seconds for own in runs)
    print(f"{name:28} {seconds:7.3f} s {peak:5.0f} MB{ratio}  {laws[0]['text'] if laws else 'no law'}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", type=Path, required=True)
    parser.add_argument("--seed", type=int, default=0, help="of the data")
    parser.add_argument("--operon", action="store_true", help="count Operon's candidates too")
    arguments = parser.parse_args()
    binary, rng = arguments.binary.resolve(), np.random.default_rng(arguments.seed)

    for name in ("planets.csv", "ideal_gas_simulated.csv"):
        show(name, [run(binary, DATASETS / name) for _ in range(21)])
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        for name, columns, flags in [
            ("gas, 1,000,000 rows", gas(rng, 10**6), []),
            ("cooling, 1,000,000 rows", cooling(rng, 10**6, 0), ["--target", "y"]),
            ("cooling, 30 other columns", cooling(rng, 1000, 30), ["--target", "y"]),
        ]:
            size, _ = sum(values.nbytes for values in columns.values()) / 1e6, write(path, columns)
            show(name, [run(binary, path, *flags) for _ in range(3)], size if size > 1 else None)

        # A function that neither program can write keeps both busy to the end.
        a, b, c = rng.uniform(1, 5, (3, 1000))
        write(path, {"a": a, "b": b, "c": c, "y": a * np.i0(b) / np.i0(c + a / 2)})
        for program in [binary, *([HERE / "operon.py"] if arguments.operon else [])]:
            start, own = time.perf_counter(), run(program, path, "--target", "y", "--time-limit", "5")
            seconds = own.result.get("cpu_seconds", own.cpu_seconds)
            rates = ", ".join(f"{count / seconds:,.0f} {kind}" for kind, count in own.result["candidates"].items())
            print(f"{program.stem}: {rates} per CPU second, in {time.perf_counter() - start:.1f} s")


if __name__ == "__main__":
    main()
