"""A seeded mixture, built a few columns at a time, that knows its own best possible answer."""

from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import stats
from tables import Table


class Mixture:
    """Each method adds columns that are independent of the earlier ones within a class."""

    def __init__(self, seed: int, rows: int, weights: ArrayLike) -> None:
        shares = np.asarray(weights) / np.sum(weights)
        self.rng = np.random.default_rng(seed)
        self.rows, self.classes = rows, len(shares)
        self.labels = self.rng.choice(self.classes, rows, p=shares)
        self._log_joint = np.tile(np.log(shares), (rows, 1))
        self._columns: list[np.ndarray] = []

    def real(
        self,
        columns: int,
        spread: float,
        *,
        stretch: float = 1.5,
        correlated: bool = False,
        tail: float = np.inf,
        step: float = 0.0,
        missing: float = 0.0,
        exponentiate: bool = False,
    ) -> Self:
        """Gaussian classes, or Student's t with `tail` degrees of freedom.

        Centres have standard deviation `spread`. Each axis of each class has a width between
        1/`stretch` and `stretch`, and `correlated` turns each class's axes at random.
        Values are rounded to multiples of `step`; a share `missing` of the cells is blanked.
        """
        centres = spread * self.rng.standard_normal((self.classes, columns))
        factors = [self._factor(columns, stretch, correlated) for _ in centres]
        noise = self.rng.standard_normal((self.rows, columns))
        if np.isfinite(tail):
            noise /= np.sqrt(self.rng.chisquare(tail, (self.rows, 1)) / tail)
        values = centres[self.labels]
        for k, factor in enumerate(factors):
            values[self.labels == k] += noise[self.labels == k] @ factor.T
        if step:
            values = step * np.round(values / step) + 0.0  # adding zero turns -0 into 0
        seen = self._seen(values.shape, missing)
        shapes = [f @ f.T + step**2 / 12 * np.eye(columns) for f in factors]
        for pattern in np.unique(seen[seen.any(axis=1)], axis=0) if missing else seen[:1]:
            rows = (seen == pattern).all(axis=1)
            for k, (centre, shape) in enumerate(zip(centres, shapes)):
                law = stats.multivariate_t(centre[pattern], shape[pattern][:, pattern], tail)
                self._log_joint[rows, k] += law.logpdf(values[rows][:, pattern])
        self._columns += list(np.where(seen, np.exp(values) if exponentiate else values, np.nan).T)
        return self

    def categorical(self, columns: int, levels: int, evenness: float, missing: float = 0.0) -> Self:
        """Text columns. Each class's level shares come from a Dirichlet(`evenness`)."""
        names = np.array([f"v{level}" for level in range(levels)], dtype=object)
        for _ in range(columns):
            shares = self.rng.dirichlet(np.full(levels, evenness), self.classes)
            codes = self.rng.multinomial(1, shares[self.labels]).argmax(axis=1)
            seen = self._seen(self.rows, missing)
            self.add(np.where(seen, names[codes], np.array(None)), np.log(shares.T[codes]) * seen[:, None])
        return self

    def counts(self, columns: int, typical: float, spread: float) -> Self:
        """Poisson columns whose log rates scatter by `spread` around log(`typical`)."""
        for _ in range(columns):
            rates = typical * np.exp(spread * self.rng.standard_normal(self.classes))
            values = self.rng.poisson(rates[self.labels])
            self.add(values, stats.poisson.logpmf(values[:, None], rates))
        return self

    def law(self, law: stats.rv_continuous | stats.rv_discrete, *parameters: np.ndarray) -> Self:
        """One column from a scipy law, whose parameters are given by class."""
        values = law.rvs(*(by_class[self.labels] for by_class in parameters), random_state=self.rng)
        density = law.logpmf if isinstance(law, stats.rv_discrete) else law.logpdf
        return self.add(values, np.maximum(density(values[:, None], *parameters), -1e3))

    def sized(self, columns: int, spread: float, size: float, shift: float) -> Self:
        """Measurements that share a size factor of width `size`, whose class means lie `shift` of its widths apart."""
        loadings = size * self.rng.uniform(0.6, 1.4, columns)
        centres = spread * self.rng.standard_normal((self.classes, columns))
        centres += shift * np.outer(np.arange(self.classes), loadings)
        shape = np.eye(columns) + np.outer(loadings, loadings)
        values = centres[self.labels] + self.rng.multivariate_normal(np.zeros(columns), shape, self.rows)
        self._log_joint += np.column_stack([stats.multivariate_normal(c, shape).logpdf(values) for c in centres])
        self._columns += list((values + 20 * size).T)
        return self

    def add(self, column: np.ndarray, log_likelihood: np.ndarray | float = 0.0) -> Self:
        """Any other column, with its log likelihood by row and class (0 if it says nothing)."""
        self._columns.append(column)
        self._log_joint += log_likelihood
        return self

    def table(self) -> Table:
        frame = pd.DataFrame({f"x{i + 1}": column for i, column in enumerate(self._columns)})
        return Table(frame, self.labels, self._log_joint.argmax(axis=1))

    def _factor(self, columns: int, stretch: float, correlated: bool) -> np.ndarray:
        widths = np.diag(stretch ** self.rng.uniform(-1, 1, columns))
        if not correlated:
            return widths
        return np.linalg.qr(self.rng.standard_normal((columns, columns))).Q @ widths

    def _seen(self, shape: int | tuple[int, ...], missing: float) -> np.ndarray:
        return self.rng.random(shape) >= missing
