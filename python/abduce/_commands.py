"""The commands, as functions. Each takes its command's flags as keywords: `time_limit=5` is `--time-limit 5`."""

from __future__ import annotations

import os
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Literal

from . import _core
from ._frames import Data, Path, call, flags, frame, is_from, listed, name_rows
from ._results import Batch, DiscoveredModel, Discovery, Exploration, Findings

if TYPE_CHECKING:
    from distributed import Client

    from ._autoclass import AutoClass
    from ._lawfinder import LawFinder


def _run(command: str, data: Data, options: dict[str, Any]) -> _core.Outcome:
    index = data.index if is_from("pandas", "DataFrame", data) else None
    if index is not None and index.nlevels == 1 and index.dtype.kind == "O" and index.is_unique:
        data = frame(data)
        name_rows(data, index, options)
    if options.get("operators") is not None:
        options["operators"] = listed(options["operators"]) or "none"
    return _core.run(command, *call(data, options))


def laws(data: Data, target: str | None = None, *, ignore: Iterable[str] = (), **options: Any) -> Findings:
    """Finds the laws in a table: a formula for `target`, or else every law among the columns.

    `data` is a path, an array, a pandas or polars frame, or a mapping from headers to columns. A header may end in a
    unit, as `"period [day]"` does. Raises `ValueError` if the table or an option cannot be used.
    """
    return Findings(_run("laws", data, {"target": target, "ignore": ignore, **options}))


def discover(data: Data, target: str | None = None, *, ignore: Iterable[str] = (), **options: Any) -> Discovery:
    """Finds the classes of a table together with their laws. `data` is as for `laws`."""
    return Discovery(_run("discover", data, {"target": target, "ignore": ignore, **options}))


def explore(start: Literal["sets", "numbers"] = "sets", *, tasks: int | None = None, **options: Any) -> Exploration:
    """Invents concepts and conjectures in mathematics."""
    return Exploration(_core.run("explore", flags({"from": start, "tasks": tasks, **options}), None))


def batch(jobs: Path, out: Path | None = None, *, client: Client | None = None, **options: Any) -> Batch:
    """Runs the jobs of a YAML file, and skips those whose results under `out` still stand.

    With a Dask `client` they run on its workers, which must see the same files. A job that fails stops no other and
    raises nothing: see the result's `failed`.
    """
    paths = {"jobs": jobs, "out": out, "heuristics": options.pop("heuristics", None)}
    paths = {key: path and os.path.expanduser(path) for key, path in paths.items()}
    if client is None:
        return Batch(_core.batch(flags(paths | options), None))
    from ._dask import Couriers

    paths = {key: path and os.path.abspath(path) for key, path in paths.items()}
    with Couriers(client) as couriers:
        return Batch(_core.batch(flags({"threads": couriers.lanes} | paths | options), couriers))


def load(path: Path) -> AutoClass | LawFinder | DiscoveredModel:
    """Opens a model that `save` or the command line's `--out` wrote. One of classes or of laws is a fitted estimator.

    A model has no `report_`, nor the attributes that come from one.
    """
    from ._autoclass import AutoClass
    from ._lawfinder import LawFinder

    model = _core.Model.open(os.path.expanduser(path))
    if model.command() == "discover":
        return DiscoveredModel(model)
    return (AutoClass() if model.command() == "cluster" else LawFinder())._holding(model)
