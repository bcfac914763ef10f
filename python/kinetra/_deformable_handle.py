"""Handles to the deformables of a world. Vertices have the numbers that their descriptions gave them."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike, NDArray

from kinetra._deformable import Deformable, _indices
from kinetra._handles import BodyHandle, Handle
from kinetra._pose import Pose
from kinetra._properties import Reading, Setting
from kinetra._settings import Fluid
from kinetra._surfaces import Filter, Material
from kinetra.typing import Array, Vector


class DeformableHandle(Handle):
    """Cloth, rope, rods or a soft solid of a world. Vectors and points are in the world's frame."""

    __slots__ = ()
    _KIND = "deformable"

    name = Reading[str]("Its description's name.")
    description = Reading[Deformable]("What it was made from. Later edits are not in it.")
    vertices = Setting[Array, ArrayLike]("(n, 3), in m. Assigning teleports them; its shape at rest stays.")
    velocities = Setting[Array, ArrayLike]("(n, 3), in m/s.")
    normals = Reading[Array]("Each vertex's unit normal: zero inside a solid, and the tangent of rope and rods.")
    segment_rotations = Reading[Array]("The quaternion of each of the `segments`, with z along it.")
    aabb = Reading[Array]("The lowest and the highest corner of the box around it: (2, 3), in m.")
    mass = Reading[float]("In kg.")
    center_of_mass = Reading[Array]("In m.")
    linear_velocity = Reading[Array]("Of its centre of mass (m/s).")
    volume = Reading[float]("What a solid or closed cloth encloses (m³). Zero for the others.")
    pressure = Setting[float | None, float]("Of the gas in closed cloth, above that outside (Pa).")
    total_pin_force = Reading[Array]("What it applied to all its pins over the last step (N).")
    filter = Setting[Filter, Filter]("What it may touch.")
    enabled = Setting[bool, bool]("Whether it takes part in the simulation.")
    is_asleep = Reading[bool]("Whether it has come to rest, and costs nothing.")
    user_data = Setting[int, int]("The user's own 64 bits.")

    @property
    def triangles(self) -> NDArray[np.int64]:
        """The (m, 3) triangles of cloth or of a solid's surface."""
        return np.array(self._read("triangles"), dtype=np.int64).reshape(-1, 3)

    @property
    def segments(self) -> NDArray[np.int64]:
        """The (m, 2) segments of rope and rods."""
        return np.array(self._read("segments"), dtype=np.int64).reshape(-1, 2)

    def pin(self, vertices: ArrayLike, body: BodyHandle | None = None) -> None:
        """Holds vertices where they are, to a body or to the world. `vertices` is an index, indices or a mask."""
        self._edit("pin", _indices(vertices), BodyHandle._optional_id_in(self._world, body))

    def clamp(self, vertex: int, body: BodyHandle | None = None) -> None:
        """Pins a vertex of a rod, with the rod's direction and twist there."""
        self._edit("clamp", vertex, BodyHandle._optional_id_in(self._world, body))

    def pin_force(self, vertex: int) -> Array | None:
        """What a vertex applied to its pin over the last step (N); `None` if it has no pin."""
        return self._read("pin_force", vertex)

    def unpin(self, vertex: int) -> None:
        """Lets a pinned vertex go."""
        self._edit("unpin", vertex)

    def move_pin(self, vertex: int, point: Vector) -> None:
        """Makes a pin go to a point during the next step, and stay. The point is in the frame of what it is on (m)."""
        self._edit("move_pin", vertex, point)

    def transform(self, new_from_old: Pose) -> None:
        """Teleports it by a rigid motion, with its velocities and its pins on the world."""
        self._edit("transform", new_from_old)

    def apply_force(self, vertex: int, force: Vector) -> None:
        """Pushes a vertex during the next step (N)."""
        self._edit("apply_force", vertex, force)

    def apply_impulse(self, vertex: int, impulse: Vector) -> None:
        """Strikes a vertex now (N·s)."""
        self._edit("apply_impulse", vertex, impulse)

    def set_fluid(self, fluid: Fluid) -> None:
        """Sets the medium around it, with its wind."""
        self._edit("set_fluid", fluid)

    def set_damping(self, damping: float, linear_damping: float) -> None:
        """Sets the rates at which motion that is not rigid, and all motion, dies (1/s)."""
        self._edit("set_damping", damping, linear_damping)

    def set_material(self, material: Material) -> None:
        """Sets how it rubs."""
        self._edit("set_material", material)

    def set_self_collision(self, self_collision: bool) -> None:
        """Sets whether it collides with itself."""
        self._edit("set_self_collision", self_collision)

    def set_substeps(self, substeps: int | None) -> None:
        """Sets how many substeps it takes in a step. `None` leaves the choice to the world."""
        self._edit("set_substeps", substeps)

    def wake(self) -> None:
        """Wakes it."""
        self._edit("wake")


class CompliantDistanceHandle(Handle):
    """A compliant distance of a world."""

    __slots__ = ()
    _KIND = "compliant distance"

    ends = Reading[Array]("Its two points, in the world: (2, 3), in m.")
    extension = Reading[float]("How much longer it is than without load (m).")
    tension = Reading[float]("How hard it pulled at the end of the last step (N); negative if it pushed.")

    def set_length(self, length: float) -> None:
        """Sets its length without load (m)."""
        self._edit("set_length", length)

    def set_compliance(self, compliance: float) -> None:
        """Sets its extension per force (m/N)."""
        self._edit("set_compliance", compliance)
