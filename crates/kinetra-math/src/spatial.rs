//! Spatial vectors and Plücker transforms, after Featherstone, *Rigid Body Dynamics Algorithms* (2008), chapter 2.

use std::ops::{AddAssign, Mul, SubAssign};

use crate::vector::{conversions, vector_space};
use crate::{Mat3, Pose, Real, Scalar, Vec3};

/// A spatial velocity or acceleration.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Motion<R> {
    /// Angular velocity (rad/s).
    pub angular: Vec3<R>,
    /// Velocity of the body's point that is at the reference point (m/s).
    pub linear: Vec3<R>,
}

/// A spatial force, impulse or momentum.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Wrench<R> {
    /// Torque about the reference point (N·m).
    pub torque: Vec3<R>,
    /// Force (N).
    pub force: Vec3<R>,
}

vector_space!(Motion { angular, linear });
vector_space!(Wrench { torque, force });

impl<S: Scalar> Motion<S> {
    /// At rest.
    pub const ZERO: Self = Self { angular: Vec3::ZERO, linear: Vec3::ZERO };
}

impl<S: Scalar> Wrench<S> {
    /// No force and no torque.
    pub const ZERO: Self = Self { torque: Vec3::ZERO, force: Vec3::ZERO };
}

impl<R: Real> Motion<R> {
    /// `self × other`: the rate of change of a motion that is fixed in a frame moving at `self`.
    #[inline(always)]
    pub fn cross(self, other: Self) -> Self {
        Self {
            angular: self.angular.cross(other.angular),
            linear: self.angular.cross(other.linear) + self.linear.cross(other.angular),
        }
    }

    /// `self ×* wrench`: the rate of change of a wrench that is fixed in a frame moving at `self`.
    #[inline(always)]
    pub fn cross_wrench(self, wrench: Wrench<R>) -> Wrench<R> {
        Wrench {
            torque: self.angular.cross(wrench.torque) + self.linear.cross(wrench.force),
            force: self.angular.cross(wrench.force),
        }
    }

    /// The power (W) that `wrench` delivers to this motion.
    #[inline(always)]
    pub fn dot(self, wrench: Wrench<R>) -> R {
        self.angular.dot(wrench.torque) + self.linear.dot(wrench.force)
    }

    /// The same motion, with the reference point moved by `offset`.
    #[inline(always)]
    pub fn at(self, offset: Vec3<R>) -> Self {
        Self { angular: self.angular, linear: self.linear + self.angular.cross(offset) }
    }
}

impl<R: Real> Wrench<R> {
    /// A force that acts at `offset` from the reference point.
    #[inline(always)]
    pub fn from_force_at(force: Vec3<R>, offset: Vec3<R>) -> Self {
        Self { torque: offset.cross(force), force }
    }

    /// The same wrench, with the reference point moved by `offset`.
    #[inline(always)]
    pub fn at(self, offset: Vec3<R>) -> Self {
        Self { torque: self.torque - offset.cross(self.force), force: self.force }
    }
}

/// A Plücker transform: a [`Pose`] with its rotation as a matrix. Featherstone's `E` is our `rotationᵀ`.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transform<R> {
    /// The child's axes in the parent's frame.
    pub rotation: Mat3<R>,
    /// The child's origin in the parent's frame (m).
    pub translation: Vec3<R>,
}

conversions!(Transform { rotation, translation });

impl<S: Scalar> Transform<S> {
    /// The frames coincide.
    pub const IDENTITY: Self = Self { rotation: Mat3::IDENTITY, translation: Vec3::ZERO };
}

impl<R: Real> Transform<R> {
    /// The parent frame as seen from the child.
    #[inline(always)]
    pub fn inverse(self) -> Self {
        Self { rotation: self.rotation.transpose(), translation: -self.rotation.transpose_mul(self.translation) }
    }

    /// Takes a point from the parent's frame to the child's.
    #[inline(always)]
    pub fn inverse_point(self, point: Vec3<R>) -> Vec3<R> {
        self.rotation.transpose_mul(point - self.translation)
    }

    /// Re-expresses a motion given in the parent's frame in the child's.
    #[inline(always)]
    pub fn motion_in_child(self, in_parent: Motion<R>) -> Motion<R> {
        let Motion { angular, linear } = in_parent.at(self.translation);
        Motion { angular: self.rotation.transpose_mul(angular), linear: self.rotation.transpose_mul(linear) }
    }

    /// Re-expresses a motion given in the child's frame in the parent's.
    #[inline(always)]
    pub fn motion_in_parent(self, in_child: Motion<R>) -> Motion<R> {
        Motion { angular: self.rotation * in_child.angular, linear: self.rotation * in_child.linear }
            .at(-self.translation)
    }

    /// Re-expresses a wrench given in the parent's frame in the child's.
    #[inline(always)]
    pub fn wrench_in_child(self, in_parent: Wrench<R>) -> Wrench<R> {
        let Wrench { torque, force } = in_parent.at(self.translation);
        Wrench { torque: self.rotation.transpose_mul(torque), force: self.rotation.transpose_mul(force) }
    }

    /// Re-expresses a wrench given in the child's frame in the parent's.
    #[inline(always)]
    pub fn wrench_in_parent(self, in_child: Wrench<R>) -> Wrench<R> {
        let force = self.rotation * in_child.force;
        Wrench { torque: self.rotation * in_child.torque + self.translation.cross(force), force }
    }
}

impl<R: Real> From<Pose<R>> for Transform<R> {
    #[inline(always)]
    fn from(pose: Pose<R>) -> Self {
        Self { rotation: pose.rotation.to_matrix(), translation: pose.translation }
    }
}

impl<R: Real> Mul for Transform<R> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        Self { rotation: self.rotation * other.rotation, translation: self * other.translation }
    }
}

/// Takes a point from the child's frame to the parent's.
impl<R: Real> Mul<Vec3<R>> for Transform<R> {
    type Output = Vec3<R>;

    #[inline(always)]
    fn mul(self, point: Vec3<R>) -> Vec3<R> {
        self.rotation * point + self.translation
    }
}
