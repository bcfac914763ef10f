//! Each part of a shape that is near a point or a triangle.

use kinetra_math::{Pose, Scalar, Vec3};

use super::descent::descend;
use super::piece::{Piece, search};
use super::point::{ClosestPoint, closest_point, height_over_part, is_buried};
use crate::narrow::Scratch;
use crate::narrow::convex::{Convex, Pair};
use crate::narrow::gjk::Seed;
use crate::shape::Kind;
use crate::{Aabb, Shape};

/// Visits the nearest point of each part within `limit` (m) of `point`. In a height field, only the way out counts.
pub fn parts_near_point<S: Scalar>(shape: &Shape<S>, point: Vec3<S>, limit: S, visit: &mut dyn FnMut(ClosestPoint<S>)) {
    if matches!(&shape.0, Kind::HeightField(field) if is_buried(field, point)) {
        return closest_point(shape, point, limit).into_iter().for_each(visit);
    }
    descend(shape, &Aabb::new(point, point), limit, &mut |part, limit| {
        let (distance, normal) = height_over_part(shape, part, point);
        if distance <= limit {
            visit(ClosestPoint { point: point - normal * distance, normal, distance, part });
        }
        limit
    });
}

/// Visits the nearest point of each part within `limit` (m) of a triangle, which may be flattened to a segment.
pub fn parts_near_triangle<S: Scalar>(
    shape: &Shape<S>,
    corners: [Vec3<S>; 3],
    limit: S,
    scratch: &mut Scratch<S>,
    visit: &mut dyn FnMut(ClosestPoint<S>),
) {
    descend(shape, &Aabb::of_points(corners), limit, &mut |part, limit| {
        part_near_triangle(shape, part, corners, scratch).filter(|it| it.distance <= limit).map(&mut *visit);
        limit
    });
}

/// The point of one part that is nearest to a triangle, or deepest in it. A plane has none, nor has a mesh's triangle
/// that it crosses.
pub fn part_near_triangle<S: Scalar>(
    shape: &Shape<S>,
    part: u32,
    corners: [Vec3<S>; 3],
    scratch: &mut Scratch<S>,
) -> Option<ClosestPoint<S>> {
    let (piece, pose) = (Piece::of(shape, part), Pose::from_translation(corners[0]));
    let (triangle, pose) = (Convex::triangle(corners.map(|corner| corner - corners[0])), piece.local_pose(pose));
    let pair = Pair::new(piece.convex?, triangle, &pose);
    let closest = piece.in_shape(search(&pair, S::MAX, &mut Seed::default(), scratch)?);
    let nearest = ClosestPoint { point: closest.on_a, normal: closest.normal, distance: closest.distance, part };
    // The sides of a height field's parts are mostly hidden by their neighbours.
    (nearest.distance > S::ZERO || !matches!(shape.0, Kind::Mesh(_) | Kind::HeightField(_))).then_some(nearest)
}
