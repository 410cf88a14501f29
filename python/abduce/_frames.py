"""Arrays and data frames as the native half takes them: headers, and NumPy arrays of numbers or of codes."""

from __future__ import annotations

import datetime
import json
import math
import os
import sys
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, TypeAlias, TypeGuard

import numpy as np

if TYPE_CHECKING:
    from ._core import _Piece, _Source

Path: TypeAlias = str | os.PathLike[str]
#: A path, a two-dimensional array, a pandas or polars frame, or a mapping from headers to columns.
Data: TypeAlias = Any


@dataclass
class Frame:
    """A table in memory. It shares the caller's arrays where it can."""

    headers: list[str]
    pieces: list[_Piece]
    #: Whether the headers are the caller's own, and not x1, x2 and so on.
    is_named: bool = True
    #: The columns that were declared categorical.
    categories: list[str] = field(default_factory=list)

    def add(self, header: str, column: Any) -> None:
        # Its lists may be shared with an estimator's.
        self.headers, self.pieces = [*self.headers, header], [*self.pieces, piece(column)]


def is_path(data: object) -> TypeGuard[Path]:
    return isinstance(data, str | os.PathLike)


def is_from(library: str, kind: str, value: Any) -> bool:
    """Whether `value` is of that kind, without importing a library that the caller does not use."""
    return library in sys.modules and isinstance(value, getattr(sys.modules[library], kind))


def frame(data: Data) -> Frame:
    """Fails unless `data` has two dimensions and at least one column."""
    if hasattr(data, "__dask_graph__"):
        data = data.compute()
    if is_from("pyarrow", "Table", data):
        data = data.to_pandas()
    if is_from("pandas", "DataFrame", data):
        return _from_pandas(data)
    if is_from("polars", "LazyFrame", data):
        data = data.collect()
    if is_from("polars", "DataFrame", data):
        kinds = (sys.modules["polars"].Categorical, sys.modules["polars"].Enum)
        categories = [name for name, kind in data.schema.items() if kind in kinds]
        return Frame(data.columns, [piece(column) for column in data.get_columns()], categories=categories)
    if isinstance(data, np.ndarray) and data.dtype.names:
        data = {name: data[name] for name in data.dtype.names}
    if type(data) is dict or (isinstance(data, Mapping) and not hasattr(data, "shape")):
        return Frame([str(header) for header in data], [piece(column) for column in data.values()])
    array = _unmasked(data)
    if not (type(array) is np.ndarray and array.ndim == 2 and array.size and array.dtype.kind in "fiu"):
        from sklearn.utils import check_array

        array = check_array(array, dtype=None, ensure_all_finite=False)
    pieces = [_numbers(array)] if array.dtype.kind in "fiu" else [_mixed(column) for column in array.T]
    return Frame(numbered(array.shape[1]), pieces, is_named=False)


def call(data: Data | Frame, options: Mapping[str, Any], name: str = "the data") -> tuple[str, _Source]:
    """The options and the source of a native call on `data`."""
    if is_path(data):
        return flags(options), os.path.expanduser(data)
    table = data if isinstance(data, Frame) else frame(data)
    if table.categories:
        others = {*listed(options.get("numbers")), *listed(options.get("ignore"))}
        categories = [name for name in table.categories if name not in others]
        options = {**options, "labels": categories + listed(options.get("labels"))}
    return flags(options), (name, table.headers, table.pieces)


def name_rows(table: Frame, index: Any, options: dict[str, Any]) -> None:
    """Adds a pandas index to the table, as the column that names its rows unless the options choose another."""
    header = str(index.name or "index")
    if header not in table.headers:
        table.add(header, index)
        options.setdefault("id", header)


def listed(names: str | Iterable[str] | None) -> list[str]:
    return [] if names is None else [names] if isinstance(names, str) else list(names)


def flags(options: Mapping[str, Any]) -> str:
    return json.dumps({key: _plain(value) for key, value in options.items() if value is not None})


def _plain(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {str(key): _plain(own) for key, own in value.items()}
    if isinstance(value, Iterable) and not isinstance(value, str):
        return [_plain(own) for own in value]
    if isinstance(value, os.PathLike):
        return os.path.expanduser(value)
    return str(value).lower() if isinstance(value, bool | np.bool_) else str(value)


def numbered(count: int) -> list[str]:
    """The names that the command line gives the columns of a file with no header."""
    return [f"x{place + 1}" for place in range(count)]


def _unmasked(array: Any) -> Any:
    if not isinstance(array, np.ma.MaskedArray):
        return array
    kind = np.result_type(array.dtype, np.float32) if array.dtype.kind in "fiu" else object
    return np.ma.filled(array.astype(kind), np.nan)


def _from_pandas(data: Any) -> Frame:
    names, kinds = data.columns.tolist(), data.dtypes.tolist()
    headers = [" ".join(map(str, name)) if isinstance(name, tuple) else str(name) for name in names]
    # pandas numbers the columns of an array from 0.
    is_named = set(names) != set(range(len(names)))
    headers = headers if is_named else [f"x{int(name) + 1}" for name in names]
    if kinds and all(kind == np.float64 for kind in kinds):
        return Frame(headers, [_numbers(data.to_numpy())], is_named)
    categories = [header for header, kind in zip(headers, kinds, strict=True) if kind == "category"]
    return Frame(headers, [piece(column) for _, column in data.items()], is_named, categories)


def piece(column: Any) -> _Piece:
    """One column, from a series or from anything that NumPy takes for one."""
    if is_from("pandas", "Series", column) or is_from("pandas", "Index", column):
        return _pandas_piece(column)
    if is_from("polars", "Series", column):
        return _polars_piece(column)
    array = np.asarray(_unmasked(column))
    if array.ndim != 1:
        raise ValueError(f"a column must have one dimension, and one has the shape {array.shape}")
    if array.dtype.kind in "US" and not isinstance(column, np.ndarray):
        array = np.asarray(column, dtype=object)
    return _numbers(array[:, None]) if array.dtype.kind in "fiu" else _mixed(array)


def _numbers(array: Any) -> _Piece:
    kind = "singles" if array.dtype in (np.float32, np.float16) else "doubles"
    return kind, np.require(array, np.float64, "A")


def _is_gap(cell: Any) -> bool:
    return math.isnan(cell) if isinstance(cell, float | np.floating) else type(cell).__name__ in ("NAType", "NaTType")


def _gaps(rows: int) -> _Piece:
    """Stands for a column of lists or records, which is left out as it is from a Parquet file."""
    return _labels([], np.full(rows, -1))


def _mixed(column: Any) -> _Piece:
    if column.dtype.kind == "c":
        raise ValueError("Complex data not supported: give the real and imaginary parts as two columns")
    if column.dtype.kind == "M":
        return "dates", ((column - np.datetime64(0, "D")) / np.timedelta64(1, "D"))[:, None]
    if column.dtype.kind == "m":
        return _numbers((column / np.timedelta64(1, "s"))[:, None])
    cells = [None if _is_gap(cell) else cell for cell in column.tolist()]
    if not any(isinstance(cell, str | bytes | bool) for cell in cells):
        if any(isinstance(cell, datetime.date) for cell in cells):
            return _mixed(np.array(cells, "M8[us]"))
        return _numbers(np.array(cells, dtype=object).astype(np.float64)[:, None])
    places: dict[Any, int] = {}
    return _labels(places, np.array([places.setdefault(cell, len(places)) for cell in cells]))


def _labels(names: Iterable[Any], codes: Any) -> _Piece:
    def text(name: Any) -> str:
        if isinstance(name, float) and name.is_integer():
            return str(int(name))
        return "" if name is None else name.decode(errors="replace") if isinstance(name, bytes) else str(name)

    return [text(name) for name in names], np.asarray(codes, dtype=np.int64)


def _pandas_piece(column: Any) -> _Piece:
    pandas, kind = sys.modules["pandas"], column.dtype
    if isinstance(kind, pandas.SparseDtype):
        return piece(column.array.to_dense())
    if isinstance(kind, np.dtype) and kind.kind in "fiucmM":
        return piece(column.to_numpy())
    if kind.kind in "fiu":
        is_single = kind.kind == "f" and kind.itemsize == 4
        return _numbers(column.to_numpy(np.float32 if is_single else float, na_value=np.nan)[:, None])
    if kind.kind in "mM":
        return _mixed(column.to_numpy(f"{kind.kind}8[us]"))
    if kind.kind == "O" and not isinstance(kind, pandas.CategoricalDtype | pandas.StringDtype):
        held = pandas.api.types.infer_dtype(column, skipna=True)
        if held in ("floating", "integer", "mixed-integer-float", "decimal"):
            return _numbers(column.to_numpy(float, na_value=np.nan)[:, None])
        if held == "time":
            return _pandas_piece(pandas.to_timedelta(column.map(str, na_action="ignore")))
        if held in ("mixed", "unknown-array") and not all(map(pandas.api.types.is_hashable, column)):
            return _gaps(len(column))
        if held in ("date", "datetime"):
            return _pandas_piece(pandas.to_datetime(column, utc=True))
    codes, names = pandas.factorize(column.array)
    return _labels(names.tolist(), codes)


def _polars_piece(column: Any) -> _Piece:
    polars, kind = sys.modules["polars"], column.dtype
    if kind.is_numeric():
        return _numbers((column if kind.is_float() else column.cast(polars.Float64)).to_numpy()[:, None])
    if kind.is_temporal():
        return _mixed((column.cast(polars.Duration) if kind == polars.Time else column).to_numpy())
    if kind.is_nested():
        return _gaps(len(column))
    text = column.cast(polars.String)
    names = text.drop_nulls().unique(maintain_order=True)
    return _labels(names.to_list(), text.cast(polars.Enum(names)).to_physical().cast(polars.Int64).fill_null(-1))
