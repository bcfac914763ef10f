//! Closed forms for spheres and capsules against each other and against boxes.
//!
//! Each gives `None` where the cores touch, so that no direction leads from one to the other.

use kinetra_math::{Scalar, Vec3};

use super::convex::Pair;
use super::gjk::Closest;
use super::patch::largest_axis;
use super::simplex::share;
use crate::numeric::{conditioned, direction_and_length, rounding};

/// From the nearest points of the cores.
#[inline(always)]
fn between<S: Scalar>(pair: &Pair<'_, S>, on_a: Vec3<S>, offset: Vec3<S>) -> Option<Closest<S>> {
    let (normal, distance) = direction_and_length(offset)?;
    (distance > rounding(pair.scale()) * S::from_int(256)).then(|| Closest::of_cores(pair, normal, distance, on_a))
}

/// A sphere or a capsule against a sphere.
#[inline(always)]
pub(crate) fn segment_point<S: Scalar>(half_height: S, radii: [S; 2], center: Vec3<S>) -> Closest<S> {
    let on_axis = Vec3::new(S::ZERO, S::ZERO, center.z.clamped(-half_height, half_height));
    let (normal, distance) = direction_and_length(center - on_axis).unwrap_or((Vec3::X, S::ZERO));
    Closest { normal, distance: distance - (radii[0] + radii[1]), on_a: on_axis + normal * radii[0] }
}

/// A box against a sphere.
#[inline(always)]
pub(crate) fn cuboid_point<S: Scalar>(half: Vec3<S>, radius: S, center: Vec3<S>) -> Closest<S> {
    let mut on_a = center.max(-half).min(half);
    if let Some((normal, distance)) = direction_and_length(center - on_a) {
        return Closest { normal, distance: distance - radius, on_a };
    }
    let gaps = center.abs() - half;
    let (axis, mut normal) = (largest_axis(gaps), Vec3::ZERO);
    normal[axis] = if center[axis] < S::ZERO { -S::ONE } else { S::ONE };
    on_a[axis] = normal[axis] * half[axis];
    Closest { normal, distance: gaps[axis] - radius, on_a }
}

/// How far from their middles two segments are nearest, along their unit directions. `offset` leads from the first
/// middle to the second.
#[inline(always)]
pub(crate) fn nearest_on_segments<S: Scalar>(
    offset: Vec3<S>,
    [u, v]: [Vec3<S>; 2],
    [half_u, half_v]: [S; 2],
) -> [S; 2] {
    // Cross products keep their digits when the segments are nearly parallel.
    let (cosine, across) = (u.dot(v), u.cross(v));
    let free = match across.abs().max_component() > S::EPSILON {
        true => offset.cross(v).dot(conditioned(across)) / across.dot(conditioned(across)),
        false => offset.dot(u),
    };
    let on_v = (free.clamped(-half_u, half_u) * cosine - offset.dot(v)).clamped(-half_v, half_v);
    [(on_v * cosine + offset.dot(u)).clamped(-half_u, half_u), on_v]
}

/// Two capsules.
#[inline(always)]
pub(crate) fn segment_segment<S: Scalar>(pair: &Pair<'_, S>, half_heights: [S; 2]) -> Option<Closest<S>> {
    let [on_a, on_b] = nearest_on_segments(pair.translation, [Vec3::Z, pair.rotation.z], half_heights);
    let on_a = Vec3::new(S::ZERO, S::ZERO, on_a);
    between(pair, on_a, pair.translation + pair.rotation.z * on_b - on_a)
}

/// A box against a capsule.
///
/// Along the segment, the slope of the squared distance rises piecewise linearly, with a knot wherever the segment
/// crosses the plane of a face. Its zero lies between two neighbouring knots.
#[inline(always)]
pub(crate) fn cuboid_segment<S: Scalar>(pair: &Pair<'_, S>, half: Vec3<S>, half_height: S) -> Option<Closest<S>> {
    let (middle, along) = (pair.translation, pair.rotation.z);
    let outside = |at: S| {
        let point = middle + along * at;
        point - point.max(-half).min(half)
    };
    let mut knots = [half_height; 8];
    knots[7] = -half_height;
    for axis in 0..3 {
        let inverse = if along[axis].abs() > S::EPSILON * S::from_int(4) { S::ONE / along[axis] } else { S::ZERO };
        knots[2 * axis] = ((half[axis] - middle[axis]) * inverse).clamped(-half_height, half_height);
        knots[2 * axis + 1] = ((-half[axis] - middle[axis]) * inverse).clamped(-half_height, half_height);
    }
    let (mut low, mut high) = (-half_height, half_height);
    for knot in knots {
        let falls = outside(knot).dot(along) < S::ZERO;
        low = low.larger(S::select(falls, knot, -half_height));
        high = high.smaller(S::select(falls, half_height, knot));
    }
    let (at_low, at_high) = (outside(low).dot(along), outside(high).dot(along));
    let at = low + (high - low) * share(-at_low, at_high - at_low);
    between(pair, (middle + along * at).max(-half).min(half), outside(at))
}
