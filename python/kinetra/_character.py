"""Characters: upright capsules that walk where they are told."""

from __future__ import annotations

import math
from dataclasses import KW_ONLY, dataclass

from kinetra._handles import BodyHandle, ColliderHandle, Handle
from kinetra._pose import ZERO
from kinetra._properties import Reading, Setting
from kinetra._results import _Touch
from kinetra._surfaces import Filter, Material
from kinetra.typing import Array, Vector


@dataclass(frozen=True)
class Character:
    """A description of a character. The default is an adult person. Lengths are in metres."""

    position: Vector = ZERO
    """Of its feet."""
    _: KW_ONLY
    up: Vector | None = None
    """`None` is against the world's gravity."""
    radius: float = 0.3
    """Of its capsule."""
    height: float = 1.8
    """From its feet to the top of its head."""
    crouched_height: float | None = None
    """`None` is two thirds of its height."""
    skin: float = 0.02
    """The room that it keeps around its capsule."""
    step_height: float = 0.3
    """The highest step that it walks up."""
    max_slope: float = math.pi / 4
    """The steepest slope that it stands on (rad)."""
    snap_distance: float = 0.3
    """It keeps to ground that falls away by this much in a step."""
    mass: float = 80.0
    """What it weighs on its ground with, and what resists a blow (kg)."""
    strength: float = 500.0
    """The largest force with which it pushes bodies (N)."""
    gravity: float | None = None
    """Its acceleration as it falls (m/s²). `None` is the size of the world's gravity."""
    filter: Filter = Filter()
    """What it meets."""
    user_data: int = 0
    """That of its body and its collider."""


@dataclass(frozen=True, eq=False)
class CharacterHit(_Touch):
    """Something other than ground that stopped, turned or pushed a character."""


@dataclass(frozen=True, eq=False)
class Ground(_Touch):
    """What a character stands on."""

    velocity: Array
    """At that point, with that of a conveyor belt (m/s)."""
    angular_velocity: Array
    """Of the ground (rad/s)."""
    material: Material
    """Of the ground, there."""


class CharacterHandle(Handle):
    """A character of a world. What it is told takes effect in the next step."""

    __slots__ = ()
    _KIND = "character"

    body = Reading[BodyHandle]("Its kinematic body, by which events and queries name it.")
    collider = Reading[ColliderHandle]("Its capsule.")
    position = Setting[Array, Vector]("Where its feet are (m).")
    velocity = Reading[Array]("How it really moved in the last step (m/s).")
    up = Setting[Array, Vector]("Its unit up axis.")
    ground = Reading[Ground | None]("What it stands on. There is nothing in the air, or on too steep a slope.")
    hits = Reading[tuple[CharacterHit, ...]]("What it met in the last step.")
    crouching = Setting[bool, bool]("Whether it crouches. It stands up only when there is room.")
    height = Reading[float]("Its present height (m).")

    def walk(self, velocity: Vector) -> None:
        """Has it walk at this velocity over its ground until told otherwise (m/s)."""
        self._edit("walk", velocity)

    def jump(self, speed: float) -> bool:
        """Has it leave its ground at this speed (m/s), if it has any. Says whether it had."""
        return self._edit("jump", speed)

    def set_vertical_speed(self, speed: float) -> None:
        """Sets its speed along its up axis, wherever it is (m/s)."""
        self._edit("set_vertical_speed", speed)

    def set_gravity(self, gravity: float | None) -> None:
        """Sets its acceleration as it falls (m/s²). `None` is the size of the world's gravity."""
        self._edit("set_gravity", gravity)
