"""Clusters a simulated table with the address space capped at a quarter of its size as f64, and with no cap."""

import argparse
import json
import resource
import subprocess
import tempfile
import time
from pathlib import Path

import polars as pl
from simulated import COLUMNS, write_parts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", type=Path, required=True)
    parser.add_argument("--rows", type=int, default=10_000_000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--csv", action="store_true", help="from one CSV file, and not one Parquet file")
    arguments = parser.parse_args()
    cap = 8 * arguments.rows * COLUMNS // 4
    with tempfile.TemporaryDirectory() as scratch:
        folder, table = Path(scratch), Path(scratch, "table")
        write_parts(folder, arguments.rows, arguments.seed)
        rows = pl.scan_parquet(sorted(folder.iterdir()))
        rows.sink_csv(table, float_precision=5) if arguments.csv else rows.sink_parquet(table)
        for name, limit in [("capped", cap), ("free", resource.RLIM_INFINITY)]:
            start = time.perf_counter()
            done = subprocess.run(
                ["/usr/bin/time", "-f", "%M", arguments.binary, "cluster", table, "--json", "--out", folder / name],
                preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (limit, limit)),
                capture_output=True,
                text=True,
            )
            if done.returncode:
                raise SystemExit(done.stderr)
            result = json.loads(done.stdout)
            print(
                f"{name} table_mb={4 * cap / 1e6:.0f} cap_mb={cap / 1e6:.0f} peak_mb={int(done.stderr) / 976.6:.0f}",
                f"seconds={time.perf_counter() - start:.1f} classes={result['classes']}",
                f"log_likelihood={result['log_likelihood']:.3f}",
            )
        labels = {
            name: pl.read_csv(folder / name / "memberships.csv", columns=["class"])["class"]
            for name in ("capped", "free")
        }
        # Classes of nearly equal size may change places.
        agreeing = pl.DataFrame(labels).group_by(*labels).len().group_by("free").agg(pl.max("len"))["len"].sum()
        print(f"rows={len(labels['capped'])} in_another_class={len(labels['free']) - int(agreeing)}")


if __name__ == "__main__":
    main()
