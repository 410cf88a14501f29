"""Runs 500 small simulated jobs unbroken, then again with a kill halfway, and compares every file that they wrote.

    python benches/tables/batch.py [--jobs N] [--commands cluster,laws]

Only the `seconds` that a result reports may differ.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

BINARY = Path(__file__).resolve().parents[2] / "target" / "release" / "abduce"


def table(command: str, seed: int) -> str:
    """A noisy power law for `laws`, and otherwise two to four blobs."""
    draw = random.Random(seed)
    if command == "laws":
        power = draw.choice([-2, -1, 0.5, 1.5, 2])
        rows = [(x, 3 * x**power * draw.gauss(1, 0.005)) for x in (draw.uniform(1, 20) for _ in range(40))]
    else:
        centres = [(8 * k, draw.uniform(-8, 8)) for k in range(draw.randint(2, 4))]
        rows = [(draw.gauss(x, 1), draw.gauss(y, 1)) for x, y in draw.choices(centres, k=120)]
    return "x,y\n" + "".join(f"{x:.6g},{y:.6g}\n" for x, y in rows)


def start(folder: Path, out: str) -> subprocess.Popen[bytes]:
    with (folder / "report.json").open("wb") as report:
        return subprocess.Popen([BINARY, "batch", "jobs.yaml", "--out", out, "--json"], cwd=folder, stdout=report)


def run(folder: Path, out: str, title: str) -> None:
    began = time.perf_counter()
    _, status, usage = os.wait4(start(folder, out).pid, 0)
    wall, cpu = time.perf_counter() - began, usage.ru_utime + usage.ru_stime
    report = json.loads((folder / "report.json").read_text())
    print(f"{title:16}{report['done']:5} done{report['skipped']:5} skipped{wall:8.2f} s{cpu / wall:6.2f} cores busy")
    if status != 0:
        sys.exit(f"{report['failed']} jobs failed")


def results(out: Path) -> dict[Path, object]:
    """A receipt and a manifest hold a hash of `result.json`, which varies with its seconds."""

    def content(path: Path) -> object:
        return json.loads(path.read_text()) | {"seconds": None} if path.name == "result.json" else path.read_bytes()

    return {
        path.relative_to(out): content(path)
        for path in out.glob("*/*")
        if path.name not in ("receipt.json", ".abduce.json")
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--jobs", type=int, default=500)
    parser.add_argument("--commands", default="cluster,laws")
    options = parser.parse_args()
    commands = options.commands.split(",")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for job in range(options.jobs):
            command = commands[job % len(commands)]
            (folder / f"{command}-{job:04}.csv").write_text(table(command, job))
        entries = "".join(f"  - {{run: {command}, table: {command}-*.csv}}\n" for command in commands)
        (folder / "jobs.yaml").write_text("jobs:\n" + entries)

        run(folder, "unbroken", "unbroken")
        run(folder, "unbroken", "unchanged")
        victim = start(folder, "broken")
        while victim.poll() is None and len(list(folder.glob("broken/*/receipt.json"))) < options.jobs // 2:
            time.sleep(0.01)
        victim.kill()
        victim.wait()
        run(folder, "broken", "after kill -9")

        first, second = results(folder / "unbroken"), results(folder / "broken")
        different = sorted(path for path in first | second if first.get(path) != second.get(path))
        print(f"{len(first)} files, {len(different)} different", *different[:5])
        sys.exit(bool(different))


if __name__ == "__main__":
    main()
