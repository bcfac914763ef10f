//! Closed forms for spheres and capsules against each other and against boxes.
//!
//! Those with a capsule are undecided where the cores touch, so that no direction leads from one to the other.

use kinetra_math::{Pose, Scalar, Vec3};

use super::clip::{FACING, PARALLEL};
use super::collide::Verdict;
use super::convex::Pair;
use super::feature::{self, Side};
use super::gjk::Closest;
use super::manifold::{Manifold, ManifoldPoint};
use super::patch::largest_axis;
use super::simplex::share;
use crate::numeric::{conditioned, direction_and_length, rounding, signed};

/// From the nearest point of the core of `a` and the way from there to that of `b`, among coordinates as large as
/// `scale`.
#[inline(always)]
fn between<S: Scalar>(on_a: Vec3<S>, offset: Vec3<S>, radii: [S; 2], scale: S) -> Option<Closest<S>> {
    let (normal, distance) = direction_and_length(offset)?;
    let closest = Closest { normal, distance: distance - (radii[0] + radii[1]), on_a: on_a + normal * radii[0] };
    (distance > rounding(scale) * S::from_int(256)).then_some(closest)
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

/// The nearest points of two capsules, unless their cores touch.
#[inline(always)]
pub(crate) fn segment_segment<S: Scalar>(pair: &Pair<'_, S>, half_heights: [S; 2]) -> Option<Closest<S>> {
    between_segments([pair.a.radius, pair.b.radius], half_heights, pair.translation, pair.rotation.z)
}

#[inline(always)]
fn between_segments<S: Scalar>(
    radii: [S; 2],
    half_heights: [S; 2],
    middle: Vec3<S>,
    along: Vec3<S>,
) -> Option<Closest<S>> {
    let [on_a, on_b] = nearest_on_segments(middle, [Vec3::Z, along], half_heights);
    let on_a = Vec3::new(S::ZERO, S::ZERO, on_a);
    between(on_a, middle + along * on_b - on_a, radii, half_heights[0] + half_heights[1])
}

/// Two capsules.
#[inline]
pub(crate) fn capsules<S: Scalar>(
    radii: [S; 2],
    half_heights: [S; 2],
    a_from_b: &Pose<S>,
    margin: S,
    out: &mut Vec<Manifold<S>>,
) -> Verdict<S> {
    let along = a_from_b.rotation.to_matrix().z;
    let Some(closest) = between_segments(radii, half_heights, a_from_b.translation, along) else {
        return Verdict::Undecided;
    };
    Verdict::of(closest, along.x.abs().larger(along.y.abs()) > S::from_f64(PARALLEL), margin, out)
}

/// A box against a capsule.
#[inline]
pub(crate) fn cuboid_capsule<S: Scalar>(
    half: Vec3<S>,
    radius: S,
    half_height: S,
    a_from_b: &Pose<S>,
    margin: S,
    out: &mut Vec<Manifold<S>>,
) -> Verdict<S> {
    let (middle, along) = (a_from_b.translation, a_from_b.rotation.to_matrix().z);
    let gaps = middle.abs() - along.abs() * half_height - half;
    let gap = gaps.max_component();
    if gap - radius > margin {
        return Verdict::Done(gap - radius);
    }
    if gap > S::ZERO
        && let Some(manifold) = over_face(half, largest_axis(gaps), middle, along * half_height, radius, margin)
    {
        out.push(manifold);
        return Verdict::Done(gap - radius);
    }
    let nearest = middle + along * nearest_to_cuboid(half, middle, along, half_height);
    let on_a = nearest.max(-half).min(half);
    let Some(closest) = between(on_a, nearest - on_a, [S::ZERO, radius], middle.abs().max_component() + half_height)
    else {
        return Verdict::Undecided;
    };
    let is_askew = along.abs().max_component() < S::from_f64(1.0 - PARALLEL * PARALLEL);
    Verdict::of(closest, is_askew && closest.normal.abs().max_component() <= S::from_f64(FACING), margin, out)
}

/// The manifold of a capsule whose core, `middle ± arm`, is clear of the face across `axis`, if its lower end is
/// over that face.
#[inline(always)]
fn over_face<S: Scalar>(
    half: Vec3<S>,
    axis: usize,
    middle: Vec3<S>,
    arm: Vec3<S>,
    radius: S,
    margin: S,
) -> Option<Manifold<S>> {
    let unsigned = [Vec3::X, Vec3::Y, Vec3::Z][axis];
    let (normal, in_face) = (unsigned * signed(S::ONE, middle.dot(unsigned)), Vec3::repeat(S::ONE) - unsigned);
    let rises = arm.dot(normal);
    let arm = arm * signed(S::ONE, rises);
    let (low, high) = (middle - arm, middle + arm);
    let overhang = |end: Vec3<S>| (end.abs() - half).scale(in_face);
    if overhang(low).max_component() > S::ZERO {
        return None;
    }
    let contact = |core: Vec3<S>, feature: u32| {
        let height = core.dot(normal) - half.dot(unsigned);
        ManifoldPoint { point: core - normal * height, separation: height - radius, feature }
    };
    let end = |is_high: bool| feature::vertex(Side::B, u32::from(is_high == (rises < S::ZERO)));
    let (beyond, run) = (overhang(high), arm.abs() * S::TWO);
    let cut = share(beyond.x, run.x).larger(share(beyond.y, run.y)).larger(share(beyond.z, run.z));
    let mut manifold = Manifold::single(normal, contact(low, end(false)));
    manifold.points[1] = contact(high - arm * (cut * S::TWO), end(true));
    manifold.count += u8::from((manifold.points[1].separation <= margin) & (cut < S::ONE) & (arm != Vec3::ZERO));
    (manifold.points[0].separation <= margin).then_some(manifold)
}

/// How far from its middle a segment is nearest to a box.
///
/// Along the segment, the slope of the squared distance rises piecewise linearly, with a knot wherever the segment
/// crosses the plane of a face. Its zero lies between two neighbouring knots.
#[inline(always)]
fn nearest_to_cuboid<S: Scalar>(half: Vec3<S>, middle: Vec3<S>, along: Vec3<S>, half_height: S) -> S {
    let (half, middle, along) = (half.to_array(), middle.to_array(), along.to_array());
    let mut knots = [[half_height; 4], [-half_height; 4]];
    for axis in 0..3 {
        let run = S::select(along[axis].abs() > S::EPSILON * S::from_int(4), along[axis], S::ONE);
        knots[0][axis] = ((half[axis] - middle[axis]) / run).clamped(-half_height, half_height);
        knots[1][axis] = ((-half[axis] - middle[axis]) / run).clamped(-half_height, half_height);
    }
    let slope = |at: S| {
        let term = |axis: usize| {
            let coordinate = middle[axis] + along[axis] * at;
            (coordinate - coordinate.clamped(-half[axis], half[axis])) * along[axis]
        };
        term(0) + term(1) + term(2)
    };
    let (mut low, mut high) = ([-half_height; 4], [half_height; 4]);
    for knots in knots {
        for k in 0..4 {
            let falls = slope(knots[k]) < S::ZERO;
            low[k] = low[k].larger(std::hint::select_unpredictable(falls, knots[k], -half_height));
            high[k] = high[k].smaller(std::hint::select_unpredictable(falls, half_height, knots[k]));
        }
    }
    let low = low[0].larger(low[1]).larger(low[2].larger(low[3]));
    let high = high[0].smaller(high[1]).smaller(high[2].smaller(high[3]));
    low + (high - low) * share(-slope(low), slope(high) - slope(low))
}
