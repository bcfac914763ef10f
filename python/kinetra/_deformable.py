"""Descriptions of cloth, rope, rods and soft solids."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from kinetra import _core
from kinetra._bodies import _Placed
from kinetra._errors import InvalidValueError, _warn
from kinetra._pose import ZERO
from kinetra._surfaces import Filter, Material
from kinetra.typing import Array, Vector


@dataclass(frozen=True)
class Pin:
    """Holds a vertex to the world or to a body, where it is when it is spawned."""

    vertex: int
    """Its index in the description."""
    body: str | None = None
    """The name of a body or link. `None` is the world."""
    _: KW_ONLY
    clamped: bool = False
    """Whether it also holds the direction and the twist of a rod there."""


def _indices(vertices: ArrayLike) -> list[int]:
    chosen = np.asarray(vertices)
    return (np.flatnonzero(chosen) if chosen.dtype == bool else chosen.ravel()).tolist()


def _line(start: Vector, end: Vector, segments: int) -> Array:
    if segments < 1:
        raise InvalidValueError("give at least one segment")
    return np.linspace(np.asarray(start, dtype=np.float64), np.asarray(end, dtype=np.float64), segments + 1)


@dataclass(frozen=True, kw_only=True, eq=False)
class Deformable(_Placed):
    """Cloth, rope, rods or a soft solid, which rests in the shape that its vertices have.

    Its static methods make each kind with the defaults of that kind, and take any field as a keyword.
    """

    vertices: Array
    """(n, 3), in its own frame (m)."""
    elements: tuple[Literal["cloth", "rope", "rods", "solid"], Sequence[Sequence[int]]]
    """Its kind, and the vertices of each triangle, segment, strand or tetrahedron."""
    radius: float
    """How far from its elements it touches (m)."""
    density: float
    """In kg/m³."""
    name: str = ""
    """Any text, by which it is found. It may be empty."""
    mass: float | None = None
    """Its whole mass (kg), in place of what its density gives."""
    vertex_mass: float | None = None
    """The mass of every vertex (kg), likewise."""
    weld: bool = True
    """Whether vertices that coincide become one."""
    youngs_modulus: float | None = None
    """Gives each stiffness that is not set (Pa). Without it, cloth and rope do not stretch, and bend freely."""
    poissons_ratio: float = 0.3
    """How much it narrows per unit of stretch."""
    shear_modulus: float | None = None
    """In place of what those two give (Pa)."""
    stretch_stiffness: float | None = None
    """Tension per strain: of cloth, per width (N/m); of rope and rods, in all (N)."""
    shear_stiffness: float | None = None
    """Of cloth (N/m)."""
    bending_stiffness: float | None = None
    """Moment per curvature: of cloth, per width (N·m); of rods, in all (N·m²)."""
    pressure: float | None = None
    """Of the gas in closed cloth, above that outside (Pa)."""
    tethers: bool | None = None
    """Whether no vertex may get farther from its nearest pin than it is along the elements at rest."""
    damping: float = 1.0
    """The rate at which motion dies that is not rigid (1/s)."""
    linear_damping: float = 0.0
    """The rate at which all motion dies (1/s)."""
    drag: float = 1.0
    """Its drag coefficient in the scene's fluid."""
    linear_velocity: Vector = ZERO
    """At the start, in the world's axes (m/s)."""
    angular_velocity: Vector = ZERO
    """Likewise (rad/s)."""
    material: Material = Material()
    """How it rubs."""
    filter: Filter = Filter()
    """What it may touch."""
    self_collision: bool = False
    """Whether it collides with itself."""
    substeps: int | None = None
    """In each step. `None` leaves the choice to the world."""
    pins: Sequence[Pin] = ()
    """The vertices that are held."""
    color: Vector | None = None
    """Red, green, blue and opacity, from 0 to 1."""
    user_data: int = 0
    """The user's own 64 bits."""

    @staticmethod
    def cloth(vertices: ArrayLike, triangles: ArrayLike, **fields: Any) -> Deformable:
        """Cloth in the shape of any triangle mesh, open or closed."""
        return replace(_core.make("cloth", vertices, triangles), **fields)

    @staticmethod
    def cloth_grid(size: Vector, counts: Sequence[int], **fields: Any) -> Deformable:
        """A rectangle about the origin, in z = 0. The vertex `i` along x and `j` along y is `i + j counts[0]`."""
        return replace(_core.make("cloth_grid", size, counts), **fields)

    @staticmethod
    def rope(points: ArrayLike, radius: float, **fields: Any) -> Deformable:
        """A rope through some points."""
        return replace(_core.make("rope", points, radius), **fields)

    @staticmethod
    def rope_between(start: Vector, end: Vector, segments: int, radius: float, **fields: Any) -> Deformable:
        """A straight rope of equal segments."""
        return Deformable.rope(_line(start, end, segments), radius, **fields)

    @staticmethod
    def rods(strands: Iterable[ArrayLike], radius: float, **fields: Any) -> Deformable:
        """Strands that resist bending and twisting, each through its points from root to tip."""
        return replace(_core.make("rods", strands, radius), **fields)

    @staticmethod
    def rod_between(start: Vector, end: Vector, segments: int, radius: float, **fields: Any) -> Deformable:
        """One straight rod of equal segments."""
        return Deformable.rods([_line(start, end, segments)], radius, **fields)

    @staticmethod
    def solid(vertices: ArrayLike, tetrahedra: ArrayLike, **fields: Any) -> Deformable:
        """A solid of given tetrahedra."""
        return replace(_core.make("solid", vertices, tetrahedra), **fields)

    @staticmethod
    def solid_box(half_extents: Vector, counts: Sequence[int], **fields: Any) -> Deformable:
        """A solid box about the origin, from half the length of each side and the vertices along each."""
        return replace(_core.make("solid_box", half_extents, counts), **fields)

    @staticmethod
    def solid_sphere(radius: float, cell_size: float, **fields: Any) -> Deformable:
        """A solid ball about the origin, in cells of this size (m)."""
        return replace(_core.make("solid_sphere", radius, cell_size), **fields)

    @staticmethod
    def filled(vertices: ArrayLike, triangles: ArrayLike, cell_size: float, **fields: Any) -> Deformable:
        """A solid that fills a closed triangle mesh, in cells of this size (m)."""
        solid, repairs = _core.make("filled", vertices, triangles, cell_size)
        _warn(repairs)
        return replace(solid, **fields)

    def pinned(self, vertices: ArrayLike, body: str | None = None, *, clamped: bool = False) -> Deformable:
        """With more pins. `vertices` is indices, or a mask such as `cloth.vertices[:, 1] > 0.49`."""
        return replace(self, pins=(*self.pins, *(Pin(index, body, clamped=clamped) for index in _indices(vertices))))
