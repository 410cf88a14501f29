"""Twelve simulated unit Gaussians in 16 columns, one of them 0.1% of the rows, from Parquet with K not given."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from multiprocessing import get_context
from pathlib import Path

COLUMNS, CLASSES, RARE = 16, 12, 0.001
ROW_GROUP = 500_000


def simulate(path: Path, rows: int, seed: int) -> None:
    """Runs in a process of its own, so that its memory is not counted as the product's."""
    import numpy as np
    import pyarrow as pa
    import pyarrow.parquet as pq

    rng = np.random.default_rng(seed)
    centres = 1.5 * rng.standard_normal((CLASSES, COLUMNS))
    shares = [(1 - RARE) / (CLASSES - 1)] * (CLASSES - 1) + [RARE]
    schema = pa.schema({f"x{j + 1}": pa.float64() for j in range(COLUMNS)})
    with pq.ParquetWriter(path, schema, use_dictionary=False) as writer:
        for first in range(0, rows, ROW_GROUP):
            labels = rng.choice(CLASSES, min(ROW_GROUP, rows - first), p=shares)
            writer.write_table(
                pa.table(list(centres.T[:, labels] + rng.standard_normal((COLUMNS, len(labels)))), schema=schema)
            )
    path.with_suffix(".json").write_text(json.dumps(centres.tolist()))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", type=Path, required=True)
    parser.add_argument("--rows", type=int, default=10_000_000)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "table.parquet")
        maker = get_context("spawn").Process(target=simulate, args=(path, args.rows, args.seed))
        maker.start()
        maker.join()
        centres = json.loads(path.with_suffix(".json").read_text())
        with open(Path(scratch, "result"), "w+") as out:
            start = time.perf_counter()
            process = subprocess.Popen([args.binary, "cluster", path, "--json"], stdout=out)
            _, status, usage = os.wait4(process.pid, 0)
            seconds = time.perf_counter() - start
            if status:
                return 1
            out.seek(0)
            result = json.load(out)

    means = [{one["column"]: one["mean"] for one in profile["influences"]} for profile in result["profiles"]]
    found = sum(
        any(all(abs(mean.get(f"x{j + 1}", 1e9) - value) < 0.25 for j, value in enumerate(centre)) for mean in means)
        for centre in centres
    )
    memory = usage.ru_maxrss * 1024 / (8 * args.rows * COLUMNS)
    print(
        f"summary rows={args.rows} classes={result['classes']} centres_found={found}/{CLASSES} seconds={seconds:.1f}",
        f"read_seconds={result['seconds']['read']:.1f} cpu_seconds={usage.ru_utime + usage.ru_stime:.1f}",
        f"memory_over_table={memory:.2f}",
    )
    return int(found != CLASSES or result["classes"] != CLASSES)


if __name__ == "__main__":
    sys.exit(main())
