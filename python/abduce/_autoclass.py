"""`abduce cluster` as a scikit-learn estimator."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, Literal, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import ClusterMixin
from sklearn.utils.validation import check_is_fitted

from . import _core
from ._estimator import Estimator, require_rows
from ._frames import Data, Path, call, frame, is_path
from ._results import Result, score

if TYPE_CHECKING:
    from distributed import Client


def _is_lazy(data: Data) -> bool:
    return hasattr(data, "__dask_graph__")


class AutoClass(ClusterMixin, Estimator):
    """Finds the classes of a table, and how many there are, by a Bayesian mixture. The defaults need no tuning.

    Columns may be numbers, counts or categories, with gaps anywhere.

    Parameters
    ----------
    n_clusters : the number of classes, or None to let the evidence choose.
    covariance : "auto", or "diagonal", "full" or "shared" to fix a model of plain normals.
    n_init : with `n_clusters`, this many independent starts take the place of the search.
    max_iter, tol : the most iterations of plain EM in one fit, and the least gain per row that keeps it going.
    families : a law for some columns: "normal", "log-normal", "count", "ordered", "category" or "irrelevant".
    steps : what some columns were rounded to.
    tails : the degrees of freedom of the reals, or infinity for normal ones.
    blocks : lists of columns that are correlated with each other, and with no others.
    independent : whether the reals must be independent within a class.
    outliers : whether a background may take the rows that fit no class.
    joining : whether components that patch one shape become one class.
    reading : how to read the table, as in `{"ignore": ["id"], "missing": [-999]}`.
    memory : the size to keep within, such as "4G". A larger file is streamed from disk.
    time_limit : the seconds after which the best classes so far are taken.
    heuristics : a folder of YAML rules, in place of the built-in ones.
    n_jobs : the threads to use, or None for all. The result does not depend on it.
    random_state : the seed. None is 0, so that a fit repeats.

    Attributes
    ----------
    labels_ : each row's most probable class, from 0 and largest first. With Dask it is lazy, and is not pickled.
    n_clusters_, weights_, means_ : the number of classes, their shares, and their means (NaN for a category).
    log_likelihood_, n_iter_ : the log likelihood summed over the rows, and the iterations of the last fit.
    report_ : all that `abduce cluster` reports. It numbers the classes from 1.
    """

    def __init__(
        self,
        n_clusters: int | None = None,
        *,
        covariance: Literal["auto", "diagonal", "full", "shared"] = "auto",
        n_init: int | None = None,
        max_iter: int | None = None,
        tol: float | None = None,
        families: Mapping[str, str] | None = None,
        steps: Mapping[str, float] | None = None,
        tails: float | None = None,
        blocks: Iterable[Iterable[str]] | None = None,
        independent: bool = False,
        outliers: bool = True,
        joining: bool = True,
        reading: Mapping[str, Any] | None = None,
        memory: int | str | None = None,
        time_limit: float | None = None,
        heuristics: Path | None = None,
        n_jobs: int | None = None,
        random_state: int | np.random.RandomState | None = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.covariance = covariance
        self.n_init = n_init
        self.max_iter = max_iter
        self.tol = tol
        self.families = families
        self.steps = steps
        self.tails = tails
        self.blocks = blocks
        self.independent = independent
        self.outliers = outliers
        self.joining = joining
        self.reading = reading
        self.memory = memory
        self.time_limit = time_limit
        self.heuristics = heuristics
        self.n_jobs = n_jobs
        self.random_state = random_state

    def fit(self, X: Data, y: Any = None, *, client: Client | None = None) -> Self:
        """Finds the classes of an array, a frame, a file, a folder of Parquet files, or a Dask collection.

        With a Dask `client`, the rows of a folder or of a collection stay on its workers.
        """
        options = self._options() | {
            "classes": self.n_clusters,
            "covariance": self.covariance,
            "restarts": self.n_init,
            "iterations": self.max_iter,
            "tolerance": self.tol,
            "family": self.families,
            "step": self.steps,
            "tails": self.tails,
            "block": self.blocks and [",".join(block) for block in self.blocks],
            "independent": self.independent,
            "no_outliers": not self.outliers,
            "no_joining": not self.joining,
            "memory": self.memory,
        }
        is_elsewhere = _is_lazy(X) or client is not None
        if is_elsewhere:
            from . import _dask

            outcome, table = _dask.cluster(X, options, client), _dask.outline(X)
        else:
            table = None if is_path(X) else frame(X)
            if table:
                require_rows(table, 2)
            outcome = _core.run("cluster", *call(table or X, options))
        self._fitted(Result(outcome), table)
        self._labels: Any = _dask.score(self._bare(), "labels", X) if is_elsewhere else outcome.labels()
        return self

    def predict(self, X: Data) -> NDArray[np.int64]:
        """Each row's most probable class, from 0."""
        return self._score("labels", X)

    def predict_proba(self, X: Data) -> NDArray[np.float64]:
        """Each row's weight in each class, if it is no outlier. A row's weights sum to 1."""
        return self._score("weights", X)

    def outlier_proba(self, X: Data) -> NDArray[np.float64]:
        """The probability that each row belongs to no class."""
        return self._score("outliers", X)

    def score_samples(self, X: Data) -> NDArray[np.float64]:
        """Each row's log density, in the table's units. A gap adds nothing to it."""
        return self._score("densities", X)

    def score(self, X: Data, y: Any = None) -> float:
        """The mean log density of the rows."""
        return float(self.score_samples(X).mean())

    def write_memberships(self, X: Data, out: Path, *, client: Client | None = None) -> list[str]:
        """Writes a `memberships.csv` under `out` for each file of a folder, or partition of a Dask collection.

        Each is written where its rows are. Its classes count from 1. Returns the paths, in the order of the rows.
        """
        from . import _dask

        check_is_fitted(self)
        return _dask.write_memberships(self._bare(), X, out, client)

    def _score(self, wanted: _core._Wanted, data: Data) -> NDArray[Any]:
        if not _is_lazy(data):
            rows = self._new_rows(data)
            return score(self._model, wanted, rows, self._scoring())
        from . import _dask

        check_is_fitted(self)
        return _dask.score(self._bare(), wanted, data)

    def _bare(self) -> Self:
        """A copy that holds only what scoring needs, to send to a worker."""
        return type(self)(reading=self.reading, n_jobs=1)._holding(self._model, self._is_named)

    def __getstate__(self) -> dict[str, Any]:
        # Lazy labels would bring the whole table with them.
        return {name: value for name, value in super().__getstate__().items() if not _is_lazy(value)}

    @property
    def labels_(self) -> NDArray[np.int64]:
        # Until they are asked for, they take a byte each.
        self._labels = self._labels.astype(np.int64, copy=False)
        return self._labels

    @property
    def n_clusters_(self) -> int:
        return len(self.weights_)

    @property
    def weights_(self) -> NDArray[np.float64]:
        return np.array(self._model.shares())

    @property
    def means_(self) -> NDArray[np.float64]:
        overall = {column["column"]: column for column in self._report["columns"]}
        names = _core.names(self._features)
        classes = (
            overall | {own["column"]: own for own in profile["influences"]} for profile in self._report["profiles"]
        )
        return np.array([[within.get(name, {}).get("mean", np.nan) for name in names] for within in classes])

    @property
    def log_likelihood_(self) -> float:
        return self._report["log_likelihood"]

    @property
    def n_iter_(self) -> int:
        return self._report["iterations"]
