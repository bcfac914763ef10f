"""Scenes: plain descriptions of what to simulate, from a file or from code."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from os import PathLike
from typing import Any, NewType, TypedDict, Unpack, get_args

from kinetra import _core
from kinetra._actuation import Actuator, Coupling, Keyframe, Sensor, Tendon
from kinetra._bodies import Body, Collider, ContactPair, Joint, Site
from kinetra._constraints import CompliantDistance, Constraint
from kinetra._deformable import Deformable
from kinetra._errors import InvalidValueError, _warn
from kinetra._pose import Pose
from kinetra._properties import Reading, Setting
from kinetra._settings import SceneOptions
from kinetra.typing import Drive, ItemKind

BodyId = NewType("BodyId", int)
"""Names a body of a scene, until that body is removed."""


class Scene:
    """Bodies in trees, with what drives, constrains and measures them. Its coordinates are MuJoCo's.

    What it gives are copies that cannot be changed: edit it by its `add_`, `update_` and `remove` methods.
    Nothing is checked until `validate`, or until a world or a model is made of it. Those do not follow later edits.
    """

    __slots__ = ("_core",)

    def __init__(self, **options: Any) -> None:
        """An empty scene. Keywords set its `SceneOptions`."""
        self._core = _core.Scene()
        self.update_options(**options)

    @classmethod
    def _of(cls, core: _core.Scene) -> Scene:
        scene = cls.__new__(cls)
        scene._core = core
        return scene

    def _read(self, name: str, *arguments: object) -> Any:
        return self._core.read(name, *arguments)

    def _edit(self, name: str, *arguments: object) -> Any:
        known = self._read("warning_count")
        result = self._core.edit(name, *arguments)
        if news := self._read("warnings", known):
            _warn(news)
        return result

    def _update(self, kind: str, name: str | BodyId, changes: dict[str, Any]) -> None:
        item = self._read(kind, name)
        # Of the ways to give a mass, the one that is named now takes the place of the others.
        if changes.keys() & {"mass", "vertex_mass", "density"}:
            changes = {way: None for way in ("mass", "vertex_mass") if hasattr(item, way)} | changes
        self._edit(kind, name, replace(item, **changes))

    name = Setting[str, str]("Any text.")
    options = Setting[SceneOptions, SceneOptions]("How it asks to be simulated.")
    body_ids = Reading[tuple[BodyId, ...]]("The id of each body, depth first. One is valid until its body is removed.")
    body_names = Reading[tuple[str, ...]]("The name of each body, depth first.")
    joint_names = Reading[tuple[str, ...]]("The name of each joint, in the order of `qpos`.")
    actuator_names = Reading[tuple[str, ...]]("The name of each actuator, in the order of `ctrl`.")
    constraint_names = Reading[tuple[str, ...]]("The name of each constraint.")
    bodies = Reading[tuple[Body, ...]]("Every body, depth first.")
    joints = Reading[tuple[Joint, ...]]("Every joint, in the order of `qpos`.")
    actuators = Reading[tuple[Actuator, ...]]("Every actuator, in the order of `ctrl`.")
    tendons = Reading[tuple[Tendon, ...]]("Every tendon.")
    sensors = Reading[tuple[Sensor, ...]]("Every sensor, in the order of `sensordata`.")
    couplings = Reading[tuple[Coupling, ...]]("The joints that follow others.")
    deformables = Reading[tuple[Deformable, ...]]("Every deformable.")
    keyframes = Reading[tuple[Keyframe, ...]]("Every keyframe, at full length.")
    initial_state = Reading[Keyframe]("The state in which it starts.")

    @property
    def warnings(self) -> tuple[str, ...]:
        """What the loader or an edit could not apply. Each was also given as a `SceneWarning`."""
        return self._read("warnings", 0)

    def validate(self) -> None:
        """Checks every value and every reference. The exception names the first item that is wrong."""
        self._read("validate")

    def body(self, body: str | BodyId) -> Body:
        """The body of this name or id."""
        return self._read("body", body)

    def parent(self, body: str | BodyId) -> BodyId | None:
        """A body's parent; `None` for the root of a tree."""
        return self._read("parent", body)

    def joint(self, name: str) -> Joint:
        """The joint of this name."""
        return self._read("joint", name)

    def collider(self, name: str) -> Collider:
        """The collider of this name."""
        return self._read("collider", name)

    def site(self, name: str) -> Site:
        """The site of this name."""
        return self._read("site", name)

    def actuator(self, name: str) -> Actuator:
        """The actuator of this name."""
        return self._read("actuator", name)

    def tendon(self, name: str) -> Tendon:
        """The tendon of this name."""
        return self._read("tendon", name)

    def sensor(self, name: str) -> Sensor:
        """The sensor of this name."""
        return self._read("sensor", name)

    def deformable(self, name: str) -> Deformable:
        """The deformable of this name."""
        return self._read("deformable", name)

    def keyframe(self, name: str) -> Keyframe:
        """The keyframe of this name."""
        return self._read("keyframe", name)

    def add_body(self, body: Body, parent: str | BodyId | None = None) -> BodyId:
        """Adds a body as the last child of another, or as the root of a new tree."""
        return self._edit("add_body", body, parent)

    def add_floor(self) -> BodyId:
        """Adds a plane at z = 0, or under a fixed robot if that is lower. Free bodies are raised clear of it."""
        return self._edit("add_floor")

    def add_actuator(self, actuator: Actuator) -> int:
        """Adds an actuator, and returns its index in `ctrl`."""
        return self._edit("add_actuator", actuator)

    def add_holding_drives(self) -> None:
        """Replaces the actuators of hinges and slides by position drives that hold the initial pose."""
        self._edit("add_holding_drives")

    def add_tendon(self, tendon: Tendon) -> None:
        """Adds a tendon."""
        self._edit("add_tendon", tendon)

    def add_sensor(self, sensor: Sensor) -> None:
        """Adds a sensor, whose values come last in `sensordata`."""
        self._edit("add_sensor", sensor)

    def add_coupling(self, coupling: Coupling) -> None:
        """Makes one joint follow another."""
        self._edit("add_coupling", coupling)

    def add_tendon_coupling(self, coupling: Coupling) -> None:
        """Makes one tendon follow another."""
        self._edit("add_tendon_coupling", coupling)

    def add_pair(self, pair: ContactPair) -> None:
        """Makes two colliders collide, whatever else says that they do not."""
        self._edit("add_pair", pair)

    def add_keyframe(self, keyframe: Keyframe) -> None:
        """Adds a keyframe, in the coordinates that the scene has now. It follows later edits."""
        self._edit("add_keyframe", keyframe)

    def add_deformable(self, deformable: Deformable) -> None:
        """Checks and adds cloth, rope, rods or a soft solid."""
        self._edit("add_deformable", deformable)

    def add_constraint(self, a: str | BodyId | None, b: str | BodyId | None, constraint: Constraint) -> None:
        """Joins two different bodies. `None` is the world."""
        self._edit("add_constraint", a, b, constraint)

    def add_compliant_distance(
        self, a: str | BodyId | None, b: str | BodyId | None, distance: CompliantDistance
    ) -> None:
        """Joins two different bodies. `None` is the world."""
        self._edit("add_compliant_distance", a, b, distance)

    def exclude(self, first: str, second: str) -> None:
        """Stops the bodies of these names from colliding with each other."""
        self._edit("exclude", first, second)

    def attach(self, other: Scene, pose: Pose | None = None, *, prefix: str = "", to: str | None = None) -> None:
        """Copies another scene into this one, with `prefix` before each of its names.

        Its origin is at `pose`, in the world or on the body named `to`. Its coordinates and controls come last.
        """
        self._edit("attach", other.copy() if other is self else other, pose or Pose(), prefix, to)

    def update_options(self, **changes: Any) -> None:
        """Changes some fields of its `options`."""
        self.options = replace(self.options, **changes)

    def update_body(self, body: str | BodyId, /, **changes: Any) -> None:
        """Changes some fields of the body of this name or id."""
        self._update("body", body, changes)

    def update_joint(self, name: str, /, **changes: Any) -> None:
        """Changes some fields of the joint of this name."""
        self._update("joint", name, changes)

    def update_collider(self, name: str, /, **changes: Any) -> None:
        """Changes some fields of the collider of this name."""
        self._update("collider", name, changes)

    def update_site(self, name: str, /, **changes: Any) -> None:
        """Changes some fields of the site of this name."""
        self._update("site", name, changes)

    def update_actuator(self, name: str, /, **changes: Any) -> None:
        """Changes some fields of the actuator of this name."""
        self._update("actuator", name, changes)

    def update_tendon(self, name: str, /, **changes: Any) -> None:
        """Changes some fields of the tendon of this name."""
        self._update("tendon", name, changes)

    def update_sensor(self, name: str, /, **changes: Any) -> None:
        """Changes some fields of the sensor of this name."""
        self._update("sensor", name, changes)

    def update_deformable(self, name: str, /, **changes: Any) -> None:
        """Changes some fields of the deformable of this name."""
        self._update("deformable", name, changes)

    def remove(self, kind: ItemKind, name: str | BodyId) -> None:
        """Removes an item with all that refers to it. A body takes those below it, and a joint is left welded."""
        if kind not in get_args(ItemKind):
            raise InvalidValueError(f"{kind!r} is none of {get_args(ItemKind)}")
        self._edit(f"remove_{kind}", name)

    def copy(self) -> Scene:
        """A scene that can be edited apart from this one. The two share their shapes."""
        return Scene._of(self._core.copy())

    __copy__ = copy

    def __getstate__(self) -> bytes:
        return self._core.to_bytes()

    def __setstate__(self, state: bytes) -> None:
        self._core = _core.Scene(state)

    def __repr__(self) -> str:
        counts = f"{len(self.body_names)} bodies, {len(self.joint_names)} joints, {len(self.actuator_names)} actuators"
        return f"<Scene {self.name!r}: {counts}>"


class LoadOptions(TypedDict, total=False):
    """The keywords of `load` and `load_string`."""

    floating_base: bool
    """Whether a URDF's root link moves freely. By default it is fixed to the world."""
    drive: Drive
    """Of each URDF joint: "torque", the default, "passive", ("position", stiffness, damping) or ("velocity", damping)."""
    joint_drives: Mapping[str, Drive]
    """Drives of single URDF joints, by name."""
    self_collision: bool
    """Whether the links of one robot collide with each other, as they do by default."""
    package_folders: Sequence[str | PathLike[str]]
    """ROS packages, or folders of them, that are searched first for `package://` paths."""
    skip_missing_geometry: bool
    """Whether a collision mesh whose file is absent is only a warning."""
    convex_decomposition: bool
    """Whether each collision mesh is cut into convex pieces. By default it is taken as its convex hull."""
    strict: bool
    """Whether what the file asks for and is not applied is an error, and not a warning."""


def _loaded(core: _core.Scene) -> Scene:
    scene = Scene._of(core)
    _warn(scene.warnings)
    return scene


def load(path: str | PathLike[str], **options: Unpack[LoadOptions]) -> Scene:
    """Loads an MJCF or a URDF file, with the keywords of `LoadOptions`.

    Whatever the file asks for and is not applied gives a `SceneWarning`. A file that is wrong raises `LoadError`.
    """
    return _loaded(_core.Scene.load(path, None, dict(options)))


def load_string(text: str, folder: str | PathLike[str] = ".", **options: Unpack[LoadOptions]) -> Scene:
    """As `load`, from text. The files that it names are looked for as if it were a file in `folder`."""
    return _loaded(_core.Scene.load(folder, text, dict(options)))
