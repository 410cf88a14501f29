"""Simulated tables, and the scratch files that hold them."""

from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray

CLASSES, COLUMNS = 12, 16
#: One start, and exactly 20 iterations of EM with full covariances.
FIXED = {"n_clusters": CLASSES, "covariance": "full", "n_init": 1, "max_iter": 20, "tol": 0}


def gaussians(rows: int, seed: int, part: int = 0) -> NDArray[np.float64]:
    """Twelve unit Gaussians with centres drawn from N(0, 1.5²), one of them 0.1% of the rows."""
    centres = 1.5 * np.random.default_rng(seed).standard_normal((CLASSES, COLUMNS))
    random = np.random.default_rng([seed, part])
    labels = random.choice(CLASSES, rows, p=[0.999 / (CLASSES - 1)] * (CLASSES - 1) + [0.001])
    return centres[labels] + random.standard_normal((rows, COLUMNS))


def numbered(rows: NDArray[np.float64]) -> pl.DataFrame:
    return pl.DataFrame(rows, schema=[f"x{place + 1}" for place in range(rows.shape[1])], orient="row")


def write_parts(folder: Path, rows: int, seed: int, parts: int = 20) -> None:
    for part in range(parts):
        numbered(gaussians(rows // parts, seed, part)).write_parquet(folder / f"part.{part}.parquet")


def flows(rows: int, seed: int, liquids: int = 1) -> NDArray[np.float64]:
    """Poiseuille's law at 1% noise: radius, length, pressure and flow, for liquids that the table does not name."""
    random = np.random.default_rng(seed)
    radius, length, pressure = random.uniform(1, 4, (3, rows))
    viscosity = 0.9 * 1.7 ** random.integers(liquids, size=rows)
    flow = np.pi * radius**4 * pressure / (8 * viscosity * length) * random.normal(1, 0.01, rows)
    return np.column_stack([radius, length, pressure, flow])
