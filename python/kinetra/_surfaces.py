"""How surfaces rub, yield and choose what to touch."""

from dataclasses import KW_ONLY, dataclass

from kinetra._pose import ZERO
from kinetra.typing import CombineRule, Vector


@dataclass(frozen=True, kw_only=True)
class Softness:
    """The parameters of MuJoCo's soft constraints, under MJCF's names. The impulse solver ignores them."""

    solref: Vector = (0.02, 1.0)
    """A time constant (s) and a damping ratio; or minus a stiffness (1/s²) and minus a damping (1/s)."""
    solimp: Vector = (0.9, 0.95, 0.001, 0.5, 2.0)
    """The least and the greatest impedance, the violation between them, and that curve's midpoint and power."""
    margin: float = 0.0
    """A contact or a limit acts from this far away (m or rad)."""


@dataclass(frozen=True, kw_only=True)
class Material:
    """How a surface rubs and bounces."""

    friction: float = 0.5
    """The coefficient of sliding friction."""
    restitution: float = 0.0
    """The share of the approach speed that a bounce returns."""
    rolling_friction: float = 0.0
    """The largest torque against rolling, per unit of normal force (m)."""
    torsional_friction: float = 0.0
    """The largest torque about the normal, per unit of normal force (m)."""
    friction_rule: CombineRule = "average"
    """How two surfaces' friction becomes one. Where their rules differ, the later in `CombineRule` wins."""
    restitution_rule: CombineRule = "average"
    """The same for restitution."""
    priority: int = 0
    """Where two priorities differ, the higher one's coefficients are used and nothing is combined."""
    surface_velocity: Vector = ZERO
    """As of a conveyor belt, in the collider's frame (m/s)."""
    condim: int | None = None
    """Which friction acts, as in MJCF: 1, 3, 4 or 6. `None` is all that is not zero."""
    softness: Softness = Softness()
    """How it yields, under Newton and PGS."""
    gap: float = 0.0
    """Under Newton and PGS, contacts are found this far beyond the margin, without force (m)."""


@dataclass(frozen=True)
class Filter:
    """Two sets of 32 bits. Two colliders touch if each is on one of the `layers` in the other's `mask`."""

    layers: int = 1
    """The layers that it is on, a bit each."""
    mask: int = 0xFFFF_FFFF
    """The layers that it accepts."""
    _: KW_ONLY
    mjcf: bool = False
    """Takes the two as MJCF's `contype` and `conaffinity`, of which one match either way is enough."""
