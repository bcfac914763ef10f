"""Descriptions of bodies, and of what is on them. Their values are checked when a world or a model is made of them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, replace
from os import PathLike
from typing import Any, Literal, TypeAlias

from numpy.typing import ArrayLike

from kinetra import _core
from kinetra._types import NO_TURN, ZERO, Range, Vector
from kinetra._pose import Pose
from kinetra._settings import LockedAxes
from kinetra._shape import MassProperties, Shape
from kinetra._surfaces import Filter, Material, Softness

VisualGeometry: TypeAlias = (
    tuple[Literal["shape"], Shape]
    | tuple[Literal["mesh_file"], str | PathLike[str], Vector]
    | tuple[Literal["triangles"], ArrayLike, ArrayLike]
)


@dataclass(frozen=True, kw_only=True)
class _Placed:
    position: Vector = ZERO
    """Its origin in its parent's frame (m)."""
    rotation: Vector = NO_TURN
    """Its orientation in that frame: a quaternion, wxyz."""

    @property
    def pose(self) -> Pose:
        """Its position and rotation as one."""
        return Pose(self.position, self.rotation)


@dataclass(frozen=True)
class Collider(_Placed):
    """A shape on a body that touches others."""

    shape: Shape
    _: KW_ONLY
    name: str = ""
    mass: float | None = None
    """Its whole mass (kg), in place of what its density gives."""
    density: float = 1000.0
    """In kg/m³."""
    material: Material = Material()
    filter: Filter = Filter()
    trigger: bool = False
    """A trigger notices what enters it, pushes nothing and weighs nothing."""
    hooked: bool = False
    """Whether a step's hook gets its contacts."""
    color: Vector | None = None
    """Red, green, blue and opacity, from 0 to 1."""
    user_data: int = 0

    @staticmethod
    def capsule_between(start: Vector, end: Vector, radius: float, **fields: Any) -> Collider:
        """A capsule around the segment between two points of the body (m)."""
        return replace(_core.make("capsule_between", start, end, radius), **fields)


@dataclass(frozen=True)
class Site(_Placed):
    """A named frame on a body, such as a tool's tip."""

    name: str
    _: KW_ONLY
    shape: Shape | None = None
    """The zone that it stands for, to a sensor. It collides with nothing."""


@dataclass(frozen=True)
class Visual(_Placed):
    """What is only drawn: a shape, a mesh file with its scale, or vertices and triangles."""

    geometry: VisualGeometry
    _: KW_ONLY
    name: str = ""
    color: Vector | None = None


@dataclass(frozen=True)
class FluidEllipsoid(_Placed):
    """A part of a body as a fluid sees it, with lift as well as drag. The coefficients are MJCF's `fluidcoef`."""

    radii: Vector
    _: KW_ONLY
    blunt_drag: float = 0.5
    slender_drag: float = 0.25
    angular_drag: float = 1.5
    kutta_lift: float = 1.0
    magnus_lift: float = 1.0


@dataclass(frozen=True)
class Joint:
    """A freedom of a body relative to its parent. Positions are in rad or m, and forces in N·m or N."""

    kind: Literal["hinge", "slide", "ball", "free"]
    axis: Vector = (0.0, 0.0, 1.0)
    """Of a hinge or a slide, in the body's frame."""
    _: KW_ONLY
    name: str = ""
    anchor: Vector = ZERO
    """The point that a hinge or a ball turns about, in the body's frame (m)."""
    reference: float = 0.0
    """The position at which the body has its described pose: MuJoCo's `qpos0`."""
    initial_position: float | None = None
    """Where it starts, if not at its reference."""
    range: Range | None = None
    """The lowest and the highest position. For a ball: zero, and the largest angle of turn."""
    armature: float = 0.0
    """Inertia added to each degree of freedom (kg·m² or kg)."""
    damping: float = 0.0
    stiffness: float = 0.0
    spring_rest: float = 0.0
    friction_loss: float = 0.0
    """The largest force of dry friction."""
    actuator_force_range: Range | None = None
    """Bounds on the sum of its actuators' forces."""
    actuators_compensate_gravity: bool = False
    """Whether gravity compensation counts as its actuators' force, and so is bounded with theirs."""
    limit_softness: Softness = Softness()
    friction_softness: Softness = Softness()


@dataclass(frozen=True, kw_only=True)
class Body(_Placed):
    """A rigid body: a crate, a wall, a lift or a robot's link. Its class methods make each kind."""

    name: str = ""
    joints: Sequence[Joint] = ()
    """Its freedoms, which apply in order. Without any, it is welded to its parent or to the world."""
    colliders: Sequence[Collider] = ()
    sites: Sequence[Site] = ()
    visuals: Sequence[Visual] = ()
    mass_properties: MassProperties | None = None
    """`None` takes the sum of its colliders'."""
    inertia_axes: Vector | None = None
    """The quaternion of its principal axes, where equal moments leave a choice. A fluid's drag depends on it."""
    fluid_ellipsoids: Sequence[FluidEllipsoid] = ()
    ray_surfaces: Sequence[tuple[Pose, Shape]] | None = None
    """What its scene's rangefinders see of it. `None` shows them its colliders."""
    gravity_compensation: float = 0.0
    """The share of its weight that is cancelled."""
    is_kinematic: bool = False
    self_collision: bool = True
    """On a body with no parent: whether the bodies of its tree collide with each other."""
    linear_velocity: Vector = ZERO
    """Of a free or kinematic body's origin at the start, in the world's axes (m/s)."""
    angular_velocity: Vector = ZERO
    """Likewise (rad/s)."""
    linear_damping: float = 0.0
    """The rate at which a rigid body's velocity decays (1/s)."""
    angular_damping: float = 0.0
    locked_axes: LockedAxes = LockedAxes.NONE
    continuous: bool = False
    """Whether it is swept against moving bodies too, and not only against fixed and kinematic ones."""
    can_sleep: bool = True
    user_data: int = 0

    @classmethod
    def fixed(cls, *colliders: Collider | Shape, **fields: Any) -> Body:
        """A body that is welded to its parent, or to the world. A shape stands for a collider as dense as water."""
        return cls(colliders=tuple(Collider(it) if isinstance(it, Shape) else it for it in colliders), **fields)

    @classmethod
    def dynamic(cls, *colliders: Collider | Shape, **fields: Any) -> Body:
        """A body that moves freely."""
        return cls.link(Joint("free"), *colliders, **fields)

    @classmethod
    def kinematic(cls, *colliders: Collider | Shape, **fields: Any) -> Body:
        """A body that the user moves. It pushes others and is not pushed."""
        return cls.fixed(*colliders, is_kinematic=True, **fields)

    @classmethod
    def link(cls, joint: Joint, *colliders: Collider | Shape, **fields: Any) -> Body:
        """A body that hangs from its parent, or from the world, by a joint."""
        return cls.fixed(*colliders, joints=(joint,), **fields)


@dataclass(frozen=True)
class ContactPair:
    """Two colliders, by name, that collide whatever their filters and the tree say: MJCF's `pair`."""

    colliders: tuple[str, str]
    material: Material = Material()
    _: KW_ONLY
    name: str = ""
    second_friction: Vector | None = None
    """Under Newton and PGS, the sliding and the rolling friction along the second tangent, if they differ."""
    friction_solref: Vector | None = None
