"""Descriptions of what drives and measures a robot, and of its states. They refer to other items by name."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, Literal

import numpy as np

from kinetra._pose import ZERO, Pose
from kinetra._surfaces import Softness
from kinetra.typing import Range, SensorField, SensorKind, SensorTarget, TendonPath, Transmission, Vector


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
    """What it acts on."""
    _: KW_ONLY
    name: str = ""
    """Any text, by which it is found. It may be empty."""
    gear: float = 1.0
    """The ratio of its length to its transmission's, and of the force that it applies there to its own."""
    axes: Vector = (1.0, 0.0, 0.0, 0.0, 0.0, 0.0)
    """The direction in which it acts on a ball, a free joint or a site: MJCF's `gear`."""
    gain: float = 1.0
    """Force per unit of input."""
    gain_slopes: Vector = (0.0, 0.0)
    """The gain's change per unit of length and of velocity."""
    bias: Vector = ZERO
    """The force without input: a constant, and its change per unit of length and of velocity."""
    damping_ratio: float | None = None
    """Replaces `bias[2]` by this share of critical damping, in the reference pose."""
    activation: Literal["integrator"] | tuple[Literal["filter", "exact_filter"], float] | None = None
    """A state between its control and its force: the control's integral, or a lag of so many seconds."""
    acts_early: bool = False
    """Whether a step uses the activation that it ends with: MJCF's `actearly`."""
    control_range: Range | None = None
    """The control is clamped to this."""
    activation_range: Range | None = None
    """The activation is clamped to this."""
    force_range: Range | None = None
    """Bounds on its force, before the gear."""
    speed_limit: float | None = None
    """It does not drive its transmission faster than this (rad/s or m/s)."""
    initial_control: float = 0.0
    """Its control when it is spawned."""
    enabled: bool = True
    """A disabled one keeps its place in `ctrl`, and applies nothing."""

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
    """Any text, by which it is found. It may be empty."""
    range: Range | None = None
    """Limits its length: in m, or for a fixed one in its joints' units."""
    stiffness: float = 0.0
    """Force per unit of length beyond `spring_rest`."""
    spring_rest: Range | None = None
    """The lengths between which the spring is slack. `None` is the length with every joint's spring slack."""
    damping: float = 0.0
    """Force per unit of its length's rate."""
    armature: float = 0.0
    """Inertia along it (kg)."""
    friction_loss: float = 0.0
    """The largest force of dry friction (N)."""
    actuator_force_range: Range | None = None
    """Bounds on the sum of its actuators' forces (N)."""
    limit_softness: Softness = Softness()
    """How its range yields, under Newton and PGS."""
    friction_softness: Softness = Softness()
    """How its dry friction yields, likewise."""

    @classmethod
    def between(cls, first: str, second: str, **fields: Any) -> Tendon:
        """The straight line between two sites."""
        return cls(("spatial", (("site", first), ("site", second))), **fields)


@dataclass(frozen=True)
class Coupling:
    """Makes one hinge, slide or tendon follow another: URDF's `mimic`. Both count from their references."""

    follower: str
    """The name of the joint or tendon that is held."""
    leader: str | None
    """Without one, the follower is held still."""
    coefficients: Vector = (0.0, 1.0, 0.0, 0.0, 0.0)
    """Of the polynomial in the leader's position, from the constant up."""
    _: KW_ONLY
    name: str = ""
    """Any text, by which it is found. It may be empty."""
    softness: Softness = Softness()
    """How it yields, under Newton and PGS."""


@dataclass(frozen=True)
class Sensor:
    """Measures something at each step, such as `Sensor("gyro", ("site", "imu"), name="turn_rate")`."""

    kind: SensorKind
    """What it measures."""
    target: SensorTarget | None = None
    """What it measures that of. `None` is the whole scene."""
    _: KW_ONLY
    name: str = ""
    """Any text, by which it is found. It may be empty."""
    reference: SensorTarget | None = None
    """The frame that it measures in, or the other party of a distance or a contact."""
    cutoff: float | None = None
    """Each value is kept within plus or minus this."""
    fields: Sequence[SensorField] = ()
    """What a rangefinder or a contact sensor gives, such as "point" and "normal": by default "distance" or "found"."""

    def __post_init__(self) -> None:
        if not self.fields and (self.kind == "rangefinder" or self.kind[0] == "contacts"):
            object.__setattr__(self, "fields", ("distance" if self.kind == "rangefinder" else "found",))


@dataclass(frozen=True, eq=False)
class Keyframe:
    """A state of a whole scene. In a scene, what it leaves off the end of a vector takes the initial value."""

    name: str = ""
    """Any text, by which it is found. It may be empty."""
    _: KW_ONLY
    time: float = 0.0
    """In s."""
    qpos: Vector = ()
    """The joints' positions (rad or m)."""
    qvel: Vector = ()
    """Their velocities (rad/s or m/s)."""
    ctrl: Vector = ()
    """The actuators' controls."""
    act: Vector = ()
    """The activations of those that have one."""
    kinematic_poses: Sequence[Pose] = ()
    """MJCF's `mpos` and `mquat`."""

    def __post_init__(self) -> None:
        for name in ("qpos", "qvel", "ctrl", "act"):
            object.__setattr__(self, name, np.array(getattr(self, name), dtype=np.float64))
