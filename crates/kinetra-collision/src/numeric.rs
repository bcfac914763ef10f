//! Arithmetic that holds from millimetres to kilometres in every number type.
//!
//! In fixed point the square of a millimetre keeps twelve bits, and its fourth power none. So wherever only a
//! vector's direction matters it is [`conditioned`] first, which leaves every product with one length in it.

use kinetra_math::{Scalar, Vec3};

/// In fixed point, the power of two that brings `size` near one. In floating point, one.
#[inline(always)]
pub(crate) fn conditioner<S: Scalar>(size: S) -> S {
    if !S::IS_FIXED_POINT {
        return S::ONE;
    }
    let exponent = (size.bits().leading_zeros() as i32 - S::ONE.bits().leading_zeros() as i32).min(30);
    S::from_f64(f64::from_bits(((1023 + exponent) as u64) << 52))
}

/// The same direction, at a length that is safe to multiply by.
#[inline(always)]
pub(crate) fn conditioned<S: Scalar>(vector: Vec3<S>) -> Vec3<S> {
    if S::IS_FIXED_POINT { vector * conditioner(vector.abs().max_component()) } else { vector }
}

/// The unit vector in this direction, unless it is zero.
#[inline(always)]
pub(crate) fn unit<S: Scalar>(vector: Vec3<S>) -> Option<Vec3<S>> {
    let vector = conditioned(vector);
    let square = vector.length_squared();
    if square > S::TINY && square < S::MAX { Some(vector * (S::ONE / square.sqrt())) } else { vector.normalized() }
}

/// The unit vector in this direction and the length, unless that is zero or too small to square.
#[inline(always)]
pub(crate) fn direction_and_length<S: Scalar>(vector: Vec3<S>) -> Option<(Vec3<S>, S)> {
    let factor = conditioner(vector.abs().max_component());
    let scaled = vector * factor;
    let square = scaled.length_squared();
    let length = square.sqrt();
    (square > S::TINY).then(|| (scaled * (S::ONE / length), length / factor))
}

/// `size`, negated if `sign` is negative.
#[inline(always)]
pub(crate) fn signed<S: Scalar>(size: S, sign: S) -> S {
    std::hint::select_unpredictable(sign < S::ZERO, -size, size)
}

/// The rounding error of a length computed from coordinates as large as `scale`.
#[inline(always)]
pub(crate) fn rounding<S: Scalar>(scale: S) -> S {
    S::EPSILON * if S::IS_FIXED_POINT { (scale + S::ONE) * S::from_int(8) } else { scale * S::from_int(4) }
}

/// The largest coordinate that a shape may have (m), and how far a plane is taken to reach. Sums of a few such
/// lengths stay in the range of fixed point.
pub(crate) const REACH: f64 = 1e8;
