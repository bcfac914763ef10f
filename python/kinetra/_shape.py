"""The geometry of colliders, and the mass that it holds."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from kinetra import _core
from kinetra._pose import ZERO, Pose
from kinetra.typing import Vector


@dataclass(frozen=True)
class MassProperties:
    """How much mass a body has and where it is, in its own frame."""

    mass: float
    """In kg."""
    inertia: ArrayLike
    """About the centre of mass (kg·m²): a 3 × 3 matrix, or its diagonal."""
    _: KW_ONLY
    center: Vector = ZERO
    """The centre of mass (m)."""


class Shape:
    """Geometry in its own frame, in metres, which its static methods make.

    It is always valid, never changes, and is shared by all that use it.
    """

    __slots__ = ("_core",)

    def __init__(self, core: _core.Shape) -> None:
        if not isinstance(core, _core.Shape):
            raise TypeError("make a shape by a static method, such as `Shape.sphere`")
        self._core = core

    @staticmethod
    def sphere(radius: float) -> Shape:
        """A ball about the origin."""
        return _core.make("sphere", radius)

    @staticmethod
    def capsule(radius: float, half_height: float) -> Shape:
        """All points within `radius` of the segment from z = −`half_height` to z = `half_height`."""
        return _core.make("capsule", radius, half_height)

    @staticmethod
    def cylinder(radius: float, half_height: float) -> Shape:
        """A cylinder along z, with its caps at ±`half_height`."""
        return _core.make("cylinder", radius, half_height)

    @staticmethod
    def cone(radius: float, half_height: float) -> Shape:
        """A cone with its base at z = −`half_height` and its apex at z = `half_height`."""
        return _core.make("cone", radius, half_height)

    @staticmethod
    def cuboid(half_extents: Vector) -> Shape:
        """A box about the origin, from half the length of each side."""
        return _core.make("cuboid", half_extents)

    @staticmethod
    def ellipsoid(radii: Vector) -> Shape:
        """An ellipsoid about the origin, from its radii along x, y and z."""
        return _core.make("ellipsoid", radii)

    @staticmethod
    def plane() -> Shape:
        """The half space z ≤ 0."""
        return _core.make("plane")

    @staticmethod
    def convex_hull(points: ArrayLike) -> Shape:
        """The smallest convex shape that holds the (n, 3) points."""
        return _core.make("convex_hull", points)

    @staticmethod
    def triangle_mesh(vertices: ArrayLike, triangles: ArrayLike) -> Shape:
        """A hollow surface, from (n, 3) points and (m, 3) indices of them. Both its sides collide."""
        return _core.make("triangle_mesh", vertices, np.asarray(triangles).tolist())

    @staticmethod
    def convex_decomposition(
        vertices: ArrayLike, triangles: ArrayLike, *, max_pieces: int = 32, tolerance: float = 0.01
    ) -> Shape:
        """Convex hulls that hold a mesh and keep its cavities. `tolerance` is a share of the mesh's diagonal."""
        return _core.make("convex_decomposition", vertices, np.asarray(triangles).tolist(), max_pieces, tolerance)

    @staticmethod
    def height_field(heights: ArrayLike, spacing: Vector, thickness: float, *, holes: ArrayLike | None = None) -> Shape:
        """Terrain over a grid that is centred on the origin, solid down to `thickness` below its surface.

        The columns of `heights` are `spacing[0]` apart along x, and its rows `spacing[1]` apart along y.
        `holes` has a truth value for each triangle, two to a cell.
        """
        missing = None if holes is None else np.ravel(holes).tolist()
        return _core.make("height_field", heights, spacing, thickness, missing)

    @staticmethod
    def compound(children: Iterable[tuple[Pose, Shape]]) -> Shape:
        """The union of convex shapes, each at a pose."""
        return _core.make("compound", children)

    @property
    def kind(self) -> str:
        """The name of the method that makes this kind of shape."""
        return self._core.read("view")[0]

    @property
    def dimensions(self) -> dict[str, Any]:
        """The arguments of that method, without any holes."""
        return dict(self._core.read("view")[1])

    def mass_properties(self, density: float = 1000.0) -> MassProperties:
        """Its mass when filled at `density` (kg/m³). A plane has none, nor has a mesh that is not closed."""
        return self._core.read("mass_properties", density)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Shape) and self._core.to_bytes() == other._core.to_bytes()

    def __hash__(self) -> int:
        return hash(self._core.to_bytes())

    def __getstate__(self) -> bytes:
        return self._core.to_bytes()

    def __setstate__(self, state: bytes) -> None:
        self._core = _core.Shape(state)

    def __repr__(self) -> str:
        def brief(value: Any) -> str:
            if isinstance(value, float) or (isinstance(value, np.ndarray) and value.ndim == 1):
                return str(np.asarray(value).tolist())
            return f"<{len(value)}>"

        return f"Shape.{self.kind}({', '.join(f'{name}={brief(value)}' for name, value in self.dimensions.items())})"
