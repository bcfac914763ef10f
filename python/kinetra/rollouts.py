"""Rollouts and parameter sweeps, here or on a Ray cluster, with the same results."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from kinetra._batch import Batch
from kinetra._errors import InvalidValueError
from kinetra._scene import Scene
from kinetra.typing import BatchNumber, Rows

__all__ = ["Controller", "Key", "Results", "Rollouts", "grid", "run", "run_on_ray"]

Key: TypeAlias = str | tuple[str, str]
"""A quantity of a `Batch`, or a quantity and the name of one of its parts."""

Controller: TypeAlias = Callable[[Batch, int, range], ArrayLike | None]
"""Gets a batch, the tick, and the numbers of the batch's worlds among all. It returns their controls, or writes to the
batch itself. It may be run again after a failure, so it must keep no state, and seed any noise from its arguments."""


@dataclass(frozen=True, eq=False)
class Rollouts:
    """`count` worlds of a scene, each run for `ticks` ticks."""

    scene: Scene
    """What each world simulates."""
    count: int
    """The number of worlds."""
    ticks: int
    """How often each world is given controls."""
    _: KW_ONLY
    steps: int = 1
    """In a tick."""
    given: Mapping[Key, ArrayLike] = field(default_factory=dict)
    """Starting states and parameters, each with a row for every world. They are written in their order."""
    ctrl: ArrayLike | Controller | None = None
    """An array of the shape (worlds, ticks, actuators), or a function that is called before each tick."""
    record: Sequence[Key] = ("qpos", "qvel")
    """What to keep."""
    every: int = 1
    """A record is taken after each this many ticks."""
    keyframe: str | None = None
    """The name of the state that each world starts from, before what is `given`."""
    settings: Mapping[str, Any] = field(default_factory=dict)
    """Changes to the `Settings` that the scene asks for."""
    number: BatchNumber = "f64"
    """What the worlds compute in."""
    share: int = 256
    """The most worlds in one batch, which on Ray is one task."""


@dataclass(frozen=True, eq=False)
class Results:
    """What `Rollouts` came to."""

    records: dict[Key, Rows]
    """Each has the shape (worlds, records, ...)."""
    failures: dict[int, str]
    """The status of each world that failed, by its number."""
    state_hashes: NDArray[np.uint64]
    """Of each world, at the end."""


def grid(axes: Mapping[Key, ArrayLike]) -> dict[Key, NDArray[Any]]:
    """For `Rollouts.given`: every combination of the values along each axis, with the last changing fastest."""
    values = [np.atleast_1d(axis) for axis in axes.values()]
    places = np.meshgrid(*(np.arange(len(axis)) for axis in values), indexing="ij")
    return {key: axis[place.ravel()] for key, axis, place in zip(axes, values, places, strict=True)}


def run(rollouts: Rollouts, *, threads: int = 1) -> Results:
    """Runs them in this process."""
    return _join([_run_share(rollouts.scene, *share, threads) for share in _shares(rollouts)])


def run_on_ray(rollouts: Rollouts, *, threads: int = 1, retries: int = 3) -> Results:
    """Runs them as tasks of `threads` CPUs each, on the Ray that `ray.init` has joined. Needs `kinetra[ray]`.

    A task whose worker dies is run again, up to `retries` times. The results are those of `run`, to the bit, wherever
    a controller's own arithmetic is the same.
    """
    try:
        import ray
    except ModuleNotFoundError as error:
        raise ModuleNotFoundError("run_on_ray needs Ray: pip install 'kinetra[ray]'", name=error.name) from error
    if not ray.is_initialized():
        raise RuntimeError("Ray has not been started or joined; call ray.init first")
    shares, scene = list(_shares(rollouts)), ray.put(rollouts.scene)
    task: Any = ray.remote(num_cpus=threads, max_retries=retries)(_run_share)
    pending = [task.remote(scene, *share, threads) for share in shares]
    try:
        return _join(ray.get(pending))
    except BaseException:
        for reference in pending:
            ray.cancel(reference)
        raise


def _shares(whole: Rollouts) -> Iterator[tuple[Rollouts, range]]:
    """Each has its own rows alone, and an empty scene, so that the real one travels once."""
    for name in ("count", "ticks", "steps", "every", "share"):
        if getattr(whole, name) < 1:
            raise InvalidValueError(f"{name} must be at least 1")
    if whole.ticks % whole.every:
        raise InvalidValueError("ticks must be a multiple of every")
    given = {key: np.asarray(rows) for key, rows in whole.given.items()}
    for key, rows in given.items():
        if rows.shape[:1] != (whole.count,):
            raise InvalidValueError(f"{key} has the shape {rows.shape}; give a row for each of {whole.count} worlds")
    table = None if whole.ctrl is None or callable(whole.ctrl) else np.asarray(whole.ctrl)
    if table is not None and table.shape[:-1] != (whole.count, whole.ticks):
        raise InvalidValueError(f"ctrl has the shape {table.shape}; give ({whole.count}, {whole.ticks}, actuators)")
    for first in range(0, whole.count, whole.share):
        own = slice(first, first + whole.share)
        rows_of = {key: rows[own] for key, rows in given.items()}
        ctrl = whole.ctrl if table is None else table[own]
        yield dataclasses.replace(whole, scene=Scene(), given=rows_of, ctrl=ctrl), range(whole.count)[own]


def _split(key: Key) -> tuple[str, str | None]:
    return (key, None) if isinstance(key, str) else key


def _run_share(scene: Scene, job: Rollouts, worlds: range, threads: int) -> Results:
    batch = Batch(scene, len(worlds), number=job.number, **{**job.settings, "threads": threads})
    batch.reset(keyframe=job.keyframe)
    for key, rows in job.given.items():
        quantity, name = _split(key)
        batch.write(quantity, rows, name)
    shapes = {key: batch.read(*_split(key)).shape[1:] for key in job.record}
    records = {key: np.empty((len(batch), job.ticks // job.every, *it), batch.dtype) for key, it in shapes.items()}
    for tick in range(job.ticks):
        if job.ctrl is not None:
            ctrl = job.ctrl(batch, tick, worlds) if callable(job.ctrl) else np.asarray(job.ctrl)[:, tick]
            if ctrl is not None:
                batch.write("ctrl", ctrl)
        batch.step(steps=job.steps)
        if (tick + 1) % job.every == 0:
            for key, table in records.items():
                table[:, tick // job.every] = batch.read(*_split(key))
    failures = {worlds[slot]: str(batch.status(slot)) for slot in np.flatnonzero(batch.failed).tolist()}
    return Results(records, failures, batch.state_hashes())


def _join(shares: list[Results]) -> Results:
    records = {key: np.concatenate([share.records[key] for share in shares]) for key in shares[0].records}
    failures = {world: status for share in shares for world, status in share.failures.items()}
    return Results(records, failures, np.concatenate([share.state_hashes for share in shares]))
