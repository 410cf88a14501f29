"""Simulated populations that are curved, flat, made of shares or of families: one alone, and two that lie apart."""

from functools import partial

import numpy as np
import pandas as pd
from tables import Suite, Table


def population(kind: str, rows: int, rng: np.random.Generator) -> np.ndarray:
    even, noise = rng.random((rows, 6)), rng.standard_normal((rows, 6))
    along = even[:, 0]

    def circle(turns: float) -> np.ndarray:
        return np.column_stack([np.cos(2 * np.pi * turns * along), np.sin(2 * np.pi * turns * along)])

    def turned(points: np.ndarray, columns: int) -> np.ndarray:
        return points @ np.linalg.qr(rng.standard_normal((columns, columns))).Q[: points.shape[1]]

    def ball(columns: int) -> np.ndarray:
        return noise[:, :columns] * even[:, :1] ** (1 / columns) / np.linalg.norm(noise[:, :columns], axis=1)[:, None]

    def families(size: int, digits: int) -> np.ndarray:
        family = rng.integers(0, rows // size, rows)
        parents = rng.standard_normal((rows, 2))[family]
        return (68 + 2.5 * np.column_stack([parents, 0.3 * parents.sum(axis=1) + noise[:, 0]])).round(digits)

    age = 20 * along
    return {
        "arc": lambda: circle(0.5) + 0.08 * noise[:, :2],
        "horseshoe": lambda: turned(circle(0.75), 4) + 0.1 * noise[:, :4],
        "banana": lambda: np.column_stack([noise[:, 0], 0.6 * noise[:, 0] ** 2 + 0.4 * noise[:, 1]]),
        "turned-banana": lambda: turned(np.column_stack([2 * noise[:, 0], noise[:, 0] ** 2]), 3) + 0.5 * noise[:, 1:4],
        "growth": lambda: np.column_stack([age, 100 / (1 + np.exp(4 - 0.45 * age)) + 4 * noise[:, 0]]),
        "sizes": lambda: np.column_stack(
            [age, (1.1 - np.exp(-0.2 * age))[:, None] ** [1, 3, 2] * np.exp(0.06 * noise[:, :3])]
        ),
        "wave": lambda: np.column_stack([age, np.sin(0.45 * age) + 0.2 * noise[:, 0]]),
        "fan": lambda: np.column_stack([age, age + (0.3 + 0.25 * age) * noise[:, 0]]),
        "square": lambda: even[:, :2],
        "turned-square": lambda: turned(even[:, :2], 2),
        "turned-box": lambda: turned(even[:, :4] * [1, 2, 3, 1], 4),
        "disc": lambda: ball(2),
        "ball": lambda: ball(3),
        "triangle": lambda: np.sort(even[:, :2], axis=1),
        "three-shares": lambda: rng.dirichlet([1, 1, 1], rows),
        "five-shares": lambda: rng.dirichlet([2, 5, 3, 1, 4], rows),
        "sparse-shares": lambda: 100 * rng.dirichlet(np.full(6, 0.6), rows),
        "families": lambda: families(5, 1),
        "batches": lambda: families(12, 3),
    }[kind]()


def populations(kind: str, rows: int, count: int, seed: int = 0) -> Table:
    """`count` populations of one kind, each moved along the first column until it is clear of the one before."""
    rng = np.random.default_rng([seed, rows, len(kind)])
    values, labels = population(kind, rows, rng), rng.integers(0, count, rows)
    values[:, 0] += 1.5 * np.ptp(values[:, 0]) * labels
    return Table(pd.DataFrame(values).add_prefix("x"), labels)


PAIRED = "arc banana growth square turned-square turned-box disc ball"
ALONE = "horseshoe turned-banana sizes wave fan triangle three-shares five-shares sparse-shares families batches"
REAL: Suite = {}
SYNTHETIC: Suite = {
    f"{kind}-{rows}" + "-twice" * (count - 1): partial(populations, kind, rows, count)
    for count, kinds in ((1, f"{PAIRED} {ALONE}"), (2, PAIRED))
    for kind in kinds.split()
    for rows in (200, 600, 2000)
}
