//! The nearest points of a point and a triangle, and of two segments. Lengths should be near one.

use kinetra_math::{Scalar, Vec3};

use crate::Model;

/// How far along `edge` the point nearest to `offset` is, from 0 to 1.
#[inline(always)]
fn along<S: Scalar>(edge: Vec3<S>, offset: Vec3<S>) -> S {
    (offset.dot(edge) * edge.length_squared().inverse_or_zero()).clamped(S::ZERO, S::ONE)
}

/// The shares of a triangle's corners in its point that is nearest to `point`. All vectors are from the first corner.
#[inline]
pub(super) fn in_triangle<S: Scalar>(b: Vec3<S>, c: Vec3<S>, point: Vec3<S>) -> [S; 3] {
    let (bb, bc, cc, pb, pc) = (b.dot(b), b.dot(c), c.dot(c), point.dot(b), point.dot(c));
    let (area, of_b, of_c) = (bb * cc - bc * bc, pb * cc - pc * bc, pc * bb - pb * bc);
    if of_b > S::ZERO && of_c > S::ZERO && of_b + of_c < area {
        let (of_b, of_c) = (of_b / area, of_c / area);
        return [S::ONE - of_b - of_c, of_b, of_c];
    }
    let (to_b, to_c, across) = (along(b, point), along(c, point), along(c - b, point - b));
    let apart = |shares: [S; 3]| (b * shares[1] + c * shares[2] - point).length_squared();
    let nearer = |first: [S; 3], second: [S; 3]| if apart(second) < apart(first) { second } else { first };
    nearer(nearer([S::ONE - to_b, to_b, S::ZERO], [S::ONE - to_c, S::ZERO, to_c]), [S::ZERO, S::ONE - across, across])
}

/// How far along two segments their nearest points are. The second starts at `offset` from the first's start.
#[inline]
pub(super) fn on_segments<S: Scalar>(first: Vec3<S>, offset: Vec3<S>, second: Vec3<S>) -> [S; 2] {
    let (ff, fs, ss) = (first.dot(first), first.dot(second), second.dot(second));
    let skew = ff * ss - fs * fs;
    let of_lines = match skew > ff * ss * S::TOLERANCE {
        true => ((offset.dot(first) * ss - offset.dot(second) * fs) / skew).clamped(S::ZERO, S::ONE),
        false => S::HALF,
    };
    let on_second = along(second, first * of_lines - offset);
    [along(first, offset + second * on_second), on_second]
}

/// The shares of a facet's corners in a point of it.
pub(crate) fn shares_in_facet<S: Scalar>([a, b, c]: [Vec3<S>; 3], point: Vec3<S>, model: &Model<S>) -> [S; 3] {
    let scale = S::ONE / model.spacing;
    if model.skin.is_line {
        let share = along((b - a) * scale, (point - a) * scale);
        return [S::ONE - share, share, S::ZERO];
    }
    in_triangle((b - a) * scale, (c - a) * scale, (point - a) * scale)
}
