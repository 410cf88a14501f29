"""What a run found: the command line's JSON, text and report."""

from __future__ import annotations

import html
import json
import os
import re
import warnings
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._frames import Data, Frame, Path, call, frame, is_path

if TYPE_CHECKING:
    import sympy


def expression(text: str) -> sympy.Expr:
    """Reads a formula. A column may be called `E` or `gamma`, which SymPy would otherwise take for its own."""
    import sympy

    if not re.fullmatch(r"[A-Za-z0-9_ +\-*/().]*", text) or re.search(
        r"__|\.\s*[A-DF-Za-df-z_]|\.\s*[eE][^-+\d]", text
    ):
        raise ValueError(f"`{text}` is no formula")
    names = set(re.findall(r"(?<![\w.])[A-Za-z_]\w*", text))
    functions = {"sqrt", "exp", "log", "sin", "cos", "tan", "tanh", "sinh", "cosh", "asin", "acos", "atan", "Abs"}
    called = set(re.findall(r"(\w+)\s*\(", text)) & functions
    # SymPy would split exp(0.4*year - 796) into two factors that no float can hold.
    whole: dict[sympy.Dummy, sympy.Expr] = {}

    def exp(power: sympy.Expr) -> sympy.Expr:
        if abs(power.as_coeff_Add()[0]) < 100:
            return sympy.exp(power)
        whole[stand_in := sympy.Dummy()] = sympy.exp(power, evaluate=False)
        return stand_in

    symbols = {name: sympy.Symbol(name) for name in names - called - {"pi"}}
    formula = sympy.sympify(text, locals={"exp": exp} | symbols)
    for stand_in, power in reversed(whole.items()):
        with sympy.evaluate(False):
            formula = formula.xreplace({stand_in: power})
    return formula


def score(
    model: _core.Model, wanted: _core._Wanted, data: Data | Frame, options: Mapping[str, Any], column: str | None = None
) -> NDArray[Any]:
    """What `model` says of each row."""
    values, remarks = model.score(wanted, *call(data, options), column)
    for remark in remarks:
        warnings.warn(remark, stacklevel=4)
    return values if wanted == "weights" else values[:, 0].astype(np.int64 if wanted == "labels" else float, copy=False)


class Fields(Mapping[str, Any]):
    """The fields of a JSON object, by key or as attributes."""

    _fields: dict[str, Any]

    def __getitem__(self, key: str) -> Any:
        return self._fields[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._fields)

    def __len__(self) -> int:
        return len(self._fields)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name not in self._fields:
            raise AttributeError(f"{type(self).__name__!r} object has no attribute {name!r}")
        return self._fields[name]

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self._fields]

    def to_dict(self) -> dict[str, Any]:
        """What the command prints under `--json`."""
        return dict(self._fields)


class Law(Fields):
    """One law or approximation, with fields such as `text`, `fitted` and `scatter`."""

    def __init__(self, fields: dict[str, Any]) -> None:
        self._fields = fields

    def sympy(self) -> sympy.Eq:
        """The equation. A constant that differs by group is a symbol, whose values are in `["constants"]`."""
        import sympy

        return sympy.Eq(expression(self["lhs"]), expression(self["rhs"]), evaluate=False)

    def latex(self) -> str:
        """The equation in LaTeX."""
        return self["latex"]

    def __repr__(self) -> str:
        return self["text"]

    def _repr_latex_(self) -> str:
        return f"${self.latex()}$"


class Result(Fields):
    """What a command found. It prints as the command does, and a notebook shows its report."""

    def __init__(self, outcome: _core.Outcome) -> None:
        self._outcome = outcome
        self._model = outcome.model()

    @cached_property
    def _fields(self) -> dict[str, Any]:  # type: ignore[override]
        return json.loads(self._outcome.json())

    @cached_property
    def text(self) -> str:
        """What the command prints."""
        return self._outcome.text()

    @cached_property
    def html(self) -> str | None:
        """The report, as one page that needs no network."""
        return self._outcome.html()

    def __repr__(self) -> str:
        return self.text

    def _repr_html_(self) -> str | None:
        style = "width:100%;height:44em;border:1px solid #ccc;background:#fff;resize:vertical"
        return (
            self.html and f'<iframe sandbox title="Report" style="{style}" srcdoc="{html.escape(self.html)}"></iframe>'
        )

    def __getstate__(self) -> dict[str, Any]:
        kept = {name: value for name, value in vars(self).items() if name != "_outcome"}
        return kept | {"_fields": self._fields, "text": self.text, "html": self.html}


class Predicting:
    """What has a model of laws."""

    _model: _core.Model | None

    def predict(self, data: Data, target: str | None = None, **options: Any) -> NDArray[np.float64]:
        """The value of `target` for each row, or NaN where it has none. The default is what the best formula gives.

        A law is solved for a `target` that the data lack, where that is one to one. `options` are for reading a file.
        """
        return self._score("values", data, target, options)

    def save(self, path: Path) -> None:
        """Writes the model, for `abduce predict` or `abduce.load`."""
        assert self._model is not None
        self._model.save(os.path.expanduser(path))

    def _score(self, wanted: _core._Wanted, data: Data, target: str | None, options: Mapping[str, Any]) -> NDArray[Any]:
        assert self._model is not None
        rows = data if is_path(data) else _headed(frame(data), self._model.features(), target or self._model.output())
        return score(self._model, wanted, rows, options, target)


def _headed(table: Frame, fitted: list[str], target: str | None) -> Frame:
    """Columns with no names stand for the `fitted` ones in order, with or without the target."""
    if table.is_named or not fitted or set(table.headers) == set(fitted):
        return table
    others = [header for header, name in zip(fitted, _core.names(fitted), strict=True) if name != target]
    for headers in (fitted, others):
        if len(headers) == len(table.headers):
            return Frame(headers, table.pieces)
    if set(fitted) < set(table.headers):
        return table
    raise ValueError(f"the data have {len(table.headers)} columns with no names, and the model needs {others}")


class DiscoveredModel(Predicting):
    """Classes with their laws, for new rows."""

    def __init__(self, model: _core.Model) -> None:
        self._model = model

    def classify(self, data: Data, **options: Any) -> NDArray[np.float64]:
        """Each new row's weight in each class."""
        return self._score("weights", data, None, options)


class Findings(Result, Predicting):
    """The result of `abduce.laws`."""

    @property
    def laws(self) -> list[Law]:
        """The laws, best first. There may be none."""
        return [Law(law) for law in self["laws"]]

    @property
    def approximations(self) -> list[Law]:
        """Formulas that follow a trend in the rows, and are no law."""
        return [Law(law) for law in self["approximations"]]


class Discovery(Findings, DiscoveredModel):
    """The result of `abduce.discover`. Its fields number the classes from 1, and `labels` from 0."""

    #: Each row's most probable class.
    labels: NDArray[np.int64]
    #: Each row's weight in each class.
    weights: NDArray[np.float64]

    def __init__(self, outcome: _core.Outcome) -> None:
        super().__init__(outcome)
        labels, weights = outcome.labels(), outcome.weights()
        assert labels is not None and weights is not None
        self.labels, self.weights = labels.astype(np.int64), weights


class Exploration(Result):
    """The result of `abduce.explore`: `concepts` and `conjectures`, the most interesting first."""


class Batch(Result):
    """The result of `abduce.batch`: `jobs`, and the counts `done`, `skipped`, `failed` and `unfinished`."""
