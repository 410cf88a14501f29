"""Times `abduce inspect` beside polars on simulated tables, and measures its peak memory.

    python benches/tables/speed.py [--large] [--folder DIR]

Needs numpy and polars. abduce's time is that of the whole process; polars' is that of its one call, after import.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

BINARY = Path(__file__).resolve().parents[2] / "target" / "release" / "abduce"
CASES = [
    ("fixed.csv", 1_000_000, 16),
    ("full.csv", 1_000_000, 16),
    ("narrow.csv", 1_000_000, 4),
    ("labelled.csv", 1_000_000, 16),
    ("full.parquet", 1_000_000, 16),
]
LARGE = [("large.parquet", 10_000_000, 16)]


def write(path: Path, rows: int, columns: int) -> None:
    """Normal values: to five decimals in `fixed` and `labelled`, and otherwise to every digit."""
    import numpy as np
    import polars as pl

    random = np.random.default_rng(0)
    frame = pl.DataFrame({f"x{column}": random.normal(0, 3, rows) for column in range(columns)})
    if path.stem == "labelled":
        sites = np.array(["north field", "south, lower", "east", "west"])
        frame = frame.with_columns(pl.Series(f"x{column}", random.choice(sites, rows)) for column in range(4))
    if path.suffix == ".parquet":
        frame.write_parquet(path)
    else:
        frame.write_csv(path, float_precision=5 if path.stem in ("fixed", "labelled") else None)


def time_polars(path: Path) -> None:
    import polars as pl

    start, cpu = time.perf_counter(), time.process_time()
    (pl.read_parquet if path.suffix == ".parquet" else pl.read_csv)(path)
    print(time.perf_counter() - start, time.process_time() - cpu)


def in_child(*arguments: object) -> str:
    """Keeps this process small, because a child's peak memory starts from its parent's."""
    return subprocess.check_output([sys.executable, __file__, "--child", *map(str, arguments)], text=True)


def time_abduce(path: Path) -> tuple[float, float, int]:
    """Wall seconds, CPU seconds and peak bytes."""
    start = time.perf_counter()
    process = subprocess.Popen([BINARY, "inspect", path], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"abduce could not read {path}")
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return time.perf_counter() - start, usage.ru_utime + usage.ru_stime, peak


def compare(folder: Path, cases: list[tuple[str, int, int]], repeats: int) -> None:
    print(f"{'table':15}{'size':>16}{'abduce s':>10}{'CPU s':>7}{'polars s':>10}{'CPU s':>7}{'ratio':>7}{'memory':>8}")
    for name, rows, columns in cases:
        path = folder / name
        if not path.exists():
            in_child(path, rows, columns)
        wall, cpu, peak = min(time_abduce(path) for _ in range(repeats))
        peer_wall, peer_cpu = min(tuple(map(float, in_child(path).split())) for _ in range(repeats))
        print(
            f"{name:15}{f'{rows:,} x {columns}':>16}{wall:10.3f}{cpu:7.2f}{peer_wall:10.3f}{peer_cpu:7.2f}"
            f"{wall / peer_wall:7.2f}{peak / (rows * columns * 8):7.2f}x"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--large", action="store_true", help="add 10,000,000 x 16 in Parquet")
    parser.add_argument("--folder", type=Path, help="keep the tables here between runs")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--child", nargs="+", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.child:
        path, *size = options.child
        write(Path(path), *map(int, size)) if size else time_polars(Path(path))
        return
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.folder or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        compare(folder, CASES + (LARGE if options.large else []), options.repeats)


if __name__ == "__main__":
    main()
