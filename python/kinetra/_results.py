"""What a world reports. Vectors and points are in the world's frame."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from kinetra._surfaces import Material
from kinetra.typing import Array, Vector

if TYPE_CHECKING:
    from kinetra._deformable_handle import DeformableHandle
    from kinetra._handles import BodyHandle, ColliderHandle, ConstraintHandle


# Each step makes one, and a frozen one takes several times as long.
@dataclass(slots=True)
class StepReport:
    """How the steps of one call went."""

    residual: float
    """The largest correction that the solver still made when it stopped."""
    iterations: int
    """The most iterations that Newton or PGS took for an island."""
    substeps: int
    """The most substeps that an island took."""
    islands: int
    """The number that the last step simulated."""
    contacts: int
    """The number that the last step solved."""
    frozen: int
    """The number of bodies that were frozen because their state stopped being finite."""


@dataclass(frozen=True, eq=False)
class Profile:
    """Where a step's time went. The names follow the step's design, and may change in any version."""

    seconds: dict[str, float]
    """The wall time of each stage."""
    counts: dict[str, int]
    """Of pairs, contacts, rows and more."""


@dataclass(frozen=True, eq=False)
class Rollout:
    """A row for each row of controls, as things were after it."""

    time: Array
    """(n,), in s."""
    qpos: Array
    """(n, nq)."""
    qvel: Array
    """(n, nv)."""
    sensordata: Array
    """(n, values), of the state in which each row's last step began."""


@dataclass(frozen=True, eq=False)
class Wrench:
    """A force (N) and a torque (N·m)."""

    force: Array
    """In N, in the world's axes."""
    torque: Array
    """In N·m, likewise. What gave the wrench says about which point."""


@dataclass(frozen=True, eq=False)
class Contact:
    """Where two colliders touch: up to four points with one normal. Forces are means over the last step."""

    colliders: tuple[ColliderHandle, ColliderHandle]
    """The first and the second party."""
    bodies: tuple[BodyHandle, BodyHandle]
    """The bodies that those are on."""
    parts: tuple[int, int]
    """The triangle or child of each shape."""
    normal: Array
    """From the first to the second."""
    points: Array
    """(n, 3), midway between the surfaces (m)."""
    separations: Array
    """At each point, negative where the surfaces overlap (m)."""
    normal_forces: Array
    """At each point (N)."""
    friction_force: Array
    """On the second (N)."""
    force: Array
    """The whole force on the second (N). The first feels the opposite."""


@dataclass(frozen=True)
class Party:
    """A collider and its body, with their user data, which stay readable after either is removed."""

    collider: ColliderHandle
    """The collider."""
    body: BodyHandle
    """The body that it is on."""
    collider_user_data: int
    """The collider's user data."""
    body_user_data: int
    """The body's user data."""


@dataclass(slots=True, eq=False)
class PendingContact:
    """A contact that is about to be solved. A step's hook may assign its last four fields, for that step."""

    parties: tuple[Party, Party]
    """Who may touch."""
    parts: tuple[int, int]
    """The triangle or child of each shape."""
    point: Array
    """Of the first party, nearest to the second (m)."""
    normal: Array
    """From the first party to the second."""
    separation: float
    """Negative if the surfaces overlap (m)."""
    relative_velocity: Array
    """The second party's, less the first's (m/s)."""
    friction: float
    """The coefficient of sliding friction."""
    restitution: float
    """The share of the approach speed that a bounce returns."""
    surface_velocity: Vector
    """The second surface's own, less the first's (m/s)."""
    discard: bool = False
    """Lets the two pass through each other here."""


@dataclass(frozen=True, eq=False)
class _Touch:
    collider: ColliderHandle
    """What was met."""
    body: BodyHandle
    """The body that it is on."""
    part: int
    """The triangle or child of the collider's shape."""
    point: Array
    """On the collider (m)."""
    normal: Array
    """The unit vector out of the collider."""


@dataclass(frozen=True, eq=False)
class Hit(_Touch):
    """Where a query met a collider."""

    distance: float
    """How far a ray or a cast shape travelled (m). For a query that does not move, it equals `separation`."""
    separation: float
    """From `point` along `normal` to the query's point or shape (m); negative where they overlap."""
    material: Material
    """Of the triangle if that has one, else of the collider."""


@dataclass(frozen=True, eq=False)
class DeformableHit:
    """Where a ray met a deformable."""

    deformable: DeformableHandle
    """What it met."""
    vertex: int
    """The nearest vertex of the triangle or the segment that it met."""
    point: Array
    """In m."""
    normal: Array
    """On the side that the ray came from."""
    distance: float
    """How far the ray travelled (m)."""


@dataclass(frozen=True, eq=False)
class RayHits:
    """The nearest hit of each of many rays, in the shape that the rays had."""

    distances: Array
    """In m; infinite for a miss."""
    points: Array
    """NaN for a miss."""
    normals: Array
    """NaN for a miss."""
    bodies: NDArray[np.uint64]
    """The `id` of each body; zero for a miss."""
    colliders: NDArray[np.uint64]
    """The `id` of each collider; zero for a miss."""


@dataclass(frozen=True, eq=False)
class Event:
    """Something that happened in a step, or through an edit before it. Its subclasses suit `match`."""


@dataclass(frozen=True)
class Woke(Event):
    """A body woke."""

    body: BodyHandle
    """Which one."""


@dataclass(frozen=True)
class Slept(Event):
    """A body fell asleep."""

    body: BodyHandle
    """Which one."""


@dataclass(frozen=True)
class Frozen(Event):
    """A body's state stopped being finite. It is disabled, at its last pose."""

    body: BodyHandle
    """Which one."""


@dataclass(frozen=True)
class ContactBegan(Event):
    """Two colliders began to touch."""

    parties: tuple[Party, Party]
    """The two colliders, with their bodies."""


@dataclass(frozen=True)
class ContactEnded(Event):
    """Two colliders stopped touching, or one of them was removed."""

    parties: tuple[Party, Party]
    """The two colliders, with their bodies."""


@dataclass(frozen=True, eq=False)
class Impact(Event):
    """Two colliders hit each other, at `Settings.min_impact_speed` or more."""

    parties: tuple[Party, Party]
    """The two colliders, with their bodies."""
    point: Array
    """In m."""
    normal: Array
    """From the first party to the second."""
    speed: float
    """Of the approach (m/s)."""
    impulse: float
    """Along the normal, during the step (N·s)."""


@dataclass(frozen=True)
class TriggerEntered(Event):
    """A collider entered a trigger."""

    trigger: Party
    """What was entered."""
    other: Party
    """What entered it."""


@dataclass(frozen=True)
class TriggerExited(Event):
    """A collider left a trigger, or one of the two was removed."""

    trigger: Party
    """What was left."""
    other: Party
    """What left it."""


@dataclass(frozen=True)
class Broke(Event):
    """A constraint had to apply more than its threshold, and is now disabled."""

    constraint: ConstraintHandle
    """Which one."""
    user_data: int
    """The constraint's."""
    force: float
    """What it applied as it broke (N)."""
    torque: float
    """Likewise (N·m)."""


@dataclass(frozen=True)
class DeformableWoke(Event):
    """A deformable woke."""

    deformable: DeformableHandle
    """Which one."""


@dataclass(frozen=True)
class DeformableSlept(Event):
    """A deformable fell asleep."""

    deformable: DeformableHandle
    """Which one."""


@dataclass(frozen=True)
class DeformableFrozen(Event):
    """A deformable's state stopped being finite. It is disabled, in its last finite shape."""

    deformable: DeformableHandle
    """Which one."""
