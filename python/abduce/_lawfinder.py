"""`abduce laws --target` as a scikit-learn estimator."""

from __future__ import annotations

import json
import numbers
import warnings
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import RegressorMixin
from sklearn.utils.validation import check_array, check_is_fitted, column_or_1d

from . import _core
from ._estimator import Estimator, require_rows
from ._frames import Data, Frame, Path, call, frame, is_path, listed, piece
from ._results import Findings, Law, expression, score

if TYPE_CHECKING:
    import sympy


class NoLawWarning(UserWarning):
    """No law was found, so the predictions come from an approximation."""


class LawFinder(RegressorMixin, Estimator):
    """Finds the formula that gives `y` from the columns of `X`, or says that there is none.

    Parameters
    ----------
    operators : the only functions allowed beside + - * / and whole powers, such as `["exp", "sqrt"]`.
    max_size : the most mentions of columns and functions that a formula may have.
    forms : formulas of your own, such as `"a*exp(-b*t) + c"`, to fit and to rank against what is found.
    terms : terms that you expect in the law, such as `"v/c"`.
    effort : the budget of work, in rough seconds of one core. Unlike `time_limit`, it repeats exactly.
    reading : how to read the table, as in `{"ignore": ["id"], "unit": {"t": "s"}}`.
    time_limit : the seconds after which the best formula so far is taken.
    heuristics : a folder of YAML rules, in place of the built-in ones.
    n_jobs : the threads to use, or None for all. The result does not depend on it.
    random_state : the seed. None is 0, so that a fit repeats.

    Attributes
    ----------
    is_law_ : whether a law was found. If not, `predict` uses the best approximation, or failing that the mean of `y`.
    law_ : that law or approximation, with its constants, their errors and its scatter. None if there is only the mean.
    report_ : all that `abduce laws` reports.
    """

    report_: Findings

    def __init__(
        self,
        *,
        operators: Iterable[str] | None = None,
        max_size: int | None = None,
        forms: Iterable[str] | None = None,
        terms: Iterable[str] | None = None,
        effort: float | None = None,
        reading: Mapping[str, Any] | None = None,
        time_limit: float | None = None,
        heuristics: Path | None = None,
        n_jobs: int | None = None,
        random_state: int | np.random.RandomState | None = None,
    ) -> None:
        self.operators = operators
        self.max_size = max_size
        self.forms = forms
        self.terms = terms
        self.effort = effort
        self.reading = reading
        self.time_limit = time_limit
        self.heuristics = heuristics
        self.n_jobs = n_jobs
        self.random_state = random_state

    def fit(self, X: Data, y: Any, errors: Any = None, weights: Any = None) -> Self:
        """Finds the law, and warns with `NoLawWarning` if there is none.

        `y` holds the target's values, and `errors` their standard errors or `weights` their weights. Each may instead
        name a column of `X`, and one number may stand for all the errors.
        """
        if y is None:
            raise ValueError("LawFinder requires y to be passed, but the target y is None")
        given = {key: own for key, own in {"y": y, "errors": errors, "weights": weights}.items() if own is not None}
        if is_path(X) and not all(isinstance(own, str) for own in given.values()):
            raise ValueError(f"X is a file, so {' and '.join(given)} must name columns of it")
        options: dict[str, Any] = self._options() | {
            "operators": None if self.operators is None else listed(self.operators) or "none",
            "max_size": self.max_size,
            "form": self.forms,
            "term": self.terms,
            "effort": self.effort,
        }
        table = None if is_path(X) else frame(X)
        if table:
            require_rows(table, 2)
            if isinstance(errors, numbers.Real):
                given["errors"] = np.full(len(table.pieces[0][1]), float(errors))
            given = {key: _column(table, own, key) for key, own in given.items()}
            # A feature that counts 0, 1, 2… is still a feature.
            declared = [name for key in ("labels", "ignore", "id") for name in listed(options.get(key))]
            options["numbers"] = [name for name in _numeric(table) if name not in declared] + listed(
                options.get("numbers")
            )
        taken = set(given.values())
        outcome = _core.run("laws", *call(table or X, options | {"target": given.pop("y")} | given))
        if table:
            named = zip(table.headers, _core.names(table.headers), strict=True)
            table = Frame([header for header, name in named if not taken & {header, name}], [], table.is_named)
        self._fitted(Findings(outcome), table)
        stand_in = "the best approximation"
        if not self._model.formula():
            self._model, stand_in = self._model.constant(outcome.mean_target() or 0.0), "the mean of y"
        if not self.is_law_:
            warnings.warn(f"no law was found; predictions come from {stand_in}", NoLawWarning, stacklevel=2)
        return self

    def predict(self, X: Data) -> NDArray[np.float64]:
        """The formula's value for each row. It is NaN where the row has a gap or lies outside the formula's domain."""
        rows = self._new_rows(X)
        return score(self._model, "values", rows, self._scoring())

    def score(self, X: Data, y: Any, sample_weight: Any = None) -> float:
        """R². As for `fit`, `y` may name a column of a frame `X`."""
        return super().score(X, _values(X[y] if isinstance(y, str) and not is_path(X) else y), sample_weight)

    def sympy(self) -> sympy.Expr:
        """The right side of the law. A constant that differs by group is a symbol, whose values are in `law_`."""
        check_is_fitted(self)
        return expression(self._model.formula() or "nan")

    def latex(self) -> str:
        """The equation in LaTeX."""
        return (self.law_ or self._saved_law()).latex()

    def _saved_law(self) -> Law:
        """What the model itself says of its formula."""
        import sympy

        formulas = json.loads(self._model.json())["formulas"]
        if not formulas:
            raise ValueError("the model holds no formula")
        saved = formulas[0]
        lhs, rhs = saved["output"]["symbol"], self.sympy()
        shown = sympy.Eq(expression(lhs), rhs, evaluate=False)
        with sympy.evaluate(False):
            shown = shown.xreplace({number: sympy.Float(number, 6) for number in rhs.atoms(sympy.Float)})
        words = {"text": f"{lhs} = {shown.rhs}", "latex": sympy.latex(shown)}
        return Law({"lhs": lhs, "rhs": saved["formula"], "constants": saved["constants"], **words})

    @property
    def law_(self) -> Law | None:
        check_is_fitted(self)
        if not hasattr(self, "report_"):
            return self._saved_law() if self._model.formula() else None
        return next(iter(self.report_.laws or self.report_.approximations), None)

    @property
    def is_law_(self) -> bool:
        return self._model.is_law()


def _column(table: Frame, values: Any, header: str) -> str:
    """Adds `values` to the table, unless they name a column of it, and returns their header."""
    if isinstance(values, str):
        return values
    name = getattr(values, "name", None)
    taken = _core.names(table.headers)
    # A series that was computed from a feature has kept the feature's name.
    if isinstance(name, str) and name and _core.names([name])[0] not in taken:
        header = name
    while _core.names([header])[0] in taken:
        header = "_" + header
    values = _values(values)
    if np.isnan(values).all():
        raise ValueError(f"`{header}` holds only NaN")
    table.add(header, values)
    return header


def _values(column: Any) -> NDArray[Any]:
    """A column of numbers. Dates count days, and durations seconds, as they do among the features."""
    kind = getattr(column, "dtype", None)
    if getattr(kind, "kind", "") in ("m", "M") or getattr(kind, "is_temporal", bool)():
        return piece(column)[1][:, 0]
    if type(column) is np.ndarray and column.ndim == 1 and column.dtype.kind == "f":
        return column
    column = check_array(column, ensure_2d=False, dtype=(np.float64, np.float32), ensure_all_finite=False)
    return column_or_1d(column, warn=True)


def _numeric(table: Frame) -> list[str]:
    kinds = [
        isinstance(kind, str) for kind, values in table.pieces for _ in range(values.shape[1] if values.ndim > 1 else 1)
    ]
    return [header for header, is_numeric in zip(table.headers, kinds, strict=True) if is_numeric]
