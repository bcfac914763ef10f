"""Scenes in a world, by name and in the coordinates of their files."""

from __future__ import annotations

from typing import Any

from numpy.typing import ArrayLike

from kinetra._actuation import Keyframe
from kinetra._deformable_handle import CompliantDistanceHandle, DeformableHandle
from kinetra._handles import BodyHandle, ColliderHandle, ConstraintHandle, Handle
from kinetra._pose import Pose
from kinetra._properties import Reading, Setting
from kinetra._results import Rollout, Wrench
from kinetra._scene import Scene
from kinetra.typing import Array, Vector


class FrameHandle:
    """A link or a site of a spawned scene, as it is whenever it is read. Vectors are in the world's axes."""

    __slots__ = ("_is_site", "_name", "_spawn")

    def __init__(self, spawn: SpawnHandle, name: str, *, is_site: bool) -> None:
        self._spawn, self._name, self._is_site = spawn, name, is_site
        self._read("body")

    def _read(self, name: str, *arguments: object) -> Any:
        return self._spawn._read(f"frame_{name}", self._name, self._is_site)

    body = Reading[BodyHandle]("The body that it is on.")
    pose = Reading[Pose]("Its frame in the world's.")
    position = Reading[Array]("Its origin (m).")
    rotation = Reading[Array]("Its quaternion, wxyz.")
    linear_velocity = Reading[Array]("The velocity of its origin (m/s).")
    angular_velocity = Reading[Array]("In rad/s.")

    def jacobian(self) -> Array:
        """The (6, nv) matrix that takes the scene's `qvel` to its velocity: three angular rows, then three linear."""
        return self._read("jacobian")

    def __repr__(self) -> str:
        return f"<FrameHandle of the {'site' if self._is_site else 'link'} {self._name!r}>"


class SpawnHandle(Handle):
    """A scene in a world: a robot, with whatever else its file holds.

    Its arrays are read-only copies. To change one, assign it whole: `robot.ctrl = torques`.
    """

    __slots__ = ()
    _KIND = "spawn"

    qpos = Setting[Array, ArrayLike]("The joints' positions. A free joint has a position, then a quaternion (wxyz).")
    qvel = Setting[Array, ArrayLike]("A free joint's linear velocity is in the world's axes, its angular in its own.")
    ctrl = Setting[Array, ArrayLike]("The actuators' controls. They hold until they are set again.")
    act = Setting[Array, ArrayLike]("The activations of the actuators that have one.")
    sensordata = Reading[Array]("All its sensors' values, of the state in which the last step began.")
    qpos_count = Reading[int]("The length of `qpos`: MuJoCo's `nq`.")
    dof_count = Reading[int]("The length of `qvel`: MuJoCo's `nv`.")
    bodies = Reading[tuple[BodyHandle, ...]]("Its bodies and links, in the scene's order.")
    deformables = Reading[tuple[DeformableHandle, ...]]("Its deformables, likewise.")
    compliant_distances = Reading[tuple[CompliantDistanceHandle, ...]]("Its compliant distances, likewise.")

    def read(self, quantity: str) -> Array:
        """A new array of a quantity of all its bodies, joints, colliders or actuators, in the scene's order.

        Beside those that `write` takes, there are "qacc", "link_poses" (n, 7), "link_velocities" (n, 6),
        "link_centers" (n, 3), "sensors", "actuator_forces" and "contact_wrenches" (n, 6). Angular parts come first.
        """
        return self._read("read", quantity)

    def write(self, quantity: str, values: ArrayLike) -> None:
        """Sets a quantity, in the shape that `read` gives. All that is derived from it follows.

        The state: "time", "qpos", "qvel", "act", "kinematic_poses". Inputs, which hold until they are written again:
        "ctrl", "joint_forces", "applied_wrenches". Parameters: "gravity", "mass", "mass_center", "inertia",
        "armature", "damping", "stiffness", "friction_loss", "friction", "gain", "bias".
        """
        self._edit("write", quantity, values)

    @property
    def scene(self) -> Scene:
        """A copy of the scene as it was spawned."""
        return Scene._of(self._read("scene"))

    @property
    def joint_names(self) -> tuple[str, ...]:
        """The name of each joint, in the order of `qpos`."""
        return self.scene.joint_names

    @property
    def actuator_names(self) -> tuple[str, ...]:
        """The name of each actuator, in the order of `ctrl`."""
        return self.scene.actuator_names

    @property
    def sensor_slices(self) -> dict[str, slice]:
        """Where each named sensor is in `sensordata`."""
        return {name: place for name, place in self._read("sensor_slices") if name}

    def link(self, name: str) -> FrameHandle:
        """The frame of the body or link of this name."""
        return FrameHandle(self, name, is_site=False)

    def site(self, name: str) -> FrameHandle:
        """The frame of the site of this name."""
        return FrameHandle(self, name, is_site=True)

    def body(self, name: str) -> BodyHandle:
        """The body or link of this name."""
        return self._read("body", name)

    def collider(self, name: str) -> ColliderHandle:
        """The collider of this name."""
        return self._read("collider", name)

    def constraint(self, name: str) -> ConstraintHandle:
        """The constraint of this name."""
        return self._read("constraint", name)

    def deformable(self, name: str) -> DeformableHandle:
        """The deformable of this name."""
        return self._read("deformable", name)

    def sensor(self, name: str) -> Array:
        """The values of the sensor of this name."""
        return self._read("sensor", name)

    def qpos_slice(self, joint: str) -> slice:
        """Where a joint is in `qpos`."""
        return self._read("qpos_slice", joint)

    def dof_slice(self, joint: str) -> slice:
        """Where a joint is in `qvel`."""
        return self._read("dof_slice", joint)

    def actuator_index(self, name: str) -> int:
        """Where an actuator is in `ctrl`."""
        return self._read("actuator_index", name)

    def joint_position(self, joint: str) -> float:
        """The position of a hinge (rad) or a slide (m)."""
        return self._read("joint_position", joint)

    def joint_velocity(self, joint: str) -> float:
        """The velocity of a hinge (rad/s) or a slide (m/s)."""
        return self._read("joint_velocity", joint)

    def joint_actuator_force(self, joint: str) -> float:
        """What the actuators of a hinge (N·m) or a slide (N) applied to it at the end of the last step."""
        return self._read("joint_actuator_force", joint)

    def joint_reaction(self, joint: str) -> Wrench:
        """All that a joint passed to its body in the last step, in the world's axes and about that body's origin."""
        return self._read("joint_reaction", joint)

    def actuator_force(self, actuator: str) -> float:
        """The force that an actuator last applied, before its gear (N or N·m)."""
        return self._read("actuator_force", actuator)

    def tendon_length(self, tendon: str) -> float:
        """The present length of a tendon: in m, or for a fixed one in its joints' units."""
        return self._read("tendon_length", tendon)

    def tendon_velocity(self, tendon: str) -> float:
        """The present rate of a tendon's length, per second."""
        return self._read("tendon_velocity", tendon)

    def tendon_limit_force(self, tendon: str) -> float:
        """The force of a tendon's range in the last step (N); negative where it keeps the tendon short."""
        return self._read("tendon_limit_force", tendon)

    def mass_matrix(self) -> Array:
        """The (nv, nv) mass matrix `M` at the present state, armature included."""
        return self._edit("mass_matrix")

    def bias_forces(self) -> Array:
        """The `b` of `M qacc + b = forces`: the joint forces that cancel gravity and the velocity-product terms."""
        return self._edit("bias_forces")

    def set_control(self, actuator: str, control: float) -> None:
        """Sets the control of the actuator of this name."""
        self._edit("set_control", actuator, control)

    def set_joint_damping(self, joint: str, damping: float) -> None:
        """Sets the damping of a hinge (N·m·s/rad) or a slide (N·s/m)."""
        self._edit("set_joint_damping", joint, damping)

    def set_wind(self, wind: Vector) -> None:
        """Sets the velocity of the scene's fluid (m/s)."""
        self._edit("set_wind", wind)

    def apply_joint_forces(self, forces: ArrayLike) -> None:
        """Applies a force (N or N·m) to each degree of freedom during the next step."""
        self._edit("apply_joint_forces", forces)

    def reset(self, keyframe: str | Keyframe | None = None) -> None:
        """Sets the joints, controls, activations and kinematic bodies from a keyframe, or as they started.

        The world's time, and all else in it, stay. To go back to the bit, restore a snapshot.
        """
        if not isinstance(keyframe, Keyframe):
            keyframe = self._read("initial_state" if keyframe is None else "keyframe", keyframe)
        self._edit("set_keyframe", keyframe)

    def rollout(self, ctrl: ArrayLike, *, steps: int = 1, dt: float | None = None) -> Rollout:
        """Steps the world through (n, nu) controls, holding each row for `steps` steps, without the GIL."""
        world = self._world
        frozen, (time, *others) = world._core.edit(world, "step", 0, "rollout", dt, steps, self._id, ctrl)
        if frozen:
            world._warn_of_frozen()
        return Rollout(time[:, 0], *others)
