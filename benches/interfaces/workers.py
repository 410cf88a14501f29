"""Fits a simulated folder of Parquet files on one machine, and on one and two Dask workers with a thread each."""

import argparse
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np
from distributed import Client, LocalCluster
from simulated import FIXED, write_parts

import abduce
from abduce import _dask


def fit(folder: Path, settings: dict[str, Any], client: Client | None) -> tuple[abduce.AutoClass, float, list[int]]:
    """The model, its seconds from the start of reading, and the bytes that each round sent both ways."""
    carry, rounds = _dask.Shards.carry, []

    def counted(shards: _dask.Shards, messages: list[bytes]) -> list[bytes]:
        replies = carry(shards, messages)
        rounds.append(sum(map(len, messages + replies)))
        return replies

    _dask.Shards.carry = counted  # type: ignore[method-assign, assignment]
    try:
        start = time.perf_counter()
        return abduce.AutoClass(**settings).fit(folder, client=client), time.perf_counter() - start, rounds
    finally:
        _dask.Shards.carry = carry  # type: ignore[method-assign]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=10_000_000)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    jobs: dict[str, dict[str, Any]] = {"fixed": FIXED, "whole": {}}
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        write_parts(folder, arguments.rows, arguments.seed)
        alone = {job: fit(folder, settings, None)[0] for job, settings in jobs.items()}
        for workers in (1, 2):
            options: dict[str, Any] = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "threads_per_worker": 1}
            with LocalCluster(n_workers=workers, **options) as cluster, Client(cluster) as client:
                client.run(exec, "import abduce._dask")
                for job, settings in jobs.items():
                    model, seconds, rounds = min(
                        (fit(folder, settings, client) for _ in range(2)), key=lambda own: own[1]
                    )
                    sizes = [[own["rows"] for own in one.report_["profiles"]] for one in (model, alone[job])]
                    difference = abs(model.log_likelihood_ / alone[job].log_likelihood_ - 1)
                    print(
                        f"{job} workers={workers} seconds={seconds:.2f} classes={model.n_clusters_}",
                        f"same_sizes={sizes[0] == sizes[1]} likelihood_difference={difference:.1e}",
                        f"rounds={len(rounds)}",
                        f"median_bytes_a_round_and_worker={np.median(rounds) / workers:.0f} all_bytes={sum(rounds)}",
                        flush=True,
                    )


if __name__ == "__main__":
    main()
