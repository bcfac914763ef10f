"""Descriptions of what drives and measures a robot, and of its states. They refer to other items by name."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, Literal, TypeAlias

import numpy as np

from kinetra._types import ZERO, Range, Vector
from kinetra._pose import Pose
from kinetra._surfaces import Softness

Transmission: TypeAlias = (
    tuple[Literal["joint", "joint_in_parent", "tendon", "site", "adhesion"], str]
    | tuple[Literal["site_from"], str, str]
    | tuple[Literal["slider_crank"], str, str, float]
    | Literal["idle"]
)
Waypoint: TypeAlias = (
    tuple[Literal["site"], str] | tuple[Literal["wrap"], str, str | None] | tuple[Literal["pulley"], float]
)
TendonPath: TypeAlias = (
    tuple[Literal["fixed"], Sequence[tuple[str, float]]] | tuple[Literal["spatial"], Sequence[Waypoint]]
)
SensorTarget: TypeAlias = tuple[
    Literal["joint", "tendon", "actuator", "body", "center_of_mass", "subtree", "collider", "site"], str
]
SensorKind: TypeAlias = (
    Literal[
        "position",
        "velocity",
        "acceleration",
        "orientation",
        "x_axis",
        "y_axis",
        "z_axis",
        "angular_velocity",
        "angular_acceleration",
        "angular_momentum",
        "actuator_force",
        "limit_distance",
        "limit_velocity",
        "limit_force",
        "accelerometer",
        "gyro",
        "velocimeter",
        "force",
        "torque",
        "touch",
        "rangefinder",
        "inside",
        "distance",
        "distance_normal",
        "nearest_points",
        "clock",
        "kinetic_energy",
        "potential_energy",
    ]
    | tuple[Literal["magnetometer"], Vector]
    | tuple[Literal["contacts"], int, Literal["first", "deepest", "strongest", "net"]]
    | tuple[Literal["idle"], int]
)


def _on(target: str | Transmission) -> Transmission:
    return ("joint", target) if isinstance(target, str) else target


@dataclass(frozen=True)
class Actuator:
    """Turns one control into a force, of which its transmission receives `gear` times.

        force = (gain + gain_slopes · (length, velocity)) input + bias · (1, length, velocity)

    The input is the activation if it has one, and else the control. The class methods take a joint's name, or any
    transmission, such as `("tendon", "rope")`.
    """

    transmission: Transmission
    _: KW_ONLY
    name: str = ""
    gear: float = 1.0
    axes: Vector = (1.0, 0.0, 0.0, 0.0, 0.0, 0.0)
    """The direction in which it acts on a ball, a free joint or a site: MJCF's `gear`."""
    gain: float = 1.0
    gain_slopes: Vector = (0.0, 0.0)
    bias: Vector = ZERO
    damping_ratio: float | None = None
    """Replaces `bias[2]` by this share of critical damping, in the reference pose."""
    activation: Literal["integrator"] | tuple[Literal["filter", "exact_filter"], float] | None = None
    """A state between its control and its force: the control's integral, or a lag of so many seconds."""
    acts_early: bool = False
    control_range: Range | None = None
    activation_range: Range | None = None
    force_range: Range | None = None
    """Bounds on its force, before the gear."""
    speed_limit: float | None = None
    """It does not drive its transmission faster than this (rad/s or m/s)."""
    initial_control: float = 0.0
    enabled: bool = True

    @classmethod
    def torque(cls, target: str | Transmission, **fields: Any) -> Actuator:
        """The control is the torque on a hinge (N·m) or the force on a slide (N)."""
        return cls(_on(target), **fields)

    @classmethod
    def position(cls, target: str | Transmission, stiffness: float, damping: float, **fields: Any) -> Actuator:
        """The control is a target position: `force = stiffness (ctrl − position) − damping velocity`."""
        return cls(_on(target), gain=stiffness, bias=(0.0, -stiffness, -damping), **fields)

    @classmethod
    def velocity(cls, target: str | Transmission, damping: float, **fields: Any) -> Actuator:
        """The control is a target velocity: `force = damping (ctrl − velocity)`."""
        return cls(_on(target), gain=damping, bias=(0.0, 0.0, -damping), **fields)


@dataclass(frozen=True)
class Tendon:
    """A length that can be limited, sprung, damped and driven: a sum of joint positions, or a path in space."""

    path: TendonPath
    """Joints with their coefficients; or sites, obstacles with the site on the side to pass, and pulleys."""
    _: KW_ONLY
    name: str = ""
    range: Range | None = None
    stiffness: float = 0.0
    spring_rest: Range | None = None
    """The lengths between which the spring is slack. `None` is the length with every joint's spring slack."""
    damping: float = 0.0
    armature: float = 0.0
    friction_loss: float = 0.0
    actuator_force_range: Range | None = None
    limit_softness: Softness = Softness()
    friction_softness: Softness = Softness()

    @classmethod
    def between(cls, first: str, second: str, **fields: Any) -> Tendon:
        """The straight line between two sites."""
        return cls(("spatial", (("site", first), ("site", second))), **fields)


@dataclass(frozen=True)
class Coupling:
    """Makes one hinge, slide or tendon follow another: URDF's `mimic`. Both count from their references."""

    follower: str
    leader: str | None
    """Without one, the follower is held still."""
    coefficients: Vector = (0.0, 1.0, 0.0, 0.0, 0.0)
    """Of the polynomial in the leader's position, from the constant up."""
    _: KW_ONLY
    name: str = ""
    softness: Softness = Softness()


@dataclass(frozen=True)
class Sensor:
    """Measures something at each step, such as `Sensor("gyro", ("site", "imu"), name="turn_rate")`."""

    kind: SensorKind
    target: SensorTarget | None = None
    """What it measures that of. `None` is the whole scene."""
    _: KW_ONLY
    name: str = ""
    reference: SensorTarget | None = None
    """The frame that it measures in, or the other party of a distance or a contact."""
    cutoff: float | None = None
    """Each value is kept within plus or minus this."""
    fields: Sequence[str] = ()
    """What a rangefinder or a contact sensor gives, such as "point" and "normal": by default "distance" or "found"."""

    def __post_init__(self) -> None:
        if not self.fields and (self.kind == "rangefinder" or self.kind[0] == "contacts"):
            object.__setattr__(self, "fields", ("distance" if self.kind == "rangefinder" else "found",))


@dataclass(frozen=True, eq=False)
class Keyframe:
    """A state of a whole scene. In a scene, what it leaves off the end of a vector takes the initial value."""

    name: str = ""
    _: KW_ONLY
    time: float = 0.0
    qpos: Vector = ()
    qvel: Vector = ()
    ctrl: Vector = ()
    act: Vector = ()
    kinematic_poses: Sequence[Pose] = ()
    """MJCF's `mpos` and `mquat`."""

    def __post_init__(self) -> None:
        for name in ("qpos", "qvel", "ctrl", "act"):
            object.__setattr__(self, name, np.array(getattr(self, name), dtype=np.float64))
