//! Contacts for solvers that treat each point as a spring, so that their number and places matter.
//!
//! These pairs get their points where MuJoCo's outputs show them. The others have their usual manifolds.

use kinetra_math::{Pose, Scalar, Vec3};

use super::manifold::{Manifold, ManifoldPoint};
use super::rounded::nearest_on_segments;
use crate::Shape;
use crate::shape::Kind;

/// Capsules within this angle of parallel touch at both ends of their overlap (rad).
const PARALLEL: f64 = 1e-4;

/// As [`collide`](super::collide), or `None` for a pair that it should handle.
pub fn collide_pointwise<S: Scalar>(
    [a, b]: [&Shape<S>; 2],
    a_from_b: &Pose<S>,
    margin: S,
    out: &mut Vec<Manifold<S>>,
) -> Option<S> {
    let mut points = Points { manifold: Manifold::default(), margin, distance: S::MAX };
    match (&a.0, &b.0) {
        (Kind::Plane, kind) => points.on_plane(kind, a_from_b)?,
        (&Kind::Capsule { radius, half_height }, &Kind::Capsule { radius: other, half_height: second }) => {
            points.between_capsules([radius, other], [half_height, second], a_from_b)?;
        }
        _ => return None,
    }
    out.extend((points.manifold.count > 0).then_some(points.manifold));
    Some(points.distance)
}

struct Points<S> {
    manifold: Manifold<S>,
    margin: S,
    distance: S,
}

impl<S: Scalar> Points<S> {
    fn offer(&mut self, point: Vec3<S>, separation: S, feature: u32) {
        self.distance = separation.smaller(self.distance);
        if separation <= self.margin && self.manifold.count < 4 {
            self.manifold.points[usize::from(self.manifold.count)] = ManifoldPoint { point, separation, feature };
            self.manifold.count += 1;
        }
    }

    fn on_plane(&mut self, kind: &Kind<S>, plane_from_shape: &Pose<S>) -> Option<()> {
        let (axes, center) = (plane_from_shape.rotation.to_matrix(), plane_from_shape.translation);
        self.manifold.normal = Vec3::Z;
        let mut offer = |offset: Vec3<S>, radius: S, feature: u32| {
            let Vec3 { x, y, z } = center + offset;
            self.offer(Vec3::new(x, y, S::ZERO), z - radius, feature);
        };
        match *kind {
            Kind::Sphere { radius } => offer(Vec3::ZERO, radius, 0),
            Kind::Capsule { radius, half_height } => {
                offer(axes.z * half_height, radius, 0);
                offer(axes.z * -half_height, radius, 1);
            }
            Kind::Cuboid { half_extents } => {
                for corner in 0..8 {
                    let signs = [1, 2, 4].map(|bit| if corner & bit == 0 { -S::ONE } else { S::ONE });
                    let offset = axes * half_extents.scale(signs.into());
                    if offset.z <= S::ZERO {
                        offer(offset, S::ZERO, corner);
                    }
                }
            }
            Kind::Cylinder { radius, half_height } => {
                let axis = if axes.z.z > S::ZERO { -axes.z } else { axes.z };
                // The steepest way down a cap, written so that it keeps its digits when the cap is nearly level.
                let down = Vec3::new(axis.x * axis.z, axis.y * axis.z, -(axis.x * axis.x + axis.y * axis.y));
                let tilted = down.abs().max_component() > S::EPSILON * S::from_int(4);
                let spoke = down.normalized().filter(|_| tilted).unwrap_or(axes.x) * radius;
                let (cap, across) = (axis * half_height, spoke.cross(axis) * S::from_f64(0.75).sqrt());
                // The lowest point of each rim, and two that make a regular triangle with the lower.
                let triangle = cap - spoke * S::HALF;
                for (feature, offset) in (0..).zip([cap + spoke, spoke - cap, triangle + across, triangle - across]) {
                    offer(offset, S::ZERO, feature);
                }
            }
            _ => return None,
        }
        Some(())
    }

    /// `None` if the cores cross, so that no direction leads from one to the other.
    fn between_capsules(&mut self, radii: [S; 2], half_heights: [S; 2], a_from_b: &Pose<S>) -> Option<()> {
        let (center, axis) = (a_from_b.translation, a_from_b.rotation * Vec3::Z);
        let [along_a, along_b] = nearest_on_segments(center, [Vec3::Z, axis], half_heights);
        let offset = center + axis * along_b - Vec3::Z * along_a;
        let normal = offset.normalized().filter(|_| offset.length() > (radii[0] + radii[1]) * S::TOLERANCE)?;
        self.manifold.normal = normal;

        let reach = half_heights[1] * axis.z.abs();
        let overlap = [(center.z - reach).larger(-half_heights[0]), (center.z + reach).smaller(half_heights[0])];
        let parallel = axis.x * axis.x + axis.y * axis.y < S::from_f64(PARALLEL * PARALLEL);
        let ends = if parallel && overlap[0] < overlap[1] { &overlap[..] } else { &[along_a] };
        for (feature, &height) in (0..).zip(ends) {
            let on_a = Vec3::Z * height;
            let on_b = center + axis * (on_a - center).dot(axis).clamped(-half_heights[1], half_heights[1]);
            self.offer(on_a + normal * radii[0], (on_b - on_a).length() - (radii[0] + radii[1]), feature);
        }
        Some(())
    }
}
