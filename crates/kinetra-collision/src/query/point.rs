//! The point of a shape's surface that is nearest to a given one.

use kinetra_math::{Scalar, Vec3};

use super::descent::{cell_counts, descend};
use super::height::{convex, prism, triangle};
use crate::numeric::rounding;
use crate::shape::Kind;
use crate::{Aabb, HeightField, Shape};

/// The point of a shape's surface that is nearest to a given one.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ClosestPoint<S> {
    /// On the surface (m).
    pub point: Vec3<S>,
    /// The unit vector out of the shape. A mesh's is toward the given point.
    pub normal: Vec3<S>,
    /// From the surface to the given point along the normal (m): negative inside.
    pub distance: S,
    /// The triangle or child; zero for any other shape.
    pub part: u32,
}

/// The nearest point of the surface, if the signed distance is at most `max_distance` (m). `S::MAX` sets no limit.
///
/// A mesh has no inside. Inside a compound, the surface is that of the child that the point is deepest in. Inside
/// a height field, it is the upper one.
pub fn closest_point<S: Scalar>(shape: &Shape<S>, point: Vec3<S>, max_distance: S) -> Option<ClosestPoint<S>> {
    let buried = matches!(&shape.0, Kind::HeightField(field) if is_buried(field, point));
    let mut nearest: Option<ClosestPoint<S>> = None;
    // A buried point is within any positive limit, however far it is from the surface.
    let limit = if buried { S::MAX } else { max_distance.larger(S::ZERO) };
    descend(shape, &Aabb::new(point, point), limit, &mut |part, limit| {
        let (distance, normal) = match &shape.0 {
            Kind::HeightField(field) if buried => triangle(field.corners(part), point),
            _ => height_over_part(shape, part, point),
        };
        if nearest.is_none_or(|nearest| distance < nearest.distance) {
            nearest = Some(ClosestPoint { point: point - normal * distance, normal, distance, part });
        }
        limit.smaller(distance.larger(S::ZERO))
    });
    if let Some(ClosestPoint { normal, distance, .. }) = nearest.as_mut().filter(|_| buried) {
        // On the surface to within rounding, the triangle may have given either side.
        let on_surface = *distance <= rounding(point.abs().max_component()) && normal.z > S::ZERO;
        (*distance, *normal) = (-*distance, if on_surface { *normal } else { -*normal });
    }
    nearest.filter(|nearest| nearest.distance <= max_distance)
}

/// The signed distance (m) and the outward normal, for a point that is not buried in a height field.
#[inline(always)]
pub(super) fn height_over_part<S: Scalar>(shape: &Shape<S>, part: u32, point: Vec3<S>) -> (S, Vec3<S>) {
    match &shape.0 {
        Kind::Mesh(mesh) => triangle(mesh.corners(part), point),
        Kind::HeightField(field) => prism(field.corners(part), field.thickness(), point),
        Kind::Compound(compound) => {
            let (pose, child) = &compound.children[part as usize];
            let (distance, normal) = convex(child, pose.inverse_point(point));
            (distance, pose.rotation * normal)
        }
        _ => convex(shape, point),
    }
}

pub(super) fn is_buried<S: Scalar>(field: &HeightField<S>, point: Vec3<S>) -> bool {
    if !field.bounds.contains(Aabb::new(point, point)) {
        return false;
    }
    let counts = cell_counts(field);
    let [(column, x), (row, y)] = [0, 1].map(|axis| {
        let at = (point[axis] - field.bounds.min[axis]) / field.spacing()[axis];
        let cell = at.floor_to_int().clamp(0, counts[axis] - 1);
        (cell, at - S::from_int(cell))
    });
    let height = |dx: i32, dy: i32| field.vertex([column + dx, row + dy]).z;
    let (low, middle, high) = (height(0, 0), if y > x { height(0, 1) } else { height(1, 0) }, height(1, 1));
    let depth = low + (middle - low) * x.larger(y) + (high - middle) * x.smaller(y) - point.z;
    let part = 2 * (row * counts[0] + column) as u32 + u32::from(y > x);
    depth > S::ZERO && depth <= field.thickness() && !field.is_hole(part)
}
