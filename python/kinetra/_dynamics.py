"""Kinematics and dynamics of articulated trees, without contacts and without stepping."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import KW_ONLY, dataclass
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from kinetra import _core
from kinetra._errors import UnknownNameError, _warn
from kinetra._pose import Pose
from kinetra._properties import Reading
from kinetra._scene import Scene
from kinetra._shape import MassProperties
from kinetra.typing import AnyFrame, Array, JointKind, Range, Vector


@dataclass(frozen=True)
class Frame:
    """A pose that is fixed to the link of this index, or with `None` to the world."""

    link: int | None
    """The link's index."""
    pose: Pose = Pose()
    """In that link's frame."""


@dataclass(frozen=True)
class ModelJoint:
    """A joint of a model, and where its coordinates are."""

    name: str
    """It may be empty."""
    kind: JointKind
    """What it lets its link do."""
    link: int
    """The index of the link that it moves."""
    range: Range | None
    """Its lowest and highest position (rad or m)."""
    qpos: slice
    """Its place in `qpos`."""
    dofs: slice
    """Its place in `qvel`, `qacc` and joint forces."""


class Derivatives(NamedTuple):
    """A result, and three (nv, nv) matrices: entry `[i, j]` is the derivative of its element `i` by an argument's `j`."""

    value: Array
    """The accelerations, or the joint forces."""
    by_qpos: Array
    """In the tangent space: column `j` is for the motion that `Model.integrate` makes of a unit `qvel[j]`."""
    by_qvel: Array
    """By the velocities."""
    by_input: Array
    """By the forces for forward dynamics, which is `M⁻¹`, and by `qacc` for inverse dynamics, which is `M`."""


@dataclass(frozen=True)
class IkTarget:
    """Where a frame should be, in the world. What is `None` does not matter."""

    frame: AnyFrame
    """What is to be placed."""
    position: Vector | None = None
    """Of its origin (m)."""
    rotation: Vector | None = None
    """A quaternion, wxyz."""
    _: KW_ONLY
    position_weight: float = 1.0
    """The cost of a square metre of error."""
    rotation_weight: float = 1.0
    """The cost of a square radian."""


@dataclass(frozen=True, eq=False)
class IkResult:
    """How a search of inverse kinematics ended."""

    qpos: Array
    """The best place found, whether or not the targets are met."""
    outcome: Literal["converged", "stalled", "out_of_iterations"]
    """It stalls if the targets conflict or are out of reach, or need another start."""
    iterations: int
    """The number that it took."""
    position_error: float
    """The largest that remains (m)."""
    rotation_error: float
    """The largest that remains (rad)."""

    @property
    def converged(self) -> bool:
        """Whether every target is met."""
        return self.outcome == "converged"


class Model:
    """A scene's trees, compiled for the dynamics algorithms. It never changes, and threads may share it.

        M(qpos) qacc + bias(qpos, qvel) = forces + Σ Jᵀ wrench

    Each function takes one state, or arrays of states with the same leading axes, which its result then has too.
    An argument without them stands for all states. Each state has the bits that it has alone.

    A frame is the name of a link or else of a site, a link's index, or a `Frame`. Velocities, Jacobians, wrenches
    and momenta are in the world's axes, with the angular part first. Joint damping, springs and limits play no part.
    """

    __slots__ = ("_core", "_locks", "_scene", "_threads", "_zeros")

    def __init__(self, scene: Scene, *, threads: int = 1) -> None:
        """The model of a whole scene. Arrays of forward and inverse dynamics run on `threads`; 0 is all cores."""
        self._adopt(_core.Model(scene, threads), scene.copy(), threads, ())
        _warn(scene._read("model_warnings"))

    def _read(self, name: str, *arguments: object) -> Any:
        return self._core.read(name, *arguments)

    qpos_count = Reading[int]("The length of `qpos`: nq.")
    dof_count = Reading[int]("The length of `qvel`, `qacc` and joint forces: nv.")
    link_names = Reading[tuple[str, ...]]("The links' names, in the order of the scene's bodies.")
    link_parents = Reading[tuple[int | None, ...]]("The index of each link's parent; `None` is the world.")
    link_masses = Reading[tuple[MassProperties, ...]]("Each link's mass properties, in its own frame.")
    site_names = Reading[tuple[str, ...]]("The sites' names.")
    joints = Reading[tuple[ModelJoint, ...]]("The joints, in order.")
    gravity = Reading[Array]("The acceleration of free fall (m/s²).")
    armature = Reading[Array]("The rotor inertia of each degree of freedom (kg·m² or kg).")
    reference_qpos = Reading[Array]("The positions at which every link has its described pose: MuJoCo's `qpos0`.")

    @property
    def joint_names(self) -> tuple[str, ...]:
        """The joints' names, in order."""
        return tuple(joint.name for joint in self.joints)

    def joint(self, name: str) -> ModelJoint:
        """The joint of this name."""
        return self.joints[_index("joint", self.joint_names, name)]

    def link(self, name: str, offset: Pose | None = None) -> Frame:
        """The frame of the link of this name, or one at `offset` in it."""
        return Frame(_index("link", self.link_names, name), offset or Pose())

    def site(self, name: str) -> Frame:
        """The frame of the site of this name."""
        return self._read("site", name)

    def with_locked_joints(self, joints: Iterable[str | int], qpos: ArrayLike | None = None) -> Model:
        """This model with some joints, by name or index, fixed where `qpos` has them or else at their references."""
        names = self.joint_names
        chosen = [joints] if isinstance(joints, str) else joints
        indices = [_index("joint", names, joint) if isinstance(joint, str) else joint for joint in chosen]
        lock = indices, np.array(self.reference_qpos if qpos is None else qpos, dtype=np.float64)
        model = Model.__new__(Model)
        model._adopt(self._core.locked(*lock), self._scene, self._threads, (*self._locks, lock))
        return model

    def _adopt(self, core: _core.Model, scene: Scene, threads: int, locks: tuple[tuple[list[int], Array], ...]) -> None:
        self._core, self._scene, self._threads, self._locks = core, scene, threads, locks
        self._zeros = np.zeros(self.dof_count)

    def forward_dynamics(
        self, qpos: ArrayLike, qvel: ArrayLike, forces: ArrayLike, wrenches: ArrayLike | None = None
    ) -> Array:
        """The accelerations that joint forces and gravity cause (ABA). Arrays without wrenches run in SIMD lanes.

        `wrenches` is (links, 6): the torque about each link's origin (N·m), then the force (N).
        """
        if wrenches is None:
            return self._core.evaluate("forward_dynamics", None, qpos, qvel, forces)
        return self._core.evaluate("forward_dynamics", None, qpos, qvel, forces, wrenches)

    def inverse_dynamics(
        self, qpos: ArrayLike, qvel: ArrayLike, qacc: ArrayLike, wrenches: ArrayLike | None = None
    ) -> Array:
        """The joint forces that these accelerations take (RNEA). The rest is as for `forward_dynamics`."""
        if wrenches is None:
            return self._core.evaluate("inverse_dynamics", None, qpos, qvel, qacc)
        return self._core.evaluate("inverse_dynamics", None, qpos, qvel, qacc, wrenches)

    def bias_forces(self, qpos: ArrayLike, qvel: ArrayLike) -> Array:
        """The joint forces that cancel gravity and the velocity-product terms: MuJoCo's `qfrc_bias`."""
        return self.inverse_dynamics(qpos, qvel, self._zeros)

    def gravity_forces(self, qpos: ArrayLike) -> Array:
        """The joint forces that hold it still against gravity."""
        return self.inverse_dynamics(qpos, self._zeros, self._zeros)

    def forward_dynamics_derivatives(self, qpos: ArrayLike, qvel: ArrayLike, forces: ArrayLike) -> Derivatives:
        """`forward_dynamics`, with its analytic derivatives."""
        return Derivatives(*self._core.evaluate("forward_dynamics_derivatives", None, qpos, qvel, forces))

    def inverse_dynamics_derivatives(self, qpos: ArrayLike, qvel: ArrayLike, qacc: ArrayLike) -> Derivatives:
        """`inverse_dynamics`, with its analytic derivatives."""
        return Derivatives(*self._core.evaluate("inverse_dynamics_derivatives", None, qpos, qvel, qacc))

    def pose(self, frame: AnyFrame, qpos: ArrayLike) -> Pose:
        """A frame's pose in the world."""
        return Pose(*self._core.evaluate("pose", _given(frame), qpos, self._zeros))

    def link_poses(self, qpos: ArrayLike) -> Pose:
        """The poses of all links in the world, as positions (links, 3) and quaternions (links, 4)."""
        return Pose(*self._core.evaluate("link_poses", None, qpos, self._zeros))

    def velocity(self, frame: AnyFrame, qpos: ArrayLike, qvel: ArrayLike) -> Array:
        """A frame's angular velocity (rad/s), then the velocity of its origin (m/s)."""
        return self._core.evaluate("velocity", _given(frame), qpos, qvel)

    def jacobian(self, frame: AnyFrame, qpos: ArrayLike) -> Array:
        """The (6, nv) matrix that takes `qvel` to a frame's `velocity`."""
        return self._core.evaluate("jacobian", _given(frame), qpos, self._zeros)

    def jacobian_rate(self, frame: AnyFrame, qpos: ArrayLike, qvel: ArrayLike) -> Array:
        """The rate of that matrix. The frame's acceleration is `jacobian @ qacc + rate @ qvel`."""
        return self._core.evaluate("jacobian_rate", _given(frame), qpos, qvel)

    def mass_matrix(self, qpos: ArrayLike) -> Array:
        """The (nv, nv) mass matrix, armature included (CRBA)."""
        return self._core.evaluate("mass_matrix", None, qpos, self._zeros)

    def inverse_mass_matrix(self, qpos: ArrayLike) -> Array:
        """Its inverse, in O(n²)."""
        return self._core.evaluate("inverse_mass_matrix", None, qpos, self._zeros)

    def coriolis_matrix(self, qpos: ArrayLike, qvel: ArrayLike) -> Array:
        """The (nv, nv) `C` of which `C @ qvel` is the bias without gravity, and `C + C.T` the mass matrix's rate."""
        return self._core.evaluate("coriolis_matrix", None, qpos, qvel)

    def center_of_mass(self, qpos: ArrayLike) -> Array:
        """The centre of mass of all links, in the world (m)."""
        return self._core.evaluate("center_of_mass", None, qpos, self._zeros)

    def center_of_mass_jacobian(self, qpos: ArrayLike) -> Array:
        """The (3, nv) matrix that takes `qvel` to the velocity of that centre."""
        return self._core.evaluate("center_of_mass_jacobian", None, qpos, self._zeros)

    def centroidal_momentum(self, qpos: ArrayLike, qvel: ArrayLike) -> Array:
        """The angular momentum of all links about their centre of mass (kg·m²/s), then the linear (kg·m/s)."""
        return self._core.evaluate("centroidal_momentum", None, qpos, qvel)

    def centroidal_momentum_matrix(self, qpos: ArrayLike) -> Array:
        """The (6, nv) matrix that takes `qvel` to that momentum."""
        return self._core.evaluate("centroidal_momentum_matrix", None, qpos, self._zeros)

    def kinetic_energy(self, qpos: ArrayLike, qvel: ArrayLike) -> Array:
        """In J, with that of the armature."""
        return self._core.evaluate("kinetic_energy", None, qpos, qvel)[()]

    def potential_energy(self, qpos: ArrayLike) -> Array:
        """Of all links in gravity (J). It is zero at the world's origin."""
        return self._core.evaluate("potential_energy", None, qpos, self._zeros)[()]

    def integrate(self, qpos: ArrayLike, qvel: ArrayLike, dt: ArrayLike = 1.0) -> Array:
        """The positions after `dt` seconds at these velocities. Quaternions come out normalised."""
        return self._core.evaluate("integrate", None, qpos, qvel, dt)

    def difference(self, start: ArrayLike, end: ArrayLike) -> Array:
        """The velocities that take the positions `start` to `end` in one second, turning the shorter way."""
        return self._core.evaluate("difference", None, start, end)

    def inverse_kinematics(
        self,
        targets: IkTarget | Iterable[IkTarget],
        qpos: ArrayLike | None = None,
        *,
        iterations: int = 200,
        position_tolerance: float = 1e-5,
        rotation_tolerance: float = 1e-5,
        limits: bool = True,
    ) -> IkResult:
        """Searches from one `qpos`, or from the reference, for the nearest minimum of the targets' weighted errors.

        The tolerances are in m and rad. With `limits`, joints stay within their ranges.
        """
        wanted = [targets] if isinstance(targets, IkTarget) else targets
        start = self.reference_qpos if qpos is None else qpos
        return self._read(
            "inverse_kinematics", wanted, start, iterations, position_tolerance, rotation_tolerance, limits
        )

    def __getstate__(self) -> tuple[object, ...]:
        return self._scene, self._threads, self._locks

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        scene, threads, locks = state
        core = _core.Model(scene, threads)
        for lock in locks:
            core = core.locked(*lock)
        self._adopt(core, scene, threads, locks)

    def __repr__(self) -> str:
        return f"<Model {self._scene.name!r}: {len(self.link_names)} links, {self.dof_count} degrees of freedom>"


def _index(kind: str, names: tuple[str, ...], name: str) -> int:
    if not name or name not in names:
        raise UnknownNameError(f'there is no {kind} named "{name}"')
    return names.index(name)


def _given(frame: AnyFrame) -> AnyFrame:
    if frame is None:
        raise TypeError("give a name, an index or a kinetra.Frame, not None")
    return frame
