//! Whether two shapes overlap, and how far apart they are.

use kinetra_math::{Pose, Scalar, Vec3};

use super::descent::{descend, has_parts};
use super::height;
use super::piece::{Couple, Piece, from_ball, search, to_ball};
use crate::Shape;
use crate::narrow::Scratch;
use crate::narrow::convex::{Convex, Pair};
use crate::narrow::gjk::{self, Closest, Proximity, Seed};
use crate::narrow::simplex::Simplex;
use crate::numeric::{direction_and_length, rounding};
use crate::shape::Kind;

/// The relative error that a distance between curved shapes may have, as a share of [`Scalar::TOLERANCE`].
const ERROR: f64 = 0.0625;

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

impl<S: Scalar> Separation<S> {
    #[inline(always)]
    fn new(closest: Closest<S>, parts: [u32; 2]) -> Self {
        Self { distance: closest.distance, points: [closest.on_a, closest.on_b()], normal: closest.normal, parts }
    }
}

/// Whether the shapes share a point. A mesh is a surface, so a shape wholly within one does not overlap it.
pub fn overlaps<S: Scalar>(a: &Shape<S>, b: &Shape<S>, a_from_b: Pose<S>) -> bool {
    let visit = |pieces: [&Piece<'_, S>; 2], _, pose: &Pose<S>, limit| {
        if Couple::new(pieces[0], pieces[1]).overlaps(pose) { -S::ONE } else { limit }
    };
    visit_near(a, b, a_from_b, S::ZERO, visit) < S::ZERO
}

/// The nearest points in the frame of `a`, if they are within `max_distance` (m). `S::MAX` sets no limit.
#[inline(always)]
pub fn distance<S: Scalar>(
    a: &Shape<S>,
    b: &Shape<S>,
    a_from_b: Pose<S>,
    max_distance: S,
    scratch: &mut Scratch<S>,
) -> Option<Separation<S>> {
    if let (&Kind::Sphere { radius: of_a }, &Kind::Sphere { radius: of_b }) = (&a.0, &b.0) {
        let (normal, apart) = direction_and_length(a_from_b.translation).unwrap_or((Vec3::X, S::ZERO));
        let closest = Closest { normal, distance: apart - (of_a + of_b), on_a: normal * of_a };
        return (closest.distance <= max_distance).then(|| Separation::new(closest, [0, 0]));
    }
    let closest = match (&a.0, &b.0) {
        (_, &Kind::Sphere { radius }) if !has_parts(a) => to_ball(a, a_from_b.translation, radius),
        (&Kind::Sphere { radius }, _) if !has_parts(b) => from_ball(radius, b, &a_from_b),
        _ => return by_search(a, b, &a_from_b, max_distance, scratch),
    };
    (closest.distance <= max_distance).then(|| Separation::new(closest, [0, 0]))
}

#[inline(never)]
fn by_search<S: Scalar>(
    a: &Shape<S>,
    b: &Shape<S>,
    a_from_b: &Pose<S>,
    max_distance: S,
    scratch: &mut Scratch<S>,
) -> Option<Separation<S>> {
    if let (Some(convex_a), Some(convex_b)) = (Convex::of(a), Convex::of(b)) {
        let (pair, mut seed) = (Pair::new(convex_a, convex_b, a_from_b), Seed::default());
        let found = match by_projection([a, b], &pair, &mut seed) {
            Some(closest) => Separation::new(closest, [0, 0]),
            None => between_convex(&pair, max_distance, seed, scratch)?,
        };
        return (found.distance <= max_distance).then_some(found);
    }
    let mut nearest: Option<Separation<S>> = None;
    visit_near(a, b, *a_from_b, max_distance.larger(S::ZERO), |[a, b], parts, pose, limit| {
        let least = nearest.map_or(max_distance, |nearest| nearest.distance);
        let Some(closest) = Couple::new(a, b).closest(pose, least, scratch) else { return limit };
        nearest = Some(Separation::new(a.in_shape(closest), parts));
        closest.distance.larger(S::ZERO)
    });
    nearest
}

/// GJK creeps up on a rim, so among boxes, cylinders and cones a guess comes first: the outermost point of each is
/// projected onto the other. If it is also outermost along the normal there, it is the nearest. If not, that normal
/// is left in `seed`.
#[inline(always)]
fn by_projection<S: Scalar>([a, b]: [&Shape<S>; 2], pair: &Pair<'_, S>, seed: &mut Seed<S>) -> Option<Closest<S>> {
    let suits = |shape: &Shape<S>| matches!(shape.0, Kind::Cuboid { .. } | Kind::Cylinder { .. } | Kind::Cone { .. });
    if !suits(a) || !suits(b) {
        return None;
    }
    let (noise, to_b) = (rounding(pair.scale()), |vector: Vec3<S>| pair.rotation.transpose_mul(vector));
    let on_a = pair.a.support(height::convex(a, pair.translation).1).0;
    let (distance, outward) = height::convex(b, to_b(on_a - pair.translation));
    let normal = -(pair.rotation * outward);
    if distance > noise && (pair.a.support(normal).0 - on_a).dot(normal) <= noise {
        return Some(Closest { normal, distance, on_a });
    }
    let in_b = pair.b.support(outward).0;
    let on_b = pair.place(in_b);
    let (distance, normal) = height::convex(a, on_b);
    let outward = -to_b(normal);
    *seed = Seed::along(normal);
    let is_nearest = distance > noise && (pair.b.support(outward).0 - in_b).dot(outward) <= noise;
    is_nearest.then(|| Closest { normal, distance, on_a: on_b - normal * distance })
}

#[inline(always)]
fn between_convex<S: Scalar>(
    pair: &Pair<'_, S>,
    limit: S,
    mut seed: Seed<S>,
    scratch: &mut Scratch<S>,
) -> Option<Separation<S>> {
    let mut simplex = Simplex::default();
    if pair.a.radius == S::ZERO || pair.b.radius == S::ZERO {
        match gjk::search_within(pair, limit, S::TOLERANCE * S::from_f64(ERROR), &mut seed, &mut simplex) {
            Proximity::Beyond { .. } => return None,
            // On a curved shape the best normal differs slightly from the line between the points.
            Proximity::Apart(closest) => {
                let on_b =
                    closest.on_a + simplex.normal * (closest.distance + pair.a.radius) - closest.normal * pair.a.radius;
                return Some(Separation { points: [closest.on_a, on_b], ..Separation::new(closest, [0, 0]) });
            }
            Proximity::Overlapping => {}
        }
    }
    search(pair, limit, &mut seed, scratch).map(|closest| Separation::new(closest, [0, 0]))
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
