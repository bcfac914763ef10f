//! Rotations as unit quaternions.

use std::ops::Mul;

use crate::vector::conversions;
use crate::{Mask, Mat3, Real, Scalar, Vec3};

/// A rotation, as the unit quaternion `w + xi + yj + zk`. `a * b` turns by `b` first.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
#[expect(missing_docs, reason = "the components need no explanation")]
pub struct Quat<R> {
    pub w: R,
    pub x: R,
    pub y: R,
    pub z: R,
}

conversions!(Quat { w, x, y, z });

impl<R> Quat<R> {
    /// A quaternion from its components, the real part first.
    #[inline(always)]
    pub const fn new(w: R, x: R, y: R, z: R) -> Self {
        Self { w, x, y, z }
    }
}

impl<R: Real> Quat<R> {
    #[inline(always)]
    fn from_parts(w: R, Vec3 { x, y, z }: Vec3<R>) -> Self {
        Self { w, x, y, z }
    }

    /// A turn of `angle` radians about a unit `axis`.
    #[inline(always)]
    pub fn from_axis_angle(axis: Vec3<R>, angle: R) -> Self {
        let (sine, cosine) = (angle * angle.constant(0.5)).sine_cosine();
        Self::from_parts(cosine, axis * sine)
    }

    /// A turn about `vector` by its length in radians: the exponential map.
    #[inline(always)]
    pub fn from_rotation_vector(vector: Vec3<R>) -> Self {
        let square = vector.length_squared();
        let small = square.less(square.splat(R::Scalar::TOLERANCE));
        let angle = square.sqrt();
        let (sine, cosine) = (angle * angle.constant(0.5)).sine_cosine();
        let series = angle.constant(0.5) - square * angle.constant(1.0 / 48.0);
        Self::from_parts(cosine, vector * R::select(small, series, sine / R::select(small, angle.one(), angle)))
    }

    /// The axis times the angle, which is in 0..=π: the logarithmic map.
    #[inline(always)]
    pub fn to_rotation_vector(self) -> Vec3<R> {
        let square = self.vector().length_squared();
        let small = square.less(square.splat(R::Scalar::TOLERANCE));
        let (sine, one) = (square.sqrt(), square.one());
        let series = one + square * one.constant(1.0 / 6.0);
        let ratio = R::select(small, series, sine.arctangent(self.w.abs()) / R::select(small, one, sine));
        self.vector() * (R::select(self.w.less(one.zero()), -ratio, ratio) * one.constant(2.0))
    }

    /// The components w, x, y, z.
    #[inline(always)]
    pub fn to_array(self) -> [R; 4] {
        [self.w, self.x, self.y, self.z]
    }

    /// The imaginary part: the axis times the sine of half the angle.
    #[inline(always)]
    pub fn vector(self) -> Vec3<R> {
        Vec3::new(self.x, self.y, self.z)
    }

    /// The opposite turn.
    #[inline(always)]
    pub fn inverse(self) -> Self {
        Self::from_parts(self.w, -self.vector())
    }

    /// The dot product: ± the cosine of half the angle between the two.
    #[inline(always)]
    pub fn dot(self, other: Self) -> R {
        self.w * other.w + self.vector().dot(other.vector())
    }

    /// Scaled to unit length. For a quaternion that may be zero, see [`Self::normalized`].
    #[doc(hidden)]
    #[inline(always)]
    pub fn renormalized(self) -> Self {
        let scale = self.w.one() / self.dot(self).sqrt();
        Self::from_parts(self.w * scale, self.vector() * scale)
    }

    #[inline(always)]
    fn select(mask: R::Mask, if_true: Self, if_false: Self) -> Self {
        Self::from_parts(
            R::select(mask, if_true.w, if_false.w),
            Vec3::select(mask, if_true.vector(), if_false.vector()),
        )
    }

    /// The quaternion of a rotation matrix, by Shepperd's method.
    #[inline(always)]
    pub fn from_matrix(Mat3 { x, y, z }: Mat3<R>) -> Self {
        // Each candidate is the quaternion times four of one component; take the one where that is largest.
        let one = x.x.one();
        let (of_w, of_x, of_y) = (one.zero().less(x.x + y.y + z.z), y.y.less(x.x) & z.z.less(x.x), z.z.less(y.y));
        let mut scaled = Self::new(one + x.x + y.y + z.z, y.z - z.y, z.x - x.z, x.y - y.x);
        if !of_w.all() {
            let mut other = Self::new(y.z - z.y, one + x.x - y.y - z.z, x.y + y.x, z.x + x.z);
            if !of_x.all() {
                let by_y = Self::new(z.x - x.z, x.y + y.x, one - x.x + y.y - z.z, y.z + z.y);
                let by_z = Self::new(x.y - y.x, z.x + x.z, y.z + z.y, one - x.x - y.y + z.z);
                other = Self::select(of_x, other, Self::select(of_y, by_y, by_z));
            }
            scaled = Self::select(of_w, scaled, other);
        }
        scaled.renormalized()
    }

    /// The rotation matrix.
    #[inline(always)]
    pub fn to_matrix(self) -> Mat3<R> {
        let Self { w, x, y, z } = self;
        let (x2, y2, z2, one) = (x + x, y + y, z + z, w.one());
        let (xx, yy, zz, xy, xz, yz, wx, wy, wz) =
            (x * x2, y * y2, z * z2, x * y2, x * z2, y * z2, w * x2, w * y2, w * z2);
        Mat3::from_columns(
            Vec3::new(one - (yy + zz), xy + wz, xz - wy),
            Vec3::new(xy - wz, one - (xx + zz), yz + wx),
            Vec3::new(xz + wy, yz - wx, one - (xx + yy)),
        )
    }
}

impl<S: Scalar> Quat<S> {
    /// No turn.
    pub const IDENTITY: Self = Self::new(S::ONE, S::ZERO, S::ZERO, S::ZERO);

    /// Scaled to unit length, from any scale; `None` if it is zero or not finite.
    ///
    /// One that is already of unit length to within rounding keeps its bits.
    pub fn normalized(self) -> Option<Self> {
        if (self.dot(self) - S::ONE).abs() <= S::EPSILON * S::from_int(8) {
            return Some(self);
        }
        let largest = self.vector().abs().max_component().larger(self.w.abs());
        (self.is_finite() && largest > S::ZERO)
            .then(|| Self::from_parts(self.w / largest, self.vector() / largest).renormalized())
    }

    /// The shortest turn that takes one unit vector to another. Opposite vectors turn about a perpendicular.
    pub fn between(from: Vec3<S>, to: Vec3<S>) -> Self {
        let (axis, cosine) = (from.cross(to), from.dot(to));
        match axis.normalized() {
            Some(unit) if cosine > S::ZERO || axis.abs().max_component() > S::EPSILON * S::from_int(8) => {
                Self::from_axis_angle(unit, axis.dot(unit).arctangent(cosine))
            }
            _ if cosine > S::ZERO => Self::IDENTITY,
            _ => Self::from_parts(S::ZERO, from.perpendiculars()[0]),
        }
    }
}

impl<S: Scalar> Default for Quat<S> {
    fn default() -> Self {
        Self::IDENTITY
    }
}

impl<R> From<[R; 4]> for Quat<R> {
    #[inline(always)]
    fn from([w, x, y, z]: [R; 4]) -> Self {
        Self { w, x, y, z }
    }
}

impl<R: Real> Mul for Quat<R> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        let (a, b) = (self.vector(), other.vector());
        Self::from_parts(self.w * other.w - a.dot(b), b * self.w + a * other.w + a.cross(b))
    }
}

impl<R: Real> Mul<Vec3<R>> for Quat<R> {
    type Output = Vec3<R>;

    #[inline(always)]
    fn mul(self, v: Vec3<R>) -> Vec3<R> {
        let half = self.vector().cross(v);
        let twice = half + half;
        v + twice * self.w + self.vector().cross(twice)
    }
}
