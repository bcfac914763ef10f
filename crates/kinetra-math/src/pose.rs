//! Rigid placements.

use std::ops::Mul;

use crate::vector::conversions;
use crate::{Quat, Real, Scalar, Vec3};

/// Where a child frame is in a parent frame. Names carry the frames, so that a wrong product looks wrong:
/// `world_from_child = world_from_parent * parent_from_child`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct Pose<R> {
    /// The child's origin in the parent's frame (m).
    pub translation: Vec3<R>,
    /// Takes vectors from the child's axes to the parent's.
    pub rotation: Quat<R>,
}

conversions!(Pose { translation, rotation });

impl<R> Pose<R> {
    /// A pose from its parts.
    #[inline(always)]
    pub const fn new(translation: Vec3<R>, rotation: Quat<R>) -> Self {
        Self { translation, rotation }
    }
}

impl<R: Real> Pose<R> {
    /// The parent frame as seen from the child.
    #[inline(always)]
    pub fn inverse(self) -> Self {
        let rotation = self.rotation.inverse();
        Self { translation: -(rotation * self.translation), rotation }
    }

    /// `self.inverse() * other`, but subtracting first, so that it stays exact far from the origin.
    #[inline(always)]
    pub fn inverse_mul(self, other: Self) -> Self {
        Self { translation: self.inverse_point(other.translation), rotation: self.rotation.inverse() * other.rotation }
    }

    /// Takes a point from the parent's frame to the child's.
    #[inline(always)]
    pub fn inverse_point(self, point: Vec3<R>) -> Vec3<R> {
        self.rotation.inverse() * (point - self.translation)
    }
}

impl<S: Scalar> Pose<S> {
    /// The frames coincide.
    pub const IDENTITY: Self = Self::new(Vec3::ZERO, Quat::IDENTITY);

    /// A shift without a turn.
    #[inline(always)]
    pub fn from_translation(translation: impl Into<Vec3<S>>) -> Self {
        Self::new(translation.into(), Quat::IDENTITY)
    }

    /// A turn without a shift.
    #[inline(always)]
    pub fn from_rotation(rotation: Quat<S>) -> Self {
        Self::new(Vec3::ZERO, rotation)
    }

    /// With a unit quaternion; `None` if that is zero or any number is not finite.
    pub fn normalized(self) -> Option<Self> {
        self.rotation.normalized().filter(|_| self.translation.is_finite()).map(|rotation| Self { rotation, ..self })
    }
}

impl<S: Scalar> Default for Pose<S> {
    fn default() -> Self {
        Self::IDENTITY
    }
}

impl<R: Real> Mul for Pose<R> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        Self { translation: self * other.translation, rotation: self.rotation * other.rotation }
    }
}

/// Takes a point from the child's frame to the parent's.
impl<R: Real> Mul<Vec3<R>> for Pose<R> {
    type Output = Vec3<R>;

    #[inline(always)]
    fn mul(self, point: Vec3<R>) -> Vec3<R> {
        self.rotation * point + self.translation
    }
}
