//! General 3 × 3 matrices.

use std::ops::{AddAssign, Mul, SubAssign};

use crate::vector::vector_space;
use crate::{Real, Scalar, Vec3};

/// A 3 × 3 matrix, by columns. The columns of a rotation are the turned frame's axes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Mat3<R> {
    /// The first column.
    pub x: Vec3<R>,
    /// The second column.
    pub y: Vec3<R>,
    /// The third column.
    pub z: Vec3<R>,
}

vector_space!(Mat3 { x, y, z });

impl<R: Real> Mat3<R> {
    /// A matrix from its columns.
    #[inline(always)]
    pub fn from_columns(x: Vec3<R>, y: Vec3<R>, z: Vec3<R>) -> Self {
        Self { x, y, z }
    }

    /// The matrix `[v]×`, for which `[v]× w = v × w`.
    #[inline(always)]
    pub fn skew(v: Vec3<R>) -> Self {
        let zero = v.x.zero();
        Self { x: Vec3::new(zero, v.z, -v.y), y: Vec3::new(-v.z, zero, v.x), z: Vec3::new(v.y, -v.x, zero) }
    }

    /// The matrix `a bᵀ`.
    #[inline(always)]
    pub fn outer(a: Vec3<R>, b: Vec3<R>) -> Self {
        Self { x: a * b.x, y: a * b.y, z: a * b.z }
    }

    /// The transpose, which is a rotation's inverse.
    #[inline(always)]
    pub fn transpose(self) -> Self {
        let Self { x, y, z } = self;
        Self { x: Vec3::new(x.x, y.x, z.x), y: Vec3::new(x.y, y.y, z.y), z: Vec3::new(x.z, y.z, z.z) }
    }

    /// `selfᵀ v`.
    #[inline(always)]
    pub fn transpose_mul(self, v: Vec3<R>) -> Vec3<R> {
        Vec3::new(self.x.dot(v), self.y.dot(v), self.z.dot(v))
    }

    /// The absolute value of each element.
    #[doc(hidden)]
    #[inline(always)]
    pub fn abs(self) -> Self {
        Self { x: self.x.abs(), y: self.y.abs(), z: self.z.abs() }
    }
}

impl<S: Scalar> Mat3<S> {
    /// All zeros.
    pub const ZERO: Self = Self { x: Vec3::ZERO, y: Vec3::ZERO, z: Vec3::ZERO };
    /// The identity.
    pub const IDENTITY: Self = Self { x: Vec3::X, y: Vec3::Y, z: Vec3::Z };
}

impl<R: Real> Mul<Vec3<R>> for Mat3<R> {
    type Output = Vec3<R>;

    #[inline(always)]
    fn mul(self, v: Vec3<R>) -> Vec3<R> {
        if const { R::Scalar::IS_FIXED_POINT } {
            self.transpose().transpose_mul(v)
        } else {
            self.x * v.x + self.y * v.y + self.z * v.z
        }
    }
}

impl<R: Real> Mul for Mat3<R> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        Self { x: self * other.x, y: self * other.y, z: self * other.z }
    }
}
