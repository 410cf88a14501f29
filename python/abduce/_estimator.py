"""What the two estimators share: scikit-learn's conventions for seeds, threads, features and display."""

from __future__ import annotations

import numbers
import os
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted

from . import _core
from ._frames import Data, Frame, Path, frame, is_path, numbered

if TYPE_CHECKING:
    from sklearn.utils import Tags

    from ._results import Result


_OF_COLUMNS = ("ignore", "id", "labels", "numbers", "unit", "missing")


class Estimator(BaseEstimator):
    reading: Mapping[str, Any] | None
    time_limit: float | None
    heuristics: Path | None
    n_jobs: int | None
    random_state: int | np.random.RandomState | None

    report_: Result
    _model: _core.Model
    #: The features in order, and whether the caller named them.
    _features: list[str]
    _is_named: bool

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_model")

    def save(self, path: Path) -> None:
        """Writes the model, for `abduce predict` or `abduce.load`."""
        check_is_fitted(self)
        self._model.save(os.path.expanduser(path))

    def _repr_mimebundle_(self, **arguments: Any) -> dict[str, str]:
        if not hasattr(self, "report_"):
            return super()._repr_mimebundle_(**arguments)
        return {"text/plain": self.report_.text, "text/html": self.report_._repr_html_() or ""}

    @property
    def _report(self) -> Result:
        check_is_fitted(self)
        if not hasattr(self, "report_"):
            raise AttributeError("this comes from the report, which a saved model lacks; fit again, or use a pickle")
        return self.report_

    def _threads(self) -> int | None:
        if self.n_jobs == 0:
            raise ValueError("n_jobs must not be 0; None uses every core")
        if self.n_jobs is None or self.n_jobs == -1:
            return None
        return self.n_jobs if self.n_jobs > 0 else max((os.cpu_count() or 1) + 1 + self.n_jobs, 1)

    def _options(self) -> dict[str, Any]:
        seed = self.random_state
        if not (seed is None or isinstance(seed, numbers.Integral)):
            seed = check_random_state(seed).randint(np.iinfo(np.int32).max)
        common = {"seed": seed, "time_limit": self.time_limit, "heuristics": self.heuristics}
        # Results must line up with the rows that pandas would read from the same file.
        return {**common, "threads": self._threads(), "keep_empty_rows": True, **(self.reading or {})}

    def _scoring(self) -> dict[str, Any]:
        """The options for new rows. The model itself knows what its columns hold."""
        reading = {key: value for key, value in (self.reading or {}).items() if key not in _OF_COLUMNS}
        return {**reading, "threads": self._threads()}

    def _fitted(self, report: Result, table: Frame | None) -> Self:
        """`table` has the features, unless they came from a file."""
        assert report._model is not None
        self.report_ = report
        if table is None:
            return self._holding(report._model)
        return self._holding(report._model.with_features(table.headers), table.is_named)

    def _holding(self, model: _core.Model, is_named: bool | None = None) -> Self:
        self._model, self._features = model, model.features()
        self._is_named = self._features != numbered(len(self._features)) if is_named is None else is_named
        self.n_features_in_ = len(self._features)
        if self._is_named:
            self.feature_names_in_ = np.array(self._features, dtype=object)
        elif hasattr(self, "feature_names_in_"):
            del self.feature_names_in_
        return self

    def _new_rows(self, data: Data) -> Path | Frame:
        """Columns are matched by name if both sides have names, and otherwise by position."""
        check_is_fitted(self)
        if is_path(data):
            return data
        table = frame(data)
        features = self._features
        if len(set(table.headers)) < len(table.headers) and table.headers != features:
            raise ValueError("two columns have the same name; rename one")
        is_by_name = table.is_named if self._is_named else set(table.headers) == set(features)
        if is_by_name or not features:
            return table
        if len(table.headers) != len(features):
            expected = f"{type(self).__name__} is expecting {len(features)} features as input"
            raise ValueError(f"X has {len(table.headers)} features, but {expected}.")
        return Frame(features, table.pieces)


def require_rows(table: Frame, least: int) -> None:
    rows = len(table.pieces[0][1]) if table.pieces else least
    if rows < least:
        raise ValueError(f"at least {least} rows are needed, and n_samples = {rows}")
