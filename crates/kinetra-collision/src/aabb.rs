//! Axis-aligned bounding boxes.

use kinetra_math::{Pose, Scalar, Vec3};
use kinetra_record::record;

/// A box with its sides along the axes. It includes its boundary.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Aabb<S> {
    /// The corner with the smallest coordinates (m).
    pub min: Vec3<S>,
    /// The corner with the largest coordinates (m).
    pub max: Vec3<S>,
}

record!(Aabb<S> { saved { min, max } });

impl<S: Scalar> Aabb<S> {
    /// A box from its corners.
    #[inline(always)]
    pub const fn new(min: Vec3<S>, max: Vec3<S>) -> Self {
        Self { min, max }
    }

    /// The smallest box that holds both.
    #[inline(always)]
    pub fn union(self, other: Self) -> Self {
        Self::new(self.min.min(other.min), self.max.max(other.max))
    }

    /// Whether the two share a point.
    #[inline(always)]
    pub fn overlaps(self, other: Self) -> bool {
        is_below(self.min, other.max) & is_below(other.min, self.max)
    }

    /// Whether all of `other` is inside.
    #[inline(always)]
    pub fn contains(self, other: Self) -> bool {
        is_below(self.min, other.min) & is_below(other.max, self.max)
    }

    /// Grown by `margin` (m) on every side.
    #[inline(always)]
    pub fn expanded(self, margin: S) -> Self {
        Self::new(self.min - Vec3::repeat(margin), self.max + Vec3::repeat(margin))
    }

    /// The middle.
    #[inline(always)]
    pub fn center(self) -> Vec3<S> {
        (self.min + self.max) * S::HALF
    }

    /// Half the length of each side (m).
    #[inline(always)]
    pub fn half_extents(self) -> Vec3<S> {
        (self.max - self.min) * S::HALF
    }

    #[inline(always)]
    pub(crate) fn around(center: Vec3<S>, half_extents: Vec3<S>) -> Self {
        Self::new(center - half_extents, center + half_extents)
    }

    /// The widest gap between the two along an axis (m), which is at most their distance.
    #[inline(always)]
    pub(crate) fn gap(self, other: Self) -> S {
        (self.min - other.max).max(other.min - self.max).max_component()
    }

    /// The identity of [`Self::union`].
    #[inline(always)]
    pub(crate) fn empty() -> Self {
        Self::new(Vec3::repeat(S::MAX), Vec3::repeat(-S::MAX))
    }

    #[inline]
    pub(crate) fn of_points(points: impl IntoIterator<Item = Vec3<S>>) -> Self {
        points.into_iter().fold(Self::empty(), |bounds, point| bounds.union(Self::new(point, point)))
    }

    /// Bounds, in the parent's frame, of this box of the child's frame.
    #[inline]
    pub(crate) fn in_parent(self, parent_from_child: Pose<S>) -> Self {
        let half_extents = parent_from_child.rotation.to_matrix().abs() * self.half_extents();
        Self::around(parent_from_child * self.center(), half_extents)
    }

    pub(crate) fn cast<T: Scalar>(self) -> Aabb<T> {
        Aabb::new(self.min.cast(), self.max.cast())
    }
}

#[inline(always)]
fn is_below<S: Scalar>(low: Vec3<S>, high: Vec3<S>) -> bool {
    (low.x <= high.x) & (low.y <= high.y) & (low.z <= high.z)
}
