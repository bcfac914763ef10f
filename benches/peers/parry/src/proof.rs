//! Settling a disagreement, by checking our answer against Parry's own description of the shapes.

use kinetra_collision::Ray;
use kinetra_math::{Pose, Vec3};
use parry3d::math::Pose as ParryPose;

use crate::shapes::{self, Twin};

/// How nearly a proof must hold (m).
const ERROR: f32 = 2e-4;

/// Whether a point is in a convex shape: on the inner side of each of a hull's faces, or by Parry's closed forms.
fn holds(shape: &Twin, point: Vec3<f32>, margin: f32) -> bool {
    let point = shapes::vector(point);
    match shape.theirs.as_convex_polyhedron() {
        Some(hull) => hull.faces().iter().all(|face| {
            let corner = hull.vertices_adj_to_face()[face.first_vertex_or_edge as usize];
            face.normal.dot(point - hull.points()[corner as usize]) <= margin
        }),
        None => shape.theirs.distance_to_local_point(point, false) <= margin,
    }
}

/// Whether the point is in the shape, and nothing of the shape lies beyond it along `normal`.
fn supports(shape: &Twin, point: Vec3<f32>, normal: Vec3<f32>) -> bool {
    let along = shapes::vector(normal);
    let farthest = shape.theirs.as_support_map().map(|map| map.support_point(&ParryPose::IDENTITY, along));
    holds(shape, point, ERROR) && farthest.is_some_and(|farthest| farthest.dot(along) - point.dot(normal) <= ERROR)
}

/// A hit is the first if the shape is behind its tangent plane. A miss is checked at every millimetre.
pub fn ray(shape: &Twin, origin: Vec3<f32>, direction: Vec3<f32>) -> bool {
    match shape.ours.cast_ray(Pose::IDENTITY, &Ray::new(origin, direction)) {
        Ok(Some(hit)) => {
            hit.normal.dot(direction) < 0.0 && supports(shape, origin + direction * hit.distance, hit.normal)
        }
        Ok(None) => {
            shape.theirs.is_convex()
                && (0..8000).all(|at| !holds(shape, origin + direction * (at as f32 * 1e-3), -ERROR))
        }
        Err(_) => false,
    }
}

/// Two points are the nearest if each shape is behind the plane through its own, square to the line between them.
pub fn separation(a: &Twin, b: &Twin, a_from_b: Pose<f32>) -> bool {
    let Ok(Some(found)) = a.ours.distance(Pose::IDENTITY, &b.ours, a_from_b, f32::MAX) else { return false };
    let [on_a, on_b] = found.points;
    [(on_b - on_a).length(), (on_b - on_a).dot(found.normal)]
        .iter()
        .all(|length| (length - found.distance).abs() <= ERROR)
        && supports(a, on_a, found.normal)
        && supports(b, a_from_b.inverse_point(on_b), a_from_b.rotation.inverse() * -found.normal)
}
