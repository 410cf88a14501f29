"""Running one contestant on one table: the subprocess, the clocks and the score."""

import os
import resource
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from tables import Table

TIMEOUT_SECONDS = 900


@dataclass(frozen=True)
class Clustering:
    labels: np.ndarray
    classes: int
    model: str = ""


@dataclass(frozen=True)
class Score:
    """A failed run scores ARI 0 with 0 classes."""

    ari: float
    classes: int
    seconds: float
    cpu_seconds: float
    model: str = ""


Contestant = Callable[[Path], Clustering]


def execute(command: Sequence[object], cwd: Path | None = None, **environment: object) -> str:
    """Returns the command's standard output, or raises with the end of its complaint."""
    done = subprocess.run(
        [str(word) for word in command],
        cwd=cwd,
        env=os.environ | {name: str(value) for name, value in environment.items()},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        check=False,
        timeout=TIMEOUT_SECONDS,
    )
    if done.returncode:
        complaint = (done.stderr or done.stdout).strip()[-300:]
        raise RuntimeError(f"exit status {done.returncode}: {complaint}")
    return done.stdout


def cpu_time() -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def score(name: str, contestant: Contestant, table: Table, csv: Path) -> Score:
    wall, cpu = time.perf_counter(), cpu_time()
    try:
        found = contestant(csv)
        seconds = time.perf_counter() - wall, cpu_time() - cpu
        if len(found.labels) != len(table.labels):
            raise ValueError(f"{len(found.labels)} memberships for {len(table.labels)} rows")
        return Score(table.ari(found.labels), found.classes, *seconds, found.model)
    except Exception as error:  # noqa: BLE001 - one contestant's failure must not end the comparison
        print(f"{name} failed on {csv.stem}: {error!r}", file=sys.stderr)
        return Score(0.0, 0, time.perf_counter() - wall, cpu_time() - cpu, "failed")
