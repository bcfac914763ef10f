//! Lever arms for round shapes that rock.
//!
//! The solver keeps a patch's arms for the whole step. Under an ellipsoid, or a ball that is weighted off centre, the
//! arm is what gives the righting torque. Taken from the start of the step that torque lags, and feeds the rocking
//! without end. So it is taken from the middle.

use kinetra_collision::ShapeView;
use kinetra_math::{Quat, Vec3};

use super::Patch;
use crate::collider::ColliderData;
use crate::state::State;
use crate::{BodyKind, Number};

impl<S: Number> State<S> {
    /// Moves the points of a lasting patch along its plane, to where they will be in half a step.
    #[inline]
    pub(super) fn center_arms_in_time(&self, patch: &mut Patch<S>, colliders: [&ColliderData<S>; 2]) {
        for side in 0..2 {
            let may_rock = match colliders[side].shape.view() {
                ShapeView::Ellipsoid { .. } | ShapeView::Compound(_) => true,
                ShapeView::Sphere { .. } | ShapeView::Capsule { .. } | ShapeView::Cylinder { .. } => {
                    colliders[side].reach > S::ZERO
                }
                _ => false,
            };
            if may_rock && self.bodies[colliders[side].body].kind == BodyKind::Dynamic {
                self.advance_arms(patch, colliders, side);
            }
        }
    }

    #[inline(never)]
    fn advance_arms(&self, patch: &mut Patch<S>, colliders: [&ColliderData<S>; 2], side: usize) {
        let (bodies, collider) = (colliders.map(|collider| &self.bodies[collider.body]), colliders[side]);
        let (pose, shape) = match collider.shape.view() {
            ShapeView::Compound(children) => {
                let (pose, child) = &children[patch.parts[side] as usize];
                (collider.pose * *pose, child)
            }
            _ => (collider.pose, &collider.shape),
        };
        // All is in the frame of the body that rocks.
        let (body, to_body) = (bodies[side], bodies[side].pose.rotation.inverse());
        let normal = to_body * (bodies[0].pose.rotation * patch.normal());
        let outward = if side == 0 { normal } else { -normal };
        let spin = to_body * (body.velocity.angular - bodies[1 - side].velocity.angular);
        let turn = Quat::from_rotation_vector(spin * (self.clock.dt * S::HALF));
        // The part of the arm that depends on which way the surface faces, rather than turning with the body.
        let bulge = |direction: Vec3<S>| {
            let along = pose.rotation.inverse() * direction;
            let local = match shape.view() {
                ShapeView::Sphere { radius } | ShapeView::Capsule { radius, .. } => along * radius,
                ShapeView::Cylinder { radius, .. } if along.z.abs() < S::HALF => {
                    Vec3::new(along.x, along.y, S::ZERO).normalized()? * radius
                }
                ShapeView::Ellipsoid { radii } => along.scale(radii).normalized()?.scale(radii),
                _ => return None,
            };
            Some(pose.rotation * local)
        };
        let (Some(now), Some(later)) = (bulge(outward), bulge(turn.inverse() * outward)) else { return };
        for index in 0..patch.point_count() {
            let mut point = patch.point(index);
            let arm = point.anchors[side] - body.local_center();
            let change = turn * (arm - now + later) - arm;
            let shift = change - normal * normal.dot(change);
            point.anchors[side] += shift;
            point.anchors[1 - side] += bodies[1 - side].pose.rotation.inverse() * (body.pose.rotation * shift);
            patch.set_point(index, point, patch.features[index]);
        }
    }
}
