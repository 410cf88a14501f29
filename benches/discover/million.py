"""On a simulated table of a million rows: each report's size and time, and how soon an interrupt ends a run."""

import argparse
import json
import signal
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np

ROWS = 1_000_000


def write_table(path: Path) -> None:
    """Strings of three weights, with their frequencies measured to 1%."""
    rng = np.random.default_rng(0)
    tension, length = rng.uniform(20, 120, ROWS), rng.uniform(0.3, 1.2, ROWS)
    frequency = rng.choice([31, 42, 56], ROWS) * np.sqrt(tension) / length * rng.normal(1, 0.01, ROWS)
    np.savetxt(path, np.column_stack([tension, length, frequency]), "%.6g", ",", header="T,L,f", comments="")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", type=Path, default=Path(__file__).resolve().parents[2] / "target/release/abduce")
    binary = parser.parse_args().binary
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        table = folder / "strings.csv"
        write_table(table)
        calls: list[list[str | Path]] = [
            ["discover", table],
            ["laws", table, "--target", "f", "--effort", "0.5"],
            ["cluster", table, "--classes", "3"],
            ["predict", folder / "discover", table],
            ["inspect", table],
        ]
        for call in calls:
            out, start = folder / str(call[0]), time.perf_counter()
            subprocess.run([binary, *call, "--out", out], capture_output=True, check=True)
            seconds, report = time.perf_counter() - start, (out / "report.html").stat()
            # A report is made after `result.json` is written, except by `inspect`, for which the whole run is a bound.
            own = report.st_mtime - (out / "result.json").stat().st_mtime if call[0] != "inspect" else seconds
            print(f"{call[0]:9} run {seconds:5.2f} s, report {own:5.2f} s and {report.st_size / 1e6:.2f} MB")

        start = time.perf_counter()
        subprocess.run([binary, "discover", table], capture_output=True, check=True)
        whole = time.perf_counter() - start
        for share in (0.1, 0.3, 0.5, 0.7, 0.9):
            process = subprocess.Popen([binary, "discover", table, "--json"], stdout=subprocess.PIPE)
            time.sleep(share * whole)
            start = time.perf_counter()
            process.send_signal(signal.SIGINT)
            result = json.loads(process.communicate()[0])
            late = time.perf_counter() - start
            print(f"interrupt at {share:.0%}: {late:.3f} s to end, {result['stopped']}, classes: {result['classes']}")


if __name__ == "__main__":
    main()
