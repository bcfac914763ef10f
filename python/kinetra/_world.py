"""Worlds, and exact copies of them."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

from kinetra import _core
from kinetra._bodies import Body
from kinetra._character import Character, CharacterHandle
from kinetra._constraints import CompliantDistance, Constraint
from kinetra._deformable import Deformable
from kinetra._deformable_handle import CompliantDistanceHandle, DeformableHandle
from kinetra._errors import FrozenWarning, NotApplicableError, UnknownNameError, _warn
from kinetra._handles import BodyHandle, ColliderHandle, ConstraintHandle
from kinetra._properties import Reading, Setting
from kinetra._queries import _Queries
from kinetra._results import Contact, DeformableFrozen, Event, Frozen, PendingContact, Profile, StepReport
from kinetra._scene import Scene
from kinetra._settings import Settings
from kinetra._spawned import SpawnHandle
from kinetra._vehicle import Vehicle, VehicleHandle
from kinetra.typing import Array, Number, Vector


def _refuse_count(dt: int) -> None:
    """`step(10)` reads as ten steps, and would be one of ten seconds."""
    if dt > 0:
        raise TypeError(f"dt is in seconds: give {dt}.0 for one step that long, or steps={dt} for that many")


class World(_Queries):
    """Bodies and articulations that move, collide and hold on to each other.

    The same calls give the same bits on any platform and thread count. A copy or a pickle goes on exactly as the
    original does. Threads may each step a world of their own at once; a call on a world that another thread is
    stepping raises `InUseError`.
    """

    __slots__ = ("__weakref__", "_core")

    def __init__(self, scene: Scene | None = None, *, number: Number = "f64", **settings: Any) -> None:
        """A world with a scene in it and the settings that the scene asks for, or an empty one.

        Keywords change its `Settings`. `number` is what it computes in; Python sees `float64` in any case.
        """
        self._core = _core.World(number, None, scene)
        if "solver" in settings and scene is not None and scene.options.sleep is None:
            settings.setdefault("sleep", settings["solver"] == "impulse")
        self.update_settings(**settings)
        if scene is not None:
            self.spawn(scene)

    @classmethod
    def _of(cls, core: _core.World) -> World:
        world = cls.__new__(cls)
        world._core = core
        return world

    def _read(self, name: str, *arguments: object) -> Any:
        return self._core.read(self, "world", 0, name, *arguments)

    def _edit(self, name: str, *arguments: object) -> Any:
        return self._core.edit(self, "world", 0, name, *arguments)

    number = Reading[Number]("The number type that it computes in.")
    time = Setting[float, float]("The simulated time (s).")
    timestep = Reading[float]("The length of a step for which no other is given (s).")
    events = Reading[tuple[Event, ...]]("What happened in all the steps of the last call, in order.")
    contacts = Reading[tuple[Contact, ...]]("All contacts, those of sleeping bodies too.")
    spawns = Reading[tuple[SpawnHandle, ...]]("Every spawned scene.")
    bodies = Reading[tuple[BodyHandle, ...]]("All bodies and links.")
    moved_bodies = Reading[tuple[BodyHandle, ...]]("Those that the last step simulated or drove.")
    positions = Reading[Array]("The origin of each of the `bodies`: (n, 3), in m.")
    rotations = Reading[Array]("The quaternion of each: (n, 4), wxyz.")
    linear_velocities = Reading[Array]("The velocity of each one's origin: (n, 3), in m/s.")
    angular_velocities = Reading[Array]("In the world's axes: (n, 3), in rad/s.")
    colliders = Reading[tuple[ColliderHandle, ...]]("All colliders.")
    constraints = Reading[tuple[ConstraintHandle, ...]]("All constraints.")
    deformables = Reading[tuple[DeformableHandle, ...]]("All deformables.")
    characters = Reading[tuple[CharacterHandle, ...]]("All characters.")
    vehicles = Reading[tuple[VehicleHandle, ...]]("All vehicles.")
    profiling = Setting[bool, bool]("Whether steps leave a `profile`. It is no part of the state, and off in a copy.")

    @property
    def profile(self) -> Profile | None:
        """That of the last step, while `profiling` is on."""
        named = self._read("profile")
        return None if named is None else Profile(*map(dict, named))

    @property
    def settings(self) -> Settings:
        """How it is simulated. A change wakes whatever it affects."""
        return self._read("settings")

    @settings.setter
    def settings(self, settings: Settings) -> None:
        self._edit("settings", settings)
        _warn(self._read("warnings"))

    def update_settings(self, **changes: Any) -> None:
        """Changes some of its `settings`."""
        self.settings = replace(self.settings, **changes)

    @property
    def spawned(self) -> SpawnHandle:
        """Its one spawned scene."""
        spawns = self.spawns
        if len(spawns) != 1:
            raise NotApplicableError(f"the world has {len(spawns)} spawned scenes; take one of its `spawns`")
        return spawns[0]

    def step(
        self, dt: float | None = None, *, steps: int = 1, hook: Callable[[PendingContact], object] | None = None
    ) -> StepReport:
        """Takes `steps` steps of `dt` seconds, or of its `timestep`, without the GIL. Ctrl-C stops it between two.

        `hook` may change or discard each contact of a hooked collider. It cannot use the world, which is in use.
        A body whose state stops being finite is frozen, with a `FrozenWarning`, and the others go on.
        """
        if type(dt) is int:
            _refuse_count(dt)
        report = StepReport(*self._core.edit(self, "step", 0, "step", dt, steps, hook))
        if report.frozen:
            self._warn_of_frozen()
        return report

    def _warn_of_frozen(self) -> None:
        events = (event for event in self.events if isinstance(event, Frozen | DeformableFrozen))
        frozen = [event.body if isinstance(event, Frozen) else event.deformable for event in events]
        names = ", ".join(repr(body.name or body) for body in frozen[:8]) + (", and more" if frozen[8:] else "")
        _warn([f"a state stopped being finite by {self.time:g} s, and is frozen: {names}"], FrozenWarning)

    def forward(self) -> StepReport:
        """Finds the contacts, forces and sensor values of the present state, and moves nothing."""
        return StepReport(*self._core.edit(self, "step", 0, "forward"))

    def body(self, name: str) -> BodyHandle:
        """The one body of this name, whether it was added by itself or is of any spawned scene."""
        found: list[BodyHandle] = list(self._read("added_bodies_named", name))
        for spawn in self.spawns:
            with suppress(UnknownNameError):
                found.append(spawn.body(name))
        if not found:
            raise UnknownNameError(f'there is no body named "{name}"')
        if len(found) > 1:
            raise NotApplicableError(f'{len(found)} bodies are named "{name}"; ask a spawned scene, or keep handles')
        return found[0]

    def spawn(self, scene: Scene) -> SpawnHandle:
        """Adds a copy of everything in a scene. The world keeps its own settings."""
        return self._edit("spawn", scene)

    def add_body(self, body: Body) -> BodyHandle:
        """Adds a fixed, kinematic or dynamic body with its colliders. For links, `spawn` a scene."""
        return self._edit("add_body", body)

    def add_constraint(self, a: BodyHandle | None, b: BodyHandle | None, constraint: Constraint) -> ConstraintHandle:
        """Joins two different bodies or links. `None` is the world."""
        return self._edit("add_constraint", *(BodyHandle._optional_id_in(self, body) for body in (a, b)), constraint)

    def add_deformable(self, deformable: Deformable) -> DeformableHandle:
        """Adds cloth, rope, rods or a soft solid, in a vacuum. Pins that name a body need a scene."""
        handle, repairs = self._edit("add_deformable", deformable)
        _warn(repairs)
        return handle

    def add_compliant_distance(
        self, a: BodyHandle | None, b: BodyHandle | None, distance: CompliantDistance
    ) -> CompliantDistanceHandle:
        """Joins two different bodies or links. `None` is the world."""
        return self._edit("add_compliant_distance", *(BodyHandle._optional_id_in(self, it) for it in (a, b)), distance)

    def add_character(self, character: Character) -> CharacterHandle:
        """Adds a character."""
        return self._edit("add_character", character)

    def add_vehicle(self, chassis: BodyHandle, vehicle: Vehicle) -> VehicleHandle:
        """Puts a dynamic body on wheels."""
        return self._edit("add_vehicle", BodyHandle._id_in(self, chassis), vehicle)

    def set_excluded(self, first: BodyHandle, second: BodyHandle, excluded: bool = True) -> None:
        """Stops two bodies from colliding with each other, or lets them again."""
        self._edit("set_excluded", BodyHandle._id_in(self, first), BodyHandle._id_in(self, second), excluded)

    def shift_origin(self, origin: Vector) -> None:
        """Makes a point the new origin, to keep "f32" precise in a large world. Nothing wakes."""
        self._edit("shift_origin", origin)

    def snapshot(self, *, into: Snapshot | None = None) -> Snapshot:
        """An exact copy of everything that can change. Overwriting an old one allocates nothing."""
        if into is None:
            return Snapshot(self._read("snapshot"))
        self._read("save", Snapshot._core_of(into))
        return into

    def restore(self, snapshot: Snapshot) -> None:
        """Becomes the world that was saved, and goes on exactly as that did. Handles name what they named then."""
        self._edit("restore", Snapshot._core_of(snapshot))

    def copy(self) -> World:
        """A world of its own that goes on exactly as this one does. See `Handle.in_world`."""
        return World._of(self._read("copy"))

    __copy__ = copy

    def state_hash(self) -> int:
        """64 bits that stand for all that a user can change or a step moves. They are the same on any platform."""
        return self._read("state_hash")

    def diff(self, other: World | Snapshot) -> str | None:
        """Where this world first differs from another, in words; `None` if nowhere."""
        return self._read("diff", Snapshot._core_of(other.snapshot() if isinstance(other, World) else other))

    def to_bytes(self, *, compact: bool = False) -> bytes:
        """The whole world, for any platform and any later version. A compact one goes on alike, but not to the bit."""
        return self._read("to_bytes", compact)

    @staticmethod
    def from_bytes(data: bytes | bytearray | memoryview) -> World:
        """The world that was saved, here or from Rust, in its own number type and on one thread."""
        return World._of(_core.World.from_bytes(memoryview(data).tobytes()))

    def write_file(self, path: str | PathLike[str]) -> None:
        """Writes `to_bytes` to a file, atomically: a failure leaves any old file as it was."""
        self._read("write_file", path)

    @staticmethod
    def read_file(path: str | PathLike[str]) -> World:
        """`from_bytes`, from a file."""
        return World.from_bytes(Path(path).read_bytes())

    def __getstate__(self) -> tuple[bytes, int]:
        return self.to_bytes(), self.settings.threads

    def __setstate__(self, state: tuple[bytes, int]) -> None:
        self._core = _core.World.from_bytes(state[0])
        self._edit("settings", replace(self.settings, threads=state[1]))

    def __repr__(self) -> str:
        return f"<World in {self.number} at {self.time:g} s: {len(self.positions)} bodies>"


class Snapshot:
    """A world as it was at one moment, from `World.snapshot`. It shares that world's shapes and models."""

    __slots__ = ("_core",)

    def __init__(self, core: _core.Snapshot) -> None:
        if not isinstance(core, _core.Snapshot):
            raise TypeError("take a snapshot by `World.snapshot`")
        self._core = core

    @staticmethod
    def _core_of(snapshot: object) -> _core.Snapshot:
        if not isinstance(snapshot, Snapshot):
            raise TypeError(f"give a kinetra.Snapshot, not {type(snapshot).__name__}")
        return snapshot._core

    def to_world(self) -> World:
        """A new world that goes on from that moment."""
        return World._of(self._core.to_world())

    def __getstate__(self) -> bytes:
        return self.to_world().to_bytes()

    def __setstate__(self, state: bytes) -> None:
        self._core = World.from_bytes(state).snapshot()._core
