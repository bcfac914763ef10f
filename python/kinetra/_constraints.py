"""Descriptions of joints between any two bodies. They are held by the solver, may close loops, and may break."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, field
from typing import Any

from kinetra._pose import NO_TURN, ZERO
from kinetra._surfaces import Softness
from kinetra.typing import ConstraintAxis, ConstraintKind, Range, Vector


@dataclass(frozen=True, kw_only=True)
class Motor:
    """`force = stiffness (target_position − position) + damping (target_velocity − velocity)`, within a limit."""

    target_position: float = 0.0
    """In rad or m."""
    target_velocity: float = 0.0
    """In rad/s or m/s."""
    stiffness: float = 0.0
    """In N·m/rad or N/m."""
    damping: float = 0.0
    """In N·m·s/rad or N·s/m."""
    force_limit: float | None = None
    """The largest force either way (N·m or N)."""


@dataclass(frozen=True)
class Constraint:
    """A joint between a frame *a* on one body and a frame *b* on another. Its class methods make each kind."""

    kind: ConstraintKind
    """What it does to frame *b*, relative to frame *a*."""
    _: KW_ONLY
    name: str = ""
    """Any text, by which it is found. It may be empty."""
    anchors: tuple[Vector, Vector] = (ZERO, ZERO)
    """The frames' origins, each in its body's frame (m)."""
    rotations: tuple[Vector, Vector] = (NO_TURN, NO_TURN)
    """The frames' quaternions, likewise."""
    axes: tuple[Vector, Vector] | None = None
    """The frames' z axes, in place of their rotations."""
    range: Range | None = None
    """Limits the main axis (rad or m)."""
    motor: Motor | None = None
    """Drives the main axis."""
    axis_ranges: Mapping[ConstraintAxis, Range | None] = field(default_factory=dict)
    """Limits any axes. Equal ends lock one, and `None` frees it."""
    axis_motors: Mapping[ConstraintAxis, Motor] = field(default_factory=dict)
    """Drives any axes."""
    orientation_motor: tuple[Vector, Motor] | None = None
    """A quaternion in frame *a*, and the motor that drives frame *b* toward it."""
    break_force: float | None = None
    """It breaks when it has to apply more (N)."""
    break_torque: float | None = None
    """Likewise (N·m)."""
    collide_connected: bool = False
    """Whether its two bodies collide with each other."""
    enabled: bool = True
    """Whether it acts from the start."""
    softness: Softness = Softness()
    """How it yields, under Newton and PGS."""
    torque_scale: float = 1.0
    """Under Newton and PGS, how much a locked orientation counts against a locked position (m)."""
    user_data: int = 0
    """The user's own 64 bits."""

    @classmethod
    def fixed(cls, **fields: Any) -> Constraint:
        """The frames coincide."""
        return cls("fixed", **fields)

    @classmethod
    def ball(cls, **fields: Any) -> Constraint:
        """The frames' origins coincide. The axes "cone" and "twist" limit it."""
        return cls("ball", **fields)

    @classmethod
    def hinge(cls, **fields: Any) -> Constraint:
        """Frame *b* turns about *a*'s z. Its main axis is "twist"."""
        return cls("hinge", **fields)

    @classmethod
    def slider(cls, **fields: Any) -> Constraint:
        """Frame *b* moves along *a*'s z, which is its main axis."""
        return cls("slider", **fields)

    @classmethod
    def distance(cls, length: float, **fields: Any) -> Constraint:
        """The origins stay `length` apart (m)."""
        return cls(("distance", length), **fields)

    @classmethod
    def rope(cls, length: float, **fields: Any) -> Constraint:
        """The origins stay at most `length` apart (m)."""
        return cls(("rope", length), **fields)

    @classmethod
    def spring(cls, rest_length: float, stiffness: float, damping: float, **fields: Any) -> Constraint:
        """A damped spring between the origins (m, N/m, N·s/m)."""
        return cls(("spring", rest_length, stiffness, damping), **fields)

    @classmethod
    def gear(cls, ratio: float, **fields: Any) -> Constraint:
        """Body *b* turns about its frame's z `ratio` times as far as *a* does. Something else must hold the axles."""
        return cls(("gear", ratio), **fields)

    @classmethod
    def six_axis(cls, **fields: Any) -> Constraint:
        """Leaves x, y, z, both swings and the twist free, for each to be locked, limited or driven."""
        return cls("six_axis", **fields)


@dataclass(frozen=True)
class CompliantDistance:
    """Keeps two points of rigid bodies at a distance, and yields alike under every solver."""

    length: float
    """Without load (m)."""
    compliance: float
    """Extension per force (m/N). Zero is rigid."""
    _: KW_ONLY
    name: str = ""
    """Any text, by which it is found. It may be empty."""
    anchors: tuple[Vector, Vector] = (ZERO, ZERO)
    """Each point in its body's frame (m)."""
    damping: float = 0.0
    """In N·s/m."""
    substeps: int | None = None
    """In each step. `None` leaves the choice to the world."""
