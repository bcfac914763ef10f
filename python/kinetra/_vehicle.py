"""Cars and two-wheelers on cast wheels. Descriptions are in the chassis's frame, in SI units and radians."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, replace
from typing import Any, Literal

from kinetra import _core
from kinetra._handles import BodyHandle, Handle
from kinetra._pose import Pose
from kinetra._properties import Reading, Setting
from kinetra._results import _Touch
from kinetra._surfaces import Filter
from kinetra.typing import Vector


@dataclass(frozen=True, kw_only=True)
class Suspension:
    """A spring and a damper, which are tuned to the wheel's share of the chassis."""

    frequency: float = 1.5
    """In Hz."""
    damping_ratio: float = 0.4
    """At 1 the spring just fails to oscillate."""
    bump: float = 0.12
    """How far the wheel rises from rest (m)."""
    droop: float = 0.12
    """How far it hangs below its place at rest (m)."""


@dataclass(frozen=True, kw_only=True)
class Tyre:
    """Its grip rises with slip to a peak, and then falls to that of sliding."""

    friction: float = 1.0
    """The coefficient at the peak of its grip, and at rest."""
    sliding_friction: float = 0.8
    """The coefficient from four times the peak's slip."""
    road_friction: float = 0.5
    """A material with less friction than this gives less grip, in proportion."""
    peak_slip_ratio: float = 0.12
    """The slip ratio at the peak."""
    peak_slip_angle: float = 0.14
    """The slip angle at the peak (rad)."""
    rolling_resistance: float = 0.012
    """The force against rolling, per unit of load."""


@dataclass(frozen=True)
class Wheel:
    """A wheel, with its suspension and its tyre."""

    position: Vector
    """Of its hub, when the vehicle rests on level ground (m)."""
    _: KW_ONLY
    radius: float = 0.33
    """In m."""
    width: float = 0.2
    """For a cast cylinder (m)."""
    inertia: float = 1.2
    """About its axle (kg·m²)."""
    max_steering: float = 0.0
    """Its angle at full left lock (rad); negative for a rear wheel."""
    drive: float = 0.0
    """Its share of the drive, relative to the other wheels'."""
    brake_torque: float = 2000.0
    """Under the full brake (N·m)."""
    handbrake_torque: float = 0.0
    """Under the full handbrake (N·m)."""
    suspension: Suspension = Suspension()
    """What carries it."""
    tyre: Tyre = Tyre()
    """How it grips."""


@dataclass(frozen=True)
class AntiRollBar:
    """A spring against the difference between two wheels' compressions."""

    wheels: tuple[int, int]
    """Their indices."""
    stiffness: float
    """In N/m."""


@dataclass(frozen=True, kw_only=True)
class Engine:
    """An engine, which never stalls. With an idle speed of zero it is an electric motor."""

    peak_torque: float = 180.0
    """In N·m."""
    torque_curve: Sequence[Vector] = ((0.1, 0.65), (0.35, 0.92), (0.65, 1.0), (1.0, 0.8))
    """Points of its speed and its torque, as shares of the highest."""
    idle_speed: float = 85.0
    """In rad/s."""
    max_speed: float = 680.0
    """Where its limiter cuts in (rad/s)."""
    inertia: float = 0.15
    """Of all that turns with it (kg·m²)."""
    braking: float = 0.25
    """Its drag with the throttle closed, as a share of the peak torque."""


@dataclass(frozen=True, kw_only=True)
class Gearbox:
    """A ratio is the speed of the input over that of the output."""

    ratios: Vector = (3.4, 2.1, 1.45, 1.1, 0.85)
    """Of the forward gears, each lower than the last."""
    reverse_ratio: float = 3.2
    """As a positive number."""
    final_ratio: float = 3.7
    """Applies to every gear."""
    automatic: bool = True
    """Whether it chooses its gears."""
    shift_time: float = 0.2
    """How long a change of gear interrupts the drive (s)."""
    upshift: float = 0.85
    """It changes up above this share of the engine's highest speed."""
    downshift: float = 0.4
    """It changes down below this share."""


@dataclass(frozen=True)
class Differential:
    """Limits the slip between two sets of wheels."""

    sides: tuple[Sequence[int], Sequence[int]]
    """The indices of the wheels on each."""
    _: KW_ONLY
    bias_ratio: float = 3.0
    """The slower side gets up to this many times the other's torque."""
    preload: float = 50.0
    """It also holds this difference between the torques (N·m). A large one locks it."""


@dataclass(frozen=True, kw_only=True)
class Balance:
    """A rider, who leans a two-wheeler as its turn needs."""

    max_lean: float = 0.6
    """Full lock turns no tighter than this lean allows (rad)."""
    response_time: float = 0.15
    """The time constant with which the lean follows the steering (s)."""
    strength: float = 10.0
    """The largest torque, per unit of the chassis's mass (N·m/kg)."""


@dataclass(frozen=True)
class Vehicle:
    """A description of the wheels and the drive of a chassis."""

    wheels: Sequence[Wheel]
    """One or more."""
    _: KW_ONLY
    anti_roll_bars: Sequence[AntiRollBar] = ()
    """Springs between pairs of wheels."""
    engine: Engine = Engine()
    """What drives it."""
    gearbox: Gearbox = Gearbox()
    """Between the engine and the wheels."""
    differentials: Sequence[Differential] = ()
    """Those that limit slip. All others are open."""
    forward: Vector = (1.0, 0.0, 0.0)
    """The way that it faces."""
    up: Vector = (0.0, 0.0, 1.0)
    """The way that its suspension compresses."""
    ackermann: float = 1.0
    """At 1, all wheels turn about one point. At 0, those of an axle stay parallel."""
    steering_time: float = 0.25
    """From straight to full lock (s)."""
    balance: Balance | None = None
    """A rider, as a two-wheeler needs."""
    cast: Literal["ray", "sphere", "cylinder"] = "ray"
    """How wheels find the ground."""
    filter: Filter = Filter()
    """What its wheels meet."""

    @staticmethod
    def car(wheelbase: float, track: float, hub_depth: float, **fields: Any) -> Vehicle:
        """A car with rear drive, whose hubs are `hub_depth` below the chassis's origin. The front left is first."""
        return replace(_core.make("car", wheelbase, track, hub_depth), **fields)

    @staticmethod
    def two_wheeler(wheelbase: float, hub_depth: float, **fields: Any) -> Vehicle:
        """A motorcycle of about 250 kg with its rider."""
        return replace(_core.make("two_wheeler", wheelbase, hub_depth), **fields)


@dataclass(frozen=True, eq=False)
class WheelContact(_Touch):
    """How a tyre pressed on the ground in the last step. Forces are in N."""

    load: float
    """Along the normal."""
    forward_force: float
    """On the tyre, the way that it rolls."""
    side_force: float
    """To its left."""
    slip_ratio: float
    """It is −1 for a wheel that is locked while going forward."""
    slip_angle: float
    """How far to the left of its heading it moves (rad)."""
    combined_slip: float
    """Above 1, the tyre skids."""


@dataclass(frozen=True, eq=False)
class WheelState:
    """A wheel, as it was when it was read."""

    pose: Pose
    """In the world, with y along its axle to the left."""
    local_pose: Pose
    """The same, in the chassis's frame."""
    spin: float
    """Positive when it rolls forward (rad/s)."""
    steering_angle: float
    """To the left (rad)."""
    compression: float
    """How far it is above its place at rest (m)."""
    contact: WheelContact | None
    """`None` in the air."""


class VehicleHandle(Handle):
    """A vehicle of a world. A control stays as it is set."""

    __slots__ = ()
    _KIND = "vehicle"

    chassis = Reading[BodyHandle]("Its body.")
    speed = Reading[float]("Over the ground that it is on, negative in reverse (m/s).")
    engine_speed = Reading[float]("In rad/s.")
    engine_torque = Reading[float]("In the last step (N·m).")
    gear = Setting[int, int]("Counted from 1; neutral is 0, and reverse −1. Only that of a manual gearbox can be set.")
    wheels = Reading[tuple[WheelState, ...]]("Its wheels, in the description's order.")

    def set_throttle(self, throttle: float) -> None:
        """From 0 to 1. With an automatic gearbox it goes down to −1, which brakes and then reverses."""
        self._edit("set_throttle", throttle)

    def set_brake(self, brake: float) -> None:
        """From 0 to 1."""
        self._edit("set_brake", brake)

    def set_handbrake(self, handbrake: float) -> None:
        """From 0 to 1."""
        self._edit("set_handbrake", handbrake)

    def set_clutch(self, pedal: float) -> None:
        """From 0 to 1, at which the engine is free of the wheels."""
        self._edit("set_clutch", pedal)

    def set_steering(self, steering: float) -> None:
        """From −1, full right, to 1, full left."""
        self._edit("set_steering", steering)
