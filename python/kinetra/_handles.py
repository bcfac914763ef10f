"""Handles to the bodies, colliders and constraints of a world. Vectors and points are in the world's frame."""

from __future__ import annotations

import operator
from typing import TYPE_CHECKING, Any, ClassVar, Self

from kinetra._bodies import Collider
from kinetra._constraints import Motor
from kinetra._errors import StaleHandleError
from kinetra._pose import Pose
from kinetra._properties import Reading, Setting
from kinetra._results import Contact, Wrench
from kinetra._settings import LockedAxes
from kinetra._shape import MassProperties, Shape
from kinetra._surfaces import Filter, Material
from kinetra.typing import Array, BodyKind, ConstraintAxis, Range, Vector

if TYPE_CHECKING:
    from kinetra._spawned import SpawnHandle
    from kinetra._world import World


class Handle:
    """Names something in a world, and reads and changes it there. A change wakes what it affects.

    Once that has been removed, every use raises `StaleHandleError`, whatever has taken its place.
    A handle is pickled with its world, so handles that are pickled together still share one.
    """

    __slots__ = ("_id", "_world")
    _KIND: ClassVar[str]

    def __init__(self, world: World, id: int) -> None:
        """The handle that has this `id` in a world, as from `World.cast_rays` or from beside a saved world."""
        self._world = world
        self._id = operator.index(id)

    def _read(self, name: str, *arguments: object) -> Any:
        return self._world._core.read(self._world, self._KIND, self._id, name, *arguments)

    def _edit(self, name: str, *arguments: object) -> Any:
        return self._world._core.edit(self._world, self._KIND, self._id, name, *arguments)

    @classmethod
    def _id_in(cls, world: World, handle: object) -> int:
        if not isinstance(handle, cls):
            raise TypeError(f"give a kinetra.{cls.__name__}, not {type(handle).__name__}")
        if handle._world is not world:
            raise StaleHandleError(
                f"the {cls._KIND} is of another world; if this is a copy of that, use its `in_world`"
            )
        return handle._id

    @classmethod
    def _optional_id_in(cls, world: World, handle: object) -> int | None:
        return None if handle is None else cls._id_in(world, handle)

    @property
    def world(self) -> World:
        """The world that it is of."""
        return self._world

    @property
    def id(self) -> int:
        """The handle as one number of 64 bits, which is never zero. The constructor takes it back."""
        return self._id

    @property
    def exists(self) -> bool:
        """Whether what it names is in the world."""
        try:
            return self._read("exists")
        except StaleHandleError:
            return False

    def in_world(self, world: World) -> Self:
        """The same thing in a copy of its world."""
        return type(self)(world, self._id)

    def remove(self) -> None:
        """Takes it out of the world, with all that is part of it. A link goes only with its whole scene."""
        self._edit("remove")

    def __eq__(self, other: object) -> bool:
        return isinstance(other, type(self)) and self._id == other._id and self._world is other._world

    def __hash__(self) -> int:
        return hash(self._id)

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (self._world, self._id)

    def __repr__(self) -> str:
        name = getattr(self, "name", "") if self.exists else "removed"
        return f"<{type(self).__name__} {self._id & 0xFFFF_FFFF}{f' ({name})' if name else ''}>"


class BodyHandle(Handle):
    """A body of a world, or a link of one of its articulations. Forces do nothing to one that they cannot move."""

    __slots__ = ()
    _KIND = "body"

    name = Reading[str]("Its description's name, which may be empty.")
    kind = Setting[BodyKind, BodyKind]("What moves it.")
    pose = Setting[Pose, Pose]("Its frame. Assigning teleports it, and keeps its velocity.")
    position = Setting[Array, Vector]("Its origin (m).")
    rotation = Setting[Array, Vector]("Its quaternion, wxyz.")
    linear_velocity = Setting[Array, Vector]("The velocity of its origin (m/s).")
    angular_velocity = Setting[Array, Vector]("In the world's axes (rad/s).")
    center_of_mass = Reading[Array]("In the world (m).")
    mass = Reading[float]("In kg.")
    mass_properties = Setting[MassProperties, MassProperties]("In its own frame. Once set, colliders add nothing.")
    kinetic_energy = Reading[float]("In J.")
    gravity_scale = Setting[float, float]("The share of gravity that it feels.")
    linear_damping = Setting[float, float]("The rate at which its linear velocity decays (1/s).")
    angular_damping = Setting[float, float]("The rate at which its angular velocity decays (1/s).")
    locked_axes = Setting[LockedAxes, LockedAxes]("Its own locks, without the world's.")
    continuous = Setting[bool, bool]("Whether it is swept against moving bodies too.")
    enabled = Setting[bool, bool]("Whether it takes part in the simulation and in queries.")
    can_sleep = Setting[bool, bool]("A body that cannot sleep keeps its island awake.")
    is_asleep = Reading[bool]("Whether it has come to rest, and costs nothing.")
    user_data = Setting[int, int]("The user's own 64 bits.")
    spawn: Reading[SpawnHandle | None] = Reading("The spawned scene that it came from, if any.")
    colliders = Reading[tuple["ColliderHandle", ...]]("Its colliders, in the order in which they were added.")
    constraints = Reading[tuple["ConstraintHandle", ...]]("The constraints that join it to others.")
    contacts = Reading[tuple[Contact, ...]]("The contacts of its colliders. It may be either party of each.")
    contact_wrench = Reading[Wrench]("The sum of its contacts' forces, and of their torques about its centre of mass.")

    def velocity_at(self, point: Vector) -> Array:
        """The velocity of its point that is now at `point` (m/s)."""
        return self._read("velocity_at", point)

    def apply_force(self, force: Vector, *, at: Vector | None = None) -> None:
        """Pushes it during the next step (N), at a point or else at its centre of mass."""
        self._edit("apply_force" if at is None else "apply_force_at", force, at)

    def apply_torque(self, torque: Vector) -> None:
        """Turns it during the next step (N·m)."""
        self._edit("apply_torque", torque)

    def apply_impulse(self, impulse: Vector, *, at: Vector | None = None) -> None:
        """Strikes it now (N·s), at a point or else at its centre of mass."""
        self._edit("apply_impulse" if at is None else "apply_impulse_at", impulse, at)

    def apply_angular_impulse(self, impulse: Vector) -> None:
        """Changes its angular momentum now (N·m·s)."""
        self._edit("apply_angular_impulse", impulse)

    def move_to(self, target: Pose) -> None:
        """Makes a kinematic body move to `target` during the next step, pushing what is in its way."""
        self._edit("move_to", target)

    def wake(self) -> None:
        """Wakes it, and its island."""
        self._edit("wake")

    def add_collider(self, collider: Collider) -> ColliderHandle:
        """Adds a collider. Its mass follows, unless that was given outright."""
        return self._edit("add_collider", collider)


class ColliderHandle(Handle):
    """A collider of a world."""

    __slots__ = ()
    _KIND = "collider"

    name = Reading[str]("Its name in its scene; empty if it has none, or was added by itself.")
    body = Reading[BodyHandle]("The body that it is on.")
    shape = Setting[Shape, Shape]("Its geometry. A new one keeps its density.")
    pose = Reading[Pose]("Its frame in the world's.")
    local_pose = Setting[Pose, Pose]("Its frame in its body's.")
    aabb = Reading[Array]("The lowest and the highest corner of the box around it: (2, 3), in m.")
    material = Setting[Material, Material]("How it rubs and bounces.")
    filter = Setting[Filter, Filter]("What it may touch.")
    is_trigger = Reading[bool]("Whether it only notices what enters it.")
    occupants = Reading[tuple["ColliderHandle", ...]]("What was in this trigger when the last step ended.")
    hooked = Setting[bool, bool]("Whether a step's hook gets its contacts.")
    user_data = Setting[int, int]("The user's own 64 bits.")
    contacts = Reading[tuple[Contact, ...]]("Its contacts. It may be either party of each.")


class ConstraintHandle(Handle):
    """A constraint of a world. Where a method is given no axis, it takes the main one."""

    __slots__ = ()
    _KIND = "constraint"

    bodies = Reading[tuple[BodyHandle | None, BodyHandle | None]]("Bodies *a* and *b*. `None` is the world.")
    world_frames = Reading[tuple[Pose, Pose]]("Frames *a* and *b*, in the world's.")
    main_axis = Reading[ConstraintAxis | None]("The axis of a hinge, a slider, a gear and the like.")
    reaction = Reading[Wrench]("All that it applied to body *b* in the last step, about the origin of frame *b*.")
    enabled = Setting[bool, bool]("False once it has broken or been switched off. Switching it on mends it.")
    user_data = Setting[int, int]("The user's own 64 bits.")

    def position(self, axis: ConstraintAxis | None = None) -> float:
        """Where it is on an axis (m or rad)."""
        return self._read("position", axis)

    def velocity(self, axis: ConstraintAxis | None = None) -> float:
        """The rate of that position (m/s or rad/s)."""
        return self._read("velocity", axis)

    def motor_force(self, axis: ConstraintAxis | None = None) -> float:
        """What the motor on an axis applied at the end of the last step (N or N·m)."""
        return self._read("motor_force", axis)

    def set_motor(self, motor: Motor | None, axis: ConstraintAxis | None = None) -> None:
        """Gives an axis a motor, or none."""
        self._edit("set_motor", axis, motor)

    def set_range(self, range: Range | None, axis: ConstraintAxis | None = None) -> None:
        """Limits an axis (m or rad), or frees it. Equal ends lock it."""
        self._edit("set_range", axis, range)

    def set_orientation_motor(self, motor: Motor | None) -> None:
        """Drives frame *b* toward the target orientation, or stops doing so."""
        self._edit("set_orientation_motor", motor)

    def set_target_orientation(self, rotation: Vector) -> None:
        """Sets the quaternion of frame *b* in frame *a* that the orientation motor seeks, or that is locked."""
        self._edit("set_target_orientation", rotation)

    def set_frames(self, on_a: Pose, on_b: Pose) -> None:
        """Moves frames *a* and *b*, each within its body."""
        self._edit("set_frames", on_a, on_b)

    def set_breaking(self, *, force: float | None = None, torque: float | None = None) -> None:
        """Sets the force (N) and the torque (N·m) above which it breaks. `None` is never."""
        self._edit("set_breaking", force, torque)
