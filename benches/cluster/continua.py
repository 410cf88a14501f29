"""Simulated tables with one class and an awkward shape. Each scores 1 if no class is reported, and otherwise 0."""

from functools import partial

import numpy as np
import pandas as pd
from tables import Suite, Table

SHAPES = [(200, 4), (600, 10), (2500, 6)]


def continuum(kind: str, rows: int, columns: int, seed: int = 0) -> Table:
    rng = np.random.default_rng([seed, rows, len(kind)])
    noise, loadings = rng.standard_normal((rows, columns)), rng.uniform(0.8, 1.6, columns)
    trait = rng.standard_normal((rows, 1)) * loadings + noise
    traits = rng.standard_normal((rows, 2))[:, np.arange(columns) % 2] * loadings + noise
    offsets = rng.uniform(-1, 1, columns)
    levels = rng.integers(0, 4, rows)
    values = {
        "ratings": lambda: np.clip(np.round(3 + 0.7 * (trait + offsets)), 1, 5),
        "two-traits": lambda: np.clip(np.round(4.5 + traits + offsets), 1, 7),
        "answers": lambda: (trait > offsets).astype(int),
        "words": lambda: np.array(["never", "rarely", "often", "always"])[np.digitize(trait + offsets, [-1.5, 0, 1.5])],
        "exposure": lambda: rng.poisson(np.exp(1 + 0.4 * (trait - noise) + offsets)),
        "skewed": lambda: 2 * rng.exponential(size=(rows, 1)) * loadings + noise,
        "log-skewed": lambda: 2 * rng.lognormal(0, 0.7, (rows, 1)) * loadings + noise,
        "flat-factor": lambda: rng.uniform(0, 8, (rows, 1)) * loadings + noise,
        "floor": lambda: np.maximum(trait + offsets, -1),
        "ceilings": lambda: np.clip(50 + 22 * (trait + offsets), 0, 100).round(1),
        "clipped-noise": lambda: np.clip(noise, -1, 1),
        "shares": lambda: 1 / (1 + np.exp(-0.7 * (trait + offsets))),
        "cubes": lambda: np.sinh(0.7 * trait + offsets),
        "one-hot": lambda: np.column_stack([noise, levels[:, None] == np.arange(4)]),
        "dummies": lambda: np.column_stack([noise, levels[:, None] == np.arange(3)]),
        "cauchy": lambda: rng.standard_cauchy((rows, columns)),
        "left-skew": lambda: -rng.gamma(2, size=(rows, columns)),
        "triangles": lambda: rng.triangular(0, 0.2, 1, (rows, columns)),
        "curve": lambda: (trait - noise) ** (1 + np.arange(columns) % 2) + 0.5 * noise,
        "normal": lambda: noise,
        "flat": lambda: rng.random((rows, columns)),
        "tied": lambda: trait,
    }[kind]()
    return Table(pd.DataFrame(values).add_prefix("x"), np.zeros(rows, dtype=int))


KINDS = """ratings two-traits answers words exposure skewed log-skewed flat-factor floor ceilings clipped-noise shares
cubes one-hot dummies cauchy left-skew triangles curve"""
REAL: Suite = {}
SYNTHETIC: Suite = {
    **{f"{kind}-{shape[0]}": partial(continuum, kind, *shape) for kind in KINDS.split() for shape in SHAPES},
    **{
        f"{kind}-{rows}x{columns}": partial(continuum, kind, rows, columns)
        for kind in ("normal", "flat", "tied", "skewed")
        for rows in (10, 14, 20, 30)
        for columns in (2, 5, 12)
    },
}
