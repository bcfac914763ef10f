//! A half space against a convex shape.

use kinetra_math::{Pose, Scalar, Vec3};

use super::clip::Clipper;
use super::convex::{Convex, Core};
use super::feature::{self, CLOSEST, Side};
use super::manifold::{Manifold, ManifoldPoint};

/// Appends the manifold, if the shape is within `margin` of the half space z ≤ 0, and returns the distance (m).
#[inline]
pub(crate) fn collide<S: Scalar>(
    convex: &Convex<'_, S>,
    plane_from_convex: &Pose<S>,
    margin: S,
    clipper: &mut Clipper<S>,
    out: &mut Vec<Manifold<S>>,
) -> S {
    let (rotation, translation) = (plane_from_convex.rotation.to_matrix(), plane_from_convex.translation);
    let contact = |local: Vec3<S>, feature: u32| {
        let Vec3 { x, y, z } = rotation * local + translation;
        ManifoldPoint { point: Vec3::new(x, y, S::ZERO), separation: z - convex.radius, feature }
    };
    let down = -rotation.transpose().z;
    let (lowest, number) = convex.support(down);
    let deepest = contact(lowest, CLOSEST);
    if deepest.separation > margin {
        return deepest.separation;
    }
    let Clipper { patches: [patch, _], points, .. } = clipper;
    patch.fill(convex, Side::B, down, Some(number));
    points.clear();
    let corners = patch.corners.iter().map(|corner| contact(corner.point, corner.feature));
    points.extend(corners.filter(|point| point.separation <= margin));
    let slack = convex.slack(convex.scale());
    if points.iter().all(|point| point.separation > deepest.separation + slack) {
        points.push(deepest);
    }
    // A sole of nearly coplanar triangles would rock from one to the next, so a spare point goes to the next vertex.
    if let Core::Hull(hull) = convex.core
        && points.len() < 4
    {
        let spokes = patch.corners.iter().flat_map(|corner| hull.spokes_of(feature::vertex_number(corner.feature)));
        let next = spokes
            .map(|spoke| contact(hull.vertices[spoke.to as usize], feature::vertex(Side::B, spoke.to)))
            .filter(|next| next.separation <= margin && points.iter().all(|point| point.point != next.point))
            .reduce(|lowest, next| if next.separation < lowest.separation { next } else { lowest });
        points.extend(next);
    }
    out.extend(Manifold::of(Vec3::Z, points, slack));
    deepest.separation
}
