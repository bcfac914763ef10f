"""Descriptions of bodies, and of what is on them. Their values are checked when a world or a model is made of them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, replace
from typing import Any

from kinetra import _core
from kinetra._pose import NO_TURN, ZERO, Pose
from kinetra._settings import LockedAxes
from kinetra._shape import MassProperties, Shape
from kinetra._surfaces import Filter, Material, Softness
from kinetra.typing import JointKind, Range, Vector, VisualGeometry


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
    """Its geometry, in its own frame."""
    _: KW_ONLY
    name: str = ""
    """Any text, by which it is found. It may be empty."""
    mass: float | None = None
    """Its whole mass (kg), in place of what its density gives."""
    density: float = 1000.0
    """In kg/m³."""
    material: Material = Material()
    """How it rubs and bounces."""
    filter: Filter = Filter()
    """What it may touch."""
    trigger: bool = False
    """A trigger notices what enters it, pushes nothing and weighs nothing."""
    hooked: bool = False
    """Whether a step's hook gets its contacts."""
    color: Vector | None = None
    """Red, green, blue and opacity, from 0 to 1."""
    user_data: int = 0
    """The user's own 64 bits."""

    @staticmethod
    def capsule_between(start: Vector, end: Vector, radius: float, **fields: Any) -> Collider:
        """A capsule around the segment between two points of the body (m)."""
        return replace(_core.make("capsule_between", start, end, radius), **fields)


@dataclass(frozen=True)
class Site(_Placed):
    """A named frame on a body, such as a tool's tip."""

    name: str
    """Any text, by which it is found."""
    _: KW_ONLY
    shape: Shape | None = None
    """The zone that it stands for, to a sensor. It collides with nothing."""


@dataclass(frozen=True)
class Visual(_Placed):
    """What is only drawn: a shape, a mesh file with its scale, or vertices and triangles."""

    geometry: VisualGeometry
    """In its own frame."""
    _: KW_ONLY
    name: str = ""
    """Any text, by which it is found. It may be empty."""
    color: Vector | None = None
    """Red, green, blue and opacity, from 0 to 1."""


@dataclass(frozen=True)
class FluidEllipsoid(_Placed):
    """A part of a body as a fluid sees it, with lift as well as drag. The coefficients are MJCF's `fluidcoef`."""

    radii: Vector
    """Along its own x, y and z (m)."""
    _: KW_ONLY
    blunt_drag: float = 0.5
    """The coefficient of drag on the area that faces the flow."""
    slender_drag: float = 0.25
    """The coefficient of drag along the flow."""
    angular_drag: float = 1.5
    """The coefficient of drag against turning."""
    kutta_lift: float = 1.0
    """The coefficient of lift from an angle of attack."""
    magnus_lift: float = 1.0
    """The coefficient of lift from spin."""


@dataclass(frozen=True)
class Joint:
    """A freedom of a body relative to its parent. Positions are in rad or m, and forces in N·m or N."""

    kind: JointKind
    """What it lets its body do."""
    axis: Vector = (0.0, 0.0, 1.0)
    """Of a hinge or a slide, in the body's frame."""
    _: KW_ONLY
    name: str = ""
    """Any text, by which it is found. It may be empty."""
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
    """Force per unit of velocity (N·m·s/rad or N·s/m)."""
    stiffness: float = 0.0
    """Of its spring (N·m/rad or N/m)."""
    spring_rest: float = 0.0
    """The position at which that spring is slack."""
    friction_loss: float = 0.0
    """The largest force of dry friction."""
    actuator_force_range: Range | None = None
    """Bounds on the sum of its actuators' forces."""
    actuators_compensate_gravity: bool = False
    """Whether gravity compensation counts as its actuators' force, and so is bounded with theirs."""
    limit_softness: Softness = Softness()
    """How its range yields, under Newton and PGS."""
    friction_softness: Softness = Softness()
    """How its dry friction yields, likewise."""


@dataclass(frozen=True, kw_only=True)
class Body(_Placed):
    """A rigid body: a crate, a wall, a lift or a robot's link. Its class methods make each kind."""

    name: str = ""
    """Any text, by which it is found. It may be empty."""
    joints: Sequence[Joint] = ()
    """Its freedoms, which apply in order. Without any, it is welded to its parent or to the world."""
    colliders: Sequence[Collider] = ()
    """What touches others, and gives it its mass."""
    sites: Sequence[Site] = ()
    """Its named frames."""
    visuals: Sequence[Visual] = ()
    """What is only drawn."""
    mass_properties: MassProperties | None = None
    """`None` takes the sum of its colliders'."""
    inertia_axes: Vector | None = None
    """The quaternion of its principal axes, where equal moments leave a choice. A fluid's drag depends on it."""
    fluid_ellipsoids: Sequence[FluidEllipsoid] = ()
    """Its shape to a fluid. Without any, that is the box that has its inertia."""
    ray_surfaces: Sequence[tuple[Pose, Shape]] | None = None
    """What its scene's rangefinders see of it. `None` shows them its colliders."""
    gravity_compensation: float = 0.0
    """The share of its weight that is cancelled."""
    is_kinematic: bool = False
    """Whether the user moves it: MJCF's `mocap`."""
    self_collision: bool = True
    """On a body with no parent: whether the bodies of its tree collide with each other."""
    linear_velocity: Vector = ZERO
    """Of a free or kinematic body's origin at the start, in the world's axes (m/s)."""
    angular_velocity: Vector = ZERO
    """Likewise (rad/s)."""
    linear_damping: float = 0.0
    """The rate at which a rigid body's velocity decays (1/s)."""
    angular_damping: float = 0.0
    """The same for its angular velocity (1/s)."""
    locked_axes: LockedAxes = LockedAxes.NONE
    """The world's axes that a rigid body may not move along or about."""
    continuous: bool = False
    """Whether it is swept against moving bodies too, and not only against fixed and kinematic ones."""
    can_sleep: bool = True
    """A body that cannot sleep keeps its island awake."""
    user_data: int = 0
    """The user's own 64 bits."""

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
    """Their names."""
    material: Material = Material()
    """In place of what their own would combine to."""
    _: KW_ONLY
    name: str = ""
    """Any text, by which it is found. It may be empty."""
    second_friction: Vector | None = None
    """Under Newton and PGS, the sliding and the rolling friction along the second tangent, if they differ."""
    friction_solref: Vector | None = None
    """Under Newton and PGS, the `solref` of friction, if it differs: MJCF's `solreffriction`."""
