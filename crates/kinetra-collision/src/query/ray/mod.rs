//! Rays against one shape, in its frame.

mod convex;
mod height_field;
mod triangle;

use kinetra_math::{Scalar, Vec3};

use super::descent::{descend_tree, has_parts};
use crate::broad::gauge::Path;
use crate::numeric::rounding;
use crate::shape::Kind;
use crate::{Aabb, Shape};

/// Where a ray meets a shape.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RayHit<S> {
    /// From the ray's origin (m).
    pub distance: S,
    /// The unit normal that points out of the shape. A mesh's is on the side that the ray came from.
    pub normal: Vec3<S>,
    /// The triangle or child; zero for any other shape.
    pub part: u32,
}

/// What a ray does about a solid that it starts in. A compound's children count one by one, and a mesh has no inside.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Interior {
    /// It hits at distance zero, with a normal that opposes the ray.
    #[default]
    Solid,
    /// It hits where it leaves, as a range finder in a housing would.
    Hollow,
    /// It passes out freely.
    Ignored,
}

/// How far along a ray with a unit `direction` a triangle is, if within `limit` (m). Neighbours leave no cracks.
pub fn ray_cast_triangle<S: Scalar>(corners: [Vec3<S>; 3], origin: Vec3<S>, direction: Vec3<S>, limit: S) -> Option<S> {
    triangle::View::new(origin, direction).distance_to(corners, limit)
}

/// The first hit within `max_distance` (m) of a ray with a unit `direction`. `S::MAX` sets no limit.
#[inline(always)]
pub fn ray_cast<S: Scalar>(
    shape: &Shape<S>,
    origin: Vec3<S>,
    direction: Vec3<S>,
    max_distance: S,
    interior: Interior,
) -> Option<RayHit<S>> {
    match has_parts(shape) {
        true => first_among_parts(shape, origin, direction, max_distance, interior),
        false => convex::cast(shape, origin, direction, max_distance, interior),
    }
}

#[inline(never)]
fn first_among_parts<S: Scalar>(
    shape: &Shape<S>,
    origin: Vec3<S>,
    direction: Vec3<S>,
    max_distance: S,
    interior: Interior,
) -> Option<RayHit<S>> {
    let mut first = None;
    ray_cast_all(shape, origin, direction, max_distance, interior, |hit, _| first.insert(hit).distance);
    first
}

/// Visits a ray's hits within `max_distance` (m), in no set order: each triangle of a mesh that it meets, each child
/// of a compound, and each entry into a height field. Through an edge of a mesh, it may meet both triangles.
///
/// `visit` gets the hit and the limit, and returns a new limit: the same for all hits, the hit's distance to look
/// only for nearer ones, or a negative number to stop.
pub fn ray_cast_all<S: Scalar>(
    shape: &Shape<S>,
    origin: Vec3<S>,
    direction: Vec3<S>,
    max_distance: S,
    interior: Interior,
    mut visit: impl FnMut(RayHit<S>, S) -> S,
) {
    // The test of a part errs by this much, so the test of its box must let as much through.
    let path = |outer_radius: S| {
        let error = rounding(origin.abs().max_component() + outer_radius);
        Path::new(&Aabb::around(origin, Vec3::repeat(error)), direction, max_distance)
    };
    match &shape.0 {
        Kind::Mesh(mesh) => {
            let view = triangle::View::new(origin, direction);
            descend_tree(&mesh.tree, 0, &path(mesh.outer_radius), max_distance, &mut |part, limit| {
                let Some(distance) = view.distance_to(mesh.corners(part), limit) else { return limit };
                let normal = mesh.normals[part as usize];
                let normal = Vec3::select(normal.dot(direction) > S::ZERO, -normal, normal);
                visit(RayHit { distance, normal, part }, limit)
            });
        }
        Kind::Compound(compound) => {
            descend_tree(&compound.tree, 0, &path(compound.outer_radius), max_distance, &mut |part, limit| {
                let (pose, child) = &compound.children[part as usize];
                match convex::cast(
                    child,
                    pose.inverse_point(origin),
                    pose.rotation.inverse() * direction,
                    limit,
                    interior,
                ) {
                    Some(hit) => visit(RayHit { normal: pose.rotation * hit.normal, part, ..hit }, limit),
                    None => limit,
                }
            });
        }
        Kind::HeightField(field) => height_field::cast(field, origin, direction, max_distance, interior, &mut visit),
        _ => {
            if let Some(hit) = convex::cast(shape, origin, direction, max_distance, interior) {
                visit(hit, max_distance);
            }
        }
    }
}
