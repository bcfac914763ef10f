"""Many worlds of one scene, stepped together."""

from __future__ import annotations

import operator
from dataclasses import KW_ONLY, dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from kinetra import _core
from kinetra._actuation import Keyframe
from kinetra._errors import InvalidValueError, UnknownNameError
from kinetra._scene import Scene
from kinetra._spawned import SpawnHandle
from kinetra._world import Snapshot, World, _refuse_count
from kinetra.typing import BatchNumber, Rows


@dataclass(frozen=True, eq=False)
class RayScan:
    """Rays that a link or a site carries, and that see everything but its robot."""

    frame: str
    """The name of the body or link, or with `on_site` of the site."""
    origins: ArrayLike
    """Points in that frame (m), of any shape that ends in 3."""
    directions: ArrayLike = (0.0, 0.0, -1.0)
    """One for all, or one for each. Their lengths do not matter."""
    _: KW_ONLY
    range: float = 10.0
    """How far they reach (m)."""
    on_site: bool = False
    """Whether `frame` names a site."""
    yaw_only: bool = False
    """Whether they turn only with the heading of the frame's x axis, and so stay level."""

    @classmethod
    def grid(
        cls, frame: str, counts: tuple[int, int], spacing: float, *, height: float = 1.0, range: float = 10.0
    ) -> RayScan:
        """A height scan: a level grid, `spacing` apart (m), that looks down from `height` above a link."""
        x, y = np.meshgrid(*((np.arange(count) - (count - 1) / 2) * spacing for count in counts), indexing="ij")
        return cls(frame, np.stack([x, y, np.full_like(x, height)], axis=-1), range=range, yaw_only=True)


class _Form(NamedTuple):
    """How one world's row of a quantity is laid out."""

    width: int
    shape: tuple[int, ...]
    kind: str
    parts: list[tuple[str, int, int]]


class Batch:
    """Worlds of one scene that step together, in SIMD lanes and on threads. Each gives the bits that it would alone.

    Arrays have a row for each world. A quantity is one of these, with the shape of its row:

    - State: `time` (), `qpos` (nq), `qvel` (nv), `act` (activations).
    - Inputs, which hold until they are written again or reset: `ctrl` (actuators), `joint_forces` (nv),
      `applied_wrenches` (bodies, 6), `kinematic_poses` (mocap bodies, 7).
    - Parameters, which outlast a reset: `gravity` (3), `mass` (bodies), `mass_center` (bodies, 3), `inertia` (bodies,
      6), `armature` (nv), `damping`, `stiffness`, `friction_loss` (joints), `friction` (colliders, 3), `gain`, `bias`
      (actuators, 3).
    - Results: `qacc` (nv), `link_poses` (bodies, 7), `link_velocities` (bodies, 6), `link_centers` (bodies, 3),
      `sensors` (values), `actuator_forces` (actuators), `contact_wrenches` (bodies, 6).

    A pose is a position and then a quaternion, and a velocity or a wrench has its angular part first. A `mask` is a
    boolean for each world, or a list of slots; the rows of the other worlds are neither read nor written.
    Other Python threads run during each call.
    """

    __slots__ = ("__weakref__", "_core", "_count", "_dtype", "_forms", "_timestep")

    def __init__(self, scene: Scene, count: int, *, number: BatchNumber = "f64", **settings: Any) -> None:
        """`count` worlds, from 1 to 1,048,576. Keywords such as `threads` change the `Settings` that the scene asks for."""
        self._copy_world(World(scene, number=number, **settings).spawned, count)

    @classmethod
    def from_spawn(cls, spawn: SpawnHandle, count: int) -> Batch:
        """`count` copies of the world that `spawn` is in, to which a reset goes back. Rows are of that scene."""
        batch = cls.__new__(cls)
        batch._copy_world(spawn, count)
        return batch

    def _copy_world(self, spawn: SpawnHandle, count: int) -> None:
        core = _core.Batch(spawn.world.snapshot()._core, spawn._id, count)
        self._adopt(core, spawn.world.settings.threads)

    def _adopt(self, core: _core.Batch, threads: int) -> None:
        self._core = core
        self.threads = threads
        number, self._count, self._timestep, forms = core.read("description")
        self._dtype: np.dtype[np.floating[Any]] = np.dtype(np.float64 if number == "f64" else np.float32)
        self._forms: dict[str, _Form] = {}
        for name, width, numbers, kind, parts in forms:
            shape = (width,) if numbers == 1 or name == "gravity" else (width // numbers, numbers)
            self._forms[name] = _Form(width, () if name == "time" else shape, kind, parts)

    def __len__(self) -> int:
        """The number of worlds."""
        return self._count

    def __repr__(self) -> str:
        return f"<Batch of {len(self)} worlds in {self._dtype}>"

    def __getstate__(self) -> tuple[bytes, int]:
        return self._core.read("to_bytes"), self.threads

    def __setstate__(self, state: tuple[bytes, int]) -> None:
        self._adopt(_core.Batch.from_bytes(state[0]), state[1])

    def copy(self) -> Batch:
        """Another that goes on exactly as this one does."""
        other = type(self).__new__(type(self))
        other._adopt(self._core.read("copy"), self.threads)
        return other

    __copy__ = copy

    @property
    def dtype(self) -> np.dtype[np.floating[Any]]:
        """That of its arrays."""
        return self._dtype

    @property
    def timestep(self) -> float:
        """The length of a step for which no other is given (s)."""
        return self._timestep

    @property
    def threads(self) -> int:
        """How many threads share the worlds. It changes no result."""
        return self._core.read("threads")

    @threads.setter
    def threads(self, threads: int) -> None:
        self._core.edit("threads", threads)

    def step(self, dt: float | None = None, *, steps: int = 1) -> None:
        """Takes `steps` steps of `dt` seconds, or of its `timestep`. Several in one call are faster than as many calls."""
        if type(dt) is int:
            _refuse_count(dt)
        self._core.edit("step", self._timestep if dt is None else dt, steps)

    def forward(self, mask: ArrayLike | None = None) -> None:
        """Finds the contacts, accelerations and sensor values of the present states, and moves nothing."""
        self._core.edit("forward", self._flags(mask))

    def shape(self, quantity: str) -> tuple[int, ...]:
        """That of a quantity's array."""
        return (self._count, *self._form(quantity).shape)

    def names(self, quantity: str) -> tuple[str, ...]:
        """Those of the joints, bodies, actuators, colliders or sensors in a quantity's row. Some may be empty."""
        return tuple(name for name, _, _ in self._form(quantity).parts)

    def columns(self, quantity: str, name: str) -> slice:
        """Where the part of this name is along the second axis of a quantity's array."""
        (start, stop), shape = self._place(quantity, name), self._form(quantity).shape
        return slice(start, stop) if len(shape) == 1 else slice(start // shape[1], stop // shape[1])

    def read(
        self, quantity: str, name: str | None = None, *, out: Rows | None = None, mask: ArrayLike | None = None
    ) -> Rows:
        """A copy of a quantity, or with `name` of that part's numbers alone. `out` is filled in place of a new array."""
        if name is None:
            flags = self._flags(mask)
            out = self._output(self.shape(quantity), out, flags)
            self._core.read("rows", quantity, out, flags)
            return out
        (start, stop), flags = self._place(quantity, name), self._flags(mask)
        out, rows = self._output((self._count, stop - start), out, flags), slice(None) if flags is None else flags != 0
        out[rows] = self.read(quantity, mask=mask).reshape(self._count, -1)[rows, start:stop]
        return out

    def write(self, quantity: str, values: ArrayLike, name: str | None = None, *, mask: ArrayLike | None = None) -> int:
        """Sets a quantity, or with `name` that part's numbers alone. `values` is broadcast to the array's shape.

        A row that is not valid, as one with a NaN, is no error: that world keeps what it had, and is flagged in
        `failed`. Returns the number of such rows.
        """
        if name is None:
            rows = self._input(quantity, values, self.shape(quantity))
        else:
            (start, stop), rows = self._place(quantity, name), self.read(quantity, mask=mask).reshape(self._count, -1)
            each = stop - start == 1 and np.shape(values) == (self._count,)
            shape = (self._count,) if each else (self._count, stop - start)
            rows[:, start:stop] = self._input(quantity, values, shape).reshape(self._count, -1)
        return self._core.edit("rows", quantity, rows, self._flags(mask))

    def reset(
        self, mask: ArrayLike | None = None, *, keyframe: str | Keyframe | None = None, **arrays: ArrayLike
    ) -> int:
        """Starts worlds again and clears their flags: `batch.reset(fallen, qpos=starts)`.

        Each is then, to the bit, a new world that has been given its parameters, the keyframe, and its row of each
        array in turn. Returns the number of rows that were refused.
        """
        start = self._core.read("keyframe", keyframe) if isinstance(keyframe, str) else keyframe
        rows = [self._input(quantity, values, self.shape(quantity)) for quantity, values in arrays.items()]
        return self._core.edit("reset", start, list(arrays), rows, self._flags(mask))

    def scan(self, scan: RayScan, *, out: Rows | None = None, mask: ArrayLike | None = None) -> Rows:
        """How far each ray goes in each world (m), which is the scan's range if it meets nothing."""
        origins, directions = np.asarray(scan.origins), np.asarray(scan.directions)
        if origins.shape[-1:] != (3,) or directions.shape[-1:] != (3,):
            raise InvalidValueError("a scan's origins and directions must have shapes that end in 3")
        rays, flags = np.concatenate(np.broadcast_arrays(origins, directions), axis=-1), self._flags(mask)
        out = self._output((self._count, *rays.shape[:-1]), out, flags)
        self._core.read("scan", (scan.frame, scan.on_site, scan.range, scan.yaw_only, rays.reshape(-1, 6)), out, flags)
        return out

    @property
    def failed(self) -> NDArray[np.bool_]:
        """For each world, whether since its last reset a row has been refused or a body has stopped being finite."""
        return self._core.read("failed")

    def status(self, slot: int) -> str | None:
        """Why a world has failed, with the name of the part; `None` if it has not."""
        return self._core.read("status", self._slot(slot))

    def state_hashes(self) -> NDArray[np.uint64]:
        """`World.state_hash` of each world."""
        return self._core.read("hashes")

    def snapshot(self, slot: int) -> Snapshot:
        """One world, with its parameters and its inputs."""
        return Snapshot(self._core.read("snapshot", self._slot(slot)))

    def world(self, slot: int) -> World:
        """A copy of one world, which goes on alone exactly as it would here."""
        return self.snapshot(slot).to_world()

    def restore(self, slot: int, snapshot: Snapshot) -> None:
        """Makes one world that of a snapshot of the same scene, and clears its flag."""
        self._core.edit("restore", self._slot(slot), Snapshot._core_of(snapshot))

    def _form(self, quantity: str) -> _Form:
        if quantity not in self._forms:
            raise UnknownNameError(f"there is no quantity named {quantity!r}; give one of {', '.join(self._forms)}")
        return self._forms[quantity]

    def _place(self, quantity: str, name: str) -> tuple[int, int]:
        form = self._form(quantity)
        for own, start, stop in form.parts:
            if name and own == name:
                return start, stop
        raise UnknownNameError(f"there is no {form.kind} named {name!r} in {quantity}")

    def _slot(self, slot: int) -> int:
        if not -len(self) <= operator.index(slot) < len(self):
            raise IndexError(f"there is no slot {slot} in a batch of {len(self)}")
        return operator.index(slot) % len(self)

    def _flags(self, mask: ArrayLike | None) -> NDArray[np.uint8] | None:
        if mask is None:
            return None
        given = np.asarray(mask)
        if given.dtype == bool and given.shape == (self._count,):
            return given.view(np.uint8)
        if given.ndim > 1 or (given.size and given.dtype.kind not in "iu"):
            raise InvalidValueError(f"the mask must be {self._count} booleans, or a list of slots")
        flags = np.zeros(self._count, np.uint8)
        flags[given.astype(np.intp)] = 1
        return flags

    def _input(self, quantity: str, values: ArrayLike, shape: tuple[int, ...]) -> Rows:
        """`values` itself, if it is already such an array."""
        given = np.asarray(values)
        if given.dtype.kind not in "biuf":
            raise TypeError(f"{quantity}: give real numbers, not {given.dtype}")
        if given.shape != shape:
            try:
                given = np.broadcast_to(given, shape)
            except ValueError:
                raise InvalidValueError(f"{quantity} has the shape {given.shape}; give {shape}") from None
        return np.ascontiguousarray(given, self._dtype)

    def _output(self, shape: tuple[int, ...], out: Rows | None, flags: NDArray[np.uint8] | None) -> Rows:
        if out is None:
            return np.empty(shape, self._dtype) if flags is None else np.zeros(shape, self._dtype)
        if not (isinstance(out, np.ndarray) and (out.shape, out.dtype) == (shape, self._dtype) and out.flags.carray):
            raise InvalidValueError(f"out must be a writable array of {self._dtype}, in C order, of the shape {shape}")
        return out
