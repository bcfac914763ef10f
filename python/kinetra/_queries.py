"""Rays, casts and distances in a world. Points, directions and poses are in the world's frame."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from math import inf
from typing import TYPE_CHECKING, Any, cast

import numpy as np
from numpy.typing import ArrayLike

from kinetra import _core
from kinetra._errors import InvalidValueError
from kinetra._handles import BodyHandle, ColliderHandle
from kinetra._pose import Pose
from kinetra._results import DeformableHit, Hit, RayHits
from kinetra._shape import Shape
from kinetra._surfaces import Filter
from kinetra.typing import BodyKind, Interior, Vector

if TYPE_CHECKING:
    from kinetra._world import World


@dataclass(frozen=True, kw_only=True)
class QueryFilter:
    """Which colliders a query sees: those of enabled bodies that pass every test that is set."""

    without_bodies: Sequence[BodyHandle] = ()
    """Not those of these bodies."""
    mask: int | None = None
    """Only those on one of these layers."""
    colliding_with: Filter | None = None
    """Only those that a collider with this filter would touch."""
    as_collider: ColliderHandle | None = None
    """Only those that this one may meet."""
    kinds: Sequence[BodyKind] | None = None
    """Only those on bodies of these kinds."""
    triggers: bool = False
    """Whether triggers are seen too."""


class _Queries:
    """The methods of `World` that search it."""

    __slots__ = ()
    _core: _core.World

    def _selection(self, filter: QueryFilter | None) -> object:
        if filter is None:
            return None
        if not isinstance(filter, QueryFilter):
            raise TypeError(f"give a kinetra.QueryFilter, not {type(filter).__name__}")
        world = cast("World", self)
        without = [BodyHandle._id_in(world, body) for body in filter.without_bodies]
        return filter, ColliderHandle._optional_id_in(world, filter.as_collider), without

    def _ask(self, name: str, filter: QueryFilter | None, *arguments: object) -> Any:
        return self._core.read(self, "query", 0, name, self._selection(filter), *arguments)

    def cast_ray(
        self,
        origin: Vector,
        direction: Vector,
        max_distance: float = inf,
        *,
        filter: QueryFilter | None = None,
        interior: Interior = "solid",
    ) -> Hit | None:
        """A ray's nearest hit within `max_distance` (m). The length of `direction` does not matter.

        From inside a shape, it hits at once if `interior` is "solid", where it leaves if "hollow", or not at all.
        """
        return self._ask("cast_ray", filter, origin, direction, max_distance, interior)

    def cast_ray_all(
        self,
        origin: Vector,
        direction: Vector,
        max_distance: float = inf,
        *,
        filter: QueryFilter | None = None,
        interior: Interior = "solid",
    ) -> tuple[Hit, ...]:
        """All a ray's hits, nearest first."""
        return self._ask("cast_ray_all", filter, origin, direction, max_distance, interior)

    def cast_rays(
        self,
        origins: ArrayLike,
        directions: ArrayLike,
        max_distance: float = inf,
        *,
        filter: QueryFilter | None = None,
        interior: Interior = "solid",
    ) -> RayHits:
        """The nearest hit of each of many rays, as for a lidar, on the world's threads and without the GIL.

        `origins` and `directions` are (..., 3), and broadcast against each other.
        """
        if not np.shape(origins)[-1:] == np.shape(directions)[-1:] == (3,):
            raise InvalidValueError(f"the shapes are {np.shape(origins)} and {np.shape(directions)}; give (..., 3)")
        starts, ways = np.broadcast_arrays(origins, directions)
        numbers, ids = self._ask(
            "cast_rays", filter, starts.reshape(-1, 3), ways.reshape(-1, 3), max_distance, interior
        )
        shapes = [starts.shape[:-1], starts.shape, starts.shape, starts.shape[:-1], starts.shape[:-1]]
        return RayHits(*(column.reshape(shape) for column, shape in zip(numbers + ids, shapes, strict=True)))

    def cast_ray_at_deformables(
        self, origin: Vector, direction: Vector, max_distance: float = inf, *, filter: QueryFilter | None = None
    ) -> DeformableHit | None:
        """A ray's nearest hit among the deformables, which no other query sees. Only a filter's layers count."""
        return self._ask("cast_ray_at_deformables", filter, origin, direction, max_distance, "solid")

    def cast_shape(
        self,
        shape: Shape,
        start: Pose,
        direction: Vector,
        max_distance: float = inf,
        *,
        gap: float = 0.0,
        filter: QueryFilter | None = None,
    ) -> Hit | None:
        """The first thing that a shape comes within `gap` (m) of, as it travels from `start` along `direction`."""
        return self._ask("cast_shape", filter, shape, start, direction, max_distance, gap)

    def overlaps(self, shape: Shape, pose: Pose, *, filter: QueryFilter | None = None) -> tuple[ColliderHandle, ...]:
        """The colliders that share a point with a shape."""
        return self._ask("overlaps", filter, shape, pose)

    def closest_point(
        self, point: Vector, max_distance: float = inf, *, filter: QueryFilter | None = None
    ) -> Hit | None:
        """The nearest point of any surface within `max_distance` (m)."""
        return self._ask("closest_point", filter, point, max_distance)

    def distance(
        self, shape: Shape, pose: Pose, max_distance: float = inf, *, filter: QueryFilter | None = None
    ) -> Hit | None:
        """The collider nearest to a shape within `max_distance` (m), or the one that it overlaps most deeply."""
        return self._ask("distance", filter, shape, pose, max_distance)

    def shape_contacts(
        self, shape: Shape, pose: Pose, margin: float = 0.0, *, filter: QueryFilter | None = None
    ) -> tuple[Hit, ...]:
        """The points of contact that a shape would have with what is within `margin` (m) of it."""
        return self._ask("shape_contacts", filter, shape, pose, margin)

    def explode(
        self,
        center: Vector,
        radius: float,
        impulse: float,
        *,
        full_radius: float = 0.0,
        filter: QueryFilter | None = None,
    ) -> int:
        """Strikes each body in a blast once, and returns how many there were.

        Each gets `impulse` (N·s) out to `full_radius`, and linearly less out to none at `radius` (m).
        """
        return self._core.edit(
            self, "query", 0, "explode", self._selection(filter), center, radius, impulse, full_radius
        )
