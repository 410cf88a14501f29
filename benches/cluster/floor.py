"""The least time that one dense f64 EM iteration can take on this machine."""

import timeit
from dataclasses import dataclass
from typing import Self

import numpy as np
from fixed_work import Case

EXP_FLOPS = 24
"""A vectorised f64 exponential is taken to fill about twelve multiply-add slots."""


@dataclass(frozen=True)
class Machine:
    flops: float
    bytes_per_second: float

    @classmethod
    def measure(cls) -> Self:
        """The best of several matrix products, and of several passes over 256 MB."""
        matrix, long = np.ones((1200, 1200)), np.ones(2**25)
        product = min(timeit.repeat(lambda: matrix @ matrix, number=1, repeat=8))
        reading = min(timeit.repeat(lambda: long @ long, number=1, repeat=8))
        return cls(2 * len(matrix) ** 3 / product, long.nbytes / reading)

    def iteration_seconds(self, case: Case) -> float:
        """The E step and the M step each take one multiply-add per row, class and statistic."""
        flops = case.rows * case.classes * (2 * 2 * case.statistics + EXP_FLOPS)
        return max(flops / self.flops, 8 * case.rows * case.columns / self.bytes_per_second)
