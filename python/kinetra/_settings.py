"""How a scene asks to be simulated, and how a world is."""

from dataclasses import KW_ONLY, dataclass
from enum import IntFlag
from typing import Literal

from kinetra._pose import ZERO
from kinetra.typing import Integrator, Solver, Vector


class LockedAxes(IntFlag):
    """Axes of the world that a rigid body may not move along, or turn about. Combine them with `|`."""

    NONE = 0
    X = 1
    Y = 2
    Z = 4
    TURN_X = 8
    TURN_Y = 16
    TURN_Z = 32
    TRANSLATION = X | Y | Z
    ROTATION = TURN_X | TURN_Y | TURN_Z
    ALL = TRANSLATION | ROTATION
    PLANAR_XY = Z | TURN_X | TURN_Y
    PLANAR_XZ = Y | TURN_X | TURN_Z
    PLANAR_YZ = X | TURN_Y | TURN_Z


@dataclass(frozen=True)
class Fluid:
    """A uniform medium that resists motion, and gives no buoyancy. Air is `Fluid(1.2, 1.8e-5)`."""

    density: float = 0.0
    """In kg/m³."""
    viscosity: float = 0.0
    """In Pa·s."""
    _: KW_ONLY
    wind: Vector = ZERO
    """The medium's own velocity (m/s)."""


@dataclass(frozen=True, kw_only=True)
class OptimizerOptions:
    """The options of the Newton and PGS solvers. The defaults are MuJoCo's."""

    iterations: int = 100
    """The most for an island in one evaluation."""
    tolerance: float = 1e-8
    """It stops when an iteration gains less than this in scaled cost."""
    line_search_iterations: int = 50
    """The most trials in each of Newton's line searches."""
    line_search_tolerance: float = 0.01
    """MJCF's `ls_tolerance`."""
    cone: Literal["pyramidal", "elliptic"] = "pyramidal"
    """The shape of friction."""
    impedance_ratio: float = 1.0
    """MJCF's `impratio`."""
    softness_rule: Literal["average", "series"] = "average"
    """How the softness of two surfaces becomes a contact's."""
    warm_start: bool = True
    """Whether it starts from the last step's solution."""
    safe_reference: bool = True
    """MJCF's `refsafe`."""
    implicit_damping: bool = True
    """MJCF's `eulerdamp`."""


@dataclass(frozen=True, kw_only=True)
class _Simulation:
    timestep: float = 0.002
    """The length of a step for which no other is given (s)."""
    gravity: Vector = (0.0, 0.0, -9.81)
    """The acceleration of free fall (m/s²)."""
    solver: Solver = "impulse"
    """Sequential impulses, or MuJoCo's soft constraints by PGS or Newton. An MJCF file names its own."""
    integrator: Integrator = "euler"
    """Under Newton and PGS."""
    optimizer: OptimizerOptions = OptimizerOptions()
    """Under Newton and PGS."""
    contacts: bool = True
    """Whether anything collides."""


@dataclass(frozen=True, kw_only=True)
class SceneOptions(_Simulation):
    """How a scene asks to be simulated."""

    parent_collision: bool = False
    """Whether a link collides with the moving body that it hangs from."""
    fluid: Fluid = Fluid()
    """The medium around the scene's bodies. It stays with them in any world."""
    sleep: bool | None = None
    """Whether islands at rest fall asleep. By default they do under the impulse solver alone."""


@dataclass(frozen=True, kw_only=True)
class Settings(_Simulation):
    """The settings of a world. The defaults suit bodies of 0.1 to 10 m at 60 steps a second or more."""

    substeps: int = 4
    """How many substeps an easy island takes in each step of the impulse solver."""
    max_substeps: int = 64
    """A hard island doubles its substeps, up to this many."""
    iterations: int = 1
    """The impulse solver's sweeps in each half of a substep."""
    continuous: bool = True
    """Whether fast bodies are kept from passing through things."""
    contact_margin: float = 0.02
    """Surfaces this close are given a contact, which acts only if they meet (m)."""
    max_push_speed: float = 3.0
    """The highest speed at which an overlap is undone (m/s)."""
    min_bounce_speed: float = 0.5
    """Slower collisions do not bounce (m/s)."""
    min_impact_speed: float = 1.0
    """Slower collisions raise no `Impact` (m/s)."""
    sleep: bool = True
    """Whether islands at rest fall asleep."""
    sleep_speed: float = 0.02
    """A body is at rest while no point of it is faster than this (m/s)."""
    sleep_time: float = 0.5
    """How long an island must be at rest to fall asleep (s)."""
    locked_axes: LockedAxes = LockedAxes.NONE
    """For every rigid body, as in a planar game."""
    broad_phase: Literal["bvh", "sweep_and_prune"] = "bvh"
    """How nearby colliders are found. It changes no result."""
    convex_method: Literal["auto", "gjk_epa", "sat", "mpr"] = "auto"
    """How convex shapes are collided."""
    threads: int = 1
    """How many threads a step may use. It changes no result."""
    instruction_set: Literal["scalar", "baseline", "avx2", "avx512"] = "avx512"
    """The widest SIMD instructions to use, if the processor has them. It changes no result."""
