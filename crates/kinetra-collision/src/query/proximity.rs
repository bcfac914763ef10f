//! Whether two shapes overlap, and how far apart they are.

use kinetra_math::{Pose, Scalar, Vec3};

use super::descent::{descend, has_parts};
use super::piece::{Couple, Piece, from_ball, search, to_ball};
use crate::Shape;
use crate::internal::Scratch;
use crate::narrow::convex::{Convex, Pair};
use crate::narrow::gjk::{Closest, Seed};
use crate::shape::Kind;

/// The nearest points of two shapes, or the deepest if they overlap.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Separation<S> {
    /// Between the surfaces (m). If they overlap, it is minus the depth of the deepest pair of parts.
    pub distance: S,
    /// On the first shape and on the second (m).
    pub points: [Vec3<S>; 2],
    /// The unit vector along which the second shape gains distance fastest.
    pub normal: Vec3<S>,
    /// The triangle or child of each shape; zero for any other shape.
    pub parts: [u32; 2],
}

/// Whether the shapes share a point. A mesh is a surface, so a shape wholly within one does not overlap it.
pub fn overlaps<S: Scalar>(a: &Shape<S>, b: &Shape<S>, a_from_b: Pose<S>) -> bool {
    let visit = |pieces: [&Piece<'_, S>; 2], _, pose: &Pose<S>, limit| {
        if Couple::new(pieces[0], pieces[1]).overlaps(pose) { -S::ONE } else { limit }
    };
    visit_near(a, b, a_from_b, S::ZERO, visit) < S::ZERO
}

/// The nearest points in the frame of `a`, if they are within `max_distance` (m). `S::MAX` sets no limit.
#[inline]
pub fn distance<S: Scalar>(
    a: &Shape<S>,
    b: &Shape<S>,
    a_from_b: Pose<S>,
    max_distance: S,
    scratch: &mut Scratch<S>,
) -> Option<Separation<S>> {
    let (closest, parts) = match (&a.0, &b.0) {
        _ if has_parts(a) || has_parts(b) => nearest_parts(a, b, a_from_b, max_distance, scratch)?,
        (_, &Kind::Sphere { radius }) => (to_ball(a, a_from_b.translation, radius), [0, 0]),
        (&Kind::Sphere { radius }, _) => (from_ball(radius, b, &a_from_b), [0, 0]),
        _ => match (Convex::of(a), Convex::of(b)) {
            (Some(a), Some(b)) => {
                (search(&Pair::new(a, b, &a_from_b), max_distance, &mut Seed::default(), scratch)?, [0, 0])
            }
            _ => nearest_parts(a, b, a_from_b, max_distance, scratch)?,
        },
    };
    let Closest { normal, distance, on_a } = closest;
    (distance <= max_distance).then(|| Separation { distance, points: [on_a, closest.on_b()], normal, parts })
}

#[inline(never)]
fn nearest_parts<S: Scalar>(
    a: &Shape<S>,
    b: &Shape<S>,
    a_from_b: Pose<S>,
    max_distance: S,
    scratch: &mut Scratch<S>,
) -> Option<(Closest<S>, [u32; 2])> {
    let mut nearest: Option<(Closest<S>, [u32; 2])> = None;
    visit_near(a, b, a_from_b, max_distance.larger(S::ZERO), |[a, b], parts, pose, limit| {
        let least = nearest.map_or(max_distance, |(closest, _)| closest.distance);
        let Some(closest) = Couple::new(a, b).closest(pose, least, scratch) else { return limit };
        nearest = Some((a.in_shape(closest), parts));
        closest.distance.larger(S::ZERO)
    });
    nearest
}

/// Visits the pairs of pieces that may be within `limit`, with their part numbers and the pose of the second piece
/// in the frame of the first. `visit` narrows the limit, and the last one is returned.
#[inline(always)]
fn visit_near<S: Scalar>(
    a: &Shape<S>,
    b: &Shape<S>,
    a_from_b: Pose<S>,
    limit: S,
    mut visit: impl FnMut([&Piece<'_, S>; 2], [u32; 2], &Pose<S>, S) -> S,
) -> S {
    let mut visit_b = |of_b: u32, limit: S| {
        let piece_b = Piece::of(b, of_b);
        let a_from_piece = piece_b.pose(a_from_b);
        let mut visit_a = |of_a: u32, limit: S| {
            let piece_a = Piece::of(a, of_a);
            visit([&piece_a, &piece_b], [of_a, of_b], &piece_a.local_pose(a_from_piece), limit)
        };
        if has_parts(a) { descend(a, &piece_b.bounds(a_from_b), limit, &mut visit_a) } else { visit_a(0, limit) }
    };
    if has_parts(b) { descend(b, &a.aabb(a_from_b.inverse()), limit, &mut visit_b) } else { visit_b(0, limit) }
}
