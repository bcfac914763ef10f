"""Poses and rotations. A quaternion has its real part first."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

from kinetra import _core
from kinetra._errors import InvalidValueError
from kinetra.typing import Array, Vector

ZERO = (0.0, 0.0, 0.0)
NO_TURN = (1.0, 0.0, 0.0, 0.0)


def rotation_about(axis: Vector, angle: float) -> Array:
    """The quaternion of a turn by `angle` (rad) about an axis of any length, with the same bits on every platform."""
    return _core.make("rotation_about", axis, angle)


def _rows(name: str, values: ArrayLike, width: int) -> Array:
    rows = np.array(values, dtype=np.float64)
    if rows.shape[-1:] != (width,):
        raise InvalidValueError(f"{name}: its shape is {rows.shape}; give ({width},) or (..., {width})")
    rows.setflags(write=False)
    return rows


class Pose:
    """Where a frame is in its parent: `world_from_child = world_from_parent @ parent_from_child`.

    It never changes. With leading axes in both arrays, it is many poses, and its methods broadcast.
    They take the quaternion to be of unit length.
    """

    __slots__ = ("_position", "_rotation")

    def __init__(self, position: ArrayLike = ZERO, rotation: ArrayLike = NO_TURN) -> None:
        """From an origin (m) and a quaternion, wxyz."""
        self._position = _rows("position", position, 3)
        self._rotation = _rows("rotation", rotation, 4)

    @property
    def position(self) -> Array:
        """The frame's origin in its parent (m)."""
        return self._position

    @property
    def rotation(self) -> Array:
        """The quaternion, wxyz, that takes vectors from the frame's axes to its parent's."""
        return self._rotation

    @property
    def rotation_matrix(self) -> Array:
        """The 3 × 3 matrix whose columns are the frame's axes."""
        return np.stack([self.rotate(axis) for axis in np.eye(3)], axis=-1)

    @property
    def matrix(self) -> Array:
        """The homogeneous 4 × 4 matrix."""
        matrix = np.zeros((*np.broadcast_shapes(self._position.shape[:-1], self._rotation.shape[:-1]), 4, 4))
        matrix[..., :3, :3], matrix[..., :3, 3], matrix[..., 3, 3] = self.rotation_matrix, self._position, 1.0
        return matrix

    def rotate(self, vectors: ArrayLike) -> Array:
        """Takes vectors from the frame's axes to its parent's."""
        given, real, imaginary = _rows("vectors", vectors, 3), self._rotation[..., :1], self._rotation[..., 1:]
        twice = 2.0 * np.cross(imaginary, given)
        return given + real * twice + np.cross(imaginary, twice)

    def transform(self, points: ArrayLike) -> Array:
        """Takes points from the frame to its parent (m)."""
        return self._position + self.rotate(points)

    def inverse(self) -> Pose:
        """The parent as the frame sees it."""
        back = Pose(rotation=self._rotation * (1.0, -1.0, -1.0, -1.0))
        return Pose(-back.rotate(self._position), back.rotation)

    def __matmul__(self, other: Pose) -> Pose:
        """`other`, which is within this frame, as this frame's parent sees it."""
        if not isinstance(other, Pose):
            return NotImplemented
        a, u, b, v = self._rotation[..., :1], self._rotation[..., 1:], other.rotation[..., :1], other.rotation[..., 1:]
        parts = [a * b - (u * v).sum(axis=-1, keepdims=True), a * v + b * u + np.cross(u, v)]
        return Pose(self.transform(other.position), np.concatenate(parts, axis=-1))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Pose):
            return NotImplemented
        return np.array_equal(self._position, other.position) and np.array_equal(self._rotation, other.rotation)

    def __hash__(self) -> int:
        return hash((*self._position.flat, *self._rotation.flat))

    def __reduce__(self) -> tuple[object, ...]:
        return Pose, (self._position, self._rotation)

    def __repr__(self) -> str:
        return f"Pose(position={self._position.tolist()}, rotation={self._rotation.tolist()})"
