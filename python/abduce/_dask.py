"""Dask as the carrier: shards stay on the workers, and only the native half's messages travel."""

from __future__ import annotations

import os
import threading
import uuid
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import CancelledError
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from . import _core, _frames
from ._frames import Data, Frame, call, flags, frame, is_from, is_path, name_rows

try:
    import dask
    import dask.array
    import distributed
except ImportError as error:
    raise ImportError("this needs Dask: pip install 'abduce[dask]'") from error

if TYPE_CHECKING:
    from ._autoclass import AutoClass

#: The most jobs of a batch that are with the cluster at once.
_MOST_LANES = 1024


def _threads() -> int:
    return distributed.get_worker().state.nthreads


def _workers(client: distributed.Client) -> dict[str, int]:
    """Each worker's threads. It waits for the first worker, as a queue such as Slurm's may make it."""
    client.wait_for_workers(1)
    return dict(sorted(client.nthreads().items()))


class Carrier:
    """Tasks that the native half waits for, from several threads, and that Ctrl-C cancels."""

    def __init__(self, client: distributed.Client) -> None:
        self.client = client
        self.held: list[distributed.Future] = []
        self._pending: set[distributed.Future] = set()
        self._lock, self._is_cancelled = threading.Lock(), False

    def gather(self, function: Callable[..., Any], *arguments: Sequence[Any]) -> list[Any]:
        with self._lock:
            if self._is_cancelled:
                raise InterruptedError("the run was stopped")
            futures = self.client.map(function, *arguments, pure=False)
            self._pending.update(futures)
        try:
            return self.client.gather(futures, direct=False)
        except CancelledError as error:
            raise ConnectionError("the Dask cluster closed, or its tasks were cancelled") from error
        finally:
            with self._lock:
                self._pending.difference_update(futures)

    def cancel(self) -> None:
        with self._lock:
            self._is_cancelled = True
            futures = [*self._pending, *self.held]
        if futures:
            self.client.cancel(futures)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.cancel()


class Shards(Carrier):
    """One shard for each worker. If a worker is lost, Dask makes its shard again from the same files or partitions."""

    def carry(self, messages: list[bytes]) -> list[bytes]:
        return self.gather(_reply, self.held, messages)


class Couriers(Carrier):
    """Takes each job of a batch to a worker."""

    @property
    def lanes(self) -> int:
        """Twice the threads, so that a worker has its next job before it needs it, and room for more workers."""
        return min(max(2 * sum(_workers(self.client).values()), 64), _MOST_LANES)

    def carry(self, messages: list[bytes]) -> list[bytes]:
        return self.gather(_carry_out, messages)


def _reply(shard: _core.Shard, message: bytes) -> bytes:
    return shard.reply(message, _threads())


def _carry_out(order: bytes) -> bytes:
    # Dask starts as many jobs on a worker as it has threads.
    return _core.carry_out(order, 1)


def _empty_shard() -> _core.Shard:
    # A shard holds half of what it is allowed, and Dask starts to spill at 60% of a worker's limit.
    limit = distributed.get_worker().memory_manager.memory_limit
    return _core.Shard(int(0.6 * limit) if limit else None)


def _read(options: Mapping[str, Any], folder: str, files: list[Path]) -> _core.Shard:
    shard = _empty_shard()
    shard.read(flags({**options, "threads": _threads()}), folder, files)
    return shard


def _add(shard: _core.Shard, options: Mapping[str, Any], partitions: Iterable[Data], first: int = 0) -> _core.Shard:
    for place, partition in enumerate(partitions, first):
        if len(partition):
            shard.add(*call(partition, options, f"partition {place}"))
    return shard


def _hold(options: Mapping[str, Any], first: int, *partitions: Data) -> _core.Shard:
    return _add(_empty_shard(), {**options, "threads": _threads()}, partitions, first)


def _by_rows(data: Data) -> Data:
    if not isinstance(data, dask.array.Array):
        return data
    if data.ndim != 2:
        raise ValueError(f"the array must have two dimensions, and it has {data.ndim}")
    return data.rechunk({1: -1}) if data.numblocks[1] > 1 else data


def _partitions(data: Data) -> list[Any]:
    return list(np.ravel(_by_rows(data).to_delayed()))


def _files(path: _frames.Path) -> list[Path]:
    whole = Path(path).expanduser().absolute()
    return _core.parts(whole) if whole.is_dir() else [whole]


def _shares(items: Sequence[Any], sizes: Sequence[float], threads: Sequence[int]) -> list[list[Any]]:
    """Cuts `items` into one run for each worker, whose sizes follow the workers' threads."""
    middles = (np.cumsum(sizes) - np.divide(sizes, 2)) / max(sum(sizes), 1)
    owners = np.searchsorted(np.cumsum(threads)[:-1] / sum(threads), middles)
    return [[items[place] for place in np.flatnonzero(owners == worker).tolist()] for worker in range(len(threads))]


def _client(client: distributed.Client | None) -> distributed.Client | None:
    try:
        return client or distributed.get_client()
    except ValueError:
        return None


def outline(data: Data) -> Frame | None:
    """The columns of a collection, with no rows to speak of."""
    if is_path(data):
        return None
    return frame(np.zeros((1, data.shape[1])) if isinstance(data, dask.array.Array) else data._meta)


def cluster(data: Data, options: dict[str, Any], client: distributed.Client | None) -> _core.Outcome:
    """Finds the classes of a folder or a collection. With no client, its partitions are read here, one at a time."""
    if not (is_path(data) or dask.is_dask_collection(data)):
        raise ValueError("a client is for a Dask frame or array, or a folder of Parquet files; leave it out")
    reading = {key: value for key, value in options.items() if key not in ("time_limit", "heuristics")}
    client = _client(client)
    if client is None:
        computed = (partition.compute() for partition in _partitions(data))
        return _core.cluster_shard(flags(options), _add(_core.Shard(options["memory"]), reading, computed))
    workers = _workers(client)
    if is_path(data):
        files = _files(data)
        shares = _shares(files, [file.stat().st_size for file in files], list(workers.values()))
        tasks = [share and dask.delayed(partial(_read, reading, os.fspath(data), share))() for share in shares]
    else:
        partitions = _partitions(data)
        shares = _shares(range(len(partitions)), [1] * len(partitions), list(workers.values()))
        tasks = [
            own and dask.delayed(partial(_hold, reading, own[0]))(*partitions[own[0] : own[-1] + 1]) for own in shares
        ]
    with Shards(client) as shards:
        for worker, task, share in zip(workers, tasks, shares, strict=True):
            if share:
                shards.held.append(client.compute(task, workers=[worker], allow_other_workers=True))
        return _core.cluster_remote(flags(options), shards.gather(len, shards.held), shards)


def score(model: AutoClass, wanted: _core._Wanted, data: Data) -> Any:
    """A lazy array of what `model` says of each row."""
    width = (model.n_clusters_,) if wanted == "weights" else ()
    empty = np.empty((0, *width), dtype=np.int64 if wanted == "labels" else float)
    data, function = _by_rows(data), dask.delayed(partial(_score, model, wanted, empty))
    partitions = _files(data) if is_path(data) else _partitions(data)
    lengths = data.chunks[0] if isinstance(data, dask.array.Array) else [np.nan] * len(partitions)
    parts = zip(partitions, lengths, strict=True)
    return dask.array.concatenate(
        [dask.array.from_delayed(function(own), (rows, *width), meta=empty) for own, rows in parts]
    )


def _score(model: AutoClass, wanted: _core._Wanted, empty: Any, partition: Data) -> Any:
    return model._score(wanted, partition) if is_path(partition) or len(partition) else empty


def write_memberships(model: AutoClass, data: Data, out: _frames.Path, client: distributed.Client | None) -> list[str]:
    """One file for each file or partition of `data` that has rows."""
    out = os.path.expanduser(out)
    if is_path(data):
        sources: list[Any] = _files(data)
        whole = Path(data).expanduser().absolute()
        top = whole if whole.is_dir() else whole.parent
        names = [file.relative_to(top).with_suffix(".memberships.csv") for file in sources]
    else:
        sources = _partitions(data) if dask.is_dask_collection(data) else [dask.delayed(data, name=uuid.uuid4().hex)]
        names = [Path(f"part.{place:0{len(str(len(sources)))}}.memberships.csv") for place in range(len(sources))]
    for stale in sorted({own.relative_to(out) for own in Path(out).rglob("*.memberships.csv")} - set(names))[:1]:
        raise FileExistsError(f"{out} holds {stale}, which is of other rows; move it, or choose another folder")
    write = dask.delayed(partial(_write, model))
    tasks = [write(source, os.path.abspath(Path(out, name))) for source, name in zip(sources, names, strict=True)]
    return [path for path in dask.compute(*tasks, scheduler=client) if path]


def _write(model: AutoClass, source: Data, path: str) -> str | None:
    if not (is_path(source) or len(source)):
        # An earlier call may have found rows in this partition.
        Path(path).unlink(missing_ok=True)
        return None
    rows, options = model._new_rows(source), model._scoring()
    is_indexed = is_from("pandas", "DataFrame", source) and source.index.name and "id" not in (model.reading or {})
    if is_indexed and isinstance(rows, Frame):
        name_rows(rows, source.index, options)
    model._model.write_memberships(*call(rows, options), path)
    return path
